"""Words that give a sign another meaning than it has for real matrices, or give arrays a property that is not read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symvet.document.stated import Unsaid
from symvet.read.latex.layout.atoms import has_sign, has_text, key
from symvet.read.latex.names.descriptions import plain_words
from symvet.read.latex.names.sorts import SCOPE, Region
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source.lazy import remembered

_WISE = r"(element|entry|component|coordinate|point)[ -]?wise"
_PLAIN = (
    "a|an|the|any|all|every|each|for|of|with|and|are|be|two|three|some|these|both|real|square|invertible|nonsingular"
    "|singular|column|row|dimensional|arbitrary|general|given|fixed|constant|design|data|identity|symmetric"
)
_UNSAID: dict[Unsaid, re.Pattern[str]] = {
    "symmetric": re.compile(
        r"\b(symmetr\w+|(co)?variances?|precision|correlation|(semi-?)?definite|hessians?|gram|laplacians?|adjacency"
        r"|self-?adjoint|(kernel|information|metric) matri(x|ces))\b"
    ),
    "perpendicular": re.compile(r"\b(perpendicular|right angles?|ortho(gonal|normal) (to|vectors)|are orthogonal)\b"),
    "special": re.compile(
        r"\b(commut\w+|diagonal|ortho(gonal|normal)|(idem|nil)potent|project(ion|or)s?|rotations?|reflections?"
        r"|involut\w+|perpendicular|householder|symplectic|(skew|anti)-?symmetric|eigenvectors?|polynomials? in"
        r"|(lag|shift) operator"
        r"|unit (vectors?|length|norm|sphere)|(be|is|denotes?) (the|an?|its) (\w+ )?(inverse|transpose|root|power)"
        r"|(permutation|hat|normal|circulant|cent(e?r)ing|annihilator|stochastic|transition) matri(x|ces)"
        r"|residual[ -](maker|forming))\b"
    ),
    "described": re.compile(
        rf"\b(?!({_PLAIN})\b)[a-z]+ (matri(x|ces)|vectors?)\b"
        r"|\b(matri(x|ces)|vectors?) (of(?! (one|the same|equal) size)|whose|with|that|which)\b"
        r"|\b(eigen\w+|normali[sz]ed|cent(e?r)ed|triangular|cholesky|kernel|null ?space|spans?|residuals?|operators?)\b"
    ),
    "loose": re.compile(rf"\b(broadcast\w*|column of ones|th row|{_WISE})\b"),
}
_OF_A_CLASS = re.compile(r"\\in ?(\\math\w+\{)?(S?O\}?\(|S\}?\^\{\w-1)|\bdiag\b")
_NOT_REAL = re.compile(
    r"\b(unitary|[Hh]ermitian|complex(-valued)? (\w+ )?(matri|vector|entries)|finite fields?"
    r"|(vectors?|matri(x|ces)|entries) (of|over|are) (the )?complex)"
)
_BY_ENTRIES = re.compile(
    rf"\b((Hadamard|Schur|{_WISE}) (product|multiplication)|(products?|multiplication) (\w+ ){{0,2}}{_WISE})"
)
_OTHER_NORMS = re.compile(
    r"\b((any|arbitrary|general|dual|some|a|sup|supremum|max|maximum|infinity|uniform|operator|weighted|energy"
    r"|Mahalanobis|Manhattan)[ -]norms?|normed|Banach)\b"
)
_OTHER_PRODUCTS = re.compile(r"\b(inner products? (induced|weighted)|(weighted|energy) inner products?)\b")
_COUNTS = re.compile(r"\b(horizon|periods|steps|iterations|rounds|integer|power)\b")
_TURNED_VECTOR = re.compile(r"[a-z]\}?(_\w)?\^(T|\{T\})")
_EUCLIDEAN = re.compile(r"euclid|frobenius|usual|standard|induced|length|[_^]\{2\}$|\b2\b|\btwo\b")
_NAMING = re.compile(r" ?(be|is|denotes?|for|stands for|means|to denote|to mean|represents|its|the|an?)\b")
_SIGNS = (
    ("|", re.compile(r"\|(\\cdot|\\?[A-Z]\w*|\\mathbf\{.*\})\|"), re.compile(r"absolute values|norm|entr|element")),
    ("^{-1}", re.compile(r".*\^\{-1\}"), re.compile(r"pseudo|penrose|(generali[sz]ed|left|right)[ -]inverse")),
    ("^{1/2}", re.compile(r".*\^\{-?(1/2|\\frac\{1\}\{2\})\}"), re.compile(r"cholesky|triangular|factor|\bany\b|wise")),
)
"""A sign, a formula that shows it, and the words after that which make it the paper's own."""


def note(placed: Sequence[tuple[Shown, Region]]) -> None:
    turns_vectors = any(_TURNED_VECTOR.search(shown.text) for shown, _ in placed)
    for at, (shown, region) in enumerate(placed):
        if not shown.atoms:
            continue
        is_lone_t = len(shown.atoms) == 1 and shown.atoms[0].key == "T" and not turns_vectors
        if is_lone_t and _COUNTS.search(shown.before[-30:] + shown.after[:40].partition(".")[0]):
            region.note("^{T}", "own", "the words make T a count", shown.atoms[0])
        words, first = shown.before[-400:] + shown.after[:400], shown.atoms[0]
        if has_text(shown.atoms, r"\mathbb{C}", r"\mathbb{F}") or _NOT_REAL.search(words):
            region.note(SCOPE, "unreal", "", first)
        if _BY_ENTRIES.search(words) and not _has_a_sign_for_entries(region):
            region.note(SCOPE, "unreal", "", first)
        if _OTHER_NORMS.search(words):
            region.note(r"\|", "own", "the words speak of other norms", first)
        if _OTHER_PRODUCTS.search(words):
            for sign in (r"\langle", r"\|"):
                region.note(sign, "own", "the words speak of other inner products", first)
        if not shown.is_display and _NAMING.match(shown.after):
            following = key(placed[at + 1][0].atoms) if placed[at + 1 :] else ""
            for sign in _renamed(key(shown.atoms).replace(" ", ""), plain_words(shown.after[:200]), following):
                region.note(sign, "own", "the words say what it means", first)


@remembered
def _unsaid_in(words: str) -> frozenset[Unsaid]:
    return frozenset(kind for kind, pattern in _UNSAID.items() if pattern.search(words))


def unsaid(shown: Shown, words: str) -> set[Unsaid]:
    """What a formula and the `words` around it may say of arrays."""
    found = set(_unsaid_in(words))
    if has_sign(shown.atoms, r"\perp", r"\bot"):
        found |= {"perpendicular", "special"}
    if not shown.is_display and _OF_A_CLASS.search(key(shown.atoms)):
        found.add("special")
    return found


def _has_a_sign_for_entries(region: Region) -> bool:
    return any(atom.is_sign(r"\odot", r"\circ") for shown in region.formulas for atom in shown.atoms)


def _renamed(written: str, after: str, following: str) -> Iterator[str]:
    """`following` is the next formula, which may be part of the sentence."""
    said, stop, _ = after.partition(".")
    if re.fullmatch(r"\\\|(\\cdot|\w)\\\|", written) and not _EUCLIDEAN.search(said + " " + following * (not stop)):
        yield r"\|"
    if "determinant" not in said:
        yield from (sign for sign, shows, words in _SIGNS if shows.fullmatch(written) and words.search(said))

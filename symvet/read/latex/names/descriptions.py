"""What the words beside a name say of its sort: "square matrices $A$ and $B$", "let $e$ be effort"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, key
from symvet.read.latex.names.sorts import SCOPE, Region, Trait, spellings
from symvet.read.latex.outline.scopes import Scope, Shown

_WIDE: tuple[tuple[Trait, str], ...] = (
    ("complex", r"complex(?![- ]\w*(model|system|hypothes))|imaginary|quaternions?|roots? of unity"),
    (
        "matrix",
        r"matri(x|ces)|operators?|tensors?|jacobians?|hessians?|project(ion|or)s?|permutations?|endomorphisms?"
        r"|invertible|non-?singular|orthogonal|unitary|hermitian|idempotent|(semi-?)?definite",
    ),
    ("vector", r"(eigen|co)?vectors?|gradients?"),
    (
        "function",
        r"functions?|functionals?|densit(y|ies)|polynomials?|maps?|mappings?|[cp]df|pmf|distributions?|curves?",
    ),
    ("set", r"(sub)?sets?"),
    ("binary", r"binary|dichotomous|indicators?|dumm(y|ies)|bernoulli|boolean"),
    ("random variable", r"random (variables?|quantit(y|ies))|estimators?"),
)
_NARROW: tuple[tuple[Trait, str], ...] = (
    ("size", r"(?<!non-)positive (integers?|whole numbers?)"),
    ("whole number", r"integers?|(whole|natural) numbers?"),
    ("event", r"events?|hypothes[ie]s|propositions?"),
    ("number", r"scalars?|reals?|numbers?"),
)
_FORMULA = "⟦"
_LINKED = re.compile(r"\]\([^()\s]*\)|[\[\]*_]")
_JOINED = re.compile(r"\s*,?\s*(and|or)?\s*")
_VERB = re.compile(r"\s*(,? (which|that) )?(be|is|are|denotes?|represents?|stands? for|as|for(?= the))\b,?|,?(?= an? )")
_PHRASE_END = re.compile(
    r"[.;:()]|,(?! (\w+[ ,-]+){1,3}matri)|\b(of|with|that|which|and|or|in|for|whose|such|where|from|on|if|then|by|to|"
    r"at|when|so|we|as|than|satisfying|having|between|over|under|is|are|be|not|no)\b"
)
_OBJECT = re.compile(r"\b(of|in|on|to|at|between|by|from|than)\s*$")
_CONSTANTS = re.compile(r"euler|natural log|base of|imaginary|circle|circumference|mathematical constant")


def subjects(atoms: Atoms, every_side: bool = False) -> Iterator[Atoms]:
    """The names that a formula is about: those of `A, B \\in S`, `x_1, ..., x_n` or `f(x)`."""
    sides = shapes.cut(atoms, shapes.outer(atoms, lambda atom: shapes.is_relation(atom) or atom.is_sign(":")))
    for side in sides if every_side else [side for side in sides if not shapes.is_number(side)][:1]:
        for part in shapes.split(side, ","):
            run = part[: shapes.run_end(part, 0)] if part else ()
            if run and shapes.is_symbol(run[0]) and (run == part or shapes.is_bracketed(part[len(run) :])):
                yield run


def note(placed: Sequence[tuple[Shown, Region]], root: Scope) -> None:
    closings = {
        formulas[-1]: scope.closing
        for scope in root.walk()
        if isinstance(scope, Scope)
        and scope.closing
        and (formulas := [i for i in scope.walk() if isinstance(i, Shown)])
    }
    before = [_plain(shown.before) for shown, _ in placed]
    after = [
        _plain(closings.get(shown, "")) or text for (shown, _), text in zip(placed, [*before[1:], ""], strict=False)
    ]
    start = 0
    for at, (shown, region) in enumerate(placed):
        if shown.atoms and re.search(r"\bmatri(x|ces)\b", before[at] + after[at][:200]):
            everywhere = re.search(
                r"(capital|upper-? ?case)[^.]*matrices|matrices[^.]*(capital|upper-? ?case)", before[at]
            )
            (region.paper if everywhere else region).note(
                SCOPE, "matrix", "the words speak of matrices", shown.atoms[0]
            )
        if shown.atoms and re.search(
            r"\b(complex (numbers?|plane|conjugate|valued)|imaginary)\b", before[at] + after[at]
        ):
            region.note("i", "constant", "the words speak of complex numbers", shown.atoms[0])
        if not (at + 1 < len(placed) and _JOINED.fullmatch(after[at]) and not placed[at + 1][0].is_display):
            if _VERB.fullmatch(after[at].rstrip().removesuffix(" an").removesuffix(" a")) and _is_dimensions(
                placed[at + 1 : at + 2]
            ):
                after[at] += " matrix "
            following = _FORMULA.join(after[at : at + 3])
            _describe([shown for shown, _ in placed[start : at + 1]], before[start], following, region)
            if at > start:  # in "a matrix $X$ and $y$ a vector", and "if $x > 0$, $A$ is a matrix"
                _describe([placed[start][0]], before[start], "", region)
            start = at + 1


def _is_dimensions(following: Sequence[tuple[Shown, Region]]) -> bool:
    """Whether the next formula is like `n \\times n`."""
    return any(re.fullmatch(r"\(?[a-zA-Z]\\times [a-zA-Z]\)?", key(shown.atoms)) for shown, _ in following)


def _plain(words: str) -> str:
    return re.sub(r"\s+", " ", _LINKED.sub("", words.lower()))


def _said(before: str, after: str, is_alone: bool) -> list[tuple[Trait, str]]:
    """The sorts that the words on either side of some names give them, each with its noun."""
    verb = _VERB.match(after)
    rest = after[verb.end() if verb else 0 :]
    phrase = _PHRASE_END.split(rest, maxsplit=1)[0].strip()
    leading = "" if before.rstrip().endswith(",") else _PHRASE_END.split(before.rstrip())[-1].strip()
    if verb and re.match(r" (\w+ )?elements? of (an?|the) (\w+ )?(group|ring|algebra)", rest):
        return [("matrix", "elements")]
    said = []
    for trait, nouns in _WIDE:
        found = re.search(rf"\b({nouns})\b", phrase) if verb else re.fullmatch(nouns, phrase)
        qualified = "( [a-z-]+){0,2}" if trait in ("complex", "binary") else ""
        if found := found or re.search(rf"\b({nouns}){qualified}$", leading):
            said.append((trait, found[0]))
    if said:
        return said[: 1 + (said[0][0] == "complex")]
    is_subject = bool(verb) and not _OBJECT.search(before)
    if is_subject and is_alone and re.match(r" the (total )?number of\b", rest):
        return [("whole number", "the number of")]
    for trait, nouns in _NARROW:
        for words in (leading, phrase) if is_subject else (leading,):
            if found := re.search(rf"(?<![\w-])({nouns})$", words):
                return [(trait, found[0])]
    return []


def _describe(group: list[Shown], before: str, after: str, region: Region) -> None:
    said = _said(before[-120:], after[:200], len(group) == 1)
    is_constant = _CONSTANTS.search(before[-40:] + after[:60])
    for shown in group:
        for run in subjects(shown.atoms):
            names = spellings(run)
            is_applied = any(shapes.is_opener(atom) for atom in shown.atoms[len(run) :][:1])
            for trait, words in said:
                if not is_applied or trait in ("function", "matrix", "vector", "complex"):
                    for name in names:
                        region.note(name, trait, f'the words "{words}"', run[0])
                    if trait == "matrix":
                        region.note(SCOPE, trait, f'the words "{words}"', run[0])
            if not shown.is_display and run[-1].sup is None:
                region.note(names[0], "constant" if is_constant else "own", "the words bring it in", run[0])

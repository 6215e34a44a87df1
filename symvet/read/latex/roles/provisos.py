"""The words of a theorem's statement that were not read. Any of them may be a hypothesis, so none is passed over."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import has_sign, nested
from symvet.read.latex.layout.remarks import STOPS, stripped
from symvet.read.latex.names.descriptions import subjects
from symvet.read.latex.names.sorts import SCOPE, Regions
from symvet.read.latex.names.usage import run_head
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.roles.phrases import Text
from symvet.read.latex.roles.ranges import RANGE, RELATION, TERM
from symvet.read.latex.source import symbols

_HARMLESS = re.compile(
    r"\bi\.e\."
    r"|\(?\b(?:[ivx]+|[a-h])\)|^ ?\(?\d\)|\b(?:if,? and only if|just in case|as long as|such that|one has"
    r"|it is the case"
    r"|in (?:particular|addition)|it (?:\w+ )?(?:holds|follows|must be|is true)|(?:precisely|exactly) when"
    r"|the following(?: (?:in)?equalit(?:y|ies)| identit(?:y|ies)| equations?| relations?)?(?: holds?| is true)?"
    r"|probability (?:function|distribution|measure)s?(?= [\ue000]|\W*$)"
    r"|let|suppose|assume|assuming|given|consider|fix|if|iff|when|whenever|provided|for|with|where|satisfying|that"
    r"|then|we|have|get|obtain|find|conclude|moreover|furthermore|further|hence|thus|therefore|consequently|also|now"
    r"|finally|always|and|both|all|any|each|every|arbitrary|an?|be|is|are|implies|imply|entails?"
    r"|reals?|numbers?|scalars?|constants?|events?)\b"
    rf"|(?<={RELATION} )(?:holds?|is true)\b|[^\w{TERM}]|[{TERM}{RANGE}]"
)
_SAYS_SOMETHING = re.compile(
    rf"{TERM} (?:is|are|be|entails?|impl(?:y|ies)) {TERM}"
    rf"|\b(?:if|when|suppose|assume|assuming|provided)(?: that)? (?:{TERM} ?)?(?:$|then\b)"
    r"|\b(?:is|are) constant\b"
)
_NOT_FOR_ALL = re.compile(
    rf"\bgiven {TERM} ?$|\b(?:for|with|and|where {TERM} is) an? (?:\w+ )?(?:constant|number)\b|\bare constants\b"
)
_RESTRICTS = re.compile(
    r"(?i)[$=<>]|\b(case|under|with|without|when|if|for|in|symmetr\w+|identical|equal|independent)\b"
)
_WHOLE = re.compile(r"\b(?:integers?|whole numbers?)\b")
_CLAUSE = re.compile(r"(?:\bi\.e\.|[^.,;:•◦]|\.(?=\d)|, (?=[\ue000]))+")
_LONGEST = 80


def unread_words(
    formulas: Sequence[Shown], theorem: Scope, is_whole: Callable[[Shown], bool], regions: Regions
) -> Iterator[str]:
    """Each clause that has more in it than was read. `is_whole` says whether a formula's names are integers."""
    if _RESTRICTS.search(theorem.target):
        yield theorem.target
    text = Text(formulas, theorem.closing)
    left = text.words
    for phrase in text.phrases():
        if all(found.is_exact for found, _ in phrase.properties) and phrase.subjects[-1].written:
            left = left[: phrase.start] + "#" * (phrase.end - phrase.start) + left[phrase.end :]
    for clause in _CLAUSE.finditer(left):
        words, own = clause[0], [text.at[at] for at in range(*clause.span()) if left[at] != "#" and at in text.at]
        if own and all(map(is_whole, [shown for shown in own if not shown.has_relation or shown.written] or own[:1])):
            words = _WHOLE.sub("", words)
        is_lost = any(not (shown.has_relation or _is_mention(shown)) for shown in own)
        is_lost = is_lost or bool(_NOT_FOR_ALL.search(words))
        if is_lost or _HARMLESS.sub("", words) or (_SAYS_SOMETHING.search(words) and not _is_cut(text, clause.end())):
            quoted = text.quoted(*clause.span())
            yield quoted if len(quoted) <= _LONGEST else quoted[: _LONGEST - 4].rpartition(" ")[0] + " ..."
    yield from dict.fromkeys(f"the range of ${letter.head}$" for shown in formulas for letter in shown.for_all)
    yield from _described(formulas, text, regions)
    for cited in dict.fromkeys(cited for shown in formulas for cited in shown.cites):
        yield f"the reference to {cited}"


def _described(formulas: Sequence[Shown], text: Text, regions: Regions) -> Iterator[str]:
    """What the running text says of a number that the statement does not bring in itself, as "the sample size n"."""
    own = {letter.head for letter in text.quantified()}
    for shown in formulas:
        is_bounded = len(shown.signs) == 2 or has_sign(shown.signs, r"\in")
        cues = "let|for (all|any|every|each)" + "|for|if|suppose|assume|that" * is_bounded
        if re.search(rf"(?i)\b({cues})\s*$", shown.before):
            own |= {run_head(run) for run in subjects(shown.atoms, every_side=True)}
    letters = (atom.head for shown in formulas for atom in nested(shown.atoms) if shapes.is_symbol(atom))
    names = [name for name in dict.fromkeys(letters) if name not in own and name not in regions.events]
    names = [name for name in names if name not in symbols.PROBABILITIES and not name.startswith(r"\mathrm")]
    places = [regions.paper, *(region for region in regions.all if region.outer is regions.paper)]
    for name in [*names, SCOPE] if names else ():
        said = (region.found.get((name, "described")) for region in places if not region.shows(name, "number"))
        if evidence := next(filter(None, said), None):
            yield f"what the text says of {f'${name}$' if name else 'all names'} near line {evidence.at.place.line}"


def _is_cut(text: Text, end: int) -> bool:
    """Whether the clause goes on with a list or a formula, as "suppose that:" does."""
    return bool(re.match(rf"[ :,]*[•{RELATION}]", text.words[end : end + 6]))


def _is_mention(shown: Shown) -> bool:
    atoms = stripped(shown.atoms, *STOPS)
    return bool(shapes.listed_range(atoms)) or all(map(shapes.is_lone_name, shapes.split(atoms, ",")))

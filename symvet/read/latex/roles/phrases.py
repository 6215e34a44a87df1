"""Puts into symbols what a paper says in words: "$x$ and $y$ are positive" becomes "$x > 0$ and $y > 0$".

A phrase is taken only if it is known from its subject to its end. A range such as "for $i = 1, ..., n$" goes to
ranges.py.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_text, key, nested
from symvet.read.latex.layout.remarks import STOPS, stripped
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.parse.functions import SAID
from symvet.read.latex.parse.independence import is_independence
from symvet.read.latex.roles.definitions import printed
from symvet.read.latex.roles.ranges import FOR, RANGE, RELATION, TERM, clauses_of, hand_over
from symvet.read.latex.roles.wording import WEAKENED, is_stopped
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import remembered

_NUMBERS = {"zero": "0", "one": "1", "unity": "1", "two": "2", "three": "3", "a half": "1/2", "one half": "1/2"}
_N = rf"({TERM}|-?\d+(?:[./]\d+)?(?![\w%]|,\d)|(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b)"
_MORE, _LESS = "(?:greater|larger|bigger|more|higher)", "(?:less|smaller|lower)"
_NOUN = r"(?: real\b)?(?: numbers?| reals?| constants?| scalars?| parameters?| random variables?)?\b"


@dataclass(frozen=True)
class Property:
    """`#1` and `#2` in `latex` are the numbers in `words`. Unless it `is_exact`, the words may mean a little more."""

    words: str
    latex: str
    is_exact: bool = True


_ADJECTIVES = (
    Property("positive (?:integers?|whole numbers?)", r"\in \mathbb{N}"),
    Property("non-?negative(?= integers?| whole numbers?)", r"\ge 0"),
    Property("natural numbers?", r"\ge 0", is_exact=False),
    Property(rf"(?:strictly )?positive{_NOUN}", "> 0"),
    Property(rf"(?:strictly )?negative{_NOUN}", "< 0"),
    Property(rf"non-?negative{_NOUN}", r"\ge 0"),
    Property(rf"non-?positive{_NOUN}", r"\le 0"),
    Property(rf"non-?zero{_NOUN}", r"\ne 0"),
    Property("probabilit(?:y|ies)", r"\in [0, 1]"),
    Property("proportions?", r"\in [0, 1]"),
)
_CURVE = r"(?: (?:utility|production|cost|value|demand|real))?(?: functions?)?\b"
_SHAPES = (
    *(
        Property(rf"(?:weakly |monotonically )?{SAID[name].replace('non', 'non-?')}{_CURVE}", rf"\in {name}", False)
        for name in SAID
    ),
    Property(rf"(?:(?:twice|continuously) )*(?:differentiable|smooth|continuous){_CURVE}", "", is_exact=False),
)
_COMPARISONS = (
    Property(rf"(?:{_MORE} than or equal to|at least|not? {_LESS} than) {_N}", r"\ge #1"),
    Property(rf"(?:{_LESS} than or equal to|at most|not? {_MORE} than|(?:does|do) not exceed) {_N}", r"\le #1"),
    Property(rf"(?:strictly )?(?:{_MORE} than|above|exceeds?) {_N}", "> #1"),
    Property(rf"(?:strictly )?(?:{_LESS} than|below) {_N}", "< #1"),
    Property(rf"(?:equal to|equals) {_N}", "= #1"),
    Property(rf"(?:different from|not equal to) {_N}", r"\ne #1"),
    Property(rf"strictly between {_N} and {_N}", r"\in (#1, #2)"),
    Property(rf"between {_N} and {_N},? inclusive", r"\in [#1, #2]"),
    Property(rf"between {_N} and {_N}", r"\in [#1, #2]", is_exact=False),
    Property(rf"in (?:the (?:open |closed )?interval )?({TERM})", r"\in #1", is_exact=False),
    Property(rf"independent of ({TERM})", r"\perp #1", is_exact=False),
    Property("in the open unit interval", r"\in (0, 1)"),
    Property("in the (?:closed )?unit interval", r"\in [0, 1]"),
)
_DISTINCT = Property(rf"(?:pairwise )?distinct{_NOUN}", r"\ne")
_INDEPENDENT = Property(
    rf"(?:mutually |conditionally (?=.{{11,20}}(?:given|conditional on) ))?independent"
    rf"(?: events)?(?:,? (?:given|conditional on) {_N})?",
    r"\perp",
)
_PROPERTIES = {
    found: re.compile(found.words) for found in (*_ADJECTIVES, *_SHAPES, *_COMPARISONS, _DISTINCT, _INDEPENDENT)
}

_IS_CURVED = re.compile("|".join(found.words for found in _SHAPES))
_KIND_OF_CURVE = re.compile(r"(?:\bthe )?(?:\b(?:utility|production|cost|value|demand|supply|function)s? ){1,2}$")
_SUBJECTS = re.compile(rf"{TERM}(?:(?:, and|,| and) {TERM})*")
_VERB = re.compile(
    r" (?:(?:both|all|each) )?(?:(?P<verb>is|are|be|lies?|(?:denotes?|stands? for)(?= (?:an? |the )?probab))"
    r"(?: assumed to be)? (?:(?:both|all|each|an?|two|three) )?"
    r"(?:the (?=probability (?:of|that) ))?(?:(?:real )?(?:numbers?|reals?) (?!and))?|(?=exceed|equals|do))"
)
_FURTHER = re.compile(r"(?:,? (?:and|but) |, )")
_END = re.compile(
    rf"(?!{WEAKENED.pattern}| and an? (?:half|third|quarter)|,? respectively)"
    r"(?= ?[.,;:•◦]| ?$| (?:and|with|such|then|so|but|while|because|since|we|integers?|whole)\b)"
    rf"|(?=,? {FOR}{RANGE}| for (?:all|each|every) {TERM}[.;,])"
    r"|(?<=the probability)(?= (?:of|that) )(?![^.;]*\b(?:divided|multiplied|minus|plus|times|over|relative|per)\b)"
)
_OPENER = r"(?:^|[.,;:•◦]|\(\w{1,4}\)|\b(?:let|if|that|suppose|assume|where|then|when|whenever|since|because|so|here))"
_PREPOSITION = r"(?:of|in|on|to|at|by|for|from|with|than|between|and|or|not?|matri\w+|vectors?|functions?|tests?)\b"
_BEFORE_SUBJECT = re.compile(
    rf"(?:{_OPENER} ?(?:both |all )?(?:the (?:(?!{_PREPOSITION})[a-z-]+ ){{1,2}})?"
    r"|\b(?:and|but|while|hence|thus|therefore|provided|assuming) (?:both )?)$"
)
_BEFORE_NO_VERB = re.compile(r"\b(?:for|with) (?:(?:all|any|every|each) )?(?:real )?(?:numbers? )?$")
_NO_VERB = re.compile(" ")
_OBJECT = re.compile(r"\b(?:of|between|by|than)\b(?:(?!\b(?:is|are|be)\b)[^.,;:])* and $")
_CONDITIONED = re.compile(r"\b(?:given|condition\w*)\b")
_QUANTIFIER = re.compile(r"\b(?:for|with|given|fix|consider|take) (?:(?:all|any|every|each|an?|two|three) )*")
_RANGING = re.compile(r"(?i)(?:\bfor(?: all| each| every| any)?|^\s*(?:,|and))\s*$")
_ANY = r"(?: (?:real|numbers?|reals|integers?|(?:non-?)?(?:positive|negative|zero)))*"
_ARBITRARY = re.compile(
    rf"\bfor (?:all|any|each|every){_ANY} {_SUBJECTS.pattern}"
    rf"|\blet {_SUBJECTS.pattern} be(?: an?)?(?: any| arbitrary|{_ANY} (?:reals|real numbers?|integers?)\b)"
)


@dataclass(frozen=True)
class Phrase:
    """The characters `start` to `end` of a text say that `subjects` have `properties`, each with its numbers."""

    start: int
    end: int
    subjects: tuple[Shown, ...]
    properties: tuple[tuple[Property, tuple[Shown | str, ...]], ...]


class Text:
    """A stretch of prose in lower case, in which each formula is one character."""

    def __init__(self, formulas: Sequence[Shown], closing: str) -> None:
        self.at: dict[int, Shown] = {}
        pieces, length = [], 0
        for shown in formulas:
            pieces.append(_plain(shown.before + " "))
            length += len(pieces[-1])
            self.at[length] = shown
            pieces.append(_mark(shown) + "." * is_stopped(shown))
            length += len(pieces[-1])
        self._printed = "".join(pieces) + _plain(closing)
        self.words = re.sub("[A-Z]", lambda letter: letter[0].lower(), self._printed)

    def formulas(self, start: int, end: int) -> tuple[Shown, ...]:
        return tuple(self.at[at] for at in range(start, end) if at in self.at)

    def quoted(self, start: int, end: int) -> str:
        """As printed, but for displays, and for relations at its end."""
        end = start + (len(self.words[start:end].rstrip(f" {RELATION}")) or end - start)
        inline = {
            at: "..." if self.at[at].is_display else self.at[at].text for at in range(start, end) if at in self.at
        }
        return " ".join("".join(inline.get(at, self._printed[at]) for at in range(start, end)).split())

    def phrases(self) -> Iterator[Phrase]:
        for subjects in _SUBJECTS.finditer(self.words):
            if phrase := self._predicated(*subjects.span()):
                yield phrase
        for opening in _QUANTIFIER.finditer(self.words):
            for found in (*_ADJECTIVES, _DISTINCT):
                said = _PROPERTIES[found].match(self.words, opening.end())
                noun = said and re.compile(r"(?: integers?| whole numbers?)? ").match(self.words, said.end())
                if said and noun and (named := _SUBJECTS.match(self.words, noun.end())):
                    end = self._list_end(*named.span())
                    if _suits(found, listed := self.formulas(named.start(), end)):
                        yield Phrase(said.start(), said.end(), listed, ((found, ()),))
                    break

    def _list_end(self, start: int, end: int) -> int:
        """In "for positive x, y is ..." the list has one name. A longer one has an "and" before its last."""
        last = self.words.find(f"and {TERM}", start, end)
        is_clause = self.words.startswith((" is", " be", " are"), last + 5)
        return start + 1 if last < 0 or is_clause else last + 5

    def _predicated(self, start: int, end: int) -> Phrase | None:
        words, before = self.words, self.words[max(start - 80, 0) : start]
        is_quantified = bool(_BEFORE_NO_VERB.search(before)) and not _VERB.match(words, end)
        verb = (_NO_VERB if is_quantified else _VERB).match(words, end)
        if not verb:
            return None
        if end - start > 1 and words.startswith((" is", " lies", " exceeds", " equals", " does"), end):
            if not re.search(rf",( and)? {TERM}$", words[start:end]):
                return None
            start = end - 1
        before = words[max(start - 80, 0) : start]
        before = _KIND_OF_CURVE.sub("", before) if _IS_CURVED.match(words, verb.end()) else before
        if not is_quantified and (not _BEFORE_SUBJECT.search(before) or _OBJECT.search(before)):
            return None
        subjects, at, reached = self.formulas(start, end), verb.end(), end
        properties: list[tuple[Property, tuple[Shown | str, ...]]] = []
        while said := next(((p, m) for p, known in _PROPERTIES.items() if (m := self._whole(known, at))), None):
            found, match = said
            if not _suits(found, subjects) or (properties and found in (_DISTINCT, _INDEPENDENT)):
                break
            groups = (group for group in range(1, match.re.groups + 1) if match[group])
            properties.append((found, tuple(self.at.get(match.start(group), match[group]) for group in groups)))
            reached = match.end()
            if found in (_DISTINCT, _INDEPENDENT) or not (further := _FURTHER.match(words, reached)):
                break
            at = further.end()
        properties = [own for own in properties if own[0].latex]
        return Phrase(end, reached, subjects, tuple(properties)) if properties else None

    def _whole(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        found = pattern.match(self.words, at)
        if found and found[0].endswith(TERM) and self.words.startswith(f" and {TERM}", found.end()):
            return found if _VERB.match(self.words, found.end() + 6) else None
        return found if found and _END.match(self.words, found.end()) else None

    def conditioned(self, phrases: Sequence[Phrase]) -> Iterator[Shown]:
        """The formulas in whose sentence something is "given", other than by one of `phrases`."""
        for sentence in re.finditer(r"[^.;•]+", self.words):
            said = (word.start() for word in _CONDITIONED.finditer(self.words, *sentence.span()))
            if any(all(not phrase.start <= at < phrase.end for phrase in phrases) for at in said):
                yield from self.formulas(*sentence.span())

    def quantified(self) -> Iterator[Atom]:
        """The letters that are said to take any value."""
        for found in _ARBITRARY.finditer(self.words):
            for shown in self.formulas(*found.span()):
                yield from shapes.index_list(_own(shown)) or ()


@remembered
def _plain(words: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"\]\([^()\s]*\)|[\[\]*_]", "", words))


def _own(shown: Shown) -> Atoms:
    return stripped(shown.written or shown.atoms, *STOPS)


def _mark(shown: Shown) -> str:
    if (
        not shown.is_display
        and clauses_of(_own(shown))
        and (shapes.listed_range(_own(shown)) or _RANGING.search(shown.before))
    ):
        return RANGE
    return RELATION if shown.is_display or not shown.atoms or (shown.has_relation and not shown.written) else TERM


def _suits(found: Property, subjects: Sequence[Shown]) -> bool:
    names = [shapes.index_list(_own(shown)) for shown in subjects]
    if found in (_DISTINCT, _INDEPENDENT):
        return 1 < sum(len(shapes.split(_own(shown), ",")) for shown in subjects) <= 6
    if found in _SHAPES:
        return all(_is_curve(_own(shown)) for shown in subjects)
    if found.words.startswith("independent of"):
        return len(subjects) == 1 and len(names[0] or ()) == 1
    if found.words.startswith("probab"):
        return all(listed and not any(atom.text in symbols.PROBABILITIES for atom in listed) for listed in names)
    return all(map(_own, subjects)) and (all(names) or "mathbb" not in found.latex)


def _is_curve(atoms: Atoms) -> bool:
    """Whether it may name a function of one argument, as `u`, `u(c)` and `u(\\cdot)` do."""
    return (
        len(atoms) in (1, 4)
        and shapes.is_symbol(atoms[0])
        and not atoms[0].sup
        and (not atoms[1:] or shapes.is_bracketed(atoms[1:]))
    )


def _applied(scope: Scope) -> set[str]:
    rows = (item.atoms for item in scope.walk() if isinstance(item, Shown))
    pairs = (pair for row in rows for pair in pairwise(nested(row)))
    return {shapes.unprimed(atom).head for atom, following in pairs if following.sign == "("}


def paraphrase(scope: Scope, applied: set[str] | None = None) -> None:
    """Rewrites the formulas of `scope` that words say something of. Only a name that is `applied` has a shape."""
    applied = _applied(scope) if applied is None else applied
    runs: list[list[Shown]] = [[]]
    for item in scope.items:
        if isinstance(item, Scope):
            paraphrase(item, applied)
            runs.append([])
        elif isinstance(item, Shown):
            runs[-1].append(item)
    for run in filter(None, runs):
        text = Text(run, run[-1].after + ".")
        phrases = list(text.phrases())
        for phrase in phrases:
            is_shape = any(found in _SHAPES for found, _ in phrase.properties)
            if not is_shape or all(_own(shown)[0].head in applied for shown in phrase.subjects):
                _put(phrase)
        for shown in text.conditioned(phrases):
            if is_independence(shown.atoms) and not has_text(shown.atoms, "|", "given"):
                atoms = stripped(shown.atoms, *STOPS)  # it may hold only given something, and so is left unread
                _replace(shown, (*atoms, *printed(r"\text{given}", atoms[-1]), *shown.atoms[len(atoms) :]))
        hand_over(text.words, text.at, [(phrase.end, phrase.subjects) for phrase in phrases])


def _put(phrase: Phrase) -> None:
    (first, numbers), last = phrase.properties[0], phrase.subjects[-1]
    if first not in (_DISTINCT, _INDEPENDENT):
        for shown in phrase.subjects:
            end = _own(shown)[-1]
            parts = [(*_own(shown), *_filled(found.latex, numbers, end)) for found, numbers in phrase.properties]
            _rewrite(shown, _joined(parts, r"\land", end))
        return
    end, terms = _own(last)[-1], [term for shown in phrase.subjects for term in shapes.split(_own(shown), ",")]
    if first is _DISTINCT:
        pairs = [(one, other) for at, one in enumerate(terms) for other in terms[at + 1 :]]
        _rewrite(last, _joined([_joined(pair, r"\ne", end) for pair in pairs], r"\land", end))
    else:
        given = _filled(r"\text{given} #1", numbers, end) if numbers else ()
        _rewrite(last, (*_joined(terms, r"\perp", end), *given))


def _joined(parts: Sequence[Atoms], sign: str, end: Atom) -> Atoms:
    return tuple(atom for at, part in enumerate(parts) for atom in (*printed(sign * bool(at), end), *part))


def _filled(latex: str, numbers: Sequence[Shown | str], end: Atom) -> Atoms:
    values = [_own(n) if isinstance(n, Shown) else printed(_NUMBERS.get(n, n), end) for n in numbers]
    holes = {f"#{at}": value for at, value in enumerate(values, 1)}
    return tuple(part for atom in printed(latex, end) for part in holes.get(key((atom,)), (atom,)))


def _rewrite(shown: Shown, atoms: Atoms) -> None:
    if not shown.written:
        shown.written = shown.atoms
        _replace(shown, (*atoms, *shown.atoms[len(_own(shown)) :]))


def _replace(shown: Shown, atoms: Atoms) -> None:
    shown.atoms = atoms
    for known in ("statements", "signs", "has_relation"):
        vars(shown).pop(known, None)

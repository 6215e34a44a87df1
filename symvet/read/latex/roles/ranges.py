"""Hands a range of indices in the prose, such as "for all $i, j = 1, ..., K$", to the formulas beside it.

It goes to each relation of a list that "and" or commas join. Two forms are taken only in a supposition. One is
"for $1 <= k <= n$", which elsewhere may bound a number that later lines use. The other is "for all $i$", which gets the
ends that the paper's sums give $i$, though the author may mean more.

A supposed range that more words follow, as in "for i = 1, ..., n in the first group", is not read, since they may
narrow it. A new clause, as after "and", "then" or ", where", does not count.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, nested
from symvet.read.latex.layout.remarks import STOPS, stripped
from symvet.read.latex.names.declared import Names
from symvet.read.latex.names.usage import Survey
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.roles.definitions import printed

TERM, RELATION, RANGE = "\ue000", "\ue001", "\ue002"
FOR = r"\bfor(?: all| each| every| any)? "
_COUNTERS = ("i", "j", "k", "l", r"\ell")
_RELATIONS = rf"{RELATION}(?:(?:, {RELATION})+, and {RELATION}|(?:(?:,| and) {RELATION})*)"
_RANGES = rf"(?P<ranges>{RANGE}(?:(?:,|,? and) {RANGE})*)"
_LETTERS = (
    rf"\bfor (?:all|each|every) (?P<letters>{TERM}(?:(?:,| and) {TERM})*)"
    rf"(?= ?[.;:)]|,? (?:and |then |we )|, {RELATION})"
)
_AFTER = rf"(?: ?,? ?\(?(?:{FOR}|(?:with|where)(?: all| each| every| any)? )| \( ){_RANGES}"
_BEFORE = rf"{FOR}{_RANGES}[,:]?(?: we have| let| it holds that)?:? "
_NARROWING = re.compile(
    r"[ ,(]*(?:(?:except\w*|exclud\w+|other than|but not|apart from|odd|even|distinct|unless|respectively)\b"
    r"|(?:(?P<such>such that|for which|satisfying|with|whenever|when|if|(?<!, )where)|and(?: for)?|where|but)?"
    rf" ?[{TERM}{RELATION}])"
)
_CLOSING = re.compile(
    rf" ?\)?(?: holds?)?(?: ?[.;:•◦]| ?$|,? ?[{TERM}{RELATION}]|, (?:where|the|it|this|there|that|for)\b"
    r"|,? (?:and|then|we|so|while|be|let|suppose|assume)\b"
    rf"|,? (?:such that|satisfying|with|where|but) [{TERM}{RELATION}])"
)
"""What may follow the range of a supposition. Any other words may narrow or deny it."""
_SUPPOSED = re.compile(r"\b(?:let|suppose|assume|assuming|if)\b(?:(?!\b(?:then|so|hence|thus|we)\b)[^.;•])*$")


def clauses_of(atoms: Atoms) -> list[Atoms]:
    """`i = 1, ..., n` itself. For `1 <= i < j <= n`, such a range and then the condition. Otherwise nothing."""
    if (found := shapes.listed_range(atoms)) and found.first and has_sign(atoms, r"\ldots"):
        return [atoms]
    signs = shapes.relations(atoms)
    texts = [atoms[at].text for at in signs]
    if len(signs) < 2 or texts[0] != r"\le" or texts[-1] != r"\le" or not set(texts) <= {"<", r"\le"}:
        return []
    first, *middle, last = shapes.cut(atoms, signs)
    letters = [letter for side in middle for letter in shapes.index_list(side) or (None,)]
    is_count = (
        bool(last) and shapes.is_symbol(last[0]) and all(a.kind == "digit" or a.is_sign("+", "-") for a in last[1:])
    )
    if not (is_count and first and all(a.kind == "digit" for a in first)):
        return []
    counters = [letter for letter in letters if letter and letter.head in _COUNTERS]
    between = [atoms[signs[0] + 1 : signs[-1]]] * (len(signs) > 2)
    return [_dotted(counters, first, last, atoms[-1]), *between] if counters == letters else []


def _dotted(letters: Sequence[Atom], first: Atoms, last: Atoms, at: Atom) -> Atoms:
    listed = [atom for count, letter in enumerate(letters) for atom in (*printed("," * bool(count), at), letter)]
    return (*listed, *printed("=", at), *first, *printed(r", \ldots,", at), *last)


def _summed(atoms: Atoms) -> set[str]:
    return {inner.head for atom in nested(atoms) if shapes.is_big(atom) for inner in nested(atom.sub or ())}


def _below(atoms: Atoms) -> set[str]:
    """The letters in subscripts, but for those that a sum or a product runs over."""
    return {inner.head for atom in nested(atoms) for inner in nested(atom.sub or ())} - _summed(atoms)


def _free(atoms: Atoms) -> set[str]:
    return {atom.head for atom in nested(atoms)} - _summed(atoms)


def _is_about(shown: Shown, heads: set[str]) -> bool:
    """Whether one of `heads` is by itself a side of a relation that is no range, as in `i != j`."""
    atoms = stripped(shown.atoms, *STOPS)
    sides = shapes.cut(atoms, shapes.relations(atoms))
    return not clauses_of(atoms) and any(a.head in heads for side in sides for a in shapes.index_list(side) or ())


def _heads(clause: Atoms) -> set[str]:
    found = shapes.listed_range(clause)
    return {letter.head for letter in found.indices} if found else set()


def hand_over(words: str, at: dict[int, Shown], subjects: Sequence[tuple[int, Sequence[Shown]]]) -> None:
    """`words` has a mark for each formula `at` a place. `subjects` are those that a phrase speaks of, after its end."""

    def within(found: re.Match[str], group: str) -> list[Shown]:
        return [at[place] for place in range(*found.span(group)) if place in at]

    def lists(tail: str, head: str) -> Iterator[tuple[list[Shown], re.Match[str]]]:
        """Each list of formulas with the words that range it. The one beside those words comes first."""
        for found in re.finditer(rf"(?P<all>{_RELATIONS}){tail}", words):
            yield within(found, "all")[::-1], found
        for end, named in subjects:
            if after := re.compile(tail).match(words, end):
                yield list(named), after
        for found in re.finditer(rf"{head}(?P<all>{_RELATIONS})", words):
            yield within(found, "all"), found

    def is_supposed(place: int) -> bool:
        return bool(_SUPPOSED.search(words, max(place - 300, 0), place))

    def is_narrowed(start: int, end: int, formulas: list[Shown], heads: set[str]) -> bool:
        """Whether more is said of the indices, as in "for i = 1, ..., n with i even"."""
        if formulas[1:] and any(_is_about(shown, heads) for shown in formulas):
            return True
        if is_supposed(start) and not _CLOSING.match(words, end):
            return True
        if not (more := _NARROWING.match(words, end)):
            return False
        shown = at.get(more.end() - 1)
        return not shown or (bool(heads & _free(shown.atoms)) if more["such"] else _is_about(shown, heads))

    for formulas, found in lists(_AFTER, _BEFORE):
        for listed in within(found, "ranges"):
            written = stripped(listed.atoms, *STOPS)
            heads = _heads(clauses_of(written)[0])
            others = (shown for shown in at.values() if shown not in formulas and not clauses_of(shown.atoms))
            is_plain = shapes.listed_range(written) or (
                is_supposed(found.start()) and not any(heads & (_free(o.atoms) - _below(o.atoms)) for o in others)
            )
            if is_plain and not is_narrowed(*found.span(), formulas, heads):
                _give(listed, formulas)
    for formulas, found in lists(rf",? {_LETTERS}", rf"{_LETTERS}, "):
        named = [shapes.index_list(stripped(shown.atoms, *STOPS)) for shown in within(found, "letters")]
        letters = tuple(letter for own in named for letter in own or ())
        if (
            all(named)
            and is_supposed(found.start())
            and not is_narrowed(*found.span(), formulas, {a.head for a in letters})
        ):
            for shown in formulas:
                shown.for_all += letters
    for place, shown in at.items():
        has_ranges = any(statement.qualifiers for statement in shown.statements) and is_supposed(place)
        if has_ranges and not is_narrowed(place, place + 1, [shown], _below(shown.atoms) & set(_COUNTERS)):
            _own_ranges(shown)


def _own_ranges(shown: Shown) -> None:
    """Reads `1 <= i <= n` and "for all i" within a formula as they are read beside one."""
    for statement in shown.statements:
        below, written = _below(statement.atoms), statement.qualifiers[:]
        statement.qualifiers.clear()
        for clause in written:
            found = clauses_of(clause)
            statement.qualifiers += found if found and _heads(found[0]) <= below else [clause]
            shown.for_all += shapes.index_list(clause) or ()


def _give(listed: Shown, formulas: Sequence[Shown]) -> None:
    """Each of `formulas` takes the indices that it has. One that is not beside the range may have summed over them."""
    written = stripped(listed.atoms, *STOPS)
    clause, *conditions = clauses_of(written)
    bounds = shapes.listed_range(clause)
    assert bounds is not None
    given, reached = [], set[str]()
    for shown, statement in ((one, own) for one in formulas for own in one.statements):
        atoms = statement.atoms
        heads = {atom.head for atom in nested(atoms)} - (set() if shown is formulas[0] else _summed(atoms))
        heads -= {head for own in statement.qualifiers for head in _heads(own)}
        reached |= heads if clause is written else heads & _below(atoms)
        if letters := [letter for letter in bounds.indices if letter.head in heads]:
            given.append((statement, letters))
    if _heads(clause) <= reached:
        for statement, letters in given:
            if len(letters) == len(bounds.indices) or conditions:
                statement.qualifiers += [clause, *conditions]
            else:
                statement.qualifiers.append(_dotted(letters, bounds.first or (), bounds.last or (), clause[-1]))
        listed.atoms = (*clause, *listed.atoms[len(written) :])
        vars(listed).pop("statements", None)
        listed.has_relation = False


def fill_in(shown: Shown, names: Names, survey: Survey) -> None:
    """Gives the indices that `shown` is supposed "for all" their ends. Its `for_all` keeps those that got some."""
    filled: dict[str, Atom] = {}
    for statement in shown.statements:
        own = {head for clause in statement.qualifiers for head in _heads(clause)}
        for letter in {letter.head: letter for letter in shown.for_all}.values():
            limits = list(survey.limits.get(letter.head, {}).values())
            if len(limits) != 1 or letter.head in (*names.ranges, *own) or letter.head not in _below(statement.atoms):
                continue
            if not any(atom.head in survey.indices for end in limits[0] for atom in end):
                filled[letter.head] = letter
                statement.qualifiers.append(_dotted([letter], *limits[0], shown.atoms[-1]))
        statement.qualifiers[:] = [
            clause
            for clause in statement.qualifiers
            if not (listed := shapes.index_list(clause)) or any(letter.head not in filled for letter in listed)
        ]
    shown.for_all = tuple(filled.values())

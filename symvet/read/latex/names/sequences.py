"""Finds the letter that counts a recurrence, and the formulas that the words say hold at each of its values.

An equation with t in it may hold at one t only. So it needs "for all t", a range such as "t = 0, 1, ...", or a word
such as "evolves", and no upper bound on t in its sentence.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, key, nested
from symvet.read.latex.names.usage import Survey, index_pieces
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source.lazy import of_atoms

_SHIFTED = re.compile(r"(?P<letter>[a-z])(?P<shift>[+-]\d)?")
_END = re.compile(r"[.!?](\s|$)|\n\s*\n")
_EVERY = re.compile(r"\b(for|at|in) (all|every|each|any)( [a-z-]+){0,2}\s*$|\bfor\s*$")
_DYNAMIC = re.compile(
    r"\b(evolv\w+|laws? of motion|recurrences?|recursi\w+|difference equations?|dynamics|update rule"
    r"|(each|every|all) (period|date|step|iteration|generation|round|year|time)s?)\b"
)
_ONCE = re.compile(
    r"\b(some|particular|given|this|that|one|fixed|only|last|first|until) (\w+ )?(period|date|step|time)\b"
    r"|\b(until|as long as|eventually|sufficiently|large enough|(all|every|each|for) (even|odd|large|other))\b"
    r"|\b(period|date|step|year|time)s? (before|prior to|up to|except|in which)\b"
)
_SINGLE = re.compile(r"\b(some|exists?|there is|fix\w*|particular|such|one|choose|pick|suppose|assume|if|when|only)\b")


def note(placed: Sequence[Shown], survey: Survey) -> None:
    """Makes sizes of those letters, and families of the names that they index."""
    dated = {at: found for at, shown in enumerate(placed) if shown.has_relation and (found := _shifts(shown.atoms))}
    starts = {
        (at, letter): start
        for at, found in dated.items()
        for letter in {letter for letter, _ in found}
        if (start := _start(placed, at, letter)) is not None
    }
    letters = {
        letter for at, letter in starts if any(own == letter and len(s) > 1 for (own, _), s in dated[at].items())
    }
    for letter in sorted(letters):
        members = [atom for atom in survey.subscripted if any(inner.key == letter for inner in atom.sub or ())]
        stems = {atom.stem for atom in members}
        has_zero = any(atom.stem in stems and key(atom.sub or ()) == "0" for atom in survey.subscripted)
        has_zero |= letter in survey.indices  # which makes it a size from 0
        said = [start for (_, own), start in starts.items() if own == letter]
        survey.dates.add(letter)
        survey.indices |= {letter} if has_zero or 0 in said else set()
        survey.letters.add(letter)
        survey.regions.paper.note(letter, "size", "it counts a recurrence", members[0])
        for atom in members:
            survey.families.setdefault(atom.stem, len(index_pieces(atom.sub or ())))
        for at in (at for at, own in starts if own == letter):
            earliest = min(shift for (own, _), shifts in dated[at].items() if own == letter for shift in shifts)
            start = starts[at, letter] if starts[at, letter] >= 0 else max(int(not has_zero) - earliest, 0)
            survey.always[placed[at]] = letter, start


@of_atoms
def _shifts(atoms: Atoms) -> Mapping[tuple[str, str], set[int]]:
    """For each letter that nothing binds here, and each name that it stands below, what is added to it."""
    every = list(nested(atoms))
    bound = {a.head for big in every if shapes.is_big(big) or big.text == "lim" for a in (big.sub or ())[:1]}
    found: dict[tuple[str, str], set[int]] = defaultdict(set)
    for atom in [atom for atom in every if atom.sub and shapes.is_symbol(atom) and not key(atom.sub).isdecimal()]:
        for match in filter(None, (_SHIFTED.fullmatch(key(piece)) for piece in shapes.split(atom.sub or (), ","))):
            if match["letter"] not in bound:
                found[match["letter"], atom.stem].add(int(match["shift"] or 0))
    return found


def _sentence(placed: Sequence[Shown], at: int) -> range:
    """The formulas that stand in one sentence with this."""

    def ends(shown: Shown) -> bool:
        return bool(_END.search(shown.after)) or (shown.is_display and key(shown.atoms[-1:]) == ".")

    first = last = at
    while first and not ends(placed[first - 1]) and not _END.search(placed[first].before):
        first -= 1
    while last + 1 < len(placed) and not ends(placed[last]):
        last += 1
    return range(first, last + 1)


def _start(placed: Sequence[Shown], at: int, letter: str) -> int | None:
    """The value from which the formula holds, or -1 if that is not said. None unless it holds at all that follow."""
    span = _sentence(placed, at)
    words = [_END.split(placed[own].before)[-1].lower() for own in span]
    closing = "" if key(placed[span[-1]].atoms[-1:]) == "." else _END.split(placed[span[-1]].after)[0].lower()
    clauses = [(clause, True) for statement in placed[at].statements for clause in statement.qualifiers]
    clauses += (
        (placed[own].atoms, bool(_EVERY.search(lead))) for own, lead in zip(span, words, strict=True) if own != at
    )
    found = [(_lowest(clause, letter), is_said) for clause, is_said in clauses if letter in _bare_letters(clause)]
    prose = " ".join((*words, closing))
    if any(start is None for start, _ in found) or _ONCE.search(prose):
        return None
    if not any(is_said for _, is_said in found) and (found or not _DYNAMIC.search(prose)):
        return None
    return max((start for start, _ in found if start is not None), default=-1)


def _bare_letters(atoms: Atoms) -> Iterator[str]:
    """Those of a clause that has no members in it."""
    if not any(atom.sub and atom.text not in (r"\mathbb{N}", r"\mathbb{Z}") for atom in atoms):
        yield from (atom.key for atom in atoms)


def _lowest(clause: Atoms, letter: str) -> int | None:
    text = key(clause).replace(" ", "").removeprefix(r"\forall").rstrip(".,").removeprefix(letter)
    if re.fullmatch(r"|\\in\\mathbb\{[NZ]\}", text):
        return -1
    if text == r"\in\mathbb{N}_{0}":
        return 0
    match = re.fullmatch(r"(\\ge|>)(\d)|(=|\\in\\\{)(\d),(\d,)*\\ldots(\\\})?", text)
    return None if match is None else int(match[2] or match[4]) + (match[1] == ">")


def is_singled_out(words: str) -> bool:
    return bool(_SINGLE.search(words.lower()))


def loose_letters(atoms: Atoms, survey: Survey) -> list[Atom]:
    """The indices of an equation that says what a member is, if each has one range in all the paper."""
    sides = shapes.split(atoms, "=") if survey.indices else []
    if len(sides) != 2 or not all(sides) or (shapes.is_lone_name(sides[0]) and shapes.is_number(sides[1])):
        return []
    bound = [{a.head for big in nested(side) if shapes.is_big(big) for a in (big.sub or ())[:1]} for side in sides]
    left, right = (
        {
            a.head: a
            for atom in nested(side)
            if shapes.is_symbol(atom)
            for a in atom.sub or ()
            if a.head in survey.indices
        }
        for side in sides
    )
    is_plain = not bound[0] and right.keys() - bound[1] <= left.keys() and not left.keys() & survey.dates
    return list(left.values()) if is_plain and all(len(survey.limits.get(name, ())) == 1 for name in left) else []


def is_any(clause: Atoms, survey: Survey) -> bool:
    """Whether a clause only says that such a letter takes each of its values."""
    is_bound = has_sign(clause, ">", r"\ge")
    return clause[0].key in survey.dates and _lowest(clause, clause[0].key) is not None and not is_bound

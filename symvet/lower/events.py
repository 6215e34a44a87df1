"""Events with every complement pushed down to one node, and as signed sums of conjunctions.

A disjunction is a sum of disjoint cases: a or b = a + (~a, b). A difference is taken only for a long disjunction,
which is 1 less the case that no part holds, and for a run of symbolic length that fails: ~run = 1 - run.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from symvet.document.errors import InputError
from symvet.document.events import Both, Complement, Event, Outcome
from symvet.document.terms import Term
from symvet.lower.limits import MAX_DISJOINT_CASES, Budget
from symvet.lower.positions import Case, Position

Place: TypeAlias = tuple[str, Position | None]
"""A node, or an item of a family."""
Link: TypeAlias = tuple[str, Position | None]
"""A parent of an item: a single node, or a family with how far its index is behind that of the item."""
Values: TypeAlias = tuple[tuple[Position, Position], ...]
"""Disjoint intervals in order, none of negative length."""

_LONG = 6  # parts of a disjunction


@dataclass(frozen=True)
class Takes:
    """`place` takes one of `values`, out of 1 to `arity`."""

    place: Place
    values: Values
    arity: Position


@dataclass(frozen=True)
class Stretch:
    """Whether all items from `first` to `last` occur. The length is symbolic, and not negative."""

    name: str
    first: Position
    last: Position
    occurs: bool = True


@dataclass(frozen=True)
class Junction:
    is_all: bool
    parts: tuple[Proposition, ...]


Proposition: TypeAlias = Takes | Stretch | Junction
Conjunction: TypeAlias = dict[Place | Stretch, Values]
CERTAIN = Junction(True, ())


def leaves(whole: Proposition) -> Iterator[Takes | Stretch]:
    if isinstance(whole, Junction):
        for part in whole.parts:
            yield from leaves(part)
    else:
        yield whole


def placed(links: Iterable[Link], index: Position | None) -> tuple[Place, ...]:
    """The parents of the item at `index`."""
    return tuple((name, None if index is None or lag is None else index - lag) for name, lag in links)


def name_of(leaf: Takes | Stretch) -> str:
    return leaf.name if isinstance(leaf, Stretch) else leaf.place[0]


def is_symbolic(whole: Proposition) -> bool:
    return any(
        isinstance(leaf, Stretch)
        or not all(isinstance(p, int) for p in (leaf.place[1] or 0, leaf.arity, *sum(leaf.values, ())))
        for leaf in leaves(whole)
    )


def identity(whole: Proposition) -> Hashable:
    """The same for events that differ only in order."""
    return (whole.is_all, frozenset(map(identity, whole.parts))) if isinstance(whole, Junction) else whole


def single(values: Values) -> Position | None:
    return values[0][0] if len(values) == 1 and values[0][0] == values[0][1] else None


@lru_cache(maxsize=4096)
def outcome(name: str, index: Term | None, value: Term | bool, latex: str) -> Event:
    """An event as it is written. A two-valued node's value is whether it occurs."""
    if isinstance(value, bool):
        return Outcome(name, index, None, latex) if value else Complement(Outcome(name, index, None, latex))
    return Outcome(name, index, value, latex)


def together(events: list[Event]) -> Event:
    return events[0] if len(events) == 1 else Both(tuple(events))


class Events:
    def __init__(self, case: Case, budget: Budget) -> None:
        self.case = case
        self.budget = budget

    def others(self, values: Values, arity: Position) -> Values:
        starts = (1, *(last + 1 for _, last in values))
        ends = (*(first - 1 for first, _ in values), arity)
        return tuple((a, b) for a, b in zip(starts, ends, strict=True) if not self.case.holds(a - b - 1))

    def common(self, left: Values, right: Values) -> Values:
        case = self.case
        pairs = ((case.larger(a, c), case.smaller(b, d)) for a, b in left for c, d in right)
        return tuple((a, b) for a, b in pairs if not case.holds(a - b - 1) and case.decide(b - a + 1))

    def negated(self, whole: Proposition) -> Proposition:
        match whole:
            case Takes(place, values, arity):
                return Takes(place, self.others(values, arity), arity)
            case Stretch(name, first, last, occurs):
                return Stretch(name, first, last, not occurs)
        return Junction(not whole.is_all, tuple(map(self.negated, whole.parts)))

    def joined(self, is_all: bool, parts: Iterable[Proposition]) -> Proposition:
        """A flat junction, with one part at most for each place."""
        found: dict[Hashable, Proposition] = {}
        for whole in parts:
            for part in whole.parts if isinstance(whole, Junction) and whole.is_all == is_all else (whole,):
                if isinstance(part, Junction) and not part.parts:
                    return part
                key = part.place if isinstance(part, Takes) else identity(part)
                known = found.get(key)
                if isinstance(known, Takes) and isinstance(part, Takes):
                    sides = [p.values if is_all else self.others(p.values, p.arity) for p in (known, part)]
                    shared = self.common(*sides)
                    part = Takes(part.place, shared if is_all else self.others(shared, part.arity), part.arity)
                found[key] = part
        return next(iter(found.values())) if len(found) == 1 else Junction(is_all, tuple(found.values()))

    def cases(self, whole: Proposition) -> list[tuple[int, Conjunction]]:
        """Conjunctions, each with 1 or -1, whose indicators add up to that of `whole`."""
        match whole:
            case Takes(place, values):
                return [(1, {place: values})] if values else []
            case Stretch(name, first, last, occurs):
                run: Conjunction = {Stretch(name, first, last): ((1, 1),)}
                return [(1, run)] if occurs else [(1, {}), (-1, run)]
        if not whole.is_all and len(whole.parts) > _LONG and all(isinstance(part, Takes) for part in whole.parts):
            return [(1, {}), *((-sign, none) for sign, none in self.cases(self.negated(whole)))]
        found: list[tuple[int, Conjunction]] = []
        so_far: list[tuple[int, Conjunction]] = [(1, {})]
        for count, part in enumerate(whole.parts, 1):
            if not whole.is_all:
                found += self._both(so_far, self.cases(part), len(found))
            if whole.is_all or count < len(whole.parts):
                so_far = self._both(so_far, self.cases(part if whole.is_all else self.negated(part)), 0)
        return so_far if whole.is_all else found

    def _both(
        self, left: list[tuple[int, Conjunction]], right: list[tuple[int, Conjunction]], spent: int
    ) -> list[tuple[int, Conjunction]]:
        self.budget.check()
        if spent + len(left) * len(right) > MAX_DISJOINT_CASES:
            raise InputError(f"an event has more disjoint cases than the limit of {MAX_DISJOINT_CASES:,}")
        found = []
        for sign, first in left:
            for other, second in right:
                shared = {key: self.common(first[key], values) for key, values in second.items() if key in first}
                if all(shared.values()):
                    found.append((sign * other, first | second | shared))
        return found

"""The entries of a network's tables, as variables, with the ranges that they lie in.

The last entry of a row is 1 less the others. With a symbolic number of values, so is any sum that ends at the last.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symvet.document.errors import InputError
from symvet.document.events import Complement, Event, Probability
from symvet.document.unknowns import Entry
from symvet.kernel.graph import NONNEGATIVE, POSITIVE
from symvet.lower import rules
from symvet.lower.algebra import Member
from symvet.lower.events import Link, Place, Values, outcome, placed, together
from symvet.lower.limits import MAX_TABLE
from symvet.lower.positions import Position, generics, lowest
from symvet.lower.ranges import Ranges

Row: TypeAlias = tuple[Place, tuple[Place, ...], tuple[Position, ...]]
"""A place, its parents, and a value for each."""


def _links(row: Row) -> tuple[Link, ...]:
    """The parents, in a form that is the same for all the members of a block."""
    (_, index), parents, _ = row
    return tuple((name, None if index is None or at is None else index - at) for name, at in parents)


@dataclass(frozen=True)
class Spared:
    """Entries that may be 0 in a regular network: `values` in `row`, or with no row all those of the node `name`."""

    name: str
    row: Row | None = None
    values: Values = ()


class Tables:
    """`gives_points` is false if the network is only a choice of coordinates."""

    def __init__(
        self,
        ranges: Ranges,
        arities: Mapping[str, Position],
        latex: Mapping[str, str],
        regular: bool,
        gives_points: bool,
    ) -> None:
        self.ranges = ranges
        self.algebra = ranges.algebra
        self.case = ranges.case
        self.arities = arities
        self.latex = latex
        self.regular = regular
        self.gives_points = gives_points
        self.spared: list[Spared] = []
        self._meanings: dict[int, tuple[Row, Position]] = {}
        self._ties: dict[int, tuple[int, str]] = {}
        self._entries: dict[tuple[Row, Position], int] = {}

    def arity(self, place: Place) -> Position:
        return self.arities.get(place[0], 2)

    def tie(self, left: int, right: int, name: str) -> bool:
        """The assumption `name` equates two nodes. Entries that differ only in a many-valued parent become one."""
        nodes = self.algebra.graph.nodes
        if nodes[left][:2] == nodes[right][:2] == ("sub", self.algebra.one):
            left, right = nodes[left][2], nodes[right][2]
        if left == right or left not in self._meanings or right not in self._meanings:
            return False
        (row, value), (other, theirs) = self._meanings[left], self._meanings[right]
        if (row[:2], value) != (other[:2], theirs):
            return False
        if any(a != b and self.arity(parent) == 2 for parent, a, b in zip(row[1], row[2], other[2], strict=True)):
            return False
        self._ties.setdefault(max(left, right), (min(left, right), name))
        return True

    def entry(self, row: Row, value: Position) -> int:
        at = self._entry(row, value)
        if at not in self._ties and self.ranges.rewrites and at in self._meanings:
            for name, other in self.ranges.equals(at):
                self.tie(at, other, name)
        while at in self._ties:
            at, name = self._ties[at]
            self.algebra.relied_on.add(name)
        return at

    def _entry(self, row: Row, value: Position) -> int:
        found = self._entries.get((row, value))
        if found is not None:
            return found
        arity = self.arity(row[0])
        if len(self._entries) + (arity if isinstance(arity, int) else 1) > 2 * MAX_TABLE:
            raise InputError(f"the step uses more table entries than the limit of {MAX_TABLE:,}")
        if isinstance(arity, int):
            self._fill(row, arity)
        elif value == arity:
            return self._rest(row, value)
        else:
            at = self._entries[row, value] = self._variable(row, value)
            self._bound(at, self._is_positive(row, value, value))
            self._bound(self.algebra.graph.sub(self.algebra.one, at), self._leaves_some(row), at)
            if isinstance(value, int) and value > 1:
                rest = self._rest(row, value + 1)
                self.algebra.facts[at] += self.algebra.facts.get(rest, ())
        return self._entries[row, value]

    def chance(self, row: Row, values: Values) -> int:
        """The sum of the entries for `values`."""
        arity = self.arity(row[0])
        if values == ((2, arity),) and arity != 2:
            return self._rest(row, 2)
        sums = (
            self.entry(row, a) if a == b else self.ranges.big("sum", a, b, lambda value: self.entry(row, value))
            for a, b in values
        )
        return self.algebra.plus(*sums)

    def _fill(self, row: Row, arity: int) -> None:
        algebra = self.algebra
        entries = [self._variable(row, value) for value in range(1, arity)]
        last = algebra.minus(algebra.one, algebra.plus(*entries))
        if entries:
            algebra.terms[last] = self._meaning(row, arity)
        for value, at in enumerate((*entries, last), 1):
            self._entries[row, value] = at
            self._bound(at, self._is_positive(row, value, value))
        for at in entries:
            algebra.facts[at] += algebra.facts[last]

    def _rest(self, row: Row, first: Position) -> int:
        """The sum of the entries from `first` to the last."""
        algebra, arity = self.algebra, self.arity(row[0])
        if not isinstance(arity, int):
            algebra.use(rules.ROWS)
        before = self.ranges.big("sum", 1, first - 1, lambda value: self.entry(row, value), generics(*row[2]))
        at = algebra.minus(algebra.one, before)
        # A substitution may have removed an index, and there is no such row if its range is empty.
        lost = generics(first, *row[2]) - algebra.free(at)
        if at not in algebra.signs.known and all(map(self.ranges.is_inhabited, lost)):
            self._bound(at, self.case.holds(arity - first) and self._is_positive(row, first, arity))
        if first == 2 and at != algebra.zero:
            meaning = self._meaning(row, 1)
            algebra.terms.setdefault(at, Probability(Complement(meaning.event), meaning.given))
        return at

    def _bound(self, at: int, is_positive: bool, *triggers: int) -> None:
        signs, name = (POSITIVE, rules.REGULAR) if is_positive else (NONNEGATIVE, rules.PROBABILITY)
        self.algebra.declare(at, signs, name, *triggers)

    def _variable(self, row: Row, value: Position) -> int:
        (name, index), parents, given = row
        arity = self.arity(row[0])
        record = None
        if not self.case.is_concrete:
            links = _links(row)

            def make(positions: tuple[Position, ...]) -> int:
                place = name, None if index is None else positions[-1]
                return self.entry((place, placed(links, place[1]), positions[1 : 1 + len(parents)]), positions[0])

            axes = (f"{name}^", *(f"{parent}^" for parent, _ in parents), *(() if index is None else (f"{name}[]",)))
            positions = (value, *given, *(() if index is None else (index,)))
            rest = None if isinstance(arity, int) else lambda first: self._rest(row, first)
            record = Member(("P", name, links), axes, positions, make, arity, rest)
        at = self.algebra.variable((row, value), self._meaning(row, value), record)
        self._meanings[at] = row, value
        whole = tuple(position for position in given if isinstance(position, int))
        if self.gives_points and whole == given and isinstance(value, int) and isinstance(index, int | None):
            self.algebra.unknowns[at] = Entry((name, index), value, whole)
        return at

    def _meaning(self, row: Row, value: Position) -> Probability:
        given = [self._event(*parent) for parent in zip(row[1], row[2], strict=True)]
        return Probability(self._event(row[0], value), together(given) if given else None, "P")

    def _event(self, place: Place, value: Position) -> Event:
        name, index = place
        is_plain = value == 1 or value == 2 == self.arity(place)
        written = None if index is None else self.case.spelled(index)
        return outcome(name, written, value == 1 if is_plain else self.case.spelled(value), self.latex.get(name, ""))

    def _leaves_some(self, row: Row) -> bool:
        arity = self.arity(row[0])
        return self.case.holds(arity - 2) and self._is_positive(row, 1, arity)

    def _is_positive(self, row: Row, first: Position, last: Position) -> bool:
        """Whether regularity certainly covers each entry of `row` from `first` to `last`."""

        def apart(a: Position, b: Position, c: Position, d: Position) -> bool:
            return any(self.case.holds(lowest(high) + lowest(-low) - 1) for low, high in ((b, c), (d, a)))

        def may_spare(spared: Spared) -> bool:
            if spared.name != row[0][0] or spared.row is None:
                return spared.name == row[0][0]
            if _links(spared.row) != _links(row):
                return False
            pairs = zip((row[0][1] or 0, *row[2]), (spared.row[0][1] or 0, *spared.row[2]), strict=True)
            if any(apart(ours, ours, theirs, theirs) for ours, theirs in pairs):
                return False
            return not all(apart(first, last, *interval) for interval in spared.values)

        return self.regular and not any(map(may_spare, self.spared))

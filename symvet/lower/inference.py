"""Probabilities in a Bayesian network, as sums of products of table entries.

Only the nodes of an event and their ancestors count: every other node sums to 1.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from symvet.document.errors import InputError
from symvet.kernel.graph import POSITIVE
from symvet.lower import rules
from symvet.lower.elimination import Assignment, Factor, eliminate
from symvet.lower.events import (
    CERTAIN,
    Conjunction,
    Events,
    Junction,
    Place,
    Proposition,
    Stretch,
    Takes,
    Values,
    is_symbolic,
    leaves,
    name_of,
    single,
)
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Position
from symvet.lower.tables import Row, Spared, Tables


@dataclass(frozen=True)
class Block:
    """Items that have the same parents."""

    name: str
    parents: tuple[Place, ...]
    first: Position
    last: Position


class Inference:
    """`parents` has each node after its parents. `unknown` words the error for a name that is not a node."""

    def __init__(
        self,
        tables: Tables,
        parents: Mapping[Place, tuple[Place, ...]],
        blocks: Iterable[Block],
        unknown: Callable[[str], str],
    ) -> None:
        self.tables = tables
        self.algebra = tables.algebra
        self.case = tables.case
        self.events = Events(self.case, self.algebra.budget)
        self.parents = parents
        self.blocks = tuple(block for block in blocks if not self.case.holds(block.first - block.last - 1))
        self.unknown = unknown
        self.rule = rules.INFERENCE if tables.gives_points else rules.CHAIN_RULE
        self.known: dict[Proposition, int] = {}
        self._rank = {place: at for at, place in enumerate(parents)}
        self._homes: dict[Place, tuple[Place, ...]] = dict(parents)
        for block in self.blocks:
            tables.ranges.cuts.note(f"{block.name}[]", block.first, block.last + 1)
        for a, b in itertools.combinations(self.blocks, 2):
            if a.name == b.name and self._overlap(a.first, a.last, b.first, b.last, maybe_empty=True):
                raise InputError(f"two ranges of the items {a.name} overlap")

    def arity(self, place: Place, latex: str) -> Position:
        self._above(place)
        return self.tables.arity(place)

    def spare(self, event: Proposition, given: Proposition, constant: int) -> None:
        """An assumption may set P(event | given) to `constant`."""
        row = self._row(event, given)
        if row and isinstance(event, Takes):
            others = self.events.others(event.values, event.arity)
            if is_symbolic(event) or single(event.values) is not None or single(others) is not None:
                self.tables.spared.append(Spared(event.place[0], row, others if constant else event.values))
        elif is_symbolic(event) or is_symbolic(given):
            self.tables.spared += [Spared(name) for name in self._possible_entries(event, given)]

    def conditional(self, event: Proposition, given: Proposition) -> tuple[int, int | None]:
        """P(event | given), and the node that must be positive for it to be defined."""
        algebra = self.algebra
        if isinstance(event, Takes) and (row := self._row(event, given)):
            return self.tables.chance(row, event.values), None
        algebra.use(self.rule)
        if given == CERTAIN:
            return self._probability(event), None
        both, whole = self._probability(self.events.joined(True, (given, event))), self._probability(given)
        if not self.case.is_concrete and not algebra.signs.among(whole, POSITIVE):
            self._rule_out_entry(event, given)
        above, below = Counter(algebra.factors(both)), Counter(algebra.factors(whole))
        return algebra.over(
            algebra.times(*(above - below).elements()), algebra.times(*(below - above).elements())
        ), whole

    # Which probabilities are table entries

    def _row(self, event: Proposition, given: Proposition) -> Row | None:
        if not isinstance(event, Takes):
            return None
        parents = self._above(event.place)
        parts = given.parts if isinstance(given, Junction) and given.is_all else (given,)
        taken = {part.place: single(part.values) for part in parts if isinstance(part, Takes)}
        values = tuple(value for parent in parents if (value := taken.get(parent)) is not None)
        return (event.place, parents, values) if len(values) == len(parents) == len(parts) else None

    def _possible_entries(self, event: Proposition, given: Proposition) -> set[str]:
        """The nodes and families of which this may be a table entry at some sizes."""
        named = {leaf.place for leaf in leaves(given) if isinstance(leaf, Takes)}
        names = {name_of(leaf) for leaf in leaves(event)}
        homes = [*((place[0], above) for place, above in self.parents.items())]
        homes += [(block.name, block.parents) for block in self.blocks]
        return {name for name, above in homes if name in names and named.issuperset(above)}

    def _rule_out_entry(self, event: Proposition, given: Proposition) -> None:
        """An entry needs no condition, so set apart the small sizes at which this quotient is one."""
        if not any(self.parents.get((name, None), True) for name in self._possible_entries(event, given)):
            return
        found = [*leaves(event), *leaves(given)]
        gaps = [leaf.last - leaf.first for leaf in found if isinstance(leaf, Stretch)]
        taken = [leaf for leaf in found if isinstance(leaf, Takes)]
        gaps += [last - first for leaf in taken for first, last in leaf.values]
        for (a, i), (b, j) in itertools.combinations((leaf.place for leaf in taken), 2):
            if a == b and i is not None and j is not None:
                gaps.append(self.case.larger(i - j, j - i))
        if not all(isinstance(gap, int) or self.case.decide(gap - 1) for gap in gaps):
            raise OutOfScope("cannot tell at which sizes a probability is a table entry")

    # Items

    def _above(self, place: Place) -> tuple[Place, ...]:
        if place not in self._homes:
            name, index = place
            if index is None:
                raise InputError(self.unknown(name))
            self._homes[place] = self._pieces(name, index, index)[0].parents
        return self._homes[place]

    def _pieces(self, name: str, first: Position, last: Position) -> list[Block]:
        """The items from `first` to `last`, by their parents."""
        case, found = self.case, []
        blocks = [block for block in self.blocks if block.name == name]
        for block in blocks:
            if case.holds(first - block.first) and case.holds(block.last - last):
                return [Block(name, block.parents, first, last)]
        for block in blocks:
            if case.holds(block.first - last - 1) or case.holds(first - block.last - 1):
                continue
            if first != last or self._overlap(first, last, block.first, block.last):
                low, high = case.larger(first, block.first), case.smaller(last, block.last)
                if case.decide(high - low + 1):
                    found.append(Block(name, block.parents, low, high))
        missing = last - first + 1 - sum(piece.last - piece.first + 1 for piece in found)
        if not case.decide(-missing):
            span = case.spelled(first) if first == last else f"{case.spelled(first)}..{case.spelled(last)}"
            raise InputError(f"the network has no {name}[{span}]")
        return found

    def _overlap(self, a: Position, b: Position, c: Position, d: Position, maybe_empty: bool = False) -> bool:
        case = self.case
        if case.holds(c - b - 1) or case.holds(a - d - 1):
            return False
        forms = (b - a, d - c, b - c, d - a) if maybe_empty else (b - c, d - a)
        return all(map(case.decide, forms))

    def _disjoint(self, items: list[tuple[str, Position, Position, Position]]) -> bool:
        """Merges the spans of items that overlap, each with its value. False if two of them disagree."""
        for one, other in itertools.combinations(items, 2):
            (name, a, b, value), (_, c, d, theirs) = one, other
            if name == other[0] and self._overlap(a, b, c, d):
                items.remove(one)
                items.remove(other)
                items.append((name, self.case.smaller(a, c), self.case.larger(b, d), value))
                return value == theirs and self._disjoint(items)
        return True

    # Elimination

    def _probability(self, event: Proposition) -> int:
        if event not in self.known:
            algebra = self.algebra
            terms = [(sign, self._conjunction(conjunction)) for sign, conjunction in self.events.cases(event)]
            added, taken = (algebra.plus(*(at for sign, at in terms if sign == side)) for side in (1, -1))
            self.known[event] = algebra.minus(added, taken)
        return self.known[event]

    def _conjunction(self, conjunction: Conjunction) -> int:
        items: list[tuple[str, Position, Position, Position]] = []
        pending: list[Place] = []
        for key, values in conjunction.items():
            if isinstance(key, Stretch):
                items.append((key.name, key.first, key.last, 1))
            elif key in self.parents:
                pending.append(key)
            elif key[1] is not None and (value := single(values)) is not None:
                items.append((key[0], key[1], key[1], value))
        if not all(isinstance(a, int) and isinstance(b, int) for _, a, b, _ in items) and not self._disjoint(items):
            return self.algebra.zero
        pieces = [(piece, value) for name, a, b, value in items for piece in self._pieces(name, a, b)]
        pending += [parent for piece, _ in pieces for parent in piece.parents]
        needed: set[Place] = set()
        while pending:
            if (place := pending.pop()) not in needed:
                needed.add(place)
                pending += self.parents[place]
        places = sorted(needed, key=self._rank.__getitem__)
        domains = {place: conjunction.get(place, ((1, self.tables.arity(place)),)) for place in places}
        fixed = {place: value for place in places if (value := single(domains[place])) is not None}
        factors = [self._table(place, fixed) for place in places]
        factors += [self._likelihood(piece, value, fixed) for piece, value in pieces]
        return eliminate(self.tables.ranges, factors, {p: values for p, values in domains.items() if p not in fixed})

    def _table(self, place: Place, fixed: Assignment) -> Factor:
        parents = self.parents[place]

        def value(free: Assignment) -> int:
            own, *given = (fixed[p] if p in fixed else free[p] for p in (place, *parents))
            return self.tables.entry((place, parents, tuple(given)), own)

        def total(free: Assignment, values: Values) -> int:
            given = tuple(fixed[p] if p in fixed else free[p] for p in parents)
            return self.tables.chance((place, parents, given), values)

        return Factor(tuple(p for p in (*parents, place) if p not in fixed), value, None if place in fixed else total)

    def _likelihood(self, piece: Block, taken: Position, fixed: Assignment) -> Factor:
        def value(free: Assignment) -> int:
            given = tuple(fixed[p] if p in fixed else free[p] for p in piece.parents)

            def entry(index: Position) -> int:
                return self.tables.entry(((piece.name, index), piece.parents, given), taken)

            if piece.first == piece.last:
                return entry(piece.first)
            return self.tables.ranges.big("product", piece.first, piece.last, entry)

        return Factor(tuple(p for p in piece.parents if p not in fixed), value)

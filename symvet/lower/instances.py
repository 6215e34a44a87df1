"""Instances of the premises that hold at every index, at the positions which an obligation mentions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from symvet.document.unknowns import Quantity
from symvet.kernel.obligation import Hypothesis
from symvet.lower.algebra import Aggregate
from symvet.lower.limits import MAX_INSTANTIATIONS
from symvet.lower.positions import Generic, Position, generics, moved, order
from symvet.lower.ranges import Ranges
from symvet.lower.statements import Premise

ROUNDS = 2


class Instances:
    def __init__(self, ranges: Ranges, premises: Sequence[Premise]) -> None:
        self.ranges = ranges
        self.algebra = ranges.algebra
        self.premises = premises

    def at(self, roots: Sequence[int], granted: frozenset[Generic]) -> list[Hypothesis]:
        """The ranges of `granted` are taken to have members. An instance that needs that mentions them."""
        ranges, algebra = self.ranges, self.algebra
        found: dict[int, Hypothesis] = {}
        for _ in range(ROUNDS if self.premises else 0):
            nodes = (*roots, *found)
            points = frozenset().union(*map(ranges.coordinates, nodes))
            elements = frozenset().union(*map(algebra.free, nodes))
            for premise in self.premises:
                witnesses = [index for index in algebra.free(premise.formula) if index.is_witness]
                tied = frozenset(witnesses).union(*(witness.inside for witness in witnesses))
                choices = list(itertools.islice(self._choices(premise, points, elements, {}), 4 * MAX_INSTANTIATIONS))
                for values in choices or ([] if granted else self._sample(premise, nodes)):
                    if len(found) >= MAX_INSTANTIATIONS:
                        break
                    doubtful = {index for index in generics(*values.values()) if not ranges.is_inhabited(index)}
                    if doubtful <= granted and all(values.get(index, index.at) == index.at for index in tied):
                        formula = ranges.substituted(premise.formula, values)
                        if doubtful <= algebra.free(formula):
                            found.setdefault(formula, Hypothesis(premise.name, formula, premise.asserts))
        return list(found.values())

    def _sample(self, premise: Premise, roots: Sequence[int]) -> list[dict[Generic, Position]]:
        """The first indices, if what the premise says there may bound a number in `roots`, as 0 < x[i] < c does."""
        algebra = self.algebra
        if not (own := self._numbers(premise.formula)) or own.isdisjoint(self._numbers(*roots)):
            return []
        values: dict[Generic, Position] = {}
        for index in premise.indices:
            values[index] = first = moved(index.first, values)
            if not algebra.case.holds(moved(index.last, values) - first):
                return []
        return [values]

    def _numbers(self, *roots: int) -> set[int]:
        """The real unknowns in some nodes, also those that are raised to a size."""
        algebra = self.algebra
        found = algebra.reach(roots)
        bodies = [record.body for at in found if isinstance(record := algebra.records.get(at), Aggregate)]
        own = {at for at in found if isinstance(algebra.unknowns.get(at), Quantity) and at not in algebra.records}
        return own | self._numbers(*bodies) if bodies else own

    def _choices(
        self,
        premise: Premise,
        points: frozenset[tuple[str, Position]],
        elements: frozenset[Generic],
        values: dict[Generic, Position],
    ) -> Iterator[dict[Generic, Position]]:
        self.algebra.budget.check()
        if len(values) == len(premise.indices):
            yield values
            return
        index = premise.indices[len(values)]
        first, last = moved(index.first, values), moved(index.last, values)
        placings = self.ranges.placings(premise.formula, index)
        candidates = {point - offset for axis, offset in placings for other, point in points if other == axis}
        candidates |= {index.at} if index in elements else set() if placings else {first}
        for position in sorted(candidates, key=order):
            if self.algebra.case.within(position, first, last):
                yield from self._choices(premise, points, elements, {**values, index: position})

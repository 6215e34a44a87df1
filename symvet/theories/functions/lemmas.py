"""What a shape says at the points where a step has its function, and between them.

By the mean value theorem, g(b) - g(a) is g'(c)(b - a) for some c strictly between a and b. By Taylor's,
g(b) - g(a) - g'(a)(b - a) is g''(c)(b - a)^2/2. A shape's domain is a box, so c is in it if a and b are.
An unknown function has a value everywhere, so these hold also where an argument is undefined.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from symvet.document.derivatives import is_dot, origin, partial
from symvet.document.formulas import Operator
from symvet.document.terms import Opaque
from symvet.lower.algebra import Applied
from symvet.lower.opaque import image
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theory
from symvet.lower.translation import Terms
from symvet.theories.functions.shapes import WEAK, Shape

MEAN_VALUE = "mean value theorem"
MOST_PAIRS = 30
Arguments = tuple[int, ...]


class Lemmas(Theory):
    RULES = (MEAN_VALUE,)

    def instances(self, terms: Terms, shape: Shape, present: set[int]) -> Iterator[int]:
        """The facts that bear on the values of its function among the nodes `present`."""
        own = _Function(self, terms, shape)
        values: dict[tuple[int, ...], list[Arguments]] = defaultdict(list)
        for at in sorted(present):
            record = self.algebra.records.get(at)
            if isinstance(record, Applied) and isinstance(piece := record.function, Opaque):
                name, places = origin(piece)
                if name == own.name and not piece.serial and own.covers(record.arguments):
                    values[places].append(record.arguments)
        yield from map(own.sign, dict.fromkeys(itertools.chain(*values.values())))
        for slot in (slot for slot in set(own.places) if is_dot(shape.piece.arguments[slot])):
            for order in range(1, min(own.places.count(slot), 2) + 1):
                points = dict.fromkeys(values[own.less(slot, order)] + values[own.less(slot, 1)] * (order == 2))
                pairs = ((a, b) for a, b in itertools.permutations(points, 2) if _differ_only_in(slot, a, b))
                for a, b in itertools.islice(pairs, MOST_PAIRS):
                    if order == 1 or b in values[own.less(slot, 2)]:
                        self.algebra.use(MEAN_VALUE)
                        yield from own.chord(slot, a, b) if order == 1 else own.tangent(slot, a, b)


@dataclass
class _Function:
    theory: Theory
    terms: Terms
    shape: Shape

    def __post_init__(self) -> None:
        self.algebra, self.graph, shape = self.theory.algebra, self.theory.graph, self.shape
        self.name, self.places = origin(shape.piece)
        self.bound = self.terms.value(shape.bound, Scope())
        whole = self.algebra.records[self.terms.value(shape.piece, Scope())]
        assert isinstance(whole, Applied)
        self.fixed = [None if is_dot(a) else at for a, at in zip(shape.piece.arguments, whole.arguments, strict=True)]

    def covers(self, point: Arguments) -> bool:
        return len(point) == len(self.fixed) and all(
            own in (None, at) for own, at in zip(self.fixed, point, strict=True)
        )

    def less(self, slot: int, count: int) -> tuple[int, ...]:
        at = self.places.index(slot)
        return self.places[:at] + self.places[at + count :]

    def _value(self, places: tuple[int, ...], point: Arguments) -> int:
        return image(self.theory.ranges, partial(Opaque(self.name), *places), *point, as_they_are=True)

    def _provided(self, guards: list[int], fact: int, *points: Arguments) -> int:
        for bound, point in itertools.product(self.shape.domain, points):
            own = point[self.shape.piece.arguments.index(bound.left)]
            guards = [*guards, self.graph.compare(own, bound.operator, self.terms.value(bound.right, Scope()))]
        return self.algebra.provided(guards, fact)

    def sign(self, a: Arguments) -> int:
        return self._provided([], self.graph.compare(self._value(self.places, a), self.shape.at_a_point, self.bound), a)

    def chord(self, slot: int, a: Arguments, b: Arguments) -> Iterator[int]:
        graph, below = self.graph, self.less(slot, 1)
        line = self.algebra.plus(self._value(below, a), self.algebra.times(self.bound, graph.sub(b[slot], a[slot])))
        fact = graph.compare(self._value(below, b), self.shape.operator, line)
        yield self._provided([graph.compare(a[slot], "<", b[slot])], fact, a, b)

    def tangent(self, slot: int, a: Arguments, b: Arguments) -> Iterator[int]:
        algebra, graph, operator = self.algebra, self.graph, self.shape.operator
        step, below = graph.sub(b[slot], a[slot]), self.less(slot, 2)
        curve = algebra.times(self.bound, graph.const(Fraction(1, 2)), graph.pow(step, 2))
        line = algebra.plus(self._value(below, a), graph.mul(self._value(self.less(slot, 1), a), step), curve)
        weak: Operator = WEAK.get(operator, operator)
        yield self._provided([], graph.compare(self._value(below, b), weak, line), a, b)
        if weak != operator:
            apart = graph.compare(a[slot], "!=", b[slot])
            yield self._provided([apart], graph.compare(self._value(below, b), operator, line), a, b)


def _differ_only_in(slot: int, a: Arguments, b: Arguments) -> bool:
    return a[:slot] + a[slot + 1 :] == b[:slot] + b[slot + 1 :]

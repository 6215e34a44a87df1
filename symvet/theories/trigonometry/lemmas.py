"""cos t + i sin t is a point of the unit circle, and the point for s + t is the product of those for s and t.

So an angle is split into whole multiples of monomials, and each monomial has two atoms, its cosine and its sine.
A multiple of pi/2 is so many quarter turns.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from symvet.kernel.graph import NONNEGATIVE, NONPOSITIVE, ZERO
from symvet.lower.algebra import Applied
from symvet.lower.theory import Fact, Theory
from symvet.theories.trigonometry import propose

ANGLE_SUMS = "sums of angles"
CIRCLE = "unit circle"
SMALL_ANGLES = "sine of a small angle"

MOST_TURNS = 8
"""An angle that is a sum of more monomials than this, with repetition, is left whole."""


class Point(NamedTuple):
    cos: int
    sin: int


class Lemmas(Theory):
    RULES = (ANGLE_SUMS, CIRCLE, SMALL_ANGLES)
    COSTLY = (SMALL_ANGLES,)

    def applied(self, function: str, *arguments: int) -> int:
        if function == "pi":
            return self.atom(Applied("pi", (), lambda: self.applied("pi")))
        return int(getattr(self._split(*arguments), function))

    def _split(self, angle: int) -> Point:
        algebra, polynomials = self.algebra, self.ranges.polynomials
        algebra.use(ANGLE_SUMS)
        turns, quarters = [], 0
        for monomial, scale in polynomials.terms(angle):
            if monomial == ((algebra.variables.get(("pi",)), 1),) and scale.denominator <= 2:
                quarters = int(2 * scale) % 4
                continue
            unit = Fraction(1, scale.denominator) if monomial and abs(scale.numerator) <= MOST_TURNS else abs(scale)
            turns.append((algebra.times(self.graph.const(unit), algebra.monomial(monomial)), int(scale / unit)))
        if sum(abs(count) for _, count in turns) > MOST_TURNS:
            scale, powers = polynomials.factored(angle)
            whole = algebra.times(self.graph.const(abs(scale)), algebra.monomial(powers))
            return self._turned((whole, 1 if scale > 0 else -1))
        x, y = self._turned(*turns)
        for _ in range(quarters):
            x, y = algebra.minus(algebra.zero, y), x
        return Point(x, y)

    def _turned(self, *turns: tuple[int, int]) -> Point:
        """The point for a sum of angles, each taken a whole number of times."""
        algebra = self.algebra
        x, y = algebra.one, algebra.zero
        for angle, count in turns:
            cos, sin = self._atoms(angle)
            sin = sin if count > 0 else self.graph.node("neg", sin)
            for _ in range(abs(count)):
                x, y = (
                    algebra.minus(algebra.times(x, cos), algebra.times(y, sin)),
                    algebra.plus(algebra.times(y, cos), algebra.times(x, sin)),
                )
        return Point(x, y)

    def _atoms(self, angle: int) -> Point:
        def atom(function: str) -> int:
            def again(other: int) -> int:
                """After a substitution, nothing is cancelled that may be zero."""
                point = self._atoms(other) if self.algebra.signs.doubts(other) else self._split(other)
                return int(getattr(point, function))

            return self.atom(Applied(function, (angle,), again))

        return Point(atom("cos"), atom("sin"))

    def facts(self, present: set[int]) -> Iterator[Fact]:
        algebra, graph, one = self.algebra, self.graph, self.algebra.one
        records = (algebra.records.get(at) for at in sorted(present))
        found = (r.arguments[0] for r in records if isinstance(r, Applied) and r.function in Point._fields)
        angles = list(dict.fromkeys(found))
        for t in angles:
            cos, sin = self._atoms(t)
            yield CIRCLE, graph.compare(graph.add(graph.pow(cos, 2), graph.pow(sin, 2)), "=", one)
            for at in (cos, sin):
                yield CIRCLE, graph.compare(at, "<=", one)
                yield CIRCLE, graph.compare(at, ">=", graph.const(-1))
            if not isinstance(algebra.exact(t), int | Fraction):
                yield SMALL_ANGLES, graph.compare(graph.mul(graph.const(2), graph.sub(one, cos)), "<=", graph.pow(t, 2))
                for side in (NONNEGATIVE, NONPOSITIVE):
                    gaps = (graph.node("rel", graph.node(kind, t, sin), side) for kind in ("sub", "add"))
                    yield SMALL_ANGLES, algebra.provided([graph.node("rel", t, side)], graph.node("and", *gaps))
        for s, count, t in propose.multiples(self.ranges.polynomials, angles):
            gap = graph.sub(s, graph.mul(graph.const(count), t))
            is_plain = not algebra.signs.doubts(gap) and not self.ranges.polynomials.factored(gap)[0]
            for ours, theirs in zip(self._atoms(s), self._turned((t, count)), strict=True):
                guards = [] if is_plain else [graph.node("rel", gap, ZERO)]
                yield ANGLE_SUMS, algebra.provided(guards, graph.compare(ours, "=", theirs))

"""Closed forms of hypergeometric sums and series. This is trusted, and docs/rules.md lists them.

With i counted from the start of the support, a polynomial is a sum of the falling powers i (i - 1) ... (i - j + 1). The
sum of a kernel times one of those is its j-th moment, which is the same sum with shifted parameters.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from symvet.document.terms import Apply, Term, Var
from symvet.lower.guards import Absent, Unknown
from symvet.lower.positions import Position
from symvet.lower.scopes import Scope
from symvet.theories.logs import lemmas as logs
from symvet.theories.sums.hypergeometric import MOST_DEGREE, Gamma, Part, Parts

_X = Var("argument")


def closed(parts: Parts, first: Position, last: Position | None) -> int:
    """The sum from `first` to `last`, which is at least `first` - 1. With no `last`, the series."""
    return parts.algebra.plus(*(_Sum(parts, part, first, last).value() for part in parts.found if part.polynomial))


def converges(parts: Parts) -> int:
    """Requires of a series what the ratio test does. It has no value to give, so that is 0."""
    counted = [part for part in parts.found if part.polynomial]
    try:
        for part in counted:
            _Sum(parts, part, 0, None).converge()
    except Absent:
        raise Unknown if counted[1:] else Absent from None
    return parts.algebra.zero


class _Sum:
    def __init__(self, parts: Parts, part: Part, first: Position, last: Position | None) -> None:
        self.parts, self.part, self.first, self.last = parts, part, first, last
        self.branch, self.algebra, self.graph, self.case = parts.branch, parts.algebra, parts.graph, parts.terms.case
        self.logs = parts.terms.theories.of(logs.Lemmas)
        self.one, self.const = self.algebra.one, self.graph.const

    def value(self) -> int:
        part = self.part
        slopes = tuple(g.slope for g in part.above), tuple(g.slope for g in part.below), len(part.poles)
        match slopes:
            case (), (-1, 1), 0 if self.last is not None or self.algebra.exact(part.below[0].offset) is not None:
                with suppress(Unknown):
                    return self._binomial()
            case (), (-1, -1, 1, 1), 0:
                return self._vandermonde()
            case (-1, 1), (-1, 1), 0:
                return self._beta_binomial()
            case (), (), 0:
                return self._geometric()
            case (), (), count if len(set(part.poles)) == count and self._ratio() == self.one:
                return self._harmonic()
        match slopes if self.last is None else None:
            case (), (1,), 0:
                return self._exponential()
            case (1,), (1,), 0:
                return self._negative_binomial()
            case (), (-1, 1), 0:
                return self._newton()
            case (), (2,), 0:
                return self._hyperbolic()
            case (), (), 1:
                return self._logarithm()
            case (), (), _:
                return self._zeta()
        raise Unknown

    def converge(self) -> None:
        part = self.part
        slopes = [gamma.slope for gamma in part.above], [gamma.slope for gamma in part.below]
        if any(slope < 0 for side in slopes for slope in side):
            raise Unknown
        z, excess = self._ratio(), sum(slopes[0]) - sum(slopes[1])
        if excess > 0:
            raise Absent
        if not excess and not slopes[0] and z in (self.one, self.const(-1)):
            if len(part.poles) < len(part.polynomial) + (z == self.one):
                raise Absent
        elif not excess:
            above, below = (math.prod(slope**slope for slope in side) for side in slopes)
            self._small(self.branch.normal(self.graph.mul(z, self.const(Fraction(above, below)))))

    # The factors of a term

    def _whole(self, at: int) -> Position:
        found = self.algebra.exact(self.branch.normal(at))
        if found is None or isinstance(found, Fraction):
            raise Unknown
        return found

    def _raised(self, base: int, count: Position) -> int:
        base = self.branch.normal(base)
        if not self.case.decide(count):
            return self.parts.over(self.one, self._raised(base, -count))
        return self.graph.pow(base, count) if isinstance(count, int) else self.parts.terms.ranges.power(base, count)

    def _real(self, base: int | None, exponent: int) -> int:
        if base is None:
            return self.logs.exp(exponent)
        if isinstance(count := self.algebra.exact(self.branch.normal(exponent)), int):
            return self._raised(base, count)
        self.branch.require(base, ">", self.algebra.zero)
        return self.logs.power(self.branch.normal(base), exponent)

    def _powers(self, k: Position, falling: Position | None = None) -> int:
        """Their product at `k`. Those whose whole exponent falls may be taken at another index."""
        factors = []
        for base, slope, offset, is_whole in self.part.powers:
            if is_whole and base is not None and isinstance(step := self._whole(slope), int):
                at = falling if step < 0 and falling is not None else k
                factors.append(self._raised(base, at * step + self._whole(offset)))
            elif is_whole:
                raise Unknown
            else:
                factors.append(
                    self._real(base, self.graph.add(self.graph.mul(slope, self.algebra.position(k)), offset))
                )
        return self.algebra.times(*factors)

    def _ratios(self) -> tuple[int, int]:
        """x and y, where the powers are a multiple of x^k/y^k, and y comes from the whole exponents that fall."""
        x = y = self.one
        for base, slope, _, is_whole in self.part.powers:
            if not is_whole or base is None:
                x = self.algebra.times(x, self._real(base, slope))
            elif not isinstance(step := self._whole(slope), int):
                raise Unknown
            elif step < 0:
                y = self.algebra.times(y, self.graph.pow(base, -step))
            else:
                x = self.algebra.times(x, self.graph.pow(base, step))
        return x, y

    def _ratio(self) -> int:
        return self.branch.normal(self.parts.over(*self._ratios()))

    def _small(self, z: int, may_be_minus_one: bool = False) -> int:
        self.branch.require(self.const(-1), "<=" if may_be_minus_one else "<", z)
        self.branch.require(z, "<", self.one)
        return z

    def _argument(self, gamma: Gamma, k: Position) -> int:
        return self.graph.add(self.algebra.position(k * gamma.slope), gamma.offset)

    def _term(self, k: Position) -> int:
        parts, part, at = self.parts, self.part, self.algebra.position(k)
        gammas = [parts.gamma(self._argument(gamma, k)) for gamma in part.above]
        gammas += [parts.reciprocal(self._argument(gamma, k)) for gamma in part.below]
        poles = (parts.over(self.one, self.graph.add(at, pole)) for pole in part.poles)
        return self.algebra.times(parts.divided(part.polynomial, at)[1], self._powers(k), *gammas, *poles)

    def _edge(self, gamma: Gamma) -> Position:
        """The index at which the argument is 1. Beyond it, the reciprocal is 0."""
        return (1 - self._whole(gamma.offset)) * gamma.slope

    def _within(self, total: int, start: Position, end: Position | None = None) -> int:
        """`total` is the sum over a support. The few terms of that which lie outside the range are taken away."""
        spans = [(start, self.first - start)]
        spans += [(self.last + 1, end - self.last)] if end is not None and self.last is not None else []
        for low, count in spans:
            if not self.case.holds(-count):
                if not isinstance(count, int) or count > MOST_DEGREE:
                    raise Unknown
                total = self.algebra.minus(total, self.algebra.plus(*(self._term(low + at) for at in range(count))))
        return total

    def _by_moments(self, start: Position, moment: Callable[[int], int]) -> int:
        """Newton's form of the polynomial, from `start`."""
        rest, found = self.part.polynomial, []
        for j in range(len(rest)):
            rest, coefficient = self.parts.divided(rest, self.algebra.position(start + j))
            found += [self.graph.mul(coefficient, moment(j))] if coefficient != self.algebra.zero else []
        return self.algebra.plus(*found)

    def _factorial_below(self, count: Position) -> int:
        return self.parts.reciprocal(self.algebra.position(count + 1))

    def _constant(self) -> int:
        if self.part.polynomial[1:]:
            raise Unknown
        return self.part.polynomial[0]

    def _call(self, function: Term, at: int) -> int:
        return self.branch.value(function, Scope(), argument=at)

    # Finite supports

    def _binomial(self) -> int:
        """The sum of x^i y^(m - i)/(i! (m - i)!) is (x + y)^m/m!."""
        end, start = map(self._edge, self.part.below)
        x, y = self._ratios()

        def moment(j: int) -> int:
            if not self.case.decide(m := end - start - j):
                return self.algebra.zero
            power = self._raised(self.graph.add(x, y), m)
            return self.algebra.times(self._powers(start, end), self.graph.pow(x, j), power, self._factorial_below(m))

        return self._within(self._by_moments(start, moment), start, end)

    def _level(self, start: Position) -> int:
        """The value of the powers, which must not vary."""
        if self._ratio() != self.one:
            raise Unknown
        for base in (power.base for power in self.part.powers if power.base is not None):
            self.branch.require(base, "!=", self.algebra.zero)
        return self._powers(start)

    def _vandermonde(self) -> int:
        """1/((k - a)! (k - b)! (c - k)! (d - k)!) sums to (c + d - a - b)!/((c - a)! (c - b)! (d - a)! (d - b)!)."""
        c, d, a, b = map(self._edge, self.part.below)
        a, b = (a, b) if self.case.holds(a - self.first) or isinstance(a - self.first, int) else (b, a)
        c, d = (
            (c, d) if self.last is None or self.case.holds(self.last - c) or isinstance(self.last - c, int) else (d, c)
        )

        def moment(j: int) -> int:
            if not self.case.decide(top := c + d - a - j - b):
                return self.algebra.zero
            below = (self._factorial_below(high - low) for high in (c, d) for low in (a + j, b))
            return self.algebra.times(self.parts.gamma(self.algebra.position(top + 1)), *below)

        return self._within(self.graph.mul(self._level(a), self._by_moments(a, moment)), a, c)

    def _beta_binomial(self) -> int:
        """The sum of Gamma(a + i) Gamma(b + m - i)/(i! (m - i)!) is B(a, b) Gamma(a + b + m)/m!, if a, b > 0."""
        parts, (end, start) = self.parts, map(self._edge, self.part.below)
        b, a = (self.branch.normal(self._argument(g, k)) for g, k in zip(self.part.above, (end, start), strict=True))
        if self.last is None or not (self.case.holds(self.first - start + 1) and self.case.holds(end - self.last + 1)):
            raise Unknown
        for parameter in (a, b):
            self.branch.require(parameter, ">", self.algebra.zero)

        def moment(j: int) -> int:
            if not self.case.decide(m := end - start - j):
                return self.algebra.zero
            total = self.graph.add(higher := parts.shifted(a, j), b)
            above = map(parts.gamma, (higher, b, self.graph.add(total, self.algebra.position(m))))
            return self.algebra.times(*above, parts.reciprocal(total), self._factorial_below(m))

        return self._within(self.graph.mul(self._level(start), self._by_moments(start, moment)), start, end)

    # Series

    def _series(self, start: Position, z: int, moment: Callable[[int], int]) -> int:
        total = self._by_moments(start, lambda j: self.graph.mul(self.graph.pow(z, j), moment(j)))
        return self._within(self.graph.mul(self._powers(start), total), start)

    def _geometric(self) -> int:
        """A finite sum is the difference of two tails, as rational functions of z."""
        z = self._small(self._ratio()) if self.last is None else self._ratio()
        if self.last is not None and z == self.one:
            raise Unknown
        inverse = self.parts.over(self.one, self.graph.sub(self.one, z))

        def moment(j: int) -> int:
            return self.graph.mul(self.const(math.factorial(j)), self.graph.pow(z, j), self.graph.pow(inverse, j + 1))

        ends = (self.first,) if self.last is None else (self.first, self.last + 1)
        tails = [self.graph.mul(self._powers(end), self._by_moments(end, moment)) for end in ends]
        return self.algebra.minus(tails[0], self.algebra.plus(*tails[1:]))

    def _harmonic(self) -> int:
        """Each partial fraction is a difference of psi(k + c). A series needs them to cancel at infinity."""
        graph, algebra, part, found = self.graph, self.algebra, self.part, []
        if len(part.polynomial) > len(part.poles) - (self.last is None):
            raise Unknown
        for pole in part.poles:
            others = algebra.times(*(graph.sub(other, pole) for other in part.poles if other != pole))
            residue = self.parts.over(self.parts.divided(part.polynomial, graph.node("neg", pole))[1], others)
            self.branch.require(graph.add(algebra.position(self.first), pole), ">", algebra.zero)
            for end, sign in ((self.first, -1),) if self.last is None else ((self.first, -1), (self.last + 1, 1)):
                value = self._call(Apply("digamma", (_X,)), graph.add(algebra.position(end), pole))
                found.append(graph.mul(self.const(sign), residue, value))
        return graph.mul(self._level(self.first), algebra.plus(*found))

    def _exponential(self) -> int:
        z = self._ratio()
        return self._series(self._edge(self.part.below[0]), z, lambda _: self.logs.exp(z))

    def _negative_binomial(self) -> int:
        """The sum of Gamma(a + i) z^i/i! is Gamma(a) (1 - z)^-a."""
        parts, z, start = self.parts, self._small(self._ratio()), self._edge(self.part.below[0])
        a, gap = self._argument(self.part.above[0], start), self.graph.sub(self.one, z)

        def moment(j: int) -> int:
            return self.graph.div(parts.gamma(higher := parts.shifted(a, j)), self._real(gap, higher))

        return self._series(start, z, moment)

    def _newton(self) -> int:
        """The sum of z^i/(i! Gamma(r - i + 1)) is (1 + z)^r/Gamma(r + 1)."""
        parts, z, start = self.parts, self._small(self._ratio()), self._edge(self.part.below[1])
        top, base = self._argument(self.part.below[0], start), self.graph.add(self.one, z)

        def moment(j: int) -> int:
            return self.graph.mul(
                self._real(base, parts.shifted(top, -j - 1)), parts.reciprocal(parts.shifted(top, -j))
            )

        return self._series(start, z, moment)

    def _hyperbolic(self) -> int:
        """The sums of (w^2)^i or (-w^2)^i, over (2i)! or (2i + 1)!."""
        graph, offset = self.graph, self._whole(self.part.below[0].offset)
        scale, powers = self.parts.terms.ranges.polynomials.factored(self._ratio())
        if not isinstance(offset, int) or not scale or any(k % 2 for _, k in powers):
            raise Unknown
        root = self._call(Apply("sqrt", (_X,)), self.const(abs(scale)))
        w = graph.mul(root, self.algebra.monomial((at, k // 2) for at, k in powers))
        start, is_odd = (2 - offset) // 2, offset % 2 == 0
        rising, falling = Apply("exp", (_X,)), Apply("exp", (-_X,))
        function = (rising - falling if is_odd else rising + falling) / 2
        value = self._call(function if scale > 0 else Apply("sin" if is_odd else "cos", (_X,)), w)
        factor = self.branch.normal(graph.div(self._powers(start), w) if is_odd else self._powers(start))
        for doubt in self.algebra.signs.doubts(factor):
            self.branch.require(doubt, "!=", self.algebra.zero)
        return self._within(self.algebra.times(self._constant(), factor, value), start)

    def _logarithm(self) -> int:
        """The sum of z^i/i from 1 is -log(1 - z)."""
        start = 1 - self._whole(self.part.poles[0])
        quotient, rest = self.parts.divided(self.part.polynomial, self.algebra.position(start - 1))
        z = self._small(self._ratio(), not quotient)
        if not self.case.holds(self.first - start):
            raise Unknown
        factor = self.branch.normal(self.graph.div(self.graph.mul(rest, self._powers(start)), z))
        for doubt in self.algebra.signs.doubts(factor):
            self.branch.require(doubt, "!=", self.algebra.zero)
        own = _Sum(self.parts, replace(self.part, polynomial=(rest,)), self.first, None)
        found = own._within(self.graph.mul(factor, self._call(-Apply("log", (1 - _X,)), z)), start)
        others = _Sum(self.parts, replace(self.part, polynomial=quotient, poles=()), self.first, None)
        return self.algebra.plus(found, others._geometric()) if quotient else found

    def _zeta(self) -> int:
        """The sum of 1/i^s from 1 is |B_s| (2 pi)^s/(2 s!), for an even s."""
        poles = self.part.poles
        start, order = 1 - self._whole(poles[0]), len(poles)
        if order % 2 or len(set(poles)) > 1 or not self.case.holds(self.first - start):
            raise Unknown
        number = abs(fmpq.bernoulli(order)) * 2 ** (order - 1) / math.factorial(order)
        pi = self.graph.pow(self._call(Apply("pi", ()), self.one), order)
        factors = self._constant(), self._level(start), self.const(Fraction(int(number.p), int(number.q))), pi
        return self._within(self.algebra.times(*factors), start)

"""Asymptotic expansions as x grows without bound, with nodes for coefficients. This is trusted.

A size is exp(c1 s1 + c2 s2 + ...), where each scale s is some x^p (log x)^q that grows, or is log log x. So x^a,
(log x)^b, r^x and x^x are sizes, and two are compared by the first coefficient in which they differ. An expansion is a
sum of multiples of sizes, largest first, and an error that is at most a constant times a smaller size.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import TypeAlias

from symvet.lower.algebra import Applied
from symvet.lower.guards import Branch, Unknown
from symvet.theories.logs import lemmas as logs

Scale: TypeAlias = tuple[Fraction, Fraction]
Size: TypeAlias = tuple[tuple[Scale, int], ...]

LOG: Scale = Fraction(0), Fraction(1)
LOG_LOG: Scale = Fraction(0), Fraction(0)
SLOWEST: Scale = Fraction(-1), Fraction(0)
"""Grows so slowly that each error which is only known to vanish is at most a constant times exp(-it)."""


class Imprecise(Unknown):
    """More terms might tell."""


class Outside(Exception):
    """From some x on, the term is undefined."""


@dataclass(frozen=True)
class Expansion:
    terms: tuple[tuple[Size, int], ...] = ()
    error: Size | None = None

    @property
    def bound(self) -> Size | None:
        return self.terms[0][0] if self.terms else self.error


class Expansions:
    """Their arithmetic on one branch, to `depth` terms."""

    def __init__(self, branch: Branch, depth: int) -> None:
        self.branch, self.depth = branch, depth
        self.algebra, self.graph, self.theories = branch.algebra, branch.graph, branch.terms.theories
        self._orders: dict[tuple[Size, Size], int] = {}
        self.one = self.constant(self.algebra.one)

    def constant(self, at: int) -> Expansion:
        return self._gathered([((), at)])

    def variable(self, exponent: int, scale: int) -> Expansion:
        return Expansion(((((LOG, self.graph.const(exponent)),), self.graph.const(scale)),))

    def tending_to(self, at: int) -> Expansion:
        return self._gathered([((), at)], ((SLOWEST, self.graph.const(-1)),))

    # Sizes

    def _size(self, parts: Iterable[tuple[Scale, int]]) -> Size:
        sums: dict[Scale, int] = {}
        for scale, at in parts:
            sums[scale] = self.branch.normal(self.algebra.plus(sums.get(scale, self.algebra.zero), at))
        return tuple(sorted((part for part in sums.items() if part[1] != self.algebra.zero), reverse=True))

    def _raised(self, size: Size, exponent: int) -> Size:
        return self._size((scale, self.graph.mul(at, exponent)) for scale, at in size)

    def _compare(self, a: Size, b: Size) -> int:
        if a != b and (a, b) not in self._orders:
            gaps = self._size((*a, *self._raised(b, self.graph.const(-1))))
            self._orders[a, b] = next(filter(None, (self._rate_sign(at) for _, at in gaps)), 0)
        return self._orders.get((a, b), 0)

    def _rate_sign(self, rate: int) -> int:
        """A sum of whole multiples of logs has the sign of the product of the powers, less 1."""
        algebra, powers = self.algebra, []
        for monomial, count in self.branch.terms.ranges.polynomials.terms(rate):
            log = algebra.records.get(algebra.monomial(monomial))
            if not isinstance(log, Applied) or log.function != "log" or count.denominator != 1 or abs(count) > 16:
                return self.branch.sign(rate)
            if not (sign := self.branch.sign(log.arguments[0])):
                return self.branch.sign(rate)
            powers.append((algebra.times(self.graph.const(sign), log.arguments[0]), count.numerator))
        return self.branch.sign(self.graph.sub(algebra.monomial(powers), algebra.one))

    def _gathered(self, terms: Iterable[tuple[Size, int]], *errors: Size | None) -> Expansion:
        algebra, key = self.algebra, cmp_to_key(self._compare)
        algebra.budget.check(len(self.graph.nodes))
        error = max((size for size in errors if size is not None), key=key, default=None)
        merged: list[tuple[Size, int]] = []
        for size, at in sorted(terms, key=lambda term: key(term[0]), reverse=True):
            if error is not None and self._compare(size, error) <= 0:
                break
            if merged and not self._compare(size, merged[-1][0]):
                at = algebra.plus(merged.pop()[1], at)
            merged.append((size, at))
        kept = [(size, normal) for size, at in merged if (normal := self.branch.normal(at)) != algebra.zero]
        return Expansion(tuple(kept[: self.depth]), kept[self.depth][0] if kept[self.depth :] else error)

    # Arithmetic

    def add(self, *parts: Expansion) -> Expansion:
        return self._gathered((term for part in parts for term in part.terms), *(part.error for part in parts))

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        terms = ((self._size((*s, *t)), self.graph.mul(c, d)) for s, c in a.terms for t, d in b.terms)
        pairs = (a.bound, b.error), (a.error, b.bound)
        return self._gathered(terms, *(self._size((*s, *t)) for s, t in pairs if s is not None and t is not None))

    def scaled(self, a: Expansion, factor: int | Fraction) -> Expansion:
        return self.multiply(a, self.constant(self.graph.const(factor)))

    def _trimmed(self, a: Expansion) -> Expansion:
        """With a first coefficient that is not 0, unless `a` is 0."""
        while a.terms and self.branch.is_zero(a.terms[0][1]):
            a = Expansion(a.terms[1:], a.error)
        if not a.terms and a.error is not None:
            raise Imprecise
        return a

    def sign(self, a: Expansion) -> int:
        """That which it has from some x on."""
        a = self._trimmed(a)
        return self.branch.sign(a.terms[0][1]) if a.terms else 0

    def _leading(self, a: Expansion) -> tuple[Size, int, Expansion]:
        """s, c and h, where `a` is c s (1 + h) and h vanishes."""
        a = self._trimmed(a)
        if not a.terms:
            raise Outside
        size, at = a.terms[0]
        inverse = self._raised(size, self.graph.const(-1)), self.graph.div(self.algebra.one, at)
        return size, at, self.multiply(Expansion(a.terms[1:], a.error), Expansion((inverse,)))

    def parted(self, a: Expansion) -> tuple[Expansion, int, Expansion]:
        """What grows, the constant, and what vanishes."""
        if a.error is not None and self._compare(a.error, ()) >= 0:
            raise Imprecise
        large, level, small = ([t for t in a.terms if self._compare(t[0], ()) == side] for side in (1, 0, -1))
        return Expansion(tuple(large)), level[0][1] if level else self.algebra.zero, Expansion(tuple(small), a.error)

    def growth(self, a: Expansion) -> int:
        """1 or -1 if it tends to that infinity, and otherwise 0."""
        return self.sign(Expansion(tuple(term for term in a.terms if self._compare(term[0], ()) > 0)))

    def taylor(self, coefficient: Callable[[int], int], h: Expansion) -> Expansion:
        """A function that is smooth at 0, at an `h` that vanishes."""
        if h.bound is None:
            return self.constant(coefficient(0))
        parts, power = [Expansion((), self._raised(h.bound, self.graph.const(self.depth)))], self.one
        for order in range(self.depth):
            power = self.multiply(power, h) if order else power
            parts.append(self.multiply(power, self.constant(coefficient(order))))
        return self.add(*parts)

    def product(self, factors: Sequence[Expansion]) -> Expansion:
        return reduce(self.multiply, factors, self.one)

    def power(self, a: Expansion, exponent: int) -> Expansion:
        """`a` is positive, unless the exponent is a whole number in digits."""
        algebra, graph, count = self.algebra, self.graph, self.algebra.exact(exponent)
        if isinstance(count, int) and 0 <= count <= 8:
            return self.product([a] * count)
        size, at, h = self._leading(a)
        first = algebra.monomial([(at, count)]) if isinstance(count, int) else self._logs.power(at, exponent)

        def binomial(order: int) -> int:
            falling = (graph.sub(exponent, graph.const(step)) for step in range(order))
            return algebra.times(graph.const(Fraction(1, math.factorial(order))), *falling)

        return self.multiply(Expansion(((self._raised(size, exponent), first),)), self.taylor(binomial, h))

    def exp(self, a: Expansion) -> Expansion:
        large, level, h = self.parted(a)
        scales = []
        for size, at in large.terms:
            powers = {scale: self.branch.rational(count) for scale, count in size}
            p, q = powers.pop(LOG, Fraction(0)), powers.pop(LOG_LOG, Fraction(0))
            if powers or p is None or q is None:
                raise Unknown
            scales.append(((p, q), at))
        series = self.taylor(lambda order: self.graph.const(Fraction(1, math.factorial(order))), h)
        return self.multiply(Expansion(((self._size(scales), self._logs.exp(level)),)), series)

    def log(self, a: Expansion) -> Expansion:
        if self.sign(a) <= 0:
            raise Outside
        (size, at, h), const = self._leading(a), self.graph.const
        if any(scale == LOG_LOG for scale, _ in size):
            raise Unknown
        large = [(self._size(((LOG, const(p)), (LOG_LOG, const(q)))), count) for (p, q), count in size]
        series = self.taylor(lambda k: const(Fraction(-((-1) ** k), k)) if k else self._logs.log(at), h)
        return self.add(Expansion(tuple(large)), series)

    @property
    def _logs(self) -> logs.Lemmas:
        return self.theories.of(logs.Lemmas)

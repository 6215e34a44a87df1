"""The term of a sum as parts p(k) g(k) h(k): a polynomial, powers with linear exponents, and gamma functions. Trusted.

With R = 1/Gamma, R(t) = t R(t + 1) at every t. That alone moves linear factors between p and h, so a part equals what
was written wherever that is defined.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from symvet.document.terms import Add, Apply, Bind, Div, Mul, Neg, Pow, Term, Var
from symvet.lower.guards import Branch, Unknown
from symvet.lower.scopes import Scope

MOST_PARTS = MOST_DEGREE = 12
_INDEX = Var("#index", "index")

Polynomial = tuple[int, ...]
"""The nodes of its coefficients, from the constant up. The last is not 0."""


class Power(NamedTuple):
    """base^(slope k + offset). No base is e, and any other is positive unless the exponent `is_whole`."""

    base: int | None
    slope: int
    offset: int
    is_whole: bool = False


class Gamma(NamedTuple):
    """Gamma(slope k + offset), for a whole slope."""

    slope: int
    offset: int


@dataclass(frozen=True)
class Part:
    """It is divided by the gammas `below`, and by k + c for each c in `poles`."""

    polynomial: Polynomial
    powers: tuple[Power, ...] = ()
    above: tuple[Gamma, ...] = ()
    below: tuple[Gamma, ...] = ()
    poles: tuple[int, ...] = ()

    @property
    def shape(self) -> Part:
        return replace(self, polynomial=())

    @property
    def is_plain(self) -> bool:
        """Whether it is a polynomial or one whole power, whose finite sums have rules of their own."""
        is_power = len(self.powers) == len(self.polynomial) == 1 and self.powers[0].is_whole
        return not (self.above or self.below or self.poles) and (is_power or not self.powers)


class Parts:
    """Those of the term of `big`.

    If that is defined at one index, it is so at each later one at which k + c is positive for each c in `divisors`,
    unless it `is_fragile`, or a base is 0 whose exponent falls.
    """

    def __init__(self, branch: Branch, big: Bind, scope: Scope) -> None:
        self.branch, self.terms, self.algebra, self.graph = branch, branch.terms, branch.algebra, branch.graph
        self.divisors: list[int] = []
        self.is_fragile = False
        self.found = [self._reduced(part) for part in self._of(big.body, scope.given(big.indices[0], _INDEX))]

    # Polynomials

    def _polynomial(self, *coefficients: int) -> Polynomial:
        found = list(map(self.branch.normal, coefficients))
        while found and found[-1] == self.algebra.zero:
            found.pop()
        if len(found) > MOST_DEGREE + 1:
            raise Unknown
        return tuple(found)

    def _times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        pairs = [(i + j, self.algebra.times(a, b)) for i, a in enumerate(p) for j, b in enumerate(q)]
        sums = (self.algebra.plus(*(at for own, at in pairs if own == degree)) for degree in range(len(p) + len(q)))
        return self._polynomial(*sums)

    def divided(self, p: Polynomial, root: int) -> tuple[Polynomial, int]:
        """The quotient of `p` by k - root, and its value at `root`."""
        horner = itertools.accumulate(reversed(p), lambda high, at: self.algebra.plus(self.graph.mul(high, root), at))
        value, *quotient = reversed(list(horner) or [self.algebra.zero])
        return self._polynomial(*quotient), self.branch.normal(value)

    def shifted(self, at: int, count: int | Fraction) -> int:
        return self.branch.normal(self.graph.add(at, self.graph.const(count)))

    def _steps(self, low: int, high: int) -> int | None:
        gap = self.branch.rational(self.graph.sub(high, low))
        return int(gap) if gap is not None and gap.denominator == 1 and abs(gap) <= MOST_DEGREE else None

    # Taking a term apart

    def _varies(self, term: Term, scope: Scope) -> bool:
        return _INDEX in scope.contents(term)

    def _steady(self, term: Term, scope: Scope) -> int:
        return self.branch.value(term, scope)

    def _of(self, term: Term, scope: Scope) -> list[Part]:
        term, scope = scope.opened(term)
        if not self._varies(term, scope):
            return [Part(self._polynomial(self._steady(term, scope)))]
        match term:
            case Var():
                return [Part((self.algebra.zero, self.algebra.one))]
            case Add(terms):
                return self._gathered([part for own in terms for part in self._of(own, scope)])
            case Neg(operand):
                return self._product([Part((self.graph.const(-1),))], self._of(operand, scope))
            case Mul(factors):
                return reduce(self._product, (self._of(factor, scope) for factor in factors))
            case Div(above, below):
                return self._product(self._of(above, scope), [self._inverse(below, scope)])
            case Pow(base, exponent) if not self._varies(base, scope):
                power = Power(self._steady(base, scope), *self._line(exponent, scope))
                return [Part((self.algebra.one,), (power._replace(is_whole=self.terms.is_integer(exponent, scope)),))]
            case Pow(base, exponent):
                count = self._count(exponent, scope)
                factor = self._of(base, scope) if count >= 0 else [self._inverse(base, scope)]
                return reduce(self._product, [factor] * abs(count), [Part((self.algebra.one,))])
            case Apply("exp", (argument,)):
                return [Part((self.algebra.one,), (Power(None, *self._line(argument, scope)),))]
            case Apply("Gamma" | "factorial" as function, (t,)):
                return self._gammas(scope, [t + 1 if function == "factorial" else t], [])
            case Apply("binomial", (top, bottom)):
                return self._gammas(scope, [top + 1], [bottom + 1, Add((top, Neg(bottom))) + 1])
            case Apply("Beta", (s, t)):
                return self._gammas(scope, [s, t], [s + t])
        raise Unknown

    def _count(self, exponent: Term, scope: Scope) -> int:
        count = None if self._varies(exponent, scope) else self.algebra.exact(self._steady(exponent, scope))
        if not isinstance(count, int) or abs(count) > MOST_DEGREE or not self.terms.is_integer(exponent, scope):
            raise Unknown
        return count

    def _line(self, term: Term, scope: Scope) -> tuple[int, int]:
        """The slope and the offset of a term that is linear in the index."""
        part, *others = self._of(term, scope)
        if others or part.shape != Part(()) or part.polynomial[2:]:
            raise Unknown
        offset, slope = (*part.polynomial, self.algebra.zero, self.algebra.zero)[:2]
        return slope, offset

    def _gammas(self, scope: Scope, above: list[Term], below: list[Term]) -> list[Part]:
        sides: tuple[list[Gamma], list[Gamma]] = [], []
        steady = self.algebra.one
        for argument, is_below in (*((t, False) for t in above), *((t, True) for t in below)):
            slope, offset = self._line(argument, scope)
            if not isinstance(whole := self.algebra.exact(slope), int):
                raise Unknown
            self.is_fragile |= whole < 0 and not is_below
            if whole:
                sides[is_below].append(Gamma(whole, offset))
            else:
                steady = self.algebra.times(steady, self.reciprocal(offset) if is_below else self.gamma(offset))
        return [Part(self._polynomial(steady), (), tuple(sides[0]), tuple(sides[1]))]

    def reciprocal(self, at: int) -> int:
        return int(self.terms.theories.behind("Gamma").reciprocal(at))

    def gamma(self, at: int) -> int:
        return self.branch.value(Apply("Gamma", (Var("argument"),)), Scope(), argument=at)

    def over(self, above: int, below: int) -> int:
        self.branch.require(below, "!=", self.algebra.zero)
        return self.algebra.over(above, below)

    def _inverse(self, term: Term, scope: Scope) -> Part:
        term, scope = scope.opened(term)
        if isinstance(term, Mul):
            return reduce(self._product, ([self._inverse(factor, scope)] for factor in term.factors))[0]
        if (
            isinstance(term, Pow)
            and self._varies(term.base, scope)
            and (count := self._count(term.exponent, scope)) > 0
        ):
            return reduce(self._product, [[self._inverse(term.base, scope)]] * count)[0]
        part, *others = self._of(term, scope)
        if others or not part.polynomial or part.poles:
            raise Unknown
        poles = tuple(self._roots(part.polynomial))
        self.divisors += poles
        self.is_fragile |= isinstance(term, Apply) and term.function in ("binomial", "Beta")
        self.is_fragile |= not isinstance(term, Apply) and bool(part.below)
        powers = tuple(
            power._replace(slope=self.graph.node("neg", power.slope), offset=self.graph.node("neg", power.offset))
            if power.base is None or not power.is_whole
            else power._replace(base=self.over(self.algebra.one, power.base))
            for power in part.powers
        )
        return Part((self.over(self.algebra.one, part.polynomial[-1]),), powers, part.below, part.above, poles)

    def _roots(self, p: Polynomial) -> Iterator[int]:
        """Each c such that k + c is a factor, if all the factors are linear."""
        if len(p) == 2:
            yield self.branch.normal(self.over(*p))
        elif len(p) > 2:
            numbers = [number for at in p if (number := self.branch.rational(at)) is not None]
            roots = fmpq_poly([fmpq(*c.as_integer_ratio()) for c in numbers]).roots() if numbers[len(p) - 1 :] else []
            if sum(count for _, count in roots) != len(p) - 1:
                raise Unknown
            yield from (self.graph.const(Fraction(-int(r.p), int(r.q))) for r, count in roots for _ in range(count))

    def _product(self, lefts: list[Part], rights: list[Part]) -> list[Part]:
        return self._gathered(
            [
                Part(
                    self._times(a.polynomial, b.polynomial),
                    (*a.powers, *b.powers),
                    (*a.above, *b.above),
                    (*a.below, *b.below),
                    (*a.poles, *b.poles),
                )
                for a in lefts
                for b in rights
            ]
        )

    def _gathered(self, parts: list[Part]) -> list[Part]:
        groups: dict[Part, list[Polynomial]] = {}
        for part in parts:
            groups.setdefault(part.shape, []).append(part.polynomial)
        if len(groups) > MOST_PARTS:
            raise Unknown
        columns = {shape: itertools.zip_longest(*own, fillvalue=self.algebra.zero) for shape, own in groups.items()}
        sums = ((shape, itertools.starmap(self.algebra.plus, own)) for shape, own in columns.items())
        return [replace(shape, polynomial=self._polynomial(*own)) for shape, own in sums]

    # Cancelling

    def _reduced(self, part: Part) -> Part:
        while part.polynomial and (simpler := next(self._simpler(part), None)) is not None:
            part = simpler
        return replace(part, above=tuple(sorted(part.above)), below=tuple(sorted(part.below)))

    def _simpler(self, part: Part) -> Iterator[Part]:
        graph, normal, p = self.graph, self.branch.normal, part.polynomial

        def without(items: tuple[Gamma, ...], one: Gamma) -> tuple[Gamma, ...]:
            return (*items[: items.index(one)], *items[items.index(one) + 1 :])

        for high, low in itertools.product(part.above, part.below):
            if high.slope == low.slope and (steps := self._steps(low.offset, high.offset)) is not None:
                rest = replace(part, above=without(part.above, high), below=without(part.below, low))
                for step in range(steps):
                    p = self._times(p, (self.shifted(low.offset, step), graph.const(low.slope)))
                slope, offsets = graph.const(low.slope), [self.shifted(high.offset, step) for step in range(-steps)]
                p = self._times(p, (graph.const(Fraction(1, low.slope) ** len(offsets)),))
                yield replace(rest, polynomial=p, poles=(*part.poles, *(normal(graph.div(c, slope)) for c in offsets)))
        for at, pole in enumerate(part.poles):
            rest = replace(part, poles=(*part.poles[:at], *part.poles[at + 1 :]))
            quotient, value = self.divided(p, graph.node("neg", pole))
            if value == self.algebra.zero:
                yield replace(rest, polynomial=quotient)
            for low in part.below:
                if self._steps(graph.mul(graph.const(low.slope), pole), low.offset) == 0:
                    below = *without(part.below, low), Gamma(low.slope, self.shifted(low.offset, 1))
                    yield replace(rest, polynomial=self._times(p, (graph.const(low.slope),)), below=below)
        for low in part.below:
            less = self.shifted(low.offset, -1)
            quotient, value = self.divided(p, graph.div(less, graph.const(-low.slope)))
            if value == self.algebra.zero:
                below = *without(part.below, low), Gamma(low.slope, less)
                yield replace(
                    part, polynomial=self._times(quotient, (graph.const(Fraction(1, low.slope)),)), below=below
                )

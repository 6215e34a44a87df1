"""The signs of products, sums and monomials, from those of their parts. Every method of finding a sign ends here."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from flint import fmpq

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import ANY, POSITIVE, ZERO
from symvet.kernel.signs import PLUS, TIMES, power, sign_of
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame
from symvet.search.order import Order
from symvet.search.ring import Monomial, Rational


class Composition(ABC):
    """Each method returns a fact whose node expands to the polynomial, or None if it found no sign.

    The fact about polynomial `without` is left aside. The variables that are `gone` have been eliminated.
    """

    def __init__(self, frame: Frame, without: int | None) -> None:
        self.frame, self.ring, self.graph, self.without = frame, frame.ring, frame.graph, without
        self.facts = frame.facts if without is None else {at: f for at, f in frame.facts.items() if at != without}
        self.order = Order(frame, self.facts)

    @abstractmethod
    def irreducible(self, at: int, gone: frozenset[int]) -> Fact | None: ...

    @abstractmethod
    def variable(self, variable: int) -> Fact: ...

    def constant(self, value: Rational) -> Fact:
        return Fact(self.ring.constant(fmpq(value)), sign_of(value))

    def of(self, polynomial: Polynomial, gone: frozenset[int] = frozenset()) -> Fact | None:
        return self.product(*self.ring.factor(polynomial), gone)

    def product(self, constant: Rational, powers: dict[int, int], gone: frozenset[int] = frozenset()) -> Fact | None:
        parts, nodes, signs = [], [], sign_of(constant)
        for at, exponent in sorted(powers.items(), key=lambda item: len(self.ring.terms[item[0]])):
            part = self.irreducible(at, gone) or Fact(self.ring.node(at), ANY)
            signs = TIMES[signs][power(part.signs, exponent)]
            if signs == ANY:
                return None
            parts.append(part)
            nodes.append(self.graph.pow(part.node, exponent))
        return Fact(self.ring.scaled(constant, *nodes), signs, parts)

    def plainly(self, polynomial: Polynomial) -> Fact | None:
        """The sign, if it shows with no search."""
        constant, powers = self.ring.factor(polynomial)
        parts = [self.facts.get(at) or self.frame.derived.get(at) or self._monomials(at) for at in powers]
        found = [part for part in parts if part]
        if len(found) < len(parts):
            return None
        nodes = (self.graph.pow(part.node, e) for part, e in zip(found, powers.values(), strict=True))
        return compose(self.graph, self.ring.scaled(constant, *nodes), *found)

    def combination(self, parts: Iterable[tuple[Polynomial, Sequence[Fact]]], gone: frozenset[int]) -> Fact | None:
        """The sign of a sum of polynomials, each times some factors of known sign."""
        nodes, needs, signs = [], [], ZERO
        for polynomial, factors in parts:
            if polynomial.is_zero():
                continue
            weight = POSITIVE
            for factor in factors:
                weight = TIMES[weight][factor.signs]
            found = Fact(self.ring.term(polynomial), ANY) if weight == ZERO else self.of(polynomial, gone)
            if found is None or (signs := PLUS[signs][TIMES[weight][found.signs]]) == ANY:
                return None
            own = [] if polynomial.is_one() else [found.node]
            nodes.append(self.graph.mul(*own, *(factor.node for factor in factors)))
            needs += [found, *factors]
        return Fact(self.graph.add(*nodes), signs, needs)

    def monomial(self, monomial: Monomial) -> list[Fact]:
        parts = [(self.variable(variable), exponent) for variable, exponent in monomial]
        return [f if e == 1 else Fact(self.graph.pow(f.node, e), power(f.signs, e), (f,)) for f, e in parts]

    def _monomials(self, at: int) -> Fact | None:
        signs = ZERO
        for monomial, coefficient in self.ring.terms[at]:
            part = sign_of(coefficient)
            for variable, exponent in monomial:
                part = TIMES[part][power(self.variable(variable).signs, exponent)]
            if (signs := PLUS[signs][part]) == ANY:
                return None
        nodes = (self.ring.scaled(c, *(f.node for f in self.monomial(m))) for m, c in self.ring.terms[at])
        return Fact(self.graph.add(*nodes), signs, [self.variable(variable) for variable in self.ring.degrees[at]])

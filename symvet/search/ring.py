"""The polynomials of one search: numbered, factored once, and written back as terms.

Variables that occur in the same terms with the same exponents are lumped into one before factoring, so a product
of 48 likelihoods costs what one likelihood does.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import PIECEWISE, Graph
from symvet.search.effort import Budget

Rational: TypeAlias = Any
Monomial: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of a variable and its exponent."""
Terms: TypeAlias = list[tuple[Monomial, Rational]]
Factored: TypeAlias = tuple[Rational, dict[int, int]]
"""A constant, and the power of each numbered polynomial."""

ONE = fmpq(1)
_POWER = re.compile(r"x(\d+)(?:\^(\d+))?")
_MOST_TO_FACTOR = 60_000  # terms times variables


def fraction(value: Rational) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Polynomials:
    """Polynomials in `count` variables, each kept once and known by its number."""

    def __init__(self, count: int, budget: Budget) -> None:
        self.count, self.budget = count, budget
        self.context = fmpq_mpoly_ctx.get(("x", max(1, count)))
        self.gens = self.context.gens()
        self.polynomials: list[Polynomial] = []
        self.terms: list[Terms] = []
        self.degrees: list[dict[int, int]] = []
        self._numbers: dict[str, int] = {}
        self._collected: dict[tuple[int, int], list[Polynomial]] = {}

    def position(self, polynomial: Polynomial) -> int:
        text = repr(polynomial)
        at = self._numbers.get(text)
        if at is None:
            self.budget.spend(2 + len(polynomial))
            at = self._numbers[text] = len(self.polynomials)
            # Reading the text costs less than FLINT's exponent vectors, which list every variable of the ring.
            monomials = list(map(_monomial, text.replace(" - ", " + ").split(" + ")))
            degrees: dict[int, int] = {}
            for monomial in monomials:
                for variable, exponent in monomial:
                    if exponent > degrees.get(variable, 0):
                        degrees[variable] = exponent
            self.polynomials.append(polynomial)
            self.terms.append(list(zip(monomials, polynomial.coeffs(), strict=True)))
            self.degrees.append(degrees)
        return at

    def collect(self, at: int, variable: int) -> list[Polynomial]:
        """The coefficients of 1, x, x^2, ... in polynomial `at`."""
        if (at, variable) not in self._collected:
            rest, coefficients = self.polynomials[at], []
            for _ in range(self.degrees[at].get(variable, 0)):
                rest, low = divmod(rest, self.gens[variable])
                coefficients.append(low)
            self._collected[at, variable] = [*coefficients, rest]
            self.budget.spend(2 + len(self.terms[at]) // 20)
        return self._collected[at, variable]


class Ring(Polynomials):
    """Variable i stands for the node `unknowns[i]`. Numbered polynomials are monic."""

    def __init__(self, graph: Graph, unknowns: Sequence[int], budget: Budget) -> None:
        super().__init__(len(unknowns), budget)
        self.graph = graph
        self.unknowns = list(unknowns)
        self.is_piecewise = any(node[0] in PIECEWISE for node in graph.nodes)
        self._factors: dict[int, dict[int, int]] = {}
        self._variables: dict[int, int] = {}
        self._nodes: dict[int, int] = {}

    def number(self, polynomial: Polynomial) -> tuple[Rational, int]:
        """The leading coefficient of a polynomial that is not zero, and the number of its monic form."""
        leading = polynomial.leading_coefficient()
        return leading, self.position(polynomial if leading == 1 else polynomial / leading)

    def variable(self, variable: int) -> int:
        """The number of the polynomial that is just this variable."""
        if variable not in self._variables:
            self._variables[variable] = self.number(self.gens[variable])[1]
        return self._variables[variable]

    def lumps(self, at: int) -> dict[tuple[tuple[int, int], ...], list[int]]:
        """The variables of polynomial `at`, grouped by the terms that they occur in and their exponents there."""
        columns: dict[int, list[tuple[int, int]]] = {}
        for row, (monomial, _) in enumerate(self.terms[at]):
            for variable, exponent in monomial:
                columns.setdefault(variable, []).append((row, exponent))
        lumps: dict[tuple[tuple[int, int], ...], list[int]] = {}
        for variable, column in columns.items():
            lumps.setdefault(tuple(column), []).append(variable)
        return lumps

    def build(self, terms: Iterable[tuple[Monomial, Rational]]) -> Polynomial:
        parts = []
        for monomial, coefficient in terms:
            part = self.context.constant(coefficient)
            for variable, exponent in monomial:
                part *= self.gens[variable] if exponent == 1 else self.gens[variable] ** exponent
            parts.append(part)
        while len(parts) > 1:
            parts = [a + b for a, b in zip(parts[::2], parts[1::2], strict=False)] + parts[len(parts) & ~1 :]
        return parts[0] if parts else self.context.constant(0)

    def factor(self, polynomial: Polynomial) -> Factored:
        """A factorisation. It may stop short of irreducible factors where the polynomial is very large."""
        if polynomial.is_constant():
            return (fmpq(0) if polynomial.is_zero() else polynomial.leading_coefficient()), {}
        leading, at = self.number(polynomial)
        if at not in self._factors:
            self._factors[at] = self._split(at)
        return leading, self._factors[at]

    def _split(self, at: int) -> dict[int, int]:
        terms = self.terms[at]
        if all(sum(exponent for _, exponent in monomial) <= 1 for monomial, _ in terms):
            return {at: 1}
        content = self.polynomials[at].term_content()
        if not content.is_constant():
            powers = {self.variable(v): e for v, e in self.terms[self.number(content)[1]][0][0]}
            return powers | self.factor(self.polynomials[at] / content)[1]
        lumps = self.lumps(at)
        if len(terms) * len(lumps) > _MOST_TO_FACTOR:
            return {at: 1}
        self.budget.spend(10 + len(terms) * len(lumps) // 10)
        factors = _factor_shape(tuple(lumps), tuple((int(c.p), int(c.q)) for _, c in terms))
        if len(factors) == 1 and factors[0][1] == 1:
            return {at: 1}
        members, powers = list(lumps.values()), {}
        for factor, power in factors:
            spread = ((tuple((v, e) for lump, e in monomial for v in members[lump]), c) for monomial, c in factor)
            part = self.number(self.build(spread))[1]
            self._factors.setdefault(part, {part: 1})
            powers[part] = power
        return powers

    def constant(self, value: Rational) -> int:
        return self.graph.node("const", int(value.p), int(value.q))

    def scaled(self, value: Rational, *factors: int) -> int:
        """The term `value` times the nodes `factors`."""
        if value == -1 and factors:
            return self.graph.node("neg", self.graph.mul(*factors))
        return self.graph.mul(*factors) if value == 1 else self.graph.mul(self.constant(value), *factors)

    def node(self, at: int) -> int:
        """Polynomial `at` as a sum of monomials."""
        if at not in self._nodes:
            self._nodes[at] = self.graph.add(*(self.scaled(c, *self.powers(m)) for m, c in self.terms[at]))
        return self._nodes[at]

    def powers(self, monomial: Monomial) -> list[int]:
        return [self.graph.pow(self.unknowns[variable], exponent) for variable, exponent in monomial]

    def term(self, polynomial: Polynomial) -> int:
        if polynomial.is_constant():
            return self.constant(self.factor(polynomial)[0])
        leading, at = self.number(polynomial)
        return self.scaled(leading, self.node(at))

    def product(self, constant: Rational, powers: dict[int, int]) -> int:
        return self.scaled(constant, *(self.graph.pow(self.node(at), power) for at, power in powers.items()))


@lru_cache(maxsize=1 << 14)
def _monomial(text: str) -> Monomial:
    return tuple((int(variable), int(exponent or 1)) for variable, exponent in _POWER.findall(text))


@lru_cache(maxsize=1 << 10)
def _factor_shape(
    columns: tuple[tuple[tuple[int, int], ...], ...], coefficients: tuple[tuple[int, int], ...]
) -> list[tuple[Terms, int]]:
    """Factor in a ring with no spare variables, which FLINT would pay dearly for."""
    rows = [[0] * len(columns) for _ in coefficients]
    for lump, column in enumerate(columns):
        for row, exponent in column:
            rows[row][lump] = exponent
    small = fmpq_mpoly_ctx.get(("y", len(columns)))
    polynomial = small.from_dict({tuple(row): fmpq(*c) for row, c in zip(rows, coefficients, strict=True)})
    return [
        ([(tuple((lump, int(e)) for lump, e in enumerate(row) if e), c) for row, c in factor.terms()], int(power))
        for factor, power in polynomial.factor()[1]
    ]

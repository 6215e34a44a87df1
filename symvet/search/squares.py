"""Adds up products of facts, each times a sum of squares, to a contradiction.

The target, times a multiplier that is surely positive, is such a sum and yet is negative. `semidefinite.py` finds the
squares. They may be of any polynomials, where the linear program has only those of binomials.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, ZERO
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame
from symvet.search.ring import ONE, Rational

_MOST_VARIABLES, _MOST_FACTS, _MOST_PRODUCTS = 8, 12, 48
_LARGEST_MATRIX, _MOST_UNKNOWNS, _MOST_ROWS = 36, 1800, 500


@dataclass(frozen=True, eq=False)
class _Signed:
    """`polynomial` is not negative. It is `sign` times the product of the nodes of `facts`."""

    polynomial: Polynomial
    sign: int = 1
    facts: tuple[Fact, ...] = ()

    @property
    def is_strict(self) -> bool:
        return not any(fact.signs & ZERO for fact in self.facts)

    @property
    def degree(self) -> int:
        return int(self.polynomial.total_degree())

    def __mul__(self, other: _Signed) -> _Signed:
        return _Signed(self.polynomial * other.polynomial, self.sign * other.sign, self.facts + other.facts)


class _Program:
    def __init__(self, frame: Frame, constraints: dict[int, Fact], target: int) -> None:
        self.frame, self.ring = frame, frame.ring
        ring = frame.ring
        own = set(ring.degrees[target])
        usable = [at for at, fact in constraints.items() if fact.signs & NONZERO != NONZERO and at != target]
        for at in usable:
            own |= ring.degrees[at].keys() if constraints[at].signs == ZERO and own & ring.degrees[at].keys() else set()
        usable = sorted((at for at in usable if own >= ring.degrees[at].keys()), key=lambda at: len(ring.terms[at]))
        self.variables = [ring.gens[variable] for variable in sorted(own)]
        self.one = _Signed(ring.context.constant(1))
        signed = {at: self._signed(at, constraints[at]) for at in (target, *usable)}
        self.target = signed[target]
        self.equations = [signed[at] for at in usable if constraints[at].signs == ZERO]
        self.inequalities = [signed[at] for at in usable if constraints[at].signs != ZERO][:_MOST_FACTS]
        degrees = ({sum(e for _, e in monomial) for monomial, _ in ring.terms[at]} for at in signed)
        self.is_homogeneous = all(len(found) == 1 for found in degrees)

    def _signed(self, at: int, fact: Fact) -> _Signed:
        sign = -1 if fact.signs & NEGATIVE else 1
        return _Signed(sign * self.ring.polynomials[at], sign, (fact,))

    def _monomials(self, room: int, step: int = 1) -> list[Polynomial]:
        """Those of which a product of `step` fills the degree `room`, or with mixed degrees fits into it."""
        if room < 0 or (self.is_homogeneous and room % step):
            return []
        degrees = range(room // step if self.is_homogeneous else 0, room // step + 1)
        chosen = (
            found for count in degrees for found in itertools.combinations_with_replacement(self.variables, count)
        )
        return [math.prod(found, start=self.one.polynomial) for found in itertools.islice(chosen, _MOST_ROWS)]

    def _products(self, most: int, degree: int) -> Iterator[_Signed]:
        for count in range(most + 1):
            for chosen in itertools.combinations(self.inequalities, count):
                if sum(factor.degree for factor in chosen) <= degree:
                    yield math.prod(chosen, start=self.one)

    def _multipliers(self, raised: int) -> list[_Signed]:
        """Positive products of that degree. If the target is weak, the first strict product stands beside it."""
        strict = [found for found in self.inequalities if found.is_strict and found.degree == 1]
        chosen = itertools.combinations_with_replacement(strict, raised)
        found = [math.prod(factors, start=self.one) for factors in itertools.islice(chosen, _MOST_PRODUCTS)]
        return found if self.is_homogeneous or not raised else [self.one, *found]

    def attempt(self, raised: int, most: int) -> None:
        """Raises `Contradiction` if there is one with a multiplier of degree `raised`, and products of `most` facts."""
        from symvet.search.semidefinite import Column, Gram, solution

        degree = self.target.degree + raised
        if not self.is_homogeneous:
            degree += degree % 2 * (not any(found.degree % 2 for found in self.inequalities))
        products = [found for found in self._products(most, degree) if self._monomials(degree - found.degree, 2)]
        blocks = [(found, self._monomials(degree - found.degree, 2)) for found in products[:_MOST_PRODUCTS]]
        multiples = [self.target * multiplier for multiplier in self._multipliers(raised)]
        counted = multiples if self.target.is_strict else [found for found in products if found.is_strict][:8]
        blocks += [(found, [self.one.polynomial]) for found in dict.fromkeys((*multiples, *counted))]
        sizes = [len(basis) for _, basis in blocks]
        if (
            not (multiples and counted)
            or max(sizes) > _LARGEST_MATRIX
            or sum(n * n for n in sizes) > 2 * _MOST_UNKNOWNS
        ):
            return
        loose = [(found, monomial) for found in self.equations for monomial in self._monomials(degree - found.degree)]
        rows: dict[object, int] = {"strict": 0}

        def column(polynomial: Polynomial) -> Column:
            return {rows.setdefault(powers, len(rows)): value for powers, value in polynomial.terms()}

        first_counted = len(blocks) - len(counted)
        entries = [
            {
                (i, j): column(found.polynomial * basis[i] * basis[j]) | ({0: ONE} if at >= first_counted else {})
                for j in range(len(basis))
                for i in range(j + 1)
            }
            for at, (found, basis) in enumerate(blocks)
        ]
        free = [column(found.polynomial * monomial) for found, monomial in loose]
        if len(rows) > _MOST_ROWS:
            return
        grams = [Gram(size, partial(_entry, own)) for size, own in zip(sizes, entries, strict=True)]
        if solved := solution(grams, free, {0: ONE}, len(rows), self.frame.budget.spend):
            parts = [
                self._part(weight, found, sum(c * m for c, m in zip(vector, basis, strict=True)), 2)
                for (found, basis), squares in zip(blocks, solved[0], strict=True)
                for weight, vector in squares
            ]
            parts += [self._part(weight, *pair, 1) for weight, pair in zip(solved[1], loose, strict=True) if weight]
            self._conclude(parts)

    def _part(self, weight: Rational, product: _Signed, base: Polynomial, power: int) -> Fact:
        graph, factors = self.frame.graph, list(product.facts)
        if base.is_constant():
            weight *= base.leading_coefficient() ** power
        else:
            root = Fact(self.ring.term(base), ANY)
            factors.append(compose(graph, graph.pow(root.node, power), root))
        return compose(graph, self.ring.scaled(weight * product.sign, *(factor.node for factor in factors)), *factors)

    def _conclude(self, parts: Sequence[Fact]) -> None:
        frame, graph = self.frame, self.frame.graph
        total = compose(graph, graph.add(*(part.node for part in parts)), *parts)
        frame.record(frame.equate(graph.const(0), total))
        frame.structural(graph.const(0))


def _entry(columns: dict[tuple[int, int], dict[int, Rational]], i: int, j: int) -> dict[int, Rational]:
    return columns[i, j]


def add_squares(frame: Frame, constraints: dict[int, Fact], target: int) -> None:
    """Raises `Contradiction` if sums of squares set the other `constraints` against `target`."""
    if constraints[target].signs & NONZERO in (0, NONZERO):
        return
    program = _Program(frame, constraints, target)
    if len(program.variables) <= _MOST_VARIABLES:
        for raised in range(3):
            program.attempt(raised, 4)

"""Ways to write a polynomial as a short sum of products.

Complements: in a variable x of degree d, the powers of x, those of 1 - x, and x^k (1 - x)^(d - k) are three bases. One
of them is often much sparser than the others.

Low rank: divide the variables into S and T, and put the coefficients in a matrix with a row for each monomial in S and
a column for each in T. If its rank is r, the polynomial is a sum of r products A(S) B(T). Both sides may also
share a variable z: then the rank is found at one value of z, and the B(T, z) by Cramer's rule.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from flint import fmpq, fmpq_mat

from symvet.kernel.expansion import Polynomial
from symvet.search.ring import Rational
from symvet.tidy.algebra.chart import Product, Ring, single

Terms: TypeAlias = dict[tuple[int, ...], Rational]
"""Coefficients by exponents. Where there are complements, their exponents follow those of the variables."""

_MOST_GROUPS = 10  # of variables, for every division in two to be tried
_DIVISIONS = 3


def _terms(ring: Ring, at: int, variables: Sequence[int]) -> Terms:
    return {tuple(int(key[x]) for x in variables): value for key, value in ring.polynomials[at].terms()}


def _rebased(terms: Terms, position: int, other: int, basis: int) -> Terms:
    """Basis 0 is the powers of x, 1 those of 1 - x, and 2 the mixed one."""
    degree = max(key[position] + key[other] for key in terms)
    found: Terms = {}
    for key, value in terms.items():
        up, down = key[position], key[other]
        count = (down, up, degree - up - down)[basis]
        for k in range(count + 1):
            new = list(key)
            new[position], new[other] = ((up + k, 0), (0, down + k), (up + k, down + count - k))[basis]
            share = value * math.comb(count, k) * (1 if basis == 2 else (-1) ** k)
            found[tuple(new)] = found.get(tuple(new), 0) + share
    return {key: value for key, value in found.items() if value}


def _length(terms: Terms) -> int:
    return sum(1 + sum(map(bool, key)) for key in terms)


def with_complements(ring: Ring, at: int, complemented: set[int]) -> list[Product]:
    """The terms of a polynomial, in the sparsest bases that changes of one variable at a time reach."""
    variables = list(ring.degrees[at])
    count = len(variables)
    plain = {key + (0,) * count: value for key, value in _terms(ring, at, variables).items()}
    positions = [position for position, x in enumerate(variables) if x in complemented]
    starts = [plain, plain]
    for position in positions if len(positions) <= 8 else ():
        starts[1] = _rebased(starts[1], position, count + position, 2)
    ends = []
    for terms in starts:
        while True:
            moves = (_rebased(terms, p, count + p, basis) for p in positions for basis in range(3))
            if (best := min((terms, *moves), key=_length)) is terms:
                break
            terms = best
        ends.append(terms)
    atoms = [*map(single, variables), *(ring.factored(1 - ring.polynomials[x]) for x in variables)]
    return [
        math.prod((atom**power for atom, power in zip(atoms, key, strict=True) if power), start=Product(value, {}))
        for key, value in sorted(min(ends, key=_length).items(), reverse=True)
    ]


def plain_terms(ring: Ring, at: int) -> list[Product]:
    terms = ring.polynomials[at].terms()
    return [Product(value, {x: int(key[x]) for x in ring.degrees[at] if key[x]}) for key, value in terms]


def _bulk(ring: Ring, product: Product) -> int:
    return sum(len(ring.polynomials[at]) ** 2 for at in product.powers)


class _Matrix:
    """The coefficients of a polynomial, with a column for each monomial in the variables `across`."""

    def __init__(self, terms: Terms, variables: Sequence[int], across: frozenset[int]) -> None:
        self.sides = [[p for p, x in enumerate(variables) if (x in across) == side] for side in (False, True)]
        self.variables = variables
        self.columns: dict[tuple[int, ...], Terms] = {}
        down, along = self.sides
        for key, value in terms.items():
            self.columns.setdefault(tuple([key[p] for p in along]), {})[tuple([key[p] for p in down])] = value

    def reduced(self, order: Sequence[tuple[int, ...]]) -> tuple[Polynomial, int]:
        rows = {row: at for at, row in enumerate({row: 0 for column in self.columns.values() for row in column})}
        matrix = fmpq_mat(len(rows), len(order))
        for at, column in enumerate(order):
            for row, value in self.columns[column].items():
                matrix[rows[row], at] = value
        reduced, rank = matrix.rref()
        return reduced, int(rank)

    def _factored(self, ring: Ring, terms: Terms, side: int) -> Product:
        spread = {}
        for key, value in terms.items():
            exponents = [0] * ring.count
            for position, power in zip(self.sides[side], key, strict=True):
                exponents[self.variables[position]] = power
            spread[tuple(exponents)] = value
        return ring.factored(ring.context.from_dict(spread))

    def _simplest_first(self, ring: Ring) -> dict[tuple[int, ...], Product]:
        factored = ((column, self._factored(ring, terms, 0)) for column, terms in self.columns.items())
        return dict(sorted(factored, key=lambda pair: _bulk(ring, pair[1])))

    def products(self, ring: Ring) -> list[Product]:
        """The simplest columns that span the others, each times what goes with it."""
        factored = self._simplest_first(ring)
        order = list(factored)
        reduced, rank = self.reduced(order)
        found = []
        for row in range(rank):
            cofactor = {column: fmpq(reduced[row, at]) for at, column in enumerate(order) if reduced[row, at]}
            found.append(factored[next(iter(cofactor))] * self._factored(ring, cofactor, 1))
        return found

    def two_products(self, ring: Ring, at: int, shared: frozenset[int]) -> list[Product]:
        """As `products`, if the rank is 2 over the polynomials in `shared`. Otherwise nothing."""

        def own(column: Product) -> Product:
            return Product(fmpq(1), {p: k for p, k in column.powers.items() if not shared.issuperset(ring.degrees[p])})

        columns = list(self._simplest_first(ring).values())
        first = own(columns[0])
        multiples = [column for column in columns if own(column) == first]
        others = [column for column in columns if own(column) != first][:2]
        others += [ring.total([other, one]) for other in others for m in multiples[:6] for one in (m, -m)]
        basis = [first, own(min(others, key=lambda other: _bulk(ring, other), default=first))]
        private = [self.variables[position] for position in self.sides[0] if self.variables[position] not in shared]
        (f, a, b), (g, c, d) = (
            [
                p.subs({x: (start + 2 * x) ** 2 + start for x in private})
                for p in (ring.polynomials[at], *map(ring.expanded, basis))
            ]
            for start in (3, 10)
        )
        if (determinant := a * d - b * c).is_zero():
            return []
        found = [
            part * ring.factored(top // determinant)
            for part, top in zip(basis, (f * d - b * g, a * g - f * c), strict=True)
        ]
        return found if sum(map(ring.expanded, found)) == ring.polynomials[at] else []


def _divisions(
    terms: Terms, variables: Sequence[int], groups: Sequence[frozenset[int]], least: int
) -> list[tuple[int, frozenset[int]]]:
    """One side of each, with the rank. The lowest ranks come first, and among them the most even divisions."""
    most = len(groups) // 2 if len(groups) <= _MOST_GROUPS else 2 if len(groups) <= 2 * _MOST_GROUPS else 1
    ranked = []
    for size in range(most, least - 1, -1):
        for chosen in itertools.combinations(groups, size):
            if 2 * size < len(groups) or groups[0] in chosen:
                across = frozenset[int]().union(*chosen)
                matrix = _Matrix(terms, variables, across)
                ranked.append((matrix.reduced(list(matrix.columns))[1], across))
    return sorted(ranked, key=lambda pair: pair[0])


def of_low_rank(ring: Ring, at: int, together: Sequence[tuple[int, int]], shares: bool) -> Iterator[list[Product]]:
    """The sums that the best few divisions give. The variables of each pair in `together` stay on one side."""
    variables = list(ring.degrees[at])
    terms = _terms(ring, at, variables)
    partners = {b: a for a, b in together if a in variables}
    groups = [frozenset(y for y in variables if partners.get(y, y) == x) for x in variables if x not in partners]
    for shared in groups if shares and 5 <= len(groups) <= _MOST_GROUPS - 2 else ():
        special: Terms = {}
        for key, value in terms.items():
            rest = tuple(power for x, power in zip(variables, key, strict=True) if x not in shared)
            weight = math.prod((7 + 4 * x) ** power for x, power in zip(variables, key, strict=True) if x in shared)
            special[rest] = special.get(rest, 0) + value * weight
        others = [group for group in groups if group != shared]
        rank, across = _divisions(special, [x for x in variables if x not in shared], others, len(others) // 2)[0]
        for side in (across, frozenset(variables) - across - shared) if rank == 2 else ():
            yield from filter(None, [_Matrix(terms, variables, side).two_products(ring, at, shared)])
    for rank, across in _divisions(terms, variables, groups, 1)[:_DIVISIONS]:
        for side in (across, frozenset(variables) - across) if rank < len(terms) else ():
            yield _Matrix(terms, variables, side).products(ring)

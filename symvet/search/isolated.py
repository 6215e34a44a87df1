"""Points that a search along intervals passes by: where a quadratic just touches zero, and irrational roots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from symvet.kernel.graph import ZERO
from symvet.kernel.numbers import Algebraic
from symvet.kernel.signs import sign_of
from symvet.search import line
from symvet.search.ring import Rational, Ring, fraction

Ends = tuple[Rational, Rational]

_MOST_VARIABLES = 12


def stationary(ring: Ring, at: int, point: Sequence[Rational]) -> list[Rational] | None:
    """`point`, moved to where the gradient of polynomial `at` is zero, if that is a quadratic with such a place."""
    variables, polynomial = list(ring.degrees[at]), ring.polynomials[at]
    if polynomial.total_degree() != 2 or len(variables) > _MOST_VARIABLES:
        return None
    ring.budget.spend(3 + len(variables) ** 2 // 3)
    slopes = [polynomial.derivative(variable) for variable in variables]
    system = [[*(slope.derivative(other)(*point) for other in variables), -slope(*point)] for slope in slopes]
    reduced, rank = fmpq_mat(system).rref()
    moved = list(point)
    for *row, step in reduced.tolist()[:rank]:
        if 1 not in row:
            return None
        moved[variables[row.index(1)]] += step
    return moved


def irrational_roots(ring: Ring, constraints: Mapping[int, int]) -> Iterator[Algebraic]:
    """For a ring of one variable: the roots of an equation at which the other `constraints` seem to hold."""
    at = next((at for at, signs in constraints.items() if signs == ZERO and len(ring.terms[at]) > 1), None)
    if at is None:
        return
    polynomial = fmpq_poly([coefficient(0) for coefficient in ring.collect(at, 0)])
    ring.budget.spend(4 * polynomial.degree() ** 2)
    roots = line.roots([polynomial])
    for root in roots:
        others = (sign_of(ring.polynomials[p](root[0])) & signs for p, signs in constraints.items() if p != at)
        if root[0] != root[1] and all(others):
            low, high = _short_ends(root, [other for other in roots if other != root])
            yield Algebraic(tuple(map(int, polynomial.numer().coeffs())), fraction(low), fraction(high))


def _short_ends(root: Ends, others: Sequence[Ends]) -> Ends:
    """Decimals around `root` that take in none of the `others`."""
    for digits in range(2, 16):
        unit = fmpq(1, 10**digits)
        low, high = (root[0] / unit).floor() * unit, (root[1] / unit).ceil() * unit
        if all(other[1] < low or other[0] > high for other in others):
            return low, high
    return root

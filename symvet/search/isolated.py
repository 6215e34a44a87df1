"""Points that a search along intervals passes by: where a quadratic just touches zero, and irrational roots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from flint import fmpq, fmpq_mat

from symvet.kernel.graph import ZERO
from symvet.kernel.numbers import Algebraic
from symvet.kernel.signs import sign_of
from symvet.search.ring import Rational, Ring
from symvet.search.roots import real_roots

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
    coefficients = [coefficient(0) for coefficient in ring.collect(at, 0)]
    ring.budget.spend(4 * (len(coefficients) - 1) ** 2)
    for near, root in real_roots(coefficients):
        point = fmpq(near.numerator, near.denominator)
        others = (sign_of(ring.polynomials[p](point)) & signs for p, signs in constraints.items() if p != at)
        if isinstance(root, Algebraic) and all(others):
            yield root

"""A finite sum is differentiated term by term, and a product by its logarithm, which needs each factor not to be 0."""

from __future__ import annotations

from collections.abc import Callable

from symvet.document.binding import depends
from symvet.document.measures import POINTS
from symvet.document.terms import Bind, Div, Mul, Term, Var
from symvet.theories.derivatives.rules import NoRule


def _termwise(big: Bind, body: Term) -> Bind:
    if not big.is_finite or depends(big.last, POINTS):
        raise NoRule("a series or an integral is not differentiated term by term")
    return Bind("sum", big.indices, big.first, big.last, body, big.where)


def _sum(big: Bind, variable: Var, slope: Callable[[Term], Term]) -> Term:
    return _termwise(big, slope(big.body))


def _product(big: Bind, variable: Var, slope: Callable[[Term], Term]) -> Term:
    return Mul((big, _termwise(big, Div(slope(big.body), big.body))))


DERIVATIVES = {"sum": _sum, "product": _product}

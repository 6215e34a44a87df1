"""The Leibniz rule, of which the fundamental theorem is the case where only an end moves."""

from __future__ import annotations

from collections.abc import Callable

from symvet.document.binding import depends, instance
from symvet.document.terms import Apply, Bind, Mul, Term, Var, infinite
from symvet.theories.derivatives.rules import ONE, TWO, ZERO, NoRule, minus, plus, times


def _of_integral(big: Bind, variable: Var, slope: Callable[[Term], Term]) -> Term:
    """At an end that moves, the body must be smooth: that is the term with the factor 0."""

    def at(end: Term) -> Term:
        if not depends(end, variable):
            return ZERO
        return plus((times(instance(big, end), slope(end)), Mul((ZERO, slope(instance(big, end))))))

    inner = slope(big.body)
    within = ZERO if inner == ZERO else Bind(big.operation, big.indices, big.first, big.last, inner)
    return plus((at(big.last), minus(at(big.first)), within))


def _of_bracket(big: Bind, variable: Var, slope: Callable[[Term], Term]) -> Term:
    if infinite(big.first) or infinite(big.last):
        raise NoRule("no rule differentiates a bracket with an infinite end")
    return plus((slope(instance(big, big.last)), minus(slope(instance(big, big.first)))))


DERIVATIVES = {
    "integral": _of_integral,
    "between": _of_bracket,
    "erf": lambda u: (TWO * Apply("exp", (-(u**2),)) / Apply("sqrt", (Apply("pi", ()),)),),
    "arctan": lambda u: (ONE / (ONE + u**2),),
}

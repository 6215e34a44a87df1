"""The Leibniz rule, of which the fundamental theorem is the case where only an end moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symvet.document.binding import depends, instance
from symvet.document.derivatives import is_derivative
from symvet.document.formulas import Relation
from symvet.document.integrals import integrated, is_integral
from symvet.document.terms import Apply, Bind, Div, Mul, Opaque, Pow, Term, Var, infinite
from symvet.document.tree import Node, walk
from symvet.theories.derivatives.rules import ONE, TWO, ZERO, NoRule, minus, plus, times, worked_out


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


def interchanges(claim: Node) -> Iterator[Relation]:
    """Over an infinite range, a smooth unknown function may still not be differentiated under the sign."""
    for big in (node for node in walk(claim) if isinstance(node, Bind) and is_derivative(node)):
        (variable,) = big.indices
        for own in (node for node in walk(big.body) if isinstance(node, Bind) and is_integral(node)):
            curved = (node for node in walk(own.body) if isinstance(node, Apply | Div | Opaque | Pow))
            is_curved = any(depends(node, variable) for node in curved)
            if (infinite(own.first) or infinite(own.last)) and integrated(own) and is_curved:
                slope = Bind(big.operation, big.indices, big.first, big.last, own)
                yield Relation(slope, "=", worked_out(slope))


DERIVATIVES = {
    "integral": _of_integral,
    "between": _of_bracket,
    "erf": lambda u: (TWO * Apply("exp", (-(u**2),)) / Apply("sqrt", (Apply("pi", ()),)),),
    "arctan": lambda u: (ONE / (ONE + u**2),),
}

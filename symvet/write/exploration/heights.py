"""Terms and formulas on a grid of floating-point numbers. This serves for drawing only."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, TypeAlias

import mpmath  # type: ignore[import-untyped]
import numpy

from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.terms import Add, Apply, Bracket, Div, Mul, Neg, Number, Pow, Term, bare
from symvet.theories import FUNCTIONS

Array: TypeAlias = Any

_FAR = 1e30


def height(term: Term, axes: Mapping[Term, Array]) -> Array:
    if term in axes:
        return axes[term]
    parts = [height(child, axes) for child in term.children if isinstance(child, Term)]
    match term:
        case Number():
            value = term.value
            return numpy.full_like(next(iter(axes.values())), float(value) if value < 1e300 else numpy.inf)
        case Add():
            return sum(parts)
        case Mul():
            return functools.reduce(numpy.multiply, parts)
        case Neg():
            return -parts[0]
        case Div():
            return parts[0] / parts[1]
        case Pow():
            return parts[0] ** parts[1]
        case Bracket():
            return parts[0]
        case Apply(function) if FUNCTIONS[function].has_degree:
            return numpy.where(
                (parts[0] < 0) & (parts[1] % 2 == 1), -(abs(parts[0]) ** (1 / parts[1])), parts[0] ** (1 / parts[1])
            )
        case Apply(function) if not FUNCTIONS[function].is_reserved:
            return numpy.vectorize(functools.partial(_pointwise, function), otypes=[float])(*parts)
        case Apply(function):
            apply = getattr(numpy, FUNCTIONS[function].numpy or function)
            return functools.reduce(apply, parts) if parts[1:] else apply(parts[0])
    raise TypeError(f"{term} is not a function of the axes")


def _pointwise(function: str, *arguments: float) -> float:
    """For the functions that NumPy lacks."""
    try:
        return float(getattr(mpmath.fp, FUNCTIONS[function].sympy or function)(*arguments))
    except (ArithmeticError, ValueError):
        return numpy.nan


def margin(formula: Formula, axes: Mapping[Term, Array]) -> Array:
    """Positive inside the set where `formula` holds and negative outside it, so that its outline is a contour."""
    far = numpy.full_like(next(iter(axes.values())), _FAR)
    match formula:
        case Relation(left, "=" | "!=" as operator, right):
            match bare(left), bare(right):
                case Apply("sign", (one,)), Apply("sign", (other,)):
                    inside = height(one, axes) * height(other, axes)
                case _:
                    inside = numpy.where(_is_flat(height(left, axes) - height(right, axes)), far, -far)
            return inside if operator == "=" else -inside
        case Relation(left, operator, right):
            gap = (height(left, axes) - height(right, axes)) * (1 if ">" in operator else -1)
            return numpy.where(_is_flat(gap), far if "=" in operator else -far, gap)
        case Logic(connective, formulas):
            parts = [margin(part, axes) for part in formulas]
            if connective == "iff":
                return numpy.sign(parts[0] * parts[1]) * numpy.minimum(abs(parts[0]), abs(parts[1]))
            if connective in ("not", "implies"):
                parts[0] = -parts[0]
            if connective == "and":
                return functools.reduce(numpy.minimum, parts, far)
            return functools.reduce(numpy.maximum, parts, -far)
    raise TypeError(f"{formula} is not a condition on the axes")


def _is_flat(values: Array) -> Array:
    """Zero here and at a neighbour along every axis, as abs(x) - x is on a half-line."""
    zero = values == 0
    return functools.reduce(
        numpy.logical_and, (numpy.roll(zero, 1, k) | numpy.roll(zero, -1, k) for k in range(zero.ndim)), zero
    )

"""The value of a graph at a rational point. The atoms of theories are approximated.

This only screens points. The checker evaluates each one again, on the step as it was written.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from flint import arb, fmpq

from symvet import theories
from symvet.kernel.graph import Graph, operands
from symvet.kernel.signs import sign_of
from symvet.search.ring import Rational
from symvet.theories.precision import precision

_BITS = 160
_TOLERANCE = fmpq(1, 1 << 110)
_LARGEST_EXPONENT = 3000

Functions = Mapping[int, tuple[str, tuple[int, ...]]]
"""For a variable that stands for a function's value: the function, and the nodes of its arguments."""


class Values:
    """`rewrites` gives the variables that were solved for."""

    def __init__(
        self, graph: Graph, given: Mapping[int, Rational], rewrites: Mapping[int, int], functions: Functions
    ) -> None:
        self.graph, self.rewrites, self.functions = graph, rewrites, functions
        self.done: dict[int, Any] = dict(given)
        self.inexact = False

    def __getitem__(self, at: int) -> Any:
        if at not in self.done:
            self.done[at] = self._compute(at)
        return self.done[at]

    def undefined(self) -> Rational:
        """The value of x/0, as in the kernel, and of a function outside its domain."""
        return fmpq(0)

    def _compute(self, at: int) -> Any:
        if at in self.rewrites:
            return self[self.rewrites[at]]
        if at in self.functions:
            function, arguments = self.functions[at]
            near = approximation(function, [self[argument] for argument in arguments])
            self.inexact |= near is not None
            return self.undefined() if near is None else near
        node = self.graph.nodes[at]
        parts = [self[operand] for operand in operands(node)]
        match node[0]:
            case "const":
                return fmpq(node[1], node[2])
            case "add":
                return sum(parts, fmpq(0))
            case "mul":
                return math.prod(parts, start=fmpq(1))
            case "sub":
                return parts[0] - parts[1]
            case "neg":
                return -parts[0]
            case "div":
                return parts[0] / parts[1] if parts[1] else self.undefined()
            case "pow":
                return parts[0] ** node[2]
            case "abs":
                return abs(parts[0])
            case "min":
                return min(parts)
            case "max":
                return max(parts)
            case "sign":
                return fmpq(self._sign(parts[0]))
            case "rel":
                return bool(sign_of(self._sign(parts[0])) & node[2])
            case "and":
                return all(parts)
            case "or":
                return any(parts)
            case "not":
                return not parts[0]
        return fmpq(1)  # a variable that nothing constrains

    def _sign(self, value: Rational) -> int:
        return 0 if self.inexact and abs(value) < _TOLERANCE else int(value > 0) - int(value < 0)


def approximation(function: str, arguments: Iterable[Rational]) -> Rational | None:
    """A rational near the value of a theory's atom, if it has one. A value of extreme size is brought within bounds."""
    enclose = theories.part(theories.HOME[function], "balls").BALLS[function]
    with precision(_BITS):
        middle = enclose(*map(arb, arguments)).mid()
    if not middle.is_finite():
        return None
    mantissa, exponent = middle.man_exp()
    return fmpq(mantissa) * fmpq(2) ** max(-_LARGEST_EXPONENT, min(_LARGEST_EXPONENT, int(exponent)))

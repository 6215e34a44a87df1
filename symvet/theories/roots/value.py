"""A root of a positive number is a power of it."""

from __future__ import annotations

from flint import fmpq

from symvet.evaluate.arithmetic import ZERO, Arithmetic, Value
from symvet.evaluate.doubt import Undefined
from symvet.theories.logs.value import power


def root(arithmetic: Arithmetic, a: Value, degree: fmpq) -> Value:
    sign = arithmetic.sign(a)
    if sign < 0 and not degree.p % 2:
        raise Undefined
    if sign < 0:
        return arithmetic.negate(power(arithmetic, arithmetic.negate(a), 1 / degree))
    return power(arithmetic, a, 1 / degree) if sign else ZERO


VALUES = {"root": root, "sqrt": lambda arithmetic, a: root(arithmetic, a, fmpq(2))}
SLOPES = {
    "root": lambda duals, value, a, n: (duals.divide(1 / n, duals.whole_power(value, int(n.p) - 1)), ZERO),
    "sqrt": lambda duals, value, a: (duals.divide(fmpq(1, 2), value),),
}

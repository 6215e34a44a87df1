"""Exact at 0, and otherwise a ball."""

from __future__ import annotations

from flint import arb

from symvet.evaluate.arithmetic import ONE, ZERO, Arithmetic, Value, is_zero
from symvet.theories.precision import precision


def sin(arithmetic: Arithmetic, a: Value) -> Value:
    with precision(arithmetic.bits):
        return ZERO if is_zero(a) else arithmetic.ball(a).sin()


def cos(arithmetic: Arithmetic, a: Value) -> Value:
    with precision(arithmetic.bits):
        return ONE if is_zero(a) else arithmetic.ball(a).cos()


def pi(arithmetic: Arithmetic) -> Value:
    with precision(arithmetic.bits):
        return arithmetic.ball(arb.pi())


VALUES = {"sin": sin, "cos": cos, "pi": pi}
SLOPES = {
    "sin": lambda duals, value, a: (duals.applied("cos", a),),
    "cos": lambda duals, value, a: (duals.negate(duals.applied("sin", a)),),
}

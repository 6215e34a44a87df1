"""Exact where the arguments are rationals, their roots, or sums of their logs and exponentials. Otherwise a ball."""

from __future__ import annotations

from contextlib import suppress

from flint import fmpq

from symvet.evaluate import algebraic, logarithms
from symvet.evaluate.algebraic import Root
from symvet.evaluate.arithmetic import ONE, Arithmetic, Value
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.logarithms import Form
from symvet.theories.precision import precision


def power(arithmetic: Arithmetic, a: Value, exponent: Value) -> Value:
    """A power of a positive base."""
    if arithmetic.sign(a) <= 0:
        raise Undefined
    if isinstance(exponent, fmpq):
        if exponent.q == 1:
            return arithmetic.whole_power(a, int(exponent.p))
        with suppress(Unsure):
            if isinstance(a, fmpq | Root):
                return arithmetic.whole_power(algebraic.radical(a, int(exponent.q), arithmetic.degree), int(exponent.p))
        if not isinstance(a, Form):
            with precision(arithmetic.bits):
                return (arithmetic.ball(a).log() * arithmetic.ball(exponent)).exp()
    return exp(arithmetic, arithmetic.multiply(exponent, log(arithmetic, a)))


def log(arithmetic: Arithmetic, a: Value) -> Value:
    if arithmetic.sign(a) <= 0:
        raise Undefined
    with suppress(Unsure):
        if isinstance(a, fmpq | Form):
            return logarithms.logarithm(a)
        if isinstance(a, Root):
            constant, *middle, leading = algebraic.minimal(a).coeffs()
            if not any(middle):
                return arithmetic.divide(logarithms.logarithm(-constant / leading), fmpq(len(middle) + 1))
    with precision(arithmetic.bits):
        return arithmetic.ball(a).log()


def exp(arithmetic: Arithmetic, a: Value) -> Value:
    with suppress(Unsure):
        if isinstance(a, fmpq | Form):
            return _exact_exp(arithmetic, a)
    with precision(arithmetic.bits):
        return arithmetic.ball(a).exp()


def _exact_exp(arithmetic: Arithmetic, a: fmpq | Form) -> Value:
    """exp(r + q log n + ...) is e^r n^q ..."""
    result: Value = ONE
    for (rate, logs), coefficient in logarithms.terms(a).items():
        match tuple(logs) if rate == 0 else None:
            case ():
                result = arithmetic.multiply(result, logarithms.exponential(coefficient))
            case ((integer, 1),):
                result = arithmetic.multiply(result, power(arithmetic, fmpq(integer), coefficient))
            case _:
                raise Unsure
    return result


VALUES = {"log": log, "exp": exp}
SLOPES = {"log": lambda duals, value, a: (duals.divide(ONE, a),), "exp": lambda duals, value, a: (value,)}

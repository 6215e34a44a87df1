"""Exact at whole numbers, and for binomial coefficients with a whole lower entry. Otherwise a ball."""

from __future__ import annotations

from flint import arb, fmpq, fmpz

from symvet.evaluate.arithmetic import ONE, ZERO, Arithmetic, Value
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.theories.precision import precision

MOST_FACTORS = 10_000


def _whole(a: Value) -> int | None:
    return int(a.p) if isinstance(a, fmpq) and a.q == 1 else None


def _is_pole(a: Value) -> bool:
    return (n := _whole(a)) is not None and n <= 0


def _regular(arithmetic: Arithmetic, a: Value) -> arb:
    """A ball around `a` that holds no pole."""
    if _is_pole(a):
        raise Undefined
    ball = arithmetic.ball(a)
    if not ball > 0 and ball.contains_integer():
        raise Unsure
    return ball


def gamma(arithmetic: Arithmetic, a: Value) -> Value:
    if (n := _whole(a)) is not None and 0 < n <= MOST_FACTORS:
        return fmpq(fmpz.fac_ui(n - 1))
    with precision(arithmetic.bits):
        return _regular(arithmetic, a).gamma()


def digamma(arithmetic: Arithmetic, a: Value) -> Value:
    with precision(arithmetic.bits):
        return _regular(arithmetic, a).digamma()


def factorial(arithmetic: Arithmetic, a: Value) -> Value:
    return gamma(arithmetic, arithmetic.add(a, ONE))


def beta(arithmetic: Arithmetic, a: Value, b: Value) -> Value:
    return _over(arithmetic, arithmetic.multiply(gamma(arithmetic, a), gamma(arithmetic, b)), arithmetic.add(a, b))


def _over(arithmetic: Arithmetic, above: Value, *below: Value) -> Value:
    """`above` over the gamma function at each of `below`, which is 0 at a pole."""
    if any(map(_is_pole, below)):
        return ZERO
    for a in below:
        above = arithmetic.divide(above, gamma(arithmetic, a))
    return above


def binomial(arithmetic: Arithmetic, n: Value, k: Value, is_constant: bool = True) -> Value:
    """If k `is_constant` as it is written, and a natural number, then n may be a negative integer too."""
    count = _whole(k)
    if count is None or not 0 <= count <= MOST_FACTORS:
        if count is None and is_constant and not isinstance(k, fmpq) and arithmetic.ball(k).contains_integer():
            raise Unsure
        below = arithmetic.add(k, ONE), arithmetic.add(arithmetic.subtract(n, k), ONE)
        return _over(arithmetic, factorial(arithmetic, n), *below)
    if not is_constant and not isinstance(n, fmpq):
        _regular(arithmetic, arithmetic.add(n, ONE))
    elif not is_constant and _is_pole(arithmetic.add(n, ONE)):
        raise Undefined
    found: Value = ONE
    for at in range(count):
        found = arithmetic.multiply(found, arithmetic.divide(arithmetic.subtract(n, fmpq(at)), fmpq(at + 1)))
    return found


VALUES = {"Gamma": gamma, "Beta": beta, "digamma": digamma, "factorial": factorial, "binomial": binomial}
SLOPES = {
    "Gamma": lambda duals, value, a: (duals.multiply(value, duals.applied("digamma", a)),),
    "factorial": lambda duals, value, a: (duals.multiply(value, duals.applied("digamma", duals.add(a, ONE))),),
    "Beta": lambda duals, value, a, b: tuple(
        duals.multiply(value, duals.subtract(duals.applied("digamma", own), duals.applied("digamma", duals.add(a, b))))
        for own in (a, b)
    ),
}

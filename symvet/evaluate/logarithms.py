"""Exact forms for logs and exponentials of rationals: rational combinations of e^r times powers of logs of integers.

The integers are split into primes as far as that is cheap, so log 4 - 2 log 2 cancels. Only cancellation is relied
on: a form that does not cancel gets its sign from a ball.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from symvet.evaluate.doubt import Unsure

MAX_TERMS = 400
MAX_BITS = 4096
FACTORED_BITS = 64
SMALL_PRIMES = tuple(n for n in range(2, 1000) if fmpz(n).is_prime())

Monomial: TypeAlias = "tuple[fmpq, frozenset[tuple[int, int]]]"
"""r, and each integer with the power of its log."""

UNIT: Monomial = (fmpq(0), frozenset())


@dataclass(frozen=True)
class Form:
    terms: dict[Monomial, fmpq]

    def ball(self) -> arb:
        total = arb(0)
        for (rate, logs), coefficient in self.terms.items():
            part = arb(coefficient) * arb(rate).exp()
            for integer, power in logs:
                part *= arb(integer).log() ** power
            total += part
        return total


Symbolic: TypeAlias = "fmpq | Form"


def terms(number: Symbolic) -> dict[Monomial, fmpq]:
    return number.terms if isinstance(number, Form) else {UNIT: number}


def _collected(parts: Iterable[tuple[Monomial, fmpq]]) -> Symbolic:
    sums: dict[Monomial, fmpq] = {}
    for monomial, coefficient in parts:
        sums[monomial] = sums.get(monomial, 0) + coefficient
    kept = {monomial: coefficient for monomial, coefficient in sums.items() if coefficient != 0}
    if len(kept) > MAX_TERMS or any(max(c.height_bits(), m[0].height_bits()) > MAX_BITS for m, c in kept.items()):
        raise Unsure
    return Form(kept) if kept.keys() - {UNIT} else kept.get(UNIT, fmpq(0))


def _times(a: Monomial, b: Monomial, power: int = 1) -> Monomial:
    logs = Counter(dict(a[1]))
    logs.update({integer: power * count for integer, count in b[1]})
    return a[0] + power * b[0], frozenset(item for item in logs.items() if item[1])


def add(a: Symbolic, b: Symbolic) -> Symbolic:
    return _collected([*terms(a).items(), *terms(b).items()])


def multiply(a: Symbolic, b: Symbolic) -> Symbolic:
    if len(terms(a)) * len(terms(b)) > 4 * MAX_TERMS:
        raise Unsure
    return _collected((_times(m, n), c * d) for m, c in terms(a).items() for n, d in terms(b).items())


def divide(a: Symbolic, b: Form) -> Symbolic:
    """a/b for b that is not 0, if b has one term or a is a rational multiple of it."""
    (monomial, coefficient), *others = b.terms.items()
    if not others:
        return _collected((_times(m, monomial, -1), c / coefficient) for m, c in terms(a).items())
    ratio = terms(a).get(monomial, fmpq(0)) / coefficient
    if terms(multiply(ratio, b)) != terms(a):
        raise Unsure
    return ratio


def exponential(rate: fmpq) -> Symbolic:
    return _collected([((rate, frozenset()), fmpq(1))])


def logarithm(number: Symbolic) -> Symbolic:
    """The log of a positive c e^r."""
    ((rate, logs), coefficient), *others = terms(number).items()
    if logs or others or coefficient.height_bits() > MAX_BITS:
        raise Unsure
    powers = [*_factors(coefficient.p), *((integer, -power) for integer, power in _factors(coefficient.q))]
    return _collected([(UNIT, rate), *(((fmpq(0), frozenset({(n, 1)})), fmpq(power)) for n, power in powers)])


def _factors(number: fmpz) -> Iterable[tuple[int, int]]:
    rest, found = int(number), Counter[int]()
    for prime in SMALL_PRIMES if rest.bit_length() > FACTORED_BITS else ():
        while rest % prime == 0:
            rest //= prime
            found[prime] += 1
    if rest.bit_length() > FACTORED_BITS:
        return [*found.items(), (rest, 1)]
    return [*found.items(), *((int(prime), int(power)) for prime, power in fmpz(rest).factor())]

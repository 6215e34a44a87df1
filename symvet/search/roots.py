"""The real roots of a polynomial as exact numbers, each irrational one between two short decimals."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq_poly

from symvet.kernel.numbers import Algebraic, Real
from symvet.search.ring import Rational, fraction

_Ends = tuple[Fraction, Fraction]


def real_roots(coefficients: Iterable[Rational]) -> list[tuple[Fraction, Real]]:
    """The roots in order, each after a rational that is very near it. The constant term comes first."""
    found: list[tuple[Fraction, Real]] = []
    for factor, _ in fmpq_poly(list(coefficients)).numer().factor()[1]:
        whole = tuple(map(int, factor.coeffs()))
        if len(whole) == 2:
            found.append((root := Fraction(-whole[0], whole[1]), root))
            continue
        enclosures = [_ends(root.real) for root, _ in factor.complex_roots() if root.imag.is_zero()]
        found += [((ends[0] + ends[1]) / 2, Algebraic(whole, *_short(ends, enclosures))) for ends in enclosures]
    return sorted(found, key=lambda pair: pair[0])


def _ends(ball: Any) -> _Ends:
    middle, radius = (fraction(part.fmpq()) for part in (ball.mid(), ball.rad()))
    return middle - radius, middle + radius


def _short(own: _Ends, enclosures: Sequence[_Ends]) -> _Ends:
    """Decimals around one of some disjoint enclosures, that take in no other."""
    units = (Fraction(1, 10**digits) for digits in itertools.count(2))
    wider = ((math.floor(own[0] / unit) * unit, math.ceil(own[1] / unit) * unit) for unit in units)
    return next(ends for ends in wider if sum(ends[0] <= high and low <= ends[1] for low, high in enclosures) == 1)

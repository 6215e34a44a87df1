"""Where on the real line some polynomials in one variable have given signs, and simple rationals there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, TypeAlias

from flint import fmpq

from symvet.kernel.signs import sign_of
from symvet.search.ring import Rational

Univariate: TypeAlias = Any
Piece: TypeAlias = tuple[Rational | None, Rational | None]
"""An open interval, with None for an infinite end, or a single point if the ends are equal."""


def roots(polynomials: Iterable[Univariate]) -> list[tuple[Rational, Rational]]:
    """The real roots in order: a rational one twice over, and an irrational one between two close rationals."""
    found = set()
    for polynomial in polynomials:
        for factor, _ in polynomial.factor()[1] if polynomial.degree() > 1 else [(polynomial, 1)]:
            if factor.degree() == 1:
                root = -factor[0] / factor[1]
                found.add(((int(root.p), int(root.q)),) * 2)
            elif factor.degree() > 1:
                balls = (z.real for z, _ in factor.complex_roots() if z.imag.is_zero())
                found.update((_dyadic(ball.lower()), _dyadic(ball.upper())) for ball in balls)
    return sorted((fmpq(*low), fmpq(*high)) for low, high in found)


def _dyadic(ball: Any) -> tuple[int, int]:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return (mantissa << exponent, 1) if exponent >= 0 else (mantissa, 1 << -exponent)


def feasible(constraints: Sequence[tuple[Univariate, int]]) -> list[Piece]:
    pieces: list[Piece] = []
    last = None
    for low, high in roots(polynomial for polynomial, _ in constraints):
        if last is None or last < low:
            pieces.append((last, low))
        if low == high:
            pieces.append((low, low))
        last = high if last is None else max(last, high)
    pieces.append((last, None))
    probes = ((piece, along(piece, fmpq(1, 2))) for piece in pieces)
    return [piece for piece, x in probes if all(sign_of(polynomial(x)) & signs for polynomial, signs in constraints)]


def along(piece: Piece, share: Rational) -> Rational:
    """The point of `piece` that corresponds to `share` in (0, 1)."""
    low, high = piece
    if low is not None and high is not None:
        return low + (high - low) * share
    if low is not None:
        return low + share / (1 - share) * max(1, abs(low))
    if high is not None:
        return high - (1 - share) / share * max(1, abs(high))
    return share / (1 - share) - (1 - share) / share


def simplest(piece: Piece) -> Rational:
    """The rational with the least denominator and numerator in `piece`, by continued fractions."""
    low, high = piece
    if low is not None and low == high:
        return low
    if low is None or low < 0:
        return fmpq(0) if high is None or high > 0 else -simplest((-high, None if low is None else -low))
    whole = low.floor()
    if high is None or whole + 1 < high:
        return fmpq(whole + 1)
    return whole + 1 / simplest((1 / (high - whole), None if low == whole else 1 / (low - whole)))


def height(value: Rational) -> int:
    return abs(int(value.p)) + int(value.q)


def plainest(pieces: Sequence[Piece]) -> Rational:
    """The simplest value, from the interior if there is one."""
    interior = [piece for piece in pieces if piece[0] is None or piece[0] != piece[1]]
    return min(map(simplest, interior or pieces), key=lambda value: (height(value), value < 0))


def near(piece: Piece, slot: int, slots: int) -> Rational:
    """A simple rational in one of `slots` equal parts of `piece`."""
    ends = [fmpq(4 * slot + quarter, 4 * slots) for quarter in (1, 3)]
    return simplest((along(piece, ends[0]), along(piece, ends[1])))


def somewhere(pieces: Sequence[Piece], random: Random) -> Rational:
    """A random value: often simple, and now and then near an end or on the boundary."""
    piece = random.choices(pieces, [1 if low is not None and low == high else 5 for low, high in pieces])[0]
    if random.random() < 0.2:
        slots = random.choice((16, 100, 10_000))
        return near(piece, random.choice((0, slots - 1)), slots)
    slots = random.choice((1, 3, 5, 8))
    return near(piece, random.randrange(slots), slots)

"""The value of a series at a point: its first terms, and then hypergeometric series, which Arb sums with a bound.

From some index on, the term is a sum of pieces p(j) z^j (a_1)_j ... (a_m)_j/((b_1)_j ... (b_n)_j), for j = 0, 1, ...
and rising factorials (a)_j. Every parameter is a value. Nothing is shared with the table of closed forms.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq, fmpq_poly

from symvet.document.binding import depends
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Mul, Neg, Pow, Term, Var
from symvet.evaluate.arithmetic import MINUS_ONE, ONE, ZERO, Value, is_zero
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope
from symvet.theories.logs import value as logs
from symvet.theories.precision import precision

_HEADS = (0, 2, 8, 32)
"""How many terms are added up first, in the order tried."""
_MOST_PIECES = 32
_LARGEST = 10_000
"""Of a parameter or a ratio. Arb's work grows with them."""


class _Early(Unsure):
    """A pole or a zero lies at or after the start."""


class _Piece(NamedTuple):
    scale: Value
    polynomial: fmpq_poly
    ratio: Value = ONE
    upper: tuple[fmpq, ...] = ()
    lower: tuple[fmpq, ...] = ()


_UNIT = fmpq_poly([1])


def series(point: Interpreter, big: Bind, scope: Scope) -> Value:
    first = point.whole(big.first, scope)
    for count in _HEADS:
        head = point.total((big.body, scope.with_indices(big.indices, (first + at,))) for at in range(count))
        with suppress(_Early):
            start = scope.with_indices(big.indices, (first + count,))
            point.value(big.body, start)
            return point.arithmetic.add(head, _Tail(point, big.indices[0], start).total(scope.plain(big.body)))
    raise Unsure


def _is_pole(a: fmpq) -> bool:
    return bool(a.q == 1 and a <= 0)


class _Tail:
    """The terms from the index of the scope `start` on."""

    def __init__(self, point: Interpreter, index: Var, start: Scope) -> None:
        self.point, self.index, self.start, self.arithmetic = point, index, start, point.arithmetic

    def total(self, body: Term) -> Value:
        pieces = [piece for piece in self._pieces(body) if self._counts(piece)]
        rational = [p for p in pieces if self._as_fraction(p) is not None]
        values = [self._summed(piece) for piece in pieces if piece not in rational]
        values += [self._of_fractions(rational)] if rational else []
        if diverging := sum(value is None for value in values):
            raise Undefined if diverging == 1 else Unsure
        return reduce(self.arithmetic.add, values, ZERO)

    def _counts(self, piece: _Piece) -> bool:
        return bool(piece.polynomial) and not is_zero(piece.scale)

    # Pieces

    def _pieces(self, term: Term) -> list[_Piece]:
        arithmetic = self.arithmetic
        if not depends(term, self.index):
            return [self._plain(self.point.value(term, self.start))]
        match term:
            case Bracket(inner):
                return self._pieces(inner)
            case Var():
                return [_Piece(ONE, fmpq_poly([self.point.value(term, self.start), 1]))]
            case Add(terms):
                pieces = [piece for own in terms for piece in self._pieces(own)]
                plain = [piece for piece in pieces if piece == _Piece(ONE, piece.polynomial)]
                merged = [_Piece(ONE, sum(piece.polynomial for piece in plain))] if plain else []
                return merged + [piece for piece in pieces if piece not in plain]
            case Neg(operand):
                return self._product([self._plain(MINUS_ONE)], self._pieces(operand))
            case Mul(factors):
                return reduce(self._product, map(self._pieces, factors))
            case Div(above, below):
                return self._product(self._pieces(above), self._inverse(below))
            case Pow(base, exponent) if not depends(base, self.index):
                slope, number = self._line(exponent)[1], self.point.value(base, self.start)
                if not self.point.is_integer(exponent, self.start):
                    ratio = logs.power(arithmetic, number, slope)
                elif not isinstance(slope, fmpq):
                    raise Unsure
                else:
                    ratio = arithmetic.whole_power(number, int(slope.p))
                return [_Piece(self.point.value(term, self.start), _UNIT, ratio)]
            case Pow(base, exponent) if not depends(exponent, self.index):
                is_whole = self.point.is_integer(exponent, self.start)
                if is_whole and abs(count := self.point.whole(exponent, self.start)) <= _MOST_PIECES:
                    factor = self._pieces(base) if count >= 0 else self._inverse(base)
                    return reduce(self._product, [factor] * abs(count), [self._plain(ONE)])
            case Apply("exp", (argument,)):
                ratio = logs.exp(arithmetic, self._line(argument)[1])
                return [_Piece(self.point.value(term, self.start), _UNIT, ratio)]
            case Apply("Gamma", (t,)):
                return self._gammas(term, [t], [])
            case Apply("factorial", (t,)):
                return self._gammas(term, [t + 1], [])
            case Apply("binomial", (s, t)):
                return self._gammas(term, [s + 1], [t + 1, s + Neg(t) + 1])
            case Apply("Beta", (s, t)):
                return self._gammas(term, [s, t], [s + t])
        raise Unsure

    def _plain(self, value: Value) -> _Piece:
        return _Piece(ONE, fmpq_poly([value])) if isinstance(value, fmpq) else _Piece(value, _UNIT)

    def _line(self, term: Term) -> tuple[Value, Value]:
        """The value at the start and the slope of a linear term."""
        pieces = self._pieces(term)
        if any(piece[2:] != (ONE, (), ()) or piece.polynomial.degree() > 1 for piece in pieces):
            raise Unsure
        slopes = (self.arithmetic.multiply(piece.scale, piece.polynomial[1]) for piece in pieces)
        return self.point.value(term, self.start), reduce(self.arithmetic.add, slopes, ZERO)

    def _gammas(self, term: Term, above: Sequence[Term], below: Sequence[Term]) -> list[_Piece]:
        """Over Gamma(c), Gamma(c + s j) is s^(s j) times each ((c + i)/s)_j, and Gamma(c - j) is (-1)^j/(1 - c)_j."""
        sides, ratio, scale = ([], []), ONE, self.point.value(term, self.start)  # type: ignore[var-annotated]
        for argument, side in (*((t, 0) for t in above), *((t, 1) for t in below)):
            c, s = self._line(argument)
            if not (isinstance(c, fmpq) and isinstance(s, fmpq) and s.q == 1 and -1 <= s <= 8):
                raise Unsure
            if s < 0 and side == 0 and c.q == 1:
                raise Undefined
            if s > 0 and _is_pole(c):
                raise _Early
            count = int(s.p)
            sides[side if count > 0 else 1 - side].extend([1 - c] if count < 0 else ((c + i) / s for i in range(count)))
            ratio *= (s**count if count else ONE) ** (1 - 2 * side)
        return [_Piece(scale, _UNIT, ratio, *map(tuple, sides))]

    def _product(self, lefts: list[_Piece], rights: list[_Piece]) -> list[_Piece]:
        if len(lefts) * len(rights) > _MOST_PIECES:
            raise Unsure
        times = self.arithmetic.multiply
        return [
            _Piece(times(a[0], b[0]), a[1] * b[1], times(a[2], b[2]), a.upper + b.upper, a.lower + b.lower)
            for a in lefts
            for b in rights
        ]

    def _inverse(self, term: Term) -> list[_Piece]:
        """1/(j + c) = (c)_j/(c (c + 1)_j)."""
        (scale, polynomial, ratio, upper, lower), *others = self._pieces(term)
        roots = [-root for root, count in (polynomial.roots() if polynomial else ()) for _ in range(count)]
        if others or len(roots) != polynomial.degree():
            raise Unsure
        if any(map(_is_pole, (*roots, *upper))):
            raise Undefined
        scale, ratio = (self.arithmetic.divide(ONE, value) for value in (scale, ratio))
        return [_Piece(scale, _UNIT / polynomial(0), ratio, (*lower, *roots), (*upper, *(c + 1 for c in roots)))]

    # Sums. None is a series that diverges

    def _summed(self, piece: _Piece) -> Value | None:
        """p(j) is the sum of d_i binomial(j, i), and the terms times one of those are again hypergeometric."""
        arithmetic, (scale, polynomial, z, upper, lower) = self.arithmetic, piece
        excess = len(upper) - len(lower)
        if not any(map(_is_pole, upper)) and not is_zero(z) and excess >= 0:
            size = 1 if excess else arithmetic.compare(arithmetic.absolute(z), ONE)
            order = polynomial.degree() + sum(upper) - sum(lower)
            if size > 0 or (size == 0 and order >= (-1 if arithmetic.sign(z) > 0 else 0)):
                return None
        if any(abs(a) > _LARGEST for a in (*upper, *lower)) or not abs(arithmetic.ball(z)) < _LARGEST:
            raise Unsure
        differences, total, factor = [polynomial(j) for j in range(polynomial.degree() + 1)], ZERO, scale
        for i in range(len(differences)):
            if differences[0] and not is_zero(factor):
                rest = self._hypergeometric([fmpq(i + 1), *(a + i for a in upper)], [b + i for b in lower], z)
                total = arithmetic.add(total, arithmetic.multiply(factor, arithmetic.multiply(differences[0], rest)))
            differences = [b - a for a, b in pairwise(differences)]
            step = math.prod((a + i for a in upper), start=ONE) / math.prod((b + i for b in lower), start=ONE)
            factor = arithmetic.multiply(factor, arithmetic.multiply(step, z))
        return total

    def _hypergeometric(self, upper: list[fmpq], lower: list[fmpq], z: Value) -> Value:
        arithmetic = self.arithmetic
        for b in [b for b in lower if b in upper]:
            if b in upper:
                upper.remove(b)
                lower.remove(b)
        if not lower and len(upper) == 1 and upper[0].q == 1:
            return arithmetic.whole_power(arithmetic.subtract(ONE, z), -int(upper[0].p))
        if not lower and not upper:
            return logs.exp(arithmetic, z)
        with precision(arithmetic.bits):
            found = arithmetic.ball(z).hypgeom([arb(a) for a in upper], [arb(b) for b in lower])
        if not found.is_finite():
            raise Unsure
        return found

    def _as_fraction(self, piece: _Piece) -> tuple[fmpq_poly, fmpq_poly] | None:
        """The piece as a quotient of polynomials in j, if it is one with rational coefficients."""
        if not (isinstance(piece.scale, fmpq) and isinstance(piece.ratio, fmpq) and piece.ratio == 1):
            return None
        sides, lower = [piece.polynomial * piece.scale, _UNIT], list(piece.lower)
        for a in piece.upper:
            b = next((b for b in lower if (a - b).q == 1 and abs(a - b) <= _MOST_PIECES), None)
            if b is None or _is_pole(a):
                return None
            lower.remove(b)
            for step in range(abs(int((a - b).p))):
                sides[a < b] *= fmpq_poly([1, 1 / (min(a, b) + step)])
        return None if lower else (sides[0], sides[1])

    def _of_fractions(self, pieces: list[_Piece]) -> Value | None:
        """By partial fractions: the sum of 1/(j + c)^s is Hurwitz's zeta, and for s = 1 it counts as -psi(c)."""
        above, below = fmpq_poly(), _UNIT
        for p, q in filter(None, map(self._as_fraction, pieces)):
            above, below = above * q + p * below, below * q
        if above and above.degree() > below.degree() - 2:
            return None
        total = ZERO
        for root, count in below.roots():
            near = fmpq_poly([root, 1])
            top, bottom = above(near), below(near).right_shift(count)
            for order in range(count, 0, -1):
                share = top[0] / bottom[0]
                top = (top - bottom * share).right_shift(1)
                self.arithmetic.approximated = True
                with precision(self.arithmetic.bits):
                    value = arb(order).zeta(arb(-root)) if order > 1 else -arb(-root).digamma()
                total = self.arithmetic.add(total, self.arithmetic.multiply(share, value))
        return total

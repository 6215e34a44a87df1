"""Real algebraic numbers, exactly.

An irrational one is r(θ), where θ is a real root of an irreducible integer polynomial f, and r is a rational polynomial
that is not constant and has lower degree than f. So it is never 0, and its sign shows in a tight enough ball. Numbers
over one θ are added and multiplied modulo f. For others a resultant gives a polynomial that has the result as a root,
and balls tell which root it is. Whatever is past the limits raises `Unsure`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, arb_poly, fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from symvet.evaluate.doubt import Unsure
from symvet.kernel.numbers import Algebraic
from symvet.theories.precision import precision

MAX_DEGREE = 128
MAX_BITS = 1 << 16
"""The most that a polynomial's degree times the bits of its largest coefficient, or of its roots' balls, may be."""

PRECISIONS = (64, 256, 1024, 4096, 16384)
PLANE = fmpq_mpoly_ctx.get(("x", "y"))
X, Y = PLANE.gens()
IDENTITY = fmpq_poly([0, 1])


@dataclass(frozen=True)
class Root:
    """`residue` at the real root of the irreducible `modulus` that has `rank` real roots below it."""

    modulus: fmpq_poly
    rank: int
    residue: fmpq_poly

    def shares_field(self, other: Root) -> bool:
        return self.rank == other.rank and bool(self.modulus == other.modulus)

    def at(self, residue: fmpq_poly) -> Exact:
        residue = _bounded(residue % self.modulus)
        return Root(self.modulus, self.rank, residue) if residue.degree() > 0 else residue[0]


Exact: TypeAlias = "fmpq | Root"


def ball(number: Exact, bits: int) -> arb:
    with precision(bits):
        if not isinstance(number, Root):
            return arb(number)
        return arb_poly(number.residue)(_real_roots(number.modulus, bits)[number.rank])


def sign(number: Exact) -> int:
    if not isinstance(number, Root):
        return int(number > 0) - int(number < 0)
    for bits in PRECISIONS:
        enclosure = ball(number, bits)
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
    raise Unsure


def add(a: Root, b: Exact, degree: int) -> Exact:
    """a + b, if no resultant past `degree` is needed."""
    if not isinstance(b, Root):
        return a.at(a.residue + b)
    if a.shares_field(b):
        return a.at(a.residue + b.residue)
    f, g = _minimal_pair(a, b, degree)
    return _identified(_eliminated(f, _composed(g, X - Y)), lambda bits: ball(a, bits) + ball(b, bits))


def multiply(a: Root, b: Exact, degree: int) -> Exact:
    if not isinstance(b, Root):
        return a.at(a.residue * b)
    if a.shares_field(b):
        return a.at(a.residue * b.residue)
    f, g = _minimal_pair(a, b, degree)
    scaled = PLANE.from_dict({(k, g.degree() - k): c for k, c in enumerate(g.coeffs())})
    return _identified(_eliminated(f, scaled), lambda bits: ball(a, bits) * ball(b, bits))


def inverse(a: Root) -> Exact:
    _affordable(a)
    unit, cofactor, _ = a.residue.xgcd(a.modulus)
    return a.at(cofactor / unit[0])


def radical(a: Exact, index: int, degree: int) -> Exact:
    """The positive `index`-th root of a positive number."""
    if index > MAX_BITS:
        raise Unsure
    if not isinstance(a, Root) and (guess := fmpq(a.p.root(index), a.q.root(index))) ** index == a:
        return guess
    f = minimal(a)
    if f.degree() * index > degree:
        raise Unsure
    return _identified(f(IDENTITY**index), lambda bits: ball(a, bits).root(index))


def minimal(a: Exact) -> fmpq_poly:
    """The irreducible polynomial of which `a` is a root. The characteristic polynomial is a power of it."""
    if not isinstance(a, Root):
        return IDENTITY - a
    if a.residue == IDENTITY:
        return a.modulus
    _affordable(a)
    characteristic = _eliminated(a.modulus, X - _composed(a.residue, Y))
    return characteristic // characteristic.gcd(characteristic.derivative())


def isolated(number: Algebraic) -> Exact:
    """The root that `number` describes, if its interval holds exactly one."""
    low, high = (fmpq(end.numerator, end.denominator) for end in (number.low, number.high))
    found = [root for root in _roots(fmpq_poly(list(number.coefficients))) if _is_between(root, low, high)]
    if len(found) != 1:
        raise Unsure
    return found[0]


def described(number: Root) -> Algebraic:
    """`number` by its minimal polynomial, and an interval with few digits that holds no other root."""
    f = fmpq_poly(minimal(number).numer())
    roots = list(_roots(f))
    for places in (3, 6, 12, 24, 48, 96, 192):
        scale = 10**places
        with precision(PRECISIONS[2]):
            steps = (ball(number, PRECISIONS[2]) * scale).floor().unique_fmpz()
        if steps is not None and sum(_is_between(r, fmpq(steps, scale), fmpq(steps + 1, scale)) for r in roots) == 1:
            low = Fraction(int(steps), scale)
            return Algebraic(tuple(map(int, f.numer().coeffs())), low, low + Fraction(1, scale))
    raise Unsure


def _is_between(root: Exact, low: fmpq, high: fmpq) -> bool:
    if isinstance(root, Root):
        return sign(root.at(root.residue - low)) > 0 > sign(root.at(root.residue - high))
    return bool(low <= root <= high)


def _bits(f: fmpq_poly) -> int:
    return int(max(f.numer().height_bits(), f.denom().bit_length()))


def _bounded(f: fmpq_poly) -> fmpq_poly:
    if f.degree() > MAX_DEGREE or f.degree() * _bits(f) > MAX_BITS:
        raise Unsure
    return f


def _affordable(a: Root) -> None:
    if a.modulus.degree() ** 2 * (_bits(a.residue) + _bits(a.modulus)) > 4 * MAX_BITS:
        raise Unsure


def _minimal_pair(a: Root, b: Root, degree: int) -> tuple[fmpq_poly, fmpq_poly]:
    f, g = minimal(a), minimal(b)
    m, n = f.degree(), g.degree()
    if m * n > degree or m * n * (m * _bits(g) + n * _bits(f)) > MAX_BITS:
        raise Unsure
    return f, g


def _composed(f: fmpq_poly, inner: Any) -> Any:
    total = PLANE.constant(0)
    for coefficient in reversed(f.coeffs()):
        total = total * inner + coefficient
    return total


def _eliminated(f: fmpq_poly, relation: Any) -> fmpq_poly:
    """A polynomial in x that is 0 wherever f(y) and relation(x, y) both are."""
    terms = _composed(f, Y).resultant(relation, "y").to_dict()
    return fmpq_poly([terms.get((k, 0), 0) for k in range(1 + max(int(power) for power, _ in terms))])


def _roots(f: fmpq_poly) -> Iterator[Exact]:
    """Each real root once."""
    for factor, _ in _bounded(f).numer().factor()[1]:
        modulus = fmpq_poly(factor)
        if modulus.degree() == 1:
            yield -modulus[0] / modulus[1]
        else:
            yield from (Root(modulus, rank, IDENTITY) for rank in range(len(_real_roots(modulus, PRECISIONS[0]))))


def _identified(f: fmpq_poly, enclosure: Callable[[int], arb]) -> Exact:
    """The real root of f that lies in every `enclosure`."""
    candidates = list(_roots(f))
    for bits in PRECISIONS:
        with precision(bits):
            target = enclosure(bits)
        if target.is_finite():
            candidates = [root for root in candidates if ball(root, bits).overlaps(target)]
            if len(candidates) == 1:
                return candidates[0]
    raise Unsure


def _real_roots(modulus: fmpq_poly, bits: int) -> tuple[arb, ...]:
    return _isolate(tuple(map(int, modulus.numer().coeffs())), min(bits, MAX_BITS // modulus.degree()))


@lru_cache(maxsize=256)
def _isolate(coefficients: tuple[int, ...], bits: int) -> tuple[arb, ...]:
    """Arb gives disjoint balls for the real roots in ascending order, with imaginary parts that are exactly 0."""
    with precision(bits):
        return tuple(root.real for root, _ in fmpz_poly(list(coefficients)).complex_roots() if root.imag.is_zero())

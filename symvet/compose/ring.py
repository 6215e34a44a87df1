"""Terms as quotients of polynomials in their leaves: the names, probabilities, functions, sums and symbolic powers.

P(~a|b) is 1 - P(a|b). A definition is a leaf unless the ring `opens` it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symvet.compose.desk import Stuck
from symvet.document.binding import opened, substitute, unfolded
from symvet.document.events import Both, Complement, Event, Outcome, Probability
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    Use,
    Var,
    bare,
    term,
    total,
)
from symvet.document.tree import Node, rewrite
from symvet.search.ring import fraction
from symvet.tidy.comparisons import monomial
from symvet.tidy.powers import Leaves, is_symbolic_power, merged_powers, split_powers

_MOST_LEAVES, _MOST_TERMS, _HIGHEST, _HIGHEST_DEGREE = 40, 1_500, 24, 100
_POLYNOMIALS = fmpq_mpoly_ctx.get(("x", _MOST_LEAVES), "deglex")


@dataclass(frozen=True)
class Ratio:
    """In lowest terms, with a monic denominator."""

    above: Any
    below: Any

    @staticmethod
    def of(above: Any, below: Any) -> Ratio:
        if below.is_zero() or max(len(above), len(below)) > _MOST_TERMS:
            raise Stuck
        if max(above.total_degree(), below.total_degree()) > _HIGHEST_DEGREE:
            raise Stuck
        common = below if below.is_constant() else above.gcd(below)
        above, below = above / common, below / common
        return Ratio(above / below.leading_coefficient(), below / below.leading_coefficient())

    @staticmethod
    def number(value: Fraction | int) -> Ratio:
        return Ratio(_POLYNOMIALS.constant(fmpq(value.numerator, value.denominator)), _POLYNOMIALS.constant(1))

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.above * other.below + other.above * self.below, self.below * other.below)

    def __neg__(self) -> Ratio:
        return Ratio(-self.above, self.below)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.above * other.above, self.below * other.below)

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio.of(self.above * other.below, self.below * other.above)

    def __pow__(self, exponent: int) -> Ratio:
        if abs(exponent) > _HIGHEST:
            raise Stuck
        found = Ratio.number(1)
        for _ in range(abs(exponent)):
            found = found * self if exponent > 0 else found / self
        return found

    @property
    def constant(self) -> Fraction | None:
        if not (self.above.is_constant() and self.below.is_constant()):
            return None
        return Fraction(0) if self.above.is_zero() else fraction(self.above.leading_coefficient())

    def multiple_of(self, other: Ratio) -> Fraction | None:
        """The number other than 0 by which the two differ."""
        if self.below != other.below or len(self.above) != len(other.above) or self.above.is_zero():
            return None
        times = self.above.leading_coefficient() / other.above.leading_coefficient()
        return fraction(times) if self.above == other.above * times else None

    @property
    def places(self) -> frozenset[int]:
        """Those of the leaves on which it depends."""
        return frozenset(at for part in (self.above, self.below) for at, k in enumerate(part.degrees()) if k > 0)

    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        (top, tops), (bottom, bottoms) = self.above.factor(), self.below.factor()
        powers = [*tops, *((factor, -power) for factor, power in bottoms)]
        return fraction(top / bottom), [(whole(factor), int(power)) for factor, power in powers]

    def coefficients(self, at: int) -> list[Ratio]:
        """Of the powers of a leaf that is not in the denominator, from the constant up. Otherwise none."""
        if self.below.degrees()[at] > 0:
            return []
        found: list[dict[tuple[int, ...], Any]] = [{} for _ in range(max(0, self.above.degrees()[at]) + 1)]
        for powers, coefficient in self.above.terms():
            found[powers[at]][(*powers[:at], 0, *powers[at + 1 :])] = coefficient
        return [Ratio.of(_POLYNOMIALS.from_dict(part), self.below) for part in found]


def whole(polynomial: Any) -> Ratio:
    return Ratio(polynomial, _POLYNOMIALS.constant(1))


def atoms(event: Event | None) -> tuple[Event, ...]:
    """The parts of a conjunction."""
    if isinstance(event, Both):
        return tuple(atom for part in event.parts for atom in atoms(part))
    return () if event is None else (event,)


def unspelt(event: Event) -> Event:
    """The same event, however it is printed."""

    def rule(node: Node) -> Node:
        match node:
            case Outcome(name, index, Number("0")):
                return Complement(Outcome(name, index))
            case Outcome(name, index, value):
                return Outcome(name, index, None if value == Number("1") else value)
        return node

    return rewrite(event, rule)


class Ring:
    """With a `shift` k, the leaf of x^n is x^(n - k): so many factors are split off."""

    def __init__(self, opens: bool = False, shift: int = 0) -> None:
        self.opens, self.shift = opens, shift
        self.leaves: list[Term] = []
        self._places: dict[Hashable, int] = {}
        self._values: dict[Term, Ratio] = {}
        self._is_closed = False

    def of(self, written: Term) -> Ratio:
        if written not in self._values:
            self._values[written] = self._value(written)
        return self._values[written]

    def known(self, written: Term) -> Ratio | None:
        """The value of a term that has no new leaves."""
        self._is_closed = True
        try:
            return self.of(written)
        except Stuck:
            return None
        finally:
            self._is_closed = False

    def _value(self, written: Term) -> Ratio:
        match written:
            case Number():
                return Ratio.number(written.value)
            case Bracket(inner):
                return self.of(inner)
            case Neg(operand):
                return -self.of(operand)
            case Add(terms):
                return sum(map(self.of, terms), Ratio.number(0))
            case Mul(factors):
                return self._product((factor, 1) for factor in factors)
            case Div(numerator, denominator):
                return self.of(numerator) / self.of(denominator)
            case Use() if self.opens:
                return self.of(opened(written))
            case Pow(base, exponent) if not is_symbolic_power(written):
                times = self.of(exponent).constant
                if times is not None and times.denominator == 1:
                    return self.of(base) ** int(times)
            case Pow():
                return self._power(written)
            case Probability(event, given, letter):
                parts, conditions = ([*map(unspelt, atoms(part))] for part in (event, given))
                if len(parts) == 1 and isinstance(parts[0], Complement):
                    plain = event.operand if isinstance(event, Complement) else parts[0].operand
                    return Ratio.number(1) - self.of(Probability(plain, given, letter))
                return self._leaf((frozenset(parts), frozenset(conditions)), written)
            case Apply(function, arguments):
                return self._leaf((function, *map(self._key, arguments)), written)
            case Bind(operation, (index,), first, last, body, None) if index.kind == "index":
                renamed = substitute(body, {index: Var("#", "index")})
                return self._leaf((operation, self._key(first), self._key(last), bare(renamed)), written)
        return self._leaf(written, written)

    def _key(self, written: Term) -> str:
        value = self.of(written)
        return f"{value.above}/{value.below}"

    def _product(self, powers: Iterable[tuple[Term, int]]) -> Ratio:
        found = Ratio.number(1)
        for base, power in powers:
            found *= self.of(base) ** power
        return found

    def _power(self, written: Pow) -> Ratio:
        base = unfolded(written.base) if self.opens else written.base
        names: dict[Pow, Var] = {}
        split = split_powers(Pow(base, written.exponent), lambda p: names.setdefault(p, Var(f"#{p}")), [base])
        if is_symbolic_power(split):
            return self._leaf(written, written)
        for power, name in names.items():
            lowered = Pow(power.base, Leaves().expanded(power.exponent - self.shift)) if self.shift else power
            leaf = self._leaf(("^", self._key(power.base), self._key(power.exponent)), lowered)
            self._values[name] = leaf * self.of(power.base) ** self.shift
        return self.of(split)

    def _leaf(self, key: Hashable, written: Term) -> Ratio:
        if key not in self._places:
            if self._is_closed or len(self.leaves) == _MOST_LEAVES:
                raise Stuck
            self._places[key] = len(self.leaves)
            self.leaves.append(written)
        return whole(_POLYNOMIALS.gen(self._places[key]))

    def leaves_of(self, value: Ratio) -> list[Term]:
        return [self.leaves[at] for at in sorted(value.places)]

    def monomials(self, polynomial: Any) -> list[tuple[Fraction, list[tuple[Term, int]]]]:
        return [
            (fraction(coefficient), [(self.leaves[at], int(k)) for at, k in enumerate(powers) if k])
            for powers, coefficient in polynomial.terms()
        ]

    def expanded(self, value: Ratio) -> Term:
        """Multiplied out, by falling degree, and starting with a term that is added if there is one."""

        def written(polynomial: Any) -> Term:
            parts = [monomial(times, merged_powers(powers)) for times, powers in self.monomials(polynomial)]
            first = next((at for at, part in enumerate(parts) if not isinstance(part, Neg)), 0)
            return total([parts[first], *parts[:first], *parts[first + 1 :]]) if parts else term(0)

        return written(value.above) if value.below.is_constant() else written(value.above) / written(value.below)


def ratio(one: Term, other: Term, opens: bool = False) -> Fraction | None:
    """The number other than 0 that `one` is times `other`."""
    ring = Ring(opens)
    try:
        value, known = ring.of(one), ring.known(other)
    except Stuck:
        return None
    return None if known is None else value.multiple_of(known)

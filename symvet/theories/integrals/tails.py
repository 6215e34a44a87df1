"""Encloses a tree for all t = e^s with s >= S, as a sum of pieces B s^n exp(sum of c e^(p s) s^k).

The variable is a multiple of t towards an infinite end, and the end plus a multiple of 1/t towards a finite one. B and
c are exact, or balls that hold for each such t. So a tail is integrated, or a limit taken, by looking at S alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, TypeAlias

from flint import arb, fmpq

from symvet.evaluate.doubt import Unsure
from symvet.theories.integrals.integrand import Tree

Rate: TypeAlias = tuple[fmpq, int]
"""p and k. One of them is 0, and the other is positive."""
POWER: Rate = fmpq(0), 1

_MOST_PIECES = 64
_SMOOTH: dict[str, tuple[Callable[[arb], arb], Callable[[arb], arb]]] = {
    "exp": (arb.exp, arb.exp),
    "sin": (arb.sin, arb.cos),
    "cos": (arb.cos, lambda u: -u.sin()),
    "erf": (arb.erf, lambda u: 2 * (-u * u).exp() / arb.pi().sqrt()),
    "arctan": (arb.atan, lambda u: 1 / (1 + u * u)),
}


@dataclass(frozen=True, eq=False)
class Piece:
    size: Any
    growth: dict[Rate, Any] = field(default_factory=dict)
    logs: int = 0

    @property
    def is_level(self) -> bool:
        return not (self.growth or self.logs)

    def __mul__(self, other: Piece) -> Piece:
        rates = {own: self.growth.get(own, 0) + other.growth.get(own, 0) for own in self.growth | other.growth}
        return Piece(
            self.size * other.size, {r: c for r, c in rates.items() if not _is_zero(c)}, self.logs + other.logs
        )

    def over(self, other: Piece) -> Piece:
        """Without the size of `other`. A ball that the two share is one function of t, and so cancels."""
        shared = {own for own, c in self.growth.items() if other.growth.get(own) is c}
        ours, theirs = ({r: c for r, c in own.growth.items() if r not in shared} for own in (self, other))
        return Piece(self.size, ours, self.logs) * Piece(fmpq(1), {r: -c for r, c in theirs.items()}, -other.logs)


Germ: TypeAlias = list[Piece]


def _is_zero(number: Any) -> bool:
    return bool(number == 0)


def _sign(number: Any) -> int:
    if not (number > 0 or number < 0):
        raise Unsure
    return 1 if number > 0 else -1


def _rank(piece: Piece) -> tuple[object, ...]:
    """A guess at the order of growth."""
    top = max(piece.growth, default=(fmpq(0), 0))
    rate = float(piece.growth.get(top, 0))
    sign = (rate > 0) - (rate < 0)
    return sign * float(top[0]), sign * top[1], rate, float(piece.growth.get(POWER, 0)), piece.logs


def _gathered(pieces: Iterable[Piece]) -> Germ:
    found: dict[object, Piece] = {}
    for piece in pieces:
        key = piece.logs, frozenset((own, c if isinstance(c, fmpq) else (id(c),)) for own, c in piece.growth.items())
        found[key] = Piece(found[key].size + piece.size, piece.growth, piece.logs) if key in found else piece
    if len(found) > _MOST_PIECES:
        raise Unsure
    return [piece for piece in found.values() if not _is_zero(piece.size)]


def _product(left: Germ, right: Germ) -> Germ:
    return _gathered(a * b for a in left for b in right)


class Tail:
    """From `start`, which is S, on. `variable` is the germ of the variable."""

    def __init__(self, start: int, variable: Germ) -> None:
        self.start, self.variable = arb(start), _gathered(variable)
        self._known: dict[int, Germ] = {}
        self.work = 0

    def integral(self, germ: Germ) -> arb:
        """In s, from S to infinity."""
        found = arb(0)
        for piece in germ:
            top, rate = self._falling(piece)
            if piece.growth.keys() == {POWER} and not piece.logs:
                found += piece.size * (piece.growth[POWER] * self.start).exp() / -piece.growth[POWER]
            elif rate > 0:
                found += piece.size * (top / rate).union(0)
            else:
                raise Unsure
        return found

    def limit(self, germ: Germ) -> Any:
        for piece in germ:
            if not piece.is_level:
                self._falling(piece)
        return sum((piece.size for piece in germ if piece.is_level), fmpq(0))

    def _falling(self, piece: Piece) -> tuple[arb, arb]:
        """For a piece that tends to 0, without its size: its greatest value, and the least rate at which its log falls.

        The slope of the leading term grows at least as fast as that of each other, so S is the worst place.
        """
        s, highs = self.start, {own: arb(c).upper() for own, c in piece.growth.items()}
        if not highs and piece.logs < 0:
            return s**piece.logs, arb(0)
        lead = max(highs, default=None)
        if lead is None or (lead[0] and any(not k <= lead[0] * s for _, k in highs)):
            raise Unsure
        values = {(p, k): c * (p * s).exp() * s**k for (p, k), c in highs.items()}
        slopes = {(p, k): value * (p + k / s) for (p, k), value in values.items()}
        others = (slope.max(0) for own, slope in slopes.items() if own != lead)
        rate = -(slopes[lead] + sum(others, arb(max(piece.logs, 0)) / s))
        if not rate > 0:
            raise Unsure
        return sum(values.values(), arb(0)).exp() * s**piece.logs, rate

    def _range(self, germ: Germ) -> Any:
        """All that a germ can be, if it is bounded."""
        return sum((p.size if p.is_level else p.size * self._falling(p)[0].union(0) for p in germ), fmpq(0))

    def _leading(self, germ: Germ) -> tuple[Piece, Germ]:
        """A piece P and a germ u that tends to 0, such that `germ` is P (1 + u)."""
        for lead in sorted(germ, key=_rank, reverse=True):
            rest = [piece.over(lead) * Piece(1 / lead.size) for piece in germ if piece is not lead]
            if (lead.size > 0 or lead.size < 0) and self._is_bounded(rest) and abs(self._range(rest)) < 1:
                return lead, rest
        raise Unsure

    def _is_bounded(self, germ: Germ) -> bool:
        try:
            self._range(germ)
        except Unsure:
            return False
        return True

    def _sign(self, germ: Germ) -> int:
        return _sign(self._leading(germ)[0].size) if germ else 0

    def _brief(self, germ: Germ) -> Germ:
        """In one piece, if one leads."""
        with suppress(Unsure):
            if len(germ) > 1:
                lead, rest = self._leading(germ)
                return [lead * Piece(1 + self._range(rest))]
        return germ

    def of(self, tree: Tree) -> Germ:
        if id(tree) not in self._known:
            self._known[id(tree)] = self._of(tree)
            self.work += len(self._known[id(tree)])
        return self._known[id(tree)]

    def _of(self, tree: Tree) -> Germ:
        kind, *parts = tree
        match kind:
            case "number":
                return _gathered([Piece(parts[0])])
            case "variable":
                return self.variable
            case "add":
                return _gathered(piece for part in parts for piece in self.of(part))
            case "multiply":
                return reduce(_product, map(self.of, parts))
            case "power":
                return self._power(self.of(parts[0]), parts[1])
            case "has sign":
                return [Piece(fmpq(1))] * (self._sign(self.of(parts[0])) in parts[1])
            case "cases":
                count = len(parts) // 2
                chosen = [parts[at] for at in range(count) if self.of(parts[count + at])] or parts[2 * count :]
                if len(chosen) == 1:
                    return self.of(chosen[0])
            case "sign" | "abs":
                sign = _gathered([Piece(fmpq(self._sign(inner := self.of(parts[0]))))])
                return sign if kind == "sign" else _product(sign, inner)
            case "log":
                return self._log(self.of(parts[0]))
            case "exp":
                return self._exp(self.of(parts[0]))
            case "sin" | "cos" | "erf" | "arctan":
                return self._bounded(kind, self.of(parts[0]))
        raise Unsure

    def _power(self, germ: Germ, n: int) -> Germ:
        if len(germ) != 1 and 0 <= n < _MOST_PIECES:
            return reduce(_product, [germ] * n, [Piece(fmpq(1))])
        lead, rest = self._leading(germ)
        raised = Piece(lead.size**n, {own: c * n for own, c in lead.growth.items() if n}, lead.logs * n)
        slope = Piece(n * (1 + arb(self._range(rest)).union(0)) ** (n - 1))
        return _product([raised], [Piece(fmpq(1)), *(piece * slope for piece in self._brief(rest))])

    def _log(self, germ: Germ) -> Germ:
        lead, rest = self._leading(germ)
        if lead.logs or _sign(lead.size) < 0:
            raise Unsure
        parts = [Piece(c, {POWER: p} if p else {}, k) for (p, k), c in lead.growth.items()]
        slope = Piece(1 / (1 + arb(self._range(rest)).union(0)))
        return _gathered([*parts, Piece(arb(lead.size).log()), *(piece * slope for piece in self._brief(rest))])

    def _exp(self, germ: Germ) -> Germ:
        growth, rest = dict[Rate, Any](), []
        for piece in germ:
            p = piece.growth.get(POWER, fmpq(0))
            is_rate = (
                piece.growth.keys() <= {POWER} and isinstance(p, fmpq) and min(p, piece.logs) == 0 < p + piece.logs
            )
            if is_rate:
                growth[p, piece.logs] = growth.get((p, piece.logs), 0) + piece.size
            else:
                rest.append(piece)
        return _product([Piece(fmpq(1), growth)], self._smooth("exp", rest))

    def _smooth(self, function: str, germ: Germ) -> Germ:
        """Of a bounded germ c + u: f(c) and u times the slope somewhere between."""
        value, slope = _SMOOTH[function]
        level, rest = arb(self.limit(germ)), [piece for piece in germ if not piece.is_level]
        between = Piece(slope(level + arb(self._range(rest)).union(0)))
        exact = fmpq(int(function in ("exp", "cos"))) if _is_zero(level) else value(level)
        return _gathered([Piece(exact), *(piece * between for piece in self._brief(rest))])

    def _bounded(self, function: str, germ: Germ) -> Germ:
        if self._is_bounded(germ):
            return self._smooth(function, germ)
        if function in ("sin", "cos"):
            return [Piece(arb(0, 1))]
        # For u > 0, each of the two is within 1/u of its bound.
        sign, bound = self._sign(germ), arb.pi() / 2 if function == "arctan" else fmpq(1)
        return _gathered([Piece(sign * bound), *(piece * Piece(arb(-1).union(0)) for piece in self._power(germ, -1))])

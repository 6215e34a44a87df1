"""The integral of a tree: exactly if it is a polynomial, and otherwise by Arb's quadrature, with rigorous tails.

A log is finite only where its argument is certainly positive. So a finite result also shows that the body is defined.

It gives up on an interior singularity, an oscillating tail, or an inner integral over an infinite range.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any, TypeAlias

from flint import acb, arb, fmpq, fmpq_mpoly_ctx

from symvet.evaluate.arithmetic import ZERO, Arithmetic, Value
from symvet.evaluate.doubt import Unsure, in_time
from symvet.theories.integrals.integrand import Tree, branches, grafted
from symvet.theories.integrals.tails import POWER, Piece, Tail
from symvet.theories.precision import precision

End: TypeAlias = "Value | float"
"""A float is an infinity."""
Function: TypeAlias = Callable[[dict[int, acb], bool], acb]

_ROUGH, _USUAL, _FINEST = 30, 64, 128
"""The bits that are aimed at."""
_STARTS = (3, 6, 12, 24, 48, 96)
_MOST_WORK, _MOST_ROUGH_WORK = 1_500_000, 150_000
"""Operations on balls, for one integral."""
_PER_PIECE = 40
_FINEST_STEP = 1e-9
_PER_OPERATION = 100
_MOST_DEPTH, _MOST_DEGREE = 4, 2_000
_NOWHERE = acb("nan")
_ENTIRE = {"exp": acb.exp, "sin": acb.sin, "cos": acb.cos, "erf": acb.erf}


def integrated(arithmetic: Arithmetic, tree: Tree, first: End, last: End) -> Value:
    if not (isinstance(first, float) or isinstance(last, float)):
        with suppress(Unsure):
            primitive = _polynomial(tree).integral(0)
            return arithmetic.subtract(_at(arithmetic, primitive, last), _at(arithmetic, primitive, first))
    if arithmetic.bits > 8 * _FINEST:
        raise Unsure
    with precision(min(arithmetic.bits, 2 * _FINEST)):
        job = _Quadrature(arithmetic, tree)
        try:
            found = job.whole(job.plain(first), job.plain(last))
        finally:
            arithmetic.charge(job.work // _PER_OPERATION)
    if not found.is_finite():
        raise Unsure
    return arithmetic.ball(found)


def limit(arithmetic: Arithmetic, tree: Tree, end: End, other: End) -> Value:
    """At `end`, from the side of the `other`."""
    with precision(arithmetic.bits):
        job = _Quadrature(arithmetic, tree)
        end, other = job.plain(end), job.plain(other)
        tail = Tail(_STARTS[-1], _approach(end, fmpq(_direction(end, other))))
        found = tail.limit(tail.of(job.tree))
    return found if isinstance(found, fmpq) else arithmetic.ball(found)


def converge(arithmetic: Arithmetic, tree: Tree, first: End, last: End) -> None:
    """Raises `Unsure` unless one bound serves at each end for all the numbers in the balls of `tree`."""
    with precision(_USUAL):
        job = _Quadrature(arithmetic, tree)
        first, last = job.plain(first), job.plain(last)
        for end, other in ((first, last), (last, first)):
            if isinstance(end, float) or not job.is_smooth(end):
                reach = fmpq(_direction(end, other))
                tail = Tail(_STARTS[-1], _approach(end, reach))
                tail.integral([piece * _jacobian(end, reach) for piece in tail.of(job.tree)])


def _polynomial(tree: Tree) -> Any:
    ring, (kind, *parts) = fmpq_mpoly_ctx.get(("x", _MOST_DEPTH)), tree
    match kind:
        case "number" if isinstance(parts[0], fmpq):
            return ring.constant(parts[0])
        case "variable" if parts[0] < _MOST_DEPTH:
            return ring.gen(parts[0])
        case "add" | "multiply":
            return reduce(operator.add if kind == "add" else operator.mul, map(_polynomial, parts))
        case "power" if abs(parts[1]) <= _MOST_DEGREE:
            base = _polynomial(parts[0])
            if base.is_constant() and base != 0:
                return ring.constant(base.leading_coefficient() ** parts[1])
            if parts[1] >= 0 and math.prod(1 + parts[1] * degree for degree in base.degrees()) <= _MOST_DEGREE:
                return base ** parts[1]
        case "integral" if parts[3] < _MOST_DEPTH:
            primitive, gens = _polynomial(parts[2]).integral(parts[3]), ring.gens()
            first, last = (
                primitive.compose(*gens[: parts[3]], _polynomial(e), *gens[parts[3] + 1 :]) for e in parts[:2]
            )
            return last - first
    raise Unsure


def _at(arithmetic: Arithmetic, polynomial: Any, end: Value) -> Value:
    terms = (arithmetic.multiply(c, arithmetic.whole_power(end, int(powers[0]))) for powers, c in polynomial.terms())
    return reduce(arithmetic.add, terms, ZERO)


def _direction(end: Any, other: Any) -> int:
    if isinstance(end, float) or isinstance(other, float):
        low, high = (own if isinstance(own, float) else 0 for own in (end, other))
    else:
        low, high = end, other
    if not (low < high or low > high):
        raise Unsure
    return 1 if low < high else -1


def _approach(end: Any, reach: Any, start: Any = ZERO) -> list[Piece]:
    """The variable as it runs from `start` to an infinite end, or from `reach` beyond a finite one."""
    if isinstance(end, float):
        return [Piece(-reach, {POWER: fmpq(1)}), Piece(start + reach)]
    return [Piece(end), Piece(reach, {POWER: fmpq(-1)})]


def _jacobian(end: Any, reach: Any) -> Piece:
    return Piece(-reach, {POWER: fmpq(1 if isinstance(end, float) else -1)})


class _Quadrature:
    def __init__(self, arithmetic: Arithmetic, tree: Tree) -> None:
        self.arithmetic, self.work = arithmetic, 0
        self.error: BaseException | None = None
        self.bits = _ROUGH if arithmetic.is_rough else min(max(arithmetic.bits // 2, _USUAL), _FINEST)
        self.tree = grafted(tree, lambda leaf: ("number", self.plain(leaf[1])) if leaf[0] == "number" else leaf)
        self.size = sum(1 for _ in branches(tree))

    @cached_property
    def function(self) -> Function:
        return self._compiled(self.tree)

    def plain(self, value: End) -> Any:
        return value if isinstance(value, fmpq | float) else self.arithmetic.ball(value)

    def whole(self, first: Any, last: Any) -> arb:
        """Each half is taken from the middle outwards."""
        way, function = _direction(first, last), self.function
        finite = [end for end in (first, last) if not isinstance(end, float)]
        rough = [end for end in (first, last) if isinstance(end, float) or not self.is_smooth(end)]
        if not rough:
            return self._over(lambda x, analytic: function({0: x}, analytic), acb(first), acb(last)).real
        if len(finite) == 2:
            middle = (first + last) / 2
        elif not finite:
            middle = fmpq(0)
        else:
            middle = finite[0] + (len(rough) - 1) * (way if finite[0] is first else -way)

        def half(end: Any, inward: int) -> arb:
            if any(end is own for own in rough):
                return self._outwards(function, middle, end, fmpq(inward) if isinstance(end, float) else middle - end)
            return self._over(lambda x, analytic: function({0: x}, analytic), acb(middle), acb(end)).real

        return half(last, -way) - half(first, way)

    def is_smooth(self, end: Any) -> bool:
        return bool(self.function({0: acb(arb(end) + arb(0, 2.0**-40), arb(0, 2.0**-40))}, True).is_finite())

    def _outwards(self, function: Function, middle: Any, end: Any, reach: Any) -> arb:
        """In s, from 0 to ever larger S, until what lies beyond is small enough."""
        is_far, variable = isinstance(end, float), _approach(end, reach, middle)
        origin, scale = acb(middle + reach if is_far else end), acb(-reach if is_far else reach)

        def in_s(s: acb, analytic: bool) -> acb:
            step = scale * (s if is_far else -s).exp()
            return function({0: origin + step}, analytic) * (step if is_far else -step)

        found, done, best = arb(0), 0, None
        for start in _STARTS:
            tail = Tail(start, variable)
            try:
                rest = tail.integral([piece * _jacobian(end, reach) for piece in tail.of(self.tree)])
            except Unsure:
                continue
            finally:
                self.work += _PER_PIECE * tail.work
            found, done = found + self._over(in_s, acb(done), acb(start), found).real, start
            best = found + rest
            if rest.rad() <= best.abs_upper() * 2.0**-self.bits:
                break
        if best is None:
            raise Unsure
        return best

    def _over(self, function: Callable[[acb, bool], acb], first: acb, last: acb, beside: Any = 0) -> acb:
        most = _MOST_ROUGH_WORK if self.arithmetic.is_rough else _MOST_WORK

        def counted(x: acb, analytic: bool) -> acb:
            """An error must not pass through Arb. Once there is one, zeros end the work at once."""
            try:
                if self.error is None:
                    self.work += self.size
                    value = function(x, analytic)
                    if self.work < most and (analytic or value.is_finite() or not x.rad() < _FINEST_STEP):
                        return value
                    self.error = Unsure()
            except BaseException as error:
                self.error = error
            return acb(0)

        in_time(self.arithmetic.deadline)
        goal = arb(2.0**-self.bits)
        least = (arb(beside).abs_upper() * goal).max(goal**8).mid()
        limit = max(1, (most - self.work) // self.size)
        found = acb.integral(
            counted, first, last, rel_tol=goal, abs_tol=least, eval_limit=limit, use_heap=True, depth_limit=200
        )
        if self.error is not None:
            raise self.error
        return found

    def _compiled(self, tree: Tree) -> Function:
        """Asked for an `analytic` value, it gives none that is finite unless the tree is analytic over the ball."""
        kind, *parts = tree
        if kind == "number":
            constant = acb(parts[0])
            return lambda at, analytic: constant
        if kind == "variable":
            return lambda at, analytic: at[parts[0]]
        below = [self._compiled(part) for part in parts if isinstance(part, tuple)]
        inner = below[0]
        match kind:
            case "add" | "multiply":
                fold = operator.add if kind == "add" else operator.mul
                return reduce(lambda f, g: lambda at, analytic: fold(f(at, analytic), g(at, analytic)), below)
            case "power":
                return lambda at, analytic: z ** parts[1] if (z := inner(at, analytic)).is_finite() else z
            case "log":
                return lambda at, analytic: z.log() if (z := inner(at, analytic)).real > 0 else _NOWHERE
            case "arctan":
                return lambda at, analytic: (
                    z.atan() if abs((z := inner(at, analytic)).imag) < 1 or abs(z.real) > 0 else _NOWHERE
                )
            case "abs":
                return lambda at, analytic: inner(at, analytic).real_abs(analytic=analytic)
            case "sign" | "has sign":
                values = {sign: sign if kind == "sign" else int(sign in parts[1]) for sign in (-1, 0, 1)}
                return lambda at, analytic: _by_sign(inner(at, analytic), values, analytic)
            case "cases":
                return lambda at, analytic: _chosen(below, at, analytic)
            case "integral":
                return lambda at, analytic: self._inner(below, parts[3], at, analytic)
            case _ if kind in _ENTIRE:
                return lambda at, analytic: _ENTIRE[kind](z) if (z := inner(at, analytic)).is_finite() else z
        raise Unsure

    def _inner(self, below: list[Function], depth: int, at: dict[int, acb], analytic: bool) -> acb:
        """Over a wide ball, the length of the path times all that the body can be. Else a quadrature of its own."""
        first, last = below[0](at, analytic), below[1](at, analytic)
        crude = (last - first) * below[2]({**at, depth: first.union(last)}, analytic)
        if analytic or not crude.is_finite() or any(value.rad() > 2.0**-self.bits for value in at.values()):
            return crude
        return self._over(lambda y, own: below[2]({**at, depth: y}, own), first, last)


def _by_sign(z: acb, values: dict[int, int], analytic: bool) -> acb:
    if z.real > 0 or z.real < 0 or z.is_zero():
        return acb(values[int(z.real > 0) - int(z.real < 0)])
    return _NOWHERE if analytic or not z.is_finite() else acb(reduce(arb.union, map(arb, values.values())))


def _chosen(below: list[Function], at: dict[int, acb], analytic: bool) -> acb:
    """One case must certainly apply alone, except on a ball across a boundary, where any may."""
    count = len(below) // 2
    switches = [switch(at, analytic) for switch in below[count : 2 * count]]
    sure = sum(bool(switch == 1) for switch in switches)
    possible = [below[place] for place in range(count) if not switches[place].is_zero()]
    possible += [] if sure else below[2 * count :]
    if sure > 1 or not possible or not all(switch.is_finite() for switch in switches):
        return _NOWHERE
    return reduce(acb.union, (value(at, analytic) for value in possible))

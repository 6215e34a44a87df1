"""A limit at a point. The body is evaluated in a field of numbers that has an infinite one, w.

A number is a few terms c e^g and a bound on the rest, where g is a sum of multiples of the w^p (log w)^q and of
log log w. Every coefficient is a value, so there are no guards: a sign that is in doubt ends it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cmp_to_key, reduce
from typing import NamedTuple, TypeAlias, cast

from flint import fmpq

from symvet.document import limits
from symvet.document.binding import depends
from symvet.document.integrals import improper
from symvet.document.terms import (
    INFINITY,
    Add,
    Apply,
    Bind,
    Bracket,
    Div,
    Element,
    Mul,
    Neg,
    Opaque,
    Pow,
    Term,
    Var,
    infinite,
)
from symvet.evaluate.arithmetic import MINUS_ONE, ONE, ZERO, Arithmetic, Value, is_zero
from symvet.evaluate.doubt import Undefined, Unsure, in_time
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope
from symvet.theories.derivatives.value import Dual, Duals

Growth: TypeAlias = "dict[tuple[fmpq, fmpq], Value]"

_LOG, _LOG_LOG, _SLOWEST = (ZERO, ONE), (ZERO, ZERO), (MINUS_ONE, ZERO)


class _Short(Unsure):
    """Too few terms were kept."""


class _Wide(NamedTuple):
    """No coefficient is 0. With no `rest`, it is exact."""

    terms: list[tuple[Growth, Value]]
    rest: Growth | None = None

    @property
    def top(self) -> Growth | None:
        return self.terms[0][0] if self.terms else self.rest


class _Field:
    def __init__(self, point: Interpreter, length: int) -> None:
        given = point.arithmetic
        given.approximated = True
        self.plain = Arithmetic(given.bits, given.degree, given.deadline)  # exact where it can be, so that rates cancel
        self.length, self.duals = length, Duals(self.plain)

    def _mixed(self, g: Growth, h: Growth, times: Value = ONE) -> Growth:
        """g + times h"""
        plain = self.plain
        found = {key: plain.add(g.get(key, ZERO), plain.multiply(times, h.get(key, ZERO))) for key in {*g, *h}}
        return {key: value for key, value in found.items() if not is_zero(value)}

    def order(self, g: Growth, h: Growth) -> int:
        gap = self._mixed(g, h, MINUS_ONE)
        return self.plain.sign(gap[max(gap)]) if gap else 0

    def made(self, terms: Iterable[tuple[Growth, Value]], *rests: Growth | None) -> _Wide:
        in_time(self.plain.deadline)
        key, found = cmp_to_key(self.order), list[tuple[Growth, Value]]()
        rest = max((g for g in rests if g is not None), key=key, default=None)
        for g, c in sorted(terms, key=lambda term: key(term[0]), reverse=True):
            if rest is None or self.order(g, rest) > 0:
                c = self.plain.add(found.pop()[1], c) if found and not self.order(g, found[-1][0]) else c
                found += [] if is_zero(c) else [(g, c)]
        return _Wide(found[: self.length], found[self.length][0] if found[self.length :] else rest)

    def number(self, c: Value) -> _Wide:
        return _Wide([] if is_zero(c) else [({}, c)])

    def add(self, a: _Wide, b: _Wide) -> _Wide:
        return self.made(a.terms + b.terms, a.rest, b.rest)

    def times(self, a: _Wide, b: _Wide) -> _Wide:
        rests = [self._mixed(g, h) for g, h in ((a.top, b.rest), (a.rest, b.top)) if g is not None and h is not None]
        return self.made(
            [(self._mixed(g, h), self.plain.multiply(c, d)) for g, c in a.terms for h, d in b.terms], *rests
        )

    def scaled(self, a: _Wide, c: int) -> _Wide:
        return self.times(a, self.number(fmpq(c)))

    def sign(self, a: _Wide) -> int:
        if not a.terms and a.rest is not None:
            raise _Short
        return self.plain.sign(a.terms[0][1]) if a.terms else 0

    def grows(self, a: _Wide) -> int:
        return self.sign(a) if a.terms and self.order(a.terms[0][0], {}) > 0 else 0

    def split(self, a: _Wide) -> tuple[list[tuple[Growth, Value]], Value, _Wide]:
        """The infinite terms, the real one, and the infinitesimal rest."""
        if a.rest is not None and self.order(a.rest, {}) >= 0:
            raise _Short
        small = _Wide([term for term in a.terms if self.order(term[0], {}) < 0], a.rest)
        return [t for t in a.terms if self.order(t[0], {}) > 0], next((c for g, c in a.terms if not g), ZERO), small

    def _series(self, coefficient: Callable[[int], Value], h: _Wide) -> _Wide:
        """By Horner's rule, from a bounded remainder."""
        found = _Wide([], {})
        for order in reversed(range(self.length)):
            found = self.add(self.times(found, h), self.number(coefficient(order)))
        return found

    def _relative(self, a: _Wide) -> tuple[Growth, Value, _Wide]:
        if not self.sign(a):
            raise Undefined
        (g, c), *others = a.terms
        return (
            g,
            c,
            self.times(_Wide(others, a.rest), _Wide([(self._mixed({}, g, MINUS_ONE), self.plain.divide(ONE, c))])),
        )

    def whole_power(self, a: _Wide, count: int) -> _Wide:
        if 0 <= count <= 4:
            return reduce(self.times, [a] * count, self.number(ONE))
        if count > 0 and not self.sign(a):
            return a
        g, c, h = self._relative(a)
        series = self._series(lambda k: fmpq(math.prod(range(count, count - k, -1)), math.factorial(k)), h)
        return self.times(_Wide([(self._mixed({}, g, fmpq(count)), self.plain.whole_power(c, count))]), series)

    def log(self, a: _Wide) -> _Wide:
        g, c, h = self._relative(a)
        first = self.duals.applied("log", c)
        if _LOG_LOG in g:
            raise Unsure
        large = self.made((self._mixed({}, {_LOG: p, _LOG_LOG: q}), count) for (p, q), count in g.items())
        return self.add(large, self._series(lambda k: fmpq((-1) ** (k + 1), k) if k else first, h))

    def exp(self, a: _Wide) -> _Wide:
        large, c, h = self.split(a)
        if not all(key in (_LOG, _LOG_LOG) and isinstance(p, fmpq) for g, _ in large for key, p in g.items()):
            raise Unsure
        growth: Growth = {(g.get(_LOG, ZERO), g.get(_LOG_LOG, ZERO)): count for g, count in large}
        series = self._series(lambda k: fmpq(1, math.factorial(k)), h)
        return self.times(_Wide([(growth, self.duals.applied("exp", c))]), series)

    def smooth(self, function: str, a: _Wide) -> _Wide:
        large, c, h = self.split(a)

        def coefficient(order: int) -> Value:
            found = self.duals.applied(function, reduce(lambda at, k: Dual(k + 1, at, ONE), range(order), c))
            for _ in range(order):
                found = found.slope if isinstance(found, Dual) else ZERO
            return self.plain.divide(found, fmpq(math.factorial(order)))

        with suppress(Undefined):  # a pole of the function is not one of the term
            if not large:
                return self._series(coefficient, h)
        raise Unsure


class _Near:
    """Terms with no definitions in them, where the variable of `big` is infinitely near its point."""

    def __init__(self, point: Interpreter, big: Bind, scope: Scope, side: int, field: _Field) -> None:
        self.point, self.big, self.scope, self.field, self.name = point, big, scope, field, big.indices[0]
        if infinite(big.first):
            self.variable = _Wide([({_LOG: ONE}, fmpq(-side))])
        else:
            self.variable = field.add(field.number(point.value(big.first, scope)), _Wide([({_LOG: -ONE}, fmpq(side))]))

    def _settling(self, value: Value) -> _Wide:
        return self.field.add(self.field.number(value), _Wide([], {_SLOWEST: MINUS_ONE}))

    def of(self, term: Term) -> _Wide:
        field = self.field
        if not depends(term, self.name):
            return field.number(self.point.value(term, self.scope))
        match term:
            case Bracket(inner):
                return self.of(inner)
            case Add(parts) | Mul(parts):
                return reduce(field.add if isinstance(term, Add) else field.times, map(self.of, parts))
            case Neg(operand):
                return field.scaled(self.of(operand), -1)
            case Div(above, below):
                return field.times(self.of(above), field.whole_power(self.of(below), -1))
            case Pow(base, exponent):
                return self._power(self.of(base), exponent)
            case Apply("binomial", (s, t)) if field.grows(self.of(s)) > 0:
                top, bottom, rest = (Apply("factorial", (own,)) for own in (s, t, Add((s, Neg(t)))))
                with suppress(Undefined):
                    return self.of(top / (bottom * rest))
            case Apply(function, arguments):
                return self._applied(function, *map(self.of, arguments))
            case Opaque() | Element():
                return self._settling(self.point.value(limits.as_unknown(limits.of_part(self.big, term)), self.scope))
            case Bind("sum", (_,), first, last, body, None):
                if not depends(first, self.name) and not depends(body, self.name) and field.grows(self.of(last)) > 0:
                    with suppress(Undefined):
                        series = Bind("sum", term.indices, first, INFINITY, body)
                        return self._settling(self.point.value(series, self.scope))
            case Var():
                return self.variable
        raise Unsure

    def _power(self, base: _Wide, exponent: Term) -> _Wide:
        field, count = self.field, self.of(exponent)
        is_whole = self.point.is_integer(exponent, self.scope.with_indices((self.name,), (1,)))
        if not depends(exponent, self.name) and is_whole:
            return field.whole_power(base, self.point.whole(exponent, self.scope))
        if (sign := field.sign(base)) > 0:
            return field.exp(field.times(count, field.log(base)))
        if not is_whole or (self.name.kind == "real" and depends(exponent, self.name)):
            raise Undefined
        if not sign:
            return field.whole_power(base, field.sign(count))
        return _Wide([], field.exp(field.times(count, field.log(field.scaled(base, -1)))).top)

    def _applied(self, function: str, a: _Wide, *others: _Wide) -> _Wide:
        field = self.field
        match function:
            case "exp" | "log":
                return field.exp(a) if function == "exp" else field.log(a)
            case "abs" | "sign":
                return field.scaled(a if function == "abs" else field.number(ONE), field.sign(a))
            case "min" | "max":
                for other in others:
                    is_lower = field.sign(field.add(other, field.scaled(a, -1))) < 0
                    a = other if is_lower == (function == "min") else a
                return a
            case "sqrt" | "root":
                degree, sign = cast(fmpq, others[0].terms[0][1]) if others else fmpq(2), field.sign(a)
                if not sign:
                    return a
                log = field.log(field.scaled(a, sign if degree.p % 2 else 1))
                return field.scaled(field.exp(field.times(field.number(1 / degree), log)), sign)
            case "sin" | "cos" if field.grows(a):
                return _Wide([], {})
            case "arctan" if sign := field.grows(a):
                quarter = field.number(self.point.value(Apply("pi", ()) / (2 * sign), self.point.top))
                return field.add(quarter, field.scaled(field.smooth(function, field.whole_power(a, -1)), -1))
            case "erf" if sign := field.grows(a):
                return field.add(
                    field.number(fmpq(sign)), _Wide([], field.exp(field.scaled(field.times(a, a), -1)).top)
                )
            case "Gamma" | "factorial" if field.grows(a) > 0:
                half = field.number(fmpq(1 if function == "factorial" else -1, 2))
                log = field.add(field.times(field.add(a, half), field.log(a)), field.scaled(a, -1))
                root = self.point.value(Apply("sqrt", (2 * Apply("pi", ()),)), self.point.top)
                return field.times(
                    field.number(root), field.exp(field.add(log, _Wide([], field.whole_power(a, -1).top)))
                )
        if others:
            raise Unsure
        return field.smooth(function, a)


def _one_sided(point: Interpreter, big: Bind, scope: Scope, side: int) -> Value | None:
    """None if it is infinite. It is `Undefined` where the body is."""
    for length in (2, 4, 7):
        with suppress(_Short):
            field = _Field(point, length)
            found = _Near(point, big, scope, side, field).of(scope.plain(big.body))
            return None if field.grows(found) else field.split(found)[1]
    raise Unsure


def _limit(point: Interpreter, big: Bind, scope: Scope) -> Value:
    if (integral := improper(big)) is not None:
        return point.value(integral, scope)
    found = []
    for side in limits.sides(big):
        with suppress(Undefined):
            found.append(_one_sided(point, big, scope, side))
    if not found or any(value is None for value in found) or (found[1:] and point.arithmetic.compare(*found)):
        raise Undefined
    return found[0]


VALUES = {limits.LIMIT: _limit}

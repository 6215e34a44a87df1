"""The value of an integral or a bracket at a point. No antiderivative is used, and no table."""

from __future__ import annotations

import math
from contextlib import suppress
from weakref import WeakKeyDictionary

from flint import arb

from symvet.document.terms import Bind, Term, infinite
from symvet.evaluate.arithmetic import ONE, ZERO, Arithmetic, Value, is_zero
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope
from symvet.theories.derivatives.value import Dual, Duals, level_of, parts_of
from symvet.theories.integrals import quadrature
from symvet.theories.integrals.integrand import Planter, Tree, branches, grafted, number, tangent
from symvet.theories.integrals.quadrature import End
from symvet.theories.precision import precision

_NEAR = 2.0**-40
_FAILED: WeakKeyDictionary[Scope, set[Bind]] = WeakKeyDictionary()


def _end(point: Interpreter, end: Term, scope: Scope) -> End:
    end, scope = scope.unfolded(end)
    return infinite(end) * math.inf if infinite(end) else point.value(end, scope)


def _level(tree: Tree, *ends: End) -> int:
    return level_of(*ends, *(leaf[1] for leaf in branches(tree) if leaf[0] == "number"))


def _integral(point: Interpreter, big: Bind, scope: Scope) -> Value:
    """Failing is the slowest outcome, so it is remembered too."""
    if big in (failed := _FAILED.setdefault(scope, set())):
        raise Unsure
    first, last = (_end(point, end, scope) for end in (big.first, big.last))
    try:
        return _moving(point.arithmetic, Planter(point).body(big, scope, 0), first, last)
    except Unsure:
        failed.add(big)
        raise


def _moving(arithmetic: Arithmetic, tree: Tree, first: End, last: End) -> Value:
    """Under a derivative, the numbers in the tree and the ends may have slopes. Then so has the integral."""
    if not (level := _level(tree, first, last)):
        return quadrature.integrated(getattr(arithmetic, "plain", arithmetic), tree, first, last)
    assert isinstance(arithmetic, Duals)

    _around(arithmetic, tree, first, last)

    def still(leaf: Tree) -> Tree:
        return number(parts_of(leaf[1], level)[0]) if leaf[0] == "number" else leaf

    rate = tangent(tree, lambda leaf: number(parts_of(leaf[1], level)[1] if leaf[0] == "number" else ZERO))
    # The leaves of the rate that are slopes have no part at this level.
    tree, rate, ((a, da), (b, db)) = (
        grafted(tree, still),
        grafted(rate, still),
        (parts_of(e, level) for e in (first, last)),
    )
    slope = ZERO if rate[0] == "number" and is_zero(rate[1]) else _moving(arithmetic, rate, a, b)
    for end, speed in ((b, db), (a, arithmetic.negate(da))):
        if not is_zero(speed):
            slope = arithmetic.add(slope, arithmetic.multiply(speed, _smoothly(arithmetic, tree, end)))
    return Dual(level, _moving(arithmetic, tree, a, b), slope)


def _around(duals: Duals, tree: Tree, first: End, last: End) -> None:
    """The integral must converge alike for all numbers near those that move. One that is 0 may hide a part."""

    def widened(leaf: Tree) -> Tree:
        if leaf[0] != "number" or not isinstance(leaf[1], Dual):
            return leaf
        return number(duals.ball(leaf[1]) + arb(0, _NEAR))

    ends = (duals.ball(end) if isinstance(end, Dual) else end for end in (first, last))
    if _level(tree):
        quadrature.converge(duals.plain, grafted(tree, widened), *ends)


def _smoothly(duals: Duals, tree: Tree, at: Value) -> Value:
    """A tree at one point. It must have no part that jumps."""
    kind, *parts = tree
    if kind in ("number", "variable"):
        return parts[0] if kind == "number" else at
    if kind in ("sign", "has sign", "cases", "integral"):
        raise Unsure
    found, *others = (_smoothly(duals, part, at) for part in parts if isinstance(part, tuple))
    for other in others:
        found = duals.add(found, other) if kind == "add" else duals.multiply(found, other)
    if kind == "power":
        return duals.whole_power(found, parts[1])
    return found if kind in ("add", "multiply") else duals.applied(kind, found)


def _between(point: Interpreter, big: Bind, scope: Scope) -> Value:
    first, last = (_end(point, end, scope) for end in (big.first, big.last))

    def at(end: End, other: End) -> Value:
        if not isinstance(end, float):
            with suppress(Undefined):
                return point.value(big.body, scope.with_value(big.indices[0], end))
        if _level(tree := Planter(point).body(big, scope, 0), end, other):
            raise Unsure
        return quadrature.limit(point.arithmetic, tree, end, other)

    return point.arithmetic.subtract(at(last, first), at(first, last))


def _infinity(arithmetic: Arithmetic) -> Value:
    raise Unsure


def _erf(arithmetic: Arithmetic, a: Value) -> Value:
    with precision(arithmetic.bits):
        return ZERO if is_zero(a) else arithmetic.ball(a).erf()


def _arctan(arithmetic: Arithmetic, a: Value) -> Value:
    with precision(arithmetic.bits):
        return ZERO if is_zero(a) else arithmetic.ball(a).atan()


def _slope_of_erf(duals: Duals, value: Value, a: Value) -> tuple[Value]:
    with precision(duals.bits):
        return (duals.multiply(2 / arb.pi().sqrt(), duals.applied("exp", duals.negate(duals.multiply(a, a)))),)


VALUES = {"infinity": _infinity, "integral": _integral, "between": _between, "erf": _erf, "arctan": _arctan}
SLOPES = {
    "erf": _slope_of_erf,
    "arctan": lambda duals, value, a: (duals.divide(ONE, duals.add(ONE, duals.multiply(a, a))),),
}

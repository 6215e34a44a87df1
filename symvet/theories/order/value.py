"""Where two balls overlap, the least or greatest of them lies in their union."""

from __future__ import annotations

from contextlib import suppress
from functools import partial, reduce

from flint import fmpq

from symvet.document.terms import Bind
from symvet.evaluate.arithmetic import Arithmetic, Value
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope
from symvet.theories.order.syntax import DIRECTIONS
from symvet.theories.precision import precision


def _extreme(direction: int, arithmetic: Arithmetic, *arguments: Value) -> Value:
    def further(a: Value, b: Value) -> Value:
        with suppress(Unsure):
            return a if arithmetic.compare(a, b) == direction else b
        with precision(arithmetic.bits):
            return arithmetic.ball(a).union(arithmetic.ball(b))

    return reduce(further, arguments)


def _side(arithmetic: Arithmetic, a: Value) -> fmpq:
    if not (sign := arithmetic.sign(a)):
        raise Undefined
    return fmpq(sign)


def _leading(direction: int, arithmetic: Arithmetic, value: Value, *arguments: Value) -> list[fmpq]:
    """1 for the argument that is beyond all others, and 0 for those."""
    leads = [
        all(arithmetic.compare(a, b) == direction for other, b in enumerate(arguments) if other != at)
        for at, a in enumerate(arguments)
    ]
    if not any(leads):
        raise Undefined
    return [fmpq(int(lead)) for lead in leads]


def _over_range(point: Interpreter, big: Bind, scope: Scope) -> Value:
    """Only over whole numbers. The place of an extremum is defined if there is just one."""
    if big.indices[0].kind != "index" or not big.is_finite:
        raise Unsure
    arithmetic, members = point.arithmetic, list(point.instances(big, scope))
    values = [point.value(big.body, member) for member in members]
    if not values:
        raise Undefined
    best = _extreme(DIRECTIONS[big.operation], arithmetic, *values)
    if not big.operation.startswith("arg"):
        return best
    places = [member for member, value in zip(members, values, strict=True) if not arithmetic.compare(value, best)]
    if places[1:]:
        raise Undefined
    return point.value(big.indices[0], places[0])


VALUES = {
    **dict.fromkeys(DIRECTIONS, _over_range),
    "sign": lambda arithmetic, a: fmpq(arithmetic.sign(a)),
    "abs": Arithmetic.absolute,
    "min": partial(_extreme, -1),
    "max": partial(_extreme, 1),
}
SLOPES = {
    "sign": lambda duals, value, a: (0 * _side(duals, a),),
    "abs": lambda duals, value, a: (_side(duals, a),),
    "min": partial(_leading, -1),
    "max": partial(_leading, 1),
}

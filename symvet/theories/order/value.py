"""Where two balls overlap, the least or greatest of them lies in their union."""

from __future__ import annotations

from contextlib import suppress
from functools import partial, reduce

from flint import fmpq

from symvet.evaluate.arithmetic import Arithmetic, Value
from symvet.evaluate.doubt import Undefined, Unsure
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


VALUES = {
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

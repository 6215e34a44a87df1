"""Where two balls overlap, the least or greatest of them lies in their union."""

from __future__ import annotations

from contextlib import suppress
from functools import partial, reduce

from flint import fmpq

from symvet.evaluate.arithmetic import Arithmetic, Value
from symvet.evaluate.doubt import Unsure
from symvet.theories.precision import precision


def _extreme(direction: int, arithmetic: Arithmetic, *arguments: Value) -> Value:
    def further(a: Value, b: Value) -> Value:
        with suppress(Unsure):
            return a if arithmetic.compare(a, b) == direction else b
        with precision(arithmetic.bits):
            return arithmetic.ball(a).union(arithmetic.ball(b))

    return reduce(further, arguments)


VALUES = {
    "sign": lambda arithmetic, a: fmpq(arithmetic.sign(a)),
    "abs": Arithmetic.absolute,
    "min": partial(_extreme, -1),
    "max": partial(_extreme, 1),
}

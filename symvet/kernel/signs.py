"""The signs that a node can have, given those of its operands: the rules of an ordered field."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from symvet.kernel.graph import ANY, FALSE, NEGATIVE, NONNEGATIVE, POSITIVE, TRUE, ZERO, Node

# Two sizes of each sign are enough to reach every sign that a sum can have.
_MEMBERS = {NEGATIVE: (-2, -1), ZERO: (0,), POSITIVE: (1, 2)}


def sign_of(value: int) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO


def _table(operation: Callable[[int, int], int]) -> list[list[int]]:
    members = [[x for sign, xs in _MEMBERS.items() if signs & sign for x in xs] for signs in range(ANY + 1)]
    return [[sum({sign_of(operation(x, y)) for x, y in product(xs, ys)}) for ys in members] for xs in members]


PLUS = _table(lambda x, y: x + y)
TIMES = _table(lambda x, y: x * y)
NEGATED = TIMES[NEGATIVE]
_BINARY = {"sub": _table(lambda x, y: x - y), "div": TIMES, "min": _table(min), "max": _table(max)}
_FOLDS = {"add": (PLUS, ZERO), "mul": (TIMES, POSITIVE), "and": (_BINARY["min"], TRUE), "or": (_BINARY["max"], FALSE)}


def power(signs: int, exponent: int) -> int:
    if exponent == 0:
        return POSITIVE
    return signs if exponent % 2 else (signs | NEGATED[signs]) & NONNEGATIVE


def combine(node: Node, signs: Sequence[int]) -> int:
    """The signs of `node` when its operands have `signs`."""
    kind = node[0]
    if kind in _FOLDS:
        table, result = _FOLDS[kind]
        for operand in signs:
            result = table[result][operand]
        return result
    if kind in _BINARY:
        return _BINARY[kind][signs[0]][signs[1]]
    match kind:
        case "const":
            return sign_of(node[1])
        case "neg" | "not":
            return NEGATED[signs[0]]
        case "sign":
            return signs[0]
        case "abs":
            return power(signs[0], 2)
        case "pow":
            return power(signs[0], node[2])
        case "rel":
            return (TRUE if signs[0] & node[2] else 0) | (FALSE if signs[0] & ~node[2] else 0)
    return ANY

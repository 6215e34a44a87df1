"""Rational bounds on constants that hold the atoms of theories, from Arb's ball arithmetic."""

from __future__ import annotations

import math
import operator
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq

from symvet import theories
from symvet.kernel.graph import NEGATIVE, POSITIVE, operands
from symvet.lower.algebra import Algebra, Applied
from symvet.lower.limits import MAX_BITS
from symvet.theories.precision import precision

BITS = 96
"""How many binary digits a bound has."""
LARGEST_EXPONENT = 2_000
PRECISIONS = (2 * BITS, 8 * BITS, 32 * BITS)

_FOLDS = {"add": operator.add, "mul": operator.mul, "sub": operator.sub, "div": operator.truediv}


def constant_sign(algebra: Algebra, root: int) -> int | None:
    """The sign of a constant that has atoms in it, if one of the `PRECISIONS` shows that it is not 0."""
    below = _constant(algebra, root)
    for bits in PRECISIONS if any(at in algebra.records for at in below) else ():
        ball = _enclosed(algebra, below, bits)
        if ball is not None and (ball > 0 or ball < 0):
            return POSITIVE if ball > 0 else NEGATIVE
    return None


def enclosure(algebra: Algebra, root: int) -> tuple[Fraction, Fraction] | None:
    """A lower and an upper bound, or None if the node has unknowns, may be undefined, or is of an extreme size."""
    if (ball := _enclosed(algebra, _constant(algebra, root), 2 * BITS)) is None:
        return None
    with precision(2 * BITS):
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    if any(abs(exponent) > LARGEST_EXPONENT for _, exponent in ends):
        return None
    low, high = (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in ends)
    unit = Fraction(2) ** (high.numerator.bit_length() - high.denominator.bit_length() - BITS)
    return math.floor(low / unit) * unit, math.ceil(high / unit) * unit


def _constant(algebra: Algebra, root: int) -> list[int]:
    """The nodes under `root`, operands first, or none if it has unknowns."""
    nodes, below = algebra.graph.nodes, sorted(algebra.reach((root,)))
    has_unknowns = any(nodes[at][0] == "var" and not isinstance(algebra.records.get(at), Applied) for at in below)
    return [] if has_unknowns else below


def _enclosed(algebra: Algebra, below: list[int], bits: int) -> Any:
    """A ball for the last of the nodes."""
    balls: dict[int, Any] = {}
    ball = None
    with precision(bits):
        for at in below:
            algebra.budget.check()
            ball = balls[at] = _ball(algebra, at, balls)
            if ball is None or not ball.is_finite() or abs(ball.mid().man_exp()[1]) > MAX_BITS:
                return None
    return ball


def _ball(algebra: Algebra, at: int, balls: dict[int, Any]) -> Any:
    node = algebra.graph.nodes[at]
    if isinstance(record := algebra.records.get(at), Applied):
        if not isinstance(record.function, str):
            return None
        enclose = theories.part(theories.HOME[record.function], "balls").BALLS[record.function]
        return enclose(*(balls[argument] for argument in record.arguments))
    parts = [balls[operand] for operand in operands(node)]
    match node[0]:
        case "const":
            return arb(fmpq(node[1], node[2]))
        case "neg":
            return -parts[0]
        case "abs":
            return abs(parts[0])
        case "min" | "max":
            return getattr(parts[0], node[0])(parts[1])
        case "pow":
            return parts[0] ** node[2]
    return reduce(_FOLDS[node[0]], parts) if node[0] in _FOLDS else None

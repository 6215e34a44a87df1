"""An equation between constants that is right by a common convention which symvet does not follow is no slip.

Floats serve here, since they only choose to leave a step unread.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Mul, Neg, Number, Pow, Term, Var, infinite
from symvet.document.tree import walk
from symvet.read.latex.layout.atoms import Atoms, key, nested

_Functions: TypeAlias = dict[str, Callable[..., float]]
_USUAL: _Functions = {"log": math.log, "exp": math.exp, "sqrt": math.sqrt, "sin": math.sin, "cos": math.cos}
_DEGREES: _Functions = {"sin": lambda a: math.sin(math.radians(a)), "cos": lambda a: math.cos(math.radians(a))}
_SCIENTIFIC = re.compile(r"-?\d+(?:\.(\d+))?\\(?:times|cdot) ?10\^\{(-?\d+)\}")
_NEAR = 0.02
_POINTS = 256  # of a sum or an integral


def other_convention(left: Term, right: Term, written: Sequence[Atoms]) -> str:
    """What to write instead, if the sides agree only by such a convention."""
    with suppress(ArithmeticError, ValueError, KeyError):
        one, other = _size(left, _USUAL), _size(right, _USUAL)
        if found := _SCIENTIFIC.fullmatch(key(written[1])):
            unit = 10.0 ** (int(found[2]) - len(found[1] or ""))
            if abs(one - other) <= unit and not math.isclose(one, other):
                return "a rounded multiple of a power of ten is not checked: write it as a decimal"
        if math.isclose(one, other, rel_tol=_NEAR):
            return ""
        texts = [key(side) for side in written]
        if r"\%" in texts[1] and "100" in texts[0] and math.isclose(one, 100 * other, rel_tol=_NEAR):
            return r"this 100 may only turn a share into a percentage: write 100\%"
        for functions, cause in _others(written):
            with suppress(ArithmeticError, ValueError):
                if math.isclose(_size(left, _USUAL | functions), _size(right, _USUAL | functions), rel_tol=_NEAR):
                    return cause
    return ""


def _others(written: Sequence[Atoms]) -> Iterator[tuple[_Functions, str]]:
    yield _DEGREES, "this angle may be in degrees: write it in radians"
    if not any(atom.text == "ln" for side in written for atom in nested(side)):
        yield {"log": math.log2}, r"this logarithm may be to base 2: write \log_2"
        yield {"log": math.log10}, r"this logarithm may be to base 10: write \log_{10}"


def _size(term: Term, functions: _Functions, at: tuple[Var, float] | None = None) -> float:
    """Raises if `term` is not a constant of plain arithmetic and `functions`."""
    match term:
        case Number():
            return float(term.value)
        case Bracket(inner):
            return _size(inner, functions, at)
        case Neg(inner):
            return -_size(inner, functions, at)
        case Add(parts):
            return sum(_size(part, functions, at) for part in parts)
        case Mul(parts):
            return math.prod(_size(part, functions, at) for part in parts)
        case Div(above, below):
            return _size(above, functions, at) / _size(below, functions, at)
        case Pow(base, exponent):
            return math.pow(_size(base, functions, at), _size(exponent, functions, at))
        case Apply(name, arguments):
            return functions[name](*(_size(argument, functions, at) for argument in arguments))
        case Var() if at is not None and term == at[0]:
            return at[1]
        case Bind("sum" | "integral" as operation, (name,), first, last, body, None) if at is None:
            if any(isinstance(node, Apply) and node.function == "log" for node in walk(body)):
                low, is_series = _size(first, functions), operation == "sum" and infinite(last) > 0
                length = _POINTS - 1 if is_series else _size(last, functions) - low
                count, step = (int(length) + 1, 1.0) if operation == "sum" else (_POINTS, length / _POINTS)
                start = low if operation == "sum" else low + step / 2
                if count <= _POINTS:
                    return step * sum(_size(body, functions, (name, start + k * step)) for k in range(count))
    raise KeyError(term)

"""A sum or product is worked out member by member. tails.py has the series."""

from __future__ import annotations

from functools import reduce

from symvet.document.terms import Bind, infinite
from symvet.evaluate.arithmetic import ONE, Value
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope
from symvet.theories.sums import tails


def _sum(point: Interpreter, big: Bind, scope: Scope) -> Value:
    if infinite(big.last) > 0 and not (infinite(big.first) or big.indices[1:]) and big.where is None:
        return tails.series(point, big, scope)
    return point.total((big.body, inner) for inner in point.instances(big, scope))


def _product(point: Interpreter, big: Bind, scope: Scope) -> Value:
    return reduce(point.arithmetic.multiply, (point.value(big.body, at) for at in point.instances(big, scope)), ONE)


VALUES = {"sum": _sum, "product": _product}

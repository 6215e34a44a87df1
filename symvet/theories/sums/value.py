"""A sum or product is worked out member by member."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from symvet.document.terms import Term
from symvet.evaluate.arithmetic import ONE, Value
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope


def _product(point: Interpreter, body: Term, members: Iterable[Scope]) -> Value:
    return reduce(point.arithmetic.multiply, (point.value(body, scope) for scope in members), ONE)


VALUES = {"sum": lambda point, body, members: point.total((body, scope) for scope in members), "product": _product}

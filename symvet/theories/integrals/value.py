"""The value of an integral or a bracket at a point."""

from __future__ import annotations

from symvet.document.terms import Bind
from symvet.evaluate.arithmetic import Value
from symvet.evaluate.doubt import Unsure
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.scopes import Scope


def _unsure(*arguments: object) -> Value:
    raise Unsure


def _between(point: Interpreter, big: Bind, scope: Scope) -> Value:
    ends = (scope.with_value(big.indices[0], point.value(end, scope)) for end in (big.last, big.first))
    return point.arithmetic.subtract(*(point.value(big.body, inner) for inner in ends))


VALUES = {"infinity": _unsure, "integral": _unsure, "between": _between}

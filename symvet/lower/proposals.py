"""The one way to ask SymPy for an antiderivative, a closed form or a solution. Nothing that it answers is believed.

SymPy has no limit of its own, so it runs in a worker, where its calls of Python functions are counted. The count,
unlike the clock, gives the same answer on any machine, and also stops it in a runner that has no processes.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Collection
from typing import Any

import sympy

from symvet import hooks
from symvet.document.convert import StandIn, from_sympy, to_sympy
from symvet.document.terms import Term, Var

MAX_CALLS = 1_500_000
"""About a second's work."""
MAX_SECONDS = 10.0
_MOST_KEPT = 4_096

_answers: dict[object, Term | None] = {}


class _Spent(BaseException):
    """No `Exception`, which SymPy would catch."""


def proposal(
    method: Callable[..., Any], *arguments: Term, positive: Collection[Var] = (), deadline: float | None = None
) -> Term | None:
    """What `method`, a function at the top of a module, makes of `arguments` as SymPy's expressions.

    SymPy is told that the names in `positive` are. The answer is None if the method raises, gives None, runs out of
    work or time, or gives what is no term. A worker takes most of a second to load SymPy, so try other rules first.
    """
    key = method, arguments, frozenset(positive)
    if key not in _answers:
        deadline = time.monotonic() + MAX_SECONDS if deadline is None else deadline
        found = hooks.call(_answer, (*key, deadline - time.monotonic()), deadline)
        if found is None:
            return None
        if len(_answers) >= _MOST_KEPT:
            _answers.clear()
        return _answers.setdefault(key, found[0])
    return _answers.get(key)


def _answer(
    method: Callable[..., Any], arguments: tuple[Term, ...], positive: frozenset[Var], seconds: float
) -> tuple[Term | None] | None:
    """None if it was the clock that ran out, which says nothing of the question."""
    calls, deadline, tracer = 0, time.monotonic() + seconds, sys.gettrace()

    def count(*_: object) -> None:
        nonlocal calls
        calls += 1
        if calls > MAX_CALLS or (calls % 1024 == 0 and time.monotonic() > deadline):
            raise _Spent

    signed = {
        StandIn(name): sympy.Symbol(name.name, positive=True, integer=name.kind != "real" or None) for name in positive
    }
    sympy.core.cache.clear_cache()
    sys.settrace(count)
    try:
        found = method(*(to_sympy(argument).xreplace(signed) for argument in arguments))
        written = from_sympy(sympy.sympify(found, strict=True).xreplace({new: old for old, new in signed.items()}))
    except _Spent:
        return (None,) if calls > MAX_CALLS else None
    except Exception:  # SymPy gives up by raising errors of any kind
        return (None,)
    finally:
        sys.settrace(tracer)
    return (written if isinstance(written, Term) else None,)

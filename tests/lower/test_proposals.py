"""SymPy is asked in a worker or in this process, and is stopped in either."""

import itertools

import pytest
import sympy

from symvet import symbols
from symvet.lower import proposals
from symvet.lower.proposals import proposal
from symvet.run.inline import InProcess
from symvet.run.workers import runner, using

x, a = symbols("x a")


def endless(expression):
    for count in itertools.count():
        sympy.expand(expression + count)


@pytest.mark.parametrize("chosen", [runner(), InProcess()])
def test_either_runner_answers(chosen, monkeypatch):
    monkeypatch.setattr(proposals, "_answers", {})
    with using(chosen):
        assert str(proposal(sympy.integrate, x**2, x)) == "x^3/3"
        assert proposal(sympy.sqrt, a**2, positive=[a]) == a
        assert str(proposal(sympy.sqrt, a**2)) == "abs(a)"
        assert proposal(sympy.besselj, a, x) is None


def test_work_is_counted_and_the_answer_kept(monkeypatch):
    monkeypatch.setattr(proposals, "MAX_CALLS", 5_000)
    with using(InProcess()):
        assert proposal(endless, x) is None
    assert proposals._answers[endless, (x,), frozenset()] is None

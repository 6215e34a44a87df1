"""The quick search finds counterexamples that lie in no interval."""

from fractions import Fraction

import pytest

from symvet.check.step import check_step
from symvet.read.plain import read_step
from symvet.run.jobs import CHEAP


def checked(claim, *assume, stages=CHEAP):
    return check_step(read_step(claim, assume, None, False), stages=stages)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("(u - 2/5)^2 + (v + 3/11)^2 > 0", ["2/5", "-3/11"]),
        ("(x + 2*y - 1/3)^2 + (y - z + 5/7)^2 + (z - 1/9)^2 > 0", ["97/63", "-38/63", "1/9"]),
        ("x*y - x^2 - y^2 + x < 1/3", ["2/3", "1/3"]),
    ],
)
def test_where_a_quadratic_touches_zero(claim, expected):
    assert list(checked(claim).counterexample.values.values()) == list(map(Fraction, expected))


def test_a_stationary_point_that_the_assumptions_exclude_refutes_nothing():
    assert checked("(u - 2/5)^2 + (v + 3/11)^2 > 0", "u > 1/2").verdict != "refuted"


@pytest.mark.parametrize("stages", [CHEAP, ("z3",)])
def test_the_root_that_the_assumptions_allow(stages):
    (root,) = checked("x^3 - 3*x + 1 != 0", "x > 1", stages=stages).counterexample.values.values()
    assert root.coefficients == (1, -3, 0, 1)
    assert 1 < root.low < Fraction("1.532") < Fraction("1.533") < root.high < 2


def test_roots_that_lie_close_together_are_told_apart():
    (root,) = checked("(x - 1)^2 != 2/10^12", "x > 1").counterexample.values.values()
    assert Fraction("0.999998586") < root.low < Fraction("1.000001414") < root.high
    assert checked("x^3 - 3*x + 1 != 0", "x > 2").verdict == "proved"

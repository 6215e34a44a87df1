"""Suprema, maxima and their places are bounded, and are said to need to exist."""

import random
from fractions import Fraction

import pytest

from symvet import prove


@pytest.mark.parametrize(
    ("claim", "assumed", "verdict"),
    [
        ("max(u*(2 - u) for u = 0..3) = 1", [], "proved"),
        ("max(z[i] for i = 1..n) >= z[1]", ["n >= 1"], "proved"),
        ("max(z[i] for i = 1..n) >= z[1]", [], "conditional"),
        ("min(z[i] for i = 1..3) >= z[1]", [], "refuted"),
        ("argmin((u - c)^2 for u = -oo..oo) = c", [], "conditional"),
        ("sup(u for u = 0..oo) - sup(u for u = 0..oo) = 0", [], "conditional"),
        ("max(u for u = 0..1 if u < 1) = 1", [], "undecided"),
        ("argmax(u^2 for u = -1..1) = 1", [], "undecided"),
    ],
)
def test_a_plain_extremum(claim, assumed, verdict):
    assert prove(claim, assumed, timeout=30).verdict == verdict


def test_only_the_true_maximum_of_a_quadratic_is_proved():
    for seed in range(12):
        draw = random.Random(seed)
        a, b, low, high = draw.choice((-2, -1, 1)), draw.randint(-3, 3), draw.randint(-2, 0), draw.randint(1, 2)
        best = max(a * u * u + b * u for u in (Fraction(k, 4) for k in range(4 * low, 4 * high + 1)))
        claim = f"max(({a})*u^2 + ({b})*u for u = {low}..{high}) = {best} + {Fraction(seed % 2, 8)}"
        assert (prove(claim, timeout=30).verdict == "proved") == (seed % 2 == 0), claim


@pytest.mark.parametrize(
    "claim",
    [
        r"h(w) \le \sup_u h(u)",
        r"\sup_{u \in A} (h(u) + g(u)) \le \sup_{u \in A} h(u) + \sup_{w \in A} g(w)",
        r"\inf_{0 < u < 1} h(u) \ge \inf_{u \ge 0} h(u)",
        r"\operatorname*{arg\,max}_u h(u) = \arg\max_u (3 h(u) - 1)",
    ],
)
def test_a_bound_is_conditional_on_existence(verdicts, claim):
    assert verdicts(rf"Hence \[ {claim} \]") == ["conditional"]


@pytest.mark.parametrize(
    "claim",
    [
        r"h(2) \le \max_{0 \le u \le 1} h(u)",
        r"\sup_{u \in A} (h(u) + g(u)) = \sup_{u \in A} h(u) + \sup_{u \in A} g(u)",
        r"\sup_{u \in A} h(u) \le \sup_{u \in C} h(u)",
        r"\sup_{u \in \mathbb{R}} u^2 = 0",
        r"\operatorname*{arg\,max}_u 2 h(u) = 2 \operatorname*{arg\,max}_u h(u)",
    ],
)
def test_no_more_than_the_bounds_is_used(verdicts, claim):
    assert verdicts(rf"Hence \[ {claim} \]")[-1] not in ("proved", "conditional")


def test_an_inner_sum_may_use_the_letter_of_the_outer_one(verdicts):
    assert verdicts(r"\[ \sum_{i=1}^n \frac{z_i}{\sum_{i=1}^n z_i} = 1 \]") == ["conditional"]

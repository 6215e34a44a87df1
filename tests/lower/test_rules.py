"""True claims lower to obligations that hold, and their false neighbours to ones that do not."""

from dataclasses import replace

import pytest

from symvet.document.network import Items, Network
from symvet.document.terms import Var
from symvet.lower.step import lower
from symvet.read.plain import read_step

N, K, M = Var("n", "size"), Var("K", "size", 2), Var("M", "size", 2)
ITEMS = Network("h -> c", regular=True, items=[Items("e", "c", 1, N)])
ARITIES = Network("h -> c -> e", regular=True, values={"h": K, "c": M})
POSITIVE = "x[i] > 0 for i = 1..n"
WEIGHTS = ("x[i] >= 0 for i = 1..n", "sum(x[i] for i = 1..n) = 1")


@pytest.fixture
def follows(holds):
    def check(claim, *assume, network=None, regular=False, zero_log_zero=False):
        step = read_step(claim, assume, network, regular)
        return all(map(holds, lower(step.claim, replace(step.context, zero_log_zero=zero_log_zero), holds=holds)))

    return check


@pytest.mark.parametrize(
    "step",
    [
        ("sum(i^3 for i = 1..n) = sum(i for i = 1..n)^2",),
        ("sum(sum(j for j = 1..i) for i = 1..n) = n*(n + 1)*(n + 2)/6",),
        ("sum(x[i + 1] - x[i] for i = 1..n) = x[n + 1] - x[1]",),
        ("sum(x[n + 1 - i] for i = 1..n) = sum(x[i] for i = 1..n)",),
        ("sum(x[i]*x[i + 1] for i = 1..n + 1) = sum(x[i]*x[i + 1] for i = 1..n) + x[n + 1]*x[n + 2]",),
        ("sum(x[i] for i = 1..n) = sum(x[i] for i = 1..m) + sum(x[i] for i = m + 1..n)", "m <= n"),
        ("sum(x[i] for i = 1..n if i != 1) = sum(x[i] for i = 2..n)",),
        ("sum((x[i] - x[j])^2 for i, j = 1..n) = 2*n*sum(x[i]^2 for i = 1..n) - 2*sum(x[i] for i = 1..n)^2",),
        ("sum(x[i]^2 for i = 1..n) >= 2*sum(x[i] for i = 1..n) - n",),
        ("sum(x[i] for i = 1..n) = n*a", "x[i] = a for i = 1..n"),
        ("sum(x[i]*y[i] for i = 1..n) <= sum(x[i]*z[i] for i = 1..n)", POSITIVE, "y[i] <= z[i] for i = 1..n"),
        ("x[j] <= sum(x[i] for i = 1..n) for j = 1..n", POSITIVE),
        ("(1 - r)*sum(r^i for i = 0..n) = 1 - r^(n + 1)",),
        ("product(p[i]/q[i] for i = 1..n) > 1", "0 < q[i] < p[i] for i = 1..n", "n >= 1"),
        ("product(x[i + 1]/x[i] for i = 1..n) = x[n + 1]/x[1]", "x[i] > 0 for i = 1..n + 1"),
        ("product(2 for i = 1..n)^2 = 4^n",),
        ("product(r for i = 1..n) >= 1 + n*(r - 1)", "r > 0"),
        ("(x[i] > 0 for i = 1..n) iff (2*x[i] > 0 for i = 1..n)",),
        ("log(product(x[i] for i = 1..n)) = sum(log(x[i]) for i = 1..n)", POSITIVE),
        ("exp(sum(x[i] for i = 1..n)) = product(exp(x[i]) for i = 1..n)",),
        ("log(x^2 - y^2) = log(x - y) + log(x + y)", "x > y > 0"),
        ("log(x) < log(y)", "0 < x < y"),
        ("log((x + y)/2) >= (log(x) + log(y))/2", "x > 0", "y > 0"),
        ("exp(x) >= 1 + x",),
        ("exp(log(x)) = x", "x > 0"),
        ("x^y*x^z = x^(y + z)", "x > 0"),
        ("x^(1/3)*x^(2/3) = x", "x > 0"),
        ("sqrt(2)*sqrt(3) = sqrt(24)/2",),
        ("exp(sqrt(2)) ~= 4.113 and log(log(3)) ~= 0.094 and -0.66 ~= -2/3",),
    ],
    ids=lambda step: step[0],
)
def test_a_true_claim_follows(step, follows):
    assert follows(*step)


@pytest.mark.parametrize(
    "step",
    [
        ("sum(x[i] for i = 1..n) > 0", POSITIVE),
        ("sum(1 for i = 2..n) = n - 1",),
        ("product(p[i]/q[i] for i = 1..n) > 1", "0 < q[i] < p[i] for i = 1..n"),
        ("product(p[i] for i = 1..n) >= product(q[i] for i = 1..n)", "q[i] < p[i] for i = 1..n"),
        ("sum(x[i]/x[i] for i = 1..n) = n",),
        ("y/y = 1", "sum(1/(1 + 1/y) for i = 1..n) >= 0"),
        ("y > 0", "y > 0 for i = 1..n"),
        ("P(a) = 1", "P(a) = 1 for i = 1..n"),
        ("x[1] > 0", POSITIVE),
        ("x != 0", "sum(1 for i = 1..n) >= 1", "exp(log(x^(n - 1))) > 0"),
        ("n >= 1 or log(y^2 + 1) < 0", "sum(log(y^2 + i - i + 1) for i = 1..n) >= 0"),
        ("sum(x[i]*x[j] for i, j = 1..n) = n*sum(x[i]^2 for i = 1..n)",),
        ("(x[i] > 0 for i = 1..n) or (x[i] <= 0 for i = 1..n)",),
        ("x[i] = x[j] for i = 1..n for j = 1..n",),
        ("log(x^2) = 2*log(x)", "x != 0"),
        ("sqrt(x^2) = x",),
        ("log(2) ~= 0.68",),
    ],
    ids=lambda step: step[0],
)
def test_a_false_or_undefined_claim_does_not(step, follows):
    assert not follows(*step)


def test_the_entropy_bound_allows_zero_weights_by_convention_only(follows):
    bound = "-sum(x[i]*log(x[i]) for i = 1..n) <= log(n)"
    assert follows(bound, *WEIGHTS, zero_log_zero=True)
    assert not follows(bound, *WEIGHTS)
    assert not follows(bound.replace("<=", "<"), *WEIGHTS, zero_log_zero=True)


def test_the_entropy_bound_is_not_taken_on_trust(holds):
    step = read_step("-sum(x[i]*log(x[i]) for i = 1..n) <= log(n)", (POSITIVE, WEIGHTS[1], "n >= 1"))
    assert all(map(holds, lower(step.claim, step.context, holds=holds)))
    assert not all(map(holds, lower(step.claim, step.context, holds=lambda side: False)))


def test_an_excused_log_of_zero_is_not_undone_by_exp(follows):
    assert not follows("exp((1 - y)*log(x)) = 0", "x = 0", "y = 1", zero_log_zero=True)
    assert follows("exp((1 - y)*log(x)) > 0", "x = 0", "y = 1", zero_log_zero=True)


def test_items_confirm_whatever_their_number(follows):
    assume = ("P(c|h) > P(c|~h)", "P(e[i]|c) > P(e[i]|~c) for i = 1..n")
    assert follows("P(c|e[1..n]) >= P(c)", *assume, network=ITEMS)
    assert not follows("P(c|e[1..n]) > P(c)", *assume, network=ITEMS)
    assert follows("P(e[1..n], e[1]) = P(e[1..n]) and P(e[1..n], ~e[n]) = 0", "n >= 1", network=ITEMS)


def test_regularity_spares_what_is_set_outright(follows):
    network = "h -> a, b"
    assert follows("P(a|~h) < 1", "P(a|h) = P(b|h) = 1", network=network, regular=True)
    assert not follows("P(a|h) < 1", "P(a|h) = P(b|h) = 1", network=network, regular=True)
    assert not follows("P(e[1]|c) < 1", "P(e[i]|c) = 1 for i = 1..n", "n >= 1", network=ITEMS)


def test_rows_sum_to_one_at_every_arity(follows):
    assert follows("sum(P(c^k|h^i)*P(h^i) for k = 1..M) = P(h^i) for i = 1..K", network=ARITIES)
    assert follows("P(c^M|h) + sum(P(c^k|h) for k = 1..M - 1) = 1", network=ARITIES)
    assert not follows("P(c^2|h) = P(~c|h)", network=ARITIES)


def test_an_equation_at_every_value_rewrites_under_sums(follows):
    assert follows("P(e|~c) = P(e|c^2)", "P(e|c^k) = P(e|c^2) for k = 2..M", network=ARITIES)
    assert not follows("P(e|~c) = P(e|c^2)", "P(e|c^k) = P(e|c^2) for k = 2..M - 1", network=ARITIES)

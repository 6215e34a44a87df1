"""Sums over pairs, closed forms, series, recurrences and induction."""

import random
from fractions import Fraction

import mpmath
import pytest

from symvet import prove
from symvet.document.structure import Context
from symvet.document.terms import Element, Var
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.kernel.verify import verify
from symvet.read.plain import read_formula
from tests.lower.test_soundness import M, N, compare
from tests.theories.test_every_theory import ByValue

CHANCE = "binomial(n, k)*p^k*(1 - p)^(n - k)"
GROWTH = "w[s + 1] = g*w[s] + c for s = 0..oo"


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("sum(a[i] for i = 1..n)^2 = sum(a[i]^2 for i = 1..n) + 2*sum(a[i]*a[j] for i, j = 1..n if i < j)", []),
        ("sum(sum(a[i, j] for j = 1..m) for i = 1..n) = sum(sum(a[i, j] for i = 1..n) for j = 1..m)", []),
        ("sum(sum(a[j] for j = 1..i) for i = 1..n) = sum((n - j + 1)*a[j] for j = 1..n)", []),
        ("sum(a[j] for j = 1..n if j != i) = sum(a[j] for j = 1..n) - a[i] for i = 1..n", []),
        ("sum(1/(k*(k + 1)) for k = 1..n) = n/(n + 1)", []),
        ("sum(k*2^k for k = 1..n) = (n - 1)*2^(n + 1) + 2", []),
        (f"sum(k*(k - 1)*{CHANCE} for k = 2..n) = n*(n - 1)*p^2", []),
        ("sum(binomial(n, k)^2 for k = 0..n) = binomial(2*n, n)", []),
        ("sum(d/(1 + r)^t for t = 1..oo) = d/r", ["r > 0"]),
        ("sum(k^2*c^k/factorial(k) for k = 0..oo) = (c + c^2)*exp(c)", []),
        ("sum(binomial(k + r - 1, k)*q^k for k = 0..oo) = (1 - q)^(-r)", ["0 < q < 1", "r > 0"]),
        ("sum((-1)^k*x^(2*k + 1)/factorial(2*k + 1) for k = 0..oo) = sin(x)", []),
        ("sum(1/k^2 for k = 1..oo) = pi()^2/6", []),
        ("w[t + 2] = g^2*w[t] + (1 + g)*c", [GROWTH]),
    ],
)
def test_proved(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("sum(k*factorial(k) for k = 1..n) = factorial(n + 1) - 1", []),
        ("sum(1/k^2 for k = 1..n) <= 2 - 1/n", ["n >= 1"]),
        ("w[t] = g^t*w[0] + c*(g^t - 1)/(g - 1)", [GROWTH, "g > 1"]),
        ("e[t] <= q^t*e[0] for t = 0..oo", ["e[t + 1] <= q*e[t] for t = 0..oo", "q > 0"]),
        ("a[n] = 2^n + 3^n", ["a[0] = 2", "a[1] = 5", "a[t + 2] = 5*a[t + 1] - 6*a[t] for t = 0..oo"]),
    ],
)
def test_an_induction_has_a_certificate_for_its_step_and_for_its_base(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert result.verdict == "proved"
    assert "induction" in result.rules
    assert {"the step", "its base"} <= {discharge.case[:8] for discharge in result.discharges}
    for discharge in result.discharges:
        verify(discharge.obligation, discharge.certificate)


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("sum(a[i] for i = 1..n)^2 = sum(a[i]^2 for i = 1..n) + sum(a[i]*a[j] for i, j = 1..n if i < j)", []),
        ("sum(k*factorial(k) for k = 1..n) = factorial(n + 1)", []),
        (f"sum(k*{CHANCE} for k = 0..n) = n*p^2", []),
        ("sum(q^t for t = 1..oo) = 1/(1 - q)", ["0 < q < 1"]),
        ("sum(1/(k*(k + 2)) for k = 1..oo) = 1", []),
        ("w[t] = g^t*w[0] + c*(g^t + 1)/(g - 1)", [GROWTH, "g > 1"]),
        ("w[n + 2] = 4*w[n]", ["w[s + 1] = 2*w[s] for s = 0..n"]),
        ("w[n] = 0", ["w[s] = w[s + 1] for s = 1..n", "w[0] = 0"]),
    ],
)
def test_refuted(claim, assumed):
    assert prove(claim, assume=assumed, timeout=60).verdict == "refuted"


def test_a_point_meets_a_recurrence_at_every_index_that_is_used():
    values = prove("w[t + 3] = w[t] + c", assume=[GROWTH, "g = 2"], timeout=60).counterexample.values
    members = [values[Quantity("w", (at,))] for at in range(4)]
    assert members[1:] == [2 * member + values[Quantity("c")] for member in members[:-1]]


def test_first_members_that_cannot_go_on_refute_nothing():
    assumed = ["w[s + 1] = w[s] - c for s = 0..oo", "w[s] >= 0 for s = 0..oo"]
    assert prove("c <= 0", assume=assumed, timeout=60).verdict == "undecided"


def test_a_series_is_conditional_on_what_makes_it_converge():
    result = prove("sum(q^t for t = 0..oo) = 1/(1 - q)", timeout=60)
    assert (result.verdict, list(map(str, result.needs))) == ("conditional", ["-1 < q", "q < 1"])
    result = prove("sum(q^t*u[t] for t = 0..oo) = u[0] + q*sum(q^t*u[t + 1] for t = 0..oo)", timeout=60)
    assert result.verdict == "conditional"
    assert all("infty" in str(need) for need in result.needs)


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("sum(2^k for k = 0..oo) = -1", []),
        ("sum((-1)^k for k = 0..oo) = 1/2", []),
        ("sum(q^k for k = 0..oo) = 1/(1 - q)", ["q > 1"]),
        ("sum(q^k for k = 0..oo) = 1/(1 - q)", ["q^2 > 2"]),
        ("sum(c/k for k = 1..oo) = c*sum(1/k for k = 1..oo)", []),
        ("sum(1/((k - 3)*2^k) for k = 0..oo) = sum(1/((k - 3)*2^k) for k = 0..oo)", []),
        ("sum(u[t + 1] - u[t] for t = 0..oo) = -u[0]", []),
        ("q < 1", ["sum(c*q^k for k = 0..oo) = 0"]),
    ],
)
def test_what_diverges_is_never_conditional_on_converging(claim, assumed):
    assert prove(claim, assume=assumed, timeout=2).verdict not in ("proved", "conditional", "vacuous")


def test_the_facts_about_finite_sums_hold_at_drawn_points():
    names = {"n": N, "m": M, "p": Var("p"), "q": Var("q"), "a": Element("a", ()), "b": Element("b", ())}
    kernels = ["binomial(n, k)*p^k*q^(n - k)", "binomial(n + 1, k + 1)*p^k", "binomial(n, k)*binomial(m + 1, k)"]
    kernels += ["binomial(n, k)*(-1)^k/(k + 1)", "p^k*q^(2*k)", "binomial(n, k)*binomial(m, n - k)", "p^k/2^k"]
    inner = ["j = 1..i", "j = i..n", "j = i + 1..n", "j = 1..m", "j = 1..n if j != i", "j = 0..n - i", "j = 1..i - 1"]
    compared = 0
    for seed in range(60):
        pick = random.Random(seed).choice
        if seed % 2:
            factor, ends = pick(["1", "k", "k*(k - 1)", "(n - k)^2"]), pick(["0..n", "1..n", "0..n - 1", "2..n"])
            total = f"sum({factor}*{pick(kernels)} for k = {ends})"
        else:
            body = pick(["a[i]*a[j]", "a[i]*b[j]^2", "i*b[j]", "a[i + j]", "a[i]/(1 + b[j]^2)", "p^j*a[i]"])
            total = f"sum(sum({body} for {pick(inner)}) for i = 1..n)"
        unknowns = [Quantity("p"), Quantity("q"), *(Quantity(name, (at,)) for name in "ab" for at in range(-1, 12))]
        values = {unknown: Fraction(pick([-2, -1, 0, 1, 1, 3]), pick([1, 2])) for unknown in unknowns}
        claim, sizes = read_formula(f"{total} >= 1", names), {"n": pick(range(6)), "m": pick(range(4))}
        compared += compare(claim, Context(), sizes, values, None, ByValue)
    assert compared > 45


def drawn_series(draw):
    """A series in the plain syntax, its first index, and its term as a function for mpmath."""
    z, a = draw.choice(["1/2", "-1/3", "2/5", "-3/5"]), draw.choice(["1", "2", "3", "5/2"])
    kernels = ["Z^k", "Z^(2*k + 1)", "(4*Z)^k/factorial(k)", "Z^k/factorial(k + 2)", "binomial(k + A - 1, k)*Z^k"]
    kernels += ["binomial(A, k)*Z^k", "Z^k/(k + 1)", "exp(-A*k)", "Z^k/((k + 1)*factorial(k))"]
    plain = ["Z^(2*k)/factorial(2*k)", "(-1)^k*A^(2*k + 1)/factorial(2*k + 1)", "1/((k + 1)*(k + 3))", "1/(k + 2)^4"]
    term = f"{draw.choice(['1', 'k', '(k - 2)', 'k*(k - 1)', '(k + A)^2'])}*{draw.choice(kernels)}"
    term = draw.choice([term, term, term, draw.choice(plain)]).replace("Z", f"({z})").replace("A", f"({a})")
    exact = term.replace("^", "**").replace("/", "*mpf(1)/")
    return term, draw.randrange(3), lambda k: eval(exact, {**vars(mpmath), "k": mpmath.mpf(k)})


def test_series_against_mpmath():
    decided = 0
    for seed in range(40):
        term, first, function = drawn_series(random.Random(seed))
        with mpmath.workdps(30):
            value = Fraction(mpmath.nstr(mpmath.nsum(function, [first, mpmath.inf]), 14))
        for near, right, wrong in ((value, "proved", "refuted"), (value + Fraction(1, 1000), "refuted", "proved")):
            claim = read_formula(f"abs(sum({term} for k = {first}..oo) - ({near})) < 1/1000000")
            assert Evaluation(Context(), {}, {}).truth(claim) is (Truth.TRUE if right == "proved" else Truth.FALSE), (
                claim
            )
            verdict = prove(claim, timeout=60).verdict
            assert verdict != wrong, claim
            decided += verdict == right
    assert decided > 70

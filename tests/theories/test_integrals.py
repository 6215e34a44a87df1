"""Integrals: what is proved and refuted, what is never, and a comparison with mpmath on drawn ones."""

import math
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import sympy

import symvet
from symvet import theories
from symvet.document.formulas import Relation
from symvet.document.structure import Context
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.kernel.graph import Graph
from symvet.lower.step import lower
from symvet.read.plain import read_term


def checked(claim, *assumptions):
    return symvet.prove(claim, assume=list(assumptions), timeout=60)


@pytest.mark.parametrize(
    "step",
    [
        ("integral(t^3 for t = a..b) = (b^4 - a^4)/4",),
        ("integral(t^2*exp(-r*t) for t = 0..oo) = 2/r^3", "r > 0"),
        ("integral(t*exp(-(t - m)^2/(2*v)) for t = -oo..oo) = m*sqrt(2*pi()*v)", "v > 0"),
        ("integral(t^s*exp(-c*t) for t = 0..oo) = s*Gamma(s)/c^(s + 1)", "s > 0", "c > 0"),
        ("integral(t^(s - 1)*(1 - t)^w for t = 0..1) = Beta(s, w + 1)", "s > 0", "w > 0"),
        ("integral(exp(-log(t)^2/2)/t for t = 0..oo) = sqrt(2*pi())",),
        ("integral(t*log(t) for t = 0..1) = -1/4",),
        ("integral(1/(4 + t^2) for t = 0..oo) = pi()/4",),
        ("integral(1/t for t = a..b) = log(b/a)", "a < 0", "b < 0"),
        ("integral(exp(-abs(t - m)) for t = -oo..oo) = 2",),
        ("integral(exp(t^3) for t = 0..c) = integral(exp(u^3) for u = 0..1) - integral(exp(u^3) for u = c..1)",),
        ("integral(exp(t^3) for t = 0..1) > 1",),
        ("integral(exp(c*t) for t = 0..1) > 0",),
        ("integral(sum(w[i]*t for i = 1..n) for t = 0..2) = 2*sum(w[i] for i = 1..n)",),
        ("derivative(integral(exp(t^3) for t = 0..2*c), c) = 2*exp(8*c^3)",),
        ("between((t + 2)*exp(-r*t) for t = 0..oo) = -2", "r > 0"),
    ],
    ids=lambda step: step[0],
)
def test_it_is_proved(step):
    assert checked(*step).verdict == "proved"


def test_convergence_that_is_not_assumed_is_a_condition():
    result = checked("integral(exp(-r*t) for t = 0..oo) = 1/r")
    assert (result.verdict, [str(need) for need in result.needs]) == ("conditional", ["r > 0"])


def test_a_polynomial_is_refuted_exactly():
    sides = checked("integral(integral(t*u for u = 0..t) for t = 0..1) = 1/4").sides
    assert (sides.left, sides.right) == (Fraction(1, 8), Fraction(1, 4))


@pytest.mark.parametrize(
    "step",
    [
        ("integral(1/t^2 for t = -1..2) = -3/2",),
        ("integral(1/t for t = -1..1) = 0",),
        ("integral(1/(t^2 - 2) for t = 0..2) < 5",),
        ("integral(t/(1 + t^2) for t = -oo..oo) = 0",),
        ("integral(2/t for t = 0..1) = 2*integral(1/t for t = 0..1)",),
        ("integral(exp(-r*t) for t = 0..oo) = 1/r", "r < 0"),
        ("integral(t^s for t = 0..1) = 1/(s + 1)", "s < -1"),
        ("integral(1/t for t = a..b) = log(abs(b/a))", "a < 0", "b > 0"),
        ("integral(sin(t) for t = 0..oo) = 1",),
        ("between(sin(t) for t = 0..oo) = 0",),
    ],
    ids=lambda step: step[0],
)
def test_what_has_a_pole_or_diverges_is_undecided(step):
    assert checked(*step).verdict == "undecided"


def test_an_assumption_does_not_assert_what_only_suffices():
    """The integral is 0 also where r is."""
    assert checked("r > 0", "integral(r*exp(-r*t) for t = 0..oo) >= 0").verdict != "proved"


def test_a_change_of_scale_is_not_made_in_parts_that_diverge():
    assert checked("integral((exp(-t) - exp(-3*t))/t for t = 0..oo) = 0").verdict == "refuted"


def drawn(draw):
    """An integral in a and b, which converges where both are positive."""
    n, k, c = draw.randint(0, 3), draw.randint(1, 3), draw.choice(("1", "2", "a", "(a + b)", "1/2"))
    bodies = {
        "0..oo": [f"t^{n}*exp(-{c}*t)", f"t^(a + {n})*exp(-{c}*t^{k})", f"t^{n}*exp(-{c}*t^2)", f"1/({c} + t)^{k + 1}"],
        "-oo..oo": [f"t^{n}*exp(-(t - b)^2*{c})", f"t^{n}*exp(-{c}*abs(t + b))"],
        "0..1": [f"t^(a + {n})*(1 - t)^b", f"t^a*log(t)^{k}", f"(t + b)^{k}*exp({c}*t)", f"t^{n}/sqrt(t)"],
        "a..a + b": [f"t^{n}*log(t)", f"1/(t + {c})^{k}", f"(t - b)^{k}*t^{n}", f"t^{n}*exp(-t^2)"],
        "b..0": [f"t^(a + {n})", f"t/(1 + t^2)^{k}", f"max(t - a, 0)^{k}"],
        "b..oo": [f"t^{n}*exp(-{c}*t)", f"t^(-a - 2)*log(t)^{n}", f"t^{n}*exp(-{c}*t^2)"],
    }
    ends = draw.choice(list(bodies))
    return read_term(f"integral({' - 3*'.join(draw.sample(bodies[ends], draw.choice((1, 1, 2))))} for t = {ends})")


def by_mpmath(integral, a, b):
    whole = symvet.to_sympy(integral)
    whole = whole.xreplace({name: sympy.Rational({"a": a, "b": b}[name.name]) for name in whole.free_symbols})
    ((t, *ends),) = whole.limits
    first, last = (mpmath.mpf(float(end)) for end in ends)
    kinks = sorted(
        (float(at) for at in (a, -b) if min(first, last) < float(at) < max(first, last)), reverse=first > last
    )
    return float(mpmath.quad(sympy.lambdify(t, whole.function, "mpmath"), [first, *kinks, last]))


@pytest.mark.parametrize("seed", range(4))
def test_closed_forms_and_quadrature_agree_with_mpmath(seed):
    """The node that lowering makes of an integral is what proofs use, and the evaluator's value what refutations do."""
    draw, closed = random.Random(seed), 0
    for _ in range(15):
        integral, (a, b) = drawn(draw), (Fraction(draw.randint(2, 12), 4) for _ in range(2))
        expected = pytest.approx(by_mpmath(integral, a, b), rel=1e-6, abs=1e-6)
        point = Evaluation(Context(), {}, {Quantity("a"): a, Quantity("b"): b})
        assert _near(point, integral) == expected, integral
        (case,) = lower(Relation(integral, "=", read_term("0")), Context())
        if all(point.truth(need) is Truth.TRUE for need in case.needs):
            assert _value(case, case.obligation.nodes[case.obligation.goal][1], point) == expected, integral
            closed += "integral" not in str([case.terms.get(at) for at in _below(case)])
    assert closed >= 6


def _near(point, written):
    """A factor that is only known as a ball makes the evaluator show digits."""
    if point.truth(abs(written) < Fraction(1, 10**15)) is Truth.TRUE:
        return 0
    found = point.value(written * read_term("exp(sin(1))"))
    assert found != "unknown", written
    return float(str(found).replace("...", "")) / math.exp(math.sin(1))


def _below(case):
    return Graph(case.obligation.nodes).below(case.obligation.goal)


def _value(case, at, point):
    """A node, with each atom at the value of what it stands for."""
    kind, *parts = case.obligation.nodes[at]
    if kind == "var":
        return _near(point, case.terms[at])
    if kind in ("const", "pow"):
        return parts[0] / parts[1] if kind == "const" else _value(case, parts[0], point) ** parts[1]
    values = [_value(case, part, point) for part in parts]
    folds = {"add": mpmath.fsum, "mul": mpmath.fprod, "min": min, "max": max}
    single = {"sub": mpmath.fsub, "div": mpmath.fdiv, "neg": mpmath.fneg, "abs": abs, "sign": mpmath.sign}
    return float(folds[kind](values) if kind in folds else single[kind](*values))


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_on_true_and_changed_bounds(seed):
    """An integral is within a thousandth of what mpmath finds, and not of a tenth more."""
    draw = random.Random(seed)
    a, b = (Fraction(draw.randint(2, 12), 4) for _ in range(2))
    integral = drawn(draw).subs({symvet.symbol("a"): a, symvet.symbol("b"): b})
    near = Fraction(round(by_mpmath(integral, a, b) * 10_000), 10_000)
    assert checked(abs(integral - near) < Fraction(1, 1000)).verdict in ("proved", "undecided")
    assert checked(abs(integral - near - Fraction(1, 10)) < Fraction(1, 1000)).verdict == "refuted"


def test_each_rule_is_stated():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    assert all(f"| `{rule}` |" in page for rule in theories.part("integrals", "lemmas").Lemmas.RULES)


@pytest.mark.parametrize(
    ("integral", "slope"),
    [("a^3*exp(-a^2*t) for t = 0..oo", "1"), ("a^3*t/(a^2 + t^2)^2 for t = 0..1", "1/2")],
)
def test_a_part_that_vanishes_at_the_point_still_counts_in_a_derivative(integral, slope):
    """The derivative of the body is 0 there, and that of the integral is not."""
    assert checked(f"derivative(integral({integral}) for a = 0) = 0").verdict in ("undecided", "refuted")
    assert checked(f"derivative(integral({integral}) for a = 0) = {slope}").verdict in ("undecided", "proved")


@pytest.mark.parametrize(("value", "verdict"), [(1, "proved"), (2, "refuted")])
def test_a_moment_is_a_derivative_at_zero(value, verdict):
    assert checked(f"derivative(integral(exp(a*t - t) for t = 0..oo) for a = 0) = {value}").verdict == verdict


@pytest.mark.parametrize(
    "claim", ["integral(t for t = 0..1) = log(-1 - a^2)", "sum(q^k/factorial(k - 1) for k = 0..oo) = 17"]
)
def test_no_verdict_is_conditional_on_what_cannot_hold(claim):
    assert checked(claim).verdict == "undecided"

"""Limits of functions and of sequences."""

import random
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest

from symvet import InputError, prove
from symvet.document.structure import Context
from symvet.document.terms import Bind, term
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.lower import guards
from symvet.lower.algebra import Algebra
from symvet.lower.limits import Budget
from symvet.lower.positions import Case
from symvet.lower.ranges import Ranges
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theories
from symvet.lower.translation import Terms
from symvet.read.plain import read_formula, read_term
from symvet.theories.limits import lemmas
from symvet.theories.sums import table
from symvet.theories.sums.hypergeometric import Parts


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("limit((c + n*q)/(d + n) for n -> oo) = q", []),
        ("limit(c/(c + d*q^n) for n -> oo) = 1", ["c > 0", "0 < q < 1"]),
        ("limit(q^n for n -> oo) = 0", ["abs(q) < 1"]),
        ("limit((1 + c/n)^n for n -> oo) = exp(c)", []),
        ("limit((1 - cos(x))/x^2 for x -> 0) = 1/2", []),
        ("limit(x*log(x) for x -> 0) = 0", []),
        ("limit(abs(x)/x for x -> 0 if x < 0) = -1", []),
        ("limit((w*K^s + (1 - w)*L^s)^(1/s) for s -> 0) = K^w*L^(1 - w)", ["K > 0", "L > 0"]),
        ("limit(c^n/factorial(n) for n -> oo) = 0", []),
        ("limit(sum(q^t for t = 0..n) for n -> oo) = 1/(1 - q)", ["0 < q < 1"]),
        ("limit(a[n]^2 + 1/n for n -> oo) = A^2", ["limit(a[k] for k -> oo) = A"]),
    ],
)
def test_proved(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("limit((c + n*q)/(d + 2*n) for n -> oo) = q", []),
        ("limit(c/(c + q^n) for n -> oo) = 1", ["c > 0", "q > 0"]),
        ("limit((exp(x) - 1 - x)/x^2 for x -> 0) = 1", []),
        ("limit(1/n for n -> oo) > 0", []),
    ],
)
def test_refuted(claim, assumed):
    assert prove(claim, assume=assumed, timeout=60).verdict == "refuted"


def test_a_limit_is_conditional_on_what_makes_it_exist():
    result = prove("limit(x*exp(-c*x) for x -> oo) = 0", timeout=60)
    assert (result.verdict, list(map(str, result.needs))) == ("conditional", ["c > 0"])
    result = prove("limit(2*a[n] for n -> oo) = 2*limit(a[n] for n -> oo)", timeout=60)
    assert (result.verdict, len(result.needs)) == ("conditional", 1)


@pytest.mark.parametrize(
    "body",
    [
        "abs(x)/x for x -> 0",
        "1/x for x -> 0",
        "sin(x) for x -> oo",
        "(-1)^n for n -> oo",
        "sin(1/x) for x -> 0",
        "exp(-1/x) for x -> 0",
        "log(x) for x -> -oo",
        "n*a[n] for n -> oo",
    ],
)
def test_a_limit_that_need_not_exist_has_no_value(body):
    assert prove(f"limit({body}) - limit({body}) = 0", timeout=60).verdict == "undecided"


def test_an_index_tends_only_to_infinity():
    with pytest.raises(InputError, match="only tend to infinity"):
        prove("limit(a[n] for n -> 3) = 0")


def test_limits_against_mpmath():
    """Each body is read at two points so near that it has settled, if it has a limit at all."""
    small = ["x", "sin(2*x)", "(exp(x) - 1)", "log(1 + 3*x)", "(1 - cos(x))", "(sqrt(1 + x) - 1)", "(x - sin(x))"]
    small += ["abs(x)", "x^2", "((2 + x)^x - 1)", "(1 + x)", "max(x, 2*x)"]
    large = ["x", "(3*x^2 - x)", "sqrt(x^2 + x)", "(sqrt(x + 1) - sqrt(x))", "(1 + 2/x)^x", "(x + sin(x))", "(1/2)^x"]
    large += ["x*log(1 + 1/x)", "(x + log(x))", "x^(1/x)", "(2 - x)", "x^(1/2)"]
    decided = 0
    for seed in range(60):
        pick = random.Random(seed).choice
        pool, point = (small, "0") if seed % 2 else (large, "oo")
        body = f"({pick(pool)} {pick('+-*')} {pick(pool)})/{pick(pool)}"
        with mpmath.workdps(400):
            places = [1e-60, -1e-60] if seed % 2 else [1e60, 1e30]
            exact = body.replace("^", "**")
            values = [eval(exact, {**vars(mpmath), "x": mpmath.mpf(place)}) for place in places]
            exists = abs(values[0]) < 10**6 and abs(values[0] - values[-1]) < 1e-9
            value = Fraction(round(values[0] * 10**12), 10**12) if exists else Fraction(0)
        for near, right in ((value, "proved"), (value + Fraction(1, 1000), "refuted")):
            claim = read_formula(f"abs(limit({body} for x -> {point}) - ({near})) < 1/1000000")
            truth = (Truth.TRUE if right == "proved" else Truth.FALSE) if exists else Truth.UNDEFINED
            assert Evaluation(Context(), {}, {}).truth(claim) in (truth, Truth.UNKNOWN), claim
            verdict = prove(claim, timeout=60).verdict
            assert verdict in ("undecided", right if exists else None), claim
            decided += verdict == right
    assert decided > 50


SEEDS = 60


def under_guards(big):
    """Each formula that the rules say of a limit or series: where some guards hold, it has some value."""
    terms = Terms(Theories(Ranges(Algebra(Case({}, {}), Budget(None))), False))
    if big.operation == "limit":
        found = guards.leaves(terms, lambda branch: lemmas.value(branch, big, Scope()))
    else:
        found = guards.leaves(
            terms, lambda branch: table.closed(Parts(branch, big, Scope()), int(str(big.first)), None)
        )
    return [(list(leaf.conditions(terms).values()), terms.algebra.spelled(leaf.value)) for leaf in found]


def test_each_branch_is_right_wherever_its_guards_hold():
    factors = [
        "c",
        "q^n",
        "(c + q^n)",
        "(c*n + q)",
        "n^c",
        "(q^n + c^n)",
        "exp(c*n)",
        "(1 + c/n)^n",
        "(c*n^2 + q*n + 1)",
    ]
    kernels = [
        "q^k",
        "q^k/c^k",
        "c^k/factorial(k)",
        "binomial(c, k)*q^k",
        "binomial(c + k, k)*q^(k + 1)",
        "q^k/(k + 2)",
    ]
    kernels += ["c^(2*k + 1)/factorial(2*k + 1)", "q^(k - 1)/factorial(k + 1)", "c^(k/2)"]
    compared = 0
    for seed in range(SEEDS):
        pick = random.Random(seed).choice
        limit = f"limit(({pick(factors)} {pick('+*')} {pick(factors)})/{pick(factors)} for n -> oo)"
        series = f"sum({pick(['1', 'k', '(k - c)', 'k*(k - 1)'])}*{pick(kernels)} for k = {pick('012')}..oo)"
        big = read_term(limit if seed % 2 else series)
        with suppress(guards.Unknown):
            branches = under_guards(big)
            for _ in range(12):
                values = {Quantity(name): Fraction(pick([-4, -2, -1, 0, 1, 2, 3, 6]), 2) for name in "cq"}
                point = Evaluation(Context(), {}, values)
                ends = (40, 41) if seed % 2 else (big.first, big.first + 2)
                if point.value(Bind("sum", big.indices, *map(term, ends), big.body)) == "undefined":
                    continue
                for conditions, value in branches:
                    if all(point.truth(condition) is Truth.TRUE for condition in conditions):
                        truth = point.truth(abs(big - value) < Fraction(1, 10**9))
                        assert truth is not Truth.FALSE, (big, values)
                        assert point.value(big) != "undefined", (big, values)
                        compared += truth is Truth.TRUE
    assert compared > 2 * SEEDS

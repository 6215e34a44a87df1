"""Gamma and its kin: their laws, their poles, when a letter means one, and generated claims against mpmath."""

import random
from collections import Counter

import mpmath
import pytest
import sympy

import symvet
from symvet import prove
from symvet.check.step import check_step
from symvet.document.latex import latex
from symvet.document.steps import document_steps
from symvet.document.terms import Apply
from symvet.document.tree import walk
from symvet.read.latex import read_latex
from symvet.read.plain import read_formula, read_step
from symvet.run.jobs import CHEAP


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("Gamma(u + 2) = u*(u + 1)*Gamma(u)", ["u > 0"]),
        ("Gamma(7/2) = 15*sqrt(pi())/8", []),
        ("Gamma(-3/2) = 4*sqrt(pi())/3", []),
        ("Beta(u + 1, w) + Beta(u, w + 1) = Beta(u, w)", ["u > 0", "w > 0"]),
        ("binomial(u, 3) = u*(u - 1)*(u - 2)/6", []),
        ("binomial(4, 6) + binomial(4, -1) = 0", []),
        ("log((u + 1)!) = log(u + 1) + log(u!)", ["u >= 0"]),
        ("digamma(u + 2) - digamma(u) = 1/u + 1/(u + 1)", ["u > 0"]),
        ("Gamma(u)*Gamma(2 - u)*sin(pi()*u) = pi()*(1 - u)", ["0 < u < 1"]),
        ("Gamma(u + 1)*Gamma(u + 1/2)*4^u = sqrt(pi())*Gamma(2*u + 1)", ["u > 0"]),
        ("sum((k + 1)!/k! for k = 0..n) = (n + 1)*(n + 2)/2", []),
        ("Gamma(u) = Gamma(w)", ["u = w", "w > 0"]),
        ("Gamma(u + 1) = u*Gamma(u)", ["u > 0 or sin(pi()*u) != 0"]),
        ("derivative(log(Beta(u, w)), u) = digamma(u) - digamma(u + w)", ["u > 0", "w > 0"]),
    ],
)
def test_a_law_is_proved(claim, assumed):
    assert prove(claim, assumed).verdict == "proved"


@pytest.mark.parametrize(
    "claim", ["Gamma(u + 1) = u*Gamma(u)", "0*Gamma(u) = 0", "u*(u - 1)! = u!", "0*digamma(u) = 0"]
)
def test_a_pole_is_not_lost(claim):
    result = prove(claim)
    assert result.verdict == "conditional"
    assert all(value <= 0 and value.denominator == 1 for value in result.counterexample.values.values())


def test_gamma_is_negative_between_its_first_poles():
    assert prove("Gamma(u) > 0", "-1 < u < 0").verdict == "refuted"


def test_a_wrong_derivative_is_refuted():
    assert prove("derivative(u!, u) = u!*digamma(u)", "u > 0").verdict == "refuted"


def shifted(draw, name):
    return f"{name} + {draw.choice(('0', '1', '2', '3', '1/2', '3/2'))}"


def generated(draw):
    """A law at drawn arguments. Half of them have one number moved."""
    s, t = shifted(draw, draw.choice(("u", "2*u", "u + w"))), shifted(draw, "w")
    one = draw.choice(("1", "1", "2", "0"))
    return draw.choice(
        (
            f"Gamma({s} + {one}) = ({s})*Gamma({s})",
            f"Beta({s} + 1, {t})*({s} + {t}) = ({s})*Beta({s}, {t} + 1 - {one})",
            f"binomial({s} + {t} + 1, {t} + {one}) = binomial({s} + {t}, {t}) + binomial({s} + {t}, {t} + 1)",
            f"({s})!/Gamma({s} + 2) = 1/({s} + {one})",
            f"digamma({s} + {one}) = digamma({s}) + 1/({s})",
            f"(u/w)^({s})*w^({s} + {one}) = w*u^({s})",
            f"(u^({t}) + w^({t}))^({one}/({t})) = u*(1 + (w/u)^({t}))^(1/({t}))",
        )
    )


def test_generated_claims_get_the_verdicts_that_mpmath_gives():
    seen = Counter()
    for seed in range(40):
        text = generated(random.Random(seed))
        claim = read_formula(text)
        gap = symvet.to_sympy(claim.left) - symvet.to_sympy(claim.right)
        names = sorted(gap.free_symbols, key=str)
        with mpmath.workdps(40):
            value = sympy.lambdify(names, gap, "mpmath")(*(mpmath.mpf(k) / 7 for k in (5, 9)[: len(names)]))
        wanted = "proved" if abs(value) < 1e-12 else "refuted"
        step = read_step(text, ["u > 0", "w > 0"])
        seen[verdict := check_step(step, 30, stages=CHEAP).verdict] += 1
        assert verdict in (wanted, "undecided"), text
    assert min(seen["proved"], seen["refuted"]) > 10
    assert seen["undecided"] <= 3


def functions_in(text, folder):
    path = folder / "paper.tex"
    path.write_text(text, encoding="utf-8")
    claims = [step.claim for step in document_steps(read_latex(path))]
    return {node.function for node in walk(*claims) if isinstance(node, Apply)}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"\[ \frac{\Gamma(s + 1)}{\Gamma(s)} = s \]", {"Gamma"}),
        (r"With $\Gamma$ the gamma function, \[ 2 \Gamma(s) = r \]", {"Gamma"}),
        (r"For the beta function, \[ B(s, r) = B(r, s) \]", {"Beta"}),
        (r"By the digamma function, \[ 1 + \psi(1) = \psi(2) \]", {"digamma"}),
        (r"\[ {m \choose r} \, r! = \frac{m!}{(m - r)!} \]", {"binomial", "factorial"}),
        (r"\[ 1 - \Gamma(s) = r \]", set()),
        (r"And so, at last, \[ 2 + 3 = 5! \]", set()),
        (r"The lender's share $\Gamma(s)$ is rising. \[ \frac{\Gamma(s + 1)}{\Gamma(s)} = s \]", set()),
        (r"\[ 2 \Gamma(h + 1) = r \Gamma(h) + \Gamma \]", set()),
        (r"\[ \Gamma(h + 1) = r \Gamma(h) \] \[ \frac{\Gamma(h + 1)}{\Gamma(h)} = r \]", set()),
        (r"Bond prices obey \[ \frac{B(t, u)}{B(t, s)} = r \]", set()),
        (r"\[ 1 + \psi(1) = \psi(2) \]", set()),
        (r"Adding the vectors, \[ \binom{1}{2} + \binom{3}{1} = \binom{4}{3} \]", set()),
    ],
)
def test_a_letter_is_one_of_these_functions_only_with_evidence(text, meant, tmp_path):
    assert functions_in(text, tmp_path) == meant


def test_they_are_printed_as_they_are_written():
    printed = latex(read_formula("(n + 1)!^2 = n!*binomial(n, k)*Beta(a, b)"))
    assert printed == r"\bigl((n + 1)!\bigr)^{2} = n! \cdot \binom{n}{k} \cdot \mathrm{B}(a, b)"

import random
from dataclasses import replace

import pytest
import sympy

from symvet import from_sympy, prove, to_sympy
from symvet.compose import claims, proof_of
from symvet.compose.prose import LONGEST, size
from symvet.document.errors import Place
from symvet.document.steps import block_steps
from symvet.document.structure import Claim
from symvet.read.plain import read_formula, read_term
from symvet.write.proofs import proof_text

REPORTS = (("e1", "r"), ("e2", "r"), ("f1", "s1"), ("f2", "s2"))
INSTRUMENTS = [
    "0 < a < 1",
    *(f"P({source}) = rho" for source in ("r", "s1", "s2")),
    *(f"P({e}|h,{r}) = 1 and P({e}|~h,{r}) = 0 and P({e}|h,~{r}) = a and P({e}|~h,~{r}) = a" for e, r in REPORTS),
]
LINKS = ["P(q|p) > P(q)", "P(r|q) > P(r)"]


def told(*claim):
    """The text of a complete proof, each of whose steps the checker proves again from its printed form."""
    proof = proof_of(prove(*claim))
    assert proof.is_complete
    for step in block_steps(proof.blocks):
        assert all(size(side) <= LONGEST for side in step.claim.children)
        context = step.context
        assumed = [assumption.formula for assumption in context.assumptions]
        assert prove(step.claim, assumed, context.network, context.regular).verdict == "proved"
    return " ".join(proof_text(proof))


def test_two_posteriors_are_compared_by_their_likelihood_ratios():
    law = "sign(P(h|f1,f2) - P(h|e1,e2)) = sign(1 - 2*(1 - a)*(1 - rho))"
    text = told(law, INSTRUMENTS, "h, r -> e1, e2; h, s1 -> f1; h, s2 -> f2", True)
    assert "L_1 := P(f1,f2|h)/P(f1,f2|~h)" in text
    assert "= rho + (1 - rho)*a^2" in text
    assert "= rho*(1 - 2*(1 - a)*(1 - rho))/(a^2*(1 - rho)^2)." in text


@pytest.mark.parametrize(
    ("claim", "wanted"),
    [
        (("P(h|e) > P(h)", ["P(e|h) > P(e|~h)"], "h -> e", True), "P(h)*P(~h)*(P(e|h) - P(e|~h))/P(e)"),
        (("P(r|p) > P(r)", LINKS, "p -> q -> r", True), "Now take the assumption P(r|q) > P(r)."),
        (("P(a,b) >= P(a) + P(b) - 1",), "= P(~a,~b)."),
        (("P(h|e) > P(h) iff P(e|h) > P(e)", [], None, True), "The equivalence follows."),
        (("a^2 + b^2 + c^2 >= a*b + b*c + c*a",), "(a - b)^2/2 + (a - c)^2/2 + (b - c)^2/2"),
        (("x + 1/x >= 2", ["x > 0"]), "(x - 1)^2/x"),
        (("(a + b)/2 >= sqrt(a*b)", ["a > 0", "b > 0"]), "squaring keeps their order"),
        (("p < 0", ["d < 0", "s > 0", "d*(p + 1) = s*p"]), "for p gives p = d/(s - d)"),
        (("x = 3", ["2*x + y = 7", "x - y = 2"]), "gives y = 7 - 2*x. Solving x - y = 2 for x gives x = 3."),
        (("diff(x*(a - x), x) < 0", ["2*x > a"]), "Differentiating,"),
        (("max(a, b) + min(a, b) = a + b",), "If instead a > b"),
        (("x > 1 implies x^3 > x",), "Suppose that x > 1."),
        (("x*log(x) >= x - 1", ["x > 0"]), "by the concavity of the logarithm"),
        (("1/x - 1/(x + 1) = 1/(x*(x + 1))", ["x > 0"]), "(x + 1 - x)/(x*(x + 1))"),
        (("sum(i for i = 1..n) = n*(n + 1)/2",), "telescopes"),
        (("sum(x[i]^2 + 1 for i = 1..n) >= sum(2*x[i] for i = 1..n)",), "(x[i] - 1)^2 for i = 1..n"),
    ],
)
def test_the_argument_is_the_natural_one(claim, wanted):
    assert wanted in told(*claim)


def test_an_assumed_independence_is_cited_where_it_is_used():
    text = told("P(r|p) > P(r)", [*LINKS, "P(r|p,q) = P(r|q)", "P(r|p,~q) = P(r|~q)"], None, True)
    assert "Summing over q, and since P(r|p,q) = P(r|q) and P(r|p,~q) = P(r|~q), P(r|p) =" in text


def test_a_long_factor_gets_a_name_that_is_not_in_use():
    text = told("D/(b + c) + b/(D + c) + c/(D + b) >= 3/2", ["D > 0", "b > 0", "c > 0"])
    assert "Let A_1 := " in text
    assert "We have A_1 = " in text


def test_where_no_argument_is_found_it_says_how_the_claim_was_checked():
    result = prove("x^2 = y^2 iff (x = y or x = -y)")
    for checker, words in (("kernel", "a certificate in exact arithmetic"), ("z3", "the solver Z3")):
        proof = proof_of(replace(result, checked_by=checker))
        assert not proof.is_complete
        assert words in proof_text(proof)[0]


def test_an_integral_is_not_passed_off_as_arithmetic():
    assert not proof_of(prove("integral(x^2 for x = 0..1) = 1/3")).is_complete


def test_a_proof_with_a_false_line_is_not_printed(monkeypatch):
    result = prove("x^2 + 1 > 0")
    false = Claim(read_formula("x^2 + 1 = (x + 1)^2"), result.step.context, Place())
    monkeypatch.setattr(claims, "argued", lambda *_: (("We have ", false, "."),))
    proof = proof_of(result)
    assert (proof.is_complete, proof.blocks) == (False, ())


def test_a_claim_that_is_not_proved_has_no_proof():
    assert proof_of(prove("x > 0")) is None


@pytest.mark.parametrize("seed", range(8))
def test_a_sum_of_products_of_the_assumptions_is_found_again(seed):
    draw = random.Random(seed)
    blocks = ["(x - 1)", "y", "(2 - y)", "(z - x)", "(x - y)^2"]
    terms = ("*".join([str(draw.randint(1, 3)), *draw.sample(blocks, 2)]) for _ in range(2))
    expanded = from_sympy(sympy.expand(to_sympy(read_term(" + ".join(terms)))))
    assert told(f"{expanded} >= 0", ["x > 1", "0 < y < 2", "z > x"])

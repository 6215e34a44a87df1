import pytest

from symvet import prove
from symvet.check.explain import arguments
from symvet.read.plain import read_term
from symvet.write.shortening import shortened
from symvet.write.story import MOST_CASES, MOST_MOVES, told
from symvet.write.tex.claim import proof_file
from symvet.write.tex.rendering import environment

THEOREM = ("sign(P(h|f) - P(h|e,f)) = sign(1 - P(e|c)/P(e|~c))", ["P(c|h) > P(c|~h)"], "h -> c, f; c -> e", True)


def story(*claim):
    return told(prove(*claim), arguments)


def test_a_sign_law_is_told_by_its_factors():
    sentences = [move.text for move in story(*THEOREM)]
    assert "The factor P(c|h) - P(c|~h) is positive, by P(c|h) > P(c|~h)." in sentences
    left, right = (sentence.partition("has the sign of")[2] for sentence in sentences if "has the sign of" in sentence)
    assert left == right
    assert not any("Suppose" in sentence for sentence in sentences)


@pytest.mark.parametrize("claim", [THEOREM, ("P(a,b) >= P(a) + P(b) - 1", [], None, False)])
def test_the_equations_that_are_told_are_true(claim):
    equations = [move.formula for move in story(*claim) if getattr(move.formula, "operator", "") == "="]
    assert equations
    assert all(prove(str(equation), *claim[1:]).verdict == "proved" for equation in equations)


def test_where_the_factors_do_not_show_it_the_certificate_is_told():
    sentences = [move.text for move in story("a^2 + b^2 + c^2 >= a*b + b*c + c*a")]
    assert any(")^2" in sentence for sentence in sentences)


def test_a_big_proof_is_kept_short():
    assert 1 < len(story("sign(x*y*z) = sign(x)*sign(y)*sign(z)")) <= MOST_MOVES + MOST_CASES


def test_a_claim_that_is_not_proved_has_no_proof():
    assert story("x > 0") == []


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("P(a,b) + P(~a,~b) + P(a,~b)", "P(a) + P(~a,~b)"),
        ("x*(P(a,b) + P(a,~b) + P(~a,b) + P(~a,~b))", "x"),
        ("P(a,b) + P(a,b) + P(a,~b)", "P(a) + P(a,b)"),
        ("P(a|b) + P(a|~b)", "P(a|b) + P(a|~b)"),
        ("P(a,b) - P(a,~b)", "P(a,b) - P(a,~b)"),
    ],
)
def test_shortening(long, short):
    assert str(shortened(read_term(long))) == short
    assert prove(f"{long} = {short}", regular=True).verdict == "proved"


@pytest.mark.parametrize("claim", [THEOREM, ("P(α_1|e') = P(e'|α_1)",), ("x/x = 1",), ("-1 < x", ["x^3 > x"])])
def test_the_latex_compiles(typeset, claim):
    result = prove(*claim)
    content = proof_file(result, told(result, arguments), environment())
    assert (rb"\square" in content) == (result.verdict == "proved")
    assert typeset("proof.tex", {"proof.tex": content}) == []

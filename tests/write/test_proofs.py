import pytest

from symvet import prove
from symvet.compose import proof_of
from symvet.write.proofs import told_lines
from symvet.write.tex.claim import proof_file
from symvet.write.tex.rendering import environment

LAW = ("sign(P(h|f) - P(h|e,f)) = sign(1 - P(e|c)/P(e|~c))", ["P(c|h) > P(c|~h)"], "h -> c, f; c -> e", True)


@pytest.mark.parametrize("claim", [LAW, ("P(α_1|e') = P(e'|α_1)",), ("x/x = 1",), ("-1 < x", ["x^3 > x"])])
def test_the_latex_compiles(typeset, claim):
    result = prove(*claim)
    content = proof_file(result, proof_of(result), environment())
    assert (rb"\square" in content) == (result.verdict == "proved")
    assert typeset("proof.tex", {"proof.tex": content}) == []


def test_text_is_wrapped_between_formulas():
    lines = list(told_lines(proof_of(prove(*LAW)), 60))
    assert all(line.count("(") == line.count(")") for line in lines)
    assert all(len(line) <= 60 for line in lines if not line.startswith(" "))

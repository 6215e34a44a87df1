"""A proof file that is printed runs, and states what was printed."""

import pytest

from symvet.document.errors import Place
from symvet.document.steps import document_steps
from symvet.document.structure import Claim, Theorem
from symvet.read.plain import read_step
from symvet.read.source import read_document
from symvet.write.exploration.python import python_source


@pytest.mark.parametrize(
    "claim",
    [
        "1 + 2 < 2*3*x - 1/2 + 2^3",
        "-x^2 - (y - z) != (-x)^2/(y*z) + abs(-3) + 0.25",
        "1 < 2 and not (x > 0 or y <= 1) implies max(x, log(y)) = sqrt(2)",
        "sum(a[i]^2 for i = 1..n) >= 0",
        "P(a, ~b | c) <= P(a | c)",
    ],
)
def test_a_claim_is_read_back(tmp_path, claim):
    step = read_step(claim, (), None, False)
    theorem = Theorem("T", step.context, Place(), statement=(Claim(step.claim, step.context, Place()),))
    (tmp_path / "proof.py").write_bytes(python_source("Title", [theorem]))
    (again,) = document_steps(read_document(tmp_path / "proof.py"))
    assert str(again.claim) == str(step.claim)

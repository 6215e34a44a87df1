"""What the printer writes is read back to the same expression, but for brackets and spelling."""

import pytest

from symvet.document.events import Both, Either
from symvet.document.formulas import Logic, conjunction, conjuncts
from symvet.document.latex import latex, latex_rows
from symvet.document.steps import document_steps
from symvet.document.structure import Unread
from symvet.document.tree import rewrite
from symvet.repair.latex.patches import skeleton
from tests.read.latex.expressions import Expressions

MODEL = r"""
% symvet: real x, y, p, alpha, Bf_1, x', q $q^*$
% symvet: size n >= 1
% symvet: family w[i]
% symvet: network h -> c1, c2
% symvet: items e[1..n] under c1
% symvet: claim next whole
"""


def flattened(root):
    def rule(node):
        if isinstance(node, Both | Either):
            return type(node)(tuple(q for p in node.parts for q in (p.parts if type(p) is type(node) else (p,))))
        return conjunction(conjuncts(node)) if isinstance(node, Logic) else node

    return skeleton(rewrite(root, rule))


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_formula_reads_back_with_one_reading(read, seed):
    random = Expressions(seed)
    for formula in (random.formula() for _ in range(60)):
        (step,) = document_steps(read(MODEL + rf"\[ {latex(formula)} \]"))
        assert not isinstance(step.claim, Unread), step.claim
        assert {flattened(reading) for reading in (step.claim, *step.alternatives)} == {flattened(formula)}, latex(
            formula
        )


@pytest.mark.parametrize("seed", range(2))
def test_so_does_a_term_broken_into_rows(read, seed):
    random = Expressions(seed)
    for term in (random.term(4) for _ in range(60)):
        rows = r" \\ &\quad ".join(row.text for row in latex_rows(term, 14))
        (step,) = document_steps(read(MODEL + rf"\begin{{align}} 0 &< {rows} \end{{align}}"))
        assert not isinstance(step.claim, Unread), step.claim
        assert {flattened(reading.right) for reading in (step.claim, *step.alternatives)} == {flattened(term)}, rows

"""What the printer writes is read back to the same expression, but for brackets and spelling."""

import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import Logic, Relation, conjunction, conjuncts
from symvet.document.latex import latex, latex_rows
from symvet.document.steps import document_steps
from symvet.document.terms import Add, Big, Bracket, Call, Div, Element, Mul, Neg, Number, Pow, Var
from symvet.document.tree import rewrite
from symvet.read.latex import read_latex
from symvet.read.latex.patches import skeleton

MODEL = r"""
% symvet: real x, y, p, alpha, Bf_1, x', q $q^*$
% symvet: size n >= 1
% symvet: family w[i]
% symvet: network h -> c1, c2
% symvet: items e[1..n] under c1
% symvet: claim next whole
"""
n = Var("n", "size", 1)
SYMBOLS = [*map(Var, ["x", "y", "p", "alpha", "Bf_1", "x'"]), Var("q", latex="q^*"), n]
NODES = [Outcome("h"), Outcome("c1"), Outcome("c2"), Outcome("e", n), Outcome("h", None, Number("0"))]


def several(parts):
    return st.lists(parts, min_size=2, max_size=3).map(tuple)


EVENTS = st.recursive(
    st.sampled_from([*NODES, Run("e", Number("1"), n)]),
    lambda inner: st.builds(Complement, inner) | st.builds(Both, several(inner)) | st.builds(Either, several(inner)),
    max_leaves=4,
)


def terms(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.one_of(
            st.builds(Add, several(inner)),
            several(inner).flatmap(
                lambda f: st.text(" .x", min_size=len(f) - 1, max_size=len(f) - 1).map(lambda j: Mul(f, j))
            ),
            st.builds(Neg, inner),
            st.builds(Div, inner, inner),
            st.builds(Pow, inner, inner),
            st.builds(Bracket, inner, st.sampled_from("([{")),
            st.builds(Call, st.sampled_from(["sign", "abs", "sqrt", "log", "exp"]), st.tuples(inner)),
            st.builds(Call, st.sampled_from(["min", "max"]), several(inner)),
        ),
        max_leaves=8,
    )


LEAVES = st.one_of(
    st.sampled_from([*SYMBOLS, Number("1"), Number("12"), Element("w", (n,))]),
    st.builds(Probability, EVENTS, st.none() | EVENTS),
)


def bigs(name, leaves):
    index = Var(name, "index")
    indexed = st.sampled_from([index, Element("w", (index,)), Probability(Outcome("e", index), Outcome("c1"))])
    where = st.none() | st.just(Relation(index, "!=", Number("2")))
    operations = st.sampled_from(["sum", "product"])
    return st.builds(
        Big, operations, st.just((index,)), st.just(Number("1")), st.just(n), terms(indexed | leaves), where
    )


TERMS = terms(LEAVES | bigs("i", LEAVES | bigs("j", LEAVES)))
FORMULAS = st.recursive(
    st.builds(Relation, TERMS, st.sampled_from(["=", "!=", "<", "<=", ">", ">="]), TERMS),
    lambda inner: st.one_of(
        st.builds(Logic, st.sampled_from(["and", "or", "implies", "iff"]), st.tuples(inner, inner)),
        st.builds(Logic, st.just("not"), st.tuples(inner)),
    ),
    max_leaves=2,
)


def flattened(root):
    def rule(node):
        if isinstance(node, Both | Either):
            return type(node)(tuple(q for p in node.parts for q in (p.parts if type(p) is type(node) else (p,))))
        return conjunction(conjuncts(node)) if isinstance(node, Logic) else node

    return skeleton(rewrite(root, rule))


def read_back(display):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "paper.tex"
        path.write_text(MODEL + display)
        (step,) = document_steps(read_latex(path))
    return step


SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


@settings(SEEDED, max_examples=300)
@given(FORMULAS)
def test_a_printed_formula_reads_back_with_one_reading(formula):
    step = read_back(rf"\[ {latex(formula)} \]")
    assert flattened(step.claim) == flattened(formula)
    assert {flattened(other) for other in step.block.alternatives} <= {flattened(formula)}


@settings(SEEDED, max_examples=100)
@given(TERMS)
def test_so_does_a_term_broken_into_rows(term):
    rows = r" \\ &\quad ".join(row.text for row in latex_rows(term, 14))
    step = read_back(rf"\begin{{align}} 0 &< {rows} \end{{align}}")
    assert flattened(step.claim.right) == flattened(term)

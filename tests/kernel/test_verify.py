"""The kernel on certificates written by hand: each rule, and each way to misuse it."""

import pytest

from symvet.kernel.certificate import Case, Certificate, Identity, Proof, View
from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO, Graph, Rejected
from symvet.kernel.obligation import Hypothesis, Obligation
from symvet.kernel.verify import verify


class Sheet(Graph):
    def __init__(self):
        super().__init__()
        self.x, self.y, self.zero, self.one = self.var("x"), self.var("y"), self.const(0), self.const(1)

    def check(self, goal, steps=(), given=(), views=(View(),), absurd=None, asserts=True):  # noqa: B008
        obligation = Obligation(tuple(self.nodes), tuple(Hypothesis("h", h, asserts) for h in given), goal)
        conclusion = obligation.conclusion(self)
        extra = tuple(self.nodes[len(obligation.nodes) :])
        verify(obligation, Certificate(extra, views, Proof(tuple(steps), conclusion if absurd is None else absurd)))


@pytest.fixture
def g():
    return Sheet()


def test_a_square_is_not_negative_but_may_be_zero(g):
    expanded = g.add(g.pow(g.x, 2), g.mul(g.const(-2), g.x, g.y), g.pow(g.y, 2))
    steps = [Identity(expanded, g.pow(g.sub(g.x, g.y), 2), 0)]
    g.check(g.compare(expanded, ">=", g.zero), steps)
    with pytest.raises(Rejected, match="not absurd"):
        g.check(g.compare(expanded, ">", g.zero), steps)


def test_a_false_identity_is_rejected(g):
    with pytest.raises(Rejected, match="differ"):
        g.check(g.compare(g.x, ">=", g.zero), [Identity(g.x, g.pow(g.x, 2), 0)])


def test_a_cancelled_denominator_must_not_be_zero(g):
    goal = g.compare(g.div(g.x, g.x), "=", g.one)
    steps = [Identity(g.nodes[goal][1], g.zero, 0)]
    g.check(goal, steps, given=[g.compare(g.x, ">", g.zero)])
    with pytest.raises(Rejected, match="may be zero"):
        g.check(goal, steps)


def test_the_kernel_finds_a_denominator_that_the_proof_never_touches(g):
    with pytest.raises(Rejected, match="not absurd"):
        g.check(g.compare(g.pow(g.div(g.one, g.x), 2), ">=", g.zero))


def test_only_an_asserting_hypothesis_gives_its_denominators(g):
    given, goal = [g.compare(g.div(g.y, g.x), ">=", g.zero)], g.compare(g.x, "!=", g.zero)
    g.check(goal, given=given)
    with pytest.raises(Rejected):
        g.check(goal, given=given, asserts=False)


def test_a_rewrite_needs_its_equation(g):
    goal = g.compare(g.pow(g.x, 2), "=", g.pow(g.y, 2))
    steps, views = [Identity(g.nodes[goal][1], g.zero, 0)], (View((), ((g.x, g.y),)),)
    g.check(goal, steps, [g.compare(g.x, "=", g.y)], views)
    with pytest.raises(Rejected, match="not known to equal"):
        g.check(goal, steps, [g.compare(g.x, ">=", g.y)], views)


def test_rewrites_in_a_circle_are_rejected(g):
    with pytest.raises(Rejected, match="circle"):
        g.check(g.compare(g.x, "=", g.zero), [Identity(g.x, g.zero, 0)], views=(View((), ((g.x, g.y), (g.y, g.x))),))


@pytest.mark.parametrize(
    ("kind", "branch", "right", "wrong"),
    [("sign", "one", ">", ">="), ("abs", "x", ">=", "!="), ("min", "x", "<=", ">="), ("max", "x", ">=", "<=")],
)
def test_a_branch_needs_its_sign(g, kind, branch, right, wrong):
    binary = kind in ("min", "max")
    piece, value = g.node(kind, g.x, *[g.y] * binary), getattr(g, branch)
    goal = g.compare(piece, "=", value)
    steps, views = [Identity(g.nodes[goal][1], g.zero, 0)], (View((), ((piece, value),)),)
    other = g.y if binary else g.zero
    g.check(goal, steps, [g.compare(g.x, right, other)], views)
    with pytest.raises(Rejected, match="not known to equal"):
        g.check(goal, steps, [g.compare(g.x, wrong, other)], views)


def test_every_case_must_be_closed(g):
    square = g.mul(g.x, g.x)
    cases = [Case(g.x, signs, Proof((), square)) for signs in (POSITIVE, NEGATIVE, ZERO)]
    given, falsehood = [g.compare(square, "<", g.zero)], g.node("or")
    g.check(falsehood, cases, given, absurd=g.x)
    with pytest.raises(Rejected, match="not absurd"):
        g.check(falsehood, cases[:2], given, absurd=g.x)


def test_what_a_case_shows_stays_inside_it(g):
    goal = g.compare(g.div(g.x, g.x), "=", g.one)
    step = Identity(g.nodes[goal][1], g.zero, 0)
    conclusion = Obligation(tuple(g.nodes), (), goal).conclusion(g)
    with pytest.raises(Rejected, match="may be zero"):
        g.check(goal, [Case(g.x, NONZERO, Proof((step,), conclusion)), step])


@pytest.mark.parametrize(
    "node",
    [
        (),
        ("var", "x"),
        ("const", 1, 0),
        ("const", 0.5, 1),
        ("pow", 0, -1),
        ("add", 0, 99),
        ("neg", -1),
        ("not", 0),
        ("sin", 0),
    ],
)
def test_malformed_nodes_are_rejected(g, node):
    goal = g.compare(g.one, ">", g.zero)
    obligation = Obligation(tuple(g.nodes), (), goal)
    verify(obligation, trivial(obligation))
    with pytest.raises(Rejected):
        verify(obligation, trivial(obligation, node))


def trivial(obligation, *more):
    return Certificate((("and", obligation.goal), *more), (), Proof((), len(obligation.nodes)))

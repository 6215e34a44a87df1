"""Whatever the plain printer writes is read back with the same meaning."""

import random
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from symvet.document.events import Both, Complement, Either, Outcome, Probability
from symvet.document.formulas import ForAll, Logic, Relation
from symvet.document.network import Items, Network
from symvet.document.structure import Context
from symvet.document.terms import Add, Apply, Bind, Bracket, Definition, Div, Element, Mul, Neg, Number, Pow, Var
from symvet.document.tree import walk
from symvet.evaluate import Evaluation, unknowns
from symvet.read.plain import read_formula, read_term

ONE, TWO = Number("1"), Number("2")
n, j = Var("n", "size", 1), Var("j", "index")
NETWORK = Network("h -> c, c'", items=[Items("e", "c", 1, n)], values={"h": 3}, latex={"e": "E_{#1}"})
REALS = [Var(name, latex=f"<{name}>") for name in ("p", "q", "pq", "P", "E", "pi", "β", "f", "OR", "sum", "ln", "B'")]
CHI = Definition("chi", (j,), Probability(NETWORK.event("c") ** j) + j)
RATIO = Definition("Bf_1", (), REALS[0] / REALS[1])
NAMES = {
    **{real.name: real for real in REALS},
    **{name: NETWORK.event(name) for name in NETWORK.parents},
    **{"n": n, "chi": CHI, "Bf_1": RATIO(), "x": Element("x", (), "X_{#1}"), "e": NETWORK.family("e")},
}


class Writer:
    """Random trees. Every index lies between 1 and n, which is 2."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def several(self, make):
        return tuple(make() for _ in range(self.rng.randint(2, 3)))

    def index(self, bound):
        chosen = self.rng.choice([ONE, n, *bound, *bound])
        return chosen if self.rng.random() < 0.8 else n + 1 - chosen

    def event(self, depth, bound):
        def inner():
            return self.event(depth - 1, bound)

        name = self.rng.choice(list(NETWORK.parents))
        leaves = [
            lambda: NETWORK.event(name),
            lambda: NETWORK.event(name) ** self.rng.choice([0, self.index(bound)]),
            lambda: NAMES["e"][self.index(bound)],
            lambda: NAMES["e"][self.index(bound)] ** 0,
            lambda: NAMES["e"].run(self.index(bound), self.index(bound)),
        ]
        branches = [lambda: Complement(inner()), lambda: Both(self.several(inner)), lambda: Either(self.several(inner))]
        return self.rng.choice(leaves + 2 * branches if depth else leaves)()

    def term(self, depth, bound=()):
        def inner():
            return self.term(depth - 1, bound)

        pick = self.rng.choice
        leaves = [
            lambda: Number(pick(["1", "2", "0.50", "12"])),
            lambda: pick(REALS),
            lambda: pick([n, RATIO(), CHI(self.index(bound)), *bound]),
            lambda: Element("x", pick([(self.index(bound),), (ONE, self.index(bound))]), "X_{#1}"),
            lambda: Probability(self.event(2, bound), pick([None, self.event(1, bound)])),
        ]
        branches = [
            lambda: Add(self.several(inner)),
            lambda: Mul(self.several(inner)),
            lambda: Neg(inner()),
            lambda: Div(inner(), inner()),
            lambda: Pow(inner(), pick([TWO, Neg(ONE), self.index(bound), Pow(TWO, TWO), ONE / 2])),
            lambda: Bracket(inner(), pick("([{")),
            lambda: Apply(pick(["sign", "abs", "sqrt", "log"]), (inner(),)),
            lambda: Apply(pick(["min", "max"]), self.several(inner)),
            lambda: self.big(depth, bound),
        ]
        return pick(leaves + 2 * branches if depth else leaves)()

    def big(self, depth, bound):
        indices = tuple(Var(name, "index") for name in self.rng.sample("ijk", self.rng.randint(1, 2)))
        inside = (*bound, *indices)
        where = self.rng.choice([None, Relation(self.index(inside), "!=", self.index(inside))])
        operation = self.rng.choice(["sum", "product"])
        return Bind(operation, indices, self.index(bound), self.index(bound), self.term(depth - 1, inside), where)

    def formula(self, depth, bound=()):
        def inner():
            return self.formula(depth - 1, bound)

        pick = self.rng.choice
        if not depth:
            operator = pick(["=", "!=", "<", "<=", ">", ">=", "~="])
            return Relation(self.term(1, bound), operator, TWO if operator == "~=" else self.term(1, bound))
        return pick(
            [
                inner,
                lambda: Logic("not", (inner(),)),
                lambda: Logic(pick(["and", "or"]), self.several(inner)),
                lambda: Logic(pick(["implies", "iff"]), (inner(), inner())),
                lambda: ForAll(j, self.index(bound), self.index(bound), self.formula(depth - 1, (*bound, j))),
            ]
        )()

    def point(self, claim):
        needed = unknowns(claim, Context(NETWORK), {"n": 2})
        return Evaluation(Context(NETWORK), {"n": 2}, {key: Fraction(self.rng.randint(1, 14), 29) for key in needed})


def named(root):
    return {node for node in walk(root) if isinstance(node, Var | Definition)} | {
        (node.name, node.latex) for node in walk(root) if isinstance(node, Outcome)
    }


def shape(formula):
    if isinstance(formula, Relation):
        return formula.operator
    if isinstance(formula, ForAll):
        return formula.index, shape(formula.body)
    return formula.connective, tuple(map(shape, formula.parts))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.integers())
def test_printed_terms_read_back(seed):
    writer = Writer(seed)
    written = writer.term(3)
    read = read_term(str(written), NAMES)
    point = writer.point(written > 0)
    assert point.value(read) == point.value(written)
    assert named(read) == named(written)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.integers())
def test_printed_formulas_read_back(seed):
    writer = Writer(seed)
    written = writer.formula(3)
    read = read_formula(str(written), NAMES)
    point = writer.point(written)
    assert shape(read) == shape(written)
    assert point.truth(read) is point.truth(written)

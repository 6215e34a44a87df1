import re
from fractions import Fraction
from random import Random

from symvet.certificates.archive import Part
from symvet.certificates.child import shown
from symvet.certificates.statement import PLAIN, statement
from symvet.kernel.graph import Graph
from symvet.kernel.obligation import Hypothesis, Obligation


def lines(graph, goal, hypotheses=(), labels=None):
    return list(shown(Part("", Obligation(tuple(graph.nodes), hypotheses, goal), None, labels or {})))


def test_denominators_are_stated_on_both_sides():
    g = Graph()
    x, y = g.var("x"), g.var("y")
    given = Hypothesis("(1)", g.compare(g.div(x, y), ">", g.const(0)))
    assert lines(g, g.compare(g.div(y, x), ">", g.const(0)), (given,)) == [
        "for all real x, y",
        "  if    x / y > 0    # (1)",
        "  and   y != 0    # (1)",
        "  then  x != 0",
        "  and   y / x > 0",
    ]


def test_labels_cannot_pass_for_formulas_or_for_each_other():
    g = Graph()
    a, b, c, d, e = map(g.var, "abcde")
    goal = g.compare(g.add(a, b, c, d), "=", e)
    labels = {a: "x", b: "x", c: "1", d: "y» + «z", e: "true"}
    assert lines(g, goal, labels=labels)[-1] == "  then  x + x_2 + «1» + «y>> + <<z» = true_2"


def test_a_shared_graph_is_not_unfolded():
    g = Graph()
    term = g.var("x")
    for _ in range(3000):
        term = g.mul(term, g.sub(g.const(1), term))
    assert sum(map(len, lines(g, g.compare(term, ">", g.const(0))))) < 100 * 3000


def test_the_text_of_a_term_has_its_value():
    """Python reads the same precedences, once ^ is ** and numerals are exact."""
    random = Random(0)
    for _ in range(300):
        g, values = Graph(), {}
        values[g.var("x")] = x = Fraction(7, 3)
        values |= {g.const(value): value for value in (Fraction(-2), Fraction(3, 5), Fraction(-1, 4))}
        for _ in range(5):
            (a, p), (b, q) = random.choices(list(values.items()), k=2)
            options = [("add", (a, b), p + q), ("sub", (a, b), p - q), ("mul", (a, b), p * q), ("neg", (a,), -p)]
            options += [("pow", (a, 2), p**2), ("min", (a, b), min(p, q)), *([("div", (a, b), p / q)] if q else [])]
            kind, fields, value = random.choice(options)
            values[top := g.node(kind, *fields)] = value
        goal = g.node("rel", g.node("abs", top), 2)
        stated = statement(Obligation(tuple(g.nodes), (), goal), g, {}, PLAIN)
        known = {"x": x, "F": Fraction}
        for at, text in stated.definitions.items():
            known[stated.names[at]] = eval(exact(text), known)
        assert eval(exact(stated.conclusions[-1].removeprefix("abs").removesuffix(" = 0")), known) == value


def exact(text):
    return re.sub(r"\b\d+", r"F(\g<0>)", text).replace("^", "**")

"""Each method of search proves a claim that calls for it, and a near miss is refuted."""

import pytest

from symvet import Eq, ForAll, Network, P, index, prove, sign
from symvet.check.step import check_step
from symvet.read.plain import read_step
from symvet.run.jobs import CHEAP

UNIT = ["0 < p < 1", "0 < q < 1"]
ROW = ["a > 0", "b > 0", "c > 0", "a + b + c < 1", "x > 0", "y > 0", "z > 0", "w > 0"]

PAIRS = {
    "transitivity": ("a > d", "a > d + 1", ["a >= b", "b > c", "c >= d"]),
    "bounds": ("p + q - p*q < 1", "p + q - p*q < 9/10", UNIT),
    "simplex": ("a*x + b*y + c*z + w > w*(a + b + c)", "a*x + b*y + c*z + w > w*(a + b + 2*c)", ROW),
    "square": ("x^2 + x*y + y^2 >= 0", "x^2 + 3*x*y + y^2 >= 0", []),
    "equation": ("x^2 + y^2 >= 1/2", "x^2 + y^2 > 1/2", ["x + y = 1"]),
    "linear program": ("a^2 + b^2 + c^2 >= a*b + b*c + c*a", "a^2 + b^2 + c^2 > a*b + b*c + c*a", []),
    "facts as coordinates": (
        "p*x + (1 - p)*y > q*z + (1 - q)*w",
        "p*x + (1 - p)*y > z",
        [*UNIT, "x > y", "z > w", "p > q", "q*x + (1 - q)*y > q*z + (1 - q)*w"],
    ),
    "branches": ("abs(x + y) <= abs(x) + abs(y)", "abs(x + y) < abs(x) + abs(y)", []),
    "min and max": ("min(x, y) + max(x, y) = x + y", "min(x, y) - max(x, y) = x - y", []),
    "a sign that is given": ("x*y <= 0", "x*y < 0", ["sign(x) = 1", "sign(y) < 1"]),
    "roots": ("sqrt(p*q) <= (p + q)/2", "sqrt(p*q) < (p + q)/2", UNIT),
    "logs": ("p*log(p/q) >= p - q", "p*log(p/q) > p - q", UNIT),
    "exponentials": ("exp(x) >= 1 + x", "exp(x) > 1 + x", []),
    "connectives": ("x*y > 0 iff (x > 0 and y > 0 or x < 0 and y < 0)", "x*y > 0 iff (x > 0 and y > 0)", []),
}


@pytest.mark.parametrize("method", PAIRS)
def test_a_true_claim_and_its_near_miss(method):
    true, false, assume = PAIRS[method]
    results = [prove(claim, assume, timeout=60) for claim in (true, false)]
    assert [(r.verdict, r.checked_by) for r in results] == [("proved", "kernel"), ("refuted", "kernel")]


@pytest.mark.parametrize(
    ("relation", "verdict"), [(">", "proved"), (">=", "proved"), ("!=", "proved"), ("=", "refuted"), ("<", "refuted")]
)
def test_a_chain_composes_whatever_its_lines_are(relation, verdict):
    lines = ["u^7*v - 3*w^5/(1 + u^2)", "(u + v*w)^6 - s", "t^3*w - v^9 + u*s", "s^5*t - u*v*w"]
    assume = [f"{lines[0]} >= {lines[1]}", f"{lines[2]} < {lines[1]}", f"{lines[2]} >= {lines[3]}"]
    step = read_step(f"{lines[0]} {relation} {lines[3]}", assume)
    assert check_step(step, 60, stages=CHEAP).verdict == verdict


def test_a_chain_of_weak_links_gives_nothing_strict():
    assert prove("a > c", ["a >= b", "b = c"]).verdict == "refuted"


def test_a_node_with_five_values():
    network = Network("h -> e", regular=True, values={"h": 5})
    h, e = network.events("h e")
    i = index("i")
    alike = ForAll(Eq(P(e | h**i), P(e | h**2)), (i, 2, 5))
    result = prove(Eq(sign(P(h | e) - P(h)), sign(P(e | h) - P(e | h**2))), [alike], network, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


def test_weak_screening_off_needs_conditional_probabilities_for_unknowns():
    assume = ["P(q|p) > P(q)", "P(r|q) > P(r)", "P(r|p,q) >= P(r|q)", "P(r|p,~q) >= P(r|~q)"]
    result = prove("P(r|p) > P(r)", assume, regular=True, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")
    assert "chain rule" in result.rules
    assert prove("P(r|p) > P(r)", assume[:3], regular=True, timeout=60).verdict == "refuted"


def test_witnesses_who_each_report_on_a_consequence_of_their_own():
    ks = range(12)
    assume = [f"P({a}|{b}) > P({a}|~{b})" for k in ks for a, b in ((f"c{k}", "h"), (f"e{k}", f"c{k}"))]
    claim = f"P(h|{','.join(f'e{k}' for k in ks)}) > P(h)"
    result = prove(claim, assume, "; ".join(f"h -> c{k} -> e{k}" for k in ks), regular=True, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")

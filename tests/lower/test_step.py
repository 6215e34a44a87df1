"""What a lowered step holds, and what is refused."""

import pickle
import time

import pytest

from symvet.document.errors import InputError
from symvet.document.formulas import Relation
from symvet.document.network import Items, Network
from symvet.document.steps import document_steps
from symvet.document.structure import Context
from symvet.document.terms import Apply, Bind, Definition, Element, Mul, Var, term
from symvet.document.unknowns import Cell, Entry, Quantity
from symvet.kernel.graph import Graph
from symvet.lower.lowered import OutOfScope
from symvet.lower.step import lower
from symvet.read.plain import read_formula, read_step
from symvet.read.source import read_document

N, X = Var("n", "size"), Var("x")
EVENTS = [f"e{count}" for count in range(48)]


def lowered(claim, *assume, network=None, regular=False, **options):
    step = read_step(claim, assume, network, regular)
    (case,) = lower(step.claim, step.context, **options)
    return case


def names(case):
    return [node[1] for node in case.obligation.nodes if node[0] == "var"]


def test_conditions_are_listed_as_written():
    case = lowered("log(x)/y + sqrt(z) + P(a|b) + x^(-2) > 0", "1/w > 0")
    assert [str(need) for need in case.needs] == ["x > 0", "y != 0", "z >= 0", "P(b) > 0", "x != 0"]
    assert len(case.obligation.conditions) == len(case.needs)
    assert [str(formula) for formula in case.implied] == ["w != 0"]


def test_a_table_entry_needs_nothing():
    assert lowered("P(e|h) + P(~e|~h) > 0", network="h -> e").needs == ()
    assert [str(need) for need in lowered("P(h|e) > 0", network="h -> e").needs] == ["P(e) > 0"]


def test_a_condition_under_a_definition_is_written_without_capture():
    i, j = Var("i", "index"), Var("j", "index")
    inverse = Definition("inverse", (j,), 1 / Bind("sum", (i,), term(1), term(2), Element("x", (i, j))))
    claim = Bind("sum", (i,), term(1), N + 1, inverse(i)) > 0
    (case,) = lower(claim, Context())
    assert [str(need) for need in case.needs] == ["sum(x[i', i] for i' = 1..2) != 0 for i = 1..n + 1"]


def test_unknowns_cover_whole_rows_and_every_real():
    case = lowered("P(c^2|h) > 0*y", network=Network("h -> c, f", values={"c": 3}))
    assert set(case.unknowns.values()) == {Entry(("c", None), 1, (1,)), Entry(("c", None), 2, (1,)), Quantity("y")}


def test_a_cell_that_is_set_to_zero_is_absent():
    case = lowered("P(a) <= P(b)", "P(b|a) = 1", regular=True)
    assert Cell(((("a", None), True), (("b", None), False))) not in case.unknowns.values()
    assert len(case.unknowns) == 3
    assert case.relies_on == ("P(b|a) = 1",)


def test_variables_have_distinct_names():
    (case,) = lower(Relation(Var("n") + N, ">", term(0)), Context())
    assert names(case) == ["n", "n'"]


def test_a_function_comes_after_its_argument():
    case = lowered("sqrt(1 + exp(x)) > log(x)")
    assert [function for function, _ in case.applications.values()][:3] == ["exp", "root", "log"]
    assert all(max(arguments) < at for at, (_, arguments) in case.applications.items())
    assert pickle.loads(pickle.dumps(case)) == case


def test_a_chain_has_a_graph_of_linear_size():
    def size(length):
        network = " -> ".join(f"x{count}" for count in range(length + 1))
        return len(lowered(f"P(x{length}|x0) > P(x{length})", network=network).obligation.nodes)

    assert size(48) - size(24) == 2 * (size(24) - size(12))


def test_a_long_disjunction_stays_small():
    assert len(lowered(f"P({' or '.join(EVENTS)}) > 0", network=f"h -> {', '.join(EVENTS)}").obligation.nodes) < 1000


def test_chain_rule_coordinates_follow_the_order(holds):
    order = [("h", None), ("e", None)]
    case = lowered("P(h|e) > P(h)", "P(e|h) > P(e|~h)", regular=True, order=order)
    assert sorted(names(case)) == ["P(e|h)", "P(e|~h)", "P(h)"]
    assert not case.unknowns
    assert holds(case)
    assert "P(e,h)" in names(lowered("P(h|e) > P(h)", order=order))


def test_sizes_are_split_where_a_range_must_have_a_member():
    step = read_step("sum(1/y for i = 1..n) = n/y")
    assert [case.case for case in lower(step.claim, step.context)] == ["n = 0", "n >= 1"]


def test_assumptions_that_are_built_in_are_named():
    assume = ("n >= 1", "x[i] > 0 for i = 1..n", "y[i] = a for i = 1..n", "b > 0")
    case = lowered("sum(x[i] + y[i] for i = 1..n) > n*a", *assume)
    assert set(case.relies_on) == set(assume[:3])


def test_every_step_of_the_shipped_paper_lowers():
    for step in document_steps(read_document("landes2020")):
        corrected = step.resolved()
        cases = lower(corrected.claim, corrected.context)
        assert len(cases) == 1 or step.theorem == "Proposition 5"
        for case in cases:
            Graph(case.obligation.nodes).validate()


def squared(times):
    return X if not times else Mul((inner := squared(times - 1), inner))


@pytest.mark.parametrize(
    ("claim", "network", "message"),
    [
        (read_formula(f"P({', '.join(EVENTS)}) > 0"), None, "12 events"),
        (read_formula("P(h) > 0"), Network(f"{', '.join(EVENTS)} -> h"), "table larger"),
        (read_formula("P(h) > 0"), Network("h", values={"h": 10**7}), "table entries"),
        (read_formula("sum(1/i for i = 1..1000000) > 0"), None, "ranges"),
        (term(9) ** (term(9) ** 9) > 0, None, "exponent"),
        ((term(9) ** 10_000) ** 10_000 > 0, None, "too large"),
        (Apply("sqrt", (squared(60),)) > 0, None, "too large"),
        (Element("x", (term(9) ** 9_000,)) > 0, None, "index"),
        (read_formula("P(e[3]) > 0"), Network("h", items=[Items("e", "h", 1, 2)]), r"no e\[3\]"),
        (read_formula("P(e[1]) > 0"), Network("h", items=[Items("e", "h", 1, N)]), r"with n = 0, .* no e\[1\]"),
        (read_formula("P(h^3) > 0"), Network("h"), "values 1 to 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_or_huge_input_is_refused(claim, network, message):
    with pytest.raises(InputError, match=message):
        lower(claim, Context(network))


@pytest.mark.parametrize("claim", ["sum(x[i] for i = 1..n*n) > 0", "P(a[1..n]) > 0", "P(a[n]) > 0"])
def test_what_the_rules_do_not_reach_is_out_of_scope_until_the_sizes_are_fixed(claim):
    with pytest.raises(OutOfScope):
        lower(read_formula(claim, {"n": N}), Context())
    assert len(lower(read_formula(claim, {"n": N}), Context(), sizes={"n": 2})) == 1


def test_a_passed_deadline_stops_the_work():
    with pytest.raises(OutOfScope, match="time"):
        lowered("x > 0", deadline=time.monotonic() - 1)

"""Each verdict comes with its evidence."""

import pickle
from fractions import Fraction

import pytest

from symvet import InputError, Items, Network, prove, size
from symvet.check.step import check_step
from symvet.kernel.numbers import Algebraic
from symvet.kernel.verify import verify
from symvet.lower.step import lower
from symvet.read.plain import read_step
from symvet.run.jobs import EVERYTHING, MODERATE


def values(point):
    return {str(point.terms[unknown]): value for unknown, value in point.values.items()}


@pytest.mark.parametrize(
    ("claim", "needed"),
    [
        ("sum(y[i] for i = 1..n) = n*a", ["y[i] = a for i = 1..n"]),
        ("sum(x[i] + y[i] for i = 1..n) > n*a", ["n >= 1", "x[i] > 0 for i = 1..n", "y[i] = a for i = 1..n"]),
        ("P(c) <= P(d)", ["P(d|c) = 1"]),
    ],
)
def test_an_assumption_that_a_rule_builds_in_is_used(claim, needed):
    result = prove(claim, [*needed, "z > 0"])
    assert (result.verdict, result.uses) == ("proved", tuple(needed))


def test_a_proof_has_a_certificate_a_witness_and_the_assumptions_that_it_used():
    result = prove("x*y > 0", ["x > 2", "z < 0", "y > x"])
    assert result.uses == ("x > 2", "y > x")
    for discharge in result.discharges:
        verify(discharge.obligation, discharge.certificate)
    at = values(result.witness)
    assert at["y"] > at["x"] > 2
    assert at["z"] < 0


def test_a_counterexample_is_a_whole_distribution():
    result = prove("P(h|e) = P(e|h)", regular=True)
    cells = values(result.counterexample)
    assert sum(cells.values()) == 1
    both = cells["P(e,h)"]
    assert result.sides.left == both / (both + cells["P(e,~h)"]) != result.sides.right


def test_a_single_bad_point_is_found():
    result = prove("(x - 1/3)^2 + (y - 2/7)^2 > 0", timeout=60)
    assert values(result.counterexample) == {"x": Fraction(1, 3), "y": Fraction(2, 7)}


def test_an_irrational_counterexample_is_an_algebraic_number():
    (value,) = prove("(x^2 - 2)^2 > 0", timeout=60).counterexample.values.values()
    assert isinstance(value, Algebraic)
    assert value.coefficients == (-2, 0, 1)


def test_a_conditional_claim_names_only_what_is_missing():
    result = prove("x/x + y/y = 2", ["y > 0"])
    assert result.verdict == "conditional"
    assert list(map(str, result.needs)) == ["x != 0"]
    assert values(result.counterexample)["x"] == 0


def test_a_need_has_no_brackets_around_its_side():
    assert list(map(str, prove("(x^2 - 1)/((x - 1)) = x + 1").needs)) == ["x - 1 != 0"]


def test_false_comes_before_undefined():
    assert prove("x/x = 2").verdict == "refuted"


@pytest.mark.parametrize("claim", ["x = x", "x != x", "1/0 = 1"])
def test_contradictory_assumptions_are_vacuous_and_named(claim):
    result = prove(claim, ["x > y", "z > 0", "y^3 > x^3"], timeout=60)
    assert (result.verdict, result.uses) == ("vacuous", ("x > y", "y^3 > x^3"))


def test_a_proof_by_z3_says_so_and_has_no_certificate():
    step = read_step("x^2 + y^2 >= 2*x*y")
    result = check_step(step, 60, stages=EVERYTHING[len(MODERATE) :][:1])
    assert (result.verdict, result.checked_by) == ("proved", "z3")
    assert [discharge.certificate for discharge in result.discharges] == [None]


def test_a_claim_that_fails_only_at_a_large_size_is_not_proved():
    assert prove("sum(i for i = 1..n) < 1000000", timeout=2).verdict in ("undecided", "refuted")


def test_the_entropy_bound_rests_on_the_tangent_of_the_log():
    weights = ["n >= 1", "x[i] > 0 for i = 1..n", "sum(x[i] for i = 1..n) = 1"]
    result = prove("-sum(x[i]*log(x[i]) for i = 1..n) <= log(n)", weights, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")
    assert "log t <= t - 1" in result.rules
    assert len(result.discharges) > 1


def test_a_result_is_not_a_truth_value():
    with pytest.raises(TypeError, match="verdict"):
        bool(prove("1 = 2"))


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_timeout_is_positive(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove("1 = 1", timeout=timeout)


def test_a_constant_with_thousands_of_digits():
    assert prove("10^5000 > 0").verdict == "proved"


def test_a_range_is_not_cut_at_an_index_that_is_bound_inside_it():
    claim = "sum(sum(x[j] for j = 1..n if 2*j <= i) for i = 1..2*n) = 0"
    assert prove(claim, ["sum(x[j] for j = 1..n) = 0"], timeout=60).verdict == "refuted"


def test_a_factor_table_names_the_sizes_that_it_is_for():
    result = prove("2*n*a != a", ["a > 0", "x[i] > 0 for i = 2..n"])
    assert [table.case for table in result.factorisations] == ["n >= 1"]


ITEMS = Network("h -> c", regular=True, items=[Items("e", "c", 1, size("n")), Items("f", "c", 1, size("m"))])
VALUES = Network("c -> g", values={"c": size("K", least=2), "g": size("L", least=2)})


@pytest.mark.parametrize(
    ("claim", "assume", "network"),
    [
        ("x > 0", ["sum(1/(i + sum(1 for j = i + 1..n)) for i = 1..n) = 0"], None),
        ("a != 0", ["P(e[i]|c) = a for i = 1..n", "sum(1/P(e[i]|c) for i = 1..n) >= 0"], ITEMS),
        (
            "sum(a for l = 1..L - 1) <= 1",
            ["(P(g^l|c^k) = a for l = 1..L - 1) for k = 3..K", "P(g^L|c^k) = b for k = 3..K"],
            VALUES,
        ),
    ],
)
def test_what_holds_inside_a_range_says_nothing_when_it_is_empty(claim, assume, network):
    assert prove(claim, assume, network, timeout=60).verdict == "refuted"


def test_two_empty_runs_do_not_pass_on_a_setting_to_1():
    assert prove("P(c|h) < 1", ["P(c|h) = P(e[1..0])", "P(f[1..0]) = 1"], ITEMS).verdict == "vacuous"


def test_a_proof_that_the_written_claim_belies_is_not_believed(monkeypatch):
    true, false = read_step("sum(1 for i = 1..n) >= 0"), read_step("sum(1 for i = 1..n) < 0")
    monkeypatch.setattr("symvet.check.trial.lower", lambda claim, *rest, **more: lower(true.claim, *rest, **more))
    assert check_step(false).verdict == "undecided"


def test_a_network_with_a_huge_table_is_refused():
    with pytest.raises(InputError, match="limit"):
        prove("P(a1) > 0", network=f"{','.join(f'a{k}' for k in range(16))} -> e")


def test_the_factor_tables_of_a_claim_are_there_when_asked_for_and_survive_pickling():
    result = prove("x*y > x", ["x > 0", "y > 1"])
    stored = pickle.loads(pickle.dumps(result))
    assert sorted(str(factor.term) for factor in stored.factorisations[0].factors) == ["x", "y - 1"]
    assert result.factorisations == stored.factorisations


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        ("1/x < 1/y", ["x > y", "y > 0"], "proved"),
        ("1/x > 0", ["x < 0"], "refuted"),
        ("1/(1/x) < 0", ["x < 0"], "proved"),
        ("y/(x/y) > 0", ["x > 0", "y < 0"], "proved"),
        ("1/(x/y) > 0", ["x/y > 0"], "proved"),
        ("sign(x/y) = sign(x)", ["y != 0"], "refuted"),
        ("abs(x/y) = abs(x)/y and min(1/y, 2/y) = 1/y", ["y > 0"], "proved"),
        ("min(1/y, 2/y) = 2/y", ["y < 0"], "proved"),
    ],
)
def test_z3_keeps_the_sign_of_a_denominator_unless_it_is_plainly_positive(claim, assume, verdict):
    assert check_step(read_step(claim, assume), 60, stages=("z3",)).verdict == verdict

import pytest

from symvet import InputError, explore, prove


def labels(conditions):
    return {str(condition.formula): condition.label for condition in conditions}


@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("x^3 > x^2", ["x > 0"], "x > 1"),
        ("x^2*y > 0", [], "x != 0 and y > 0"),
        ("x^2*y >= 0", [], "x = 0 or y >= 0"),
        ("x*y = x", [], "x = 0 or y = 1"),
        ("sign(x*y) = sign(x)", [], "x = 0 or y > 0"),
        ("sign(x - 1) = -1", [], "x < 1"),
        ("x*y < 0", ["y >= 0"], "y > 0 and x < 0"),
    ],
)
def test_the_exact_condition(claim, assume, expected):
    exact = explore.relax(claim, assume).exact
    assert (str(exact.condition), exact.result.verdict) == (expected, "proved")


def test_each_label_is_true(passes):
    claim, assume = "x*y + z > z*z", ["0 < z < 1", "y > 0"]
    found = explore.relax(claim, assume)
    assert labels(found.repairs)["x >= 0"] == "sufficient"
    assert "necessary and sufficient" in labels(found.repairs).values()
    for condition, label in labels(found.repairs).items():
        assert prove(claim, [*assume, condition]).verdict == "proved"
        assert (prove(condition, [*assume, claim]).verdict == "proved") == (label != "sufficient")
    assert passes(found)


def test_an_independence_mends_transitivity():
    found = explore.relax("P(c|a) > P(c)", ["P(b|a) > P(b)", "P(c|b) > P(c)"], regular=True)
    assert "weak screening off" in {condition.kind for condition in found.repairs}


def test_equal_differences_restore_a_factorisation():
    found = explore.relax(
        "x^2 + (a - b)*x*y - (c - d)*x*y - y^2 > 0", ["x > 0", "a = c", "b = d"], drop=["a = c", "b = d"]
    )
    laws = {condition.kind: condition.law for condition in found.factorisations}
    assert str(laws["equal differences"].sign_of) in ("(x - y)*(x + y)", "(x + y)*(x - y)")


def test_dropping_one_end_of_a_range_and_replacing_it():
    assert str(explore.relax("p^2 < p", "0 < p < 1", drop="p < 1").exact.condition) == "p < 1"
    assert explore.relax("p^2 < p", ["0 < p < 1", "p < 1/2"], drop="1 > p").verdict == "proved"


def test_what_is_undefined_is_mended_or_set_aside():
    assert labels(explore.relax("x/x = 1").repairs) == {"x != 0": "necessary and sufficient"}
    assert [str(proviso) for proviso in explore.relax("1/x > 1").provisos] == ["x != 0"]


def test_nothing_found_is_not_none_exists():
    text = explore.as_text(explore.relax("x^2 < -1"))
    assert "never holds" in text
    assert "None was found" in text
    assert "There may be others" in text


def test_an_unknown_assumption_cannot_be_dropped():
    with pytest.raises(InputError, match='there are "x > 0"'):
        explore.relax("x > 1", "x > 0", drop="y > 0")

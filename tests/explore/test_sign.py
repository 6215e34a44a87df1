import json
import re

import pytest

from symvet import InputError, P, Paper, define, events, explore, prove, sign, symbols

UNIT = ["0 < p < 1", "0 < q < 1"]


def sign_of(*arguments, **options):
    law = explore.sign(*arguments, **options)
    assert law.verdict == "proved"
    assert law.identity is not None
    return str(law.sign_of)


@pytest.mark.parametrize(
    ("expression", "assume", "expected"),
    [
        ("p*(1 - q) - q*(1 - p)", UNIT, "p - q"),
        ("x - x^3", ["x > 0"], "1 - x"),
        ("x^3*y^2", [], "x*y^2"),
        ("x^3*y^2", ["y != 0"], "x"),
        ("x*y", ["x >= 0"], "x*y"),
        ("a*b*c", ["a*b < 0"], "-c"),
        ("1/x - 1/y", ["x > 0", "y > 0"], "y - x"),
        ("log(x) - log(y)", ["x > 0", "y > 0"], "x - y"),
        ("x*log(x) - x", ["x > 0"], "log(x) - 1"),
        ("x^2 + 1", [], "1"),
        ("(x + y)^2 - x^2 - y^2", ["x*y = 0"], "0"),
        ("x^2*z + y^2*z - 2", ["x^2 + y^2 = 1"], "z - 2"),
        ("a*x - b", ["b = a*y", "a > 0"], "x - y"),
        ("(a - b)*sum(x[i] for i = 1..n)", ["n >= 1", "x[i] > 0 for i = 1..n"], "a - b"),
    ],
)
def test_what_decides_the_sign(expression, assume, expected):
    assert sign_of(expression, assume) == expected


def test_a_sum_that_may_be_empty_is_kept():
    assert "sum" in sign_of("(a - b)*sum(x[i] for i = 1..n)", ["x[i] > 0 for i = 1..n"])


def test_an_equation_is_not_solved_by_dividing_by_zero():
    law = explore.sign("x*(y - 1) + z", ["x*y = x"])
    assert prove(f"sign(x*(y - 1) + z) = sign({law.sign_of})", ["x*y = x"]).verdict == "proved"
    assert str(law.sign_of) == "z"


def test_factors_are_written_as_a_person_would():
    assert sign_of("P(h|f) - P(h|e,f)", "P(c|h) > P(c|~h)", "h -> c, f; c -> e", True) == "1 - Bf_e"
    assert sign_of("P(c|h) + P(c|~h) - 1", [], "h -> c", True) in ("P(c|h) - P(~c|~h)", "P(c|~h) - P(~c|h)")
    assert sign_of("log(P(e|h)/P(e|~h))", regular=True) == "P(e|h) - P(e|~h)"
    assert sign_of("(a + b)^2*p - (a + b)*q", ["a > 0", "b > 0"], define="s = a + b") == "p*s - q"


@pytest.mark.parametrize("name", ["landes-theorem-1", "landes-theorem-2", "unreliable-instruments"])
def test_known_laws_are_rediscovered_and_prove_accepts_them(shared, name):
    cases = map(json.loads, (shared / "cases" / "claims.jsonl").read_text().splitlines())
    case = next(case for case in cases if case["id"] == name)
    left, right = (side.removeprefix("sign(")[:-1] for side in case["claim"].split(" = "))
    setting = case["assume"], case["network"], case["regular"]
    found = json.loads(explore.as_json(explore.sign(left, *setting)))["sign_of"]
    assert prove(f"sign({left}) = sign({found})", *setting).verdict == "proved"
    assert len(re.findall(r"\w+", found)) <= len(re.findall(r"\w+", right))


def test_the_table_has_every_case_and_says_which_do_not_occur():
    law = explore.sign("(x - 1)*(x - 2)")
    rows = {"; ".join(sorted(map(str, case.condition.parts))): (case.sign, case.result.verdict) for case in law.cases}
    assert rows == {
        "x > 1; x > 2": (">", "proved"),
        "x < 2; x > 1": ("<", "proved"),
        "x < 1; x > 2": ("<", "vacuous"),
        "x < 1; x < 2": (">", "proved"),
        "x = 1; x = 2": ("=", "proved"),
    }
    assert "does not occur" in explore.as_text(law)


def test_a_weakly_signed_factor_has_the_right_cases():
    law = explore.sign("y*(f - 1)", ["0 <= f <= 1", "y > 0"])
    assert [(case.sign, case.result.verdict) for case in law.cases] == [("<", "proved"), ("=", "proved")]


def test_an_expression_that_may_be_undefined_is_conditional(passes):
    law = explore.sign("1/x - 1")
    assert (law.verdict, [str(need) for need in law.result.needs]) == ("conditional", ["x != 0"])
    assert passes(law)


def test_contradictory_assumptions_give_no_law():
    record = json.loads(explore.as_json(explore.sign("x*y", ["x > 0", "x < 0"])))
    assert (record["verdict"], record["sign_of"], record["status"]) == ("vacuous", None, 1)


def test_a_theorem_that_is_being_written():
    x, y = symbols("x y")
    theorem = Paper("Title").theorem("Lemma", assume={"positive": (x > 0) & (y > 0)})
    ratio = define("R", x / y)
    theorem.states(sign(x**2 - y**2), "=", sign(ratio - 1))
    assert sign_of(theorem) == "R - 1"
    assert sign_of(theorem, of="x*y - x") == "y - 1"


@pytest.mark.parametrize(
    ("expression", "assume"),
    [
        ("(lambda - 1/2)*(β' + sign_1)*2^3*(-1)", ["β' > 0"]),
        ("abs(x)*(max(x, 2) - min(1, 2)*y)*0.25", ["x > 0 or x < -1", "not (y = 3)"]),
        ("P(a or b) - P(a)*P(b|~a)", ["P(~a) > 0"]),
    ],
)
def test_the_proof_file_passes(passes, expression, assume):
    assert passes(explore.sign(expression, assume))


def test_an_authors_text_stays_text_in_a_proof_file(passes):
    h, e = events("h e")
    name = 'a "name"\\\n"""); raise SystemExit #'
    assert passes(explore.sign(P(h | e) - P(h), {name: P(e | h) > P(e | ~h)}, regular=True))


def test_a_formula_is_not_an_expression():
    with pytest.raises(InputError, match="expected a number"):
        explore.sign("x > 0")


@pytest.mark.parametrize(
    ("expression", "assume", "expected"),
    [
        ("(w + a)^n/a^n - (w + a^n)/a^n", ["0 < a < 1", "w > 0", "n >= 2"], "(w + a)^n - w - a^n"),
        ("s*k^a - d*k^(a + 1)", ["k > 0"], "s - k*d"),
        ("(x*y)^a - y^a*z", ["x > 0", "y > 0"], "x^a - z"),
        ("(x - 1)^(2*a) - (x - 1)^a*z", ["x > 1"], "(x - 1)^a - z"),
    ],
)
def test_powers_stay_powers(expression, assume, expected):
    assert sign_of(expression, assume) == expected


def test_the_answer_is_in_the_parameters_that_the_entries_are_set_to():
    entries = ["P(r) = q", "P(e|h,r) = 1", "P(e|~h,r) = 0", "P(e|h,~r) = a", "P(e|~h,~r) = b"]
    assert sign_of("P(h|e) - P(h)", entries, "h, r -> e", regular=True) == "q + (1 - q)*(a - b)"


def test_a_definition_takes_the_place_of_an_unknown_where_that_is_shorter():
    assert sign_of("p - (1 - p)*c", ["0 < p < 1"], define="o = p/(1 - p)") == "o - c"


def test_the_sign_of_a_derivative_of_an_unknown_function():
    assert sign_of("diff((p - c)*u(w*x), x)", ["u is a function", "u' > 0", "w > 0"]) == "p - c"

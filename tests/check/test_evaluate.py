"""Terms and formulas at a point. Probabilities are in test_evaluate_probabilities.py."""

import time
from fractions import Fraction as F

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symvet.document.network import Items, Network
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Apply, Bind, Definition, Element, Number, Var
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth, size_variables, unknowns
from symvet.kernel.numbers import Algebraic
from symvet.read.plain import read_formula, read_term

ROOT_2 = Algebraic((-2, 0, 1), F(1), F(2))
n, i, t = Var("n", "size", 1), Var("i", "index"), Var("t")


def at(context=None, sizes=None, **reals):
    values = {Quantity(name): F(real) if isinstance(real, int | str) else real for name, real in reals.items()}
    return Evaluation(context or Context(), sizes or {}, values)


TRUTHS = {
    Truth.TRUE: [
        "0.1 + 0.2 = 0.3",
        "0^0 = 1 and -2^2 = -4 and (-2)^(6/2) = -8 and 2^-2 = 1/4 and 007.50 = 15/2",
        "sqrt(0) = 0 and 8^(2/3) = 4 and 4^0.5 = 2",
        "sqrt(2)*sqrt(3) = sqrt(6)",
        "sqrt(2) + sqrt(3) = sqrt(5 + 2*sqrt(6))",
        "1/(sqrt(2) - 1) = sqrt(2) + 1",
        "(2^(1/3) - 1)^(1/3) = (1/9)^(1/3) - (2/9)^(1/3) + (4/9)^(1/3)",
        "sqrt(10^40 + 1) > 10^20",
        "sqrt(2) + sqrt(3) + sqrt(5) + sqrt(7) + sqrt(11) + sqrt(13) + sqrt(17) + sqrt(19) > 23",
        "log(1) = 0 and exp(0) = 1 and log(4) = 2*log(2) and log(8)/log(2) = 3 and log(36)/log(6) = 2",
        "-3*(1/3)*log(1/3) = log(3)",
        "exp(log(3)/2) = sqrt(3) and log(sqrt(8)) = 3/2*log(2) and log(exp(5)) = 5 and exp(1)*exp(2) = exp(3)",
        "exp(1/10^300) > 1 + 1/10^300",
        "2^sqrt(2) < 2.6652 and 2^(1/1000) > 1",
        "exp(exp(exp(2))) > 10^700",
        "exp(sqrt(2)) = exp(sqrt(2)) or 1 > 0",
        "min(1, -2, 3) = -2 and max(sqrt(2), 1.4, log(4)) = sqrt(2) and abs(1 - sqrt(2)) = sqrt(2) - 1",
        "sign(log(1/2)) = -1 and sign(0) = 0",
        "2/3 ~= 0.67 and 2/3 ~= 0.66 and -0.67 ~= -2/3 and 0.125 ~= 0.13 and -0.009 ~= 0.00 and log(2) ~= 0.693",
        "sum(1/0 for k = 3..1) = 0 and product(1/0 for k = 1..0) = 1 and (1/0 > 0 for k = 1..0)",
        "sum(j*k for j, k = 1..3 if j < k) = 11 and sum((-1)^(k + 1)*k for k = 1..4) = -2",
        "(1 > 2 implies 3 > 4) and (1 > 2 iff 3 > 4) and not (1 > 2)",
    ],
    Truth.FALSE: [
        "1/2^99 = 1/2^98",
        "(sqrt(2)^2 - 2)^2 > 0",
        "-(1/2*log(1/2) + 2/4*log(1/4)) < 3/2*log(2)",
        "2/3 ~= 0.68 or 2/3 ~= 0.660 or -2/3 ~= 0.67 or 0.68 ~= 0.67 or 1/100 ~= 0.00",
        "exp(sqrt(2)) = exp(sqrt(2)) and 1 < 0",
        "(2 > 1 implies 3 > 4) or (2 > 1 iff 3 > 4)",
    ],
    Truth.UNDEFINED: [
        "0/0 = 1",
        "1 > 0 or 1/0 > 0",
        "1 < 0 implies log(0) < 0",
        "0*log(0) = 0",
        "0*sqrt(-1) = 0",
        "(1/0)^0 = 1",
        "0^-1 = 0",
        "0^(1/2) = 0",
        "(-8)^(1/3) = -2",
        "(-1)^sqrt(2) > 0",
        "1/(sqrt(8) - 2*sqrt(2)) > 0",
        "1/(log(6) - log(2) - log(3)) > 0",
        "1/k > -9 for k = -1..1",
    ],
    Truth.UNKNOWN: [
        "exp(sqrt(2)) = exp(sqrt(2))",
        "exp(sqrt(2)) != exp(sqrt(2))",
        "not (exp(sqrt(2)) < exp(sqrt(2)))",
        "1 < 0 and 1/(exp(sqrt(2)) - exp(sqrt(2))) > 0",
        "exp(exp(exp(exp(100)))) < 0",
        "sum(k for k = 1..10^9) < 0",
        "missing > 0",
    ],
}


@pytest.mark.parametrize(("text", "truth"), [(text, truth) for truth, texts in TRUTHS.items() for text in texts])
def test_truth(text, truth):
    assert at().truth(read_formula(text)) is truth


def test_a_truth_is_no_boolean():
    with pytest.raises(TypeError):
        bool(Truth.FALSE)


def test_values_are_exact_or_say_that_they_are_not():
    point = at(x=ROOT_2)
    assert point.value(read_term("x^2/3")) == F(2, 3)
    assert point.value(read_term("1 - x")) == Algebraic((-1, -2, 1), F(-415, 1000), F(-414, 1000))
    assert point.value(read_term("log(2)")) == "0.6931471806..."
    assert point.value(read_term("10^9999/3")) == "3.333333333...e+9998"
    assert point.value(read_term("1/(x^2 - 2)")) == "undefined"


def test_a_real_exponent_needs_a_positive_base_whatever_its_value():
    assert at(y=2).value(read_term("(-1)^y")) == "undefined"
    assert at(y=2).value(read_term("3^y")) == 9
    assert at(sizes={"n": 2}).value(read_term("(-1)^(2*n - 1)", {"n": n})) == -1


def test_huge_powers_become_balls():
    assert at(y=10**12).truth(read_formula("3^y > 2^y")) is Truth.TRUE
    assert at(y=10**12).truth(read_formula("1^y = 1")) is Truth.TRUE


@pytest.mark.parametrize(
    ("number", "truth"),
    [
        (ROOT_2, Truth.TRUE),
        (Algebraic((4, 0, -4, 0, 1), F(1), F(2)), Truth.TRUE),
        (Algebraic((-2, 0, 1), F(-2), F(-1)), Truth.FALSE),
        (Algebraic((-1, 0, 1), F(1), F(1)), Truth.FALSE),
        (Algebraic((-2, 0, 1), F(-2), F(2)), Truth.UNKNOWN),
        (Algebraic((-2, 0, 1), F(2), F(3)), Truth.UNKNOWN),
        (Algebraic((2, 0, 1), F(-9), F(9)), Truth.UNKNOWN),
        (Algebraic((0,), F(1), F(2)), Truth.UNKNOWN),
        (Algebraic((-2, *[0] * 999, 1), F(1), F(2)), Truth.UNKNOWN),
    ],
)
def test_an_algebraic_number_must_isolate_one_root(number, truth):
    assert at(x=number).truth(read_formula("x = sqrt(2)")) is truth


def test_a_root_of_high_degree_satisfies_its_polynomial():
    point = at(x=Algebraic((-1, -1, *[0] * 28, 1), F(1), F(2)))
    assert point.truth(read_formula("x^30 = x + 1 and 1/x = x^29 - 1")) is Truth.TRUE


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x*log(x)", 0),
        ("x*(log(x) + log(3))", 0),
        ("-(x/2)*(-log(x)/log(2)) + 1", 1),
        ("log(x)", "undefined"),
        ("2*log(x)", "undefined"),
        ("log(1)*log(x)", "undefined"),
        ("x*(1/log(x))", "undefined"),
        ("x*(log(x)/x)", "undefined"),
        ("x*log(x - 1)", "undefined"),
        ("x*abs(log(x))", "undefined"),
    ],
)
def test_zero_log_zero(text, value):
    assert at(Context(zero_log_zero=True), x=0).value(read_term(text)) == value


def test_definitions_are_hygienic_macros():
    triple = Definition("triple", (t,), Bind("sum", (i,), Number("1"), Number("3"), t))
    assert at(t=100).value(Bind("sum", (i,), Number("1"), Number("2"), triple(i))) == 9
    free = Definition("free", (), t)
    assert at(t=100).value(Definition("outer", (t,), t + free())(1)) == 101
    assert at().value(Definition("first", (t, i), t)(5, Number("1") / 0)) == 5
    assert at().value(Definition("minus", (t,), (-Number("1")) ** t)(3)) == -1
    entropy = Definition("scaled", (t,), Number("0") * t)(Apply("log", (Number("0"),)))
    assert at(Context(zero_log_zero=True)).value(entropy) == 0


def test_shared_definitions_are_worked_out_once():
    double = Definition("d0", (t,), t)
    for level in range(1, 60):
        double = Definition(f"d{level}", (t,), double(t) + double(t))
    assert at().value(double(1)) == 2**59


def test_nothing_is_known_after_the_deadline():
    late = Evaluation(Context(), {}, {}, time.monotonic() - 1)
    assert late.truth(read_formula("1 < 0")) is Truth.UNKNOWN


@pytest.mark.parametrize(
    ("assumption", "admissible"),
    [("x > 0", True), ("x < 0", False), ("1/(x - 1) != 7", False), ("exp(sqrt(2)) >= exp(sqrt(2))", False)],
)
def test_assumptions_must_be_certainly_true(assumption, admissible):
    assert at(Context(assumptions=(Assumption("", read_formula(assumption)),)), x=1).admissible() is admissible


def test_sizes_below_their_least_value_show_nothing():
    context = Context(assumptions=(Assumption("", n < 5),))
    assert [at(context, sizes).admissible() for sizes in ({"n": 1}, {"n": 0}, {})] == [True, False, False]
    assert at(sizes={"n": 0}).truth(n > 0) is Truth.UNKNOWN


@pytest.mark.parametrize(
    ("text", "relation", "left", "right"),
    [
        ("0 < x < 1", "x < 1", 2, 1),
        ("x > 0 implies x > 3", "x > 3", 2, 3),
        ("not (x > 0)", "x > 0", 2, 0),
        ("x < 0 and 1/(x - 2) > 0", "1/(x - 2) > 0", "undefined", 0),
        ("sum(k for k = 1..k) < x + 2 for k = 1..9", "sum(k for k = 1..3) < x + 2", 6, 4),
    ],
)
def test_sides_are_those_of_the_relation_that_fails(text, relation, left, right):
    sides = at(x=2).sides(read_formula(text))
    assert (str(sides.relation), sides.left, sides.right) == (relation, left, right)


def test_sides_show_what_is_inside_a_sign():
    assert at(x=2).sides(read_formula("sign(1 - x^2) = 1")).inside == (-3, None)
    assert at().sides(read_formula("1 < 0 for k = 1..0")) is None


def test_unknown_reals_are_listed_by_family():
    names = {"n": n, "x": Element("x", (), r"\xi_{#1}")}
    claim = read_formula("sum(x[n + 1 - i]*y for i = 1..n) > sum(z[i] for i = 1..0)", names)
    found = unknowns(claim, Context(assumptions=(Assumption("", t > 0),)), {"n": 2})
    assert list(found) == [Quantity("x", (1,)), Quantity("x", (2,)), Quantity("y"), Quantity("t")]
    assert found[Quantity("x", (2,))] == Element("x", (Number("2"),), r"\xi_{#1}")


def test_the_sizes_of_the_network_count():
    m, k = Var("m", "size"), Var("k", "size", 2)
    network = Network("h", items=[Items("e", "h", 1, m)], values={"h": k})
    assert size_variables(n > 0, Context(network)) == (n, k, m)


def _combined(inner):
    return st.one_of(
        st.tuples(inner, st.sampled_from("+-*"), inner).map(lambda p: f"({p[0]} {p[1]} {p[2]})"),
        st.tuples(inner, inner).map(lambda p: f"({p[0]}/(1 + abs({p[1]})))"),
        st.tuples(st.sampled_from(["min", "max"]), inner, inner).map(lambda p: f"{p[0]}({p[1]}, {p[2]})"),
        st.tuples(st.sampled_from(["sqrt", "log"]), inner).map(lambda p: f"{p[0]}(1 + abs({p[1]}))"),
        st.tuples(inner, st.sampled_from(["two", "-two", "third", "x"])).map(
            lambda p: f"((1 + abs({p[0]}))**({p[1]}))"
        ),
        inner.map(lambda text: f"exp(min({text}, two))"),
    )


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.recursive(st.sampled_from(["x", "y", "two", "third", "sqrt(two)", "log(two)"]), _combined, max_leaves=6))
def test_values_agree_with_high_precision_floats(text):
    golden = Algebraic((-1, -1, 1), F(-1), F(0))
    with mpmath.workdps(120):
        reals = {"x": mpmath.sqrt(2), "y": 1 - mpmath.phi, "two": mpmath.mpf(2), "third": mpmath.mpf(1) / 3}
        scaled = int(eval(text, {"sqrt": mpmath.sqrt, "log": mpmath.log, "exp": mpmath.exp, **reals}) * 10**30)
    point = at(x=ROOT_2, y=golden, two=2, third="1/3")
    assert point.truth(read_formula(f"{scaled - 2} < 10^30*{text} < {scaled + 2}")) is Truth.TRUE

"""Unknown functions with stated shapes, in the plain syntax and in Python."""

import random
from fractions import Fraction

import pytest
import sympy

from symvet import Derivative, InputError, everywhere, function, prove, symbols
from symvet.document.structure import Context
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.read.plain import read_formula


@pytest.mark.parametrize(
    "step",
    [
        ("u(a) < u(b)", "u is strictly increasing", "a < b"),
        ("u(a) + u(b) < 2 u((a + b)/2)", "u is a function", "u'' < 0", "a != b"),
        ("u'(a) > u'(b)", "u is strictly concave", "a < b"),
        ("u(2 c) < 2 u(c)", "u''(x) < 0 for all x >= 0", "u(0) = 0", "c > 0"),
        ("f(b) - f(a) < b - a", "f is a function", "0 < f' < 1", "a < b"),
        ("F(a, l) < F(b, l)", "diff(F(K, L), K) > 0 for all K, L", "a < b"),
        ("sum(u(x[i]) for i = 1..n) <= n u(m)", "u is concave", "sum(x[i] for i = 1..n) = n m"),
        ("diff(f(x^2), x) = 2 x f'(x^2)", "f is a function"),
    ],
)
def test_what_a_shape_implies_is_proved(step):
    assert prove(step[0], step[1:], timeout=60).verdict == "proved"


@pytest.mark.parametrize(
    "step",
    [
        ("u(a) < u(b)", "u is increasing", "a < b"),
        ("u(a) < u(b)", "u'(x) > 0 for all x > 0", "a < b"),
        ("u(x + y) = u(x) + u(y)", "u is a function"),
        ("u(2 c) > 2 u(c)", "u''(x) < 0 for all x >= 0", "u'(x) > 0 for all x >= 0", "u(0) = 0", "c > 0"),
        ("F(l, a) < F(l, b)", "diff(F(K, L), K) > 0 for all K, L", "a < b"),
        ("sum(u(x[i]) for i = 1..n) >= n u(m)", "u is concave", "sum(x[i] for i = 1..n) = n m"),
        ("diff(f(x^2), x) = x f'(x^2)", "f is a function"),
    ],
)
def test_a_counterexample_names_the_function(step):
    result = prove(step[0], step[1:], timeout=60)
    assert result.verdict == "refuted"
    assert len(result.counterexample.functions) == 1


def test_a_strictly_increasing_function_may_have_the_slope_zero():
    assert prove("u'(a) > 0", "u is strictly increasing").verdict != "proved"


def test_a_shape_makes_no_argument_defined():
    assert prove("u(1/x) >= u(1/x - 1)", "u is increasing").verdict == "conditional"


CURVES = {"strictly increasing": "(#)^3", "decreasing": "(1 - (#))", "concave": "(-(#)^4)", "strictly convex": "(#)^4"}


def test_what_is_proved_of_a_shape_holds_of_a_function_that_has_it():
    proved = 0
    for seed in range(40):
        draw = random.Random(seed)
        shape, curve = draw.choice(list(CURVES.items()))
        a, b = draw.sample(("a", "b", "a + 1", "2*b"), 2)
        form, points = draw.choice((("{} ? {}", (a, b)), ("{} + {} ? 2*{}", (a, b, f"({a} + {b})/2"))))
        form = form.replace("?", draw.choice(("<", "<=", ">", ">=")))
        claim = form.format(*(f"u({point})" for point in points))
        if prove(claim, [f"u is {shape}", "a < b"], timeout=2).verdict == "proved":
            proved += 1
            concrete = read_formula(form.format(*(curve.replace("#", point) for point in points)))
            for low, high in ((-2, -1), (-1, 0), (0, 1), (-3, 4), (1, 2), (2, 7)):
                values = {Quantity("a"): Fraction(low), Quantity("b"): Fraction(high)}
                assert Evaluation(Context(), {}, values).truth(concrete) is Truth.TRUE, (claim, shape)
    assert proved > 2


def test_in_python():
    u, (a, b, c) = function("u"), symbols("a b c")
    assert prove(u(a) < u(b), [everywhere(u.prime(c) > 0, c, where=c > 0), a < b, a > 0]).verdict == "proved"
    assert prove(Derivative(u(a * c), c) >= 0, [u.has_shape("increasing"), a > 0]).verdict == "proved"
    (named,) = prove("u(a) > u(b)", [u.has_shape("strictly increasing"), a < b]).counterexample.functions
    assert str(named) == "u(t) = t"


def test_from_sympy():
    f, x = sympy.Function("f"), sympy.Symbol("x", real=True)
    assert prove(sympy.Eq(sympy.Derivative(f(x**2), x), sympy.diff(f(x**2), x), evaluate=False)).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assumption", "message"),
    [
        ("f(x) > 0", "f is wiggly", "no shape of a function"),
        ("f(x) > 0", "f(x) f(x) > 0 for all x", "cannot be assumed of all arguments"),
        ("f(x, y) > f(x)", "f is a function", "same number of arguments"),
        ("f'(x, y) > 0", "f is a function", "which argument varies"),
        ("log(x) > 0", "log is concave", "its own meaning"),
    ],
)
def test_bad_declarations_are_refused(claim, assumption, message):
    with pytest.raises(InputError, match=message):
        prove(claim, assumption)

"""Operators with a real variable or an infinite end, and substitution under them."""

import pytest
import sympy

import symvet
from symvet import InputError, Integral, define, symbols
from symvet.document.binding import depends, substitute, unfolded
from symvet.document.latex import latex
from symvet.read.plain import read_term

x, y, t = symbols("x y t")


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("integral(x*y for x = -oo..y)", r"\int_{-\infty}^{y} x \cdot y \, dx"),
        ("between(x^2 for x = 0..1)", r"_{0}^{1}"),
        ("sum(1/2^k for k = 0..oo)", r"\sum_{k=0}^{\infty}"),
    ],
)
def test_it_is_read_and_printed(text, printed):
    assert str(read_term(text)) == text
    assert printed in latex(read_term(text))


def test_it_goes_to_sympy_and_back():
    written = Integral(x * y, (x, 0, float("inf")))
    assert str(symvet.from_sympy(symvet.to_sympy(written))) == str(written)
    assert symvet.to_sympy(read_term("sum(1/2^k for k = 0..∞)")).doit() == sympy.Integer(2)


def test_no_name_is_captured_and_no_bound_name_is_replaced():
    written = Integral(x * y, (x, 0, x))
    assert str(substitute(written, {y: x, x: t})) == "integral(x'*x for x' = 0..t)"
    assert not depends(Integral(x, (x, 0, 1)), x)
    area = define("A", Integral(x * t, (x, 0, 1)), of=t)
    assert str(unfolded(area(x))) == "integral(x'*x for x' = 0..1)"
    assert str(substitute(define("Y", x**2) + y, {x: t})) == "t^2 + y"


def test_a_bracket_is_a_difference():
    assert symvet.prove("between(x^2*y for x = 1..x) = y*x^2 - y").verdict == "proved"
    assert symvet.prove("between(x^2*y for x = 1..x) = y*x^2 + y").verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "complaint"),
    [
        ("integral(x for x = 1) = 1", "a..b"),
        ("integral(x for x, y = 0..1) = 1", "one variable"),
        ("integral(x for x = 0..1 if x > 0) = 1", "no condition"),
        ("x < oo", "not a real number"),
        (Integral(define("Y", x**2), (x, 0, 1)) > 0, "make that a parameter"),
    ],
)
def test_what_has_no_meaning_is_refused(claim, complaint):
    with pytest.raises(InputError, match=complaint):
        symvet.prove(claim)

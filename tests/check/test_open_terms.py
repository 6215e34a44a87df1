"""Unknown functions, integers of either sign, definitions by cases and roots, from a claim to its verdict."""

from fractions import Fraction

import pytest

from symvet import Eq, ForAll, InputError, Ne, Product, Sum, from_sympy, log, prove, sqrt, to_sympy
from symvet.document.latex import latex
from symvet.document.mathml import UNTYPESET, mathml
from symvet.document.terms import Apply, Cases, Definition, Element, Opaque, Var, term
from symvet.document.unknowns import Image
from symvet.write.points import laid_out

x, y, t = Var("x"), Var("y"), Var("t")
i, j, n, k, m = Var("i", "index"), Var("j", "index"), Var("n", "size", 1), Var("k", "integer"), Var("m", "integer")
zero, one = term(0), term(1)


def f(a):
    return Opaque("f(#1)", (term(a),))


def a(at):
    return Element("a", (term(at),))


def kl(*hidden):
    return Opaque(r"\mathrm{KL}[q \| p]", hidden)


def root(of, degree):
    return Apply("root", (term(of), term(degree)))


twice = Definition("twice", (t,), 2 * f(t))
size = Cases((x, -x), (x >= 0, x <= 0))
inverse = Cases((1 / x,), (Ne(x, 0),), zero)

TRUE = [
    (Eq(f(2 * x + 2 * y) - f(2 * (x + y)), 0), []),
    (Eq(f(f(x * y + x)), f(f((1 + y) * x))), []),
    (Eq(f(x), f(y)), [Eq(x, y)]),
    (Eq(f(x**2 / x), f(x)), [x > 0]),
    (f(x) + kl(x) > 0, [f(x) > 0, kl(x) >= 0]),
    (f(sqrt(x)) > 0, [Eq(x, 2), f(sqrt(x)) > 1]),
    (Eq(twice(x + 1), f(1 + x) * 2), []),
    (Eq(Sum(f(x) * f(a(i)) + kl(i), (i, 1, n)), f(x) * Sum(f(a(j)), (j, 1, n)) + Sum(kl(j), (j, 1, n))), []),
    (Eq(Sum(f(i + 1) - f(i), (i, 1, n)), f(n + 1) - f(1)), []),
    (Eq(Sum(twice(i * x), (i, 1, n + 1)), 2 * Sum(f(x * i), (i, 1, n)) + 2 * f(x * n + x)), []),
    (Eq(Product(2 * f(i), (i, 1, n)), 2**n * Product(f(j), (j, 1, n))), []),
    (Sum(f(i), (i, 1, n)) > 0, [ForAll(f(i) > 0, (i, 1, n))]),
    (k**2 >= k, []),
    (Eq(x ** (k + 1), x * x**k), [Ne(x, 0)]),
    (Eq(term(-1) ** (2 * k), 1), []),
    (Eq(x**k * x**-k, 1), [x < 0]),
    (Eq(a(k + 1) - a(1 + k), 0), []),
    (Eq(size, abs(x)), []),
    (x * inverse <= 1, []),
    (Cases((log(x),), (x > 1,), zero) >= 0, []),
    (Eq(Sum(Cases((a(i),), (Eq(i, 1),), zero), (i, 1, n)), a(1)), []),
    (Eq(root(-8, 3), -2), []),
    (Eq(root(x, 3) ** 3, x), []),
    (Eq(root(x, 4) ** 4, x), [x >= 0]),
]
GAPS = [
    (Eq(f(x + y), f(x) + f(y)), []),
    (Eq(f(x), f(y)), []),
    (Eq(f(log(term(2))), f(1)), []),
    (Eq(Sum(kl(i), (i, 1, n)), n * kl(one)), []),
    (Eq(Sum(f(a(i)) * a(i), (i, 1, n)), f(a(1)) * Sum(a(i), (i, 1, n))), []),
    (f(y) > 0, [f(x) > 0]),
    (Eq(Opaque("c"), Opaque("d")), []),
]
FALSE = [
    (k >= 0, []),
    (2**k >= 1, []),
    (k * m >= 0, []),
    (Eq(size, x), []),
    (Eq(x * inverse, 1), []),
    (Ne(x, 0), [inverse >= 0]),
    (Ne(x, 0), [Cases((1 / (1 / x),), (x > 0,), zero) >= 0]),
    (root(x, 3) >= 0, []),
    (Eq(root(-8, 3), 2), []),
]
UNDEFINED = [
    Eq(f(1 / x), f(1 / x)),
    Eq(f(x / x), f(1)),
    Eq(x**k, x**k),
    Cases((one,), (x > 0,)) > 0,
    Cases((one, term(2)), (x >= 0, x <= 0)) > 0,
    Cases((1 / x,), (x >= 0,), one) > 0,
    root(x, 4) >= 0,
]


@pytest.mark.parametrize(("claim", "assumed"), TRUE, ids=str)
def test_true_claims_are_proved(claim, assumed):
    assert prove(claim, assume=assumed, timeout=60).verdict == "proved"


@pytest.mark.parametrize(("claim", "assumed"), GAPS, ids=str)
def test_values_for_an_unknown_function_show_a_gap_and_refute_nothing(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert (result.verdict, result.is_gap) == ("undecided", True)
    assert any(isinstance(unknown, Image) for unknown in result.counterexample.values)
    shown = [str(value.subject) for value in laid_out(result.counterexample).numbers]
    assert len(set(shown)) == len(shown)


@pytest.mark.parametrize(("claim", "assumed"), FALSE, ids=str)
def test_false_claims_are_refuted(claim, assumed):
    assert prove(claim, assume=assumed, timeout=60).verdict == "refuted"


@pytest.mark.parametrize("claim", UNDEFINED, ids=str)
def test_claims_that_may_be_undefined_are_conditional(claim):
    result = prove(claim, timeout=60)
    assert result.verdict == "conditional"
    assert result.needs


def test_a_new_unknown_at_each_place_gets_no_point():
    result = prove(Eq(Opaque("O(#1)", (x,), 1), Opaque("O(#1)", (x,), 2)))
    assert (result.verdict, result.is_gap, result.counterexample) == ("undecided", True, None)


def test_an_integer_is_never_given_a_fraction():
    assert prove(Ne(2 * k, 1), timeout=60).verdict != "refuted"
    assert prove(Ne(k, Fraction(7, 2)), timeout=3).verdict != "refuted"


@pytest.mark.parametrize(
    "bad", [root(x, 1), Apply("root", (x, n)), Cases((x,), (ForAll(a(i) > 0, (i, 1, n)),))], ids=str
)
def test_malformed_terms_are_refused(bad):
    with pytest.raises(InputError):
        prove(bad > 0)


def test_printed_forms():
    assert str(2 * f(x + y) * kl(x)) == "2*f(x + y)*KL[q || p]"
    assert latex(f(x + y) ** 2 * root(x, 3)) == r"f(x + y)^{2} \sqrt[3]{x}"
    assert str(inverse) == "cases(1/x if x != 0; 0 otherwise)"
    assert UNTYPESET not in mathml(latex(inverse + kl() + Opaque(r"\own{#1}", (x,))))


def test_a_piece_hands_no_unknown_command_to_tex():
    assert r"\input" not in latex(Opaque(r"\input{#1}", (x,)))


def test_sympy_round_trip():
    for written in (f(x + y), Opaque("O(#1)", (x,), 3), Opaque("c"), 2**k):
        assert from_sympy(to_sympy(written)) == written
    assert to_sympy(Opaque("O(#1)", (x,), 1) - Opaque("O(#1)", (x,), 2)) != 0
    assert to_sympy(root(-8, 3)) == -2

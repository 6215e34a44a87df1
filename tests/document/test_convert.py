import pickle

import pytest
import sympy

from symvet import (  # isort: skip
    Eq, InputError, Max, Ne, Network, P, Product, Sum, define, erratum, exp, family, frac, from_sympy, indices, log,
    number, sign, size, sqrt, symbols, to_sympy,
)  # fmt: skip

x, y = symbols("x y")
i, j = indices("i j")
n = size("n")
a = family("a")
h, e = Network("h -> e").events("h e")
X, Y, K = sympy.symbols("x y k")
N = sympy.Symbol("n", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (X**2 - 2 * X * Y + 1, "x^2 - 2*x*y + 1"),
        (-X / (3 * Y**2), "-x/(3*y^2)"),
        (1 / sympy.sqrt(X), "1/sqrt(x)"),
        (X ** sympy.Rational(3, 2), "sqrt(x)^3"),
        (sympy.exp(X) + sympy.E, "exp(x) + exp(1)"),
        (abs(X) * sympy.sign(Y), "abs(x)*sign(y)"),
        (sympy.Eq(X, sympy.Rational(-1, 2)), "x = -1/2"),
        (sympy.Implies(X > 0, sympy.Ne(Y, 0)), "x > 0 implies y != 0"),
        (sympy.Sum(sympy.IndexedBase("a")[K], (K, 1, N)), "sum(a[k] for k = 1..n)"),
        (sympy.Sum(X, (X, 1, K), (K, 1, N)), "sum(sum(x for x = 1..k) for k = 1..n)"),
    ],
)
def test_from_sympy(given, written):
    assert str(from_sympy(given)) == written


def test_a_size_keeps_its_least_value():
    assert from_sympy(N) == size("n")
    assert from_sympy(sympy.Symbol("n", integer=True, positive=True)) == size("n", least=1)
    assert from_sympy(to_sympy(size("n", least=3))) == size("n", least=3)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (X + 0.5, "float"),
        (0.5 * X, "float"),
        (sympy.Symbol("p", positive=True) + 1, "positive=True"),
        (sympy.Symbol("k", even=True), "even=True"),
        (sympy.Symbol("k", even=True, nonnegative=True), "even=True"),
        (sympy.Symbol("A", commutative=False), "commutative=False"),
        (sympy.IndexedBase("a", positive=True)[1], "positive=True"),
        (sympy.Symbol("p", positive=True) > 0, "already"),
        (sympy.Sum(K, (K, 3, 1)), "backwards"),
        (sympy.Product(K, (K, 3, N)), "backwards"),
        (sympy.Integral(K, K), "no limits"),
        (sympy.tanh(X), "no counterpart"),
        (sympy.Catalan * X, "no counterpart"),
        (sympy.Dummy("x"), "plain name"),
        (sympy.Symbol("P(e|h)"), "plain name"),
    ],
    ids=str,
)
def test_what_would_change_its_meaning_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        from_sympy(given)


def test_sympy_functions_of_written_terms_get_advice():
    with pytest.raises(InputError, match="use symvet's"):
        sympy.log(x)


def test_to_sympy_unfolds_and_corrects():
    double = define("double", 2 * x, of=x)
    assert to_sympy(double(y + 1) - 2 * y + erratum(y, number("0.25"), "slip")) == sympy.Rational(9, 4)
    assert sympy.factor(to_sympy(P(e | h) ** 2 - P(e | h))) == to_sympy(P(e | h) * (P(e | h) - 1))


@pytest.mark.parametrize(
    "form",
    [P(e | ~h), x / y, sqrt(x), log(x), exp(x), sign(x), Max(x, y), Eq(x, x), Sum(a[i], (i, 3, n)), P(e | h**i)],
    ids=str,
)
def test_round_trip(form):
    assert from_sympy(to_sympy(form)) == form


def test_a_probability_survives_pickling_and_expansion():
    assert from_sympy(pickle.loads(pickle.dumps(to_sympy(P(e | h))))) == P(e | h)
    expanded = from_sympy(to_sympy(Sum(P(e | h**i), (i, 0, 1))).doit())
    assert set(expanded.terms) == {P(e | h**0), P(e | h**1)}


def test_an_empty_range_stays_empty():
    assert to_sympy(Sum(i, (i, 3, 1))).doit() == 0
    assert to_sympy(Product(i, (i, 5, 2))).doit() == 1
    assert [to_sympy(Sum(i, (i, 3, n))).subs(to_sympy(n), at).doit() for at in range(5)] == [0, 0, 0, 3, 7]


def test_conditions_and_arguments_keep_their_meaning():
    assert to_sympy(Sum(i * j, ((i, j), 1, 3), where=Ne(i, j))).doit() == 22
    scaled = define("scaled", Sum(i * j, (i, 1, 3)), of=j)
    assert to_sympy(Sum(scaled(i) * frac(1, 2), (i, 1, 2))).doit() == 9

"""The rules of differentiation and the dual numbers, each against mpmath and against the other."""

import math
import operator
import random
from fractions import Fraction

import mpmath
import pytest
import sympy

import symvet
from symvet.document.derivatives import derivative, origin, partial
from symvet.document.formulas import Relation
from symvet.document.structure import Context
from symvet.document.terms import Apply, Bind, Cases, Number, Opaque, Var, term
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth
from symvet.theories.derivatives.rules import NoRule, differentiate, expanded

X, Y, K = Var("x"), Var("y"), Var("k", "index")
KINKED = ("abs", "sign", "sqrt", "log")
OPERATIONS = {"Neg": operator.neg, "Div": operator.truediv, "Pow": operator.pow, "abs": abs, "min": min, "max": max}
OPERATIONS |= dict.fromkeys(("Add", "sum"), lambda *parts: sum(parts))
OPERATIONS |= dict.fromkeys(("Mul", "product"), lambda *parts: math.prod(parts))
OPERATIONS["root"] = lambda a, degree: mpmath.sign(a) * abs(a) ** (1 / degree)


def drawn(draw, depth, smooth=False):
    if not depth:
        return draw.choice((X, X, Y, X + draw.randint(1, 3), X * Y, draw.randint(2, 3) * X))
    a, b = drawn(draw, depth - 1, smooth), drawn(draw, draw.randrange(depth), smooth)
    forms = [a + b, a - b, a * b, a / (1 + b**2), a ** draw.randint(2, 3)]
    forms += [Apply(name, (a,)) for name in ("exp", "sin", "cos")] + [Apply("log", (1 + a**2,))]
    if not smooth:
        forms += [a / b, a**b, a ** term(Fraction(-3, 2)), Apply("root", (a, term(3)))]
        forms += [
            Apply(draw.choice(("min", "max")), (a, b)),
            Cases((a,), (b > 1,), b),
            Apply(draw.choice(KINKED), (a,)),
        ]
        forms += [Bind(draw.choice(("sum", "product")), (K,), term(1), term(3), a + K * b)]
    return draw.choice(forms)


def number(written, x, y):
    found = Evaluation(Context(), {}, {Quantity("x"): x, Quantity("y"): y}).value(written)
    if isinstance(found, Fraction):
        return float(found)
    if isinstance(found, str):
        return None if found.startswith("un") else float(found.replace("...", ""))
    return float(found.low + found.high) / 2 if found.high - found.low < 1e-9 else None


def numerically(node, x, y, k=0):
    parts = (numerically(part, x, y, k) for part in node.children)
    match node:
        case Number():
            return mpmath.mpf(node.digits)
        case Var(name):
            return {"x": x, "y": y, "k": k}[name]
        case Bind(operation, body=body):
            return OPERATIONS[operation](*(numerically(body, x, y, at) for at in (1, 2, 3)))
        case Cases((value,), (condition,), otherwise):
            return numerically(value if numerically(condition.left, x, y, k) > 1 else otherwise, x, y, k)
        case Apply(function):
            return (OPERATIONS.get(function) or getattr(mpmath, function))(*parts)
    return OPERATIONS[type(node).__name__](*parts)


def by_mpmath(body, orders, x, y):
    with mpmath.workdps(40):
        point = [mpmath.mpf(value.numerator) / value.denominator for value in (x, y)]
        return float(mpmath.diff(lambda *near: numerically(body, *near), point, orders))


def test_the_rules_and_the_dual_numbers_agree_with_mpmath():
    compared = 0
    for seed in range(250):
        draw = random.Random(seed)
        body, orders = drawn(draw, draw.choice((1, 2))), draw.choice(((1, 0), (1, 0), (2, 0), (1, 1)))
        written = body
        for variable in (*[X] * orders[0], *[Y] * orders[1]):
            written = derivative(written, variable)
        x, y = (Fraction(draw.randint(-9, 19), 7) for _ in range(2))
        if (by_duals := number(written, x, y)) is not None:
            compared += 1
            assert by_duals == pytest.approx(by_mpmath(body, orders, x, y), rel=1e-7, abs=1e-9), written
            assert number(expanded(written), x, y) in (None, pytest.approx(by_duals, rel=1e-7, abs=1e-9)), written
    assert compared > 170


def test_verdicts_on_true_and_mutated_derivatives_agree_with_mpmath():
    verdicts = []
    for seed in range(30):
        draw = random.Random(seed)
        body = drawn(draw, draw.choice((1, 2)), smooth=True)
        slope = symvet.from_sympy(sympy.diff(symvet.to_sympy(body), symvet.to_sympy(X)))
        slope = draw.choice((slope, slope, -slope, slope * X, slope + 1))
        points = [(Fraction(3, 7), Fraction(5, 7)), (Fraction(-2, 3), Fraction(1, 5))]
        is_true = all(number(slope, *at) == pytest.approx(by_mpmath(body, (1, 0), *at), rel=1e-7) for at in points)
        verdicts.append(symvet.prove(Relation(derivative(body, X), "=", slope), timeout=3).verdict)
        assert verdicts[-1] in ("proved" if is_true else "refuted", "undecided"), body
    assert verdicts.count("proved") > 8
    assert verdicts.count("refuted") > 8


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("diff(x^3, x, x) = 6 x", "proved"),
        ("diff(x^3 for x = 2) = 12", "proved"),
        ("diff(diff(x^2 y^3, x), y) = 6 x y^2", "proved"),
        ("diff(sum((y[i] - m)^2 for i = 1..n), m) = -2 sum(y[i] - m for i = 1..n)", "proved"),
        ("diff(log(x), x) = 1/x", "conditional"),
        ("diff(abs(x), x) = sign(x)", "conditional"),
        ("diff(sign(x), x) = 0", "conditional"),
        ("diff(max(x, 0), x) >= 0", "conditional"),
        ("diff(sqrt(x^2), x)^2 = 1", "conditional"),
        ("diff(x^x, x) = x^x", "refuted"),
        ("diff(x * diff(x + y for y = 1), x) = 1", "proved"),
        ("diff(diff(x y^2 for y = x), x) = 4 x", "proved"),
    ],
)
def test_verdicts(claim, verdict):
    assert symvet.prove(claim).verdict == verdict


def test_a_kink_has_no_derivative():
    for body in (abs(X), Apply("max", (X, term(0))), Cases((X,), (X >= 0,), 2 * X), Apply("sqrt", (X,))):
        at_zero = Evaluation(Context(), {}, {Quantity("x"): Fraction(0)})
        for slope in (derivative(body, X), differentiate(body, X)):
            assert at_zero.truth(slope >= -9) is Truth.UNDEFINED


def test_a_series_is_not_differentiated_term_by_term():
    with pytest.raises(NoRule):
        differentiate(Bind("sum", (K,), term(1), term(float("inf")), Apply("sin", (K * X,)) / K), X)


def test_the_name_of_a_derivative_does_not_depend_on_the_order():
    pair, member = Opaque("F(#1,#2)", (X, Y)), Opaque("u_{#1}(#2)", (K, X))
    assert partial(partial(pair, 0), 1) == partial(partial(pair, 1), 0)
    assert partial(member, 1, 1).latex == "u''_{#1}(#2)"
    assert origin(partial(member, 1, 0)) == (member.latex, (0, 1))

"""The sign rules allow every sign that real operands can produce."""

from fractions import Fraction
from itertools import product

import pytest

from symvet.kernel.graph import ANY
from symvet.kernel.signs import combine, sign_of

VALUES = [Fraction(n, 2) for n in range(-5, 6)]
OPERATIONS = {
    ("add", 0, 1): lambda x, y: x + y,
    ("sub", 0, 1): lambda x, y: x - y,
    ("mul", 0, 1): lambda x, y: x * y,
    ("div", 0, 1): lambda x, y: x / y if y else 0,
    ("min", 0, 1): min,
    ("max", 0, 1): max,
    ("neg", 0): lambda x: -x,
    ("abs", 0): abs,
    ("sign", 0): lambda x: (x > 0) - (x < 0),
    ("pow", 0, 0): lambda x: 1,
    ("pow", 0, 2): lambda x: x**2,
    ("pow", 0, 3): lambda x: x**3,
}


@pytest.mark.parametrize(("node", "operation"), OPERATIONS.items())
def test_exactly_the_signs_that_occur(node, operation):
    count = 1 if node[0] == "pow" else len(node) - 1
    for masks in product(range(1, ANY + 1), repeat=count):
        points = product(*([x for x in VALUES if sign_of(x) & mask] for mask in masks))
        assert combine(node, masks) == sum({sign_of(operation(*point)) for point in points})

"""Inequalities that need squares of longer polynomials than binomials get a certificate."""

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symvet import prove
from symvet.search.semidefinite import Gram, solution

POSITIVE = ["x > 0", "y > 0", "z > 0"]


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x*(x - y)*(x - z) + y*(y - x)*(y - z) + z*(z - x)*(z - y) >= 0", POSITIVE),
        ("(x^2 + y^2 + z^2)^2 >= 3*(x^3*y + y^3*z + z^3*x)", []),
        ("x^4 + y^4 + z^4 + w^4 >= 4*x*y*z*w", []),
        ("x^4 + y^4 + 1 > x^3*y + x*y + y^2/2", []),
    ],
)
def test_the_kernel_checks_the_proof(claim, assume):
    result = prove(claim, assume, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


def test_a_claim_just_past_the_best_constant_is_refuted():
    assert prove("(x^2 + y^2 + z^2)^2 >= 3.001*(x^3*y + y^3*z + z^3*x)", timeout=60).verdict == "refuted"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(-2, 2), min_size=3, max_size=3).filter(any), min_size=1, max_size=3))
def test_the_squares_that_are_found_add_up_to_the_polynomial(roots):
    def coefficients(squares):
        return [sum(w * v[i] * v[k - i] for w, v in squares for i in range(3) if 0 <= k - i < 3) for k in range(5)]

    wanted = coefficients([(fmpq(1), root) for root in roots])
    found = solution([Gram(3, lambda i, j: {i + j: fmpq(1)})], [], dict(enumerate(wanted)), 5, lambda work: None)
    assert found is not None
    (squares,), _ = found
    assert all(weight > 0 for weight, _ in squares)
    assert coefficients(squares) == wanted


def test_a_polynomial_that_is_somewhere_negative_has_no_squares():
    gram = Gram(2, lambda i, j: {i + j: fmpq(1)})
    assert solution([gram], [], {0: fmpq(1), 1: fmpq(3), 2: fmpq(1)}, 3, lambda work: None) is None

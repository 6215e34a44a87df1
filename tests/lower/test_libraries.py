"""What lowering takes from FLINT and Arb."""

import threading
from fractions import Fraction

import flint
import pytest

from symvet.document.structure import Context
from symvet.lower import polynomials
from symvet.lower.lowered import OutOfScope
from symvet.lower.step import lower
from symvet.read.plain import read_formula
from symvet.theories import precision
from symvet.theories.logs.balls import BALLS


class Misfactored:
    """A polynomial whose factors come with one left out."""

    def __init__(self, polynomial):
        self.polynomial = polynomial

    def factor(self):
        content, found = self.polynomial.factor()
        return content, found[1:]

    def __eq__(self, other):
        return self.polynomial == other


def test_factors_that_do_not_multiply_out_are_not_believed(monkeypatch):
    claim = read_formula("log(x^2 - 1) = log(x + 1)")
    assert lower(claim, Context())
    factors = polynomials._factors
    monkeypatch.setattr(polynomials, "_factors", lambda polynomial: factors(Misfactored(polynomial)))
    with pytest.raises(OutOfScope, match="multiply out"):
        lower(claim, Context())


def test_primes_that_do_not_multiply_out_are_not_believed(monkeypatch):
    assert polynomials.primes(Fraction(12)) == [(2, 2), (3, 1)]
    monkeypatch.setattr(polynomials, "fmpz", lambda whole: flint.fmpz(whole // 2 or 1))
    assert polynomials.primes(Fraction(12)) == [(12, 1)]


def test_no_other_thread_can_set_the_precision_while_a_constant_is_enclosed(monkeypatch):
    free, before = [], flint.ctx.prec

    def attempt():
        free.append(precision._LOCK.acquire(blocking=False))
        if free[-1]:
            precision._LOCK.release()

    def watched(ball):
        other = threading.Thread(target=attempt)
        other.start()
        other.join()
        return ball.exp()

    monkeypatch.setitem(BALLS, "exp", watched)
    lower(read_formula("exp(1) > 2"), Context())
    assert set(free) == {False}
    assert flint.ctx.prec == before

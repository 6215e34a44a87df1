"""Asks Z3 about an obligation. Its "no counterexample" is taken on trust, and its counterexamples are rechecked."""

from __future__ import annotations

import time
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import z3
from flint import fmpq, fmpz_poly

from symvet.kernel.numbers import Algebraic, Real
from symvet.kernel.obligation import Obligation
from symvet.solver.encoding import Encoding


def solve(
    obligation: Obligation,
    cells: Sequence[int],
    named: bool,
    work: int,
    deadline: float,
    context: z3.Context | None = None,
) -> bool | dict[int, Real]:
    """True if the obligation holds, a point if it fails, and False if Z3 cannot tell.

    The variables `cells` add up to 1. A `work` of 0 is no limit. Without a `context` it makes a new one, so that no
    earlier question can sway the search.
    """
    encoding = Encoding(obligation, named, context)
    solver = z3.SolverFor("QF_NRA", ctx=encoding.context)
    solver.set(timeout=max(1, min(int(1000 * (deadline - time.monotonic())), 2**31)), rlimit=work)
    solver.add(encoding.assertions)
    if cells:
        solver.add(z3.Sum([encoding.variables[cell] for cell in cells]) == 1)
    try:
        answer = solver.check()
    except z3.Z3Exception:  # out of memory
        return False
    if answer != z3.sat:
        return bool(answer == z3.unsat)
    model = solver.model()
    return {at: _real(model.eval(variable, model_completion=True)) for at, variable in encoding.variables.items()}


def _real(value: Any) -> Real:
    if z3.is_rational_value(value):
        return Fraction(value.as_fraction())
    whole = fmpz_poly([int(coefficient.as_fraction()) for coefficient in value.poly()])
    digits = 2
    while True:
        centre, radius = Fraction(value.approx(digits + 2).as_fraction()), Fraction(1, 10**digits)
        low = round(centre / radius) * radius - radius
        high = low + 2 * radius
        ends = [fmpq(end.numerator, end.denominator) for end in (low, high)]
        near = [
            factor
            for factor, _ in whole.factor()[1]
            for root, _ in factor.complex_roots()
            if root.imag.is_zero() and not (root.real < ends[0] or root.real > ends[1])
        ]
        if len(near) == 1 or digits > 200:
            coefficients = tuple(map(int, near[0].coeffs()))
            return (
                Fraction(-coefficients[0], coefficients[1])
                if len(coefficients) == 2
                else Algebraic(coefficients, low, high)
            )
        digits *= 2

"""Concrete functions to put for unknown ones. None is believed: the evaluator and the prover try each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from symvet.document.terms import Apply, Neg, Pow, Term, Var, product, term, total

Jet = tuple[tuple[Fraction, ...], tuple[int, ...]]
"""A point, and the arguments in which a derivative is taken there."""
_MOST_MONOMIALS = 300


def interpolant(values: Mapping[Jet, Fraction], names: Sequence[Var]) -> Term | None:
    """A polynomial of low degree with these values and derivatives."""
    for degree in range(2 * len(values) + max(len(places) for _, places in values)):
        listed = (itertools.combinations_with_replacement(range(len(names)), own) for own in range(degree + 1))
        monomials = list(itertools.islice(itertools.chain(*listed), _MOST_MONOMIALS))
        rows = [[*(_at(monomial, *jet) for monomial in monomials), value] for jet, value in values.items()]
        solved, rank = fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in rows]).rref()
        leading = {next(at for at, entry in enumerate(row) if entry): row[-1] for row in solved.tolist()[:rank]}
        if len(monomials) not in leading:
            return total(_term(Fraction(int(c.p), int(c.q)), monomials[at], names) for at, c in leading.items() if c)
    return None


def _at(monomial: tuple[int, ...], point: tuple[Fraction, ...], places: tuple[int, ...]) -> Fraction:
    pairs = ((value, monomial.count(at), places.count(at)) for at, value in enumerate(point))
    return Fraction(math.prod(math.perm(power, less) * value ** max(power - less, 0) for value, power, less in pairs))


def _term(scale: Fraction, monomial: tuple[int, ...], names: Sequence[Var]) -> Term:
    counted = ((name, monomial.count(at)) for at, name in enumerate(names) if at in monomial)
    powers = [Pow(name, term(count)) if count > 1 else name for name, count in counted]
    found = product([term(abs(scale))] * (abs(scale) != 1) + powers)
    return Neg(found) if scale < 0 else found


def usual(names: Sequence[Var]) -> Iterator[Term]:
    """Functions of each sign, slope and curvature, on the line or on half of it. The simplest come first."""
    for parts in zip(*map(_curves, names), strict=True):
        for found in dict.fromkeys((total(parts), product(parts), *(total(parts) - 2 * own for own in parts[1:]))):
            yield from (found, -found)


def _curves(t: Var) -> list[Term]:
    def exp(argument: Term) -> Term:
        return Apply("exp", (argument,))

    rational: list[Term] = [
        t,
        t**2,
        term(1),
        t / 2,
        term(1) + t**2,
        t + t**3,
        t / (1 + t),
        term(1) / t,
        t - t**2,
        term(1) / (1 + t**2),
    ]
    return [
        *rational,
        exp(t),
        exp(-t),
        Apply("sqrt", (t,)),
        Apply("log", (t,)),
        t - exp(-t),
        term(1) / (term(1) + exp(-t)),
    ]

"""Writes a polynomial as a short sum of products of terms whose signs are known, by a linear program."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import Any

import highspy

from symvet.compose.desk import Stuck
from symvet.compose.ring import Ratio, whole
from symvet.search.ring import fraction

_MOST_COLUMNS = 4_000
_MOST_SQUARES = 40
_LARGEST = 10**9  # coefficient that goes into floating point


@dataclass(frozen=True)
class Block:
    """A value that is not negative, and if `is_strict` not 0 either. `cost` is what it takes to write and explain."""

    value: Ratio
    is_strict: bool
    cost: float


Product = tuple[int, ...]
"""The positions of some blocks. With none, it is 1."""


def combined(
    target: Ratio, blocks: Sequence[Block], is_strict: bool, most_factors: int, most_terms: int
) -> list[tuple[Fraction, Product]] | None:
    """Positive multiples of products that add up to `target`. If `is_strict`, one of the products is positive."""
    columns = dict(itertools.islice(_products(target, blocks, most_factors), _MOST_COLUMNS))
    target = whole(target.above)
    products, values = list(columns), list(columns.values())
    if not set(target.above.monoms()) <= {m for v in values for m in v.monoms()}:
        return None
    if any(abs(coefficient) > _LARGEST for value in (target.above, *values) for coefficient in value.coeffs()):
        return None
    costs = [1 + sum(blocks[at].cost for at in product) for product in products]
    strict = [at for at, product in enumerate(products) if all(blocks[k].is_strict for k in product)]
    found = []
    for least in (0.0, 1.0, 1 / 64) if is_strict else (0.0,):
        weights, prices = None, costs
        for _ in range(3):  # dearer small weights make for fewer terms
            if (weights := _solved(target.above, values, prices, strict, least)) is None:
                break
            terms = [(Fraction(w).limit_denominator(10_000), at) for at, w in enumerate(weights) if w > 1e-9]
            total = sum((Ratio.number(times) * whole(values[at]) for times, at in terms), Ratio.number(0))
            if total == target and len(terms) <= most_terms and (not is_strict or any(at in strict for _, at in terms)):
                found.append(terms)
            prices = [cost / (weight + 0.3) for cost, weight in zip(costs, weights, strict=True)]
        if found or (weights is None and not least):
            break
    best = min(found, key=lambda terms: sum(costs[at] + (times != 1) for times, at in terms), default=None)
    return [(times, products[at]) for times, at in best] if best else None


def _products(target: Ratio, blocks: Sequence[Block], most_factors: int) -> Iterator[tuple[Product, Any]]:
    """The numerators, over the target's denominator, of those whose degree in no leaf is higher than its own."""
    degree = max(1, target.above.total_degree())
    limits = [max(1, k) for k in target.above.degrees()]
    level: dict[Product, Ratio] = {(): Ratio.number(1)}
    yield (), target.below
    for count in range(1, most_factors + 1):
        longer: dict[Product, Ratio] = {}
        for product, value in level.items():
            for at in range(product[-1] if product else 0, len(blocks)):
                try:
                    found = value * blocks[at].value
                except Stuck:
                    continue
                degrees = zip(found.above.degrees(), found.below.degrees(), limits, strict=True)
                is_low = found.above.total_degree() - found.below.total_degree() <= degree
                if count == 1 or (is_low and all(up - down <= limit for up, down, limit in degrees)):
                    longer[(*product, at)] = found
                    times, rest = divmod(target.below, found.below)
                    if rest.is_zero():
                        yield (*product, at), found.above * times
            if len(longer) > _MOST_COLUMNS:
                break
        level = longer


def _solved(
    target: Any, columns: Sequence[Any], costs: Sequence[float], strict: Sequence[int], least: float
) -> list[float] | None:
    """The cheapest weights, of which those at `strict` come to `least` or more."""
    rows = {monomial: at for at, monomial in enumerate(dict.fromkeys(m for c in columns for m in c.monoms()))}
    sides = [0.0] * len(rows)
    for monomial, coefficient in target.terms():
        sides[rows[monomial]] = float(fraction(coefficient))
    solver = highspy.Highs()
    for option, setting in (("output_flag", False), ("threads", 1), ("simplex_iteration_limit", 20_000)):
        solver.setOptionValue(option, setting)
    solver.addRows(len(rows), sides, sides, 0, [], [], [])
    starts = [0, *itertools.accumulate(map(len, columns))][:-1]
    places = [rows[monomial] for column in columns for monomial in column.monoms()]
    values = [float(fraction(coefficient)) for column in columns for coefficient in column.coeffs()]
    count = len(columns)
    solver.addCols(count, costs, [0.0] * count, [highspy.kHighsInf] * count, len(values), starts, places, values)
    solver.addRow(least, highspy.kHighsInf, len(strict), strict, [1.0] * len(strict))
    solver.run()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return list(solver.getSolution().col_value) if is_solved else None


def roots(target: Ratio) -> list[Ratio]:
    """Monomials and binomials whose squares, times a monomial, may account for terms of `target`."""
    terms = {powers: fraction(coefficient) for powers, coefficient in target.above.terms()}
    context = target.above.context()
    found: list[Ratio] = []

    def add(value: Ratio) -> None:
        if value.constant is None and all(value.multiple_of(other) is None for other in found):
            found.append(value)

    def power(powers: Any) -> Ratio:
        return whole(context.from_dict({tuple(powers): 1}))

    positive = [powers for powers, coefficient in terms.items() if coefficient > 0][:_MOST_SQUARES]
    for powers in positive:
        for at in (at for at, k in enumerate(powers) if k > 1):
            add(whole(context.gen(at)))
    linear = [*found[:4], Ratio.number(1)]
    for first, second in itertools.combinations(linear, 2):
        add(first - second)
    for one, other in itertools.combinations(positive, 2):
        pairs = list(zip(one, other, strict=True))
        if any((j - k) % 2 for j, k in pairs):
            continue
        middle = terms.get(tuple((j + k) // 2 for j, k in pairs), Fraction(0))
        first, second = (power(max(0, side * (j - k)) // 2 for j, k in pairs) for side in (1, -1))
        quotient = terms[other] / terms[one]
        root = Fraction(isqrt(quotient.numerator), isqrt(quotient.denominator))
        sign = 1 if middle > 0 else -1
        guesses = [Fraction(sign), *[sign * root] * (root**2 == quotient)]
        for times in (*guesses, *([middle / terms[one] / 2, 2 * terms[other] / middle] if middle else [])):
            add(Ratio.number(times.denominator) * first + Ratio.number(times.numerator) * second)
    return found[:_MOST_SQUARES]

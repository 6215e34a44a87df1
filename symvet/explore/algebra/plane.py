"""For a map: values for the parameters that are not its axes, and what the hypotheses then require of the axes."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from symvet.kernel.graph import NONZERO, ZERO
from symvet.search.ring import fraction
from symvet.tidy.algebra.chart import Chart, Product
from symvet.tidy.algebra.forms import Writer
from symvet.tidy.algebra.problem import Problem, Sum
from symvet.tidy.algebra.samples import samples

_SPECIAL = {Fraction(0), Fraction(1, 2), Fraction(1)}


def plain_values(problem: Problem, nodes: Sequence[int]) -> list[Fraction] | None:
    """Small fractions at which the hypotheses hold. They avoid 0, 1/2, 1 and each other, where pictures degenerate."""
    found = []
    for sample in itertools.islice(samples(Chart(problem), 4000, steps=10), 300):
        with suppress(ArithmeticError):
            found.append([fraction(sample[at]) for at in nodes])

    def awkwardness(values: list[Fraction]) -> tuple[int, int]:
        ordinary = {min(value, 1 - value) for value in values if value not in _SPECIAL}
        return -len(ordinary), sum(abs(value.numerator) + 2 * value.denominator for value in values)

    return min(found, key=awkwardness, default=None)


def domain(problem: Problem) -> list[tuple[Sum, int]]:
    """Terms in the kept variables, each with the signs that the hypotheses seem to allow it."""
    chart = Chart(problem)
    writer, ring = Writer(chart), chart.ring
    axes = {x for x, at in enumerate(chart.leaves) if at in problem.kept}
    positive = {x for x, (low, _) in chart.bounds.items() if x in chart.nonzero and low is not None and low >= 0} - axes
    found: dict[tuple[Sum, int], None] = {}
    for hypothesis in problem.hypotheses:
        for at, signs in chart.relations(hypothesis.formula):
            if signs != NONZERO and chart.is_small(at):
                value = chart.value(at)
                powers = {part: 1 for part, power in value.powers.items() if power % 2 and part not in positive}
                if signs == ZERO:
                    powers = {
                        part: 1 for part, power in value.powers.items() if power > 0 and part not in chart.nonzero
                    }
                if powers and all(axes.issuperset(ring.degrees[part]) for part in powers):
                    value = Product(value.constant / abs(value.constant), powers)
                    found[writer.exactly(value), signs] = None
    return list(found)

"""Random points of a chart at which the hypotheses hold. They rank and discard proposals, and prove nothing."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress

from flint import fmpq

from symvet.kernel.graph import NEGATIVE, POSITIVE
from symvet.kernel.signs import sign_of
from symvet.search.ring import Rational
from symvet.search.values import Values
from symvet.tidy.algebra.chart import Chart, Product

_FINE = 997


class Sample(Values):
    """The values of nodes at one point. Where one is undefined, `ArithmeticError` is raised."""

    def __init__(self, chart: Chart, coordinates: list[Rational]) -> None:
        self.chart, self.coordinates = chart, coordinates
        for variable, solution in chart.solved.items():
            coordinates[variable] = self.of(solution)
        given = {at: coordinates[x] for x, at in enumerate(chart.leaves) if x not in chart.opaque}
        super().__init__(chart.graph, given, {}, chart.problem.functions)
        for variable in chart.opaque:
            coordinates[variable] = self[chart.leaves[variable]]

    def undefined(self) -> Rational:
        raise ArithmeticError

    def of(self, product: Product) -> Rational:
        ring, point = self.chart.ring, self.coordinates
        factors = (
            (point[at] if at < ring.count else ring.polynomials[at](*point)) ** k for at, k in product.powers.items()
        )
        return math.prod(factors, start=product.constant)


def _drawn(draw: random.Random, chart: Chart, variable: int, steps: int) -> Rational:
    low, high = chart.bounds[variable]
    if steps == _FINE and draw.random() < 0.12:
        end = draw.choice((low, high))
        if end is not None and (variable, end) not in chart.excluded:
            return end
    share = fmpq(draw.randrange(1, steps), steps)
    if steps == _FINE and draw.random() < 0.3:
        share = draw.choice((share**3, 1 - share**3))
    if low is not None and high is not None:
        return low + (high - low) * share
    size = share / (1 - share) if steps == _FINE else 4 * share
    return low + size if low is not None else high - size if high is not None else draw.choice((size, -size))


def samples(chart: Chart, tries: int, steps: int = _FINE, also: Iterable[int] = ()) -> Iterator[Sample]:
    """The same points on every run. A bounded range is divided into `steps`. The formulas in `also` hold too."""
    draw = random.Random(0)
    required = [*also, *(hypothesis.formula for hypothesis in chart.problem.hypotheses if hypothesis.asserts)]
    for _ in range(tries):
        with suppress(ArithmeticError):
            sample = Sample(chart, [_drawn(draw, chart, variable, steps) for variable in chart.bounds])
            failed = next((formula for formula in required if not sample[formula]), None)
            if failed is None:
                yield sample
            elif failed != required[0]:  # what failed once is likely to fail again
                required.insert(0, required.pop(required.index(failed)))


def signs_seen(points: Iterable[Sample], product: Product) -> int:
    found = 0
    for point in points:
        with suppress(ArithmeticError):
            found |= sign_of(point.of(product))
        if found & NEGATIVE and found & POSITIVE:
            break
    return found


def pattern(points: Iterable[Sample], product: Product) -> tuple[int, ...]:
    """The sign at each point as -1, 0 or 1, and 0 where it is undefined."""
    return tuple({NEGATIVE: -1, POSITIVE: 1}.get(signs_seen([point], product), 0) for point in points)

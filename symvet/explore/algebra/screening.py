"""Proposes and screens conditions, so that the checker is asked only about the promising ones.

Two factors vanish together only where their resultant does, and a factor has a repeated root only where its
discriminant does. So the small factors of these are the places where the shape of a sign law can change.
"""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import NONZERO, ZERO
from symvet.tidy.algebra.chart import Chart, Product, Ring, single
from symvet.tidy.algebra.forms import Writer
from symvet.tidy.algebra.problem import Problem, Sum
from symvet.tidy.algebra.samples import Sample, samples, signs_seen

_MOST_TERMS = 150  # of a polynomial whose resultants are taken
_SHORT = 8  # terms of a factor that can serve as a condition
_MOST_FOUND = 40
_POINTS = 120  # at which the claim holds, and as many at which it fails
_TRIALS, _ENOUGH = 60, 5  # points on an equation


@dataclass(frozen=True)
class Survey:
    """The variables that the signs depend on, those that lie in [0, 1], and the ratios that were asked for."""

    variables: tuple[int, ...]
    unit: frozenset[int]
    ratios: tuple[Sum, ...]


@dataclass(frozen=True)
class Screened:
    """For each candidate, the points at which it holds, as bits: those where the claim holds, and those where it fails.

    A candidate with an equation has points of its own. `key` is the same for those with the same equations.
    """

    good: int
    bad: int
    key: str = ""


def _changing(writer: Writer, subjects: Sequence[int]) -> list[int]:
    factors = dict.fromkeys(at for subject in subjects for at in writer.chart.value(subject).powers)
    return [at for at in factors if at not in writer.chart.nonzero and writer.seen(at) & NONZERO in (0, NONZERO)]


def survey(problem: Problem, subjects: Sequence[int], rows: Sequence[tuple[int, int]]) -> Survey:
    chart = Chart(problem)
    writer = Writer(chart)
    factors = _changing(writer, subjects) or [at for subject in subjects for at in chart.value(subject).powers]
    variables = sorted({x for at in factors for x in chart.ring.degrees[at]})
    if not chart.opaque.isdisjoint(variables):
        variables = list(range(chart.ring.count))
    ratios = (chart.value(a) / chart.value(b) if chart.value(b).constant else chart.value(b) for a, b in rows)
    return Survey(
        tuple(chart.leaves[x] for x in variables if x not in chart.opaque),
        frozenset(chart.leaves[x] for x in writer.unit),
        tuple(map(writer.exactly, ratios)),
    )


def _eliminants(ring: Ring, factors: Sequence[int]) -> Iterator[Polynomial]:
    small = [at for at in factors if len(ring.polynomials[at]) <= _MOST_TERMS]
    for at in small:
        for x, degree in ring.degrees[at].items():
            coefficients = ring.collect(at, x)
            yield from (coefficients[0], coefficients[-1])
            if degree == 2:
                yield coefficients[1] ** 2 - 4 * coefficients[0] * coefficients[2]
    for a, b in itertools.combinations(small, 2):
        for x in sorted(ring.degrees[a].keys() & ring.degrees[b].keys()):
            if ring.degrees[a][x] + ring.degrees[b][x] <= 4:
                yield ring.polynomials[a].resultant(ring.polynomials[b], x)


def resultants(problem: Problem, subjects: Sequence[int]) -> list[Sum]:
    """The short factors, of no fixed sign, of the resultants, discriminants and outer coefficients."""
    chart = Chart(problem)
    writer, ring = Writer(chart), chart.ring
    factors = _changing(writer, subjects)
    found = dict.fromkeys(at for eliminant in _eliminants(ring, factors) for at in ring.factored(eliminant).powers)
    short = [at for at in found if at not in factors and len(ring.polynomials[at]) <= _SHORT]
    short.sort(key=lambda at: len(ring.polynomials[at]))
    return [writer.form(at) for at in short if writer.seen(at) & NONZERO == NONZERO][:_MOST_FOUND]


def _restricted(chart: Chart, candidate: int) -> tuple[Chart, str] | None:
    """The chart of the equations in `candidate`, and a text that identifies them."""
    inner, keys = copy.copy(chart), []
    for at, signs in chart.relations(candidate):
        if signs == ZERO:
            equation = inner.value(at)
            vanishing = (at for at, power in equation.powers.items() if power > 0 and at not in inner.nonzero)
            keys += [str(chart.ring.polynomials[at]) for at in vanishing]
            if not inner.impose(equation):
                return None
    return inner, "; ".join(sorted(keys))


def _holds(point: Sample, formula: int) -> bool | None:
    with suppress(ArithmeticError):
        return bool(point[formula])
    return None


def _bits(points: Sequence[Sample], formula: int) -> int:
    return sum(1 << at for at, point in enumerate(points) if _holds(point, formula))


def screen(problem: Problem, claim: int, candidates: Sequence[int]) -> list[Screened]:
    chart = Chart(problem)
    pools: dict[bool | None, list[Sample]] = {True: [], False: [], None: []}
    for point in itertools.islice(samples(chart, 4000), 800):
        pools[_holds(point, claim)].append(point)
        if min(len(pools[True]), len(pools[False])) >= _POINTS:
            break
    good, bad = pools[True][:_POINTS], pools[False][:_POINTS]
    found = []
    for candidate in candidates:
        if all(signs != ZERO for _, signs in chart.relations(candidate)):
            found.append(Screened(_bits(good, candidate), _bits(bad, candidate)))
        elif (restricted := _restricted(chart, candidate)) is None:
            found.append(Screened(0, 0, "unsolved"))
        else:
            points = itertools.islice(samples(restricted[0], 5 * _TRIALS, also=[candidate]), _TRIALS)
            count = 0
            for point in points:
                count = count + 1 if _holds(point, claim) is not False else -1
                if count < 0:
                    break
            found.append(Screened(int(count >= _ENOUGH), int(count < 0), restricted[1]))
    return found


def _split(chart: Chart, inner: Chart, at: int) -> Product:
    product = single(at)
    for variable, value in inner.solved.items():
        if variable not in chart.solved:
            product = chart.ring.substituted(product, variable, value)
    return product


def splitting(problem: Problem, subject: int, candidates: Sequence[int]) -> list[tuple[int, str] | None]:
    """For each equation that splits a factor into several of no fixed sign: their number of terms, and its key."""
    chart = Chart(problem)
    ring = chart.ring
    factors = [at for at in _changing(Writer(chart), [subject]) if len(ring.polynomials[at]) > 2]
    found: list[tuple[int, str] | None] = []
    for candidate in candidates:
        found.append(None)
        if not factors or (restricted := _restricted(chart, candidate)) is None:
            continue
        inner, key = restricted
        for at in factors:
            powers = _split(chart, inner, at).powers
            parts = [part for part, power in powers.items() if power > 0 and power % 2 and part not in inner.nonzero]
            if len(parts) > 1:
                points = list(itertools.islice(samples(inner, 600, also=[candidate]), _TRIALS))
                changing = [part for part in parts if signs_seen(points, single(part)) & NONZERO == NONZERO]
                # An equation that merely cancels all terms but one leaves variables alone, and no law.
                if len(changing) > 1 and max(changing) >= ring.count:
                    found[-1] = sum(len(ring.polynomials[part]) for part in changing), key
    return found

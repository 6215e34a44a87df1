"""Writes a product of irreducible polynomials as briefly as a vocabulary of quantities allows.

Each quantity is itself such a product, so writing a product is covering its exponents by theirs. What no quantity
covers is split into a sum of products, and so on. A polynomial that is homogeneous in a and b is divided by a power of
b, which leaves a polynomial in the ratio a/b, such as a Bayes factor.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from flint import fmpq

from symvet.kernel.graph import NEGATIVE, NONZERO
from symvet.search.ring import fraction
from symvet.tidy.algebra import splittings
from symvet.tidy.algebra.chart import ONE, Chart, Product, single
from symvet.tidy.algebra.problem import Factored, Form, Monomial, Problem, Sum
from symvet.tidy.algebra.samples import Sample, pattern, samples, signs_seen

Pairs: TypeAlias = tuple[tuple[int, int], ...]

_MOST_TERMS = 400  # a longer polynomial is written out as it is
QUICK, THOROUGH = 150, 8000  # terms times variables, of all the polynomials for which divisions are sought
_TERM, _NUMBER, _POWER, _QUOTIENT = 0.3, 0.4, 0.3, 0.1  # costs, against 1 for a variable


@dataclass(frozen=True)
class _Written:
    """A polynomial is `form` times `scale`."""

    form: Sum
    scale: Product
    cost: float


def negated(form: Sum) -> Sum:
    return tuple(replace(term, coefficient=-term.coefficient) for term in form)


class Writer:
    def __init__(self, chart: Chart, work: int = QUICK) -> None:
        self.chart, self.ring = chart, chart.ring
        self.quantities = chart.problem.quantities
        self.values: dict[int, Product] = {}
        # Where some variables are kept, the answer is to be in those, and not in others that equal them.
        hidden = {chart.leaves[x] for x in chart.solved if chart.problem.kept}
        for position, quantity in enumerate(self.quantities):
            parts = [(chart.value(at), power) for at, power in quantity.powers]
            (first, _), *more = quantity.powers
            is_hidden = not more and (first in hidden or chart.nodes[first][0::2] in (("sub", at) for at in hidden))
            if all(part.constant for part, _ in parts) and (quantity.whole or not is_hidden):
                value = math.prod((part**power for part, power in parts), start=ONE)
                if quantity.whole or all(at in chart.nonzero for at, power in value.powers.items() if power < 0):
                    self.values[position] = value
        inner = {position: value for position, value in self.values.items() if not self.quantities[position].whole}
        self._ratios = {
            position: value for position, value in inner.items() if min(value.powers.values(), default=0) < 0
        }
        self._named = {at for value in inner.values() if list(value.powers.values()) == [1] for at in value.powers}
        useful = (position for position, value in inner.items() if value.powers and self._saving(position) > 0)
        self._inner = sorted(useful, key=lambda position: -round(self._saving(position), 6))
        self._in_ratios = {at for v in self._ratios.values() for at in v.powers if len(self.ring.degrees[at]) == 1}
        self.unit = {x for x, (low, high) in chart.bounds.items() if _is_within_unit(low, high)}
        self._written: dict[tuple[int, Pairs, bool], _Written] = {}
        self._open: set[int] = set()  # being written, and so not to be used in their own forms
        self._work = work

    @cached_property
    def points(self) -> list[Sample]:
        return list(itertools.islice(samples(self.chart, 1500), 150 if self.ring.count < 40 else 40))

    def seen(self, at: int) -> int:
        return signs_seen(self.points, single(at))

    def factored(self, product: Product) -> Factored:
        """Every irreducible factor whose sign may vary is a factor of the answer."""
        fixed = {at for at in product.powers if self.seen(at) & NONZERO != NONZERO} | self.chart.nonzero
        wholes = [p for p, value in self.values.items() if self.quantities[p].whole and fixed >= set(value.powers)]
        singles = [p for p in self._inner if list(self.values[p].powers.values()) == [1]]
        chosen, product = self._covered_by_wholes(product, wholes)
        factors: list[tuple[Form, int, Product, float]] = []
        while unnamed := [at for at in product.powers if at not in self._named]:
            written, power = self._outermost(unnamed[0]), product.powers[unnamed[0]]
            value = single(unnamed[0]) / written.scale
            factors.append((written.form, power, value, written.cost))
            product = product / value**power
        more, product = self._covered(product, singles)
        factors += [(position, power, self.values[position], 1.0) for position, power in (more | chosen).items()]
        factors.sort(
            key=lambda factor: (round(factor[3]), sorted(x for at in factor[2].powers for x in self.ring.degrees[at]))
        )
        seen = tuple(pattern(self.points, value) for _, _, value, _ in factors)
        whole = Monomial(fraction(product.constant), tuple(factor[:2] for factor in factors))
        return Factored(whole, seen, tuple(round(factor[3], 3) for factor in factors))

    def form(self, at: int) -> Sum:
        """A short multiple of a polynomial by something that is not 0."""
        return self.exactly(single(at)) if at in self._named else self._outermost(at).form

    def exactly(self, product: Product) -> Sum:
        return (self._monomial(product, ())[0],)

    def _weight(self, at: int) -> float:
        """A guess at the cost of a polynomial that is written without the help of a ratio."""
        if at in self._named:
            return 1.05
        return 1.8 if len(self.ring.degrees[at]) == 1 else 1.3 * len(self.ring.polynomials[at])

    def _saving(self, position: int) -> float:
        powers = self.values[position].powers
        return sum(self._weight(at) * abs(power) for at, power in powers.items()) - self.quantities[position].cost

    def _covered(self, product: Product, positions: Sequence[int]) -> tuple[dict[int, int], Product]:
        """Powers of those quantities that divide `product` or its reciprocal, taken in turn, and what is left."""
        chosen: dict[int, int] = {}
        for position in positions:
            value = self.values[position]
            if value.powers.keys() <= product.powers.keys():
                times = [int(product.powers[at] / power) for at, power in value.powers.items()]
                is_safe = all(at in self.chart.nonzero or power > 0 for at, power in value.powers.items())
                if count := min(times) if min(times) > 0 else max(times) if max(times) < 0 and is_safe else 0:
                    chosen[position] = count
                    product = product / value**count
        return chosen, product

    def _covered_by_wholes(self, product: Product, positions: Sequence[int]) -> tuple[dict[int, int], Product]:
        """Here a quantity may bring in short factors, if it takes a long one away."""
        chosen: dict[int, int] = {}

        def length(rest: Product) -> float:
            return sum(self._weight(at) * abs(power) for at, power in rest.powers.items())

        def after(move: tuple[int, int]) -> float:
            return length(product / self.values[move[0]] ** move[1]) + self.quantities[move[0]].cost

        while (best := min(itertools.product(positions, (1, -1)), key=after, default=None)) and after(best) < length(
            product
        ):
            chosen[best[0]] = chosen.get(best[0], 0) + best[1]
            product = product / self.values[best[0]] ** best[1]
        return {position: power for position, power in chosen.items() if power}, product

    def _monomial(self, product: Product, pairs: Pairs) -> tuple[Monomial, float]:
        sums: list[tuple[Form, int]] = []
        cost = 0.0
        chosen: dict[int, int] = {}
        for spared in (self._named | self._in_ratios, self._named):
            for at, power in list(product.powers.items()):
                if at not in spared:
                    written = self._sum(at, pairs)
                    sums.append((written.form, power))
                    cost += written.cost + _POWER * (abs(power) > 1)
                    product = product * (written.scale / single(at)) ** power
            more, product = self._covered(product, self._inner if product.powers else ())
            chosen |= {position: chosen.get(position, 0) + power for position, power in more.items()}
        powers = [*sorted((position, power) for position, power in chosen.items() if power), *sums]
        cost += sum(self.quantities[position].cost + _POWER * (abs(power) > 1) for position, power in chosen.items())
        cost += _NUMBER * (abs(product.constant) != 1 or not powers) + _QUOTIENT * any(k < 0 for _, k in powers)
        cost += _QUOTIENT * sum(power < 0 and position in self._ratios for position, power in chosen.items())
        if not sums and chosen and chosen.keys() <= self._ratios.keys() and min(chosen.values()) > 0:
            cost -= 2 * _QUOTIENT  # a term of ratios alone can be read as what is compared with a threshold
        return Monomial(fraction(product.constant), tuple(powers)), cost

    def _priced(self, terms: Sequence[Product], scale: Product, pairs: Pairs) -> _Written:
        parts = [self._monomial(term / scale, pairs) for term in terms]
        return _Written(tuple(part for part, _ in parts), scale, sum(cost + _TERM for _, cost in parts))

    def _degree(self, at: int, pair: tuple[int, int]) -> int:
        """The degree in two variables together, or 0 unless every term has the same."""
        degrees = {int(key[pair[0]] + key[pair[1]]) for key in self.ring.polynomials[at].monoms()}
        return degrees.pop() if len(degrees) == 1 else 0

    def _as_computed(self, at: int) -> Iterator[list[Product]]:
        """The sum that gave this factor. For two probabilities, a - b is also a (1 - b) - b (1 - a)."""
        terms, whole = self.ring.origins.get(at, ((), ONE))
        ways = [list(terms)] if terms else []
        if len(terms) == 2 and all(min(term.powers.values(), default=0) < 0 for term in terms):
            a, b = terms[0], -terms[1]
            ways.append([a * self.ring.total([ONE, -b]), -b * self.ring.total([ONE, -a])])
        for way in ways:
            parts = [term * single(at) / whole for term in way if term.constant]
            variables = {x for part in parts for inner in part.powers for x in self.ring.degrees[inner]}
            if variables <= self.ring.degrees[at].keys() and all(k > 0 for p in parts for k in p.powers.values()):
                yield parts

    def _splittings(self, at: int, pairs: Pairs) -> Iterator[list[Product]]:
        ring = self.ring
        size, count = len(ring.polynomials[at]), len(ring.degrees[at])
        yield splittings.plain_terms(ring, at)
        yield from self._as_computed(at)
        if size > _MOST_TERMS or count == 1:
            return
        yield splittings.with_complements(ring, at, self.unit.difference(*pairs))
        for named in sorted(self._named):
            if len(ring.degrees[named]) > 1 and ring.degrees[named].keys() <= ring.degrees[at].keys():
                quotient, remainder = divmod(ring.polynomials[at], ring.polynomials[named])
                if not quotient.is_zero() and len(remainder) <= size:
                    yield [ring.factored(quotient) * single(named), ring.factored(remainder)]
        if size > 2 and self._work >= size * count:
            self._work -= size * count
            yield from splittings.of_low_rank(ring, at, pairs, shares=len(self._open) == 1)

    def _sum(self, at: int, pairs: Pairs, is_outermost: bool = False) -> _Written:
        pairs = tuple(pair for pair in pairs if pair[0] in self.ring.degrees[at] or pair[1] in self.ring.degrees[at])
        key = at, pairs, is_outermost
        if key not in self._written:
            scale = math.prod((single(b) ** self._degree(at, (a, b)) for a, b in pairs), start=ONE)
            ways = []
            self._open.add(at)
            for terms in self._splittings(at, pairs):
                if all(self._open.isdisjoint(term.powers.keys() - self._named) for term in terms):
                    ways.append(self._priced(terms, scale, pairs))
                    for divisor in self._divisors(terms, scale, pairs) if is_outermost and len(terms) <= 3 else ():
                        ways.append(self._priced(terms, divisor, pairs))
            self._open.remove(at)
            self._written[key] = self._oriented(at, min(ways, key=lambda way: round(way.cost, 6)))
        return self._written[key]

    def _divisors(self, terms: Sequence[Product], scale: Product, pairs: Pairs) -> Iterator[Product]:
        """What would leave of one term just a ratio, or just its ratios."""
        in_ratios = set(itertools.chain(*pairs))
        for term in terms:
            left = (term / scale).powers
            relevant = [value for value in self._ratios.values() if value.powers.keys() & left.keys()]
            plain = Product(fmpq(1), {at: power for at, power in left.items() if at not in in_ratios})
            for divisor in (*[scale * plain] * bool(pairs), *(term / value for value in relevant[:12])):
                if all(at in self.chart.nonzero and at in self._named for at in divisor.powers):
                    yield Product(fmpq(1), divisor.powers)

    def _outermost(self, at: int) -> _Written:
        pairs: list[tuple[int, int]] = []
        for value in self._ratios.values():
            if sorted(value.powers.values()) == [-1, 1] and max(value.powers) < self.ring.count:
                b, a = sorted(value.powers, key=value.powers.__getitem__)
                if {a, b}.isdisjoint(itertools.chain(*pairs)) and self._degree(at, (a, b)):
                    pairs.append((a, b))
        choices = [tuple(pairs)] if pairs and len(self.ring.polynomials[at]) > 6 else [tuple(pairs), ()]
        return min((self._sum(at, choice, True) for choice in choices), key=lambda way: way.cost)

    def _rank(self, term: Monomial) -> tuple[bool, bool, list[int], list[int]]:
        """Ratios come before plain quantities, and numbers last."""
        positions = [form for form, power in term.powers if isinstance(form, int) and power > 0]
        ratios = [position for position in positions if position in self._ratios]
        return not term.powers, not ratios, ratios, positions

    def _oriented(self, at: int, written: _Written) -> _Written:
        """Positive if its sign is fixed, and otherwise with the first quantity added."""
        seen = signs_seen(self.points, single(at) / written.scale)
        first = min(written.form, key=self._rank)
        if seen & NONZERO == NEGATIVE or (seen & NONZERO in (0, NONZERO) and first.coefficient < 0):
            return _Written(negated(written.form), -written.scale, written.cost)
        return written


def _is_within_unit(low: object, high: object) -> bool:
    return low is not None and high is not None and fmpq(low) >= 0 and fmpq(high) <= 1


def factor(problem: Problem, subject: int, work: int) -> Factored:
    chart = Chart(problem)
    return Writer(chart, work).factored(chart.reduced(chart.value(subject)))

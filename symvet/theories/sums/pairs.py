"""Sums over two indices: the order may be changed, and a range that ends at an outer index may be filled out. Trusted.

Each fact says that an atom equals another way to add up the same terms, which `Ranges` then takes apart as usual.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symvet.document.errors import InputError
from symvet.document.measures import POINTS
from symvet.lower import rules
from symvet.lower.algebra import Aggregate
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Generic, Position, Unsettled, coefficient, generics, moved
from symvet.lower.ranges import Ranges
from symvet.lower.theory import Fact

MOST_ATOMS = 16
_FAILURES = OutOfScope, InputError, Unsettled


def rearranged(ranges: Ranges, roots: Iterable[int]) -> list[Fact]:
    """Facts about the sums under `roots`, and about those that the facts bring in. No new cut may be made."""
    algebra, seen, facts, count = ranges.algebra, set[int](), list[Fact](), 0
    pending = sorted(algebra.reach(roots, seen))
    for at in pending:
        if (atom := _sum(ranges, at)) and count < MOST_ATOMS and all(map(ranges.is_inhabited, algebra.free(at))):
            others = [other for other in dict.fromkeys(_forms(ranges, atom, algebra.free(at))) if other != at]
            facts += [(rules.ORDER, algebra.graph.compare(at, "=", other)) for other in others]
            pending += sorted(algebra.reach(others, seen))
            count += bool(others)
    return facts


def _sum(ranges: Ranges, at: int) -> Aggregate | None:
    record = ranges.algebra.records.get(at)
    return record if isinstance(record, Aggregate) and record.operation == "sum" else None


def _forms(ranges: Ranges, atom: Aggregate, around: frozenset[Generic]) -> Iterator[int]:
    algebra, index = ranges.algebra, atom.index
    outer = sorted(around, key=lambda generic: generic.number)
    with suppress(*_FAILURES):
        yield from _filled_out(ranges, atom, outer)
    for inner_at, power in ranges.polynomials.factored(atom.body)[1]:
        if power > 0 and (inner := _sum(ranges, inner_at)):
            with suppress(*_FAILURES):
                yield from _swapped(ranges, atom, inner_at, inner, outer)
            for other in _forms(ranges, inner, around | {index}):
                if other != inner_at and _cannot_cancel(ranges, atom.body, inner.body):
                    with suppress(*_FAILURES):
                        yield ranges.closed("sum", index, algebra.times(_without(ranges, atom.body, inner_at), other))


def _without(ranges: Ranges, monomial: int, factor: int) -> int:
    algebra, (scale, powers) = ranges.algebra, ranges.polynomials.factored(monomial)
    return algebra.times(algebra.graph.const(scale), algebra.monomial((at, k - (at == factor)) for at, k in powers))


def _cannot_cancel(ranges: Ranges, *monomials: int) -> bool:
    """Whether no choice of the indices makes a divisor one of the other factors. They would cancel even where 0."""
    axes: tuple[set[str], set[str]] = set(), set()
    for at, power in (pair for monomial in monomials for pair in ranges.polynomials.factored(monomial)[1]):
        if not (power > 0 and _sum(ranges, at) and len(monomials) > 1):
            axes[power > 0].update(axis for axis, _ in ranges.coordinates(at))
    return axes[0].isdisjoint(axes[1])


def _swapped(ranges: Ranges, atom: Aggregate, at: int, inner: Aggregate, outer: list[Generic]) -> Iterator[int]:
    """The pairs (i, j), by j first. Each end of j is free of i, or moves with it or against it."""
    algebra, case, i, j = ranges.algebra, ranges.case, atom.index, inner.index
    rising, falling = coefficient(j.first, i), coefficient(j.last, i)
    is_endless = coefficient(i.last, POINTS.name) and coefficient(j.last, POINTS.name)
    if is_endless or max(abs(rising), abs(falling)) > 1 or (rising and falling) or j in outer:
        return
    body = algebra.times(_without(ranges, atom.body, at), inner.body)
    if j in algebra.free(atom.body) or not _cannot_cancel(ranges, atom.body, inner.body):
        return

    def column(at_j: Position) -> int:
        first, last = i.first, i.last
        for slope, room in ((-rising, at_j - (j.first - i.at * rising)), (falling, j.last - i.at * falling - at_j)):
            first, last = (
                case.larger(first, -room) if slope > 0 else first,
                case.smaller(last, room) if slope < 0 else last,
            )
        return ranges.big("sum", first, last, lambda at_i: ranges.substituted(body, {i: at_i, j: at_j}))

    first, last = _extreme(j.first, i, -1), _extreme(j.last, i, 1)
    if (rising or falling) and first - i.first in (0, 1) and i.last - last in (0, 1):
        first, last = i.first, i.last  # a triangle may have an empty column, which keeps the ranges alike
    yield ranges.big("sum", first, last, column, outer)


def _extreme(end: Position, index: Generic, direction: int) -> Position:
    """The highest or the lowest value of `end` over the range of `index`."""
    return moved(end, {index: index.last if coefficient(end, index) * direction > 0 else index.first})


def _filled_out(ranges: Ranges, atom: Aggregate, outer: list[Generic]) -> Iterator[int]:
    """A range that starts or ends beside an outer index i, by way of the range that ends just before i."""
    algebra, j = ranges.algebra, atom.index

    def total(first: Position, last: Position) -> int:
        return ranges.big("sum", first, last, lambda at: ranges.substituted(atom.body, {j: at}), outer)

    for i in outer:
        if j.last - i.at in (0, 1) and i not in generics(j.first) and ranges.case.holds(i.at - j.first):
            yield algebra.plus(total(j.first, i.at - 1), total(i.at, j.last))
        if j.first - i.at in (0, 1, 2) and i not in generics(j.last) and not algebra.signs.doubts(atom.body):
            inside = (algebra.records.get(at) for at in algebra.reach((atom.body,)) if j in algebra.free(at))
            if not any(isinstance(record, Aggregate) for record in inside):  # whose length may then be negative
                before = algebra.plus(total(i.first, i.at - 1), total(i.at, j.first - 1))
                yield algebra.minus(total(i.first, j.last), before)

"""Unknown functions, as atoms. All that is known of one is that equal arguments give equal values.

Each argument is put in a normal form as a rational function, so f(2x + 2y) and f(2(x + y)) are one variable.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from symvet.document.terms import Opaque
from symvet.kernel.graph import NONZERO
from symvet.lower import rules
from symvet.lower.algebra import Algebra, Applied
from symvet.lower.limits import MAX_PAIRS
from symvet.lower.ranges import Ranges


def image(ranges: Ranges, function: Opaque, *arguments: int, as_they_are: bool = False) -> int:
    """The value of `function`, which is a piece without its arguments, wherever `arguments` are defined."""
    return _atom(ranges, function, tuple(at if as_they_are else _normal(ranges, at) for at in arguments))


def _normal(ranges: Ranges, at: int) -> int:
    algebra = ranges.algebra
    scale, powers = ranges.polynomials.factored(at)
    return algebra.times(algebra.graph.const(scale), algebra.monomial(powers))


def _atom(ranges: Ranges, function: Opaque, arguments: tuple[int, ...]) -> int:
    algebra, key = ranges.algebra, (function, *arguments)

    def again(*others: int) -> int:
        """After a substitution, nothing is cancelled that may be zero."""
        return _atom(ranges, function, tuple(at if algebra.signs.doubts(at) else _normal(ranges, at) for at in others))

    if key not in algebra.variables:
        algebra.use(rules.CONGRUENCE)
        record = Applied(function, arguments, again)
        algebra.atom(key, arguments, lambda *written: Opaque(function.latex, written, function.serial), record)
        for _, (axis, position) in ranges.axes(function, arguments):
            ranges.cuts.note(axis, position, position + 1)
    return algebra.variables[key]


def congruences(algebra: Algebra, present: set[int]) -> Iterator[tuple[str, int]]:
    """For pairs of values of one function among the nodes `present`: if the arguments are equal, so are they."""
    graph = algebra.graph
    values: dict[tuple[Opaque, int], list[tuple[int, tuple[int, ...]]]] = {}
    for at in sorted(present):
        if isinstance(record := algebra.records.get(at), Applied) and isinstance(record.function, Opaque):
            values.setdefault((record.function, len(record.arguments)), []).append((at, record.arguments))
    for group in values.values():
        for (at, ours), (other, theirs) in itertools.islice(itertools.combinations(group, 2), MAX_PAIRS):
            gaps = [graph.sub(a, b) for a, b in zip(ours, theirs, strict=True) if a != b]
            if not any(isinstance(gap := algebra.exact(g), int) and gap for g in gaps):
                differ = (graph.node("rel", gap, NONZERO) for gap in gaps)
                yield rules.CONGRUENCE, graph.node("or", *differ, graph.compare(at, "=", other))

"""Solves an equation a x + b = 0 for x, where a is known not to be zero, and reads x as -b/a from then on."""

from __future__ import annotations

from collections.abc import Collection

from symvet.kernel.graph import ZERO
from symvet.search.facts import compose
from symvet.search.normal import Normaliser


def eliminate(normaliser: Normaliser, preferred: Collection[int] = ()) -> bool:
    """Use up one equation, if one can be solved. The nodes in `preferred` go first."""
    frame, ring, graph = normaliser.frame, normaliser.ring, normaliser.graph
    choices = []
    for at, fact in frame.facts.items():
        degrees = ring.degrees[at]
        if fact.signs == ZERO and frame.algebra.named.isdisjoint(ring.unknowns[v] for v in degrees):
            for variable in (v for v, degree in degrees.items() if degree == 1):
                slope = ring.collect(at, variable)[1]
                cost = (ring.unknowns[variable] not in preferred, slope.total_degree(), len(slope))
                choices.append((cost, len(ring.terms[at]), -variable, at))
    for *_, last, at in sorted(choices):
        variable, unknown = -last, ring.unknowns[-last]
        offset, slope = ring.collect(at, variable)
        found = normaliser.signs.of(slope)
        if found is None or found.signs & ZERO:
            continue
        divisor = frame.record(frame.equate(ring.term(slope), found))
        value = ring.term(-offset / slope) if slope.is_constant() else graph.div(ring.term(-offset), divisor.node)
        equation = frame.forget(at)
        zero = compose(graph, graph.div(equation.node, divisor.node), equation, divisor)
        frame.reasons[unknown] = frame.equate(graph.sub(unknown, value), zero)
        changed = [frame.named(other, frame.forget(other)) for other in frame.mentions[variable]]
        changed += frame.products.values()
        frame.algebra = frame.algebra.rewriting(unknown, value)
        frame.products.clear()
        frame.absorbed.clear()
        frame.pending += changed
        frame.version += 1
        return True
    return False

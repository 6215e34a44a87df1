"""Transitivity: x > z from x > y and y >= z, as the sum of the two gaps."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping

from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE
from symvet.kernel.signs import PLUS
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame
from symvet.search.ring import Ring


def difference(ring: Ring, at: int) -> tuple[int, int] | None:
    """(x, y) if polynomial `at` is x - y."""
    match ring.terms[at]:
        case [(((x, 1),), _), (((y, 1),), coefficient)] if coefficient == -1:
            return x, y
    return None


class Order:
    def __init__(self, frame: Frame, facts: Mapping[int, Fact]) -> None:
        self.frame, self.facts = frame, facts
        self._gaps: dict[tuple[int, int], dict[int, Fact]] = {}
        self._edges: dict[tuple[int, int], list[tuple[int, Fact]]] = {}

    def gaps(self, start: int, side: int) -> dict[int, Fact]:
        """For each y known to lie below `start` (side POSITIVE) or above it (NEGATIVE), the sign of start - y."""
        if (start, side) not in self._gaps:
            found: dict[int, Fact] = {}
            queue: deque[tuple[int, Fact | None]] = deque([(start, None)])
            while queue:
                x, path = queue.popleft()
                for y, gap in self._next(x, side):
                    signs = PLUS[path.signs][gap.signs] if path else gap.signs
                    if y != start and (y not in found or (signs == side != found[y].signs)):
                        found[y] = Fact(self.frame.graph.add(path.node, gap.node), signs, (path, gap)) if path else gap
                        queue.append((y, found[y]))
            self.frame.budget.spend(1 + len(found) // 3)
            self._gaps[start, side] = found
        return self._gaps[start, side]

    def _next(self, x: int, side: int) -> list[tuple[int, Fact]]:
        if (x, side) not in self._edges:
            graph, edges = self.frame.graph, []
            for at in self.frame.mentions.get(x, ()):
                pair, fact = difference(self.frame.ring, at), self.facts.get(at)
                if pair and fact:
                    gap = fact if pair[0] == x else compose(graph, graph.node("neg", fact.node), fact)
                    if gap.signs & NONZERO == side:
                        edges.append((pair[0] + pair[1] - x, gap))
            self._edges[x, side] = edges
        return self._edges[x, side]

    def sign(self, at: int) -> Fact | None:
        if (pair := difference(self.frame.ring, at)) is None:
            return None
        x, y = pair
        return self.gaps(x, POSITIVE).get(y) or self.gaps(x, NEGATIVE).get(y)

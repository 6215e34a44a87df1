"""Taking logs of both sides, which makes a relation between products of powers linear in the logs of their bases.

If u and v have one sign, u - v has the sign of u (log|u| - log|v|). So s k^a = d k gives log k, and with it k.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symvet.kernel.graph import NONZERO, POSITIVE, ZERO
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.lowered import OutOfScope
from symvet.lower.ranges import Ranges

MOST_RELATIONS = 16


class Sides:
    """`log` gives log|t| for a node t that is defined and not zero."""

    def __init__(self, ranges: Ranges, log: Callable[[int], int]) -> None:
        self.ranges, self.log = ranges, log
        self.algebra, self.graph = ranges.algebra, ranges.algebra.graph

    def facts(self, present: set[int]) -> Iterator[int]:
        """For the relations that have a power in them, and for the other equations if there is one."""
        nodes = self.graph.nodes
        relations = [at for at in sorted(present) if nodes[at][0] == "rel" and not self.algebra.free(at)]
        curved = [at for at in relations if self._has_power(at) and self._pairs(nodes[at][1])]
        plain = [at for at in relations if curved and nodes[at][2] == ZERO and at not in curved]
        for relation in (*curved, *plain)[:MOST_RELATIONS]:
            _, gap, signs = nodes[relation]
            for u, v in self._pairs(gap):
                yield from self._taken(gap, signs, u, v)

    def _is_power(self, at: int) -> bool:
        match self.algebra.records.get(at):
            case Applied("exp"):
                return True
            case Applied("root", (argument, degree)):
                return self.graph.nodes[degree][1] > 4 or self._has_power(argument)
            case Aggregate("product", index, body):
                return index not in self.algebra.free(body)
        return False

    def _has_power(self, root: int) -> bool:
        return any(map(self._is_power, self.graph.below(root)))

    def _pairs(self, gap: int) -> list[tuple[int, int]]:
        """Ways to write `gap` as u - v: as it stands, or by collecting its two powers."""
        algebra, node, factored = self.algebra, self.graph.nodes[gap], self.ranges.polynomials.factored
        found = [(node[1], node[2])] if node[0] == "sub" else []
        if found and all(self._is_power(at) or not self._has_power(at) for s in found[0] for at, _ in factored(s)[1]):
            return [pair for pair in found if all(factored(side)[0] for side in pair)]
        try:
            collected = self.ranges.polynomials.linear(gap, self._has_power)
        except OutOfScope:
            return []
        parts = [algebra.times(scale, algebra.monomial(m)) for m, scale in collected.items() if factored(scale)[0]]
        found = [(parts[0], algebra.minus(algebra.zero, parts[1]))] if len(parts) == 2 else found
        return [pair for pair in found if all(factored(side)[0] for side in pair)]

    def _taken(self, gap: int, signs: int, u: int, v: int) -> Iterator[int]:
        algebra, graph = self.algebra, self.graph
        ratio = algebra.minus(self.log(u), self.log(v))
        defined = [graph.node("rel", at, NONZERO) for at in algebra.signs.doubts(gap, u, v, ratio)]
        ours, theirs = self._signed(u), self._signed(v)
        is_equation = signs in (ZERO, NONZERO)
        written = graph.node("rel", gap, ZERO if is_equation else signs)
        logs = graph.node("rel", ratio, ZERO) if is_equation else graph.node("rel", algebra.times(ours, ratio), signs)
        alike = graph.node("rel", algebra.times(ours, theirs), POSITIVE)
        yield algebra.provided([*defined, alike, logs], written)
        guards = [graph.node("rel", side, NONZERO) for side in (ours, theirs)] if is_equation else [alike]
        for guard in guards:
            yield algebra.provided([*defined, guard, written], logs)

    def _signed(self, side: int) -> int:
        """A simpler node with the same sign."""
        algebra = self.algebra
        scale, powers = self.ranges.polynomials.factored(side)
        kept = (self.graph.pow(at, 2 - k % 2) for at, k in powers if not algebra.signs.among(at, POSITIVE))
        return algebra.times(self.graph.const(1 if scale > 0 else -1), *kept)

"""Facts about logs and exponentials: log is increasing, and log t <= t - 1 with equality only at 1.

The second is given at t and 1/t, and for pairs at s/t, t/s and s t. Each fact is guarded, so it holds at every point.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction

from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.lower import rules
from symvet.lower.algebra import Applied
from symvet.lower.functions import Functions
from symvet.lower.limits import MAX_LOGS, MAX_PAIRS, MAX_TANGENT_PAIRS


class LogFacts:
    def __init__(self, functions: Functions) -> None:
        self.functions = functions
        self.algebra = functions.algebra
        self.graph = functions.graph

    def about(self, present: set[int]) -> Iterator[tuple[str, int]]:
        """Named facts about the logs that are made of the variables in `present`."""
        algebra, graph = self.algebra, self.graph
        logs = self._logs(present)
        varying = [t for t in logs if not isinstance(algebra.exact(t), int | Fraction)][:MAX_LOGS]
        constants = [t for t in logs if isinstance(algebra.exact(t), int | Fraction)]
        for t in varying:
            yield from self.tangents(t, logs[t], algebra.one, algebra.zero)
            yield from self._order(t, logs[t], algebra.one, algebra.zero)
        pairs = itertools.chain(itertools.combinations(varying, 2), itertools.product(varying, constants))
        for count, (s, t) in enumerate(itertools.islice(pairs, MAX_PAIRS)):
            algebra.budget.check(len(graph.nodes))
            yield from self._order(s, logs[s], t, logs[t])
            if count < MAX_TANGENT_PAIRS:
                yield from self.tangents(s, logs[s], t, logs[t])
                product, total = graph.mul(s, t), graph.add(logs[s], logs[t])
                yield from self.tangents(product, total, algebra.one, algebra.zero, s, t)

    def _logs(self, present: set[int]) -> dict[int, int]:
        """Each argument with its log: those that were written, then the atoms' own. No two have the same factors."""
        algebra, nodes = self.algebra, self.graph.nodes
        candidates = list(self.functions.logs.items())
        factored = self.functions.ranges.polynomials.factored
        multiples = {factored(t)[1] for t in self.functions.logs if t in present}
        for at in sorted(present):
            match algebra.records.get(at):
                case Applied("log", (argument,)) if (
                    nodes[argument][0] != "const" and factored(argument)[1] not in multiples
                ):
                    candidates.append((argument, at))
                case Applied("exp", (argument,)):
                    candidates.append((at, argument))
        found: dict[object, tuple[int, int]] = {}
        for t, value in candidates:
            variables = [at for at in algebra.reach((t, value)) if nodes[at][0] == "var"]
            if variables and present.issuperset(variables) and algebra.signs(t) & POSITIVE:
                found.setdefault(factored(t), (t, value))
        return dict(found.values())

    def guards(self, *arguments: int) -> list[int]:
        """What is not evident of: each argument is positive, and no denominator in it or in its log is zero."""
        signs, logs = self.algebra.signs, self.functions.logs
        doubts = signs.doubts(*arguments, *(logs[t] for t in arguments if t in logs))
        found = [self.graph.node("rel", t, POSITIVE) for t in arguments if not signs.among(t, POSITIVE)]
        return [*found, *(self.graph.node("rel", at, NONZERO) for at in doubts)]

    def tangents(self, s: int, log_s: int, t: int, log_t: int, *parts: int) -> Iterator[tuple[str, int]]:
        """t log(s/t) <= s - t <= s log(s/t), strictly unless s = t."""
        algebra, graph = self.algebra, self.graph
        guards = self.guards(*(parts or (s, t)))
        gap, ratio = algebra.minus(s, t), algebra.minus(log_s, log_t)
        differ = self._evident(gap) in (NEGATIVE, POSITIVE)
        for left, right in ((algebra.times(t, ratio), gap), (gap, algebra.times(s, ratio))):
            yield rules.LOG_BOUND, algebra.provided(guards, graph.compare(left, "<" if differ else "<=", right))
            if not differ and not parts:
                strict = graph.compare(left, "<", right)
                yield rules.LOG_BOUND, algebra.provided([*guards, graph.node("rel", gap, NONZERO)], strict)

    def _order(self, s: int, log_s: int, t: int, log_t: int) -> Iterator[tuple[str, int]]:
        algebra, graph = self.algebra, self.graph
        guards = self.guards(s, t)
        gap, ratio = algebra.minus(s, t), algebra.minus(log_s, log_t)
        possible = self._evident(gap)
        for sign in (NEGATIVE, ZERO, POSITIVE):
            if possible & sign:
                premises = guards if possible == sign else [*guards, graph.node("rel", gap, sign)]
                yield rules.LOG_MONOTONE, algebra.provided(premises, graph.node("rel", ratio, sign))

    def _evident(self, gap: int) -> int:
        """The signs that `gap` can have where it is defined, going by its factors."""
        algebra = self.algebra
        scale, powers = self.functions.ranges.polynomials.factored(gap)
        return algebra.signs(algebra.times(self.graph.const(scale), algebra.monomial(powers)))

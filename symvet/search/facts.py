"""What the search has derived, with its reasons. A certificate is the part that a contradiction rests on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symvet.kernel.certificate import Case, Identity, Proof
from symvet.kernel.graph import ANY, FALSE, FORMULAS, TRUE, Graph, operands
from symvet.kernel.signs import combine


class Fact:
    """`node` has one of `signs`, as the kernel will see once it has taken the steps of `needs`, and then `step`.

    `level` is that of the innermost case that the fact depends on. `given` names the hypothesis that it is.
    """

    __slots__ = ("given", "level", "needs", "node", "signs", "step")

    def __init__(
        self,
        node: int,
        signs: int,
        needs: Sequence[Fact] = (),
        step: Identity | Case | None = None,
        level: int = 0,
        given: str = "",
    ) -> None:
        self.node, self.signs, self.needs, self.step, self.given = node, signs, needs, step, given
        for need in needs:
            if need.level > level:
                level = need.level
        self.level: int = level


class Contradiction(Exception):
    """`fact` leaves its node no sign."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact


def compose(graph: Graph, node: int, *parts: Fact) -> Fact:
    """The signs of `node` from those of `parts`, which are nodes at or below it."""
    known = {part.node: part.signs for part in parts}

    def signs(at: int) -> int:
        if at not in known:
            known[at] = combine(graph.nodes[at], [signs(operand) for operand in operands(graph.nodes[at])])
        return known[at]

    return Fact(node, signs(node), parts)


def _ordered(roots: Iterable[Fact], level: int) -> tuple[list[Fact], list[Fact]]:
    """The facts under `roots` of `level` or more, each after its needs, and the outer facts that those need."""
    inner, outer, seen = [], [], set()
    pending = [(root, False) for root in roots]
    while pending:
        fact, ready = pending.pop()
        if ready:
            inner.append(fact)
        elif fact not in seen:
            seen.add(fact)
            if fact.level < level:
                outer.append(fact)
            else:
                pending.append((fact, True))
                pending += [(need, False) for need in reversed(fact.needs)]
    return inner, outer


def proof(absurd: Fact, level: int = 0) -> tuple[Proof, list[Fact]]:
    inner, outer = _ordered([absurd], level)
    return Proof(tuple(fact.step for fact in inner if fact.step), absurd.node), outer


def discharge(graph: Graph, supposed: Fact, absurd: Fact) -> Fact:
    """The opposite of `supposed`, given that it led to `absurd`."""
    inside, outer = proof(absurd, supposed.level)
    possible = TRUE | FALSE if graph.nodes[supposed.node][0] in FORMULAS else ANY
    return Fact(supposed.node, possible & ~supposed.signs, outer, Case(supposed.node, supposed.signs, inside))


def hypotheses(*facts: Fact) -> set[str]:
    """The names of the hypotheses that `facts` rest on."""
    return {fact.given for fact in _ordered(facts, 0)[0] if fact.given}

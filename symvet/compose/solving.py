"""Solves the assumed equations one after another, each for a leaf in which it is linear."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symvet.compose.desk import Desk
from symvet.compose.facts import implies, seen
from symvet.compose.premises import Fact, assumed
from symvet.compose.ring import Ratio, Ring, whole
from symvet.compose.wording import parts, put, simplest
from symvet.document.events import Probability
from symvet.document.terms import Apply, Bind, Element, Term, Use, Var, bare
from symvet.document.tree import walk


@dataclass(frozen=True)
class Solution:
    """`leaf` is `value`, and with the later solutions put in, `final`. If it `is_given`, `fact` says just that."""

    fact: Fact
    leaf: Term
    value: Term
    final: Term
    is_given: bool


def solutions(desk: Desk, written: Term, goal: Sequence[Term]) -> list[Solution]:
    """Those that `written` needs. A leaf that is bounded, or in the goal, is kept if it can be."""
    ring = Ring()
    ring.of(written)
    bounded = {node for fact in assumed(desk) if fact.relation.operator != "=" for node in parts(fact.term)}
    wanted = set(parts(*goal))
    found: list[Solution] = []
    for fact in (f for f in assumed(desk) if f.relation.operator == "=" and f.grounds != ("assumption",)):
        values = {own.leaf: own.final for own in found}
        left, right = bare(fact.relation.left), bare(fact.relation.right)
        ranked = (
            ((leaf in wanted, leaf in bounded, len(value.above) + len(value.below), leaf != left, -at), leaf, value)
            for at, (leaf, value) in enumerate(_ways(desk, ring, fact, values))
        )
        if (best := min(ranked, key=lambda way: way[0], default=None)) is None:
            continue
        _, leaf, value = best
        is_given = leaf in (left, right) and leaf not in set(parts(put(right if leaf == left else left, values)))
        solved = put(right if leaf == left else left, values) if is_given else simplest(desk, ring, value)
        found = [replace(own, final=put(own.final, {leaf: solved})) for own in found]
        found.append(Solution(fact, leaf, solved, solved, is_given))
    return _needed(ring, written, found)


def _ways(desk: Desk, ring: Ring, fact: Fact, values: Mapping[Term, Term]) -> Iterator[tuple[Term, Ratio]]:
    """Each leaf whose coefficient is seen not to be 0, and that does not also stand within another."""
    equation = whole(ring.of(put(fact.term, values)).above)
    for at in sorted(equation.places):
        leaf, found = ring.leaves[at], equation.coefficients(at)
        others = (node for node in ring.leaves_of(equation) if isinstance(node, Apply | Bind | Use) and node != leaf)
        if len(found) == 2 and isinstance(leaf, Var | Element | Use | Probability | Bind):
            slope = seen(desk, ring.expanded(found[1]))
            if slope and implies(slope.relation.operator, "!=") and leaf not in set(walk(*others)):
                yield leaf, -found[0] / found[1]


def _needed(ring: Ring, written: Term, found: Sequence[Solution]) -> list[Solution]:
    met = set(ring.leaves_of(ring.of(written)))
    for _ in found:
        met |= {leaf for own in found if own.leaf in met for leaf in ring.leaves_of(ring.of(own.fact.term))}
    return [own for own in found if own.leaf in met]

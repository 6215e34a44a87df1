"""Draws the consequences of a case that need no choice."""

from __future__ import annotations

from collections.abc import Collection

from symvet.kernel.graph import FALSE, TRUE, Rejected
from symvet.kernel.signs import NEGATED
from symvet.search.equations import eliminate
from symvet.search.facts import Fact, discharge
from symvet.search.frame import Unproved, definite
from symvet.search.normal import Normaliser
from symvet.search.pieces import rule_out_branches


def settle(normaliser: Normaliser, preferred: Collection[int] = ()) -> None:
    """Raises `Contradiction` if that closes the case. `preferred` variables are the first to be solved for."""
    frame = normaliser.frame
    while True:
        _absorb_pending(normaliser)
        version = frame.version
        stale = [*frame.waiting, *frame.products.values()]
        frame.waiting.clear()
        for product in frame.products.values():
            frame.absorbed.pop(product.node, None)
        frame.products.clear()
        frame.pending += stale
        _absorb_pending(normaliser)
        if frame.version != version:
            continue
        if eliminate(normaliser, preferred):
            continue
        frame.clauses[:], clauses = [], frame.clauses[:]
        for clause in clauses:
            _propagate(normaliser, clause)
        if not frame.pending and frame.version == version and set(frame.clauses) <= set(clauses):
            return


def _absorb_pending(normaliser: Normaliser) -> None:
    """Short terms first, since they tend to fix the signs of the factors of long ones."""
    frame = normaliser.frame
    while frame.pending:
        facts = sorted(frame.pending, key=lambda fact: min(len(frame.algebra.under(fact.node)), 8))
        frame.pending.clear()
        for fact in facts:
            try:
                normaliser.absorb(frame.structural(fact.node))
            except (Unproved, Rejected):
                frame.waiting.append(fact)
                rule_out_branches(frame, fact)


def truth(normaliser: Normaliser, formula: int) -> Fact:
    frame = normaliser.frame
    known = frame.known.get(formula)
    if known and definite(known.signs):
        return known
    node = frame.graph.nodes[formula]
    if node[0] == "rel":
        if not definite(frame.structural(formula).signs):
            normaliser.sign(node[1])
    else:
        for part in node[1:]:
            if truth(normaliser, part).signs == {"and": FALSE, "or": TRUE}.get(node[0]):
                break
    return frame.structural(formula)


def _propagate(normaliser: Normaliser, clause: Fact) -> None:
    """Drop a disjunction that is met, take up its last open part, or keep it."""
    frame = normaliser.frame
    ruled_out, open_parts = [], []
    for part in dict.fromkeys(frame.graph.nodes[clause.node][1:]):
        fact = truth(normaliser, part)
        if fact.signs == clause.signs:
            return
        if definite(fact.signs):
            ruled_out.append(fact)
        else:
            open_parts.append(part)
    if len(open_parts) > 1:
        frame.clauses.append(clause)
    elif not open_parts:
        frame.record(Fact(clause.node, NEGATED[clause.signs], ruled_out))
    else:
        supposed = Fact(open_parts[0], NEGATED[clause.signs], level=frame.level + 1)
        frame.assume(discharge(frame.graph, supposed, Fact(clause.node, 0, (clause, supposed, *ruled_out))))

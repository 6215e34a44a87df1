"""Writes a contradiction out as a certificate, with none of the nodes that the search made in vain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symvet.kernel.certificate import Case, Certificate, Identity, Proof, View
from symvet.kernel.graph import Graph, operands
from symvet.kernel.verify import identities
from symvet.search.facts import Fact, proof


def _mentioned(whole: Proof) -> Iterator[int]:
    yield whole.absurd
    for step in whole.steps:
        yield from (step.node, *_mentioned(step.proof)) if isinstance(step, Case) else (step.left, step.right)


def assemble(graph: Graph, fixed: int, views: Sequence[View], absurd: Fact) -> Certificate:
    """The first `fixed` nodes of `graph` are the obligation's."""
    whole = proof(absurd)[0]
    used = list(dict.fromkeys(step.view for step in identities(whole)))
    roots = {*_mentioned(whole)}
    for number in used:
        roots.update(views[number].atoms, *views[number].rewrites)
    kept = [at for at in graph.below(*roots) if at >= fixed]
    moved = {at: at for at in range(fixed)} | {at: fixed + count for count, at in enumerate(kept)}
    numbers = {number: count for count, number in enumerate(used)}

    def renumbered(part: Proof) -> Proof:
        steps = tuple(
            Case(moved[step.node], step.signs, renumbered(step.proof))
            if isinstance(step, Case)
            else Identity(moved[step.left], moved[step.right], numbers[step.view])
            for step in part.steps
        )
        return Proof(steps, moved[part.absurd])

    nodes = []
    for at in kept:
        node = graph.nodes[at]
        parts = operands(node)
        nodes.append((node[0], *(moved[part] for part in parts), *node[1 + len(parts) :]))
    new_views = tuple(
        View(tuple(moved[at] for at in view.atoms), tuple((moved[a], moved[b]) for a, b in view.rewrites))
        for view in (views[number] for number in used)
    )
    return Certificate(tuple(nodes), new_views, renumbered(whole))

"""Composes hypotheses end to end: a > d from a = b, b >= c and c > d, whatever the terms are.

Each term is an atom, so the one identity a - d = (a - b) + (b - c) + (c - d) costs nothing to check.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from symvet.kernel.certificate import View
from symvet.kernel.graph import ANY, FALSE, TRUE, ZERO, Graph
from symvet.kernel.signs import NEGATED, PLUS
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame

Path = tuple[tuple[int, bool], ...]
"""Relations, each with whether it is followed from left to right."""


def _conjuncts(graph: Graph, formula: int) -> list[int]:
    kind, *parts = graph.nodes[formula]
    return [at for part in parts for at in _conjuncts(graph, part)] if kind == "and" else [formula]


def _sides(graph: Graph, relation: int) -> tuple[int, int]:
    gap = graph.nodes[relation][1]
    node = graph.nodes[gap]
    return (node[1], node[2]) if node[0] == "sub" else (gap, graph.const(0))


def _is_linked(graph: Graph, premises: Sequence[int], ends: tuple[int, int]) -> bool:
    """A quick test, which most claims fail: whether both `ends` are sides of premises."""
    nodes = graph.nodes
    gaps = {nodes[at][1] for premise in premises for at in _conjuncts(graph, premise) if nodes[at][0] == "rel"}
    sides = gaps.union(*(nodes[gap][1:] for gap in gaps if nodes[gap][0] == "sub"))
    return all(end in sides or nodes[end][0] == "const" for end in ends)


def paths(graph: Graph, premises: Sequence[int], conclusion: int) -> dict[int, Path] | None:
    """The premises that lead across each relation in `conclusion`, or None if there is one without."""
    last = graph.nodes[conclusion][-1]
    if graph.nodes[last][0] == "rel" and not _is_linked(graph, premises, _sides(graph, last)):
        return None
    edges: dict[int, list[tuple[int, int, tuple[int, bool]]]] = {}
    for relation in (at for premise in premises for at in _conjuncts(graph, premise) if graph.nodes[at][0] == "rel"):
        (left, right), signs = _sides(graph, relation), graph.nodes[relation][2]
        edges.setdefault(left, []).append((right, signs, (relation, True)))
        edges.setdefault(right, []).append((left, NEGATED[signs], (relation, False)))
    found = {}
    for goal in _conjuncts(graph, conclusion):
        if graph.nodes[goal][0] != "rel":
            return None
        start, end = _sides(graph, goal)
        wanted = graph.nodes[goal][2]
        reached: dict[tuple[int, int], Path] = {(start, ZERO): ()}
        queue = deque(reached)
        while queue and goal not in found:
            term, signs = state = queue.popleft()
            if term == end and reached[state] and not signs & ~wanted:
                found[goal] = reached[state]
            for other, gap, link in edges.get(term, ()):
                if (further := (other, PLUS[signs][gap])) not in reached and further[1] != ANY:
                    reached[further] = (*reached[state], link)
                    queue.append(further)
        if goal not in found:
            return None
    return found


def follow(frame: Frame, found: dict[int, Path], conclusion: int) -> None:
    """`frame` holds the premises. Raises `Contradiction` with the negation of `conclusion`."""
    graph = frame.graph
    for goal, path in found.items():
        gaps = [(frame.known[graph.nodes[relation][1]], forwards) for relation, forwards in path]
        total = graph.add(*(gap.node if forwards else graph.node("neg", gap.node) for gap, forwards in gaps))
        terms = {side for relation, _ in path for side in _sides(graph, relation) if graph.nodes[side][0] != "const"}
        algebra = frame.algebra.viewed(View(tuple(sorted(terms))))
        frame.record(frame.equate(graph.nodes[goal][1], compose(graph, total, *(gap for gap, _ in gaps)), algebra))
    if frame.structural(conclusion).signs == TRUE:
        frame.record(Fact(conclusion, FALSE))

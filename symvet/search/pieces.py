"""Replaces sign, abs, min and max by the branch that they take."""

from __future__ import annotations

from collections.abc import Callable

from symvet.kernel.certificate import View
from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONPOSITIVE, PIECEWISE, POSITIVE, ZERO, Graph, operands
from symvet.kernel.signs import sign_of
from symvet.search.facts import Fact, discharge
from symvet.search.frame import Frame, Unproved

Sign = Callable[[int], Fact]
"""What can be said of the sign of a term."""


def open_pieces(frame: Frame, node: int) -> list[int]:
    """The piecewise nodes under `node`, innermost first."""
    graph = frame.graph
    return [at for at in graph.below(node) if graph.nodes[at][0] in PIECEWISE] if frame.ring.is_piecewise else []


def branches(graph: Graph, piece: int) -> tuple[int, list[tuple[int, int]]]:
    """The term whose sign decides a piecewise node, and the node's value for each set of signs."""
    kind, first, *second = graph.nodes[piece]
    if kind == "sign":
        return first, [(POSITIVE, graph.const(1)), (NEGATIVE, graph.const(-1)), (ZERO, graph.const(0))]
    if kind == "abs":
        return first, [(NONNEGATIVE, first), (NONPOSITIVE, graph.node("neg", first))]
    larger, smaller = (first, second[0]) if kind == "max" else (second[0], first)
    return graph.sub(first, second[0]), [(NONNEGATIVE, larger), (NONPOSITIVE, smaller)]


def taken(graph: Graph, sign: Sign, piece: int) -> tuple[int, Fact] | None:
    """The branch that `piece` is known to take, and why."""
    test, options = branches(graph, piece)
    fact = sign(test)
    return next(((value, fact) for signs, value in options if not fact.signs & ~signs), None)


def rule_out_branches(frame: Frame, fact: Fact) -> None:
    """Where `fact` compares sign(x) with a constant, take up what that says of x."""
    graph = frame.graph
    kind, *parts = graph.nodes[fact.node]
    pieces = [part for part in parts if graph.nodes[part][0] != "const"] if kind == "sub" else [fact.node]
    if len(pieces) != 1 or graph.nodes[pieces[0]][0] != "sign":
        return
    test, options = branches(graph, pieces[0])
    for signs, value in options:
        algebra = frame.algebra.viewed(View((), ((pieces[0], value),)))
        constant = frame.ring.factor(algebra.expand(fact.node)[0])[0]
        if not sign_of(constant) & fact.signs and frame.structural(test).signs & signs:
            supposed = Fact(test, signs, level=frame.level + 1)
            reached = frame.equate(
                fact.node, Fact(frame.ring.constant(constant), sign_of(constant)), algebra, [supposed]
            )
            frame.assume(discharge(graph, supposed, Fact(fact.node, 0, (fact, reached))))


def resolve(frame: Frame, sign: Sign, node: int) -> tuple[int, Callable[[int, Fact], Fact]]:
    """`node` with no piecewise part, and the way to equate the two. Raises `Unproved` if a branch is open."""
    graph = frame.graph
    rewrites: dict[int, int] = {}
    needs: list[Fact] = []
    plain: dict[int, int] = {}
    denominators: list[tuple[int, int]] = []

    def visit(at: int) -> int:
        if at not in plain:
            entry = graph.nodes[at]
            if entry[0] in PIECEWISE:
                branch = taken(graph, sign, at)
                if branch is None:
                    raise Unproved
                rewrites[at] = branch[0]
                needs.append(branch[1])
                plain[at] = visit(branch[0])
            else:
                parts = operands(entry)
                plain[at] = graph.node(entry[0], *map(visit, parts), *entry[1 + len(parts) :])
                if entry[0] == "div":
                    denominators.append((entry[2], plain[entry[2]]))
        return plain[at]

    result = visit(node)
    untouched = (part for at, new in plain.items() if new != at for part in operands(graph.nodes[at]))
    shared = {at for at in untouched if plain.get(at) == at and operands(graph.nodes[at])}
    shared -= {new for at, new in plain.items() if new != at and at not in rewrites}
    algebra = frame.algebra.viewed(View(tuple(sorted(shared)), tuple(rewrites.items())))

    def equate(left: int, right: Fact) -> Fact:
        return frame.equate(left, right, algebra, needs)

    for written, resolved in denominators:
        fact = sign(written)
        if written != resolved:
            frame.record(equate(resolved, fact))
    return result, equate

"""Factor tables: a term as a product, with the sign of each factor and the hypotheses that fix it.

What a table says is itself an obligation, so the kernel checks it like any other.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from symvet.kernel.certificate import Certificate
from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, ZERO, Node
from symvet.kernel.obligation import Obligation
from symvet.kernel.table import Row, Table, goals
from symvet.search.assemble import assemble
from symvet.search.display import readable
from symvet.search.facts import Fact, compose, hypotheses
from symvet.search.frame import Frame
from symvet.search.normal import Normaliser
from symvet.search.ring import fraction


@dataclass(frozen=True)
class Tables:
    """`certificates` are for the `goals` of the tables, over `nodes`. They are not yet checked."""

    tables: tuple[Table, ...]
    nodes: tuple[Node, ...]
    certificates: dict[frozenset[str] | None, Certificate]


def tabulate(base: Frame, subjects: Sequence[int]) -> Tables:
    """`base` holds the hypotheses, and nothing else."""
    frame = base.copy()
    graph, normaliser = frame.graph, Normaliser(frame)
    claims: dict[frozenset[str] | None, list[Fact]] = defaultdict(list)
    tables = tuple(_table(normaliser, subject, claims) for subject in subjects)
    stated = goals(graph, tables)
    nodes, certificates = tuple(graph.nodes), {}
    for names, goal in stated.items():
        needs = [*claims[names], *map(frame.nonzero, graph.denominators(goal))]
        absurd = Fact(Obligation(nodes, (), goal).conclusion(graph), 0, needs)
        certificates[names] = assemble(graph, len(nodes), tuple(frame.views), absurd)
    return Tables(tables, nodes, certificates)


def _table(normaliser: Normaliser, subject: int, claims: dict[frozenset[str] | None, list[Fact]]) -> Table:
    frame, ring, graph = normaliser.frame, normaliser.ring, normaliser.graph
    factoring = normaliser.factor(subject)
    zero, constant, rows = Fact(graph.const(0), ZERO), factoring.constant, []
    shown: dict[int, int] = {}
    for at, power in factoring.powers.items():
        found, plain = normaliser.signs.irreducible(at), normaliser.plain(at)
        scale, node = readable(ring, at, flip=plain.signs & NONZERO == NEGATIVE)
        scaled = compose(graph, ring.scaled(scale, plain.node), plain)
        because = frozenset(hypotheses(plain))
        shown[node] = scaled.node
        if scaled.signs != ANY:
            claims[because].append(sign := frame.equate(node, scaled))
            frame.record(sign)
        reason = None
        if found and len(ring.terms[at]) > 1 and len(graph.below(found.node)) <= 60:
            reason = ring.scaled(scale, found.node)
            claims[None].append(frame.equate(graph.sub(node, reason), zero))
        constant /= scale**power
        rows.append(Row(node, power, scaled.signs, because, reason))
    table = Table(subject, fraction(constant), tuple(rows))
    claims[None].append(factoring.equate(table.difference(graph), zero, shown))
    return table

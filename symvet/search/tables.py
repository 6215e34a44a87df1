"""Factor tables: a term as a product, with the sign of each factor and the hypotheses that fix it.

What a table says is itself an obligation, so the kernel checks it like any other.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symvet.kernel.certificate import Certificate
from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, ZERO
from symvet.kernel.obligation import Hypothesis, Obligation
from symvet.search.assemble import assemble
from symvet.search.display import readable
from symvet.search.facts import Fact, compose, hypotheses
from symvet.search.frame import Frame
from symvet.search.normal import Normaliser
from symvet.search.ring import fraction


@dataclass(frozen=True)
class Row:
    """`reason`, if there is one, is a node that equals `factor` and shows its signs."""

    factor: int
    power: int
    signs: int
    because: frozenset[str]
    reason: int | None


@dataclass(frozen=True)
class Table:
    subject: int
    constant: Fraction
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Tables:
    """The nodes in `tables` are those of `obligation`, which states them."""

    tables: tuple[Table, ...]
    obligation: Obligation
    certificate: Certificate


def tabulate(base: Frame, given: tuple[Hypothesis, ...], subjects: Sequence[int]) -> Tables:
    """`base` holds the hypotheses `given`, and nothing else."""
    frame = base.copy()
    normaliser = Normaliser(frame)
    claims: list[Fact] = []
    tables = tuple(_table(normaliser, subject, claims) for subject in subjects)
    graph = frame.graph
    goal = graph.node("and", *(graph.node("rel", claim.node, claim.signs) for claim in claims))
    obligation = Obligation(tuple(graph.nodes), given, goal)
    claims += [frame.nonzero(denominator) for denominator in graph.denominators(goal)]
    absurd = Fact(obligation.conclusion(graph), 0, claims)
    return Tables(tables, obligation, assemble(graph, len(obligation.nodes), tuple(frame.views), absurd))


def _table(normaliser: Normaliser, subject: int, claims: list[Fact]) -> Table:
    frame, ring, graph = normaliser.frame, normaliser.ring, normaliser.graph
    factoring = normaliser.factor(subject)
    zero, constant, rows = Fact(graph.const(0), ZERO), factoring.constant, []
    for at, power in factoring.powers.items():
        found, plain = normaliser.signs.irreducible(at), normaliser.plain(at)
        scale, node = readable(ring, at, flip=plain.signs & NONZERO == NEGATIVE)
        scaled = compose(graph, ring.scaled(scale, plain.node), plain)
        claims.append(frame.equate(graph.sub(node, scaled.node), zero))
        if scaled.signs != ANY:
            claims.append(frame.equate(node, scaled))
        reason = None
        if found and len(ring.terms[at]) > 1 and len(graph.below(found.node)) <= 60:
            reason = ring.scaled(scale, found.node)
            claims.append(frame.equate(graph.sub(node, reason), zero))
        constant /= scale**power
        rows.append(Row(node, power, scaled.signs, frozenset(hypotheses(plain)), reason))
    claims.append(factoring.equate(graph.sub(subject, ring.product(factoring.constant, factoring.powers)), zero))
    return Table(subject, fraction(constant), tuple(rows))

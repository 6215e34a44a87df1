"""Factor tables, as plain data, and the formulas that a table stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from symvet.kernel.graph import ANY, ZERO, Graph


@dataclass(frozen=True)
class Row:
    """The hypotheses `because` give `factor` one of `signs`. A `reason` is a node that equals it and shows that."""

    factor: int
    power: int
    signs: int
    because: frozenset[str]
    reason: int | None


@dataclass(frozen=True)
class Table:
    """`subject` is `constant` times the powers of the factors."""

    subject: int
    constant: Fraction
    rows: tuple[Row, ...]

    def difference(self, graph: Graph) -> int:
        powers = (graph.pow(row.factor, row.power) for row in self.rows)
        return graph.sub(self.subject, graph.mul(graph.const(self.constant), *powers))

    def statements(self, graph: Graph) -> Iterator[tuple[frozenset[str] | None, int]]:
        """Each formula that the table asserts, after the hypotheses that it names for it, if it names any."""
        yield None, graph.node("rel", self.difference(graph), ZERO)
        for row in self.rows:
            if row.reason is not None:
                yield None, graph.node("rel", graph.sub(row.factor, row.reason), ZERO)
            if row.signs != ANY:
                yield row.because, graph.node("rel", row.factor, row.signs)


def goals(graph: Graph, tables: tuple[Table, ...]) -> dict[frozenset[str] | None, int]:
    """All that the tables assert, as one formula for each set of hypotheses."""
    grouped: dict[frozenset[str] | None, list[int]] = {}
    for table in tables:
        for names, statement in table.statements(graph):
            grouped.setdefault(names, []).append(statement)
    return {names: graph.node("and", *statements) for names, statements in grouped.items()}

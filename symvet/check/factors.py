"""Which terms of a step are worth factoring, and their factor tables in the author's terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from symvet.check.written import OPERATORS, Written
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.terms import Apply, Neg, Term, bare, term
from symvet.kernel.graph import Node
from symvet.kernel.table import Row
from symvet.lower.lowered import Lowered
from symvet.results.evidence import Factor, Factorisation
from symvet.run.jobs import Tabulated

_MOST_SUBJECTS = 4
_MOST_SYMBOLS = 40  # in the reason for a sign


class Deferred(Sequence[Factorisation]):
    """Factor tables that are worked out when they are first looked at. A verdict does not need them."""

    def __init__(self, work: Callable[[], tuple[Factorisation, ...]]) -> None:
        self._tables = cache(work)

    def __len__(self) -> int:
        return len(self._tables())

    def __getitem__(self, at: Any) -> Any:
        return self._tables()[at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._tables() == tuple(other)

    def __repr__(self) -> str:
        return repr(self._tables())

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._tables(),)


def subjects(claim: Formula, lowered: Lowered) -> dict[int, Term]:
    """By node: what stands under each `sign`, and the difference of the two sides of each inequality."""
    nodes = lowered.obligation.nodes
    found: dict[int, Term] = {}

    def visit(part: Formula, node: Node) -> None:
        match part:
            case Logic("and", parts) if node[0] == "and" and len(parts) == len(node) - 1:
                for inner, at in zip(parts, node[1:], strict=True):
                    visit(inner, nodes[at])
            case Relation(left, operator, right) if node[0] == "rel" and operator != "~=":
                is_zero = bare(right) == term(0)
                if operator != "=":
                    found[node[1]] = left if is_zero else left - right
                elif is_zero:
                    under_sign(left, node[1])
                elif nodes[node[1]][0] == "sub":
                    under_sign(left, nodes[node[1]][1])
                    under_sign(right, nodes[node[1]][2])

    def under_sign(side: Term, at: int) -> None:
        match bare(side), nodes[at]:
            case Neg(operand), ("neg", inner):
                under_sign(operand, inner)
            case Apply("sign", (argument,)), ("sign", inner):
                found[inner] = argument

    visit(claim, nodes[lowered.obligation.goal])
    return dict(list(found.items())[:_MOST_SUBJECTS])


def factorisations(message: Tabulated, named: Mapping[int, Term], lowered: Lowered) -> tuple[Factorisation, ...]:
    written = Written(message.nodes, lowered.terms)
    order = list(dict.fromkeys(hypothesis.name for hypothesis in lowered.obligation.hypotheses))

    def factor(row: Row) -> Factor:
        shown = written.term(row.factor)
        reason = (
            written.term(row.reason) if row.reason is not None and written.size(row.reason) <= _MOST_SYMBOLS else None
        )
        because = tuple(name for name in order if name in row.because)
        return Factor(shown, row.power, OPERATORS.get(row.signs, ""), because, None if reason == shown else reason)

    return tuple(
        Factorisation(named[table.subject], term(table.constant), tuple(map(factor, table.rows)), lowered.case)
        for table in message.tables
    )

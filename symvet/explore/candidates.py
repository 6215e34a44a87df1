"""The general vocabulary of conditions: orderings, equal differences, ratios and odds ratios, and independence."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symvet.document.events import Both, Complement, Event, Outcome, Probability
from symvet.document.formulas import Formula, Logic, Operator, Relation
from symvet.document.terms import Bind, Term
from symvet.document.tree import Node, walk
from symvet.explore.algebra.screening import Survey
from symvet.tidy.comparisons import ONE, ZERO, compared
from symvet.tidy.vocabulary import Lowering, complement, odds_ratio

_MOST_VARIABLES, _MOST_IN_FOURS, _MOST_ROWS, _MOST_EVENTS = 10, 6, 6, 4


@dataclass(frozen=True)
class Candidate:
    """`kind` says, in words, what sort of condition it is."""

    formula: Formula
    kind: str
    is_pair: bool = False


def about(factor: Term, kind: str) -> Iterator[Candidate]:
    """That `factor` is zero, positive or negative."""
    operators: tuple[Operator, ...] = ("=", ">", "<")
    return (Candidate(compared(factor, operator), kind) for operator in operators)


def _comparing(left: Term, right: Term, equal: str, ordered: str = "an ordering") -> Iterator[Candidate]:
    yield Candidate(Relation(left, "=", right), equal)
    if ordered:
        yield from (Candidate(relation, ordered) for relation in (left > right, left < right))


def _of_two_rows(
    first: tuple[Term, Term], second: tuple[Term, Term], ratios: tuple[Term, Term], are_chances: bool, orders: bool
) -> Iterator[Candidate]:
    measures = {"ratios": ratios}
    if not any(isinstance(part, Bind) for part in (*first, *second)):
        measures["differences"] = first[0] - first[1], second[0] - second[1]
        if are_chances:
            measures["odds ratios"] = odds_ratio(*first), odds_ratio(*second)
            left, right = (complement(a) / complement(b) for a, b in (first, second))
            measures["ratios of complements"] = left, right
    for name, (left, right) in measures.items():
        yield from _comparing(left, right, f"equal {name}", f"ordered {name}" * orders)


def of_unknowns(found: Lowering, surveyed: Survey, favoured: Sequence[Node]) -> Iterator[Candidate]:
    """Among the unknowns that the signs depend on, and first of all those in `favoured`."""
    words = found.variables
    first = set(walk(*favoured))
    chosen = sorted(
        (at for at, word in words.items() if at in surveyed.variables or word in first),
        key=lambda at: words[at] not in first,
    )
    rows = [(row, found.term(ratio)) for row, ratio in zip(found.rows, surveyed.ratios, strict=True)]
    rows = sorted(
        (pair for pair in rows if set(pair[0].nodes) & set(chosen)), key=lambda pair: pair[0].given not in first
    )
    rows = rows[:_MOST_ROWS]
    for (a, ratio), (b, other) in itertools.combinations(rows, 2):
        yield from _of_two_rows((a.given, a.otherwise), (b.given, b.otherwise), (ratio, other), True, True)
    for row, ratio in rows:
        sides = (ratio, ONE) if isinstance(row.given, Bind) else (row.given, row.otherwise)
        yield from _comparing(*sides, "independence", "relevance")
        if not isinstance(row.given, Bind):
            yield from _comparing(row.given, complement(row.otherwise), "equal error rates")
    plain = [at for at in chosen if not isinstance(words[at], Bind)][:_MOST_VARIABLES]
    for a_at, b_at in itertools.combinations(plain, 2):
        yield from _comparing(words[a_at], words[b_at], "equal values")
    for at in plain:
        for value in (ONE / 2,) if at in surveyed.unit else (ZERO, ONE):
            yield from _comparing(words[at], value, "a special value", "a bound")
    in_rows = {at for row in found.rows for at in row.nodes}
    unpaired = [at for at in plain if at not in in_rows][:_MOST_IN_FOURS]
    for count, four in enumerate(itertools.combinations(unpaired, 4)):
        w, x, y, z = (words[at] for at in four)
        for one, two in (((w, x), (y, z)), ((w, x), (z, y)), ((w, y), (z, x))):
            ratios = one[0] / one[1], two[0] / two[1]
            yield from _of_two_rows(one, two, ratios, surveyed.unit.issuperset(four), count == 0)


def of_events(nodes: Sequence[Node]) -> Iterator[Candidate]:
    """With no network: how the events bear on one another, outright and given a third."""
    named = (node for node in walk(*nodes) if isinstance(node, Outcome) and node.index is None)
    events = list({node.name: Outcome(node.name, latex=node.latex) for node in named}.values())[:_MOST_EVENTS]

    def chances(event: Event, other: Event, *given: Event) -> tuple[Term, Term]:
        a, b = (Probability(event, Both((side, *given)) if given else side) for side in (other, Complement(other)))
        return a, b

    for a, b in itertools.combinations(events, 2):
        yield from _comparing(*chances(a, b), "independence", "relevance")
        yield from _comparing(Probability(a), Probability(b), "equal values")
        for c in (event for event in events if event not in (a, b)):
            sides = [chances(a, b, given) for given in (c, Complement(c))]
            for pair in sides:
                yield from _comparing(*pair, "conditional independence", "conditional relevance")
            kinds: dict[Operator, str] = {"=": "screening off", ">=": "weak screening off", "<=": "weak screening off"}
            for operator, kind in kinds.items():
                yield Candidate(Logic("and", tuple(Relation(left, operator, right) for left, right in sides)), kind)
    for event in events:
        yield from _comparing(Probability(event), ONE / 2, "a special value", "a bound")

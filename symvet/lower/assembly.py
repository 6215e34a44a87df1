"""Makes one obligation out of a case's graph: only the nodes that it needs, with the facts about them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symvet.document.formulas import Formula
from symvet.kernel.graph import Node
from symvet.kernel.obligation import Hypothesis, Obligation
from symvet.lower import rules
from symvet.lower.algebra import Algebra, Applied, refuse_above
from symvet.lower.lowered import Lowered


def assembled(
    algebra: Algebra,
    hypotheses: Iterable[Hypothesis],
    goal: int,
    conditions: Sequence[int] = (),
    needs: tuple[Formula, ...] = (),
    implied: tuple[Formula, ...] = (),
) -> Lowered:
    chosen: dict[int, Hypothesis] = {}
    for hypothesis in hypotheses:
        chosen.setdefault(hypothesis.formula, hypothesis)
    given = list(chosen.values())
    roots = [algebra.one, goal, *conditions, *chosen]
    if algebra.case.is_concrete:
        roots += algebra.unknowns
    seen: set[int] = set()
    facts: dict[int, str] = {}
    while roots:
        fresh = [fact for at in algebra.reach(roots, seen) for fact in algebra.facts.get(at, ())]
        facts.update((formula, name) for name, formula in fresh)
        roots = [formula for _, formula in fresh]
    given += [Hypothesis(facts[formula], formula, facts[formula] in rules.RANGES) for formula in sorted(facts)]
    algebra.budget.check(len(seen))
    place = {at: new for new, at in enumerate(sorted(seen))}
    applications = {
        new: (record.function, tuple(place[argument] for argument in record.arguments))
        for at, new in place.items()
        if isinstance(record := algebra.records.get(at), Applied) and isinstance(record.function, str)
    }
    supplied = (hypothesis.name for hypothesis in given if not hypothesis.asserts and hypothesis.name in algebra.lemmas)
    return Lowered(
        Obligation(
            _renumbered(algebra.graph.nodes, place),
            tuple(Hypothesis(h.name, place[h.formula], h.asserts) for h in given),
            place[goal],
            tuple(place[at] for at in conditions),
        ),
        str(algebra.case),
        {place[at]: meaning for at, meaning in algebra.terms.items() if at in place},
        {place[at]: unknown for at, unknown in algebra.unknowns.items() if at in place},
        applications,
        needs,
        implied,
        tuple(dict.fromkeys((*algebra.rules, *supplied))),
        tuple(sorted(algebra.relied_on)),
        frozenset(algebra.costly),
    )


def _renumbered(nodes: list[Node], place: dict[int, int]) -> tuple[Node, ...]:
    """Also refuses a node whose value or degree is too large to work with."""
    found: list[Node] = []
    sizes: list[int] = []
    for at in place:
        node = nodes[at]
        kind, size = node[0], 1
        if kind == "const":
            size = max(node[1].bit_length(), node[2].bit_length())
        elif kind in ("pow", "rel"):
            node = kind, place[node[1]], node[2]
            size = sizes[node[1]] * (node[2] if kind == "pow" else 1)
        elif kind != "var":
            below = [place[operand] for operand in node[1:]]
            node = kind, *below
            parts = [sizes[operand] for operand in below]
            size = sum(parts) if kind in ("mul", "div") else max(parts, default=1)
        found.append(node)
        sizes.append(size)
        refuse_above(size)
    return tuple(found)

"""One obligation and its certificate as a Lean theorem."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from symvet.certificates.statement import Statement, Syntax, Text, spelled, statement
from symvet.kernel.certificate import Certificate
from symvet.kernel.graph import FORMULAS, Graph
from symvet.kernel.obligation import Obligation
from symvet.write.lean.signs import Replay
from symvet.write.lean.terms import Script

_WORDS = {"and": "∧", "or": "∨", "not": "¬", "true": "True", "false": "False", "<=": "≤", ">=": "≥", "!=": "≠"}
LEAN = Syntax(_WORDS, r"[A-Za-z](_?[0-9]+)?", is_lean=True)  # no keyword of Lean has this form


def theorem(
    name: str, table: str, obligation: Obligation, certificate: Certificate, labels: Mapping[int, str]
) -> tuple[list[str], list[str]]:
    """The definition of `table`, if the proof needs one, and the theorem.

    The proof renames everything that the statement binds, so no name of the author's can hide a rule.
    """
    graph = Graph((*obligation.nodes, *certificate.nodes))
    stated = statement(obligation, graph, labels, LEAN)
    premises = [at for _, at, _ in stated.premises]
    replay = Replay(graph, certificate, table)
    script = Script(replay.absurdity(premises, obligation.conclusion(graph)))

    bound = [f"n{at}" for at in (*stated.variables, *stated.definitions)] + [f"h{at}" for at in premises]
    lines = [f"theorem {name} (𝕜 : Type) [OrderedField 𝕜] :", *_statement(graph, stated)]
    lines[-1] += " := by"
    lines += [f"  intro {' '.join(bound)}"] if bound else []
    lines.append("  refine Classical.byContradiction fun denial => ?_")
    needed = graph.below(*script.nodes, *replay.identities.unknowns)
    texts = {at: Text(f"n{at}") for at in needed}
    for at in needed:
        if at not in stated.names:
            # A variable that is not in the statement may have any value.
            value = "0" if graph.nodes[at][0] == "var" else spelled(graph, at, texts, LEAN).text
            lines.append(f"  let n{at} : {_sort(graph, at)} := {value}")
    if not replay.views:
        return [], [*lines, *script.lines()]
    lines.append(f"  let ρ : RArray 𝕜 := {replay.identities.unknowns_text()}")
    return [f"def {table} : RArray Expr := {replay.identities.table_text()}"], [*lines, *script.lines()]


def _sort(graph: Graph, at: int) -> str:
    return "Prop" if graph.nodes[at][0] in FORMULAS else "𝕜"


def _statement(graph: Graph, stated: Statement) -> Iterator[str]:
    for at, label in stated.labels.items():
        yield f"    -- {stated.names[at]} stands for {label}"
    if stated.variables:
        yield f"    ∀ {' '.join(stated.names[at] for at in stated.variables)} : 𝕜,"
    for at, text in stated.definitions.items():
        yield f"    let {stated.names[at]} : {_sort(graph, at)} := {text};"
    for name, _, text in stated.premises:
        yield f"    {text} →" + (f"  -- {name}" if name else "")
    yield from (f"    {text} ∧" for text in stated.conclusions[:-1])
    yield f"    {stated.conclusions[-1]}"

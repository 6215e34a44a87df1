"""What a step that holds is conditional on: the lines that the author did not mark, and its tacit conditions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symvet.argument.context import Surroundings
from symvet.argument.evidence import Evidence
from symvet.argument.impossible import impossible
from symvet.argument.inference import Prover, holds
from symvet.argument.premises import Premise
from symvet.argument.presumptions import presumptions
from symvet.check.parts import names_in
from symvet.document.derivatives import LIFTED
from symvet.document.formulas import Logic, conjunction
from symvet.document.prose import Weight
from symvet.document.stated import Stated
from symvet.document.terms import Definition
from symvet.document.tree import walk
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.theories.moments.syntax import DATES


@dataclass(frozen=True)
class Judged:
    """`premises` are the lines that `result` rests on or, if it is refuted, should have followed from."""

    result: Result
    premises: Sequence[Premise] = ()
    evidence: Evidence | None = None


def supported(
    result: Result,
    premises: Sequence[Premise],
    around: Surroundings,
    prover: Prover,
    inferred: Mapping[Definition, Stated],
) -> Judged:
    """`result` holds by `premises`. `inferred` has the definitions that the author did not mark as such."""
    claim = around.claim
    if premises and isinstance(claim, Logic) and claim.connective == "implies":
        denial = replace(around.step, claim=Logic("not", claim.parts[:1]))
        if holds(prover.under(denial, premises)[0]):  # it would hold whatever it concluded
            return Judged(Result(around.step, Verdict.UNDECIDED, reason="the lines before it deny what it starts from"))
    if result.needs:
        near = [line for line in around.lines_about(names_in(conjunction(result.needs))) if line not in premises]
        if sure := [line for line in near if line.is_sure]:
            again, used = prover.under(around.step, [*premises, *sure])
            if holds(again) and len(again.needs) < len(result.needs):
                result, premises = again, used
    if reason := impossible(result, around, prover):
        return Judged(Result(around.step, Verdict.UNDECIDED, reason=reason))
    presumed = presumptions(around, premises, result.uses)
    for need, doubt in presumed.items():
        if doubt and doubt.weight == Weight.TIED:
            reason = f"it holds if {need}, and the words near line {doubt.place.line} seem to say otherwise"
            return Judged(Result(around.step, Verdict.UNDECIDED, reason=reason))
    if presumed and not around.stated.is_claimed:
        named = {DATES if need.is_dated else str(need) for need in presumed}
        uses = tuple(name for name in result.uses if name not in named)
        result = replace(result, needs=(*result.needs, *presumed), uses=uses)
    roots = sorted({root for premise in premises for root in premise.roots}, key=lambda root: root.order)
    lines = [root.stated for root in roots if root.standing != "follows" and not around.is_sure(root)]
    definitions = (n for n in walk(around.claim, *(root.formula for root in roots)) if isinstance(n, Definition))
    unmarked = (inferred.get(own) or _before_lifting(own, inferred) for own in definitions)
    lines += (line for line in unmarked if line and line.position != around.stated.position)
    lines = list({line.place: line for line in lines}.values())
    tacit = tuple(dict.fromkeys((*(need for root in roots for need in root.tacit), *result.needs)))
    if lines or tacit:
        needs = (*(line.formula for line in lines if line.formula is not None), *tacit)
        result = replace(result, verdict=Verdict.CONDITIONAL, rests_on=tuple(lines), tacit=tacit, needs=needs)
    return Judged(result, premises)


def _before_lifting(definition: Definition, inferred: Mapping[Definition, Stated]) -> Stated | None:
    """Under a derivative, a definition may have the variable as one more parameter."""
    stem, is_lifted, _ = definition.name.partition(LIFTED)
    return next((line for own, line in inferred.items() if own.name.rstrip("'") == stem), None) if is_lifted else None

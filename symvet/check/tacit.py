"""What a proof takes for granted of integrals, series and slopes."""

from __future__ import annotations

from dataclasses import replace

from symvet.document import measures
from symvet.document.derivatives import is_declared
from symvet.document.formulas import Formula
from symvet.document.terms import Opaque
from symvet.document.tree import walk
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.theories.derivatives.lemmas import DIFFERENTIATION
from symvet.theories.derivatives.rules import smoothness, unknown_slopes
from symvet.theories.integrals.derivative import interchanges


def converging(result: Result, claim: Formula) -> Result:
    """Linearity holds of the integrals and series that exist. For one to exist, its body must be defined."""
    if result.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL):
        return result
    bearings = {need: measures.bears_on(need) for need in result.needs}
    if "variable" in bearings.values():
        return Result(result.step, Verdict.UNDECIDED, reason="it may be undefined at some values of its variable")
    if measures.may_diverge_outright(claim):
        return Result(
            result.step, Verdict.UNDECIDED, reason="it holds if each sum and integral converges, which is not checked"
        )
    asserted, is_within = set(walk(*(a.formula for a in result.step.context.assumptions))), any(bearings.values())
    needs = (*(need for need in result.needs if not bearings[need]), *measures.existence(claim, asserted, is_within))
    if settled := list(filter(measures.is_settled, needs)):
        return Result(result.step, Verdict.UNDECIDED, reason=f"nothing shows that {short(settled[0])}")
    if needs:
        return replace(result, verdict=Verdict.CONDITIONAL, needs=tuple(dict.fromkeys(needs)))
    return replace(result, verdict=Verdict.PROVED, needs=(), counterexample=None) if is_within else result


def smooth(result: Result, claim: Formula) -> Result:
    """A function of a paper has the derivatives that the rules gave it, if an assumption speaks of them."""
    if result.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL) or DIFFERENTIATION not in result.rules:
        return result
    assumed = walk(*(found.formula for found in result.step.context.assumptions))
    known = {node.latex for node in assumed if isinstance(node, Opaque)}
    slopes = (slope for slope in unknown_slopes(claim) if not is_declared(slope) and slope.latex not in known)
    needs = tuple(dict.fromkeys((*map(smoothness, slopes), *interchanges(claim))))
    return replace(result, verdict=Verdict.CONDITIONAL, needs=(*result.needs, *needs)) if needs else result


def short(claim: Formula) -> str:
    text = str(claim)
    return text if len(text) <= 200 else "the step as it stands"

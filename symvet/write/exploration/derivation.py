"""What an exploration proved, as theorems with derivations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from symvet.document.errors import Place
from symvet.document.formulas import Formula, Operator, Relation, formula
from symvet.document.structure import Assumption, Block, Claim, Context, Prose, Theorem
from symvet.document.terms import Apply, term
from symvet.results.exploration import Finding, Needs, Region, Relaxation, SignLaw
from symvet.results.result import Result
from symvet.results.verdict import Verdict


def theorems(found: Finding) -> list[Theorem]:
    match found:
        case SignLaw():
            results = list(_of_law("Sign law", found))
        case Needs():
            smallest = {"From a minimal set of assumptions": found.minimal, "With closed ranges": found.closed}
            results = [theorem for name, result in smallest.items() for theorem in _stated(name, result)]
        case Relaxation():
            results = list(_of_relaxation(found))
        case Region():
            context = _assuming(found.context, *(Relation(name, "=", value) for name, value in found.fixed))
            results = [
                replace(t, context=context, statement=(_claim(found.result.step.claim, context),))
                for t in _stated("Region", found.result)
            ]
    return results


def _assuming(context: Context, *formulas: Formula) -> Context:
    return replace(context, assumptions=(*context.assumptions, *(Assumption(str(part), part) for part in formulas)))


def _claim(stated: object, context: Context) -> Claim:
    return Claim(formula(stated), context, Place())


def _stated(name: str, result: Result | None) -> Iterator[Theorem]:
    if result is not None and result.verdict == Verdict.PROVED:
        context = result.step.context
        yield Theorem(name, context, Place(), (_claim(result.step.claim, context),))


def _of_law(name: str, law: SignLaw) -> Iterator[Theorem]:
    if law.identity is None or law.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL):
        return
    context = law.identity.step.context
    proof: list[Block] = []
    if law.reduced != law.expression:
        alike = Relation(Apply("sign", (law.expression,)), "=", Apply("sign", (law.reduced,)))
        proof += [Prose(("An increasing function does not change a comparison, so",)), _claim(alike, context)]
    proof += [Prose(("Under the assumptions,",)), _claim(law.identity.step.claim, context)]
    if law.dropped:
        proof.append(Prose(("These factors have a fixed sign:",)))
        proof += [_claim(Relation(f.term, cast(Operator, f.sign), term(0)), context) for f in law.dropped]
    if cases := [case for case in law.cases if case.result.verdict == Verdict.PROVED]:
        proof.append(Prose(("The other factors decide the sign. Case by case,",)))
        proof += [_claim(case.result.step.claim, case.result.step.context) for case in cases]
    yield Theorem(name, context, Place(), (_claim(law.result.step.claim, context),), tuple(proof))


def _of_relaxation(found: Relaxation) -> Iterator[Theorem]:
    yield from _stated("Under fewer assumptions", found.result)
    if found.exact:
        for count, law in enumerate(found.exact.laws, 1):
            yield from _of_law(f"Sign law {count}", law)
        yield from _stated("The exact condition", found.exact.result)
    for count, condition in enumerate(found.factorisations, 1):
        yield from (
            _of_law(f"Factorisation {count}: {condition.kind}", condition.law) if condition.law is not None else ()
        )
    for count, condition in enumerate(found.repairs, 1):
        yield from _stated(f"Condition {count}: {condition.kind}", condition.sufficiency)
        yield from _stated(f"Condition {count} is necessary", condition.necessity)

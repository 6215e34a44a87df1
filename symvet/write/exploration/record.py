"""The object that `explore --json` prints. Formulas are in the plain syntax, with names written out."""

from __future__ import annotations

from symvet.document.formulas import formula
from symvet.document.structure import Assumption
from symvet.document.terms import Use
from symvet.document.tree import N, Node, rewrite
from symvet.results.evidence import Factor
from symvet.results.exploration import Condition, Finding, Need, Needs, Region, Relaxation, SignLaw, Standing
from symvet.results.result import Result, exit_status
from symvet.results.verdict import Verdict
from symvet.write.exploration.outline import definitions_in, mentioned, outline
from symvet.write.record import VERSION, Record, number_record, sides_record, step_record, values_record


def unfolded(root: N) -> N:
    def rule(node: Node) -> Node:
        if not isinstance(node, Use):
            return node
        pairs = list(zip(node.definition.parameters, node.arguments, strict=True))
        return node.definition.body.subs(pairs, simultaneous=True) if pairs else node.definition.body

    return rewrite(root, rule)


def _text(node: Node) -> str:
    return str(unfolded(node))


def status(found: Finding) -> int:
    """1 if what was asked about is at fault, 3 if the answer is incomplete, and otherwise 0."""
    match found:
        case SignLaw() if found.identity is None and found.verdict == Verdict.PROVED:
            return 3
        case Needs() if any(standing.need == Need.UNDECIDED for standing in _all_standings(found)):
            return 3
        case Relaxation() if found.verdict not in (Verdict.PROVED, Verdict.VACUOUS):
            is_exact = found.exact is not None and found.exact.result.verdict == Verdict.PROVED
            return 0 if (is_exact or found.repairs or found.factorisations) and not found.ran_out else 3
    return exit_status([found.result]) or 3 * found.ran_out


def _all_standings(needs: Needs) -> tuple[Standing, ...]:
    return *needs.standings, *(needs.bounds or ([needs.regularity] if needs.regularity else []))


def record(found: Finding) -> Record:
    match found:
        case SignLaw():
            question, answer = "sign", _sign_law(found)
        case Needs():
            question, answer = "assumptions", _needs(found)
        case Relaxation():
            question, answer = "relax", _relaxation(found)
        case Region():
            question, answer = "region", _region(found)
    return {
        "version": VERSION,
        "explore": question,
        "theorem": found.name or None,
        "verdict": found.verdict,
        **answer,
        "definitions": {str(d): str(d.body) for d in definitions_in(mentioned(outline(found)))},
        "out_of_budget": found.ran_out,
        "steps": [step_record(found.result)],
        "status": status(found),
    }


def _checked(result: Result) -> Record:
    return {"verdict": result.verdict, "checked_by": result.checked_by}


def _factor(factor: Factor) -> Record:
    return {"factor": _text(factor.term), "power": factor.power, "sign": factor.sign or None, "because": factor.because}


def _sign_law(law: SignLaw) -> Record:
    is_true = law.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)
    return {
        "expression": _text(law.expression),
        "sign_of": _text(law.sign_of) if is_true else None,
        "sign_of_short": str(law.sign_of) if is_true else None,
        "factored": law.identity is not None,
        "kept": list(map(_factor, law.kept)),
        "dropped": list(map(_factor, law.dropped)),
        "cases": [{"if": _text(case.condition), "sign": case.sign, **_checked(case.result)} for case in law.cases],
    }


def _assumption(assumption: Assumption) -> Record:
    return {"name": assumption.name, "formula": _text(assumption.formula)}


def _standing(found: Standing) -> Record:
    failure = found.failure
    return {
        **(_assumption(found.assumptions[0]) if found.assumptions else {"name": "regular", "formula": None}),
        "together_with": [_text(assumption.formula) for assumption in found.assumptions[1:]],
        "status": found.need,
        "follows_from_the_others": found.follows,
        "checked_by": None if found.proof is None else found.proof.checked_by,
        "weakenings": [{"formula": _text(w.formula), **_checked(w.result)} for w in found.weakenings],
        "counterexample": failure and values_record(failure.point),
        "sizes": dict(failure.point.sizes) if failure else {},
        "undefined": bool(failure and failure.is_undefined),
        "sides": failure and failure.sides and sides_record(failure.sides),
        "equal_when": None if found.equality is None else _text(found.equality.step.context.assumptions[-1].formula),
        "still_proved": None if found.weaker is None else _text(formula(found.weaker.step.claim)),
    }


def _assumed(result: Result | None) -> list[Record] | None:
    return None if result is None else list(map(_assumption, result.step.context.assumptions))


def _needs(needs: Needs) -> Record:
    return {
        "assumptions": list(map(_standing, needs.standings)),
        "minimal": _assumed(needs.minimal),
        "shown_minimal": needs.is_irredundant,
        "regularity": needs.regularity and _standing(needs.regularity),
        "bounds": list(map(_standing, needs.bounds)),
        "without_regularity": _assumed(needs.closed),
    }


def _condition(found: Condition) -> Record:
    law = {} if found.law is None else {key: value for key, value in _sign_law(found.law).items() if key != "cases"}
    return {
        "condition": _text(found.formula),
        "kind": found.kind,
        "label": found.label,
        "sufficiency": _checked(found.sufficiency),
        "necessity": _checked(found.necessity),
        **law,
    }


def _relaxation(found: Relaxation) -> Record:
    exact = found.exact if found.exact and found.exact.result.verdict == Verdict.PROVED else None
    return {
        "dropped": [assumption.name for assumption in found.dropped] + ["regular"] * found.drops_regularity,
        "provisos": list(map(_text, found.provisos)),
        "exact": exact
        and {
            "condition": _text(exact.condition),
            "condition_short": str(exact.condition),
            **_checked(exact.result),
            "signs": [{"expression": _text(law.expression), "sign_of": _text(law.sign_of)} for law in exact.laws],
        },
        "factorisations": list(map(_condition, found.factorisations)),
        "conditions": list(map(_condition, found.repairs)),
        "candidates": found.tried,
    }


def _region(found: Region) -> Record:
    return {
        "claim": _text(found.claim),
        "condition": _text(found.condition) if found.verdict == Verdict.PROVED else None,
        "axes": [
            {"axis": str(axis.term), "from": number_record(axis.low), "to": number_record(axis.high)}
            for axis in found.axes
        ],
        "fixed": {str(name): str(value) for name, value in found.fixed},
        "chosen": list(map(str, found.chosen)),
        "provisos": list(map(_text, found.provisos)),
        "domain": list(map(_text, found.domain)),
        "boundaries": [
            {
                "equation": _text(b.equation),
                "holds_on_it": b.holds,
                "outside": b.is_outside,
                "roots": list(map(number_record, b.roots)),
            }
            for b in found.boundaries
        ],
    }

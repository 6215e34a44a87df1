"""Checks a step that has densities or probabilities of relations, by their laws. This is trusted."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from symvet.check import tables
from symvet.check.plans import Check
from symvet.check.proportions import has_proportion
from symvet.document.binding import depends, substitute
from symvet.document.densities import density, has_labels, labelled
from symvet.document.derivatives import is_derivative, varied
from symvet.document.formulas import ForAll, Formula, Relation, conjunction, conjuncts, formula
from symvet.document.measures import POINTS
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Var, bare
from symvet.document.tree import walk
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import CHEAP
from symvet.theories.densities.lemmas import Pointwise, Reduction, as_premise, by_name, facts, positive
from symvet.theories.densities.relations import are_random
from symvet.theories.densities.syntax import NONNEGATIVE, TABLE

_SHOWN = (Verdict.PROVED, Verdict.CONDITIONAL)
_LEAST_TIME = 0.1  # seconds
_LAW = "a law of densities"


def checked(step: Step, check: Check) -> Result:
    """`check` takes each piece for an unknown function. That is tried first if the claim has none, or has a slope."""
    deadline = check.deadline
    if (found := tables.refuted(step, deadline)) is not None:
        return found
    lawful, claim = _Lawful(step), formula(step.claim)
    if not (lawful.rules or lawful.put_in):
        return check(step)
    plain = None if has_labels(claim) and not any(map(is_derivative, walk(claim))) else check(step)
    if plain is not None and (plain.verdict in _SHOWN or plain.was_cut_short):
        return plain
    if plain is not None and plain.verdict == Verdict.REFUTED and not has_labels(claim):
        return plain
    result = check(lawful.step, timeout=max(deadline - time.monotonic(), _LEAST_TIME))
    if result.verdict in _SHOWN:
        return _shown(step, lawful, result, check)
    if result.verdict == Verdict.REFUTED and lawful.rules == [TABLE]:  # no piece is left, and it is within each support
        return replace(result, step=step, sides=result.sides and replace(result.sides, relation=claim))
    if result.is_gap or result.verdict == Verdict.REFUTED:
        return Result(step, Verdict.UNDECIDED, reason="it does not follow from the laws of densities", is_gap=True)
    left = deadline - time.monotonic()
    if plain is None and left > 0 and (late := check(step, timeout=left)).verdict in _SHOWN:
        return late
    is_late = time.monotonic() >= deadline
    reason = "out of time: " * is_late + "no proof and no counterexample was found"
    reason = result.reason if has_proportion(step) and not is_late else reason
    return Result(step, Verdict.UNDECIDED, reason=reason, was_cut_short=is_late)


def _shown(step: Step, lawful: _Lawful, result: Result, check: Check) -> Result:
    """With the needs of the claim, and of the assumptions that were used, unless they follow."""
    uses, lacking = {*result.uses, *lawful.put_in}, []
    needs = {**lawful.needs, **{need: need for name, own in lawful.owed.items() if name in uses for need in own}}
    for short, whole in needs.items():
        if whole is not None and (step.context.assumptions or not whole.free_symbols):
            own = _Lawful(replace(step, claim=whole), grants=False)
            if (found := check(own.step, stages=CHEAP, for_witness=())).verdict == Verdict.PROVED:
                uses.update((*found.uses, *own.put_in))
                continue
        lacking.append(short)
    if not _is_polynomial(formula(step.claim)) and not set(lacking) <= set(lawful.needs):  # it may be one of them
        return Result(step, Verdict.UNDECIDED, reason=f"nothing shows that {lacking[-1]}")
    lacking += (need for need in result.needs if need not in lacking)
    return replace(
        result,
        step=step,
        verdict=Verdict.CONDITIONAL if lacking else Verdict.PROVED,
        needs=tuple(lacking),
        uses=tuple(name for name in dict.fromkeys((*_names(step), *result.uses)) if name in uses and _LAW not in name),
        rules=(*lawful.rules, *result.rules),
        implied=tuple(dict.fromkeys(by_name(_body(own)) for own in result.implied)),
        counterexample=None,
        witness=None,
    )


def _body(claim: Formula) -> Formula:
    return _body(claim.body) if isinstance(claim, ForAll) and claim.last == POINTS else claim


def _names(step: Step) -> list[str]:
    return [found.name for found in step.context.assumptions]


class _Lawful:
    """A step in unknown functions. It is the same where the claim's `needs` hold, each in short and in full.

    An assumption says what it did if what is `owed` under its name holds. Unless that is granted, it is left out.
    """

    def __init__(self, step: Step, grants: bool = True) -> None:
        ours, theirs, given = Reduction(), Reduction(), step.context.assumptions
        claim = ours.joined(formula(step.claim))
        parts = [replace(found, formula=theirs.joined(part)) for found in given for part in conjuncts(found.formula)]
        self.needs = positive(claim)
        implied = [own for part in parts for own in positive(part.formula).values()]
        claim, parts, self.put_in = _with_values(claim, [replace(p, formula=as_premise(p.formula)) for p in parts])
        self.needs |= positive(claim)
        claim = ours.summed(claim)
        self.needs |= {need: need for need in ours.needs}
        self.owed: dict[str, list[Formula]] = {found.name: [] for found in given}
        kept: dict[str, list[Formula]] = {found.name: [] for found in given}
        for part in parts:
            theirs.needs = []
            reduced = theirs.summed(part.formula)
            self.owed[part.name] += theirs.needs
            kept[part.name] += [reduced, *theirs.needs] * (grants or not theirs.needs)
        assumptions = [replace(found, formula=conjunction(kept[found.name])) for found in given if kept[found.name]]
        known = [] if _is_polynomial(claim) else list(facts(conjunction((claim, *(a.formula for a in assumptions)))))
        granted = (own for own in dict.fromkeys((*known, *implied, *self.needs.values())) if own is not None)
        assumptions += (Assumption(f"{_LAW} {at}", own) for at, own in enumerate(granted))
        self.rules = [*{**ours.rules, **theirs.rules}, *[NONNEGATIVE] * bool(known)]
        self.step = replace(step, claim=claim, context=replace(step.context, assumptions=tuple(assumptions)))


def _is_polynomial(claim: Formula) -> bool:
    """Whether it is an equation in which signs can hardly matter."""
    curved = ("abs", "sqrt", "min", "max", "sign")
    is_equation = isinstance(claim, Relation) and claim.operator in ("=", "propto")
    return is_equation and not any(getattr(node, "function", "") in curved for node in walk(claim))


def _with_values(claim: Formula, parts: Sequence[Assumption]) -> tuple[Formula, list[Assumption], list[str]]:
    """With the values put in that assumptions give to a density, at one point or at all, and to a random variable."""
    rest, used = list(parts), []
    for at in range(len(rest)):
        before = [claim, *(part.formula for part in rest)]
        if put := Pointwise.of(part := rest[at].formula) or _joint_value(part) or _random_value(part, before):
            claim = put(claim)
            rest = [part if own == at else replace(part, formula=put(part.formula)) for own, part in enumerate(rest)]
            used += [rest[at].name] * (before != [claim, *(part.formula for part in rest)])
    return claim, rest, used


def _joint_value(part: Formula) -> Callable[[Formula], Formula] | None:
    match part:
        case Relation(piece, "=", value) if density(piece) and piece not in walk(value):

            def put(root: Formula) -> Formula:
                bound = (name for node in walk(root) for name in node.scope[0] if isinstance(name, Var))
                return root if any(depends(value, name) for name in bound) else varied(root, {piece: value}.get)

            return put
    return None


def _random_value(part: Formula, around: Sequence[Formula]) -> Callable[[Formula], Formula] | None:
    """`Y = g(X)` holds at every outcome. `X = x` may be one case."""
    if not (isinstance(part, Relation) and part.operator == "=" and isinstance(name := bare(part.left), Var)):
        return None
    pieces = [node for node in walk(*around) if labelled(node, "relation") or labelled(node, "distribution")]
    if not pieces or depends(part.right, name) or not are_random(pieces[0], name, part.right):
        return None
    return lambda root: substitute(root, {name: part.right})

"""Gives one step its verdict."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from typing import cast

from symvet.check.examples import Examples
from symvet.check.extrema import has_extremum
from symvet.check.parts import joined, split
from symvet.check.plans import Check
from symvet.check.proportions import has_proportion
from symvet.check.tacit import converging, short, smooth
from symvet.check.trial import Met, Question, Shown, Trial
from symvet.document import measures, recurrences
from symvet.document.densities import has_labels
from symvet.document.derivatives import is_declared, is_dot
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Logic, Relation, formula
from symvet.document.matrices import has_matrices
from symvet.document.moments import has_moments
from symvet.document.recurrences import within_reach
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context, Unread
from symvet.document.terms import Bind, Element, Opaque
from symvet.document.tree import walk
from symvet.document.validate import validate
from symvet.evaluate import Truth
from symvet.kernel.obligation import Hypothesis, Obligation
from symvet.results.evidence import Point
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run import allowance, workers
from symvet.run.jobs import BOUNDED, CHEAP, EVERYTHING, MODERATE, Stage

_RECURSION_LIMIT = 20_000
_FOR_OTHER_PARTS = 2.0  # seconds, if the step has used up its own
_MOST_TO_TRIM = 12  # assumptions in a clash

_THEORIES: dict[str, Callable[[Step], bool]] = {
    "densities": lambda step: any(map(has_labels, step.formulas)),
    "moments": lambda step: has_moments(*step.formulas),
    "proportions": has_proportion,
    "matrices": lambda step: (
        has_matrices(*step.formulas)
        and has_matrices(*replace(step, context=split(formula(step.claim), step.context)[0]).formulas)
    ),
    "extrema": lambda step: has_extremum(*step.formulas),
}
"""Modules of this package, each with the steps that its `checked(step, check)` makes into simpler ones."""


def check_step(
    step: Step,
    timeout: float = 10.0,
    *,
    lemmas: Sequence[Assumption] = (),
    stages: tuple[Stage, ...] = EVERYTHING,
    for_witness: tuple[Stage, ...] = EVERYTHING,
    wants_point: bool = True,
    theories: Sequence[str] = tuple(_THEORIES),
) -> Result:
    """`lemmas` must follow from the step's assumptions. Fewer `stages` give up sooner.

    With fewer stages `for_witness`, a proof stands if they find neither a point for the assumptions nor a clash.
    Unless it `wants_point`, a step that is not proved may be left undecided at the first sign that it fails.
    The first of `theories` that applies takes the step, and leaves what it makes of it to the later ones.
    """
    if not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
    deadline = time.monotonic() + timeout
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    sys.set_int_max_str_digits(0)  # exact values can be long, and lowering has its own limit
    if isinstance(step.claim, Unread):
        return Result(step, Verdict.UNREAD, reason=step.claim.cause)
    if step.assumed:
        return Result(step.resolved(), Verdict.ASSUMED, reason=step.assumed)
    validate(step)
    step = step.resolved()
    for at, name in enumerate(theories):
        if _THEORIES[name](step):
            again = partial(check_step, timeout=timeout, wants_point=wants_point, theories=theories[at + 1 :])
            check = Check(again, deadline, stages, for_witness)
            return cast(Result, import_module(f"symvet.check.{name}").checked(step, check))
    claim = recurrences.at_any_size(*step.formulas)
    try:
        with workers.deaths() as deaths:
            whole, others = (step.context, []) if lemmas else split(claim, step.context)
            own, others = within_reach(claim, whole), [within_reach(Logic("and", ()), part) for part in others]
            trial = Trial(claim, own, deadline, _compatible(step, lemmas))
            trial.blind_to = set() if wants_point else {Question.WHOLE, Question.WHERE_DEFINED}
            result = _decide(step, trial, stages, for_witness)
            result = converging(_for_ever(result, claim, whole), claim)
            result = smooth(result, claim)
            result = _beside(result, others, max(deadline, time.monotonic() + min(timeout, _FOR_OTHER_PARTS)))
    except InputError as error:
        raise InputError(error.message, error.place or step.place) from None
    if deaths and result.verdict == Verdict.UNDECIDED:
        result = replace(result, reason=f"{deaths[0].cause}: {result.reason}")
    result = replace(result, was_cut_short=any(not d.is_lasting for d in deaths) or time.monotonic() >= deadline)
    return replace(result, rounded=any(isinstance(node, Relation) and node.operator == "~=" for node in walk(claim)))


def _for_ever(result: Result, claim: Formula, context: Context) -> Result:
    """A point meets the endless assumptions only as far as the step reaches."""
    if result.verdict != Verdict.REFUTED or recurrences.extends([a.formula for a in context.assumptions], claim):
        return result
    reason = "it fails for some first members that meet the assumptions, but those may not go on for ever"
    return replace(result, verdict=Verdict.UNDECIDED, reason=reason, is_gap=True)


def _compatible(step: Step, lemmas: Sequence[Assumption]) -> list[Assumption]:
    """The lemmas in which each name means what it does in the step. Another step may give a size another range."""
    kept: list[Assumption] = []
    for lemma in (lemma for lemma in lemmas if not has_moments(lemma.formula)):
        with suppress(InputError):
            context = replace(step.context, assumptions=(*step.context.assumptions, *kept, lemma))
            validate(replace(step, context=context))
            kept.append(lemma)
    return kept


@lru_cache(maxsize=1024)
def _settled(part: Context, work: int | None) -> list[Point | Result | None]:
    return []


def _beside(result: Result, parts: Sequence[Context], deadline: float) -> Result:
    """`result`, with the parts of the assumptions that have nothing to do with its claim. Only a clash counts."""
    points: list[Point] = []
    for part in parts:
        if not (known := _settled(part, allowance.full())):
            trial = Trial(Logic("and", ()), part, deadline)
            with allowance.allowing(allowance.full()):  # what is found must not depend on which step came first
                if isinstance(found := _consistent(trial, BOUNDED), Shown):
                    known.append(replace(_shown(result.step, Verdict.VACUOUS, found), uses=_clashing(trial, found)))
                else:
                    known.append(found.point if found else None)
        if isinstance(known[0], Result):
            return replace(known[0], step=result.step)
        points += [known[0]] if known[0] else []
    counterexample, witness = (point and joined(point, points) for point in (result.counterexample, result.witness))
    return replace(result, counterexample=counterexample, witness=witness)


def _decide(step: Step, trial: Trial, stages: tuple[Stage, ...], for_witness: tuple[Stage, ...]) -> Result:
    trial.wants_witness = step.context.network is None or not step.theorem  # else the theorem's steps share one
    trial.defers_tables = not step.theorem  # a paper's are worked out now, on all cores
    found = None
    if any(case.is_guarded for case in trial.cases):
        unmet = frozenset[Formula]().union(*(case.unmet for case in trial.cases))
        lacking = [need for need in _needs(trial) if need in unmet] if unmet else []
        found = trial.answer(Question.WHERE_DEFINED, CHEAP if lacking else stages)
        if lacking and not isinstance(found, Met):
            return _undecided(step, trial, f"it may be undefined: nothing shows that {short(lacking[0])}")
        if found is None:
            return _undecided(step, trial, f"neither a proof nor a counterexample was found for {short(trial.claim)}")
        if isinstance(found, Shown) and (needs := _needs(trial)):
            return _granting(step, trial, found, needs, for_witness)
    found = found if isinstance(found, Met) else trial.answer(Question.WHOLE, stages)
    if isinstance(found, Met) and found.truth is Truth.UNDEFINED:
        undefined, found = found, trial.answer(Question.WHERE_DEFINED, stages)
        if isinstance(found, Shown):
            point = None if any(piece.serial for piece in trial.pieces) else undefined.point
            if any(isinstance(node, Bind) and not node.is_finite for node in walk(trial.claim)):
                result = _granting(step, trial, found, _needs(trial), for_witness)
                return replace(result, counterexample=point) if result.needs else result
            needs = _needs(trial)
            if for_witness == EVERYTHING and _cannot_hold(needs, trial):
                reason = f"it is defined nowhere: it needs {' and '.join(map(short, needs))}, which cannot hold"
                return _undecided(step, trial, reason)
            return replace(_shown(step, Verdict.CONDITIONAL, found), counterexample=point, needs=needs)
        if found is None:
            return _undecided(step, trial, "it is undefined at some points, and was not shown to hold at the others")
    if isinstance(found, Met):
        if any(piece.serial for piece in trial.pieces):
            reason = "it does not follow by algebra, and has a term that stands for something new at each place"
            return Result(step, Verdict.UNDECIDED, reason=reason, is_gap=True)
        sides = found.evaluation.sides(trial.claim)
        if trial.pieces and all(is_declared(piece) or is_dot(piece) for piece in trial.pieces):
            if named := Examples(trial).named(found.point):
                return Result(step, Verdict.REFUTED, "kernel", counterexample=named[0], sides=named[1])
            return _undecided(step, trial, "it does not seem to follow, but no function was found for which it fails")
        if trial.pieces:
            reason = f"it does not follow unless more is known of {next(measures.unread(trial.claim, *trial.pieces))}"
            return Result(step, Verdict.UNDECIDED, counterexample=found.point, sides=sides, reason=reason, is_gap=True)
        return Result(step, Verdict.REFUTED, "kernel", counterexample=found.point, sides=sides)
    if found is None:
        return _undecided(step, trial, f"neither a proof nor a counterexample was found for {short(trial.claim)}")
    with allowance.allowing(allowance.full()):
        witness = trial.witness or (_witness(trial, for_witness) if for_witness else None)
    if isinstance(witness, Point):
        if trial.sizes and trial.fails_at(witness):
            return _undecided(step, trial, "a proof was found, and yet it fails at a point: this is a fault in symvet")
        return replace(_shown(step, Verdict.PROVED, found), witness=witness)
    if isinstance(witness, Shown):
        return replace(_shown(step, Verdict.VACUOUS, witness), uses=_clashing(trial, witness))
    is_searched = for_witness != EVERYTHING and time.monotonic() < trial.deadline
    if is_searched or not for_witness or not _authors(step.context, found.uses):
        return _shown(step, Verdict.PROVED, found)
    return _undecided(step, trial, "the claim follows, but no point was found at which the assumptions hold")


def _cannot_hold(needs: Sequence[Formula], trial: Trial) -> bool:
    added = (Assumption(f"defined {at}", need) for at, need in enumerate(needs))
    context = replace(trial.context, assumptions=(*trial.context.assumptions, *added))
    return Trial(Logic("and", ()), context, trial.deadline).clashes(MODERATE)


def _granting(
    step: Step, trial: Trial, shown: Shown, needs: tuple[Formula, ...], for_witness: tuple[Stage, ...]
) -> Result:
    """A claim with integrals, series or limits that holds given `needs`. Those about numbers must be able to hold."""
    plain = (need for need in needs if not any(isinstance(node, Opaque) and node.arguments for node in walk(need)))
    plain = (need for need in plain if not {measures.LIMITLESS, Element} <= {*walk(need), *map(type, walk(need))})
    added = tuple(Assumption(f"defined {at}", need) for at, need in enumerate(plain))
    if added or _authors(step.context, shown.uses):
        context = replace(trial.context, assumptions=(*trial.context.assumptions, *added))
        granted = Trial(Logic("and", ()), context, trial.deadline)
        if for_witness == EVERYTHING:
            is_denied = not isinstance(_consistent(granted, BOUNDED), Met)
        else:
            is_denied = granted.clashes(BOUNDED if for_witness else MODERATE)
        if is_denied:
            return _undecided(step, trial, "no point was found at which it converges and the assumptions hold")
    return replace(_shown(step, Verdict.CONDITIONAL, shown), needs=needs)


def _undecided(step: Step, trial: Trial, left: str) -> Result:
    cause = "out of time" if time.monotonic() >= trial.deadline else trial.obstacle
    return Result(step, Verdict.UNDECIDED, reason=f"{cause}: {left}" if cause else left)


def _shown(step: Step, verdict: Verdict, shown: Shown) -> Result:
    return Result(
        step,
        verdict,
        "kernel" if shown.by_kernel else "z3",
        uses=_authors(step.context, shown.uses),
        implied=tuple(dict.fromkeys(added for case in shown.cases for added in case.implied)),
        rules=tuple(dict.fromkeys(rule for case in shown.cases for rule in case.rules)),
        factorisations=shown.factorisations,
        discharges=shown.discharges,
    )


def _authors(context: Context, names: Sequence[str]) -> tuple[str, ...]:
    """Those of `names` that the author chose, in the author's order."""
    return tuple(name for name in (*(a.name for a in context.assumptions), "regular") if name in names)


@lru_cache(maxsize=256)
def _witnesses(context: Context) -> list[Point]:
    return []


def _witness(trial: Trial, stages: tuple[Stage, ...]) -> Point | Shown | None:
    """A point where the assumptions hold, or a proof that there is none.

    With a network, the steps of a theorem share one. It is found from the context alone, so that it does not depend on
    which of them comes first.
    """
    context = trial.context
    if context.network is not None:
        shared = _witnesses(context)
        if not shared:
            found = _consistent(Trial(Logic("and", ()), context, trial.deadline), stages)
            if not isinstance(found, Met):
                return found
            shared.append(found.point)
        point = shared[0]
        if all(size.name in point.sizes for size in trial.sizes):
            return point
    found = _consistent(trial, stages)
    return found.point if isinstance(found, Met) else found


def _consistent(trial: Trial, stages: tuple[Stage, ...]) -> Met | Shown | None:
    return (trial.sizes and trial.find(Question.CLASH, CHEAP)) or trial.answer(Question.CLASH, stages)


def _clashing(trial: Trial, shown: Shown) -> tuple[str, ...]:
    """The assumptions in the contradiction, less any that it turns out not to need."""
    names = _authors(trial.context, shown.uses)
    for name in names if len(names) <= _MOST_TO_TRIM and not trial.sizes else ():
        rest = tuple(a for a in trial.context.assumptions if a.name in names and a.name != name)
        if name != "regular":
            smaller = Trial(trial.claim, replace(trial.context, assumptions=rest), trial.deadline)
            if isinstance(smaller.answer(Question.CLASH, MODERATE if shown.by_kernel else BOUNDED), Shown):
                names = tuple(other for other in names if other != name)
    return names


def _needs(trial: Trial) -> tuple[Formula, ...]:
    """The conditions for the claim to be defined, less those that follow from the assumptions and the ones before."""
    needs = []
    for case in trial.cases:
        obligation = case.obligation
        for count, (condition, need) in enumerate(zip(obligation.conditions, case.needs, strict=True)):
            before = tuple(Hypothesis("defined", earlier) for earlier in obligation.conditions[:count])
            defined = replace(case, obligation=Obligation(obligation.nodes, obligation.hypotheses + before, condition))
            if not trial.follows(defined):
                needs.append(need)
    return tuple(dict.fromkeys(needs))

"""Proves a step from the premises that it needs: first none, then those connected to it, nearest first.

The sketch says when enough are there. Those that it can do without are dropped, and the prover is given the rest.
A premise that clashes with nearer ones is passed over, so the later of two lines wins.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symvet.argument.names import is_equation, is_name, is_rational, pieces, subject
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.argument.substitution import definer, substituted
from symvet.check.document import Memory
from symvet.check.extrema import has_extremum
from symvet.check.parts import split
from symvet.check.step import check_step
from symvet.document import events
from symvet.document.densities import has_labels
from symvet.document.errors import InputError
from symvet.document.formulas import ForAll, Formula, formula
from symvet.document.integrals import integrated, is_integral
from symvet.document.measures import as_series
from symvet.document.moments import has_moments
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Use, Var
from symvet.document.tree import walk
from symvet.document.validate import validate
from symvet.repair.screen import is_identity
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.allowance import allowing, is_spent
from symvet.run.jobs import BOUNDED, CHEAP, EVERYTHING, Stage

_MOST_CLASHES = 3
_LONG_SHOT = 0.3
_WORK, _USUAL_TIMEOUT = 24_000, 10
_MOST_EVENTS = 5  # that premises may bring the points up to, with no network
_FEW = 4  # premises, with which it is worth a long search
_MOST_UNSKETCHED = 3  # after these, the points are too hard to come by


def holds(result: Result | None) -> bool:
    return result is not None and result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)


def fails(result: Result | None) -> bool:
    return result is not None and (result.verdict == Verdict.REFUTED or result.is_gap)


def is_too_hard(result: Result | None) -> bool:
    return result is not None and (result.was_cut_short or (result.is_exhausted and result.verdict.is_open))


def with_premises(step: Step, premises: Sequence[Premise]) -> tuple[Step, dict[str, Premise]]:
    """`step` with `premises` among its assumptions, and the name that each has there."""
    taken, named = {found.name for found in step.context.assumptions}, {}
    for premise in premises:
        name = premise.name or f"line {premise.stated.place.line}"
        while name in taken:
            name += "'"
        taken.add(name)
        named[name] = premise
    added = (
        Assumption(name, p.formula) if p.name else Assumption(name, p.formula, p.stated.place, p.stated.number)
        for name, p in named.items()
    )
    return replace(step, context=replace(step.context, assumptions=(*step.context.assumptions, *added))), named


class Effort(NamedTuple):
    """If the sketch `has_point` for the assumptions, no exact one is sought where that is hard.

    A try that nothing speaks for `is_long_shot`, and gets a part of the time.
    """

    stages: tuple[Stage, ...] = BOUNDED
    has_point: bool = False
    is_long_shot: bool = False
    wants_point: bool = True

    def work(self, timeout: float) -> int | None:
        """For each search. One that succeeds seldom needs a tenth of it. A long timeout buys more."""
        if self.stages == EVERYTHING:
            return None
        return int(_WORK / (1 + self.is_long_shot) * min(max(1, timeout / _USUAL_TIMEOUT), 100))


USUAL = Effort()
GLANCE = Effort(CHEAP, has_point=True, is_long_shot=True, wants_point=False)
"""For a long shot that is of use only if it succeeds."""


@dataclass
class Outcome:
    """`result` is the prover's last word, if it was asked. If that holds, it needs `premises`.

    Otherwise `premises` are those that hold together in `sketch`, and no point was found for the `unsketched` too.
    It `fails` if the claim is false at a point where they hold. It is `contested` if a line denies what is assumed.
    The sketch knows nothing of the `shapes` that the lines give its functions, nor of the `others`, which seemed to
    hold at its points already, or were not tried.
    """

    result: Result | None
    premises: list[Premise]
    sketch: Sketch
    fails: bool = False
    unsketched: list[Premise] = field(default_factory=list)
    contested: bool = False
    shapes: list[Premise] = field(default_factory=list)
    others: list[Premise] = field(default_factory=list)


class Prover:
    """`memory` may outlive the check, so it has each result under the very effort and timeout that gave it.

    `tries` counts the results that it did not have.
    """

    def __init__(self, timeout: float, memory: Memory) -> None:
        self.timeout, self.memory, self.tries = timeout, memory, 0
        self._results: dict[object, Result] = {}
        self._idle: dict[Formula, bool] = {}

    def _checked(self, step: Step, effort: Effort) -> Result:
        """A result is remembered under the premises that were used, and under no others."""
        key = step.claim, step.context
        found = self._results.get(key)
        found = self._results.get((key, effort)) if found is None else found
        if found is None:
            found = self._tried(step, effort)
            is_open = found.was_cut_short or (
                found.verdict.is_open and not found.is_gap and effort.stages != EVERYTHING
            )
            self._results[(key, effort) if is_open else key] = found
        return replace(found, step=step)

    def _tried(self, step: Step, effort: Effort) -> Result:
        question = step.claim, step.context, repr((effort, self.timeout))
        if (found := self.memory.get(question)) is not None:
            return found
        self.tries += 1
        try:
            is_known = effort.has_point and not is_rational(*(a.formula for a in step.context.assumptions))
            timeout = self.timeout * (_LONG_SHOT if effort.is_long_shot else 1)
            with allowing(effort.work(self.timeout)):
                found = check_step(
                    step,
                    timeout,
                    stages=effort.stages,
                    for_witness=() if is_known else BOUNDED,
                    wants_point=effort.wants_point,
                )
                found = replace(found, is_exhausted=is_spent())
        except InputError as error:
            found = Result(step, Verdict.UNREAD, reason=error.message)
        if not found.was_cut_short:
            self.memory[question] = found
        return found

    def check(self, step: Step, effort: Effort = USUAL, first: Sequence[str] = ()) -> Result:
        """Where names stand under functions, the assumptions named `first` are substituted, and if need be all."""
        claim, assumptions = formula(step.claim), step.context.assumptions
        relevant = split(claim, step.context)[0].assumptions
        definers = [found.name for found in relevant if definer(found.formula)]
        if not definers or is_rational(claim, *(found.formula for found in relevant)):
            return self._checked(step, effort)
        chosen = [name for name in definers if name in first]
        result = self._substituting(step, assumptions, chosen, effort) if chosen else self._checked(step, effort)
        if result.verdict == Verdict.UNDECIDED and not (result.is_gap or is_too_hard(result)) and chosen != definers:
            again = self._substituting(
                step, assumptions, definers, effort._replace(stages=effort.stages[: len(BOUNDED)])
            )
            return result if again.verdict.is_open else again
        return result

    def _substituting(
        self, step: Step, assumptions: Sequence[Assumption], chosen: Sequence[str], effort: Effort
    ) -> Result:
        found = substituted(formula(step.claim), assumptions, chosen)
        context = replace(step.context, assumptions=found.assumptions)
        result = self._checked(replace(step, claim=found.claim, context=context), effort)
        used = [a.formula for a in found.assumptions if a.name in result.uses]
        names = {*result.uses, *found.used(found.claim, *used)}
        uses = tuple(name for name in dict.fromkeys((*(a.name for a in assumptions), *result.uses)) if name in names)
        sides = result.sides and replace(result.sides, relation=found.as_written(result.sides.relation))
        needs, implied = (tuple(map(found.as_written, own)) for own in (result.needs, result.implied))
        is_shown = holds(result) or result.verdict == Verdict.VACUOUS
        return replace(result, step=step, uses=uses * is_shown, sides=sides, needs=needs, implied=implied)

    def without_identities(self, step: Step) -> Step:
        """An assumed value of an integral, as in a definition of erf, is left out if it holds anyway.

        No point could be shown to meet it, since quadrature never tells that two sides are equal.
        """

        def is_idle(claim: Formula) -> bool:
            if claim not in self._idle:
                alone = replace(step, claim=claim, context=replace(step.context, assumptions=()), assumed="")
                is_likely = is_equation(claim) and any(map(is_integral, walk(claim))) and not pieces(claim)
                self._idle[claim] = is_likely and holds(self.bare(alone).result)
            return self._idle[claim]

        kept = tuple(found for found in step.context.assumptions if not is_idle(found.formula))
        return (
            step if kept == step.context.assumptions else replace(step, context=replace(step.context, assumptions=kept))
        )

    def under(self, step: Step, premises: Sequence[Premise], effort: Effort = USUAL) -> tuple[Result, list[Premise]]:
        """The result with `premises`, and those that it needs or, if it does not hold, that were tried."""
        premises = list(premises)
        for _ in range(_MOST_CLASHES + 1):
            fuller, named = with_premises(step, premises)
            result = self.check(fuller, effort, list(named))
            used = [premise for name, premise in named.items() if name in result.uses]
            if result.verdict != Verdict.VACUOUS or not used:
                break
            premises.remove(used[-1])
        else:
            return Result(step, Verdict.UNDECIDED, reason="the lines before it contradict each other"), []
        if not holds(result):
            return result, premises
        kept = tuple(a for a in fuller.context.assumptions if a.name not in named or a.name in result.uses)
        return replace(result, step=replace(step, context=replace(step.context, assumptions=kept))), used

    def bare(self, step: Step, stages: tuple[Stage, ...] = BOUNDED) -> Outcome:
        """With only what the author has marked. The prover is not asked about what fails at a point."""
        claim = formula(step.claim)
        sketch = Sketch.of(split(claim, step.context)[0]).defining(claim)
        seen = None if stages == EVERYTHING else sketch.holds(claim)
        if seen is False and _has_bounds(claim):  # the points know nothing of its bounds
            result = self.check(step, Effort(stages, has_point=True, is_long_shot=True))
            if holds(result):
                return Outcome(result, [], sketch)
        if seen is False and (series := as_series(claim)) != claim:  # the points know nothing of their shifts
            result = self.check(replace(step, claim=series), GLANCE)
            if holds(result):
                return Outcome(replace(result, step=step), [], sketch)
        if seen is False:
            return Outcome(None, [], sketch, fails=True)
        result = self._defined(self.check(step, Effort(stages, bool(seen))), seen)
        return Outcome(result, [], sketch, fails(result))

    def derive(self, step: Step, candidates: Sequence[Premise], bare: Outcome) -> Outcome:
        """`bare` is the outcome with no premises."""
        candidates = _with_few_events(step, [premise for premise in candidates if _fits(step, premise)])
        if not candidates:
            return bare
        candidates.sort(key=lambda line: line.formula is not line.stated.general)  # before a member is solved for
        claim = formula(step.claim)
        if has_moments(claim):  # a random variable is solved for before its moments are
            candidates.sort(key=lambda line: has_moments(line.formula) or subject(line.formula) is None)
        connected = split(claim, with_premises(step, candidates)[0].context)[0].assumptions
        own = tuple(found for found in step.context.assumptions if found in connected)
        start = Sketch.of(replace(step.context, assumptions=own)).defining(claim)
        found = Outcome(bare.result, [], start, bare.fails)
        seen, needed = start.holds(claim), list[Premise]()
        found.others = list(candidates)
        for premise in candidates:
            if len(found.unsketched) >= _MOST_UNSKETCHED:
                break
            wider = found.sketch.adding(premise.formula, claim)
            if wider is not found.sketch:
                found.others.remove(premise)
            if wider is None:
                found.unsketched += [premise] * found.sketch.leaves_unknowns(premise.formula)
                found.contested |= is_rational(premise.formula) and _is_denied(premise.formula, start, claim)
            elif wider is not found.sketch:
                found.sketch = wider
                found.premises.append(premise)
                if seen is False and (seen := wider.holds(claim)):
                    needed = _trimmed(start, claim, list(found.premises))
                    found.result, used = self.under(step, needed, Effort(has_point=True))
                    if holds(found.result):
                        return Outcome(found.result, used, wider)
        found.others += (premise for premise in found.unsketched if found.sketch.holds(premise.formula))
        found.unsketched = [premise for premise in found.unsketched if premise not in found.others]
        if seen and is_identity(claim):  # the points have settled which equations it needs, but not which signs
            more = [premise for premise in found.premises if fails(found.result) or not is_equation(premise.formula)]
        else:
            more = found.premises * (seen is not False)
        readable = [premise for premise in found.unsketched if not pieces(premise.formula)] * (not pieces(claim))
        more += (*readable, *(premise for premise in found.premises if readable and not pieces(premise.formula)))
        if set(more) - set(needed) and not (is_too_hard(found.result) and needed):
            chosen = [premise for premise in candidates if premise in (*needed, *more)]
            is_long_shot = not seen or len(chosen) > _FEW
            stages = CHEAP if is_long_shot and len(chosen) > _FEW else BOUNDED
            is_settled = stages == CHEAP and found.sketch.holds(claim) is False
            wants_point = not is_settled or is_rational(claim, *(line.formula for line in chosen))
            effort = Effort(stages, bool(seen) and not readable, is_long_shot, wants_point)
            result, used = self.under(step, chosen, effort)
            if holds(result := self._defined(result, seen if not found.unsketched else None)):
                return Outcome(result, used, found.sketch)
            found.result = result
        if found.premises and _has_bounds(claim, *(premise.formula for premise in found.premises)):
            result, used = self.under(step, found.premises[:_FEW], GLANCE)
            if holds(result):
                return Outcome(result, used, found.sketch)
        found.fails = fails(found.result) or found.sketch.holds(claim) is False
        return found

    def follows(self, step: Step, candidates: Sequence[Premise]) -> Outcome | None:
        """The outcome, if the step holds."""
        found = self.bare(step)
        found = found if holds(found.result) else self.derive(step, candidates, found)
        return found if holds(found.result) else None

    def _defined(self, result: Result, seen: bool | None) -> Result:
        """Tacit conditions count only if they can hold, and leave the bound variables alone."""
        if result.verdict != Verdict.CONDITIONAL:
            return result
        step, reason = result.step, "no point was found at which it is defined"
        if any(isinstance(need, ForAll) and not _has_parameters(need) for need in result.needs):
            return Result(step, Verdict.UNDECIDED, reason="it is undefined at some values of its index")
        if not seen:
            added = (Assumption(f"defined {at}", need) for at, need in enumerate(result.needs) if not integrated(need))
            context = replace(step.context, assumptions=(*step.context.assumptions, *added))
            if self.check(replace(step, context=context)).verdict not in (Verdict.PROVED, Verdict.CONDITIONAL):
                return Result(step, Verdict.UNDECIDED, reason=reason)
        return result


def _has_bounds(claim: Formula, *premises: Formula) -> bool:
    return has_extremum(claim, *premises) or ((has_moments(claim) or has_labels(claim)) and not is_equation(claim))


def _has_parameters(need: ForAll) -> bool:
    """Whether it constrains a real unknown, or a size that does not end its range."""
    ends = set(walk(*(end for node in walk(need) if isinstance(node, ForAll) for end in (node.first, node.last))))
    return any(
        is_name(node) and not (isinstance(node, Var) and node.kind != "real" and node in ends) for node in walk(need)
    )


def _is_denied(premise: Formula, start: Sketch, claim: Formula) -> bool:
    """Whether the author's own assumptions and definitions seem to leave no room for `premise`."""
    is_bound = start.is_bound(claim) or any(isinstance(n, Use) for n in walk(premise))
    return is_bound and start.adding(premise, claim) is None


def _with_few_events(step: Step, premises: Sequence[Premise]) -> list[Premise]:
    """With no network, each further event doubles the unknowns."""

    def named(root: Formula) -> set[str]:
        return {node.name for node in walk(root) if isinstance(node, events.Outcome) and step.context.network is None}

    known, kept = named(formula(step.claim)), []
    most = max(_MOST_EVENTS, len(known))
    for premise in premises:
        if len(more := known | named(premise.formula)) <= most:
            known = more
            kept.append(premise)
    return kept


def _fits(step: Step, premise: Premise) -> bool:
    """Whether each name means the same in both."""
    with suppress(InputError):
        validate(with_premises(step, [premise])[0])
        return True
    return False


def _trimmed(start: Sketch, claim: Formula, premises: list[Premise]) -> list[Premise]:
    """`premises` without those that the claim does without at the points. The last was needed."""
    for premise in sorted(premises[:-1], key=lambda premise: premise.is_sure):
        rest = [other for other in premises if other is not premise]
        sketch = sketched(start, claim, rest)
        premises = rest if sketch is not None and sketch.holds(claim) else premises
    return premises


def sketched(start: Sketch, claim: Formula, premises: Sequence[Premise]) -> Sketch | None:
    sketch: Sketch | None = start
    for premise in premises:
        sketch = sketch and sketch.adding(premise.formula, claim)
    return sketch

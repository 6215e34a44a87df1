"""Gives each relation of a manuscript its verdict, in the paper's order. docs/verdicts.md has the table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from symvet.argument.accusation import Failure
from symvet.argument.arrays import equal_sizes, misfit, sized, with_sizes
from symvet.argument.context import Record, Surroundings
from symvet.argument.conventions import may_fit
from symvet.argument.inference import Effort, Outcome, Prover, fails, holds, is_too_hard
from symvet.argument.laws import Laws
from symvet.argument.names import (
    has_unknowns,
    is_equation,
    is_name,
    is_rational,
    pieces,
    relation_in,
    shown_names,
    subject,
)
from symvet.argument.optima import Optima
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.argument.support import Judged, supported
from symvet.argument.symmetry import may_hold_if_square
from symvet.argument.twice import defined_twice
from symvet.check.parts import split
from symvet.check.proportions import is_of_a_piece, is_proportion, with_constant
from symvet.check.readings import agreed
from symvet.check.step import check_step
from symvet.document.densities import has_labels
from symvet.document.errors import Place
from symvet.document.formulas import Formula, Relation, conjunction, formula
from symvet.document.matrices import has_matrices
from symvet.document.moments import has_moments
from symvet.document.reading import Reading
from symvet.document.recurrences import is_endless
from symvet.document.shapes import Misfit
from symvet.document.stated import Stated
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Unread
from symvet.document.terms import Number, bare, unsigned
from symvet.document.tree import walk
from symvet.repair.slips import Slip
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import BOUNDED, CHEAP, EVERYTHING, Stage
from symvet.theories.functions.shapes import shapes_in

if TYPE_CHECKING:
    from symvet.argument.densities import Densities

_NEAREST = 3  # lines, whose functions are looked up too
_EXACT = ("=", "!=", "<", "<=", ">", ">=")


def stages_for(stated: Stated) -> tuple[Stage, ...]:
    return EVERYTHING if stated.is_claimed else BOUNDED


class Referee:
    """`slips` has the edit of each near miss."""

    def __init__(self, reading: Reading, record: Record, prover: Prover) -> None:
        self.reading, self.record, self.prover = reading, record, prover
        self.slips: dict[Place, Slip] = {}
        self.laws, self.optima = Laws(record), Optima(record)
        self._is_condition = False
        self._before: Judged | None = None
        self._drawn: set[Premise] = set()  # the false lines that were meant to follow from others
        self._links: list[Stated] = []  # of the chain so far
        self._chains: dict[Premise, list[Stated]] = {}  # the equations that lead up to each false link

    @cached_property
    def _densities(self) -> Densities:
        from symvet.argument.densities import Densities

        return Densities(self.record, self.laws)

    def judge(self, stated: Stated, step: Step | None, overran: bool = False) -> Result | None:
        """None for an inline relation that neither follows nor is a slip. One that `overran` is not tried again."""
        self._is_condition = self.optima.sets_to_zero(stated)
        result = self._verdict(stated, step, overran)
        self.laws.note(stated)
        self.optima.note(stated)
        return result

    def _verdict(self, stated: Stated, step: Step | None, overran: bool) -> Result | None:
        is_aside = stated.step is not None
        before, self._before = self._before if stated.link else None, None
        self._links = [*self._links, stated] if stated.link else [stated]
        if step is None or (is_aside and (stated.cue == "mention" or (stated.is_marked and not stated.link))):
            twice = self._supposed_twice(stated, step) if step is not None and not stated.is_inline else None
            self._keep(stated, twice)
            return None if twice is None else twice.result
        if isinstance(step.claim, Unread) or step.assumed:
            self._keep(stated, None)
            return None if is_aside else check_step(step)
        if overran:
            self._keep(stated, None)
            return None if is_aside else Result(step, Verdict.UNDECIDED, reason="out of time", was_cut_short=True)
        stated = replace(stated, link=0) if stated.link and _is_one_more_bound(step.claim, stated, before) else stated
        claims = (step.claim, *step.alternatives)
        readings = [replace(step, claim=claim, alternatives=()) for claim in claims] if claims[1:] else [step]
        usual, *others = (self._judged(Surroundings(self.record, own, stated), before) for own in readings)
        result = agreed(usual.result, *(_like(other.result, usual.result) for other in others))
        if (result.step.alternatives, result.is_claimed) != (step.alternatives, stated.is_claimed):
            checked = replace(result.step, alternatives=step.alternatives)
            result = replace(result, step=checked, is_claimed=stated.is_claimed)
        self._before = replace(usual, result=result)
        self._keep(stated, self._before)
        is_recalled = stated.cue == "giving" and not stated.link and subject(step.claim) is not None
        is_step = not is_aside or (holds(result) and not is_recalled) or result.verdict == Verdict.REFUTED
        return self._before.result if is_step else None

    def _supposed_twice(self, stated: Stated, step: Step) -> Judged | None:
        """A line after "where" is supposed, and is a slip only if it defines the name of the line before it again."""
        if not isinstance(step.claim, Formula):
            return None
        given = tuple(found for found in step.context.assumptions if found.formula != step.claim)
        around = Surroundings(self.record, replace(step, context=replace(step.context, assumptions=given)), stated)
        if (evidence := defined_twice(around)) is None or not (outcome := self.prover.bare(around.step)).fails:
            return None
        return Failure(around, outcome, None, self.prover, self.reading.has_model).refuted(evidence)

    def _keep(self, stated: Stated, judged: Judged | None) -> None:
        """Enters the line as a premise of later ones."""
        claim, result = stated.formula, judged.result if judged else None
        if judged and judged.evidence and judged.evidence.edit:
            self.slips[stated.place] = judged.evidence.edit.slip
        if (
            claim is None
            or (stated.cue == "mention" and stated.is_inline)
            or any(piece.serial for piece in pieces(claim))
            or (has_matrices(claim) and sized(claim) is None)
        ):
            return
        claim = with_constant(claim)
        if any(isinstance(node, Relation) and node.operator not in _EXACT for node in walk(claim)):
            return  # a rounded link does not compose
        if judged is None or result is None or not (holds(result) or result.verdict == Verdict.REFUTED):
            premise = Premise(stated, claim, is_sure=stated.is_marked)
        elif result.verdict == Verdict.REFUTED:
            premise = Premise(stated, claim, "false")
            if all(isinstance(link.formula, Relation) and is_equation(link.formula) for link in self._links):
                self._chains[premise] = self._links[:-1]
            self._drawn |= {premise} if judged.premises and not stated.link else set()
        elif judged.premises:
            is_sure = result.verdict == Verdict.PROVED
            premise = Premise(stated, claim, "follows", is_sure, tuple(judged.premises), result.tacit)
        else:
            self.record.identities.add(stated.place)
            return
        if stated.general is not None and premise.standing != "false":
            is_sure = stated.is_marked and is_endless(stated.general)
            self.record.premises.add(Premise(replace(stated, formula=stated.general), stated.general, is_sure=is_sure))
        self.record.premises.add(premise)

    def _judged(self, around: Surroundings, before: Judged | None) -> Judged:
        step, stated, claim = around.step, around.stated, around.claim
        if fault := misfit(claim, step.context):
            return self._misfitting(around, before, fault)
        outcome = self._outcome(around)
        if outcome.result is not None and outcome.result.verdict == Verdict.VACUOUS and _is_misread(outcome.result):
            return Judged(Result(step, Verdict.UNDECIDED, reason="as they were read, its hypotheses cannot all hold"))
        if outcome.result is not None and outcome.result.verdict == Verdict.UNREAD and _has_misfit(step):
            reason = "as their names were read, the shapes in its hypotheses do not fit"
            return Judged(Result(step, Verdict.UNDECIDED, reason=reason))
        if outcome.result is not None and outcome.result.verdict in (Verdict.VACUOUS, Verdict.UNREAD):
            return Judged(outcome.result)
        if is_proportion(claim) and holds(outcome.result):
            outcome = self._with_what_varies(around, outcome)
        if outcome.result is not None and holds(outcome.result):
            return supported(outcome.result, outcome.premises, around, self.prover, self.reading.inferred)
        if self._is_condition and has_unknowns(claim) and not (stated.is_claimed or step.is_statement):
            return Judged(Result(step, Verdict.ASSUMED, reason="taken as a first-order condition", inferred=True))
        failure = Failure(around, outcome, before, self.prover, self.reading.has_model)
        if outcome.fails and (around.is_drawn or not (stated.is_marked or (stated.step and stated.cue))):
            if found := failure.out_of_a_false_line():
                return found
            if carried := failure.carried_on(self._drawn, self._chains):
                return supported(*carried, around, self.prover, self.reading.inferred)
            if found := failure.accused():
                return found
        if stated.is_marked:
            return Judged(Result(step, Verdict.ASSUMED, reason="supposed"))
        is_new = not (stated.link or step.is_statement or stated.is_claimed) and around.is_first_value()
        if (is_new or not around.is_drawn) and has_unknowns(claim) and (outcome.fails or subject(claim) is not None):
            return Judged(Result(step, Verdict.ASSUMED, reason="taken as given", inferred=True))
        if outcome.fails and stated.step is None:
            return Judged(failure.gap())
        reason = outcome.result.reason if outcome.result is not None else ""
        reason = reason or "no proof and no counterexample was found"
        was_cut_short = outcome.result is not None and outcome.result.was_cut_short
        return Judged(Result(step, Verdict.UNDECIDED, reason=reason, was_cut_short=was_cut_short))

    def _misfitting(self, around: Surroundings, before: Judged | None, fault: Misfit) -> Judged:
        """A line whose shapes cannot fit has no value at any point. It is a slip if one edit makes it follow."""
        step, stated = around.step, around.stated
        is_doubtful = not stated.letters.doubtful.isdisjoint(walk(fault.part)) or may_fit(fault.part, stated.letters)
        if pieces(fault.part) or has_moments(fault.part) or is_doubtful:
            if around.is_drawn:  # the fault may be in the reading
                return Judged(Result(step, Verdict.UNDECIDED, reason=f"as its names were read, {fault.message}"))
            return Judged(Result(step, Verdict.ASSUMED, reason="taken as given", inferred=not stated.is_marked))
        if equal := equal_sizes(around.claim, step.context):
            wanted = conjunction(own.formula for own in equal)
            said = self.prover.follows(replace(step, claim=wanted), around.lines_about(shown_names(wanted)))
            if said or not stated.is_read():
                return self._with_equal_sizes(around, before, fault, equal, said)
        return self._misfit_accused(around, before, fault) or Judged(Result(step, Verdict.UNREAD, reason=fault.message))

    def _with_equal_sizes(
        self, around: Surroundings, before: Judged | None, fault: Misfit, equal: list[Assumption], said: Outcome | None
    ) -> Judged:
        """Lines have `said` that the sizes are `equal`, or words may have. It is a slip only if it fails then too."""
        step, stated = around.step, around.stated
        context = replace(step.context, assumptions=(*step.context.assumptions, *equal))
        outcome = self._outcome(replace(around, step=replace(step, context=context)))
        if outcome.result is not None and holds(outcome.result) and said:
            premises = [*outcome.premises, *said.premises]
            return supported(outcome.result, premises, around, self.prover, self.reading.inferred)
        square, is_bare = with_sizes(step, equal), not (holds(outcome.result) or outcome.premises)
        is_slip = outcome.fails or (is_bare and square is not step and self.prover.bare(square).fails)
        is_slip = is_slip and not may_hold_if_square(formula(square.claim), stated.letters)
        if is_slip and (found := self._misfit_accused(around, before, fault)):
            return found
        if not (around.is_drawn or holds(outcome.result)):
            return Judged(Result(step, Verdict.ASSUMED, reason="taken as given", inferred=not stated.is_marked))
        needed = " and ".join(own.name for own in equal) + ", which no formula says" * (not said)
        reason = f"it {'holds' if holds(outcome.result) else 'has a meaning'} if {needed}"
        return Judged(Result(step, Verdict.UNDECIDED, reason=reason))

    def _misfit_accused(self, around: Surroundings, before: Judged | None, fault: Misfit) -> Judged | None:
        step, stated = around.step, around.stated
        start = Outcome(None, [], Sketch.of(split(around.claim, step.context)[0]), fails=True)
        for line in around.lines() if not stated.is_marked else ():
            if (wider := start.sketch.adding(line.formula, line.formula)) not in (None, start.sketch):
                start = replace(start, premises=[*start.premises, line], sketch=wider)
        failure = Failure(around, start, before, self.prover, self.reading.has_model, fault.message)
        return failure.out_of_a_false_line() or (failure.accused() if stated.cue != "mention" else None)

    def _with_what_varies(self, around: Surroundings, outcome: Outcome) -> Outcome:
        """A name that seems to cancel in a proportion may vary by an earlier equation, so those are put in."""
        lines = [line for line in around.lines_about(shown_names(around.claim)) if line not in outcome.premises]
        equations = [line for line in lines if is_equation(line.formula) and not is_of_a_piece(line.formula)]
        if not equations:
            return outcome
        result = self.prover.under(around.step, [*outcome.premises, *equations])[0]
        return outcome if holds(result) else replace(outcome, result=replace(result, verdict=Verdict.UNDECIDED))

    def _outcome(self, around: Surroundings) -> Outcome:
        """The searches that run until the time is up are kept for a display that nothing else has settled."""
        step, stated = around.step, around.stated
        outcome = self.prover.bare(step, stages_for(stated))
        if outcome.result is not None and outcome.result.verdict not in (Verdict.REFUTED, Verdict.UNDECIDED):
            return outcome
        if (around.is_drawn or stated.step is None) and (stated.link or not stated.is_marked):
            outcome = self._derived(around, outcome)
        if holds(outcome.result) or outcome.fails or stated.step is not None or pieces(around.claim):
            return outcome
        if has_moments(around.claim):
            return outcome
        if outcome.result is not None and outcome.result.was_cut_short:
            return outcome
        own = split(around.claim, step.context)[0].assumptions
        is_likely = Sketch.of(replace(step.context, assumptions=own)).defining(around.claim).holds(around.claim)
        is_likely = is_likely and not is_too_hard(outcome.result)
        if not (is_likely or is_rational(around.claim, *(found.formula for found in own))):
            return outcome
        last = self.prover.bare(step, EVERYTHING)
        return last if holds(last.result) or not outcome.premises else outcome

    def _implied(self, around: Surroundings, near: list[Premise]) -> Iterator[list[Premise]]:
        for conditions in self.optima.premises(around):
            yield [*conditions, *next(self.laws.consequences(around, conditions), ())]
        if has_labels(around.claim):
            for more in self._densities.consequences(around, near):
                yield [*more, *next(self.laws.consequences(around, [*more, *near]), ())]
        is_opaque = bool(pieces(around.claim))
        yield from self.laws.consequences(around, [line for line in near if is_opaque or self.optima.has(line)])

    def _derived(self, around: Surroundings, bare: Outcome) -> Outcome:
        """From the lines as they stand, then with what those that hold on a range imply, then with shapes."""
        step, lines = around.step, around.lines()
        outcome = plain = self.prover.derive(step, lines, bare)
        for more in () if holds(plain.result) else self._implied(around, lines[:_NEAREST]):
            names = shown_names(around.claim).union(*(premise.names for premise in more))
            others = (line for line in (*lines, *around.lines_about(names)) if not self.optima.is_put_aside(line, more))
            found = self.prover.derive(step, list(dict.fromkeys((*more, *others))), bare)
            stuck = [line for line in found.unsketched if line in lines[:_NEAREST] and self.optima.has(line)]
            if stuck and outcome is plain and is_equation(around.claim) and not holds(found.result):
                premises = list(dict.fromkeys((*more, *stuck)))  # the sketch cannot solve every first-order condition
                result, used = self.prover.under(step, premises, Effort(CHEAP, is_long_shot=True, wants_point=False))
                found = Outcome(result, used, found.sketch) if holds(result) else found
            outcome = found if outcome is plain or holds(found.result) else outcome
            if holds(found.result):
                break
        formulas = around.claim, *(premise.formula for premise in outcome.premises)
        if holds(outcome.result) or not pieces(*formulas):
            return outcome
        shapes = self.laws.shapes(around, *formulas)
        if shapes or any(shapes_in(found.formula) for found in split(around.claim, step.context)[0].assumptions):
            near = outcome.premises or around.lines_about(shown_names(around.claim))
            premises = [*islice((line for line in near if not shapes_in(line.formula)), 2 * _NEAREST), *shapes]
            result, used = self.prover.under(step, premises)
            return Outcome(result, used, outcome.sketch) if holds(result) else replace(outcome, shapes=shapes)
        return outcome


def _has_misfit(step: Step) -> bool:
    return has_matrices(*step.formulas) and sized(*step.formulas) is None


def _is_misread(vacuous: Result) -> bool:
    """Whether the assumptions that clash have a piece that was not understood, which may differ from place to place."""
    clashing = [found.formula for found in vacuous.step.context.assumptions if found.name in vacuous.uses]
    return bool(pieces(*clashing)) or has_moments(*clashing)


def _like(other: Result, usual: Result) -> Result:
    """Two readings agree if both fail, whatever is made of that."""
    is_failing = all(fails(found) or found.verdict == Verdict.ASSUMED for found in (other, usual))
    return replace(other, verdict=usual.verdict) if is_failing else other


def _is_one_more_bound(claim: Formula, stated: Stated, before: Judged | None) -> bool:
    """Whether a later link only goes on with a list of conditions, as in 0 < x < 1 or a = b = 0."""
    relation, last = relation_in(claim), before.result if before else None
    if relation is None or stated.cue in ("hence", "algebra") or (holds(last) and is_equation(claim)):
        return False
    ends = [bare(unsigned(side)) for side in (relation.left, relation.right)]
    if all(isinstance(end, Number) or (is_name(end) and not pieces(end)) for end in ends):
        return has_unknowns(claim)
    if is_equation(claim) or (last is not None and is_equation(formula(last.step.claim))):
        return False
    return stated.is_inline or (last is not None and last.verdict == Verdict.ASSUMED and stated.cue == "giving")

"""What becomes of a relation that fails at a point: it carries a slip on, is a slip itself, or is a gap."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symvet.argument.context import Surroundings
from symvet.argument.conventions import moves_a_fixed_letter
from symvet.argument.customs import may_be_a_determinant
from symvet.argument.edits import NUMERIC
from symvet.argument.evidence import VALUED, Evidence, Inquest, may_be_rounded
from symvet.argument.inference import Outcome, Prover, holds, with_premises
from symvet.argument.names import has_unknowns, pieces, relation_in, subject
from symvet.argument.neighbours import outvoted
from symvet.argument.point import Against
from symvet.argument.premises import Premise
from symvet.argument.presumptions import may_be_explained
from symvet.argument.remedies import independences
from symvet.argument.support import Judged
from symvet.argument.twice import defined_twice
from symvet.check.examples import Examples
from symvet.check.parts import split
from symvet.check.trial import Trial
from symvet.document.densities import has_labels
from symvet.document.derivatives import is_derivative, origin
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Logic, Relation, formula
from symvet.document.measures import unread
from symvet.document.moments import has_moments
from symvet.document.paths import replaced
from symvet.document.stated import Stated
from symvet.document.steps import Step
from symvet.document.terms import Opaque, bare
from symvet.document.tree import swapped, walk
from symvet.repair.slips import Slip
from symvet.results.evidence import Point, Sides
from symvet.results.remedy import Remedy
from symvet.results.result import FROM_A_FALSE_LINE, Result
from symvet.results.verdict import Verdict

_FOR_A_FUNCTION = 2.0  # seconds
_MOST_FALSE_LINES = 2  # that a line may carry on


@dataclass
class Failure:
    """`before` is the verdict on the link before it in its chain. Directives go in a model file if `in_model`.

    A line that has a `misfit` of shapes fails at no point, so only a near miss accuses it.
    """

    around: Surroundings
    outcome: Outcome
    before: Judged | None
    prover: Prover
    in_model: bool
    misfit: str = ""

    def __post_init__(self) -> None:
        self.step, self.stated, self.claim = self.around.step, self.around.stated, self.around.claim

    def out_of_a_false_line(self) -> Judged | None:
        """It would follow if its left side were right, so it is the other link that one false line breaks."""
        before, claim = self.before, self.claim
        if before is None or before.result.verdict != Verdict.REFUTED or not isinstance(claim, Relation):
            return None
        edit = before.evidence.edit if before.evidence else None
        true = relation_in(edit.mended if edit else formula(before.result.step.claim))
        if true is None or true.operator != "=" or (edit is not None and edit.side != 1):
            return None
        mended = claim.rebuilt(true.right if edit else true.left, claim.right)
        premises = list(dict.fromkeys((*self.outcome.premises, *before.premises)))
        found = self.prover.follows(replace(self.step, claim=mended), premises)
        return self.refuted(Evidence(FROM_A_FALSE_LINE, found.premises)) if found else None

    def carried_on(
        self, drawn: Collection[Premise], chains: Mapping[Premise, Sequence[Stated]]
    ) -> tuple[Result, list[Premise]] | None:
        """Its proof from a false line. One that was `drawn` from earlier lines may stand in for them.

        `chains` has the equations that lead up to a false link.
        """
        for false in () if self.stated.is_claimed else self.around.false_lines()[:_MOST_FALSE_LINES]:
            own, links = self.outcome.premises, chains.get(false, ())
            attempts = [(found, own, list[Stated]()) for found in _rewritten(self.claim, false.formula)]
            attempts += [(self.claim, [false, *own], [])] * (false in drawn)
            if links and isinstance(first := links[0].formula, Relation) and isinstance(false.formula, Relation):
                whole = Relation(first.left, "=", false.formula.right)
                attempts += ((found, own, list(links)) for found in _rewritten(self.claim, whole))
            for claim, premises, through in attempts:
                found = self.prover.follows(replace(self.step, claim=claim), premises)
                if found is not None and found.result is not None:
                    passed = filter(None, (self.around.record.premises.at.get(link.place) for link in through))
                    used = list(dict.fromkeys((false, *passed, *found.premises)))
                    return replace(found.result, step=with_premises(self.step, used)[0]), used
        return None

    def accused(self) -> Judged | None:
        before = self.before.result if self.before else None
        sides = (1,) if before is not None and (holds(before) or before.verdict == Verdict.REFUTED) else (1, 0)
        if self.misfit:
            miss = Inquest(self.around, self.outcome, self.prover, (1, 0)).near_miss(lambda: False)
            return self.refuted(replace(miss, why=f"{self.misfit}, and {miss.why}")) if miss else None
        evidence = Inquest(self.around, self.outcome, self.prover, sides).evidence(lambda: self._remedy is not None)
        evidence = evidence or self._in_the_conclusion() or outvoted(self.around, self.prover)
        evidence = evidence or defined_twice(self.around)
        if evidence is None and has_labels(self.claim):
            from symvet.argument.mislaid import mislaid

            evidence = mislaid(self.around, self.outcome, self.prover)
        if evidence is None or (self.stated.is_marked and evidence.edit is None and has_unknowns(self.claim)):
            return None
        return self.refuted(evidence)

    def _in_the_conclusion(self) -> Evidence | None:
        """After "implies" or "iff", the second row is judged as a line that is drawn from the first."""
        claim = self.claim
        if not isinstance(claim, Logic) or claim.connective not in ("implies", "iff"):
            return None
        stated = replace(self.stated, link=0, cue="mention" if self.stated.cue == "mention" else "hence")
        step, start = replace(self.step, claim=claim.parts[1]), Premise(stated, claim.parts[0])
        outcome = self.prover.derive(step, [start, *self.outcome.premises], self.prover.bare(step))
        inquest = Inquest(Surroundings(self.around.record, step, stated), outcome, self.prover, (1, 0))
        found = inquest.near_miss(lambda: False) if outcome.fails and stated.cue == "hence" else None
        if found is None or found.edit is None:
            return None
        slip = Slip(found.edit.slip.cost, tuple(((1, *path), new) for path, new in found.edit.slip.changes))
        edit = replace(found.edit, side=1, slip=slip, mended=replaced(claim, slip.changes))
        return Evidence(found.why, [premise for premise in found.premises if premise is not start], edit)

    def gap(self) -> Result:
        """Only a near miss may give values to opaque pieces, so a gap that has one has no point."""
        outcome, result = self.outcome, Result(self.step, Verdict.UNDECIDED, is_gap=True)
        if unknown := list(unread(self.claim)):
            return replace(result, reason=f"it does not follow unless more is known of {unknown[0]}")
        against = Against(self.step, self.stated, outcome, self.prover)
        if not pieces(*(premise.formula for premise in outcome.premises)) and (found := against.gap()) is not None:
            result = replace(result, counterexample=found.counterexample, sides=found.sides)
        return replace(result, reason="it does not follow from the lines before it", remedy=self._remedy)

    def refuted(self, evidence: Evidence) -> Judged | None:
        """None unless there is a point where the step is false and all of its context holds."""
        if moves_a_fixed_letter(self.claim, (premise.formula for premise in evidence.premises)):
            return None
        is_sign = evidence.edit is not None and evidence.edit.kind == "sign"
        if may_be_explained(self.around, evidence):
            return None
        if not self.stated.is_claimed and may_be_a_determinant(self.claim, is_sign):
            return None
        if self.misfit:
            result = Result(with_premises(self.step, evidence.premises)[0], Verdict.REFUTED, evidence=evidence.why)
            return Judged(result, evidence.premises, evidence)
        formulas = self.claim, *(premise.formula for premise in evidence.premises)
        is_numeric = evidence.why == FROM_A_FALSE_LINE or (evidence.edit is not None and evidence.edit.kind in NUMERIC)
        against = Against(self.step, self.stated, self.outcome, self.prover, evidence.premises)
        if (found := against.slip()) is None:
            return None
        if has_moments(*formulas) and not (found.checked_by or is_numeric):
            return None  # only a table gives no values to subscripts and pieces
        if not (self.stated.is_claimed or is_sign) and may_be_rounded(found.sides, self.stated.link, *formulas):
            return None
        step, remedy = with_premises(self.step, evidence.premises)[0], None if evidence.edit else self._remedy
        point, sides = self._named(step, found) or (found.counterexample, found.sides)
        is_a_table = has_labels(self.claim) and found.checked_by and not has_moments(self.claim)
        why = evidence.why.removesuffix(VALUED) if is_a_table or against.valued else evidence.why
        why += VALUED * bool(against.valued and why != FROM_A_FALSE_LINE)
        result = Result(step, Verdict.REFUTED, "kernel", point, sides, evidence=why)
        return Judged(replace(result, remedy=remedy, rounded=found.rounded), evidence.premises, evidence)

    def _named(self, step: Step, found: Result) -> tuple[Point, Sides | None] | None:
        """Where functions are differentiated, a few of their values say little, so concrete ones are sought."""
        context = with_premises(step, self.outcome.shapes)[0].context
        nodes = walk(self.claim, *(assumption.formula for assumption in context.assumptions))
        if found.counterexample is None or not any(
            is_derivative(n) or (isinstance(n, Opaque) and origin(n)[1]) for n in nodes
        ):
            return None
        trial = Trial(self.claim, split(self.claim, context)[0], time.monotonic() + _FOR_A_FUNCTION)
        values = (subject(assumption.formula) for assumption in context.assumptions)
        slopes = [origin(value) for value in values if isinstance(value, Opaque)]
        given = {name for name, places in slopes if places}  # the paper has a formula for these
        with suppress(InputError):
            return Examples(trial, given).named(found.counterexample)
        return None

    @cached_property
    def _remedy(self) -> Remedy | None:
        found = independences(self.step, self.prover)
        return Remedy(independences=found, in_model=self.in_model) if found else None


def _rewritten(claim: Formula, false: Formula) -> Iterator[Formula]:
    """`claim` with one side of a false equation written as the other."""
    if isinstance(false, Relation) and false.operator == "=":
        ends = bare(false.left), bare(false.right)
        found = (swapped(claim, {old: new}) for old, new in (ends, ends[::-1]) if has_unknowns(old))
        yield from (other for other in found if other != claim)

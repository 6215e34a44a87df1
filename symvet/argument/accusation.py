"""What becomes of a relation that fails at a point: it carries a slip on, is a slip itself, or is a gap."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symvet.argument.context import Surroundings
from symvet.argument.conventions import moves_a_fixed_letter
from symvet.argument.edits import NUMERIC, Edit
from symvet.argument.evidence import VALUED, Evidence, Inquest, may_be_rounded
from symvet.argument.inference import Effort, Outcome, Prover, fails, holds, sketched, with_premises
from symvet.argument.matching import meeting
from symvet.argument.names import has_unknowns, is_name, is_rational, pieces, relation_in, subject
from symvet.argument.neighbours import outvoted
from symvet.argument.premises import Premise
from symvet.argument.presumptions import may_be_explained
from symvet.argument.recall import Sketch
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
from symvet.document.matrices import has_matrices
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
from symvet.run.jobs import CHEAP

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
        found = None if pieces(*(premise.formula for premise in outcome.premises)) else self._point(None)
        if found is not None and (found.verdict == Verdict.REFUTED or not has_moments(self.claim)):
            result = replace(result, counterexample=found.counterexample, sides=found.sides)
        return replace(result, reason="it does not follow from the lines before it", remedy=self._remedy)

    def refuted(self, evidence: Evidence) -> Judged | None:
        """None unless there is a point where the step is false and all of its context holds."""
        if moves_a_fixed_letter(self.claim, (premise.formula for premise in evidence.premises)):
            return None
        if may_be_explained(self.around, evidence):
            return None
        if self.misfit:
            result = Result(with_premises(self.step, evidence.premises)[0], Verdict.REFUTED, evidence=evidence.why)
            return Judged(result, evidence.premises, evidence)
        if (found := self._point(evidence)) is None:
            return None
        formulas = self.claim, *(premise.formula for premise in evidence.premises)
        is_numeric = evidence.why == FROM_A_FALSE_LINE or (evidence.edit is not None and evidence.edit.kind in NUMERIC)
        if has_moments(*formulas) and found.verdict != Verdict.REFUTED and not is_numeric:
            return None  # its moments may be those of no distribution
        is_sign = evidence.edit is not None and evidence.edit.kind == "sign"
        if not (self.stated.is_claimed or is_sign) and may_be_rounded(found.sides, self.stated.link, *formulas):
            return None
        step, remedy = with_premises(self.step, evidence.premises)[0], None if evidence.edit else self._remedy
        point, sides = self._named(step, found) or (found.counterexample, found.sides)
        is_a_table = has_labels(self.claim) and found.checked_by and not has_moments(self.claim)
        why = evidence.why.removesuffix(VALUED) if is_a_table else evidence.why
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

    def _point(self, evidence: Evidence | None) -> Result | None:
        """The prover's point is the plainer, but may be slow to come. Only an accusation waits for it.

        A line that only speaks of opaque pieces is left to the sketch, which has given them values that meet it.
        Beside a near miss that rests on numbers alone, a line with matrices or moments counts as one of those.
        """
        outcome, found = self.outcome, self.outcome.result
        needed = evidence.premises if evidence else ()
        is_apart = bool(evidence and evidence.edit) and not has_matrices(self.claim, *(line.formula for line in needed))

        def is_aside(line: Premise) -> bool:
            is_foreign = has_matrices(line.formula) or (has_moments(line.formula) and not has_moments(self.claim))
            is_met = not needed or line in outcome.premises
            return bool(pieces(line.formula)) or (is_apart and is_foreign and is_met)

        premises = [p for p in (*outcome.premises, *outcome.unsketched) if p in needed or not is_aside(p)]
        if evidence and evidence.edit and evidence.edit.kind in NUMERIC and has_moments(self.claim):
            is_seen = outcome.sketch.holds(self.claim) is False  # then the sketch has met the others
            premises = [p for p in premises if p in needed or not is_seen or p in outcome.unsketched]
        premises += (shape for shape in outcome.shapes if evidence and shape not in premises)
        if premises or not fails(found):
            is_quick = is_rational(self.claim, *(premise.formula for premise in premises))
            effort = Effort() if evidence else Effort(CHEAP, is_long_shot=True)
            found = self.prover.under(self.step, premises, effort)[0] if evidence or is_quick else None
        if found is not None and fails(found) and found.counterexample is not None:
            return found
        unmet = [line.formula for line in outcome.unsketched if not is_aside(line)]
        is_whole = not holds(found) and not unmet
        point = outcome.sketch.counterexample(self.claim) if is_whole else None
        if unmet and evidence and evidence.edit and not holds(found):
            point = self._special_point(unmet)
        if is_whole and point is None and evidence and outcome.sketch.holds(self.claim) is False:
            plainer = sketched(Sketch.of(self.step.context).defining(self.claim), self.claim, premises)
            point = plainer.counterexample(self.claim) if plainer else None
            if point is None and evidence.edit and evidence.edit.kind in NUMERIC and has_moments(self.claim):
                point = self._among_raw_moments(evidence.edit, premises)
        return point and Result(self.step, Verdict.REFUTED, counterexample=point[0], sides=point[1])

    def _special_point(self, unmet: Sequence[Formula]) -> tuple[Point, Sides | None] | None:
        """One that meets the lines which the sketch could not, but for rules that are quoted in other matrices."""
        formulas = [self.claim, *unmet, *(line.formula for line in self.outcome.premises)]
        formulas += (found.formula for found in self.step.context.assumptions)

        def is_quoted(line: Formula) -> bool:
            own = {node for node in walk(line) if is_name(node) and getattr(node, "kind", None) != "size"}
            return has_matrices(line) and bool(own) and own.isdisjoint(walk(*(f for f in formulas if f is not line)))

        own = [line for line in unmet if not is_quoted(line)]
        sketch = meeting(self.outcome.sketch, own, self.claim)
        if sketch is None:  # the other lines may have been solved for the very names that these need
            start = Sketch.of(self.step.context).defining(self.claim)
            sketch = meeting(start, own, self.claim)
            sketch = sketch and sketched(sketch, self.claim, self.outcome.premises)
        return sketch.counterexample(self.claim) if sketch else None

    def _among_raw_moments(self, edit: Edit, premises: Sequence[Premise]) -> tuple[Point, Sides | None] | None:
        """The mended equation follows, so its mended side gives the other side its value, whatever the moments are."""
        from symvet.argument.moments import as_unknowns

        if not isinstance(self.claim, Relation) or self.claim.operator != "=" or edit.side is None:
            return None
        claim = as_unknowns(replaced(self.claim, (((1 - edit.side,), edit.mended.children[edit.side]),)))
        sketch = sketched(Sketch.of(split(self.claim, self.step.context)[0]).defining(claim), claim, premises)
        found = sketch.counterexample(claim) if sketch else None
        return found and (found[0], found[1] and replace(found[1], relation=self.claim))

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

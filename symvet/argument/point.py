"""The point against a step: one at which it is false, and every line that can bear on it holds.

Its moments are those of some distribution. No line can bear on a step whose denial is proved. One line is taken on
trust: that which the sketch cannot solve, and which some value of an opaque piece would meet. The finding says so.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from symvet.argument.bearing import bearing, has_a_free_piece, is_custom
from symvet.argument.inference import GLANCE, USUAL, Effort, Outcome, Prover, fails, holds, with_premises
from symvet.argument.matching import meeting
from symvet.argument.names import has_unknowns, is_rational, pieces, relation_in, subject
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.argument.understood import entries
from symvet.check.parts import split
from symvet.document.formulas import Formula, Logic, Relation, conjunction, conjuncts, formula
from symvet.document.latex import latex
from symvet.document.matrices import has_matrices
from symvet.document.moments import has_moments
from symvet.document.stated import Stated
from symvet.document.steps import Step
from symvet.document.terms import Bind, Opaque, Var
from symvet.document.tree import walk
from symvet.results.evidence import Point, Sides
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import CHEAP


@dataclass
class Against:
    """The search for it, where `outcome` says that the step fails. The evidence uses the lines that are `needed`."""

    step: Step
    stated: Stated
    outcome: Outcome
    prover: Prover
    needed: Sequence[Premise] = ()

    def slip(self) -> Result | None:
        lines = self._bearing([line for line in self._context if line not in self.valued])
        readable = [line for line in lines if not pieces(line.formula)]
        if readable != lines and not set(readable) <= set(self.outcome.premises):  # of two that clash, the later wins
            kept = self.prover.under(replace(self.step, claim=Logic("or", ())), readable)[1]
            lines = [line for line in lines if line in kept or line not in readable]
        if (found := self._among(lines)) is not None:
            return found
        later = [line for line in lines if not self._is_a_spent_value(line)]
        if later != lines and (found := self._among(later)) is not None:
            return found
        denial = replace(self.step, claim=Logic("not", (formula(self.step.claim),)))
        easy = [p for p in self.outcome.premises if not any(isinstance(n, Bind | Opaque) for n in walk(p.formula))]
        result, used = self.prover.under(denial, [p for p in self._context if p in (*easy, *self.needed)], GLANCE)
        return self._among(used) if holds(result) and used != lines else None

    def _is_a_spent_value(self, line: Premise) -> bool:
        """Whether another section gave a name a number in passing, for which the lines since then leave no room."""
        said, relation = line.stated, line.formula
        is_a_value = (
            isinstance(relation, Relation) and subject(relation) is not None and not has_unknowns(relation.right)
        )
        is_in_passing = said.is_inline and not said.is_marked and said.section != self.stated.section
        return is_a_value and is_in_passing and line in self.outcome.unsketched and line not in self.needed

    def gap(self) -> Result | None:
        """It accuses nobody, so nothing slow is tried."""
        lines = self._bearing(self._context)
        formulas = self._with(lines).formulas
        if is_rational(*formulas) or (not lines and fails(self.outcome.result)):
            return self._by_prover(lines, Effort(CHEAP, is_long_shot=True))
        is_met = not has_moments(*formulas) and set(lines).isdisjoint(self.outcome.unsketched)
        return self._on(self.outcome.sketch, *formulas) if is_met else None

    @cached_property
    def valued(self) -> list[Premise]:
        """The lines that are left to an opaque piece. None is a condition such as `int f = 1`."""
        lines = self._bearing(self._context)
        met = [line.formula for line in lines if line in (*self.outcome.premises, *self.needed)]
        tying = [own for own in met if not has_a_free_piece(own, [p.formula for p in lines if p.formula != own])]
        free = [line for line in lines if line.formula not in met and has_a_free_piece(line.formula, tying)]
        return [line for line in free if all(map(has_unknowns, cast(Formula, relation_in(line.formula)).children))]

    @cached_property
    def _context(self) -> list[Premise]:
        """Without what custom says of a piece, or the other lines seem to."""
        outcome = self.outcome
        lines = dict.fromkeys((*outcome.premises, *outcome.unsketched, *outcome.others, *outcome.shapes))
        seen = (line for line in outcome.others if pieces(line.formula) and outcome.sketch.holds(line.formula))
        idle = {*filter(is_custom, lines), *seen} - {*self.needed, *outcome.shapes}
        return [line for line in lines if line not in idle]

    def _bearing(self, lines: Sequence[Premise]) -> list[Premise]:
        """Arithmetic that the sketch has met is kept, so that its terms are defined at the point."""
        plain = (line for line in self.outcome.premises if not (pieces(line.formula) or has_matrices(line.formula)))
        return bearing(self.step, lines, [line for line in plain if not has_moments(line.formula)])

    def _with(self, lines: Sequence[Premise]) -> Step:
        step = with_premises(self.step, lines)[0]
        return replace(step, context=split(formula(step.claim), step.context)[0])

    def _among(self, lines: Sequence[Premise]) -> Result | None:
        """The prover's point is the plainer, but it is slow to find one for lines with opaque pieces."""
        ways = self._by_prover, self._by_sketch
        is_slow = pieces(*(line.formula for line in lines)) and not self.outcome.shapes
        found = (way(lines) for way in (ways[::-1] if is_slow else ways))
        return next((result for result in found if result is not None), None)

    def _by_prover(self, lines: Sequence[Premise], effort: Effort = USUAL) -> Result | None:
        """The point of a gap gives values to its pieces, and would give any to its moments."""
        result = self.prover.under(self.step, lines, effort)[0]
        is_real = result.verdict == Verdict.REFUTED or (result.is_gap and not has_moments(*self._with(lines).formulas))
        return result if is_real and result.counterexample is not None else None

    def _by_sketch(self, lines: Sequence[Premise]) -> Result | None:
        """The values at a few outcomes may have to be roots, which are left to the prover."""
        from symvet.argument.outcomes import on_outcomes

        step = self._with(lines)
        if (plain := on_outcomes(step) if has_moments(*step.formulas) else step) is None:
            return None
        found = (self._on(sketch, *plain.formulas) for sketch in self._sketches(*plain.formulas) if sketch)
        result = next((result for result in found if result is not None), None)
        if result is None and plain is not step and fails(solved := self.prover.check(plain)):
            return self._result(plain.formulas, solved.counterexample, solved.sides)
        return result

    def _sketches(self, claim: Formula, *given: Formula) -> Iterator[Sketch | None]:
        """The lines that come first may be solved for the very names that the hard ones need, so orders are tried."""
        met = self._with(self.outcome.premises).formulas
        if not has_moments(*met) and claim == self.step.claim:
            yield meeting(self.outcome.sketch, [line for line in given if line not in met], claim)
        own = tuple(found for found in self.step.context.assumptions if found.formula in given)
        start = Sketch.of(replace(self.step.context, assumptions=own)).defining(claim)
        parts = [part for line in given if line not in self.step.formulas for part in conjuncts(line)]
        yield meeting(start, parts, claim)
        linked = entries(conjunction(parts), self.stated.letters.entries)
        yield meeting(start, [*linked, *parts[::-1]], claim)

    def _on(self, sketch: Sketch, claim: Formula, *given: Formula) -> Result | None:
        found = sketch.counterexample(claim, *given)
        return found and self._result((claim, *given), *found)

    def _result(self, formulas: Sequence[Formula], point: Point | None, sides: Sides | None) -> Result | None:
        """In the terms of the step, for a point against the first of `formulas`."""
        if point is None:
            return None
        claim = formulas[0]
        if claim != self.step.claim:  # a finding shows only the letters that its line has, and any piece
            made = set(walk(*formulas)) - set(walk(*self.step.formulas))
            terms = {u: Opaque(latex(own)) for u, own in point.terms.items() if isinstance(own, Var) and own in made}
            point = replace(point, terms={**point.terms, **terms})
        sides = replace(sides, relation=formula(self.step.claim)) if sides and sides.relation == claim else sides
        return Result(self.step, Verdict.REFUTED, counterexample=point, sides=sides)

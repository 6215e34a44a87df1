"""Says when a slip can be told: once no step that is still to be judged could change its finding or its repair.

Those are the steps of its chain and of its line in the source, and all that use a definition that it uses. A fault
for want of an assumption is told together with the later ones of the same cause, so it waits for the end.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from symvet.document.errors import Place
from symvet.document.formulas import Formula
from symvet.document.stated import Stated
from symvet.document.steps import Step
from symvet.document.structure import Chain
from symvet.document.terms import Definition
from symvet.document.tree import walk
from symvet.results.result import Report, Result, TheoremResult
from symvet.results.verdict import Verdict


class Telling:
    """`results` grows as the relations are judged `in_turn`. `told` has the steps of the slips that were ripe."""

    def __init__(self, in_turn: Sequence[Stated], steps: Mapping[Place, Step], results: Mapping[Place, Result]) -> None:
        self._in_turn, self._steps, self._results = in_turn, steps, results
        self._turns = {stated.place: turn for turn, stated in enumerate(in_turn)}
        self._waiting: dict[int, list[Place]] = defaultdict(list)
        self.told: set[Place] = set()

    def ripe(self, turn: int) -> Iterator[set[Place]]:
        """Each slip that the relation of this turn has made final, with the steps that bear on it."""
        place = self._in_turn[turn].place
        for slip in (*self._waiting.pop(turn, ()), *[place] * self._is_refuted(place)):
            group = self._group(slip)
            if (last := max(map(self._turns.__getitem__, group))) > turn:
                self._waiting[last].append(slip)
            elif slip not in self.told and not any(map(self._waits_for_the_end, group)):
                group -= self.told
                self.told |= group
                yield group

    def _is_refuted(self, place: Place) -> bool:
        return place in self._results and self._results[place].verdict == Verdict.REFUTED

    def _waits_for_the_end(self, place: Place) -> bool:
        result = self._results.get(place)
        is_shared = (
            result is not None and result.is_fault and (result.remedy is not None or not self._is_refuted(place))
        )
        return is_shared or self._steps[place].is_statement

    def _group(self, slip: Place) -> set[Place]:
        group, followed, pending = {slip}, set[Hashable](), [slip]
        while pending:
            place = pending.pop()
            for tie in self._ties[place]:
                if tie not in followed and (self._is_refuted(place) or not isinstance(tie, Definition)):
                    followed.add(tie)
                    pending += (other for other in self._tied[tie] if other not in group)
                    group.update(self._tied[tie])
        return group

    @cached_property
    def _ties(self) -> dict[Place, list[Hashable]]:
        """What each step may share with another."""
        ties: dict[Place, list[Hashable]] = {}
        start = None
        for stated in self._in_turn:
            start = start if stated.link else stated.place
            if step := self._steps.get(stated.place):
                ties[stated.place] = [start, (stated.place.file, stated.place.line), *_shared(step)]
        return ties

    @cached_property
    def _tied(self) -> dict[Hashable, list[Place]]:
        tied = defaultdict(list)
        for place, ties in self._ties.items():
            for tie in ties:
                tied[tie].append(place)
        return tied


def _shared(step: Step) -> Iterator[Hashable]:
    first = step.block
    while isinstance(first, Chain) and first.resumes is not None:
        first = first.resumes
    yield from [id(first)] * isinstance(first, Chain)
    claims = [step.claim] if isinstance(step.claim, Formula) else []
    nodes = walk(*claims, *(found.formula for found in step.context.assumptions))
    yield from [node for node in nodes if isinstance(node, Definition)]


def restricted(report: Report, places: Collection[Place]) -> Report:
    """With only the steps at `places`, and the false lines that break those."""
    theorems = []
    for theorem in report.theorems:
        if results := tuple(result for result in theorem.results if result.step.place in places):
            ids = {result.step.id for result in results}
            lines = tuple(line for line in theorem.false_lines if ids.issuperset(line.steps))
            theorems.append(replace(theorem, results=results, false_lines=lines))
    return replace(report, theorems=tuple(theorems))


def merged(report: Report, told: Sequence[Report]) -> Report:
    """`report`, with the steps and false lines that were `told` just as they were."""
    by_name: dict[str, list[TheoremResult]] = defaultdict(list)
    for theorem in (theorem for own in told for theorem in own.theorems):
        by_name[theorem.theorem.name].append(theorem)

    def whole(theorem: TheoremResult) -> TheoremResult:
        parts = by_name[theorem.theorem.name]
        early = {result.step.id: result for part in parts for result in part.results}
        order = {result.step.id: at for at, result in enumerate(theorem.results)}
        lines = [line for line in theorem.false_lines if early.keys().isdisjoint(line.steps)]
        lines += (line for part in parts for line in part.false_lines)
        results = tuple(early.get(result.step.id, result) for result in theorem.results)
        return replace(
            theorem, results=results, false_lines=tuple(sorted(lines, key=lambda line: order[line.steps[0]]))
        )

    theorems = tuple(whole(theorem) if theorem.theorem.name in by_name else theorem for theorem in report.theorems)
    return replace(
        report, theorems=theorems, unsearched=(*(s for own in told for s in own.unsearched), *report.unsearched)
    )

"""Puts repairs into a report, and moves the blame to what they change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from symvet.repair.paper import Mended
from symvet.results.result import FalseLine, Report, TheoremResult


def blamed(report: Report, mended: Iterable[Mended], unsearched: Sequence[int]) -> Report:
    by_step = {step: found for found in mended for step in found.steps}
    theorems, start = [], 0
    for theorem in report.theorems:
        own = {at: by_step[start + at] for at in range(len(theorem.results)) if start + at in by_step}
        theorems.append(_theorem(theorem, own) if own else theorem)
        start += len(theorem.results)
    results = report.results
    return replace(report, theorems=tuple(theorems), unsearched=tuple(results[at].step.id for at in unsearched))


def _theorem(theorem: TheoremResult, mended: Mapping[int, Mended]) -> TheoremResult:
    results = list(theorem.results)
    for at, found in mended.items():
        results[at] = replace(results[at], repairs=found.repairs, blamed=found.repairs[0].place)
    settled = {results[at].step.id for at in mended}
    lines = [replace(line, steps=tuple(s for s in line.steps if s not in settled)) for line in theorem.false_lines]
    for at, found in mended.items():
        steps = tuple(results[other].step.id for other, same in mended.items() if same is found)
        if (line := found.suspect.line) is not None and steps[0] == results[at].step.id:
            known = (old.comparison for old in theorem.false_lines if old.line == line)
            comparison = theorem.results[at] if found.is_left else next(known, theorem.results[at])
            lines.append(FalseLine(theorem.theorem.name, line, comparison, steps, leads=found.is_left))
    order = {result.step.id: at for at, result in enumerate(results)}
    kept = sorted((line for line in lines if line.steps), key=lambda line: order[line.steps[0]])
    return replace(theorem, results=tuple(results), false_lines=tuple(kept))

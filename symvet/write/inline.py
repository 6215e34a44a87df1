"""Gives each inline step of a manuscript a block of its own, so that a report can print it among the displays."""

from __future__ import annotations

from dataclasses import replace

from symvet.document.errors import Place
from symvet.document.steps import checked_blocks
from symvet.document.structure import Block, Chain, Claim, Prose
from symvet.results.result import Report, TheoremResult


def with_inline_steps(report: Report) -> Report:
    return replace(report, theorems=tuple(map(with_own_inline_steps, report.theorems)))


def with_own_inline_steps(checked: TheoremResult) -> TheoremResult:
    theorem = checked.theorem
    known = set(map(id, checked_blocks((*theorem.statement, *theorem.proof))))
    proof, results = list(theorem.proof), list(checked.results)
    for at, result in enumerate(results):
        step = result.step
        if id(step.block) not in known:
            context = step.block.context if step.block else step.context
            claim = Claim(step.claim, context, step.place, alternatives=step.alternatives)
            later = (position for position, block in enumerate(proof) if _follows(block, step.place))
            proof.insert(next(later, len(proof)), claim)
            results[at] = replace(result, step=replace(step, block=claim, position=0))
    return replace(checked, theorem=replace(theorem, proof=tuple(proof)), results=tuple(results))


def _follows(block: Block, place: Place) -> bool:
    if isinstance(block, Prose):
        return False
    own = block.lines[-1].place if isinstance(block, Chain) else block.place
    return own.file == place.file and (own.line, own.column) > (place.line, place.column)

"""Settles a step whose text can be read in several ways, as `a / b c` can. A verdict stands only if all agree on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from symvet.document.steps import Step
from symvet.results.result import Result
from symvet.results.verdict import Verdict

AMBIGUOUS = "ambiguous, add brackets"
_LONGEST_QUOTED = 120


def in_every_reading(steps: Sequence[Step], check: Callable[[list[Step]], list[Result]]) -> list[Result]:
    """The result of each step in its usual reading, or `unread` where another reading has another verdict."""
    readings = [[step, *(replace(step, claim=other) for other in step.alternatives)] for step in steps]
    found = iter(check([reading for own in readings for reading in own]))
    return [agreed(*(next(found) for _ in own)) for own in readings]


def agreed(usual: Result, *others: Result) -> Result:
    differing = next((other for other in others if other.verdict != usual.verdict), None)
    if differing is None:
        return replace(usual, checked_by="z3") if any(other.checked_by == "z3" for other in others) else usual
    if max(len(str(result.step.claim)) for result in (usual, differing)) > _LONGEST_QUOTED:
        told = f"it is {usual.verdict} in one reading, and {differing.verdict} in another"
    else:
        told = f"it is {usual.verdict} as {usual.step.claim}, and {differing.verdict} as {differing.step.claim}"
    return Result(usual.step, Verdict.UNREAD, reason=f"{AMBIGUOUS}: {told}")

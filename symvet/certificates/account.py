"""Says what a replay checked, and what it did not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from symvet.certificates.replay import Replayed, Status
from symvet.certificates.statement import one_line

_SCOPE = (
    "The kernel checked the obligations as they are stored, and nothing else. Step names, claims, verdicts and the",
    "names of variables are only labels. That the obligations say what the paper says, that a hypothesis taken from",
    "another step was proved, and that the hypotheses can hold together, was not rechecked.",
)


def exit_status(steps: Sequence[Replayed]) -> int:
    """1 if a certificate is rejected; else 3 unless some step is rechecked and all the others are assumed; else 0."""
    if any(outcome.status == Status.REJECTED for step in steps for outcome in step.outcomes):
        return 1
    complete = all(step.rechecked or step.entry.verdict == "assumed" for step in steps)
    return 0 if complete and any(step.rechecked for step in steps) else 3


def account(steps: Sequence[Replayed], show: bool) -> Iterator[str]:
    """With `show`, each obligation is written out."""
    for _, group in groupby(steps, key=lambda step: id(step.paper)):
        yield from map(one_line, _paper(list(group), show))
        yield ""
    if not steps:
        yield "The file holds no steps."
    yield from _SCOPE
    if not show:
        yield "--show writes out each obligation from the graph that the kernel checked."


def _paper(steps: Sequence[Replayed], show: bool) -> Iterator[str]:
    paper = steps[0].paper
    yield f"Paper: {paper.title}" + (" (as printed)" if paper.as_printed else "")
    for step in steps:
        yield from _in_full(step) if show else _exceptions(step)
    counts = Counter(outcome.status for step in steps for outcome in step.outcomes)
    found = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]) or "none"
    yield from [""] if show else []
    yield f"Steps rechecked in full: {sum(step.rechecked for step in steps)} of {len(steps)}. Obligations: {found}."


def _exceptions(step: Replayed) -> Iterator[str]:
    if step.entry.shortfall:
        yield f"  {step.entry.id}: {step.entry.shortfall}"
    for count, outcome in enumerate(step.outcomes, 1):
        if outcome.reason:
            part = f", part {count}" if len(step.outcomes) > 1 else ""
            yield f"  {step.entry.id}{part}: {outcome.status}: {outcome.reason}"


def _in_full(step: Replayed) -> Iterator[str]:
    yield ""
    yield f"  {step.entry.id}" + (f": {step.entry.shortfall}" if step.entry.shortfall else "")
    if step.entry.claim:
        yield f"    label, not checked: {step.entry.claim}"
    for count, (case, outcome) in enumerate(zip(step.entry.cases, step.outcomes, strict=True), 1):
        heading = f"    obligation {count} of {len(step.outcomes)}: {outcome.status}"
        yield heading + (f": {outcome.reason}" if outcome.reason else "") + (f"    # {case}" if case else "")
        yield from (f"      {line}" for line in outcome.statement)

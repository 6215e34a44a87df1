"""How the formula under the pointer was read, and why it holds or does not."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symvet.document.reading import Span
from symvet.document.structure import Unread
from symvet.lsp.texts import Layout
from symvet.results.result import Report, Result
from symvet.write.findings import step_finding
from symvet.write.notes import checker, is_blameless
from symvet.write.terminal import clipped, finding_details, printable, proof_lines


def explained(report: Report, layout: Layout, is_chosen: Callable[[Span], bool]) -> tuple[Span, list[str]] | None:
    """The span, a heading, and lines of plain text. A line that is input twice is a step each time."""
    for span, lines in _candidates(report, layout):
        if is_chosen(span):
            steps = [result for result in report.results if layout.of_step(result.step) == span]
            again = (line for result in steps[1:] for line in ("", *_verdict(result, layout)))
            return span, [printable(clipped(line)) for line in (*lines, *again)]
    return None


def _candidates(report: Report, layout: Layout) -> Iterator[tuple[Span, Iterator[str]]]:
    """Steps first, then what is only defined, assumed or mentioned. The lines are made only when they are asked for."""
    reading = layout.reading
    for result in report.results:
        yield layout.of_step(result.step), _verdict(result, layout)
    for line in reading.stated:
        if line.step and line.formula is not None:
            role = "a premise" if line.is_marked else "not checked" if line.cue == "mention" else "not a step"
            yield layout.of_step(line.step), iter([role, f"read as  {line.formula}"])
    for found in (*reading.expressions, *reading.asides):
        if found.content is None:
            yield found.span, iter(["unread", found.cause])
        elif found.definition:
            yield found.span, iter(["a definition", f"read as  {found.definition} := {found.content}"])
        else:
            yield found.span, iter(["not a step", f"read as  {found.content}"])


def _verdict(result: Result, layout: Layout) -> Iterator[str]:
    step = result.step
    word = "taken as given" if result.inferred else "a gap" if result.is_gap else checker(result)
    yield f"{step.id}: {word}" + ", but this line is not at fault" * is_blameless(result)
    if not isinstance(step.claim, Unread):
        yield f"read as  {step.claim}"
        yield from (f"or as    {other}" for other in step.alternatives)
        yield from (f"if       {found.formula}" for found in step.context.assumptions if found.is_local)
    yield from finding_details(step_finding(result, layout.reading))
    yield from proof_lines(result)

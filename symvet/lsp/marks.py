"""Findings as marks on spans of the source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from symvet.document.reading import Span, changed_part
from symvet.lsp.texts import Layout, Text, hull
from symvet.results.repair import Repair
from symvet.results.result import Report, Result
from symvet.results.verdict import Verdict
from symvet.write.findings import UNDECLARED, Finding, findings, step_finding
from symvet.write.notes import added_premises
from symvet.write.overview import is_in_source
from symvet.write.terminal import finding_details, printable

Level = Literal["error", "warning", "hint"]


@dataclass(frozen=True)
class Mark:
    """`related` are other spans that bear on it, each with a few words."""

    span: Span
    level: Level
    label: str
    message: str
    related: tuple[tuple[Span, str], ...] = ()


def marks(report: Report, layout: Layout) -> list[Mark]:
    """An error for each fault, a warning where reading broke off, and a hint for each gap.

    A step that is only beyond symvet has none, unless it is claimed or a declaration would get it read.
    """
    found = [_fault(finding, layout) for finding in findings(report) if finding.is_fault]
    for result in report.results:
        if result.is_fault or not result.verdict.is_open:
            continue
        line = layout.reading.relation_at(result.step.place)
        if is_in_source(result, layout.reading):
            found.append(Mark(layout.at(result.step.place), "warning", "unread", printable(result.reason)))
        elif result.is_gap or (line and line.is_claimed) or UNDECLARED.search(result.reason):
            finding = step_finding(result, layout.reading)
            label = "gap" if result.is_gap else finding.label
            found.append(Mark(layout.of_step(result.step), "hint", label, _message(finding)))
    return list(dict.fromkeys(found))


def _message(finding: Finding) -> str:
    """Some editors show only the first line, so that has to say what is wrong."""
    lines = finding_details(finding)
    if finding.label == Verdict.REFUTED and not (finding.notes and re.search(r"\bfalse\b", lines[0])):
        lines = [f"this step is false: {lines[0]}", *lines[1:]] if finding.notes else ["this step is false", *lines]
    return "\n".join(map(printable, lines or [f"this step is {finding.label}"]))


def _fault(finding: Finding, layout: Layout) -> Mark:
    related = tuple(_related(finding.results[:1], layout))
    return Mark(fault_span(finding, layout), "error", finding.label, _message(finding), related)


def fault_span(finding: Finding, layout: Layout) -> Span:
    """What the likeliest repair changes. With none, or if a hypothesis may be all that is missing, the whole line."""
    first = finding.results[0] if finding.results else None
    if first is not None and first.repairs and first.repairs[0].edits and first.remedy is None:
        return _changed(first.repairs[0], layout)
    return (
        layout.of_step(first.step)
        if first is not None and first.step.place == finding.place
        else layout.at(finding.place)
    )


def _changed(repair: Repair, layout: Layout) -> Span:
    """The terms that change, and not only the characters, which for a sign are hard to see."""
    spans = [edit.span for edit in repair.edits]
    if repair.target != "relation" and (line := layout.reading.at(repair.place)) and line.content == repair.before:
        spans += filter(None, (line.span_at(change.path) for change in repair.changes))
    whole = hull(spans)
    return whole if whole.start < whole.end else layout.at(repair.place)


def _related(results: Sequence[Result], layout: Layout) -> Iterator[tuple[Span, str]]:
    for result in results:
        for place in dict.fromkeys(premise.place for premise in added_premises(result.step)):
            if place.file in layout.texts:
                yield layout.texts[place.file].rest_of_line(replace(place, column=1)), "it is held against this line"
        for later in result.repairs[0].then if result.repairs else ():
            yield layout.at(later.place), "the slip is carried on here"


def carried(old: Sequence[Mark], before: Mapping[str, Text], after: Mapping[str, Text]) -> list[Mark]:
    """The marks that an edit did not touch, where they now stand. They are shown until the new check is done."""
    found = []
    for file in {mark.span.file for mark in old} & before.keys() & after.keys():
        was, now = before[file].text, after[file].text
        head, tail = changed_part(was, now)
        for mark in (mark for mark in old if mark.span.file == file):
            if mark.span.end <= head or mark.span.start >= tail:
                shift = 0 if mark.span.end <= head else len(now) - len(was)
                found.append(replace(mark, span=Span(file, mark.span.start + shift, mark.span.end + shift), related=()))
    return found

"""Repairs and directives, as edits that an editor can offer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from symvet.document.reading import STRAY_BYTE, Edit, Span
from symvet.lsp.marks import fault_span
from symvet.lsp.renumbering import renumbered
from symvet.lsp.texts import Layout
from symvet.results.repair import Repair
from symvet.results.result import Report, Result
from symvet.write.findings import findings
from symvet.write.phrases import as_text, counted, one_line
from symvet.write.remedies import Directive, accepting, comment, directives
from symvet.write.repairs import repair_notes
from symvet.write.terminal import printable

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Fix:
    """`span` is that of the mark which it answers, if there is one."""

    title: str
    edits: tuple[Edit, ...]
    span: Span
    is_preferred: bool = False


def fixes(report: Report, layout: Layout, is_chosen: Callable[[Span], bool]) -> Iterator[Fix]:
    """For the chosen steps: the repairs, and then the directives that would close a gap or accept a premise."""
    for fix in _offered(report, layout, is_chosen):
        yield replace(fix, edits=(*fix.edits, *renumbered(fix.edits, layout)))


def _offered(report: Report, layout: Layout, is_chosen: Callable[[Span], bool]) -> Iterator[Fix]:
    for finding in findings(report):
        if finding.is_fault and finding.results:
            span, first = fault_span(finding, layout), finding.results[0]
            if any(map(is_chosen, [span, *(layout.of_step(result.step) for result in finding.results)])):
                for repair in first.repairs:
                    # As in the appendix, an editor may make a repair unasked only if there is no other.
                    is_sure = len(first.repairs) == 1 and first.remedy is None and not repair.breaks
                    yield from _repairing(first, repair, span, is_sure)
    for result in report.results:
        if is_chosen(span := layout.of_step(result.step)):
            yield from _directing(result, span, layout)


def _repairing(result: Result, repair: Repair, span: Span, is_sure: bool) -> Iterator[Fix]:
    parts = (repair, *repair.then)
    if not repair.edits or any(STRAY_BYTE in p.saved[e.span.start : e.span.end] for p in parts for e in p.edits):
        return
    later = [part for part in repair.then if part.edits]
    subject = f"the definition of {repair.name}" if repair.definition else f"line {repair.place.line}"
    title = f"Change {subject} to {one_line(repair.text, _LONGEST_QUOTE)}"
    if len(repair.text) > _LONGEST_QUOTE:  # the start of a long line may not show the change
        told = as_text(repair_notes(replace(result, repairs=(repair,)))[0])
        title = f"Mend {subject}: {one_line(told, 3 * _LONGEST_QUOTE)}"
    title += f", and mend {counted(len(later), 'later line')}" * bool(later)
    edits = dict.fromkeys(edit for part in parts for edit in part.edits)
    yield Fix(printable(title), tuple(edits), span, is_sure)


def _directing(result: Result, span: Span, layout: Layout) -> Iterator[Fix]:
    """A slip is never offered a directive that would only silence it."""
    line = layout.reading.relation_at(result.step.place)
    choices = [("Accept what this rests on" if result.needs else "Assume it", directives([result], layout.reading))]
    if line and (result.is_gap or result.inferred):
        choices.append(("Take this line as given", accepting(line)))
    for lead, wanted in choices:
        # A comment above a formula moves the lines below it, so those that are named by number wait their turn.
        wanted = [found for found in wanted if found.before] or wanted
        if wanted and (edits := _insertions(wanted, layout)):
            said = one_line("; ".join(dict.fromkeys(found.text for found in wanted)), _LONGEST_QUOTE)
            yield Fix(printable(f"{lead}: {said}"), edits, span)


def _insertions(wanted: Sequence[Directive], layout: Layout) -> tuple[Edit, ...]:
    added: dict[Span, str] = {}
    for directive in wanted:
        if edit := _insertion(directive, layout):
            added[edit.span] = added.get(edit.span, "") + edit.text
    return tuple(Edit(span, text) for span, text in added.items())


def _insertion(directive: Directive, layout: Layout) -> Edit | None:
    """In the model, if there is one. Else above its formula, or at the end of the paper if it names its line."""
    reading = layout.reading
    if directive.before and not reading.has_model:
        file, text = directive.before.file, layout.texts[directive.before.file]
        start = text.starts[directive.before.line - 1]
        margin = re.split(r"[^ \t]" if file.lower().endswith(".tex") else r"[^ \t>]", text.text[start:], maxsplit=1)[0]
        return Edit(Span(file, start, start), margin + comment(directive.text, file) + text.ending)
    if not reading.has_model and not re.search(r"\bline \S*\d", directive.text):
        return None
    file = reading.model or reading.file
    text = layout.texts[file]
    closing = re.search(r"(?m)^[ \t]*\\end\s*\{document\}", text.text) if not reading.has_model else None
    at = closing.start() if closing else len(text.text)
    line = directive.text if reading.has_model else comment(directive.text, file)
    return Edit(Span(file, at, at), text.ending * (text.text[at - 1 : at] not in "\r\n") + line + text.ending)

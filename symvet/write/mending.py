"""Which repairs are sure enough to be made in a manuscript's appendix, and which false lines are then left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from symvet.document.reading import STRAY_BYTE, Edit, Reading, Span
from symvet.document.structure import Chain
from symvet.document.typescript import Copied, Unproved
from symvet.results.repair import Repair
from symvet.results.result import Report, Result
from symvet.results.verdict import Verdict
from symvet.write.findings import Finding, findings
from symvet.write.notes import added_premises
from symvet.write.phrases import as_text, counted, listed

_FALSE = (Verdict.REFUTED, Verdict.VACUOUS)


@dataclass(frozen=True)
class Mending:
    """The findings that `repairs` do not mend are `left`. `flags` has a word for each formula that is at fault."""

    repairs: tuple[Repair, ...] = ()
    left: tuple[Finding, ...] = ()
    flags: tuple[Edit, ...] = ()


def mending(report: Report) -> Mending:
    """A repair is sure if it is the only one, breaks no other step, and rests on none that is not.

    Where a line disagrees with one that was only taken as given, the slip may be in either, so neither is changed.
    """
    reading = report.document.reading
    if reading is None or reading.typescript is None:
        return Mending()
    typescript = reading.typescript()
    copied = [piece.span for piece in (*typescript.preamble, *typescript.body) if isinstance(piece, Copied)]
    made: list[Repair] = []
    doubted = _doubted(report, reading)
    waiting = [r for r in report.results if _is_sure(r, report) and r.step.id not in doubted and not report.as_printed]
    while ready := [result for result in waiting if all(_is_among(r, made) for r in result.repairs[0].given)]:
        waiting = [result for result in waiting if all(result is not other for other in ready)]
        for repair in (result.repairs[0] for result in ready):
            parts = [part for part in (repair, *repair.then) if not _is_among(part, made)]
            made += parts if all(_can_be_made(part, made, copied) for part in parts) else []
    mended = {name for repair in made for name in repair.mends}
    false = (found for found in findings(report) if found.label in _FALSE)
    left = [found for found in false if not found.results or any(r.step.id not in mended for r in found.results)]
    flags = {Edit(span, _word(found, doubted)) for found in left for span in _ends(found, reading)}
    return Mending(tuple(made), tuple(left), tuple(sorted(flags, key=lambda flag: (flag.span.start, flag.text))))


def _doubted(report: Report, reading: Reading) -> set[str]:
    """The ids of the refuted steps that were held against a line which is neither proved nor marked as a premise."""
    held = (Verdict.PROVED, Verdict.CONDITIONAL)
    firm = {result.step.place for result in report.results if result.verdict in held and not result.rests_on}
    firm |= {line.place for line in reading.stated if line.is_marked}
    refuted = (result.step for result in report.results if result.verdict == Verdict.REFUTED)
    return {step.id for step in refuted if any(line.place not in firm for line in added_premises(step))}


def _is_sure(result: Result, report: Report) -> bool:
    """With a remedy, the line may be right and lack a hypothesis. A later line that builds on it would be broken."""
    if len(result.repairs) != 1 or result.remedy is not None or result.repairs[0].breaks:
        return False
    mended = {(part.place.file, part.place.line) for part in result.repairs[0].then}
    later = (other.step.place for other in report.results if any(s.place == result.step.place for s in other.rests_on))
    return all((place.file, place.line) in mended for place in later)


def _word(finding: Finding, doubted: set[str]) -> str:
    if finding.label != Verdict.REFUTED:
        return finding.label
    return "does not follow" if any(result.step.id in doubted for result in finding.results) else "false"


def _is_among(repair: Repair, made: list[Repair]) -> bool:
    return any(other.edits == repair.edits for other in made)


def _can_be_made(repair: Repair, made: list[Repair], copied: list[Span]) -> bool:
    def is_free(span: Span) -> bool:
        others = (edit.span for other in made for edit in other.edits if edit.span.file == span.file)
        return (
            any(own.file == span.file and own.start <= span.start and span.end <= own.end for own in copied)
            and not any(span.start == o.start or (span.start < o.end and o.start < span.end) for o in others)
            and STRAY_BYTE not in repair.saved[span.start : span.end]
        )

    return bool(repair.edits) and all(is_free(edit.span) for edit in repair.edits)


def _ends(finding: Finding, reading: Reading) -> Iterator[Span]:
    """Where the false line ends. A statement that falls with a definition is flagged as well."""
    blamed = reading.at(finding.place)
    steps = [result.step for result in finding.results]
    steps = [step for step in steps if step.is_statement] if blamed else steps[:1]
    lines = (s.block.lines[s.position + 1].place if isinstance(s.block, Chain) else s.place for s in steps)
    for found in (blamed, *map(reading.at, lines)):
        yield from [Span(found.span.file, found.span.end, found.span.end)] if found else ()


def changes(report: Report) -> list[str]:
    """A sentence on how a manuscript's appendix differs from its text."""
    reading = report.document.reading
    if reading is None or reading.typescript is None:
        return []
    mended, composed = mending(report), {checked.theorem.place for checked in report.theorems if checked.composed}
    proofs = sum(isinstance(piece, Unproved) and piece.place in composed for piece in reading.typescript().body)
    counts = (
        (len(mended.repairs), "repair", "made"),
        (proofs, "proof", "added"),
        (len(mended.left), "slip", "flagged"),
    )
    told = [f"{counted(count, noun)} {done}" for count, noun, done in counts if count]
    return [f"The appendix is your text, with {as_text(listed(told))}."] if told else []

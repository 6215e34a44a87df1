"""How much of a manuscript was checked, and what was taken for granted."""

from __future__ import annotations

from collections import Counter

from symvet.document.formulas import Formula
from symvet.document.reading import STATUSES, Passage, Status
from symvet.document.stated import Stated
from symvet.results.result import Report, Result
from symvet.results.verdict import Verdict
from symvet.write.phrases import counted
from symvet.write.shortening import tidied


def display_counts(report: Report) -> dict[Status, int]:
    """How many displays have each status. One with a step that proved ambiguous is unread."""
    verdicts = {result.step.place: result.verdict for result in report.results}

    def status(display: Passage) -> Status:
        own = set(map(verdicts.get, display.signs))
        return "unread" if Verdict.UNREAD in own else "assumed" if own == {Verdict.ASSUMED} else display.status

    found = Counter(map(status, report.document.reading.displays if report.document.reading else ()))
    return {status: found[status] for status in STATUSES}


def givens(report: Report) -> list[Stated]:
    """The relations that were taken as given with no mark of the author's: those displayed, and those that are used."""
    reading = report.document.reading
    if reading is None:
        return []
    steps = {result.step.place for result in report.results if result.verdict != Verdict.ASSUMED}
    found = [reading.relation_at(result.step.place) for result in report.results if result.inferred]
    found += (line for line in reading.inferred.values() if not line.is_inline)
    found += (line for result in report.results for line in result.rests_on if line.place not in steps)
    lines = {line.place: line for line in found if line}
    return sorted(lines.values(), key=lambda line: (line.position.order, line.place.line, line.place.column))


def tacit_conditions(report: Report) -> list[tuple[Formula, list[Result]]]:
    """Each with the steps that need it, the most needed first."""
    found: dict[Formula, list[Result]] = {}
    for result in report.results:
        for need in dict.fromkeys(map(tidied, result.tacit)):
            found.setdefault(need, []).append(result)
    return sorted(found.items(), key=lambda entry: -len(entry[1]))


def unchecked_inline(report: Report) -> list[Passage]:
    """The inline relations that became no step, and that no step took as given."""
    told = {result.step.place for result in report.results} | {line.place for line in givens(report)}
    passages = report.document.reading.unchecked if report.document.reading else ()
    return [passage for passage in passages if told.isdisjoint(passage.signs)]


def not_checked(report: Report) -> list[str]:
    inline, bare = len(unchecked_inline(report)), display_counts(report)["no relation"]
    left = [counted(inline, "inline relation")] * bool(inline)
    left += [counted(bare, "display") + " with no relation"] * bool(bare)
    return [f"Not checked: {' and '.join(left)}."] * bool(left)


def coverage(report: Report) -> list[str]:
    """Sentences on how much of a manuscript was checked. A Python proof has none."""
    if report.document.reading is None:
        return []
    counts = display_counts(report)
    total, bare = sum(counts.values()), counts.pop("no relation")
    told = [f"{count} {status}" for status, count in counts.items()] + [f"{bare} with no relation"] * bool(bare)
    return [f"{counted(total, 'display')}: {', '.join(told)}.", *not_checked(report)]

"""How much of a manuscript was checked."""

from __future__ import annotations

from collections import Counter

from symvet.document.reading import STATUSES, Status
from symvet.results.result import Report
from symvet.results.verdict import Verdict
from symvet.write.phrases import counted


def display_counts(report: Report) -> dict[Status, int]:
    """How many displays have each status. One with a step that proved ambiguous is unread."""
    unread = {result.step.place for result in report.results if result.verdict == Verdict.UNREAD}
    displays = report.document.reading.displays if report.document.reading else ()
    found = Counter("unread" if unread.intersection(display.signs) else display.status for display in displays)
    return {status: found[status] for status in STATUSES}


def coverage(report: Report) -> list[str]:
    """Sentences on how much of a manuscript was checked. A Python proof has none."""
    reading = report.document.reading
    if reading is None:
        return []
    counts = display_counts(report)
    total, bare = sum(counts.values()), counts.pop("no relation")
    told = [f"{count} {status}" for status, count in counts.items()] + [f"{bare} with no relation"] * bool(bare)
    left = [counted(len(reading.unchecked), "inline relation")] * bool(reading.unchecked)
    left += [counted(bare, "display") + " with no relation"] * bool(bare)
    return [f"{counted(total, 'display')}: {', '.join(told)}.", *[f"Not checked: {' and '.join(left)}."] * bool(left)]

"""The maps that a paper declares, drawn for a report. A paper that declares none loads nothing more."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from symvet.document.errors import InputError
from symvet.results.result import Report
from symvet.results.verdict import Verdict
from symvet.write.phrases import Phrase


def figures(
    report: Report, timeout: float = 10.0, jobs: int | None = None
) -> Mapping[str, Sequence[tuple[Phrase, bytes]]]:
    """For each theorem with maps, their captions and SVG. A map whose condition is not proved is left out."""
    declared = [(theorem, plot) for theorem in report.document.theorems for plot in theorem.plots]
    found: dict[str, list[tuple[Phrase, bytes]]] = {}
    for theorem, plot in declared:
        from symvet.explore.questions import region
        from symvet.write.exploration.outline import caption
        from symvet.write.exploration.plots import drawing

        try:
            drawn = region(replace(theorem, plots=(plot,)), timeout=timeout, budget=6 * timeout, jobs=jobs)
        except InputError as error:
            raise InputError(error.message, plot.place) from None
        if drawn.verdict == Verdict.PROVED:
            found.setdefault(theorem.name, []).append((caption(drawn), drawing(drawn, "svg")))
    return found

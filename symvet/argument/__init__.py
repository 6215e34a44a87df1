"""Reads a manuscript as an argument: what each relation rests on, and whether one that does not follow is a slip.

    names, substitution   what a formula speaks of, and putting a name's value for it
    context, premises     the lines in a step's context, nearest first, without those that are shadowed
    sketch, solving       points at which some premises hold, to choose among them without proving
    laws, optima          what follows from a line that holds on a range, and from a first-order condition
    inference             the proof of a step from the premises that it needs
    support               what a verdict that holds is conditional on
    edits, evidence       near misses, and the other grounds for an accusation
    remedies              the independence that would close a gap
    accusation            the point for a slip, and the lines that only carry it on
    verdicts, paper       one relation's verdict, and the paper's report

Only `substitution`, `laws` and `optima` are trusted. The rest chooses premises, which each verdict names.
docs/verdicts.md is the manual.
"""

from __future__ import annotations

from collections.abc import Callable

from symvet.check.document import Memory, check_document
from symvet.document.structure import Document
from symvet.repair import with_repairs
from symvet.results.result import Report


def referee(
    document: Document,
    *,
    as_printed: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
    memory: Memory | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """The verdicts on a paper, with repairs. Each step of a proof file is a claim, and a manuscript is an argument.

    `progress` is told how many of a manuscript's relations are done, and how many there are.
    """
    known: Memory = {} if memory is None else memory
    if document.reading is None:
        report = check_document(document, as_printed=as_printed, timeout=timeout, jobs=jobs, memory=known)
        return with_repairs(report, timeout=timeout, jobs=jobs, memory=known)
    from symvet.argument.paper import argued

    return argued(document, document.reading, timeout, jobs, known, progress)

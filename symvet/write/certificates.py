"""The file of `symvet check --certificates`. One file holds a whole run, so nothing of an earlier run is left."""

from __future__ import annotations

from collections.abc import Iterable

from symvet.certificates.archive import Paper, Part, Step
from symvet.certificates.format import MOST_BYTES, dumps
from symvet.document.errors import InputError
from symvet.document.structure import Latex, Unread
from symvet.results.result import Report, Result
from symvet.write.files import stamped


def stored_step(result: Result) -> Step:
    parts = tuple(
        Part(d.case, d.obligation, d.certificate, {at: str(term) for at, term in d.terms.items()})
        for d in result.discharges
    )
    claim = "" if isinstance(result.step.claim, Unread) else str(result.step.claim)
    return Step(result.step.id, claim, "given" if result.inferred else result.verdict.value, parts, result.rules)


def stored_paper(report: Report) -> Paper:
    title = report.document.title
    return Paper(
        title.source if isinstance(title, Latex) else title, report.as_printed, tuple(map(stored_step, report.results))
    )


def certificate_file(papers: Iterable[Paper]) -> bytes:
    content = dumps(list(papers))
    content = stamped(content, content.index(b"\n") + 1, b'"note": "%s",')
    if len(content) > MOST_BYTES:
        raise InputError(f"the certificates take more than {MOST_BYTES // 2**20} MB: check fewer papers at a time")
    return content

"""Steps, faults and answers as the page shows them: the HTML report's pieces, and spans as an editor counts them."""

from __future__ import annotations

import os
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from symvet.document.errors import Place
from symvet.document.reading import Reading, Span
from symvet.document.steps import Step
from symvet.document.structure import Chain
from symvet.results import exploration
from symvet.results.proof import Proof
from symvet.results.repair import Repair
from symvet.results.result import Report, Result
from symvet.results.verdict import Verdict
from symvet.write.findings import Finding, step_finding
from symvet.write.html.margin import Note
from symvet.write.html.rendering import engine
from symvet.write.html.text import tied
from symvet.write.notebook import bundle
from symvet.write.notes import line_word
from symvet.write.overview import headline, paragraph, reassurance
from symvet.write.phrases import Code, as_text, one_line, sentence

Data: TypeAlias = dict[str, Any]

_LONGEST_SOURCE = 160
_MOST_REPAIRS = 3


@cache
def _macros() -> Any:
    source = Path(__file__).with_name("cards.html.j2").read_text(encoding="utf-8")
    return engine().from_string(source).make_module({"where": lambda place: Code(""), "linking": False, "paper": None})


def _html(macro: str, *arguments: object) -> str:
    return tied(getattr(_macros(), macro)(*arguments).encode(errors="replace")).decode()


def is_late(result: Result) -> bool:
    """Whether it used up its time in vain."""
    return result.was_cut_short and result.verdict == Verdict.UNDECIDED and not result.is_gap


def claim_card(result: Result, proof: Proof | None) -> str:
    return _html("claim", result, proof)


def exploration_card(found: exploration.Finding) -> str:
    return re.sub(r"(?s)<style>.*?</style>", "", bundle(found)["text/html"], count=1)  # the page has those styles


class _Text:
    """A file as JavaScript sees it, in which a character past U+FFFF counts as two."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]

    def offset(self, at: int) -> int:
        return at + bisect_left(self._wide, at)

    def line(self, number: int) -> tuple[int, int]:
        number = min(max(number, 1), len(self._starts) - 1)
        return self._starts[number - 1], self._starts[number] - 1


class Cards:
    """For one reading of a manuscript."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._texts = {file: _Text(text) for file, text in reading.texts.items()}

    def step(self, result: Result) -> Data:
        step, stated = result.step, self._reading.relation_at(result.step.place)
        return {
            "id": step.id,
            "verdict": result.verdict.value,
            "word": line_word(result),
            "isFault": result.is_fault,
            "isLate": is_late(result),
            "source": one_line(stated.source if stated else result.reason, _LONGEST_SOURCE),
            **self._where(step.place, [_side(step)]),
        }

    def story(self, result: Result) -> str:
        return _html("story", result, step_finding(result, self._reading))

    def faults(self, found: Sequence[Finding]) -> list[Data]:
        return [self._fault(Note(finding.place, finding), finding) for finding in found if finding.is_fault]

    def summary(self, report: Report, found: Sequence[Finding]) -> Data:
        faults = headline(report, found)
        _, *sentences = paragraph(report, self._reading, found)
        words = as_text(sentence(faults)) if faults else reassurance(report)
        return {"headline": words, "sentences": sentences, "read": [_name(file) for file in self._texts]}

    def _fault(self, note: Note, finding: Finding) -> Data:
        repairs = next((result.repairs for result in finding.results if result.repairs), ())[:_MOST_REPAIRS]
        sides = [*(r.place for r in repairs[:1]), finding.place, *(_side(r.step) for r in finding.results[:1])]
        changed = [edit.span for repair in repairs[:1] for edit in repair.edits]
        return {
            "title": note.title,
            "subject": note.subject,
            "html": _html("fault", finding, note.repair),
            "repairs": [self._repair(repair) for repair in repairs],
            **self._where(finding.place, sides, changed),
        }

    def _repair(self, repair: Repair) -> Data:
        """With the same change in the lines that carry the slip on. It has no edits unless all can be made."""
        parts = (repair, *repair.then)
        edits = list(dict.fromkeys(edit for part in parts for edit in part.edits))
        edits.sort(key=lambda edit: (edit.span.start, edit.span.end))
        return {
            "html": _html("repair", repair),
            "edits": [{**self._span(e.span), "insert": e.text} for e in edits if all(part.edits for part in parts)],
        }

    def _where(self, place: Place, sides: Sequence[Place], changed: Sequence[Span] = ()) -> Data:
        """The span has the first of `sides` at which a formula stands, or else the whole line, and all `changed`."""
        reading = self._reading
        written = next(filter(None, map(reading.at, sides)), None)
        file = place.file if place.file in self._texts else reading.file
        span = written.span if written else Span(file, *self._texts[file].line(place.line))
        spans = [span, *(other for other in changed if other.file == span.file)]
        span = Span(span.file, min(own.start for own in spans), max(own.end for own in spans))
        return {"file": _name(file), "line": place.line, "span": self._span(span)}

    def _span(self, span: Span) -> Data:
        text = self._texts[span.file]
        return {"file": _name(span.file), "from": text.offset(span.start), "to": text.offset(span.end)}


def _side(step: Step) -> Place:
    """Where the line stands that a step leads to."""
    return step.block.lines[step.position + 1].place if isinstance(step.block, Chain) else step.place


def _name(file: str) -> str:
    return unicodedata.normalize("NFC", Path(os.path.relpath(file)).as_posix())

"""The files of `symvet report`, and the names that their templates see. docs/reports.md lists them."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jinja2

from symvet.document.errors import Place
from symvet.document.formulas import Formula
from symvet.document.structure import Block, Latex, Misprint
from symvet.results.result import Report, TheoremResult
from symvet.system.paths import common_folder
from symvet.write import factors, findings, notes, phrases
from symvet.write.coverage import coverage, givens, tacit_conditions
from symvet.write.directives import Directives, comments
from symvet.write.factors import Tables
from symvet.write.files import stamped
from symvet.write.inline import with_inline_steps
from symvet.write.mending import mending
from symvet.write.overview import headline, misprints
from symvet.write.points import Layout
from symvet.write.setting import Setting, settings, shared_settings
from symvet.write.shortening import tidied
from symvet.write.tex.manuscript import Manuscript
from symvet.write.tex.page import Page
from symvet.write.tex.rendering import rendered, unstamped

FILES = ("appendix.tex", "appendix-fragment.tex", "audit.tex")
STAND_ALONE = ("appendix.tex", "audit.tex")


@dataclass(frozen=True)
class Entry:
    """A theorem as checked, and as `printed` if that differs. `brief` is its `setting` less what was said before.

    In an appendix, `opening` is what it shares with later theorems, if it is their first, and `own` is the rest.
    """

    checked: TheoremResult
    printed: TheoremResult
    setting: Setting
    brief: Setting
    opening: Setting | None = None
    own: Setting | None = None

    @property
    def is_audited(self) -> bool:
        """Text between theorems has a place in the audit only if it has a step."""
        return bool(self.checked.results) or not self.checked.theorem.is_text

    @property
    def misprints(self) -> tuple[Misprint, ...]:
        return _misprints(*self.checked.theorem.statement, *self.checked.theorem.proof)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.checked.results)

    @property
    def implied(self) -> list[Formula]:
        """What the assumptions assert by being defined. Earlier lines that a step rests on are not among them."""
        own = (result for result in self.checked.results if not notes.added_premises(result.step))
        return list(dict.fromkeys(tidied(fact) for result in own for fact in result.implied))

    @property
    def witness(self) -> Layout | None:
        """A point at which the assumptions hold, if there are any."""
        stated = (r for r in self.checked.results if r.witness and r.step.is_statement and r.step.context.assumptions)
        return next((notes.shown_point(result, result.witness) for result in stated), None)


def _misprints(*blocks: Block) -> tuple[Misprint, ...]:
    return tuple(block for block in blocks if isinstance(block, Misprint))


def locator(report: Report) -> Callable[[Place], phrases.Code]:
    """Names files from the paper's own folder, so that a report does not depend on where it was made."""
    files = [t.theorem.place.file for t in report.theorems] + [result.step.place.file for result in report.results]
    folders = [os.path.dirname(os.path.abspath(file)) for file in files if file]
    root = common_folder(folders) or Path.cwd()

    def where(place: Place) -> phrases.Code:
        path = Path(os.path.abspath(place.file))
        name = path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name
        return phrases.Code(str(Place(name, place.line)) if place.file else "")

    return where


def report_files(report: Report, printed: Report, engine: jinja2.Environment) -> dict[str, bytes]:
    """`printed` is the same paper checked as printed. It is `report` itself if that has no corrections."""
    mended, reading = mending(report), report.document.reading
    report, printed, document = with_inline_steps(report), with_inline_steps(printed), report.document
    theorems = [result.theorem for result in report.theorems]
    full, brief = (settings(document, theorems, short) for short in (False, True))
    parts = zip(report.theorems, printed.theorems, full, brief, shared_settings(document, theorems), strict=True)
    entries = [Entry(checked, as_printed, whole, less, *shared) for checked, as_printed, whole, less, shared in parts]
    rules = list(dict.fromkeys(rule for result in report.results for rule in result.rules))
    names = {
        "report": report,
        "printed": printed,
        "document": document,
        "entries": entries,
        "misprints": _misprints(*document.preface),
        "headline": headline(report, findings.findings(report)),
        "misprint_count": len(misprints(document)),
        "coverage": coverage(report),
        "givens": givens(report),
        "tacit": tacit_conditions(report),
        "mending": mended,
        "rules": rules,
        "rule_numbers": lambda result: phrases.spans(rules.index(rule) + 1 for rule in result.rules),
        "where": locator(report),
        "fitted": lambda room: Page(room, report.as_printed),
        "directives": lambda result: Directives(result, report.as_printed),
        "comments": lambda *lines: Latex(comments(lines).rstrip()),
        "factors": factors,
        "findings": findings,
        "notes": notes,
        "phrases": phrases,
    }
    if reading is None or reading.typescript is None:
        return {name: rendered(engine, name, **names, manuscript=None) for name in FILES}
    files = {}
    for name in FILES:
        manuscript = Manuscript(report, reading, reading.typescript(), mended)
        text = unstamped(engine, name, **names, manuscript=manuscript).decode(errors="surrogateescape")
        files[name] = stamped(manuscript.finished(text).encode(errors="surrogateescape"))
    return files


def companion_files(report: Report) -> dict[str, bytes]:
    """Copies of the class and other files that a manuscript's appendix needs beside it. Their lines stay in place."""
    reading = report.document.reading
    texts = reading.typescript().companions if reading and reading.typescript else {}
    ended = {
        name: (text + "\n" * (not text.endswith("\n"))).encode(errors="surrogateescape") for name, text in texts.items()
    }
    return {name: stamped(content, len(content)) for name, content in ended.items() if name not in FILES}

"""Writes a report as one HTML file that needs no network and runs no script. docs/while-writing.md describes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from symvet.results.result import Report
from symvet.write.files import stamped
from symvet.write.html.rendering import ASSETS, embedded, engine
from symvet.write.html.text import as_words
from symvet.write.inline import with_inline_steps
from symvet.write.phrases import Phrase
from symvet.write.setting import settings
from symvet.write.tex.rendering import unstamped
from symvet.write.tex.reports import Entry, locator

FILE = "report.html"


def html_file(
    checked: Report, printed: Report, figures: Mapping[str, Sequence[tuple[Phrase, bytes]]], templates: Path | None
) -> bytes:
    """`printed` is the same paper checked as printed. `figures` has captions and SVG files, by theorem."""
    checked, printed, document = with_inline_steps(checked), with_inline_steps(printed), checked.document
    full, brief = (
        settings(document, [result.theorem for result in checked.theorems], short) for short in (False, True)
    )
    page = unstamped(
        engine(templates),
        FILE,
        report=checked,
        printed=printed,
        document=document,
        title=as_words(document.title),
        entries=[Entry(*parts) for parts in zip(checked.theorems, printed.theorems, full, brief, strict=True)],
        figures={
            name: [(caption, embedded(svg, "image/svg+xml")) for caption, svg in own] for name, own in figures.items()
        },
        font=embedded((ASSETS / "math.woff2").read_bytes(), "font/woff2"),
        where=locator(checked),
        linking=True,
    )
    return stamped(page, page.find(b"\n") + 1, b"<!-- %s -->")

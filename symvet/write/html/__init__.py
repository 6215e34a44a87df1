"""Writes a report as one HTML file that needs no network and runs no script. docs/while-writing.md describes it."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from symvet.results.result import Report
from symvet.write.files import stamped
from symvet.write.html.rendering import ASSETS, engine, unstamped
from symvet.write.html.text import as_words
from symvet.write.setting import settings
from symvet.write.tex.reports import Entry, _locator

FILE = "report.html"


def html_file(
    checked: Report, printed: Report, figures: Mapping[str, Sequence[tuple[str, bytes]]], templates: Path | None
) -> bytes:
    """`printed` is the same paper checked as printed. `figures` has captions and SVG files, by theorem."""
    document = checked.document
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
            name: [(caption, _embedded(svg, "image/svg+xml")) for caption, svg in own] for name, own in figures.items()
        },
        font=_embedded((ASSETS / "math.woff2").read_bytes(), "font/woff2"),
        where=_locator(checked),
        linking=True,
    )
    return stamped(page, page.find(b"\n") + 1, b"<!-- %s -->")


def _embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"

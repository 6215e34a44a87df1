"""Runs the HTML templates. They are found and written like the LaTeX ones, and what they print is escaped for HTML."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path
from typing import cast

import jinja2
from markupsafe import Markup

from symvet.document.diagram import diagram
from symvet.document.errata import resolve
from symvet.write import factors, findings, notes, phrases
from symvet.write.coverage import coverage, givens, tacit_conditions, unchecked_inline
from symvet.write.html import formulas, reliance
from symvet.write.html.sheet import Paragraph, Sheet
from symvet.write.html.text import as_html
from symvet.write.phrases import Phrase
from symvet.write.tex.rendering import environment

ASSETS = Path(__file__).with_name("assets")


@jinja2.pass_context
def _printed(context: object, value: object) -> Markup:
    return as_html(str(value) if isinstance(value, jinja2.Undefined) else cast(Phrase, value))


def anchor(name: str) -> str:
    """The id of a theorem or a step. It stays the same as the paper changes around it."""
    words = "".join(letter if letter.isascii() and letter.isalnum() else " " for letter in name.lower()).split()
    return "-".join([*words[:8], hashlib.sha256(ascii(name).encode()).hexdigest()[:6]])


def embedded(content: bytes, kind: str) -> str:
    """A file as an address. An SVG that is shown from one can run no script."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def engine(templates: Path | None = None) -> jinja2.Environment:
    found = environment(templates).overlay(finalize=_printed)
    found.tests["paragraph"] = lambda item: isinstance(item, Paragraph)
    found.globals.update(
        factors=factors,
        findings=findings,
        formulas=formulas,
        notes=notes,
        phrases=phrases,
        reliance=reliance,
        anchor=anchor,
        corrected=resolve,
        coverage=coverage,
        givens=givens,
        tacit_conditions=tacit_conditions,
        unchecked_inline=unchecked_inline,
        pairs=zip,
        diagram=lambda network: Markup(diagram(network)),
        sheet_of=Sheet,
        style=lambda name: Markup((ASSETS / name).read_text(encoding="utf-8")),
    )
    return found

"""Runs the HTML templates. They are found and written like the LaTeX ones, and what they print is escaped for HTML."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import cast

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from symvet.document.diagram import diagram
from symvet.document.errata import resolve
from symvet.write import factors, findings, notes, overview, phrases, remedies
from symvet.write.coverage import coverage, givens, tacit_conditions, unchecked_inline
from symvet.write.html import copying, formulas, reliance, rules
from symvet.write.html.margin import Box, Margin, anchor
from symvet.write.html.sheet import Sheet
from symvet.write.html.text import as_html, ticked
from symvet.write.phrases import Phrase
from symvet.write.tex.rendering import environment

ASSETS = Path(__file__).with_name("assets")


@jinja2.pass_context
def _printed(context: Context, value: object, theorem: str = "") -> Markup:
    """References become links to what the page has. An assumption is that of `theorem`."""
    margin: Margin | None = context.get("margin") if context.get("linking") else None
    phrase = str(value) if isinstance(value, jinja2.Undefined) else cast(Phrase, value)
    return as_html(phrase, lambda reference: margin.target(reference, theorem) if margin else "")


def embedded(content: bytes, kind: str) -> str:
    """A file as an address. An SVG that is shown from one can run no script."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def engine(templates: Path | None = None) -> jinja2.Environment:
    found = environment(templates).overlay(finalize=_printed)
    found.tests["box"] = lambda item: isinstance(item, Box)
    found.filters.update(within=_printed, anchor=anchor)
    found.globals.update(
        copying=copying,
        factors=factors,
        findings=findings,
        formulas=formulas,
        notes=notes,
        overview=overview,
        phrases=phrases,
        reliance=reliance,
        remedies=remedies,
        rules=rules,
        anchor=anchor,
        corrected=resolve,
        coverage=coverage,
        givens=givens,
        tacit_conditions=tacit_conditions,
        unchecked_inline=unchecked_inline,
        pairs=zip,
        ticked=ticked,
        diagram=lambda network: Markup(diagram(network)),
        margin_of=Margin,
        sheet_of=Sheet,
        style=lambda name: Markup((ASSETS / name).read_text(encoding="utf-8")),
    )
    return found

"""Directives as the comments of another file, in which every line has a new number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from symvet.document.typescript import Comment, LineNumber
from symvet.read.latex.outline.model import ON_LINES

_RANGE = r"(?:(?P<file>[^\s:,]+):)?(?P<first>\d{1,9})(?:\s*[-–]\s*(?P<last>\d{1,9}))?"
_NAMED = re.compile(rf'["“][^"”]*["”]|\$[^$]*\$|\b(?:lines?|proof)\s+(?P<range>{_RANGE})')
_LISTED = re.compile(rf"(?:,\s*|(?<=\sline\s)\s*|(?<=\slines\s)\s*)(?P<range>{_RANGE})")
_POINTING = ("assume", "claim", "define", "given", "link", "scope", "skip", "trust")


def comment(text: str, file: str, paper: str, opening: str = "") -> Comment:
    """The directive `text`, whose line numbers are those of `file` unless they name a file beside `paper`."""
    return Comment((f"% symvet: {opening}", *_parts(text, file, paper)))


def _parts(text: str, file: str, paper: str) -> Iterator[str | LineNumber]:
    limited, at = ON_LINES.fullmatch(text), 0
    found = _LISTED.finditer(text, limited.end("assumed")) if limited else _NAMED.finditer(text)
    for lines in found if text.startswith(_POINTING) else ():
        if lines["range"]:
            named = str(Path(paper).parent / lines["file"]) if lines["file"] else file
            file = named if text.startswith("scope") else file  # its proof starts in the same file
            yield from (text[at : lines.start("range")], LineNumber(named, int(lines["first"])))
            yield from ("-", LineNumber(named, int(lines["last"]), True)) if lines["last"] else ()
            at = lines.end()
    yield text[at:]

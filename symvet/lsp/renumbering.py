"""Keeps each directive that names a line by its number on that line, when a quick fix adds or removes lines above."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from symvet.document.reading import Edit, Span
from symvet.lsp.texts import Layout, Text
from symvet.read.latex.outline.model import LINE
from symvet.read.latex.source.tokens import MARKDOWN

_IN_LATEX = re.compile(r"(?i)%\s*symvet\s*:[^\r\n]*")
_IN_MARKDOWN = re.compile(r"(?is)<!--\s*symvet\s*:.*?-->")
_IN_A_MODEL = re.compile(r"(?m)^[ \t]*[^\s#][^\r\n]*")
_NUMBERS = LINE.removeprefix(r"lines?\s+") + r"(?:\s*,?\s+proof\s+(?P<proof>\d+))?"
_FIRST, _FURTHER = re.compile(rf'"[^"\n]*"|\blines?\s+{_NUMBERS}'), re.compile(rf"\s*,\s*{_NUMBERS}")


def renumbered(edits: Sequence[Edit], layout: Layout) -> Iterator[Edit]:
    """The further edits that `edits` call for."""
    moves = [move for edit in edits if (move := _move(edit, layout))]
    for file in layout.texts if moves else ():
        for named, span in _numbers(file, layout):
            line = int(layout.texts[file].text[span.start : span.end])
            if shift := sum(added for own, first, added in moves if own == named and first <= line):
                yield Edit(span, str(line + shift))


def _move(edit: Edit, layout: Layout) -> tuple[str, int, int] | None:
    """The file, the first line that moves, and how far."""
    file, start, end = edit.span
    text = layout.texts[file]
    added = len(Text(edit.text).starts) - len(Text(text.text[start:end]).starts)
    return (os.path.normpath(file), bisect_left(text.starts, end) + 1, added) if added else None


def _numbers(file: str, layout: Layout) -> Iterator[tuple[str, Span]]:
    """Where each number of a line stands in the directives of `file`, after the file that it is a line of."""
    text, paper, is_model = layout.texts[file].text, layout.reading.file, file == layout.reading.model
    directives = _IN_A_MODEL if is_model else _IN_MARKDOWN if file.lower().endswith(MARKDOWN) else _IN_LATEX
    for directive in directives.finditer(text):
        for first in _FIRST.finditer(text, *directive.span()):
            found = first if first["line"] else None
            while found:
                own = paper if is_model else file
                named = os.path.join(os.path.dirname(paper), found["file"]) if found["file"] else own
                for group in filter(found.group, ("line", "last", "proof")):
                    yield os.path.normpath(named), Span(file, *found.span(group))
                found = _FURTHER.match(text, found.end(), directive.end())

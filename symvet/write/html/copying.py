"""A repair as a reader takes it in, and as text to copy into the source."""

from __future__ import annotations

import re
from dataclasses import dataclass
from string import ascii_letters

from markupsafe import Markup

from symvet.document.errata import resolve
from symvet.document.latex import latex
from symvet.document.latex.widths import width
from symvet.document.reading import Edit
from symvet.document.terms import Add, Mul
from symvet.document.tree import Node
from symvet.results.repair import Repair
from symvet.write.html.text import as_html

WIDEST, LONGEST, AROUND = 16.0, 160, 24
"""In ems, a formula that is contrasted whole. In characters, a line that is copied whole, and an excerpt's context."""


@dataclass(frozen=True)
class Copy:
    """`text` takes the place of the line, or if that is long of the excerpt `old`. `marked` shows its changes."""

    text: str
    marked: Markup
    old: str = ""


def differing(wrong: Node, right: Node) -> list[tuple[Node, Node]]:
    """The parts in which two long formulas differ, each as large as can be taken in at once."""
    wrong, right = resolve(wrong), resolve(right)
    pairs = list(zip(wrong.children, right.children, strict=False))
    is_alike = bool(pairs) and len(wrong.children) == len(right.children) and wrong.rebuilt(*right.children) == right
    if not is_alike or width(latex(wrong)) <= WIDEST:
        return [(wrong, right)]
    changed = [(old, new) for old, new in pairs if old != new]
    if len(changed) == len(pairs) > 2 and isinstance(wrong, Add | Mul) and set(wrong.children) & set(right.children):
        return [(wrong, right)]
    return list(dict.fromkeys(found for old, new in changed for found in differing(old, new)))


def copy_of(repair: Repair | Node) -> Copy:
    """For an erratum's corrected form, its LaTeX."""
    if isinstance(repair, Node) or not repair.edits:
        text = latex(resolve(repair)) if isinstance(repair, Node) else repair.text
        return Copy(text, as_html(text))
    saved, edits = repair.saved, sorted(repair.edits, key=lambda edit: edit.span.start)
    first, last = edits[0].span.start, edits[-1].span.end
    middle = _edited(saved, edits, first, last)[0]
    if len(repair.text) <= LONGEST:
        for found in re.finditer(f"(?={re.escape(middle)})", repair.text):
            start, end = first - found.start(), last + len(repair.text) - found.start() - len(middle)
            if start >= 0 and (whole := _edited(saved, edits, start, end))[0] == repair.text:
                return Copy(*whole)
    # The excerpt stays within its lines, and grows until a search for it finds nothing else.
    floor, ceiling = saved.rfind("\n", 0, first) + 1, last + len(re.split(r"[\r\n]", saved[last:], maxsplit=1)[0])
    start, end = first, last
    while (start, end) != (floor, ceiling) and (end - start < AROUND or saved.count(saved[start:end]) > 1):
        start, end = max(start - AROUND // 2, floor), min(end + AROUND // 2, ceiling)
        start = floor + len(saved[floor:start].rstrip(ascii_letters).removesuffix("\\"))
        end = ceiling - len(saved[end:ceiling].lstrip(ascii_letters))
    return Copy(*_edited(saved, edits, start, end), saved[start:end])


def _edited(saved: str, edits: list[Edit], start: int, end: int) -> tuple[str, Markup]:
    text, marked = "", Markup()
    for edit in edits:
        kept, start = saved[start : edit.span.start], edit.span.end
        text, marked = (
            text + kept + edit.text,
            marked + as_html(kept) + Markup("<ins>{}</ins>").format(as_html(edit.text)),
        )
    return text + saved[start:end], marked + as_html(saved[start:end])

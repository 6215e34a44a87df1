"""Formulas as MathML that the browser can break, whatever the width of its window.

MathML is never broken across lines. So a long formula is cut where the LaTeX printer would cut it, into nested inline
blocks: the browser moves a whole block to the next line before it breaks inside one.
"""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from symvet.document.latex.layout import TOWERING, Atom, Box, Fence, Joint, Series, Stack
from symvet.document.latex.printer import typeset
from symvet.document.latex.widths import width
from symvet.document.mathml import UNTYPESET, mathml
from symvet.document.tree import Node
from symvet.write.tex.displays import SIGNS

PIECE, WIDEST_FRACTION = 11.0, 38.0
"""In ems: what is never broken, and the widest fraction that stays one. On a small screen it scrolls."""

_SIZES = ("", r"\big", r"\bigg", r"\bigg")
_DEEPEST = 12
_SYMBOL = re.compile(
    r"<mover\b[^>]*><mi\b[^>]*>[^<]*</mi><mo\b[^>]*>[^<]*</mo></mover>|<m([ino]|text)\b[^>]*>[^<]*</m\1>"
)


def formula(node: Node, display: bool = True) -> Markup:
    return _flowed(typeset(node), display)


def linked(left: Node, sign: str, right: Node) -> Markup:
    """Two lines of a chain, with the link between them."""
    return _flowed(Series(typeset(left), ((Joint(f" {SIGNS[sign]} ", ""), typeset(right)),)), True)


def sign_of_link(sign: str) -> Markup:
    return Markup(mathml(f"{{{SIGNS[sign]}}}", True))


def boxed(math: str, size: float) -> str:
    """A piece that may be too wide for a small screen scrolls in a box of its own."""
    return f'<span class="wide">{math}</span>' if size > PIECE + 4 else math


def _flowed(box: Box, display: bool) -> Markup:
    pieces = _pieces(box, "", "", display, 0)
    return Markup(pieces[0] if len(pieces) == 1 else f'<span class="formula">{"<wbr>".join(pieces)}</span>')


def _pieces(box: Box, before: str, after: str, display: bool, depth: int) -> list[str]:
    """`before` and `after` are LaTeX that must stay with the first and the last piece."""
    size = width(box.text)
    if isinstance(box, Atom) or size <= (WIDEST_FRACTION if isinstance(box, Stack) else PIECE):
        whole = mathml(before + box.text + after, display)
        # An author's own form for a name may be one that cannot be typeset. Its neighbours still can.
        if isinstance(box, Atom) or UNTYPESET not in whole:
            return [boxed(whole, width(before + box.text + after))]
    if isinstance(box, Stack):
        return _pieces(box.spread, before, after, display, depth)
    if isinstance(box, Fence):
        big = _SIZES[min(box.inner.height, TOWERING if display else 1)]
        opening, closing = box.ends(big and big + "l", big and big + "r")
        return _pieces(box.inner, before + opening, closing + after, display, depth)
    parts = [(before, box.first, "")]
    for joint, part in box.rest:
        start, last, _ = parts[-1]
        if joint.leading is None:
            parts[-1] = (start + last.text + joint.within, part, "")
        elif joint.within == ", ":
            parts[-1:] = [(start, last, ",{}"), ("", part, "")]
        else:
            # Factors that are likely to stand on different lines need a dot between them.
            is_apart = joint.bound and width(last.text + part.text) > WIDEST_FRACTION
            parts.append(("{}" + (joint.leading if is_apart else joint.within), part, ""))
    parts[-1] = (*parts[-1][:2], after)
    groups = [_pieces(part, start, end, display, depth + (len(parts) > 1)) for start, part, end in parts]
    if len(groups) == 1 or depth > _DEEPEST:
        return [piece for group in groups for piece in group]
    return [group[0] if len(group) == 1 else f'<span class="part">{"<wbr>".join(group)}</span>' for group in groups]


def contrasted(wrong: Node, right: Node) -> tuple[Markup, Markup]:
    """Both formulas, with the symbols, signs and brackets in which they differ marked."""
    shown = formula(wrong), formula(right)
    old, new = ([re.sub(r"<[^>]*>", "", found[0]) for found in _SYMBOL.finditer(text)] for text in shown)
    changed = _changed(old, new)
    return _marked(shown[0], changed[0], "wrong"), _marked(shown[1], changed[1], "right")


def _changed(old: list[str], new: list[str]) -> tuple[set[int], set[int]]:
    """The ends that agree are set aside first, since in a sum of like terms a match could be found anywhere."""
    start = _agreeing(old, new)
    end = _agreeing(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    kept = SequenceMatcher(None, old, new, autojunk=len(old) > 2000).get_matching_blocks()
    left = set(range(len(old))) - {a + at for a, _, size in kept for at in range(size)}
    right = set(range(len(new))) - {b + at for _, b, size in kept for at in range(size)}
    in_place = {at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b}
    if len(old) == len(new) and 2 * len(in_place) <= len(left) + len(right):
        left = right = in_place
    return {start + at for at in left}, {start + at for at in right}


def _agreeing(old: list[str], new: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _marked(text: str, positions: set[int], name: str) -> Markup:
    count = iter(range(len(text)))

    def mark(symbol: re.Match[str]) -> str:
        return re.sub(r"^<\w+", rf'\g<0> data-mark="{name}"', symbol[0]) if next(count) in positions else symbol[0]

    return Markup(_SYMBOL.sub(mark, text))

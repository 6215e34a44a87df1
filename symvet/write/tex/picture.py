"""Draws a network in LaTeX's own `picture` environment, which needs no package."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from symvet.document.drawing import EM, HEIGHT, Drawing

_SCALE, _TALLEST = 0.95, 30.0


def fits(drawn: Drawing, room: float) -> bool:
    return drawn.across * _SCALE <= room * EM and drawn.down * _SCALE <= _TALLEST * EM


def picture(drawn: Drawing) -> str:
    opening = rf"\begin{{center}}\upshape\setlength{{\unitlength}}{{{_SCALE / EM:.4f}em}}"
    lines = [opening, rf"\begin{{picture}}({drawn.across},{drawn.down})", *_shapes(drawn), r"\end{picture}"]
    return "\n".join([*lines, r"\end{center}"])


def _shapes(drawn: Drawing) -> Iterator[str]:
    def at(point: complex) -> str:
        return f"({point.real:.1f},{drawn.down - point.imag:.1f})"

    def line(start: complex, end: complex) -> str:
        """`\\line` has only a few slopes."""
        return rf"\qbezier{at(start)}{at((start + end) / 2)}{at(end)}"

    for plate in drawn.plates:
        corner, size = at(complex(plate.left, plate.bottom)), f"({plate.breadth:.1f},{plate.bottom - plate.top:.1f})"
        caption = rf"\raisebox{{0.45em}}{{\footnotesize${plate.caption}$}}"
        yield rf"\put{corner}{{\framebox{size}[b]{{{caption}}}}}"
    for node in drawn.nodes:
        centre = at(complex(node.x, node.y))
        outline = rf"\circle{{{HEIGHT}}}" if node.breadth == HEIGHT else rf"\oval({node.breadth:.1f},{HEIGHT})"
        yield (
            rf"\put{centre}{{{outline}}}" * (not node.is_repeated) + rf"\put{centre}{{\makebox(0,0){{${node.label}$}}}}"
        )
    for arrow in drawn.arrows:
        tip, left, right = arrow.head
        yield "".join(line(*ends) for ends in (*pairwise(arrow.points), (tip, left), (tip, right)))

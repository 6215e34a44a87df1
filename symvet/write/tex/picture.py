"""Draws a network in LaTeX's own `picture` environment, which needs no package.

Its lines have only a few slopes. So pdfTeX is given the arrows as paths, and any other engine as curves made of dots.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from symvet.document.drawing import CAPTION, EM, HEIGHT, Drawing

_POINTS, _TALLEST = 10, 30.0
"""The size of the type, and the greatest height in ems."""
_UNIT = f"{_POINTS / EM:.3f}"


def fits(drawn: Drawing, room: float) -> bool:
    return drawn.across <= room * EM and drawn.down <= _TALLEST * EM


def picture(drawn: Drawing) -> str:
    """It stays with the words before it."""
    return "\n".join(
        (
            rf"\par\nopagebreak\medskip{{\centering\fontsize{{{_POINTS}}}{{12}}\upshape\unitlength={_UNIT}bp",
            rf"\begin{{picture}}({drawn.across},{drawn.down})",
            *_shapes(drawn),
            *_arrows(drawn),
            r"\end{picture}\par}\medskip\noindent",
        )
    )


def _at(drawn: Drawing, point: complex, form: str = "({},{})") -> str:
    return form.format(f"{point.real:.1f}", f"{drawn.down - point.imag:.1f}")


def _shapes(drawn: Drawing) -> Iterator[str]:
    for plate in drawn.plates:
        caption = rf"\raisebox{{4pt}}{{\fontsize{{{_POINTS * CAPTION:g}}}{{9}}\selectfont${plate.caption}$}}"
        frame = rf"\framebox({plate.breadth:.1f},{plate.bottom - plate.top:.1f})[b]{{{caption}}}"
        yield rf"\put{_at(drawn, complex(plate.left, plate.bottom))}{{{frame}}}"
    for node in drawn.nodes:
        put = rf"\put{_at(drawn, complex(node.x, node.y))}"
        outline = rf"\circle{{{HEIGHT}}}" if node.breadth == HEIGHT else rf"\oval({node.breadth:.1f},{HEIGHT})"
        yield f"{put}{{{outline}}}" * (not node.is_repeated) + rf"{put}{{\makebox(0,0){{${node.label}$}}}}"


def _arrows(drawn: Drawing) -> Iterator[str]:
    def path(points: tuple[complex, ...]) -> str:
        return " ".join(_at(drawn, point, "{} {} " + ("l" if at else "m")) for at, point in enumerate(points))

    def dotted(start: complex, end: complex) -> str:
        return r"\qbezier" + "".join(_at(drawn, point) for point in (start, (start + end) / 2, end))

    yield r"\ifnum0\ifdefined\pdfliteral\the\pdfoutput\fi>0"
    yield rf"\put(0,0){{\pdfliteral{{q {_UNIT} 0 0 {_UNIT} 0 0 cm 0.7 w"
    yield from (f"{path(arrow.points)} S {path(arrow.head)} f" for arrow in drawn.arrows)
    yield r"Q}}\else"
    for arrow in drawn.arrows:
        tip, *barbs = arrow.head
        yield "".join(dotted(*ends) for ends in (*pairwise(arrow.points), *((tip, barb) for barb in barbs)))
    yield r"\fi"

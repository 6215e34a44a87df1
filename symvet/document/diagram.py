"""Draws a network as SVG."""

from __future__ import annotations

import html
from collections.abc import Iterator

from symvet.document.drawing import CAPTION, EM, HEIGHT, Arrow, Plate, Vertex, drawing
from symvet.document.mathml import mathml
from symvet.document.network import Network

_FONTS = "'Symvet Math', 'Latin Modern Math', 'STIX Two Math', 'Cambria Math', math"


def diagram(network: Network, ink: str = "currentColor", paper: str = "none") -> str:
    """One `svg` element, which is also a file."""
    drawn = drawing(network)
    across, down = drawn.across, drawn.down
    return "".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}"',
            f' style="max-width:100%;min-width:{across * 0.65:.0f}px;height:auto"',
            f' role="img" aria-label="{html.escape(f"The network {network.text}")}">',
            f'<rect width="100%" height="100%" rx="6" fill="{paper}"/>',
            f'<g fill="none" stroke="{ink}" stroke-width="1.1">',
            *(shape for plate in drawn.plates for shape in _plate(plate, ink)),
            *(_arrow(arrow, ink) for arrow in drawn.arrows),
            *(shape for vertex in drawn.nodes for shape in _node(vertex, ink)),
            "</g></svg>",
        )
    )


def _arrow(arrow: Arrow, ink: str) -> str:
    line, tip = (" ".join(f"{at.real:.1f},{at.imag:.1f}" for at in shape) for shape in (arrow.points, arrow.head))
    return f'<polyline points="{line}" stroke-linejoin="round"/><polygon points="{tip}" fill="{ink}" stroke="none"/>'


def _box(left: float, top: float, across: float, down: float) -> str:
    return f'x="{left:.1f}" y="{top:.1f}" width="{across:.1f}" height="{down:.1f}"'


def _plate(plate: Plate, ink: str) -> Iterator[str]:
    yield f'<rect {_box(plate.left, plate.top, plate.breadth, plate.bottom - plate.top)} rx="4" opacity="0.6"/>'
    yield _label(plate.caption, _box(plate.left, plate.bottom - 23, plate.breadth, 22), EM * CAPTION, ink)


def _node(vertex: Vertex, ink: str) -> Iterator[str]:
    box = _box(vertex.x - vertex.breadth / 2, vertex.y - HEIGHT / 2, vertex.breadth, HEIGHT)
    if not vertex.is_repeated:
        yield f'<rect {box} rx="{HEIGHT / 2}" fill="{ink}" fill-opacity="0.05"/>'
    yield _label(vertex.label, box, EM, ink)


def _label(source: str, box: str, size: float, ink: str) -> str:
    opening = f'<math xmlns="http://www.w3.org/1998/Math/MathML" style="font:{size:.0f}px {_FONTS}">'
    label = mathml(source).replace("<math>", opening, 1)
    style = f"height:100%;display:flex;align-items:center;justify-content:center;color:{ink}"
    return (
        f'<foreignObject {box} overflow="visible">'
        f'<div xmlns="http://www.w3.org/1999/xhtml" style="{style}">{label}</div></foreignObject>'
    )

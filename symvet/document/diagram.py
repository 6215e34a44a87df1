"""Draws a network as SVG: each node below its parents, and a family of items with a double outline.

The layout is Sugiyama's. An arrow that spans several layers gets a waypoint in each, and every layer is ordered by the
mean position of its neighbours, which removes most crossings.
"""

from __future__ import annotations

import html
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from symvet.document.events import Run
from symvet.document.latex import latex
from symvet.document.latex.widths import TEXT, width
from symvet.document.mathml import mathml
from symvet.document.network import Network

_EM, _HEIGHT, _GAP, _LAYER, _MARGIN, _SWEEPS = 17, 34, 20, 70, 8, 4
_FONTS = "'Symvet Math', 'Latin Modern Math', 'STIX Two Math', 'Cambria Math', math"


@dataclass(eq=False)
class _Vertex:
    """A node, a block of items, or with no `label` a waypoint. `x` is its centre."""

    label: str
    layer: int
    is_many: bool = False
    above: list[_Vertex] = field(default_factory=list)
    below: list[_Vertex] = field(default_factory=list)
    x: float = 0.0

    @property
    def breadth(self) -> float:
        return max(_HEIGHT, _EM * width(self.label, TEXT) + 18) if self.label else 0

    @property
    def y(self) -> float:
        return _MARGIN + _HEIGHT / 2 + _LAYER * self.layer


def diagram(network: Network, ink: str = "currentColor", paper: str = "none") -> str:
    """One `svg` element, which is also a file."""
    layers, arrows = _layered(network)
    _arrange(layers)
    vertices = [vertex for layer in layers for vertex in layer]
    across = round(max(vertex.x + vertex.breadth / 2 for vertex in vertices) + _MARGIN)
    down = round(layers[-1][0].y + _HEIGHT / 2 + _MARGIN)
    items = "".join(f"; {', '.join(block.parents)} -> {block.name}" for block in network.items)
    return "".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}"',
            f' style="max-width:100%;min-width:{across * 0.65:.0f}px;height:auto"',
            f' role="img" aria-label="{html.escape(f"The network {network.arrows}{items}")}">',
            f'<rect width="100%" height="100%" rx="6" fill="{paper}"/>',
            f'<g fill="none" stroke="{ink}" stroke-width="1.1">',
            *(_arrow(path, ink) for path in arrows),
            *(shape for vertex in vertices if vertex.label for shape in _shapes(vertex, ink)),
            "</g></svg>",
        )
    )


def _layered(network: Network) -> tuple[list[list[_Vertex]], list[list[_Vertex]]]:
    """The layers, and each arrow as the vertices along it."""
    layers: list[list[_Vertex]] = []
    arrows: list[list[_Vertex]] = []
    named: dict[str, _Vertex] = {}

    def add(label: str, parents: tuple[str, ...], is_many: bool = False) -> _Vertex:
        vertex = _Vertex(label, max((named[parent].layer + 1 for parent in parents), default=0), is_many)
        layers.extend([] for _ in range(len(layers), vertex.layer + 1))
        for start in map(named.__getitem__, parents):
            waypoints = [_Vertex("", layer) for layer in range(start.layer + 1, vertex.layer)]
            arrows.append([start, *waypoints, vertex])
            for upper, lower in pairwise(arrows[-1]):
                upper.below.append(lower)
                lower.above.append(upper)
            for waypoint in waypoints:
                layers[waypoint.layer].append(waypoint)
        layers[vertex.layer].append(vertex)
        return vertex

    for name, parents in network.parents.items():
        named[name] = add(latex(network.event(name)), parents)
    for block in network.items:
        family, is_many = network.family(block.name), block.first != block.last
        label = Run(block.name, block.first, block.last, family.latex) if is_many else family[block.first]
        named[block.name] = add(latex(label), tuple(p for p in block.parents if p in named), is_many)
    return layers, arrows


def _arrange(layers: list[list[_Vertex]]) -> None:
    for layer in layers:
        _spread(layer, dict.fromkeys(layer, 0.0))
    for _ in range(_SWEEPS):
        for layer in layers[1:]:
            _spread(layer, {vertex: fmean(v.x for v in vertex.above) for vertex in layer})
        for layer in layers[-2::-1]:
            _spread(layer, {vertex: fmean(v.x for v in vertex.below or [vertex]) for vertex in layer})
    vertices = [vertex for layer in layers for vertex in layer]
    shift = _MARGIN - min(vertex.x - vertex.breadth / 2 for vertex in vertices)
    for vertex in vertices:
        vertex.x += shift


def _spread(layer: list[_Vertex], wanted: dict[_Vertex, float]) -> None:
    """Put the vertices as near to where they are `wanted` as they can be while apart, by pooling those that collide."""
    layer.sort(key=lambda vertex: round(wanted[vertex], 3))
    offsets = [0.0]
    for left, right in pairwise(layer):
        offsets.append(offsets[-1] + (left.breadth + right.breadth) / 2 + _GAP)
    pools: list[list[float]] = []
    for vertex, offset in zip(layer, offsets, strict=True):
        pools.append([wanted[vertex] - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    starts = (start for pool in pools for start in [fmean(pool)] * len(pool))
    for vertex, offset, start in zip(layer, offsets, starts, strict=True):
        vertex.x = start + offset


def _rim(vertex: _Vertex, towards: _Vertex) -> complex:
    """Where an arrow meets the outline. A wide one is met on its flat side, or at the round end that is nearer."""
    slack = (vertex.breadth - _HEIGHT) / 2
    centre = complex(vertex.x + max(-slack, min(slack, (towards.x - vertex.x) / 2)), vertex.y)
    direction = complex(towards.x, towards.y) - centre
    return centre + direction / abs(direction) * (_HEIGHT / 2 + 1)


def _arrow(path: list[_Vertex], ink: str) -> str:
    points = [_rim(path[0], path[1]), *(complex(v.x, v.y) for v in path[1:-1]), _rim(path[-1], path[-2])]
    back = (points[-2] - points[-1]) / abs(points[-2] - points[-1])
    head = [points[-1], *(points[-1] + 8 * back * complex(math.cos(0.35), side * math.sin(0.35)) for side in (1, -1))]
    line, tip = (" ".join(f"{point.real:.1f},{point.imag:.1f}" for point in shape) for shape in (points, head))
    return f'<polyline points="{line}" stroke-linejoin="round"/><polygon points="{tip}" fill="{ink}" stroke="none"/>'


def _shapes(vertex: _Vertex, ink: str) -> Iterator[str]:
    left, top, radius = vertex.x - vertex.breadth / 2, vertex.y - _HEIGHT / 2, _HEIGHT / 2
    box = f'x="{left:.1f}" y="{top:.1f}" width="{vertex.breadth:.1f}" height="{_HEIGHT}"'
    yield f'<rect {box} rx="{radius}" fill="{ink}" fill-opacity="0.05"/>'
    if vertex.is_many:
        corner = f"a{radius} {radius} 0 0 0 {radius}"
        flat = f"h{vertex.breadth - _HEIGHT:.1f}"
        yield f'<path d="M{left:.1f} {vertex.y:.1f}v4{corner} {radius}{flat}{corner} -{radius}v-4" opacity="0.6"/>'
    opening = f'<math xmlns="http://www.w3.org/1998/Math/MathML" style="font:{_EM}px {_FONTS}">'
    label = mathml(vertex.label).replace("<math>", opening, 1)
    style = f"height:100%;display:flex;align-items:center;justify-content:center;color:{ink}"
    yield (
        f'<foreignObject {box} overflow="visible">'
        f'<div xmlns="http://www.w3.org/1999/xhtml" style="{style}">{label}</div></foreignObject>'
    )

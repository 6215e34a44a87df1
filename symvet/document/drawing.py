"""Lays a network out for drawing: each node below its parents, and families within plates that give their range.

The layout is Sugiyama's. An arrow that spans several layers gets a waypoint in each, and every layer is ordered by the
mean position of its neighbours, which removes most crossings. Lengths are in units of which `EM` make an em, and y
grows downwards.
"""

from __future__ import annotations

import cmath
from dataclasses import dataclass, field
from itertools import count, pairwise
from statistics import fmean

from symvet.document.latex import latex
from symvet.document.latex.widths import TEXT, width
from symvet.document.network import Network
from symvet.document.terms import Term, Var
from symvet.document.tree import walk

EM, HEIGHT, CAPTION = 17, 34, 0.8
"""`CAPTION` is the size of a plate's caption, as a share of the nodes' type."""
_GAP, _LAYER, _MARGIN, _SWEEPS, _PADDING, _FOOT, _HEAD = 22, 72, 8, 4, 9, 24, 8


@dataclass(eq=False)
class Vertex:
    """A node, or with no `label` a waypoint. `x` is its centre. One that `is_repeated` is drawn in full elsewhere."""

    label: str
    is_repeated: bool = False
    layer: int = 0
    above: list[Vertex] = field(default_factory=list)
    below: list[Vertex] = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0

    @property
    def breadth(self) -> float:
        return max(HEIGHT, EM * width(self.label, TEXT) + 14) if self.label else 0


@dataclass(eq=False)
class Plate:
    """Its members repeat over the range in its `caption`. One with no caption only keeps a vertex's place."""

    caption: str
    members: list[Vertex]

    @property
    def left(self) -> float:
        return self._middle - self.breadth / 2

    @property
    def _ends(self) -> tuple[float, float]:
        return min(v.x - v.breadth / 2 for v in self.members), max(v.x + v.breadth / 2 for v in self.members)

    @property
    def _middle(self) -> float:
        return fmean(self._ends)

    @property
    def breadth(self) -> float:
        inner = self._ends[1] - self._ends[0]
        return max(inner, EM * CAPTION * width(self.caption, TEXT)) + 2 * _PADDING if self.caption else inner

    @property
    def top(self) -> float:
        return min(vertex.y for vertex in self.members) - HEIGHT / 2 - _PADDING * bool(self.caption)

    @property
    def bottom(self) -> float:
        return max(vertex.y for vertex in self.members) + HEIGHT / 2 + _FOOT * bool(self.caption)

    @property
    def layers(self) -> range:
        return range(min(v.layer for v in self.members), max(v.layer for v in self.members) + 1)


@dataclass(frozen=True)
class Arrow:
    """A line through `points`, and the corners of its `head`, of which the first is the tip."""

    points: tuple[complex, ...]
    head: tuple[complex, ...]


@dataclass(frozen=True)
class Drawing:
    nodes: tuple[Vertex, ...]
    plates: tuple[Plate, ...]
    arrows: tuple[Arrow, ...]
    across: int
    down: int


def free_index(network: Network) -> Var:
    """An index whose name the network does not use."""
    ends = walk(*(end for block in network.items for end in (block.first, block.last)))
    taken = {*network.parents, *(block.name for block in network.items), *(v.name for v in ends if isinstance(v, Var))}
    names = (letter + "'" * primes for primes in count() for letter in "ijk")
    return Var(next(name for name in names if name not in taken), "index")


def drawing(network: Network) -> Drawing:
    nodes, edges, plates = _graph(network)
    layers, paths = _layered(nodes, edges)
    _arrange(layers)
    plated = {vertex for plate in plates for vertex in plate.members}
    blocks = [*plates, *(Plate("", [vertex]) for layer in layers for vertex in layer if vertex not in plated)]
    _make_room(blocks)
    left, top = min(block.left for block in blocks), min(block.top for block in blocks)
    for vertex in (vertex for layer in layers for vertex in layer):
        vertex.x, vertex.y = vertex.x + _MARGIN - left, vertex.y + _MARGIN - top
    across, down = max(block.left + block.breadth for block in blocks), max(block.bottom for block in blocks)
    return Drawing(
        tuple(nodes), tuple(plates), tuple(map(_arrow, paths)), round(across + _MARGIN), round(down + _MARGIN)
    )


def _graph(network: Network) -> tuple[list[Vertex], list[tuple[Vertex, Vertex]], list[Plate]]:
    """Parents come first. A parent at another index, or with another range, is repeated beside its child."""
    index, single = free_index(network), {name: Vertex(latex(network.event(name))) for name in network.parents}
    nodes = list(single.values())
    edges = [(single[parent], single[name]) for name, parents in network.parents.items() for parent in parents]
    members: dict[tuple[str, Term, Term], Vertex] = {}
    plates: list[Plate] = []
    for block in network.items:
        at = block.first if block.first == block.last else index
        own: list[Vertex] = []
        child = Vertex(latex(network.family(block.name)[at]))
        for event in network.above(block, at):
            key = latex(event), block.first, block.last
            if event.name not in single:
                if key not in members:
                    nodes.append(members.setdefault(key, Vertex(key[0], is_repeated=True)))
                own.append(members[key])
            edges.append((single.get(event.name) or members[key], child))
        nodes.append(members.setdefault((child.label, block.first, block.last), child))
        if at is index:
            joined = [plate for plate in plates if not set(own).isdisjoint(plate.members)]
            inside = dict.fromkeys((*(vertex for plate in joined for vertex in plate.members), *own, child))
            caption = rf"{latex(index)} = {latex(block.first)},\ldots,{latex(block.last)}"
            plates = [*(plate for plate in plates if plate not in joined), Plate(caption, list(inside))]
    return nodes, edges, plates


def _layered(nodes: list[Vertex], edges: list[tuple[Vertex, Vertex]]) -> tuple[list[list[Vertex]], list[list[Vertex]]]:
    """The layers, and each arrow as the vertices along it. A root stands just above its highest child."""
    for start, end in edges:
        end.layer = max(end.layer, start.layer + 1)
    for root in (vertex for vertex in nodes if not vertex.layer):
        root.layer = min((end.layer - 1 for start, end in edges if start is root), default=0)
    paths = [[start, *(Vertex("", layer=at) for at in range(start.layer + 1, end.layer)), end] for start, end in edges]
    for upper, lower in (pair for path in paths for pair in pairwise(path)):
        upper.below.append(lower)
        lower.above.append(upper)
    layers: list[list[Vertex]] = [[] for _ in range(max(vertex.layer for vertex in nodes) + 1)]
    for vertex in (*nodes, *(waypoint for path in paths for waypoint in path[1:-1])):
        vertex.y = vertex.layer * _LAYER
        layers[vertex.layer].append(vertex)
    return layers, paths


def _arrange(layers: list[list[Vertex]]) -> None:
    for layer in layers:
        _spread(layer, dict.fromkeys(layer, 0.0))
    for _ in range(_SWEEPS):
        for layer in layers[1:]:
            _spread(layer, {vertex: fmean(v.x for v in vertex.above or [vertex]) for vertex in layer})
        for layer in layers[-2::-1]:
            _spread(layer, {vertex: fmean(v.x for v in vertex.below or [vertex]) for vertex in layer})


def _spread(layer: list[Vertex], wanted: dict[Vertex, float]) -> None:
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


def _make_room(blocks: list[Plate]) -> None:
    """Moves things apart until no plate holds what is not its own: halfway between pushing them right and left."""
    for plate in (block for block in blocks if block.caption):
        middle = fmean(vertex.x for vertex in plate.members)
        for layer in plate.layers:
            if own := [vertex for vertex in plate.members if vertex.layer == layer]:
                _spread(own, {vertex: middle + vertex.x / 1000 for vertex in sorted(own, key=lambda v: v.x)})
    blocks = sorted(blocks, key=lambda block: block.left + block.breadth / 2)
    shifts = dict.fromkeys(blocks, 0.0)
    for side in (1, -1):
        reached: dict[int, float] = {}
        for block in blocks[::side]:
            near = side * block.left - block.breadth * (side < 0)
            pushed = max([near, *(reached[layer] + _GAP for layer in block.layers if layer in reached)])
            reached |= dict.fromkeys(block.layers, pushed + block.breadth)
            shifts[block] += side * (pushed - near) / 2
    for block, shift in shifts.items():
        for vertex in block.members:
            vertex.x += shift


def _rim(vertex: Vertex, towards: Vertex) -> complex:
    """Where an arrow meets the outline. A wide one is met on its flat side, or at the round end that is nearer."""
    slack = (vertex.breadth - HEIGHT) / 2
    centre = complex(vertex.x + max(-slack, min(slack, (towards.x - vertex.x) / 2)), vertex.y)
    direction = complex(towards.x, towards.y) - centre
    return centre + direction / abs(direction) * (HEIGHT / 2 + 1)


def _arrow(path: list[Vertex]) -> Arrow:
    points = (_rim(path[0], path[1]), *(complex(v.x, v.y) for v in path[1:-1]), _rim(path[-1], path[-2]))
    back = (points[-2] - points[-1]) / abs(points[-2] - points[-1])
    return Arrow(points, (points[-1], *(points[-1] + back * cmath.rect(_HEAD, angle) for angle in (0.35, -0.35))))

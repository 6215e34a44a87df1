"""Draws a map. Nothing depends on hue: the region is a light tone, boundaries are black, and the rest is hatched."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import matplotlib
import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.mathtext import MathTextParser
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from symvet.document.errors import InputError
from symvet.document.formulas import Logic, Relation
from symvet.document.latex import latex
from symvet.document.terms import Apply
from symvet.document.tree import Node, walk
from symvet.results.exploration import Boundary, Range, Region
from symvet.results.verdict import Verdict
from symvet.write.exploration.heights import Array, height, margin
from symvet.write.files import stamped
from symvet.write.phrases import decimal

KINDS = ("svg", "png", "pdf")
_HOLDS, _HATCH = "#a9c4de", "#8a8a8a"
_LINES: dict[bool | None, Any] = {True: "solid", False: (0, (5, 2.5)), None: (0, (1, 1.6))}
_ON_IT = {True: " (included)", False: " (excluded)", None: ""}
_STYLE: Any = {
    "font.family": "STIXGeneral",
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.linewidth": 0.7,
    "hatch.linewidth": 0.5,
    "hatch.color": _HATCH,
    "pdf.fonttype": 42,
    "svg.hashsalt": "symvet",
}
_UNDATED: dict[str, Any] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
_COMMANDS = {
    r"\le": r"\leq", r"\ge": r"\geq", r"\ne": r"\neq", r"\land": r"\wedge", r"\lor": r"\vee", r"\lnot": r"\neg",
    r"\iff": r"\Leftrightarrow", r"\implies": r"\Rightarrow", r"\lvert": "|", r"\rvert": "|",
    **{rf"\{size}{side}": "" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")},
}  # fmt: skip
"""LaTeX that Matplotlib spells otherwise, or lacks."""
_GRID = 400  # cells along each side
_LONGEST_LABEL = 110  # characters of the plain syntax
_DISC = {"boxstyle": "circle,pad=0.18", "facecolor": "white", "edgecolor": "black", "linewidth": 0.6}


def _label(node: Node, otherwise: str = "") -> str:
    """As mathematics if Matplotlib can set it, and else in the plain syntax."""
    if otherwise and len(str(node)) > _LONGEST_LABEL:
        return otherwise
    source = re.sub(r"\\[A-Za-z]+", lambda command: _COMMANDS.get(command[0], command[0]), latex(node))
    try:
        MathTextParser("path").parse(f"${source}$")
    except ValueError:
        return str(node).replace("$", r"\$")
    return f"${source}$"


def _ticks(axis: Range, logarithmic: bool, count: int, beyond: float = -1e-7) -> Array:
    """They reach this share `beyond` the ends. By default they stop just short, as a term may be undefined there."""
    shares = numpy.linspace(-beyond, 1 + 1.3 * beyond, count)
    low, high = float(axis.low), float(axis.high)
    return low * (high / low) ** shares if logarithmic else low + (high - low) * shares


def _finite(values: Array) -> Array:
    return numpy.ma.masked_invalid(numpy.clip(values, -1e30, 1e30))


def _line(count: int, boundary: Boundary, note: str = "") -> Line2D:
    text = f"({count})  {_label(boundary.equation, 'a factor is 0')}{note}{_ON_IT[boundary.holds]}"
    return Line2D([], [], color="black", linewidth=1.3, linestyle=_LINES[boundary.holds], label=text)


def _plane(panel: Any, found: Region) -> tuple[list[Line2D], bool]:
    """Draws two axes. It gives the legend's lines, and whether anything is hatched."""
    x, y = numpy.meshgrid(*(_ticks(axis, found.logarithmic, _GRID + 1) for axis in found.axes))
    axes = dict(zip((axis.term for axis in found.axes), (x, y), strict=True))
    panel.contourf(x, y, _finite(margin(found.condition, axes)), levels=[0, 2e30], colors=[_HOLDS])
    allowed = margin(Logic("and", found.domain), axes)
    lines: list[Line2D] = []
    curves = []
    wide = numpy.meshgrid(*(_ticks(axis, found.logarithmic, _GRID + 1, 1e-3) for axis in found.axes))
    for count, boundary in enumerate(found.boundaries, 1):
        if any(isinstance(node, Apply) and node.function == "sign" for node in walk(boundary.factor)):
            continue  # it is 0 on whole areas, and jumps
        values = _finite(height(boundary.factor, dict(zip(axes, wide, strict=True))))
        drawn = panel.contour(*wide, values, [0], colors="black", linewidths=1.3, linestyles=[_LINES[boundary.holds]])
        points = _in_frame(panel, drawn)
        is_empty = not len(points)
        cells = numpy.clip(numpy.rint(points * _GRID).astype(int), 0, _GRID)
        if len(points := points[allowed[cells[:, 1], cells[:, 0]] > 0]):
            curves.append((count, points))
            lines.append(_line(count, boundary))
        elif is_empty and (touching := _touching(values)).any():
            look = {"linestyle": "none", "marker": "o", "markerfacecolor": "black" if boundary.holds else "white"}
            panel.plot(wide[0][touching], wide[1][touching], color="black", zorder=2.1, **look)
            lines.append(_line(count, boundary))
            lines[-1].update(look)
    if is_hatched := bool((allowed < 0).any()):
        panel.contourf(x, y, _finite(-allowed), levels=[0, 2e30], colors=["white"], hatches=["////"], zorder=2.2)
        edge = panel.contour(x, y, _finite(allowed), [0], colors=_HATCH, linewidths=0.7, zorder=2.3)
        curves.append((0, _in_frame(panel, edge)))
    _number_curves(panel, curves)
    panel.set_ylabel(_label(found.axes[1].term))
    return lines, is_hatched


def _touching(values: Array) -> Array:
    """Where a function that keeps its sign comes down to 0, as a sum of squares does at isolated points."""
    size = numpy.ma.filled(abs(values), numpy.inf)
    around = numpy.array([numpy.roll(size, shift, axis) for shift in (1, -1) for axis in (0, 1)])
    found = (size < around.min(axis=0)) & (size < around.max(axis=0) / 4)
    found[[0, -1], :] = found[:, [0, -1]] = False
    return found


def _in_frame(panel: Any, contour: Any) -> Array:
    """The points of a contour, with the frame running from 0 to 1."""
    return panel.transLimits.transform(panel.transScale.transform(contour.get_paths()[0].vertices.reshape(-1, 2)))


def _number_curves(panel: Any, curves: Sequence[tuple[int, Array]]) -> None:
    """Each number goes where its curve is far from the frame and from the other curves. Curve 0 gets none."""
    for count, points in (curve for curve in curves if curve[0]):
        room = numpy.minimum(points, 1 - points).min(axis=1).clip(min=0.01)
        for others in (others[::4] for other, others in curves if other != count and len(others)):
            room = numpy.minimum(room, numpy.linalg.norm(points[:, None] - others[None], axis=2).min(axis=1))
        room -= numpy.linalg.norm(points - 0.5, axis=1) / 100
        x, y = numpy.clip(points[room.argmax()], 0.03, 0.97)
        _disc(panel, count, x, y, panel.transAxes)


def _disc(panel: Any, count: int, x: float, y: float, transform: Any) -> None:
    panel.text(x, y, str(count), transform=transform, ha="center", va="center_baseline", size=9, bbox=_DISC, zorder=5)


def _strip(panel: Any, found: Region) -> tuple[list[Line2D], bool]:
    """Draws one axis, with the curve whose sign decides the claim."""
    x = _ticks(found.axes[0], found.logarithmic, 4001)
    axes, upright = {found.axes[0].term: x}, panel.get_xaxis_transform()
    allowed = margin(Logic("and", found.domain), axes) > 0
    holds = margin(found.condition, axes) > 0
    for chosen, look in ((holds & allowed, {"facecolor": _HOLDS}), (~allowed, {"facecolor": "white", "hatch": "////"})):
        ends = numpy.flatnonzero(numpy.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
        for start, stop in ends[:200]:
            panel.axvspan(x[start], x[min(stop, len(x) - 1)], linewidth=0, edgecolor=_HATCH, **look)
    lines = []
    for count, boundary in enumerate(found.boundaries, 1):
        signs = numpy.sign(height(boundary.factor, axes))
        places = [float(decimal(root)) for root in boundary.roots] or list(x[1:][signs[1:] * signs[:-1] < 0])
        places = [place for place in places if allowed[abs(x - place).argmin()]][:20]
        for place in places:
            panel.axvline(place, color="black", linewidth=1.3, linestyle=_LINES[boundary.holds], clip_on=False)
            _disc(panel, count, place, 0.9, upright)
        is_solved = isinstance(boundary.equation, Relation) and boundary.equation.left == found.axes[0].term
        values = [
            str(root) if isinstance(root, Fraction) else f"≈{place:.4g}"
            for root, place in zip(boundary.roots, places, strict=False)
        ]
        note = (
            ""
            if is_solved or len(places) != len(values) or not values
            else f", at {', '.join(values[:4])}".replace("-", "−")
        )
        lines += [_line(count, boundary, note)] if places else []
    if found.height is None:
        panel.set_yticks([])
    else:
        panel.axhline(0, color="black", linewidth=0.5)
        curve = numpy.ma.masked_where(~allowed, _finite(height(found.height, axes)))
        lines.append(
            panel.plot(x, curve, color="#404040", linewidth=2, label=_label(found.height, "what decides the sign"))[0]
        )
    return lines, not allowed.all()


def _figure(found: Region) -> Figure:
    is_plane = len(found.axes) == 2
    figure = Figure(figsize=(4.4, 4.4) if is_plane else (5.2, 1.2 if found.height is None else 2.8))
    panel: Any = figure.add_subplot()
    if found.logarithmic:
        panel.set(**dict.fromkeys(("xscale", "yscale")[: len(found.axes)], "log"))
    for axis, side, limit in zip(
        found.axes, (panel.xaxis, panel.yaxis), (panel.set_xlim, panel.set_ylim), strict=False
    ):
        limit(float(axis.low), float(axis.high))
        if found.logarithmic and axis.high <= 10**4 * axis.low:
            side.set_major_locator(LogLocator(subs=(1, 2, 5) if axis.high <= 1000 * axis.low else (1,)))
            side.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            side.set_minor_formatter(NullFormatter())
    lines, is_hatched = (_plane if is_plane else _strip)(panel, found)
    panel.set_xlabel(_label(found.axes[0].term))
    values = [_label(Relation(name, "=", value)) for name, value in found.fixed]
    rows = (",   ".join(values[at : at + 3]) for at in range(0, len(values), 3))
    panel.set_title("\n".join(rows), size=10)
    claim = _label(found.claim, "the claim")
    areas = [
        Patch(facecolor=_HOLDS, edgecolor="black", linewidth=0.5, label=f"{claim} holds"),
        Patch(facecolor="white", edgecolor="black", linewidth=0.5, label="it fails"),
        *[
            Patch(
                facecolor="white",
                edgecolor=_HATCH,
                linewidth=0.5,
                hatch="////",
                label="outside the assumptions" + ", or undefined" * bool(found.provisos),
            )
        ]
        * is_hatched,
    ]
    below = -0.55 / (figure.get_figheight() * panel.get_position().height)
    panel.legend(
        handles=[*areas, *lines],
        loc="upper left",
        bbox_to_anchor=(0, below),
        borderaxespad=0,
        borderpad=0,
        frameon=False,
        fontsize=10,
    )
    return figure


def drawing(found: Region, kind: str) -> bytes:
    """The same bytes on every run."""
    if kind not in KINDS:
        raise InputError(f"a map is drawn as {', '.join(KINDS)}, not as {kind}")
    if found.verdict != Verdict.PROVED:
        raise InputError("the condition for this map is not proved, so it is not drawn")
    content = io.BytesIO()
    with matplotlib.rc_context(), numpy.errstate(all="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        _figure(found).savefig(content, format=kind, dpi=300, bbox_inches="tight", metadata=_UNDATED[kind])
    return content.getvalue()


def stamped_drawing(found: Region, kind: str) -> bytes:
    """The stamp is a comment in SVG and PDF, and follows the last chunk of a PNG."""
    content = drawing(found, kind)
    if kind == "svg":
        return stamped(content, content.index(b"<svg"), b"<!-- %s -->")
    return (
        stamped(content, content.rindex(b"startxref")) if kind == "pdf" else stamped(content + b"\n", len(content) + 1)
    )

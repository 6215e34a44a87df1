"""Prints expressions as LaTeX, for amsmath and amssymb. What is printed is what was checked.

The author's order, dots and brackets are kept, and brackets are added wherever the meaning needs them.
"""

from __future__ import annotations

from dataclasses import replace

from symvet.document.latex.allowed import inert
from symvet.document.latex.layout import Row, break_lines
from symvet.document.latex.printer import typeset
from symvet.document.tree import Node

__all__ = ["Row", "latex", "latex_rows", "own_latex"]


def latex(node: Node) -> str:
    """`node` on one line, without dollar signs. An erratum is printed as corrected. Unknown commands are text."""
    return inert(own_latex(node))


def own_latex(node: Node) -> str:
    """The same with the author's commands left in, for the author's own file. It must never be handed to TeX."""
    return typeset(node).text


def latex_rows(node: Node, room: float) -> list[Row]:
    """`node` in display style, broken into rows of at most `room` ems where that can be done."""
    return [replace(row, text=inert(row.text)) for row in break_lines(typeset(node), room)]

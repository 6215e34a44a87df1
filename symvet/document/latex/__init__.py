"""Prints expressions as LaTeX, for amsmath and amssymb. What is printed is what was checked.

The author's order, dots and brackets are kept, and brackets are added wherever the meaning needs them.
"""

from __future__ import annotations

from symvet.document.latex.layout import Row, break_lines
from symvet.document.latex.printer import typeset
from symvet.document.tree import Node

__all__ = ["Row", "latex", "latex_rows"]


def latex(node: Node) -> str:
    """`node` on one line, without dollar signs. An erratum is printed as corrected."""
    return typeset(node).text


def latex_rows(node: Node, room: float) -> list[Row]:
    """`node` in display style, broken into rows of at most `room` ems where that can be done."""
    return break_lines(typeset(node), room)

"""Finds the symbols in which two nearly equal formulas differ, so that a reader need not hunt for one bar."""

from __future__ import annotations

from collections.abc import Callable

from symvet.document.events import Probability
from symvet.document.terms import Element, Number, Term, Use, Var
from symvet.document.tree import Node

Symbol = Probability | Use | Element | Var | Number


def _symbols(node: Node) -> set[Node]:
    return {node} if isinstance(node, Symbol) else {found for child in node.children for found in _symbols(child)}


def marked(node: Node, other: Node, mark: Callable[[Term], Term]) -> Node:
    """`node` with `mark` applied to each symbol that `other` does not have in that place."""
    if node == other:
        return node
    if isinstance(node, Symbol):
        return node if node in _symbols(other) else mark(node)
    if type(node) is type(other) and len(node.children) == len(other.children):
        return node.rebuilt(*(marked(a, b, mark) for a, b in zip(node.children, other.children, strict=True)))
    return node.rebuilt(*(marked(child, other, mark) for child in node.children))

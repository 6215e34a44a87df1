"""The unknown functions that are integrated. A point, which gives a function a few values, does not settle those."""

from __future__ import annotations

from functools import lru_cache

from symvet.document.binding import depends, unfolded
from symvet.document.derivatives import origin
from symvet.document.terms import Bind, Opaque
from symvet.document.tree import Node, walk


def is_integral(node: Node) -> bool:
    return isinstance(node, Bind) and node.operation == "integral"


def function_of(piece: Opaque) -> tuple[str, int]:
    """A function and its derivatives have the same."""
    return origin(piece)[0], len(piece.arguments)


@lru_cache(maxsize=65_536)
def integrated(root: Node) -> frozenset[tuple[str, int]]:
    """The functions of the variable of some integral or bracket."""
    found = frozenset[tuple[str, int]]().union(*map(integrated, root.children))
    if isinstance(root, Bind) and root.operation in ("integral", "between"):
        pieces = (node for node in walk(unfolded(root.body)) if isinstance(node, Opaque) and not node.serial)
        found |= {function_of(piece) for piece in pieces if depends(piece, root.indices[0])}
    return found

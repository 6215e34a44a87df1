"""Integrals as terms. A point gives an unknown function a few values, and so does not settle an integral of one."""

from __future__ import annotations

from functools import lru_cache

from symvet.document.binding import depends, unfolded
from symvet.document.derivatives import origin
from symvet.document.terms import Bind, Opaque, bare, infinite
from symvet.document.tree import Node, walk


def is_integral(node: Node) -> bool:
    return isinstance(node, Bind) and node.operation == "integral"


def improper(limit: Bind) -> Bind | None:
    """The integral or bracket up to an infinity, if `limit` is how that is defined."""
    (variable,), big = limit.indices, bare(limit.body)
    if not (isinstance(big, Bind) and big.operation in ("integral", "between") and infinite(limit.first)):
        return None
    first, last = (limit.first if bare(end) == variable else end for end in (big.first, big.last))
    found = Bind(big.operation, big.indices, first, last, big.body)
    is_one_end = (bare(big.first) == variable) != (bare(big.last) == variable)
    return found if is_one_end and not depends(found, variable) else None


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

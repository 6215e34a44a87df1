"""Whether a line with matrices fails only because the author has not said that one of them is symmetric.

The matrix of a quadratic form may be, if the author never transposes it. Where the words speak of symmetry or
variances, any square matrix may be.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from symvet.argument.arrays import name_of, sized
from symvet.argument.sketch import Sketch
from symvet.document.formulas import Formula
from symvet.document.matrices import has_matrices, is_letter
from symvet.document.stated import Letters
from symvet.document.structure import Context
from symvet.document.tree import Node, walk
from symvet.repair.matrices import is_call


def leaves_matrices(sketch: Sketch, claim: Formula) -> bool:
    return has_matrices(sketch.written(claim))


def holds_if_symmetric(sketch: Sketch, claim: Formula, turned: Collection[Node] | None) -> bool:
    """Those in a quadratic form are tried, but for the `turned` ones. With None for those, every square one is."""
    written = sketch.written(claim)
    nodes = list(walk(written))
    if turned is not None:
        inner = (factor for node in nodes if is_call(node, "matmul") for factor in _between(node))
        nodes = [node for node in walk(*inner) if node not in turned]
    names = {name_of(node) for node in nodes if is_letter(node)}
    letters = filter(is_letter, walk(*(sized(written) or ())))
    squares = names & {name_of(letter) for letter in letters if letter.children[1] == letter.children[2]}
    return bool(squares - sketch.mirrored) and bool(replace(sketch, mirrored=sketch.mirrored | squares).holds(claim))


def may_hold_if_square(claim: Formula, letters: Letters) -> bool:
    """Whether a property that the words speak of may make it true, now that its sizes fit."""
    is_mirrored = "symmetric" in letters.others and holds_if_symmetric(Sketch.of(Context()), claim, None)
    return is_mirrored or ("special" in letters.others and "perpendicular" not in letters.others)


def _between(product: Node) -> Iterator[Node]:
    """The factors that stand between a transposed one and another, and those that are inverted."""
    for at, factor in enumerate(product.children):
        is_inside = 0 < at < len(product.children) - 1 and is_call(product.children[at - 1], "transpose")
        if is_inside or is_call(factor, "inverse"):
            yield factor

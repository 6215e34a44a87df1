"""Ways in which a line with matrices may be right, in a convention other than the one in which it was read.

Authors leave shapes loose on purpose: a gradient as a row, A - lambda, XW + b, or a Kronecker sign for an outer
product. Such a line is only not verified.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from symvet.document.formulas import Formula, Relation
from symvet.document.matrices import ONE, ZERO, has_matrices, is_letter, is_matrix, is_unstated, shape
from symvet.document.stated import Letters
from symvet.document.terms import Add, Bind, Mul, Term, bare, unsigned
from symvet.document.tree import Node, walk
from symvet.repair.matrices import is_call


def may_fit(part: Node, letters: Letters) -> bool:
    """Whether authors write on purpose what has no shape here."""
    return "loose" in letters.others or any(_is_customary(node, letters) for node in walk(part))


def _is_customary(node: Node, letters: Letters) -> bool:
    """A gradient as a row, a term that is added to each entry or row, an outer product, or a row with no transpose."""
    match node:
        case Bind("derivative", _, point):
            return is_matrix(point)
        case Add(parts) if is_matrix(node):
            is_wide = any(ONE not in shape(part) for part in parts)
            ends = (end for part in parts if (end := bare(unsigned(part))) != ZERO)
            return any(not has_matrices(end) or (is_wide and is_letter(end) and _is_column(end)) for end in ends)
    if is_call(node, "kron"):
        return all(map(_is_column, node.children))
    if not is_call(node, "matmul") and not isinstance(node, Mul):
        return False
    if any(_may_be_a_label(left) and _is_led_by_a_row(right) for left, right in pairwise(node.children)):
        return True
    return not letters.turned and any(map(_is_column, [*filter(is_matrix, node.children)][:-1]))


def _is_led_by_a_row(node: Node) -> bool:
    return isinstance(node, Term) and has_matrices(node) and shape(node)[0] == ONE


def _is_column(node: Node) -> bool:
    return isinstance(node, Term) and is_matrix(node) and shape(node)[1] == ONE


def _may_be_a_label(node: Node) -> bool:
    """Whether it is a capital such as Y_i, which before a row may be a number."""
    return is_letter(node) and "_" in str(node.children[0])


def moves_a_fixed_letter(claim: Node, premises: Iterable[Formula]) -> bool:
    """Whether a premise gives a letter in terms of the variable of a gradient, which was read as holding it fixed."""
    slopes = [n for n in walk(claim) if isinstance(n, Bind) and n.operation == "derivative" and has_matrices(n)]
    return any(
        is_letter(name := bare(premise.left))
        and name.children[0] in set(walk(slope.body)) - set(slope.indices)
        and slope.indices[0] in walk(premise.right)
        for premise in premises
        if isinstance(premise, Relation)
        for slope in slopes
    )


def may_be_columns(claim: Node) -> bool:
    """Whether its matrices stand only as in X^T Y, which is Y^T X if those capitals are vectors."""
    nodes = list(walk(claim))
    products = [node.children for node in nodes if is_call(node, "matmul")]
    ends = [node.children[1:] for node in nodes if is_letter(node) and node.children[2] != ONE]
    return (
        bool(products and ends)
        and all(is_unstated(columns) and columns != rows for rows, columns in ends)
        and all([is_call(factor, "transpose") for factor in factors] == [True, False] for factors in products)
        and not any(is_call(node, "trace", "det", "inverse", "matpow", "identity") for node in nodes)
    )

"""Vectors and matrices as terms. A vector is a matrix of one column, and a 1 x 1 matrix is a number.

Every walker takes a `Mul` to commute and a `Pow` to be that of a number. So a `Mul` has at most one factor that is a
matrix, and all else is an `Apply`:

    matrix(name, rows, columns)   a letter. `name` is a real `Var`, an `Element` or an `Opaque`, which stands only here.
                                  If a matrix is substituted for it, this is that matrix
    identity(n), ones(n)          n is `UNSIZED` where the author gives none. The number 0 is a zero matrix of any shape
    matmul(A, B, ...)             a factor that is a number scales the product
    transpose, inverse, matpow(A, p), kron(A, B), vec, diag (of a vector)
    beside(A, B, ...), above(A, B, ...)   blocks in a row, and in a column
    trace, det, rank, norm (Euclidean, of a vector), inner(x, y), entry(A, i, j)
    definite(A)                   1 if A is symmetric and positive definite, 0 if only semidefinite, and otherwise -1

A sum, an integral, a limit or a derivative has the shape of its body. A derivative at a point that is a vector is a
gradient, which is a column. Sizes that are not stated are found by `shapes.fitted`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias, cast

from symvet.document.binding import opened
from symvet.document.formulas import Formula, Relation
from symvet.document.moments import Moment
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Use,
    Var,
    bare,
    product,
    total,
)
from symvet.document.tree import N, Node, rewrite
from symvet.theories.matrices.syntax import NAMES

Shape: TypeAlias = tuple[Term, Term]

ZERO, ONE = Number("0"), Number("1")
SCALAR: Shape = (ONE, ONE)
UNSIZED = Apply("unsized", ())
UNSTATED = ("rows of ", "columns of ")
LINEAR = ("sum", "integral", "between", "limit", "derivative")
"""The operators that work entry by entry."""


def unstated(name: Term, axis: int = 0) -> Var:
    """The number of rows of a letter, or with `axis` 1 of its columns, where the author does not give it."""
    stem = name.family if isinstance(name, Element) else name.latex if isinstance(name, Opaque) else str(name)
    return Var(UNSTATED[axis] + stem, "size", 1, r"\cdot")


def is_unstated(size: Node) -> bool:
    return size == UNSIZED or (isinstance(size, Var) and size.name.startswith(UNSTATED))


def matrix(name: Term, rows: Term | None = None, columns: Term | None = None) -> Apply:
    """A letter. For one that is square, of any size, give `unstated(name)` twice."""
    rows, columns = (unstated(name, axis) if size is None else size for axis, size in enumerate((rows, columns)))
    return Apply("matrix", (name, rows, columns))


def vector(name: Term, rows: Term | None = None) -> Apply:
    return matrix(name, rows, ONE)


def identity(size: Term = UNSIZED) -> Apply:
    return Apply("identity", (size,))


def ones(size: Term = UNSIZED) -> Apply:
    return Apply("ones", (size,))


def transpose(operand: Term) -> Apply:
    return Apply("transpose", (operand,))


def inverse(operand: Term) -> Apply:
    return Apply("inverse", (operand,))


def blocks(rows: Iterable[Iterable[Term]]) -> Term:
    """A matrix that is written out, in numbers or in blocks."""

    def joined(function: str, parts: tuple[Term, ...]) -> Term:
        return Apply(function, parts) if parts[1:] else parts[0]

    return joined("above", tuple(joined("beside", tuple(row)) for row in rows))


def rows_of(written: Term) -> list[tuple[Term, ...]]:
    """What `blocks` made this from."""

    def parts(function: str, node: Term) -> tuple[Term, ...]:
        return node.arguments if isinstance(node, Apply) and node.function == function else (node,)

    return [parts("beside", row) for row in parts("above", written)]


def gradient(body: Term, letter: Apply) -> Bind:
    """The derivative in a letter whose name is a `Var`."""
    return Bind("derivative", (cast(Var, letter.arguments[0]),), letter, letter, body)


def is_at_itself(big: Bind) -> bool:
    """Whether a derivative is taken where its variable stands."""
    return big.indices == (big.first.children[:1] if is_letter(big.first) else (big.first,))


def symmetric(operand: Term) -> Formula:
    return Relation(transpose(operand), "=", operand)


def definite(operand: Term, strictly: bool = True) -> Formula:
    """That it is symmetric, and positive definite or semidefinite."""
    return Relation(Apply("definite", (operand,)), ">" if strictly else ">=", ZERO)


def invertible(operand: Term) -> Formula:
    return Relation(Apply("det", (bare(operand),)), "!=", ZERO)


def is_letter(node: Node) -> bool:
    match node:
        case Apply("matrix", (name, _, _)):
            return isinstance(name, Var | Element | Opaque)
    return False


def has_matrices(*roots: Node) -> bool:
    return any(map(_has_matrices, roots))


@lru_cache(maxsize=65_536)
def _has_matrices(node: Node) -> bool:
    return (isinstance(node, Apply) and node.function in NAMES) or any(map(_has_matrices, node.children))


def is_matrix(node: Node) -> bool:
    """Whether it is written as something other than a number."""
    return isinstance(node, Term) and _has_matrices(node) and _shape(node) != SCALAR


def shape(node: Term) -> Shape:
    """Its rows and columns, as the first letters that give them have them. Nothing is checked."""
    return _shape(node) if _has_matrices(node) else SCALAR


def _first(parts: Iterable[Term]) -> Shape:
    shapes = [found for found in map(shape, parts) if found != SCALAR]
    return next((found for found in shapes if UNSIZED not in found), shapes[0]) if shapes else SCALAR


def _times(one: Term, other: Term) -> Term:
    return product(size for size in (one, other) if size != ONE)


@lru_cache(maxsize=16_384)
def _shape(node: Term) -> Shape:
    match node:
        case Add(parts) | Mul(parts) | Cases(parts):
            return _first(parts)
        case Neg(inner) | Bracket(inner) | Div(inner) | Apply("inverse" | "matpow", (inner, *_)):
            return shape(inner)
        case Use():
            return shape(opened(node))
        case Moment(kind, operands):
            return shape(operands[0]) if kind == "E" else (shape(operands[0])[0], shape(operands[-1])[0])
        case Bind("derivative", _, point, _, body) if is_matrix(point):
            return (shape(point)[0], shape(body)[0]) if is_matrix(body) else shape(point)
        case Bind(operation) if operation in LINEAR:
            return shape(node.body)
        case Apply("matrix", (_, rows, columns)):
            return rows, columns
        case Apply("identity", (size,)):
            return size, size
        case Apply("ones", (size,)):
            return size, ONE
        case Apply("transpose", (inner,)):
            return shape(inner)[::-1]
        case Apply("matmul", factors):
            shapes = [found for found in map(shape, factors) if found != SCALAR]
            shapes = [found for found in shapes if found != (UNSIZED, UNSIZED)] or shapes or [SCALAR]
            return shapes[0][0], shapes[-1][1]
        case Apply("beside", parts):
            return _first(parts)[0], total(shape(part)[1] for part in parts)
        case Apply("above", parts):
            return total(shape(part)[0] for part in parts), _first(parts)[1]
        case Apply("kron", (left, right)):
            return cast(Shape, tuple(map(_times, shape(left), shape(right))))
        case Apply("vec", (inner,)):
            return _times(*shape(inner)), ONE
        case Apply("diag", (inner,)):
            return (_times(*shape(inner)),) * 2
    return SCALAR


def times(factors: Sequence[Term], joints: str = "") -> Term:
    """The product, in this order. A row and a column that multiply to a number are grouped, if others do not fit."""
    parts = list(factors)
    places = [at for at, part in enumerate(parts) if is_matrix(part)]
    if len(places) < 2:
        return Mul(tuple(parts), joints) if parts[1:] else parts[0]
    shapes = [shape(parts[at]) for at in places]
    for start in (at for at, (rows, _) in enumerate(shapes) if rows == ONE):
        end = next((at for at in range(start, len(shapes)) if shapes[at][1] == ONE), None)
        if end is None:
            break
        if (start and shapes[start - 1][1] != ONE) or (shapes[end + 1 :] and shapes[end + 1][0] != ONE):
            first, last = places[start], places[end] + 1
            return times([*parts[:first], Apply("matmul", tuple(parts[first:last])), *parts[last:]])
    first, last = places[0], places[-1] + 1
    return product((*parts[:first], Apply("matmul", tuple(parts[first:last])), *parts[last:]))


def extended(left: Term, right: Term, joint: str) -> Term:
    """`left`, which may be a product already, with one more factor."""
    factors, joints = (left.factors, left.joints) if isinstance(left, Mul) else ((left,), "")
    if not (has_matrices(left) and is_matrix(right)):
        return Mul((*factors, right), joints.ljust(len(factors) - 1) + joint)
    parts = (f.arguments if isinstance(f, Apply) and f.function == "matmul" else (f,) for f in factors)
    return times([*(part for own in parts for part in own), right])


def power(base: Term, exponent: Term) -> Term:
    if not is_matrix(base):
        return Pow(base, exponent)
    return inverse(base) if bare(exponent) == Neg(ONE) else Apply("matpow", (base, exponent))


def arranged(root: N) -> N:
    """`root`, whose products and powers were built as those of numbers, with those of matrices made what they are."""

    def rule(node: Node) -> Node:
        match node:
            case Mul(factors, joints) if _has_matrices(node):
                return times(factors, joints)
            case Pow(base, exponent):
                return power(base, exponent)
        return node

    return rewrite(root, rule) if _has_matrices(root) else root

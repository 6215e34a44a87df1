"""The names with which a proof file writes vectors and matrices. docs/claims.md describes them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from symvet.document import matrices
from symvet.document.errors import InputError
from symvet.document.formulas import Formula
from symvet.document.notation import constructor, symbol
from symvet.document.spans import is_whole
from symvet.document.terms import Element, Operand, Term, term
from symvet.theories import FUNCTIONS as ALL
from symvet.theories.matrices.syntax import CALLED


def _size(size: Operand) -> Term:
    if not is_whole(found := term(size)):
        raise InputError(f'{found} is not a size: give a whole number, or declare it with size("{found}", 1)')
    return found


def matrix(name: str | Element, rows: Operand | None = None, columns: Operand | None = None, latex: str = "") -> Term:
    """An unknown matrix, or with `x[i]` for a name one of a family. A size that is left out is any that fits."""
    own = name if isinstance(name, Element) else symbol(name, latex)
    return matrices.matrix(own, *(None if size is None else _size(size) for size in (rows, columns)))


def vector(name: str | Element, rows: Operand | None = None, latex: str = "") -> Term:
    """An unknown column."""
    return matrix(name, rows, 1, latex)


def identity(size: Operand | None = None) -> Term:
    return matrices.identity() if size is None else matrices.identity(_size(size))


def ones(size: Operand | None = None) -> Term:
    """A column of ones."""
    return matrices.ones() if size is None else matrices.ones(_size(size))


def block_matrix(rows: Iterable[Iterable[Operand]]) -> Term:
    """`block_matrix([[a, b], [c, d]])`, of numbers or of matrices."""
    found = [list(map(term, row)) if isinstance(row, list | tuple) else [] for row in rows]
    if not (found and all(found)):
        raise InputError("give a list of rows, each a list, as in block_matrix([[a, b], [c, d]])")
    return matrices.blocks(found)


def symmetric(operand: Operand) -> Formula:
    return matrices.symmetric(term(operand))


def invertible(operand: Operand) -> Formula:
    return matrices.invertible(term(operand))


def positive_definite(operand: Operand) -> Formula:
    """It is then symmetric too."""
    return matrices.definite(term(operand))


def positive_semidefinite(operand: Operand) -> Formula:
    return matrices.definite(term(operand), strictly=False)


_OWN = matrix, vector, identity, ones, block_matrix, symmetric, invertible, positive_definite, positive_semidefinite
FUNCTIONS: dict[str, Callable[..., object]] = {name: constructor(ALL[name]) for name in CALLED}
FUNCTIONS |= {function.__name__: function for function in _OWN}

"""Solves linear equations exactly, with some of the unknowns in positive semidefinite matrices.

Clarabel finds, in floating point, the solution whose least eigenvalue is greatest. If that is positive, the solution is
rounded and moved back onto the equations. If it is 0, as for any inequality with a case of equality, every solution has
a common kernel. The kernel is guessed in small fractions and taken out, and the smaller problem is solved in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from symvet.search.ring import Rational

Column: TypeAlias = dict[int, Rational]
"""What one unknown adds to each equation, by the equation's number."""
Square: TypeAlias = tuple[Rational, list[Rational]]
"""A positive weight w and a vector v, for the matrix w v v'."""

_MOST_REDUCTIONS = 6
_POSITIVE, _NEGATIVE = 1e-7, -1e-6  # least eigenvalues beyond which the floating point is believed


@dataclass
class Gram:
    """A symmetric matrix of unknowns. `entry` gives the column of each place, so one off the diagonal counts twice."""

    size: int
    entry: Callable[[int, int], Column]


class _Face:
    """The matrices B' X B. A row of `columns` is that of a place of X on or above the diagonal."""

    def __init__(self, gram: Gram, rows: int) -> None:
        self.size, self.rows = gram.size, rows
        self.basis = fmpq_mat(gram.size, gram.size, [int(i == j) for i in range(gram.size) for j in range(gram.size)])
        self.columns = fmpq_mat(len(self.places), rows)
        for at, (i, j) in enumerate(self.places):
            for row, value in gram.entry(i, j).items():
                self.columns[at, row] = value * (1 + (i != j))

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(i, j) for j in range(self.size) for i in range(j + 1)]

    def matrix(self, values: Sequence[Any]) -> list[list[Any]]:
        found = [[0] * self.size for _ in range(self.size)]
        for (i, j), value in zip(self.places, values, strict=True):
            found[i][j] = found[j][i] = value
        return found

    def restrict(self, vectors: list[list[Rational]]) -> None:
        """To the matrices whose range `vectors` span."""
        old = {place: at for at, place in enumerate(self.places)}
        size, self.size = self.size, len(vectors)
        sparse = [[(at, value) for at, value in enumerate(vector) if value] for vector in vectors]
        change = fmpq_mat(len(self.places), len(old))
        for at, (i, j) in enumerate(self.places):
            for a, u in sparse[i]:
                for b, v in sparse[j]:
                    change[at, old[min(a, b), max(a, b)]] += u * v * (1 + (i != j)) / (1 + (a != b))
        self.columns = change * self.columns
        self.basis = fmpq_mat(self.size, size, [value for vector in vectors for value in vector]) * self.basis


def solution(
    grams: Sequence[Gram], free: Sequence[Column], target: Column, rows: int, spend: Callable[[int], None]
) -> tuple[list[list[Square]], list[Rational]] | None:
    """Each matrix as a sum of squares, and the `free` unknowns, with which the columns add up to `target`."""
    faces = [_Face(gram, rows) for gram in grams]
    loose = [[column.get(row, fmpq(0)) for row in range(rows)] for column in (*free, target)]
    for _ in range(_MOST_REDUCTIONS):
        live = [face for face in faces if face.size]
        spend(2000 + sum(len(face.places) ** 2 for face in live) // 4 + rows * sum(len(f.places) for f in live) // 10)
        system = fmpq_mat([*(row for face in live for row in face.columns.tolist()), *loose]).transpose()
        reduced, rank = system.rref()
        equations = reduced.tolist()[:rank]
        pivots = [next(at for at, value in enumerate(row) if value) for row in equations]
        if not live or not rank or pivots[-1] == system.ncols() - 1:
            return None
        least, values = _most_definite(live, np.array([[float(value) for value in row] for row in equations]))
        if least < _NEGATIVE:
            return None
        if least > _POSITIVE and (exact := _rounded(live, equations, pivots, values)):
            squares = dict(zip(live, exact[0], strict=True))
            return [squares.get(face, []) for face in faces], exact[1]
        if not _reduce(live, values):
            return None
    return None


def _most_definite(faces: Sequence[_Face], equations: Any) -> tuple[float, Any]:
    """The greatest least eigenvalue, up to 1, and the unknowns that reach it."""
    import clarabel
    from scipy import sparse

    equations = equations / np.abs(equations[:, :-1]).max(axis=1, keepdims=True)
    count, places = equations.shape[1] - 1, [place for face in faces for place in face.places]
    diagonal = np.array([float(i == j) for i, j in places])
    in_cones = sparse.diags(-np.where(diagonal, 1, np.sqrt(2)), shape=(len(places), count))
    matrix = sparse.bmat(
        [[sparse.csr_matrix(equations[:, :-1]), None], [None, np.ones((1, 1))], [in_cones, diagonal[:, None]]], "csc"
    )
    cones = [clarabel.ZeroConeT(len(equations)), clarabel.NonnegativeConeT(1)]
    cones += [clarabel.PSDTriangleConeT(face.size) for face in faces]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    limits = np.concatenate([equations[:, -1], [1], np.zeros(len(places))])
    cost = np.concatenate([np.zeros(count), [-1]])
    found = clarabel.DefaultSolver(sparse.csc_matrix((count + 1, count + 1)), cost, matrix, limits, cones, settings)
    values = np.array(found.solve().x)
    return (float(values[-1]), values[:-1]) if np.isfinite(values).all() else (-1.0, values)


def _by_face(faces: Sequence[_Face], values: Sequence[Any]) -> list[list[list[Any]]]:
    ends = np.cumsum([0, *(len(face.places) for face in faces)])
    return [face.matrix(values[start:end]) for face, start, end in zip(faces, ends, ends[1:], strict=False)]


def _rounded(
    faces: Sequence[_Face], equations: list[list[Rational]], pivots: Sequence[int], values: Any
) -> tuple[list[list[Square]], list[Rational]] | None:
    """The unknowns that the equations leave free are rounded, coarsely first, and the others follow."""
    for bits in (0, 2, 5, 10, 18, 30, 44):
        exact = [fmpq(round(float(value) * 2**bits), 2**bits) for value in values]
        for pivot in pivots:
            exact[pivot] = fmpq(0)
        moved = fmpq_mat(equations) * fmpq_mat(len(exact) + 1, 1, [*exact, -1])
        for pivot, value in zip(pivots, moved.entries(), strict=True):
            exact[pivot] = -value
        found = []
        for face, matrix in zip(faces, _by_face(faces, exact), strict=True):
            if (squares := _squares(matrix)) is None:
                break
            found.append([(w, (fmpq_mat([vector]) * face.basis).entries()) for w, vector in squares])
        else:
            return found, exact[sum(len(face.places) for face in faces) :]
    return None


def _squares(matrix: list[list[Rational]]) -> list[Square] | None:
    """By completing the square, if the matrix is positive semidefinite."""
    found = []
    for at in range(len(matrix)):
        row = matrix[at]
        if row[at] < 0 or (not row[at] and any(row)):
            return None
        if row[at]:
            vector = [value / row[at] for value in row]
            found.append((row[at], vector))
            matrix = [[a - other[at] * b for a, b in zip(other, vector, strict=True)] for other in matrix]
    return found


def _reduce(faces: Sequence[_Face], values: Any) -> bool:
    """Takes out of each face the kernel that `values` show. False if none is made of small fractions."""
    spectra = [np.linalg.eigh(np.array(matrix, float)) for matrix in _by_face(faces, values)]
    scale = max(1e-3, float(np.median([own[-1] for own, _ in spectra])))
    is_reduced = False
    for face, (own, vectors) in zip(faces, spectra, strict=True):
        logs = np.log10(np.maximum(np.append(own, max(own[-1], scale)) / scale, 1e-9))
        gaps = [(logs[at + 1] - logs[at], at + 1) for at in range(len(own)) if logs[at] < -3]
        for gap, count in sorted(gaps, reverse=True)[:3]:
            if gap > 1 and (span := _complement(vectors[:, :count].T)) is not None:
                face.restrict(span)
                is_reduced = True
                break
    return is_reduced


def _complement(kernel: Any) -> list[list[Rational]] | None:
    """Vectors of small fractions that span what is orthogonal to the rows of `kernel`, if there are such."""
    kernel, pivots = kernel.copy(), []
    for row in range(len(kernel)):
        best, pivot = np.unravel_index(np.abs(kernel[row:]).argmax(), kernel[row:].shape)
        kernel[[row, row + best]] = kernel[[row + best, row]]
        kernel[row] /= kernel[row, pivot]
        kernel -= np.outer(kernel[:, pivot] * (np.arange(len(kernel)) != row), kernel[row])
        pivots.append(int(pivot))
    for largest, tolerance in ((12, 2e-3), (100, 3e-5), (3000, 3e-8), (6, 2e-2)):
        near = [[Fraction(value).limit_denominator(largest) for value in row] for row in kernel]
        if np.abs(np.array(near, float) - kernel).max() < tolerance:
            break
    else:
        return None
    found = []
    for at in (at for at in range(kernel.shape[1]) if at not in pivots):
        found.append([fmpq(int(other == at)) for other in range(kernel.shape[1])])
        for place, vector in zip(pivots, near, strict=True):
            found[-1][place] = -fmpq(vector[at].numerator, vector[at].denominator)
    return found

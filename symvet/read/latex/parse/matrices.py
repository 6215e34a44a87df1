"""The spellings of operations on arrays: traces, determinants, norms, inner and Kronecker products, and grids.

Each gives None if its arguments are not what it takes, and then stays an opaque piece.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from symvet.document.matrices import is_matrix
from symvet.document.terms import Apply, Term
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, run_together
from symvet.read.latex.layout.remarks import tidy
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import SCOPE, is_transpose
from symvet.read.latex.parse.arrays import ArrayReader
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.parse.operands import Operand

_WORDS = {"tr": "trace", "Tr": "trace", "trace": "trace", "Trace": "trace", "det": "det", "Det": "det"}
_WORDS |= {"rank": "rank", "rk": "rank", "vec": "vec", "diag": "diag"}
_DOTS = (r"\ldots", r"\vdots", r"\ddots")
_BOLD = re.compile(r"\\(mathbf|boldsymbol|bm|pmb|bf)\b")
_LARGEST = 12  # rows or columns that are written out


def operated(reader: ArrayReader, word: Word, bound: Bound) -> Term | None:
    count, doubts = len(reader.parts), dict(reader.doubts)
    with suppress(Unreadable):
        if (found := _operated(reader, word, bound)) is not None:
            return found
    del reader.parts[count:]
    reader.doubts = doubts
    return None


def _operated(reader: ArrayReader, word: Word, bound: Bound) -> Term | None:
    atoms, first, last = word.atoms, word.atoms[0], word.atoms[-1]
    if first.kind == "digit" and len(atoms) == 1:
        is_bold = first.text == "1" and _BOLD.match(first.source.text, first.start)
        is_applied = any(map(shapes.is_opener, word.row[word.end : word.end + 1])) and word.row[word.start].sup is None
        found = reader.constant(first) if (word.kind == "PIECE" or is_bold) and not is_applied else None
        return reader.transposed(found) if found is not None and first.primes == 1 else found
    if word.kind not in ("PIECE", "APPLIED"):
        return None
    if first.text == r"\nabla":
        return reader.gradient(atoms, bound)
    if last.sup is not None and not shapes.is_symbol(last):
        return None
    if last.primes == 1 and last.sub is None and (shapes.is_closer(last) or len(atoms) == 1):
        is_turned = reader.region.anywhere(SCOPE, "primed", "matrix") and first.kind != "letter"
        inner = _listed(reader, (*atoms[:-1], shapes.unprimed(last)), bound) if is_turned else None
        return reader.transposed(inner) if inner is not None and reader.may_turn(inner) else None
    if first.text in (r"\matrix", r"\vmatrix") and first.plain and len(atoms) == 1:
        found = _grid(reader, first, bound)
        return found if found is None or first.text == r"\matrix" else reader.operation("det", [found])
    if shapes.is_bracketed(atoms) and first.text != r"\{" and _is_turned(word):
        return _listed(reader, atoms, bound)
    if first.is_sign(r"\langle") and last.is_sign(r"\rangle") and last.plain:
        if reader.region.anywhere(r"\langle", "own"):
            return None
        parts = shapes.split(atoms[1:-1], ",")
        return (
            reader.operation("inner", [reader.term(p, bound) for p in parts])
            if len(parts) == 2 and all(parts)
            else None
        )
    if first.is_sign(r"\|") or key(atoms[:2]) == "||":
        return _norm(reader, atoms, bound)
    end = shapes.run_end(atoms, 0)
    function, rest = _WORDS.get(run_together(atoms[:end])), atoms[end:]
    if function and rest and atoms[end - 1].plain:
        return _applied(reader, function, rest, bound)
    return None


def _is_turned(word: Word) -> bool:
    script = word.row[word.end - 1].sup or ()
    return is_transpose(script) or key(script) == "T"


def _applied(reader: ArrayReader, function: str, rest: Atoms, bound: Bound) -> Term | None:
    """With no brackets it takes one name. A trace also takes names side by side, as a determinant may not."""
    is_plain = all(map(shapes.is_symbol, rest)) and (len(rest) == 1 or function == "trace")
    inside = rest[1:-1] if shapes.is_bracketed(rest) else rest if is_plain or rest[0].text == r"\matrix" else ()
    return reader.operation(function, [reader.term(inside, bound)]) if inside else None


def _norm(reader: ArrayReader, atoms: Atoms, bound: Bound) -> Term | None:
    """With no subscript it is Euclidean, unless the words speak of other norms."""
    bars, which = 1 + atoms[0].is_sign("|"), key(atoms[-1].sub or ())
    if not atoms[bars:-bars] or which not in ("", "2", "F") or (not which and reader.region.anywhere(r"\|", "own")):
        return None
    inner = reader.term(atoms[bars:-bars], bound)
    if which != "F":
        return reader.operation("norm", [inner])
    entries = reader.operation("vec", [inner])
    return None if entries is None else Apply("sqrt", (reader.operation("inner", [inner, inner]) or entries,))


def _listed(reader: ArrayReader, atoms: Atoms, bound: Bound) -> Term | None:
    """A term in brackets, or a row with commas. Columns in round brackets may be meant as one long column."""
    parts = shapes.split(atoms[1:-1], ",") if shapes.is_bracketed(atoms) else [atoms]
    if not parts[1:]:
        return reader.term(atoms, bound)
    row = _joined(reader, [parts], bound)
    is_stacked = (
        isinstance(row, Apply)
        and atoms[0].is_sign("(")
        and any(is_matrix(part) and reader.shape(part) == "column" for part in row.arguments)
    )
    return None if is_stacked else row


def _grid(reader: ArrayReader, atom: Atom, bound: Bound) -> Term | None:
    return _joined(reader, [shapes.split(row, "&") for row in shapes.split(tidy(atom.parts[0]), "\\\\") if row], bound)


def _joined(reader: ArrayReader, rows: Sequence[Sequence[Atoms]], bound: Bound) -> Term | None:
    cells = [cell for row in rows for cell in row]
    if not (cells[1:] and all(cells)) or len(set(map(len, rows))) > 1 or max(len(rows), len(rows[0])) > _LARGEST:
        return None
    if any(atom.is_sign(*_DOTS) for cell in cells for atom in cell):
        return None

    def joined(function: str, parts: list[Term]) -> Term:
        return (reader.operation(function, parts) if parts[1:] else None) or parts[0]

    return joined("above", [joined("beside", [reader.term(cell, bound) for cell in row]) for row in rows])


def kronecker(reader: ArrayReader, operands: list[Operand], read: Callable[[list[Operand]], Term]) -> Term | None:
    """It binds more loosely than factors that stand side by side."""
    places = [at for at, operand in enumerate(operands) if operand.joint and operand.joint.text == r"\otimes"]
    others = [operand for at, operand in enumerate(operands) if at not in places and operand.joint]
    if not places or others or any(operand.prefixes for operand in operands):
        return None
    left, (first, *right) = operands[: places[-1]], operands[places[-1] :]
    return reader.operation("kron", [read(left), read([replace(first, joint=None), *right])])

"""Cuts a display into statements: which rows go on with a term or a chain, and which stand side by side.

Rows that could be cut two ways are faults.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import APART, Atom, Atoms, Unreadable, has_sign
from symvet.read.latex.layout.remarks import LAYOUT, STOPS, Row, clean, has_relation, read_row, stripped, tidy
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import of_atoms

_OPERATORS = ("+", "-", *symbols.JOINTS)


@dataclass
class Statement:
    """`atoms` still has its row and column marks. `qualifiers` are its conditions and ranges."""

    atoms: Atoms
    qualifiers: list[Atoms] = field(default_factory=list)
    fault: Unreadable | None = None

    def cut_at(self, positions: Sequence[int]) -> tuple[list[Atoms], list[Atom]]:
        return list(_sides(self.atoms, tuple(positions))), [self.atoms[at] for at in positions]

    @property
    def relations(self) -> Sequence[int]:
        return shapes.relations(self.atoms)

    @property
    def is_logical(self) -> bool:
        """Whether it is made of formulas, not of terms."""
        return _is_logical(self.atoms)


@of_atoms
def _sides(atoms: Atoms, positions: tuple[int, ...]) -> Sequence[Atoms]:
    return [clean(side) for side in shapes.cut(atoms, positions)]


@of_atoms
def _is_logical(written: Atoms) -> bool:
    atoms, signs = clean(written), shapes.relations(written)
    if shapes.outer_signs(atoms, {*symbols.CONNECTIVES, r"\neg", "and"}):
        return True
    is_bounded = bool(signs) and all(written[at].is_sign("<", ">", r"\le", r"\ge", r"\in") for at in signs)
    if is_bounded and any(map(shapes.is_member_list, _sides(written, tuple(signs)))):
        return True
    parts = shapes.split(atoms, r"\land", r"\lor")  # these also join sets and events
    return len(parts) > 1 and sum(map(shapes.hides_relation, parts)) > 1


def statements(atoms: Atoms, one_formula: bool = False) -> list[Statement]:
    """The statements of a display. In `one_formula`, as in multline, a new row never starts a new statement."""
    found = _remembered_statements(atoms, one_formula)
    if any(statement.fault for statement in found):  # whose place may have moved
        return _statements(atoms, one_formula)
    return [Statement(statement.atoms, list(statement.qualifiers)) for statement in found]


@of_atoms
def _remembered_statements(atoms: Atoms, one_formula: bool) -> Sequence[Statement]:
    return _statements(atoms, one_formula)


def _statements(atoms: Atoms, one_formula: bool) -> list[Statement]:
    atoms = tidy(_system(atoms) or atoms)
    breaks = [at for at, atom in enumerate(atoms) if atom.sign == "\\\\"]
    rows = [read_row(written) for written in shapes.cut(atoms, breaks)]
    whole = tuple(
        itertools.chain(*[((atoms[breaks[at - 1]],) if at else ()) + row.atoms for at, row in enumerate(rows)])
    )
    free = {whole[at] for at in shapes.outermost(whole)}
    found: list[Statement] = []
    stopped, opening = False, None
    for at, row in enumerate(rows):
        if body := clean(row.atoms):
            mark = atoms[breaks[at - 1]] if at else None
            goes_on, fault = False, None
            if found and mark:
                bracketed = mark not in free
                goes_on, fault = (True, None) if bracketed else _goes_on(found[-1], row, free, stopped, one_formula)
            if goes_on and mark in free and _adds_condition(found[-1], row, rows[at + 1 :]):
                found.append(Statement(row.atoms, list(found[-1].qualifiers)))
            elif goes_on and mark:
                _extend(found[-1], mark, row.atoms, body[0])
            else:
                found.append(Statement(row.atoms))
            for statement in found[-2:] if fault and not goes_on else found[-1:]:
                statement.fault = statement.fault or fault
            stopped = False
        if found:
            found[-1].qualifiers += row.qualifiers
            found[-1].fault = found[-1].fault or row.fault
        elif row.qualifiers and row.qualifiers[0]:
            opening = Unreadable("it is not clear what this condition governs: put it after the formula", atoms[0])
        stopped = stopped or row.stopped
    for statement in found:
        statement.fault = statement.fault or opening or _unknown_connective(statement)
    return [part for statement in found for part in _side_by_side(statement)]


def _system(atoms: Atoms) -> Atoms:
    """The rows of a display that is only a brace round relations."""
    alone = stripped(clean(atoms), *STOPS)
    if len(alone) != 1 or alone[0].text != "cases":
        return ()
    cells = [shapes.split(row, "&") for row in shapes.split(alone[0].parts[0], "\\\\") if clean(row)]
    aligned = all(not row[0] or has_relation((*row[0], *(row[1][:1] if row[1:] else ()))) for row in cells)
    return alone[0].parts[0] if aligned else ()


def _adds_condition(above: Statement, row: Row, below: list[Row]) -> bool:
    """Whether `row` is a link with a condition that the links above it do not have."""
    if not row.qualifiers:
        return False
    body, following = clean(row.atoms), next((atoms for other in below if (atoms := clean(other.atoms))), ())
    if not (shapes.is_relation(body[0]) and above.relations and shapes.ends_operand(clean(above.atoms)[-1])):
        return False
    if all(map(shapes.listed_range, row.qualifiers)) or above.is_logical or _side_by_side(replace(above))[1:]:
        return False
    return row.in_column or (bool(following) and shapes.is_relation(following[0]))


def _unknown_connective(statement: Statement) -> Unreadable | None:
    """An arrow between relations. Its sides are not claimed by themselves."""
    signs = [statement.atoms[at] for at in statement.relations]
    for at, sign in enumerate(signs):
        if sign.is_sign(r"\impliedby") or (sign.is_sign(r"\to", r"\vdash", r"\models") and 0 < at < len(signs) - 1):
            return Unreadable(f"{sign.text} is not read between relations: write \\implies or \\iff", sign)
    return None


def _extend(statement: Statement, mark: Atom, row: Atoms, first: Atom) -> None:
    """A sign that ends one row and is repeated on the next counts once."""
    last = clean(statement.atoms[-4:])[-1:]
    if last and last[0].text == first.text and (first.is_sign(*_OPERATORS) or shapes.is_relation(first)):
        if first.text == "-":
            statement.fault = Unreadable("this minus may repeat the one that ends the row above", first)
        repeated = max(at for at, atom in enumerate(statement.atoms) if atom.is_sign(first.text))
        statement.atoms = statement.atoms[:repeated]
    statement.atoms += (mark, *row)


def _goes_on(
    above: Statement, row: Row, free: set[Atom], stopped: bool, one_formula: bool
) -> tuple[bool, Unreadable | None]:
    """Whether `row` belongs to the statement above, and a fault if that cannot be told."""
    first = next(atom for atom in row.atoms if not atom.is_sign(*LAYOUT))
    last = clean(above.atoms[-4:])[-1:]
    joining = (*_OPERATORS[:1], *_OPERATORS[2:], r"\land", r"\lor")
    if shapes.is_relation(first) or shapes.is_connective(first) or first.is_sign(*joining):
        return True, None
    if _is_ellipsis(row.atoms) or _is_ellipsis(above.atoms):
        return False, None
    if stopped or first.is_sign(";", "and") or has_sign(row.atoms, r"\intertext"):
        return False, None
    if one_formula or (last and not shapes.ends_operand(last[0])):
        return True, None
    related = any(shapes.is_relation(atom) and atom in free for atom in row.atoms)
    inset = row.atoms[0].is_sign("&")
    indented = first.gap == APART
    doubt = Unreadable("this row may go on with the one above or start anew: begin it with a sign", first)
    if first.is_sign("-"):
        if not related or indented or not above.relations:
            return True, None
        return (inset, doubt if inset and above.atoms[0].is_sign("&") else None)
    if related:
        return False, doubt if indented and shapes.is_opener(first) else None
    if indented and (shapes.is_opener(first) or inset):
        return True, None
    return False, doubt if inset or not has_sign(above.atoms, "&") else None


def _is_ellipsis(atoms: Atoms) -> bool:
    """Whether a row only stands for rows that are left out."""
    return len(atoms) < 6 and all(atom.is_sign(r"\ldots", r"\vdots", *LAYOUT) for atom in atoms)


def _side_by_side(statement: Statement) -> list[Statement]:
    """Statements that share a row, parted by a comma, a gap, a column or a word."""
    atoms = statement.atoms
    while atoms and (lead := clean(atoms[:4])) and lead[0].is_sign(";", "and"):
        atoms = atoms[next(at for at, atom in enumerate(atoms) if atom.is_sign(";", "and")) + 1 :]
    logical = bool(shapes.outer_signs(atoms, {*symbols.CONNECTIVES, r"\land", r"\lor"}))
    relations = shapes.relations(atoms)
    parts: list[Atoms] = []
    start = 0
    for at in shapes.outermost(atoms) if len(relations) > 1 else ():
        atom = atoms[at]
        if not (atom.sign in (";", ".", "and", ",") or atom.gap == APART or atoms[at - 1].sign == "&"):
            continue
        if at <= start or bisect_left(relations, start) == bisect_left(relations, at) or relations[-1] <= at:
            continue
        before = stripped(atoms[start:at], "&")
        if atom.is_sign(";", ".", "and", ",") and not (atom.text == "." and atoms[at + 1].kind == "digit"):
            after = shapes.split(atoms[at + 1 :], ",")[0]
            comma = atom.text == "," and not (has_relation(after) and shapes.separates(before, clean(after)))
            if not comma and not (logical and atom.text != ";"):
                parts.append(before)
                start = at + 1
        elif (atom.gap == APART or atoms[at - 1].is_sign("&")) and not logical and shapes.ends_operand(before[-1]):
            if atom.kind != "sign" or shapes.is_opener(atom) or shapes.is_big(atom):
                parts.append(before)
                start = at
            elif atom.is_sign("-") and not before[-1].is_sign("\\\\"):
                statement.fault = Unreadable("this column may go on with the one before or start anew", atom)
    parts = [part for part in (*parts, atoms[start:]) if clean(part)]
    later = atoms[start:]
    if len(parts) > 1 and any(
        later[at].is_sign("&")
        and later[at + 1].is_sign("&")
        and shapes.is_relation(later[at + 2])
        and shapes.ends_operand(later[at - 1])
        for at in range(1, len(later) - 2)
    ):
        statement.fault = Unreadable("these chains stand side by side: give each a display", later[0])
    for left, right in itertools.pairwise(parts):
        is_aligned = has_sign(shapes.split(left, "\\\\")[-1], "&")
        if is_aligned and any(map(has_relation, shapes.split(right, "\\\\")[1:])):
            cause = 'the next row may go on with either formula of this one: put "since" before a reason'
            statement.fault = statement.fault or Unreadable(cause, right[0])
    provisos = []
    worded = start > 0 and atoms[start - 1].is_sign("and", ";", ".")
    while len(parts) > 1 and not worded and _is_proviso(clean(parts[-1])) and not _is_proviso(clean(parts[0])):
        provisos.append(clean(parts.pop()))
    return [Statement(part, [*provisos[::-1], *statement.qualifiers], statement.fault) for part in parts]


def _is_proviso(atoms: Atoms) -> bool:
    """Bounds on lone names, such as `x \\ne 0` or `0 < p < 1`."""
    signs = shapes.relations(atoms)
    sides = shapes.cut(atoms, signs)
    if not signs or any(atoms[at].text not in ("<", ">", r"\le", r"\ge", r"\ne", r"\in") for at in signs):
        return False
    return atoms[signs[0]].text == r"\in" or all(shapes.is_number(side) or shapes.index_list(side) for side in sides)

"""Cuts a display into statements: which rows go on with a term or a chain, and which words are reasons or conditions.

A reason is dropped. A condition is kept. Words that could be either, and rows that could be cut two ways, are faults.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from symvet.read.latex import shapes, symbols
from symvet.read.latex.atoms import APART, SPACED, Atom, Atoms, Unreadable, key

_AS_SIGNS = {"if and only if": r"\iff", "iff": r"\iff", "is equivalent to": r"\iff", "implies": r"\implies"}
_AS_SIGNS |= {"and": "and", "or": r"\lor", "not": r"\neg", "": ","}
_CONDITION = re.compile(
    r"[(\[]?(if|when|whenever|where|with|provided( that)?|assuming( that)?|as long as|for( (all|each|every|any))?)"
)
_HEDGE = re.compile(r"^\W*(for|where|with)\b|\b(if|when|whenever|unless|provided|assuming|otherwise|except)\b")
_REASON = re.compile(r"[(\[]|(by|since|because|as|from|using|see|cf|due|via|according)\b")
_SEQUEL = re.compile(r"(and )?(so|so that|hence|thus|therefore|then|whence|i\.e|that is|but|while|whereas|similarly)")
_KEYWORDS = {"if", "only", "iff", "and", "or", "not", "implies", "for", "all", "when", "where", "with", "so", "by"}
_KEYWORDS |= {"hence", "thus", "since", "because", "then", "therefore", "otherwise", "whenever", "provided", "else"}
_OPERATORS = ("+", "-", *symbols.JOINTS)
_STOPS = (".", ",", ";")
_LAYOUT = ("&", "\\\\", r"\intertext")


@dataclass
class Statement:
    """`atoms` still has its row and column marks. `qualifiers` are its conditions and ranges."""

    atoms: list[Atom]
    qualifiers: list[Atoms] = field(default_factory=list)
    fault: Unreadable | None = None

    def cut_at(self, positions: list[int]) -> tuple[list[Atoms], list[Atom]]:
        return [clean(side) for side in shapes.cut(tuple(self.atoms), positions)], [self.atoms[at] for at in positions]

    @property
    def relations(self) -> list[int]:
        return shapes.outer(self.atoms, shapes.is_relation)

    @property
    def is_logical(self) -> bool:
        """Whether it is made of formulas, not of terms."""
        atoms = clean(tuple(self.atoms))
        joined = shapes.outer(atoms, lambda a: shapes.is_connective(a) or a.is_sign(r"\land", r"\lor", r"\neg", "and"))
        return bool(joined)


def clean(atoms: Atoms) -> Atoms:
    """`atoms` without the marks of rows and columns."""
    return tuple(
        replace(atom, gap=SPACED) if at and atoms[at - 1].is_sign(*_LAYOUT) else atom
        for at, atom in enumerate(atoms)
        if not atom.is_sign(*_LAYOUT)
    )


def tidy(atoms: Atoms) -> Atoms:
    """Joins neighbouring words, and makes signs of those that are connectives."""
    joined: list[Atom] = []
    for atom in atoms:
        if atom.kind == "letter" and atom.text in _KEYWORDS and atom.plain:
            atom = replace(atom, kind="text")
        if atom.kind == "text" and joined and joined[-1].kind == "text" and atom.plain and joined[-1].plain:
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text} {atom.text}", end=atom.end)
        else:
            joined.append(atom)
    found = []
    for at, atom in enumerate(joined):
        words = _said(atom)
        if words in ("where", "with") and next((a.text for a in joined[at:] if shapes.is_relation(a)), "") == ":=":
            words = "so"
        if atom.kind == "text" and words in _AS_SIGNS:
            atom = replace(atom, kind="sign", text=_AS_SIGNS[words])
        elif (atom.kind == "text" and _SEQUEL.fullmatch(words)) or atom.is_sign(r"\therefore"):
            atom = replace(atom, kind="sign", text=";")
        found.append(atom)
    return tuple(found)


def _said(atom: Atom) -> str:
    return atom.text.lower().strip(" ,.;:")


def _is_condition(atom: Atom) -> bool:
    return atom.is_sign(r"\forall") or (atom.kind == "text" and bool(_CONDITION.fullmatch(_said(atom))))


def _stripped(atoms: Atoms, *signs: str) -> Atoms:
    while atoms and (atoms[-1].is_sign(*signs) or (atoms[-1].kind == "text" and _said(atoms[-1]) in (")", "]"))):
        atoms = atoms[:-1]
    return atoms


def _has_relation(atoms: Atoms) -> bool:
    return bool(shapes.outer(atoms, shapes.is_relation))


def qualified(atoms: Atoms) -> tuple[Atoms, list[Atoms]]:
    """A formula, and the conditions and ranges that follow it or, after a `\\forall`, go before it."""
    if atoms and atoms[0].is_sign(r"\forall"):
        ends = shapes.outer(atoms, lambda atom: atom.is_sign(":", ";") or (atom.gap == APART and atom is not atoms[0]))
        if ends and _has_relation(rest := atoms[ends[0] + atoms[ends[0]].is_sign(":", ";") :]):
            body, more = qualified(rest)
            return body, _clauses(atoms[1 : ends[0]]) + more
    for at in shapes.outer(atoms, lambda atom: True):
        atom = atoms[at]
        if _is_condition(atom):
            opened = at > 0 and atoms[at - 1].is_sign("(")
            return _stripped(atoms[: at - opened], *_STOPS, "&"), _clauses(atoms[at + 1 :])
        if at and (atom.gap == APART or atoms[at - 1].is_sign(",", "&", ";")) and _has_relation(atoms[:at]):
            tail = _stripped(clean(atoms[at:]), *_STOPS)
            aside = shapes.is_bracketed(tail) and _has_relation(tail[1:-1]) and not atoms[at - 1].is_sign(",")
            head = _stripped(atoms[:at], *_STOPS, "&")
            if aside and shapes.ends_operand(head[-1]):
                return head, _clauses(tail[1 + _is_condition(tail[1]) : -1])
            clauses = _clauses(tail) if any(a.is_sign(r"\ldots", r"\in") for a in tail) else []
            if clauses and all(shapes.listed_range(clause) for clause in clauses):
                return head, clauses
    return atoms, []


def _clauses(atoms: Atoms) -> list[Atoms]:
    atoms = _stripped(clean(atoms), *_STOPS)
    clauses: list[Atoms] = []
    for phrase in shapes.cut(atoms, shapes.outer(atoms, lambda a: a.is_sign("and", ";") or _is_condition(a))):
        phrase = _stripped(phrase, *_STOPS)
        start = 0
        for comma in shapes.outer(phrase, lambda atom: atom.is_sign(",")):
            before, after = phrase[start:comma], shapes.split(phrase[comma + 1 :], ",")[0]
            if _has_relation(before) and _has_relation(after) and shapes.separates(before, after):
                clauses.append(before)
                start = comma + 1
        clauses += [phrase[start:]] if phrase else []
    return clauses


@dataclass
class _Row:
    atoms: Atoms
    qualifiers: list[Atoms]
    fault: Unreadable | None
    stopped: bool


def _row(written: Atoms) -> _Row:
    """One row without its reason, its closing punctuation and its qualifiers."""
    atoms, fault = tuple(atom for atom in written if not _is_note(atom)), None
    for at, atom in enumerate(atoms):
        if _is_condition(atom):
            break
        if _starts_reason(atoms, at):
            said = _said(atom)
            if _HEDGE.search(said) and not said.startswith(("by ", "since ", "because ")):
                fault = Unreadable(f'"{atom.text}" may be a condition: write it as a formula after "if"', atom)
            elif atom.kind == "text" and not _REASON.match(said) and _has_relation(atoms[at:]):
                fault = Unreadable(f'it is not clear how "{atom.text}" joins these formulas', atom)
            atoms = atoms[:at]
            break
    bare = _stripped(atoms, "&")
    body, qualifiers = qualified(_stripped(atoms, *_STOPS, "&"))
    cues = [atom for atom in atoms if atom.kind == "text" and _said(atom) in ("if", "when")]
    equations = [c for c in qualifiers[1:] if c[0].gap == APART and not shapes.listed_range(c) and "=" in key(c)]
    if len(cues) > 1 or equations:
        fault = Unreadable("it is not clear where this condition ends: give each claim a row", qualifiers[0][0])
    return _Row(body, qualifiers, fault, bool(bare) and bare[-1].is_sign(*_STOPS))


def _is_note(atom: Atom) -> bool:
    """Words in brackets of their own."""
    return atom.kind == "text" and bool(re.fullmatch(r"[(\[].*[)\]]", _said(atom))) and not _HEDGE.search(_said(atom))


def _starts_reason(atoms: Atoms, at: int) -> bool:
    atom, rest = atoms[at], _stripped(clean(atoms[at:]), *_STOPS)
    before = _stripped(atoms[:at], "&", *_STOPS)
    if before and not shapes.ends_operand(before[-1]):
        return False
    apart = bool(before) and (atom.gap == APART or len(before) < at)
    if atom.is_sign(r"\because"):
        return True
    if atom.kind == "text":
        return bool(_REASON.match(_said(atom))) or apart or (bool(before) and bool(_HEDGE.search(_said(atom))))
    if atom.kind == "letter":
        return apart and len(rest) == 1 and atom.plain and len(atom.text) > 3 and atom.text.isalpha()
    if apart and shapes.is_opener(atom) and shapes.is_bracketed(rest) and len(rest) > 2:
        words = rest[1].kind == "text" or (
            rest[1].kind == "letter" and len(rest[1].text) > 3 and rest[1].text[0] != "\\"
        )
        numbered = key(rest[1:-1]).isdecimal() or rest[1].is_sign(r"\because", r"\cdot", r"\star", r"\dagger")
        return (words and not _HEDGE.search(_said(rest[1]))) or numbered
    return False


def statements(atoms: Atoms, one_formula: bool = False) -> list[Statement]:
    """The statements of a display. In `one_formula`, as in multline, a new row never starts a new statement."""
    atoms = tidy(atoms)
    breaks = [at for at, atom in enumerate(atoms) if atom.is_sign("\\\\")]
    rows = [_row(written) for written in shapes.cut(atoms, breaks)]
    whole = [atom for at, row in enumerate(rows) for atom in ((atoms[breaks[at - 1]],) if at else ()) + row.atoms]
    free = {whole[at] for at in shapes.outer(whole, lambda atom: True)}
    found: list[Statement] = []
    stopped = False
    for at, row in enumerate(rows):
        if body := clean(row.atoms):
            mark = atoms[breaks[at - 1]] if at else None
            goes_on, fault = False, None
            if found and mark:
                bracketed = mark not in free
                goes_on, fault = (True, None) if bracketed else _goes_on(found[-1], row, free, stopped, one_formula)
            if goes_on and mark:
                _extend(found[-1], mark, row.atoms, body[0])
            else:
                found.append(Statement(list(row.atoms)))
            for statement in found[-2:] if fault and not goes_on else found[-1:]:
                statement.fault = statement.fault or fault
            stopped = False
        if found:
            found[-1].qualifiers += row.qualifiers
            found[-1].fault = found[-1].fault or row.fault
        stopped = stopped or row.stopped
    return [part for statement in found for part in _side_by_side(statement)]


def _extend(statement: Statement, mark: Atom, row: Atoms, first: Atom) -> None:
    """A sign that ends one row and is repeated on the next counts once."""
    last = clean(tuple(statement.atoms[-4:]))[-1:]
    if last and last[0].text == first.text and (first.is_sign(*_OPERATORS) or shapes.is_relation(first)):
        if first.text == "-":
            statement.fault = Unreadable("this minus may repeat the one that ends the row above", first)
        while not statement.atoms.pop().is_sign(first.text):
            pass
    statement.atoms += (mark, *row)


def _goes_on(
    above: Statement, row: _Row, free: set[Atom], stopped: bool, one_formula: bool
) -> tuple[bool, Unreadable | None]:
    """Whether `row` belongs to the statement above, and a fault if that cannot be told."""
    first = next(atom for atom in row.atoms if not atom.is_sign(*_LAYOUT))
    last = clean(tuple(above.atoms[-4:]))[-1:]
    joining = (*_OPERATORS[:1], *_OPERATORS[2:], r"\land", r"\lor")
    if shapes.is_relation(first) or shapes.is_connective(first) or first.is_sign(*joining):
        return True, None
    if stopped or first.is_sign(";", "and") or any(atom.is_sign(r"\intertext") for atom in row.atoms):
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
    return False, doubt if inset or not any(atom.is_sign("&") for atom in above.atoms) else None


def _side_by_side(statement: Statement) -> list[Statement]:
    """Statements that share a row, parted by a comma, a gap, a column or a word."""
    atoms = tuple(statement.atoms)
    while atoms and (lead := clean(atoms[:4])) and lead[0].is_sign(";", "and"):
        atoms = atoms[next(at for at, atom in enumerate(atoms) if atom.is_sign(";", "and")) + 1 :]
    logical = bool(shapes.outer(atoms, lambda a: shapes.is_connective(a) or a.is_sign(r"\land", r"\lor")))
    relations = shapes.outer(atoms, shapes.is_relation)
    parts: list[Atoms] = []
    start = 0
    for at in shapes.outer(atoms, lambda atom: True) if len(relations) > 1 else ():
        atom = atoms[at]
        if at <= start or not any(start <= sign < at for sign in relations) or relations[-1] <= at:
            continue
        before = _stripped(atoms[start:at], "&")
        if atom.is_sign(";", ".", "and", ",") and not (atom.text == "." and atoms[at + 1].kind == "digit"):
            after = shapes.split(atoms[at + 1 :], ",")[0]
            comma = atom.text == "," and not (_has_relation(after) and shapes.separates(before, clean(after)))
            if not comma and not (logical and atom.text != ";"):
                parts.append(before)
                start = at + 1
        elif (atom.gap == APART or atoms[at - 1].is_sign("&")) and not logical and shapes.ends_operand(before[-1]):
            if atom.kind != "sign" or shapes.is_opener(atom) or shapes.is_big(atom):
                parts.append(before)
                start = at
            elif atom.is_sign("-") and atoms[at - 1].is_sign("&"):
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
    provisos = []
    worded = start > 0 and atoms[start - 1].is_sign("and", ";", ".")
    while len(parts) > 1 and not worded and _is_proviso(clean(parts[-1])) and not _is_proviso(clean(parts[0])):
        provisos.append(clean(parts.pop()))
    return [Statement(list(part), [*provisos[::-1], *statement.qualifiers], statement.fault) for part in parts]


def _is_proviso(atoms: Atoms) -> bool:
    """Bounds on lone names, such as `x \\ne 0` or `0 < p < 1`."""
    signs = shapes.outer(atoms, shapes.is_relation)
    sides = shapes.cut(atoms, signs)
    if any(atoms[at].text not in ("<", ">", r"\le", r"\ge", r"\ne", r"\in") for at in signs):
        return False
    return atoms[signs[0]].text == r"\in" or all(shapes.is_number(side) or shapes.index_list(side) for side in sides)


def without_notes(atoms: Atoms) -> Atoms:
    """Part of a display, with the reasons at the ends of its rows dropped."""
    breaks = [at for at, atom in enumerate(atoms) if atom.is_sign("\\\\")]
    return tuple(atom for written in shapes.cut(atoms, breaks) for atom in _spaced(_row(written).atoms))


def _spaced(atoms: Atoms) -> Atoms:
    return tuple(replace(atom, gap=SPACED) for atom in atoms[:1]) + atoms[1:]


def case(row: Atoms) -> tuple[Atoms, Atoms]:
    """The value in one row of `cases`, and its condition, which is empty for "otherwise"."""
    value, *rest = shapes.split(row, "&")
    condition = _stripped(tuple(atom for cell in rest for atom in cell), *_STOPS)
    if len(condition) == 1 and _said(condition[0]) in ("otherwise", "else"):
        return _stripped(value, *_STOPS), ()
    if condition and _is_condition(condition[0]):
        condition = condition[1:]
    return (_stripped(value, *_STOPS), condition) if condition else ((), ())

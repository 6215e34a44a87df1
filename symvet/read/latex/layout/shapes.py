"""The shapes in a row of atoms that show without knowing any name: brackets, lists, relations and ranges."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from symvet.read.latex.layout.atoms import APART, TOUCHING, Atom, Atoms, has_sign, key
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import of_atoms

_ENDINGS = frozenset(("|", r"\|", r"\%", "!", r"\infty", *symbols.FENCES.values(), *symbols.CONSTANTS))
RELATIONS = frozenset((*symbols.RELATIONS, *symbols.DEFINING, *symbols.OTHER_RELATIONS))
_OPENING = frozenset((*symbols.BRACKETS, *symbols.FENCES))
CLOSING = frozenset((*symbols.CLOSERS, *symbols.FENCES.values()))


def is_opener(atom: Atom) -> bool:
    return atom.sign in symbols.BRACKETS


def is_closer(atom: Atom) -> bool:
    return atom.sign in symbols.CLOSERS


def is_relation(atom: Atom) -> bool:
    return atom.sign in RELATIONS


def is_connective(atom: Atom) -> bool:
    return atom.sign in symbols.CONNECTIVES


def is_big(atom: Atom) -> bool:
    return atom.sign in (r"\sum", r"\prod")


def is_symbol(atom: Atom) -> bool:
    """A letter or word, perhaps with an accent."""
    if atom.kind == "compound" and atom.text in symbols.ACCENTS:
        return len(atom.parts[0]) == 1 and is_symbol(atom.parts[0][0])
    return atom.kind == "letter"


def is_latin(atom: Atom) -> bool:
    return atom.kind == "letter" and len(atom.text) == 1


def ends_operand(atom: Atom) -> bool:
    return atom.kind != "sign" or is_closer(atom) or (atom.text in _ENDINGS and atom.side != "left")


def starts_operand(atom: Atom) -> bool:
    return atom.kind in ("letter", "digit", "compound") or is_opener(atom) or is_big(atom)


def unprimed(atom: Atom) -> Atom:
    return atom.but(primes=0, sup=None) if atom.primes or atom.sup is not None else atom


def is_number(atoms: Sequence[Atom]) -> bool:
    return any(atom.kind == "digit" for atom in atoms) and all(
        atom.kind == "digit" or atom.is_sign(".", "-") for atom in atoms
    )


@of_atoms
def partners(atoms: Atoms) -> Mapping[int, int]:
    """The closing bracket of each opening one. A relation that starts a row or column closes all that were lost."""
    found: dict[int, int] = {}
    opened: list[int] = []
    for at, atom in enumerate(atoms):
        if not (sign := atom.sign):
            continue
        if sign in _OPENING:
            opened.append(at)
        elif sign in CLOSING and opened:
            found[opened.pop()] = at
        elif at and sign in RELATIONS and atoms[at - 1].sign in ("&", "\\\\"):
            opened.clear()
    return found


@of_atoms
def outermost(atoms: Atoms) -> Sequence[int]:
    """The positions outside all brackets."""
    pairs, found, at, end = partners(atoms), [], 0, len(atoms)
    while pairs and at < end:
        found.append(at)
        at = pairs.get(at, at) + 1
    return found if pairs else range(end)


def outer(atoms: Atoms, test: Callable[[Atom], bool]) -> list[int]:
    """Those at which `test` holds."""
    return [at for at in outermost(atoms) if test(atoms[at])]


def outer_signs(atoms: Atoms, signs: Container[str]) -> list[int]:
    return [at for at in outermost(atoms) if atoms[at].sign in signs]


@of_atoms
def relations(atoms: Atoms) -> Sequence[int]:
    return outer_signs(atoms, RELATIONS)


def hides_relation(atoms: Atoms) -> bool:
    """Whether there is a relation, if only in `cases` or in brackets that are not those of a function."""
    pairs = partners(atoms)
    for at in outermost(atoms):
        inner = (atoms[at + 1 : pairs[at]],) if at in pairs and not (at and is_symbol(atoms[at - 1])) else ()
        if is_relation(atoms[at]) or any(map(hides_relation, (*inner, *atoms[at].parts))):
            return True
    return False


def cut(atoms: Atoms, positions: Sequence[int]) -> list[Atoms]:
    """What lies between the atoms at `positions`."""
    if not positions:
        return [atoms]
    ends = [-1, *positions, len(atoms)]
    return [atoms[ends[at] + 1 : ends[at + 1]] for at in range(len(ends) - 1)]


@of_atoms
def split(atoms: Atoms, *signs: str) -> Sequence[Atoms]:
    return cut(atoms, outer_signs(atoms, signs))


def separators(atoms: Atoms, *signs: str) -> list[int]:
    """The outer positions of `signs`, but for the bars that stand around something."""
    found: list[int] = []
    opened: list[str] = []
    for at in outer_signs(atoms, signs):
        atom = atoms[at]
        follows = at > 0 and ends_operand(atoms[at - 1]) and found[-1:] != [at - 1]
        follows = (
            follows and atoms[at - 1].text not in symbols.FUNCTIONS and atoms[at - 1].text not in symbols.OPERATORS
        )
        if atom.text in ("|", r"\|") and (atom.side == "left" or not (follows or atom.side or found[-1:] == [at - 1])):
            opened.append(atom.text)
        elif opened and opened[-1] == atom.text:
            opened.pop()
        elif not opened:
            found.append(at)
    return found


def outside_subscripts(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for part in (*(() if is_symbol(atom) else atom.parts), atom.sup or ()) if atom.inner else ():
            yield from outside_subscripts(part)


def is_bracketed(atoms: Atoms) -> bool:
    return len(atoms) > 1 and atoms[-1].plain and is_opener(atoms[0]) and partners(atoms).get(0) == len(atoms) - 1


def run_end(atoms: Atoms, start: int) -> int:
    """The end of the Latin letters that touch from `start` on. Only the last may have scripts."""
    end = start + 1
    while end < len(atoms) and atoms[end].gap == TOUCHING and is_latin(atoms[end]):
        if not (atoms[end - 1].plain and is_latin(atoms[end - 1])):
            break
        end += 1
    return end


def is_lone_name(atoms: Atoms) -> bool:
    return bool(atoms) and (is_symbol(atoms[0]) or atoms[0].kind == "text") and run_end(atoms, 0) == len(atoms)


@dataclass(frozen=True)
class Bounds:
    """Indices and their range, as far as it is written. `over` is the name of a set that they run through."""

    indices: Atoms
    first: Atoms | None = None
    last: Atoms | None = None
    over: str = ""


@of_atoms
def index_list(atoms: Atoms) -> Atoms | None:
    pieces = split(atoms, ",")
    lone = all(len(piece) == 1 and is_symbol(piece[0]) and piece[0].sup is None for piece in pieces)
    return tuple(piece[0] for piece in pieces) if lone else None


def is_member_list(atoms: Atoms) -> bool:
    """`x_1, ..., x_n`."""
    pieces = split(atoms, ",")
    dots = [piece for piece in pieces if len(piece) == 1 and piece[0].is_sign(r"\ldots")]
    members = [piece for piece in pieces if len(piece) == 1 and is_symbol(piece[0]) and piece[0].sub]
    return len(dots) == 1 and len(members) == len(pieces) - 1 and dots[0] not in (pieces[0], pieces[-1])


@of_atoms
def listed_range(atoms: Atoms) -> Bounds | None:
    """`i = 1, ..., n`, `j, l \\in \\{0, 1\\}`, `i \\in \\{1, ..., n\\}` or `C \\in S`."""
    signs = relations(atoms)
    if len(signs) != 1 or not atoms[signs[0]].is_sign("=", r"\in") or not (indices := index_list(atoms[: signs[0]])):
        return None
    values = atoms[signs[0] + 1 :]
    if atoms[signs[0]].text == r"\in":
        if not (is_bracketed(values) and values[0].text == r"\{"):
            return Bounds(indices, over=key(values)) if values and not is_opener(values[0]) else None
        values = values[1:-1]
    pieces = [piece for piece in split(values, ",", r"\ldots") if piece]
    dotted = has_sign(values, r"\ldots")
    counted = pieces[:-1] if dotted else pieces
    if len(pieces) < 2 or (dotted and not has_sign(values[-len(pieces[-1]) - 2 :], r"\ldots")):
        return None
    if len(counted) > 1:
        if not all(key(piece).isdecimal() for piece in counted):
            return None
        if any(int(key(piece)) != int(key(counted[0])) + at for at, piece in enumerate(counted)):
            return None
    return Bounds(indices, pieces[0], pieces[-1])


def naturals(atoms: Atoms) -> Atoms:
    """The letters of `m, n \\in \\mathbb{N}`."""
    listed = listed_range(atoms)
    return listed.indices if listed and listed.over == r"\mathbb{N}" else ()


def separates(left: Atoms, right: Atoms) -> bool:
    """Whether a comma between two relations surely parts them. In `0 < x, y < 1` it may list x and y instead."""
    before, after = cut(left, relations(left))[-1], cut(right, relations(right))[0]
    ordered = not has_sign((*left, *right), "=")
    is_listed = is_member_list((*before, *before[-2:-1], *after)) or (is_lone_name(before) and is_lone_name(after))
    return right[0].gap == APART or not (ordered and is_listed)

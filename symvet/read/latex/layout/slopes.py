r"""The ways to write a derivative after Leibniz, brought to one: a fraction with its operand, and any point below.

So `dy/dx`, `\partial_x y` and `\left. \frac{d}{dx} y \right|_{x=0}` are each one atom. Nothing here knows any name.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import SPACED, Atom, Atoms, has_text, key

PARTIAL = r"\partial"
HIGHEST = 6
_OPENED = re.compile(r"\\left\s*\.(\s|\\[,!;]|\{)*$")


@dataclass(frozen=True)
class Quotient:
    """The derivative of `operand` in each of `variables`. With no operand, it acts on what follows."""

    operand: Atoms
    variables: tuple[Atoms, ...]
    is_partial: bool


def quotient(atom: Atom) -> Quotient | None:
    """In a first derivative, `d \\sigma^2` below the line is the differential of a square."""
    if atom.text != r"\frac" or not (atom.parts[0] and _is_d(sign := atom.parts[0][0])) or not _order(sign):
        return None
    above, below = atom.parts
    listed, end = _differentials(below, 0, sign)
    repeated = [_unraised(name) for name in listed for _ in range(_order(name[-1]) or 1)]
    variables = listed if len(listed) == _order(sign) else repeated
    if end < len(below) or len(variables) != _order(sign):
        return None
    return Quotient(above[1:], tuple(variables), sign.text == PARTIAL)


def gathered(atoms: Atoms) -> Atoms:
    """`atoms`, with each derivative that has clear ends as one fraction."""
    if not (has_text(atoms, "d", PARTIAL) or [atom for atom in atoms if atom.sub and atom.sign]):
        return atoms
    pairs, found, at = shapes.partners(atoms), list[Atom](), 0
    while at < len(atoms):
        atom, at = _subscripted(atoms, at) or _slanted(atoms, at, pairs) or (atoms[at], at + 1)
        found.append(atom)
        if atom.sub and atom.sup is None and atom.is_sign("|", ")", "]"):
            _evaluate(found)
    return tuple(found)


def _is_d(atom: Atom) -> bool:
    return atom.text in ("d", PARTIAL) and atom.sub is None and not atom.primes


def _order(atom: Atom) -> int:
    """The number above `atom`, or 1 if there is nothing, or 0 if it is no order."""
    written = key(atom.sup or ()) or "1"
    return int(written) if len(written) == 1 and written.isdecimal() and int(written) <= HIGHEST else 0


def _unraised(name: Atoms) -> Atoms:
    return (*name[:-1], replace(name[-1], sup=None)) if _order(name[-1]) else name


def _differentials(atoms: Atoms, at: int, sign: Atom, most: int = HIGHEST) -> tuple[list[Atoms], int]:
    """What stands after each d from `at` on: a name, a bracket or the log of a name. And where they end."""
    pairs, found = shapes.partners(atoms), list[Atoms]()
    while at + 1 < len(atoms) and atoms[at].key == sign.text and most > 0:
        start = at + 1 + (atoms[at + 1].key in (r"\mathrm{log}", r"\mathrm{ln}") and at + 2 < len(atoms))
        if not (start in pairs or shapes.is_symbol(atoms[start])):
            break
        found.append(atoms[at + 1 : pairs.get(start, start) + 1])
        at, most = at + 1 + len(found[-1]), most - (_order(found[-1][-1]) or 1)
    return found, at


def _fraction(first: Atom, last: Atom, above: Atoms, below: Atoms) -> Atom:
    return Atom("compound", r"\frac", first.source, first.start, last.end, first.gap, (above, below))


def _slanted(atoms: Atoms, at: int, pairs: Mapping[int, int]) -> tuple[Atom, int] | None:
    sign = atoms[at]
    if not (_is_d(sign) and _order(sign)) or (sign.text == "d" and at and shapes.run_end(atoms, at - 1) > at):
        return None
    end = at + 1
    while end < len(atoms) and end < at + 4 and shapes.is_symbol(atoms[end]):
        end += 1
    end = pairs[end] + 1 if end in pairs else end
    if key(atoms[end : end + 1]) != "/":
        return None
    _, last = _differentials(atoms, end + 1, sign, _order(sign))
    found = _fraction(sign, atoms[last - 1], atoms[at:end], atoms[end + 1 : last])
    return (found, last) if quotient(found) else None


def _subscripted(atoms: Atoms, at: int) -> tuple[Atom, int] | None:
    atom = atoms[at]
    letters = [letter for letter in atom.sub or () if not letter.is_sign(",")] if atom.text == PARTIAL else []
    if not letters or not _order(atom) or any(not shapes.is_symbol(a) or a.text in "ijk" for a in letters):
        return None
    letters = letters if letters[1:] else letters * _order(atom)
    sign = replace(atom, sub=None, sup=None)
    order = (replace(sign, kind="digit", text=str(len(letters))),) if letters[1:] else None
    below = tuple(part for letter in letters for part in (sign, letter))
    found = _fraction(atom, atom, (replace(sign, sup=order),), below)
    return (found, at + 1) if quotient(found) and _order(atom) in (1, len(letters)) else None


def _evaluate(found: list[Atom]) -> None:
    """If the bar or bracket that ends `found` is that of one derivative, puts what is below it below that."""
    closer, pairs = found[-1], shapes.partners(tuple(found))
    openers = {end: start for start, end in pairs.items()}
    start = len(found) - 2
    while start >= 0 and not quotient(found[start]):
        start = openers.get(start, start)
        if found[start].kind == "sign" and start not in pairs:
            return
        start -= 1
    if start < 0 or (own := quotient(atom := found[start])) is None or not atom.plain:
        return
    operand = tuple(found[start + 1 : -1])
    if bool(operand) == bool(own.operand):
        return
    if closer.text != "|" and openers.get(len(found) - 1) != start - 1:
        return
    if closer.text != "|" and start > 1 and shapes.is_symbol(found[start - 2]) and not found[start - 1].gap:
        return  # the bracket of a function
    is_inside = start > 0 and not shapes.is_opener(found[start - 1])
    if closer.text == "|" and closer.side == "right" and is_inside and not _is_opened(atom):
        return  # its other side stands further left
    above = (*atom.parts[0], *(replace(part, gap=SPACED) for part in operand[:1]), *operand[1:])
    start -= closer.text != "|"
    found[start:] = [replace(_fraction(found[start], closer, above, atom.parts[1]), sub=closer.sub)]


def _is_opened(atom: Atom) -> bool:
    return bool(_OPENED.search(atom.source.text[max(atom.start - 24, 0) : atom.start]))

"""Writes out a relation with \\pm or \\mp as the two that it stands for."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, nested

_SIGNS = {r"\pm": "+-", r"\mp": "-+"}


def has_two_signs(atoms: Atoms) -> bool:
    return has_sign(nested(atoms), *_SIGNS)


def with_sign(atoms: Atoms, which: int) -> Atoms:
    """`atoms` with each upper sign if `which` is 0, and with each lower one if it is 1."""
    return tuple(
        replace(
            atom,
            text=_SIGNS[atom.text][which] if atom.is_sign(*_SIGNS) else atom.text,
            parts=tuple(with_sign(part, which) for part in atom.parts),
            sub=atom.sub and with_sign(atom.sub, which),
            sup=atom.sup and with_sign(atom.sup, which),
        )
        for atom in atoms
    )


def joined_by(left: Atoms, sign: Atom, right: Atoms) -> Literal["and", "or", "either"]:
    """`x = a \\pm b` says that one of two holds. An identity or a bound holds with both signs.

    With no new name on its other side, as in `|x| = \\pm x`, it may be meant either way.
    """
    for side in (left, right):
        marks = shapes.outer(side, lambda atom: atom.is_sign(*_SIGNS))
        if marks and marks[0] and shapes.is_number(side[marks[0] + 1 :]) and has_sign(side, "."):
            raise Unreadable("this may be a margin of error: write it as an interval", side[marks[0]])
    if sign.text not in ("=", r"\approx", r"\equiv") or (has_two_signs(left) and has_two_signs(right)):
        return "and"
    plain, signed = (
        {a.head for a in nested(side) if shapes.is_symbol(a)} for side in sorted((left, right), key=has_two_signs)
    )
    return "either" if plain and plain <= signed else "or"

"""A name that is equated with plain arithmetic has the widest sort among the names in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key
from symvet.read.latex.names.sorts import Region, Trait, spellings
from symvet.read.latex.source import symbols

_PASSED_ON: tuple[Trait, ...] = ("complex", "vector", "matrix")
_SMALL = re.compile(r"[a-z]|\\[a-z]+")


def note(atoms: Atoms, region: Region) -> None:
    signs = shapes.relations(atoms)
    name, *sides = shapes.cut(atoms, signs)
    if len(name) != 1 or not shapes.is_symbol(name[0]) or name[0].sup is not None:
        return
    for at, side in zip(signs, sides, strict=True):
        if not atoms[at].is_sign("=", ":=", r"\equiv"):
            return
        side = side[:-1] if side and side[-1].is_sign(".", ",") else side
        if _is_arithmetic(side) and (trait := _widest(list(_letters(side)), name[0], region)):
            region.note(name[0].head, trait, f"it equals {key(side)[:30]}", name[0])


def _widest(letters: list[Atom], name: Atom, region: Region) -> Trait | None:
    """A capital or a bold letter may be an array though nothing says so."""
    for trait in _PASSED_ON:
        if any(region.shows(spelt, trait) for letter in letters for spelt in spellings((letter,))):
            is_known = region.shows(name.head, "number", "size", "whole number", *_PASSED_ON)
            return None if is_known and trait != "complex" else trait
    is_number = bool(letters) and all(_SMALL.fullmatch(letter.text) for letter in letters)
    is_array = any((letter.head, trait) in region.paper.found for letter in letters for trait in _PASSED_ON)
    return "scalar use" if is_number and not is_array and name.text.isupper() else None


def _letters(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        if shapes.is_symbol(atom):
            yield atom
        else:
            yield from (letter for part in atom.parts for letter in _letters(part))


def _is_arithmetic(atoms: Atoms) -> bool:
    """Whether there are only names, numbers, sums, multiples, quotients and whole powers."""
    return not shapes.is_lone_name(atoms) and _is_plain(atoms)


def _is_plain(atoms: Atoms) -> bool:
    for at, atom in enumerate(atoms):
        if atom.primes or (atom.sup is not None and not key(atom.sup).isdecimal()):
            return False
        if shapes.is_symbol(atom):
            if atom.upright or atom.text in symbols.OPERATORS or any(map(shapes.is_opener, atoms[at + 1 : at + 2])):
                return False
        elif atom.text == r"\frac":
            if not all(map(_is_plain, atom.parts)):
                return False
        elif atom.kind != "digit" and not atom.is_sign("+", "-", "/", "(", ")", "."):
            return False
    return True

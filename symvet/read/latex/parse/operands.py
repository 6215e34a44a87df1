"""The factors of a parsed product as they are written, and what shows of their reach before they are read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.parse.extents import Extents, binds
from symvet.read.latex.parse.grammar import Part, Phrase, Word, written
from symvet.read.latex.source import symbols


@dataclass(slots=True)
class Operand:
    """A factor as written: the `joint` before it, its functions and big operators, and then a base and a power."""

    joint: Word | None
    minus: Word | None
    prefixes: tuple[Word, ...]
    base: Part
    power: Word | None
    first: Atom = field(init=False)
    last: Atom = field(init=False)

    def __post_init__(self) -> None:
        self.first = (self.minus or (self.prefixes[0] if self.prefixes else self.base.first)).atoms[0]
        self.last = (self.power or self.base.last).atoms[-1]

    @property
    def is_operated(self) -> bool:
        """Whether it starts with a function, a big operator or an integral, at which the reach of a function ends."""
        return bool(self.prefixes) or self.first.text in symbols.INTEGRALS

    @property
    def opening(self) -> Word:
        return self.prefixes[0] if self.prefixes else self.base.first

    @property
    def closing(self) -> Word:
        return self.power or self.base.last

    @property
    def sign(self) -> str:
        """A dot, cross or solidus as "." "x" or "/", dots as "…", and " " for side by side."""
        return " " if self.joint is None else symbols.JOINTS.get(self.joint.text, "…")


def with_indices(atoms: Atoms, bound: Bound) -> Atoms:
    """`atoms`, with its index below each bare sum, if one customary letter is a subscript in the terms that follow."""
    found = list(atoms)
    for at, sign in enumerate(atoms):
        if sign.sign == r"\sum" and sign.sub is None and sign.sup is None:
            end = next(Extents(atoms).term_ends(at + 1, False))
            below = (letter for atom in nested(atoms[at + 1 : end]) for letter in atom.sub or ())
            letters = {a.head: a for a in below if a.key in ("i", "j", "k", "t") and a.head not in bound}
            if len(letters) == 1 and not any(map(shapes.is_big, nested(atoms[at + 1 : end]))):
                found[at] = replace(sign, sub=tuple(letters.values()))
    return tuple(found)


def last_with_index(parts: tuple[Part, ...], at: int, operands: list[Operand], bound: Bound) -> int:
    """The last term of a sum that has an index of a big operator in the `operands` at `at`, and may be in its reach."""
    bigs = [word.atoms[0] for operand in operands for word in operand.prefixes if word.kind == "BIG"]
    if not bigs:
        return at
    reached = at
    letters = {letter for big in bigs for letter in binds(big) & {a.head for a in (big.sub or ())[:1]}} - set(bound)
    for later in range(at + 1, len(parts)) if letters else ():
        atoms = written(parts[later].first, parts[later].last)
        rebinding = next((p for p, atom in enumerate(atoms) if any(binds(a) & letters for a in nested((atom,)))), None)
        if any(atom.head in letters for atom in nested(atoms[:rebinding])):
            reached = later
        elif rebinding is not None:
            break
    return reached


def check_neighbours(left: Operand, right: Operand) -> None:
    """Refuses neighbours that are likely not a product: `x 2`, `2\\frac12`, `5 \\text{ years}`."""
    if right.prefixes:
        return
    if right.base.kind == "NUMBER" and right.power is None and (left.base.kind == "NUMBER" or left.last.plain):
        raise Unreadable(f"a sign is missing before the number {right.base.first.text}", right.first)
    words = right.first.text
    if right.base.kind == "NAME" and right.base.first.match is None:
        is_unit = left.base.kind == "NUMBER" and right.first.gap and words[1:] and words.isalpha() and words.islower()
        if right.first.kind == "text" or (is_unit and right.first.plain):
            raise Unreadable(f'"{words}" may be a unit or a remark: put \\quad before it, or a dot', right.first)
    is_fraction = words == r"\frac" and all(key(part).isdecimal() for part in right.first.parts)
    if left.base.kind == "NUMBER" and left.power is None and is_fraction:
        raise Unreadable("this could be a mixed number or a product: write + or a dot", left.first)


def operands_of(product: Phrase) -> list[Operand]:
    operands, joint, minus = [], None, None
    for part in product.parts:
        if isinstance(part, Phrase):
            power = part.last if part.parts[-1].kind == "POWER" else None
            own = part.parts[:-1] if power else part.parts
            prefixes = tuple([word.first for word in own[:-1]]) if own[1:] else ()
            operands.append(Operand(joint, minus, prefixes, own[-1], power))
            joint = minus = None
        elif part.kind != "SIGN":
            joint = part
        elif part.text == "-":
            minus = part
    return operands


def unprefixed(operand: Operand) -> Operand:
    return Operand(None, None, operand.prefixes[1:], operand.base, operand.power)


def rebinds(word: Word, indices: Bound) -> bool:
    """Whether `word` is a big operator over one of `indices`."""
    below = word.atoms[0].sub or ()
    sides = shapes.cut(below, shapes.relations(below))
    named = sides[1:-1] if len(sides) > 2 else sides[:1]
    return word.kind == "BIG" and any(a.head in indices for side in named for a in shapes.index_list(side) or ())


def sums_again(operand: Operand, indices: Bound) -> bool:
    """Whether each of `indices` in `operand` may be bound there anew, as in `\\lambda^{\\sum_i y_i}`."""
    return any(binds(atom) & indices.keys() for atom in nested(written(operand.opening, operand.closing)))

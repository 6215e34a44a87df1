"""Ways of writing that by custom show what a name is: an iterate, a matrix, an argument, a share.

x^2 is a power if the paper has no x^0 or x^1, no update of x^k, and no words that explain x^k. Beside (1 - p)^0 or
x^(1 - 1), 0 and 1 are exponents.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, key, nested
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import of_atoms

_SHIFTED = re.compile(r"\(?(\\ell|[a-z]) ?([+-]1)?\)?")


@of_atoms
def has_numbers_put_in(atoms: Atoms) -> bool:
    """Whether a superscript shows that exponents were given values: it is like `2-1`, or is 0 or 1 on `(1 - p)`."""
    if any(
        atom.sup and not shapes.is_big(atom) and re.fullmatch(r"\d+[+-]\d+", key(atom.sup)) for atom in nested(atoms)
    ):
        return True
    closed = ((atoms[start + 1 : end], atoms[end]) for start, end in shapes.partners(atoms).items())
    return any(
        key(inside[:2]) == "1-" and closer.sub is None and key(closer.sup or ()) in ("0", "1")
        for inside, closer in closed
    )


@of_atoms
def circle_constant(atoms: Atoms) -> Atom | None:
    """A pi that is under a root beside exp, Gamma or an integral, is the end of one, or is all that one equals.

    So is one in log 2 pi.
    """
    for at, atom in enumerate(atoms):
        if atom.head == r"\pi" and key(atoms[max(at - 3, 0) : at]).endswith(("{log}(2", "{ln}(2", "{log}2", "{ln}2")):
            return atom
    integrals = [atom for atom in atoms if atom.text in symbols.INTEGRALS]
    if not integrals and not any(
        a.text in ("exp", "erf", r"\Gamma") or (a.text == "e" and a.sup) for a in nested(atoms)
    ):
        return None
    rows = [atom.parts[0] for atom in nested(atoms) if atom.text == r"\sqrt"]
    alone = [*(end for sign in integrals for end in (sign.sub, sign.sup) if end), shapes.split(atoms, "=")[-1]]
    rows += (
        row for row in alone if integrals and all(a.text == r"\pi" or not shapes.is_symbol(a) for a in nested(row))
    )
    found = (
        atom for row in rows for atom in nested(row) if atom.head == r"\pi" and "\\pi(" not in key(row).replace(" ", "")
    )
    return next(found, None)


def computed_with(atoms: Atoms) -> Iterator[Atom]:
    """The atoms of a term, but for those in subscripts and in the brackets that follow a name."""
    pairs, at = shapes.partners(atoms), 0
    while at < len(atoms):
        atom = atoms[at]
        yield atom
        for part in (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
            yield from computed_with(part)
        at = (pairs.get(at + 1, at) if shapes.is_symbol(atom) and atom.text not in symbols.FUNCTIONS else at) + 1


def iterates(left: Atoms, right: Atoms) -> list[Atom]:
    """The names that are counted by a superscript in an update such as `x^{k+1} = x^k - s g^k`.

    A law of powers would have the bare x too.
    """
    counted = _SHIFTED.fullmatch(key(left[0].sup or ())) if len(left) == 1 and shapes.is_symbol(left[0]) else None
    letters = [atom for atom in nested(right) if shapes.is_symbol(atom)]
    is_bare = any(atom.key == key(left[:1]).partition("^")[0] for atom in computed_with(right))
    if not counted or left[0].text == "e" or is_bare:
        return []
    found = [atom for atom in letters if (own := _SHIFTED.fullmatch(key(atom.sup or ()))) and own[1] == counted[1]]
    is_shifted = any(key(atom.sup or ()) != counted[0] and (counted[2] or key(atom.sup or ())[1:]) for atom in found)
    return (
        [left[0], *found]
        if is_shifted and any(atom.stem == left[0].stem or counted[2] is None for atom in found)
        else []
    )


def shows_matrices(atoms: Atoms, at: int) -> bool:
    """Whether `(I - A`, `A^{-1} B`, `A^\\dagger B`, `A_{m \\times n}` or a Kronecker product stands at `at`."""
    atom, following = atoms[at], atoms[at + 1 : at + 5]
    if atom.is_sign(r"\otimes") or (shapes.is_symbol(atom) and has_sign(atom.sub or (), r"\times")):
        return True
    if atom.is_sign("(") and following[2:] and following[0].text == "I" and following[1].is_sign("-"):
        return key(following[0].sub or ()) != "t" and any(map(_is_capital, following[2:]))
    is_inverted = key(atom.sup or ()).strip() in ("-1", r"\dagger") and _is_capital(atom) and atom.text not in "NT"
    return is_inverted and any(map(_is_capital, following[:1]))


def _is_capital(atom: Atom) -> bool:
    return atom.kind == "letter" and bool(re.fullmatch(r"[A-Z]|\\[A-Z][a-z]+", atom.text))


def is_argument(atoms: Atoms, at: int) -> bool:
    """Whether the letter at `at` stands alone in the brackets of a function that is no logarithm."""
    is_alone = at > 1 and shapes.is_bracketed(atoms[at - 1 : at + 2])
    return is_alone and atoms[at - 2].text not in symbols.FUNCTIONS and atoms[at - 2].text.lstrip("\\").isalpha()


def is_offset(atoms: Atoms) -> bool:
    """Whether these start with `+ 1` or `- 2`."""
    ends = len(atoms) == 2 or (len(atoms) == 3 and not shapes.starts_operand(atoms[2]))
    return ends and atoms[0].is_sign("+", "-") and atoms[1].kind == "digit" and atoms[1].plain


def are_arguments(inside: Atoms) -> bool:
    """Whether nobody would put this in brackets as a factor: one symbol, or a list."""
    lone = shapes.is_lone_name(inside) and len(inside) == 1 and not key(inside[0].sup or ()).isdecimal()
    return lone or key(inside) in ("0", "1", r"\cdot") or len(shapes.split(inside, ",", ";")) > 1


def is_share(atoms: Atoms, at: int) -> bool:
    """Whether this pi is a profit or a proportion: it has a letter or a star above it, or stands in `1 - \\pi`."""
    labelled = any(atom.is_sign("*", r"\star") or atom.text.isupper() for atom in atoms[at].sup or ())
    before = [atom.text for atom in atoms[max(at - 3, 0) : at]]
    return labelled or (before[-2:] == ["1", "-"] and not "".join(before[:-2]).isdecimal() and atoms[at].plain)

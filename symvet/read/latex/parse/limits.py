"""Reads a limit. It stays opaque where a name in it may depend on the variable without showing it.

That is so if the body does not show the variable, has a name that an equation ties to it, or, for a whole variable, has
an estimate with a hat or a bar. It also stays opaque if the variable is real, and terms after the first have it too
with no bracket around them.
"""

from __future__ import annotations

from symvet.document import limits
from symvet.document.binding import depends, substitute
from symvet.document.events import Probability
from symvet.document.latex import latex
from symvet.document.latex.names import natural
from symvet.document.terms import INFINITY, Bind, Cases, Element, Neg, Opaque, Term, Var, infinite
from symvet.document.tree import Node, rewrite, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, key, nested
from symvet.read.latex.names.declared import unraised
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import ARRAYS
from symvet.read.latex.parse.extents import Extents
from symvet.read.latex.parse.measures import refuse_hidden
from symvet.read.latex.parse.pieces import PieceReader

_ARROWS = {r"\to": 0, r"\rightarrow": 0, r"\longrightarrow": 0, r"\downarrow": 1, r"\searrow": 1}
_ARROWS |= {r"\uparrow": -1, r"\nearrow": -1}
_ESTIMATES = (r"\hat", r"\bar", r"\tilde")


def limit(reader: PieceReader, atoms: Atoms, bound: Bound) -> Term:
    sign, inside = atoms[0], atoms[1:]
    below = sign.sub or ()
    if len(below) < 3 or below[1].text not in _ARROWS or sign.sup or not inside or not shapes.is_symbol(below[0]):
        raise Unreadable("this limit has no one variable", sign)
    letter, (point, side) = below[0], _point(reader, below[2:], bound)
    if not letter.plain or letter.head in bound or letter.head in reader.names.ranges:
        raise Unreadable("this variable is not a plain letter of its own", letter)
    refuse_hidden(reader, letter, inside)
    scripts = (row for atom in nested(inside) for row in (atom.sub, atom.sup if shapes.is_big(atom) else None) if row)
    is_counted = any(atom.head == letter.head for row in scripts for atom in nested(row))
    is_whole = infinite(point) > 0 and (is_counted or letter.text in "ijkmnN" or bool(reader.region.whole(letter.head)))
    if len(list(Extents(inside).term_ends(0, False))) > 1 and not is_whole:
        raise Unreadable("the later terms may stand outside the limit", sign)
    if is_whole and any(atom.text in _ESTIMATES and atom.sub is None for atom in nested(inside)):
        raise Unreadable("an estimate may depend on the size of the sample", sign)

    name, spelt = reader.register.spelt((letter,))
    own = reader.register.name(f"{name.rstrip(chr(39))}_", (letter.head, "index"))
    is_apart = is_whole or reader.region.whole(letter.head) or letter.head in reader.survey.indices
    variable = (
        Var(own, "index" if is_whole else "real", latex=spelt or natural(name)) if is_apart else Var(name, latex=spelt)
    )
    written = variable if is_counted else Var(name, latex=spelt)
    body = reader.term(inside, {**bound, letter.head: written})
    namesakes = [node for node in walk(body) if isinstance(node, Var) and node.name == name and node.kind != "index"]
    body = substitute(body, dict.fromkeys(namesakes, variable))
    _check(reader, body, variable, letter)
    body = rewrite(
        body, lambda node: _as_piece(node) if isinstance(node, Element) and depends(node, variable) else node
    )
    return limits.limit(body, variable, point, side or _ARROWS[below[1].text])


def _point(reader: PieceReader, atoms: Atoms, bound: Bound) -> tuple[Term, int]:
    """With the side that `0^+` or `0+` gives."""
    if (text := key(atoms).removeprefix("+")) in (r"\infty", r"-\infty"):
        return Neg(INFINITY) if text[0] == "-" else INFINITY, 0
    mark = key(atoms[-1].sup or ())
    if mark in ("+", "-"):
        atoms = (*atoms[:-1], unraised(atoms[-1]))
    elif atoms[1:] and atoms[-1].is_sign("+", "-"):
        mark, atoms = atoms[-1].text, atoms[:-1]
    if has_sign(atoms, r"\infty", ",", "\\\\"):
        raise Unreadable("this point is not clear", atoms[0])
    return reader.term(atoms, bound), {"+": 1, "-": -1}.get(mark, 0)


def _check(reader: PieceReader, body: Term, variable: Var, letter: Atom) -> None:
    if not depends(body, variable) or reader.shape(body) in ARRAYS:
        raise Unreadable("this may depend on the variable", letter)
    for node in walk(body):
        spelling = reader.paper.unknowns.get(node.name, "") if isinstance(node, Var) else ""
        if letter.head in reader.survey.given_by(spelling) or (isinstance(node, Opaque) and node.serial):
            raise Unreadable("this may depend on the variable", letter)
        if (
            isinstance(node, Bind | Cases | Probability)
            and depends(node, variable)
            and not _is_within_reach(node, variable)
        ):
            raise Unreadable("no rule gives this limit", letter)


def _is_within_reach(node: Node, variable: Var) -> bool:
    """A derivative is, and a partial sum of known terms."""
    if not isinstance(node, Bind) or node.operation not in ("derivative", "sum"):
        return False
    is_known = not any(isinstance(part, Opaque | Element) for part in walk(node.body))
    return is_known and (
        node.operation == "derivative" or not (depends(node.body, variable) or depends(node.first, variable))
    )


def _as_piece(member: Element) -> Opaque:
    """Only its limit counts, of which other lines may say more than can be used."""
    holes = (Var(f"hole{at}", latex=f"hole{at}") for at in range(1, len(member.indices) + 1))
    return Opaque(latex(member.rebuilt(*holes)).replace("hole", "#"), member.indices)

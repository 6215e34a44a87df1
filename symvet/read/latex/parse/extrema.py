"""What a sup, inf, max, min, argmax or argmin ranges over. It stays a piece, and keeps this as its meaning."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from symvet.document.binding import depends
from symvet.document.events import Probability
from symvet.document.formulas import Formula, Relation, conjunction
from symvet.document.latex.names import natural
from symvet.document.spans import is_whole
from symvet.document.terms import INFINITY, Add, Apply, Bind, Meaning, Neg, Number, Opaque, Term, Var
from symvet.document.tree import walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested, run_together
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.source import symbols
from symvet.theories.order.syntax import UNSTATED

if TYPE_CHECKING:
    from symvet.read.latex.parse.terms import TermReader

_OPERATIONS = {"sup": "sup", "inf": "inf", "max": "maximum", "min": "minimum", "argmax": "argmax", "argmin": "argmin"}
_ORDERS = ("<", r"\le", ">", r"\ge")


def with_meaning(reader: TermReader, piece: Term, atoms: Atoms, bound: Bound) -> Term:
    start = 1 + (atoms[0].text == "arg")
    operation = _OPERATIONS.get(run_together(atoms[:start]).replace(" ", ""))
    if operation and isinstance(piece, Opaque) and not piece.serial and atoms[start:]:
        parts, doubts, free = list(reader.parts), dict(reader.doubts), dict(reader.free)
        with suppress(Unreadable):
            big = _read(reader, operation, atoms[start - 1], atoms[start:], bound)
            if reader.doubts == doubts:
                meaning = Meaning(big, piece.arguments)
                piece = reader.shaped(Opaque(piece.latex, piece.arguments, 0, meaning), reader.shape(piece))
        reader.parts, reader.doubts, reader.free = parts, doubts, free
    return piece


def _read(reader: TermReader, operation: str, sign: Atom, inside: Atoms, bound: Bound) -> Bind:
    below = sign.sub or ()
    marks = shapes.relations(below)
    sides = shapes.cut(below, marks)
    own = sides[len(sides) == 3]
    if len(own) != 1 or not shapes.is_symbol(letter := own[0]) or letter.head in bound or letter.sup:
        raise Unreadable("this has no one variable", sign)
    is_subscript = any(a.head == letter.head for atom in nested(inside) for a in nested(atom.sub or ()))
    is_whole_number = letter.head in ("i", "j", "k", "m", "n", "N") or reader.region.whole(letter.head) is not None
    is_counted = (is_subscript and len(sides) == 3) or (is_whole_number and r"\in" not in key(below))
    if sign.sup or re.search(r"=|dots|\[[a-zA-Z]\]", key(below)) or is_counted:
        if len(sides) == 2 and key(sides[1][::2]) == "[]":
            indices, where = {letter.head: reader.index(letter)}, None
            first, last = cast(Term, Number("1")), reader.term(sides[1][1:-1], bound)
        else:
            indices, first, last, where = reader.limits(sign, bound)
        if not (is_whole(first) and is_whole(last)):
            raise Unreadable("these are no whole numbers", sign)
        variable = indices[letter.head]
    else:
        name, latex = reader.register.spelt((letter,))
        variable = Var(
            reader.register.name(f"{name.rstrip(chr(39))}_over", (letter.head, "extremum")),
            latex=latex or natural(name),
        )
        first, last, where = _range(reader, variable, letter, below, bound)
    body = reader.term(inside, {**bound, letter.head: variable})
    if (
        not depends(body, variable)
        or _may_hide(reader, letter, inside)
        or any(isinstance(n, Probability) for n in walk(body))
    ):
        raise Unreadable("this may depend on the variable unseen", sign)
    is_plain = not any(isinstance(node, Opaque | Apply) for node in walk(body))
    if isinstance(body, Add) and not is_plain:
        raise Unreadable("it may reach over the first term only", sign)
    if variable.kind == "real" and is_plain and not marks and letter.head not in reader.survey.confined:
        where = None  # a formula is taken over all reals
    return Bind(operation, (variable,), first, last, body, where)


def _may_hide(reader: TermReader, letter: Atom, inside: Atoms) -> bool:
    """Whether a function stands without its argument, or a part of the variable does."""
    region = reader.region
    for atom, after in zip(atoms := list(nested(inside)), (*atoms[1:], None), strict=True):
        if shapes.is_symbol(atom) and atom.head != letter.head and atom.text not in symbols.FUNCTIONS:
            is_bare = after is None or not shapes.is_opener(after)
            if atom.text == letter.text and atom.sub is not None and key(atom.sub) != "0":
                return True
            if is_bare and (region.is_function((atom,)) or region.anywhere(atom.head, "dependent")):
                return True
    return False


def _range(
    reader: TermReader, variable: Var, letter: Atom, below: Atoms, bound: Bound
) -> tuple[Term, Term, Formula | None]:
    """An interval, or else an unknown function that is 1 on the set."""
    marks, everywhere = shapes.relations(below), (Neg(INFINITY), INFINITY)
    sides, signs = shapes.cut(below, marks), [below[at].text for at in marks]
    is_number = not reader.region.is_array((letter,)) and not reader.region.is_function((letter,))
    pairs: list[tuple[str, Atoms]] = []
    if signs == [r"\in"] and key(sides[1]) == r"\mathbb{R}" and is_number:
        return *everywhere, None
    if signs == [r"\in"] and len(ends := shapes.split(sides[1][1:-1], ",")) == 2:
        if (kind := sides[1][0].text + sides[1][-1].key) in ("[]", "[)", "(]", "()"):
            pairs = [(">=" if kind[0] == "[" else ">", ends[0]), ("<=" if kind[1] == "]" else "<", ends[1])]
    elif signs and all(sign in _ORDERS for sign in signs):
        orders = [str(symbols.RELATIONS[sign]) for sign in signs]
        pairs = [(orders[-1], sides[-1]), *((order.translate({60: 62, 62: 60}), sides[0]) for order in orders[:-1])]
    if pairs and is_number:
        bounds = [(order, reader.term(end, bound)) for order, end in pairs if end and r"\infty" not in key(end)]
        first, last = (dict(bounds).get(*own) for own in zip((">=", "<="), everywhere, strict=True))
        strict = [Relation(variable, cast(Any, order), end) for order, end in bounds if "=" not in order]
        if len({order[0] for order, _ in pairs}) == len(pairs):
            return first, last, conjunction(strict) if strict else None
    inner = {**bound, letter.head: variable}
    member = reader.piece(below, inner) if marks else Opaque(f"{UNSTATED}{letter.key}", (variable,))
    return *everywhere, Relation(member, "=", Number("1"))

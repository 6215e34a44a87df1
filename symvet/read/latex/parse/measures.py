"""Reads an integral or a sum whose range is not understood as a linear operator. In any doubt it stays opaque.

That is so if it has several variables, if its body does not show the variable, or if a function stands in it without
its argument.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from symvet.document.binding import depends, free, substitute, unfolded
from symvet.document.densities import density, has_labels
from symvet.document.events import Probability
from symvet.document.latex.names import natural
from symvet.document.measures import MOST_NAMES, Measured, point
from symvet.document.spans import is_whole
from symvet.document.terms import INFINITY, Add, Apply, Bind, Cases, Element, Number, Opaque, Pow, Term, Var
from symvet.document.tree import Node, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import Region
from symvet.read.latex.parse.extents import binds
from symvet.read.latex.parse.pieces import Form, PieceReader
from symvet.read.latex.source import symbols

_ONE = Number("1")


def over_a_set(reader: PieceReader, sign: Atom, inside: Atoms, letter: Atom, bound: Bound) -> Term:
    """An integral with no two ends. `inside` is its body, and `letter` its variable."""
    index = _index(reader, sign, letter, inside, bound)
    operator = _sign(reader, sign, bound)
    if sign.sub is None:  # two integrals with no limits have one range only if they have one variable
        operator = Opaque(operator.latex, (*operator.arguments, Opaque(letter.key)))
    body = reader.term(inside, _within(bound, letter, point(index))) if inside else _ONE
    return _checked(Measured(operator, index, body), sign)


def open_sum(reader: PieceReader, sign: Atom, inside: Atoms, bound: Bound, read: Callable[[Bound], Term]) -> Term:
    """`read` gives the body, which is written in `inside`, once the variable is bound."""
    below = sign.sub or ()
    listed = shapes.index_list(below) or ()
    if sign.text == r"\sum" and listed[1:] and sign.sup is None and _are_summed(listed, inside):
        rest = replace(sign, sub=below[2:])
        return open_sum(
            reader, replace(sign, sub=below[:1]), inside, bound, lambda own: open_sum(reader, rest, inside, own, read)
        )
    if sign.text != r"\sum" or not below or binds(sign) - set(bound) != {below[0].head}:
        raise Unreadable("this sum has no one variable", sign)
    letter = below[0]
    index = _index(reader, sign, letter, inside, bound)
    counts = len(below) > 2 and below[1].is_sign("=") and sign.sup is not None
    if not counts or not is_whole(first := reader.term(below[2:], bound)):
        operator = _sign(reader, sign, {**bound, letter.head: index} if below[1:] else bound, letter)
        return _checked(Measured(operator, index, read(_within(bound, letter, point(index)))), sign)
    inner, count = {**bound, letter.head: index}, None
    if key(sign.sup or ()).lstrip("+") != r"\infty" and first in (Number("0"), _ONE):
        last = reader.term(sign.sup or (), bound)
        count = None if not isinstance(last, Var | Element) else last if first == _ONE else Add((last, _ONE))
    body = read(inner)
    if key(sign.sup or ()).lstrip("+") == r"\infty" and depends(body, index) and _is_known(body, index):
        own = reader.index(letter)
        return Bind("sum", (own,), first, INFINITY, substitute(body, {index: own}))
    return _checked(Measured(_sign(reader, sign, inner, letter), index, body, first, count), sign)


def _are_summed(letters: Atoms, inside: Atoms) -> bool:
    """Whether the letters below one sign are values, as in the sum over x, y of p(x, y), and index nothing."""
    scripts = {own.head for atom in nested(inside) for own in nested(atom.sub or ())}
    return scripts.isdisjoint(letter.head for letter in letters)


def _is_known(body: Term, index: Var) -> bool:
    """Whether the term of a series is made of powers and factorials, so that its convergence can be told."""
    for node in (node for node in walk(unfolded(body)) if depends(node, index)):
        is_curved = isinstance(node, Apply) and node.function not in ("exp", "factorial", "binomial", "Gamma", "Beta")
        is_raised = isinstance(node, Pow) and depends(node.base, index) and free(node.exponent)
        if is_curved or is_raised or isinstance(node, Opaque | Element | Probability | Bind | Cases):
            return False
    return True


def _index(reader: PieceReader, sign: Atom, letter: Atom, inside: Atoms, bound: Bound) -> Var:
    if not shapes.is_symbol(letter) or letter.sub or letter.head in bound or letter.head in reader.names.ranges:
        raise Unreadable("this variable is not a plain letter of its own", letter)
    refuse_hidden(reader, letter, inside)
    if components := [atom for atom in nested(inside) if sign.sup is None and _is_component(atom, letter)]:
        raise Unreadable("this may depend on the variable", components[0])
    name, latex = reader.register.spelt((letter,))
    return Var(
        reader.register.name(name.rstrip("'") + "_bound", (letter.head, "index")), "index", latex=latex or natural(name)
    )


def refuse_hidden(reader: PieceReader, letter: Atom, inside: Atoms) -> None:
    """No function may stand without its argument."""
    for atom in unapplied(inside):
        is_exponential = atom.text == "e" and atom.sup is not None
        if atom.head != letter.head and not is_exponential and _may_vary(atom, reader.region):
            raise Unreadable("this may depend on the variable", atom)


def _may_vary(atom: Atom, region: Region) -> bool:
    is_derivative = atom.text in (r"\dot", r"\ddot") or (atom.primes > 0 and atom.text in "fghuvFG")
    return is_derivative or region.is_function((atom,)) or region.anywhere(atom.head, "dependent")


def _is_component(atom: Atom, variable: Atom) -> bool:
    """With no two limits, the variable x may be a list of which x_j is a part. By custom x_0 is a fixed point."""
    is_same = variable.text in (atom.text, rf"\mathbf{{{atom.text}}}")
    return is_same and atom.sub is not None and key(atom.sub) != "0"


def unapplied(atoms: Atoms) -> Iterator[Atom]:
    """The letters that no bracket follows, those in fractions and roots too."""
    for at, atom in enumerate(atoms):
        if not shapes.is_symbol(atom):
            yield from (letter for part in atom.parts for letter in unapplied(part))
        elif atom.text not in symbols.FUNCTIONS and not any(map(shapes.is_opener, atoms[at + 1 : at + 2])):
            yield atom


def _within(bound: Bound, letter: Atom, variable: Term) -> Bound:
    return {**bound, letter.head: cast(Var, variable)}


def _sign(reader: PieceReader, sign: Atom, bound: Bound, letter: Atom | None = None) -> Opaque:
    form = Form(reader, bound, () if letter is None or letter.head in bound else (letter.head,))
    form.text((sign,))
    found = form.piece()
    if found.serial or len(found.arguments) >= MOST_NAMES:
        raise Unreadable("this range is not clear", sign)
    return Opaque(found.latex.replace(r"+\infty", r"\infty"), found.arguments)


def _is_of_densities(body: Node) -> bool:
    """Whether it has no name but the variables of densities, which show all that they depend on."""
    if own := density(body):
        return all(isinstance(slot.value, Var) for slot in own.slots)
    return not isinstance(body, Var | Opaque | Element) and all(map(_is_of_densities, body.children))


def _checked(operator: Measured, sign: Atom) -> Term:
    """A body that does not show its variable may hide it, and an event's letter is no variable."""
    nodes = list(walk(operator.body))
    is_hidden = operator.count is None and operator.index not in nodes and not isinstance(operator.body, Number)
    is_hidden &= not (has_labels(operator.body) and _is_of_densities(operator.body))
    if is_hidden or any(isinstance(node, Probability) for node in nodes):
        raise Unreadable("this may depend on the variable", sign)
    return operator.written

r"""Reads an integral, and the bracket `[F]_a^b` or `F|_a^b` of an antiderivative. In any doubt either stays opaque."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from symvet.document.binding import depends, free
from symvet.document.derivatives import derivative, lifted
from symvet.document.events import Probability
from symvet.document.terms import INFINITY, Bind, Mul, Neg, Number, Opaque, Term, Var
from symvet.document.tree import walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import TOUCHING, Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.lookup import Bound
from symvet.read.latex.names.sorts import ARRAYS
from symvet.read.latex.parse.extents import Extents, is_differential
from symvet.read.latex.parse.measures import over_a_set, refuse_hidden, unapplied
from symvet.read.latex.parse.pieces import PieceReader
from symvet.read.latex.source import symbols

_WHOLE_LINES = {r"\mathbb{R}": (Neg(INFINITY), INFINITY)} | {
    rf"\mathbb{{R}}{script}{{+}}": (Number("0"), INFINITY) for script in "_^"
}


def integral(reader: PieceReader, atoms: Atoms, bound: Bound) -> Term:
    """`atoms` run from the sign to the last differential."""
    sign, (inside, measure) = atoms[0], _parted(atoms)
    named = [atom for atom in nested(measure) if atom.head in reader.survey.variables and atom.head not in bound]
    if measure[1:] and len({atom.head for atom in named}) != 1:
        raise Unreadable("this integral has no one variable", sign)
    letter, count = replace(named[0], sup=None) if measure[1:] else measure[0], len(reader.parts)
    with suppress(Unreadable):
        ends = _ends(reader, sign, letter, bound)
        variable = _variable(reader, letter, inside, bound)
        inner = {**bound, letter.head: variable}
        body = reader.term(inside, inner) if inside else Number("1")
        if measure[1:]:
            weight = reader.term(measure, inner)
            if any(isinstance(node, Opaque) and depends(node, variable) for node in walk(weight)):
                raise Unreadable("this measure may have atoms", measure[0])
            body = Mul((body, derivative(weight, variable)))
        return _bound(reader, "integral", variable, ends, body, sign)
    del reader.parts[count:]
    if measure[1:]:
        raise Unreadable("this integral has no one variable", sign)
    return over_a_set(reader, sign, inside, letter, bound)


def _parted(atoms: Atoms) -> tuple[Atoms, Atoms]:
    """The body, and what follows the last d. That may stand at the end of a numerator."""
    last = atoms[-1]
    if (
        last.text == r"\frac"
        and last.plain
        and len(above := last.parts[0]) > 1
        and is_differential(above, len(above) - 2)
    ):
        rest = _without_joint(above[:-2]) or (replace(above[0], kind="digit", text="1", upright=False, sup=None),)
        if not any(atom.is_sign("+", "-") for at in shapes.outer(rest, bool) for atom in rest[at : at + 1] if at):
            atoms = (*atoms[:-1], replace(last, parts=(rest, last.parts[1])), *above[-2:])
    at = next((start - 1 for start, end in shapes.partners(atoms).items() if end == len(atoms) - 1), len(atoms) - 2)
    is_bracketed = at > 0 and at < len(atoms) - 2 and atoms[at].key == "d" and atoms[at].upright and atoms[-1].plain
    differentials = sum(is_differential(atoms, own) for own in range(len(atoms))) + is_bracketed
    is_matched = differentials == sum(symbols.INTEGRALS.get(atom.text, 0) for atom in atoms)
    is_plain = at == len(atoms) - 2 > 0 and is_differential(atoms, at) and not (atoms[at].sup or atoms[-1].sup)
    if not (is_matched and (is_plain or is_bracketed)) or Extents(atoms).integral(0, False) != len(atoms):
        raise Unreadable("this is not one integral in one variable", atoms[0])
    return _without_joint(atoms[1:at]), atoms[at + 1 :]


def _without_joint(atoms: Atoms) -> Atoms:
    return atoms[:-1] if atoms and atoms[-1].is_sign(r"\cdot", r"\times") else atoms


def _ends(reader: PieceReader, sign: Atom, letter: Atom, bound: Bound) -> tuple[Term, Term]:
    below, above = sign.sub or (), sign.sup
    if above is None and key(below) in _WHOLE_LINES:
        return _WHOLE_LINES[key(below)]
    if (
        above is None
        and below[2:]
        and key(below[:1] + below[-1:]) == "[]"
        and len(ends := shapes.split(below[1:-1], ",")) == 2
    ):
        below, above = ends
    first, last = (_end(reader, _after(end or (), letter), bound, sign) for end in (below, above))
    return first, last


def _after(end: Atoms, letter: Atom) -> Atoms:
    """Without a leading `x =`."""
    return end[2:] if end[2:] and end[0].key == letter.key and end[1].is_sign("=") else end


def _end(reader: PieceReader, atoms: Atoms, bound: Bound, sign: Atom) -> Term:
    """An infinity is still one after a finite shift."""
    at = 1 if atoms and atoms[0].is_sign("+", "-") else 0
    infinities = sum(atom.text == r"\infty" for atom in nested(atoms))
    if infinities == 1 and key(atoms[at : at + 1]) == r"\infty" and key(atoms[at + 1 : at + 2]) in ("", "+", "-"):
        return reader.placed(Neg(INFINITY) if atoms[0].is_sign("-") else INFINITY, atoms[0], atoms[-1])
    if not atoms or infinities or reader.shape(found := reader.term(atoms, bound)) in ARRAYS:
        raise Unreadable("this range is not an interval", sign)
    return found


def _variable(reader: PieceReader, letter: Atom, inside: Atoms, bound: Bound) -> Var:
    """It is the paper's own name for that letter, so that a definition in terms of it varies with it."""
    is_member = letter.sub is not None and letter.stem in reader.survey.families
    if not shapes.is_symbol(letter) or is_member or letter.head in reader.names.ranges:
        raise Unreadable("this variable is not a plain letter of its own", letter)
    match = reader.names.numbers.match((letter,), 0)
    refuse_hidden(reader, letter, inside)
    for at, atom in enumerate(letters := tuple(unapplied(inside))):
        is_given = atom.head == letter.head or atom.head in bound or reader.names.numbers.match(letters, at)
        if (
            not is_given
            and letter.head in reader.survey.valued.get(atom.head, ())
            and atom.head not in reader.survey.variables
        ):
            raise Unreadable("this may depend on the variable", atom)
    if match and isinstance(match.meaning, Var) and match.meaning.kind == "real":
        return match.meaning
    name, latex = reader.register.spelt((letter,))
    return Var(name, latex=latex)


def _bound(reader: PieceReader, operation: str, variable: Var, ends: tuple[Term, Term], body: Term, at: Atom) -> Term:
    """A body that does not show its variable may hide it, unless it is made of the ends' own names."""
    body = lifted(body, variable)
    is_hidden = not depends(body, variable) and not free(body) <= free(ends[0]) | free(ends[1])
    is_hidden |= not depends(body, variable) and any(isinstance(node, Opaque) for node in walk(body))
    if is_hidden or reader.shape(body) in ARRAYS or any(isinstance(node, Probability) for node in walk(body)):
        raise Unreadable("this may depend on the variable", at)
    return Bind(operation, (variable,), *ends, body)


# Brackets


def bracket(reader: PieceReader, atoms: Atoms, bound: Bound) -> Term:
    """`atoms` are in brackets, of which the second has both scripts."""
    inside, closer = atoms[1:-1], atoms[-1]
    letter = _letter(inside, closer, reader.survey.variables, bound)
    if letter is None or shapes.partners(atoms).get(0) != len(atoms) - 1:
        raise Unreadable("this is not the bracket of an antiderivative", closer)
    ends, variable = _ends(reader, closer, letter, bound), _variable(reader, letter, inside, bound)
    return _bound(reader, "between", variable, ends, reader.term(inside, {**bound, letter.head: variable}), closer)


def _letter(inside: Atoms, closer: Atom, variables: Collection[str], bound: Collection[str]) -> Atom | None:
    """The one that the lower end names, or else the one variable of the paper's integrals, or else the one letter."""
    below, above = closer.sub or (), closer.sup or ()
    letters = {a.head: a for a in nested(inside) if shapes.is_symbol(a) and a.text not in symbols.FUNCTIONS}
    if not (below and above) or closer.text not in ("]", ")", "|"):
        return None
    if below[2:] and below[1].is_sign("="):
        return below[0] if below[0].head in variables or closer.text == "|" or closer.upright else None
    limits = {atom.head for atom in nested((*below, *above))}
    found = [own for own in letters if own in variables and own not in bound]
    found = [own for own in found if own not in limits] or found
    if not found and (variables or closer.text == "|" or closer.upright):
        found = [own for own in letters.keys() - limits - {"e", r"\pi"} if not letters[own].upright]
    return replace(letters[found[0]], sup=None) if len(found) == 1 else None


def with_brackets(atoms: Atoms, variables: Collection[str], bound: Collection[str]) -> Atoms:
    """`atoms`, with each `F|_a^b` in brackets, and a dot before a bracket that might be taken for an argument.

    The closing bracket that stands for a bar is marked upright.
    """
    at = 0
    while at < len(atoms):
        atom = atoms[at]
        if atom.sub and atom.sup and atom.is_sign("|") and (start := _reach(atoms, at, variables, bound)) is not None:
            lead = [_sign(atoms[start], "+")] * (start > 0 and atoms[start].is_sign("+", "-"))
            closer = replace(atom, text="]", side="right", upright=True)
            atoms = (*atoms[:start], *lead, _sign(atoms[start], "["), *atoms[start:at], closer, *atoms[at + 1 :])
            at += 1 + len(lead)
        elif atom.sub and atom.sup and atom.is_sign("]", ")"):
            start = next((own for own, end in shapes.partners(atoms).items() if end == at), 0)
            is_after = start > 0 and shapes.is_symbol(atoms[start - 1]) and not atoms[start - 1].upright
            if is_after and atom.text == "]" and _letter(atoms[start + 1 : at], atom, variables, bound):
                atoms, at = (*atoms[:start], _sign(atoms[start], r"\cdot"), *atoms[start:]), at + 1
        at += 1
    return atoms


def _sign(before: Atom, text: str) -> Atom:
    return Atom("sign", text, before.source, before.start, before.start, TOUCHING)


def _reach(atoms: Atoms, bar: int, variables: Collection[str], bound: Collection[str]) -> int | None:
    """Where the bar's operand starts. It takes in earlier terms that have the variable. A constant leaves a doubt."""
    opening = max((own + 1 for own, end in shapes.partners(atoms).items() if own < bar < end), default=0)
    row = atoms[opening:bar]
    if not row or len(shapes.outer(row, lambda atom: atom.is_sign("|"))) % 2:
        return None
    starts = [
        0,
        *(at for at in shapes.outer(row, lambda a: a.is_sign("+", "-")) if at and shapes.ends_operand(row[at - 1])),
    ]
    terms = [row[start:end] for start, end in zip(starts, (*starts[1:], len(row)), strict=True)]
    first = len(terms)
    while first and not any(
        a.text in symbols.INTEGRALS or (a.sub and a.sup and shapes.is_closer(a)) for a in terms[first - 1]
    ):
        first -= 1
    letter = _letter(row[starts[first] :], atoms[bar], variables, bound) if first < len(terms) else None
    if letter is None or not any(atom.head == letter.head for atom in nested(terms[first])):
        return None
    is_signed = first == len(terms) - 1 and terms[first][0].is_sign("+", "-")
    return opening + starts[first] + is_signed

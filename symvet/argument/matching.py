"""Special points for a line that the sketch cannot solve: its sides agree part by part, or one of its names is 0 or 1.

They are not in general position, so they serve for a counterexample and for nothing else.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from symvet.argument.recall import Sketch
from symvet.document.formulas import Formula, Relation
from symvet.document.matrices import ONE, ZERO, is_letter, is_matrix, matrix, rows_of, shape
from symvet.document.terms import Add, Apply, Mul, Neg, Term, Var, bare, term
from symvet.document.tree import walk

_MOST_NAMES = 4


def meeting(sketch: Sketch, lines: Iterable[Formula], claim: Formula) -> Sketch | None:
    """`sketch`, narrowed until `lines` hold at its points too."""
    for line in lines:
        found = sketch.adding(line, claim)
        if found is None or found.guesses(line) > sketch.guesses(line):
            sure = (own for own in _narrower(sketch, line, claim) if own.guesses(line) == sketch.guesses(line))
            found = next((own for own in sure if own.holds(line) and own.holds(claim) is False), found)
        if found is None:
            return None
        sketch = found
    return sketch


def _narrower(sketch: Sketch, line: Formula, claim: Formula) -> Iterator[Sketch]:
    if isinstance(line, Relation) and line.operator == "=":
        narrow = sketch
        for part in dict.fromkeys(_parts(line.left, line.right)):
            narrow = narrow.adding(part, claim) or narrow
        yield narrow
    letters = {node.children[0]: node for node in walk(line) if is_letter(node)}
    names = (node for node in walk(line) if isinstance(node, Var) and node.kind == "real")
    for name in sorted(names, key=lambda name: name in walk(claim))[:_MOST_NAMES]:
        for value in [matrix(ZERO, *shape(letters[name]))] if name in letters else (ZERO, ONE):
            yield from filter(None, [sketch.adding(Relation(term(letters.get(name, name)), "=", value), claim)])
    yield sketch.keeping(line)


def _parts(one: Term, other: Term) -> Iterator[Relation]:
    """Equations that together make the two equal."""
    one, other = bare(one), bare(other)
    if one == other:
        return
    if _are_alike(one, other):
        for mine, theirs in zip(one.children, other.children, strict=True):
            yield from _parts(term(mine), term(theirs))
        return
    for written, whole in ((one, other), (other, one)):
        rows = rows_of(written)
        if is_matrix(written) and not any(is_matrix(cell) for row in rows for cell in row):
            for down, row in enumerate(rows, 1):
                for across, cell in enumerate(row, 1):
                    yield Relation(cell, "=", Apply("entry", (whole, term(down), term(across))))
            return
    yield Relation(one, "=", other)


def _are_alike(one: Term, other: Term) -> bool:
    """Whether they are the same operation. Sums and products of numbers must share all their parts but one."""
    if type(one) is not type(other) or len(one.children) != len(other.children) or is_letter(one):
        return False
    if isinstance(one, Add | Mul):
        return sum(mine != theirs for mine, theirs in zip(one.children, other.children, strict=True)) == 1
    return isinstance(one, Apply | Neg) and one.rebuilt(*other.children) == other

"""What an argument needs for lines with matrices: points for them, the value that an equation gives one, and symmetry.

A letter's entries are small whole numbers. A matrix that is not square is tall at most points, as a design matrix is,
and a square one has a large diagonal at every other, so that the log of its determinant is defined.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from random import Random

from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Relation, formula
from symvet.document.matrices import (
    ONE,
    ZERO,
    has_matrices,
    inverse,
    is_letter,
    is_matrix,
    is_unstated,
    shape,
    symmetric,
    times,
    transpose,
)
from symvet.document.shapes import Misfit, fitted
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Add, Apply, Bracket, Div, Element, Mul, Neg, Term, Use, Var, product, total
from symvet.document.tree import Node, walk
from symvet.document.unknowns import Quantity, Unknown
from symvet.kernel.numbers import Real
from symvet.repair.points import Sample, Values

_ENTRIES = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)
_MOST_EQUATED = 3  # pairs of sizes


def name_of(letter: Node) -> str:
    name = letter.children[0]
    return name.name if isinstance(name, Var) else name.family if isinstance(name, Element) else ""


def symmetric_letter(fact: Formula) -> Term | None:
    """The letter that `fact` says to be symmetric."""
    sides = (side for side in fact.children if isinstance(side, Term) and is_letter(side) and name_of(side))
    return (
        next((side for side in sides if symmetric(side).children in (fact.children, fact.children[::-1])), None)
        if isinstance(fact, Relation) and fact.operator == "="
        else None
    )


@lru_cache(maxsize=4096)
def sized(*roots: Node) -> tuple[Node, ...] | None:
    """With the sizes that they must share. None if they do not fit."""
    try:
        return fitted(roots, (root for root in roots if isinstance(root, Formula)))
    except InputError:
        return None


def misfit(claim: Formula, context: Context) -> Misfit | None:
    try:
        if has_matrices(claim):
            fitted([claim], (found.formula for found in context.assumptions))
    except Misfit as error:
        return error
    return None


def equal_sizes(claim: Formula, context: Context) -> list[Assumption]:
    """Equations between stated sizes under which the shapes fit. Empty if there are none."""
    found: list[Assumption] = []
    while fault := misfit(claim, replace(context, assumptions=(*context.assumptions, *found))):
        is_stated = fault.sizes and ONE not in fault.sizes and not any(map(is_unstated, walk(*fault.sizes)))
        if not is_stated or not any(isinstance(size, Var) for size in fault.sizes) or len(found) == _MOST_EQUATED:
            return []
        equation = Relation(fault.sizes[0], "=", fault.sizes[1])
        found.append(Assumption(str(equation), equation))
    return found


def with_sizes(step: Step, equal: Sequence[Assumption]) -> Step:
    """With one size written for those that are `equal`, since no point is drawn that makes two the same."""
    assumptions = step.context.assumptions
    with suppress(Misfit):
        claim, *assumed = fitted([formula(step.claim), *(a.formula for a in assumptions)], (a.formula for a in equal))
        own = tuple(replace(found, formula=part) for found, part in zip(assumptions, assumed, strict=True))
        return replace(step, claim=claim, context=replace(step.context, assumptions=own))
    return step


@dataclass(frozen=True)
class Layout:
    """The names of the letters, of the `square` and `symmetric` ones, and the sizes that are `long` and `short`."""

    letters: frozenset[str]
    square: frozenset[str]
    symmetric: frozenset[str]
    long: frozenset[str]
    short: frozenset[str]

    @staticmethod
    def of(roots: Iterable[Node], mirrored: frozenset[str]) -> Layout:
        letters = [node for node in walk(*roots) if isinstance(node, Apply) and node.function == "matrix"]
        ends = [[*map(str, node.arguments[1:])] for node in letters if ONE not in node.arguments[1:]]
        long = frozenset(rows for rows, columns in ends if rows != columns)
        every = frozenset(n.name for node in letters for n in walk(*node.arguments[1:]) if isinstance(n, Var))
        square = frozenset(name_of(node) for node in letters if node.arguments[1] == node.arguments[2])
        return Layout(frozenset(map(name_of, letters)), square, mirrored, long & every, every - long)

    def sizes(self, seed: int) -> Mapping[str, int]:
        """Those to try at this attempt."""
        is_wide = seed % 4 == 1
        return dict.fromkeys(self.long, 2 if is_wide else 3) | dict.fromkeys(self.short, 3 if is_wide else 2)

    def sample(self, sample: Sample) -> Sample:
        return Sample(sample.sizes, _Entries(sample.values, self))

    def averaged(self, sample: Sample) -> Sample:
        """With the symmetric part of each matrix that is to be symmetric, which has the same quadratic form."""
        values = _Entries(sample.values, self)
        for unknown, value in sample.values.items():
            if isinstance(unknown, Quantity) and unknown.name in self.symmetric and unknown.indices[1:]:
                *member, row, column = unknown.indices
                other = sample.values.get(Quantity(unknown.name, (*member, column, row)))
                if isinstance(value, Fraction) and isinstance(other, Fraction):
                    values[unknown] = (value + other) / 2
        return Sample(sample.sizes, values)


class _Entries(Values):
    def __init__(self, given: Values, layout: Layout) -> None:
        self.layout = layout
        super().__init__({u: value for u, value in given.items() if not self._is_of(u, layout.symmetric)}, given.seed)

    @staticmethod
    def _is_of(unknown: Unknown, names: frozenset[str]) -> bool:
        return isinstance(unknown, Quantity) and unknown.name in names and len(unknown.indices) > 1

    def __missing__(self, unknown: Unknown) -> Real:
        if not isinstance(unknown, Quantity) or not self._is_of(unknown, self.layout.letters):
            return super().__missing__(unknown)
        *member, row, column = unknown.indices
        is_symmetric = unknown.name in self.layout.symmetric
        place = sorted((row, column)) if is_symmetric else [row, column]
        value = Random(f"{self.seed} {unknown.name} {member} {place}").choice(_ENTRIES)
        if row == column and (is_symmetric or (self.seed % 2 == 0 and unknown.name in self.layout.square)):
            value = abs(value) + 10
        return self.setdefault(unknown, Fraction(value))


def solutions(equation: Relation, counts: Mapping[Node, int]) -> Iterator[tuple[Term, Term]]:
    """Each letter that stands once, by its name, with the value that undoing the operations around it gives."""
    letters = [node for node in walk(equation) if is_letter(node) and counts.get(node.children[0]) == 1]
    for letter in sorted(letters, key=lambda node: shape(node)[1] != ONE):
        own, other = equation.children if letter in walk(equation.left) else equation.children[::-1]
        if (value := _freed(letter, own, other)) is not None:
            yield letter.children[0], value


def _freed(letter: Node, side: Node, value: Term) -> Term | None:
    def parted(members: tuple[Term, ...]) -> tuple[tuple[Term, ...], Term, tuple[Term, ...]]:
        at = next(at for at, member in enumerate(members) if letter in walk(member))
        return members[:at], members[at], members[at + 1 :]

    match side:
        case _ if side == letter:
            return value
        case Bracket(inner) | Apply("matrix", (inner, _, _)):
            return _freed(letter, inner, value)
        case Use(definition, ()):
            return _freed(letter, definition.body, value)
        case Neg(inner):
            return _freed(letter, inner, Neg(value))
        case Add(terms):
            before, own, after = parted(terms)
            return _freed(letter, own, Add((*[value] * (value != ZERO), Neg(total((*before, *after))))))
        case Mul(factors) if is_matrix(parted(factors)[1]):
            before, own, after = parted(factors)
            return _freed(letter, own, Div(value, product((*before, *after))))
        case Div(above, below) if letter in walk(above):
            return _freed(letter, above, Mul((value, below)))
        case Apply("transpose", (inner,)):
            return _freed(letter, inner, transpose(value))
        case Apply("inverse", (inner,)):
            return _freed(letter, inner, inverse(value))
        case Apply("matmul", factors):
            before, own, after = parted(factors)
            ends = [times(part) for part in (before, after) if part]
            if is_matrix(own) and all(is_matrix(end) and len(set(shape(end))) == 1 for end in ends):
                undone = [inverse(times(part)) if part else None for part in (before, after)]
                return _freed(letter, own, times([part for part in (undone[0], value, undone[1]) if part is not None]))
    return None

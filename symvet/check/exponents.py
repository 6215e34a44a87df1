"""Plain values for the unknowns in exponents. An equation such as s k^a = d k has few exact points without them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from symvet.document.formulas import Formula, Relation, conjuncts
from symvet.document.structure import Context
from symvet.document.terms import Pow, Var
from symvet.document.tree import walk
from symvet.document.unknowns import Quantity, Unknown
from symvet.evaluate import Evaluation, Truth

_PLAIN = tuple(map(Fraction, ("1/2", "2", "1/3", "3", "-1", "3/2", "-1/2", "1")))
_PROPER = tuple(map(Fraction, ("1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "2/5", "3/5", "4/5", "1/6", "5/6")))
_ROUNDS = 3


def unknowns(claim: Formula, context: Context) -> list[Var]:
    return _in_exponents([claim, *(assumption.formula for assumption in context.assumptions)])


def fractions(wanted: Iterable[Unknown]) -> Iterator[dict[Unknown, Fraction]]:
    """A few points in general position, with all reals between 0 and 1."""
    reals = [unknown for unknown in wanted if isinstance(unknown, Quantity)]
    for count in range(1, _ROUNDS):
        yield {real: _PROPER[(count * at + count) % len(_PROPER)] for at, real in enumerate(reals)}


def _in_exponents(roots: list[Formula]) -> list[Var]:
    names = walk(*(node.exponent for node in walk(*roots) if isinstance(node, Pow)))
    free = set().union(*(root.free_symbols for root in roots))
    return [name for name in names if isinstance(name, Var) and name.kind == "real" and name in free]


def plain_values(context: Context) -> Iterator[dict[Var, Fraction]]:
    """A few choices for the exponents of equations. Each name meets the assumptions that are about it alone."""
    parts = [part for assumption in context.assumptions for part in conjuncts(assumption.formula)]
    names = _in_exponents([part for part in parts if isinstance(part, Relation) and part.operator == "="])

    def meets(name: Var, value: Fraction, part: Formula) -> bool:
        return Evaluation(Context(), {}, {Quantity(name.name): value}).truth(part) is not Truth.FALSE

    allowed = []
    for name in names:
        own = [part for part in parts if part.free_symbols == {name}]
        allowed.append([value for value in _PLAIN if all(meets(name, value, part) for part in own)])
    for count in range(_ROUNDS if names and all(allowed) else 0):
        places = ((count + 1) // 2 + at * (count > 0) * (-1) ** count for at in range(len(names)))
        yield {name: values[at % len(values)] for name, values, at in zip(names, allowed, places, strict=True)}

"""Plain values for the unknowns in exponents. An equation such as s k^a = d k has few exact points without them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from symvet.document.formulas import Formula, Relation, conjuncts
from symvet.document.structure import Context
from symvet.document.terms import Pow, Var
from symvet.document.tree import walk
from symvet.document.unknowns import Quantity
from symvet.evaluate import Evaluation, Truth

_PLAIN = tuple(map(Fraction, ("1/2", "2", "1/3", "3", "-1", "3/2", "-1/2", "1")))
_ROUNDS = 3


def in_equations(context: Context) -> list[Var]:
    """The real unknowns in the exponents of the equations that are assumed."""
    parts = (part for assumption in context.assumptions for part in conjuncts(assumption.formula))
    equations = [part for part in parts if isinstance(part, Relation) and part.operator == "="]
    names = walk(*(node.exponent for node in walk(*equations) if isinstance(node, Pow)))
    free = set().union(*(equation.free_symbols for equation in equations))
    return [name for name in names if isinstance(name, Var) and name.kind == "real" and name in free]


def plain_values(context: Context, names: list[Var]) -> Iterator[dict[Var, Fraction]]:
    """A few choices, in which each name meets the assumptions that are about it alone."""
    parts = [part for assumption in context.assumptions for part in conjuncts(assumption.formula)]

    def meets(name: Var, value: Fraction, part: Formula) -> bool:
        return Evaluation(Context(), {}, {Quantity(name.name): value}).truth(part) is not Truth.FALSE

    allowed = []
    for name in names:
        own = [part for part in parts if part.free_symbols == {name}]
        allowed.append([value for value in _PLAIN if all(meets(name, value, part) for part in own)])
    for count in range(_ROUNDS if all(allowed) else 0):
        places = ((count + 1) // 2 + at * (count > 0) * (-1) ** count for at in range(len(names)))
        yield {name: values[at % len(values)] for name, values, at in zip(names, allowed, places, strict=True)}

"""Statements about terms. A formula is defined only where all of its terms are: `and` and `or` do not guard."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

import sympy

from symvet import hooks
from symvet.document.errors import InputError
from symvet.document.terms import Term, Var
from symvet.document.tree import Node

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "~=", "propto"]
Rounding = Literal["", "nearest", "loose"]


class Formula(Node):
    def __bool__(self) -> bool:
        raise InputError(
            f"{self} has no truth value in Python: write (0 < x) & (x < 1) for 0 < x < 1, &, |, ~ for and, or, not, "
            "and Min, Max for min, max"
        )

    def __and__(self, other: Formula) -> Formula:
        return self._joined("and", other)

    def __or__(self, other: Formula) -> Formula:
        return self._joined("or", other)

    def _joined(self, connective: Literal["and", "or"], other: Formula) -> Formula:
        parts = self.parts if isinstance(self, Logic) and self.connective == connective else (self,)
        return Logic(connective, (*parts, formula(other)))

    def __invert__(self) -> Formula:
        return Logic("not", (self,))


class Relation(Formula):
    """`a ~= 0.925` holds when `a` rounds or truncates to those digits.

    With the `rounding` "nearest", it may not be truncated. With "loose", the last zeros of a whole number do not count.

    `a propto b` holds when a/b is free of the unknowns that `varying` names, with commas between them.
    """

    left: Term
    operator: Operator
    right: Term
    rounding: Rounding = ""
    varying: str = ""


class Logic(Formula):
    """`not` has one part, `implies` and `iff` two, `and` and `or` any number."""

    connective: Literal["and", "or", "not", "implies", "iff"]
    parts: tuple[Formula, ...]


class ForAll(Formula):
    index: Var
    first: Term
    last: Term
    body: Formula

    @property
    def scope(self) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        return (self.index,), (self.first, self.last)


def formula(value: object) -> Formula:
    """`value` as a formula, or an error that gives the right spelling."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, bool) or value is sympy.true or value is sympy.false:
        raise InputError(f"found {value} where a formula belongs: write Eq(x, 1), not x == 1, and Ne(x, 1), not x != 1")
    if isinstance(value, sympy.Basic) and not isinstance(value, Node):
        return formula(hooks.from_sympy(value))
    raise InputError(f"expected a formula such as x < 1, but found {value!r}")


def is_formula(value: object) -> bool:
    """Whether `value` is meant as a formula. So is a `bool`, which is what `x == 1` leaves."""
    return isinstance(value, Formula | bool | sympy.logic.boolalg.Boolean) and not isinstance(value, sympy.Symbol)


def conjunction(parts: Iterable[Formula]) -> Formula:
    found = tuple(parts)
    return found[0] if len(found) == 1 else Logic("and", found)


def conjuncts(whole: Formula) -> Iterator[Formula]:
    if isinstance(whole, Logic) and whole.connective == "and":
        for part in whole.parts:
            yield from conjuncts(part)
    else:
        yield whole

"""Finds the probabilities that assumptions set outright to 0 or 1, which regularity spares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from flint import fmpq

from symvet.document.events import Probability
from symvet.document.formulas import ForAll, Formula, Logic, Relation
from symvet.document.terms import Term
from symvet.evaluate.distributions import Setting
from symvet.evaluate.interpreter import Interpreter
from symvet.evaluate.propositions import CERTAIN, IMPOSSIBLE, Proposition
from symvet.evaluate.scopes import Scope

Side: TypeAlias = tuple[Proposition, Proposition] | int
"""A bare probability, or the constant 0 or 1."""


def settings(interpreter: Interpreter) -> list[Setting]:
    equal: dict[Side, set[Side]] = defaultdict(set)
    for assumption in interpreter.context.assumptions:
        for relation, scope in _equations(interpreter, assumption.formula, interpreter.top):
            left, right = (_side(interpreter, side, scope) for side in (relation.left, relation.right))
            if left is not None and right is not None:
                equal[left].add(right)
                equal[right].add(left)
    found: list[Setting] = []
    for constant in (0, 1):
        pending = list(equal.pop(constant, ()))
        while pending:
            side = pending.pop()
            if isinstance(side, tuple) and side in equal:
                found.append((*side, constant))
                pending += equal.pop(side)
    return found


def _equations(interpreter: Interpreter, formula: Formula, scope: Scope) -> Iterator[tuple[Relation, Scope]]:
    match formula:
        case Relation(_, "="):
            yield formula, scope
        case Logic("and") | ForAll():
            for part, inner in interpreter.parts(formula, scope):
                yield from _equations(interpreter, part, inner)


def _side(interpreter: Interpreter, term: Term, scope: Scope) -> Side | None:
    term, scope = scope.unfolded(term)
    if isinstance(term, Probability):
        pair = interpreter.propositions(term, scope)
        return None if pair[0] in (CERTAIN, IMPOSSIBLE) else pair  # an empty run names no event
    value = interpreter.value(term, scope) if interpreter.is_constant(term, scope) else None
    return int(value.p) if isinstance(value, fmpq) and value in (0, 1) else None

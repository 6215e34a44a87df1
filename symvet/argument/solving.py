"""Guesses the value that an equation gives one of its unknowns. The sketch tests each guess at its points.

An unknown that stands once is freed by undoing the operations around it. If F is linear in u, its root is
1 + F(1)/(F(1) - F(2)).
"""

from __future__ import annotations

from symvet.argument.names import occurrences
from symvet.argument.substitution import Replacement, apart
from symvet.document.formulas import Formula, Relation
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Definition,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    Use,
    product,
    term,
    total,
)
from symvet.document.tree import Node, walk

_ONE, _TWO = Number("1"), Number("2")
_INVERSES = {"log": "exp", "exp": "log"}


def solved_for(name: Term, equation: Relation) -> Term:
    difference = apart(Add((equation.left, Neg(equation.right))))
    if occurrences(difference)[name] == 1 and (value := _freed(name, difference, Number("0"))) is not None:
        return value
    one, two = (Replacement(apart(name), value)(difference) for value in (_ONE, _TWO))
    return Add((_ONE, Div(one, Add((one, Neg(two))))))


def _freed(name: Term, side: Term, value: Term) -> Term | None:
    """`name`, if `side` is `value`."""

    def parted(members: tuple[Term, ...]) -> tuple[Term, list[Term]]:
        at = next(at for at, member in enumerate(members) if name in occurrences(member))
        return members[at], [*members[:at], *members[at + 1 :]]

    match side:
        case _ if side == name:
            return value
        case Bracket(inner):
            return _freed(name, inner, value)
        case Use(definition, ()):
            return _freed(name, definition.body, value)
        case Neg(operand):
            return _freed(name, operand, Neg(value))
        case Add(terms):
            own, others = parted(terms)
            return _freed(name, own, Add((value, Neg(total(others)))))
        case Mul(factors):
            own, others = parted(factors)
            return _freed(name, own, Div(value, product(others)))
        case Div(above, below) if name in occurrences(above):
            return _freed(name, above, Mul((value, below)))
        case Div(above, below):
            return _freed(name, below, Div(above, value))
        case Pow(base, exponent) if name in occurrences(base):
            return _freed(name, base, Pow(value, Div(_ONE, exponent)))
        case Apply("sqrt", (argument,)):
            return _freed(name, argument, Pow(value, _TWO))
        case Apply(function, (argument,)) if function in _INVERSES:
            return _freed(name, argument, Apply(_INVERSES[function], (value,)))
    return None


def is_exact(name: Term, equation: Formula) -> bool:
    """Whether what `solved_for` gives meets `equation` wherever both are defined, by the very way it was found.

    To undo a root is to square, which may bring in a false solution, and a guess is right only if the equation
    is linear.
    """

    def is_linear(node: Node) -> bool:
        own = [child for child in node.children if name in walk(child)] * (node != name)
        match node:
            case Relation() | Add() | Neg() | Bracket() | Use(_, ()) | Definition(_, ()):
                return all(map(is_linear, own))
            case Mul() | Div() | Bind("sum" | "integral") if len(own) == 1:
                is_factor = isinstance(node, Mul) or own[0] is (node.numerator if isinstance(node, Div) else node.body)
                return is_factor and is_linear(own[0])
        return not own

    around = (node for node in walk(equation) if name in walk(node))
    has_root = any(isinstance(n, Pow | Apply) and _is_root(n) for n in around)
    difference = Add((term(equation.children[0]), Neg(term(equation.children[1]))))
    is_undone = not has_root and occurrences(difference)[name] == 1 and _freed(name, difference, _ONE) is not None
    return is_undone or is_linear(equation)


def _is_root(node: Pow | Apply) -> bool:
    if isinstance(node, Apply):
        return node.function == "sqrt"
    return not (isinstance(node.exponent, Number) and node.exponent.digits.isdecimal())

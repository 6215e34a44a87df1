"""How derivatives are written as terms: of an expression, and of an unknown function in one of its arguments.

The derivative of an unknown function is another unknown function, whose name says which: `f'(#1)`, or
`\\partial_{1,2} F(#1,#2)`. The function is taken to be smooth, so the order of differentiation is no part of that.
"""

from __future__ import annotations

import re

from symvet.document.binding import depends
from symvet.document.terms import Bind, Definition, Opaque, Term, Use, Var
from symvet.document.tree import N, Node, rewrite

DERIVATIVE = "derivative"
_PARTIAL = re.compile(r"\\partial_\{(?P<places>\d+(?:,\d+)*)\} (?P<of>.*)", re.DOTALL)
_PRIMED = re.compile(r"(?P<name>[^_^()'|#]+)(?P<primes>'*)(?P<rest>(?:[_^]\{.*\})?\(#(?P<place>\d) ?\))", re.DOTALL)


def derivative(body: Term, variable: Var, at: Term | None = None) -> Bind:
    """The derivative of `body`, in which the definitions that depend on `variable` vary with it."""
    point = variable if at is None else at
    return Bind(DERIVATIVE, (variable,), point, point, lifted(body, variable))


def lifted(root: N, variable: Var) -> N:
    """`root`, with `variable` as one more argument of each definition that depends on it. It is printed as before."""

    def rule(node: Node) -> Node:
        if not isinstance(node, Use) or not depends(old := node.definition, variable):
            return node
        name = f"{old.name.rstrip(chr(39))}_of_{variable.name}"
        return Use(Definition(name, (*old.parameters, variable), old.body, old.latex), (*node.arguments, variable))

    return rewrite(root, rule)


def is_derivative(node: Node) -> bool:
    return isinstance(node, Bind) and node.operation == DERIVATIVE


def origin(piece: Opaque) -> tuple[str, tuple[int, ...]]:
    """The `latex` of the function that `piece` is a derivative of, and the arguments that it is taken in, from 0."""
    latex, places = piece.latex, []
    if partial := _PARTIAL.fullmatch(latex):
        latex, places = partial["of"], [int(place) - 1 for place in partial["places"].split(",")]
    if primed := _PRIMED.fullmatch(latex):
        latex, places = primed["name"] + primed["rest"], places + [int(primed["place"]) - 1] * len(primed["primes"])
    return latex, tuple(sorted(places))


def partial(piece: Opaque, *places: int) -> Opaque:
    """The derivative of an unknown function in these arguments, at the same point."""
    latex, before = origin(piece)
    others = sorted((*before, *places))
    if primed := _PRIMED.fullmatch(latex):
        own = int(primed["place"]) - 1
        latex = primed["name"] + "'" * others.count(own) + primed["rest"]
        others = [place for place in others if place != own]
    prefix = rf"\partial_{{{','.join(str(place + 1) for place in others)}}} " if others else ""
    return Opaque(prefix + latex, piece.arguments, piece.serial)

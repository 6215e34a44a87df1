"""How derivatives are written as terms: of an expression, and of an unknown function in one of its arguments.

The derivative of an unknown function is another unknown function, whose name says which: `f'(#1)`, or
`\\partial_{1,2} F(#1,#2)`. The function is taken to be smooth, so the order of differentiation is no part of that.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import cast

from symvet.document.binding import depends, opened
from symvet.document.latex.names import natural
from symvet.document.terms import Bind, Bracket, Definition, Opaque, Term, Use, Var
from symvet.document.tree import N, Node, rewrite, walk

DERIVATIVE = "derivative"
LIFTED = "_of_"
_PARTIAL = re.compile(r"\\partial_\{(?P<places>\d+(?:,\d+)*)\} (?P<of>.*)", re.DOTALL)
_DOT = re.compile(r"\\cdot(_\{\d\})?")
_PRIMED = re.compile(
    r"(?P<name>\{[^()'#]+\}|[^_^()'|#]+)(?P<primes>'*)(?P<rest>(?:[_^]\{.*\})?\(#(?P<place>\d) ?\))", re.DOTALL
)


def derivative(body: Term, variable: Var, at: Term | None = None) -> Bind:
    """The derivative of `body`, in which the definitions that depend on `variable` vary with it."""
    point = variable if at is None else at
    return Bind(DERIVATIVE, (variable,), point, point, lifted(body, variable))


def lifted(root: N, variable: Var) -> N:
    """`root`, with `variable` as one more argument of each definition that depends on it. It is printed as before."""

    def rule(node: Node) -> Node:
        if not isinstance(node, Use) or not depends(old := node.definition, variable):
            return node
        name = old.name.rstrip("'") + LIFTED + variable.name
        return Use(Definition(name, (*old.parameters, variable), old.body, old.latex), (*node.arguments, variable))

    return rewrite(root, rule)


def varied(root: N, rule: Callable[[Node], Node | None]) -> N:
    """`root` with the outermost parts changed that `rule` has something for, also within its definitions.

    A part that has a bound real variable is left alone. What is put in must have no name that is bound around it.
    """

    @cache
    def visit(node: Node, bound: tuple[Var, ...]) -> Node:
        if not any(depends(node, name) for name in bound) and (found := rule(node)) is not None:
            return found
        if isinstance(node, Use):
            own = set(walk(node.definition.body)) - set(node.definition.parameters)
            if any(rule(part) not in (None, part) for part in own):
                return Bracket(cast(Term, visit(opened(node), bound)))
            return node.rebuilt(node.definition, *(visit(argument, bound) for argument in node.arguments))
        if isinstance(node, Bind) and (name := node.indices[0]).kind == "real":
            ends = (visit(end, bound) for end in (node.first, node.last))
            return node.rebuilt(name, *ends, *(visit(part, (*bound, name)) for part in node.children[3:]))
        return node.rebuilt(*(visit(child, bound) for child in node.children)) if node.children else node

    return cast(N, visit(root, ()))


def is_derivative(node: Node) -> bool:
    return isinstance(node, Bind) and node.operation == DERIVATIVE


def anywhere(place: int = 0) -> Opaque:
    """The dot in `u'(.) > 0`. What is assumed of it is assumed of every number."""
    return Opaque(rf"\cdot_{{{place + 1}}}" if place else r"\cdot")


def is_dot(node: Node) -> bool:
    return isinstance(node, Opaque) and not node.arguments and bool(_DOT.fullmatch(node.latex))


def declared(name: str, arguments: tuple[Term, ...]) -> Opaque:
    """A function that a claim declares. It is smooth, and unlike a piece that was not read, all is said of it."""
    return Opaque(f"{{{natural(name)}}}({','.join(f'#{at + 1}' for at in range(len(arguments)))})", arguments)


def is_function(piece: Opaque) -> bool:
    """Whether it is a name with all of its arguments in brackets."""
    listed = ",".join(f"#{at + 1}" for at in range(len(piece.arguments)))
    return bool(listed) and not piece.serial and origin(piece)[0].replace(" ", "").endswith(f"({listed})")


def is_declared(piece: Opaque) -> bool:
    return origin(piece)[0].startswith("{")


@lru_cache(maxsize=16_384)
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

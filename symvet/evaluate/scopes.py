"""What the bound names mean at a place in a formula.

An index stands for an integer, and a real variable for a value. A parameter stands for its argument in the scope where
that was written, and a definition's body sees its parameters alone. So no name is ever captured.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from symvet.document.binding import free, unfolded
from symvet.document.terms import Bracket, Definition, Term, Use, Var
from symvet.document.tree import Node, walk
from symvet.evaluate.arithmetic import Value
from symvet.evaluate.doubt import Unsure

Meaning: TypeAlias = "int | Value | tuple[Term, Scope]"


class Scope:
    """`known` holds what has been worked out here."""

    def __init__(self, bound: dict[tuple[str, str], Meaning] | None = None, top: Scope | None = None) -> None:
        self.bound = bound or {}
        self.top: Scope = top or self
        self.known: dict[Node, object] = {}
        self._bodies: dict[Use, Scope] = {}

    def meaning(self, name: Var) -> Meaning | None:
        return self.bound.get((name.name, name.kind))

    def with_indices(self, indices: tuple[Var, ...], values: tuple[int, ...]) -> Scope:
        bound = dict(self.bound)
        bound.update(zip(((index.name, index.kind) for index in indices), values, strict=True))
        return Scope(bound, self.top)

    def with_value(self, variable: Var, value: Value) -> Scope:
        return Scope({**self.bound, (variable.name, variable.kind): value}, self.top)

    def unfolded(self, node: Term) -> tuple[Term, Scope]:
        """`node` without the brackets, definitions and parameters around it, and the scope of what is left."""
        scope = self
        while True:
            if isinstance(node, Bracket):
                node = node.inner
            elif isinstance(node, Use):
                node, scope = node.definition.body, scope._body(node)
            elif isinstance(node, Var) and isinstance(meaning := scope.meaning(node), tuple):
                node, scope = meaning
            else:
                return node, scope

    def _body(self, use: Use) -> Scope:
        if not use.arguments:
            return self.top
        if use not in self._bodies:
            pairs = zip(use.definition.parameters, use.arguments, strict=True)
            self._bodies[use] = Scope({(name.name, name.kind): (given, self) for name, given in pairs}, self.top)
        return self._bodies[use]

    def plain(self, body: Term) -> Term:
        """`body` with no definition left in it, unless a name in one would then be captured here."""
        names = (name for node in walk(body) if isinstance(node, Definition) for name in free(node))
        if any(name in self.bound for name in names):
            raise Unsure
        return unfolded(body)

    def written(self, root: Node) -> Iterator[Node]:
        """The nodes under `root` once every definition is unfolded."""
        seen: set[tuple[Node, Scope]] = set()
        pending: list[tuple[Node, Scope]] = [(root, self)]
        while pending:
            node, scope = pending.pop()
            node, scope = scope.unfolded(node) if isinstance(node, Term) else (node, scope)
            if (node, scope) not in seen:
                seen.add((node, scope))
                yield node
                pending += ((child, scope) for child in node.children)

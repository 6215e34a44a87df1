"""What bound names mean at a place in a formula.

An index stands for a position. A parameter stands for its argument in the scope where that was written, and the body
of a definition sees its parameters alone, so no name is captured.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, cast

from symvet.document.formulas import Formula
from symvet.document.terms import Bind, Bracket, Definition, Term, Use, Var
from symvet.document.tree import N, Node, walk
from symvet.lower.positions import Position

Name: TypeAlias = tuple[str, str]
Meaning: TypeAlias = "Position | tuple[Term, Scope]"


@dataclass(frozen=True)
class Condition:
    """`formula` is the node for `written`. `open_log` is the argument of a log that a zero factor may yet excuse.

    kind         "defined" and "exists" hold wherever the term is defined, and the second is that of an integral.
                 One that "suffices" lets a rule apply: a claim must meet it, but an assumption does not assert it
    over         the variables of integrals, at all of whose values it must hold
    must_follow  it may be false whatever the unknowns are, so no verdict is conditional on it
    """

    formula: int
    written: Formula = field(compare=False)
    scope: Scope = field(compare=False)
    open_log: int | None = None
    kind: Literal["defined", "exists", "suffices"] = "defined"
    over: frozenset[int] = frozenset()
    must_follow: bool = False


class Scope:
    """`known` holds what has been lowered here."""

    def __init__(self, bound: dict[Name, Meaning] | None = None, top: Scope | None = None) -> None:
        self.bound = bound or {}
        self.top: Scope = top or self
        self.known: dict[Node, Any] = {}
        self._calls: dict[Use, Scope] = {}

    def meaning(self, name: Var) -> Meaning | None:
        return self.bound.get((name.name, name.kind))

    def at(self, index: Var, position: Position) -> Scope:
        return Scope({**self.bound, (index.name, index.kind): position}, self.top)

    def given(self, variable: Var, value: Term) -> Scope:
        """The scope in which a bound real `variable` stands for `value`, as that is meant here."""
        return Scope({**self.bound, (variable.name, variable.kind): (value, self)}, self.top)

    def opened(self, node: Term) -> tuple[Term, Scope]:
        """What `node` stands for under its brackets, definitions and parameters, and the scope of that."""
        scope = self
        while True:
            kind = type(node)
            if kind is Bracket:
                node = cast(Bracket, node).inner
            elif kind is Use:
                node, scope = cast(Use, node).definition.body, scope._called(cast(Use, node))
            elif kind is Var and scope.bound and isinstance(meaning := scope.meaning(cast(Var, node)), tuple):
                node, scope = meaning
            else:
                return node, scope

    def _called(self, use: Use) -> Scope:
        if use.arguments and use not in self._calls:
            names = ((name.name, name.kind) for name in use.definition.parameters)
            self._calls[use] = Scope(
                {n: (given, self) for n, given in zip(names, use.arguments, strict=True)}, self.top
            )
        return self._calls.get(use, self.top)

    def contents(self, root: Node) -> Iterator[Node]:
        """The nodes under `root`, with definitions opened."""
        seen: set[tuple[Node, Scope]] = set()
        pending: list[tuple[Node, Scope]] = [(root, self)]
        while pending:
            node, scope = pending.pop()
            pair = scope.opened(node) if isinstance(node, Term) else (node, scope)
            if pair not in seen:
                seen.add(pair)
                yield pair[0]
                pending += ((child, pair[1]) for child in pair[0].children)

    def written(self, root: N, spell: Callable[[Position], Term]) -> N:
        """`root` with the bound names filled in, so that it means the same outside this scope."""
        if not self.bound:
            return root
        values: dict[Name, Term] = {}
        for name in walk(root):
            if isinstance(name, Var) and (meaning := self.meaning(name)) is not None:
                value = meaning[1].written(meaning[0], spell) if isinstance(meaning, tuple) else spell(meaning)
                values[name.name, name.kind] = value
        return cast(N, _filled(root, values, {}))


def _filled(node: Node, values: dict[Name, Term], done: dict[Node, Node]) -> Node:
    if isinstance(node, Var):
        return values.get((node.name, node.kind), node)
    if isinstance(node, Definition) or not node.children:
        return node
    if node not in done:
        if isinstance(node, Bind):
            inner = dict(values)
            incoming = {name.name for name in walk(*values.values()) if isinstance(name, Var)}
            taken = incoming | {name.name for name in walk(node) if isinstance(name, Var)}
            for index in node.indices:
                name = index.name
                while index.name in incoming and name in taken:
                    name += "'"
                inner[index.name, index.kind] = index if name == index.name else Var(name, index.kind)
            scopes = [values if at - len(node.indices) in (0, 1) else inner for at in range(len(node.children))]
            done[node] = node.rebuilt(*(_filled(c, s, {}) for c, s in zip(node.children, scopes, strict=True)))
        else:
            done[node] = node.rebuilt(*(_filled(child, values, done) for child in node.children))
    return done[node]

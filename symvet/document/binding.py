"""Substitution that respects bound names. This is trusted: no name is captured, and no bound name is replaced.

A name is told by its spelling and kind, as lowering and the evaluator tell it, and not by how it is printed.
"""

from __future__ import annotations

from collections.abc import Container, Mapping
from functools import lru_cache
from typing import TypeAlias, cast

from symvet.document.terms import Bind, Definition, Term, Use, Var
from symvet.document.tree import N, Node

Name: TypeAlias = tuple[str, str]


@lru_cache(maxsize=65_536)
def free(node: Node) -> frozenset[Name]:
    """The names on which `node` depends, those within its definitions too."""
    if isinstance(node, Var):
        return frozenset({(node.name, node.kind)})
    bound, outside = node.scope
    inside = frozenset[Name]().union(*map(free, node.children[len(bound) + len(outside) :]))
    return inside.difference(*map(free, bound)).union(*map(free, outside))


def depends(node: Node, variable: Var) -> bool:
    return (variable.name, variable.kind) in free(node)


def fresh(variable: Var, *apart_from: Node) -> Var:
    """`variable`, or a name like it that is not free in these."""
    return _primed(variable, {name for node in apart_from for name, _ in free(node)})


def _primed(variable: Var, taken: Container[str]) -> Var:
    name, latex = variable.name, variable.latex
    while name in taken:
        name, latex = name + "'", latex and f"{{{latex}}}'"
    return Var(name, variable.kind, variable.least, latex, variable.over)


def substitute(root: N, values: Mapping[Var, Term]) -> N:
    """`root` with each value for its name, all at once. A definition that depends on one of the names is unfolded."""
    return cast(N, _filled(root, {(name.name, name.kind): value for name, value in values.items()}, True, {}))


def instance(big: Bind, value: Term) -> Term:
    """The body of `big` with `value` for its one variable."""
    (variable,) = big.indices
    return substitute(big.body, {variable: value})


def opened(use: Use) -> Term:
    """The body of a definition, with the arguments of `use` for its parameters."""
    pairs = zip(use.definition.parameters, use.arguments, strict=True)
    return cast(Term, _filled(use.definition.body, {(p.name, p.kind): value for p, value in pairs}, False, {}))


@lru_cache(maxsize=16_384)
def _unfolded(node: Node) -> Node:
    if isinstance(node, Use):
        return _unfolded(opened(node))
    children = tuple(map(_unfolded, node.children))
    return node if children == node.children else node.rebuilt(*children)


def unfolded(root: N) -> N:
    """`root` with no definition left in it."""
    return cast(N, _unfolded(root))


def _filled(node: Node, values: Mapping[Name, Term], unfolds: bool, done: dict[Node, Node]) -> Node:
    if free(node).isdisjoint(values) or isinstance(node, Definition):
        return node
    if isinstance(node, Var):
        return values[node.name, node.kind]
    if node in done:
        return done[node]
    if unfolds and isinstance(node, Use) and not free(node.definition).isdisjoint(values):
        return done.setdefault(node, _filled(opened(node), values, unfolds, done))
    bound, outside = cast("tuple[tuple[Var, ...], tuple[Node, ...]]", node.scope)
    rest = node.children[len(bound) + len(outside) :]
    within = frozenset[Name]().union(*map(free, rest)).difference(*map(free, bound))
    inner = {name: value for name, value in values.items() if name in within}
    incoming = {name for value in inner.values() for name, _ in free(value)}
    taken = incoming | {name for name, _ in within} | {old.name for old in bound}
    names = []
    for old in bound:
        names.append(_primed(old, taken) if old.name in incoming else old)
        if names[-1] != old:
            taken.add(names[-1].name)
            inner[old.name, old.kind] = names[-1]
    ends = (_filled(child, values, unfolds, done) for child in outside)
    return done.setdefault(node, node.rebuilt(*names, *ends, *(_filled(child, inner, unfolds, {}) for child in rest)))

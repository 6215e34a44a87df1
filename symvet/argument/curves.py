"""Concrete functions for the unknown ones that are integrated, whose values at a few points would not do.

Each is a sum of two bells, whose heights are unknowns. So it is smooth, its integrals converge, it is positive where
the heights are, and an equation that is linear in it can be solved.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from symvet.document.binding import substitute
from symvet.document.derivatives import origin
from symvet.document.integrals import function_of
from symvet.document.latex import latex
from symvet.document.terms import Apply, Opaque, Term, Var, total
from symvet.document.tree import N, Node, rewrite
from symvet.theories.derivatives.rules import differentiate


@dataclass(frozen=True)
class Curves:
    functions: frozenset[tuple[str, int]]
    _done: dict[Node, Node] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, root: N) -> N:
        return rewrite(root, self._rule, self._done)

    def _rule(self, node: Node) -> Node:
        if not isinstance(node, Opaque) or node.serial or function_of(node) not in self.functions:
            return node
        names = [Var(f"u{at}" * (len(node.arguments) > 1) or "u") for at in range(1, len(node.arguments) + 1)]
        shown, found = Opaque(origin(node)[0], tuple(names)), []
        for bell in _bells(names):
            height = Var(
                f"part of {shown} in {bell}", latex=rf"\text{{part of }} {latex(shown)} \text{{ in }} {latex(bell)}"
            )
            for place in origin(node)[1]:
                bell = differentiate(bell, names[place])
            found.append(height * substitute(bell, dict(zip(names, node.arguments, strict=True))))
        return total(found)


def _bells(names: list[Var]) -> Iterator[Term]:
    for centres in (range(1, len(names) + 1), [Fraction(-1, 2)] * len(names)):
        squares = ((name - c if c > 0 else name + -c) ** 2 for name, c in zip(names, centres, strict=True))
        yield Apply("exp", (-total(squares) / 8,))

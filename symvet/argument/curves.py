"""Concrete functions for the unknown ones that are integrated, whose values at a few points would not do.

Each is (a + b u^2) exp(-(u - 1)^2/8), for unknown a and b. So it is smooth, its integrals converge, it is positive
where a and b are, and an equation that is linear in it can be solved. Quadrature within quadrature would be too
slow, so beside such an integral each is a sum with unknown weights, as one over an unknown range is.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import cast

from symvet.argument.substitution import definer
from symvet.document.binding import instance, substitute
from symvet.document.derivatives import origin
from symvet.document.formulas import Formula
from symvet.document.integrals import function_of, integrated, is_integral
from symvet.document.latex import latex
from symvet.document.measures import Measured, measured, point
from symvet.document.terms import Apply, Bind, Opaque, Term, Var, infinite, term, total
from symvet.document.tree import N, Node, rewrite, walk
from symvet.theories.derivatives.rules import differentiate

_SHARE = "multiple of "


@dataclass(frozen=True)
class Curves:
    functions: frozenset[tuple[str, int]]
    is_nested: bool = False
    _done: dict[Node, Node] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, root: N) -> N:
        return rewrite(root, self._rule, self._done)

    def _rule(self, node: Node) -> Node:
        if self.is_nested:
            return _weighted(cast(Bind, node)) if is_integral(node) else node
        if not isinstance(node, Opaque) or node.serial or function_of(node) not in self.functions:
            return node
        names = [Var(f"u{at}" * (len(node.arguments) > 1) or "u") for at in range(1, len(node.arguments) + 1)]
        bell = Apply("exp", (-total((name - at) ** 2 for at, name in enumerate(names, 1)) / 8,))
        shown, square = Opaque(origin(node)[0], tuple(names)), total(names) ** 2
        level, bend = (_share(part, shown) for part in (bell, square * bell))
        found = (level + bend * square) * bell
        for place in origin(node)[1]:
            found = differentiate(found, names[place])
        return substitute(found, dict(zip(names, node.arguments, strict=True)))


def out_of_reach(equation: Formula, solved: Iterable[Formula]) -> set[Node]:
    """The names within the integrals of `equation`, which are not solved for. Just one may set a share."""
    inside = set(walk(*(node for node in walk(equation) if is_integral(node))))
    if not inside or any(definer(other) is None and any(map(is_integral, walk(other))) for other in solved):
        return inside
    return {node for node in inside if not (isinstance(node, Var) and node.name.startswith(_SHARE))}


def has_nesting(root: Node) -> bool:
    outer = (node for node in walk(root) if is_integral(node) and integrated(node))
    return any(is_integral(inner) or measured(inner) for node in outer for inner in walk(cast(Bind, node).body))


def _weighted(big: Bind) -> Bind:
    index, ends = Var(big.indices[0].name + "_bound", "index"), (big.first, big.last)
    first, last = (latex(end) if infinite(end) else f"#{at}" for at, end in enumerate(ends, 1))
    sign = Opaque(rf"\int_{{{first}}}^{{{last}}}", tuple(term(0) if infinite(end) else end for end in ends))
    return Measured(sign, index, instance(big, point(index))).written


def _share(part: Term, function: Opaque) -> Var:
    """Its name says what it is, so that a point shows the function."""
    words = rf"\text{{multiple of }} {latex(part)} \text{{ in }} {latex(function)}"
    return Var(f"{_SHARE}{part} in {function}", latex=words)

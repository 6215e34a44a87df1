"""A shared graph of terms and formulas over the real numbers.

A node is a tuple, and is known by its position. Its operands are earlier positions:

    ("var", name)        ("const", numerator, denominator)    ("pow", a, k), for an integer k >= 0
    ("add", a, b, ...)   ("mul", a, b, ...)   ("sub", a, b)   ("neg", a)   ("div", a, b)
    ("sign", a)          ("abs", a)           ("min", a, b)   ("max", a, b)
    ("rel", a, signs), which says that the sign of a is one of `signs`: x < y is ("rel", x - y, NEGATIVE)
    ("and", p, q, ...)   ("or", p, q, ...)    ("not", p)

Every node has a value at every point, with x/0 = 0. What must not be zero is said by an obligation.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

Node: TypeAlias = tuple[Any, ...]

# A set of signs is a bit mask. A formula is TRUE or FALSE in the same way.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
FALSE, TRUE = NEGATIVE, POSITIVE
RELATIONS = {"<": NEGATIVE, "=": ZERO, "<=": NONPOSITIVE, ">": POSITIVE, "!=": NONZERO, ">=": NONNEGATIVE}

FORMULAS = frozenset({"rel", "and", "or", "not"})
PIECEWISE = frozenset({"sign", "abs", "min", "max"})
_ARITY = {"var": 1, "const": 2, "pow": 2, "sub": 2, "neg": 1, "div": 2, "sign": 1, "abs": 1, "min": 2, "max": 2}
_ARITY |= {"rel": 2, "not": 1}


class Rejected(Exception):
    """An obligation is malformed, or a certificate does not prove it."""


def operands(node: Node) -> tuple[int, ...]:
    kind = node[0]
    return () if kind in ("var", "const") else node[1:2] if kind in ("pow", "rel") else node[1:]


class Graph:
    """Builds nodes, each once. It simplifies nothing but sums and products of fewer than two operands."""

    def __init__(self, nodes: Iterable[Node] = ()) -> None:
        self.nodes: list[Node] = list(nodes)
        self.positions: dict[Node, int] = {node: at for at, node in enumerate(self.nodes)}

    def node(self, *node: Any) -> int:
        at = self.positions.get(node)
        if at is None:
            at = self.positions[node] = len(self.nodes)
            self.nodes.append(node)
        return at

    def var(self, name: str) -> int:
        return self.node("var", name)

    def const(self, value: int | Fraction) -> int:
        return self.node("const", value.numerator, value.denominator)

    def add(self, *terms: int) -> int:
        return self.node("add", *terms) if len(terms) > 1 else terms[0] if terms else self.const(0)

    def mul(self, *factors: int) -> int:
        return self.node("mul", *factors) if len(factors) > 1 else factors[0] if factors else self.const(1)

    def sub(self, left: int, right: int) -> int:
        return self.node("sub", left, right)

    def div(self, numerator: int, denominator: int) -> int:
        return self.node("div", numerator, denominator)

    def pow(self, base: int, exponent: int) -> int:
        """A negative power is a quotient, so that its base is seen to be a denominator."""
        if exponent < 0:
            return self.div(self.const(1), self.pow(base, -exponent))
        return base if exponent == 1 else self.node("pow", base, exponent)

    def compare(self, left: int, relation: str, right: int) -> int:
        difference = left if self.nodes[right] == ("const", 0, 1) else self.sub(left, right)
        return self.node("rel", difference, RELATIONS[relation])

    def implies(self, premise: int, conclusion: int) -> int:
        return self.node("or", self.node("not", premise), conclusion)

    def below(self, *roots: int) -> list[int]:
        """`roots` and every node under them, operands first."""
        seen, pending = set(roots), list(roots)
        while pending:
            for operand in operands(self.nodes[pending.pop()]):
                if operand not in seen:
                    seen.add(operand)
                    pending.append(operand)
        return sorted(seen)

    def denominators(self, *roots: int) -> list[int]:
        return list(dict.fromkeys(self.nodes[at][2] for at in self.below(*roots) if self.nodes[at][0] == "div"))

    def validate(self) -> None:
        """Reject anything but distinct, well-formed nodes over earlier ones of the right sort."""
        if len(self.positions) != len(self.nodes):
            raise Rejected("a node occurs twice")
        for at, node in enumerate(self.nodes):
            if not self._well_formed(at, node):
                raise Rejected(f"node {at} is malformed: {node!r}")

    def _well_formed(self, at: int, node: Node) -> bool:
        if not node or (node[0] not in ("add", "mul", "and", "or") and _ARITY.get(node[0]) != len(node) - 1):
            return False
        kind = node[0]
        if kind == "var":
            return type(node[1]) is str
        if not {*map(type, node[1:])} <= {int}:
            return False
        if kind == "const":
            return bool(node[2] > 0)
        if (kind == "pow" and node[2] < 0) or (kind == "rel" and not 0 < node[2] < ANY):
            return False
        wants_formulas = kind in ("and", "or", "not")
        for operand in operands(node):
            if not 0 <= operand < at or (self.nodes[operand][0] in FORMULAS) != wants_formulas:
                return False
        return True

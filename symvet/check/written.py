"""Nodes of an obligation or certificate as the author's terms, for showing. No verdict rests on this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from symvet.document.formulas import Formula, Logic, Operator, Relation
from symvet.document.terms import Add, Apply, Div, Mul, Neg, Pow, Term, Var, product, term, total
from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO, Node, operands

OPERATORS: dict[int, Operator] = {
    NEGATIVE: "<",
    NONPOSITIVE: "<=",
    ZERO: "=",
    NONZERO: "!=",
    NONNEGATIVE: ">=",
    POSITIVE: ">",
}


class Written:
    """`terms` has the meaning of the variables, and of any other node that has a name."""

    def __init__(self, nodes: Sequence[Node], terms: Mapping[int, Term]) -> None:
        self.nodes = nodes
        self._terms = dict(terms)
        self._sizes = dict.fromkeys(terms, 1)

    def size(self, at: int) -> int:
        """How many symbols the node takes to write out."""
        if at not in self._sizes:
            self._sizes[at] = max(1, sum(map(self.size, operands(self.nodes[at]))))
        return self._sizes[at]

    def formula(self, at: int) -> Formula:
        node = self.nodes[at]
        return (
            self.relation(node[1], node[2]) if node[0] == "rel" else Logic(node[0], tuple(map(self.formula, node[1:])))
        )

    def relation(self, at: int, signs: int) -> Relation:
        """That node `at` has one of `signs`."""
        node = self.nodes[at]
        if node[0] == "sub" and at not in self._terms:
            return Relation(self.term(node[1]), OPERATORS[signs], self.term(node[2]))
        return Relation(self.term(at), OPERATORS[signs], term(0))

    def term(self, at: int) -> Term:
        if at not in self._terms:
            self._terms[at] = self._term(self.nodes[at])
        return self._terms[at]

    def _term(self, node: Node) -> Term:
        parts = [self.term(operand) for operand in operands(node)]
        match node[0]:
            case "var":
                return Var(node[1])
            case "const":
                return term(Fraction(node[1], node[2]))
            case "add":
                return total(parts)
            case "sub":
                return total([parts[0], _negated(parts[1])])
            case "neg":
                return _negated(parts[0])
            case "mul":
                return _product(parts)
            case "div":
                return parts[0] if parts[1] == term(1) else Div(*parts)
            case "pow":
                return Pow(parts[0], term(node[2]))
        return Apply(node[0], tuple(parts))


def _negated(part: Term) -> Term:
    match part:
        case Neg(operand):
            return operand
        case Add((first, Neg(second))):
            return total([second, _negated(first)])
    return Neg(part)


def _product(parts: Sequence[Term]) -> Term:
    factors: list[Term] = []
    is_negative = False
    for part in parts:
        if isinstance(part, Neg):
            part, is_negative = part.operand, not is_negative
        factors += part.factors if isinstance(part, Mul) else [] if part == term(1) else [part]
    return _negated(product(factors)) if is_negative else product(factors)

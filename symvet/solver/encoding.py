"""An obligation as a Z3 problem with no division, since Z3 lets x/0 be any number.

Each term becomes a numerator and a denominator. That is faithful where no denominator in the term is zero, which the
premises and the conclusion say of themselves. A hypothesis that does not assert it is used only where it is so.
A denominator that the premises plainly make positive is left out of a comparison, which keeps degrees low.
"""

from __future__ import annotations

from typing import Any

import z3

from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, TRUE, ZERO, Graph, operands
from symvet.kernel.obligation import Obligation
from symvet.kernel.verify import Knowledge

Quotient = tuple[Any, Any]
"""A denominator of None stands for 1."""


def _times(a: Any, b: Any) -> Any:
    return b if a is None else a if b is None else a * b


class Encoding:
    """`assertions` can all hold exactly if the obligation fails. With `named`, each quotient is a new variable."""

    def __init__(self, obligation: Obligation, named: bool = False, context: z3.Context | None = None) -> None:
        self.context = context or z3.Context()
        self.named = named
        self.graph = graph = Graph(obligation.nodes)
        guarded = {h.formula for h in obligation.hypotheses if not h.asserts}
        formulas = [graph.node("not", obligation.conclusion(graph))]
        knowledge = Knowledge(graph)
        for _, premise in obligation.premises(graph):
            if premise not in guarded:
                knowledge.narrow(premise, TRUE)
            zeros = [graph.node("rel", d, ZERO) for d in graph.denominators(premise)] if premise in guarded else []
            formulas.append(graph.node("or", *zeros, premise) if zeros else premise)
        self.variables = {
            at: z3.Real(f"x{at}", self.context) for at, node in enumerate(graph.nodes) if node[0] == "var"
        }
        self.assertions: list[Any] = []
        self._done: dict[int, Any] = {}
        self._doubtful: set[int] = set()  # the nodes with a denominator that may not be positive
        signs: dict[int, int] = {}
        for at in graph.below(*formulas):
            node = graph.nodes[at]
            knowledge.signs(at, signs)
            if not self._doubtful.isdisjoint(operands(node)) or (node[0] == "div" and signs[node[2]] != POSITIVE):
                self._doubtful.add(at)
            self._done[at] = self._encode(at)
        self.assertions += [self._done[formula] for formula in formulas]

    def _number(self, value: object) -> Any:
        return z3.RealVal(value, self.context)

    def _encode(self, at: int) -> Any:
        node = self.graph.nodes[at]
        parts = [self._done[operand] for operand in operands(node)]
        match node[0]:
            case "var":
                return self.variables[at], None
            case "const":
                return self._number(f"{node[1]}/{node[2]}"), None
            case "add":
                return self._sum(parts)
            case "sub":
                return self._sum([parts[0], (-parts[1][0], parts[1][1])])
            case "neg":
                return -parts[0][0], parts[0][1]
            case "mul":
                return self._product(parts)
            case "pow":
                return self._product(parts * node[2])
            case "div":
                return self._quotient(at, *parts)
            case "sign":
                test, one = self._signed(at, *parts[0]), self._number(1)
                return z3.If(test > 0, one, z3.If(test < 0, -one, self._number(0))), None
            case "abs":
                return z3.If(self._signed(at, *parts[0]) >= 0, parts[0][0], -parts[0][0]), parts[0][1]
            case "min" | "max":
                (a, b), (c, d) = parts
                left, right, below = _times(a, d), _times(c, b), _times(b, d)
                gap = self._signed(at, left - right, below)
                return z3.If(gap <= 0 if node[0] == "min" else gap >= 0, left, right), below
            case "rel":
                return _compare(parts[0][0] if node[2] in (ZERO, NONZERO) else self._signed(at, *parts[0]), node[2])
            case "not":
                return z3.Not(parts[0])
        return (z3.And if node[0] == "and" else z3.Or)(*parts, self.context)

    def _signed(self, at: int, numerator: Any, denominator: Any) -> Any:
        """A polynomial with the sign of a quotient that stands under node `at`."""
        return _times(numerator, denominator) if at in self._doubtful else numerator

    def _sum(self, terms: list[Quotient]) -> Quotient:
        top, below = terms[0] if terms else (self._number(0), None)
        for numerator, denominator in terms[1:]:
            if below is not None and denominator is not None and below.eq(denominator):
                top = top + numerator
            else:
                top, below = _times(top, denominator) + _times(numerator, below), _times(below, denominator)
        return top, below

    def _product(self, factors: list[Quotient]) -> Quotient:
        top = below = None
        for numerator, denominator in factors:
            top, below = _times(top, numerator), _times(below, denominator)
        return self._number(1) if top is None else top, below

    def _quotient(self, at: int, top: Quotient, below: Quotient) -> Quotient:
        constant = self.graph.nodes[self.graph.nodes[at][2]]
        if constant[0] == "const" and constant[1]:
            return top[0] * self._number(f"{constant[2] * (1 if constant[1] > 0 else -1)}/{abs(constant[1])}"), top[1]
        numerator, denominator = _times(top[0], below[1]), _times(top[1], below[0])
        if not self.named:
            return numerator, denominator
        value = z3.Real(f"q{at}", self.context)
        self.assertions.append(z3.Or(denominator == 0, value * denominator == numerator))
        return value, None


def _compare(test: Any, signs: int) -> Any:
    if signs in (ZERO, NONZERO):
        return test == 0 if signs == ZERO else test != 0
    return {NEGATIVE: test < 0, NONPOSITIVE: test <= 0, POSITIVE: test > 0, NONNEGATIVE: test >= 0}[signs]

"""Terms as rational functions of the unknowns of a view.

A quotient is a polynomial times integer powers of divisors. A divisor is the polynomial part of a denominator, so
it is not zero wherever the denominators that were passed on the way are not. Nothing is factored, and no common
factor is sought.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from symvet.kernel.certificate import View
from symvet.kernel.graph import PIECEWISE, Graph, Rejected, operands

Polynomial: TypeAlias = Any
Quotient: TypeAlias = tuple[Polynomial, dict[int, int]]


class Expansion:
    """Expands the terms under `roots`. `unknowns[i]` is the node that the ring's generator i stands for."""

    def __init__(self, graph: Graph, view: View, roots: Iterable[int]) -> None:
        self.graph = graph
        self.atoms = frozenset(view.atoms)
        self.rewrites = {a: b for a, b in view.rewrites if a not in self.atoms}
        self.unknowns = [at for at in self.reached(roots) if self.is_unknown(at)]
        self.ring = fmpq_mpoly_ctx.get(("x", max(1, len(self.unknowns))))
        self.divisors: list[Polynomial] = []
        self._numbers: dict[str, int] = {}
        self.done: dict[int, Quotient] = {at: (self.ring.gen(i), {}) for i, at in enumerate(self.unknowns)}
        self._open: set[int] = set()

    def is_unknown(self, at: int) -> bool:
        kind = self.graph.nodes[at][0]
        return at in self.atoms or (at not in self.rewrites and (kind == "var" or kind in PIECEWISE))

    def reached(self, roots: Iterable[int]) -> list[int]:
        """The nodes that are met in expanding `roots`."""
        seen = set(roots)
        pending = list(seen)
        while pending:
            at = pending.pop()
            if not self.is_unknown(at):
                for below in (self.rewrites[at],) if at in self.rewrites else operands(self.graph.nodes[at]):
                    if below not in seen:
                        seen.add(below)
                        pending.append(below)
        return sorted(seen)

    def equal(self, left: int, right: int) -> bool:
        return bool(self.sum([self.expand(left), _negated(self.expand(right))])[0].is_zero())

    def expand(self, at: int) -> Quotient:
        if at not in self.done:
            if at in self._open:
                raise Rejected("the rewrites go round in a circle")
            self._open.add(at)
            try:
                self.done[at] = self.expand(self.rewrites[at]) if at in self.rewrites else self.unfold(at)
            finally:
                self._open.discard(at)
        return self.done[at]

    def unfold(self, at: int) -> Quotient:
        node = self.graph.nodes[at]
        parts = [self.expand(operand) for operand in operands(node)]
        match node[0]:
            case "const":
                return self.ring.constant(fmpq(node[1], node[2])), {}
            case "add":
                return self.sum(parts)
            case "sub":
                return self.sum([parts[0], _negated(parts[1])])
            case "neg":
                return _negated(parts[0])
            case "mul":
                return self.product(parts)
            case "div":
                return self.product([parts[0], self.inverse(parts[1])])
            case "pow":
                return parts[0][0] ** node[2], {d: power * node[2] for d, power in parts[0][1].items()}
        raise Rejected(f"node {at} is not a term")

    def product(self, factors: Sequence[Quotient]) -> Quotient:
        result = self.ring.constant(1)
        powers: dict[int, int] = {}
        for polynomial, more in factors:
            result = result * polynomial
            for divisor, power in more.items():
                powers[divisor] = powers.get(divisor, 0) + power
        return result, powers

    def sum(self, terms: Sequence[Quotient]) -> Quotient:
        divisors = {divisor for _, powers in terms for divisor in powers}
        common = {divisor: min(powers.get(divisor, 0) for _, powers in terms) for divisor in divisors}
        result = self.ring.constant(0)
        for polynomial, powers in terms:
            for divisor, least in common.items():
                if spare := powers.get(divisor, 0) - least:
                    polynomial = polynomial * self.divisors[divisor] ** spare
            result = result + polynomial
        return result, {divisor: power for divisor, power in common.items() if power}

    def inverse(self, quotient: Quotient) -> Quotient:
        polynomial, powers = quotient
        if polynomial.is_zero():
            raise Rejected("a denominator is identically zero")
        leading = polynomial.leading_coefficient()
        inverted = {divisor: -power for divisor, power in powers.items()}
        if not polynomial.is_constant():
            divisor = self.number(polynomial / leading)
            inverted[divisor] = inverted.get(divisor, 0) - 1
        return self.ring.constant(1 / leading), inverted

    def number(self, polynomial: Polynomial) -> int:
        """The position of `polynomial` in `divisors`. FLINT's polynomials cannot be hashed, but their text can."""
        at = self._numbers.setdefault(repr(polynomial), len(self.divisors))
        if at == len(self.divisors):
            self.divisors.append(polynomial)
        return at


def _negated(quotient: Quotient) -> Quotient:
    return -quotient[0], quotient[1]

"""Terms as factored rational functions, in one view. The kernel will repeat the expansion, without the factoring."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from symvet.kernel.certificate import View
from symvet.kernel.expansion import Expansion, Quotient
from symvet.kernel.graph import Rejected
from symvet.search.effort import TooBig
from symvet.search.ring import ONE, Factored, Ring


class Algebra(Expansion):
    """The kernel's expansion over a shared ring, with irreducible divisors and a limit on the number of terms."""

    def __init__(self, shared: Ring, view: View, most_terms: int) -> None:
        self._under: dict[int, list[int]] = {}
        super().__init__(shared.graph, view, ())
        self.shared, self.view, self.most_terms = shared, view, most_terms
        self.ring, self.divisors = shared.context, shared.polynomials
        self.done = {
            at: (gen, {}) for at, gen in zip(shared.unknowns, shared.gens, strict=False) if self.is_unknown(at)
        }
        self._factored: dict[int, Factored] = {}

    def under(self, at: int) -> list[int]:
        """The nodes that are met in expanding one."""
        if at not in self._under:
            self._under[at] = [at] if self.is_unknown(at) else super().reached((at,))
        return self._under[at]

    def reached(self, roots: Iterable[int]) -> list[int]:
        """As in the kernel, but from what is remembered of each root."""
        return sorted(set().union(*map(self.under, roots)))

    def viewed(self, view: View) -> Algebra:
        return Algebra(self.shared, view, self.most_terms)

    def rewriting(self, node: int, value: int) -> Algebra:
        atoms = tuple(atom for atom in self.view.atoms if atom != node)
        return self.viewed(View(atoms, (*self.view.rewrites, (node, value))))

    @cached_property
    def named(self) -> frozenset[int]:
        """The atoms that can be unfolded. A name for 1 - x cannot, once x has been rewritten in terms of it."""
        nodes = self.graph.nodes
        return frozenset(at for at in self.atoms if not (nodes[at][0] == "sub" and self._solves(nodes[at][2], at)))

    def _solves(self, variable: int, atom: int) -> bool:
        return variable in self.rewrites and self.graph.nodes[self.rewrites[variable]][::2] == ("sub", atom)

    def unfold(self, at: int) -> Quotient:
        node = self.graph.nodes[at]
        if node[0] == "div":
            constant, powers = _inverse(self.factored(node[2]))
            return self.product([self.expand(node[1]), (self.ring.constant(constant), powers)])
        if node[0] == "pow":
            return self.product([self.expand(node[1])] * node[2])
        return super().unfold(at)

    def product(self, factors: Sequence[Quotient]) -> Quotient:
        result: Quotient = self._bounded(factors[0]) if factors else (self.ring.constant(1), {})
        for factor in factors[1:]:
            if len(result[0]) * len(factor[0]) > 50 * self.most_terms:
                raise TooBig
            result = self._bounded(super().product([result, factor]))
        return result

    def sum(self, terms: Sequence[Quotient]) -> Quotient:
        if len(terms) > 2 and any(powers for _, powers in terms):
            half = len(terms) // 2
            terms = [self.sum(terms[:half]), self.sum(terms[half:])]
        return self._bounded(super().sum(terms))

    def _bounded(self, quotient: Quotient) -> Quotient:
        size = len(quotient[0])
        if size > self.most_terms:
            raise TooBig
        if size > 50:
            self.shared.budget.spend(size // 50)
        return quotient

    def factored(self, at: int) -> Factored:
        if at not in self._factored:
            self._factored[at] = self._factor(at)
        return self._factored[at]

    def _factor(self, at: int) -> Factored:
        node = self.graph.nodes[at]
        if at in self.rewrites:
            return self.factored(self.rewrites[at])
        match node[0]:
            case "mul":
                return multiply(*map(self.factored, node[1:]))
            case "div":
                return multiply(self.factored(node[1]), _inverse(self.factored(node[2])))
            case "neg":
                return multiply((-ONE, {}), self.factored(node[1]))
            case "pow":
                return raised(self.factored(node[1]), node[2])
        polynomial, powers = self.expand(at)
        return multiply(self.shared.factor(polynomial), (ONE, powers))


def multiply(*factors: Factored) -> Factored:
    constant = ONE
    powers: dict[int, int] = {}
    for scale, more in factors:
        constant *= scale
        for at, power in more.items():
            powers[at] = powers.get(at, 0) + power
    return constant, {at: power for at, power in powers.items() if power and constant}


def raised(factored: Factored, exponent: int) -> Factored:
    return factored[0] ** exponent, {at: power * exponent for at, power in factored[1].items() if exponent}


def _inverse(factored: Factored) -> Factored:
    if not factored[0]:
        raise Rejected("a denominator is identically zero")
    return raised(factored, -1)

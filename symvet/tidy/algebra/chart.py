"""Nodes as products of irreducible polynomials, on the set where the assumed equations hold.

An equation a x + b = 0, with a and b free of x, gives the chart x = -b/a. It misses the points where a = 0, so what is
found on it is a proposal. A log, root, sign, abs, min or max counts as a variable that is never solved for.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import NEGATIVE, PIECEWISE, POSITIVE, ZERO, Graph, operands
from symvet.search.algebra import multiply, raised
from symvet.search.effort import Unlimited
from symvet.search.ring import Polynomials, Rational
from symvet.tidy.algebra.problem import Problem

_MOST_TERMS = 5000  # of a numerator that is multiplied out to be divided


@dataclass(frozen=True)
class Product:
    """A constant times powers of irreducible polynomials, each known by its position in a `Ring`."""

    constant: Rational
    powers: dict[int, int]

    def __mul__(self, other: Product) -> Product:
        return Product(*multiply((self.constant, self.powers), (other.constant, other.powers)))

    def __pow__(self, exponent: int) -> Product:
        return Product(*raised((self.constant, self.powers), exponent))

    def __truediv__(self, other: Product) -> Product:
        return self * other**-1

    def __neg__(self) -> Product:
        return Product(-self.constant, self.powers)


ONE = Product(fmpq(1), {})


def single(at: int, power: int = 1) -> Product:
    return Product(fmpq(1), {at: power})


class Ring(Polynomials):
    """Irreducible polynomials with whole coefficients, as a person writes them. The first are the variables.

    `origins` has, for each factor of a sum, the terms of the first such sum and their total.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count, Unlimited())
        self.origins: dict[int, tuple[Sequence[Product], Product]] = {}
        self._factored: dict[str, Product] = {}
        for variable in self.gens[:count]:
            self.position(variable)

    def position(self, polynomial: Polynomial) -> int:
        """Variables are listed in order, since that is the order in which they are written."""
        at = super().position(polynomial)
        self.degrees[at] = dict(sorted(self.degrees[at].items()))
        return at

    def factored(self, polynomial: Polynomial) -> Product:
        key = str(polynomial)
        if key not in self._factored:
            constant, factors = polynomial.factor()
            self._factored[key] = Product(fmpq(constant), {self.position(f): int(power) for f, power in factors})
        return self._factored[key]

    def expanded(self, product: Product) -> Polynomial:
        """The numerator."""
        factors = (self.polynomials[at] ** power for at, power in product.powers.items() if power > 0)
        return math.prod(factors, start=self.context.constant(product.constant))

    def length(self, product: Product) -> int:
        return sum(len(self.polynomials[at]) for at in product.powers)

    def total(self, terms: Iterable[Product]) -> Product:
        parts = [term for term in terms if term.constant]
        lowest = {at: min(part.powers.get(at, 0) for part in parts) for term in parts for at in term.powers}
        common = Product(fmpq(1), {at: power for at, power in lowest.items() if power})
        rest = self.factored(sum((self.expanded(part / common) for part in parts), self.context.constant(0)))
        for at in rest.powers:
            self.origins.setdefault(at, (parts, common * rest))
        return common * rest

    def solution(self, at: int, variable: int) -> Product:
        """The value of `variable` at which a polynomial that is linear in it vanishes."""
        constant, slope = self.collect(at, variable)
        return self.factored(-constant) / self.factored(slope)

    def substituted(self, product: Product, variable: int, value: Product) -> Product:
        """Raises `ZeroDivisionError` if a denominator vanishes."""
        found = Product(product.constant, {})
        below = Product(fmpq(1), {at: -power for at, power in value.powers.items() if power < 0})
        numerator, denominator = self.expanded(value), self.expanded(below)
        for at, power in product.powers.items():
            if variable not in self.degrees[at]:
                found *= single(at, power)
                continue
            whole, *lower = reversed(self.collect(at, variable))
            for count, coefficient in enumerate(lower, 1):
                whole = whole * numerator + coefficient * denominator**count
            found *= (self.factored(whole) / below ** len(lower)) ** power
        return found


class Chart:
    """`leaves` are the nodes that count as variables. `nonzero` are the polynomials that a hypothesis keeps from 0."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.nodes, self.graph = problem, problem.nodes, Graph(problem.nodes)
        self.leaves = [at for at, node in enumerate(self.nodes) if node[0] == "var" or node[0] in PIECEWISE]
        self.ring = Ring(len(self.leaves))
        self.opaque = {x for x, at in enumerate(self.leaves) if at in problem.functions or self.nodes[at][0] != "var"}
        self.solved: dict[int, Product] = {}
        self.nonzero: set[int] = set()
        self.bounds: dict[int, list[Rational | None]] = {variable: [None, None] for variable in range(len(self.leaves))}
        self.excluded: set[tuple[int, Rational]] = set()  # the ends of open ranges
        self._values: dict[int, Product] = {}
        self._unsolved: list[int] = []
        self._reset()
        relations = [pair for hypothesis in problem.hypotheses for pair in self.relations(hypothesis.formula)]
        for at, signs in relations:
            if signs != ZERO and self.is_small(at):
                self._note(self.value(at), signs)
        for at, signs in relations if problem.elimination != "none" else ():
            if signs == ZERO and not self.impose(self.value(at)):
                self._unsolved.append(at)
        if self.solved:
            self._merge_functions()

    def _merge_functions(self) -> None:
        """Two logs, say, are one variable if the equations have made their arguments equal."""
        first: dict[object, int] = {}
        for at, (function, arguments) in self.problem.functions.items():
            values, variable = map(self.value, arguments), self.leaves.index(at)
            earlier = first.setdefault(
                (function, *((v.constant, frozenset(v.powers.items())) for v in values)), variable
            )
            if earlier != variable:
                self.solved[variable] = single(earlier)
        self._reset()

    def relations(self, formula: int) -> list[tuple[int, int]]:
        """The conjuncts that are relations: each a node and its signs."""
        node = self.nodes[formula]
        if node[0] == "and":
            return [pair for part in node[1:] for pair in self.relations(part)]
        return [(node[1], node[2])] if node[0] == "rel" else []

    def is_small(self, at: int, most: int = 80) -> bool:
        pending, seen = [at], {at}
        while pending and len(seen) <= most:
            fresh = set(operands(self.nodes[pending.pop()])) - seen
            seen |= fresh
            pending += fresh
        return not pending

    def _note(self, value: Product, signs: int) -> None:
        """Takes in that `value` has one of `signs`."""
        if not signs & ZERO:
            self.nonzero.update(value.powers)
        if len(value.powers) != 1 or bool(signs & POSITIVE) == bool(signs & NEGATIVE):
            return
        ((at, power),) = value.powers.items()
        if power == 1 and list(self.ring.degrees[at].values()) == [1]:
            (variable,) = self.ring.degrees[at]
            end, bounds = self.ring.solution(at, variable).constant, self.bounds[variable]
            if not signs & ZERO:
                self.excluded.add((variable, end))
            if (value.constant * self.ring.polynomials[at].leading_coefficient() > 0) == bool(signs & POSITIVE):
                bounds[0] = end if bounds[0] is None else max(end, bounds[0])
            else:
                bounds[1] = end if bounds[1] is None else min(end, bounds[1])

    def _reset(self) -> None:
        self._values = {at: self.solved.get(variable, single(variable)) for variable, at in enumerate(self.leaves)}

    def value(self, at: int) -> Product:
        if at not in self._values:
            self._values[at] = self._value(at)
        return self._values[at]

    def _value(self, at: int) -> Product:
        node = self.nodes[at]
        parts = [self.value(operand) for operand in operands(node)]
        match node[0]:
            case "const":
                return Product(fmpq(node[1], node[2]), {})
            case "add":
                return self.ring.total(parts)
            case "sub":
                return self.ring.total([parts[0], -parts[1]])
            case "neg":
                return -parts[0]
            case "pow":
                return parts[0] ** int(node[2])
            case "div":
                return parts[0] / parts[1] if parts[1].constant else parts[1]
        return math.prod(parts, start=ONE)

    def reduced(self, product: Product) -> Product:
        """`product` with its numerator taken modulo each equation that was not solved, where that shortens it."""
        ring = self.ring
        for at in self._unsolved:
            vanishing = {
                part: 1 for part, power in self.value(at).powers.items() if power > 0 and part not in self.nonzero
            }
            above = Product(fmpq(1), {part: power for part, power in product.powers.items() if power > 0})
            if (
                vanishing
                and math.prod(len(ring.polynomials[part]) ** k for part, k in above.powers.items()) <= _MOST_TERMS
            ):
                remainder = ring.factored(ring.expanded(above) % ring.expanded(Product(fmpq(1), vanishing)))
                if not remainder.constant or ring.length(remainder) < ring.length(above):
                    product = product / above * remainder
        return product

    def rule(self, equation: Product) -> tuple[int, Product] | None:
        """A variable and its value where `equation` is 0, if just one factor can vanish and it is linear in one."""
        ring = self.ring
        vanishing = [at for at, power in equation.powers.items() if power > 0 and at not in self.nonzero]
        if len(vanishing) != 1 or not self.opaque.isdisjoint(degrees := ring.degrees[vanishing[0]]):
            return None
        linear = [x for x, degree in degrees.items() if degree == 1 and self.leaves[x] not in self.problem.kept]

        def awkwardness(variable: int) -> tuple[bool, int]:
            slope = ring.factored(ring.collect(vanishing[0], variable)[1])
            return not self.nonzero.issuperset(slope.powers), variable * (1 if is_first else -1)

        is_first = self.problem.elimination == "first"
        variable = min(linear, key=awkwardness, default=None)
        return None if variable is None else (variable, ring.solution(vanishing[0], variable))

    def impose(self, equation: Product) -> bool:
        """Goes over to the part of the chart where `equation` is 0. False if it cannot be solved."""
        if (rule := self.rule(equation)) is None:
            return False
        try:
            solved = {other: self.ring.substituted(known, *rule) for other, known in self.solved.items()}
        except ZeroDivisionError:
            return False
        changed = [at for at in self.nonzero if rule[0] in self.ring.degrees[at]]
        self.solved = {**solved, rule[0]: rule[1]}
        self.nonzero = self.nonzero.union(*(self.ring.substituted(single(at), *rule).powers for at in changed))
        self._reset()
        return True

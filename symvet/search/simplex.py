"""Bernstein's form on a simplex, such as a row of probabilities.

Let each x_i and the slack s = 1 - sum a_i x_i be at least 0. Multiplying each monomial by a power of
s + sum a_i x_i = 1 makes a polynomial homogeneous in s and the x_i, with coefficients that are free of them.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import NEGATIVE, POSITIVE
from symvet.search.composition import Composition
from symvet.search.facts import Fact, compose
from symvet.search.ring import Rational, Terms

_SLACK = -1  # stands among the variables


@dataclass(frozen=True)
class Simplex:
    weights: dict[int, Rational]
    slack: Fact


def simplex_of(signs: Composition, at: int, gone: frozenset[int]) -> Simplex | None:
    """A simplex that holds two or more of the variables of polynomial `at`."""
    ring, graph = signs.ring, signs.graph
    shared = Counter(fact for variable in ring.degrees[at] for fact in signs.frame.mentions.get(variable, ()))
    for other, count in shared.items():
        if count < 2 or other == at or other not in signs.facts or signs.facts[other].signs & POSITIVE:
            continue
        *parts, (last, constant) = ring.terms[other]
        if last or constant > 0 or ring.polynomials[other].total_degree() > 1:
            continue
        weights = {monomial[0][0]: -coefficient / constant for monomial, coefficient in parts}
        if all(a > 0 and x not in gone and not signs.variable(x).signs & NEGATIVE for x, a in weights.items()):
            gap = signs.facts[other]
            return Simplex(weights, compose(graph, ring.scaled(1 / constant, gap.node), gap))
    return None


def homogenised(signs: Composition, at: int, simplex: Simplex, gone: frozenset[int]) -> Fact | None:
    ring, graph, weights = signs.ring, signs.graph, simplex.weights
    grouped: dict[tuple[int, ...], Terms] = {}
    for monomial, coefficient in ring.terms[at]:
        inside = tuple(x for x, exponent in monomial if x in weights for _ in range(exponent))
        grouped.setdefault(inside, []).append((tuple(pair for pair in monomial if pair[0] not in weights), coefficient))
    form: dict[tuple[int, ...], Polynomial] = {}
    for degree in range(max(map(len, grouped)) + 1):
        signs.frame.budget.spend(1 + len(form) * len(weights) // 2)
        raised = {key: ring.build(terms) for key, terms in grouped.items() if len(key) == degree}
        for key, polynomial in form.items():
            for x, weight in ((_SLACK, 1), *weights.items()):
                longer = tuple(sorted((*key, x)))
                raised[longer] = weight * polynomial + raised.get(longer, 0)
        form = raised

    def factors(key: tuple[int, ...]) -> list[Fact]:
        bases = ((simplex.slack if x == _SLACK else signs.variable(x), power) for x, power in Counter(key).items())
        return [compose(graph, graph.pow(base.node, power), base) for base, power in bases]

    return signs.combination(((c, factors(key)) for key, c in form.items()), gone | weights.keys())

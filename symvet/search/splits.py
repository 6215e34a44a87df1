"""Chooses what to split a case on."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import combinations, pairwise

from flint import fmpq, fmpq_poly

from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.search import line
from symvet.search.frame import definite
from symvet.search.normal import Normaliser
from symvet.search.pieces import branches, open_pieces, taken
from symvet.search.ring import Rational

Split = tuple[int, int]
"""A node, and the signs to rule out first."""


def _first(signs: int) -> int:
    return next(sign for sign in (POSITIVE, NEGATIVE, ZERO) if signs & sign)


def forced(normaliser: Normaliser, background: Collection[int]) -> Split | None:
    """A split that the formulas ask for: on a disjunction, a branch, a denominator, or a factor of a product.

    Disjunctions in `background` are passed over.
    """
    frame, graph = normaliser.frame, normaliser.graph
    for clause in reversed(frame.clauses):
        if clause.node not in background:
            for part in graph.nodes[clause.node][1:]:
                if not definite(frame.structural(part).signs):
                    return part, clause.signs
    for fact in reversed(frame.waiting):
        for piece in open_pieces(frame, fact.node):
            if taken(frame.graph, normaliser.sign, piece) is None:
                test, options = branches(graph, piece)
                possible = normaliser.sign(test).signs
                return test, next(signs & possible for signs, _ in options if signs & possible)
    return None


def factor(normaliser: Normaliser) -> Split | None:
    """A split on the shortest open factor of the latest product."""
    frame, ring = normaliser.frame, normaliser.ring
    for product in reversed(frame.products):
        at = min((at for at, _ in product), key=lambda at: len(ring.terms[at]))
        signs = normaliser.plain(at).signs
        if not definite(signs):
            return ring.node(at), _first(signs)
    return None


def guess(normaliser: Normaliser, targets: Sequence[int]) -> Split | None:
    """A split that may help with `targets`: on the slope of an equation, a sign, the order of two variables that play
    the same part, or a boundary, or else halfway along a variable's range."""
    frame, ring = normaliser.frame, normaliser.ring
    variables = list(dict.fromkeys(variable for at in targets for variable in ring.degrees[at]))
    candidates = []
    for at, fact in frame.facts.items():
        if fact.signs == ZERO:
            slopes = [ring.collect(at, v)[1] for v, degree in ring.degrees[at].items() if degree == 1]
            candidates += [(part, ZERO) for slope in sorted(slopes, key=len)[:1] for part in ring.factor(slope)[1]]
    candidates += [(ring.variable(variable), NONZERO) for variable in variables]
    for x, y in combinations(variables, 2) if len(variables) <= 4 and targets else ():
        swapped = [ring.gens[{x: y, y: x}.get(variable, variable)] for variable in range(len(ring.gens))]
        if ring.polynomials[targets[0]].compose(*swapped) == ring.polynomials[targets[0]]:
            candidates.append((ring.number(ring.gens[x] - ring.gens[y])[1], NONZERO))
    if len(variables) > 1:
        candidates += [(at, ZERO) for variable in variables for at in frame.mentions.get(variable, ())]
    for at, doubt in candidates:
        signs = normaliser.plain(at).signs
        if signs & doubt == doubt and not definite(signs):
            return ring.node(at), ZERO if doubt == ZERO else _first(signs)
    if len(variables) > 3:
        return None
    cuts = [(cut, variable) for variable in variables if (cut := _cut(normaliser, variable))]
    if not cuts:
        return None
    (_, point), variable = max(cuts, key=lambda entry: entry[0][0])
    return frame.graph.sub(ring.unknowns[variable], ring.constant(point)), ANY & ~NEGATIVE


def _cut(normaliser: Normaliser, variable: int) -> tuple[Rational, Rational] | None:
    """How wide the range of a variable is, and a point inside: between two roots of its own facts, or halfway."""
    ring = normaliser.ring
    bounds = [bound for bound in normaliser.signs.bounds.of(variable) if not bound.others]
    low = max((-ring.factor(b.offset)[0] for b in bounds if b.is_lower), default=None)
    high = min((-ring.factor(b.offset)[0] for b in bounds if not b.is_lower), default=None)
    if low is not None and high is not None and low >= high:
        return None
    own = [at for at in normaliser.frame.mentions.get(variable, ()) if len(ring.degrees[at]) == 1]
    roots = line.roots(fmpq_poly([ring.factor(c)[0] for c in ring.collect(at, variable)]) for at in own)
    inside = [root for root in roots if (low is None or root[0] > low) and (high is None or root[1] < high)]
    gaps = [(a[1], b[0]) for a, b in pairwise(inside) if a[1] < b[0]]
    width = fmpq(10**9) if low is None or high is None else high - low
    return width, line.near(gaps[len(gaps) // 2] if gaps else (low, high), 0, 1)

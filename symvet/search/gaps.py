"""Takes facts for coordinates.

If a polynomial p and some facts f_i are all linear in one block of variables, Gaussian elimination gives
m p = r + sum m_i f_i, where m and the m_i are free of the block. That is Farkas's lemma with polynomial multipliers,
and p has a sign if m has one and the terms on the right share one.
"""

from __future__ import annotations

from collections import Counter
from functools import reduce

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import ANY, NONZERO, ZERO
from symvet.search.composition import Composition
from symvet.search.facts import Fact, compose
from symvet.search.ring import Ring

_MOST_FACTS = 6
_MOST_TERMS = 200


def _is_linear(ring: Ring, at: int, block: set[int]) -> bool:
    return all(sum(exponent for x, exponent in monomial if x in block) <= 1 for monomial, _ in ring.terms[at])


def in_gaps(signs: Composition, at: int) -> Fact | None:
    ring, frame = signs.ring, signs.frame
    if len(ring.terms[at]) > _MOST_TERMS:
        return None
    counts = Counter(x for monomial, _ in ring.terms[at] for x, _ in monomial)
    block: set[int] = set()
    for x in sorted(counts, key=lambda x: (counts[x], -x)):
        if _is_linear(ring, at, block | {x}):
            block.add(x)
    near = dict.fromkeys(f for x in sorted(block) for f in frame.mentions.get(x, ()) if f in signs.facts and f != at)
    facts = [f for f in near if len(ring.degrees[f]) > 1 and signs.facts[f].signs != NONZERO]
    facts = [f for f in facts if _is_linear(ring, f, block)]
    if not 1 < len(facts) <= _MOST_FACTS:
        return None

    # A row is a polynomial, followed by its multipliers on the facts and on p.
    whole = [ring.polynomials[each] for each in (*facts, at)]
    rows = [[p, *(ring.context.constant(int(i == j)) for j in range(len(whole)))] for i, p in enumerate(whole)]
    while len(rows) > 1:
        pivot = rows.pop(0)
        slopes = [(x, slope) for x in sorted(block) if not (slope := pivot[0].derivative(x)).is_zero()]
        if slopes:
            x, slope = min(slopes, key=lambda entry: len(entry[1]))
            rows = [_reduced(row, pivot, row[0].derivative(x), slope) for row in rows]
            frame.budget.spend(10 + sum(len(entry) for row in rows for entry in row))
    rest, *multipliers, own = rows[0]
    inner = frozenset(block)
    scale = signs.of(own, inner)
    if scale is None or scale.signs & ZERO:
        return None
    parts = [(-multiplier, [signs.facts[f]]) for multiplier, f in zip(multipliers, facts, strict=True)]
    total = signs.combination([*parts, (rest, [])], inner)
    found = total and compose(signs.graph, signs.graph.div(total.node, scale.node), total, scale)
    return frame.named(at, found) if found and found.signs != ANY else None


def _reduced(row: list[Polynomial], pivot: list[Polynomial], own: Polynomial, slope: Polynomial) -> list[Polynomial]:
    combined = [slope * a - own * b for a, b in zip(row, pivot, strict=True)]
    common = reduce(lambda a, b: a.gcd(b), combined)
    return [entry / common for entry in combined]

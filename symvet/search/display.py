"""Writes a polynomial as a person would: with whole coefficients, and with 1 - p wherever that is shorter."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import fmpq

from symvet.search.ring import Rational, Ring

_Form = dict[tuple[tuple[int, int, int], ...], Rational]
"""Terms, each keyed by its variables x with the powers of x and of 1 - x."""

_MOST_TERMS = 300


def readable(ring: Ring, at: int, flip: bool) -> tuple[Rational, int]:
    """A number k, and a node that is k times polynomial `at`. k is negative if `flip`."""
    graph = ring.graph
    form: _Form = {tuple((v, e, 0) for v, e in monomial): c for monomial, c in ring.terms[at]}
    complements = {}
    # Terms can merge only on a variable that does not always come with another.
    alone = {members[0] for members in ring.lumps(at).values() if len(members) == 1}
    for variable in filter(alone.__contains__, ring.degrees[at]) if len(form) <= _MOST_TERMS else ():
        complement = graph.positions.get(("sub", graph.const(1), ring.unknowns[variable]))
        if complement is not None:
            complements[variable] = complement
            form = min(form, *_respelt(form, variable, ring.degrees[at][variable]), key=len)
    scale = fmpq(math.lcm(*(int(c.q) for c in form.values())), math.gcd(*(int(c.p) for c in form.values())))
    scale = -scale if flip else scale
    terms = []
    for key, coefficient in sorted(form.items(), key=lambda item: item[1] * scale < 0):
        factors = [graph.pow(ring.unknowns[v], e) for v, e, _ in key if e]
        factors += [graph.pow(complements[v], e) for v, _, e in key if e]
        terms.append(ring.scaled(coefficient * scale, *factors))
    return scale, graph.add(*terms)


def _respelt(form: _Form, variable: int, degree: int) -> Iterator[_Form]:
    """`form` made homogeneous in x and 1 - x, and `form` in 1 - x alone."""
    for is_homogeneous in (True, False):
        result: _Form = {}
        for key, coefficient in form.items():
            power = next((e for v, e, _ in key if v == variable), 0)
            rest = [entry for entry in key if entry[0] != variable]
            count = degree - power if is_homogeneous else power
            for k in range(count + 1):
                powers = (degree - k, k) if is_homogeneous else (0, k)
                new = tuple(sorted([*rest, (variable, *powers)] if any(powers) else rest))
                sign = 1 if is_homogeneous else (-1) ** k
                result[new] = result.get(new, 0) + coefficient * math.comb(count, k) * sign
        yield {key: coefficient for key, coefficient in result.items() if coefficient}

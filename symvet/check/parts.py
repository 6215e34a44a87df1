"""Splits a step's assumptions into parts that share no unknown.

Only the part that is connected to the claim can help to prove it. Each of the others has a point of its own, unless it
contradicts itself, and points for separate parts make a point for all.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from symvet.document.derivatives import origin
from symvet.document.events import Both, Event, Outcome, Probability, Run
from symvet.document.formulas import Formula
from symvet.document.structure import Context
from symvet.document.terms import Definition, Element, Opaque, Term, Var
from symvet.document.tree import Node, walk
from symvet.document.unknowns import Cell, Unknown
from symvet.kernel.numbers import Real
from symvet.results.evidence import Point

_MOST_CELLS = 256  # of a point that is put together


@lru_cache(maxsize=65_536)
def names_in(root: Node) -> frozenset[str]:
    """The unknowns, families, events, functions and definitions that `root` speaks of."""
    found = set()
    for node in walk(root):
        match node:
            case Var(name, kind) if kind != "index":
                found.add(name)
            case Opaque(name):
                found |= {name, origin(node)[0]}
            case Element(name) | Outcome(name) | Run(name) | Definition(name):
                found.add(name)
    return frozenset(found)


def split(claim: Formula, context: Context) -> tuple[Context, list[Context]]:
    """The claim's own part, which has all that concerns the network, and the others."""
    network, left = context.network, list(context.assumptions)

    def connected(names: frozenset[str]) -> Context:
        count = -1
        while count != len(names):
            count = len(names)
            names = names.union(*(own for found in left if (own := names_in(found.formula)) & names))
        part = tuple(found for found in left if names_in(found.formula) & names)
        left[:] = (found for found in left if not names_in(found.formula) & names)
        return context if len(part) == len(context.assumptions) else replace(context, assumptions=part)

    names = names_in(claim)
    if network is not None:
        ends = (end for items in network.items for end in (items.first, items.last))
        names = names.union(network.parents, (items.name for items in network.items))
        names = names.union(*map(names_in, (*network.values.values(), *ends)))
    own, others = connected(names), []
    while left:
        names = names_in(left[0].formula)
        part = connected(names) if names else replace(context, assumptions=(left.pop(0),))
        others.append(replace(part, network=None, regular=context.regular and network is None))
    return own, others


def joined(point: Point, others: Iterable[Point]) -> Point:
    """Events of different parts are made independent. A part that would bring too many cells is left out."""
    for other in others:
        cells, more = ([u for u in own.values if isinstance(u, Cell)] for own in (point, other))
        values: dict[Unknown, Real] = {**point.values, **other.values}
        terms: dict[Unknown, Term] = {**point.terms, **other.terms}
        if cells and more:
            weights = [values[cell] for cell in (*cells, *more)]
            if len(cells) * len(more) > _MOST_CELLS or not all(isinstance(weight, Fraction) for weight in weights):
                continue
            for one, two in itertools.product(cells, more):
                pairs = zip((*one.outcomes, *two.outcomes), (*_events(terms[one]), *_events(terms[two])), strict=True)
                outcomes, events = zip(*sorted(pairs, key=lambda pair: _rank(*pair[0][0])), strict=True)
                values[Cell(outcomes)] = values[one] * values[two]  # type: ignore[operator]
                terms[Cell(outcomes)] = Probability(Both(events))
            for cell in (*cells, *more):
                del values[cell], terms[cell]
        point = Point({**point.sizes, **other.sizes}, values, terms, point.functions)
    return point


def _events(cell: Term) -> tuple[Event, ...]:
    assert isinstance(cell, Probability)
    return cell.event.parts if isinstance(cell.event, Both) else (cell.event,)


def _rank(name: str, index: int | None) -> tuple[str, bool, int]:
    return name, index is not None, index or 0

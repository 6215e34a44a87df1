"""Probabilities with no network: one weight w for each cell, with P(a) = w(a)/w(all) and P(a|b) = w(a,b)/w(b).

A set of cells is an integer with a bit for each.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from functools import cached_property, reduce

from symvet.document.errors import InputError
from symvet.document.events import Probability
from symvet.document.terms import term
from symvet.document.unknowns import Cell, Site
from symvet.kernel.graph import NONNEGATIVE, POSITIVE
from symvet.lower import rules
from symvet.lower.algebra import Algebra
from symvet.lower.events import CERTAIN, Place, Proposition, Stretch, Takes, outcome, together
from symvet.lower.limits import MAX_EVENTS
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Affine, Position


def in_order(sites: Mapping[Site, str]) -> list[Site]:
    if len(sites) > MAX_EVENTS:
        raise InputError(f"with no network a step may have {MAX_EVENTS} events at most: give a network for more")
    return sorted(sites, key=lambda site: (site[0], site[1] is not None, site[1]))


class Census:
    """Stands in for a distribution while the events of a step are listed, each with its printed name."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.sites: dict[Site, str] = {}
        self.known: dict[object, int] = {}

    def arity(self, place: Place, latex: str) -> Position:
        name, index = place
        if isinstance(index, Affine):
            raise OutOfScope(f"with no network, the events {name} need indices that are numbers")
        self.sites.setdefault((name, index), latex)
        in_order(self.sites)
        return 2

    def spare(self, event: Proposition, given: Proposition, constant: int) -> None:
        """Nothing is set yet."""

    def conditional(self, event: Proposition, given: Proposition) -> tuple[int, int | None]:
        return self.algebra.graph.var(""), None


class Joint(Census):
    def __init__(self, algebra: Algebra, sites: Mapping[Site, str], regular: bool) -> None:
        super().__init__(algebra)
        self.sites = dict(sites)
        self.regular = regular
        self.order = in_order(sites)
        self.everything = self.possible = (1 << 2 ** len(sites)) - 1
        self._occurs: dict[Place, int] = {}
        for at, site in enumerate(reversed(self.order)):
            self._occurs[site] = self.everything // ((1 << 2**at) + 1)

    def spare(self, event: Proposition, given: Proposition, constant: int) -> None:
        """An assumption sets P(event | given) to `constant`."""
        cells = self._cells(event)
        self.possible &= ~(self._cells(given) & (~cells if constant else cells))

    def conditional(self, event: Proposition, given: Proposition) -> tuple[int, int | None]:
        self.algebra.use(rules.JOINT)
        cells = self._cells(given)
        whole = self._weight(cells)
        return self.algebra.graph.div(
            self._weight(cells & self._cells(event)), whole
        ), None if given == CERTAIN else whole

    def _cells(self, event: Proposition) -> int:
        if isinstance(event, Stretch):
            raise OutOfScope(f"with no network, a run of {event.name} needs a length that is a number")
        if isinstance(event, Takes):
            occurs = self._occurs[event.place]
            ends = {end for interval in event.values for end in interval}
            return (occurs if 1 in ends else 0) | (self.everything ^ occurs if 2 in ends else 0)
        parts = map(self._cells, event.parts)
        return reduce(int.__and__, parts, self.everything) if event.is_all else reduce(int.__or__, parts, 0)

    def _weight(self, cells: int) -> int:
        if cells not in self.known:
            self.known[cells] = self.algebra.graph.add(*(at for bit, at in self._weights.items() if cells >> bit & 1))
        return self.known[cells]

    @cached_property
    def _weights(self) -> dict[int, int]:
        algebra, found = self.algebra, {}
        if not self.order:
            return {0: algebra.one}
        choices = []
        for site in self.order:
            index = None if site[1] is None else term(site[1])
            events = ((occurs, outcome(site[0], index, occurs, self.sites[site])) for occurs in (True, False))
            choices.append([((site, occurs), event, str(event)) for occurs, event in events])
        signs, name = (POSITIVE, rules.REGULAR) if self.regular else (NONNEGATIVE, rules.PROBABILITY)
        for bit, choice in enumerate(itertools.product(*choices)):
            if self.possible >> bit & 1:
                outcomes, parts, names = zip(*choice, strict=True)
                cell, meaning = Cell(outcomes), Probability(together(list(parts)), None, "P")
                at = found[bit] = algebra.variable(bit, meaning, name=f"P({','.join(names)})")
                algebra.unknowns[at] = cell
                algebra.declare(at, signs, name)
        total = algebra.graph.add(*found.values())
        algebra.facts.setdefault(algebra.one, []).append(
            (rules.PROBABILITY, algebra.graph.node("rel", total, POSITIVE))
        )
        return found

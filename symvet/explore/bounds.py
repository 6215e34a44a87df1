"""Regularity spelled out: that each table entry, or each cell of the joint distribution, is above 0 and below 1.

Up to 128 bounds are taken one by one, to see which open ranges can be closed.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from symvet.document.events import Both, Complement, Event, Outcome, Probability
from symvet.document.formulas import ForAll, Formula, Relation
from symvet.document.network import Network
from symvet.document.structure import Context
from symvet.document.terms import Number, Term, Var
from symvet.document.tree import walk
from symvet.document.unknowns import Cell
from symvet.evaluate import unknowns
from symvet.results.evidence import Point
from symvet.tidy.comparisons import ONE, ZERO

_MOST_BOUNDS = 128


def bounds(claim: Formula, context: Context, witness: Point) -> list[Formula]:
    """Empty if there are too many, or if their number depends on a size in a way that `for` does not cover."""
    network = context.network
    if network is None:
        cells = {} if witness.sizes else unknowns(claim, context, {})
        found: Iterator[Formula] = (t > ZERO for cell, t in cells.items() if isinstance(cell, Cell) and cell.outcomes)
    elif all(isinstance(count, Number) for count in network.values.values()):
        nodes = walk(claim, *(assumption.formula for assumption in context.assumptions))
        taken = {node.name for node in nodes if isinstance(node, Var) and node.kind != "index"} | set(network.parents)
        name = next(name for count in itertools.count() if (name := "k" + "'" * count) not in taken)
        found = _of_network(network, Var(name, "index"))
    else:
        return []
    listed = list(itertools.islice(found, _MOST_BOUNDS + 1))
    return listed if len(listed) <= _MOST_BOUNDS else []


def is_upper_for_a_leaf(bound: Formula, context: Context) -> bool:
    """Whether `bound` says that an entry of a node with no children is below 1."""
    network = context.network
    match bound.body if isinstance(bound, ForAll) else bound:
        case Relation(Probability(Outcome(name)), "<") if network is not None:
            return all(name not in above for above in (*network.parents.values(), *(i.parents for i in network.items)))
    return False


def _values(network: Network, event: Outcome) -> list[Event]:
    count = int(str(network.arity(event.name)))
    return [event, Complement(event)] if count == 2 else [event**value for value in range(1, count + 1)]


def _of_network(network: Network, index: Var) -> Iterator[Formula]:
    def entries(event: Event, parents: tuple[Outcome, ...]) -> Iterator[Term]:
        for given in itertools.product(*(_values(network, parent) for parent in parents)):
            yield Probability(event, Both(given) if given[1:] else given[0] if given else None)

    def both_ends(event: Outcome, parents: tuple[Outcome, ...]) -> Iterator[Relation]:
        return (bound for entry in entries(event, parents) for bound in (entry > ZERO, entry < ONE))

    for name, above in network.parents.items():
        parents = tuple(map(network.event, above))
        if len(values := _values(network, network.event(name))) == 2:
            yield from both_ends(network.event(name), parents)
        else:
            yield from (entry > ZERO for value in values for entry in entries(value, parents))
    for items in network.items:
        each = both_ends(network.family(items.name)[index], network.above(items, index))
        yield from (ForAll(index, items.first, items.last, bound) for bound in each)

"""Orders of the events in which the chain rule makes many of a step's probabilities into bare unknowns."""

from __future__ import annotations

from itertools import permutations

from symvet.document.events import Outcome, Probability
from symvet.document.formulas import Formula
from symvet.document.structure import Context
from symvet.document.tree import Node, walk
from symvet.document.unknowns import Site

_MOST_EVENTS = 5
_MOST_ORDERS = 3


def _names(node: Node | None) -> frozenset[str]:
    return frozenset(part.name for part in walk(node) if isinstance(part, Outcome)) if node is not None else frozenset()


def has_cells(context: Context) -> bool:
    """Whether the unknown is a regular joint distribution."""
    return context.network is None and context.regular


def promising_orders(claim: Formula, context: Context) -> list[tuple[Site, ...]]:
    """The best first. There are none unless the unknown is a regular joint distribution over a few plain events."""
    nodes = list(walk(claim, *(assumption.formula for assumption in context.assumptions)))
    events = [node for node in nodes if isinstance(node, Outcome)]
    names = sorted({event.name for event in events})
    is_plain = all(event.index is None for event in events)
    if not has_cells(context) or not is_plain or not 1 < len(names) <= _MOST_EVENTS:
        return []
    pairs = [(_names(node.event), _names(node.given)) for node in nodes if isinstance(node, Probability)]

    def cost(order: tuple[str, ...]) -> int:
        """How many events are summed out, with more for each probability that needs Bayes' theorem."""
        total = 0
        for event, given in pairs:
            places = [order.index(name) for name in event | given]
            total += max(places, default=-1) + 1 - len(places)
            total += 0 if given == frozenset(order[: len(given)]) else 3
        return total

    return [tuple((name, None) for name in order) for order in sorted(permutations(names), key=cost)[:_MOST_ORDERS]]

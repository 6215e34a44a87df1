"""Independence in product form, which needs no positive probability: P(a, b, h) P(h) = P(a, h) P(b, h)."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from symvet.document.events import Both, Event, Probability
from symvet.document.formulas import Formula, Relation, conjunction
from symvet.document.terms import product


@dataclass(frozen=True)
class Independence:
    """`events` are mutually independent, given that all of `given` occur."""

    events: tuple[Event, ...]
    given: tuple[Event, ...] = ()

    @property
    def formula(self) -> Formula:
        """One equation for each two or more of the events."""
        given = self.given
        return conjunction(
            Relation(
                product([_probability(*chosen, *given), *(_probability(*given) for _ in chosen[1:] if given)]),
                "=",
                product(_probability(event, *given) for event in chosen),
            )
            for count in range(2, len(self.events) + 1)
            for chosen in itertools.combinations(self.events, count)
        )


def _probability(*parts: Event) -> Probability:
    return Probability(Both(parts) if len(parts) > 1 else parts[0])

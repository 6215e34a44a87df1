"""The independence that would close a gap. Papers state those in words, which only the author can vouch for."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symvet.argument.inference import Prover, holds, with_premises
from symvet.argument.names import is_rational
from symvet.argument.premises import Premise
from symvet.argument.sketch import Sketch
from symvet.document.events import Complement, Event, Outcome
from symvet.document.formulas import Formula, formula
from symvet.document.independence import Independence
from symvet.document.network import Network
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.document.tree import walk
from symvet.run.jobs import MODERATE

MOST_EVENTS = 5
_MOST_PROOFS = 4  # that fail


def independences(step: Step, premises: Sequence[Premise], prover: Prover) -> tuple[Independence, ...]:
    """The simplest with which the step was proved, if there is no network."""
    claim = formula(step.claim)
    step = with_premises(step, [premise for premise in premises if premise.is_sure])[0]

    proofs = _MOST_PROOFS

    def closes(chosen: Sequence[Independence]) -> bool:
        nonlocal proofs
        added = (Assumption(f"independence {at}", found.formula) for at, found in enumerate(chosen))
        context = replace(step.context, assumptions=(*step.context.assumptions, *added))
        if not proofs or Sketch.of(context).holds(claim) is False:
            return False
        is_proved = holds(prover.check(replace(step, context=context), MODERATE))
        proofs -= not is_proved
        return is_proved

    for chosen in _candidates(claim) if _may_be_closed(claim, step.context) else ():
        if closes(chosen):
            proofs = _MOST_PROOFS
            for part in chosen[::-1]:
                rest = tuple(found for found in chosen if found is not part)
                chosen = rest if rest and closes(rest) else chosen
            return chosen
    return ()


def _may_be_closed(claim: Formula, context: Context) -> bool:
    """Each independence holds where all the events are independent, so the claim must hold there."""
    outcomes = [node for node in walk(claim, *(a.formula for a in context.assumptions)) if isinstance(node, Outcome)]
    if (
        context.network is not None
        or not outcomes
        or not is_rational(claim)
        or any(o.index is not None for o in outcomes)
    ):
        return False
    apart = Network(", ".join(dict.fromkeys(outcome.name for outcome in outcomes)))
    return Sketch.of(replace(context, network=apart)).holds(claim) is not False


def _candidates(claim: Formula) -> Iterator[tuple[Independence, ...]]:
    """Some of the claim's events as independent, given each value of some others. Simpler ones come first."""
    outcomes = (node for node in walk(claim) if isinstance(node, Outcome) and node.index is None)
    events = list(dict.fromkeys(Outcome(node.name, latex=node.latex) for node in outcomes))
    if len(events) > MOST_EVENTS:
        return
    for count in range(2, len(events) + 1):
        for conditions in range(min(len(events) - count, 2) + 1):
            for chosen in itertools.combinations(events, count):
                for given in itertools.combinations([event for event in events if event not in chosen], conditions):
                    values: list[tuple[Event, ...]] = [(event, Complement(event)) for event in given]
                    yield tuple(Independence(chosen, case) for case in itertools.product(*values))

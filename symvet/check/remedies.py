"""Finds what a failed step of a manuscript lacks: a relation stated earlier, an independence, or being defined.

Papers state hypotheses with the same sign as results, and independences in prose. Each candidate is added to the
step's assumptions, and is a remedy only if the step is then proved, in every reading and not vacuously. The verdict
stays as it was, since only the author can say that the candidate is meant.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symvet.check.readings import in_every_reading
from symvet.check.step import check_step
from symvet.document.errors import InputError, Place
from symvet.document.events import Complement, Event, Outcome, Probability, Run
from symvet.document.formulas import Formula, Relation, formula
from symvet.document.independence import Independence
from symvet.document.reading import Premise, Reading
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Chain
from symvet.document.terms import Element, Use, Var
from symvet.document.tree import Node, walk
from symvet.results.remedy import Remedy
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import MODERATE

MOST_PREMISES = 8
MOST_EVENTS = 5
MOST_REMEMBERED = 3
MOST_IN_VAIN = 30
"""Once this many searches have failed, only the remedies already found are tried."""


def remedied(results: Sequence[Result], slips: Collection[str], reading: Reading, timeout: float) -> list[Result]:
    """`results`, in the paper's order, each with its remedy if one is found within `timeout`.

    `slips` are the ids of the links beside a false line whose neighbours agree. Those lack nothing.
    """
    search = _Search(reading, {result.step.place: result for result in results}, slips, max(timeout / 5, 1))
    found = []
    for result in results:
        if result.verdict in (Verdict.REFUTED, Verdict.CONDITIONAL) and result.step.id not in slips:
            result = replace(result, remedy=search.remedy(result, time.monotonic() + timeout))
            search.results[result.step.place] = result
        search.seen |= _unknowns(result.step.claim) if isinstance(result.step.claim, Formula) else frozenset()
        found.append(result)
    return found


@dataclass
class _Search:
    reading: Reading
    results: dict[Place, Result]
    slips: Collection[str]
    longest_try: float
    recent: list[Remedy] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    in_vain: int = 0
    deadline: float = 0.0

    def remedy(self, result: Result, deadline: float) -> Remedy | None:
        step, self.deadline = result.step, deadline
        blank = Remedy(in_model=self.reading.has_model)
        if result.verdict == Verdict.CONDITIONAL:
            return self._defined(step, blank, result.needs)
        for candidate in self._candidates(step):
            if found := self._completed(step, replace(candidate, in_model=blank.in_model)):
                found = self._trimmed(step, found)
                cause = Remedy(found.premises, found.independences)
                self.recent = [cause, *(other for other in self.recent if other != cause)][:MOST_REMEMBERED]
                return found
        self.in_vain += 1
        own = tuple(premise for premise in self.reading.premises if premise.place == step.place)
        stipulation = replace(blank, premises=own, is_own=True)
        return stipulation if own and self._stipulates(step) and self._proves(step, stipulation) else None

    def _stipulates(self, step: Step) -> bool:
        """Whether `step` gives a value or a bound to a new name, gives a lone unknown a number, or compares two."""
        if step.is_statement or not isinstance(step.claim, Relation):
            return False
        sides = step.claim.left, step.claim.right
        if step.claim.operator != "=" and all(isinstance(side, Var | Element | Probability) for side in sides):
            return True
        known = self.seen | _unknowns(*(assumption.formula for assumption in step.context.assumptions))
        for name, body in (sides, sides[::-1]):
            if isinstance(name, Var | Element) and _unknowns(name).isdisjoint(known | _unknowns(body)):
                return True
            if isinstance(name, Var | Element | Probability | Use) and not _unknowns(body):
                return True
        return False

    def _earlier(self, step: Step, unknowns: frozenset[str]) -> list[Premise]:
        """The latest open premises that share an unknown with the step, or with one that does, the latest first."""
        premises = self.reading.premises_for(step.place)[::-1]
        for _ in range(2):
            bearing = (p for p in premises if _unknowns(p.formula) & unknowns and self._is_open(p, step))
            found = list(itertools.islice(bearing, MOST_PREMISES))
            unknowns = unknowns | _unknowns(*(premise.formula for premise in found))
        return found

    def _unclaimed(self, premises: list[Premise]) -> tuple[Premise, ...]:
        """Those of `premises` that stand in prose or are supposed, in the paper's order."""
        return tuple(p for p in premises[::-1] if p.place not in self.results or self.results[p.place].step.assumed)

    def _candidates(self, step: Step) -> Iterator[Remedy]:
        """What served the steps before comes first, so that one cause is found for all of them."""
        unknowns = _unknowns(formula(step.claim))
        earlier = self._earlier(step, unknowns)
        known = [
            old
            for old in self.recent
            if all(premise in earlier for premise in old.premises)
            if all(_unknowns(*found.events) & unknowns for found in old.independences)
        ]
        if self.in_vain >= MOST_IN_VAIN:
            yield from known
            return
        latest = (tuple(earlier[:count][::-1]) for count in range(2, len(earlier) + 1))
        groups = [*((premise,) for premise in earlier), self._unclaimed(earlier), *latest]
        yield from dict.fromkeys((*known, *(Remedy(group) for group in groups if group)))
        if step.context.network is None:
            yield from (Remedy(independences=found) for found in _independences(formula(step.claim)))

    def _is_open(self, premise: Premise, step: Step) -> bool:
        """Whether `premise` may be a hypothesis: it is neither proved, nor assumed already, nor part of this chain."""
        if any(assumption.formula == premise.formula for assumption in step.context.assumptions):
            return False
        own = self.results.get(premise.place)
        if own is None:
            return True
        if own.step.is_statement or own.step.id in self.slips or _start(own.step) is _start(step):
            return False
        is_root = own.remedy is None or own.remedy.is_own
        return own.verdict == Verdict.ASSUMED or (own.verdict == Verdict.REFUTED and is_root)

    def _tried(self, step: Step, remedy: Remedy) -> Result | None:
        added = (*(p.formula for p in remedy.premises), *(i.formula for i in remedy.independences), *remedy.needs)
        assumptions = (*step.context.assumptions, *(Assumption(f"remedy {at}", f) for at, f in enumerate(added)))
        context = replace(step.context, assumptions=assumptions, regular=step.context.regular or remedy.regular)
        left = min(self.deadline - time.monotonic(), self.longest_try)
        if left <= 0:
            return None
        try:
            return in_every_reading(
                [replace(step, context=context)], lambda own: [check_step(s, left, stages=MODERATE) for s in own]
            )[0]
        except InputError:  # the premise was written under another network
            return None

    def _proves(self, step: Step, remedy: Remedy) -> bool:
        found = self._tried(step, remedy)
        return found is not None and found.verdict == Verdict.PROVED

    def _completed(self, step: Step, remedy: Remedy) -> Remedy | None:
        found = self._tried(step, remedy)
        if found is not None and found.verdict == Verdict.CONDITIONAL:
            return self._defined(step, remedy, found.needs)
        return remedy if found is not None and found.verdict == Verdict.PROVED else None

    def _defined(self, step: Step, remedy: Remedy, needs: tuple[Formula, ...]) -> Remedy | None:
        """`remedy`, with what makes the step defined: if possible, what the paper says in prose."""
        stated = self._unclaimed(self._earlier(step, _unknowns(*needs)))
        fuller = replace(remedy, premises=tuple(dict.fromkeys((*stated, *remedy.premises))))
        if stated and self._proves(step, fuller):
            return self._trimmed(step, fuller)
        candidates = [replace(remedy, needs=needs)]
        if not step.context.regular and any(isinstance(node, Probability) for node in walk(*needs)):
            candidates.insert(0, replace(remedy, regular=True))
        return next((candidate for candidate in candidates if self._proves(step, candidate)), None)

    def _trimmed(self, step: Step, remedy: Remedy) -> Remedy:
        """`remedy` without the premises and independences that the step can do without."""
        for part in (*remedy.premises, *remedy.independences[::-1]):
            premises = tuple(premise for premise in remedy.premises if premise is not part)
            independences = tuple(found for found in remedy.independences if found is not part)
            fewer = replace(remedy, premises=premises, independences=independences)
            if (premises or independences) and self._proves(step, fewer):
                remedy = fewer
        return remedy


def _start(step: Step) -> object:
    """The claim, or the first display of the chain, in which `step` stands."""
    block = step.block
    while isinstance(block, Chain) and block.resumes is not None:
        block = block.resumes
    return block


@lru_cache(maxsize=4096)
def _unknowns(*roots: Node) -> frozenset[str]:
    nodes = list(walk(*roots))
    named = {n.name for n in nodes if isinstance(n, Outcome | Run) or (isinstance(n, Var) and n.kind != "index")}
    return frozenset(named | {node.family for node in nodes if isinstance(node, Element)})


def _independences(claim: Formula) -> Iterator[tuple[Independence, ...]]:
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

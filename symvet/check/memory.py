"""Results kept from one reading of a paper to the next.

A verdict depends on the claim, the network and the formulas assumed. It does not depend on where they stand, nor on the
line and equation numbers in the names of assumptions. So a step that has only moved is not checked again.

With `--watch`, a step is rechecked if its claim, definitions, network, assumptions or premises have changed, and not if
it has only moved. A result is kept for ten passes after its step has gone, so undoing an edit costs nothing. A step
that ran out of time, or whose worker died, is tried again in every pass.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from symvet.document.formulas import Formula
from symvet.document.structure import Context, Unread
from symvet.results.result import Result
from symvet.results.verdict import Verdict

Question: TypeAlias = tuple[Formula | Unread, Context, str]

PASSES_KEPT = 10
"""How many passes a result outlives its step, so that undoing an edit costs nothing."""


@dataclass
class _Entry:
    question: Question
    result: Result
    last_used: int


class LastingMemory(MutableMapping[Question, Result]):
    """A memory for `check_document`, over many passes. Call `finish` after each pass that ran to its end."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._passes = 0
        self._checked: set[tuple[str, str]] = set()

    def finish(self) -> int:
        """Forgets what has long been out of use, and says how many steps were checked since the last call."""
        self._passes += 1
        oldest = self._passes - PASSES_KEPT
        self._entries = {key: entry for key, entry in self._entries.items() if entry.last_used >= oldest}
        count, self._checked = len(self._checked), set()
        return count

    def __getitem__(self, question: Question) -> Result:
        entry = self._entries[_essence(question)]
        entry.last_used = self._passes
        pairs = zip(entry.question[1].assumptions, question[1].assumptions, strict=True)
        names = {old.name: new.name for old, new in pairs if old.name != new.name}
        if any(name in entry.result.reason for name in names):  # its words would point at the wrong line
            raise KeyError(question)
        return _renamed(entry.result, names) if names else entry.result

    def __setitem__(self, question: Question, result: Result) -> None:
        self._entries[_essence(question)] = _Entry(question, result, self._passes)
        if result.verdict not in (Verdict.UNREAD, Verdict.ASSUMED):
            self._checked.add((result.step.place.file, result.step.id))

    def __delitem__(self, question: Question) -> None:
        del self._entries[_essence(question)]

    def __iter__(self) -> Iterator[Question]:
        return (entry.question for entry in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)


def _essence(question: Question) -> Hashable:
    """Networks that differ only in their printed names are equal, but their counterexamples are printed differently."""
    claim, context, assumed = question
    first: dict[str, int] = {}
    assumptions = tuple(
        (re.sub(r"\d+", "0", assumption.name), first.setdefault(assumption.name, at), assumption.formula)
        for at, assumption in enumerate(context.assumptions)
    )
    printed = frozenset(context.network.latex.items()) if context.network else None
    return claim, replace(context, assumptions=()), assumptions, printed, assumed


def _renamed(result: Result, names: Mapping[str, str]) -> Result:
    def renamed(old: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names.get(name, name) for name in old)

    factorisations = tuple(
        replace(found, factors=tuple(replace(factor, because=renamed(factor.because)) for factor in found.factors))
        for found in result.factorisations
    )
    discharges = []
    for discharge in result.discharges:
        hypotheses = tuple(replace(h, name=names.get(h.name, h.name)) for h in discharge.obligation.hypotheses)
        discharges.append(replace(discharge, obligation=replace(discharge.obligation, hypotheses=hypotheses)))
    return replace(result, uses=renamed(result.uses), factorisations=factorisations, discharges=tuple(discharges))

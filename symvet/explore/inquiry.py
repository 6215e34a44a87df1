"""The checks and the algebra of one exploration, under one budget and on all cores."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias, TypeVar

from symvet.check.step import check_step
from symvet.check.trial import Met, Question, Trial
from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.evaluate import Truth
from symvet.results.exploration import Failure
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run import pool, workers
from symvet.run.jobs import CHEAP, EVERYTHING, MODERATE, Job, Proved, Stage
from symvet.tidy.coinage import Coinage

T = TypeVar("T")
U = TypeVar("U")

Progress: TypeAlias = Callable[[str, int, int], None]
"""Hears what is being done, how many of its parts are finished, and how many there are."""

# A check that only tries something out stops after the stages whose work is bounded, or at half the timeout.
_GUESS = 0.5
_BOUNDED: tuple[Stage, ...] = (*MODERATE, "z3")


def assuming(context: Context, *formulas: Formula) -> Context:
    names = {assumption.name for assumption in context.assumptions}
    added = (Assumption(str(formula), formula) for formula in dict.fromkeys(formulas) if str(formula) not in names)
    return replace(context, assumptions=(*context.assumptions, *added))


def is_proved(result: Result) -> bool:
    return result.verdict == Verdict.PROVED


class Inquiry:
    """`timeout` is for each check and `budget` for them all. `ran_out` says that the budget cut something short."""

    def __init__(self, timeout: float, budget: float, jobs: int | None, progress: Progress | None = None) -> None:
        if not (timeout > 0 and budget > 0):
            raise InputError("the timeout and the budget must be positive numbers of seconds")
        workers.warm(jobs)
        self.timeout, self.jobs, self.progress = timeout, workers.threads(jobs), progress
        self.deadline = time.monotonic() + budget
        self.ran_out = False
        self.coinage = Coinage()
        self._memory: dict[tuple[Formula, Context], Result] = {}
        self._is_first = True  # a later claim is of our own making, so one past a limit is no fault of the input

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    @contextmanager
    def sharing(self, share: float) -> Iterator[None]:
        """What is done inside takes at most this share of the time left, so that later stages get their turn."""
        whole = self.deadline
        if not pool.is_within():
            self.deadline -= max(self.left, 0) * (1 - share)
        try:
            yield
        finally:
            self.deadline = whole

    def until(self) -> float:
        """The deadline of a piece of algebra that starts now."""
        return time.monotonic() + min(self.timeout, self.left / 2)

    def check(self, claim: Formula, context: Context, guess: bool = False, lemmas: Iterable[Formula] = ()) -> Result:
        """`lemmas` must have been proved in `context`."""
        if (claim, context) in self._memory:
            return self._memory[claim, context]
        step = Step("claim", "", claim, context, Place(), is_statement=True)
        seconds = min(self.timeout * (_GUESS if guess else 1), self.left)
        if seconds <= 0:
            result = Result(step, Verdict.UNDECIDED, reason="the budget ran out")
        else:
            known = [Assumption(str(lemma), lemma) for lemma in lemmas]
            try:
                result = check_step(step, seconds, lemmas=known, stages=_BOUNDED if guess else EVERYTHING)
            except InputError as limit:
                if self._is_first:
                    raise
                result = Result(step, Verdict.UNDECIDED, reason=limit.message)
        self._is_first = False
        if result.verdict != Verdict.UNDECIDED and not result.was_cut_short:
            self._memory[claim, context] = result
        elif self.left <= 0:
            self.ran_out = True
        return result

    def _trial(self, claim: Formula, context: Context) -> Trial:
        return Trial(claim, context, time.monotonic() + min(self.timeout, self.left))

    def is_easy(self, claim: Formula, context: Context) -> bool:
        """Whether the first stage of the search finds a proof. No counterexample is sought."""
        trial = self._trial(claim, context)
        try:
            cases = trial.cases
        except InputError:  # a guess may name a member that some size lacks
            return False
        answers = (workers.run(Job(case.obligation, CHEAP), trial.deadline) for case in cases)
        return bool(cases) and all(any(isinstance(message, Proved) for message in found) for found in answers)

    def settle(self, claim: Formula, context: Context, guess: bool = True) -> Result | Failure | None:
        """A proof, or a point where the claim is false or undefined. Such a point ends the search."""
        found = self._trial(claim, context).answer(Question.WHOLE, CHEAP)
        if isinstance(found, Met):
            is_undefined = found.truth is Truth.UNDEFINED
            return Failure(found.point, is_undefined, None if is_undefined else found.evaluation.sides(claim))
        result = self.check(claim, context, guess and found is None)
        if result.counterexample is not None:
            return Failure(result.counterexample, result.verdict == Verdict.CONDITIONAL, result.sides)
        return result if is_proved(result) else None

    def call(self, function: Callable[..., T], *arguments: object) -> T | None:
        """What `function` returns in a worker, or None if time or memory runs out."""
        is_short = self.left / 2 < self.timeout
        found = workers.call(function, arguments, self.until())
        self.ran_out |= found is None and is_short
        return found

    def map(self, doing: str, function: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """`function` of each item, in parallel unless this is already one of several threads."""
        given = list(items)
        self.tell(doing, 0, len(given))
        return pool.map(function, given, self.jobs, lambda done: self.tell(doing, done, len(given)))

    def tell(self, doing: str, done: int = 0, total: int = 1) -> None:
        if self.progress and not pool.is_within():
            self.progress(doing, done, total)

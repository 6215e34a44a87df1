"""Where a proof is written: its context, the results before it, and the checker to which each line is put."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from symvet.check.step import check_step
from symvet.document.errors import InputError, Place
from symvet.document.events import Event
from symvet.document.formulas import ForAll, Formula, Operator, Relation
from symvet.document.latex import latex
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Chain, Claim, Context, Line, Link
from symvet.document.terms import Bind, Definition, Term, Use, Var, bare
from symvet.document.tree import walk
from symvet.results.proof import Earlier
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import CHEAP, EVERYTHING, MODERATE, Stage

T = TypeVar("T")

_MOST_CHECKS = 1_000  # for one claim. They are counted, so that its proof does not depend on the machine
_MOST_TIMEOUTS = 12  # the clock only ends the search


class Stuck(Exception):
    """This way leads to no proof: a line of it fails, or its terms grow too large."""


@dataclass
class Checker:
    """Remembers each verdict, and whatever else has been worked out for one claim."""

    timeout: float
    left: int = _MOST_CHECKS
    start: float = field(default_factory=time.monotonic)
    results: dict[tuple[Formula, Context], tuple[Result | None, int]] = field(default_factory=dict)
    notes: dict[Hashable, Any] = field(default_factory=dict)

    def proof(self, claim: Formula, context: Context, stages: tuple[Stage, ...]) -> Result | None:
        """The result, if it is that `claim` is proved. A failure stands until more stages are asked for."""
        found, tried = self.results.get((claim, context), (None, 0))
        if found is None and tried < len(stages):
            is_late = time.monotonic() > self.start + _MOST_TIMEOUTS * self.timeout
            if stages != EVERYTHING and (self.left <= 0 or is_late):
                raise Stuck
            self.left -= 1
            step = Step("line", "", claim, context, Place())
            try:
                result = check_step(step, self.timeout, stages=stages, for_witness=CHEAP)
            except InputError:
                result = Result(step, Verdict.UNREAD)
            found = result if result.verdict == Verdict.PROVED else None
            self.results[claim, context] = found, len(stages if result.verdict == Verdict.UNDECIDED else EVERYTHING)
        return found


@dataclass(frozen=True)
class Known:
    """A claim of an earlier theorem."""

    claim: Formula
    context: Context
    source: Earlier


@dataclass(frozen=True)
class Range:
    index: Var
    first: Term
    last: Term


@dataclass(frozen=True, eq=False)
class Desk:
    """words     the author's own terms, which are preferred to any others of the same value
    taken     how her names are spelt, so that a coined one is new
    lines     the premises in the context that are earlier lines of a manuscript, and no assumptions
    ranges    each line is claimed for every value of these indices
    order     with no network: the events in the order of the chain rule, or none if cells are used
    depth     how many cases and side arguments are open
    has_gaps  a step may be left to the machine
    """

    context: Context
    checker: Checker
    earlier: tuple[Known, ...] = ()
    words: tuple[Term, ...] = ()
    taken: frozenset[str] = frozenset()
    lines: tuple[Assumption, ...] = ()
    ranges: tuple[Range, ...] = ()
    order: tuple[Event, ...] = ()
    depth: int = 0
    has_gaps: bool = False
    coined: dict[Term, Use] = field(default_factory=dict)

    def noted(self, key: Hashable, work: Callable[[], T], meanwhile: T | None = None) -> T:
        """`work()`, done once for this context. Work that leads back to itself gets `meanwhile`."""
        notes, whole = self.checker.notes, (key, self.context, self.ranges, self.order, self.words, self.earlier)
        if whole not in notes:
            notes[whole] = meanwhile
            try:
                notes[whole] = work()
            except Stuck:
                del notes[whole]
                raise
        return cast(T, notes[whole])

    def closed(self, formula: Formula) -> Formula:
        for found in reversed(self.ranges):
            if found.index in formula.free_symbols:
                formula = ForAll(found.index, found.first, found.last, formula)
        return formula

    def is_in_range(self, written: Term) -> bool:
        """Whether a line can be claimed of it here: it has no index but those of the ranges."""
        indices = {name for name in written.free_symbols if isinstance(name, Var) and name.kind == "index"}
        return indices <= {found.index for found in self.ranges}

    def proof(self, formula: Formula, stages: tuple[Stage, ...] = MODERATE) -> Result | None:
        return self.checker.proof(self.closed(formula), self.context, stages)

    def holds(self, formula: Formula) -> bool:
        """Whether a quick search proves it."""
        return self.proof(formula, CHEAP) is not None

    def claim(self, formula: Formula, stages: tuple[Stage, ...] = MODERATE) -> Claim:
        if self.proof(formula, stages) is None:
            raise Stuck
        return Claim(self.closed(formula), self.context, Place())

    def chain(self, *lines: Term, operator: Operator = "=") -> Claim | Chain:
        """Without the lines that only reorder another. One that holds for a range of indices keeps only its ends."""
        first, *middle, last = map(bare, lines)
        others = {letters(line): line for line in middle if letters(line) not in (letters(first), letters(last))}
        shown = [first, *others.values(), last]
        if first == last:
            raise Stuck
        links = [Relation(left, operator, right) for left, right in itertools.pairwise(shown)]
        if any(self.closed(link) != link for link in links):
            return self.claim(Relation(first, operator, last))
        if len(links) == 1:
            return self.claim(links[0])
        for link in links:
            self.claim(link)
        signs = (Link(operator, Place()),) * len(links)
        return Chain(tuple(Line(line, Place()) for line in shown), signs, self.context)

    def supposing(self, formula: Formula) -> Desk:
        assumptions = (*self.context.assumptions, Assumption(f"supposing {formula}", formula, is_local=True))
        return replace(self, context=replace(self.context, assumptions=assumptions))

    def over(self, index: Var, first: Term, last: Term) -> Desk:
        return replace(self, ranges=(*self.ranges, Range(index, first, last)))

    def within(self, big: Bind) -> Desk:
        return replace(self, ranges=(*self.ranges, *(Range(index, big.first, big.last) for index in big.indices)))

    def deeper(self) -> Desk:
        return replace(self, depth=self.depth + 1)

    def named(self, body: Term, initials: str) -> Use:
        """A new name for `body`: the first of `initials` that the author does not use, with a number."""
        if body not in self.coined:
            used = {spelling[:1] for spelling in self.taken}
            letter = next((found for found in initials if found not in used), initials[0])
            own = {use.definition.name for use in self.coined.values()} | self.taken
            count = next(at for at in itertools.count(1) if own.isdisjoint((f"{letter}_{at}", f"{letter}{at}")))
            self.coined[body] = Use(Definition(f"{letter}_{count}", (), body, f"{letter}_{{{count}}}"))
        return self.coined[body]

    @property
    def definitions(self) -> list[Definition]:
        """The author's, as far as the claim, its assumptions and the earlier results use them."""
        formulas = [*(found.formula for found in self.context.assumptions), *(known.claim for known in self.earlier)]
        return [node for node in walk(*self.words, *formulas) if isinstance(node, Definition) and not node.parameters]


def letters(written: Term) -> str:
    """What is the same in two terms that differ only in their order."""
    return "".join(sorted(c for c in str(written) if c not in "()+ "))


def spellings(formulas: Iterable[Formula | Term | Definition]) -> frozenset[str]:
    """The names in `formulas`, as they are typed and as they are printed."""
    found: set[str] = set()
    for node in walk(*formulas):
        if isinstance(name := node.__dict__.get("name", node.__dict__.get("family")), str):
            shown = node.__dict__.get("latex") or (latex(node) if isinstance(node, Var) else name)
            found |= {name, "".join(c for c in shown if c not in "{} ")}
    return frozenset(found)

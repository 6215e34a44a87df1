"""Finds the false lines of a chain: those that differ from the last line proved equal to its start.

One false line breaks the link into it and the link out of it, and is one finding. A link with a remedy lacks an
assumption, so no line is blamed for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symvet.document.steps import Step, linked, other_readings
from symvet.document.structure import Chain, Connective, Line
from symvet.results.result import FalseLine, Result
from symvet.results.verdict import Verdict

_SAMENESS = ("=", "has the sign of", "iff")

Link = tuple[Line, Connective, Line, Result]


def _threads(results: Sequence[Result]) -> Iterator[list[Link]]:
    """The links of each chain, together with those of the chains that resume it."""
    threads: dict[int, list[Link]] = {}
    for result in results:
        first = chain = result.step.block
        if isinstance(chain, Chain):
            while isinstance(first, Chain) and first.resumes is not None:
                first = first.resumes
            at = result.step.position
            threads.setdefault(id(first), []).append(
                (chain.lines[at], chain.links[at].connective, chain.lines[at + 1], result)
            )
    return iter(threads.values())


def false_lines(results: Sequence[Result], check: Callable[[Step], Result]) -> tuple[FalseLine, ...]:
    """`check` decides the comparisons that skip over a false line."""
    return tuple(finding for links in _threads(results) for finding in _findings(links, check))


def _findings(links: Sequence[Link], check: Callable[[Step], Result]) -> list[FalseLine]:
    found: list[FalseLine] = []
    anchor: Line | None = None  # the last sound line, while the current one is false
    weakest: Connective = "="
    previous: Line | None = None
    for left, connective, right, result in links:
        step, is_refuted = result.step, result.verdict == Verdict.REFUTED and result.remedy is None
        if connective not in _SAMENESS or left != previous:
            anchor = None
        previous = right
        if anchor is None:
            if is_refuted and connective in _SAMENESS:
                anchor, weakest = left, connective
                found.append(FalseLine(step.theorem, right, result, (step.id,)))
            continue
        weakest = connective if weakest == "=" else weakest
        if result.verdict == Verdict.PROVED:
            continue
        claim, others = linked(anchor.content, weakest, right.content), other_readings(anchor, weakest, right)
        comparison = check(replace(step, claim=claim, alternatives=others)) if is_refuted else None
        if comparison is not None and comparison.verdict == Verdict.REFUTED:
            found.append(FalseLine(step.theorem, right, comparison, (step.id,)))
            continue
        if comparison is not None and comparison.verdict == Verdict.PROVED:
            found[-1] = replace(found[-1], steps=(*found[-1].steps, step.id))
        anchor = None
    return found

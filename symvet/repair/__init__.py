"""Finds the smallest edit that makes a false line true. docs/verdicts.md is the manual.

    slips, brackets, names   the edits that are tried
    needs                    wrong numbers, and two or three slips at once, by solving the equation for each part
    points, screen, trivial  rule edits out at exact points
    search, recall           ranks what is left for one step, and has it proved. The cache may know the best
    draft, paper, blame      which steps a line or definition serves, and what to blame
    spelling, python         the edit in the author's own syntax

None of this is trusted: a repair is offered only after the steps that it changes were checked like any others.

The edits are a relation, sign, bar, prime, index, limit, digit, exponent or bracket; another name or number; two parts
the wrong way round; and for matrices the order, a transpose or an inverse. In an equation they are also another
operation, a term, factor or condition too many or too few, two slips, or three in a line of 15 symbols or more, and
last an inequality in its place. A step that an edit would leave conditional or undecided gets no suggestion.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symvet.results.verdict import Verdict

if TYPE_CHECKING:
    from symvet.check.document import Memory
    from symvet.document.errors import Place
    from symvet.document.steps import Step
    from symvet.repair.slips import Slip
    from symvet.results.result import Report, Result

__all__ = ["Allowance", "with_repairs"]


@dataclass
class Allowance:
    """What is left for the repairs of one paper: `operations` of exact arithmetic, and `searches`."""

    operations: int = 4_000_000
    searches: int = 40


def with_repairs(
    report: Report,
    *,
    timeout: float = 10.0,
    jobs: int | None = None,
    memory: Memory | None = None,
    check: Callable[[Step], Result] | None = None,
    known: Mapping[Place, Slip] | None = None,
    among: Collection[Place] | None = None,
    allowance: Allowance | None = None,
) -> Report:
    """`report` with repairs for its refuted steps, and the blame put where they are made. No verdict changes.

    For a manuscript, `check` decides an edited step, and `known` has the edits that were proved to mend some steps.
    It is mended a part at a time: the steps `among` some places, under one `allowance`.
    """
    results = enumerate(report.results)
    refuted = [at for at, r in results if r.verdict == Verdict.REFUTED and (among is None or r.step.place in among)]
    if not refuted:
        return report
    from symvet.repair.blame import blamed
    from symvet.repair.paper import Mending

    mending = Mending(
        report, timeout, jobs, {} if memory is None else memory, check, known or {}, allowance or Allowance()
    )
    mending.run(refuted)
    return blamed(report, mending.mended, mending.unsearched)

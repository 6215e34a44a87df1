"""Sorts a report into findings, one for each cause, and says how each theorem stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from symvet.document.errors import Place
from symvet.document.steps import Step
from symvet.document.structure import Chain, Unread
from symvet.document.tree import Node
from symvet.results.result import ErratumResult, FalseLine, Report, Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.notes import cause, caveats, repairs, shown_point, sides_note
from symvet.write.phrases import Phrase, as_text, counted, listed
from symvet.write.points import Layout


@dataclass(frozen=True)
class Finding:
    """Something for the author to look at. It is told in the order of the fields, and is about `content`."""

    place: Place
    subject: str
    label: str
    is_fault: bool
    notes: tuple[Phrase, ...] = ()
    point: Layout | None = None
    sides: Phrase = ""
    remarks: tuple[Phrase, ...] = ()
    content: Node | Unread | None = None


def step_finding(result: Result) -> Finding:
    step = result.step
    place = step.claim.place if isinstance(step.claim, Unread) else step.place
    return Finding(
        place,
        step.id,
        result.verdict.value,
        result.verdict.is_fault,
        tuple(cause(result)),
        shown_point(result, result.counterexample),
        sides_note(result.sides, step.claim) if result.sides else "",
        (*repairs(result), *caveats(result)),
        step.claim,
    )


def line_finding(line: FalseLine, theorem: TheoremResult) -> Finding:
    comparison = line.comparison
    links = [result for result in theorem.results if result.step.id in line.steps]
    is_next = any(link.step.claim == comparison.step.claim for link in links)
    names = ("the line before" if is_next else "the last true line", "this line")
    return Finding(
        line.line.place,
        named(links) or line.theorem,
        Verdict.REFUTED.value,
        True,
        ("this line is false" + ", and breaks the links on both sides of it" * (len(links) > 1),),
        shown_point(comparison, comparison.counterexample),
        sides_note(comparison.sides, comparison.step.claim, names) if comparison.sides else "",
        tuple(dict.fromkeys(note for result in (comparison, *links) for note in repairs(result))),
        line.line.content,
    )


def lines_to_blame(theorem: TheoremResult) -> list[FalseLine]:
    """The false lines of the proof. In a statement, or a chain of one link, either side may be the one at fault."""
    refuted = (result.step for result in theorem.results if result.verdict == Verdict.REFUTED)
    whole = {step.id for step in refuted if step.is_statement or _is_lone_link(step, theorem)}
    return [line for line in theorem.false_lines if whole.isdisjoint(line.steps)]


def _is_lone_link(step: Step, theorem: TheoremResult) -> bool:
    chain = step.block
    resumed = (block.resumes for block in theorem.theorem.proof if isinstance(block, Chain))
    return (
        isinstance(chain, Chain)
        and len(chain.links) == 1
        and not chain.resumes
        and all(chain is not c for c in resumed)
    )


def erratum_failure(found: ErratumResult) -> Finding:
    unproved = [result for result in found.corrected if result.verdict != Verdict.PROVED]
    notes: list[Phrase] = []
    if not any(result.verdict == Verdict.REFUTED for result in found.printed):
        verdicts = tally(found.printed) if found.printed else "no step uses it"
        notes.append(f"with the printed form no step is refuted ({verdicts})")
    notes += [f"with the correction, {result.step.id} is {result.verdict}" for result in unproved]
    return Finding(found.erratum.place, f"{found.theorem}, erratum", "fails", True, tuple(notes))


def theorem_findings(theorem: TheoremResult) -> list[Finding]:
    """In the order of the steps. A false line stands for all the links that it breaks."""
    found: list[Finding] = []
    pending = lines_to_blame(theorem)
    explained = {name for line in pending for name in line.steps}
    for result in theorem.results:
        while pending and result.step.id in pending[0].steps:
            found.append(line_finding(pending.pop(0), theorem))
        if result.step.id not in explained and (result.verdict.is_fault or result.verdict.is_open):
            found.append(step_finding(result))
    return found + [line_finding(line, theorem) for line in pending]


def findings(report: Report) -> list[Finding]:
    found = [finding for theorem in report.theorems for finding in theorem_findings(theorem)]
    return found + [erratum_failure(erratum) for erratum in report.errata if not erratum.passed]


def tally(results: Iterable[Result]) -> str:
    """`12 proved, 1 refuted`."""
    counts = Counter(result.verdict for result in results)
    order = sorted(counts, key=lambda verdict: (verdict != Verdict.PROVED, list(Verdict).index(verdict)))
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in order)


def short_name(step: Step, article: str = "") -> str:
    """`step 3`, within its theorem. A name with no number takes the `article`."""
    name = step.id.removeprefix(f"{step.theorem}, ")
    return name if name[-1:].isdigit() else article + name


def named(results: Iterable[Result]) -> str:
    """`Theorem 1, statement and step 3; Theorem 2, step 1`."""
    steps: dict[str, list[str]] = {}
    for result in results:
        steps.setdefault(result.step.theorem, []).append(short_name(result.step))
    return "; ".join(f"{theorem}, {as_text(listed(names))}" for theorem, names in steps.items())


def statement_verdict(theorem: TheoremResult) -> str:
    return theorem.verdict.value if any(r.step.is_statement for r in theorem.results) else "no statement"


def proof_faults(theorem: TheoremResult) -> list[str]:
    """What is wrong or open in a proof, counting a false line once."""
    blamed = lines_to_blame(theorem)
    explained = {name for line in blamed for name in line.steps}
    steps = [r for r in theorem.results if not r.step.is_statement and r.step.id not in explained]
    counts: Counter[Verdict] = Counter(result.verdict for result in steps if result.verdict != Verdict.PROVED)
    false = len(blamed) + counts.pop(Verdict.REFUTED, 0)
    lines = [counted(false, "false line")] if false else []
    return lines + [counted(counts[verdict], f"{verdict} step") for verdict in Verdict if counts[verdict]]


def false_as_printed(theorem: TheoremResult, report: Report) -> bool:
    """Whether the statement is known to be refuted with all of its errata as printed."""
    alone = {r.step.id for found in report.errata for r in found.printed if r.verdict == Verdict.REFUTED}
    uses = Counter(r.step.id for found in report.errata for r in found.printed)
    return any(r.step.is_statement and r.step.id in alone and uses[r.step.id] == 1 for r in theorem.results)

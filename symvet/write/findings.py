"""Sorts a report into findings, one for each cause, and says how each theorem stands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace

from symvet.document.errors import Place
from symvet.document.stated import Position
from symvet.document.steps import Step
from symvet.document.structure import Chain, Unread
from symvet.document.tree import Node
from symvet.results.repair import Repair
from symvet.results.result import ErratumResult, FalseLine, Report, Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.notes import cause, caveats, shown_point, sides_note
from symvet.write.phrases import Phrase, as_text, counted, listed
from symvet.write.points import Layout
from symvet.write.remedies import advice, condition, line_names, merged
from symvet.write.repairs import blamed_definitions, repair_notes

MOST_NAMED = 3
_UNDECLARED = re.compile(r"\b(declare|define it|rests on|the paper defines|symvet knows|unknown event)\b")


@dataclass(frozen=True)
class Finding:
    """Something for the author to look at. It is told in the order of the fields, and is about `content`.

    `results` are the steps that it accounts for.
    """

    place: Place
    subject: str
    label: str
    is_fault: bool
    notes: tuple[Phrase, ...] = ()
    point: Layout | None = None
    sides: Phrase = ""
    remarks: tuple[Phrase, ...] = ()
    content: Node | Unread | None = None
    results: tuple[Result, ...] = field(default=(), compare=False, repr=False)


def step_finding(result: Result) -> Finding:
    step = result.step
    place = step.claim.place if isinstance(step.claim, Unread) else step.place
    return Finding(
        place,
        step.id,
        result.verdict.value,
        result.is_fault,
        tuple(cause(result)),
        shown_point(result, result.counterexample),
        sides_note(result.sides, step.claim) if result.sides else "",
        (*_remedy_notes([result], place, "it follows if "), *_repair_notes(result), *caveats(result)),
        step.claim,
        (result,),
    )


def _repair_notes(result: Result) -> list[Phrase]:
    """After a remedy, only the likeliest repair."""
    notes = repair_notes(result)
    return notes if result.remedy is None else [("if it is a slip, ", note) for note in notes[:1]]


def _remedy_notes(results: Sequence[Result], home: Place, lead: Phrase = "") -> list[Phrase]:
    remedies = [result.remedy for result in results if result.remedy is not None]
    if not remedies:
        return []
    remedy = merged(remedies)
    if all(found.is_own for found in remedies):
        forms = " has the form of a definition or a hypothesis", " have the form of definitions or hypotheses"
        lines = {(result.step.place.file, result.step.place.line) for result in results}
        told = line_names((result.step.place for result in results), home), forms[len(lines) > 1]
        return [(*told, ", but nothing says so"), *advice(remedy, home)]
    says_more = remedy.premises or remedy.independences or remedy.regular or len(results) > 1
    return [*[(lead, condition(remedy, home))] * bool(says_more), *advice(remedy, home)]


def line_finding(line: FalseLine, theorem: TheoremResult) -> Finding:
    comparison = line.comparison
    links = [result for result in theorem.results if result.step.id in line.steps]
    is_next = any(link.step.claim == comparison.step.claim for link in links)
    names = ("the line before" if is_next else "the last true line", "this line")
    names = ("this line", "the line after" if is_next else "the next true line") if line.leads else names
    return Finding(
        line.line.place,
        named(links) or line.theorem,
        Verdict.REFUTED.value,
        True,
        ("this line is false" + ", and breaks the links on both sides of it" * (len(links) > 1),),
        shown_point(comparison, comparison.counterexample),
        sides_note(comparison.sides, comparison.step.claim, names) if comparison.sides else "",
        tuple(repair_notes(links[0]) if links else ()),
        line.line.content,
        tuple(links),
    )


def lines_to_blame(theorem: TheoremResult) -> list[FalseLine]:
    """The false lines of the proof. In a statement, or a chain of one link, either side may be the one at fault.

    Where a step has a remedy, neither may be.
    """
    refuted = (result.step for result in theorem.results if result.verdict == Verdict.REFUTED)
    whole = {step.id for step in refuted if step.is_statement or _is_lone_link(step, theorem)}
    whole |= {result.step.id for result in theorem.results if result.remedy is not None}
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
        if result.step.id not in explained and (result.is_fault or result.verdict.is_open):
            found.append(step_finding(result))
    return found + [line_finding(line, theorem) for line in pending]


def findings(report: Report) -> list[Finding]:
    """One for each cause. Steps that follow from a refuted line are told with that line."""
    separate = [finding for theorem in report.theorems for finding in theorem_findings(theorem)]
    for repair, mended in blamed_definitions(report):
        own = [at for at, finding in enumerate(separate) if any(r is m for r in finding.results for m in mended)]
        separate[own[0]] = _definition_finding(repair, mended)
        separate = [finding for at, finding in enumerate(separate) if at not in own[1:]]
    remedies = (result.remedy for result in report.results if result.remedy and not result.remedy.is_own)
    needed = {premise.position for remedy in remedies for premise in remedy.premises}
    roots: dict[Place, Hashable] = {}
    groups: dict[Hashable, list[Finding]] = {}
    for at, finding in enumerate(separate):
        shared = _cause(finding, at, roots, needed)
        groups.setdefault(shared, []).append(finding)
        roots |= {result.step.place: shared for result in finding.results}
    found = [_joined(*group) for group in groups.values()]
    return found + [erratum_failure(erratum) for erratum in report.errata if not erratum.passed]


def _definition_finding(repair: Repair, mended: Sequence[Result]) -> Finding:
    first = step_finding(mended[0])
    lines = line_names((result.step.place for result in mended), repair.place)
    note = "this definition makes the step" + "s" * (len(mended) > 1) + " on ", lines, " false"
    notes = ((*note, "; take the first" * (len(mended) > 1)),)
    remarks = tuple(repair_notes(mended[0]))
    results = tuple(replace(result, remedy=None) for result in mended)
    return replace(first, place=repair.place, subject=_subject(mended), notes=notes, remarks=remarks, results=results)


def _subject(results: Sequence[Result]) -> str:
    return named(results) if len(results) <= MOST_NAMED else f"{results[0].step.id} and {len(results) - 1} more"


def _cause(finding: Finding, at: int, roots: dict[Place, Hashable], needed: Set[Position]) -> Hashable:
    """What findings with one cause share. `roots` has that for each earlier step.

    Displays that only stipulate are one finding, but for those that are `needed` by later steps.
    """
    claim, remedy = finding.content, finding.results[0].remedy if finding.results else None
    if isinstance(claim, Unread):
        return claim.cause if _UNDECLARED.search(claim.cause) else claim
    if finding.label == Verdict.VACUOUS:
        (result,) = finding.results
        return tuple(a for a in result.step.context.assumptions if a.name in result.uses) or at
    if remedy is None:
        return at
    if remedy.is_own:
        position = remedy.premises[0].position
        return position if position in needed else "stipulated"
    if len(causes := {roots[p.place] for p in remedy.premises if p.place in roots}) == 1:
        return causes.pop()
    if remedy.premises or remedy.independences:
        return remedy.premises, tuple(dict.fromkeys(frozenset(found.events) for found in remedy.independences))
    return remedy


def _joined(first: Finding, *others: Finding) -> Finding:
    if not others:
        return first
    results = tuple(result for finding in (first, *others) for result in finding.results)
    home = first.place
    own = [result for result in results if result.remedy is not None and result.remedy.is_own]
    lacking = [result for result in results if result.remedy is not None and not result.remedy.is_own]
    elsewhere = [f.place for f in others if (f.place.file, f.place.line) != (home.file, home.line)]
    same: list[Phrase] = [("the same goes for ", line_names(elsewhere, home))] if elsewhere else []
    if not own and not lacking:
        remarks = (*first.remarks, *same)
    elif len(lacking) == len(results):
        remarks = (*same, *_remedy_notes(lacking, home, "each step follows if "), *_repair_notes(results[0]))
    else:
        lines = line_names((result.step.place for result in lacking), home)
        lead = (
            ("the step on ", lines, " follows if ") if len(lacking) == 1 else ("each step on ", lines, " follows if ")
        )
        opening = _remedy_notes(own, home)[:1] if own else first.remarks
        following = _remedy_notes(lacking, home, lead)[:1]
        remarks = (*opening, *following, *advice(merged([r.remedy for r in results if r.remedy]), home))
        if any(result.repairs for result in first.results) and all(result.repairs for result in lacking):
            carried = (("on ", line_names([r.step.place], home), ", ", repair_notes(r)[0]) for r in lacking)
            remarks = (*opening, *carried, *remarks[len(opening) :])
    return replace(first, subject=_subject(results), remarks=remarks, results=results)


def equation_number(result: Result, report: Report) -> str:
    """That of the row on which a step ends, if it has one."""
    step, reading = result.step, report.document.reading
    stated = reading and reading.relation_at(step.place)
    return stated.number if stated else step.block.number if step.block else ""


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
    lacking = sum(result.verdict == Verdict.REFUTED and result.remedy is not None for result in steps)
    counts: Counter[Verdict] = Counter(result.verdict for result in steps if result.verdict != Verdict.PROVED)
    false = len(blamed) + counts.pop(Verdict.REFUTED, 0) - lacking
    lines = [counted(false, "false line")] if false else []
    lines += [counted(lacking, "step that fails", "steps that fail") + " without a hypothesis"] if lacking else []
    return lines + [counted(counts[verdict], f"{verdict} step") for verdict in Verdict if counts[verdict]]


def false_as_printed(theorem: TheoremResult, report: Report) -> bool:
    """Whether the statement is known to be refuted with all of its errata as printed."""
    alone = {r.step.id for found in report.errata for r in found.printed if r.verdict == Verdict.REFUTED}
    uses = Counter(r.step.id for found in report.errata for r in found.printed)
    return any(r.step.is_statement and r.step.id in alone and uses[r.step.id] == 1 for r in theorem.results)

"""Checks every step of a document, and relates the verdicts to its theorems and errata."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, MutableMapping, Sequence
from dataclasses import replace

from symvet.check.lines import false_lines
from symvet.check.readings import in_every_reading
from symvet.check.step import check_step
from symvet.document.errata import Erratum, errata
from symvet.document.errors import InputError
from symvet.document.formulas import Formula
from symvet.document.steps import Step, theorem_steps
from symvet.document.structure import Assumption, Context, Definitions, Document, Theorem, Unread
from symvet.document.validate import validate
from symvet.results.result import ErratumResult, Report, Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.run import pool, workers

_STEPS_FOR_A_WORKER = 8  # with fewer, starting another does not pay
_WORST_FIRST = (
    Verdict.VACUOUS,
    Verdict.REFUTED,
    Verdict.CONDITIONAL,
    Verdict.UNREAD,
    Verdict.UNDECIDED,
    Verdict.ASSUMED,
    Verdict.PROVED,
)

Memory = MutableMapping[tuple[Formula | Unread, Context, str], Result]
"""Results by what was checked. Pass the same one again to recheck only the steps that have changed."""


def threads_for(steps: int, jobs: int | None) -> int:
    """One worker more than there are cores keeps them busy while a step is being lowered here."""
    return min(workers.threads(jobs, spare=1), steps if jobs else -(-steps // _STEPS_FOR_A_WORKER))


def check_steps(steps: Sequence[Step], timeout: float, jobs: int | None, memory: Memory) -> list[Result]:
    """Check steps whose errata are resolved, in parallel where that pays."""
    new = {key: step for step in steps if (key := (step.claim, step.context, step.assumed)) not in memory}
    count = threads_for(len(new), jobs)
    found = dict(zip(new, pool.map(lambda step: check_step(step, timeout), new.values(), count), strict=True))
    memory.update((key, result) for key, result in found.items() if not result.was_cut_short)
    keys = ((step.claim, step.context, step.assumed) for step in steps)
    return [replace(found[key] if key in found else memory[key], step=s) for key, s in zip(keys, steps, strict=True)]


def check_document(
    document: Document,
    *,
    as_printed: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
    memory: Memory | None = None,
) -> Report:
    """`timeout` is for each step. `as_printed` ignores the corrections that errata give."""
    known: Memory = {} if memory is None else memory
    by_theorem = [theorem_steps(theorem) for theorem in document.theorems]
    steps = [step for own in by_theorem for step in own]
    for step in steps:
        validate(step)
    users = _errata(document, by_theorem)
    restored: Collection[Erratum] = users if as_printed else ()
    trials = [] if as_printed else [(erratum, step) for erratum, (_, using) in users.items() for step in using]
    resolved = [step.resolved(restored) for step in steps] + [step.resolved([erratum]) for erratum, step in trials]
    found = iter(in_every_reading(resolved, lambda own: check_steps(own, timeout, jobs, known)))

    def compare(step: Step) -> Result:
        return in_every_reading([step.resolved(restored)], lambda own: check_steps(own, timeout, 1, known))[0]

    theorems = []
    for theorem, own in zip(document.theorems, by_theorem, strict=True):
        results = [replace(next(found), erratum=bool(step.errata) and not as_printed) for step in own]
        theorems.append(theorem_result(theorem, [composed(result, results, timeout) for result in results], compare))
    final = dict(zip(map(id, steps), (result for theorem in theorems for result in theorem.results), strict=True))
    checked = (
        ErratumResult(erratum, name, tuple(next(found) for _ in using), tuple(final[id(step)] for step in using))
        for erratum, (name, using) in users.items()
    )
    return Report(document, tuple(theorems), () if as_printed else tuple(checked), as_printed)


def _errata(document: Document, by_theorem: Iterable[Sequence[Step]]) -> dict[Erratum, tuple[str, list[Step]]]:
    """Each erratum, with the theorem in which it first stands and the steps that use it."""
    users: dict[Erratum, tuple[str, list[Step]]] = {}
    for theorem, steps in zip(document.theorems, by_theorem, strict=True):
        for step in steps:
            for erratum in step.errata:
                users.setdefault(erratum, (theorem.name, []))[1].append(step)
        for block in (*theorem.statement, *theorem.proof):
            for erratum in errata(*block.definitions) if isinstance(block, Definitions) else ():
                users.setdefault(erratum, (theorem.name, []))
    return users


def theorem_result(theorem: Theorem, results: list[Result], compare: Callable[[Step], Result]) -> TheoremResult:
    findings = false_lines(results, compare)
    blamed = {step: finding.line.place for finding in findings for step in finding.steps}
    results = [r if r.blamed == (line := blamed.get(r.step.id)) else replace(r, blamed=line) for r in results]
    stated = [result for result in results if result.step.is_statement]
    verdicts = {result.verdict for result in stated}
    verdict = next((v for v in _WORST_FIRST if v in verdicts), Verdict.UNDECIDED)
    return TheoremResult(theorem, verdict, tuple(results), findings, any(result.erratum for result in stated))


def composed(result: Result, results: Sequence[Result], timeout: float) -> Result:
    """Try a statement that is undecided or rests on Z3 again, with the proved steps that assume no more than it."""
    by_z3 = result.verdict == Verdict.PROVED and result.checked_by == "z3"
    if not result.step.is_statement or result.step.alternatives or not (by_z3 or result.verdict == Verdict.UNDECIDED):
        return result
    context = result.step.context
    links = [
        r for r in results if r.verdict == Verdict.PROVED and not r.step.is_statement and r.step.context == context
    ]
    links = [link for link in links if not (by_z3 and link.checked_by == "z3")]
    lemmas = [Assumption(r.step.id, r.step.claim) for r in links if isinstance(r.step.claim, Formula)]
    try:
        again = check_step(result.step, timeout, lemmas=lemmas) if lemmas else result
    except InputError:  # together they are past a limit
        return result
    if again.verdict != Verdict.PROVED or (by_z3 and again.checked_by == "z3"):
        return result
    return replace(
        again,
        erratum=result.erratum,
        checked_by="z3" if any(r.checked_by == "z3" for r in (again, *links)) else "kernel",
        uses=tuple(dict.fromkeys(name for r in (again, *links) for name in r.uses)),
        rules=tuple(dict.fromkeys(rule for r in (again, *links) for rule in r.rules)),
    )

"""Goes through a manuscript's relations, and gathers their verdicts into its report."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symvet.argument.context import Record
from symvet.argument.inference import Effort, Prover, holds
from symvet.argument.recall import Sketch
from symvet.argument.telling import Telling, merged, restricted
from symvet.argument.verdicts import Referee, stages_for
from symvet.check.document import Memory, composed, theorem_result, threads_for
from symvet.check.parts import split
from symvet.check.readings import in_every_reading
from symvet.document.errors import Place
from symvet.document.formulas import Formula
from symvet.document.reading import Reading
from symvet.document.stated import Position, Stated
from symvet.document.steps import Step, theorem_steps
from symvet.document.structure import Document, Theorem
from symvet.repair import Allowance, with_repairs
from symvet.results.progress import Accused, Checked, Checking, Finished, Progress
from symvet.results.result import Report, Result
from symvet.results.verdict import Verdict
from symvet.run import pool

_AHEAD = 24  # relations whose bare claims are proved side by side, before the first of them is judged


def argued(
    document: Document,
    reading: Reading,
    timeout: float,
    jobs: int | None,
    memory: Memory,
    overran: Collection[Place],
) -> Iterator[Progress]:
    by_theorem = [theorem_steps(theorem) for theorem in document.theorems]
    steps = {step.place: step for own in by_theorem for step in own}
    known = {stated.place for stated in reading.stated}
    relations = [*reading.stated, *(Stated(place, None, Position()) for place in steps if place not in known)]
    steps |= {stated.place: _inline(stated.step) for stated in relations if stated.step is not None}
    prover = Prover(timeout, memory)
    steps = {place: prover.without_identities(step) for place, step in steps.items()}
    referee = Referee(reading, Record(reading, steps), prover)
    results: dict[Place, Result] = {}
    in_turn = sorted(relations, key=lambda stated: stated.place in steps and steps[stated.place].is_statement)

    def check(step: Step) -> Result:
        """For comparisons and repairs, in which a step that holds where it is defined counts as proved."""
        found = in_every_reading([step], lambda own: [prover.check(s, first=_lines(s, steps)) for s in own])[0]
        return replace(found, verdict=Verdict.PROVED) if holds(found) else found

    mended = partial(
        with_repairs, timeout=timeout, jobs=jobs, memory=memory, check=check, known=referee.slips, allowance=Allowance()
    )
    telling, told, threads = Telling(in_turn, steps, results), list[Report](), threads_for(len(in_turn), jobs)
    ahead = tries = 0
    for done, stated in enumerate(in_turn):
        yield Checking(stated.place, done, len(in_turn))
        if threads > 1 and done >= ahead and prover.tries > tries:  # threads only slow down what is remembered
            ahead, tries = done + _AHEAD, prover.tries
            _prove_ahead([s for s in in_turn[done:ahead] if s.place not in overran], steps, referee, threads)
        if (result := referee.judge(stated, steps.get(stated.place), stated.place in overran)) is not None:
            results[stated.place] = result
            if not result.step.is_statement:
                yield Checked(result)
        for group in telling.ripe(done):
            so_far = _gathered(document, by_theorem, relations, results)
            near = (theorem_result(t, own, check) for t, own in so_far if any(r.step.place in group for r in own))
            told.append(restricted(mended(Report(document, tuple(near)), among=group), group))
            yield Accused(told[-1])

    theorems = []
    for theorem, own in _gathered(document, by_theorem, relations, results):
        own = [composed(r, own, timeout) if not (r.is_gap or r.rests_on) else r for r in own]
        yield from (Checked(result) for result in own if result.step.is_statement)
        theorems.append(theorem_result(theorem, own, check))
    rest = results.keys() - telling.told
    report = mended(Report(document, tuple(theorems)), among=rest)
    if any(results[place].is_fault for place in rest):
        yield Accused(restricted(report, rest))
    yield Finished(merged(report, told))


def _lines(step: Step, steps: Mapping[Place, Step]) -> list[str]:
    """The names of the premises that were added to a step."""
    own = steps[step.place].context.assumptions
    return [found.name for found in step.context.assumptions[len(own) :]]


def _inline(step: Step) -> Step:
    return replace(step, id=f"{step.theorem}, line {step.place.line}")


def _prove_ahead(relations: Sequence[Stated], steps: Mapping[Place, Step], referee: Referee, threads: int) -> None:
    """Has the claims that may hold by themselves proved side by side."""
    tasks = []
    for stated in relations:
        step = steps.get(stated.place)
        if step is None or not isinstance(step.claim, Formula) or step.assumed or stated.step:
            continue
        if stated.is_claimed or Sketch.of(split(step.claim, step.context)[0]).holds(step.claim):
            tasks.append((replace(step, alternatives=()), Effort(stages_for(stated), not stated.is_claimed)))
    pool.map(lambda task: referee.prover.check(*task), tasks, min(threads, len(tasks)))


def _gathered(
    document: Document,
    by_theorem: Sequence[Sequence[Step]],
    relations: Sequence[Stated],
    results: Mapping[Place, Result],
) -> list[tuple[Theorem, list[Result]]]:
    """Each theorem with its results. An inline step joins the one that it stands in, or starts a stretch of text.

    A step that has not been judged yet stands as undecided.
    """
    ranks = {stated.place: rank for rank, stated in enumerate(relations)}
    judged = (
        [results[s.place] if s.place in results else Result(s, Verdict.UNDECIDED) for s in own] for own in by_theorem
    )
    found = list(zip(document.theorems, judged, strict=True))
    starts = {theorem.name: min((ranks[r.step.place] for r in own), default=0) for theorem, own in found}
    namesakes: dict[str, list[tuple[Theorem, list[Result]]]] = defaultdict(list)
    for entry in found:
        namesakes[_stem(entry[0].name, starts)].append(entry)
    ids: Counter[str] = Counter()
    for stated in relations:
        if stated.step is not None and (result := results.get(stated.place)) is not None:
            name, rank = stated.step.theorem, ranks[stated.place]
            if not namesakes[name]:
                starts[name] = rank
                text = Theorem(name, stated.step.context, stated.place, section=stated.section, is_text=True)
                at = next((at for at, (other, _) in enumerate(found) if starts[other.name] > rank), len(found))
                found.insert(at, (text, []))
                namesakes[name].append(found[at])
            before = [entry for entry in namesakes[name] if starts[entry[0].name] <= rank]
            theorem, own = before[-1] if before else namesakes[name][0]
            ids[label := f"{theorem.name}, line {stated.place.line}"] += 1
            step = replace(result.step, theorem=theorem.name, id=label + f" ({ids[label]})" * (ids[label] > 1))
            own.append(replace(result, step=step))
    return [(t, sorted(own, key=lambda r: (not r.step.is_statement, ranks[r.step.place]))) for t, own in found]


def _stem(name: str, names: Mapping[str, object]) -> str:
    """`Text` for `Text (2)`."""
    stem, _, count = name.removesuffix(")").rpartition(" (")
    return stem if count.isdecimal() and stem in names else name

"""What a colleague would say of a manuscript after its slips: how far it was verified, and what to do next."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from symvet.document.errors import Place
from symvet.document.formulas import Formula, Relation
from symvet.document.reading import Reading
from symvet.document.terms import Number
from symvet.results.result import Report, Result, exit_status
from symvet.results.verdict import Verdict
from symvet.write.coverage import display_counts, givens, not_checked, tacit_conditions
from symvet.write.findings import MOST_LINES, UNDECLARED, Finding, tally
from symvet.write.phrases import as_text, counted, line_names, listed, one_line
from symvet.write.remedies import addition, condition, directives

_MOST_CONDITIONS, _MOST_SUGGESTIONS, _LONGEST_CONDITION = 4, 2, 60
_SIGNS = {"!=": "is not 0", ">": "is positive", ">=": "is not negative", "<": "is negative"}


def is_in_source(result: Result, reading: Reading) -> bool:
    """Whether it stands for no relation, but for a place where the text could not be followed."""
    return result.verdict == Verdict.UNREAD and reading.relation_at(result.step.place) is None


def paragraph(report: Report, reading: Reading, found: Sequence[Finding]) -> Iterator[str]:
    """Its sentences. The first follows the paper's name."""
    results, home = [result for result in report.results if not is_in_source(result, reading)], Place(reading.file)
    counts = Counter(result.verdict for result in results)
    is_settled = exit_status(report.results) == 0
    if is_settled:
        yield f"{counted(len(results), 'step')}: {tally(results)}."
    else:
        yield _faults(found) if results else "no steps were found, so nothing is proved."
    if not is_settled and (steps := len(results) - counts[Verdict.ASSUMED]):
        yield _verified(results, steps)
    if theorems := [t.verdict for t in report.theorems if any(result.step.is_statement for result in t.results)]:
        held = sum(verdict in (Verdict.PROVED, Verdict.CONDITIONAL) for verdict in theorems)
        several = f"Of {len(theorems)} theorems' statements, {held or 'none'} {'are' if held > 1 else 'is'} verified."
        yield several if theorems[1:] else f"The theorem's statement is {theorems[0]}."
    if taken := givens(report):
        yield f"{counted(len(taken), 'line was', 'lines were')} taken as given."
    unmarked = {line.place for line in taken}
    if marked := [r for r in results if r.verdict == Verdict.ASSUMED and r.step.place not in unmarked]:
        yield f"Assumed on your word: {_lines(marked, home)}."
    if gaps := [result for result in results if result.is_gap]:
        lead = counted(len(gaps), "step is a gap", "steps are gaps")
        yield f"{lead}: {_lines(gaps, home)}."
    for verdict in (Verdict.UNDECIDED, Verdict.UNREAD):
        if own := [result for result in results if result.verdict == verdict and not result.is_gap]:
            yield f"{counted(len(own), 'step is', 'steps are')} {verdict}: {_lines(own, home)}."
    if broken := len(report.results) - len(results):
        yield f"The text could not be followed at {counted(broken, 'place')}."
    if tacit := tacit_conditions(report):
        told = [f"{in_words(need)}: {counted(len(own), 'step')}" for need, own in tacit[:_MOST_CONDITIONS]]
        told += [f"and {len(tacit) - len(told)} more"] * (len(tacit) > len(told))
        yield f"Tacitly, {'; '.join(told)}."
    for lead, own in (
        ("Resting on Z3, not on the kernel", [result for result in results if result.checked_by == "z3"]),
        ("Equal only when rounded", [result for result in _holding(results) if result.rounded]),
    ):
        yield from [f"{lead}: {_lines(own, home)}."] * bool(own)
    if skipped := display_counts(report)["skipped"]:
        yield f"{counted(skipped, 'display is', 'displays are')} skipped."
    yield from not_checked(report)


def _faults(found: Iterable[Finding]) -> str:
    counts = Counter(finding.label for finding in found if finding.is_fault)
    nouns = {
        Verdict.REFUTED: ("slip", "slips"),
        Verdict.VACUOUS: ("clash of assumptions", "clashes of assumptions"),
        Verdict.CONDITIONAL: ("claim that is only conditional", "claims that are only conditional"),
    }
    told = [counted(counts[verdict], *noun) for verdict, noun in nouns.items() if counts[verdict]]
    return f"{as_text(listed(told))}." if told else "no slip was found."


def _holding(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL)]


def _verified(results: Sequence[Result], steps: int) -> str:
    held = _holding(results)
    false = {result.step.place for result in results if result.verdict == Verdict.REFUTED}
    carried = sum(any(line.place in false for line in result.rests_on) for result in held)
    proved = sum(result.verdict == Verdict.PROVED for result in held)
    parts = [f"{proved} proved"] * bool(proved) + [f"{len(held) - proved} conditional"] * (len(held) > proved)
    how = f": {' and '.join(parts)}" + f", {carried} of them on a false line" * bool(carried)
    if not held:
        return "No step is verified."
    return f"{len(held)} of {counted(steps, 'step')} {'is' if len(held) == 1 else 'are'} verified{how}."


def _lines(results: Iterable[Result], home: Place) -> str:
    return as_text(line_names((result.step.place for result in results), home, MOST_LINES))


def in_words(need: Formula) -> str:
    if isinstance(need, Relation) and need.right == Number("0") and need.operator in _SIGNS:
        return f"{one_line(str(need.left), _LONGEST_CONDITION)} {_SIGNS[need.operator]}"
    return one_line(str(need), _LONGEST_CONDITION)


def suggestions(report: Report, reading: Reading, found: Sequence[Finding], path: str) -> list[list[str]]:
    """The lines of those that would settle the most steps. `path` is the paper's, as a command would give it."""
    home, ranked = Place(reading.file), list[tuple[int, list[str]]]()
    for finding in found:
        own, first = finding.results, finding.results[0]
        if first.is_gap and first.remedy:
            lead = f"The gap{'s' * bool(own[1:])} on {_lines(own, home)} close{'s' * (not own[1:])} if"
            added = (f"  {as_text(addition(d, first.step.place, reading.has_model))}" for d in directives(own, reading))
            ranked.append((len(own), [f"{lead} {as_text(condition(own, home))}. If that is meant,", *added]))
        elif first.verdict == Verdict.UNREAD and UNDECLARED.search(first.reason) and not is_in_source(first, reading):
            lead = f"To have {counted(len(own), 'more step')} read, on {_lines(own, home)}:"
            ranked.append((len(own), [lead, f"  {first.reason}"]))
    ranked.sort(key=lambda entry: -entry[0])
    if not (givens(report) or tacit_conditions(report)):
        return [lines for _, lines in ranked[:_MOST_SUGGESTIONS]]
    command = f"symvet init {shlex.quote(path)}" + f" --model {shlex.quote(reading.model)}" * reading.has_model
    then = "add it to the model" if reading.has_model else "pass it as --model"
    init = [f"To accept the givens and tacit conditions, read what this prints and {then}:", f"  {command}"]
    return [*(lines for _, lines in ranked[: _MOST_SUGGESTIONS - 1]), init]

"""What symvet writes beside a paper: a mark for each step, and a note for each finding, numbered as they come."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from symvet.document.errata import Erratum
from symvet.document.errors import Place
from symvet.document.steps import Step
from symvet.document.tree import Node
from symvet.results.repair import Repair
from symvet.results.result import ErratumResult, Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.factors import Tables
from symvet.write.findings import Finding, named, sharing_lines, step_finding
from symvet.write.notes import BLAMELESS, line_word
from symvet.write.phrases import Phrase, Reference

_WORST_FIRST = (
    *("vacuous", "refuted", "unread", "gap", "undecided", BLAMELESS),
    *("conditional", "proved", "given", "assumed"),
)


def anchor(name: str) -> str:
    """The id of a theorem or a step. It stays the same as the paper changes around it."""
    words = "".join(letter if letter.isascii() and letter.isalnum() else " " for letter in name.lower()).split()
    return "-".join([*words[:8], hashlib.sha256(ascii(name).encode()).hexdigest()[:6]])


@dataclass(eq=False)
class Note:
    """A fault, which gets a `number` when it is placed, a gap, or a misprint with its `words` and `theorem`."""

    place: Place
    finding: Finding | None = None
    erratum: ErratumResult | None = None
    words: Markup | str = ""
    theorem: str = ""
    number: int = 0
    id: str = ""

    @property
    def is_fault(self) -> bool:
        return self.erratum is not None or (self.finding is not None and self.finding.is_fault)

    @property
    def results(self) -> Sequence[Result]:
        """The steps that it accounts for."""
        if self.erratum is not None:
            return [result for result in self.erratum.printed if result.verdict == Verdict.REFUTED]
        return self.finding.results if self.finding else ()

    @property
    def title(self) -> str:
        if self.erratum is not None:
            return "False as printed" if self.erratum.passed else "Erratum that fails"
        first, repair = self.results[0], self.repair
        if first.remedy:
            return "A hypothesis is missing" if self.is_fault else "A gap"
        if repair and repair.definition is not None:
            return "Faulty definition"
        if first.verdict == Verdict.REFUTED:
            return "False statement" if first.step.is_statement else "False line"
        return "Assumptions clash" if first.verdict == Verdict.VACUOUS else "Not always defined"

    @property
    def subject(self) -> str:
        if self.finding is None:
            return named(self.results) or (self.erratum.theorem if self.erratum is not None else "")
        return self.finding.subject + f", equation ({self.finding.number})" * bool(self.finding.number)

    @property
    def repair(self) -> Repair | None:
        return next((result.repairs[0] for result in self.results if result.repairs), None)


@dataclass(eq=False)
class Check:
    """A step on the page. `causes` are the notes that tell why it fails, and `amended` is its result as corrected.

    `start` repeats the line that it starts from, where that is not the line above.
    """

    result: Result
    theorem: TheoremResult
    word: str
    causes: list[Note]
    amended: Result | None = None
    start: Node | None = None

    @property
    def is_fault(self) -> bool:
        return self.result.is_fault and self.word != BLAMELESS


@dataclass(eq=False)
class Line:
    """A paragraph, a heading or a row of a display, with all that stands beside it.

    A row is set as its `head`, `sign` and `content`. `ghosts` are the widest heads of its display, for which it leaves
    room. One that `continues` is not the first of its display. `errata` are those written in it. A `theorem` starts
    at it. `more` are the further rows of a long line.
    """

    kind: str
    content: Markup
    head: Markup | str = ""
    sign: Markup | str = ""
    number: str = ""
    ghosts: Sequence[Markup] = ()
    continues: bool = False
    checks: list[Check] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    errata: Sequence[Erratum] = ()
    ids: list[str] = field(default_factory=list)
    aside: Phrase = ""
    more: list[Line] = field(default_factory=list)
    theorem: TheoremResult | None = None

    @property
    def worst(self) -> Check | None:
        """The step whose mark stands for all in the line."""
        return min(self.checks, key=lambda check: (not check.is_fault, _WORST_FIRST.index(check.word)), default=None)

    @property
    def has_fault(self) -> bool:
        """An erratum that makes no step false is no fault of its line."""
        return any(note.is_fault and note.results for note in self.notes)


@dataclass(eq=False)
class Box:
    """Lines that belong together, such as a proof or an item of a list."""

    kind: str
    items: list[Line | Box]
    label: Markup | str = ""


class Margin:
    """`amended` are the same theorems with their errata corrected. `placed` has the notes in the order of the page."""

    def __init__(
        self,
        theorems: Sequence[TheoremResult],
        found: Iterable[Finding] = (),
        errata: Iterable[ErratumResult] = (),
        amended: Sequence[TheoremResult] = (),
    ) -> None:
        self.theorems = theorems
        self.found = [finding for finding in found if finding.results]
        self.notes = [Note(finding.place, finding) for finding in self.found if _is_noted(finding)]
        self.notes += (Note(erratum.erratum.place, erratum=erratum) for erratum in errata)
        self.crowded = sharing_lines(finding for finding in self.found if finding.is_fault)
        self.placed: list[Note] = []
        self.targets: dict[object, str] = {}
        self._amended = {theorem.theorem.name: theorem for theorem in amended}
        self._tables: dict[str, Tables] = {}
        self._findings = {result.step.id: finding for finding in self.found for result in finding.results}
        self._causes: dict[str, list[Note]] = {}
        for note in self.notes:
            for result in note.results if note.is_fault else ():
                self._causes.setdefault(result.step.id, []).append(note)

    @property
    def faults(self) -> list[Note]:
        return [note for note in self.placed if note.is_fault]

    @property
    def misprints(self) -> list[Note]:
        return [note for note in self.placed if note.words]

    def place(self, notes: Iterable[Note]) -> list[Note]:
        """Those that are not yet on the page, which they now are."""
        new = [note for note in dict.fromkeys(notes) if not note.id]
        for note in new:
            note.number = len(self.faults) + 1 if note.is_fault else 0
            note.id = f"finding-{note.number}" if note.number else f"note-{len(self.placed) + 1}"
            self.placed.append(note)
        return new

    def check(self, theorem: TheoremResult, result: Result, written: Step, own: Sequence[Erratum] = ()) -> Check:
        """`written` is the step with its errata, of which its `own` stand in its line."""
        step, word = result.step, line_word(result)
        later = self._amended.get(theorem.theorem.name)
        amended = (
            next(r for r in later.results if r.step.id == step.id) if later is not None and written.errata else None
        )
        causes = self._causes.get(step.id, [])
        if amended is not None and result.verdict == Verdict.REFUTED and amended.verdict == Verdict.PROVED:
            causes = causes or [
                note for note in self.notes if note.erratum is not None and note.erratum.erratum in written.errata
            ]
            word = result.verdict.value if own or step.is_statement else BLAMELESS
        self.targets[step.id] = anchor(step.id)
        self.targets.setdefault(step.place, anchor(step.id))
        return Check(result, theorem, word, causes, amended)

    def neighbours(self, note: Note) -> tuple[Note | None, Note]:
        """The faults before and after one. The first comes after the last."""
        faults = self.faults
        return faults[note.number - 2] if note.number > 1 else None, faults[note.number % len(faults)]

    def finding(self, check: Check) -> Finding:
        """What to tell of a step that no note accounts for."""
        found = self._findings.get(check.result.step.id)
        return found if found and found.results[0].step.id == check.result.step.id else step_finding(check.result)

    def tables(self, theorem: TheoremResult) -> Tables:
        name = theorem.theorem.name
        if name not in self._tables:
            self._tables[name] = Tables(self._amended.get(name, theorem).results)
        return self._tables[name]

    def target(self, reference: Reference, theorem: str = "") -> str:
        """The id of what is referred to, if the page has it. An assumption is looked for in its `theorem` first."""
        cited, place = reference.assumption, reference.place
        keys = [(theorem, cited.name), place, ("", cited.name, place)] if cited else [place]
        return next((self.targets[key] for key in keys if key in self.targets), "")


def _is_noted(finding: Finding) -> bool:
    """Whether the author can act on it. Other steps tell their story when they are opened."""
    return finding.is_fault or finding.results[0].remedy is not None


def flagged(note: Note, content: Markup) -> Markup:
    """The part of a line that a fault is in, with its number."""
    pin = Markup('<a class="pin" href="#{}" tabindex="-1" aria-label="finding {}">{}</a>')
    return Markup('<span class="flag">{}{}</span>').format(content, pin.format(note.id, note.number, note.number))

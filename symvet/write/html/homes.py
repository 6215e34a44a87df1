"""Finds where in a manuscript each step and each note belongs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping

from symvet.document.errors import Place
from symvet.document.manuscript import Math, Part
from symvet.results.result import Result, TheoremResult
from symvet.write.html.margin import Margin, Note

Checked = tuple[TheoremResult, Result]


class Homes:
    """All is by the `id` of an item. A step that the text does not hold, such as a claim of a model file, comes `after`
    the step before it in its theorem. If there is none, it is a `stray`.
    """

    def __init__(self, body: Part, texts: Mapping[str, str], margin: Margin) -> None:
        self.steps: dict[int, list[Checked]] = defaultdict(list)
        self.after: dict[int, list[Checked]] = defaultdict(list)
        self.notes: dict[int, list[Note]] = defaultdict(list)
        self.strays: list[Checked] = []
        self._lines = {
            file: [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))] for file, text in texts.items()
        }
        self._formulas: dict[str, dict[int, Math]] = defaultdict(dict)
        self._faults: dict[Place, Part] = {}
        self._directives: dict[tuple[str, int], Part] = {}
        for item in body.walk():
            if isinstance(item, Math):
                self._formulas[item.file].setdefault(item.start, item)
            elif isinstance(item, Part) and item.kind == "fault":
                self._faults.setdefault(item.place, item)
            elif isinstance(item, Part) and item.kind == "directive":
                self._directives.setdefault((item.place.file, item.place.line), item)
        self._starts = {file: sorted(own) for file, own in self._formulas.items()}
        for theorem in margin.theorems:
            self._house(theorem)
        for note in margin.notes:
            if (home := self.at(note.place)) is not None:
                self.notes[id(home)].append(note)

    def _house(self, theorem: TheoremResult) -> None:
        previous: Math | Part | None = None
        for result in theorem.results:
            place = result.step.place
            if (home := self.at(place)) is not None:
                self.steps[id(previous := home)].append((theorem, result))
            elif (before := self._directives.get((place.file, place.line), previous)) is not None:
                self.after[id(before)].append((theorem, result))
            else:
                self.strays.append((theorem, result))

    def has_any(self, item: Math) -> bool:
        return id(item) in self.steps or id(item) in self.notes

    def offset(self, place: Place) -> int:
        lines = self._lines.get(place.file, [])
        return lines[place.line - 1] + max(place.column - 1, 0) if 0 < place.line <= len(lines) else -1

    def at(self, place: Place) -> Math | Part | None:
        offset, starts = self.offset(place), self._starts.get(place.file, [])
        if (at := bisect_right(starts, offset)) and offset < (found := self._formulas[place.file][starts[at - 1]]).end:
            return found
        return self._faults.get(place)

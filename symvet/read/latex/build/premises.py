"""The relations of a paper that a later step may turn out to need, each with the directive that would assume it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula
from symvet.document.latex import own_latex
from symvet.document.reading import Premise
from symvet.document.stated import Position
from symvet.document.steps import block_steps
from symvet.document.structure import Block, Context
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.roles.assignment import Plan


class Premises:
    def __init__(self, plan: Plan, has_model: bool) -> None:
        self.plan, self.has_model = plan, has_model
        self.found: list[Premise] = []
        self._on_line: dict[tuple[str, int], list[Shown]] = defaultdict(list)
        for item in plan.root.walk():
            if isinstance(item, Shown) and (item.is_display or item.has_relation):
                for line in range(item.place.line, item.source.place(item.end - 1).line + 1):
                    self._on_line[item.place.file, line].append(item)

    def displayed(self, shown: Shown, blocks: Iterable[Block], context: Context, position: Position) -> None:
        """Takes each relation of a display that has one reading, and no condition beyond `context`."""
        signs = [sign.place for sign in shown.signs]
        for step in block_steps(blocks):
            if isinstance(step.claim, Formula) and not step.alternatives and step.context == context:
                if signs.count(step.place) == 1:
                    self._take(shown, step.place, step.claim, signs.index(step.place) + 1, position)
                elif len(signs) == len(shown.statements) == 1:
                    self._take(shown, step.place, step.claim, 0, position)

    def inline(self, shown: Shown, position: Position) -> None:
        try:
            for assumption in self.plan.hypotheses.read(shown):
                self._take(shown, shown.place, assumption.formula, 0, position)
        except InputError:
            return  # it is counted as not checked, and nothing rests on it

    def _take(self, shown: Shown, place: Place, formula: Formula, number: int, position: Position) -> None:
        directive, before = next(self._pointers(shown, place, number), (f"assume ${own_latex(formula)}$", None))
        self.found.append(Premise(place, formula, directive, before, position))

    def _pointers(self, shown: Shown, place: Place, number: int) -> Iterator[tuple[str, Place | None]]:
        """The directive that points at relation `number` of `shown`, or at all of it, if nothing else is in the way."""
        relation = f" relation {number}" * (number > 0 and len(shown.signs) > 1)
        if not self.has_model:
            if self._on_line[shown.place.file, shown.place.line][0] is shown:
                yield f"assume next{relation}", shown.place
            return
        beside = self._on_line[place.file, place.line]
        alone = sum(sign.place.line == place.line for sign in shown.signs) == 1
        if beside == [shown] and (number or len({sign.place.line for sign in shown.signs}) == 1):
            yield f"assume line {_file_name(place, self.plan.root)}{place.line}{relation * (not alone)}", None


def _file_name(place: Place, root: Scope) -> str:
    paper = root.place.file
    return "" if place.file == paper else os.path.relpath(place.file, os.path.dirname(paper) or ".") + ":"

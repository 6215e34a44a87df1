"""A paper's steps with the repairs made so far, and which lines and definitions each step is built from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from symvet.document.errata import errata, resolve
from symvet.document.errors import Place
from symvet.document.formulas import ForAll, Formula, Relation, formula
from symvet.document.measures import LIMITLESS
from symvet.document.moments import has_moments
from symvet.document.paths import Path, part_at, replaced
from symvet.document.reading import Expression
from symvet.document.steps import Step
from symvet.document.structure import Chain, Definitions, Line, Unread
from symvet.document.terms import Definition, term
from symvet.document.tree import N, Node, rewrite, walk
from symvet.results.result import FalseLine, Report, Result
from symvet.results.verdict import Verdict


@dataclass(frozen=True)
class Suspect:
    """What an author could change: a line, the relation sign of a link, or the body of a definition.

    `written` is as it was checked, before any repair. `line` is its line of a chain, and `expression` its LaTeX.
    """

    place: Place
    written: Node
    is_relation: bool = False
    definition: Definition | None = None
    line: Line | None = field(default=None, compare=False)
    expression: Expression | None = field(default=None, compare=False)


def counted(result: Result) -> Result:
    """A step that needs only its moments to be finite counts as proved, since no edit could do without that."""
    is_enough = all(has_moments(formula(result.step.claim)) and LIMITLESS in walk(need) for need in result.needs)
    return replace(result, verdict=Verdict.PROVED) if result.verdict == Verdict.CONDITIONAL and is_enough else result


class Draft:
    """Steps are known by their position in the report."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.results = report.results
        self.steps = [result.step for result in self.results]
        self.verdicts = [Verdict.PROVED if r.tacit or r.rests_on else counted(r).verdict for r in self.results]
        self._mended: list[tuple[Definition, Definition]] = []
        reading = report.document.reading
        self._expressions = (*reading.expressions, *reading.asides) if reading else ()
        self._at_place = {found.place: found for found in reversed(self._expressions) if found.definition is None}

    @cached_property
    def false_lines(self) -> dict[int, FalseLine]:
        """That which accounts for each refuted link, as the check found them."""
        found: dict[int, FalseLine] = {}
        start = 0
        for theorem in self.report.theorems:
            lines = {name: line for line in theorem.false_lines for name in line.steps}
            found |= {start + at: lines[r.step.id] for at, r in enumerate(theorem.results) if r.step.id in lines}
            start += len(theorem.results)
        return found

    def claim(self, at: int) -> Formula:
        return formula(self.steps[at].claim)

    def resolved(self, node: N) -> N:
        return resolve(node, errata(node) if self.report.as_printed else ())

    @cached_property
    def slots(self) -> list[dict[Suspect, Path]]:
        """For each step, where its lines and its relation stand in its claim."""
        return [dict(self._slots(result.step)) for result in self.results]

    @cached_property
    def _users(self) -> dict[Suspect | Definition, list[int]]:
        users: dict[Suspect | Definition, list[int]] = defaultdict(list)
        for at, result in enumerate(self.results):
            if self.slots[at]:
                used: list[Suspect | Definition] = [*self.slots[at], *_definitions(result.step)]
                for part in used:
                    users[part].append(at)
        return users

    def users(self, suspect: Suspect) -> list[int]:
        """The steps that are checked and would change with `suspect`."""
        return self._users[suspect if suspect.definition is None else suspect.definition]

    def _slots(self, step: Step) -> Iterator[tuple[Suspect, Path]]:
        claim, block = step.claim, step.block
        if isinstance(claim, Unread) or step.assumed:
            return
        path: Path
        if isinstance(block, Chain):
            is_by_sign = block.links[step.position].connective == "has the sign of"
            for side, line in enumerate(block.lines[step.position : step.position + 2]):
                path = (side, 0) if is_by_sign else (side,)
                yield (
                    Suspect(line.place, part_at(claim, path), line=line, expression=self._at_place.get(line.place)),
                    path,
                )
            if isinstance(claim, Relation) and not is_by_sign:
                yield Suspect(step.place, claim, is_relation=True), ()
            return
        whole, path = self._at_place.get(step.place), ()
        inner: Formula = claim
        while isinstance(inner, ForAll) and not (whole and whole.content == inner):
            inner, path = inner.body, (*path, 3)
        sides = [self._nearest(side, step.place) for side in inner.children] if isinstance(inner, Relation) else []
        if whole and whole.content == inner:
            yield Suspect(step.place, inner, expression=whole), path
        elif sides and all(sides):
            for side, found in enumerate(filter(None, sides)):
                yield Suspect(found.place, inner.children[side], expression=found), (*path, side)
            yield Suspect(step.place, inner, is_relation=True), path
        else:
            yield Suspect(step.place, claim), ()

    @cached_property
    def _by_content(self) -> dict[Node | None, list[Expression]]:
        found: dict[Node | None, list[Expression]] = defaultdict(list)
        for expression in self._at_place.values():
            found[expression.content].append(expression)
        return found

    def _nearest(self, content: Node, place: Place) -> Expression | None:
        """A link that holds for a range of indices is a claim of its own, which does not keep its lines."""
        same = (found for found in self._by_content[content] if found.place.file == place.file)
        return min(
            same, key=lambda e: (abs(e.place.line - place.line), abs(e.place.column - place.column)), default=None
        )

    @cached_property
    def _displayed(self) -> dict[Definition, Place]:
        document = self.report.document
        blocks = [*document.preface, *(b for t in document.theorems for b in (*t.statement, *t.proof))]
        shown = (block for block in reversed(blocks) if isinstance(block, Definitions))
        return {self.resolved(found): block.place for block in shown for found in block.definitions}

    def definitions(self, at: int) -> Iterator[Suspect]:
        """Those that a step's claim uses, directly or not."""
        step = self.results[at].step
        for found in walk(formula(step.claim)):
            if isinstance(found, Definition):
                expression = next((e for e in self._expressions if e.definition == found), None)
                place = expression.place if expression else self._displayed.get(found, step.place)
                yield Suspect(place, found.body, definition=found, expression=expression)

    def current(self, suspect: Suspect) -> Node:
        if suspect.definition is not None:
            return self.as_mended(suspect.definition).body
        at = self.users(suspect)[0]
        return part_at(self.claim(at), self.slots[at][suspect])

    def as_mended(self, node: N) -> N:
        """`node` with the repairs to its definitions."""
        for old, new in self._mended:
            node = _substituted(node, old, new)
        return node

    def as_written(self, node: N) -> N:
        """`node` with its definitions as they were before any repair."""
        for old, new in reversed(self._mended):
            node = _substituted(node, new, old)
        return node

    def _redefined(self, definition: Definition, body: Node) -> tuple[Definition, Definition]:
        old = self.as_mended(definition)
        return old, Definition(old.name, old.parameters, term(body), old.latex)

    def edited(self, at: int, suspect: Suspect, content: Node) -> Step:
        """Step `at` with `content` for `suspect`."""
        step = self.steps[at]
        if suspect.definition is None:
            return with_part(step, self.slots[at][suspect], content)
        old, new = self._redefined(suspect.definition, content)
        assumptions = tuple(replace(a, formula=_substituted(a.formula, old, new)) for a in step.context.assumptions)
        context = replace(step.context, assumptions=assumptions)
        claim, *others = (_substituted(reading, old, new) for reading in (self.claim(at), *step.alternatives))
        return replace(step, claim=claim, context=context, alternatives=tuple(others))

    def accept(self, suspect: Suspect, content: Node, verdicts: Mapping[int, Verdict]) -> None:
        for at in self.users(suspect):
            self.steps[at], self.verdicts[at] = self.edited(at, suspect, content), verdicts.get(at, self.verdicts[at])
        if suspect.definition is not None:
            self._mended.append(self._redefined(suspect.definition, content))


def with_part(step: Step, slot: Path, content: Node) -> Step:
    """`step` with `content` at `slot`, in each way that the rest of it can be read."""
    old = formula(step.claim)
    is_relation = isinstance(content, Relation) and content.children == part_at(old, slot).children

    def edited(reading: Formula) -> Formula:
        new = content.rebuilt(*part_at(reading, slot).children) if is_relation else content
        return replaced(reading, [(slot, new)])

    claim, *others = dict.fromkeys(map(edited, (old, *step.alternatives)))
    return replace(step, claim=claim, alternatives=tuple(others))


def _definitions(step: Step) -> Iterator[Definition]:
    nodes = walk(*step.formulas)
    return (node for node in nodes if isinstance(node, Definition))


def _substituted(root: N, old: Definition, new: Definition) -> N:
    return rewrite(root, lambda node: node, _free_of(root, old) | {old: new})


@lru_cache(maxsize=64)
def _free_of(root: Node, definition: Definition) -> dict[Node, Node]:
    """The parts of `root` that do not use `definition`, each mapped to itself."""
    marked: dict[Node, Node] = {definition: Definition("", (), term(0))}
    rewrite(root, lambda node: node, marked)
    return {node: node for node, new in marked.items() if node == new}

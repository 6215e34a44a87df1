"""Gathers the blocks of a paper into theorems, and the record of what was read. Text outside them goes by section."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import cast

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula
from symvet.document.reading import Expression, Passage
from symvet.document.stated import Position
from symvet.document.steps import Step, block_steps
from symvet.document.structure import Block, Chain, Claim, Context, Theorem, Unread
from symvet.document.terms import Definition, Term
from symvet.document.tree import Node
from symvet.document.validate import validate
from symvet.read.latex.build.blocks import Conversion
from symvet.read.latex.build.chains import Ending
from symvet.read.latex.build.directed import directive_blocks
from symvet.read.latex.build.relations import Relations, Written
from symvet.read.latex.outline.scopes import Directive, Fault, Scope, Shown
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.hypotheses import context_of


@dataclass
class _Draft:
    name: str
    place: Place
    context: Context | None = None
    section: str = ""
    is_text: bool = False
    statement: list[Block] = field(default_factory=list)
    proof: list[Block] = field(default_factory=list)


class Assembly:
    def __init__(self, plan: Plan, has_model: bool, faults: Sequence[Fault]) -> None:
        self.plan = plan
        self.relations = Relations(plan, has_model)
        self._written: dict[Place, Written] = {}
        self._valued: dict[Node, Term] = {}
        self._order = 0
        self._paths: dict[Scope, tuple[int, ...]] = {}
        self.displays: list[Passage] = []
        self.others: list[Passage] = []
        self.unchecked: list[Passage] = []
        self.asides: list[Expression] = []
        self.defined: list[tuple[Position, Definition]] = []
        self._drafts: list[_Draft] = []
        self._of: dict[Scope, _Draft] = {}
        self._text: _Draft | None = None
        self._endings: dict[Shown, Ending | None] = {}
        self._previous: Ending | None = None
        self._section = ""
        for hypothesis in plan.hypotheses.all:
            hypothesis.assumptions  # noqa: B018  # so that a fault in one shows though no step uses it
        self._scope(plan.root, None, False, ())
        self._faults(faults)

    def _faults(self, faults: Sequence[Fault]) -> None:
        """Each place where the text could not be followed is an unread step."""
        steps: list[Block] = []
        for fault in faults:
            if fault.skipped is None:
                steps.append(Claim(Unread(fault.text, fault.cause, fault.place), Context(), fault.place))
                self.others.append(Passage(fault.place, fault.text, "unread", signs=(fault.place,)))
            else:
                self.others.append(Passage(fault.place, fault.text, "skipped", note=fault.skipped))
        if steps:
            self._drafts.append(_Draft("Source", self.plan.root.place, is_text=True, proof=steps))

    @property
    def setting(self) -> Context:
        return context_of(self.plan.states[self.plan.root])

    @property
    def theorems(self) -> tuple[Theorem, ...]:
        seen: Counter[str] = Counter()
        found = []
        for draft in self._drafts:
            seen[draft.name] += 1
            name = draft.name + f" ({seen[draft.name]})" * (seen[draft.name] > 1)
            context = draft.context or Context()
            blocks = tuple(draft.statement), tuple(draft.proof)
            found.append(Theorem(name, context, draft.place, *blocks, draft.section, is_text=draft.is_text))
        return tuple(found)

    def _scope(self, scope: Scope, draft: _Draft | None, stating: bool, path: tuple[int, ...]) -> None:
        if scope.kind not in ("block", "stipulation"):
            path = self._paths[scope] = (*self._paths.get(scope.proves or scope, path), len(self._paths))
        apart = scope.kind in ("theorem", "proof") or (scope.kind == "aside" and bool(scope.name))
        if apart:
            draft = self._of.get(scope.proves) if scope.proves else None
            if draft is None:
                context = context_of(self.plan.states[scope]) if scope.kind == "theorem" else None
                draft = self._of[scope] = _Draft(scope.name or "Proof", scope.place, context)
                self._drafts += [draft] * (scope.kind == "theorem")
            stating, self._previous, self._text = scope.kind == "theorem", None, None
        for item in scope.items:
            self._order += 1
            position = Position(self._order, path)
            if isinstance(item, Scope):
                self._scope(item, draft, stating, path)
            elif isinstance(item, Shown):
                self._previous = self._previous if item.section == self._section else None
                self._section = item.section
                self._add(
                    self._shown(item, position, draft.name if draft else item.section or "Text"), item, draft, stating
                )
            else:
                for block, passage in directive_blocks(item, self.plan):
                    self.others.append(_placed(passage, [block] if block else []))
                    self._note_definitions(passage, position)
                    self._add([block] if block else [], item, draft, stating)
                    for step in block_steps([block] if block else []):
                        is_read = isinstance(step.claim, Formula) and not step.alternatives
                        self.relations.directed(item, cast(Formula, step.claim) if is_read else None, position)
                if hypothesis := self.plan.hypotheses.of_directive.get(item):
                    self.relations.directed(item, hypothesis.assumptions[0].formula, position)
        if apart:
            self._previous = None

    def _note_definitions(self, passage: Passage, position: Position) -> None:
        self.defined += ((position, found.definition) for found in passage.expressions if found.definition)

    def _add(self, blocks: list[Block], item: Shown | Directive, draft: _Draft | None, stating: bool) -> None:
        if not blocks:
            return
        if draft is None:
            if self._text is None or self._text.name != (self._section or "Text"):
                self._text = _Draft(self._section or "Text", item.place, is_text=True)
            draft = self._text
        if draft.context is None:
            draft.context = context_of(self.plan.jobs[item].state)
            self._drafts.append(draft)
        if not (draft.statement or draft.proof):
            draft.section = self._section
        (draft.statement if stating else draft.proof).extend(map(self._without_clash, blocks))

    def _without_clash(self, block: Block) -> Block:
        """Steps under hypotheses of the paper that clash are unread. Directives that clash stay, and are an error."""
        if isinstance(block, Claim | Chain):
            try:
                validate(Step("", "", Unread("", "", Place()), block.context, Place()))
            except InputError as error:
                at = error.place or Place()
                directed = {(found.place.file, found.place.line) for found in self.plan.hypotheses.of_directive}
                is_unread = all(isinstance(step.claim, Unread) for step in block_steps([block]))
                if is_unread and (at.file, at.line) not in directed:
                    return replace(block, context=Context())
        return block

    def _shown(self, shown: Shown, position: Position, theorem: str) -> list[Block]:
        job = self.plan.jobs[shown]
        if job.role == "skip":
            if shown.is_display or shown.has_relation:
                passage = Passage(shown.place, shown.text, "skipped", note=job.note)
                (self.displays if shown.is_display else self.others).append(passage)
            self._previous = None if shown.is_display else self._previous
            return []
        if not (shown.is_display or shown.has_relation or job.role or job.link):
            return []
        conversion = Conversion(shown, job, self.plan, self._previous, self._written, self._valued)
        count = len(self._written)
        conversion.run(self._endings.get(job.link[0]) if job.link else None)
        own = list(block_steps(conversion.blocks))
        steps = {step.place: step for step in own}
        asides = {
            step.place: step for step in block_steps(conversion.aside.blocks if conversion.aside else (), theorem)
        }
        self.asides += conversion.aside.expressions if conversion.aside else ()
        for place in reversed(list(islice(reversed(self._written), len(self._written) - count))):
            step = steps.get(place) or asides.get(place) or conversion.givens[place]
            self.relations.shown(shown, step, self._written[place], position, place in asides, place in steps)
        for defined in job.definitions.values():
            self.relations.defined(defined, position)
        self._endings[shown] = conversion.previous
        passage = replace(conversion.passage, signs=tuple(step.place for step in own))
        self._note_definitions(passage, position)
        if shown.is_display:
            self._previous = conversion.previous
            self.displays.append(passage)
            return conversion.blocks
        if job.role or job.link or (job.definitions and not asides):
            self.others.append(passage)
        else:
            self.unchecked.append(replace(passage, status="skipped", signs=tuple(asides)))
        return conversion.blocks


def _placed(passage: Passage, blocks: list[Block]) -> Passage:
    return replace(passage, signs=tuple(step.place for step in block_steps(blocks)))

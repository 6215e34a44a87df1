"""Gathers the blocks of a paper into theorems, and the record of what was read. Text outside them goes by section."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from symvet.document.errors import Place
from symvet.document.reading import Passage
from symvet.document.structure import Block, Context, Theorem
from symvet.read.latex.blocks import Conversion, Ending, directive_blocks
from symvet.read.latex.hypotheses import context_of
from symvet.read.latex.outline import Directive, Scope, Shown
from symvet.read.latex.plan import Plan


@dataclass
class _Draft:
    name: str
    place: Place
    context: Context | None = None
    section: str = ""
    statement: list[Block] = field(default_factory=list)
    proof: list[Block] = field(default_factory=list)


class Assembly:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.displays: list[Passage] = []
        self.others: list[Passage] = []
        self.unchecked: list[Passage] = []
        self._drafts: list[_Draft] = []
        self._of: dict[Scope, _Draft] = {}
        self._text: _Draft | None = None
        self._endings: dict[Shown, Ending | None] = {}
        self._previous: Ending | None = None
        self._section = ""
        for hypothesis in plan.hypotheses.all:
            hypothesis.assumptions  # noqa: B018  # so that a fault in one shows though no step uses it
        self._scope(plan.root, None, stating=False)

    @property
    def theorems(self) -> tuple[Theorem, ...]:
        seen: Counter[str] = Counter()
        found = []
        for draft in self._drafts:
            seen[draft.name] += 1
            name = draft.name + f" ({seen[draft.name]})" * (seen[draft.name] > 1)
            context = draft.context or Context()
            found.append(Theorem(name, context, draft.place, tuple(draft.statement), tuple(draft.proof), draft.section))
        return tuple(found)

    def _scope(self, scope: Scope, draft: _Draft | None, stating: bool) -> None:
        apart = scope.kind in ("theorem", "proof") or (scope.kind == "aside" and bool(scope.name))
        if apart:
            draft = self._of.get(scope.proves) if scope.proves else None
            if draft is None:
                context = context_of(self.plan.states[scope]) if scope.kind == "theorem" else None
                draft = self._of[scope] = _Draft(scope.name or "Proof", scope.place, context)
                self._drafts += [draft] * (scope.kind == "theorem")
            stating, self._previous, self._text = scope.kind == "theorem", None, None
        for item in scope.items:
            if isinstance(item, Scope):
                self._scope(item, draft, stating)
            elif isinstance(item, Shown):
                self._section = item.section
                self._add(self._shown(item), item, draft, stating)
            else:
                for block, passage in directive_blocks(item, self.plan):
                    self.others.append(passage)
                    self._add([block] if block else [], item, draft, stating)
        if apart:
            self._previous = None

    def _add(self, blocks: list[Block], item: Shown | Directive, draft: _Draft | None, stating: bool) -> None:
        if not blocks:
            return
        if draft is None:
            if self._text is None or self._text.name != (self._section or "Text"):
                self._text = _Draft(self._section or "Text", item.place)
            draft = self._text
        if draft.context is None:
            draft.context = context_of(self.plan.jobs[item].state)
            self._drafts.append(draft)
        (draft.statement if stating else draft.proof).extend(blocks)

    def _shown(self, shown: Shown) -> list[Block]:
        job = self.plan.jobs[shown]
        if job.role == "skip":
            if shown.is_display or shown.has_relation:
                passage = Passage(shown.place, shown.text, "skipped", note=job.note)
                (self.displays if shown.is_display else self.others).append(passage)
            self._previous = None if shown.is_display else self._previous
            return []
        if not (shown.is_display or job.role or job.link or job.definitions):
            self.unchecked += [Passage(shown.place, shown.text, "skipped")] * shown.has_relation
            return []
        conversion = Conversion(shown, job, self.plan, self._previous)
        conversion.run(self._endings.get(job.link[0]) if job.link else None)
        self._endings[shown] = conversion.previous
        if shown.is_display:
            self._previous = conversion.previous
            self.displays.append(conversion.passage)
            return conversion.blocks
        links = sum(len(statement.relations) for statement in shown.statements)
        if job.role or job.link or len(conversion.expressions) >= links:
            self.others.append(conversion.passage)
        else:
            self.unchecked.append(Passage(shown.place, shown.text, "skipped", tuple(conversion.expressions)))
        return conversion.blocks

"""The record of every relation that a paper states, with what its words say and the directive that would accept it."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypedDict

from symvet.document.errors import Place
from symvet.document.events import Outcome, Run
from symvet.document.formulas import Formula, Relation
from symvet.document.stated import Letters, Position, Stated
from symvet.document.steps import Step
from symvet.document.terms import Definition, Element, Opaque, Var
from symvet.document.tree import Node, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, run_together
from symvet.read.latex.names.declared import Defined, Names, plain_name
from symvet.read.latex.outline.scopes import Directive, Shown
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.validity import Validity
from symvet.read.latex.roles.wording import cue_at
from symvet.read.latex.source import symbols
from symvet.system.paths import relative


class Written(NamedTuple):
    """One relation as it stands on the page. `sign` is None if it is a whole formula, and `link` counts from 0.

    One that `defines` is a proof's definition, as its statement sees it.
    """

    atoms: Atoms
    source: str
    sign: Atom | None = None
    link: int = 0
    defines: bool = False


class _Pointing(TypedDict, total=False):
    directive: str
    before: Place | None
    model_line: str
    pointer: str


class Relations:
    def __init__(self, plan: Plan, has_model: bool) -> None:
        self.plan, self.has_model = plan, has_model
        self.found: list[Stated] = []
        self._validity = Validity(plan.paper, plan.wording)
        self._citing: dict[int, tuple[str, ...]] = {}
        self._labelled: dict[str, list[Stated]] = defaultdict(list)
        self._inferred: dict[Defined, Stated] = {}
        self._on_line: dict[tuple[str, int], list[Shown]] = defaultdict(list)
        for item in plan.root.walk():
            if isinstance(item, Shown) and (item.is_display or item.has_relation):
                for line in range(item.place.line, item.source.place(item.end - 1).line + 1):
                    self._on_line[item.place.file, line].append(item)

    def shown(
        self, shown: Shown, step: Step, written: Written, position: Position, is_aside: bool, is_step: bool
    ) -> None:
        job, wording, hypotheses = self.plan.jobs[shown], self.plan.wording[shown], self.plan.hypotheses
        survey = self.plan.paper.survey
        if shown.written and not job.role and key(shown.written) in survey.events - survey.numbers:
            return  # in "the test T is positive", T is an event
        formula = step.claim if isinstance(step.claim, Formula) and not step.alternatives else None
        conditions = [found.formula for found in step.context.assumptions if found.is_local]
        conditions += (found.formula for given in hypotheses.own(shown) for found in given.assumptions)
        general = hypotheses.general(shown, written.atoms) if formula is not None and written.atoms else None
        if general is not None and shown in survey.always:
            conditions = [found for found in conditions if not names_in(found) <= {survey.always[shown][0]}]
        cue = cue_at(shown, written.sign, wording.cue) if written.sign else wording.cue
        is_assumed = job.role == "assume" or not job.supposed.isdisjoint((written.sign, *written.atoms))
        if shown in hypotheses.doubtful or shown in hypotheses.faults:
            cue, is_assumed, is_aside = "mention", False, False
        is_said = wording.is_marked and not job.role and cue in ("", "giving")
        is_accepted = not job.given.isdisjoint((None, written.sign)) and not (is_assumed or is_said or job.is_claimed)
        is_strict = job.is_strict and is_step and not (step.assumed or is_said or is_accepted)
        if written.sign and written.sign.text == r"\equiv" and cue != "mention" and not job.role:
            cue = "giving"
        if cue == "algebra" and not written.link and _starts_with_a_name(formula):
            cue = "hence"  # what is expanded is the value that an earlier line gave the name
        if wording.item or shown in hypotheses.confined:
            own = position.order if shown in hypotheses.confined else wording.item
            position = replace(position, scopes=(*position.scopes, -2 * own - (shown in hypotheses.confined)))
        offset = (written.sign or next(iter(written.atoms), None) or shown).start
        self._citing[len(self.found)] = shown.cites
        self.found.append(
            Stated(
                step.place,
                formula,
                position,
                written.source,
                shown.number_at(offset) or shown.tag_at(step.place),
                shown.section,
                tuple(conditions),
                names_in(formula) if formula is not None else frozenset(self._names(written.atoms, job.state.names)),
                group=wording.sentence,
                sentence=wording.sentence,
                link=written.link,
                cue="giving" if is_assumed or written.defines else cue,
                is_inline=not shown.is_display,
                is_marked=is_assumed or is_accepted or (is_said and not written.defines),
                is_accepted=is_accepted,
                is_claimed=(job.is_claimed or is_strict) and not is_assumed,
                unread=() if is_assumed else hypotheses.unread(shown),
                quantified=frozenset(self._names(job.quantified, job.state.names)),
                holds_for=frozenset(self._names(tuple(self._validity.free(shown, written.sign)), job.state.names)),
                dependents=self._validity.dependents(formula),
                is_first_order=self._validity.is_first_order(shown),
                is_elsewhere=self._validity.is_elsewhere(shown),
                stationary=tuple(self._validity.stationary(shown, job.state.names)),
                is_naming=self._validity.is_naming(shown),
                is_local=self._validity.is_local(shown),
                derived=self._validity.derived(shown, position.order),
                is_case=wording.is_case and not job.role,
                is_asked=wording.is_asked,
                has_reason=wording.has_reason,
                is_classical=wording.is_classical,
                has_property=wording.has_property(shown),
                setting=wording.setting,
                is_ground=wording.is_ground(shown),
                reread=partial(hypotheses.reread, shown),
                **self._pointing(shown, written.sign),
                step=step if is_aside else None,
                letters=survey.regions.at(shown.atoms[0]).letters if shown.atoms else Letters(),
                prose=survey.account.at(shown),
                general=general if general != formula else None,
            )
        )
        for name in {name for at in shown.labels if at.start <= offset < at.end for name in (at.name, at.number)}:
            self._labelled[name].append(self.found[-1])

    @property
    def stated(self) -> tuple[Stated, ...]:
        return tuple(
            replace(found, cites=tuple(dict.fromkeys(self._cited(found, names))))
            if (names := self._citing.get(at))
            else found
            for at, found in enumerate(self.found)
        )

    def _cited(self, citing: Stated, names: Iterable[str]) -> Iterator[Place]:
        """A number that several displays bear means the last one before, or else the first."""
        for labelled in (self._labelled.get(name, []) for name in names if name):
            orders = [found.position.order for found in labelled]
            order = max((at for at in orders if at <= citing.position.order), default=min(orders, default=0))
            yield from (found.place for found in labelled if found.position.order == order and found is not citing)

    def defined(self, defined: Defined, position: Position) -> None:
        equation = self.plan.inferred.get(defined)
        if equation and self.plan.jobs[equation.shown].given.isdisjoint((None, equation.sign)):
            shown, sign = equation.shown, equation.sign
            sentence = self.plan.wording[shown].sentence
            self._inferred[defined] = Stated(
                sign.place,
                None,
                position,
                sign.source.text[equation.name[0].start : equation.body[-1].end],
                shown.number_at(sign.start) or shown.tag_at(sign.place),
                shown.section,
                group=sentence,
                sentence=sentence,
                cue="giving",
                is_inline=not shown.is_display,
                **self._pointing(shown, sign),
            )

    @property
    def inferred(self) -> dict[Definition, Stated]:
        """Each instance of a definition that no word or sign marks, with its equation."""
        return {
            found: replace(stated, formula=Relation(found(*found.parameters), "=", found.body), names=names_in(found))
            for defined, stated in self._inferred.items()
            for found in defined.read.values()
            if isinstance(found, Definition)
        }

    def directed(self, directive: Directive, formula: Formula | None, position: Position) -> None:
        """What a directive assumes or claims in its own words."""
        is_assumed = directive.word in ("assume", "independent")
        self.found.append(
            Stated(
                directive.place,
                formula,
                position,
                directive.text,
                names=frozenset() if formula is None else names_in(formula),
                group=-position.order,
                sentence=-position.order,
                cue="giving" if is_assumed else "",
                is_marked=is_assumed,
                is_claimed=directive.word == "claim",
            )
        )

    def _names(self, atoms: Atoms, names: Names, within: tuple[Defined, ...] = ()) -> Iterator[str]:
        """Every name that unread `atoms` may hold: each letter, with and without its scripts, and each word."""
        given = self.plan.paper.register.given
        for at, atom in enumerate(atoms):
            meaning = found.meaning if (found := names.numbers.match(atoms, at)) else None
            if isinstance(meaning, Defined) and meaning not in within and not isinstance(meaning.body, str):
                yield from self._names(meaning.body, names, (*within, meaning))
            elif isinstance(meaning, Node):
                yield from names_in(meaning)
            if shapes.is_symbol(atom) and atom.text not in symbols.FUNCTIONS:
                run = atoms[at : shapes.run_end(atoms, at)]
                word = replace(run[-1], text=run_together(run), sup=None)
                for form in (atom, word, replace(atom, sup=None), replace(atom, sub=None, sup=None)):
                    if form is not word or key((form,)) in given:
                        yield given.get(key((form,))) or plain_name((form,))
            for row in (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
                yield from self._names(row, names, within)

    def _pointing(self, shown: Shown, sign: Atom | None) -> _Pointing:
        """How directives name a relation. A comment cannot stand above a line that begins within a formula."""
        sign = sign if sign in shown.signs else None
        place = sign.place if sign and sign.source is shown.source else shown.place
        beside, paper = self._on_line[place.file, place.line], self.plan.root.place.file
        file = "" if place.file == paper else relative(place.file, os.path.dirname(paper) or ".") + ":"
        if shown not in beside or re.search(r"[\s,$]|:.", file):
            return {}
        is_alone = sign and shown.is_display and sum(other.place.line == place.line for other in shown.signs) == 1
        is_whole = not sign and len({other.place.line for other in shown.signs}) > 1
        formula = f" formula {beside.index(shown) + 1}" * (len(beside) > 1 or is_whole)
        which = f" relation {shown.signs.index(sign) + 1}" if sign and len(shown.signs) > 1 else ""
        pointer = f"{file}{place.line}{formula}"
        line = f"given line {pointer}{'' if is_alone and not formula else which}"
        own = self._on_line[shown.place.file, shown.place.line]
        is_repeated = len({other.start for other in own}) < len(own)  # as in a file that is input twice
        if self.has_model or is_repeated or own[0].place.line != shown.place.line:
            return _Pointing(directive=line, model_line=line, pointer=pointer)
        later = f" formula {own.index(shown) + 1}" * (own[0] is not shown)
        return _Pointing(directive=f"given next{later}{which}", before=shown.place, model_line=line, pointer=pointer)


def _starts_with_a_name(formula: Formula | None) -> bool:
    return isinstance(formula, Relation) and isinstance(formula.left, Var | Element | Opaque)


def names_in(*nodes: Node) -> frozenset[str]:
    return frozenset(_names_of(walk(*nodes)))


def _names_of(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Element):
            yield node.family
        elif isinstance(node, Outcome | Run) or (isinstance(node, Var) and node.kind != "index"):
            yield node.name

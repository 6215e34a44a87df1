"""Turns each formula of a paper into claims, chains and definitions. What cannot be read becomes an unread step."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.reading import Expression, Passage, Status
from symvet.document.steps import Step
from symvet.document.structure import (
    Chain,
    Claim,
    Context,
    Definitions,
    Unread,
)
from symvet.document.terms import Term, Var
from symvet.read.latex.build.chains import Ending, Steps
from symvet.read.latex.build.directed import defined_record
from symvet.read.latex.build.relations import Written
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.rows import Statement
from symvet.read.latex.names.declared import Defined, Range
from symvet.read.latex.parse.expressions import Read, Setting, carried_to, read_line, recorded, unread_line, vet
from symvet.read.latex.parse.formulas import Reader, for_all, ranges_bound
from symvet.read.latex.parse.independence import is_independence
from symvet.read.latex.parse.signs import has_two_signs
from symvet.read.latex.roles.hypotheses import context_of, is_declaration

_DEFINES = re.compile(r"\b(defin\w+|denote|write|put|set)\b(?![^.]*\b(some|fixed|particular)\b)[^.]*$", re.IGNORECASE)


@dataclass
class Conversion(Steps):
    """What one formula comes to. The blocks of `aside` are no steps, nor are `givens`."""

    aside: Conversion | None = None
    givens: dict[Place, Step] = field(default_factory=dict)

    def run(self, linked_from: Ending | None) -> None:
        shown, job, hypotheses = self.shown, self.job, self.plan.hypotheses
        self._definitions()
        resting = hypotheses.resting.get(shown, [])
        context = context_of(job.state, *(hypotheses.stated[given] for given in resting), *job.provisos)
        context = carried_to(next(iter(shown.atoms), None), context, job.state.names, self.plan.paper)
        if shown in hypotheses.stated:
            self.expressions += (recorded(shown.atoms, found.formula) for found in hypotheses.stated[shown].assumptions)
        if fault := hypotheses.faults.get(shown):
            self._unread(shown.atoms, fault, context, shown.place)
        elif job.role == "assume" and (not shown.is_display or shown in hypotheses.implied):
            self._aside(context)
        elif job.whole or job.equivalent:
            self._whole(context)
        elif shown.is_display or job.role or job.link:
            self._statements(context, linked_from)
        else:
            self._aside(context)
        if unread := hypotheses.in_words.get(shown):
            place = self._placed(shown.place, Written((), unread.message))
            self.blocks.append(Claim(Unread(shown.text, unread.message, shown.place), context, place))

    def _statements(self, context: Context, linked_from: Ending | None) -> None:
        shown = self.shown
        for count, statement in enumerate(shown.statements):
            self._statement(count, statement, context, linked_from if count == 0 else None)
        if not shown.statements and shown.has_relation:
            cause = "this has a reason or a condition, but no formula that it belongs to"
            self._unread(shown.atoms, InputError(cause, shown.place), context, shown.place)

    def _aside(self, context: Context) -> None:
        """Reads relations that the paper states, but that are no steps."""
        self.aside = Conversion(self.shown, self.job, self.plan, None, self.written, self.valued, givens=self.givens)
        if not all(is_declaration(statement) for statement in self.shown.statements):
            self.aside._statements(context, None)

    @property
    def passage(self) -> Passage:
        claims = [(b.formula, b.assumed) for b in self.blocks if isinstance(b, Claim)]
        for chain in (block for block in self.blocks if isinstance(block, Chain)):
            own = chain.lines[1:] if chain.resumes else chain.lines
            claims += [(line.content, link.assumed) for link in chain.links for line in own[:1]]
            claims += [(line.content, "") for line in own if isinstance(line.content, Unread) and chain.links]
        status: Status = "assumed" if self.job.definitions or self.job.role == "assume" or claims else "no relation"
        if any(isinstance(content, Unread) for content, _ in claims):
            status = "unread"
        elif any(not assumed for _, assumed in claims):
            status = "checked"
        return Passage(self.shown.place, self.shown.text, status, tuple(self.expressions))

    def _definitions(self) -> None:
        found = []
        for defined in dict.fromkeys(self.job.definitions.values()):
            assert not isinstance(defined.body, str)
            try:
                self.expressions.append(defined_record(defined, self.plan, self.shown))
                found += [self.expressions[-1].definition] if self.expressions[-1].definition else []
                self._foresee(defined, self.expressions[-1])
            except InputError as error:
                if self.shown.is_display:
                    self._unread(defined.body, error, context_of(self.job.state), defined.place)
        if found:
            self.blocks.append(Definitions(tuple(found), self.shown.place, self.shown.number))

    def _foresee(self, defined: Defined, body: Expression) -> None:
        """A definition is an equation for an earlier statement, in which its name is an unknown."""
        if defined in self.plan.foreseen:
            setting = Setting(self.plan.foreseen[defined], self.plan.paper, self.shown.macros, {})
            name = read_line(defined.pattern, setting, {}, Context()).line.content
            if isinstance(name, Var) and isinstance(body.content, Term):
                written = Written(defined.pattern, f"{key(defined.pattern)} := {body.source}", defines=True)
                self._given(Relation(name, "=", body.content), Context(), defined.place, written)

    def _given(self, formula: Formula, context: Context, place: Place, written: Written) -> None:
        """States a relation that later lines may rest on, and that is not to be checked."""
        place = self._placed(place, written)
        self.givens[place] = Step("", "", formula, context, place)

    def _whole(self, context: Context) -> None:
        """The formula as one claim, or with the next as one equivalence."""
        shown, other, hypotheses = self.shown, self.job.equivalent, self.plan.hypotheses
        try:
            found = hypotheses.whole(shown)
            if other:
                found = [Logic("iff", (left, right)) for left in found for right in hypotheses.whole(other)]
            if not found:
                raise Unreadable("this says nothing that can be checked", shown.place)
            vet(found[0], context, shown.place, self.plan.paper)
        except InputError as error:
            self._unread(shown.atoms, error, context, shown.place)
            return
        self.expressions.append(recorded(shown.atoms, found[0], alternatives=tuple(found[1:])))
        place = self._placed(self.expressions[-1].place, Written(shown.atoms, self.expressions[-1].source))
        self.blocks.append(Claim(found[0], context, place, shown.number, self._trust(), tuple(found[1:])))

    def _statement(self, count: int, statement: Statement, context: Context, linked_from: Ending | None) -> None:
        whole, names = clean(statement.atoms), self.job.state.names
        is_last, link = statement is self.shown.statements[-1], self.job.link
        is_end = (self.job.is_linked and is_last) or bool(linked_from and link and link[1] in ("iff", "implies"))
        is_end = is_end and not self.job.role and bool(statement.cut_at(statement.relations)[0][0])
        logical = statement.is_logical or is_end
        positions = shapes.outer(statement.atoms, shapes.is_connective) if logical else statement.relations
        sides, signs = statement.cut_at(positions)
        if not logical:
            if (count, len(signs)) in self.job.definitions and signs:
                sides, signs = sides[:-1], signs[:-1]
            if (count, 0) in self.job.definitions and signs:
                sides, signs = sides[1:], signs[1:]
        defines, before = len(signs) < len(positions), linked_from or self.previous
        self._link_number = (
            before.links if before and (linked_from or not sides[0]) else int((count, 0) in self.job.definitions)
        )
        try:
            if statement.fault:
                raise statement.fault
            ranges = self.plan.hypotheses.ranges(self.job.ranges, names, self.shown.place)
            ranges, context = self._qualified(statement.qualifiers, ranges, context)
        except InputError as error:
            for sign in signs or whole[:1] * (logical or (not (defines or positions) and self.shown.has_relation)):
                self._unread(whole, error, context, sign.place)
            self.previous = Ending(unread_line(whole, error), None, whole)
            return
        setting = Setting(names, self.plan.paper, self.shown.macros, ranges_bound(ranges), logical)
        if len(signs) == 1 and sides[0] and [atom.text for atom in sides[1]] == ["cases"]:
            self._cases(sides[0], signs[0], sides[1][0], setting, ranges, context)
        elif is_end and not (signs or linked_from):
            self.previous = Ending(read_line(whole, setting, ranges, context), None, whole)
            self.expressions.append(self.previous.last.expression)
            self._rows([whole], setting, ranges, context)
        elif not (signs or is_end) if logical else _is_one_claim(whole, sides, signs):
            self._claim(whole, replace(setting, is_formula=True), ranges, context)
        elif not logical and signs and all(sides) and has_two_signs(whole):
            for left, sign, right in zip(sides, signs, sides[1:], strict=False):
                self._claim((*left, sign, *right), replace(setting, is_formula=True), ranges, context)
        else:
            start = self._start(sides, signs, setting, ranges, context, linked_from)
            if defines and not signs and not linked_from:
                self.previous = Ending(read_line(sides[0], setting, ranges, context), None, whole, 1)
            elif not (signs or linked_from) and (stray := self._stray(statement, start[0][0])):
                self._unread(whole, stray, context, whole[0].place)
                self.previous = Ending(unread_line(whole, stray), None, whole)
            else:
                self._chain(start, sides, signs, setting, ranges, context, whole)
                if not (logical or ranges or defines) and [sign.key for sign in signs] == ["="]:
                    self._at_every_index(whole, sides[0], setting, context)
                if logical and (is_end or self._is_derivation(statement, positions)):
                    self._rows(sides, setting, ranges, context)

    def _at_every_index(self, whole: Atoms, name: Atoms, setting: Setting, context: Context) -> None:
        """A definition of `c_i` with no range is also a premise at each i that the paper always sums over."""
        survey, below = self.plan.paper.survey, (name[0].sub or ()) if len(name) == 1 else ()
        if len(below) != 1 or name[0].stem not in survey.families or not _DEFINES.search(self.shown.before):
            return
        if len(survey.limits.get(below[0].key, ())) != 1 or below[0].key in setting.names.ranges:
            return
        with suppress(InputError):
            reader = Reader(setting.names, self.plan.paper)
            indices, first, last, _ = reader.limits(replace(name[0], text=r"\sum", sup=None, primes=0), {})
            ranges = {head: Range(index, first, last) for head, index in indices.items()}
            given = read_line(whole, replace(setting, bound=indices, is_formula=True), ranges, context)
            if isinstance(content := given.line.content, Formula) and not given.line.alternatives:
                everywhere = for_all(ranges.values(), content)
                vet(everywhere, context, name[0].place, self.plan.paper)
                self._given(everywhere, context, name[0].place, Written(whole, given.expression.source, defines=True))

    def _is_derivation(self, statement: Statement, arrows: Sequence[int]) -> bool:
        """Whether each arrow starts or ends a row. Within a row it may say that one formula would give the other."""
        marks = [at for at, atom in enumerate(statement.atoms) if not atom.is_sign("&")]
        breaks = {-1, *(count for count, at in enumerate(marks) if statement.atoms[at].is_sign("\\\\"))}
        return not self.job.role and all(breaks & {marks.index(at) - 1, marks.index(at) + 1} for at in arrows)

    def _rows(self, rows: list[Atoms], setting: Setting, ranges: dict[str, Range], context: Context) -> None:
        """The formulas that arrows join are not claimed by themselves, but later lines may rest on them."""
        for row in filter(None, rows):
            read = read_line(row, setting, ranges, context)
            signs = self._signs_in(row)
            if isinstance(read.line.content, Formula) and not read.line.alternatives and signs:
                found = for_all({**read.free, **ranges}.values(), read.line.content)
                self._given(found, context, signs[0].place, Written(row, read.expression.source, signs[0]))

    def _stray(self, statement: Statement, read: Read) -> InputError | None:
        """Why a row in which no relation was found cannot be passed over, as a display of one term can."""
        atoms, content, others = clean(statement.atoms), read.line.content, self.shown.statements
        if all(atom.kind == "text" or atom.is_sign(r"\ldots", r"\vdots") for atom in atoms):
            return None
        beside = any(other.relations for other in others)
        if (doubt := next((atom for atom in atoms if atom.kind == "doubt"), None)) and self.shown.has_relation:
            return Unreadable(f"the macro {doubt.text} is too intricate to expand, and may print a relation", doubt)
        if isinstance(content, Unread) and (beside or self.shown.has_relation or shapes.hides_relation(atoms)):
            return InputError(content.cause, content.place)
        if beside and statement is not others[-1]:
            return Unreadable("this row has no relation: if it goes on with another, begin it with a sign", atoms[0])
        return None


def _is_one_claim(whole: Atoms, sides: list[Atoms], signs: list[Atom]) -> bool:
    """Whether it is no chain of terms: `x \\in (0, 1)`, `a, b > 0` or an independence."""
    is_list = len(shapes.index_list(sides[0]) or ()) > 1
    return is_independence(whole) or (len(signs) == 1 and (signs[0].text == r"\in" or is_list))

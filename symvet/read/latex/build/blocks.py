"""Turns each formula of a paper into claims, chains and definitions. What cannot be read becomes an unread step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula, Logic, Relation, Rounding
from symvet.document.reading import Expression, Passage, Status
from symvet.document.steps import Step, linked
from symvet.document.structure import (
    Assumption,
    Block,
    Chain,
    Claim,
    Connective,
    Context,
    Definitions,
    Link,
    Unread,
)
from symvet.document.terms import Element, Term, Var
from symvet.document.tree import Node, rewrite, walk
from symvet.read.latex.build.relations import Written, names_in
from symvet.read.latex.layout import remarks, shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.rows import Statement
from symvet.read.latex.names.declared import Defined, Range, pattern_of
from symvet.read.latex.names.lookup import parameter_spellings
from symvet.read.latex.outline.scopes import Directive, Shown
from symvet.read.latex.parse.expressions import Read, Setting, definition_record, read_line, recorded, unread_line, vet
from symvet.read.latex.parse.formulas import Reader, for_all, ranges_bound, relation, rounded
from symvet.read.latex.parse.independence import is_independence
from symvet.read.latex.parse.signs import has_two_signs
from symvet.read.latex.roles.assignment import Job, Plan
from symvet.read.latex.roles.hypotheses import context_of, is_declaration
from symvet.read.latex.source import symbols

_HYPOTHESIS = "a hypothesis"


@dataclass(frozen=True)
class Ending:
    """Where a statement left off, for one that takes it up. `atoms` is all of it, as a formula, after `links` links."""

    last: Read
    chain: Chain | None
    atoms: Atoms
    links: int = 0


@dataclass
class Conversion:
    """What one formula comes to. `previous` is where the display before it left off.

    The blocks of `aside` are no steps, nor are `givens`. `written` has each relation of the paper so far, by its place,
    and `valued` what the latest of them equates each unknown with.
    """

    shown: Shown
    job: Job
    plan: Plan
    previous: Ending | None
    written: dict[Place, Written]
    valued: dict[Node, Term]
    blocks: list[Block] = field(default_factory=list)
    aside: Conversion | None = None
    givens: dict[Place, Step] = field(default_factory=dict)
    expressions: list[Expression] = field(default_factory=list)
    links: int = 0
    _link_number: int = 0

    def run(self, linked_from: Ending | None) -> None:
        shown, job, hypotheses = self.shown, self.job, self.plan.hypotheses
        self._definitions()
        resting = hypotheses.resting.get(shown, [])
        context = context_of(job.state, *(hypotheses.stated[given] for given in resting), *job.provisos)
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

    def _placed(self, place: Place, written: Written) -> Place:
        """A place of its own for a relation. Those that one macro prints are a column apart."""
        while place in self.written:
            place = replace(place, column=place.column + 1)
        self.written[place] = written
        return place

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

    def _unread(self, atoms: Atoms, error: InputError, context: Context, place: Place) -> None:
        read = unread_line(atoms, error)
        self.expressions.append(read.expression)
        sign = next((sign for sign in self.shown.signs if sign.place == place), None)
        place = self._placed(place, Written(atoms, read.expression.source, sign))
        assumed = _HYPOTHESIS * (self.job.role == "assume" or sign in self.job.supposed)
        assumed *= self.shown not in self.plan.hypotheses.faults
        self.blocks.append(Claim(cast(Unread, read.line.content), context, place, self.shown.number, assumed))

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

    def _trust(self, *atoms: Atom | Connective) -> str:
        """Why the next step, which has these `atoms`, is taken on trust, if it is."""
        self.links += 1
        if self.job.role == "assume" or not self.job.supposed.isdisjoint(atoms):
            return _HYPOTHESIS
        return self.job.trusted.get(self.links, self.job.trusted.get(0, ""))

    def _statement(self, count: int, statement: Statement, context: Context, linked_from: Ending | None) -> None:
        whole, names = clean(tuple(statement.atoms)), self.job.state.names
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
                if logical and (is_end or self._is_derivation(statement, positions)):
                    self._rows(sides, setting, ranges, context)

    def _signs_in(self, atoms: Atoms) -> list[Atom]:
        written = {(atom.start, atom.text) for atom in atoms}
        return [sign for sign in self.shown.signs if (sign.start, sign.text) in written]

    def _is_derivation(self, statement: Statement, arrows: list[int]) -> bool:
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
        atoms, content, others = clean(tuple(statement.atoms)), read.line.content, self.shown.statements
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

    def _qualified(
        self, clauses: list[Atoms], given: dict[str, Range], context: Context
    ) -> tuple[dict[str, Range], Context]:
        """The ranges that `clauses` give, and `context` with their conditions."""
        reader = Reader(self.job.state.names, self.plan.paper)
        ranges, conditions = reader.qualifiers(clauses, ranges_bound(given))
        for clause in conditions:
            condition = reader.formula(clause, {})
            if reader.doubts or reader.free:
                raise Unreadable("this condition is not clear: add brackets, or give its index a value", clause[0])
            vet(condition, context, clause[0].place, self.plan.paper)
            added = Assumption(f"{condition} (line {clause[0].place.line})", condition, clause[0].place, is_local=True)
            context = replace(context, assumptions=(*context.assumptions, added))
        return given | ranges, context

    def _claim(self, atoms: Atoms, setting: Setting, ranges: Mapping[str, Range], context: Context) -> None:
        read = read_line(atoms, setting, ranges, context)
        self.expressions.append(read.expression)
        first, *others = (
            content
            if isinstance(content, Unread)
            else for_all({**read.free, **ranges}.values(), cast(Formula, content))
            for content in (read.line.content, *read.line.alternatives)
        )
        alternatives = cast(tuple[Formula, ...], tuple(others))
        assumed = self._trust(*atoms)
        signs = self._signs_in(atoms)
        place = self._placed(
            read.line.place, Written(atoms, read.expression.source, None if signs[1:] else next(iter(signs), None))
        )
        self.blocks.append(Claim(first, context, place, self.shown.number, assumed, alternatives))
        self.previous = Ending(read, None, atoms)

    def _cases(
        self, left: Atoms, sign: Atom, cases: Atom, setting: Setting, ranges: dict[str, Range], context: Context
    ) -> None:
        """One claim for each case, under its condition. "Otherwise" denies the conditions above it."""
        conditions: list[Formula] = []
        for row in (row for row in shapes.split(remarks.tidy(cases.parts[0]), "\\\\") if clean(row)):
            value, condition = remarks.case(row)
            try:
                if not value or (not condition and not conditions):
                    raise Unreadable("a case needs a value, an & and a condition", row[0])
                _, under = self._qualified([condition] if condition else [], ranges, context)
                if not condition:
                    denial = Logic("not", (Logic("or", tuple(conditions)) if conditions[1:] else conditions[0],))
                    otherwise = Assumption("otherwise", denial, is_local=True)
                    under = replace(context, assumptions=(*context.assumptions, otherwise))
                elif under is context:
                    raise Unreadable("this condition is not a relation", condition[0])
            except InputError as error:
                self._unread(row, error, context, sign.place)
                return
            conditions.append(under.assumptions[-1].formula)
            start = [(read_line(left, setting, ranges, under), None)]
            self._link_number = 0
            self._chain(start, [left, value], [sign], setting, ranges, under, ())
        self.previous = None

    def _start(
        self,
        sides: list[Atoms],
        signs: list[Atom],
        setting: Setting,
        ranges: Mapping[str, Range],
        context: Context,
        linked_from: Ending | None,
    ) -> list[tuple[Read, Chain | None]]:
        """The lines up to the first side, each with the chain that it ends, if it stands in an earlier display."""
        if sides[0]:
            own = [(read_line(sides[0], setting, ranges, context), None)]
            if (
                linked_from
                and setting.is_formula
                and linked_from.atoms
                and isinstance(linked_from.last.line.content, Term)
            ):
                return [(read_line(linked_from.atoms, setting, ranges, context), None), *own]
            return [(linked_from.last, linked_from.chain), *own] if linked_from else [*own]
        before = linked_from or self.previous
        if before is None or (setting.is_formula and not before.atoms):
            return [
                (
                    unread_line((signs[0],), Unreadable("no display before this one is there to go on from", signs[0])),
                    None,
                )
            ]
        if setting.is_formula and not isinstance(before.last.line.content, Formula):
            return [(read_line(before.atoms, setting, ranges, context), None)]
        return [(before.last, before.chain)]

    def _chain(
        self,
        start: Sequence[tuple[Read, Chain | None]],
        sides: list[Atoms],
        signs: list[Atom],
        setting: Setting,
        ranges: Mapping[str, Range],
        context: Context,
        whole: Atoms,
    ) -> None:
        reads = [read for read, _ in start]
        for sign, side in zip(signs, sides[1:], strict=True):
            missing = Unreadable(f"nothing follows this {sign.text}", sign)
            reads.append(read_line(side, setting, ranges, context) if side else unread_line((sign,), missing))
        self.expressions += (read.expression for read in reads[len(start) - bool(sides[0]) :])
        joints: list[Atom | Connective] = [self.job.link[1]] if len(start) > 1 and self.job.link else []
        lines, links, resumes = [reads[0].line], cast(list[Link], []), start[0][1]
        chain = None
        rows = [*[()] * (len(start) - 1), *sides]
        for at, (left, joint, right) in enumerate(zip(reads, [*joints, *signs], reads[1:], strict=False)):
            mark = joint if isinstance(joint, Atom) else None
            said = mark.source.text[mark.start : mark.end] or mark.text if mark else joint
            atoms = (*rows[at], *filter(None, [mark]), *rows[at + 1])
            source = f"{left.expression.source or key(rows[at])} {said} {right.expression.source or key(rows[at + 1])}"
            place = self._placed(
                mark.place if mark else right.line.place, Written(atoms, source, mark, self._link_number)
            )
            self._link_number += 1
            step = self._link(left, joint, right, place, {**left.free, **right.free, **ranges}, context)
            if isinstance(step, Link):
                lines, links = [*lines, right.line], [*links, step]
                continue
            self.blocks += [Chain(tuple(lines), tuple(links), context, "", resumes)] * bool(links) + [step]
            lines, links, resumes = [right.line], [], None
        if links or (len(reads) == 1 and isinstance(lines[0].content, Term) and not (reads[0].free or ranges)):
            chain = Chain(tuple(lines), tuple(links), context, self.shown.number, resumes)
            self.blocks.append(chain)
        last = replace(reads[-1], free={**reads[-1].free, **ranges})
        self.previous = Ending(last, chain, whole if sides[0] else (), self._link_number)

    def _link(
        self,
        left: Read,
        joint: Atom | Connective,
        right: Read,
        place: Place,
        ranges: dict[str, Range],
        context: Context,
    ) -> Link | Claim:
        """A link of the chain, or a claim of its own if it is unread or holds for a range of indices."""
        assumed, ends = self._trust(joint), (left.line.content, right.line.content)
        try:
            connective = joint if isinstance(joint, str) else symbols.CONNECTIVES.get(joint.text)
            if isinstance(joint, Atom) and joint.text in symbols.DEFINING:
                connective, assumed = "=", assumed or "stated as a definition"
            connective = connective or relation(cast(Atom, joint))
            if any(isinstance(end, Unread) for end in ends):
                return Link(connective, place, assumed)
            if any(isinstance(end, Formula) != (connective in ("iff", "implies")) for end in ends):
                raise Unreadable("this joins a formula to a number", place)
            rounding: Rounding = ""
            if isinstance(ends[0], Term) and isinstance(ends[1], Term):
                connective, rounding = rounded(self._valued(ends[0]), connective, self._valued(ends[1]))
            claims = [
                for_all(ranges.values(), cast(Formula, linked(one, connective, other, rounding)))
                for one in (ends[0], *left.line.alternatives)
                for other in (ends[1], *right.line.alternatives)
            ]
            if connective == "~=":
                _check_rounding(claims[0], context, self.valued, place)
            elif connective == "=":
                self.valued |= {a: cast(Term, b) for a, b in (ends, ends[::-1]) if isinstance(a, Var | Element)}
            vet(claims[0], context, place, self.plan.paper)
        except InputError as error:
            source = (
                f"{left.expression.source} {joint.key if isinstance(joint, Atom) else joint} {right.expression.source}"
            )
            return Claim(Unread(source, error.message, place), context, place, "", assumed * (assumed == _HYPOTHESIS))
        if ranges:
            return Claim(claims[0], context, place, self.shown.number, assumed, tuple(claims[1:]))
        return Link(connective, place, assumed, rounding)

    def _valued(self, side: Term) -> Term:
        """`side` with the numbers that its names were given, as it may be rounded. A lone name gets a new one."""
        numbers = {
            name: value for name in walk(side) if (value := self.valued.get(name)) is not None and not names_in(value)
        }
        return rewrite(side, lambda node: numbers.get(node, node)) if side not in numbers else side


def _is_one_claim(whole: Atoms, sides: list[Atoms], signs: list[Atom]) -> bool:
    """Whether it is no chain of terms: `x \\in (0, 1)`, `a, b > 0` or an independence."""
    is_list = len(shapes.index_list(sides[0]) or ()) > 1
    return is_independence(whole) or (len(signs) == 1 and (signs[0].text == r"\in" or is_list))


def _check_rounding(claim: Formula, context: Context, valued: Iterable[Node], place: Place) -> None:
    """An approximation is checked only where the assumptions or earlier equations may fix its value."""
    fixed = set(valued).union(walk(*(assumption.formula for assumption in context.assumptions)))
    for node in walk(claim):
        if (isinstance(node, Element) or (isinstance(node, Var) and node.kind != "index")) and node not in fixed:
            raise Unreadable(f"an approximation is checked only for a constant, and {node} is not fixed", place)


def defined_record(defined: Defined, plan: Plan, where: Shown | Directive) -> Expression:
    """Reads a definition where it stands, so that a fault in it shows even if nothing uses it."""
    assert defined.names is not None
    reader, spellings = Reader(defined.names, plan.paper), parameter_spellings(defined)
    try:
        definition = reader.instance(defined, tuple(map(pattern_of, spellings)))
    except RecursionError:
        raise Unreadable("this rests on too long a chain of later definitions: put them first", defined.place) from None
    if isinstance(defined.body, str):
        span = where.source.span(where.start, where.start + len(where.text))
        return Expression(defined.place, span, where.text, definition.body, definition=definition)
    bound = spellings if definition.parameters else {}
    return definition_record(defined.body, definition, Setting(defined.names, plan.paper, where.macros, bound))


def directive_blocks(directive: Directive, plan: Plan) -> Iterator[tuple[Block | None, Passage]]:
    """What a `define` or `claim` directive adds to the document."""
    job, place, text = plan.jobs[directive], directive.place, directive.text
    span = directive.source.span(directive.start, directive.start + len(text))
    if directive in plan.declared:
        try:
            record = defined_record(plan.declared[directive], plan, directive)
        except InputError as error:
            raise InputError(error.message, error.place or place) from None
        yield None, Passage(place, text, "assumed", (record,))
    elif job.role == "claim":
        resting = plan.hypotheses.resting.get(directive, [])
        context = context_of(job.state, *(plan.hypotheses.stated[given] for given in resting))
        try:
            name, (first, *others) = plan.hypotheses.formula_of(directive)
            vet(first, context, place, plan.paper)
        except InputError as error:
            unread = Unread(text, error.message, error.place or place)
            record = Expression(place, span, text, None, error.message)
            yield Claim(unread, context, place), Passage(place, text, "unread", (record,))
            return
        record = Expression(place, span, text, first, alternatives=tuple(others))
        reason = name if directive.word == "trust" else ""
        passage = Passage(place, text, "assumed" if reason else "checked", (record,))
        yield Claim(first, context, place, "", reason, tuple(others)), passage

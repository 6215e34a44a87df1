"""Makes steps of the sides and signs of a statement: a chain, a claim, or a claim for each case."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from symvet.document.binding import depends, free
from symvet.document.errors import InputError, Place
from symvet.document.events import Probability
from symvet.document.formulas import Formula, Logic, Rounding
from symvet.document.reading import Expression
from symvet.document.steps import linked
from symvet.document.structure import (
    Assumption,
    Block,
    Chain,
    Claim,
    Connective,
    Context,
    Link,
    Unread,
)
from symvet.document.terms import Bind, Element, Opaque, Term, Var
from symvet.document.tree import Node, rewrite, walk
from symvet.read.latex.build.conventions import other_convention
from symvet.read.latex.build.relations import Written, names_in
from symvet.read.latex.layout import remarks, shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names.declared import Range
from symvet.read.latex.names.varying import arguments, has_parts
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.parse.expressions import Read, Setting, read_line, unread_line, vet
from symvet.read.latex.parse.formulas import Reader, for_all, ranges_bound, relation, rounded
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.pointing import Job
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
class Steps:
    """Those of one formula, in `blocks`. `previous` is where the statement before left off.

    `written` has each relation of the paper so far, by its place, and `valued` what the latest of them equates each
    unknown with.
    """

    shown: Shown
    job: Job
    plan: Plan
    previous: Ending | None
    written: dict[Place, Written]
    valued: dict[Node, Term]
    blocks: list[Block] = field(default_factory=list)
    expressions: list[Expression] = field(default_factory=list)
    links: int = 0
    _link_number: int = 0
    _first: Atoms = ()

    def _placed(self, place: Place, written: Written) -> Place:
        """A place of its own for a relation. Those that one macro prints are a column apart."""
        while place in self.written:
            place = replace(place, column=place.column + 1)
        self.written[place] = written
        return place

    def _unread(self, atoms: Atoms, error: InputError, context: Context, place: Place) -> None:
        read = unread_line(atoms, error)
        self.expressions.append(read.expression)
        sign = next((sign for sign in self.shown.signs if sign.place == place), None)
        place = self._placed(place, Written(atoms, read.expression.source, sign))
        assumed = _HYPOTHESIS * (self.job.role == "assume" or sign in self.job.supposed)
        assumed *= self.shown not in self.plan.hypotheses.faults
        self.blocks.append(Claim(cast(Unread, read.line.content), context, place, self.shown.tag_at(place), assumed))

    def _trust(self, *atoms: Atom | Connective) -> str:
        """Why the next step, which has these `atoms`, is taken on trust, if it is."""
        self.links += 1
        if self.job.role == "assume" or not self.job.supposed.isdisjoint(atoms):
            return _HYPOTHESIS
        return self.job.trusted.get(self.links, self.job.trusted.get(0, ""))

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

    def _signs_in(self, atoms: Atoms) -> list[Atom]:
        written = {(atom.start, atom.text) for atom in atoms}
        return [sign for sign in self.shown.signs if (sign.start, sign.text) in written]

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
        self.blocks.append(Claim(first, context, place, self.shown.tag_at(place), assumed, alternatives))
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
        first = (
            sides[0] or shapes.cut(atoms := self.previous.atoms if self.previous else (), shapes.relations(atoms))[0]
        )
        self._first = first or self._first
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
            step = self._link(
                left, joint, right, place, {**left.free, **right.free, **ranges}, context, rows[at : at + 2]
            )
            if isinstance(step, Link):
                lines, links = [*lines, right.line], [*links, step]
                continue
            self.blocks += [Chain(tuple(lines), tuple(links), context, "", resumes)] * bool(links) + [step]
            lines, links, resumes = [right.line], [], None
        if links or (len(reads) == 1 and isinstance(lines[0].content, Term) and not (reads[0].free or ranges)):
            chain = Chain(tuple(lines), tuple(links), context, self.shown.tag_at(lines[-1].place), resumes)
            self.blocks.append(chain)
        last = reads[-1]._replace(free={**reads[-1].free, **ranges})
        self.previous = Ending(last, chain, whole if sides[0] else (), self._link_number)

    def _link(
        self,
        left: Read,
        joint: Atom | Connective,
        right: Read,
        place: Place,
        ranges: dict[str, Range],
        context: Context,
        written: Sequence[Atoms],
    ) -> Link | Claim:
        """A link of the chain, or a claim of its own if it is unread or holds for a range of indices."""
        assumed, ends = self._trust(joint), (left.line.content, right.line.content)
        try:
            connective = joint if isinstance(joint, str) else symbols.CONNECTIVES.get(joint.text)
            if isinstance(joint, Atom) and joint.text in symbols.DEFINING:
                connective, assumed = "=", assumed or "stated as a definition"
            if isinstance(joint, Atom) and joint.key == r"\propto":
                connective = "propto"
            connective = connective or relation(cast(Atom, joint))
            if any(isinstance(end, Unread) for end in ends):
                return Link(connective, place, assumed, number=self._row_number(place))
            if any(isinstance(end, Formula) != (connective in ("iff", "implies")) for end in ends):
                raise Unreadable("this joins a formula to a number", place)
            rounding: Rounding = ""
            varying = self._varying(left, right, written, place) if connective == "propto" else ""
            if isinstance(ends[0], Term) and isinstance(ends[1], Term):
                if connective in ("=", "~=") and (cause := other_convention(ends[0], ends[1], written)):
                    raise Unreadable(cause, place)
                connective, rounding = rounded(self._valued(ends[0]), connective, self._valued(ends[1]))
            claims = [
                for_all(ranges.values(), cast(Formula, linked(one, connective, other, rounding, varying)))
                for one in (ends[0], *left.line.alternatives)
                for other in (ends[1], *right.line.alternatives)
            ]
            if connective == "~=":
                _check_rounding(claims[0], context, self.valued, place)
            elif connective == "=":
                self.valued |= {a: cast(Term, b) for a, b in (ends, ends[::-1]) if isinstance(a, Var | Element)}
            vet(claims[0], context, place, self.plan.paper, is_step=True)
        except InputError as error:
            source = (
                f"{left.expression.source} {joint.key if isinstance(joint, Atom) else joint} {right.expression.source}"
            )
            return Claim(Unread(source, error.message, place), context, place, "", assumed * (assumed == _HYPOTHESIS))
        if ranges:
            return Claim(claims[0], context, place, self.shown.tag_at(place), assumed, tuple(claims[1:]))
        return Link(connective, place, assumed, rounding, varying, self._row_number(place))

    def _row_number(self, place: Place) -> str:
        return self.shown.tag_at(place) if self.shown.has_numbered_rows else ""

    def _varying(self, left: Read, right: Read, written: Sequence[Atoms], place: Place) -> str:
        """The names of the variables of a proportion."""
        paper, sides = self.plan.paper, cast(list[Term], [left.line.content, right.line.content])
        if any(side and side[0].text in ("log", "ln", r"\ell") for side in (*written, self._first)):
            raise Unreadable("a proportion between logs may mean that they differ by a constant", place)
        names = {name for side in sides for name, kind in free(side) if kind != "index"}
        letters = paper.survey.varying.get(self.shown) or arguments(self._first)
        if not letters:
            own = {name for name, _ in free(sides[1])}
            if len(own) != 1 or any(isinstance(node, Element | Opaque | Probability) for node in walk(sides[1])):
                raise Unreadable('say what varies in this proportion, as in "as a function of $x$"', place)
            return own.pop()
        spelt = {paper.unknowns.get(name, name): name for name in names}
        found = [spelt.get(letter.head) or spelt.get(paper.register.spelt((letter,))[0]) for letter in letters]
        for letter, name in zip(letters, found, strict=True):
            if name is None or has_parts(letter, written):
                raise Unreadable(f"it is not clear which names in this proportion vary with {letter.head}", place)
        return ",".join(dict.fromkeys(filter(None, found)))

    def _valued(self, side: Term) -> Term:
        """`side` with the numbers that its names were given, as it may be rounded. A lone name gets a new one."""
        numbers = {
            name: value for name in walk(side) if (value := self.valued.get(name)) is not None and not names_in(value)
        }
        return rewrite(side, lambda node: numbers.get(node, node)) if numbers and side not in numbers else side


def _check_rounding(claim: Formula, context: Context, valued: Iterable[Node], place: Place) -> None:
    """An approximation is checked only where the assumptions or earlier equations may fix its value."""
    fixed = set(valued).union(walk(*(assumption.formula for assumption in context.assumptions)))
    bound = {name for node in walk(claim) if isinstance(node, Bind) for name in node.indices}
    for node in walk(claim):
        is_free = isinstance(node, Var) and node.kind != "index" and (node not in bound or depends(claim, node))
        if (is_free or isinstance(node, Element)) and node not in fixed:
            raise Unreadable(f"an approximation is checked only for a constant, and {node} is not fixed", place)

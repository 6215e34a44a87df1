"""Reads one line of a chain, or one formula, and keeps the record of it that repairs and `--show-reading` need."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula, Relation
from symvet.document.matrices import has_matrices
from symvet.document.reading import Expression
from symvet.document.shapes import fitted
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context, Line, Unread
from symvet.document.terms import Definition, Term, Var
from symvet.document.tree import Node, rewrite, walk
from symvet.document.validate import validate
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable
from symvet.read.latex.layout.remarks import clean, tidy, without_notes
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.names.declared import Names, Range
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.parse.formulas import Reader, for_all, readings
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.macros import Macros
from symvet.read.latex.source.tokens import Source, tokenise


@dataclass(frozen=True)
class Setting:
    """All that the reading of an expression depends on. Called with a text, it reads that text."""

    names: Names
    paper: Paper
    macros: Macros
    bound: Mapping[str, Var]
    is_formula: bool = False
    near: Atom | None = None

    def readings(self, atoms: Atoms) -> tuple[list[Term | Formula], Reader]:
        def read(reader: Reader) -> Term | Formula:
            reader.locate(self.near or atoms[0])
            return reader.formula(atoms, self.bound) if self.is_formula else reader.term(atoms, self.bound)

        try:
            return readings(read, self.names, self.paper)
        except RecursionError:
            raise Unreadable("this is nested too deeply", atoms[0]) from None

    def __call__(self, text: str) -> Node | None:
        try:
            tokens = list(Expander(macros=self.macros).expand(tokenise(Source("", text))))
            atoms = clean(without_notes(tidy(atomise(tokens))))
            return self.readings(atoms)[0][0] if atoms else None
        except InputError:
            return None


class Read(NamedTuple):
    """`free` has the range of each declared index that the line leaves unbound."""

    line: Line
    expression: Expression
    free: Mapping[str, Range]


def recorded(atoms: Atoms, content: Node | None, **more: object) -> Expression:
    source, start, end = atoms[0].source, min([a.start for a in atoms]), max([a.end for a in atoms])
    return Expression(source.place(start), source.span(start, end), source.saved[start:end], content, **more)  # type: ignore[arg-type]


def read_line(atoms: Atoms, setting: Setting, ranges: Mapping[str, Range], context: Context) -> Read:
    setting = replace(setting, near=atoms[0])
    try:
        (first, *others), reader = setting.readings(atoms)
        claim = first if isinstance(first, Formula) else Relation(first, "=", first)
        vet(for_all({**reader.free, **ranges}.values(), claim), context, atoms[0].place, setting.paper, is_step=True)
    except InputError as error:
        return unread_line(atoms, error)
    expression = recorded(atoms, first, alternatives=tuple(others), parts=tuple(reader.parts), reread=setting)
    return Read(Line(first, expression.place, tuple(others)), expression, reader.free)


def unread_line(atoms: Atoms, error: InputError) -> Read:
    expression = recorded(atoms, None, cause=error.message)
    at = error.place if error.place and error.place.file == expression.place.file else expression.place
    return Read(Line(Unread(expression.source, error.message, at), expression.place), expression, {})


def definition_record(atoms: Atoms, definition: Definition, setting: Setting) -> Expression:
    parts = setting.paper.spans.get(definition, ())
    return recorded(atoms, definition.body, definition=definition, parts=parts, reread=replace(setting, near=atoms[0]))


def carried_to(atom: Atom | None, context: Context, names: Names, paper: Paper) -> Context:
    """`context`, with its numbers in the sorts that they have where `atom` stands.

    A size that ends a range in an assumption is another unknown than the real number that its letter is here.
    """
    reader = Reader(names, paper)
    if atom:
        reader.locate(atom)

    def carried(assumption: Assumption) -> Assumption:
        nodes = [node for node in walk(assumption.formula) if isinstance(node, Var) and node.kind != "index"]
        own = {old: reader.as_here(old) for old in nodes if old.name in paper.unknowns and old.name not in names.plain}
        changed: dict[Node, Node] = {old: new for old, new in own.items() if old != new}
        if not changed:
            return assumption
        formula = rewrite(assumption.formula, lambda node: changed.get(node, node))
        try:
            vet(formula, Context(context.network), assumption.place, paper)
        except InputError:
            changed |= {old: reader.apart(old) for old, new in own.items() if old != new and new.kind == "real"}
            formula = rewrite(assumption.formula, lambda node: changed.get(node, node))
        return replace(assumption, formula=formula)

    return replace(context, assumptions=tuple(map(carried, context.assumptions)))


def vet(claim: Formula, context: Context, place: Place, paper: Paper, is_step: bool = False) -> None:
    """Raises if `claim` has no meaning in `context`. The shapes of a step are left to its verdict."""
    try:
        validate(Step("", "", claim, context, place))
        if has_matrices(claim) and not is_step:
            fitted([claim], (found.formula for found in context.assumptions))
    except InputError as error:
        raise Unreadable(error.message, place) from None

"""A paper's structure: its formulas and directives, within the environments and scopes that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from symvet.document.errors import Place
from symvet.read.latex.layout import rows, shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, nested
from symvet.read.latex.outline.numbering import Label
from symvet.read.latex.source.macros import Macros
from symvet.read.latex.source.tokens import Source, Token

Kind = Literal["theorem", "proof", "aside", "stipulation", "block"]


@dataclass(eq=False)
class Shown:
    """A display or an inline formula. `before` is the prose since the formula before, and `section` its heading.

    `after` is the prose up to the next formula, theorem or proof. In both, a blank line is a paragraph break.
    `cites` has the labels and equation numbers that it refers to, or that its paragraph does since the last display.
    If `atoms` also say what the words beside it do, `written` has those on the page.
    `for_all` has the indices for all of which it is supposed, where the words give them no range.
    """

    atoms: Atoms
    is_display: bool
    source: Source
    start: int
    end: int
    macros: Macros
    before: str
    section: str
    number: str = ""
    one_formula: bool = False
    has_directives: bool = False
    labels: tuple[Label, ...] = ()
    cites: tuple[str, ...] = ()
    after: str = ""
    written: Atoms = ()
    for_all: Atoms = ()

    @cached_property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def number_at(self, offset: int) -> str:
        """The equation number that is printed beside the row at `offset`, if one is."""
        return next((label.number for label in self.labels if label.start <= offset < label.end), "")

    @property
    def has_numbered_rows(self) -> bool:
        return len({label.start for label in self.labels if label.number}) > 1

    def tag_at(self, place: Place) -> str:
        """The `\\tag` of the row at `place`. Unless several rows are numbered, it is the display's."""
        if not self.number or place.file != self.source.file or not self.has_numbered_rows:
            return self.number
        return self.number_at(self.source.line_starts[place.line - 1] + place.column - 1)

    def covers(self, file: str, line: int) -> bool:
        return self.source.file == file and self.place.line <= line <= self.source.place(self.end - 1).line

    @cached_property
    def statements(self) -> list[rows.Statement]:
        return rows.statements(self.atoms, self.one_formula)

    @cached_property
    def signs(self) -> list[Atom]:
        return [statement.atoms[at] for statement in self.statements for at in statement.relations]

    @cached_property
    def has_relation(self) -> bool:
        marked = shapes.outer(self.atoms, lambda atom: shapes.is_relation(atom) or shapes.is_connective(atom))
        broken = any(atom.kind in ("bad", "doubt") for atom in nested(self.atoms)) and re.search("[=<>]", self.text)
        return bool(marked or broken) or any(s.is_logical and self.is_display for s in self.statements)


@dataclass(eq=False)
class Directive:
    """`text` starts at `start` in its source."""

    text: str
    source: Source
    start: int
    macros: Macros
    in_model: bool = False

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def word(self) -> str:
        return self.text.split(maxsplit=1)[0] if self.text else ""


@dataclass(eq=False)
class Scope:
    """`target` is what a proof says that it proves, and `proves` that theorem.

    `closing` is the last prose in it, and `lead` the prose before it that follows no formula.
    `last` is the token that ends it.
    """

    kind: Kind
    name: str
    place: Place
    environment: str = ""
    items: list[Item] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    target: str = ""
    proves: Scope | None = None
    closing: str = ""
    lead: str = ""
    section: str = ""
    last: Token | None = None

    def walk(self) -> Iterator[Item]:
        for item in self.items:
            yield item
            if isinstance(item, Scope):
                yield from item.walk()


Item: TypeAlias = Shown | Directive | Scope


@dataclass(eq=False)
class Fault:
    """A place where the paper's text could not be followed. `skipped` is the reason of a `skip` that names it."""

    cause: str
    place: Place
    text: str
    skipped: str | None = None

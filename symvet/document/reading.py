"""How an author's LaTeX or Markdown was read: what was checked, what was not, and where each term stands."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from symvet.document.errors import Place
from symvet.document.manuscript import Manuscript
from symvet.document.stated import Position, Stated
from symvet.document.terms import Definition
from symvet.document.tree import Node

if TYPE_CHECKING:
    from symvet.document.structure import Context
    from symvet.document.typescript import Typescript

Status: TypeAlias = Literal["checked", "assumed", "skipped", "unread", "no relation"]
STATUSES: tuple[Status, ...] = ("checked", "assumed", "skipped", "unread", "no relation")
Sort: TypeAlias = Literal[
    "number", "whole number", "event", "function", "random variable", "vector", "matrix", "complex"
]


@dataclass(frozen=True)
class Sorted:
    """The sort of a name, given in LaTeX, with the scope in which it holds and the evidence that stands at `place`."""

    name: str
    sort: Sort
    scope: str
    evidence: str
    place: Place


STRAY_BYTE = "\ufffd"


def legible(text: str) -> str:
    """`text`, with one mark in the place of each byte that was not UTF-8."""
    return re.sub("[\udc80-\udcff]", STRAY_BYTE, text)


class Span(NamedTuple):
    """The characters `start` to `end` of a file's text, counted from 0 with line ends as saved."""

    file: str
    start: int
    end: int


def changed_part(was: str, now: str) -> tuple[int, int]:
    """The start and end in `was` of what lies between the common start and the common end of the two."""
    head = _shared(was, now)
    return head, len(was) - _shared(was[head:][::-1], now[head:][::-1])


def _shared(one: str, other: str) -> int:
    return bisect_left(range(min(len(one), len(other))), True, key=lambda at: one[: at + 1] != other[: at + 1])


@dataclass(frozen=True)
class Expression:
    """One line of a chain, one formula, or the body of `definition`, as written and as understood.

    `place` is that of the `Line`, `Claim` or `Assumption`. If `content` is None, `cause` says why it was not read.
    `parts` has the span of each subterm. `reread` reads another text in its stead, and gives None if it cannot.
    """

    place: Place
    span: Span
    source: str
    content: Node | None
    cause: str = ""
    alternatives: tuple[Node, ...] = ()
    definition: Definition | None = None
    parts: tuple[tuple[Node, Span], ...] = field(default=(), repr=False)
    reread: Callable[[str], Node | None] | None = field(default=None, compare=False, repr=False)

    def span_at(self, path: Sequence[int]) -> Span | None:
        """Where the subterm stands that `path` leads to, each number being a position in `Node.children`."""
        node, span = self.content, self.span
        for position in path:
            if node is None:
                return None
            inside = [(part, at) for part, at in self.parts if span.start <= at.start and at.end <= span.end]
            found, reached = None, span.start
            for child in node.children[: position + 1]:
                spans = sorted((at for part, at in inside if part == child), key=lambda at: (at.start, -at.end))
                found = next((at for at in spans if at.start >= reached), spans[0] if spans else None)
                reached = found.end if found else reached
            if found is None:
                return None
            node, span = node.children[position], found
        return span


@dataclass(frozen=True)
class Passage:
    """A display, an inline formula or a directive, and what became of it.

    A passage is `unread` if any step in it is, and `assumed` if it only defines or assumes. `note` is a reason.
    `signs` has the place of each of its steps.
    """

    place: Place
    source: str
    status: Status
    expressions: tuple[Expression, ...] = ()
    note: str = ""
    signs: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Reading:
    """`others` are the inline formulas and directives that have a role, and `unchecked` the inline relations left.

    One of those becomes a step if it follows or is a slip, and then has a result at one of its `signs`.
    `stated` has every relation in the paper's order, and `asides` the sides of those that are no steps.
    `inferred` has the definitions that are written with a plain `=`. What uses one is conditional on its line.
    `defined` has every definition, with where it is made.
    `setting` is what the directives outside all theorems have declared and assumed by the end.
    `typescript` gives the paper as one LaTeX text.
    `manuscript` gives the paper as it is printed.
    """

    displays: tuple[Passage, ...] = ()
    others: tuple[Passage, ...] = ()
    unchecked: tuple[Passage, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    model: str = ""
    file: str = ""
    stated: tuple[Stated, ...] = ()
    asides: tuple[Expression, ...] = ()
    inferred: Mapping[Definition, Stated] = field(default_factory=dict, compare=False)
    defined: tuple[tuple[Position, Definition], ...] = field(default=(), compare=False, repr=False)
    sorts: tuple[Sorted, ...] = ()
    setting: Context | None = field(default=None, compare=False, repr=False)
    typescript: Callable[[], Typescript] | None = field(default=None, compare=False, repr=False)
    manuscript: Callable[[], Manuscript] | None = field(default=None, compare=False, repr=False)

    @property
    def has_model(self) -> bool:
        return bool(self.model)

    @property
    def counts(self) -> dict[Status, int]:
        """How many displays have each status."""
        found = Counter(display.status for display in self.displays)
        return {status: found[status] for status in STATUSES}

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return tuple(found for passage in (*self.displays, *self.others) for found in passage.expressions)

    def at(self, place: Place) -> Expression | None:
        """The expression of the `Line` or `Claim` with this place."""
        return self._placed.get(place)

    @cached_property
    def _placed(self) -> dict[Place, Expression]:
        return {found.place: found for found in reversed((*self.expressions, *self.asides))}

    def relation_at(self, place: Place) -> Stated | None:
        """The relation of the step with this place."""
        return self._relations.get(place)

    @cached_property
    def _relations(self) -> dict[Place, Stated]:
        return {found.place: found for found in self.stated}

    def defining(self, definition: Definition) -> Expression | None:
        """The expression whose content is the body of `definition`."""
        return next((found for found in self.expressions if found.definition == definition), None)


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str


@dataclass(frozen=True)
class Patch:
    """Edits to one expression, in order and apart. `source` is the expression's text once they are made."""

    edits: tuple[Edit, ...]
    source: str

    def applied(self, text: str) -> str:
        """`text`, the whole file as `Reading.texts` has it, with the edits made."""
        for edit in reversed(self.edits):
            text = text[: edit.span.start] + edit.text + text[edit.span.end :]
        return text

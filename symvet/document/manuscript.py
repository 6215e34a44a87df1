"""A manuscript as its reader sees it: headings, prose and formulas, with macros expanded and numbers given.

It is only shown. No verdict depends on it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from symvet.document.errors import Place


class Symbol(NamedTuple):
    """A token of a formula, in standard LaTeX, and the offset in its file of what the author typed for it."""

    text: str
    start: int


Symbols: TypeAlias = tuple[Symbol, ...]


@dataclass(frozen=True)
class Math:
    """An inline formula, or a row of a display, which stands from `start` to `end` in its file.

    In a row, `&` parts the columns. One that `goes_on` is not the first of its display.
    """

    symbols: Symbols
    file: str
    start: int
    end: int
    is_display: bool = False
    number: str = ""
    labels: tuple[str, ...] = ()
    goes_on: bool = False


Kind: TypeAlias = Literal[
    # Each of these breaks a paragraph.
    "paper", "heading", "theorem", "proof", "abstract", "quote", "float", "caption", "list", "numbered list",
    "item", "table", "listing", "break", "equations",
    # These stand within one.
    "em", "b", "code", "sc", "footnote", "reference", "citation", "omitted", "fault", "new line", "cell",
    "end of proof", "sup", "directive",
]  # fmt: skip


@dataclass(eq=False)
class Part:
    """`name` is the printed one, as "Lemma 2" or "3.1", or the label that a reference wants. `labels` are its own.

    `title` is what a theorem has in brackets. A heading has a `level`, from 1. A theorem or proof with no `content`
    is only a run-in heading, as in Markdown.
    """

    kind: Kind
    content: list[Item] = field(default_factory=list)
    name: str = ""
    title: list[Item] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    place: Place = Place()
    level: int = 0

    def walk(self) -> Iterator[Item]:
        for item in (*self.title, *self.content):
            yield item
            if isinstance(item, Part):
                yield from item.walk()


Item: TypeAlias = str | Math | Part


@dataclass(frozen=True)
class Manuscript:
    title: tuple[Item, ...]
    author: tuple[Item, ...]
    body: Part

"""A manuscript as one LaTeX text, in the pieces from which its appendix is patched together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from symvet.document.errors import Place
from symvet.document.independence import Independence
from symvet.document.reading import Span
from symvet.document.structure import Context, Latex
from symvet.document.terms import Definition, Term, Var


@dataclass(frozen=True)
class Copied:
    """The author's own LaTeX. `text` has one character for each of `span`, and keeps bytes that are not UTF-8.

    Each line ends in a newline, so a carriage return in it means nothing.
    """

    span: Span
    text: str


@dataclass(frozen=True)
class LineNumber:
    """A directive's reference to a line of the manuscript. The one that ends a range `is_last`."""

    file: str
    line: int
    is_last: bool = False


@dataclass(frozen=True)
class Comment:
    """A directive, as a comment that runs to the end of its line."""

    parts: tuple[str | LineNumber, ...]


@dataclass(frozen=True)
class Declared:
    """What directives say of the text from here on, or only of the `subjects`, such as "Lemma 2".

    `context` has no more than they add. `integers` has the sizes too, and `ranges` each index with its ends.
    """

    context: Context
    integers: tuple[Var, ...] = ()
    ranges: tuple[tuple[Var, Term, Term], ...] = ()
    definitions: tuple[Definition, ...] = ()
    independences: tuple[Independence, ...] = ()
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unproved:
    """Room for the proof of the theorem at `place`. It `is_enclosed` if the author left an empty proof there."""

    place: Place
    is_enclosed: bool = False


Piece: TypeAlias = str | Latex | Copied | Comment | Declared | Unproved
"""A `str` is prose, which has yet to be escaped."""


@dataclass(frozen=True)
class Typescript:
    """`body` is what stands within the `document` environment. Without `has_class`, `preamble` lacks its start.

    supplies    what the text uses and nothing in it defines, for the preamble
    stand_ins   the commands and environments that nothing is known of, if there is no class to define them
    borrowed    the macros and theorems that `body` uses, each defined only where it is missing, for another preamble
    spellings   the author's macros and signs for pieces of notation, by the LaTeX that symvet prints for them
    references  the LaTeX that refers to a theorem which has a label, by the theorem's place
    companions  the files that are not part of the text and that it needs, such as a class, by their relative paths
    """

    preamble: tuple[Piece, ...]
    body: tuple[Piece, ...]
    has_class: bool = True
    supplies: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()
    spellings: Mapping[str, str] = field(default_factory=dict)
    references: Mapping[Place, str] = field(default_factory=dict)
    companions: Mapping[str, str] = field(default_factory=dict)

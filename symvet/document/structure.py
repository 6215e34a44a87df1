"""A paper as data: theorems, made of prose, definitions, claims and chains. Every reader builds one of these."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from symvet.document.errors import Place
from symvet.document.formulas import Formula, Operator, Rounding
from symvet.document.network import Network
from symvet.document.reading import Reading
from symvet.document.terms import Definition, Term

Connective: TypeAlias = Operator | Literal["has the sign of", "iff", "implies"]


@dataclass(frozen=True)
class Latex:
    """Text that goes into a report as LaTeX. All other text is escaped."""

    source: str


@dataclass(frozen=True)
class Assumption:
    """`number` is its equation number in the paper, if it has one. One that `is_local` is a display's own condition."""

    name: str
    formula: Formula
    place: Place = Place()
    number: str = ""
    is_local: bool = False


@dataclass(frozen=True)
class Context:
    """What a step may rely on. With no network, the unknown is any joint distribution."""

    network: Network | None = None
    regular: bool = False
    assumptions: tuple[Assumption, ...] = ()
    zero_log_zero: bool = False

    @property
    def is_regular(self) -> bool:
        """Whether regularity is assumed, here or by the network."""
        return self.regular or (self.network is not None and self.network.regular)


@dataclass(frozen=True)
class Unread:
    """An expression that could not be read."""

    source: str
    cause: str
    place: Place


@dataclass(frozen=True)
class Claim:
    """One formula to check. If `assumed` gives a reason, it is taken on trust. `alternatives` are other readings."""

    formula: Formula | Unread
    context: Context
    place: Place
    number: str = ""
    assumed: str = ""
    alternatives: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Line:
    """`alternatives` are the other ways to read the author's text, as for `a / b c`."""

    content: Term | Formula | Unread
    place: Place
    alternatives: tuple[Term | Formula, ...] = ()


@dataclass(frozen=True)
class Link:
    """`place` is where the relation sign stands. `number` is the tag of its row, where each row has its own."""

    connective: Connective
    place: Place
    assumed: str = ""
    rounding: Rounding = ""
    varying: str = ""
    number: str = ""


@dataclass(frozen=True)
class Chain:
    """`links[i]` joins `lines[i]` to `lines[i + 1]`. A chain of one line is a display that later ones take up.

    A chain that `resumes` another starts with that one's last line, which is not printed again.
    """

    lines: tuple[Line, ...]
    links: tuple[Link, ...]
    context: Context
    number: str = ""
    resumes: Chain | None = None


Text: TypeAlias = tuple[str | Latex | Term | Claim | Chain, ...]
"""Running text. A term is only mentioned, and a claim or chain is checked."""


@dataclass(frozen=True)
class Prose:
    text: Text


@dataclass(frozen=True)
class Definitions:
    definitions: tuple[Definition, ...]
    place: Place
    number: str = ""


@dataclass(frozen=True)
class Misprint:
    """A slip with no truth value, such as a lost bracket. It is listed, and not checked."""

    text: Text
    place: Place


Block: TypeAlias = Prose | Definitions | Claim | Chain | Misprint


@dataclass(frozen=True)
class Axis:
    """A parameter of a plot, with the ends of its range if they are given."""

    term: Term
    ends: tuple[Term, Term] | None = None


@dataclass(frozen=True)
class Plot:
    """A map of where `claim`, or else the statement, holds as `axes` vary and those in `fixed` keep their values."""

    axes: tuple[Axis, ...]
    fixed: tuple[tuple[Term, Term], ...] = ()
    claim: Formula | None = None
    logarithmic: bool = False
    caption: str = ""
    place: Place = Place()


@dataclass(frozen=True)
class Theorem:
    """The claims and links in `statement` are what the theorem says. `remarks` go to the audit only.

    One that `is_text` is no theorem, but a stretch of a manuscript outside its theorems.
    """

    name: str
    context: Context
    place: Place
    statement: tuple[Block, ...] = ()
    proof: tuple[Block, ...] = ()
    section: str = ""
    remarks: tuple[Prose, ...] = ()
    plots: tuple[Plot, ...] = ()
    is_text: bool = False


@dataclass(frozen=True)
class Document:
    """`preface` opens the appendix, and `remarks` open the audit. A paper in LaTeX or Markdown has a `reading`."""

    title: str | Latex
    theorems: tuple[Theorem, ...]
    source: str | Latex = ""
    preface: tuple[Block, ...] = ()
    remarks: tuple[Prose, ...] = ()
    reading: Reading | None = None

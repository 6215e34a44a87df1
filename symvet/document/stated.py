"""The relations of a manuscript, each with what the words around it say. `argument/` decides what rests on what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from symvet.document.errors import Place
from symvet.document.formulas import Formula
from symvet.document.prose import Prose
from symvet.document.terms import Term

if TYPE_CHECKING:
    from symvet.document.steps import Step

Cue: TypeAlias = Literal["", "giving", "hence", "algebra", "mention"]
"""How a relation is brought in.

giving   as a definition, a model or a condition: "where", "is given by", "satisfies", "requires", "since", "if"
hence    as a consequence: "hence", "so that", "we get", "substituting", "solving"
algebra  as mere algebra, with no premise named: "expanding", "factoring"
mention  as something that need not hold: "would", "whether", "not", "or", "for example"
"""


@dataclass(frozen=True)
class Position:
    """How many formulas come before one, and the theorems, proofs and other scopes that hold it, outermost first."""

    order: int = 0
    scopes: tuple[int, ...] = ()

    def reaches(self, later: Position) -> bool:
        """Whether what is assumed here holds there."""
        return self.order <= later.order and later.scopes[: len(self.scopes)] == self.scopes


Unsaid: TypeAlias = Literal["symmetric", "perpendicular", "special", "described", "loose"]


@dataclass
class Letters:
    """What a scope says of its matrices beyond their shapes.

    `symmetric` has the place of the grounds for each, and whether they are a hypothesis. A `doubtful` one may be a
    number, and a `turned` one is transposed somewhere. `entries` has the column that each family may fill.
    `others` is what the words may say that was not read: that arrays are "symmetric", "perpendicular", in some way
    "special" or at least "described", or that shapes are "loose", as where rows are written like columns.
    """

    symmetric: dict[Term, tuple[Place, bool]] = field(default_factory=dict)
    doubtful: set[Term] = field(default_factory=set)
    turned: set[Term] = field(default_factory=set)
    entries: dict[str, Term] = field(default_factory=dict)
    others: set[Unsaid] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Stated:
    """One relation: a link of a chain or a whole claim, displayed or inline.

    place       that of its step, if it is one
    formula     None if it is unread, or has two readings. It leaves out its own `conditions`, such as "if x > 0"
    general     is `formula` at every value of its index, if it seems to hold at each
    names       the symbols that it is written with, which an unread relation has too
    group       is shared by the relations of one display, and of one sentence
    sentence    is shared by the relations of one sentence, even in several displays
    link        its place in its chain, from 0. A chain may go on over several displays
    is_marked   the author gives it as a premise: by "let" or "suppose", as a hypothesis, or by a directive
    is_accepted it is marked by `given`, which changes nothing of what may rest on it
    is_claimed  by `claim` or `claim all`
    is_case     it holds only in a case, an example or a proof by contradiction: "if instead x = 0"
    is_asked    it is mentioned as a question or a goal, which the next lines may rearrange: "whether", "to show"
    has_reason  it is drawn from a fact that is put in words: "by symmetry", "the arms are equal, so"
    is_classical the words say that it is a case of a general inequality, such as Jensen's
    has_property the words just before it give values a property, such as "orthogonal" or "bounded"
    setting     where its words put it, as pairs such as ("under", "peg") or ("country", "foreign")
    is_ground   the words give it as a fact that something rests on: "since", "because"
    unread      the words of a hypothesis over it that was not read
    quantified  the names that its theorem's statement lets take any value: "for all real x"
    holds_for   the names of which its own words say that: "for all x"
    dependents  its functions that the paper writes as bare names, as y is in dy/dx
    is_first_order the words call it a first-order condition. It may then follow from one of `stationary`, which say
                that a derivative of its objective is 0
    is_elsewhere the words turn to another agent or problem than that of the lines before it: "the planner's choice"
    is_naming   the words say what its left side is: "profit is", "given by"
    is_local    the words make it a condition, which holds at some point: "at the optimum", "solves"
    derived     the order of the last formula so far that the words say comes of differentiating
    cites       the places of the relations that its sentence or its sign refers to by label or number
    directive   would accept it as given. If that points at the next formula, it must stand `before` that place
    model_line  would accept it, as a line of a model file
    pointer     names its formula after the word "line" in a directive, as in "12 formula 2"
    reread      gives what `assume` would make of a text there, or None if it would refuse it
    prose       tells what the words around it may say that was not read
    step        is there to check it by, if it is no step of the document: it is inline, or a hypothesis.
                A relation with neither is only a premise
    """

    place: Place
    formula: Formula | None
    position: Position
    source: str = ""
    number: str = ""
    section: str = ""
    conditions: tuple[Formula, ...] = ()
    names: frozenset[str] = frozenset()
    group: int = 0
    sentence: int = 0
    link: int = 0
    cue: Cue = ""
    is_inline: bool = False
    is_marked: bool = False
    is_accepted: bool = False
    is_claimed: bool = False
    is_case: bool = False
    is_asked: bool = False
    has_reason: bool = False
    is_classical: bool = False
    has_property: bool = False
    setting: frozenset[tuple[str, str]] = frozenset()
    is_ground: bool = False
    unread: tuple[str, ...] = ()
    quantified: frozenset[str] = frozenset()
    holds_for: frozenset[str] = frozenset()
    dependents: frozenset[str] = frozenset()
    is_first_order: bool = False
    stationary: tuple[Formula, ...] = ()
    is_elsewhere: bool = False
    is_naming: bool = False
    is_local: bool = False
    derived: int = -1
    cites: tuple[Place, ...] = ()
    directive: str = ""
    before: Place | None = None
    model_line: str = ""
    pointer: str = ""
    reread: Callable[[str], Formula | None] | None = field(default=None, repr=False)
    step: Step | None = field(default=None, repr=False)
    general: Formula | None = None
    letters: Letters = field(default_factory=Letters, repr=False)
    prose: Prose | None = field(default=None, repr=False)

    def is_read(self, sentences: int | None = None) -> bool:
        """Whether the last `sentences`, or all of its section so far, state no fact in words that were not read."""
        return self.prose is None or self.prose.is_read(sentences)

    @property
    def is_supposed(self) -> bool:
        """Whether it is marked as a hypothesis, and not only accepted as a line to start from."""
        return self.is_marked and not self.is_accepted

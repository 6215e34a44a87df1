"""What the prose around a line may say that was not read, and what a verdict presumes in spite of it."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from typing import Literal, NamedTuple, Protocol, TypeAlias

from symvet.document.errors import Place
from symvet.document.formulas import Formula, Operator
from symvet.document.terms import Term

Change: TypeAlias = Literal["variable", "index", "outcome", "date"]
"""What a name may move with: a real variable, the index of a sum, chance, or what is learnt after a date."""


class Weight(IntEnum):
    """Of words about a name that were not read."""

    FAINT = 0  # it is only mentioned, among other words
    DESCRIBED = 1  # they say what it is, or have it beside the variable
    TOLD = 2  # they say what it does
    TIED = 3  # they seem to say that it moves with the variable


class Doubt(NamedTuple):
    weight: Weight
    place: Place


class Prose(Protocol):
    """As seen from one line. A name is given by its spellings."""

    def doubt(self, name: Collection[str], change: Change, variable: Collection[str] = ()) -> Doubt | None:
        """The weightiest. None if all that may bear on the name was read, or it is called a constant."""

    def is_constant(self, name: Collection[str]) -> bool:
        """Whether a directive says so."""

    def is_a_quantity(self, name: Collection[str]) -> bool:
        """Whether it goes by a noun such as "volume", and is called neither a constant nor a parameter."""

    def sign(self, name: Collection[str]) -> tuple[Operator, Place] | None:
        """How the last words about it compare it with 0, as in "a vanishes", and where."""

    def is_nonzero(self, name: Collection[str]) -> bool:
        """Whether it is brought in as a vector that cannot be 0."""

    def lowers_rank(self, letters: Collection[str]) -> Place | None:
        """Where the words may deny full rank to the matrix that is written with just these letters."""

    def rules_out(self, event: Collection[str]) -> Place | None:
        """Where the paper may call impossible the relation that is written with just these letters and numbers."""

    def is_read(self, sentences: int | None = None) -> bool:
        """Whether the last `sentences`, or all of the section so far, have only words that state no further fact."""


class Presumption(Formula):
    """`name` is a constant, or does not depend on `variable`. It is only ever printed, as a need of a verdict.

    If it `is_dated`, the name is known at the date `variable`.
    """

    name: Term
    variable: Term | None = None
    is_dated: bool = False

    @property
    def words(self) -> str:
        return "is a constant" if self.variable is None else "is known at" if self.is_dated else "does not depend on"

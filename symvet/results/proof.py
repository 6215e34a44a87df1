"""A proof in words and formulas, for a result that its author only states. Each of its claims and links was proved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from symvet.document.errors import Place
from symvet.document.events import Event
from symvet.document.formulas import Formula
from symvet.document.structure import Assumption, Chain, Claim, Definitions
from symvet.document.terms import Term


@dataclass(frozen=True)
class Earlier:
    """A reference to the theorem with this `name`, such as "Lemma 1", which stands at `place`."""

    name: str
    place: Place


@dataclass(frozen=True)
class Display:
    """A claim, a chain or local definitions, on lines of their own. `ending` is the punctuation that closes them."""

    block: Claim | Chain | Definitions
    ending: str = ""


Piece: TypeAlias = str | Earlier | Assumption | Term | Event | Formula | Claim | Chain | Definitions | Display
"""Words have their own spaces. All but a `Display` is set in the running text.

An `Assumption` is cited by its name, and a term or an event is mentioned. A bare formula is supposed: the claims that
rest on it have it in their context.
"""

Paragraph: TypeAlias = tuple[Piece, ...]


@dataclass(frozen=True)
class Proof:
    """One that is not `is_complete` leaves a step to the machine, and says how that was checked."""

    paragraphs: tuple[Paragraph, ...]
    is_complete: bool = True

    @property
    def blocks(self) -> tuple[Claim | Chain | Definitions, ...]:
        """What it asserts and defines, in order."""
        pieces = (piece.block if isinstance(piece, Display) else piece for own in self.paragraphs for piece in own)
        return tuple(piece for piece in pieces if isinstance(piece, Claim | Chain | Definitions))

"""A change that makes a false line true."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from symvet.document.errors import Place
from symvet.document.reading import Edit
from symvet.document.terms import Definition
from symvet.document.tree import Node

Target = Literal["line", "left side", "right side", "relation", "definition"]


@dataclass(frozen=True)
class Change:
    """The part at `path` is `after`, not `before`. `was` and `now` are the two in the source's syntax.

    Or else `before` is "left out", or gains `after` as a further "term" or "factor". Then the text has no minus sign.
    """

    path: tuple[int, ...]
    before: Node
    after: Node
    was: str
    now: str
    kind: Literal["replaced", "left out", "term", "factor"] = "replaced"


@dataclass(frozen=True)
class Repair:
    """The line or definition at `place` should read `after`, not `before`. `text` is that in the source's syntax.

    target      what is changed. For "relation", `before` and `after` are the whole link
    definition  the definition whose body `before` is, and its `name` in the source's syntax
    changes     the parts that differ, in reading order
    mends       the ids of the refuted steps that are proved with this change
    given       the earlier repairs that those proofs also rest on
    then        the same slip was carried into the following lines, and these repairs put them right
    breaks      the ids of the steps that held with the slip, and no longer do after this repair and `then`
    edits       the change to `saved`, the text of the file; none if the source cannot be edited exactly
    """

    place: Place
    before: Node
    after: Node
    text: str
    target: Target = "line"
    definition: Definition | None = None
    name: str = ""
    changes: tuple[Change, ...] = ()
    mends: tuple[str, ...] = ()
    given: tuple[Repair, ...] = ()
    then: tuple[Repair, ...] = ()
    breaks: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    saved: str = field(default="", compare=False, repr=False)

"""A change that makes a false line true."""

from __future__ import annotations

from dataclasses import dataclass

from symvet.document.errors import Place
from symvet.document.tree import Node


@dataclass(frozen=True)
class Repair:
    """The line or definition at `place` should read `after`, not `before`. `text` is that in the source's syntax."""

    place: Place
    before: Node
    after: Node
    text: str

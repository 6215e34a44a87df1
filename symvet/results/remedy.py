"""What a paper leaves unsaid, and a step needs."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    """The step is proved once `directives` are added."""

    directives: tuple[str, ...]

"""What a paper leaves unsaid, and a step needs."""

from __future__ import annotations

from dataclasses import dataclass

from symvet.document.independence import Independence


@dataclass(frozen=True)
class Remedy:
    """The step was proved with all of `independences` added to its assumptions.

    `in_model` says that the paper's directives are kept in a model file.
    """

    independences: tuple[Independence, ...]
    in_model: bool = False

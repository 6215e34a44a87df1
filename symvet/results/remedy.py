"""What a paper leaves unsaid, and a step needs."""

from __future__ import annotations

from dataclasses import dataclass

from symvet.document.formulas import Formula
from symvet.document.independence import Independence
from symvet.document.reading import Premise


@dataclass(frozen=True)
class Remedy:
    """The step was proved with all of these added to its assumptions.

    `regular` and `needs` make it defined. `in_model` says that the paper's directives are kept in a model file.
    `is_own` says that the one premise is the step itself, which has the form of a definition or a hypothesis.
    """

    premises: tuple[Premise, ...] = ()
    independences: tuple[Independence, ...] = ()
    regular: bool = False
    needs: tuple[Formula, ...] = ()
    in_model: bool = False
    is_own: bool = False

"""How a claim is reduced to others: by a rule, to trials of their own, or by a theory, to simpler steps."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symvet.document.formulas import Formula
from symvet.document.steps import Step
from symvet.document.structure import Context
from symvet.results.result import Result
from symvet.run.jobs import Stage


@dataclass(frozen=True)
class Part:
    """One of the things to prove. `name` says which."""

    name: str
    claim: Formula
    context: Context


@dataclass(frozen=True)
class Plan:
    """Its `parts` are enough by `rule`, and the likeliest to fail come first. It `relies_on` some assumptions too."""

    rule: str
    parts: tuple[Part, ...]
    relies_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class Check:
    """Checks what a theory makes of a step, as that step was asked for. `changes` are options of `check_step`."""

    run: Callable[..., Result]
    deadline: float
    stages: tuple[Stage, ...]
    for_witness: tuple[Stage, ...]

    def __call__(self, step: Step, **changes: object) -> Result:
        return self.run(step, **{"stages": self.stages, "for_witness": self.for_witness, **changes})

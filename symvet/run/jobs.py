"""What the checker and whatever runs its searches say to each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from symvet.kernel.certificate import Certificate
    from symvet.kernel.graph import Node
    from symvet.kernel.numbers import Real
    from symvet.kernel.obligation import Obligation
    from symvet.kernel.table import Table

GRACE = 0.25
"""Seconds past its deadline at which a worker is ended."""

Stage = Literal["quick", "deep", "splitting", "z3", "z3 with named quotients", "squares", "thorough", "z3 to the end"]
CHEAP: tuple[Stage, ...] = ("quick",)
MODERATE: tuple[Stage, ...] = ("quick", "deep", "splitting")
EVERYTHING: tuple[Stage, ...] = (*MODERATE, "z3", "squares", "z3 with named quotients", "thorough", "z3 to the end")
"""A caller that wants less takes the first few."""
BOUNDED = EVERYTHING[:4]
"""The stages whose work is counted, so that a verdict does not depend on the clock."""


@dataclass(frozen=True)
class Job:
    """Try `stages` in turn. Once the obligation is proved, or with no stages at once, factor the nodes `subjects`.

    `cells` are the variables that are weights of a joint distribution, and so may be taken to add up to 1. If it
    `wants_witness`, a search that finds a proof also takes a quick look for a point where the hypotheses hold.
    With `most_work`, the quick search may spend so many of its units, and the other stages are cut down likewise.
    """

    obligation: Obligation
    stages: tuple[Stage, ...]
    functions: Mapping[int, tuple[str, tuple[int, ...]]] = field(default_factory=dict)
    wants_points: bool = False
    subjects: tuple[int, ...] = ()
    cells: tuple[int, ...] = ()
    wants_witness: bool = False
    most_work: int | None = None


@dataclass(frozen=True)
class Call:
    """Any other algebra that has to be stoppable. The function is one at the top of a module."""

    function: Callable[..., object]
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Returned:
    value: object


@dataclass(frozen=True)
class Candidate:
    """A point that may refute the obligation, and the worker waits to hear whether it does; or its witness."""

    values: Mapping[int, Real]
    is_witness: bool = False


@dataclass(frozen=True)
class Proved:
    """The kernel accepted `certificate`, or if there is none, Z3 found the obligation true. The last one counts."""

    certificate: Certificate | None
    uses: frozenset[str]


@dataclass(frozen=True)
class Tabulated:
    """Factor tables that the kernel has checked, over these nodes, and the proofs of their `goals`."""

    nodes: tuple[Node, ...]
    tables: tuple[Table, ...]
    certificates: Mapping[frozenset[str] | None, Certificate]


@dataclass(frozen=True)
class Wasted:
    """The units of work that a job with a `most_work` spent, and found nothing."""

    work: int


@dataclass(frozen=True)
class Died:
    """The job fell short, for a `cause` that says nothing of the claim. If that `is_lasting`, another try would too."""

    cause: str
    is_lasting: bool = False


@dataclass(frozen=True)
class Finished:
    """`fault` is the traceback of an internal error."""

    fault: str = ""


class Runner(Protocol):
    """Where jobs are done. `symvet.run.workers` says what each method does."""

    def threads(self, jobs: int | None, spare: int) -> int: ...

    def warm(self, count: int) -> None: ...

    def run(
        self, job: Job | Call, deadline: float, confirm: Callable[[Candidate], bool], meanwhile: Callable[[], None]
    ) -> list[object]: ...

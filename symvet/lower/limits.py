"""Limits on what is lowered. Lowering runs in the caller's process, so each is checked before the work is done."""

from __future__ import annotations

import time

from symvet.document.errors import InputError
from symvet.lower.lowered import OutOfScope

# Past these, the input is refused.
MAX_EVENTS = 12
"""Events of a step with no network."""
MAX_TABLE = 4_096
"""Entries of the tables that a step uses, and of one table built during inference."""
MAX_DISJOINT_CASES = 1_024
"""Disjoint conjunctions that one event may need."""
MAX_INSTANCES = 4_000
"""Terms, items and cases of `for` that are written out."""
MAX_NODES = 25_000
"""Distinct subterms, once everything is written out."""
MAX_EXPONENT = 10_000
MAX_INDEX = 10**18
MAX_BITS = 1_000_000
"""The size of a constant, and the degree of a term."""

# Past these, a step is undecided or a rule is not applied.
MAX_SIZE_CASES = 32
MAX_PASSES = 4
MAX_MONOMIALS = 2_000
MAX_FACTORED_DEGREE = 48
MAX_SIDE_PROOFS = 24
MAX_COSTLY_FACTS = 100
MAX_INSTANTIATIONS = 200
MAX_PAIRS = 64


class Budget:
    """Counts the work of one pass over a step. `deadline` is on `time.monotonic`."""

    def __init__(self, deadline: float | None) -> None:
        self.deadline = deadline
        self.instances = 0

    def check(self, nodes: int = 0) -> None:
        if nodes > MAX_NODES:
            raise InputError(f"the step has more subterms than the limit of {MAX_NODES:,}")
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise OutOfScope("time ran out while the step was being set up")

    def unroll(self, count: int) -> None:
        self.instances += max(count, 0)
        if self.instances > MAX_INSTANCES:
            raise InputError(f"the step's ranges have more members than the limit of {MAX_INSTANCES:,}")
        self.check()

"""Z3 as a peer: from a claim's text to its answer, in a warm process that is ended if it overruns.

Z3 gets the claim with probabilities reduced to table entries or cells, with no division, and rid of denominators that
are plainly positive. It is asked one question, whether the claim can fail, so it need not tell false from undefined, or
true from vacuous, as symvet must.
"""

from __future__ import annotations

import multiprocessing
import resource
import time
from multiprocessing.pool import Pool
from typing import NamedTuple

from z3 import Z3Exception, main_ctx

from benchmarks.cases import Case
from symvet.document.formulas import formula
from symvet.document.unknowns import Cell
from symvet.lower.step import lower
from symvet.read.plain import read_step
from symvet.solver.solve import solve

MEMORY_LIMIT = 4 << 30  # bytes of address space: twice what a worker of symvet has


class Way(NamedTuple):
    """Quotients are named or cleared. A new context takes milliseconds, and an old one can lead the search astray."""

    names_quotients: bool
    keeps_context: bool


WAYS = [Way(named, kept) for named in (False, True) for kept in (True, False)]


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))


def _answer(case: Case, way: Way, timeout: float) -> tuple[bool | None, float]:
    start = time.perf_counter()
    step = read_step(case.claim, case.assume, case.network, case.regular)
    (lowered,) = lower(formula(step.claim), step.context)
    cells = [at for at, unknown in lowered.unknowns.items() if isinstance(unknown, Cell)]
    context = main_ctx() if way.keeps_context else None
    found = solve(lowered.obligation, cells, way.names_quotients, 0, time.monotonic() + timeout, context)
    return None if found is False else found is True, time.perf_counter() - start


class Z3:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._pool: Pool | None = None

    def ask(self, case: Case, way: Way) -> tuple[bool | None, float]:
        """Whether the claim holds, or None for no answer within the limits, and the seconds that it took."""
        if self._pool is None:
            self._pool = multiprocessing.get_context("spawn").Pool(1, _limit)
            self._pool.apply(_answer, (Case("", "P(a|b)/2 < 1", regular=True), way, self.timeout))
        try:
            holds, seconds = self._pool.apply_async(_answer, (case, way, self.timeout)).get(self.timeout + 1)
        except (multiprocessing.TimeoutError, MemoryError, Z3Exception):
            self.close()
            return None, self.timeout
        return (holds, seconds) if holds is not None and seconds <= self.timeout else (None, self.timeout)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.terminate()
            self._pool = None

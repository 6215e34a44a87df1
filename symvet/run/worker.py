"""A worker process: runs the searches on obligations, and has the kernel check what they find. It never loads SymPy.

FLINT cannot be interrupted and aborts when memory runs out, so all such work is done here, where it can be ended.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from typing import BinaryIO

from symvet.kernel.graph import Rejected
from symvet.kernel.numbers import Real
from symvet.kernel.verify import verify
from symvet.run.jobs import GRACE, Call, Candidate, Finished, Job, Proved, Returned, Stage, Tabulated
from symvet.search import effort
from symvet.search.facts import Contradiction
from symvet.search.frame import Unproved
from symvet.search.portfolio import Search
from symvet.search.tables import tabulate

MEMORY_LIMIT = 2 << 30  # bytes of address space
_EFFORTS = {"quick": effort.QUICK, "deep": effort.DEEP, "splitting": effort.SPLITTING, "thorough": effort.THOROUGH}
_Z3_WORK = {"z3": 3_000_000, "z3 with named quotients": 2_000_000, "z3 to the end": 0}


class _Accepted(Exception):
    """The checker has confirmed a point."""


class Worker:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self.incoming, self.outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        self.outgoing.write(pickle.dumps(message))
        self.outgoing.flush()

    def serve(self) -> None:
        while True:
            job, seconds = pickle.load(self.incoming)
            _die_in(seconds + GRACE)
            fault = ""
            try:
                if isinstance(job, Call):
                    self.send(Returned(job.function(*job.arguments)))
                else:
                    self.run(job, time.monotonic() + seconds)
            except _Accepted:  # the checker is no longer listening
                _die_in(0)
                continue
            except (MemoryError, RecursionError):
                pass
            except (EOFError, BrokenPipeError):
                raise
            except Exception:
                fault = traceback.format_exc()
            _die_in(0)
            self.send(Finished(fault))

    def offer(self, values: Mapping[int, Real]) -> None:
        self.send(Candidate(values))
        if pickle.load(self.incoming):
            raise _Accepted

    def run(self, job: Job, deadline: float) -> None:
        search = Search(job.obligation, job.functions, self.offer if job.wants_points else None, deadline)
        self._z3_has_answered = False
        for stage in job.stages:
            if time.monotonic() >= deadline:
                return
            proved = self.search(job, search, stage) if stage in _EFFORTS else self.ask_z3(job, stage, deadline)
            if proved:
                self.send(proved)
                break
        else:
            if job.stages:
                return
        if job.subjects:
            with suppress(Unproved, Rejected, Contradiction, effort.Exhausted, effort.TooBig):
                found = tabulate(search.prepared(job.subjects), job.obligation.hypotheses, job.subjects)
                verify(found.obligation, found.certificate)
                self.send(Tabulated(found.obligation.nodes, found.tables))

    def search(self, job: Job, search: Search, stage: Stage) -> Proved | None:
        found = search.attempt(_EFFORTS[stage])
        if found is None:
            return None
        if job.wants_witness and (point := search.witness()) is not None:
            self.send(Candidate(point, is_witness=True))  # the checker rechecks it while the kernel works
        try:
            verify(search.obligation, found.certificate)
        except Rejected:
            return None
        return Proved(found.certificate, found.uses)

    def ask_z3(self, job: Job, stage: Stage, deadline: float) -> Proved | None:
        named = stage == "z3 with named quotients"
        if self._z3_has_answered or (named and all(node[0] != "div" for node in job.obligation.nodes)):
            return None
        from symvet.solver.solve import solve

        answer = solve(job.obligation, job.cells, named, _Z3_WORK[stage], deadline)
        if isinstance(answer, dict):
            self._z3_has_answered = True
            if job.wants_points:
                self.offer(answer)
        return Proved(None, frozenset(h.name for h in job.obligation.hypotheses)) if answer is True else None


def _die_in(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # a tighter limit is in force, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    sys.setrecursionlimit(10_000)
    sys.set_int_max_str_digits(0)
    gc.freeze()
    gc.set_threshold(200_000)
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries that print must not reach the pipe
    with suppress(EOFError, BrokenPipeError):
        Worker(sys.stdin.buffer, outgoing).serve()


if __name__ == "__main__":
    main()

"""A worker process: takes jobs from one pipe, and answers on another.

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
from contextlib import suppress
from typing import BinaryIO

from symvet.run.jobs import GRACE, Candidate, Finished
from symvet.run.work import Work

MEMORY_LIMIT = 2 << 30  # bytes of address space


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    def send(message: object) -> None:
        outgoing.write(pickle.dumps(message))
        outgoing.flush()

    def confirm(candidate: Candidate) -> bool:
        send(candidate)
        return not candidate.is_witness and pickle.load(incoming)  # a witness is rechecked while the kernel works

    while True:
        job, seconds = pickle.load(incoming)
        _die_in(seconds + GRACE)
        is_confirmed, fault = False, ""
        try:
            is_confirmed = Work(send, confirm, time.monotonic() + seconds).do(job)
        except (EOFError, BrokenPipeError):
            raise
        except Exception:
            fault = traceback.format_exc()
        _die_in(0)
        if not is_confirmed:  # else the checker is no longer listening
            send(Finished(fault))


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
        serve(sys.stdin.buffer, outgoing)


if __name__ == "__main__":
    main()

"""A pool of worker processes, shared by all threads. A worker that overruns its deadline is killed."""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar, cast

from symvet.run.jobs import GRACE, Call, Candidate, Finished, Job, Returned

T = TypeVar("T")


class WorkerFault(RuntimeError):
    """An internal error in a worker process."""


class _Process:
    def __init__(self) -> None:
        environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "symvet.run.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **environment},
        )
        if self.child.stdin is None or self.child.stdout is None:
            raise WorkerFault("a worker has no pipes")
        self.incoming, self.outgoing = self.child.stdout, self.child.stdin
        self.keeps_time = False  # once it is running, a worker ends itself by an alarm, where there are alarms
        _living.add(self)

    def send(self, message: object) -> None:
        self.outgoing.write(pickle.dumps(message))
        self.outgoing.flush()

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        for pipe in (self.incoming, self.outgoing):
            with suppress(OSError):
                pipe.close()
        _living.discard(self)


class Batch:
    """The work of several threads, which can be called off together."""

    def __init__(self) -> None:
        self.cancelled = False
        self.busy: set[_Process] = set()

    def join(self) -> None:
        """Make the calling thread's jobs part of this batch."""
        _batch.set(self)

    def cancel(self) -> None:
        self.cancelled = True
        for process in list(self.busy):
            process.child.kill()


_living: set[_Process] = set()
_idle: list[_Process] = []
_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def warm(jobs: int | None = None) -> None:
    """Start workers ahead of need, without waiting for them. More are started as they are called for."""
    for _ in range(min(jobs or cores() + 1, 3) - len(_living)):
        _idle.append(_Process())


def _take() -> _Process:
    while True:
        try:
            process = _idle.pop()
        except IndexError:
            return _Process()
        if process.child.poll() is None:
            return process
        process.end()


def run(
    job: Job | Call,
    deadline: float,
    confirm: Callable[[Candidate], bool] = lambda candidate: False,
    meanwhile: Callable[[], None] = lambda: None,
) -> list[object]:
    """The messages that a worker sends about `job` by `deadline`. The job ends at a candidate that is confirmed.

    `meanwhile` is called once the worker has the job.
    """
    messages: list[object] = []
    batch = _batch.get() or Batch()
    if batch.cancelled:
        raise KeyboardInterrupt
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        return messages
    process, finished = _take(), None
    batch.busy.add(process)
    timer = threading.Timer(min(seconds + GRACE, threading.TIMEOUT_MAX), process.child.kill)
    timer.daemon = True
    try:
        if not process.keeps_time:
            timer.start()
        if batch.cancelled:
            raise KeyboardInterrupt
        process.send((job, seconds))
        meanwhile()
        while finished is None:
            message = pickle.load(process.incoming)
            if isinstance(message, Candidate):
                is_accepted = confirm(message)
                if not message.is_witness:
                    process.send(is_accepted)
                    finished = Finished() if is_accepted else None
            elif isinstance(message, Finished):
                finished = message
            else:
                messages.append(message)
    except (EOFError, OSError, pickle.UnpicklingError):
        status = process.child.wait()
        if batch.cancelled or status == -signal.SIGINT:
            raise KeyboardInterrupt from None
        if status == 1 and time.monotonic() < deadline:
            raise WorkerFault("a worker could not start: try `python -m symvet.run.worker`") from None
    finally:
        timer.cancel()
        batch.busy.discard(process)
        if finished is None or time.monotonic() > deadline:
            process.end()
        else:
            process.keeps_time = sys.platform != "win32"
            _idle.append(process)
    if finished and finished.fault:
        raise WorkerFault(finished.fault)
    return messages


def call(function: Callable[..., T], arguments: Sequence[object], deadline: float) -> T | None:
    """What `function` returns in a worker, or None if time or memory runs out."""
    messages = run(Call(function, tuple(arguments)), deadline)
    return next((cast(T, message.value) for message in messages if isinstance(message, Returned)), None)


@atexit.register
def stop() -> None:
    """End every worker."""
    _idle.clear()
    for process in list(_living):
        process.end()


def _disown() -> None:
    _idle.clear()
    _living.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)

"""The runner with worker processes, which all threads share. A worker that overruns its deadline is killed."""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from symvet.run import pool
from symvet.run.jobs import GRACE, Call, Candidate, Died, Finished, Job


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
        _living.add(self)
        if self.child.stdin is None or self.child.stdout is None:
            raise WorkerFault("a worker has no pipes")
        self.incoming, self.outgoing = self.child.stdout, self.child.stdin
        self.keeps_time = False  # once it is running, a worker ends itself by an alarm, where there are alarms

    def send(self, message: object) -> None:
        self.outgoing.write(pickle.dumps(message))
        self.outgoing.flush()

    def listen(self, confirm: Callable[[Candidate], bool], messages: list[object]) -> Finished:
        while not isinstance(message := pickle.load(self.incoming), Finished):
            if not isinstance(message, Candidate):
                messages.append(message)
            elif message.is_witness:
                confirm(message)
            else:
                self.send(is_accepted := confirm(message))
                if is_accepted:
                    return Finished()
        return message

    def death(self, deadline: float) -> list[Died]:
        """Why the worker has stopped answering, unless it is that its time is up."""
        status = self.child.wait()
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if time.monotonic() >= deadline:
            return []
        if status == 1:
            raise WorkerFault("a worker could not start: try `python -m symvet.run.worker`")
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return [Died(f"the worker process died ({how}), perhaps for want of memory")]

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        for pipe in (self.incoming, self.outgoing):
            with suppress(OSError):
                pipe.close()
        _living.discard(self)


_living: set[_Process] = set()
_idle: list[_Process] = []


class Processes:
    """Holds every job to its deadline and to a limit on memory, and uses all cores."""

    def threads(self, jobs: int | None, spare: int) -> int:
        return jobs or pool.cores() + spare

    def warm(self, count: int) -> None:
        for _ in range(count - len(_living)):
            _idle.append(_Process())

    def run(
        self, job: Job | Call, deadline: float, confirm: Callable[[Candidate], bool], meanwhile: Callable[[], None]
    ) -> list[object]:
        messages: list[object] = []
        seconds = deadline - time.monotonic()
        process, finished = _take(), None
        timer = threading.Timer(min(seconds + GRACE, threading.TIMEOUT_MAX), process.child.kill)
        timer.daemon = True
        try:
            with pool.stoppable(process.child.kill):
                if not process.keeps_time:
                    timer.start()
                try:
                    process.send((job, seconds))
                    meanwhile()
                    finished = process.listen(confirm, messages)
                except (EOFError, OSError, pickle.UnpicklingError):
                    messages += process.death(deadline)
        finally:
            timer.cancel()
            if finished is None or time.monotonic() > deadline:
                process.end()
            else:
                process.keeps_time = sys.platform != "win32"
                _idle.append(process)
        if finished and finished.fault:
            raise WorkerFault(finished.fault)
        return messages


def _take() -> _Process:
    while True:
        try:
            process = _idle.pop()
        except IndexError:
            return _Process()
        if process.child.poll() is None:
            return process
        process.end()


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

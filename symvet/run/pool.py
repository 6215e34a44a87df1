"""One pool of threads for all work that is done side by side. It is called off as a whole."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


class _Batch:
    def __init__(self) -> None:
        self.cancelled = False
        self.stoppers: set[Callable[[], None]] = set()


_batch: ContextVar[_Batch | None] = ContextVar("batch", default=None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_within() -> bool:
    """Whether the caller is one of the tasks of a `map`."""
    return _batch.get() is not None


def map(
    function: Callable[[T], U], items: Iterable[T], threads: int, done: Callable[[int], None] = lambda count: None
) -> list[U]:
    """`function` of each item, in order. `done` hears, in the calling thread, how many are finished.

    A task that maps again does so in its own thread. After an error or an interrupt, no task goes on.
    """
    batch, context = _batch.get() or _Batch(), copy_context()
    context.run(_batch.set, batch)
    pool = ThreadPoolExecutor(threads) if threads > 1 and not is_within() else None

    def task(item: T) -> U:
        return context.copy().run(function, item)

    found: list[U] = []
    try:
        for result in pool.map(task, items) if pool else (task(item) for item in items):
            found.append(result)
            done(len(found))
    except BaseException:
        if pool:
            batch.cancelled = True
            for stop in list(batch.stoppers):
                stop()
        raise
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return found


@contextmanager
def stoppable(stop: Callable[[], None]) -> Iterator[None]:
    """A block that `stop` cuts short. If the caller's `map` is called off, it raises `KeyboardInterrupt`."""
    batch = _batch.get() or _Batch()
    batch.stoppers.add(stop)
    try:
        if batch.cancelled:
            raise KeyboardInterrupt
        yield
        if batch.cancelled:
            raise KeyboardInterrupt
    finally:
        batch.stoppers.discard(stop)

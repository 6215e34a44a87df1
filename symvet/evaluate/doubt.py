"""The two ways in which a term can fail to have a value, and the limits on the work of finding one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import flint

_PRECISION = threading.RLock()


class Undefined(Exception):
    """The term certainly has no value at this point."""


class Unsure(Exception):
    """Nothing is known: precision, time or a size limit ran out, or the point is malformed."""


def in_time(deadline: float | None) -> None:
    if deadline is not None and time.monotonic() > deadline:
        raise Unsure


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is one setting for all threads. It decides how tight a ball is, never whether it is right."""
    with _PRECISION, flint.ctx.workprec(bits):
        yield

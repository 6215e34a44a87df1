"""Arb's precision is one setting for all threads. It decides how tight a ball is, never whether it is right."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import flint

_LOCK = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _LOCK, flint.ctx.workprec(bits):
        yield

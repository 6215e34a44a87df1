"""The two ways in which a term can fail to have a value, and the limits on the work of finding one."""

from __future__ import annotations

import time


class Undefined(Exception):
    """The term certainly has no value at this point."""


class Unsure(Exception):
    """Nothing is known: precision, time or a size limit ran out, or the point is malformed."""


def in_time(deadline: float | None) -> None:
    if deadline is not None and time.monotonic() > deadline:
        raise Unsure

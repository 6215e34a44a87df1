"""A search can be ended whatever it is doing, and the checker goes on."""

import asyncio
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from symvet import prove
from symvet.run import workers

HUGE = "(a + b + c + d + e + f + g + h + 1)^90 != (a - b + 2*c + d - e + f + g - h)^90 * (a + 1/3) + (b*c + 1)^200"


def soon(seconds=60):
    return time.monotonic() + seconds


def test_a_worker_that_overruns_is_ended():
    workers.stop()
    process = workers.call(os.getpid, (), soon())
    assert workers.call(time.sleep, (600,), soon(0.2)) is None
    assert not psutil.pid_exists(process)
    assert workers.call(math.gcd, (4, 6), soon()) == 2


def test_a_worker_cannot_take_the_memory():
    assert workers.call(bytearray, (8 << 30,), soon()) is None


def test_a_worker_that_aborts_is_replaced():
    assert workers.call(os.abort, (), soon()) is None
    assert prove("x^2 >= 0").verdict == "proved"


def test_an_internal_error_is_raised_and_is_no_verdict():
    with pytest.raises(workers.WorkerFault, match="ValueError"):
        workers.call(math.sqrt, (-1,), soon())


def test_a_claim_too_big_to_expand_is_not_proved():
    assert prove(HUGE, timeout=0.5).verdict in ("undecided", "refuted")


def test_threads_get_their_own_verdicts():
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda k: prove(f"x^2 + {k} > 4", timeout=60).verdict, range(12)))
    assert verdicts == ["refuted"] * 5 + ["proved"] * 7


def test_it_works_inside_an_event_loop_as_in_a_notebook():
    async def cell():
        return prove("x^2 >= 0").verdict

    assert asyncio.run(cell()) == "proved"

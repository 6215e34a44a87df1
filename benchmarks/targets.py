"""Says whether each measured figure meets its target."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterable

import psutil


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return f"{os.cpu_count()} cores ({platform.machine()}), {memory:.0f} GB, Python {platform.python_version()}"


def judged(targets: Iterable[tuple[str, bool]]) -> int:
    """Print each target, and return the exit status."""
    status = 0
    for text, is_met in targets:
        print(f"{'met   ' if is_met else 'MISSED'}  {text}")
        status |= not is_met
    return status

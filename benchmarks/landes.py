"""The whole check of Landes (2020) as a process, beside a bare `import sympy`: python -m benchmarks.landes

The two take turns, and the medians are compared. symvet stores no results between runs. Memory is the peak of the
resident sizes of all its processes added up, sampled every 10 ms in a run of its own.
"""

from __future__ import annotations

import subprocess
import sys
import time
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.targets import judged, machine

RUNS = 9
IMPORT = (sys.executable, "-c", "import sympy")
CHECK = (sys.executable, "-m", "symvet", "check", "landes2020")


def seconds(command: tuple[str, ...]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def megabytes(command: tuple[str, ...]) -> float:
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as root:
        while root.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (root, *root.children(recursive=True))))
            time.sleep(0.01)
    return peak / 1e6


def main() -> int:
    print(machine())
    memory = megabytes(CHECK)
    bare, whole = map(median, zip(*((seconds(IMPORT), seconds(CHECK)) for _ in range(RUNS)), strict=True))
    return judged(
        [
            (
                f"check {whole:.2f} s, import sympy {bare:.2f} s: {whole / bare:.1f} times (at most 8)",
                whole <= 8 * bare,
            ),
            (f"memory over all processes: {memory:.0f} MB (under 400)", memory < 400),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())

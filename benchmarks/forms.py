"""The scaling families at 48, in equivalent forms and with a hypothesis dropped: python -m benchmarks.forms"""

from __future__ import annotations

import sys
import time
from statistics import median

from benchmarks.families import FAMILIES
from benchmarks.targets import judged, machine

SIZE = 48


def main() -> int:
    print(machine())
    targets = []
    for family in FAMILIES:
        right, seconds = [], []
        for case in family(SIZE):
            start = time.perf_counter()
            result = case.prove()
            seconds.append(time.perf_counter() - start)
            right.append(result.verdict == case.expect and result.checked_by == "kernel")
            if not right[-1]:
                print(f"{case.id}: {result.verdict.value}, {result.checked_by}")
        times = f"median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
        targets.append((f"{family.__name__}: {sum(right)} of {len(right)} right by the kernel; {times}", all(right)))
    return judged(targets)


if __name__ == "__main__":
    sys.exit(main())

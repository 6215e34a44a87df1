"""symvet and Z3 side by side on the shared cases: python -m benchmarks.against_z3 [PLOT.svg]

Each is timed from the claim's text in a warm process, at 10 s a claim. A time is the median of five rounds, or the
first if that takes over a second. Each round has new workers, so that nothing is remembered of a claim. Z3 is credited
with the best of four ways to ask it, and with 10 s where it gives no answer.
"""

from __future__ import annotations

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import TypeVar

from benchmarks.cases import FOLDER, Case, read_cases
from benchmarks.targets import judged, machine
from benchmarks.z3_alone import WAYS, Z3, Way
from symvet.run import processes

T = TypeVar("T")
TIMEOUT = 10.0
ROUNDS = 5
WARMING = (Case("", "(x^2 - 3)^2 > 0"), Case("", "u^2 + v^2 + w^2 + u*v + v*w + w*u >= 0"), Case("", "P(u|v) < 1"))
"""They have a worker load Z3 and HiGHS."""
FILES = ("claims", "scaling", "meti-tarski")


@dataclass(frozen=True)
class Row:
    case: Case
    verdict: str
    by_kernel: bool
    seconds: float
    z3_holds: bool | None
    z3_seconds: float

    @property
    def is_right(self) -> bool:
        return self.verdict == self.case.expect


def _symvet(case: Case) -> tuple[tuple[str, bool], float]:
    start = time.perf_counter()
    result = case.prove(TIMEOUT)
    return (result.verdict.value, result.checked_by == "kernel"), time.perf_counter() - start


def _again(runs: list[tuple[T, float]], run: Callable[[], tuple[T, float]]) -> None:
    if not runs or runs[0][1] <= 1:
        runs.append(run())


def _typical(runs: list[tuple[T, float]]) -> tuple[T, float]:
    return runs[0][0], median(seconds for _, seconds in runs)


def measure(cases: Sequence[Case], z3: Z3) -> list[Row]:
    ours: dict[Case, list[tuple[tuple[str, bool], float]]] = defaultdict(list)
    theirs: dict[tuple[Case, Way], list[tuple[bool | None, float]]] = defaultdict(list)
    for _ in range(ROUNDS):
        processes.stop()
        for warming in WARMING:
            warming.prove()
        for case in cases:
            _again(ours[case], partial(_symvet, case))
            for way in WAYS:
                _again(theirs[case, way], partial(z3.ask, case, way))
    rows = []
    for case in cases:
        answer, seconds = _typical(ours[case])
        best = min((_typical(theirs[case, way]) for way in WAYS), key=lambda run: run[1])
        rows.append(Row(case, *answer, seconds, *best))
    return rows


def summary(name: str, rows: Sequence[Row]) -> str:
    proved = [row for row in rows if row.verdict == "proved"]
    cells = (
        len(rows),
        sum(row.is_right for row in rows),
        f"{sum(row.by_kernel for row in proved)} of {len(proved)}",
        sum(row.z3_holds is not None for row in rows),
        f"{1000 * median(row.seconds for row in rows):.0f} ms",
        f"{1000 * median(row.z3_seconds for row in rows):.0f} ms",
        f"{sum(row.seconds for row in rows):.1f} s",
        f"{sum(row.z3_seconds for row in rows):.1f} s",
    )
    return f"| {name} | {' | '.join(map(str, cells))} |"


def targets(claims: Sequence[Row], scaling: Sequence[Row], tarski: Sequence[Row]) -> list[tuple[str, bool]]:
    hard = [row for row in (*claims, *scaling) if row.z3_seconds > 1]
    easy = [row for row in claims if row.z3_seconds <= 1]
    gain = geometric_mean(row.z3_seconds / row.seconds for row in hard)
    ours, theirs = (1000 * median(times) for times in zip(*((r.seconds, r.z3_seconds) for r in easy), strict=True))
    slowest = max(scaling, key=lambda row: row.seconds)
    decided = [row for row in tarski if row.verdict != "undecided"]
    by_z3 = sum(row.z3_holds is not None for row in tarski)
    ratio = geometric_mean(row.seconds / row.z3_seconds for row in tarski)
    return [
        ("claims and scaling: all right, by the kernel", all(r.is_right and r.by_kernel for r in (*claims, *scaling))),
        (f"scaling: the slowest is {slowest.case.id}, at {slowest.seconds:.2f} s (at most 2)", slowest.seconds <= 2),
        (f"on the {len(hard)} that take Z3 over 1 s: {gain:.0f} times as fast (at least 10)", gain >= 10),
        (f"on the other {len(easy)} claims: median {ours:.1f} ms, and Z3's {theirs:.1f} ms", ours <= theirs),
        (
            f"meti-tarski: {len(decided)} decided, none wrongly, and {by_z3} by Z3; {ratio:.1f} times Z3's time",
            len(decided) >= by_z3 and all(row.is_right for row in decided),
        ),
    ]


def plot(rows: dict[str, list[Row]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.6, 5.2), layout="constrained", facecolor="white")
    axes = figure.subplots()
    ends = (0.002, 16)
    axes.plot(ends, ends, color="0.6", linewidth=0.8)
    styles = {"meti-tarski": ("+", "0.55"), "claims": ("o", "#1f5fa8"), "scaling": ("^", "#c2571a")}
    for name, (marker, colour) in styles.items():
        xs, ys = [row.z3_seconds for row in rows[name]], [row.seconds for row in rows[name]]
        axes.scatter(xs, ys, s=22, marker=marker, color=colour, label=name, linewidths=0.8, alpha=0.85)
    axes.text(0.03, 0.72, "Z3 is faster", transform=axes.transAxes, color="0.35")
    axes.text(0.70, 0.04, "symvet is faster", transform=axes.transAxes, color="0.35")
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends)
    axes.set(xlabel="Z3, seconds (10 means no answer)", ylabel="symvet, seconds")
    axes.legend(loc="upper left", frameon=False)
    with rc_context({"svg.hashsalt": "symvet", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> int:
    if not FOLDER.is_dir():
        print("skipped: ../shared/cases is absent")
        return 0
    z3 = Z3(TIMEOUT)
    try:
        rows = {name: measure(read_cases(FOLDER / f"{name}.jsonl"), z3) for name in FILES}
    finally:
        z3.close()
    print(machine(), end="\n\n")
    for row in (row for name in FILES for row in rows[name] if name != "meti-tarski" or not row.is_right):
        answer = {True: "holds", False: "fails", None: "no answer"}[row.z3_holds]
        print(f"{row.case.id:36} {row.verdict:12} {row.seconds:7.3f} s    Z3: {answer:10} {row.z3_seconds:7.3f} s")
    print("\n| File | Cases | Right | Proofs by the kernel | Z3 decides | Median | Z3's median | Total | Z3's total |")
    print("|---" * 9 + "|")
    print("\n".join(summary(name, rows[name]) for name in FILES), end="\n\n")
    for path in sys.argv[1:]:
        plot(rows, Path(path))
    return judged(targets(*rows.values()))


if __name__ == "__main__":
    sys.exit(main())

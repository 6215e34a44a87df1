"""Each `symvet explore` command on Theorem 2 of Landes (2020), as a process: python -m benchmarks.explore

The targets are in seconds. A bare `import sympy` takes turns with the commands, so that a figure can be read as a ratio
on another machine. A run counts only if it finishes its search and finds what it should.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from statistics import median

from benchmarks.targets import judged, machine

RUNS = 3
IMPORT = (sys.executable, "-c", "import sympy")
COMMANDS = {
    "sign": (10, (), "(1 - Bf_C1)*(Bf_rest - Bf_C2)"),
    "assumptions": (10, (), "P(c1|~h) > 0 and P(c2|~h) > 0: needed"),
    "region": (10, ("-o", "map.svg"), "wrote map.svg"),
    "relax": (20, ("--drop", "consequences alike"), "Equal odds ratios: sufficient"),
}
"""The most seconds, the options, and a piece of the right answer."""


def seconds(command: tuple[str, ...], expected: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True, text=True, cwd=folder).stdout
        taken = time.perf_counter() - start
    if expected not in output:
        raise SystemExit(f"{' '.join(command)} did not print {expected}")
    return taken


def main() -> int:
    print(machine())
    targets = []
    for name, (most, options, expected) in COMMANDS.items():
        command = (sys.executable, "-m", "symvet", "explore", name, "landes2020::Theorem 2", *options)
        runs = [(seconds(IMPORT), seconds(command, expected)) for _ in range(RUNS)]
        bare, whole = map(median, zip(*runs, strict=True))
        targets.append((f"{name} {whole:.1f} s (under {most}), {whole / bare:.0f} times import sympy", whole < most))
    return judged(targets)


if __name__ == "__main__":
    sys.exit(main())

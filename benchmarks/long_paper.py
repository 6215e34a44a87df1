"""A paper of 1,000 steps takes at most 12 times as long as one of 100, and under 60 s.

    python -m benchmarks.long_paper

Each paper is LaTeX with macros, theorems and chains, from economics, epidemiology and confirmation. No two steps are
alike, and one section in ten has a false line. The whole command `symvet check` is timed.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

STEPS_IN_A_SECTION = 10
MOST_TIMES, MOST_SECONDS = 12, 60
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newtheorem{proposition}{Proposition}
\newcommand{\pr}[1]{\mathsf{P}(#1)}
\newcommand{\given}{\mid}
\DeclareMathOperator{\sgn}{sgn}
\begin{document}
"""
SECTION = r"""\section{Case <k>}
% symvet: network h -> c<k>; c<k> -> e<k>
% symvet: regular
\begin{proposition}
If $\pr{c_{<k>} \given h} > \pr{c_{<k>} \given \bar h}$ and
$\pr{e_{<k>} \given c_{<k>}} > \pr{e_{<k>} \given \bar c_{<k>}}$, then $\pr{h \given e_{<k>}} > \pr{h}$.
\end{proposition}
\begin{proof}
\begin{align*}
\sgn\bigl(\pr{h \given e_{<k>}} - \pr{h}\bigr)
  &= \sgn\left(\pr{e_{<k>} \given h} - \pr{e_{<k>} \given \bar h}\right) && \text{(Bayes)} \\
  &= \sgn\left([\pr{e_{<k>} \given c_{<k>}} - \pr{e_{<k>} \given \bar c_{<k>}}]
     \cdot [\pr{c_{<k>} \given h} - \pr{c_{<k>} \given \bar h}]\right) \\
  &= 1.
\end{align*}
\end{proof}
\begin{example}
% symvet: assume 0 < m < a and b > 0
With <k> rivals each firm sells $q_{<k>} := \frac{a - m}{(<k> + 2) b}$, and earns
\begin{align}
\bigl(a - (<k> + 1) b q_{<k>} - m\bigr) q_{<k>}
  &= \left(\frac{a + (<k> + 1) m}{<k> + 2} <sign> m\right) q_{<k>} \\
  &= \frac{(a - m)^2}{(<k> + 2)^2 b} \\
  &< \frac{(a - m)^2}{4 b}.
\end{align}
\end{example}
\begin{example}
% symvet: assume 0 < r < s < 1
If the risks are $r$ and $s$ in one stratum of <k>, the odds ratio is
\[ \frac{s \, (<k> - r)}{r \, (<k> - s)} = 1 + \frac{<k> \, (s - r)}{r \, (<k> - s)}
   > 1 + \frac{s - r}{r} = \frac{<k> s}{<k> r}. \]
\end{example}
"""


def paper(steps: int) -> str:
    sections = (
        SECTION.replace("<k>", str(count)).replace("<sign>", "-" if count % 10 else "+")
        for count in range(1, steps // STEPS_IN_A_SECTION + 1)
    )
    return PREAMBLE + "".join(sections) + "\\end{document}\n"


def seconds(steps: int, folder: Path) -> float:
    """How long the check takes. It must give every step its right verdict."""
    path = folder / f"paper{steps}.tex"
    path.write_text(paper(steps), encoding="utf-8")
    start = time.perf_counter()
    run = subprocess.run([sys.executable, "-m", "symvet", "check", str(path), "--json"], capture_output=True, text=True)
    taken = time.perf_counter() - start
    found = json.loads(run.stdout or sys.exit(run.stderr))["steps"]
    verdicts, false = Counter(step["verdict"] for step in found), 2 * steps // (10 * STEPS_IN_A_SECTION)
    if verdicts != {"proved": steps - false, "refuted": false} or len({step["claim"] for step in found}) != steps:
        sys.exit(f"expected {steps} different steps, {false} refuted and the rest proved, but found {dict(verdicts)}")
    print(f"{steps:5} steps  {taken:5.1f} s  {verdicts['proved']} proved, {verdicts['refuted']} refuted")
    return taken


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        short, long = (seconds(steps, Path(folder)) for steps in (100, 1000))
    print(f"ratio {long / short:.1f} (at most {MOST_TIMES}); {long:.1f} s (under {MOST_SECONDS})")
    return int(long > MOST_TIMES * short or long >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())

"""True claims whose certificates use every rule of the kernel, and a way to store them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import symvet
from symvet.certificates.archive import Paper
from symvet.write.certificates import stored_step

SAMPLE = Path(__file__).with_name("version-1.json")
"""Written by the first release. It is never regenerated: every later release must replay it."""

CLAIMS = {
    "squares": ("x^2 + y^2 >= 2*x*y", []),
    "a negated power": ("-x^2 <= y^2", []),
    "reciprocals": ("1/x < 1/y", ["x > y", "y > 0"]),
    "cancelling": ("(x^2 - 1)/(x - 1) = x + 1", ["x != 1"]),
    "an equation": ("x/y = z", ["x = y*z", "y > 0"]),
    "an asserted denominator": ("y != 0", ["x/y >= 1"]),
    "signs": ("sign(x*y) = sign(x)*sign(y)", []),
    "a triangle": ("abs(x + y) <= abs(x) + abs(y)", []),
    "least and greatest": ("min(x, y) + max(x, y) = x + y", []),
    "a disjunction": ("x = 0 or y = 0", ["x*y = 0"]),
    "an equivalence": ("x/(1 + x) < y/(1 + y) iff x < y", ["x > 0", "y > 0"]),
    "fractions": ("x^3 - x/4 >= 0", ["x >= 1/2"]),
    "numbers": ("0.1 + 0.2 = 0.3 and 1/2 > 0 and sign(1/3 - 1/2) = -1", []),
    "a network": ("P(h|e) > P(h)", ["P(e|h) > P(e|~h)"], "h -> e", True),
}


def stored(name, *problem):
    return replace(stored_step(symvet.prove(*problem, timeout=60)), id=name)


@cache
def proved():
    steps = tuple(stored(name, *problem) for name, problem in CLAIMS.items())
    assert [step.id for step in steps if step.shortfall] == []
    return Paper("Claims", False, steps)

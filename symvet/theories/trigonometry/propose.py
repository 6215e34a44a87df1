"""Which angles to relate: a small whole multiple of another, as x is of x/2, and a few that may be equal."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from symvet.lower.limits import MAX_PAIRS
from symvet.lower.polynomials import Polynomials

MAX_MULTIPLE = 8
MAX_ALIKE = 3


def multiples(polynomials: Polynomials, angles: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Each is s, k and t, where s may be k t."""
    for s, t in itertools.islice(itertools.permutations(angles, 2), MAX_PAIRS):
        (a, ours), (b, theirs) = polynomials.factored(s), polynomials.factored(t)
        if ours == theirs and b and (a / b).denominator == 1 and abs(a / b) <= MAX_MULTIPLE:
            yield s, int(a / b), t
        elif ours != theirs and s < t and len(angles) <= MAX_ALIKE:
            yield s, 1, t

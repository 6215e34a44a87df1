"""Which logs to compare: each with 0, and then the first pairs, with each other and with the logs of constants."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from symvet.lower.algebra import Algebra
from symvet.lower.limits import MAX_PAIRS

MAX_LOGS = 64
MAX_TANGENT_PAIRS = 16


def instances(
    algebra: Algebra, arguments: Sequence[int]
) -> Iterator[tuple[Literal["order", "quotient", "product"], int, int]]:
    """Each lemma with two of `arguments`, or with one of them and 1."""
    varying = [t for t in arguments if not isinstance(algebra.exact(t), int | Fraction)][:MAX_LOGS]
    constants = [t for t in arguments if isinstance(algebra.exact(t), int | Fraction)]
    for t in varying:
        yield "quotient", t, algebra.one
        yield "order", t, algebra.one
    pairs = itertools.chain(itertools.combinations(varying, 2), itertools.product(varying, constants))
    for count, (s, t) in enumerate(itertools.islice(pairs, MAX_PAIRS)):
        yield "order", s, t
        if count < MAX_TANGENT_PAIRS:
            yield "quotient", s, t
            yield "product", s, t

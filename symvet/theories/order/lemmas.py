"""The kernel knows these functions itself, and they are defined everywhere.

An extremum over a range gets its bounds before the step is lowered, in check/extrema.py.
"""

from __future__ import annotations

from functools import reduce

from symvet.lower.lowered import OutOfScope
from symvet.lower.theory import Theory


class Lemmas(Theory):
    def bound(self, *_: object) -> int:
        raise OutOfScope("an extremum over a range is not worked out here")

    def applied(self, function: str, *arguments: int) -> int:
        if not arguments[1:]:
            return self.graph.node(function, *arguments)
        return reduce(lambda a, b: self.graph.node(function, a, b), arguments)

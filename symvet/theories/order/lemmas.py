"""The kernel knows these functions itself, and they are defined everywhere."""

from __future__ import annotations

from functools import reduce

from symvet.lower.theory import Theory


class Lemmas(Theory):
    def applied(self, function: str, *arguments: int) -> int:
        if not arguments[1:]:
            return self.graph.node(function, *arguments)
        return reduce(lambda a, b: self.graph.node(function, a, b), arguments)

"""An integral or a bracket, as real arithmetic."""

from __future__ import annotations

from symvet.document.binding import instance
from symvet.document.terms import Bind
from symvet.lower.lowered import OutOfScope
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theory
from symvet.lower.translation import Terms


class Lemmas(Theory):
    def applied(self, function: str, *arguments: int) -> int:
        raise OutOfScope("infinity is not a number")

    def bound(self, terms: Terms, big: Bind, scope: Scope) -> int:
        if big.operation == "integral":
            raise OutOfScope(f"cannot work out {big}")
        return self.graph.sub(*(terms.value(instance(big, end), scope) for end in (big.last, big.first)))

"""A derivative is what the rules make of it. It is defined where that is, and its body too."""

from __future__ import annotations

from symvet.document.terms import Bind
from symvet.lower.lowered import OutOfScope
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theory
from symvet.lower.translation import Terms
from symvet.theories.derivatives.rules import NoRule, differentiate

DIFFERENTIATION = "rules of differentiation"


class Lemmas(Theory):
    RULES = (DIFFERENTIATION,)

    def bound(self, terms: Terms, big: Bind, scope: Scope) -> int:
        (variable,) = big.indices
        try:
            slope = differentiate(big.body, variable)
        except NoRule as error:
            raise OutOfScope(str(error)) from None
        self.algebra.use(DIFFERENTIATION)
        inner = scope.given(variable, big.first)
        terms.value(big.first, scope)
        terms.value(big.body, inner)
        return terms.value(slope, inner)

"""A derivative is what the rules make of it. It is defined where that is, and its body too."""

from __future__ import annotations

from dataclasses import replace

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
        mark, found = len(terms.conditions), terms.value(slope, inner)
        if any(isinstance(node, Bind) and node.operation == "integral" for node in scope.contents(big.body)):
            self.theories.behind("integral").nearby(terms, big, slope, scope)
        # An integral may have a derivative though that of its body has no integral.
        terms.conditions[mark:] = [
            c if c.kind == "defined" and not c.over else replace(c, kind="suffices") for c in terms.conditions[mark:]
        ]
        return found

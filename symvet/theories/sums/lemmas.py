"""A sum or product is defined where each member is. `lower/ranges.py` takes it apart, and bounds.py has its facts."""

from __future__ import annotations

from fractions import Fraction

from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.terms import Add, Bind, Neg, Number, Var
from symvet.kernel.graph import NONZERO, RELATIONS
from symvet.lower import rules
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Generic, Position
from symvet.lower.scopes import Condition, Scope
from symvet.lower.theory import Theory
from symvet.lower.translation import Terms
from symvet.theories.sums import series


class Lemmas(Theory):
    RULES = (rules.SUMS, rules.PRODUCTS, rules.TERMWISE)

    def bound(self, terms: Terms, big: Bind, scope: Scope) -> int:
        if not big.is_finite:
            return self.theories.of(series.Lemmas).series(terms, big, scope)
        first, last = terms.position(big.first, scope), terms.position(big.last, scope)
        found = self._over(terms, big, big.indices, first, last, scope)
        self.theories.of(series.Lemmas).relate(terms, big, scope, first, last, found)
        return found

    def _over(
        self, terms: Terms, big: Bind, indices: tuple[Var, ...], first: Position, last: Position, scope: Scope
    ) -> int:
        divisors: list[int] = []

        def part(inner: Scope, generic: Generic | None) -> int | None:
            if indices[1:]:
                at = self._over(terms, big, indices[1:], first, last, inner)
            elif big.where is not None and not _is_included(terms, big.where, inner):
                return None
            else:
                at = terms.summand(big.body, inner) if big.operation == "sum" else terms.value(big.body, inner)
            found = self.ranges.closed("sum" if big.operation == "sum" else "product", generic, at)
            for below in self.graph.denominators(found) if generic and big.operation == "product" else ():
                if generic not in self.algebra.free(below) and below not in self.graph.denominators(at):
                    divisors.append(below)
            return found

        parts = [at for at in terms.each(indices[0], first, last, scope, part) if at is not None]
        for below in (at for at in divisors if not self.algebra.signs.among(at, NONZERO)):
            # No factor's divisor is 0, so their product is not.
            written = Relation(self.algebra.spelled(below), "!=", Number("0"))
            terms.conditions.append(Condition(self.graph.node("rel", below, NONZERO), written, scope.top))
        return self.graph.add(*parts) if big.operation == "sum" else self.graph.mul(*parts)


def _is_included(terms: Terms, where: Formula, scope: Scope) -> bool:
    match where:
        case Relation(left, operator, right) if operator in RELATIONS:
            gap = terms.exact(Add((left, Neg(right))), scope)
            return terms.case.has_sign(gap.numerator if isinstance(gap, Fraction) else gap, RELATIONS[operator])
        case Logic(connective, parts):
            truths = [_is_included(terms, part, scope) for part in parts]
            if connective in ("implies", "iff"):
                return truths[0] <= truths[1] if connective == "implies" else truths[0] == truths[1]
            return all(truths) if connective == "and" else any(truths) == (connective == "or")
    raise OutOfScope(f"the condition {where} on a range must compare indices and sizes")

"""A definition by cases, as a sum of its values, each times a number that is 1 where it is the first to apply, else 0.

A value has to be defined only where it applies. So each denominator in it is made 1 elsewhere, and each of its
conditions is guarded. A case whose condition compares indices and sizes is settled by splitting their ranges.
"""

from __future__ import annotations

import functools
import itertools
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, assert_never

from symvet.document.formulas import Formula, Logic, Relation, conjuncts
from symvet.document.terms import Cases, Term
from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, RELATIONS, ZERO, operands
from symvet.lower import rules
from symvet.lower.scopes import Condition, Scope

if TYPE_CHECKING:
    from symvet.lower.translation import Terms


class Branches:
    def __init__(self, terms: Terms, scope: Scope) -> None:
        self.terms, self.scope = terms, scope
        self.algebra, self.graph = terms.algebra, terms.graph

    def value(self, cases: Cases) -> int:
        algebra, graph = self.algebra, self.graph
        algebra.use(rules.CASES)
        if len(cases.values) == 1 and cases.otherwise is None:  # a domain
            for part in conjuncts(cases.conditions[0]):
                self._require(self._holds(part), part)
            return self.terms.value(cases.values[0], self.scope)
        switches = [self._indicator(condition) for condition in cases.conditions]
        rows = [
            (switch, self._under(switch, condition, value), condition, value)
            for switch, condition, value in zip(switches, cases.conditions, cases.values, strict=True)
            if switch != algebra.zero
        ]
        for (one, a, first, left), (other, b, second, right) in itertools.combinations(rows, 2):
            agree = Logic("implies", (Logic("and", (first, second)), Relation(left, "=", right)))
            self._require(self._provided(algebra.times(one, other), graph.compare(a, "=", b)), agree)
        parts, rest = [], algebra.one
        for switch, at, _, _ in rows:
            parts.append(algebra.times(rest, switch, at))
            rest = algebra.times(rest, self._opposite(switch))
        some = Logic("or", cases.conditions)
        if rest != algebra.zero and cases.otherwise is None:
            self._require(graph.node("rel", rest, ZERO), some)
        elif rest != algebra.zero and cases.otherwise is not None:
            parts.append(algebra.times(rest, self._under(rest, Logic("not", (some,)), cases.otherwise)))
        return algebra.plus(*parts)

    def _require(self, formula: int, written: Formula) -> None:
        self.terms.conditions.append(Condition(formula, written, self.scope))

    def _holds(self, condition: Formula) -> int:
        if isinstance(condition, Relation):
            left, right = (self.terms.value(side, self.scope) for side in (condition.left, condition.right))
            return self.graph.compare(left, condition.operator, right)
        return self.graph.node("rel", self._indicator(condition), POSITIVE)

    def _provided(self, switch: int, formula: int) -> int:
        return (
            formula
            if switch == self.algebra.one
            else self.graph.node("or", self.graph.node("rel", switch, ZERO), formula)
        )

    def _opposite(self, switch: int) -> int:
        return self.algebra.zero if switch == self.algebra.one else self.algebra.minus(self.algebra.one, switch)

    def _indicator(self, condition: Formula) -> int:
        """1 where `condition` holds, and 0 elsewhere."""
        algebra, graph, opposite = self.algebra, self.graph, self._opposite
        if isinstance(condition, Relation):
            sides = (self.terms.value(side, self.scope) for side in (condition.left, condition.right))
            return self._has_sign(algebra.minus(*sides), RELATIONS[condition.operator])
        assert isinstance(condition, Logic)
        parts = [self._indicator(part) for part in condition.parts]
        match connective := condition.connective:
            case "and":
                return algebra.times(*parts)
            case "or" | "not":
                none = algebra.times(*map(opposite, parts))
                return none if connective == "not" else opposite(none)
            case "implies":
                return opposite(algebra.times(parts[0], opposite(parts[1])))
            case "iff":
                return opposite(graph.pow(graph.sub(*parts), 2))
        assert_never(connective)

    def _has_sign(self, at: int, signs: int) -> int:
        algebra, graph = self.algebra, self.graph
        if (gap := algebra.exact(at)) is not None:
            return graph.const(int(algebra.case.has_sign(gap.numerator if isinstance(gap, Fraction) else gap, signs)))
        if signs & ZERO:
            return self._opposite(self._has_sign(at, NONZERO & ~signs))
        sign = graph.node("sign", at)
        if signs in (POSITIVE, NEGATIVE):
            return graph.node("max", sign if signs == POSITIVE else graph.node("neg", sign), algebra.zero)
        return graph.pow(sign, 2)

    def _under(self, switch: int, condition: Formula, value: Term) -> int:
        """A node that is `value` where `switch` is 1, and has no zero denominator where it is 0."""
        algebra, graph, conditions = self.algebra, self.graph, self.terms.conditions

        @functools.cache
        def guarded(at: int) -> int:
            node = graph.nodes[at]
            parts = [guarded(operand) for operand in operands(node)]
            if node[0] == "div" and not algebra.signs.among(parts[1], NONZERO):
                parts[1] = graph.add(graph.mul(switch, parts[1]), self._opposite(switch))
            return graph.node(node[0], *parts, *node[1 + len(parts) :])

        mark = len(conditions)
        at = self.terms.value(value, self.scope)
        if switch == algebra.one:
            return at
        premise = self.scope.written(condition, algebra.case.spelled)
        conditions[mark:] = [
            replace(
                need,
                formula=self._provided(switch, guarded(need.formula)),
                written=Logic("implies", (premise, need.scope.written(need.written, algebra.case.spelled))),
                scope=self.scope.top,
            )
            for need in conditions[mark:]
        ]
        return guarded(at)

"""Formulas as nodes.

A `for` among the conjuncts of a claim or an assumption is its body at a generic element. Anywhere else it is its body
at a witness: an element at which the body fails, if there is one. The body there implies the body everywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar, assert_never, cast

from symvet.document.errors import InputError
from symvet.document.formulas import ForAll, Formula, Logic, Relation, Rounding
from symvet.document.kinds import CoreFormula
from symvet.document.terms import Neg, Number, Term, Var, bare
from symvet.document.tree import walk
from symvet.lower import rules
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Affine, Generic, Unsettled
from symvet.lower.ranges import Rewrite
from symvet.lower.scopes import Condition, Scope
from symvet.lower.translation import Terms

T = TypeVar("T")


@dataclass(frozen=True)
class Premise:
    """`formula` holds at all values of `indices`, which are in order, outermost first."""

    name: str
    formula: int
    indices: tuple[Generic, ...] = ()
    asserts: bool = True


class Statements:
    """`witnessed` says what each witness is."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.ranges = terms.ranges
        self.algebra = terms.algebra
        self.graph = terms.graph
        self.witnessed: list[Premise] = []

    def forget(self, rewrites: Iterable[Rewrite]) -> None:
        """Start another pass, with the cuts that are now known and with more `rewrites`."""
        self.ranges.rewrites += rewrites
        self.ranges.known.clear()
        self.terms.distribution.known.clear()
        self.witnessed.clear()
        self.algebra.budget.instances = 0

    def conjuncts(self, formula: Formula, scope: Scope, visit: Callable[[Formula, Scope], T]) -> list[T]:
        """`visit` at each conjunct, also under `for`. The generic elements around it are then in `ranges.active`."""
        match formula:
            case Logic("and", parts):
                return [found for part in parts for found in self.conjuncts(part, scope, visit)]
            case ForAll(body=body):
                groups = self._each(formula, scope, lambda inner, _: self.conjuncts(body, inner, visit))
                return [found for group in groups for found in group]
        return [visit(formula, scope)]

    def _each(self, formula: ForAll, scope: Scope, body: Callable[[Scope, Generic | None], T]) -> list[T]:
        first, last = (self.terms.position(end, scope) for end in (formula.first, formula.last))
        return self.terms.each(formula.index, first, last, scope, body)

    def assumption(self, name: str, formula: Formula, scope: Scope) -> tuple[list[Premise], list[Condition]]:
        def premise(part: Formula, inner: Scope) -> Premise:
            at = self.formula(part, inner)
            self.terms.assumed += [at] * (at not in self.terms.assumed)
            if (
                isinstance(part, Relation)
                and part.operator == "="
                and not any(getattr(n, "serial", 0) for n in walk(part))
            ):
                self.terms.equated.update(map(bare, (part.left, part.right)))
            for index in self.ranges.active:
                self.algebra.use(rules.FOR_ALL)
                for axis, offset in self.ranges.placings(at, index):
                    self.ranges.cuts.note(axis, index.first + offset, index.last + 1 + offset)
            used = self.algebra.free(at) if self.ranges.active else frozenset()
            inhabited = {(index.first, index.last) for index in used.intersection(self.ranges.active)}
            kept = (
                index for index in self.ranges.active if index in used or (index.first, index.last) not in inhabited
            )
            return Premise(name, at, tuple(kept))

        self.terms.conditions.clear()
        premises, conditions = self.conjuncts(formula, scope, premise), list(dict.fromkeys(self.terms.conditions))
        needed = [condition for condition in conditions if condition.kind != "suffices"]
        asserted = {condition.formula for condition in needed}
        if not (guards := [c for c in conditions if c.formula not in asserted]):
            return premises, needed
        if any(guard.over or self.algebra.free(guard.formula) for guard in guards):
            return [], []

        def provided(at: int) -> int:
            """The nodes mean what the terms do only where the rules that made them apply."""
            return self.algebra.provided((guard.formula for guard in guards), at)

        first = conditions[: conditions.index(guards[0])]
        needed = [c if c in first else replace(c, formula=provided(c.formula)) for c in needed]
        return [replace(premise, formula=provided(premise.formula)) for premise in premises], needed

    def claim(self, formula: Formula, scope: Scope) -> tuple[int, list[Condition]]:
        def goal(part: Formula, inner: Scope) -> int:
            at = self.formula(part, inner)
            for index in self.ranges.active:
                self._settle(index, at)
            return at

        self.terms.conditions.clear()
        found = self.algebra.joined("and", self.conjuncts(formula, scope, goal))
        return found, sorted(dict.fromkeys(self.terms.conditions), key=lambda condition: condition.must_follow)

    def _settle(self, index: Generic, formula: int) -> None:
        """Have the range of `index` split until it has a member and no cut."""
        self.algebra.use(rules.FOR_ALL)
        self.terms.inhabit(index)
        point = self.ranges.cuts.inside(self.ranges.placings(formula, index), index.first, index.last)
        if point is not None and isinstance(form := index.at - point, Affine):
            raise Unsettled(form)

    def formula(self, formula: Formula, scope: Scope) -> int:
        graph, value = self.graph, self.terms.value
        formula = cast(CoreFormula, formula)
        match formula:
            case Relation(left, "~=", right, rounding):
                return self._rounds(left, right, rounding, scope)
            case Relation(_, "propto"):
                raise OutOfScope("a proportion is checked only where it stands alone, or is joined by 'and'")
            case Relation(left, operator, right):
                if operator != "=" and not self.ranges.active:
                    value(left, scope), value(right, scope)
                    found = self.terms.theories.bounds(self.terms, formula, scope)
                    self.witnessed += (Premise(name, fact, (), False) for name, fact in found)
                return self.terms.compared(value(left, scope), operator, value(right, scope))
            case Logic(connective, parts):
                self.algebra.budget.check()
                nodes = [self.formula(part, scope) for part in parts]
                if connective == "iff":
                    return graph.node("and", graph.implies(*nodes), graph.implies(*reversed(nodes)))
                return graph.implies(*nodes) if connective == "implies" else graph.node(connective, *nodes)
            case ForAll(name, _, _, body):
                nodes = self._each(formula, scope, lambda inner, index: self._everywhere(name, body, inner, index))
                return self.algebra.joined("and", nodes)
        assert_never(formula)

    def _everywhere(self, name: Var, body: Formula, scope: Scope, index: Generic | None) -> int:
        anywhere = self.formula(body, scope)
        if index is None:
            return anywhere
        self._settle(index, anywhere)
        active, witness = self.ranges.active, self.ranges.witness(index)
        mark = len(self.terms.conditions)
        active[-1] = witness
        try:
            found = self.formula(body, scope.at(name, witness.at))
        finally:
            active[-1] = index
        del self.terms.conditions[mark:]
        self.witnessed.append(Premise(rules.FOR_ALL, self.graph.implies(found, anywhere), tuple(active), False))
        return found

    def _rounds(self, left: Term, right: Term, rounding: Rounding, scope: Scope) -> int:
        """With u its last place, a rounds or truncates to d > 0 when d - u/2 <= a < d + u, and to 0 when |a| < u."""
        graph, compared, ways = self.graph, self.terms.compared, []
        for side, other in ((right, left), (left, right)):
            at = self.terms.value(other, scope)
            decimal, inner = scope.opened(side)
            while isinstance(decimal, Neg):
                (decimal, inner), at = inner.opened(decimal.operand), graph.node("neg", at)
            if isinstance(decimal, Number):
                value, unit = decimal.value, Fraction(1, 10 ** len(decimal.digits.partition(".")[2]))
                while rounding == "loose" and value and "." not in decimal.digits and value % (10 * unit) == 0:
                    unit *= 10
                low = compared(at, ">=" if value else ">", graph.const(value - unit / 2 if value else -unit))
                high = compared(at, "<", graph.const(value + unit))
                if rounding == "nearest":
                    low = compared(at, ">=", graph.const(value - unit / 2))
                    high = compared(at, "<=", graph.const(value + unit / 2))
                ways.append(graph.node("and", low, high))
        if not ways:
            raise InputError("one side of ~= must be a decimal, such as 0.925")
        return self.algebra.joined("or", ways)

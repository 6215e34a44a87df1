"""The range of one integral, and what must hold throughout it. This is trusted.

An integral is defined if its body is at every point between the ends, and it converges at each end. A condition on
linear factors holds throughout just if it holds at one point and no factor has a root inside. Any other is left to the
kernel, with the variable as one more unknown.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, cast

from symvet.document.binding import substitute
from symvet.document.formulas import Formula, Logic, Operator, Relation
from symvet.document.terms import INFINITY, Neg, Term
from symvet.kernel.graph import FALSE, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, RELATIONS, TRUE, ZERO
from symvet.kernel.signs import NEGATED
from symvet.lower.scopes import Condition, Scope
from symvet.theories.integrals.variable import Variable

_OPERATORS = {signs: cast(Operator, operator) for operator, signs in RELATIONS.items()}


class Fails(Exception):
    """A rule does not apply, or one of its conditions is evidently false."""


@dataclass(frozen=True)
class End:
    """The node `at`, or with `infinite` 1 or -1, that infinity."""

    at: int = 0
    infinite: int = 0


class Interval:
    """Conditions go to the step's own. Those that are `needed` are necessary, and the others only suffice."""

    def __init__(self, x: Variable, first: End, last: End) -> None:
        self.x, self.first, self.last = x, first, last
        self.algebra, self.graph, self.conditions = x.algebra, x.graph, x.terms.conditions
        self.ends = first, last

    @property
    def is_finite(self) -> bool:
        return not (self.first.infinite or self.last.infinite)

    @cached_property
    def length(self) -> int:
        """From the first end to the last. If that is infinite, only its sign."""
        if self.is_finite:
            return self.x.normal(self.algebra.minus(self.last.at, self.first.at))
        return self.graph.const(self.last.infinite or -self.first.infinite)

    @cached_property
    def middle(self) -> int:
        """Some point inside."""
        finite = [end.at for end in self.ends if not end.infinite]
        if self.is_finite:
            return self.x.normal(self.graph.div(self.algebra.plus(*finite), self.graph.const(2)))
        return self.algebra.plus(*finite, self.graph.const(self.first.infinite + self.last.infinite))

    def inward(self, end: End) -> int:
        """A node with the sign of the way from `end` into the range."""
        return self.length if end is self.first else self.algebra.minus(self.algebra.zero, self.length)

    def contains(self, at: int) -> int:
        """The formula that a node lies strictly between the ends, in either order."""
        algebra, graph = self.algebra, self.graph

        def ordered(sign: int) -> int:
            gaps = (algebra.minus(at, self.first.at), algebra.minus(self.last.at, at))
            kept = (gap for gap, end in zip(gaps, self.ends, strict=True) if not end.infinite)
            return graph.node("and", *(graph.node("rel", gap, sign) for gap in kept))

        return algebra.joined("or", [ordered(s) for s in (POSITIVE, NEGATIVE) if algebra.signs(self.length) & s])

    def written(self, end: End) -> Term:
        return self.x.handle(end.at) if not end.infinite else INFINITY if end.infinite > 0 else Neg(INFINITY)

    def sign(self, at: int) -> int:
        signs = self.algebra.signs(at := self.x.normal(at))
        known = {POSITIVE: 1, NEGATIVE: -1, ZERO: 0}
        return self.graph.const(known[signs]) if signs in known else self.graph.node("sign", at)

    # Conditions

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If a rule `Fails` within the block, the rest of that is passed over, and its conditions are taken back."""
        mark = len(self.conditions)
        try:
            yield
        except Fails:
            del self.conditions[mark:]

    def require(self, at: int, operator: Operator, needed: bool = False) -> None:
        """A node that does not vary must compare so with 0."""
        algebra, signs, at = self.algebra, RELATIONS[operator], self.x.normal(at)
        if not algebra.signs(at) & signs:
            raise Fails
        scale, powers = self.x.polynomials.factored(at)
        if algebra.signs.among(at, signs):
            return
        powers = tuple((factor, k) for factor, k in powers if not algebra.signs.among(factor, POSITIVE))
        parts = [(algebra.monomial(powers), signs if scale > 0 else NEGATED[signs])]
        if not signs & ZERO:
            odd = [(factor, 1) for factor, k in powers if k % 2 and signs != NONZERO]
            parts = [(algebra.monomial(odd), parts[0][1]), *((f, NONZERO) for f, _ in powers if (f, 1) not in odd)]
        for part, own in parts:
            if not algebra.signs.among(part, own):
                node = self.graph.nodes[part]
                sides = map(algebra.spelled, node[1:] if node[0] == "sub" else (part, algebra.zero))
                written = Relation(next(sides), _OPERATORS[own], next(sides))
                kind: Literal["exists", "suffices"] = "exists" if needed else "suffices"
                self.conditions.append(Condition(self.graph.node("rel", part, own), written, Scope(), kind=kind))

    def throughout(self, conditions: Iterable[Condition], exists: Formula | None = None) -> None:
        """Each must hold between the ends. They are needed if they are those of a body, whose integral `exists`."""
        for condition in conditions:
            condition = condition if exists is not None else self._sufficient(condition)
            node = self.graph.nodes[condition.formula]
            if self.x.at in condition.over or not self.x.varies(condition.formula):
                self._keep(condition)
            elif self.algebra.signs(condition.formula) == TRUE:
                continue
            elif (
                node[0] != "rel"
                or condition.over
                or not self._by_factors(node[1], node[2], condition.kind != "suffices")
            ):
                is_unknown = bool(self.x.unknowns(condition.formula))
                formula = self.algebra.provided([self.contains(self.x.at)], condition.formula)
                written = condition.scope.written(condition.written, self.algebra.case.spelled)
                is_of_body = is_unknown and exists is not None and condition.kind != "suffices"
                written = exists if is_of_body and exists is not None else self._everywhere(written)
                over, must = condition.over | {self.x.at}, condition.must_follow or not is_unknown
                self.conditions.append(Condition(formula, written, Scope(), None, condition.kind, over, must))

    def _everywhere(self, written: Formula) -> Formula:
        first, last = (self.x.shown(self.written(end)) for end in self.ends)
        bounds = (Relation(first, "<", self.x.name), Relation(self.x.name, "<", last))
        kept = tuple(bound for bound, end in zip(bounds, self.ends, strict=True) if not end.infinite)
        return Logic("implies", (Logic("and", kept), written)) if kept else written

    def _sufficient(self, condition: Condition) -> Condition:
        written = self.x.shown(condition.scope.written(condition.written, self.algebra.case.spelled))
        return replace(condition, written=written, scope=Scope(), kind="suffices")

    def _keep(self, condition: Condition) -> None:
        node = self.graph.nodes[condition.formula]
        if condition.kind != "suffices" or condition.over or node[0] != "rel" or node[2] not in _OPERATORS:
            self.conditions.append(condition)
        elif self.algebra.signs(self.graph.node("rel", self.x.normal(node[1]), node[2])) == FALSE:
            raise Fails
        elif self.graph.nodes[node[1]][0] == "var":
            self.conditions += [condition] * (self.algebra.signs(condition.formula) != TRUE)
        else:
            self.require(node[1], _OPERATORS[node[2]])

    def _by_factors(self, root: int, signs: int, needed: bool) -> bool:
        """An author may integrate across a point where a quotient is 0/0, so no assumption asserts that it has none."""
        algebra, x, needed = self.algebra, self.x, needed and signs != NONZERO
        scale, powers = x.polynomials.factored(root)
        curved = [(at, k) for at, k in powers if x.varies(at) and not algebra.signs.among(at, POSITIVE)]
        lines = {at: line for at, _ in curved if (line := x.line(at))}
        is_exact = not signs & ZERO or (signs == NONNEGATIVE and all(k % 2 for _, k in curved) and len(curved) < 2)
        if len(lines) < len(curved) or not is_exact or (signs & ZERO and not self._is_plain(scale, powers, lines)):
            return False

        def value(at: int, point: int) -> int:
            return algebra.plus(algebra.times(lines[at][0], point), lines[at][1])

        for at, (slope, _) in lines.items():
            if self.first.infinite and self.last.infinite:
                self.require(slope, "=", needed)
                continue
            sides = (
                algebra.times(slope, self.graph.const(e.infinite)) if e.infinite else value(at, e.at) for e in self.ends
            )
            self.require(algebra.times(*sides), ">=", needed)
        kept = [
            (value(at, self.middle) if at in lines else at, k) for at, k in powers if at in lines or not x.varies(at)
        ]
        parts = (self.graph.pow(at, 2 - k % 2 if signs != NONZERO else 1) for at, k in kept)
        self.require(algebra.times(self.graph.const(scale), *parts), _OPERATORS[signs], needed)
        return True

    def _is_plain(self, scale: Fraction, powers: Iterable[tuple[int, int]], lines: dict[int, tuple[int, int]]) -> bool:
        """Whether no steady factor can be 0, and so let a weak inequality hold across a root."""
        return bool(scale) and all(at in lines or self.algebra.signs.among(at, NONZERO) for at, _ in powers)

    def at(self, written: Term, end: End) -> int:
        """A term with handles at a finite end, where it must be defined."""
        value, conditions = self.x.lowered(substitute(written, {self.x.name: self.x.handle(end.at)}))
        for condition in conditions:
            self._keep(self._sufficient(condition))
        return value

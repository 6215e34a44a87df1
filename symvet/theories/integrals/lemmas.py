"""Integrals, brackets, and the two functions that are integrals themselves: erf and arctan.

integration.py works an integral out. Here it is set up, given its atoms, and bounded by its body: somewhere in the
range, the body is at most its mean, and somewhere at least that.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from symvet.document.binding import fresh, substitute
from symvet.document.formulas import Relation
from symvet.document.measures import LIMITLESS, finite
from symvet.document.terms import INFINITY, Apply, Bind, Neg, Opaque, Term, Var, infinite
from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.lower.algebra import Applied
from symvet.lower.limits import MAX_PAIRS
from symvet.lower.lowered import OutOfScope
from symvet.lower.scopes import Condition, Scope
from symvet.lower.theory import Fact, Theories, Theory
from symvet.lower.translation import Terms
from symvet.theories.integrals import growth, order
from symvet.theories.integrals.integration import ANTIDERIVATIVE, LINEARITY, SUBSTITUTION, TABLE, Integration
from symvet.theories.integrals.interval import End, Fails, Interval
from symvet.theories.integrals.variable import KNOWN, Template, Variable, X

MEAN_VALUE = "bounds on an integral"
FUBINI = "order of integration"
SIGMOIDS = "erf and arctan"

_MOST_COMPARED = 3


class Lemmas(Theory):
    """`depth` counts the integrals whose bodies are being lowered."""

    RULES = (LINEARITY, ANTIDERIVATIVE, TABLE, SUBSTITUTION, FUBINI, MEAN_VALUE, SIGMOIDS)
    COSTLY = (MEAN_VALUE,)

    def __init__(self, theories: Theories) -> None:
        super().__init__(theories)
        self.depth = 0
        self._variables: dict[int, Variable] = {}
        self._functions: dict[tuple[str, Term, tuple[int, ...]], Opaque] = {}

    # Integrals and brackets

    def bound(self, terms: Terms, big: Bind, scope: Scope) -> int:
        interval = self._interval(terms, big, scope)
        written = scope.written(big, self.algebra.case.spelled)
        if interval.first.infinite and interval.first == interval.last:
            raise OutOfScope(f"both ends of {written} are the same infinity")
        try:
            if big.operation == "between":
                return self._bracket(interval, big, scope, written)
            body, conditions = self._body(interval.x, big, scope)
            interval.throughout(conditions, finite(written))
        except Fails:
            raise OutOfScope(f"{written} is undefined within its range, or has no limit at an end") from None
        if (swapped := order.swapped(big)) is not None:
            self.algebra.use(FUBINI)
            self.converge(interval, body, "suffices", order.absolute(written))
            return terms.value(swapped, scope)
        integration = Integration(self, interval)
        found = integration.whole(body)
        if integration.is_open:
            self.converge(interval, body, "exists", written)
        return found

    def _interval(self, terms: Terms, big: Bind, scope: Scope) -> Interval:
        x = self._variable(terms, self.depth + 1)
        ends = [scope.opened(end) for end in (big.first, big.last)]
        return Interval(x, *(End(0, infinite(e)) if infinite(e) else End(x.normal(terms.value(e, s))) for e, s in ends))

    def _variable(self, terms: Terms, depth: int) -> Variable:
        if depth not in self._variables:
            self._variables[depth] = Variable(terms, depth)
        return self._variables[depth]

    def _body(self, x: Variable, big: Bind, scope: Scope) -> tuple[int, list[Condition]]:
        conditions, mark = x.terms.conditions, len(x.terms.conditions)
        self.depth += 1
        try:
            return x.terms.value(big.body, scope.given(big.indices[0], x.name)), conditions[mark:]
        finally:
            self.depth -= 1
            del conditions[mark:]

    def _bracket(self, interval: Interval, big: Bind, scope: Scope, written: Bind) -> int:
        """At each end, the value of the body. If it has none there, its limit from within the range."""
        terms, values = interval.x.terms, []
        for end, place in zip(interval.ends, (big.first, big.last), strict=True):
            with interval.attempt():
                if end.infinite:
                    raise Fails
                mark = len(terms.conditions)
                value = terms.value(big.body, scope.given(big.indices[0], place))
                conditions, terms.conditions[mark:] = terms.conditions[mark:], []
                interval.throughout(conditions)
                values.append(value)
                continue
            body, conditions = self._body(interval.x, big, scope)
            interval.throughout(conditions)
            unknown = partial(self.unknown_limit, interval) if interval.x.unknowns(body) else None
            if unknown:
                self.converge(interval, body, "exists", written)
            values.append(growth.limit(interval, body, end, unknown))
            self.algebra.use(ANTIDERIVATIVE)
        return self.algebra.minus(values[1], values[0])

    def nearby(self, terms: Terms, derivative: Bind, slope: Term, scope: Scope) -> None:
        """Leibniz's rule needs the integrals to converge alike around the point, where no part may vanish by chance.

        So they are taken at an unknown that is only known to equal the point. That adds its conditions to the step's.
        """
        near, point = self._variable(terms, -len(self._variables)), scope.opened(derivative.first)[0]
        inner = scope.given(derivative.indices[0], near.name)
        parts = set(inner.contents(derivative.body))
        is_free = isinstance(point, Var) and point.kind == "real" and point not in parts
        if is_free or any(isinstance(part, Opaque) for part in parts):
            return
        at, mark = terms.value(derivative.first, scope), len(terms.conditions)
        if self.depth or self.algebra.free(at):
            raise OutOfScope(f"cannot work out {derivative} under another operator")
        self.algebra.facts[near.at] = [(ANTIDERIVATIVE, self.graph.compare(near.at, "=", at))]
        terms.value(derivative.body + slope, inner)
        shown, spell = {near.name: self.algebra.spelled(at)}, self.algebra.case.spelled
        terms.conditions[mark:] = [
            replace(
                own, written=substitute(own.scope.written(own.written, spell), shown), scope=Scope(), kind="suffices"
            )
            for own in terms.conditions[mark:]
        ]

    # Atoms

    def _atom(self, operation: str, x: Variable, root: int, ends: tuple[End, End], is_sign: bool = False) -> int:
        """An unknown function of the finite ends and of the steady parts of `root`. It is shown as that `operation`."""
        template = x.template(root)
        key = operation + "?" * is_sign, template.body, tuple(end.infinite for end in ends)
        latex = r"\int f" if x.unknowns(root) else KNOWN
        function = self._functions.setdefault(key, Opaque(latex, (), len(self._functions) + 1))

        def meaning(*written: Term) -> Term:
            big = _shown(operation, template, ends, written)
            return Apply("sign", (LIMITLESS - abs(big),)) if is_sign else big

        def make(*arguments: int) -> int:
            arguments = tuple(at if self.algebra.signs.doubts(at) else x.normal(at) for at in arguments)
            return self._variable_for(Applied(function, arguments, make), meaning)

        return make(*(end.at for end in ends if not end.infinite), *template.arguments)

    def _variable_for(self, record: Applied, meaning: Callable[..., Term]) -> int:
        key = record.function, *record.arguments
        if key not in self.algebra.variables:
            self.algebra.atom(key, record.arguments, meaning, record)
        return self.algebra.variables[key]

    def primitive(self, x: Variable, root: int, end: End) -> int:
        origin = End(self.algebra.zero)
        return origin.at if end == origin else self._atom("integral", x, root, (origin, end))

    def unknown_limit(self, interval: Interval, root: int, end: End) -> int:
        if not end.infinite:
            raise Fails
        return self._atom("limit", interval.x, root, (end, end))

    def converge(
        self, interval: Interval, root: int, kind: Literal["exists", "suffices"], written: Bind | None = None
    ) -> None:
        """Requires that an integral or a bracket exist. That may be granted only if it has an unknown function."""
        x, operation = interval.x, "integral" if written is None else written.operation + kind
        at = self._atom(operation, x, x.normal(root), interval.ends, is_sign=True)
        if written is None:
            template = x.template(root)
            nodes = (*(end.at for end in interval.ends if not end.infinite), *template.arguments)
            written = _shown("integral", template, interval.ends, tuple(map(self.algebra.spelled, nodes)))
        formula, must_follow = self.graph.node("rel", at, POSITIVE), not x.unknowns(x.normal(root))
        interval.conditions.append(Condition(formula, finite(written), Scope(), kind=kind, must_follow=must_follow))

    def relate(self, unknown: int, value: int, guards: list[Condition]) -> None:
        """Wherever one of the atoms of `unknown` stands, it equals `value` under the guards."""
        algebra = self.algebra
        fact = (
            ANTIDERIVATIVE,
            algebra.provided((guard.formula for guard in guards), self.graph.compare(unknown, "=", value)),
        )
        for at in self.graph.below(unknown):
            if self.graph.nodes[at][0] == "var" and fact not in algebra.facts.setdefault(at, []):
                algebra.facts[at].append(fact)

    # Bounds

    def bounds(self, terms: Terms, relation: Relation, scope: Scope) -> Iterator[Fact]:
        """The mean value of each integral in an inequality, and of the difference of each two over one range."""
        found = list(itertools.islice(order.outermost(relation, scope), _MOST_COMPARED))
        mark = len(terms.conditions)
        for group in (*itertools.combinations(found, 1), *itertools.combinations(found, 2)):
            intervals = [self._interval(terms, *own) for own in group]
            if len({interval.ends for interval in intervals}) == 1:
                yield from self._mean_value(intervals[0], group)
        del terms.conditions[mark:]

    def _mean_value(self, interval: Interval, group: tuple[tuple[Bind, Scope], ...]) -> Iterator[Fact]:
        algebra, graph, terms = self.algebra, self.graph, interval.x.terms
        mark = len(terms.conditions)
        values = [terms.value(*own) for own in group]
        conditions = terms.conditions[mark:]
        is_closed = not any(
            isinstance(getattr(algebra.records.get(at), "function", ""), Opaque) for at in algebra.reach(values)
        )
        if is_closed or any(c.over and (c.kind == "suffices" or len(c.over) > 1) for c in conditions):
            return
        if any(algebra.free(c.formula) for c in conditions if not c.over):
            return
        guards = [c.formula for c in conditions if not c.over] + [graph.node("rel", interval.length, NONZERO)]
        for side in ("<=", ">="):
            witness = self._variable(terms, -len(self._variables))
            bodies = [self._body(witness, *own) for own in group]
            if any(c.over for _, own in bodies for c in own):
                return
            weight = interval.length if interval.is_finite else algebra.times(interval.length, self._weight(terms))
            body, value = (algebra.minus(own[0], algebra.plus(*own[1:])) for own in ([at for at, _ in bodies], values))
            bound = algebra.provided(
                [c.formula for _, own in bodies for c in own], graph.compare(graph.mul(weight, body), side, value)
            )
            yield MEAN_VALUE, algebra.provided(guards, graph.node("and", interval.contains(witness.at), bound))

    def _weight(self, terms: Terms) -> int:
        at = self._variable(terms, -len(self._variables)).at
        self.algebra.declare(at, POSITIVE, MEAN_VALUE)
        return at

    # erf and arctan, which are odd, increasing and bounded

    def applied(self, function: str, *arguments: int) -> int:
        if function == "infinity":
            raise OutOfScope("infinity is not a number")
        algebra, graph = self.algebra, self.graph
        scale, powers = self.ranges.polynomials.factored(*arguments)
        at = algebra.times(graph.const(abs(scale)), algebra.monomial(powers))
        if at == algebra.zero:
            return at
        algebra.use(SIGMOIDS)
        is_eighth = function == "arctan" and at == algebra.one
        found = graph.div(self.supremum(function), graph.const(2)) if is_eighth else self._sigmoid(function, at)
        return found if scale > 0 else graph.node("neg", found)

    def _sigmoid(self, function: str, argument: int) -> int:
        def again(other: int) -> int:
            """After a substitution, nothing is cancelled that may be zero."""
            return self._sigmoid(function, other) if self.algebra.signs.doubts(other) else self.applied(function, other)

        graph, bound = self.graph, self.supremum(function)
        below, above = (
            (lambda at: graph.compare(at, "<", bound)),
            (lambda at: graph.compare(graph.node("neg", at), "<", bound)),
        )
        return self.atom(
            Applied(function, (argument,), again), self.algebra.signs(argument), SIGMOIDS, None, below, above
        )

    def supremum(self, function: str) -> int:
        if function == "erf":
            return self.algebra.one
        return self.graph.div(self.theories.behind("pi").applied("pi"), self.graph.const(2))

    def facts(self, present: set[int]) -> Iterator[Fact]:
        algebra, graph = self.algebra, self.graph
        for function in ("erf", "arctan"):
            records = ((at, algebra.records.get(at)) for at in sorted(present))
            values = [(r.arguments[0], at) for at, r in records if isinstance(r, Applied) and r.function == function]
            pairs = itertools.islice(itertools.combinations(values, 2), MAX_PAIRS)
            gaps = [
                [graph.node(kind, *own) for own in zip(*pair, strict=True)] for pair in pairs for kind in ("sub", "add")
            ]
            for argument, value in (*values, *gaps):
                for sign in (NEGATIVE, ZERO, POSITIVE):
                    if algebra.signs(argument) & sign:
                        yield (
                            SIGMOIDS,
                            algebra.provided([graph.node("rel", argument, sign)], graph.node("rel", value, sign)),
                        )


def _shown(operation: str, template: Template, ends: tuple[End, End], written: tuple[Term, ...]) -> Bind:
    """`written` has the finite ends, and then the template's arguments."""
    supply, name = iter(written), fresh(Var("t"), *written)
    first, last = (
        next(supply) if not end.infinite else INFINITY if end.infinite > 0 else Neg(INFINITY) for end in ends
    )
    body = substitute(template.body, dict(zip(template.parameters, supply, strict=True)) | {X: name})
    return Bind(
        next(own for own in ("integral", "between", "limit") if operation.startswith(own)), (name,), first, last, body
    )

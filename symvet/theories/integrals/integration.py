"""One integral as real arithmetic, a monomial at a time. This is trusted.

The integral over a range extends to a linear map on all functions, so a body may be split even into parts that diverge.
What is not worked out is P(last) - P(first), for an unknown function P of the monomial: that is all there is to
splitting and reversing a range. Every other rule is used of a monomial only under conditions that make it converge.
Beside an unknown function, where the whole is taken to exist, the limit at infinity is extended in the same way.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symvet.document.binding import depends, fresh, substitute
from symvet.document.measures import POINTS
from symvet.document.terms import Apply, Bind, Div, Term, Var, term
from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONPOSITIVE, PIECEWISE
from symvet.lower.algebra import Aggregate
from symvet.lower.lowered import OutOfScope
from symvet.lower.polynomials import Monomial
from symvet.lower.positions import Generic, Position
from symvet.lower.scopes import Condition, Scope
from symvet.theories.derivatives.rules import NoRule, differentiate
from symvet.theories.integrals import growth, propose, table
from symvet.theories.integrals.growth import Shape
from symvet.theories.integrals.interval import End, Fails, Interval
from symvet.theories.integrals.variable import X

if TYPE_CHECKING:
    from symvet.theories.integrals.lemmas import Lemmas

LINEARITY = "linearity of integrals"
ANTIDERIVATIVE = "antiderivative"
TABLE = "table of integrals"
SUBSTITUTION = "change of variable"

_MOST_STEPS = 200
_MOST_PIECES = 16


class Integration:
    """`is_open` says that some monomial was not shown to converge."""

    def __init__(self, lemmas: Lemmas, interval: Interval, steps: list[int] | None = None) -> None:
        self.lemmas, self.interval, self.x = lemmas, interval, interval.x
        self.algebra, self.graph, self.conditions = interval.algebra, interval.graph, interval.conditions
        self.is_open = self._has_unknowns = False
        self._steps = steps or [_MOST_STEPS]
        self._done: dict[Monomial, tuple[int, list[Condition]]] = {}

    def whole(self, body: int) -> int:
        """Parts that diverge may cancel, so a body that is left open is also tried in one piece."""
        self.algebra.use(LINEARITY)
        mark, self._has_unknowns = len(self.conditions), bool(self.x.unknowns(body))
        found = self._by_pieces(body)
        self.is_open |= self._has_unknowns
        if self.is_open and not self.x.unknowns(body) and len(self.x.monomials(body)) > 1:
            before = len(self.conditions)
            if (closed := self._guessed(body, propose.asked(self.x, self.x.normal(body), None))) is not None:
                del self.conditions[mark:before]
                self.is_open, found = False, closed
        return found

    # Pieces

    def _by_pieces(self, body: int) -> int:
        """The range is cut where the linear argument of an absolute value, a sign or an extreme is 0."""
        x, algebra, graph, interval = self.x, self.algebra, self.graph, self.interval
        if algebra.signs(interval.length) == NEGATIVE:
            turned = Integration(self.lemmas, Interval(x, interval.last, interval.first), self._steps)
            found, self.is_open = turned._by_pieces(body), turned.is_open
            return algebra.minus(algebra.zero, found)
        for at in x.within(body):
            node = graph.nodes[at]
            if node[0] not in PIECEWISE or at not in algebra.reach((body,)) or self._steps[0] < _MOST_PIECES:
                continue
            gap = node[1] if len(node) == 2 else algebra.minus(*node[1:])
            if (line := x.line(gap)) is None:
                continue
            with interval.attempt():
                interval.require(line[0], "!=")
                interval.require(interval.length, ">=")
                self._steps[0] -= _MOST_STEPS // _MOST_PIECES
                cut = End(self._clamped(x.normal(graph.div(line[1], graph.node("neg", line[0])))))
                parts = []
                for ends, side in (((interval.first, cut), -1), ((cut, interval.last), 1)):
                    piece = Interval(x, *map(replace, ends))
                    if piece.length != algebra.zero:
                        sign = interval.sign(algebra.times(graph.const(side), line[0]))
                        inner = Integration(self.lemmas, piece, self._steps)
                        parts.append(inner._by_pieces(self._straightened(body, at, gap, sign)))
                        self.is_open |= inner.is_open
                return algebra.plus(*parts)
        return self._linear(body)

    def _clamped(self, at: int) -> int:
        for end, kind, signs in zip(self.interval.ends, ("max", "min"), (NONNEGATIVE, NONPOSITIVE), strict=True):
            gap = None if end.infinite else self.x.normal(self.algebra.minus(at, end.at))
            if gap is not None and not self.algebra.signs.among(gap, signs):
                is_beyond = self.algebra.signs.among(gap, NONNEGATIVE + NONPOSITIVE - signs)
                at = end.at if is_beyond else self.graph.node(kind, at, end.at)
        return at

    def _straightened(self, body: int, at: int, gap: int, sign: int) -> int:
        """`body` where `gap` has the `sign`, with no node `at`, and with the constants that come of that worked out."""
        algebra, graph, node, ranges = self.algebra, self.graph, self.graph.nodes[at], self.x.terms.ranges
        size = algebra.times(sign, gap)
        if node[0] in ("min", "max"):
            size = graph.div(
                graph.node("add" if node[0] == "max" else "sub", graph.add(*node[1:]), size), graph.const(2)
            )
        body = ranges.substituted(body, {}, {at: sign if node[0] == "sign" else size})
        found = ((own, algebra.exact(own)) for own in algebra.reach((body,)) if graph.nodes[own][0] in PIECEWISE)
        constants = {own: graph.const(value) for own, value in found if isinstance(value, int)}
        body = ranges.substituted(body, {}, constants) if constants else body
        return self.x.lowered(written)[0] if growth.is_spelled(written := self.x.spelled(body)) else body

    # Monomials

    def _linear(self, body: int) -> int:
        parts = self.x.monomials(body).items()
        return self.algebra.plus(*(self.algebra.times(scale, self._monomial(own)) for own, scale in parts))

    def _monomial(self, monomial: Monomial) -> int:
        if monomial not in self._done:
            self._steps[0] -= 1
            if self._steps[0] < 0:
                raise OutOfScope("an integral has too many parts")
            mark = len(self.conditions)
            self._done[monomial] = self._worked_out(monomial), self.conditions[mark:]
        self.conditions += self._done[monomial][1]
        return self._done[monomial][0]

    def _worked_out(self, monomial: Monomial) -> int:
        interval, root = self.interval, self.algebra.monomial(monomial)
        if (found := self._termwise(monomial)) is not None:
            return found
        start, converges = len(self.conditions), False
        with interval.attempt():
            growth.converges(interval, monomial)
            converges = True
        mark = len(self.conditions)
        found = self._closed(monomial) if growth.is_spelled(self.x.spelled(root)) else None
        unknown = self.algebra.minus(*(self.lemmas.primitive(self.x, root, end) for end in reversed(interval.ends)))
        if found is None:
            self.is_open |= not converges
            self._complete(monomial)
            return unknown
        own = self.conditions[start:]
        if converges and not any(condition.over for condition in own):
            # On a finite range, what only the closed form needs is no condition of the step.
            self.lemmas.relate(unknown, found, own)
            if interval.is_finite and not self.lemmas.depth and set(own) - set(self.conditions[start:mark]):
                del self.conditions[mark:]
                return unknown
        return found

    def _complete(self, monomial: Monomial) -> None:
        """A part of the half line is the whole less another part, and the table may have the whole."""
        if self.interval.last.infinite > 0 and not self.x.unknowns(root := self.algebra.monomial(monomial)):
            whole, mark = Interval(self.x, End(self.algebra.zero), End(infinite=1)), len(self.conditions)
            with whole.attempt():
                found = table.looked_up(whole, Shape.of(self.x, monomial))
                self.lemmas.relate(self.lemmas.primitive(self.x, root, whole.last), found, self.conditions[mark:])
            del self.conditions[mark:]

    def _termwise(self, monomial: Monomial) -> int | None:
        """The integral of a finite sum is the sum of the integrals."""
        algebra = self.algebra
        for at, k in monomial:
            record = algebra.records.get(at)
            is_finite = isinstance(record, Aggregate) and not depends(algebra.case.spelled(record.index.last), POINTS)
            if k == 1 and isinstance(record, Aggregate) and record.operation == "sum" and is_finite:
                return self._summed(record, algebra.monomial(pair for pair in monomial if pair[0] != at))
        return None

    def _summed(self, total: Aggregate, factor: int) -> int:
        ranges, index, name = self.x.terms.ranges, total.index, Var(total.index.name, "index")

        def member(scope: Scope, generic: Generic | None) -> int:
            position: Position = scope.meaning(name)  # type: ignore[assignment]
            inner = Integration(self.lemmas, self.interval, self._steps)
            found = inner._linear(self.algebra.times(factor, ranges.substituted(total.body, {index: position})))
            self.is_open |= inner.is_open
            return ranges.closed("sum", generic, found)

        depth = len(ranges.active)
        ranges.active += (own for own in self.algebra.free(factor) if own not in ranges.active)
        try:
            return self.algebra.plus(*self.x.terms.each(name, index.first, index.last, Scope(), member))
        finally:
            del ranges.active[depth:]

    def _closed(self, monomial: Monomial) -> int | None:
        interval, root, shape = self.interval, self.algebra.monomial(monomial), Shape.of(self.x, monomial)
        with interval.attempt():
            found = table.looked_up(interval, shape)
            self.algebra.use(TABLE)
            return found
        if (guessed := self._guessed(root, propose.antiderivatives(shape, monomial))) is not None:
            return guessed
        for inner, inverse in propose.substitutions(
            shape, monomial, None if interval.first.infinite else interval.first.at
        ):
            with interval.attempt():
                return self._substituted(root, inner, inverse)
        return self._guessed(root, propose.asked(self.x, root, shape))

    def _guessed(self, root: int, guesses: Iterable[tuple[Term, bool]]) -> int | None:
        for guess, is_whole in guesses:
            with self.interval.attempt():
                return self._by_antiderivative(root, guess, is_whole)
        return None

    def _by_antiderivative(self, root: int, guess: Term, is_whole: bool) -> int:
        """If F and F' are defined inside, and F has limits at the ends, f integrates to [F] and what f - F' does."""
        x, interval = self.x, self.interval
        (value, of_value), (slope, of_slope) = x.lowered(guess), x.lowered(self._slope(guess))
        rest = x.normal(self.algebra.minus(root, slope))
        if is_whole and rest != self.algebra.zero and not self._vanishes(rest):
            raise Fails
        interval.throughout((*of_value, *of_slope))
        if x.unknowns(value):
            self.lemmas.converge(interval, slope, "suffices")
        unknown = partial(self.lemmas.unknown_limit, interval) if self._has_unknowns or x.unknowns(value) else None
        first, last = (growth.limit(interval, value, end, unknown) for end in interval.ends)
        self.algebra.use(ANTIDERIVATIVE)
        return self.algebra.plus(self.algebra.minus(last, first), self._linear(self.algebra.zero if is_whole else rest))

    def _slope(self, written: Term) -> Term:
        try:
            return differentiate(written, self.x.name)
        except NoRule:
            raise Fails from None

    def _vanishes(self, root: int) -> bool:
        """Whether a node is 0 once each root's power is its argument, and each sine's square is 1 less its cosine's."""
        x, algebra, graph = self.x, self.algebra, self.graph
        laws: dict[int, tuple[int, int]] = {}
        for at in algebra.reach((root,)):
            record = algebra.records.get(at)
            match getattr(record, "function", None), getattr(record, "arguments", ()):
                case "root", (argument, degree):
                    laws[at] = graph.nodes[degree][1], argument
                case "sin", (angle,):
                    cos = x.terms.theories.behind("cos").applied("cos", angle)
                    laws[at] = 2, graph.sub(algebra.one, graph.pow(cos, 2))

        def reduced(at: int, k: int) -> int:
            degree, power = laws.get(at, (1, at))
            return algebra.monomial([(power, k // degree), (at, k % degree)])

        for factor, power in x.polynomials.factored(root)[1] if laws else ():
            terms = x.polynomials.terms(factor) if power > 0 else [((), 1)]
            total = algebra.plus(
                *(algebra.times(graph.const(c), *(reduced(*pair) for pair in own)) for own, c in terms)
            )
            if x.normal(total) == algebra.zero:
                return True
        return False

    def _substituted(self, root: int, inner: int, inverse: Term | None) -> int:
        """If g' is defined and not 0 inside, the integral of h(g(x)) g'(x) is that of h between the limits of g."""
        x, interval, algebra = self.x, self.interval, self.algebra
        written = x.spelled(inner)
        slope, conditions = x.lowered(self._slope(written))
        interval.throughout((*x.lowered(written)[1], *conditions, *x.lowered(Div(term(1), x.spelled(slope)))[1]))
        if inverse is None:
            body = x.spelled(x.normal(self.graph.div(root, slope)), inner)
        else:
            body = substitute(Div(x.spelled(root), x.spelled(slope)), {x.name: inverse})
            if x.line(inner):  # a condition shows it, so it is tidied
                body = x.spelled(x.normal(x.lowered(substitute(body, {X: x.name}))[0]), x.at)
            back, conditions = x.lowered(substitute(inverse, {X: written}))
            interval.throughout(conditions)
            if self.graph.nodes[back] == ("abs", x.at):
                interval.throughout(x.lowered(Apply("log", (x.name,)))[1])
            elif x.normal(algebra.minus(back, x.at)) != algebra.zero:
                raise Fails
        if depends(body, x.name):
            raise Fails
        ends, turn = [], algebra.one
        if (line := x.line(inner)) and interval.first.infinite and interval.last.infinite:
            ends, turn = list(interval.ends), interval.sign(line[0])
        for end in () if ends else interval.ends:
            ends.append(self._image(inner, end))
        name = fresh(Var("u"), x.shown(body), *(x.shown(interval.written(end)) for end in ends))
        first, last = map(interval.written, ends)
        try:
            found, conditions = x.lowered(Bind("integral", (name,), first, last, substitute(body, {X: name})))
        except OutOfScope:
            raise Fails from None
        interval.throughout(conditions)
        algebra.use(SUBSTITUTION)
        return algebra.times(turn, found)

    def _image(self, inner: int, end: End) -> End:
        interval = self.interval
        with interval.attempt():
            return End(self.x.normal(growth.limit(interval, inner, end)))
        sign = self.x.normal(growth.escape(interval, inner, end))
        is_up = self.x.polynomials.factored(sign)[0] > 0
        interval.require(sign, ">" if is_up else "<")
        return End(infinite=1 if is_up else -1)

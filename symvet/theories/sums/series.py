"""Series, and the closed forms of finite sums. This is trusted.

A series that the table has is its closed form. Any other is linear in atoms, one for each monomial of its term: the
sum of a series extends to a linear map on all sequences, so the monomials need not converge.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from symvet.document.binding import depends
from symvet.document.terms import INFINITY, Apply, Bind, Div, Element, Opaque, Pow, Var, infinite
from symvet.document.tree import Node
from symvet.kernel.graph import ANY, NONZERO, TRUE
from symvet.lower import guards
from symvet.lower.algebra import Aggregate, summed_signs
from symvet.lower.guards import Branch, Unknown
from symvet.lower.limits import MAX_INDEX
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Generic, Position
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theories, Theory
from symvet.lower.translation import Terms
from symvet.theories.sums import table
from symvet.theories.sums.hypergeometric import Parts

CLOSED_FORMS = "closed forms of sums"
SERIES = "linearity of series"

_SHIFTS = 3


class _Written(NamedTuple):
    """A series with the node `value`. `terms` are its first few, and `tails` its term at j, j + 1, ...

    It converges where `needs` hold.
    """

    value: int
    terms: tuple[int, ...]
    tails: tuple[int, ...]
    needs: tuple[int, ...]


class Lemmas(Theory):
    RULES = (CLOSED_FORMS, SERIES)

    def __init__(self, theories: Theories) -> None:
        super().__init__(theories)
        self._open: dict[_Written, None] = {}

    def relate(self, terms: Terms, big: Bind, scope: Scope, first: Position, last: Position, total: int) -> None:
        """Supplies the closed form of a finite sum, whose node is `total`, as a fact about its atoms."""
        algebra = self.algebra
        if isinstance(last - first, int) or not algebra.case.holds(last - first + 1) or not _may_close(big, scope):
            return

        def work(branch: Branch) -> int:
            parts = Parts(branch, big, scope)
            if all(part.is_plain for part in parts.found):
                raise Unknown
            return table.closed(_defined(parts, first), first, last)

        with suppress(Unknown):
            for leaf in guards.leaves(terms, work):
                self._supply(total, guards.fact(terms, leaf, total), CLOSED_FORMS)

    def _supply(self, total: int, fact: int, rule: str) -> None:
        algebra = self.algebra
        for at in algebra.reach((total,)):
            record = algebra.records.get(at)
            is_sum = isinstance(record, Aggregate) and record.operation == "sum"
            if is_sum or (record is None and isinstance(algebra.terms.get(at), Bind)):
                algebra.facts[at] = list(dict.fromkeys((*algebra.facts.get(at, ()), (rule, fact))))

    def series(self, terms: Terms, big: Bind, scope: Scope) -> int:
        if big.operation != "sum" or big.indices[1:] or big.where is not None or infinite(big.first):
            raise OutOfScope(f"cannot work out {big}: only a sum over one index from a first value may be endless")
        if infinite(big.last) < 0:
            return self.algebra.zero
        first = terms.position(big.first, scope)
        terms.value(big.body, scope.at(big.indices[0], first))

        def parts(branch: Branch) -> Parts:
            if (found := Parts(branch, big, scope)).is_fragile:
                raise Unknown
            return _defined(found, first)

        def closed(branch: Branch) -> int:
            return table.closed(parts(branch), first, None)

        with suppress(Unknown):
            value = guards.guarded(terms, big, scope, CLOSED_FORMS, closed)
            if not scope.bound:
                total = self._linear(self._term(terms, big, scope, self._index.at + first)[0])
                for leaf in guards.leaves(terms, closed):
                    self._supply(total, guards.fact(terms, leaf, total), CLOSED_FORMS)
            return value
        if scope.bound:
            raise OutOfScope(f"cannot work out {big} under another operator")
        mark = len(terms.conditions)
        try:
            guards.guarded(terms, big, scope, SERIES, lambda branch: table.converges(parts(branch)))
        except Unknown:
            self._grant(terms, big, scope, first)
        return self._opened(terms, big, scope, first, tuple(need.formula for need in terms.conditions[mark:]))

    @cached_property
    def _index(self) -> Generic:
        """It runs from 0 past every index that can be written, and no obligation has it."""
        return self.ranges.generic(0, MAX_INDEX**2, (), "j")

    def _term(self, terms: Terms, big: Bind, scope: Scope, position: Position) -> tuple[int, list[int]]:
        """The node for a term, and its conditions."""
        mark = len(terms.conditions)
        self.ranges.active.append(self._index)
        try:
            at = terms.value(big.body, scope.at(big.indices[0], position))
            return at, [condition.formula for condition in terms.conditions[mark:]]
        finally:
            self.ranges.active.pop()
            del terms.conditions[mark:]

    def _grant(self, terms: Terms, big: Bind, scope: Scope, first: Position) -> None:
        """That it converges may be granted only if it has an unknown sequence that could make it so."""
        algebra = self.algebra
        for need in self._term(terms, big, scope, self._index.at + first)[1]:
            names = (algebra.terms.get(at) for at in algebra.reach((need,)) if self._index in algebra.free(at))
            if self._index in algebra.free(need) and algebra.signs(need) != TRUE and not any(map(_is_unknown, names)):
                raise OutOfScope(f"{big} may be undefined at some values of its index")
        guards.grant(terms, big, scope, "exists")
        if not any(_is_unknown(node) and depends(node, big.indices[0]) for node in scope.contents(big.body)):
            raise OutOfScope(f"nothing shows that {big} converges")

    def _linear(self, term: int) -> int:
        algebra, index, found = self.algebra, self._index, []
        for monomial, scale in self.ranges.monomials(index, term).items():
            if (key := ("series", monomial)) not in algebra.variables:
                body = algebra.spelled(algebra.monomial(monomial))
                zero = algebra.case.spelled(0)
                algebra.variable(key, Bind("sum", (Var(index.name, "index"),), zero, INFINITY, body))
            found.append(algebra.times(scale, algebra.variables[key]))
        return algebra.plus(*found)

    def _opened(self, terms: Terms, big: Bind, scope: Scope, first: Position, needs: tuple[int, ...]) -> int:
        algebra = self.algebra
        algebra.use(SERIES)
        heads = tuple(self._term(terms, big, scope, first + at)[0] for at in range(_SHIFTS))
        tails = tuple(self._term(terms, big, scope, self._index.at + first + at)[0] for at in range(_SHIFTS))
        written = _Written(self._linear(tails[0]), heads, tails, needs)
        if (signs := summed_signs(algebra.signs(tails[0]), True)) != ANY and not algebra.signs.doubts(tails[0]):
            self._supply(written.value, algebra.provided(needs, self.graph.node("rel", written.value, signs)), SERIES)
        for other in self._open:
            for fact in itertools.chain(self._shifts(written, other), self._shifts(other, written)):
                self._supply(written.value, fact, SERIES)
        self._open[written] = None
        return written.value

    def _shifts(self, whole: _Written, rest: _Written) -> Iterator[int]:
        """One series is its first few terms and a multiple of another."""
        algebra, graph = self.algebra, self.graph
        for count in range(1, _SHIFTS):
            scale, powers = self.ranges.polynomials.factored(graph.div(whole.tails[count], rest.tails[0]))
            ratio = algebra.times(graph.const(scale), algebra.monomial(powers))
            if self._index not in algebra.free(ratio):
                total = algebra.plus(*whole.terms[:count], algebra.times(ratio, rest.value))
                doubts = (graph.node("rel", at, NONZERO) for at in algebra.signs.doubts(total, whole.value))
                yield algebra.provided((*rest.needs, *whole.needs, *doubts), graph.compare(whole.value, "=", total))


def _defined(parts: Parts, first: Position) -> Parts:
    for divisor in parts.divisors:
        parts.branch.require(parts.graph.add(parts.algebra.position(first), divisor), ">", parts.algebra.zero)
    return parts


def _is_unknown(node: Node | None) -> bool:
    return isinstance(node, Element | Opaque)


def _may_close(big: Bind, scope: Scope) -> bool:
    """A polynomial has its closed form already."""
    is_plain = big.operation == "sum" and not big.indices[1:] and big.where is None
    return is_plain and any(isinstance(node, Apply | Pow | Div) for node in scope.contents(big.body))

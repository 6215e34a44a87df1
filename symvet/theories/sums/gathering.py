"""Writes a difference of sums as one sum, over one index or two, and finds the sign of its term.

A product of two sums is a double sum. A part that has no sum is shared out among the terms, equally or by weights that
add up to 1. How the term is found does not matter to soundness: the fact is about the sum of that term, as `Ranges`
takes it, and the kernel must relate that to the difference. Over a square, the sum of t(i, j) is half that of
t(i, j) + t(j, i), which gives the inequalities of Chebyshev and of Cauchy and Schwarz.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, ZERO
from symvet.kernel.signs import NEGATED
from symvet.lower.algebra import Aggregate, summed_signs
from symvet.lower.knowledge import Knowledge
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Generic

_MOST_PARTS = 16


class Part(NamedTuple):
    """The sum of `term` over `indices`, outermost first."""

    indices: tuple[Generic, ...]
    term: int


class Gathered(NamedTuple):
    """`total` is a sum over `outer` of terms that have `signs`."""

    outer: Generic
    total: int
    signs: int


class Gathering:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.ranges = knowledge.ranges
        self.algebra = knowledge.algebra
        self.graph = knowledge.graph

    def sums(self, difference: int, signs: int) -> Iterator[Gathered]:
        """Sums whose signs would give `difference` one of `signs`."""
        try:
            for factor, wanted in self._doubtful(difference, signs):
                candidates = dict.fromkeys(found for depth in (2, 1) for found in self._candidates(factor, depth))
                if signs != ZERO and factor == self._reduced(difference) and (plain := self._plain(factor)):
                    candidates.pop(plain, None)  # bounds.py has tried it
                yield from next(filter(None, (self._signed(part, wanted) for part in candidates)), ())
        except OutOfScope:
            self.algebra.budget.check()

    def _reduced(self, difference: int) -> int | None:
        """The one factor of `difference` that has sums, if it is not raised to a power."""
        found = [pair for pair in self.ranges.polynomials.factored(difference)[1] if self._has_sums(pair[0])]
        return found[0][0] if len(found) == 1 and found[0][1] == 1 else None

    def _plain(self, factor: int) -> Part | None:
        parts = list(self._opened(factor, (), self.algebra.free(factor), 2))
        return next(self._candidates(factor, 1), None) if all(len(part.indices) < 2 for part in parts) else None

    def _doubtful(self, difference: int, signs: int) -> Iterator[tuple[int, int]]:
        """The factor with sums whose sign is open, if the signs of the others are known, and the sign that it needs."""
        algebra, known = self.algebra, self.knowledge.signs
        scale, powers = self.ranges.polynomials.factored(difference)
        unsigned = [(at, k) for at, k in powers if k % 2 and known(at) & NONZERO == NONZERO and self._has_sums(at)]
        if len(unsigned) != 1:
            return
        others = known(
            algebra.times(self.graph.const(scale), *(at for at, k in powers if k % 2 and at != unsigned[0][0]))
        )
        if signs == ZERO or others & NONZERO != NONZERO:
            yield unsigned[0][0], NEGATED[signs] if others & NEGATIVE else signs

    def _sum_at(self, at: int) -> Aggregate | None:
        record = self.algebra.records.get(at)
        return record if isinstance(record, Aggregate) and record.operation == "sum" else None

    def _has_sums(self, root: int) -> bool:
        return any(map(self._sum_at, self.algebra.reach((root,))))

    def _opened(self, root: int, outer: tuple[Generic, ...], taken: frozenset[Generic], depth: int) -> Iterator[Part]:
        """Parts that add up to `root`, each with as many as `depth` sums moved outside."""
        algebra, ranges = self.algebra, self.ranges
        monomials = ranges.polynomials.linear(root, self._has_sums)
        if len(monomials) > _MOST_PARTS:
            raise OutOfScope("too many sums to gather")
        for monomial, scale in monomials.items():
            first = next(((at, atom) for at, k in monomial if k > 0 and (atom := self._sum_at(at))), None)
            if first is None or len(outer) == depth:
                yield Part(outer, algebra.times(scale, algebra.monomial(monomial)))
                continue
            opened, atom = first
            index = ranges.generic(atom.index.first, atom.index.last, taken.union(outer), atom.index.name)
            rest = algebra.monomial((at, k - (at == opened)) for at, k in monomial)
            body = algebra.times(scale, rest, ranges.substituted(atom.body, {atom.index: index.at}))
            yield from self._opened(body, (*outer, index), taken, depth)

    def _candidates(self, root: int, depth: int) -> Iterator[Part]:
        algebra = self.algebra
        parts = list(self._opened(root, (), algebra.free(root), depth))
        indices = max((part.indices for part in parts), key=len, default=())
        if not indices or not all(set(part.indices) <= set(indices) for part in parts):
            return
        equal = {index: algebra.over(algebra.one, algebra.position(index.length)) for index in indices}
        weights = {index: weight for index in indices if (weight := self._weight(index)) is not None}
        for shares in (equal, equal | weights):
            terms = (
                self._cancelled(algebra.times(part.term, *(shares[i] for i in indices if i not in part.indices)))
                for part in parts
            )
            yield Part(indices, algebra.plus(*terms))

    def _cancelled(self, term: int) -> int:
        if not self.graph.denominators(term):
            return term
        scale, powers = self.ranges.polynomials.factored(term)
        return self.algebra.times(self.graph.const(scale), self.algebra.monomial(powers))

    def _weight(self, index: Generic) -> int | None:
        """The term at `index` of a sum over its range that is assumed to be 1."""
        nodes = self.graph.nodes
        for node in (nodes[hypothesis.formula] for hypothesis in self.knowledge.ground):
            if node[0] == "rel" and node[2] == ZERO and nodes[node[1]][0] == "sub":
                sides = {*nodes[node[1]][1:]} - {self.algebra.one}
                atom = self._sum_at(sides.pop()) if len(sides) == 1 else None
                if atom and (atom.index.first, atom.index.last) == (index.first, index.last):
                    return self.ranges.substituted(atom.body, {atom.index: index.at})
        return None

    def _signed(self, part: Part, signs: int) -> list[Gathered]:
        algebra, ranges = self.algebra, self.ranges
        outer, inner = part.indices[0], part.indices[-1]
        if algebra.signs.doubts(part.term) and not all(map(ranges.is_inhabited, part.indices)):
            return []
        terms = [part.term]
        if outer is not inner and (outer.first, outer.last) == (inner.first, inner.last):
            terms.append(algebra.plus(part.term, ranges.substituted(part.term, {outer: inner.at, inner: outer.at})))
        weak = signs if signs == ZERO else NONPOSITIVE if signs & NEGATIVE else NONNEGATIVE
        for term in terms:
            if self.knowledge.proves(inner, self.graph.node("rel", term, weak)):
                found = signs if self.knowledge.proves(inner, self.graph.node("rel", term, signs)) else weak
                total = ranges.closed("sum", inner, part.term)
                if outer is inner:
                    return [Gathered(outer, total, found)]
                return [
                    Gathered(outer, ranges.closed("sum", outer, total), summed_signs(found, ranges.is_inhabited(inner)))
                ]
        return []

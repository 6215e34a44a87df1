"""Finds the sign of a polynomial, as a form of it in which the sign can be seen.

It factors, and for each factor tries, cheapest first: a known fact, the signs of the monomials, transitivity,
lumping a product of probabilities, homogenising on a simplex, collecting on the variables of which only a sign is
known, eliminating a variable between bounds, completing a square, dividing by a fact, unfolding named subterms, and
taking facts for coordinates.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.kernel.signs import sign_of
from symvet.search.bounds import Bounds
from symvet.search.composition import Composition
from symvet.search.effort import TooBig
from symvet.search.facts import Fact, compose
from symvet.search.frame import Frame, Unproved, definite
from symvet.search.gaps import in_gaps
from symvet.search.layers import entangled, unfolded
from symvet.search.order import difference
from symvet.search.ring import Monomial, Rational, Terms
from symvet.search.simplex import homogenised, simplex_of

_LONG = 6  # terms


class Signs(Composition):
    """`samples` satisfy the facts, so a polynomial that takes both signs on them is not worth trying.

    `width` is how many ways to try on each polynomial.
    """

    def __init__(
        self, frame: Frame, without: int | None = None, width: int = 1, samples: Sequence[Sequence[Rational]] = ()
    ) -> None:
        super().__init__(frame, without)
        self.width, self.samples, self.version = width, samples, frame.version
        self.bounds = Bounds(self)
        self._tried: dict[int, Fact | None] = {}
        self._variables: dict[int, Fact] = {}

    def irreducible(self, at: int, gone: frozenset[int] = frozenset()) -> Fact | None:
        best = self.facts.get(at) or (self.frame.derived.get(at) if at != self.without else None)
        if best and definite(best.signs):
            return best
        if at in self._tried:
            return self._tried[at]
        is_plain = self.without is None and not gone
        if is_plain and self.frame.has_failed(at):
            return best
        self._tried[at] = best
        seen = {sign_of(self.ring.polynomials[at](*sample)) for sample in self.samples}
        self.frame.budget.spend(3 + len(self.samples) * (1 + len(self.ring.terms[at]) // 20))
        if {NEGATIVE, POSITIVE} <= seen:
            return best
        for method in self._methods(at, gone):
            try:
                found = method()
            except (Unproved, TooBig):
                continue
            if found and best and best.signs & ~found.signs and found.signs & ~best.signs:
                self.frame.named(at, best)
                best = self.frame.named(at, found)
            elif found and found.signs != ANY and not (best and not best.signs & ~found.signs):
                best = found
            if best and (definite(best.signs) or (best.signs != NONZERO and ZERO in seen)):
                break
        if best and definite(best.signs) and at != self.without:
            self.frame.derived[at] = best
        elif is_plain and (best is None or best is self.facts.get(at)):
            self.frame.failed[at] = self.version
        self._tried[at] = best
        return best

    def _methods(self, at: int, gone: frozenset[int]) -> Iterator[Callable[[], Fact | None]]:
        yield partial(self.order.sign, at)
        yield partial(self._monomials, at)
        degrees = self.ring.degrees[at]
        if difference(self.ring, at) and all(self.bounds.is_only_unit(variable) for variable in degrees):
            return  # two unrelated probabilities
        if lump := self.bounds.lump(at):
            yield partial(self.bounds.eliminate_lump, at, lump, gone)
            return
        facts = dict.fromkeys(f for v in degrees for f in self.frame.mentions.get(v, ()) if f in self.facts and f != at)
        inside = [f for f in facts if all(degrees.get(v, 0) >= e for v, e in self.ring.degrees[f].items())]
        for other in inside:
            if self.facts[other].signs == ZERO:
                yield partial(self._divided, at, other, gone)
        if self.frame.algebra.named and entangled(self.frame, at):
            yield partial(self._unfolded, at)
            return
        if simplex := simplex_of(self, at, gone):
            yield partial(homogenised, self, at, simplex, gone)
        free = {variable for variable in degrees if self._only_signed(variable)}
        if free and len(free) < len(degrees):
            yield partial(self._collected, at, free, gone)
        if not free or self.width > 1:
            for variable, interval in islice(self.bounds.intervals(at, gone), self.width):
                yield partial(self.bounds.eliminate, at, variable, interval, gone)
        squared = [v for v, e in degrees.items() if e == 2 and (self.width > 1 or not self.bounds.of(v))]
        for variable in squared[: self.width]:
            yield partial(self._square, at, variable, gone)
        for other in [f for f in inside if len(self.ring.terms[f]) > 1 and self.facts[f].signs != ZERO][
            : self.width - 1
        ]:
            yield partial(self._divided, at, other, gone)
        if self.frame.algebra.named:
            yield partial(self._unfolded, at)
        elif at == self.without:
            yield partial(in_gaps, self, at)

    def variable(self, variable: int) -> Fact:
        """The sign of one variable, from its own bounds."""
        if variable not in self._variables:
            at = self.ring.variable(variable)
            found = self._variables[variable] = self.facts.get(at) or Fact(self.ring.unknowns[variable], ANY)
            if not definite(found.signs):
                for bound in self.bounds.of(variable):
                    if not bound.others:
                        end = self.ring.term(-bound.offset)
                        shifted = compose(self.graph, self.graph.add(bound.gap.node, end), bound.gap)
                        if shifted.signs != ANY:
                            self.frame.named(at, found)
                            found = self._variables[variable] = self.frame.named(at, shifted)
        return self._variables[variable]

    def _only_signed(self, variable: int) -> bool:
        facts = self.facts
        mentions = [at for at in self.frame.mentions.get(variable, ()) if at in facts and facts[at].signs != NONZERO]
        if self.without is None:  # a long product is a poor bound, and is kept for the attack on a fact
            ring = self.ring
            mentions = [at for at in mentions if len(ring.terms[at]) < _LONG or ring.polynomials[at].total_degree() < 2]
        return mentions == [self.ring.variable(variable)]

    def _collected(self, at: int, free: set[int], gone: frozenset[int]) -> Fact | None:
        groups: dict[Monomial, Terms] = {}
        for monomial, coefficient in self.ring.terms[at]:
            rest = tuple(pair for pair in monomial if pair[0] not in free)
            groups.setdefault(tuple(pair for pair in monomial if pair[0] in free), []).append((rest, coefficient))
        return self.combination(
            ((self.ring.build(terms), self.monomial(m)) for m, terms in groups.items()), gone | free
        )

    def _square(self, at: int, variable: int, gone: frozenset[int]) -> Fact | None:
        """4 a (a x^2 + b x + c) = (2 a x + b)^2 + 4 a c - b^2."""
        c, b, a = self.ring.collect(at, variable)
        scale = self.of(4 * a, gone | {variable})
        rest = scale and not scale.signs & ZERO and self.of(4 * a * c - b * b, gone | {variable})
        if not scale or not rest:
            return None
        root = Fact(self.ring.term(2 * a * self.ring.gens[variable] + b), ANY)
        node = self.graph.div(self.graph.add(self.graph.pow(root.node, 2), rest.node), scale.node)
        found = compose(self.graph, node, root, rest, scale)
        return None if found.signs == ANY else self.frame.named(at, found)

    def _divided(self, at: int, other: int, gone: frozenset[int]) -> Fact | None:
        quotient, remainder = divmod(self.ring.polynomials[at], self.ring.polynomials[other])
        if quotient.is_zero():
            return None
        return self.combination([(remainder, []), (quotient, [self.facts[other]])], gone)

    def _unfolded(self, at: int) -> Fact | None:
        algebra = unfolded(self.frame, at)
        found = algebra and self.product(*algebra.factored(self.ring.node(at)))
        return self.frame.record(self.frame.equate(self.ring.node(at), found, algebra)) if found else None

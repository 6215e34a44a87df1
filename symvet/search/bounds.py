"""Eliminates a variable between its bounds.

Let g = a x + b and h = c x + d have known signs, and let D = a d - c b, which is free of x. Then x D = d g - b h and
D = a h - c g, so a polynomial of degree n in x, times D^n, is a form in g and h whose coefficients are free of x. If
all its terms have one sign, so has the polynomial. With g = x and h = 1 - x this is Bernstein's form, and with
h = 1 it is the substitution of a gap for x.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.search.composition import Composition
from symvet.search.facts import Fact, compose
from symvet.search.frame import Bound, Frame, definite

Interval = tuple[Bound, ...]

_LUMP = 3  # variables, from which taking them together pays


class Bounds:
    def __init__(self, signs: Composition) -> None:
        self.signs = signs
        self.frame, self.ring, self.graph = signs.frame, signs.frame.ring, signs.frame.graph
        self._stated: dict[int, list[Bound]] = {}
        self._rising = Fact(self.graph.const(1), POSITIVE)
        self._all: dict[int, list[Bound]] = {}

    def stated(self, variable: int) -> list[Bound]:
        """The bounds given by single facts that are linear in `variable`."""
        if variable not in self._stated:
            found = self._stated[variable] = []
            mentions = self.frame.mentions.get(variable, ())
            for at in sorted(mentions, key=lambda at: len(self.ring.degrees[at])):
                fact = self.signs.facts.get(at)
                if fact and fact.signs & NONZERO in (NEGATIVE, POSITIVE) and self.ring.degrees[at][variable] == 1:
                    found += filter(None, [self.frame.bounds.get((fact, variable)) or self._bound(at, fact, variable)])
        return self._stated[variable]

    def _bound(self, at: int, fact: Fact, variable: int) -> Bound | None:
        offset, slope = self.ring.collect(at, variable)
        rise = self._rising if slope.is_one() else self.signs.plainly(slope)
        if not rise or rise.signs not in (NEGATIVE, POSITIVE):
            return None
        others = frozenset(self.ring.degrees[at]) - {variable}
        bound = Bound(slope, offset, fact, others, bool(fact.signs & rise.signs))
        if slope.is_constant():
            self.frame.bounds[fact, variable] = bound
        return bound

    def of(self, variable: int) -> list[Bound]:
        """Those, and the ones that follow along a chain of ordered variables."""
        if variable not in self._all:
            found = list(self.stated(variable))
            for side in (POSITIVE, NEGATIVE):
                is_lower = side == POSITIVE
                lacks_constant = not any(b.is_lower == is_lower and not b.others for b in found)
                direct = {b.others for b in found if b.is_lower == is_lower}
                for other, gap in self.signs.order.gaps(variable, side).items():
                    if frozenset({other}) not in direct:
                        one = self.ring.context.constant(1)
                        found.append(Bound(one, -self.ring.gens[other], gap, frozenset({other}), is_lower))
                    for end in self.stated(other) if lacks_constant else ():
                        if end.is_lower == is_lower and not end.others:
                            joined = compose(self.graph, self.graph.add(gap.node, end.gap.node), gap, end.gap)
                            found.append(Bound(end.slope, end.offset, joined, frozenset(), is_lower))
            self._all[variable] = found
        return self._all[variable]

    def intervals(self, at: int, gone: frozenset[int]) -> Iterator[tuple[int, Interval]]:
        """Variables of polynomial `at` with bounds to try, likeliest first. No bound brings back one that is `gone`."""
        degrees = self.ring.degrees[at]
        present = frozenset(degrees)
        ranked = []
        for variable, degree in degrees.items():
            usable = [bound for bound in self.of(variable) if not bound.others & gone]
            if usable:
                tied = sum(1 for bound in usable if bound.others and bound.others <= present)
                foreign = any(not bound.others <= present for bound in usable)
                # A variable of degree 1 that is tied to no other can go with no loss.
                rank = 1 if tied else 3 if all(bound.others for bound in usable) else 0 if degree == 1 else 2
                ranked.append(((rank, degree, tied, foreign), variable, usable))
        self.frame.budget.spend(1 + len(degrees) // 4)
        ranked.sort(key=lambda entry: entry[:2])
        choices = []
        for _, variable, usable in ranked:
            options = self._options(usable, present)
            yield variable, options[0]
            choices += [(place, variable, option) for place, option in enumerate(options[1:])]
        for _, variable, option in sorted(choices, key=lambda choice: choice[0]):
            yield variable, option

    def _options(self, usable: list[Bound], present: frozenset[int]) -> list[Interval]:
        def promise(bound: Bound) -> tuple[int, object]:
            if bound.others:
                return (0, -len(bound.others)) if bound.others <= present else (2, len(bound.others - present))
            offset = self.ring.factor(bound.offset)[0]
            return 1, offset if bound.is_lower else -offset

        sides: list[list[Interval]] = []
        for is_lower in (True, False):
            bounds = sorted((bound for bound in usable if bound.is_lower == is_lower), key=promise)
            constants = [bound for bound in bounds if not bound.others]
            options: list[Interval] = [(bound,) for bound in bounds if bound not in constants[1:]]
            # One that brings in other variables comes after going without.
            sides.append(sorted([*options[:4], ()], key=lambda option: promise(option[0])[0] if option else 1.5))
        pairs = sorted(product(*map(enumerate, sides)), key=lambda pair: pair[0][0] + pair[1][0])
        return [lower + upper for (_, lower), (_, upper) in pairs if lower + upper]

    def lump(self, at: int) -> list[int]:
        """Several variables that occur only in their product, and of which only 0 < x < 1 is known."""
        lumps = self.ring.lumps(at).values() if len(self.ring.degrees[at]) > 2 * _LUMP else ()
        free = ([v for v in members if self._unit(v)] for members in lumps if len(members) >= _LUMP)
        return next((members for members in free if len(members) >= _LUMP), [])

    def is_only_unit(self, variable: int) -> bool:
        """Whether all that is known of a variable is that it lies between 0 and 1."""
        facts = self.signs.facts
        mentions = [at for at in self.frame.mentions.get(variable, ()) if at in facts]
        return len(mentions) == 2 and bool(self._unit(variable))

    def _unit(self, variable: int) -> Interval:
        bounds = sorted(self.of(variable), key=lambda bound: not bound.is_lower)
        ends = [(bound.is_lower, bound.is_unit_end) for bound in bounds]
        return tuple(bounds) if ends == [(True, True), (False, True)] else ()

    def eliminate_lump(self, at: int, members: list[int], gone: frozenset[int]) -> Fact | None:
        """The product lies between 0 and 1 too, since x y - 1 = (x - 1) + x (y - 1)."""
        graph, (low, high) = self.graph, self._unit(members[0])
        whole, short = low.gap, high.gap
        for member in members[1:]:
            x, gap = (bound.gap for bound in self._unit(member))
            short = compose(graph, graph.add(gap.node, graph.mul(x.node, short.node)), gap, x, short)
            whole = compose(graph, graph.mul(x.node, whole.node), x, whole)
        others = self.ring.build([(tuple((member, 1) for member in members[1:]), 1)])
        coefficients = [c / others**k for k, c in enumerate(self.ring.collect(at, members[0]))]
        return self._eliminate(at, coefficients, (replace(low, gap=whole), replace(high, gap=short)), gone | {*members})

    def eliminate(self, at: int, variable: int, interval: Interval, gone: frozenset[int]) -> Fact | None:
        return self._eliminate(at, self.ring.collect(at, variable), interval, gone | {variable})

    def _eliminate(
        self, at: int, coefficients: list[Polynomial], interval: Interval, gone: frozenset[int]
    ) -> Fact | None:
        graph, one = self.graph, self.ring.context.constant(1)
        g = interval[0]
        h = interval[1] if interval[1:] else Bound(0 * one, one, self.signs.constant(1), frozenset(), True)
        width = g.slope * h.offset - h.slope * g.offset
        scale = self._width(g, h, width)
        if scale is None:
            return None
        degree = len(coefficients) - 1
        self.frame.budget.spend(degree * degree * (1 + len(self.ring.terms[at]) * len(width) // 20))
        form, power = [coefficients[-1]], [one]
        for coefficient in reversed(coefficients[:-1]):
            power = _times(power, g.slope, -h.slope)
            form = [a + coefficient * b for a, b in zip(_times(form, -g.offset, h.offset), power, strict=True)]
        parts = []
        for k, coefficient in enumerate(form):
            gaps = [(g.gap, k), (h.gap, degree - k if interval[1:] else 0)]
            factors = [compose(graph, graph.pow(gap.node, e), gap) for gap, e in gaps if e]
            parts.append((coefficient / width**degree if width.is_constant() else coefficient, factors))
        result = self.signs.combination(parts, gone)
        if result is None:
            return None
        if width.is_constant():
            return self._strictly(result, g, h, scale) if not definite(result.signs) else result
        quotient = compose(graph, graph.div(result.node, graph.pow(scale.node, degree)), result, scale)
        return self.frame.named(at, quotient)

    def _width(self, g: Bound, h: Bound, width: Polynomial) -> Fact | None:
        """The strict sign of D."""
        found = self.signs.plainly(width)
        if not (found and definite(found.signs)):
            a, c = self.signs.plainly(g.slope), self.signs.plainly(h.slope)
            if a is None or c is None:
                return None
            node = self.graph.sub(self.graph.mul(a.node, h.gap.node), self.graph.mul(c.node, g.gap.node))
            found = compose(self.graph, node, a, c, g.gap, h.gap)
        return found if found.signs in (NEGATIVE, POSITIVE) else None

    def _strictly(self, result: Fact, g: Bound, h: Bound, scale: Fact) -> Fact:
        """On a closed interval each gap may be zero, but not both."""
        if not (g.gap.signs & h.gap.signs & ZERO and g.slope.is_constant() and h.slope.is_constant()):
            return result
        graph, term = self.graph, self.ring.term

        def argue(case: Frame) -> None:
            inside = case.exclude(g.gap.node, NONZERO, lambda inner: inner.structural(result.node))
            if inside:
                case.record(g.gap)
                rest = graph.div(graph.add(scale.node, graph.mul(term(h.slope), g.gap.node)), term(g.slope))
                case.record(case.equate(h.gap.node, compose(graph, rest, case.record(inside))))
                case.structural(result.node)

        strict = self.frame.exclude(result.node, ZERO, argue)
        self.frame.record(result)
        return self.frame.record(strict) if strict else result


def _times(form: list[Polynomial], with_h: Polynomial, with_g: Polynomial) -> list[Polynomial]:
    """A form in g and h, listed by the power of g, times `with_h` h + `with_g` g."""
    return [a * with_h + b * with_g for a, b in zip([*form, 0], [0, *form], strict=True)]

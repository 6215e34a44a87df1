"""All is said through R(t) = 1/Gamma(t), which is entire and has R(t) = t R(t + 1) at every t, the poles too.

Arguments that differ by a whole number share one atom, R at the highest of them. The others are polynomials times it,
so nothing is divided that the author did not divide. Gamma(t) is defined exactly where R(t) is not 0.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.spans import is_whole
from symvet.document.terms import Apply, Div, Mul, Term, bare, term
from symvet.kernel.graph import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from symvet.lower.algebra import Applied
from symvet.lower.limits import MAX_PAIRS
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Affine, generics
from symvet.lower.theory import Fact, Theories, Theory

SHIFTS = "shifts of gamma"
SIGNS = "signs of gamma"
EQUAL = "gamma at equal arguments"
PRODUCTS = "reflection and duplication"

RECIPROCAL = "1/Gamma"
MOST_STEPS = 32
"""How far an argument with unknowns is shifted."""
MOST_FACTORS = 10_000
"""How far a rational argument is."""

_HALF = Fraction(1, 2)


class Lemmas(Theory):
    """An argument is a stem, which has no constant term, and an offset. `_highest` has the offset for each class."""

    RULES = (SHIFTS, SIGNS, EQUAL, PRODUCTS)
    COSTLY = (EQUAL,)

    def __init__(self, theories: Theories) -> None:
        super().__init__(theories)
        self._highest: dict[tuple[int, Fraction], Fraction] = {}
        self._has_risen = False
        self._regular: dict[int, int] = {}

    def is_stable(self) -> bool:
        has_risen, self._has_risen = self._has_risen, False
        return not has_risen

    def conditions(
        self, function: str, written: tuple[Term, ...], nodes: tuple[int, ...], is_constant: tuple[bool, ...]
    ) -> Iterator[tuple[int, Formula]]:
        if function == "binomial" and is_constant[1] and self._count(nodes[1]) is not None:
            return
        for argument, at in list(zip(written, nodes, strict=True))[: 1 + (function == "Beta")]:
            shift = function in ("factorial", "binomial")
            reciprocal = self.reciprocal(self._plus(at, shift))
            self._regular[reciprocal] = at
            if not self.algebra.signs.among(reciprocal, NONZERO) or self.graph.nodes[reciprocal][0] != "const":
                yield self.graph.node("rel", reciprocal, NONZERO), _no_pole(bare(argument), -shift)

    def applied(self, function: str, *arguments: int) -> int:
        algebra, over, reciprocal = self.algebra, self.graph.div, self.reciprocal
        algebra.use(SHIFTS)
        first, last = arguments[0], arguments[-1]
        match function:
            case "digamma":
                return self._digamma(first)
            case "Beta":
                return over(reciprocal(self.graph.add(first, last)), algebra.times(reciprocal(first), reciprocal(last)))
            case "binomial" if (count := self._count(last)) is not None:
                return self._falling(first, count)
            case "binomial":
                below = reciprocal(self._plus(last, 1)), reciprocal(self._plus(self.graph.sub(first, last), 1))
                return over(algebra.times(*below), reciprocal(self._plus(first, 1)))
        return over(algebra.one, reciprocal(self._plus(first, function == "factorial")))

    def _count(self, at: int) -> int | None:
        value = self.algebra.exact(at)
        return value if isinstance(value, int) and 0 <= value <= MOST_FACTORS else None

    def _falling(self, top: int, count: int) -> int:
        """top (top - 1) ... / count!"""
        if isinstance(value := self.algebra.exact(top), int | Fraction):
            return self.graph.const(Fraction(math.prod(value - at for at in range(count)), math.factorial(count)))
        if count > 4 * MOST_STEPS:
            raise OutOfScope(f"a binomial coefficient has more than {4 * MOST_STEPS} factors with unknowns")
        factors = (self._plus(top, -at) for at in range(count))
        return self.algebra.over(self.algebra.times(*factors), self.graph.const(math.factorial(count)))

    # Normal forms

    def _plus(self, at: int, offset: int | Fraction) -> int:
        size = self.graph.const(abs(Fraction(offset)))
        return self.algebra.plus(at, size) if offset >= 0 else self.algebra.minus(at, size)

    def _parted(self, at: int) -> tuple[int, Fraction]:
        """The stem and the offset, which add up to the node wherever its denominators are not 0."""
        if isinstance(value := self.algebra.exact(at), int | Fraction):
            return self.algebra.zero, Fraction(value)
        terms = dict(self.ranges.polynomials.terms(at))
        offset = terms.pop((), Fraction(0))
        return self.ranges.polynomials.polynomial(sorted(terms.items())), offset

    def _top(self, stem: int, offset: Fraction, may_rise: bool) -> Fraction:
        """The offset of the atom for this argument."""
        key = stem, offset % 1
        highest = self._highest.setdefault(key, offset)
        if may_rise and 0 < offset - highest <= MOST_STEPS:
            self._highest[key], self._has_risen = offset, True
        return highest if 0 <= highest - offset <= MOST_STEPS else offset

    def reciprocal(self, argument: int, may_rise: bool = True) -> int:
        stem, offset = self._parted(argument)
        if stem == self.algebra.zero:
            return self._at_number(offset)
        top = self._top(stem, offset, may_rise)
        factors = (self._signed(self._plus(stem, offset + step)) for step in range(int(top - offset)))
        return self.algebra.times(*factors, self._atom(self._plus(stem, top)))

    def _at_number(self, value: Fraction) -> int:
        """By way of R(1) = 1, R(1/2) = 1/sqrt(pi), or an atom between 0 and 1."""
        algebra, graph, start = self.algebra, self.graph, value % 1 or Fraction(1)
        if start == 1 and value <= 0:
            return algebra.zero
        if abs(steps := int(value - start)) * value.denominator.bit_length() > MOST_FACTORS:
            return self._atom(graph.const(value))
        scale = math.prod((min(start, value) + step for step in range(abs(steps))), start=Fraction(1))
        factor = graph.const(1 / scale if steps > 0 else scale)
        if start == _HALF:
            return graph.div(factor, self._root_of_pi())
        return factor if start == 1 else algebra.times(factor, self._atom(graph.const(start)))

    def _root_of_pi(self) -> int:
        return int(self.theories.behind("sqrt").applied("sqrt", self.theories.behind("pi").applied("pi")))

    def _sine(self, at: int) -> int:
        """sin(pi t), which is 0 just at the integers."""
        return int(
            self.theories.behind("sin").applied("sin", self.graph.mul(self.theories.behind("pi").applied("pi"), at))
        )

    def _is_positive(self, at: int) -> bool:
        algebra, value = self.algebra, self.algebra.exact(at)
        if isinstance(value, Affine) and all(map(self.ranges.is_inhabited, generics(value))):
            return algebra.case.holds(value - 1)
        return algebra.signs.among(at, POSITIVE) and not algebra.signs.doubts(at)

    def _signed(self, factor: int) -> int:
        if not self.algebra.signs.among(factor, POSITIVE) and self._is_positive(factor):
            self.algebra.declare(factor, POSITIVE, SIGNS)
        return factor

    def _atom(self, argument: int) -> int:
        def again(other: int) -> int:
            """After a substitution, nothing is cancelled that may be zero."""
            return self._atom(other) if self.algebra.signs.doubts(other) else self.reciprocal(other, may_rise=False)

        def meaning(inner: Term) -> Term:
            return Div(term(1), Apply("Gamma", (inner,)))

        signs = POSITIVE if self._is_positive(argument) else ANY
        if signs == ANY and isinstance(self.algebra.exact(argument), Affine):
            signs = NONNEGATIVE
        return self.atom(Applied(RECIPROCAL, (argument,), again), signs, SIGNS, meaning)

    def _digamma(self, argument: int) -> int:
        """psi(t + 1) = psi(t) + 1/t, where t is no pole."""
        algebra, (stem, offset) = self.algebra, self._parted(argument)
        top = self._top(stem, offset, True) if stem != algebra.zero else offset % 1 or Fraction(1)
        top = top if abs(top - offset) <= 4 * MOST_STEPS else offset
        passed = (self._plus(stem, min(top, offset) + step) for step in range(abs(int(top - offset))))
        between = algebra.plus(*(self.graph.div(algebra.one, at) for at in passed))

        def atom(at: int) -> int:
            return self.atom(Applied("digamma", (at,), atom))

        found = atom(self._plus(stem, top))
        return algebra.minus(found, between) if top > offset else algebra.plus(found, between)

    # Facts

    def facts(self, present: set[int]) -> Iterator[Fact]:
        algebra, graph = self.algebra, self.graph
        records = ((at, algebra.records.get(at)) for at in sorted(present))
        found = [(r.function, at, r.arguments[0]) for at, r in records if isinstance(r, Applied) and r.arguments]
        atoms = {own[2]: own[1] for own in found if own[0] == RECIPROCAL}
        for t, at in atoms.items():
            if not algebra.signs.among(at, POSITIVE):
                yield SIGNS, algebra.provided([graph.node("rel", t, POSITIVE)], graph.node("rel", at, POSITIVE))
            if isinstance(algebra.exact(t), Affine):
                yield SIGNS, graph.compare(at, "<=", algebra.one)
                if not algebra.signs.among(at, POSITIVE):
                    yield SIGNS, algebra.provided([graph.node("rel", t, NONPOSITIVE)], graph.node("rel", at, ZERO))
        has_sines = any(function == "sin" for function, _, _ in found)
        for reciprocal, t in list(self._regular.items()) if has_sines else ():
            if reciprocal in present and not algebra.signs.doubts(t):
                is_between = graph.node("rel", self._sine(t), NONZERO)
                yield SIGNS, algebra.provided([is_between], graph.node("rel", reciprocal, NONZERO))
        for s, t in itertools.islice(itertools.permutations(atoms, 2), 2 * MAX_PAIRS):
            if not algebra.signs.doubts(s, t):
                yield from self._related(s, atoms[s], t, atoms[t])
        for function in (RECIPROCAL, "digamma"):
            values = [own[1:] for own in found if own[0] == function]
            for (ours, s), (theirs, t) in itertools.islice(itertools.combinations(values, 2), MAX_PAIRS):
                if self._parted(gap := graph.sub(s, t))[0] != algebra.zero:
                    yield EQUAL, algebra.provided([graph.node("rel", gap, ZERO)], graph.compare(ours, "=", theirs))

    def _related(self, s: int, ours: int, t: int, theirs: int) -> Iterator[Fact]:
        """Facts for t = s + k, t = k - s and t = 2s + k."""
        algebra, graph = self.algebra, self.graph

        def whole(gap: int) -> int | None:
            stem, offset = self._parted(gap)
            return int(offset) if stem == algebra.zero and offset % 1 == 0 and abs(offset) <= MOST_STEPS else None

        def equation(left: int, argument: int, steps: int) -> int:
            """`left` is R(argument), and t is so many steps above that."""
            rising = (self._plus(argument, min(steps, 0) + step) for step in range(abs(steps)))
            low, high = (left, theirs) if steps > 0 else (theirs, left)
            return graph.compare(low, "=", algebra.times(*rising, high))

        if s < t and (steps := whole(graph.sub(t, s))) is not None:
            yield SHIFTS, equation(ours, s, steps)
        if s < t and (steps := whole(self._plus(graph.add(s, t), -1))) is not None:
            pi = self.theories.behind("pi").applied("pi")
            rising = algebra.times(*(self._plus(t, -max(steps, 0) + step) for step in range(abs(steps))))
            left, right = algebra.times(pi, ours, theirs), self._sine(s)
            sides = (algebra.times(left, rising), right) if steps > 0 else (left, algebra.times(rising, right))
            yield PRODUCTS, graph.compare(sides[0], "=", sides[1])
        double = graph.mul(graph.const(2), s)
        if (steps := whole(graph.sub(t, double))) is not None and self._parted(s)[0] != algebra.zero:
            power = self.theories.behind("exp").power(graph.const(2), graph.sub(algebra.one, double))
            product = algebra.times(power, self._root_of_pi(), ours, self.reciprocal(self._plus(s, _HALF), False))
            yield PRODUCTS, equation(product, double, steps)


def _no_pole(argument: Term, highest: int) -> Formula:
    """That `argument` is none of the integers from `highest` down."""
    if is_whole(argument):
        return Relation(argument, ">=" if highest else ">", term(0))
    sine = Apply("sin", (Mul((Apply("pi", ()), argument)),))
    return Logic("or", (Relation(argument, ">", term(highest)), Relation(sine, "!=", term(0))))

"""Looks for a contradiction in a case, or for a point of it, splitting it where need be."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from symvet.kernel.graph import NONZERO
from symvet.kernel.numbers import Real
from symvet.search import splits
from symvet.search.facts import Fact
from symvet.search.frame import Frame, Unproved
from symvet.search.isolated import irrational_roots
from symvet.search.linear import combine_facts
from symvet.search.normal import Normaliser
from symvet.search.order import difference
from symvet.search.points import Point, Points
from symvet.search.ring import Rational, fraction
from symvet.search.settle import settle
from symvet.search.signs import Signs
from symvet.search.squares import add_squares
from symvet.search.values import Functions, Values
from symvet.theories import FUNCTIONS

_SAMPLES = 8
_MOST_PRODUCT_TERMS = 2000

Offer = Callable[[Mapping[int, Real]], None]
"""Takes a value for each variable. It raises to end the search, and returns if the point is of no use."""


class Refuter:
    """A point is offered if the formulas in `required` hold there and `conclusion` does not.

    `background` are the facts about logs and sums. They are many, so they are used but not split on.
    """

    def __init__(
        self,
        required: Sequence[int],
        conclusion: int,
        background: frozenset[int],
        functions: Functions,
        offer: Offer | None,
    ) -> None:
        self.required, self.conclusion, self.background = required, conclusion, background
        self.functions, self.offer = functions, offer
        algebraic = {name for name, function in FUNCTIONS.items() if function.is_algebraic}
        self.preferred = {variable for variable, (name, _) in functions.items() if name not in algebraic}

    def refute(self, frame: Frame, guesses: int) -> None:
        """Raises `Contradiction` if the case is closed."""
        normaliser = Normaliser(frame)
        effort, has_glanced = frame.budget.effort, False
        while True:
            settle(normaliser, self.preferred)
            split = splits.forced(normaliser, self.background)
            if split is None and not frame.level and not has_glanced and not frame.products:
                has_glanced = True  # a false claim mostly fails at the plainest point
                self._look(normaliser, 1)
            if split is None or frame.level:
                version = frame.version
                self._attack(normaliser, 1, self._targets(frame)[: effort.targets if split is None else 1])
                if frame.version != version:
                    continue
            if split is None:
                with frame.budget.share(3 if effort.rounds else 1):
                    self._look(normaliser, effort.tries if not frame.products else 2)
                if effort.squares:
                    self._square(normaliser)
                if effort.width > 1:
                    version = frame.version
                    self._press(normaliser)
                    if frame.version != version:
                        continue
                split = splits.factor(normaliser)
            is_guess = split is None
            if is_guess and guesses:
                guesses -= 1
                split = splits.guess(normaliser, self._targets(frame)[:2]) or splits.forced(normaliser, ())
            if split is None:
                return
            fact = frame.exclude(*split, lambda case, left=guesses: self.refute(case, left))  # type: ignore[misc]
            if fact is None:
                if self.offer and not is_guess:  # there will be no proof, but the other cases may hold a point
                    frame.exclude(split[0], _rest(frame, split), lambda case: self.refute(case, 0))
                return
            frame.assume(fact)

    def _targets(self, frame: Frame) -> list[int]:
        """The facts likeliest to be false: the latest, apart from constant bounds."""
        ring = frame.ring
        simple = [at for at in reversed(frame.facts) if list(ring.degrees[at].values()) == [1]]
        return [at for at in reversed(frame.facts) if at not in simple[1:]]

    def _attack(self, normaliser: Normaliser, width: int, targets: Sequence[int]) -> None:
        """Find the sign of each target from the other facts."""
        frame = normaliser.frame
        for at in targets:
            samples = []
            if width > 1:
                constraints = {other: f.signs for other, f in self._constraints(normaliser).items() if other != at}
                samples = list(Points(frame.ring, constraints).search(_SAMPLES))
            found = Signs(frame, at, width, samples).irreducible(at)
            if found:
                frame.learn(at, found)

    def _press(self, normaliser: Normaliser) -> None:
        """The methods that cost more."""
        frame = normaliser.frame
        effort = frame.budget.effort
        factors = [at for product in frame.products for at, _ in product]
        targets = self._targets(frame)
        constraints = self._constraints(normaliser)
        if effort.rounds:
            first = [at for at in constraints if at not in frame.facts and len(frame.ring.degrees[at]) > 1][-1:]
            for at in [*first, *(at for at in targets if frame.facts[at].signs != NONZERO)][: effort.rounds - 1]:
                try:
                    combine_facts(frame, constraints, at, effort.rounds)
                except Unproved:
                    continue
        self._attack(normaliser, effort.width, list(dict.fromkeys([*factors, *targets]))[: effort.targets])

    def _square(self, normaliser: Normaliser) -> None:
        frame, constraints = normaliser.frame, self._constraints(normaliser)
        products = [at for at in constraints if at not in frame.facts]
        for at in [*products[-1:], *self._targets(frame)][: frame.budget.effort.targets]:
            with suppress(Unproved):
                add_squares(frame, constraints, at)

    def _constraints(self, normaliser: Normaliser) -> dict[int, Fact]:
        """Facts and products as polynomials."""
        frame, ring = normaliser.frame, normaliser.ring
        found = dict(frame.facts)
        for product, fact in frame.products.items():
            polynomial = ring.context.constant(1)
            for at, exponent in product:
                polynomial *= ring.polynomials[at] ** exponent
                if len(polynomial) > _MOST_PRODUCT_TERMS:
                    break
            else:
                found.setdefault(ring.number(polynomial)[1], fact)
        return found

    def _look(self, normaliser: Normaliser, tries: int) -> None:
        if self.offer is not None:
            for point in self.points(normaliser, tries):
                self.offer(point)
            ring = normaliser.ring
            if len(ring.unknowns) == 1 and not self.functions and not normaliser.frame.algebra.rewrites:
                constraints = {at: fact.signs for at, fact in self._constraints(normaliser).items()}
                for root in irrational_roots(ring, constraints):
                    self.offer({ring.unknowns[0]: root})

    def points(self, normaliser: Normaliser, tries: int) -> Iterator[dict[int, Fraction]]:
        """Points of this case that pass the screen."""
        frame, ring = normaliser.frame, normaliser.ring
        opaque = frame.algebra.named | self.preferred
        constraints = {
            at: fact.signs
            for at, fact in self._constraints(normaliser).items()
            if opaque.isdisjoint(ring.unknowns[variable] for variable in ring.degrees[at])
        }
        for variable, mentions in list(frame.mentions.items()):
            # A variable that lacks a bound of its own may have one from a chain of others.
            is_boxed = sum(len(ring.degrees[at]) == 1 for at in mentions) > 1
            is_ordered = not is_boxed and any(difference(ring, at) for at in mentions)
            for bound in (
                normaliser.signs.bounds.of(variable) if is_ordered and ring.unknowns[variable] not in opaque else ()
            ):
                if not bound.others:
                    at = ring.number(ring.gens[variable] + bound.offset)[1]
                    constraints[at] = constraints.get(at, bound.gap.signs) & bound.gap.signs
        if not all(constraints.values()):
            return
        points = Points(ring, constraints, seed=tries)
        for point in points.search(tries):
            if (values := self._screen(frame, point)) is not None:
                simpler = points.simplified()
                values = (simpler != point and self._screen(frame, simpler)) or values
                yield {at: fraction(value) for at, value in values.items()}

    def _screen(self, frame: Frame, point: Point) -> dict[int, Rational] | None:
        """Every variable's value, if the point refutes the obligation."""
        graph, algebra = frame.graph, frame.algebra
        frame.budget.spend(5 + self.conclusion // 4)
        variables = [at for at in frame.ring.unknowns if graph.nodes[at][0] == "var"]
        coordinates = zip(frame.ring.unknowns, point, strict=False)
        free = {at: value for at, value in coordinates if algebra.is_unknown(at) and at not in algebra.named}
        completed = Values(graph, free, algebra.rewrites, {})
        given = {at: completed[at] for at in variables if at not in self.functions}
        values = Values(graph, given, {}, self.functions)
        holds = all(values[formula] for formula in self.required) and not values[self.conclusion]
        return given if holds else None


def _rest(frame: Frame, split: splits.Split) -> int:
    return frame.structural(split[0]).signs & ~split[1]

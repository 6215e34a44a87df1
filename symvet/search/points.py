"""Constructs rational points at which polynomials have given signs.

Variables get values one at a time, each from the set that its constraints then allow, since sampling would meet 48
inequalities once in 2^48 tries. A constraint that still fails is mended by moving one variable, or by going to its
stationary point, and failing that every variable is pushed the way that helps.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from random import Random

from flint import fmpq, fmpq_poly

from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.kernel.signs import sign_of
from symvet.search import line
from symvet.search.isolated import stationary
from symvet.search.ring import Rational, Ring

Point = list[Rational]


class Points:
    """`constraints` gives the signs allowed to numbered polynomials."""

    def __init__(self, ring: Ring, constraints: Mapping[int, int], seed: int = 0) -> None:
        self.ring, self.constraints = ring, constraints
        self.random = Random(seed)
        self.on: dict[int, list[int]] = {variable: [] for variable in range(len(ring.unknowns))}
        for at in constraints:
            for variable in ring.degrees[at]:
                self.on[variable].append(at)
        self.point: Point = [fmpq(0)] * len(ring.gens)
        self._alone: dict[Hashable, list[line.Piece]] = {}

    def search(self, tries: int) -> Iterator[Point]:
        for attempt in range(tries):
            if self._mend(self._construct(plain=attempt == 0), rounds=min(2 + attempt, 8)):
                yield self.point.copy()

    def simplified(self) -> Point:
        """The last point found, with each value as simple as the others allow."""
        for _ in range(2):
            for variable, constraints in self.on.items():
                if line.height(self.point[variable]) > 3 and (pieces := self._pieces(variable, constraints)):
                    self.point[variable] = min(self.point[variable], line.plainest(pieces), key=line.height)
        return self.point.copy()

    def _restrict(self, at: int, variable: int) -> line.Univariate:
        terms = self.ring.terms[at]
        self.ring.budget.spend(1 + len(terms) // 12)
        if len(terms) > 6 or len(self.ring.degrees[at]) > 12:
            return fmpq_poly([coefficient(*self.point) for coefficient in self.ring.collect(at, variable)])
        coefficients = [0] * (self.ring.degrees[at][variable] + 1)
        for monomial, value in terms:
            degree = 0
            for other, exponent in monomial:
                if other == variable:
                    degree = exponent
                else:
                    value *= self.point[other] ** exponent
            coefficients[degree] += value
        return fmpq_poly(coefficients)

    def _pieces(self, variable: int, constraints: Sequence[int]) -> list[line.Piece]:
        # Most variables have the same bounds, so what these allow is kept under their coefficients.
        key = (
            tuple(map(self._shape, constraints)) if all(len(self.ring.degrees[at]) == 1 for at in constraints) else None
        )
        if key in self._alone:
            return self._alone[key]
        restricted = [(self._restrict(at, variable), self.constraints[at]) for at in constraints]
        self.ring.budget.spend(3 + sum(p.degree() ** 2 * 4 for p, _ in restricted if p.degree() > 1))
        pieces = line.feasible(restricted)
        if key is not None:
            self._alone[key] = pieces
        return pieces

    def _shape(self, at: int) -> Hashable:
        terms = ((monomial and monomial[0][1], int(c.p), int(c.q)) for monomial, c in self.ring.terms[at])
        return self.constraints[at], *terms

    def _holds(self, at: int) -> bool:
        variable = next(iter(self.ring.degrees[at]))
        return bool(sign_of(self._restrict(at, variable)(self.point[variable])) & self.constraints[at])

    def _construct(self, plain: bool) -> list[int]:
        """Give every variable a value, and return the constraints that fail."""
        unset = {at: set(self.ring.degrees[at]) for at in self.constraints}
        waiting = list(self.on)
        if not plain:
            self.random.shuffle(waiting)
        queue, done, failed = waiting[::-1], set(), []
        while queue:
            variable = queue.pop()
            if variable in done:
                continue
            done.add(variable)
            for at in self.on[variable]:
                unset[at].discard(variable)
                if len(unset[at]) == 1:
                    queue += unset[at]
            ready = sorted((at for at in self.on[variable] if not unset[at]), key=lambda at: len(self.ring.degrees[at]))
            kept = ready.copy()
            while not (pieces := self._pieces(variable, kept)):
                kept.pop()
            self.point[variable] = line.plainest(pieces) if plain else line.somewhere(pieces, self.random)
            failed += [at for at in ready[len(kept) :] if not self._holds(at)]
        return failed

    def _mend(self, failed: list[int], rounds: int) -> bool:
        for _ in range(rounds):
            for at in failed.copy():
                if self._holds(at) or self._move(at, failed):
                    failed.remove(at)
            if not failed:
                return True
        return False

    def _move(self, at: int, failed: Sequence[int]) -> bool:
        """Try to meet constraint `at` and break no other."""
        variables = list(self.ring.degrees[at])
        self.random.shuffle(variables)
        for variable in variables:
            others = [other for other in self.on[variable] if other not in failed]
            if pieces := self._pieces(variable, [*others, at]):
                self.point[variable] = line.plainest(pieces)
                return True
        if self.constraints[at] & ZERO and (moved := stationary(self.ring, at, self.point)):
            touched = {other for variable in variables for other in self.on[variable] if other not in failed}
            if all(sign_of(self.ring.polynomials[p](*moved)) & self.constraints[p] for p in (at, *touched)):
                self.point = moved
                return True
        for variable in variables:
            pieces = self._pieces(variable, [other for other in self.on[variable] if other not in failed])
            if not pieces:
                continue
            values = [line.somewhere(pieces, self.random)]
            if self.constraints[at] & NONZERO in (NEGATIVE, POSITIVE) and self.random.random() < 0.8:
                values += [self.point[variable], *(line.near(piece, end, 4) for piece in pieces for end in (0, 3))]
            best = min if self.constraints[at] & ~ZERO == NEGATIVE else max
            self.point[variable] = best(values, key=self._restrict(at, variable))
            if self._holds(at):
                return True
        return False

"""A term as a product of numbered polynomials, with the identities that the kernel needs to follow."""

from __future__ import annotations

from collections.abc import Mapping

from symvet.kernel.certificate import View
from symvet.kernel.graph import ANY
from symvet.search.algebra import Algebra, multiply, raised
from symvet.search.effort import TooBig
from symvet.search.facts import Fact
from symvet.search.frame import Frame
from symvet.search.layers import unfolded
from symvet.search.ring import Factored

_SMALL = 12  # terms


class Factoring:
    """`node` equals `constant` times the polynomials in `powers`. Named sums unfold while that splits a factor."""

    def __init__(self, frame: Frame, node: int) -> None:
        self.frame, self.node = frame, node
        self._stages: dict[int, tuple[Algebra, Factored]] = {}
        self._refined: dict[int, Factored] = {}
        self._first = frame.algebra.factored(node)
        self.constant, self.powers = self._refine(self._first) if frame.algebra.named else self._first
        self._needs: list[Fact] | None = None
        self._algebra = frame.algebra

    def _refine(self, factored: Factored) -> Factored:
        parts = (raised(self._unfold(at), power) for at, power in factored[1].items())
        return multiply((factored[0], {}), *parts)

    def _unfold(self, at: int) -> Factored:
        if at not in self._refined:
            ring = self.frame.ring
            self._refined[at] = ring.factor(ring.polynomials[at])
            algebra = unfolded(self.frame, at)
            try:
                factored = algebra and algebra.factored(ring.node(at))
            except TooBig:
                factored = None
            if algebra and factored and self._gains(at, factored[1]):
                self._stages[at] = algebra, factored
                self._refined[at] = self._refine(factored)
        return self._refined[at]

    def _gains(self, at: int, powers: dict[int, int]) -> bool:
        """Whether unfolding has shortened the polynomial, split it, or rid it of names at little cost."""
        ring, atoms = self.frame.ring, self.frame.algebra.named
        if any(power < 0 for power in powers.values()):
            return False
        longest = max((len(ring.terms[part]) for part in powers), default=0)
        named = any(ring.unknowns[v] in atoms for part in powers for v in ring.degrees[part])
        return longest <= len(ring.terms[at]) or (longest <= _SMALL and (len(powers) > 1 or not named))

    def equate(self, left: int, right: Fact, forms: Mapping[int, int] | None = None) -> Fact:
        """An identity that holds because `node` is this product. It writes the factors in their plain forms.

        `forms` has those for any factors that are written otherwise.
        """
        frame, ring = self.frame, self.frame.ring
        if self._stages and self._needs is None:
            for at, power in self._first[1].items():
                if power < 0 and (known := frame.facts.get(at) or frame.derived.get(at)):
                    frame.named(at, known)
            stages = {ring.node(at): stage for at, stage in self._stages.items()}
            stages.setdefault(self.node, (frame.algebra, self._first))
            rewrites = tuple((node, ring.product(*factored)) for node, (_, factored) in stages.items())
            rewrites = tuple((a, b) for a, b in rewrites if a != b)
            self._needs = [frame.equate(a, Fact(b, ANY), stages[a][0]) for a, b in rewrites]
            leaves = tuple(ring.node(at) for at in self._refined if at not in self._stages)
            self._algebra = frame.algebra.viewed(View(leaves, rewrites))
        algebra, needs = self._algebra, list(self._needs or ())
        for written, plain in forms.items() if forms and self._stages else ():
            if written != plain and written not in algebra.atoms and written not in algebra.rewrites:
                needs.append(frame.equate(written, Fact(plain, ANY)))
                algebra = algebra.rewriting(written, plain)
        return frame.equate(left, right, algebra, needs)

"""Where ranges are cut, so that sums and products which overlap are made of the same atoms.

Each axis (a family's index, or a node's values) has its cuts: around each member that is singled out, and at the ends
of each range. Any choice of cuts is sound. A pass is repeated while new cuts would change it.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TypeAlias

from symvet.lower.algebra import Algebra, Member
from symvet.lower.positions import Affine, Position, Unsettled, generics, order

Placing: TypeAlias = tuple[str, Position]
"""An axis, and what is added to a range's index to give the position on it."""

MAX_SPLITS = 3
"""How often in all the sizes may have been split, if that is to bring a cut inside a range."""


class Cuts:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.case = algebra.case
        self._seen = 0
        self.points: dict[str, set[Position]] = {}
        self.is_open = True
        self._answers: dict[tuple[tuple[Placing, ...], Position, Position], Position | None] = {}

    def note(self, axis: str, *points: Position) -> None:
        if self.is_open and not generics(*points):
            self.points.setdefault(axis, set()).update(points)

    def _single_out(self) -> None:
        """Cut around the members that have appeared since the last call."""
        records = self.algebra.records
        for member in itertools.islice(records.values(), self._seen, None):
            if isinstance(member, Member):
                for axis, position in zip(member.axes, member.positions, strict=True):
                    self.note(axis, position, position + 1)
        self._seen = len(records)

    def inside(self, placings: Iterable[Placing], first: Position, last: Position) -> Position | None:
        """A point c such that the range is `first..c - 1` and `c..last`, neither of negative length."""
        placings = tuple(placings)
        if len(dict(placings)) < len(placings):
            # A term such as x[i] x[i + 1] would pass each cut on to the next index, so it has an axis of its own.
            axis, offset = placings[0]
            placings = ((f"{axis} and its neighbours", offset),)
        question = placings, first, last
        if question not in self._answers:
            for axis, offset in question[0]:
                self.note(axis, first + offset, last + 1 + offset)
            self._answers[question] = self._chosen(*question)
        return self._answers[question]

    def _chosen(self, placings: tuple[Placing, ...], first: Position, last: Position) -> Position | None:
        self._single_out()
        case = self.case
        points = {point - offset for axis, offset in placings for point in self.points.get(axis, ())}
        for point in sorted(points, key=order):
            if case.holds(first - point) or case.holds(point - last - 1):
                continue
            doubts = [form for form in (point - first, last + 1 - point) if not case.holds(form)]
            if not doubts:
                return point
            floors = [case.floor(form) for form in doubts]
            is_near = all(floor is not None and floor >= case.splits - MAX_SPLITS for floor in floors)
            if self.is_open and is_near and isinstance(doubts[0], Affine):
                raise Unsettled(doubts[0])
        return None

    def is_stable(self) -> bool:
        """Whether the ranges that were left whole would be so again. If not, they are looked at afresh."""
        if all(answer is not None or self._chosen(*question) is None for question, answer in self._answers.items()):
            return True
        self._answers = {question: answer for question, answer in self._answers.items() if answer is not None}
        return False

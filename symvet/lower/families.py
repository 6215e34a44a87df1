"""Where the members of a network's families lie, and which of them an event observes."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symvet.document.errors import InputError
from symvet.lower.events import Link, Place
from symvet.lower.positions import Case, Position


@dataclass(frozen=True)
class Block:
    """Members of a family whose parents are alike."""

    name: str
    links: tuple[Link, ...]
    first: Position
    last: Position


class Span(NamedTuple):
    """Members that are all observed to have `value`. The length is not negative."""

    name: str
    first: Position
    last: Position
    value: Position

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.first, int) and isinstance(self.last, int)

    @property
    def places(self) -> list[Place]:
        assert isinstance(self.first, int)
        assert isinstance(self.last, int)
        return [(self.name, index) for index in range(self.first, self.last + 1)]


@dataclass(frozen=True)
class Plate:
    """A range of indices, which depends on no single node but `parents`. `spans` has all that is observed there.

    With `links`, it is one span of leaves, which all have those parents.
    """

    first: Position
    last: Position
    parents: tuple[Place, ...]
    spans: tuple[Span, ...]
    links: tuple[Link, ...] | None = None


class Families:
    """`blocks` has each family after those that are its parents at the same index."""

    def __init__(self, case: Case, blocks: Iterable[Block]) -> None:
        self.case = case
        self.blocks = tuple(block for block in blocks if not case.holds(block.first - block.last - 1))
        self._ranks = {block.name: at for at, block in enumerate(self.blocks)}
        self._kin: dict[str, frozenset[str]] = {}
        for a, b in itertools.combinations(self.blocks, 2):
            if a.name == b.name and self._overlap(a.first, a.last, b.first, b.last, maybe_empty=True):
                raise InputError(f"two ranges of the items {a.name} overlap")
        for block in self.blocks:
            for parent, lag in block.links:
                if lag is not None and case.decide(block.last - block.first + 1):
                    self.pieces(parent, block.first - lag, block.last - lag)
                    kin = frozenset().union(*(self._kin.get(name, {name}) for name in (parent, block.name)))
                    self._kin |= dict.fromkeys(kin, kin)

    def rank(self, name: str) -> int:
        return self._ranks.get(name, 0)

    def is_linked(self, name: str) -> bool:
        """Whether an arrow joins a member of this family to a member of any."""
        return name in self._kin

    def pieces(self, name: str, first: Position, last: Position) -> list[Block]:
        """The members from `first` to `last`, by their parents."""
        case, found = self.case, []
        blocks = [block for block in self.blocks if block.name == name]
        for block in blocks:
            if case.holds(first - block.first) and case.holds(block.last - last):
                return [Block(name, block.links, first, last)]
        for block in blocks:
            if case.holds(block.first - last - 1) or case.holds(first - block.last - 1):
                continue
            if first != last or self._overlap(first, last, block.first, block.last):
                low, high = case.larger(first, block.first), case.smaller(last, block.last)
                if case.decide(high - low + 1):
                    found.append(Block(name, block.links, low, high))
        missing = last - first + 1 - sum(piece.last - piece.first + 1 for piece in found)
        if not case.decide(-missing):
            span = case.spelled(first) if first == last else f"{case.spelled(first)}..{case.spelled(last)}"
            raise InputError(f"the network has no {name}[{span}]")
        return found

    def _overlap(self, a: Position, b: Position, c: Position, d: Position, maybe_empty: bool = False) -> bool:
        case = self.case
        if case.holds(c - b - 1) or case.holds(a - d - 1):
            return False
        forms = (b - a, d - c, b - c, d - a) if maybe_empty else (b - c, d - a)
        return all(map(case.decide, forms))

    def merge(self, spans: list[Span]) -> bool:
        """Merges the spans of a family that overlap. False if two of them disagree."""
        for one, other in itertools.combinations(spans, 2):
            (name, a, b, value), (_, c, d, theirs) = one, other
            if name == other.name and self._overlap(a, b, c, d):
                spans.remove(one)
                spans.remove(other)
                spans.append(Span(name, self.case.smaller(a, c), self.case.larger(b, d), value))
                return value == theirs and self.merge(spans)
        return True

    def groups(self, spans: Iterable[Span]) -> Iterable[list[Span]]:
        """Sets of spans that are independent of one another, given the single nodes."""
        found: dict[object, list[Span]] = {}
        for span in spans:
            found.setdefault(self._kin.get(span.name, span), []).append(span)
        return found.values()

    def plates(self, group: Sequence[Span]) -> Iterator[Plate]:
        """Disjoint ranges that hold all of `group`."""
        pieces = [piece for span in group for piece in self.pieces(span.name, span.first, span.last)]
        if not self.is_linked(group[0].name):
            yield from (Plate(p.first, p.last, p.links, tuple(group), p.links) for p in pieces)
            return
        ranges = list(dict.fromkeys(Span("", span.first, span.last, 1) for span in group))
        self.merge(ranges)
        for _, first, last, _ in ranges:
            holds = self.case.holds
            near = [b for b in self.blocks if not (holds(b.first - last - 1) or holds(first - b.last - 1))]
            names, parents = {span.name for span in group}, list[Place]()
            for block in reversed(near):
                if block.name in names:
                    names.update(name for name, lag in block.links if lag == 0)
                    parents += [link for link in block.links if link[1] is None]
            yield Plate(first, last, tuple(dict.fromkeys(parents)), tuple(group))

    def observed(self, spans: Iterable[Span], index: Position) -> dict[Place, Position]:
        """The values at one index. If it is generic, its range is split until they are the same throughout."""
        case = self.case
        near = (span for span in spans if not case.holds(index - span.last - 1))
        return {(s.name, index): s.value for s in near if case.decide(index - s.first) and case.decide(s.last - index)}

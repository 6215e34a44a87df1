"""Reads the text of a network: `h -> c, f; h, s[i] -> e[i] for i = 1..n`.

A member of a family has the parents that all the clauses together give it. So a family is cut into blocks wherever
the range of an arrow into it starts or ends, and those ends must be in one order at all sizes.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from symvet.document.errors import InputError
from symvet.document.terms import Mul, Neg, Term, Var, term, total

NAME = re.compile(r"[^\W\d]\w*'*")
_NODE = re.compile(rf"\s*(?P<name>{NAME.pattern})\s*(?:\[(?P<index>[^\[\]]+)\]\s*)?")
_FOR = re.compile(rf"(?P<arrows>.*?)(?:,?\s+for\s+(?P<index>{NAME.pattern})\s*=(?P<first>.+?)\.\.(?P<last>.+))?")
_PART = re.compile(rf"([+-])\s*(?:(\d{{1,18}})\s*(?:\*\s*(?=[^\W\d]))?)?({NAME.pattern})?\s*")
_USAGE = "write it as 'h -> c, f; c -> e', or with families as 'h, s[i] -> e[i] for i = 1..n'"

Form: TypeAlias = frozenset[tuple[str, int]]
"""Whole multiples of names, added up. The constant is that of the name ""."""
Parent: TypeAlias = tuple[str, int]
"""A name, and by how much its index is behind that of the child."""
Block: TypeAlias = tuple[str, tuple[Parent, ...], Term, Term]
_ONE: Form = frozenset({("", 1)})


class _Members(NamedTuple):
    """The members from `start` up to but not including `stop`, and the parents that one clause gives them."""

    start: Form
    stop: Form
    parents: tuple[Parent, ...]


def _sum(*multiples: tuple[int, Form]) -> Form:
    counts: dict[str, int] = {}
    for scale, form in multiples:
        for name, count in form:
            counts[name] = counts.get(name, 0) + scale * count
    return frozenset(pair for pair in counts.items() if pair[1])


def _form(text: str) -> Form:
    signed = text.strip() if text.strip().startswith("-") else "+" + text.strip()
    parts = list(_PART.finditer(signed))
    if "".join(part[0] for part in parts) != signed or not all(part[2] or part[3] for part in parts):
        raise InputError(f"cannot read {text.strip()!r} in the network: an index or an end is such as 1, i + 1 or 2*n")
    return _sum(*((int(part[1] + (part[2] or "1")), frozenset({(part[3] or "", 1)})) for part in parts))


class Arrows:
    """`parents` has the single nodes. A name in a range is one of `sizes`, or else a new size of at least 1."""

    def __init__(self, text: str, sizes: Iterable[Var] = ()) -> None:
        self.sizes = {size.name: size for size in sizes}
        self.parents: dict[str, list[str]] = {}
        self.families: dict[str, list[_Members]] = {}
        for clause in filter(None, map(str.strip, re.split(r"[;\n]", text))):
            self._read(clause)

    def _read(self, clause: str) -> None:
        whole = _FOR.fullmatch(clause)
        assert whole is not None
        letter = whole["index"]
        first, last = (_form(whole[end]) if letter else frozenset() for end in ("first", "last"))
        if letter in dict(first) | dict(last):
            raise InputError(f"the range of {letter} in the network cannot depend on {letter}")
        if letter and "[" not in whole["arrows"]:
            raise InputError(f"no node in {clause!r} has the index {letter}: write one as e[{letter}]")
        above: list[tuple[str, Form | None]] = []
        for layer in re.split(r"->|→", whole["arrows"]):
            if re.search(r"\[[^\]]*,", layer):
                raise InputError(f"cannot read {clause!r} in the network: a family of nodes has one index")
            nodes = [self._node(written, letter, clause) for written in layer.split(",")]
            for name, shift in nodes:
                parents = tuple((parent, _lag(parent, theirs, name, shift)) for parent, theirs in above)
                if shift is None:
                    known = self.parents.setdefault(name, [])
                    known += [parent for parent, _ in dict.fromkeys(parents) if parent not in known]
                else:
                    ends = _sum((1, first), (1, shift)), _sum((1, last), (1, shift), (1, _ONE))
                    self.families.setdefault(name, []).append(_Members(*ends, parents))
            above = nodes

    def _node(self, written: str, letter: str | None, clause: str) -> tuple[str, Form | None]:
        """The name, and for a member what is added to the clause's index."""
        if not (found := _NODE.fullmatch(written)):
            raise InputError(f"cannot read {clause!r} in the network: {_USAGE}")
        if found["index"] is None:
            return found["name"], None
        index = _form(found["index"])
        if letter is None:
            ends = (end for family in self.families.values() for members in family for end in members[:2])
            if unknown := sorted(dict(index).keys() - {"", *self.sizes, *(name for end in ends for name, _ in end)}):
                raise InputError(f"{written.strip()} needs a range: end its clause with 'for {unknown[0]} = 1..n'")
            return found["name"], index
        if (letter, 1) not in index:
            raise InputError(f"the index of {written.strip()} must be {letter}, or such as {letter} + 1")
        return found["name"], index - {(letter, 1)}

    def blocks(self) -> Iterator[Block]:
        for name, mentions in self.families.items():
            if any(_is_fixed(members) and self._reaches(members.start, members.stop) for members in mentions):
                raise InputError(f"a range of {name} in the network is empty")
            starts, stops = [members.start for members in mentions], [members.stop for members in mentions]
            ends = [start for start in starts if all(self._reaches(other, start) for other in starts)] or starts
            ends += [stop for stop in stops if all(self._reaches(stop, other) for other in stops)] or stops
            targets = [members for members in mentions if members.parents]
            cuts = self._in_order(name, [*ends, *(end for members in targets for end in members[:2])])
            if any(cuts.index(members.start) > cuts.index(members.stop) for members in targets):
                raise InputError(f"a range of {name} in the network runs backwards")
            for low, high in itertools.pairwise(cuts):
                if all(self._reaches(low, members.stop) or self._reaches(members.start, high) for members in mentions):
                    raise InputError(f"the ranges of {name} leave a gap at {name}[{self._term(low)}]")
                inside = (m for m in targets if cuts.index(m.start) <= cuts.index(low) < cuts.index(m.stop))
                parents = tuple(dict.fromkeys(parent for members in inside for parent in members.parents))
                yield name, parents, self._term(low), self._term(_sum((1, high), (-1, _ONE)))

    def _size(self, name: str) -> Var:
        return self.sizes.get(name) or Var(name, "size", 1)

    def _reaches(self, high: Form, low: Form) -> bool:
        """Whether `high >= low` at all sizes."""
        gap = _sum((1, high), (-1, low))
        least = sum(count * (self._size(name).least if name else 1) for name, count in gap)
        return least >= 0 and all(count > 0 for name, count in gap if name)

    def _in_order(self, name: str, ends: list[Form]) -> list[Form]:
        ends = list(dict.fromkeys(ends))
        for one, other in itertools.combinations(ends, 2):
            if not (self._reaches(one, other) or self._reaches(other, one)):
                pair = " and ".join(f"{name}[{self._term(end)}]" for end in (one, other))
                raise InputError(f"which of {pair} comes first in the network depends on the sizes")
        return sorted(ends, key=lambda end: sum(self._reaches(end, other) for other in ends))

    def _term(self, form: Form) -> Term:
        parts: list[Term] = []
        for name, count in sorted(form, key=lambda pair: (pair[1] < 0, not pair[0], pair[0])):
            part: Term = self._size(name) if name else term(abs(count))
            part = Mul((term(abs(count)), part)) if name and abs(count) > 1 else part
            parts.append(part if count > 0 else Neg(part))
        return total(parts) if parts else term(0)


def _is_fixed(members: _Members) -> bool:
    return not any(name for name, _ in _sum((1, members.stop), (-1, members.start)))


def _lag(parent: str, theirs: Form | None, child: str, ours: Form | None) -> int:
    if theirs is None:
        return 0
    if ours is None:
        raise InputError(f"the single node {child} cannot have a parent in the family {parent}")
    gap = dict(_sum((1, ours), (-1, theirs)))
    if gap.keys() - {""} or gap.get("", 0) < 0:
        raise InputError(f"an arrow from {parent} to {child} must go to the same index, or a fixed number further on")
    return gap.get("", 0)

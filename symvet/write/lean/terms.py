"""Proof terms as a shared graph, written out so that each is proved once, under the fewest open cases."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

_DEEPEST = 8  # levels of a term on one line


@dataclass(frozen=True, eq=False)
class Term:
    """The application of `parts`: Lean text, nodes of the graph, and earlier terms.

    It rests on the `open` suppositions, which are known by their numbers. A supposition has no parts. A term that
    `closes` one takes a proof of False from it as its last part.
    """

    number: int
    parts: tuple[Part, ...]
    open: frozenset[int]
    closes: Term | None = None

    @property
    def premises(self) -> list[Term]:
        return [part for part in self.parts if isinstance(part, Term)]


Part: TypeAlias = str | int | Term


class Terms:
    """Builds terms, each once."""

    def __init__(self) -> None:
        self._made: dict[object, Term] = {}

    def apply(self, *parts: Part, closes: Term | None = None) -> Term:
        if (parts, closes) not in self._made:
            supposed = frozenset[int]().union(*(part.open for part in parts if isinstance(part, Term)))
            self._made[parts, closes] = Term(len(self._made), parts, supposed - {closes and closes.number}, closes)
        return self._made[parts, closes]

    def suppose(self) -> Term:
        number = len(self._made)
        self._made[number] = Term(number, (), frozenset({number}))
        return self._made[number]


class Script:
    """The tactics that prove False by `root`. `nodes` are the nodes that they mention, as n0, n1, ..."""

    def __init__(self, root: Term) -> None:
        self.root = root
        uses, pending = Counter([root]), [root]
        while pending:
            for premise in pending.pop().premises:
                uses[premise] += 1
                if uses[premise] == 1:
                    pending.append(premise)
        self.nodes = {part for term in uses for part in term.parts if isinstance(part, int)}
        self._texts: dict[Term, str] = {}
        self._named: dict[int, list[Term]] = defaultdict(list)
        depths: dict[Term, int] = {}
        for term in sorted(uses, key=lambda term: term.number):
            depth = 1 + max((depths[premise] for premise in term.premises), default=0)
            if term.parts and not term.closes and uses[term] == 1 and depth < _DEEPEST:
                self._texts[term], depths[term] = f"({self._applied(term.parts)})", depth
                continue
            self._texts[term], depths[term] = f"f{term.number}", 0
            if term.parts:
                self._named[max(term.open, default=-1)].append(term)

    def _applied(self, parts: tuple[Part, ...]) -> str:
        return " ".join(self._texts[p] if isinstance(p, Term) else f"n{p}" if isinstance(p, int) else p for p in parts)

    def lines(self) -> Iterator[str]:
        return self._case(-1, self._texts[self.root], "  ")

    def _case(self, supposition: int, absurdity: str, indent: str) -> Iterator[str]:
        for term in self._named[supposition]:
            if term.closes:
                yield f"{indent}have f{term.number} := {self._applied(term.parts[:-1])} <| by"
                yield f"{indent}  intro f{term.closes.number}"
                yield from self._case(term.closes.number, self._applied(term.parts[-1:]), indent + "  ")
            else:
                yield f"{indent}have f{term.number} := {self._applied(term.parts)}"
        yield f"{indent}exact {absurdity}"

"""Bayesian networks: a directed acyclic graph whose table entries are the unknowns."""

from __future__ import annotations

import difflib
import graphlib
import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from symvet import hooks
from symvet.document.arrows import NAME, Arrows
from symvet.document.errors import InputError
from symvet.document.events import EventFamily, Outcome
from symvet.document.terms import Number, Operand, Term, Var, term
from symvet.document.tree import walk

_PARENT = re.compile(rf"({NAME.pattern})(?:\s*\[\s*{NAME.pattern}\s*(?:-\s*(\d{{1,6}})\s*)?\])?|[^\s,]")


@dataclass(frozen=True, init=False)
class Items:
    """Two-valued nodes `name[first]` to `name[last]`, each with a table of its own.

    A parent that is itself a family stands for its member at the same index, or as far behind as its entry in `lags`
    says: `Items("x", "h, s[i], x[i-1]", 2, n)`. Several `Items` may share a name if their ranges follow one another.
    """

    name: str
    parents: tuple[str, ...]
    first: Term
    last: Term
    lags: tuple[int, ...]

    def __init__(self, name: str, under: str | Iterable[str], first: Operand, last: Operand) -> None:
        text = under if isinstance(under, str) else ", ".join(under)
        found = dict.fromkeys((parent, int(lag or 0)) for parent, lag in _PARENT.findall(text))
        if not all(parent for parent, _ in found):
            raise InputError(f"cannot read {text!r} as the parents of {name}: write them as 'h, s[i], x[i-1]'")
        parents, lags = zip(*found, strict=True) if found else ((), ())
        self.__dict__.update(name=name, parents=parents, first=term(first), last=term(last), lags=lags)

    @property
    def under(self) -> str:
        """The parents, as the constructor reads them."""
        return _under(zip(self.parents, self.lags, strict=True))


class Network:
    """`Network("h -> c, f; c, s[i] -> e[i] for i = 1..n")`.

    `parents` lists the single nodes, each after its parents. `items` lists the families, each after those that it has
    as parents at the same index. No single node has a parent in a family.

    A name in a range is one of `sizes`, or else a size of at least 1. `values` gives a single node more than two
    values, as an integer or a size. `latex` gives the printed name of a node or a family.
    """

    def __init__(
        self,
        arrows: str,
        *,
        regular: bool = False,
        items: Iterable[Items] = (),
        sizes: Iterable[Var] = (),
        values: Mapping[str, Operand] | None = None,
        latex: Mapping[str, str] | None = None,
    ) -> None:
        sizes = tuple(sizes)
        if not all(isinstance(size, Var) and size.kind == "size" for size in sizes):
            raise InputError('the sizes of a network are made with size("n")')
        read = Arrows(arrows, sizes)
        self.parents = _ordered(read.parents)
        self.regular = regular
        blocks = (*(Items(name, _under(above), first, last) for name, above, first, last in read.blocks()), *items)
        if twice := [block.name for block in blocks if block.name in self.parents]:
            raise InputError(f"{twice[0]} names both a node and a family of items")
        self.items = _families(blocks)
        self.values = {name: term(count) for name, count in (values or {}).items()}
        self.latex = dict(latex or {})
        if not self.parents and not self.items:
            raise InputError("the network has no nodes: write it as 'h -> c, f; c -> e'")
        for block in self.items:
            for parent, lag in zip(block.parents, block.lags, strict=True):
                (self.family if lag or self.is_family(parent) else self.event)(parent)
        for name in self.values:
            if self.is_family(name):
                raise InputError(f"each member of the family {name} has two values")
            self.event(name)

    def is_family(self, name: str) -> bool:
        return any(block.name == name for block in self.items)

    def above(self, block: Items, index: Term) -> tuple[Outcome, ...]:
        """The parents of the member of `block` at `index`, in the order of its table."""
        return tuple(
            self.family(name)[index - lag if lag else index] if self.is_family(name) else self.event(name)
            for name, lag in zip(block.parents, block.lags, strict=True)
        )

    def arity(self, name: str) -> Term:
        return self.values.get(name, Number("2"))

    def event(self, name: str) -> Outcome:
        if name not in self.parents:
            raise InputError(self.unknown(name))
        return Outcome(name, latex=self.latex.get(name, ""))

    def events(self, names: str) -> tuple[Outcome, ...]:
        return tuple(map(self.event, names.replace(",", " ").split()))

    def family(self, name: str) -> EventFamily:
        if not self.is_family(name):
            raise InputError(f"the network has no family of items called {name}")
        return EventFamily(name, self.latex.get(name, ""))

    def unknown(self, name: str) -> str:
        """The message for an event that is not a node."""
        if self.is_family(name):
            return f"{name} is a family of items, so it needs an index"
        names = list(dict.fromkeys((*self.parents, *(block.name for block in self.items))))
        close = difflib.get_close_matches(name, names, 1) or [n for n in names if n.lower() == name.lower()]
        hint = f"did you mean {close[0]}?" if close else f"the network has {', '.join(names[:20])}"
        return f"unknown event {name}: {hint}"

    @property
    def arrows(self) -> str:
        """The single nodes and their arrows, in the syntax that the constructor reads."""
        clauses = []
        for name, parents in self.parents.items():
            children = [child for child, above in self.parents.items() if name in above]
            if children or not parents:
                clauses.append(f"{name} -> {', '.join(children)}" if children else name)
        return "; ".join(clauses)

    @property
    def text(self) -> str:
        """`arrows`, and a clause for each block of a family."""
        ends = walk(*(end for block in self.items for end in (block.first, block.last)))
        taken = {*self.parents, *(block.name for block in self.items), *(v.name for v in ends if isinstance(v, Var))}
        index = Var(next(name for primes in itertools.count() if (name := "i" + "'" * primes) not in taken), "index")
        drawn = {parent for block in self.items for parent in block.parents}
        clauses = [clause for clause in self.arrows.split("; ") if clause and clause not in drawn]
        for block in self.items:
            above = ", ".join(map(str, self.above(block, index))) + " -> " * bool(block.parents)
            clauses.append(f"{above}{block.name}[{index}] for {index} = {block.first}..{block.last}")
        return "; ".join(clauses)

    def _identity(self) -> object:
        return frozenset(self.parents.items()), self.regular, frozenset(self.items), frozenset(self.values.items())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Network) and self._identity() == other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Network({self.text!r})"

    def _repr_svg_(self) -> str:
        """A notebook shows this as an image, which cannot take its colours from the page."""
        return hooks.diagram(self, ink="#1c1f24", paper="#fff")


def _under(parents: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name}[i-{lag}]" if lag else name for name, lag in parents)


def _families(blocks: tuple[Items, ...]) -> tuple[Items, ...]:
    """`blocks` in their own order, but for a family that would come before one of its parents."""
    above: dict[str, list[str]] = {block.name: [] for block in blocks}
    for block in blocks:
        above[block.name] += [p for p, lag in zip(block.parents, block.lags, strict=True) if p in above and not lag]
    depths: dict[str, int] = {}
    for name, parents in _ordered(above).items():
        depths[name] = max((depths[parent] + 1 for parent in parents), default=0)
    return tuple(sorted(blocks, key=lambda block: depths[block.name]))


def _ordered(parents: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    try:
        return {name: tuple(parents[name]) for name in graphlib.TopologicalSorter(parents).static_order()}
    except graphlib.CycleError as error:
        raise InputError(f"the network has a cycle: {' -> '.join(error.args[1])}") from None

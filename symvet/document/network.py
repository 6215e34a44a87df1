"""Bayesian networks: a directed acyclic graph whose table entries are the unknowns."""

from __future__ import annotations

import difflib
import graphlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from symvet import hooks
from symvet.document.errors import InputError
from symvet.document.events import EventFamily, Outcome
from symvet.document.terms import Number, Operand, Term, term

NAME = re.compile(r"[^\W\d]\w*'*")


@dataclass(frozen=True, init=False)
class Items:
    """Two-valued leaves `name[first]` to `name[last]`, each with a table of its own under the same parents.

    Several `Items` may share a name if their ranges follow one another.
    """

    name: str
    parents: tuple[str, ...]
    first: Term
    last: Term

    def __init__(self, name: str, under: str | Iterable[str], first: Operand, last: Operand) -> None:
        parents = tuple(under.replace(",", " ").split() if isinstance(under, str) else under)
        self.__dict__.update(name=name, parents=parents, first=term(first), last=term(last))


class Network:
    """`Network("h -> c, f; c -> e")`. `parents` lists the nodes with each after its parents.

    `values` gives a node more than two values, as an integer or a size. `latex` gives a node's printed name.
    """

    def __init__(
        self,
        arrows: str,
        *,
        regular: bool = False,
        items: Iterable[Items] = (),
        values: Mapping[str, Operand] | None = None,
        latex: Mapping[str, str] | None = None,
    ) -> None:
        self.parents = _ordered(_read_arrows(arrows))
        self.regular = regular
        self.items = tuple(items)
        self.values = {name: term(count) for name, count in (values or {}).items()}
        self.latex = dict(latex or {})
        for block in self.items:
            if block.name in self.parents:
                raise InputError(f"{block.name} names both a node and a family of items")
        for name in (*self.values, *(parent for block in self.items for parent in block.parents)):
            self.event(name)

    def arity(self, name: str) -> Term:
        return self.values.get(name, Number("2"))

    def event(self, name: str) -> Outcome:
        if name not in self.parents:
            raise InputError(self.unknown(name))
        return Outcome(name, latex=self.latex.get(name, ""))

    def events(self, names: str) -> tuple[Outcome, ...]:
        return tuple(map(self.event, names.replace(",", " ").split()))

    def family(self, name: str) -> EventFamily:
        if all(block.name != name for block in self.items):
            raise InputError(f"the network has no family of items called {name}")
        return EventFamily(name, self.latex.get(name, ""))

    def unknown(self, name: str) -> str:
        """The message for an event that is not a node."""
        if any(block.name == name for block in self.items):
            return f"{name} is a family of items, so it needs an index"
        close = difflib.get_close_matches(name, self.parents, 1) or [
            n for n in self.parents if n.lower() == name.lower()
        ]
        hint = f"did you mean {close[0]}?" if close else f"the network has {', '.join(list(self.parents)[:20])}"
        return f"unknown event {name}: {hint}"

    @property
    def arrows(self) -> str:
        """The nodes and arrows, in the syntax that the constructor reads."""
        clauses = []
        for name, parents in self.parents.items():
            children = [child for child, above in self.parents.items() if name in above]
            if children or not parents:
                clauses.append(f"{name} -> {', '.join(children)}" if children else name)
        return "; ".join(clauses)

    def _identity(self) -> object:
        return frozenset(self.parents.items()), self.regular, self.items, frozenset(self.values.items())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Network) and self._identity() == other._identity())

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"Network({self.arrows!r})"

    def _repr_svg_(self) -> str:
        """A notebook shows this as an image, which cannot take its colours from the page."""
        return hooks.diagram(self, ink="#1c1f24", paper="#fff")


def _read_arrows(arrows: str) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    for clause in filter(str.strip, re.split(r"[;\n]", arrows)):
        above: list[str] = []
        for layer in re.split(r"->|→", clause):
            names = [name.strip() for name in layer.split(",")]
            for name in names:
                if not NAME.fullmatch(name):
                    raise InputError(f"cannot read {clause.strip()!r} in the network: write it as 'h -> c, f; c -> e'")
                known = parents.setdefault(name, [])
                known += [parent for parent in dict.fromkeys(above) if parent not in known]
            above = names
    if not parents:
        raise InputError("the network has no nodes: write it as 'h -> c, f; c -> e'")
    return parents


def _ordered(parents: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    try:
        return {name: tuple(parents[name]) for name in graphlib.TopologicalSorter(parents).static_order()}
    except graphlib.CycleError as error:
        raise InputError(f"the network has a cycle: {' -> '.join(error.args[1])}") from None

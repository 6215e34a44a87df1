"""Events and their probabilities.

A node of a network takes the values 1 to K, where K is 2 unless declared. The event `c` is value 1, `c**k` is value
k, and `c**0`, like `~c`, is any value but 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NoReturn

from symvet.document.errors import InputError
from symvet.document.terms import Operand, Term, term
from symvet.document.tree import Node


class Event(Node):
    def __and__(self, other: Event) -> Event:
        return Both((*(self.parts if isinstance(self, Both) else (self,)), event(other)))

    def __or__(self, other: Event) -> Given:
        return Given(self, event(other))

    def __invert__(self) -> Event:
        return Complement(self)

    def __bool__(self) -> bool:
        raise InputError("in Python, write a & b, either(a, b) and ~a for events, not and, or, not")

    def _as_number(self, other: object = None) -> NoReturn:
        raise InputError(f"{self} is an event: write P({self}) for its probability, a & b for 'and', ~a for 'not'")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __neg__ = _as_number


class Outcome(Event):
    """The node `name`, or item `index` of that family, takes `value` (1 if none). In `latex`, `#1` is the index."""

    name: str
    index: Term | None = None
    value: Term | None = None
    latex: str = ""

    def __pow__(self, value: Operand) -> Outcome:
        return Outcome(self.name, self.index, term(value), self.latex)

    def printed_as(self, latex: str) -> Outcome:
        """The same event under another printed name, as when a paper drops a subscript."""
        return Outcome(self.name, self.index, self.value, latex)


class Run(Event):
    """Every item of a family from `first` to `last` occurs: e_1 ... e_n. An empty run is certain."""

    name: str
    first: Term
    last: Term
    latex: str = ""


class Complement(Event):
    operand: Event


class Both(Event):
    parts: tuple[Event, ...]


class Either(Event):
    parts: tuple[Event, ...]


class Probability(Term):
    """`latex` is the letter that is printed, such as `P'`. It does not change the meaning."""

    event: Event
    given: Event | None = None
    latex: str = "P"


@dataclass(frozen=True)
class Given:
    """`a | b`, on its way into `P`."""

    event: Event
    given: Event

    def __or__(self, other: object) -> Given:
        raise InputError("a probability has one bar: write either(a, b) for 'a or b'")


@dataclass(frozen=True)
class EventFamily:
    """The items of a network that share a name: `e[3]` is one of them, and `e.run(1, n)` is e_1 ... e_n."""

    name: str
    latex: str = ""

    __iter__ = None

    def __getitem__(self, index: Operand) -> Outcome:
        return Outcome(self.name, term(index), None, self.latex)

    def run(self, first: Operand, last: Operand) -> Run:
        return Run(self.name, term(first), term(last), self.latex)


def event(value: object) -> Event:
    if not isinstance(value, Event):
        raise InputError(f"expected an event, but found {value!r}")
    return value

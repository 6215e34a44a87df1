"""Indices as integer affine forms in sizes and generic elements, and what is known of their order.

A form is non-negative if it is so with each generic element at the worse end of its range and each size at its least
value, perhaps after a known inequality is taken away. What that leaves open is `Unsettled`: the caller then splits a
range, or the sizes, in two.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from symvet.document.terms import Mul, Neg, Term, Var, term, total
from symvet.kernel.graph import NEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.lower.lowered import OutOfScope


@dataclass(frozen=True, eq=False)
class Generic:
    """Any integer from `first` to `last`. It is numbered after those in `inside`, on which it depends.

    A witness is not any integer, but one at which a certain formula fails if there is one.
    """

    name: str
    first: Position
    last: Position
    number: int
    inside: frozenset[Generic]
    is_witness: bool = False

    def __hash__(self) -> int:
        return self.number

    @cached_property
    def at(self) -> Affine:
        return Affine(((self, 1),), 0)

    @cached_property
    def length(self) -> Position:
        return self.last - self.first + 1


Symbol: TypeAlias = str | Generic


@dataclass(frozen=True)
class Affine:
    """Never a constant: arithmetic gives an `int` where it can."""

    terms: tuple[tuple[Symbol, int], ...]
    constant: int

    def __add__(self, other: Position) -> Position:
        if isinstance(other, int):
            return Affine(self.terms, self.constant + other)
        merged = dict(self.terms)
        for symbol, count in other.terms:
            merged[symbol] = merged.get(symbol, 0) + count
        terms = sorted(((s, count) for s, count in merged.items() if count), key=lambda pair: _rank(pair[0]))
        constant = self.constant + other.constant
        return Affine(tuple(terms), constant) if terms else constant

    def __mul__(self, scale: int) -> Position:
        return Affine(tuple((s, count * scale) for s, count in self.terms), self.constant * scale) if scale else 0

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Position:
        return self * -1

    def __sub__(self, other: Position) -> Position:
        return self + -other

    def __rsub__(self, other: int) -> Position:
        return -self + other


Position: TypeAlias = int | Affine


class Unsettled(Exception):
    """`form >= 0` may hold and may fail."""

    def __init__(self, form: Affine) -> None:
        self.form = form


def _rank(symbol: Symbol) -> tuple[int, str]:
    return (-1, symbol) if isinstance(symbol, str) else (symbol.number, "")


def order(position: Position) -> tuple[object, ...]:
    """A key for sorting, which says nothing of size but for forms that differ by a constant."""
    if isinstance(position, int):
        return (), position
    return tuple((_rank(symbol), count) for symbol, count in position.terms), position.constant


def coefficient(position: Position, symbol: Symbol) -> int:
    return 0 if isinstance(position, int) else dict(position.terms).get(symbol, 0)


def generics(*positions: Position) -> frozenset[Generic]:
    """Those in `positions`, and those on which they depend."""
    found = [s for p in positions if isinstance(p, Affine) for s, _ in p.terms if isinstance(s, Generic)]
    return frozenset(found).union(*(generic.inside for generic in found))


def moved(position: Position, values: Mapping[Generic, Position] | Mapping[str, int]) -> Position:
    """`position` with all of `values` put in at once."""
    if isinstance(position, int):
        return position
    known: dict[object, Position] = dict(values.items())
    if not any(symbol in known for symbol, _ in position.terms):
        return position
    result: Position = position.constant
    for symbol, count in position.terms:
        result = result + known.get(symbol, Affine(((symbol, 1),), 0)) * count
    return result


def lowest(position: Position) -> Position:
    """A lower bound in the sizes alone."""
    while isinstance(position, Affine) and isinstance(generic := position.terms[-1][0], Generic):
        position = moved(position, {generic: generic.first if position.terms[-1][1] > 0 else generic.last})
    return position


@dataclass(frozen=True)
class Case:
    """The sizes that have the `fixed` values, are otherwise `least` or more, and make each of `known` non-negative.

    An integer of either sign becomes a size once its sign is chosen. If `negated`, its name stands for its opposite.
    """

    variables: Mapping[str, Var]
    least: Mapping[str, int]
    fixed: Mapping[str, int] = field(default_factory=dict)
    known: tuple[Affine, ...] = ()
    chosen: tuple[str | Affine, ...] = ()
    splits: int = 0
    negated: frozenset[str] = frozenset()
    _certain: dict[Affine, bool] = field(default_factory=dict, init=False)

    @cached_property
    def is_concrete(self) -> bool:
        return all(name in self.fixed for name in self.least)

    def size(self, name: str) -> Position:
        found = self.fixed[name] if name in self.fixed else Affine(((name, 1),), 0)
        return -found if name in self.negated else found

    def is_unsigned(self, name: str) -> bool:
        """Whether an integer has yet to have its sign chosen."""
        return name not in self.least and name not in self.fixed

    def floor(self, form: Position) -> int | None:
        """The least value of a form in the sizes, if no size is subtracted."""
        if isinstance(form, int):
            return form
        if any(count < 0 or not isinstance(name, str) for name, count in form.terms):
            return None
        return form.constant + sum(count * self.least[str(name)] for name, count in form.terms)

    def holds(self, form: Position) -> bool:
        """Whether `form >= 0` is certain."""
        if isinstance(form, int):
            return form >= 0
        if form not in self._certain:
            self._certain[form] = self._is_certain(form)
        return self._certain[form]

    def _is_certain(self, form: Affine) -> bool:
        bound = lowest(form)
        floors = map(self.floor, (bound, *(bound - spare for spare in self.known)))
        return any(floor is not None and floor >= 0 for floor in floors)

    def decide(self, form: Position) -> bool:
        """Whether `form >= 0`."""
        if isinstance(form, int):
            return form >= 0
        if self.holds(form):
            return True
        if self.holds(-form - 1):
            return False
        raise Unsettled(form)

    def has_sign(self, form: Position, signs: int) -> bool:
        """Whether the sign of `form` is one of `signs`."""
        if signs == NONZERO:
            return not self.has_sign(form, ZERO)
        strict = int(not signs & ZERO)
        return bool(
            (signs & NEGATIVE or self.decide(form - strict)) and (signs & POSITIVE or self.decide(-form - strict))
        )

    def within(self, position: Position, first: Position, last: Position) -> bool:
        return self.holds(position - first) and self.holds(last - position)

    def larger(self, a: Position, b: Position) -> Position:
        return b if self.holds(b - a) or not self.decide(a - b) else a

    def smaller(self, a: Position, b: Position) -> Position:
        return -self.larger(-a, -b)

    def assuming(self, form: Position) -> Case:
        """This case where `form >= 0`."""
        if isinstance(form, int) or self.holds(form):
            return self
        (name, count), *others = form.terms
        if others or count < 0:
            return replace(self, known=(*self.known, form))
        return replace(self, least={**self.least, str(name): -(form.constant // count)})

    def halves(self, form: Affine) -> Iterator[Case]:
        """Cases that cover this one, and come nearer to settling `form >= 0`."""
        if generics(form):
            raise OutOfScope(f"cannot tell where {self.spelled(form)} >= 0")
        if len({count > 0 for _, count in form.terms}) == 2:
            for side in (form, -form - 1):
                if isinstance(side, Affine):
                    yield replace(self.assuming(side), chosen=(*self.chosen, side))
            return
        name = str(form.terms[0][0])
        chosen = tuple(dict.fromkeys((*self.chosen, name)))
        if self.is_unsigned(name):
            yield replace(self, least={**self.least, name: 0}, chosen=chosen)
            yield replace(self, least={**self.least, name: 1}, chosen=chosen, negated=self.negated | {name})
            return
        least = self.least[name]
        rest = [moved(known, {name: least}) for known in self.known]
        if not any(replace(self, known=()).holds(-known - 1) for known in rest):
            kept = tuple(known for known in rest if isinstance(known, Affine))
            yield replace(self, fixed={**self.fixed, name: least}, known=kept, chosen=chosen, splits=self.splits + 1)
        above = replace(self, least={**self.least, name: least + 1}, known=(), chosen=chosen, splits=self.splits + 1)
        if not any(above.holds(-known - 1) for known in self.known):
            yield replace(above, known=self.known)

    def spelled(self, position: Position) -> Term:
        if isinstance(position, int):
            return term(position)
        added: list[Term] = []
        taken: list[Term] = []
        for symbol, count in position.terms:
            name = self.variables[symbol] if isinstance(symbol, str) else Var(symbol.name, "index")
            (added if (count > 0) != (symbol in self.negated) else taken).append(
                name if abs(count) == 1 else Mul((term(abs(count)), name))
            )
        if position.constant:
            (added if position.constant > 0 else taken).append(term(abs(position.constant)))
        return total((*added, *map(Neg, taken)))

    def __str__(self) -> str:
        def words(choice: str | Affine) -> str:
            if isinstance(choice, Affine):
                return f"{self.spelled(choice)} >= 0"
            if choice in self.fixed:
                return f"{choice} = {self.size(choice)}"
            return f"{choice} {'<= -' if choice in self.negated else '>= '}{self.least[choice]}"

        return ", ".join(map(words, self.chosen))

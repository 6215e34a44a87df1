"""Sums and products over ranges of any length.

A range of constant length is written out. Over any other, the body is taken at a generic element. A sum then splits
by linearity into atoms, the sums of monomials, and a product splits into atoms, the products of irreducible factors.
An atom's index is shifted and named in one way only, so that equal sums are the same variable.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias, TypeVar

from flint import fmpq_poly

from symvet.document.terms import Bind, Opaque, Pow, Term, Var
from symvet.kernel.graph import operands
from symvet.lower import rules
from symvet.lower.algebra import Aggregate, Algebra, Applied, Member, multiplied_signs, summed_signs
from symvet.lower.cuts import Cuts, Placing
from symvet.lower.limits import MAX_EXPONENT, MAX_FACTORED_DEGREE
from symvet.lower.lowered import OutOfScope
from symvet.lower.polynomials import Monomial, Polynomials, primes
from symvet.lower.positions import Affine, Generic, Position, Unsettled, coefficient, generics, moved, order

T = TypeVar("T")
Operation: TypeAlias = Literal["sum", "product"]

INDEX_AXIS = "~"
"""The axis of an index that is used as a number. It sorts last."""


@dataclass(frozen=True)
class Rewrite:
    """`member` equals node `value` for all values of `indices`, by the assumption `name`."""

    name: str
    member: Member
    indices: tuple[Generic, ...]
    value: int


class Ranges:
    """`written` has each sum as it was asked for: its index, its body, and the node that it became. So has
    `written_products` each product.
    """

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.case = algebra.case
        self.cuts = Cuts(algebra)
        self.polynomials = Polynomials(algebra)
        self.active: list[Generic] = []
        self.rewrites: list[Rewrite] = []
        self.written: dict[tuple[Generic, int], int] = {}
        self.written_products: dict[tuple[Generic, int], int] = {}
        self.known: dict[tuple[Operation, Generic, int, int], int] = {}
        self._placings: dict[tuple[int, Generic, int], list[Placing]] = {}
        self._generics: dict[tuple[Position, Position, int], Generic] = {}
        self._names = set(self.case.variables)
        self._coordinates: dict[int, frozenset[tuple[str, Position]]] = {}

    # Generic elements

    def generic(self, first: Position, last: Position, avoid: Collection[Generic], hint: str = "i") -> Generic:
        """The first generic element of a range that is not one of `avoid`."""
        key = next(k for depth in itertools.count() if self._generics.get(k := (first, last, depth)) not in avoid)
        if key not in self._generics:
            self._generics[key] = Generic(self._name(hint), first, last, len(self._names), generics(first, last))
        return self._generics[key]

    def witness(self, index: Generic) -> Generic:
        """A new element of the range of `index`, which may depend on all those that are in use around it."""
        inside = index.inside.union(generics(*(outer.at for outer in self.active if outer is not index)))
        return Generic(self._name(index.name), index.first, index.last, len(self._names), inside, True)

    def _name(self, hint: str) -> str:
        names = itertools.chain((hint, *"ijkl"), (f"{hint}{count}" for count in itertools.count(2)))
        name = next(name for name in names if name not in self._names)
        self._names.add(name)
        return name

    def is_inhabited(self, index: Generic) -> bool:
        return self.case.holds(index.length - 1)

    def each(
        self, first: Position, last: Position, body: Callable[[Position, Generic | None], T], hint: str = "i"
    ) -> list[T]:
        """`body` at single positions and generic elements that together cover the range, once each.

        The range is split wherever `body` cannot settle an inequality in its generic element.
        """
        length = last - first + 1
        if isinstance(length, int):
            self.algebra.budget.unroll(length)
            return [body(first + step, None) for step in range(length)]
        if self.case.holds(-length) or not self.case.decide(length):
            return []
        self.algebra.budget.unroll(1)
        index = self.generic(first, last, self.active, hint)
        self.active.append(index)
        try:
            return [body(index.at, index)]
        except Unsettled as doubt:
            slope = coefficient(doubt.form, index)
            if not slope:
                raise
            rest = doubt.form - index.at * slope
            # The place of a cut must not depend on an index that is bound inside this range.
            if abs(slope) != 1 or not generics(rest) <= generics(*(outer.at for outer in self.active[:-1])):
                raise OutOfScope(f"cannot tell where {self.case.spelled(doubt.form)} >= 0") from None
            point = -rest if slope > 0 else rest + 1
        finally:
            self.active.pop()
        if not (self.case.decide(point - first) and self.case.decide(last + 1 - point)) or point in (first, last + 1):
            raise OutOfScope(f"cannot split a range at {self.case.spelled(point)}")
        self.algebra.use(rules.SPLITTING)
        return [*self.each(first, point - 1, body, hint), *self.each(point, last, body, hint)]

    def big(
        self,
        operation: Operation,
        first: Position,
        last: Position,
        body: Callable[[Position], int],
        avoid: Collection[Generic] = (),
    ) -> int:
        """A sum or product that the author did not write. `body` may use the active elements, and those in `avoid`."""
        depth = len(self.active)
        self.active += avoid
        try:
            parts = self.each(first, last, lambda position, index: self.closed(operation, index, body(position)))
        finally:
            del self.active[depth:]
        return self.algebra.plus(*parts) if operation == "sum" else self.algebra.times(*parts)

    def closed(self, operation: Operation, index: Generic | None, body: int) -> int:
        """The sum or product of `body` over the range of `index`, or `body` itself at a single position."""
        if index is None:
            return body
        key = operation, index, body, len(self.rewrites)
        if key not in self.known:
            self.known[key] = self._closed(operation, index, body)
        return self.known[key]

    def _closed(self, operation: Operation, index: Generic, body: int) -> int:
        algebra = self.algebra
        rewritten = self._rewritten(body, index)
        if operation == "product":
            result = self.written_products[index, body] = self._product(index, rewritten)
            return result
        result = self.written[index, body] = self._sum(index, rewritten)
        if not self.is_inhabited(index) and algebra.signs.doubts(result):
            self.case.decide(index.length - 1)  # a denominator that has moved out is not there if the range is empty
        if algebra.free(result) >= (algebra.free(body) | index.inside) - {index} and not algebra.signs.doubts(body):
            signs = summed_signs(algebra.signs(body), self.is_inhabited(index))
            if not algebra.signs.among(result, signs):
                algebra.declare(result, signs, rules.TERMWISE)
        return result

    # Sums

    def monomials(self, index: Generic, body: int) -> dict[Monomial, int]:
        return self.polynomials.linear(body, lambda at: index in self.algebra.free(at))

    def _sum(self, index: Generic, body: int) -> int:
        algebra = self.algebra
        algebra.use(rules.SUMS)
        parts = self.monomials(index, body).items()
        return algebra.plus(*(algebra.times(scale, self._monomial_sum(index, monomial)) for monomial, scale in parts))

    def _monomial_sum(self, index: Generic, monomial: Monomial) -> int:
        algebra = self.algebra
        if not monomial:
            return algebra.position(index.length)
        if len(monomial) == 1:
            ((at, exponent),) = monomial
            record = algebra.records.get(at)
            if record is index and 0 < exponent <= MAX_FACTORED_DEGREE:
                return self._power_sum(index, exponent)
            if isinstance(record, Member) and record.row and exponent == 1:
                value, *others = record.positions
                if (value, record.arity) == (index.at, index.last) and index not in generics(*others):
                    return record.row(index.first)
        return self._atoms("sum", index, algebra.monomial(monomial))

    def _power_sum(self, index: Generic, exponent: int) -> int:
        """Faulhaber's formula: B(t + 1) - B(t) = (k + 1) t^k, for the Bernoulli polynomial B of degree k + 1."""
        algebra = self.algebra
        algebra.use(rules.POWER_SUMS)
        scaled = fmpq_poly.bernoulli_poly(exponent + 1) / (exponent + 1)

        def value(end: Position) -> int:
            at = algebra.position(end)
            return self.polynomials.polynomial(
                [(((at, k),), Fraction(int(c.p), int(c.q))) for k, c in enumerate(scaled.coeffs()) if k]
            )

        return algebra.minus(value(index.last + 1), value(index.first))

    # Products

    def _product(self, index: Generic, body: int) -> int:
        algebra = self.algebra
        algebra.use(rules.PRODUCTS)
        scale, powers = self.polynomials.factored(body)
        if not scale and self.is_inhabited(index):
            return algebra.zero
        steady = [(algebra.graph.const(prime), k) for prime, k in primes(scale)] if scale else [(algebra.zero, 1)]
        steady += [(algebra.graph.const(-1), 1)] if scale < 0 else []
        steady += [(at, k) for at, k in powers if index not in algebra.free(at)]
        parts = [(self._power(at, index.length), k) for at, k in steady]
        parts += [(self._atoms("product", index, at), k) for at, k in powers if index in algebra.free(at)]
        return algebra.monomial(parts)

    def power(self, base: int, exponent: Affine) -> int:
        """`base` to a power that is not negative."""
        return self._product(self.generic(1, exponent, self.algebra.free(base)), base)

    def _power(self, base: int, exponent: Position) -> int:
        """With each symbol counted from an end of its range, the exponent is a sum of counts that are not negative."""
        algebra = self.algebra
        counts: list[tuple[Position, int]] = []
        rest = exponent
        while isinstance(rest, Affine) and (rest.terms[-1][1] > 0 or isinstance(rest.terms[-1][0], Generic)):
            symbol, times = rest.terms[-1]
            if isinstance(symbol, str):
                count = Affine(((symbol, 1),), 0) - self.case.least[symbol]
            else:
                count, times = (symbol.at - symbol.first, times) if times > 0 else (symbol.last - symbol.at, -times)
            counts.append((count, times))
            rest = rest - count * times
        if not isinstance(rest, int) or not 0 <= rest <= MAX_EXPONENT:
            counts, rest = [(exponent, 1)], 0
        atoms = [(self._atom("product", self.generic(1, n, algebra.free(base)), base), k) for n, k in counts]
        return algebra.monomial([*atoms, (base, rest)])

    # Atoms

    def _atoms(self, operation: Operation, index: Generic, body: int) -> int:
        """Shift the index so that the leading member is at the index itself, and cut the range."""
        algebra, first, last = self.algebra, index.first, index.last
        algebra.budget.check(len(algebra.graph.nodes))
        others = algebra.free(body) - {index}
        slope, offset = 1, self._offset(body, index, 1)
        if offset is None:
            slope, offset = -1, self._offset(body, index, -1)
        if offset is None:
            slope, offset = 1, 0
        first, last = (first + offset, last + offset) if slope > 0 else (offset - last, offset - first)
        shifted = self.generic(first, last, others, index.name)
        body = self.substituted(body, {index: (shifted.at - offset) * slope})
        if (point := self.cuts.inside(self.placings(body, shifted), first, last)) is not None:
            algebra.use(rules.SPLITTING)
            parts = [self.across(operation, shifted, body, *ends, {}) for ends in ((first, point - 1), (point, last))]
            return algebra.plus(*parts) if operation == "sum" else algebra.times(*parts)
        if (slope, offset) != (1, 0):
            return self.closed(operation, shifted, body)
        if operation == "sum" and shifted is not index:
            return self._sum(shifted, body)  # the order of a monomial's factors depends on the name of the index
        return self._atom(operation, shifted, body)

    def _offset(self, body: int, index: Generic, slope: int) -> Position | None:
        placings = self.placings(body, index, slope)
        return placings[0][1] if placings else None

    def _atom(self, operation: Operation, index: Generic, body: int) -> int:
        algebra, spelled = self.algebra, self.case.spelled
        record = Aggregate(operation, index, body)
        if record not in algebra.variables:

            def meaning(inner: Term) -> Term:
                if operation == "product" and index not in algebra.free(body):
                    return Pow(inner, spelled(index.length))
                return Bind(operation, (Var(index.name, "index"),), spelled(index.first), spelled(index.last), inner)

            at = algebra.atom(record, (body,), meaning, record)
            signs = algebra.signs(body)
            signs = summed_signs(signs, self.is_inhabited(index)) if operation == "sum" else multiplied_signs(signs)
            algebra.declare(at, signs, rules.TERMWISE)
        return algebra.variables[record]

    def coordinates(self, at: int) -> frozenset[tuple[str, Position]]:
        """The axes and positions of the members in a node, those in its atoms too."""
        if at not in self._coordinates:
            match self.algebra.records.get(at):
                case Member(_, axes, positions):
                    found = frozenset(zip(axes, positions, strict=True))
                case Aggregate(_, index, body):
                    found = frozenset(pair for pair in self.coordinates(body) if index not in generics(pair[1]))
                case Applied(function, arguments):
                    axes_of = dict(self.axes(function, arguments))
                    found = frozenset().union(
                        *(
                            {axes_of[slot]} if slot in axes_of else self.coordinates(a)
                            for slot, a in enumerate(arguments)
                        )
                    )
                case Generic() as index:
                    found = frozenset({(INDEX_AXIS, index.at)})
                case _:
                    found = frozenset().union(*map(self.coordinates, operands(self.algebra.graph.nodes[at])))
            self._coordinates[at] = found
        return self._coordinates[at]

    def axes(self, function: str | Opaque, arguments: tuple[int, ...]) -> Iterator[tuple[int, Placing]]:
        """The whole arguments of an unknown function, by slot. Each places it as an index places a member."""
        for slot, argument in enumerate(arguments if isinstance(function, Opaque) else ()):
            if isinstance(position := self.algebra.exact(argument), int | Affine):
                yield slot, (f"{function}[{slot}]", position)

    def placings(self, body: int, index: Generic, slope: int = 1) -> list[Placing]:
        """The axes along which `body` moves with `index`, and by how much it is ahead on each."""
        key = body, index, slope
        if key not in self._placings:
            moving = (pair for pair in self.coordinates(body) if coefficient(pair[1], index) == slope)
            found = ((axis, position - index.at * slope) for axis, position in moving)
            steady = (pair for pair in found if not generics(pair[1]))
            self._placings[key] = sorted(steady, key=lambda pair: (pair[0], order(pair[1])))
        return self._placings[key]

    # Substitution

    def across(
        self,
        operation: Operation,
        index: Generic,
        body: int,
        first: Position,
        last: Position,
        values: Mapping[Generic, Position],
    ) -> int:
        """The sum or product of `body`, with `values` put in, as `index` runs over a range of length 0 or more."""
        algebra, length = self.algebra, last - first + 1
        if isinstance(length, int):
            algebra.budget.unroll(length)
            parts = [self.substituted(body, {**values, index: first + step}) for step in range(length)]
            return algebra.plus(*parts) if operation == "sum" else algebra.times(*parts)
        if self.case.holds(-length):
            return algebra.zero if operation == "sum" else algebra.one
        inner = self.generic(first, last, (algebra.free(body) - {index}) | generics(*values.values()), index.name)
        return self.closed(operation, inner, self.substituted(body, {**values, index: inner.at}))

    def substituted(
        self, root: int, values: Mapping[Generic, Position], members: Mapping[int, int] | None = None
    ) -> int:
        """`root` with generic elements at positions within their ranges, and with other nodes for some members."""
        algebra = self.algebra
        values = {index: position for index, position in values.items() if position != index.at}
        done = dict(members or {})

        def visit(at: int) -> int:
            if not members and algebra.free(at).isdisjoint(values):
                return at
            if at not in done:
                done[at] = rebuilt(at)
            return done[at]

        def rebuilt(at: int) -> int:
            node = algebra.graph.nodes[at]
            match algebra.records.get(at):
                case Member(positions=positions, make=make):
                    return make(tuple(moved(position, values) for position in positions))
                case Aggregate(operation, index, body) if not algebra.free(at).isdisjoint(values):
                    ends = moved(index.first, values), moved(index.last, values)
                    return self.across(operation, index, body, *ends, values)
                case Applied(_, arguments, make):
                    return at if (others := tuple(map(visit, arguments))) == arguments else make(*others)
                case Generic() as index:
                    return algebra.position(moved(index.at, values))
            below = operands(node)
            return algebra.graph.node(node[0], *map(visit, below), *node[1 + len(below) :])

        algebra.budget.check(len(algebra.graph.nodes))
        return visit(root)

    def _rewritten(self, body: int, index: Generic) -> int:
        """`body` after each rewrite in turn, at the members that vary with `index`."""
        algebra, saved = self.algebra, self.rewrites
        try:
            self.rewrites = []
            varying = self._varying(body, index) if saved else {}
            for rewrite in saved:
                matches = ((at, self._matched(rewrite, member)) for at, member in varying.items())
                members = {at: self.substituted(rewrite.value, values) for at, values in matches if values}
                members = {at: value for at, value in members.items() if at != value}
                if members:
                    algebra.use(rules.SUBSTITUTION)
                    algebra.relied_on.add(rewrite.name)
                    body = self.substituted(body, {}, members)
                    varying = self._varying(body, index)
        finally:
            self.rewrites = saved
        return body

    def equals(self, at: int) -> list[tuple[str, int]]:
        """The variables to which a member at a single position is rewritten, each with the assumption's name."""
        algebra, member, saved = self.algebra, self.algebra.records.get(at), self.rewrites
        if not isinstance(member, Member) or algebra.free(at):
            return []
        matches = [(r, self._matched(r, member)) for r in saved if algebra.graph.nodes[r.value][0] == "var"]
        try:
            self.rewrites = []
            return [(rewrite.name, self.substituted(rewrite.value, values)) for rewrite, values in matches if values]
        finally:
            self.rewrites = saved

    def _varying(self, body: int, index: Generic) -> dict[int, Member]:
        algebra = self.algebra
        records = ((at, algebra.records.get(at)) for at in algebra.reach((body,)))
        return {at: record for at, record in records if isinstance(record, Member) and index in algebra.free(at)}

    def _matched(self, rewrite: Rewrite, member: Member) -> dict[Generic, Position] | None:
        if rewrite.member.family != member.family:
            return None
        pairs = list(zip(rewrite.member.positions, member.positions, strict=True))
        if any(a != b for a, b in pairs if isinstance(a, int)):
            return None
        values: dict[Generic, Position] = {}
        for index in rewrite.indices:
            found = [b - (a - index.at) for a, b in pairs if not generics(a - index.at)]
            if not found or not self.case.within(found[0], moved(index.first, values), moved(index.last, values)):
                return None
            values[index] = found[0]
        return values if all(moved(a, values) == b for a, b in pairs) else None

"""The graph of one case, with what each variable stands for and the signs that hold whatever is assumed."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from symvet.document.errors import InputError
from symvet.document.terms import Add, Apply, Div, Element, Mul, Neg, Opaque, Pow, Term, Var, term
from symvet.document.unknowns import Quantity, Unknown
from symvet.kernel.graph import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Graph, operands
from symvet.kernel.signs import combine
from symvet.lower import rules
from symvet.lower.limits import MAX_BITS, Budget
from symvet.lower.positions import Affine, Case, Generic, Position, Symbol, generics, lowest

Exact: TypeAlias = int | Fraction | Affine
LONGEST_NAME = 300


@dataclass(frozen=True)
class Member:
    """A member of a family of reals, or a table entry. `axes` says what each of its `positions` counts.

    `make` gives the member at other positions. `row` is for an entry of a node with a symbolic number of values: it
    gives the sum of the entries from a value to the last, which is `arity`. The value is then the first position.
    """

    family: Hashable
    axes: tuple[str, ...]
    positions: tuple[Position, ...]
    make: Callable[[tuple[Position, ...]], int]
    arity: Position | None = None
    row: Callable[[Position], int] | None = None


@dataclass(frozen=True)
class Aggregate:
    """The sum or product of node `body` over the range of `index`, whose length is not negative."""

    operation: Literal["sum", "product"]
    index: Generic
    body: int


@dataclass(frozen=True)
class Applied:
    """A function that has a value everywhere, at the nodes `arguments`. `make` applies it to other nodes.

    It is one in a theory's balls.py, or the unknown function of an `Opaque`.
    """

    function: str | Opaque
    arguments: tuple[int, ...]
    make: Callable[..., int]


Record: TypeAlias = Member | Aggregate | Applied | Symbol


class Signs:
    """The signs that nodes can have, by the rules of signs alone, given those `known` here and in `base`."""

    def __init__(self, algebra: Algebra, base: Signs | None = None) -> None:
        self.algebra = algebra
        self.known: dict[int, int] = {}
        self._inherited = base.known if base else {}
        self._found: dict[int, int] = {}

    def __call__(self, at: int) -> int:
        if at not in self._found:
            node = self.algebra.graph.nodes[at]
            self._found[at] = combine(node, [self(operand) for operand in operands(node)])
        return self._found[at] & self.known.get(at, ANY) & self._inherited.get(at, ANY)

    def among(self, at: int, signs: int) -> bool:
        return not self(at) & ~signs

    def learn(self, at: int, signs: int) -> None:
        if not self.among(at, signs):
            self.known[at] = self.known.get(at, ANY) & signs
            self._found.clear()

    def doubts(self, *roots: int) -> list[int]:
        """The denominators that may be zero, those in the arguments of functions too."""
        nodes = self.algebra.graph.nodes
        found = (nodes[at][2] for at in sorted(self.algebra.reach(roots)) if nodes[at][0] == "div")
        return [at for at in dict.fromkeys(found) if not self.among(at, NONZERO)]


class Algebra:
    """`facts[node]` are the named formulas that an obligation takes as true if it holds that node.

    `lemmas` are the names of hypotheses that are no assumptions, and `costly` those that slow a search.
    `relied_on` names the assumptions that were built into nodes or facts, and so may be used without being cited.
    """

    def __init__(self, case: Case, budget: Budget) -> None:
        self.graph = Graph()
        self.case = case
        self.budget = budget
        self.terms: dict[int, Term] = {}
        self.unknowns: dict[int, Unknown] = {}
        self.records: dict[int, Record] = {}
        self.facts: dict[int, list[tuple[str, int]]] = {}
        self.rules: dict[str, None] = {}
        self.lemmas = set(rules.FACTS)
        self.costly: set[str] = set()
        self.relied_on: set[str] = set()
        self.variables: dict[Hashable, int] = {}
        self.signs = Signs(self)
        self.zero, self.one = self.graph.const(0), self.graph.const(1)
        self._free: dict[int, frozenset[Generic]] = {}
        self._exact: dict[int, Exact | None] = {}
        self._spelled: dict[int, tuple[Term, int]] = {}

    def use(self, rule: str) -> None:
        self.rules[rule] = None

    # Variables

    def variable(self, key: Hashable, meaning: Term, record: Record | None = None, name: str = "") -> int:
        """A new variable, named as `meaning` is written."""
        name = name or str(meaning)
        while ("var", name) in self.graph.positions:
            name += "'"
        at = self.variables[key] = self.graph.var(name)
        self.terms[at] = meaning
        if record is not None:
            self.records[at] = record
        return at

    def atom(self, key: Hashable, inner: Iterable[int], meaning: Callable[..., Term], record: Record | None) -> int:
        """A new variable for a function of the nodes `inner`."""
        spellings = [self._spelling(at) for at in inner]
        name = "" if sum(length for _, length in spellings) <= LONGEST_NAME else f"atom{len(self.records)}"
        return self.variable(key, meaning(*(written for written, _ in spellings)), record, name)

    def real(self, name: str, meaning: Term) -> int:
        key = Quantity(name)
        if key not in self.variables:
            self.unknowns[self.variable(key, meaning)] = key
        return self.variables[key]

    def integer(self, name: Var) -> int:
        """An integer whose sign the case leaves open, as a real number k with k(k - 1) >= 0 and k(k + 1) >= 0."""
        key, graph = ("integer", name.name), self.graph
        if key not in self.variables:
            at = self.variable(key, name)
            products = (graph.mul(at, graph.node(side, at, self.one)) for side in ("sub", "add"))
            self.facts[at] = [(rules.WHOLE, graph.node("rel", product, NONNEGATIVE)) for product in products]
        return self.variables[key]

    def element(self, family: str, positions: tuple[Position, ...], latex: str) -> int:
        key = "element", family, positions
        if key not in self.variables:
            axes = tuple(f"{family}[{slot}]" for slot in range(len(positions)))
            record = Member((family, len(axes)), axes, positions, lambda other: self.element(family, other, latex))
            at = self.variable(key, Element(family, tuple(map(self.case.spelled, positions)), latex), record)
            indices = tuple(position for position in positions if isinstance(position, int))
            if indices == positions:
                self.unknowns[at] = Quantity(family, indices)
        return self.variables[key]

    def symbol(self, symbol: Symbol) -> int:
        """A size or a generic element, as a real number."""
        key = "symbol", symbol
        if key not in self.variables:
            form = Affine(((symbol, 1),), 0)
            at = self.variable(key, self.case.spelled(form), symbol)
            if isinstance(symbol, str):
                bounds = [(">=", self.graph.const(self.case.least[symbol]))]
            else:
                bounds = [(">=", self.position(symbol.first))]
                bounds += [("<=", self.position(symbol.last))] if self.case.holds(symbol.length - 1) else []
            self.facts[at] = [(rules.SIZE, self.graph.compare(at, *bound)) for bound in bounds]
            floor = self.case.floor(lowest(form))
            if floor is not None and floor >= 0:
                self.signs.known[at] = POSITIVE if floor else NONNEGATIVE
        return self.variables[key]

    def position(self, position: Position) -> int:
        if isinstance(position, int):
            return self.graph.const(position)
        parts = [self.times(self.graph.const(count), self.symbol(symbol)) for symbol, count in position.terms]
        return self.plus(*parts, self.graph.const(position.constant))

    def declare(self, at: int, signs: int, name: str, *triggers: int) -> None:
        """Node `at` has one of `signs`. That is a hypothesis wherever one of `triggers`, or else `at`, occurs."""
        if signs != ANY and self.graph.nodes[at][0] != "const":
            self.signs.known[at] = self.signs.known.get(at, ANY) & signs
            fact = name, self.graph.node("rel", at, signs)
            for trigger in triggers or (at,):
                self.facts.setdefault(trigger, []).append(fact)

    # Arithmetic that drops zeros and ones, for terms that the author did not write

    def plus(self, *terms: int) -> int:
        return self.graph.add(*(at for at in terms if at != self.zero))

    def minus(self, left: int, right: int) -> int:
        node = self.graph.nodes[right]
        if node[0] == "sub" and node[1] == left:
            return int(node[2])
        if left == self.zero != right:
            return self.graph.node("neg", right)
        return left if right == self.zero else self.graph.sub(left, right)

    def times(self, *factors: int) -> int:
        return self.zero if self.zero in factors else self.graph.mul(*(at for at in factors if at != self.one))

    def over(self, numerator: int, denominator: int) -> int:
        return numerator if denominator == self.one else self.graph.div(numerator, denominator)

    def monomial(self, powers: Iterable[tuple[int, int]]) -> int:
        pairs = list(powers)
        above = self.times(*(self.graph.pow(at, k) for at, k in pairs if k > 0 and at != self.one))
        return self.over(above, self.times(*(self.graph.pow(at, -k) for at, k in pairs if k < 0 and at != self.one)))

    def factors(self, at: int) -> list[int]:
        node = self.graph.nodes[at]
        return [f for operand in node[1:] for f in self.factors(operand)] if node[0] == "mul" else [at]

    def joined(self, connective: str, parts: Iterable[int]) -> int:
        found = tuple(dict.fromkeys(parts))
        return found[0] if len(found) == 1 else self.graph.node(connective, *found)

    def provided(self, guards: Iterable[int], formula: int) -> int:
        return self.joined("or", (*(self.graph.node("not", guard) for guard in guards), formula))

    # What a node is

    def reach(self, roots: Iterable[int], seen: set[int] | None = None) -> list[int]:
        """The nodes under `roots`, and under the arguments of functions, that are not yet in `seen`."""
        seen = set() if seen is None else seen
        nodes, found, pending = self.graph.nodes, [], list(roots)
        while pending:
            at = pending.pop()
            if at not in seen:
                seen.add(at)
                found.append(at)
                record = self.records.get(at)
                pending += record.arguments if isinstance(record, Applied) else operands(nodes[at])
        return found

    def free(self, at: int) -> frozenset[Generic]:
        """The generic elements on which a node depends."""
        if at not in self._free:
            match self.records.get(at):
                case Member(positions=positions):
                    found = generics(*positions)
                case Aggregate(_, index, body):
                    found = (self.free(body) | index.inside) - {index}
                case Applied(_, arguments):
                    found = frozenset().union(*map(self.free, arguments))
                case Generic() as generic:
                    found = generic.inside | {generic}
                case _:
                    found = frozenset().union(*map(self.free, operands(self.graph.nodes[at])))
            self._free[at] = found
        return self._free[at]

    def exact(self, at: int) -> Exact | None:
        """The value of a node that is a rational number or an integer affine form."""
        if at not in self._exact:
            node, record = self.graph.nodes[at], self.records.get(at)
            found: Exact | None = None
            if isinstance(record, str | Generic):
                found = Affine(((record, 1),), 0)
            elif node[0] != "var":
                values = [self.exact(operand) for operand in operands(node)]
                found = None if None in values else _folded(node, values)
            self._exact[at] = int(found) if isinstance(found, Fraction) and found.denominator == 1 else found
        return self._exact[at]

    def spelled(self, at: int) -> Term:
        return self._spelling(at)[0]

    def _spelling(self, at: int) -> tuple[Term, int]:
        """A term for a node, and how many leaves it has."""
        if at in self.terms:
            return self.terms[at], 1
        if at not in self._spelled:
            node = self.graph.nodes[at]
            below = [self._spelling(operand) for operand in operands(node)]
            parts = tuple(part for part, _ in below)
            found: Term
            match node[0]:
                case "const":
                    if max(abs(node[1]), node[2]).bit_length() > 10_000:
                        raise InputError("a constant inside a function has more digits than the limit of 3,000")
                    found = term(Fraction(node[1], node[2]))
                case "add":
                    found = Add(parts)
                case "mul":
                    found = Mul(parts)
                case "sub":
                    found = Add((parts[0], Neg(parts[1])))
                case "neg":
                    found = Neg(*parts)
                case "div":
                    found = Div(*parts)
                case "pow":
                    found = Pow(parts[0], term(node[2]))
                case function:
                    found = Apply(function, parts)
            self._spelled[at] = found, sum(length for _, length in below) or 1
        return self._spelled[at]


def bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def refuse_above(size: int) -> None:
    if size > MAX_BITS:
        raise InputError(f"a power or a product is too large: the limit is {MAX_BITS:,} binary digits, or that degree")


def _folded(node: tuple[Any, ...], values: list[Any]) -> Exact | None:
    kind = node[0]
    forms = sum(isinstance(value, Affine) for value in values)
    if forms and (any(isinstance(value, Fraction) for value in values) or (kind == "mul" and forms > 1)):
        return None
    refuse_above(sum(bits(v) for v in values if not isinstance(v, Affine)) * (node[2] if kind == "pow" else 1))
    found: Exact | None = None
    match kind:
        case "const":
            found = Fraction(node[1], node[2])
        case "add":
            found = sum(values)
        case "sub":
            found = values[0] - values[1]
        case "neg":
            found = -values[0]
        case "mul":
            found = math.prod(values)
        case _ if forms:
            pass
        case "div" if values[1]:
            found = Fraction(values[0]) / values[1]
        case "pow":
            found = values[0] ** node[2]
        case "abs":
            found = abs(values[0])
        case "sign":
            found = (values[0] > 0) - (values[0] < 0)
        case "min" | "max":
            found = min(values) if kind == "min" else max(values)
    return found


def summed_signs(signs: int, is_inhabited: bool) -> int:
    """The signs of a sum of terms that each have one of `signs`."""
    if signs & NONZERO == NONZERO:
        return ANY
    return signs if signs and is_inhabited else signs | ZERO


def multiplied_signs(signs: int) -> int:
    """The signs of a product of any number of factors that each have one of `signs`."""
    return signs | POSITIVE

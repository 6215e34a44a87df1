"""Checks that shapes fit, and finds the sizes that are not stated. This is trusted.

Sizes are polynomials in the author's sizes and in unknown ones. Each product, sum and relation equates some, and an
unknown one is eliminated by the first equation that gives it. What is left is the widest reading in which all that is
written has a meaning. A letter that would have to be 1 x 1 does not fit: that is a lost transpose, and no reading.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import TypeAlias, cast

from symvet.document.binding import opened
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Relation, conjuncts
from symvet.document.matrices import (
    LINEAR,
    UNSIZED,
    UNSTATED,
    ZERO,
    blocks,
    has_matrices,
    is_letter,
    is_matrix,
    is_unstated,
    matrix,
    rows_of,
    shape,
)
from symvet.document.moments import Moment
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Div,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Use,
    Var,
    bare,
    product,
    term,
    total,
)
from symvet.document.tree import N, Node, rewrite, walk

Size: TypeAlias = frozenset[tuple[tuple[Term, ...], int]]
"""A polynomial: each product of sizes, with its coefficient."""
Sizes: TypeAlias = tuple[Size, Size]

UNIT: Size = frozenset({((), 1)})
_NUMBER: Sizes = (UNIT, UNIT)


class Misfit(InputError):
    """`part` has no meaning, whatever the sizes are that are not stated. It may have one if `sizes` are equal."""

    def __init__(self, part: Node, fault: str, sizes: tuple[Term, ...] = ()) -> None:
        super().__init__(f"the shapes do not fit in {part}: {fault}")
        self.part, self.sizes = part, sizes


def added(*sizes: Size) -> Size:
    found: dict[tuple[Term, ...], int] = {}
    for names, count in itertools.chain(*sizes):
        found[names] = found.get(names, 0) + count
    return frozenset(item for item in found.items() if item[1])


def multiplied(one: Size, other: Size) -> Size:
    return added(*(frozenset({(tuple(sorted(a + b, key=str)), m * n)}) for a, m in one for b, n in other))


def _negated(size: Size) -> Size:
    return frozenset((names, -count) for names, count in size)


@lru_cache(maxsize=4096)
def size_of(written: Term) -> Size:
    match bare(written):
        case Number() as number if number.value.denominator == 1:
            return added(frozenset({((), int(number.value))}))
        case Add(parts):
            return added(*map(size_of, parts))
        case Neg(inner):
            return _negated(size_of(inner))
        case Mul(parts):
            return reduce(multiplied, map(size_of, parts), UNIT)
        case Use() as use:
            return size_of(opened(use))
    return frozenset({((bare(written),), 1)})


@lru_cache(maxsize=4096)
def spelled(size: Size) -> Term:
    def part(names: tuple[Term, ...], count: int) -> Term:
        whole = product((*[term(abs(count))] * (abs(count) != 1), *names))
        return whole if count > 0 else Neg(whole)

    return total(itertools.starmap(part, sorted(size, key=lambda item: (item[1] < 0, not item[0], str(item[0])))))


def fitted(formulas: Sequence[N], assumed: Iterable[Formula] = ()) -> tuple[N, ...]:
    """`formulas` with their sizes filled in, so that what must be equal is written alike. Raises `Misfit`.

    The equations among `assumed` may make two of the author's sizes one. A 0 that is a block gets a shape.
    """
    fitting = _Fitting(assumed)
    marked = [fitting.marked(formula) if has_matrices(formula) else formula for formula in formulas]
    for formula in filter(has_matrices, marked):
        fitting.of(formula)
    fitting.finish(marked)
    done: dict[Node, Node] = {}
    return tuple(cast(N, rewrite(part, fitting.filled, done) if has_matrices(part) else part) for part in marked)


@lru_cache(maxsize=16_384)
def _has_gaps(node: Node) -> bool:
    """Whether a size may be left out in it."""
    is_own = node == UNSIZED or (isinstance(node, Apply) and node.function in ("beside", "above"))
    return is_own or (has_matrices(node) and any(map(_has_gaps, node.children)))


class _Fitting:
    def __init__(self, assumed: Iterable[Formula]) -> None:
        self.solved: dict[Term, Size] = {}
        self.pending: list[tuple[Size, Size, Node, str]] = []
        self.known: dict[Node, Sizes | None] = {}
        self.definitions: dict[Node, Node] = {}
        self.count = itertools.count(1)
        for part in (part for formula in assumed for part in conjuncts(formula)):
            match part:
                case Relation(Var(_, "size") as name, "=", value) | Relation(value, "=", Var(_, "size") as name):
                    if not has_matrices(value) and self.resolved(size_of(value)) != UNIT:
                        self._solve(size_of(name), size_of(value), name)

    def _fresh(self) -> Var:
        return Var(f"{UNSTATED[0]}#{next(self.count)}", "size", 1, r"\cdot")

    def marked(self, node: Node) -> Node:
        """With an unknown of its own for each size that is left out."""
        if node == UNSIZED:
            return self._fresh()
        if not _has_gaps(node):
            return node
        if node.is_named:
            if node not in self.definitions:
                self.definitions[node] = node.rebuilt(*map(self.marked, node.children))
            return self.definitions[node]
        if isinstance(node, Apply) and node.function in ("beside", "above"):
            return self._blocks([[cast(Term, self.marked(part)) for part in row] for row in rows_of(node)])
        return node.rebuilt(*map(self.marked, node.children))

    def _blocks(self, rows: list[list[Term]]) -> Term:
        """A 0 among numbers is one. Among blocks it is as wide as one above or below it."""

        def zero(column: int) -> Term:
            others = (row[column] for row in rows if len(set(map(len, rows))) == 1 and row[column] != ZERO)
            return matrix(ZERO, self._fresh(), next((shape(other)[1] for other in others), self._fresh()))

        if not any(is_matrix(part) for row in rows for part in row):
            return blocks(rows)
        return blocks([zero(at) if part == ZERO else part for at, part in enumerate(row)] for row in rows)

    def resolved(self, size: Size) -> Size:
        def value(name: Term) -> Size:
            return self.resolved(self.solved[name]) if name in self.solved else size_of(name)

        if len(size) == 1 and (only := next(iter(size)))[1] == 1 and len(only[0]) < 2:
            return value(only[0][0]) if only[0] else size
        return added(*(reduce(multiplied, map(value, names), size_of(term(count))) for names, count in size))

    def _solve(self, one: Size, other: Size, among: Term | None = None) -> bool:
        """Makes them equal, if an unknown is all that one side has beyond the other."""
        if (one := self.resolved(one)) == (other := self.resolved(other)):
            return True
        gap = added(one, _negated(other))
        for names, count in sorted(gap, key=lambda item: ("#" not in str(item[0]), str(item[0])[::-1])):
            if len(names) == 1 and abs(count) == 1 and (names[0] == among or is_unstated(names[0])):
                rest = gap - {(names, count)}
                value = _negated(rest) if count > 0 else rest
                is_free = all(names[0] not in others for others, _ in value)
                is_sum = all(times > 0 for _, times in value) or not any(is_unstated(n) for m, _ in value for n in m)
                if is_free and is_sum and any(times > 0 for _, times in value):
                    self.solved[names[0]] = value
                    return True
        parts = [(names[0], count) for names, count in gap if len(names) == 1 and is_unstated(names[0])]
        is_least = len(parts) + 1 == len(gap) and ((), -sum(count for _, count in parts)) in gap
        if is_least and len({count > 0 for _, count in parts}) == 1:  # two blocks that fill two rows have one each
            self.solved.update((name, UNIT) for name, _ in parts)
            return True
        return not gap

    def equate(self, one: Size, other: Size, where: Node, fault: str) -> None:
        """`fault` has a place for each of the two."""
        if not self._solve(one, other):
            self.pending.append((one, other, where, fault))

    def finish(self, formulas: Sequence[Node]) -> None:
        while self.pending:
            left = [item for item in self.pending if not self._solve(*item[:2])]
            if len(left) == len(self.pending):
                one, other, where, fault = left[0]
                told = tuple(spelled(self.resolved(size)) for size in (one, other))
                words = ("some" if any(map(is_unstated, walk(size))) else size for size in told)
                raise Misfit(where, fault.format(*words), told)
            self.pending = left
        for letter in filter(is_letter, walk(*formulas)):
            written = tuple(map(size_of, shape(cast(Term, letter))))
            if written != _NUMBER and tuple(map(self.resolved, written)) == _NUMBER:
                whole = next(formula for formula in formulas if letter in walk(formula))
                raise Misfit(whole, f"{letter} would have to be a number")

    def filled(self, node: Node) -> Node:
        match node:
            case Apply("matrix", (name, *sizes)):
                rows, columns = (spelled(self.resolved(size_of(size))) for size in sizes)
                return Apply("matrix", (name, rows, columns))
            case Apply("identity" | "ones" as function, (size,)):
                return Apply(function, (spelled(self.resolved(size_of(size))),))
        return node

    def alike(self, parts: Sequence[Term], where: Node, what: str) -> Sizes | None:
        shapes = [found for found in map(self.of, parts) if found]
        for first, other in itertools.pairwise(shapes):
            for axis, word in enumerate(("rows", "columns")):
                self.equate(first[axis], other[axis], where, f"one {what} has {{}} {word}, and another has {{}}")
        return shapes[0] if shapes else None

    def sized(self, node: Term) -> Sizes:
        return self.of(node) or _NUMBER

    def number(self, node: Node, where: Node) -> None:
        for size, word in zip(self.of(node) or _NUMBER, ("rows", "columns"), strict=True):
            self.equate(size, UNIT, where, f"a number belongs there, and not what has {{}} {word}")

    def square(self, node: Term, where: Node) -> Sizes:
        rows, columns = self.sized(node)
        self.equate(rows, columns, where, "it takes a square matrix, and this has {} rows and {} columns")
        return rows, columns

    def is_number(self, sizes: Sizes) -> bool:
        return sizes == _NUMBER

    def of(self, node: Node) -> Sizes | None:
        """None for a zero, which fits anywhere."""
        if not has_matrices(node):
            return None if isinstance(node, Term) and bare(node) == ZERO else _NUMBER
        if node not in self.known:
            self.known[node] = self._worked_out(node)
        return self.known[node]

    def _worked_out(self, node: Node) -> Sizes | None:
        match node:
            case Add(parts):
                return self.alike(parts, node, "term")
            case Neg(inner) | Bracket(inner):
                return self.of(inner)
            case Use():
                return self.of(opened(node))
            case Moment("E", (operand,)):
                return self.of(operand)
            case Moment(_, operands):
                one, other = self.sized(operands[0]), self.sized(operands[-1])
                for columns in (one[1], other[1]):
                    self.equate(columns, UNIT, node, "it takes columns, and this has {} of them")
                return one[0], other[0]
            case Mul(parts) | Apply("matmul", parts):
                return self._product(parts, node)
            case Div(above, below):
                self.number(below, node)
                return self.of(above)
            case Relation(left, "=" | "!=" | "propto", right):
                return self.alike((left, right), node, "side")
            case Cases(values, conditions, otherwise):
                for condition in conditions:
                    self.of(condition)
                return self.alike((*values, *([] if otherwise is None else [otherwise])), node, "case")
            case Bind("derivative", _, point, _, body) if not self.is_number(at := self.sized(point)):
                if self.is_number(of := self.sized(body)):
                    return at
                for size in (at[1], of[1]):
                    self.equate(size, UNIT, node, "a derivative of more than one entry takes columns, and not {}")
                return at[0], of[0]
            case Bind(operation) if operation in LINEAR:
                return self.of(node.body)
            case Apply():
                return self._applied(node)
            case Relation() | Pow() | Bind():
                for child in node.children:
                    self.number(child, node) if isinstance(child, Term) else self.of(child)
                return _NUMBER
        for child in node.children:
            self.of(child)
        return _NUMBER

    def _product(self, factors: Sequence[Term], where: Node) -> Sizes | None:
        found = [self.of(factor) for factor in factors]
        shapes = [sizes for sizes in found if sizes and not self.is_number(sizes)]
        for (_, columns), (rows, _) in itertools.pairwise(shapes):
            self.equate(columns, rows, where, "a factor has {} columns, and the next has {} rows")
        return (shapes[0][0], shapes[-1][1]) if shapes else None if None in found else _NUMBER

    def _applied(self, node: Apply) -> Sizes | None:
        match node.function, node.arguments:
            case "matrix", (name, rows, columns):
                stated = size_of(rows), size_of(columns)
                if not self.is_number(own := self.sized(name)) and not isinstance(name, Opaque):
                    for one, other in zip(own, stated, strict=True):
                        self.equate(one, other, node, "it has the size {} where {} belongs")
                return stated
            case "identity", (size,):
                return size_of(size), size_of(size)
            case "ones", (size,):
                return size_of(size), UNIT
            case "transpose", (inner,):
                return (found := self.of(inner)) and found[::-1]
            case (("inverse" | "matpow"), (inner, *exponent)):
                for part in exponent:
                    self.number(part, node)
                return self.square(inner, node)
            case (("trace" | "det" | "definite"), (inner,)):
                self.square(inner, node)
            case "norm", (inner,):
                self.equate(self.sized(inner)[1], UNIT, node, "it takes a column, and this has {} of them")
            case "inner", parts:
                self.equate((self.alike(parts, node, "factor") or _NUMBER)[1], UNIT, node, "it takes columns, not {}")
            case (("rank" | "entry"), (inner, *_)):
                self.of(inner)
            case (("beside" | "above"), parts):
                along = int(node.function == "beside")
                first, *others = shapes = [self.sized(part) for part in parts]
                for block in others:
                    fault = f"one block has {{}} {('columns', 'rows')[along]}, and the next has {{}}"
                    self.equate(first[1 - along], block[1 - along], node, fault)
                length = added(*(sizes[along] for sizes in shapes))
                return (first[0], length) if along else (length, first[1])
            case "kron", (left, right):
                return cast(Sizes, tuple(map(multiplied, self.sized(left), self.sized(right))))
            case "vec", (inner,):
                return multiplied(*self.sized(inner)), UNIT
            case "diag", (inner,):
                height, width = self.sized(inner)
                if height != UNIT:
                    self.equate(width, UNIT, node, "it takes a vector, and this has {} columns")
                return (multiplied(height, width),) * 2
            case _:
                for argument in node.arguments:
                    self.number(argument, node)
        return _NUMBER

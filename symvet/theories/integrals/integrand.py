"""The body of an integral at one point of its parameters: a small tree, with all that does not vary worked out.

A tree is ("number", value), ("variable", depth), or an operation and its operands. Any arithmetic can evaluate it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

from flint import fmpq

from symvet.document.binding import free
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.terms import Add, Apply, Bind, Cases, Div, Mul, Neg, Pow, Term, Var, infinite
from symvet.evaluate.arithmetic import Value
from symvet.evaluate.doubt import Unsure
from symvet.evaluate.interpreter import SIGNS, Interpreter
from symvet.evaluate.scopes import Scope

Tree: TypeAlias = tuple[Any, ...]
MOST_PARTS = 4_000


@dataclass(frozen=True)
class Varying:
    """What the variable of an integral stands for in a scope."""

    depth: int


def number(value: Value) -> Tree:
    return "number", fmpq(value) if isinstance(value, int) else value


ZERO, ONE = number(0), number(1)


def _is_zero(tree: Tree) -> bool:
    return tree[0] == "number" and isinstance(tree[1], fmpq) and not tree[1]


def plus(*terms: Tree) -> Tree:
    kept = [term for term in terms if not _is_zero(term)]
    return ("add", *kept) if kept[1:] else kept[0] if kept else ZERO


def times(*factors: Tree) -> Tree:
    return ZERO if any(map(_is_zero, factors)) else ("multiply", *factors)


def _negated(tree: Tree) -> Tree:
    return "multiply", number(-1), tree


def _log(tree: Tree) -> Tree:
    """Exponentials are taken out, since off the real line they turn quickly past the log's cut."""
    exponents: list[Tree] = []

    def rest(part: Tree, n: int) -> Tree:
        if part[0] == "exp":
            exponents.append(("multiply", number(n), part[1]))
            return ONE
        if part[0] == "power":
            return "power", rest(part[1], n * part[2]), part[2]
        return ("multiply", *(rest(factor, n) for factor in part[1:])) if part[0] == "multiply" else part

    return plus(("log", rest(tree, 1)), *exponents)


class Planter:
    """Makes the tree of a term. It raises `Unsure` for an unknown function of a variable."""

    def __init__(self, point: Interpreter) -> None:
        self.point = point
        self._parts = 0

    def body(self, big: Bind, scope: Scope, depth: int) -> Tree:
        return self._tree(big.body, scope.with_value(big.indices[0], Varying(depth)), depth)

    def _tree(self, term: Term, scope: Scope, depth: int) -> Tree:
        term, scope = scope.unfolded(term)
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise Unsure
        if not _varies(term, scope):
            return number(self.point.value(term, scope))

        def below(*parts: Term) -> Iterator[Tree]:
            return (self._tree(part, scope, depth) for part in parts)

        match term:
            case Var():
                return "variable", cast(Varying, scope.meaning(term)).depth
            case Add(parts) | Mul(parts):
                return "add" if isinstance(term, Add) else "multiply", *below(*parts)
            case Neg(operand):
                return _negated(*below(operand))
            case Div(above, under):
                return "multiply", *below(above), ("power", *below(under), -1)
            case Pow(base, exponent) if not _varies(exponent, scope) and self.point.is_integer(exponent, scope):
                return "power", *below(base), self.point.whole(exponent, scope)
            case Pow(base, exponent):
                return "exp", ("multiply", *below(exponent), _log(*below(base)))
            case Apply("sqrt" | "root", (argument, *degree)):
                (inner,), count = below(argument), self.point.whole(degree[0], scope) if degree else 2
                root = "exp", ("multiply", number(fmpq(1, count)), ("log", ("abs", inner) if count % 2 else inner))
                return ("multiply", ("sign", inner), root) if count % 2 else root
            case Apply("min" | "max" as function, (first, *others)):
                (found,) = below(first)
                for other in below(*others):
                    size = "abs", ("add", found, _negated(other))
                    found = times(
                        number(fmpq(1, 2)), ("add", found, other, size if function == "max" else _negated(size))
                    )
                return found
            case Apply("log", (argument,)):
                return _log(*below(argument))
            case Apply(function, (argument,)):
                return function, *below(argument)
            case Cases(values, conditions, otherwise):
                switches = (self._switch(condition, scope, depth) for condition in conditions)
                return "cases", *below(*values), *switches, *below(*([] if otherwise is None else [otherwise]))
            case Bind():
                return self._bound(term, scope, depth)
        raise Unsure

    def _bound(self, big: Bind, scope: Scope, depth: int) -> Tree:
        if big.is_finite and big.operation in ("sum", "product"):
            members = [self._tree(big.body, inner, depth) for inner in self.point.instances(big, scope)]
            return ("add", ZERO, *members) if big.operation == "sum" else ("multiply", ONE, *members)
        if infinite(big.first) or infinite(big.last) or big.operation not in ("integral", "between", "derivative"):
            raise Unsure
        body, (first, last) = (
            self.body(big, scope, depth + 1),
            (self._tree(e, scope, depth) for e in (big.first, big.last)),
        )
        if big.operation == "integral":
            return "integral", first, last, body, depth + 1

        def at(tree: Tree, end: Tree) -> Tree:
            return grafted(tree, lambda leaf: end if leaf[0] == "variable" and leaf[1] == depth + 1 else leaf)

        if any(part[0] == "integral" for end in (first, last) for part in branches(end)):
            raise Unsure
        if big.operation == "between":
            return "add", at(body, last), _negated(at(body, first))
        slope = tangent(body, lambda leaf: ONE if leaf[0] == "variable" and leaf[1] == depth + 1 else ZERO)
        return at(("add", ("multiply", ZERO, body), slope), first)

    def _switch(self, condition: Formula, scope: Scope, depth: int) -> Tree:
        """1 where `condition` holds, and 0 elsewhere."""
        if isinstance(condition, Relation):
            gap = self._tree(Add((condition.left, Neg(condition.right))), scope, depth)
            return "has sign", gap, frozenset(SIGNS[condition.operator])
        if not isinstance(condition, Logic) or condition.connective not in ("and", "or", "not"):
            raise Unsure
        parts = [self._switch(part, scope, depth) for part in condition.parts]
        if condition.connective == "and":
            return "multiply", ONE, *parts
        return "has sign", ("add", ZERO, *parts), frozenset({int(condition.connective == "or")})


def _varies(term: Term, scope: Scope) -> bool:
    meanings = (scope.bound.get(name) for name in free(term))
    return any(isinstance(own, Varying) or (isinstance(own, tuple) and _varies(*own)) for own in meanings)


def branches(tree: Tree) -> Iterator[Tree]:
    yield tree
    yield from (found for part in tree[1:] if isinstance(part, tuple) for found in branches(part))


def grafted(tree: Tree, leaf: Callable[[Tree], Tree]) -> Tree:
    if tree[0] in ("number", "variable"):
        return leaf(tree)
    return tuple(grafted(part, leaf) if isinstance(part, tuple) else part for part in tree)


def tangent(tree: Tree, leaf: Callable[[Tree], Tree]) -> Tree:
    """The rate at which `tree` changes, given that of each leaf."""
    kind, *parts = tree
    if kind in ("number", "variable"):
        return leaf(tree)
    rates = [tangent(part, leaf) for part in parts if isinstance(part, tuple)]
    if all(map(_is_zero, rates)):
        return ZERO
    if kind == "add":
        return plus(*rates)
    if kind == "multiply":
        return plus(*(times(*parts[:at], rate, *parts[at + 1 :]) for at, rate in enumerate(rates)))
    inner = parts[0]
    match kind:
        case "power":
            return times(number(parts[1]), ("power", inner, parts[1] - 1), *rates)
        case "exp":
            return times(tree, *rates)
        case "log":
            return times(("power", inner, -1), *rates)
        case "sin":
            return times(("cos", inner), *rates)
        case "cos":
            return times(number(-1), ("sin", inner), *rates)
        case "arctan":
            return times(("power", ("add", ONE, ("power", inner, 2)), -1), *rates)
    raise Unsure

"""Small rewritings of terms and relations. Whatever rests on one is checked afterwards."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from symvet.document.formulas import Operator, Relation
from symvet.document.terms import Add, Apply, Div, Mul, Neg, Number, Term, Use, Var, bare, product, term, total
from symvet.document.tree import N, Node, rewrite, walk
from symvet.write.shortening import shortened

ZERO, ONE = Number("0"), Number("1")
MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
WEAK: dict[Operator, Operator] = {"<": "<=", ">": ">="}


def summands(whole: Term) -> tuple[Term, ...]:
    return whole.terms if isinstance(whole, Add) else (whole,)


def negative(whole: Term) -> Term:
    """Minus `whole`, with what is added before what is subtracted."""
    parts = [part.operand if isinstance(part, Neg) else Neg(part) for part in summands(whole)]
    return total(sorted(parts, key=lambda part: isinstance(part, Neg)))


def monomial(constant: Fraction, powers: Iterable[tuple[Term, int]]) -> Term:
    """`constant` times the powers, with the negative ones in a denominator."""
    size = abs(constant)
    sides: list[list[Term]] = [[term(part)] * (part != 1) for part in (size.numerator, size.denominator)]
    for base, power in powers:
        sides[power < 0].append(base if abs(power) == 1 else base ** abs(power))
    whole = Div(product(sides[0]), product(sides[1])) if sides[1] else product(sides[0])
    return Neg(whole) if constant < 0 else whole


def difference(left: Term, right: Term) -> Term:
    return left if bare(right) == ZERO else Neg(right) if bare(left) == ZERO else left - right


def compared(whole: Term, operator: Operator) -> Relation:
    """`whole` in relation to 0, with what it subtracts on the other side: x > y for x - y > 0."""
    added = total(part for part in summands(whole) if not isinstance(part, Neg))
    taken = total(part.operand for part in summands(whole) if isinstance(part, Neg))
    if added == ZERO != taken:
        return compared(taken, MIRRORED[operator])
    if taken == ZERO and isinstance(added, Add) and is_number(added.terms[-1]):
        return Relation(total(added.terms[:-1]), operator, Neg(added.terms[-1]))
    if is_number(added) and not is_number(taken):
        return Relation(taken, MIRRORED[operator], added)
    return Relation(added, operator, taken)


def is_number(whole: Term) -> bool:
    return all(isinstance(node, Number | Neg | Div) for node in walk(whole))


def opened(whole: Term) -> Term:
    """`whole` without the brackets around it, and in place of a name its definition."""
    while isinstance(whole := bare(whole), Use) and not whole.arguments:
        whole = whole.definition.body
    return whole


def under_sign(side: Term) -> Term | None:
    """The t for which `side` is sign(t)."""
    match opened(side):
        case Apply("sign", (argument,)):
            return argument
        case Neg(operand) if (inner := under_sign(operand)) is not None:
            return Neg(inner)
    return None


def without_increasing_functions(whole: Term) -> Term:
    """A term with the same sign: log s - log t, exp s - exp t and sqrt s - sqrt t all have that of s - t."""
    sides: tuple[list[Term], list[Term]] = [], []

    def gather(part: Term, is_taken: bool) -> None:
        match opened(part):
            case Add(terms):
                for inner in terms:
                    gather(inner, is_taken)
            case Neg(operand):
                gather(operand, not is_taken)
            case Mul((Number(digits), Apply("log", (argument,)))) if digits.isdigit():
                sides[is_taken].append(Apply("log", (argument ** int(digits),)))
            case other if other != ZERO:
                sides[is_taken].append(other)

    gather(whole, False)
    every = [*sides[0], *sides[1]]
    if every and all(isinstance(part, Apply) and part.function == "log" for part in every):
        return product(term(part.children[0]) for part in sides[0]) - product(term(p.children[0]) for p in sides[1])
    match sides:
        case [Apply("exp" | "sqrt" as function, (left,))], [Apply(other, (right,))] if other == function:
            return without_increasing_functions(left - right)
        case [Apply("abs", (left,))], [Apply("abs", (right,))]:
            return left**2 - right**2
        case [Apply("exp", (left,))], [Number("1")]:
            return left
        case [Number("1")], [Apply("exp", (right,))]:
            return Neg(right)
        case [Apply("sqrt", (left,))], [Number() as right]:
            return left - right**2
        case [Apply("sign", (argument,))], []:
            return without_increasing_functions(argument)
    return whole


def outside_definitions(root: N, change: Callable[[N], N]) -> N:
    """`change(root)`, with the bodies of definitions left as they are."""
    names: dict[Node, Node] = {node: Var(f"#{at}") for at, node in enumerate(walk(root)) if isinstance(node, Use)}
    changed = change(replaced(root, names))
    return replaced(changed, {name: use for use, name in names.items()})


def replaced(root: N, changes: Mapping[Any, Node]) -> N:
    return rewrite(root, lambda node: node, dict(changes))


def with_cells_added(whole: Term) -> Term:
    return outside_definitions(whole, shortened)

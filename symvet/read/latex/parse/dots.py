"""Reads `x_1 + \\cdots + x_n` and `x_1 \\cdots x_n` as a big sum or product, and `1 + r + r^2 + ...` as a series."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import Literal

from symvet.document.binding import fresh, substitute
from symvet.document.convert import to_sympy
from symvet.document.errors import InputError
from symvet.document.paths import parts as paths
from symvet.document.paths import replaced
from symvet.document.spans import is_whole
from symvet.document.terms import INFINITY, Bind, Bracket, Element, Number, Opaque, Term, Var, term
from symvet.document.tree import Node, rewrite, walk
from symvet.read.latex.layout.atoms import Atom, Unreadable

_SHOWN, _MOST_NUMBERS = 3, 5


def filled_in(parts: Sequence[Term | Atom], operation: Literal["sum", "product"]) -> list[Term]:
    """`parts`, in which an atom stands for dots, with each run of dots and its two ends made one term."""
    terms: list[Term] = []
    dots = None
    for part in parts:
        if isinstance(part, Atom):
            if dots or not terms:
                raise Unreadable("dots need a term on each side", part)
            dots = part
        elif dots and operation == "sum" and (whole := _progression(terms, part)) is not None:
            terms, dots = whole, None
        elif dots:
            big = _between(terms.pop(), part, operation, dots)
            while terms and (earlier := _first_index(terms[-1], big)) is not None:
                if not (isinstance(big.first, Number) and earlier.value + 1 == big.first.value):
                    raise Unreadable("these terms do not count up by one", dots)
                terms.pop()
                big = Bind(operation, big.indices, earlier, big.last, big.body)
            terms.append(big)
            dots = None
        else:
            terms.append(part)
    if dots and (operation != "sum" or (whole := _progression(terms, None)) is None):
        raise Unreadable("dots need a last term, or three first ones that show the rest", dots)
    return whole if dots and whole else terms


def _progression(terms: list[Term], last: Term | None) -> list[Term] | None:
    """`terms`, with a sum for those that count up as in 1 + r + r^2, if they can be counted in one way only."""
    if len(terms) < _SHOWN or any(isinstance(node, Element | Opaque | Bind) for node in walk(*terms[-_SHOWN:])):
        return None
    digits = [(path, int(n.digits)) for path, n in paths(terms[-1]) if isinstance(n, Number) and n.digits.isdecimal()]
    index, found = fresh(Var("iota", "index"), *terms), []
    for count in range(1, len(digits) + 1) if len(digits) <= _MOST_NUMBERS else ():
        for chosen in combinations(digits, count):
            place, value = chosen[0]
            moving = ((path, Bracket(index + (own - value)) if own != value else index) for path, own in chosen)
            body, shown = replaced(terms[-1], tuple(moving)), 1
            while shown < len(terms) and _is_same(substitute(body, {index: term(value - shown)}), terms[-shown - 1]):
                shown += 1
            end = INFINITY if last is None else dict(paths(last)).get(place)
            is_ended = last is None or (
                isinstance(end, Term) and is_whole(end) and _is_same(substitute(body, {index: end}), last)
            )
            if shown >= _SHOWN and is_ended and isinstance(end, Term):
                found.append([*terms[:-shown], Bind("sum", (index,), term(value - shown + 1), end, body)])
    return found[0] if len(found) == 1 else None


def _is_same(one: Term, other: Term) -> bool:
    """But for such parts as r^1 and r^0."""
    with suppress(InputError):
        return bool(to_sympy(one) == to_sympy(other))
    return False


def _between(first: Term, last: Term, operation: Literal["sum", "product"], dots: Atom) -> Bind:
    used = {node.name for node in walk(first, last) if isinstance(node, Var)}
    index = Var(next(name for count in range(len(used) + 1) if (name := "iota" + "'" * count) not in used), "index")
    for start in _indices(first):
        for end in _indices(last):
            if start != end and _with(first, start, index) == (body := _with(last, end, index)):
                return Bind(operation, (index,), start, end, body)
    raise Unreadable(rf"the terms that these dots stand for are not clear: write \{operation[:4]}", dots)


def _first_index(term: Term, big: Bind) -> Number | None:
    fitting = (at for at in _indices(term) if isinstance(at, Number) and _with(term, at, big.indices[0]) == big.body)
    return next(fitting, None)


def _indices(term: Term) -> list[Term]:
    return [at for node in walk(term) if isinstance(node, Element) for at in node.indices]


def _with(term: Term, old: Term, index: Var) -> Term:
    def rule(node: Node) -> Node:
        return node.rebuilt(*(index if at == old else at for at in node.indices)) if isinstance(node, Element) else node

    return rewrite(term, rule)

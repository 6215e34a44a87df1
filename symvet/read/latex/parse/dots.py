"""Reads `x_1 + \\cdots + x_n` and `x_1 \\cdots x_n` as a big sum or product, where the ends fix the general term."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from symvet.document.terms import Bind, Element, Number, Term, Var
from symvet.document.tree import Node, rewrite, walk
from symvet.read.latex.layout.atoms import Atom, Unreadable


def filled_in(parts: Sequence[Term | Atom], operation: Literal["sum", "product"]) -> list[Term]:
    """`parts`, in which an atom stands for dots, with each run of dots and its two ends made one term."""
    terms: list[Term] = []
    dots = None
    for part in parts:
        if isinstance(part, Atom):
            if dots or not terms:
                raise Unreadable("dots need a term on each side", part)
            dots = part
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
    if dots:
        raise Unreadable("dots need a last term: infinite sums are out of scope", dots)
    return terms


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

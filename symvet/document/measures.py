"""Integrals and sums over ranges that are not understood, of which only linearity is used.

On finitely many functions, a linear operator is a finite combination of their values at some points. So such a term is
a `Bind`: the sum, over any number of unknown points, of its body times an unknown weight. What holds for all of those
holds for the operator, provided that each term which is written exists. Printers show it as the author wrote it.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from symvet.document.formulas import ForAll, Formula, Relation
from symvet.document.terms import INFINITY, Add, Apply, Bind, Div, Element, Mul, Neg, Number, Opaque, Term, Use, Var
from symvet.document.tree import N, Node, rewrite, walk

POINTS = Var("N_points", "size", 1, r"\text{points}")
POINT = "#1"
WEIGHT = r"\text{weight of }"
MOST_NAMES = 7
"""Of the sign of one operator."""

_ONE = Number("1")
LIMITLESS = Opaque(r"\infty")
_STANDARD = re.compile(r"(\\|\\mathrm\{)(lfloor|lceil|(arc)?(sin|cos|tan|cot|sec|csc)h?|[bp]?mod)(?![a-zA-Z])|!!")


@dataclass(frozen=True)
class Measured:
    """`sign` is the operator with its limits. It is known to be finite if it has a `count` of terms."""

    sign: Opaque
    index: Var
    body: Term
    first: Term = _ONE
    count: Term | None = None

    @property
    def is_integral(self) -> bool:
        return self.sign.latex.startswith(r"\int")

    @property
    def written(self) -> Bind:
        """The variable in the body is `point(index)`, or `index` itself if it counts up from `first`."""
        last = POINTS if self.first == _ONE else Add((self.first, POINTS))

        def weight(at: Var) -> Term:
            own = (at if name == self.index else name for name in self.sign.arguments)
            return Opaque(WEIGHT + self.sign.latex, (*own, self.first, at))

        share = weight(self.index)
        if self.count is not None:  # the weights are made to add up to it
            other = Var(self.index.name + "_each", "index")
            spare = Add((self.count, Neg(Bind("sum", (other,), self.first, last, weight(other)))))
            share = Add((share, Div(spare, POINTS if self.first == _ONE else Add((POINTS, _ONE)))))
        return Bind("sum", (self.index,), self.first, last, Mul((self.body, share)))


def point(index: Var) -> Opaque:
    """A real variable."""
    return Opaque(POINT, (index,))


def measured(node: Node) -> Measured | None:
    """What `node` was written from, if it is such an operator."""
    match node:
        case Bind("sum", (index,), first, _, Mul((body, Opaque(latex, (*names, _, _))))):
            count = None
        case Bind("sum", (index,), first, _, Mul((body, Add((Opaque(latex, (*names, _, _)), Div(Add((count, _)))))))):
            pass
        case _:
            return None
    found = Measured(Opaque(latex.removeprefix(WEIGHT), tuple(names)), index, body, first, count)
    return found if found.written == node else None


def as_series(root: N) -> N:
    """`root`, with each operator that counts up to infinity as a series, whose index may be shifted."""

    def rule(node: Node) -> Node:
        own = measured(node)
        if own is None or not re.fullmatch(r"\\sum *_\{#\d *=.*\}\^\{\\infty *\}", own.sign.latex):
            return node
        return node if point(own.index) in walk(own.body) else Bind("sum", (own.index,), own.first, INFINITY, own.body)

    return rewrite(root, rule)


def unread(*roots: Node) -> Iterator[Term]:
    """The opaque pieces and operators, each operator before the pieces that it is made of."""
    return (n for n in walk(*roots) if isinstance(n, Opaque) or (isinstance(n, Bind) and measured(n)))


def existence(claim: Node, known: Container[Node], also_finite: bool) -> Iterator[Formula]:
    """That the operators in `claim` converge, unless `known` to. Within a sum, that is said of the whole."""
    if not any((own := measured(node)) and (also_finite or own.count is None) for node in walk(claim)):
        return
    if isinstance(claim, ForAll):
        yield from (
            ForAll(claim.index, claim.first, claim.last, need) for need in existence(claim.body, (), also_finite)
        )
    elif not isinstance(claim, Bind | Use):
        yield from (need for child in claim.children for need in existence(child, known, also_finite))
    elif claim not in known:
        yield finite(claim)


def finite(value: Term) -> Formula:
    """That an integral, a series or a limit exists."""
    return Relation(Apply("abs", (value,)), "<", LIMITLESS)


def is_settled(need: Formula) -> bool:
    """Whether it says that an operator converges on standard functions alone, which no assumption could bring about."""
    nodes = list(walk(need))
    pieces = [n.latex for n in nodes if isinstance(n, Opaque) and n.arguments and n.latex != POINT and not n.serial]
    if LIMITLESS not in nodes or not any(isinstance(node, Bind) for node in nodes):
        return False
    return bool(pieces) and all(map(_STANDARD.search, pieces)) and not any(isinstance(n, Element) for n in nodes)


def may_diverge_outright(claim: Node) -> bool:
    """Whether an operator has no unknown that could make it converge."""
    for operator in filter(None, map(measured, walk(claim))):
        nodes = walk(*operator.sign.arguments, operator.body)
        names = (n for n in nodes if isinstance(n, Opaque | Element) or (isinstance(n, Var) and n.kind != "index"))
        if operator.count is None and all(isinstance(name, Opaque) and name.latex == POINT for name in names):
            return True
    return False


def bears_on(need: Formula) -> str:
    """What a condition at each point of an operator constrains: an unknown "function", or only the "variable"."""
    indices = set()
    while isinstance(need, ForAll):
        indices |= {need.index} if POINTS in walk(need.last) else set()
        need = need.body
    if not indices:
        return ""
    unknowns = (n for n in walk(need) if isinstance(n, Element) or (isinstance(n, Opaque) and n.latex != POINT))
    return "function" if any(indices & node.free_symbols for node in unknowns) else "variable"

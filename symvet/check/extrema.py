"""A supremum, a maximum or the place of one, as an unknown with its bounding property. This is trusted.

If M = sup f exists, then f(t) <= M at each t in the range. And there is a w in the range at which f is as close to M as
finitely many comparisons need: within a small share of each of their gaps that is not 0. A maximum has f(w) = M.
An argmax is the one w at which f is greatest. The same holds of infima, the other way up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import cast

from symvet.check.plans import Check
from symvet.document.binding import free, fresh, instance, substitute, unfolded
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction
from symvet.document.latex import latex
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.document.terms import (
    INFINITY,
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Var,
    bare,
    infinite,
    term,
)
from symvet.document.tree import Node, rewrite, walk
from symvet.evaluate import Evaluation, Truth
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import BOUNDED, MODERATE
from symvet.theories.order.syntax import DIRECTIONS, UNSTATED

RULE = "bounds of an extremum"
_MOST_POINTS = 8
_MOST_EXTREMA = 4
_FINE = 64
_SHOWN = (Verdict.PROVED, Verdict.CONDITIONAL)


def is_extremum(node: Node) -> bool:
    return (isinstance(node, Bind) and node.operation in DIRECTIONS) or (
        isinstance(node, Opaque) and node.meaning is not None
    )


def outermost(root: Node) -> Iterator[Node]:
    """The nodes in which no name is bound from outside."""
    yield root
    if not isinstance(root, Bind | ForAll) and not is_extremum(root):
        for child in root.children:
            yield from outermost(child)


def has_extremum(*roots: Node) -> bool:
    return any(map(is_extremum, walk(*roots)))


@dataclass
class _Extremum:
    """`written` is `big`, or a piece that means it. `value` stands for it, and is taken at or near `place`."""

    written: Term
    big: Bind
    value: Term
    count: int
    taken: Sequence[Node]

    @cached_property
    def is_finite(self) -> bool:
        return self.big.indices[0].kind == "index"

    @cached_property
    def is_place(self) -> bool:
        return self.big.operation.startswith("arg")

    def _new(self, stem: str, kind: str = "real") -> Var:
        return fresh(Var(f"{stem}_{self.count}", "size" if kind == "size" else "real"), *self.taken)

    @cached_property
    def place(self) -> Term:
        if self.is_finite:
            return Add((self.big.first, self._new("steps", "size")))
        return self.value if self.is_place else self._new("place")

    def within(self, point: Term) -> list[Formula]:
        big, bounds = self.big, list[Formula]()
        bounds += [] if infinite(big.first) else [Relation(big.first, "<=", point)]
        bounds += [] if infinite(big.last) else [Relation(point, "<=", big.last)]
        return bounds + ([] if big.where is None else [substitute(big.where, {big.indices[0]: point})])

    def _below(self, low: Term, high: Term, is_strict: bool = False) -> Formula:
        ends = (low, high) if DIRECTIONS[self.big.operation] > 0 else (high, low)
        return Relation(ends[0], "<" if is_strict else "<=", ends[1])

    def facts(self, points: Sequence[Term], gaps: Sequence[Term]) -> Iterator[Formula]:
        if (listed := _written_out(self.big)) != self.big:
            yield Relation(self.value, "=", cast(Term, listed))
            return
        big, top = self.big, instance(self.big, self.place)
        best = top if self.is_place else self.value
        yield from self.within(self.place)
        if self.is_place and self.is_finite:
            yield Relation(self.value, "=", self.place)
        elif big.operation in ("sup", "inf") and not self.is_finite:
            yield self._below(top, best)
            for gap in (Mul((term(sign), Bracket(gap))) for gap in gaps for sign in (1, -1)):
                near = self._below(best - gap * term(Fraction(DIRECTIONS[big.operation], _FINE)), top)
                yield Logic("or", (Relation(gap, "<=", term(0)), near))
        elif not self.is_place:
            yield Relation(best, "=", top)
        if self.is_finite:
            yield ForAll(big.indices[0], big.first, big.last, self._below(big.body, best))
        for point in () if self.is_finite else (point for point in points if point != self.place):
            inside = conjunction([*self.within(point), *[Relation(point, "!=", self.place)] * self.is_place])
            there, outside = instance(big, point), best - term(DIRECTIONS[big.operation])
            if _is_total(rewrite(big.body, _unknown)):
                yield Logic("implies", (inside, self._below(there, best, self.is_place)))
            else:
                yield self._below(Cases((there,), (inside,), outside), best, self.is_place)

    def points(self, nodes: Sequence[Node]) -> Iterator[Term]:
        """Where the bound may be wanted: where the step has the body's functions, the ends, and a vertex."""
        big, (variable,) = self.big, self.big.indices
        heads = {_head(node) for node in walk(big.body) if isinstance(node, Opaque) and variable in walk(node)}
        yield from (a for node in nodes if isinstance(node, Opaque) and _head(node) in heads for a in node.arguments)
        yield from (end for end in (big.first, big.last) if not infinite(end))
        if _is_polynomial(big.body):
            yield from (self.place + term(1), self.place - term(1))
            low, middle, high = (instance(big, term(at)) for at in (-1, 0, 1))
            bend = Mul((term(2), Add((low, high, Neg(Mul((term(2), middle)))))))
            yield Cases((Div(Add((low, Neg(high))), bend),), (Relation(bend, "!=", term(0)),), term(0))
        names = (node for node in nodes if isinstance(node, Var) and node.kind != "index")
        yield from (name for name in names if not heads and (name.name, name.kind) not in free(big))

    def members(self, nodes: Sequence[Node]) -> Iterator[Formula]:
        """By custom, a range that is not stated holds each point at which the same formula has the body."""
        where = self.big.where
        if isinstance(where, Relation) and isinstance(where.left, Opaque) and where.left.latex.startswith(UNSTATED):
            for point in self.points(nodes):
                if bare(instance(self.big, point)) in nodes:
                    yield substitute(where, {self.big.indices[0]: point})

    @property
    def exists(self) -> bool:
        """A polynomial has its extrema between two numbers."""
        big = self.big
        is_fixed = all(_is_polynomial(end) and not free(end) for end in (big.first, big.last)) and big.where is None
        is_closed = is_fixed and Evaluation(Context(), {}, {}).truth(Relation(big.first, "<=", big.last)) is Truth.TRUE
        return is_closed and not self.is_place and _is_polynomial(big.body)


def _head(piece: Opaque) -> tuple[str, int]:
    return piece.latex, len(piece.arguments)


def _is_polynomial(root: Node) -> bool:
    """So it is defined everywhere. An unknown function of polynomials is not one."""
    match root:
        case Pow(base, Number(digits)):
            return digits.isdecimal() and _is_polynomial(base)
        case Div(above, Number() as below):
            return bool(below.value) and _is_polynomial(above)
        case Add() | Mul() | Neg() | Bracket() | Number() | Var() | Element():
            return all(map(_is_polynomial, root.children))
    return False


def _is_total(root: Node) -> bool:
    """Whether it is defined everywhere, by its form."""
    if isinstance(root, Relation | Logic | Opaque | Add | Mul | Neg | Bracket):
        return all(map(_is_total, root.children))
    return _is_polynomial(root) or (isinstance(root, Apply) and root.function == "abs" and _is_total(*root.arguments))


def _meant(node: Node) -> Bind | None:
    """What a piece means with the arguments that it has now."""
    if not isinstance(node, Opaque):
        return node if isinstance(node, Bind) else None
    assert node.meaning is not None
    changed = {old: new for old, new in zip(node.meaning.arguments, node.arguments, strict=True) if old != new}
    names = {old: new for old, new in changed.items() if isinstance(old, Var)}
    return substitute(unfolded(node.meaning.big), names) if len(names) == len(changed) else None


def _piece(big: Bind) -> Opaque:
    """An unknown function of the names in it. With its variables for arguments, the same text is the same function."""
    names = dict.fromkeys(n for n in walk(big) if isinstance(n, Var) and (n.name, n.kind) in free(big))
    return Opaque(latex(big).replace("#", ""), tuple(names))


def _written_out(node: Node) -> Node:
    """An extremum over a few whole numbers, as the greatest or least of its values."""
    match node:
        case Bind(operation, (Var(kind="index"),), Number() as first, Number() as last, _, None) if (
            operation in DIRECTIONS and not operation.startswith("arg") and 0 <= last.value - first.value < 64
        ):
            values = tuple(instance(node, term(at)) for at in range(int(first.value), int(last.value) + 1))
            return Apply("max" if DIRECTIONS[operation] > 0 else "min", values) if values[1:] else values[0]
    return node


def _unknown(node: Node) -> Node:
    if isinstance(node, Opaque) and node.meaning is not None:
        return Opaque(node.latex, node.arguments, node.serial)
    return _piece(node) if isinstance(node, Bind) and is_extremum(node) else node


def checked(step: Step, check: Check) -> Result:
    """`check` is given steps that have no extremum. Where bounds are added, it must look for a clash of assumptions."""
    context = step.context
    claim, *assumed = (rewrite(unfolded(root), _written_out) if has_extremum(root) else root for root in step.formulas)
    nodes = list(dict.fromkeys(node for root in (claim, *assumed) for node in outermost(root)))
    found = [
        _Extremum(node, big, rewrite(node, _unknown), at + 1, (claim, *assumed))
        for at, node in enumerate(node for node in nodes if isinstance(node, Term) and is_extremum(node))
        if at < _MOST_EXTREMA and (big := _meant(node)) is not None and _is_plain(big)
    ]

    def attempt(facts: Sequence[Formula]) -> Result:
        own = (replace(a, formula=rewrite(f, _unknown)) for a, f in zip(context.assumptions, assumed, strict=True))
        added = [Assumption(RULE, rewrite(conjunction(facts), _unknown))] if facts else []
        bare_step = replace(step, claim=rewrite(claim, _unknown), context=replace(context, assumptions=(*own, *added)))
        result = (
            check(bare_step, stages=check.stages[: len(BOUNDED)], for_witness=MODERATE) if facts else check(bare_step)
        )
        rules = (*result.rules, RULE) if RULE in result.uses else result.rules
        return replace(result, step=step, uses=tuple(name for name in result.uses if name != RULE), rules=rules)

    result, doubted = attempt(()), [node for node in walk(claim) if isinstance(node, Bind) and is_extremum(node)]
    if result.verdict == Verdict.UNDECIDED and found:
        bounded = attempt(list(_facts(found, nodes)))
        if bounded.verdict in _SHOWN:
            result, doubted = replace(bounded, counterexample=None), [*doubted, *(own.written for own in found)]
    if result.verdict not in _SHOWN:
        return result
    if not set(doubted) <= set(nodes):
        return Result(
            step, Verdict.UNDECIDED, reason="it holds if each extremum within it exists, which is not checked"
        )
    known = {*walk(*assumed), *(own.written for own in found if _exists(own, step, check))}
    needs = (Relation(Apply("abs", (node,)), "<", INFINITY) for node in dict.fromkeys(doubted) if node not in known)
    result = replace(result, needs=(*result.needs, *needs))
    return replace(result, verdict=Verdict.CONDITIONAL) if result.needs else result


def _is_plain(big: Bind) -> bool:
    """Whether its range is clear wherever it is asked about."""
    is_counted = big.indices[0].kind == "index"
    ends = [end for end in (big.first, big.last) if not infinite(end)]
    if is_counted and (big.where is not None or len(ends) < 2):
        return False
    return all(map(_is_total, (*ends, *([] if big.where is None else [big.where]))))


def _exists(own: _Extremum, step: Step, check: Check) -> bool:
    if not own.is_finite or own.is_place or not _is_total(own.big.body):
        return own.exists
    kept = tuple(a for a in step.context.assumptions if not has_extremum(a.formula))
    inhabited = Relation(own.big.first, "<=", own.big.last)
    return (
        check(replace(step, claim=inhabited, context=replace(step.context, assumptions=kept))).verdict == Verdict.PROVED
    )


def _facts(found: Sequence[_Extremum], nodes: Sequence[Node]) -> Iterator[Formula]:
    relations = (node for node in nodes if isinstance(node, Relation) and has_extremum(node))
    gaps = [Add((node.left, Neg(node.right))) for node in relations if _is_total(rewrite(node, _unknown))]
    places = [own.place for own in found if not own.is_finite]
    for own in found:
        points = (
            point for point in own.points(nodes) if isinstance(point, Cases) or _is_total(rewrite(point, _unknown))
        )
        yield from own.facts([*places, *list(dict.fromkeys(points))[:_MOST_POINTS]], gaps)
        yield from own.members(nodes)

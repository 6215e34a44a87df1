"""The argument for a claim, by its logical form."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symvet.compose.chances import events_of
from symvet.compose.desk import Desk, Stuck, letters
from symvet.compose.equalities import equal
from symvet.compose.facts import is_number_like
from symvet.compose.laws import alike, as_far_as_possible
from symvet.compose.moves import same_sign
from symvet.compose.prose import BREAK, Passage, cost, is_complete, shown
from symvet.compose.ring import ratio
from symvet.compose.signs import argued, by_machine
from symvet.compose.wording import oriented
from symvet.document.events import Event, Probability
from symvet.document.formulas import ForAll, Formula, Logic, Operator, Relation, conjunction
from symvet.document.structure import Claim
from symvet.document.terms import Mul, Neg, Term, bare, product
from symvet.document.tree import walk
from symvet.results.proof import Display
from symvet.run.jobs import BOUNDED
from symvet.tidy.comparisons import MIRRORED, ONE, ZERO, negative, under_sign

_DENIED: dict[Operator, Operator] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_MOST_ORDERS = 3
_GOOD_ENOUGH = 180.0  # no other order is tried after an argument of this length
_FOLLOWS = ("The claim follows.",)


def best(desk: Desk, claim: Formula) -> Passage:
    """With no network, the shorter of the arguments by the chain rule and by the cells."""
    for has_gaps in (False, True):
        found: list[Passage] = []
        for order in _orders(desk, claim):
            is_cheap = not order and len(events_of(claim)) <= 2 and not desk.context.assumptions
            if found and not is_cheap and (has_gaps or min(map(cost, found)) < _GOOD_ENOUGH):
                continue
            with suppress(Stuck):
                found.append(shown_true(replace(desk, order=order, has_gaps=has_gaps, coined={}), claim))
        if found:
            return min(found, key=cost)
    raise Stuck


def _orders(desk: Desk, claim: Formula) -> list[tuple[Event, ...]]:
    """Orders of the events in which most of the written probabilities are entries of the chain rule, and the cells."""
    roots = [claim, *(assumption.formula for assumption in desk.context.assumptions)]
    events = events_of(*roots)
    if desk.context.network is not None or not 0 < len(events) <= 4:
        return [()]
    written = [node for node in walk(*roots) if isinstance(node, Probability)]

    def inversions(order: tuple[Event, ...]) -> int:
        pairs = ((events_of(c.event), events_of(c.given)) for c in written if c.given is not None)
        return sum(
            order.index(g) > order.index(e)
            for own, given in pairs
            for e in own
            for g in given
            if e in order and g in order
        )

    return [*sorted(itertools.permutations(events), key=inversions)[:_MOST_ORDERS], ()]


def shown_true(desk: Desk, claim: Formula) -> Passage:
    try:
        return _argument(desk, claim)
    except Stuck:
        return by_machine(desk, claim)


def _denied(formula: Formula) -> Formula:
    match formula:
        case Relation(left, operator, right) if operator in _DENIED:
            return Relation(left, _DENIED[operator], right)
        case Logic("not", (inner,)):
            return inner
        case Logic("and" | "or" as connective, inner):
            return Logic("or" if connective == "and" else "and", tuple(map(_denied, inner)))
    raise Stuck


def _argument(desk: Desk, claim: Formula) -> Passage:
    if is_number_like(claim) and not isinstance(claim, Logic):
        return (("Direct computation gives ", *shown(desk.claim(claim))),)
    match claim:
        case Logic("and", inner):
            return tuple(sentence for part in inner for sentence in (*shown_true(desk, part), BREAK))
        case Logic("implies", (given, goal)):
            return ("Suppose that ", given, "."), *shown_true(desk.supposing(given), goal)
        case Logic("not", (inner,)):
            return shown_true(desk, _denied(inner))
        case Logic("or", inner):
            if (true := next(filter(desk.holds, inner), None)) is not None:
                return shown_true(desk, true)
            return _argument(desk, Logic("implies", (conjunction(map(_denied, inner[:-1])), inner[-1])))
        case Logic("iff", (left, right)):
            return _equivalence(desk, left, right)
        case ForAll(index, first, last, body):
            return _argument(desk.over(index, first, last), body)
        case Relation(left, "=", right):
            return _equation(desk, claim)
        case Relation(left, operator, right) if operator != "~=":
            sign = MIRRORED[operator] if "<" in operator and bare(right) != ZERO else operator
            written = oriented(claim) if bare(right) != ZERO else left
            return _ended(desk, argued(desk, written, sign), claim)
    raise Stuck


def _is_same(one: object, other: object) -> bool:
    """Whether two relations differ only in the order of their sides and terms."""
    if not (isinstance(one, Relation) and isinstance(other, Relation)):
        return one == other
    sides = [{letters(found.left), letters(found.right)} for found in (one, other)]
    is_alike = one.operator in (other.operator, MIRRORED.get(other.operator))
    return sides[0] == sides[1] and is_alike and ratio(oriented(one), oriented(other)) == 1


def _ended(desk: Desk, passage: Passage, claim: Formula) -> Passage:
    if len(passage) == 1 and not is_complete(passage):
        raise Stuck
    line = desk.claim(claim, BOUNDED)
    if not passage:
        return (("Plainly ", *shown(line)),)
    blocks = (piece.block if isinstance(piece, Display) else piece for piece in passage[-1])
    if any(isinstance(block, Claim) and _is_same(block.formula, line.formula) for block in blocks):
        return passage
    return (*passage, ("Hence ", line, ".") if len(shown(line)) > 1 else _FOLLOWS)


def _signed(side: Term) -> Term | None:
    """The term whose sign `side` is."""
    match bare(side):
        case Mul(factors) if None not in (inner := [_signed(factor) for factor in factors]):
            return product(part for part in inner if part is not None)
    return under_sign(side)


def _equation(desk: Desk, claim: Relation) -> Passage:
    left, right = _signed(claim.left), _signed(claim.right)
    values: dict[Term, Operator] = {ONE: ">", Neg(ONE): "<"}
    if left is not None and right is not None:
        try:
            return _ended(desk, alike(desk, left, right), claim)
        except Stuck:
            return as_far_as_possible(desk, left, right)
    if left is not None and bare(claim.right) in values:
        return _ended(desk, argued(desk, left, values[bare(claim.right)]), claim)
    return equal(desk, claim.left, claim.right)


def _differences(left: Formula, right: Formula) -> Iterator[tuple[Term, Term]]:
    if isinstance(left, Relation) and isinstance(right, Relation):
        if right.operator in (left.operator, MIRRORED.get(left.operator)):
            yield oriented(left), oriented(right)
        if right.operator == left.operator in ("=", "!="):
            yield oriented(left), negative(oriented(right))


def _equivalence(desk: Desk, left: Formula, right: Formula) -> Passage:
    """Two like relations are equivalent if the differences of their sides have the same sign."""
    claim, found = Logic("iff", (left, right)), []
    for one, other in _differences(left, right):
        with suppress(Stuck):
            same_sign(desk, one, other)
            found.append((*alike(desk, one, other), ("The equivalence follows.",)))
            if is_complete(found[-1]):
                return found[-1]
    with suppress(Stuck):
        there, back = shown_true(desk.supposing(left), right), shown_true(desk.supposing(right), left)
        if is_complete(there) or is_complete(back):
            found.append(
                (("Suppose that ", left, "."), *there, BREAK, ("Conversely, suppose that ", right, "."), *back)
            )
    return min(found, key=cost) if found else by_machine(desk, claim)

"""That two terms have the same sign: each is rid of its factors of known sign, until the same is left of both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symvet.compose.desk import Desk, Stuck
from symvet.compose.facts import stated
from symvet.compose.moves import move, sign
from symvet.compose.prose import LINE, Passage, Sentence, shown
from symvet.compose.ring import ratio
from symvet.compose.signs import DEEPEST, argued, by_machine, concluded, divided, sign_of
from symvet.document.formulas import Relation
from symvet.document.terms import Term, bare
from symvet.tidy.comparisons import ZERO
from symvet.tidy.shortest import Factors, factored, length

_ALIKE = ("The one term is a positive multiple of the other.",)
_PRODUCT = ("The sign of a product is the product of the signs.",)


@dataclass(frozen=True)
class Reduced:
    """Once `passage` is read, the term has the sign of `factors`. `trail` has each term that was met on the way."""

    passage: Passage
    factors: Factors
    trail: tuple[Term, ...]


def _reduced(desk: Desk, written: Term, goal: Sequence[Term], ends: Sequence[Term]) -> Reduced:
    """Goes on until it meets one of `ends`, or has no move."""
    written = bare(written)
    alone = Reduced((), Factors(Fraction(1), ((written, 1),)), (written,))
    for end in ends:
        if times := ratio(written, end):
            return Reduced((), Factors(Fraction(1 if times > 0 else -1), ((end, 1),)), (written,))
    if desk.depth >= DEEPEST or (found := move(desk, written, goal)) is None:
        return alone
    kept, facts = divided(desk, found.factors)
    constant, powers, trail = kept.constant, list[tuple[Term, int]](), [written]
    later: list[Sentence] = []
    for base, power in kept.powers:
        is_end = any(ratio(base, end) for end in ends)
        if not is_end and (fixed := sign_of(desk, base)) is not None and fixed in ("<", ">"):
            later += concluded(desk, argued(desk.deeper(), base, fixed), Relation(base, fixed, ZERO))
            constant *= -1 if fixed == "<" and power % 2 else 1
            continue
        inner = _reduced(desk.deeper(), base, goal, ends)
        constant *= inner.factors.constant**power
        powers += [(factor, k * power) for factor, k in inner.factors.powers]
        later += inner.passage
        trail += inner.trail
    said = stated(desk, facts, "Here " if found.passage else "We have ")
    return Reduced((*found.passage, *said, *later), Factors(constant, tuple(powers)), tuple(trail))


def _core(factors: Factors) -> tuple[Fraction, frozenset[tuple[Term, int]]]:
    powers: dict[Term, int] = {}
    for base, power in factors.powers:
        powers[base] = powers.get(base, 0) + abs(power)
    return factors.constant, frozenset((base, power % 2) for base, power in powers.items())


def alike(desk: Desk, left: Term, right: Term) -> Passage:
    """An argument that the two have the same sign. Raises `Stuck` if there is none."""
    for one, other in ((left, right), (right, left)):
        trail = _reduced(desk, other, [other], ()).trail
        first = _reduced(desk, one, [other], trail)
        second = _reduced(desk, other, [other], [base for base, _ in first.factors.powers])
        if _core(first.factors) == _core(second.factors):
            if not second.passage:
                return first.passage or (_ALIKE if ratio(left, right) else _PRODUCT,)
            core = Factors(first.factors.constant, tuple((b, 2 - k % 2) for b, k in first.factors.powers)).term
            ending = (
                ("So both have the sign of ", core, ".") if length(core) <= LINE else ("So the same is left of both.",)
            )
            return (*first.passage, *second.passage, ending)
    return _by_quotient(desk, left, right)


def _by_quotient(desk: Desk, left: Term, right: Term) -> Passage:
    """The last term on the way from the left that is a short positive multiple of the right."""
    for end in reversed(_reduced(desk, left, [right], ()).trail):
        if length(end) > LINE:
            continue
        first = _reduced(desk, left, [right], [end])
        if first.factors.powers != ((end, 1),):
            continue
        start = first.factors.term
        quotient = factored(start / right, desk.context, desk.definitions)
        kept, facts = divided(desk, quotient)
        if kept == Factors(Fraction(1), ()) and length(quotient.term) <= LINE:
            whole = Factors(quotient.constant, (*quotient.powers, (bare(right), 1))).term
            lead = "Writing out both sides and cancelling, "
            return (*first.passage, (lead, *shown(desk.chain(start, whole))), *stated(desk, facts))
    raise Stuck


def as_far_as_possible(desk: Desk, left: Term, right: Term) -> Passage:
    """The first moves, and then what is left to the machine."""
    trail = _reduced(desk, left, [right], ()).trail
    for end in reversed([found for found in trail[1:3] if length(found) <= LINE / 2]):
        first = _reduced(desk, left, [right], [end])
        if first.factors.powers == ((end, 1),):
            return (*first.passage, *by_machine(desk, Relation(sign(first.factors.term), "=", sign(right))))
    raise Stuck

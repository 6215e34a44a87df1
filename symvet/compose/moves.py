"""One move towards the sign of a term: to a product that has the same sign, and is simpler or more basic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symvet.compose.chances import assuming, chance, is_upstream, opposite, screened
from symvet.compose.desk import Desk, Stuck, letters
from symvet.compose.facts import is_number_like, seen, stated
from symvet.compose.premises import earlier
from symvet.compose.prose import LINE, LONGEST, Passage, Sentence, because, equations, opening, shown, size
from symvet.compose.rewriting import SO, Rewriting, branches, by_earlier, by_equation, by_numbers, by_order, rewritten
from symvet.compose.ring import Ring, atoms, ratio
from symvet.compose.wording import factors_of, over_one_denominator, parts, put, written_factors
from symvet.document.binding import opened
from symvet.document.errors import Place
from symvet.document.events import Event, Probability
from symvet.document.formulas import Relation
from symvet.document.structure import Claim, Definitions
from symvet.document.terms import Add, Apply, Neg, Pow, Term, Use, bare, product, term, total
from symvet.document.tree import walk
from symvet.tidy.comparisons import ONE, ZERO, negative, summands, under_sign
from symvet.tidy.powers import is_symbolic_power
from symvet.tidy.shortest import Factors, length

_LONGEST_FACTOR = 16.0


@dataclass(frozen=True)
class Move:
    """Once `passage` is read, the term has the sign of `factors`."""

    passage: Passage
    factors: Factors


def sign(written: Term) -> Term:
    return Apply("sign", (bare(written),))


def same_sign(desk: Desk, one: Term, other: Term) -> Claim:
    return desk.claim(Relation(sign(one), "=", sign(other)))


def _as_written(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    factors = written_factors(written)
    return None if factors.powers == ((written, 1),) else Move((), factors)


def _by_law(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    """An earlier sign law."""
    for fact in earlier(desk):
        left, right = (under_sign(side) for side in (fact.relation.left, fact.relation.right))
        if fact.relation.operator != "=" or left is None or right is None:
            continue
        if times := ratio(written, left) or ratio(written, left, opens=True):
            other = bare(right) if times > 0 else negative(bare(right))
            passage = ((*opening(because(fact.grounds)), ", ", *shown(same_sign(desk, written, other))),)
            if (found := by_numbers(desk, other, goal) or by_equation(desk, other, goal)) is None:
                return Move(passage, written_factors(other))
            simpler = _factored(desk, other, found) if isinstance(other, Add) else None
            if simpler is None:
                line = (*found.lead, *shown(same_sign(desk, written, found.result)))
                simpler = Move((*found.passage, line), written_factors(found.result))
            return Move((*passage, *simpler.passage), simpler.factors)
    return None


def _sides(written: Term) -> tuple[Term, Term] | None:
    match summands(written):
        case (Neg(right), left) | (left, Neg(right)) if not isinstance(left, Neg):
            return bare(left), bare(right)
    return None


def _by_odds(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    """Two posteriors of one event are ordered as the likelihood ratios of the evidence are."""
    sides = [opened(side) if isinstance(side, Use) else side for side in _sides(written) or ()]
    posteriors = [side for side in sides if isinstance(side, Probability)]
    if len(posteriors) != 2 or ratio(*(Probability(found.event) for found in posteriors)) != 1:
        return None
    values = posteriors[0].event, opposite(posteriors[0].event)
    given = [atoms(found.given) for found in posteriors]
    evidence = {atom for own in given for atom in own if is_upstream(desk, values[0], atom)}

    def apart_from(shared: Sequence[Event]) -> tuple[list[Probability], list[list[Probability]]]:
        """The two priors, and the two likelihoods for each posterior that has further evidence."""
        rests = ([atom for atom in own if atom not in shared] for own in given)
        likelihoods = [[screened(desk, chance(rest, [v, *shared])) for v in values if rest] for rest in rests]
        return [screened(desk, chance([value], shared)) for value in values], likelihoods

    shared = [atom for atom in given[0] if atom in given[1]]
    if not set() < {*given[0], *given[1]} - {*shared} <= evidence:
        return None
    priors, likelihoods = apart_from(shared)
    if not all(likelihoods):
        true, false = likelihoods[0] or likelihoods[1]
        whole = screened(desk, chance(atoms(true.event), shared))
        gap = true - false if likelihoods[0] else false - true
        factors = Factors(Fraction(1), ((priors[0], 1), (priors[1], 1), (gap, 1), (whole, -1)))
        why = assuming(desk, Relation(written, "=", factors.term))
        return Move((("By Bayes' theorem", *why, ", ", *shown(desk.chain(written, factors.term))),), factors)
    if any(len(atoms(found.given)) > 1 for own in likelihoods for found in own):
        priors, likelihoods = apart_from([atom for atom in shared if atom not in evidence])
    if not all(desk.holds(false > ZERO) for _, false in likelihoods):
        return None
    names = [desk.named(true / false, "LRQ") for true, false in likelihoods]
    odds = [priors[0] * name / (priors[0] * name + priors[1]) for name in names]
    bayes, _ = (desk.chain(side, value) for side, value in zip(_sides(written) or (), odds, strict=True))
    why = assuming(desk, Relation(written, "=", odds[0] - odds[1]))
    passage: Passage = (
        ("Consider the likelihood ratios ", *shown(Definitions(tuple(name.definition for name in names), Place()))),
        ("By Bayes' theorem", *why, ", ", *shown(bayes, ","), " and likewise with ", names[1], "."),
        ("This increases with the ratio, so ", *shown(same_sign(desk, written, names[0] - names[1]))),
    )
    return Move(passage, written_factors(names[0] - names[1]))


def _by_monotony(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    """An increasing function keeps the order, and so does squaring where both sides are not negative."""
    added = [bare(part) for part in summands(written) if not isinstance(part, Neg)]
    taken = [bare(part.operand) for part in summands(written) if isinstance(part, Neg)]
    if all(_antilog(part) is not None for part in (*added, *taken)):
        larger, smaller = (product(term(_antilog(part)) for part in side) for side in (added, taken))
        return _monotone(desk, written, larger - smaller, ("The logarithm is increasing, so ",))
    match added, taken:
        case [Apply("exp" | "sqrt" as function, (left,))], [Apply(same, (right,))] if function == same:
            noun = "exponential" if function == "exp" else "square root"
            return _monotone(desk, written, left - right, (f"The {noun} is increasing, so ",))
        case [Pow() as power], [other] if is_symbolic_power(power):
            return _of_bases(desk, written, power, other, 1)
        case [other], [Pow() as power] if is_symbolic_power(power):
            return _of_bases(desk, written, power, other, -1)
    if not any(isinstance(node, Apply) and node.function == "sqrt" for node in parts(written)) or not (added and taken):
        return None
    sides = total(added), total(taken)
    signs = [found for side in sides if (found := seen(desk, side)) and ">" in found.relation.operator]
    other = put(_squared(sides[0]) - _squared(sides[1]), {})
    if len(signs) < 2 or _roots(other) >= _roots(written):
        return None
    move = _monotone(desk, written, other, ("So squaring keeps their order: ",))
    return Move((*stated(desk, signs, "We have "), *move.passage), move.factors)


def _of_bases(desk: Desk, written: Term, power: Pow, other: Term, side: int) -> Move | None:
    """x^n - y^n has the sign of x - y."""
    if other != ONE and not (isinstance(other, Pow) and other.exponent == power.exponent):
        return None
    bases = [bare(power.base), bare(other.base) if isinstance(other, Pow) else ONE][::side]
    signs = [seen(desk, base) for base in bases if not is_number_like(base)]
    facts = [found for found in signs if found and ">" in found.relation.operator]
    if len(facts) < len(signs):
        return None
    move = _monotone(desk, written, bases[0] - bases[1], ("So the powers are ordered as their bases are: ",))
    return Move((*stated(desk, facts, "We have "), *move.passage), move.factors)


def _roots(written: Term) -> int:
    ring = Ring()
    return sum(isinstance(leaf, Apply) and leaf.function == "sqrt" for leaf in ring.leaves_of(ring.of(written)))


def _squared(side: Term) -> Term:
    """With the square of each root resolved."""
    if any(isinstance(node, Apply) and node.function == "sqrt" for node in parts(side)):
        ring = Ring()
        side = ring.expanded(ring.of(side) ** 2)
        squares = (n for n in parts(side) if isinstance(n, Pow) and n.exponent == term(2))
        return put(
            side, {n: n.base.arguments[0] for n in squares if isinstance(n.base, Apply) and n.base.function == "sqrt"}
        )
    return side**2


def _antilog(part: Term) -> Term | None:
    factors = written_factors(part)
    match factors.powers:
        case ((Apply("log", (inner,)), 1),) if factors.constant.denominator == 1:
            return put(inner ** int(factors.constant), {})
    return None


def _monotone(desk: Desk, written: Term, other: Term, lead: Sentence) -> Move:
    return Move(((*lead, *shown(same_sign(desk, written, other))),), written_factors(other))


def _factored(desk: Desk, written: Term, found: Rewriting) -> Move | None:
    """The term, what it is rewritten to, that over one denominator, and the factors."""
    ring = Ring()
    value = ring.of(found.result)
    number = value.constant
    factors = factors_of(desk, ring, value, found.names) if number is None else Factors(number, ())
    is_split = [power for _, power in factors.powers] != [1]
    if found.result == written and not is_split and length(factors.term) + 1 >= length(written):
        return None
    if not is_split and length(found.result) <= length(factors.term) + 1:
        factors = written_factors(bare(found.result))
    joined = over_one_denominator(desk, found.result)
    is_whole = sum(power for _, power in factors.powers if power > 0) == 1
    if joined is not None and is_whole and length(joined) <= length(factors.term):
        factors = written_factors(joined)
    if any(size(base) > LONGEST for base, _ in factors.powers):
        raise Stuck
    is_long = len(factors.powers) > 1 and length(factors.term) > LINE
    names = {base: desk.named(base, "DAFG") for base, _ in factors.powers if is_long and length(base) > _LONGEST_FACTOR}
    end = Factors(factors.constant, tuple((names.get(base, base), power) for base, power in factors.powers)).term
    middle = [] if is_number_like(found.result) and length(found.result) > 5 else [found.result, joined]
    steps = [line for line in middle if line is not None and size(line) <= LINE]
    lead = found.lead
    if found.result not in (written, *steps) and letters(found.result) != letters(end) and lead == SO:
        lead = ("Substituting and simplifying, ",)
    before = (
        (("Let ", *equations([Definitions(tuple(n.definition for n in names.values()), Place())])),) if names else ()
    )
    return Move((*found.passage, *before, (*lead, *shown(desk.chain(written, *steps, end)))), factors)


def _by_values(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    found = by_numbers(desk, written, goal)
    return None if found is None or not is_number_like(found.result) else _factored(desk, written, found)


def _by_result(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    found = by_earlier(desk, written, goal) or by_order(desk, written, goal) or by_equation(desk, written, goal)
    return None if found is None else _factored(desk, written, found)


def _by_factoring(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    """A common denominator can wait until the probabilities are worked out, and the cases told apart."""
    can_wait = any(isinstance(node, Probability) for node in walk(written)) and any(rewritten(desk, written, goal))
    if not Ring().of(written).below.is_constant() and (can_wait or branches(desk, written)):
        return None
    return _factored(desk, written, Rewriting(written, ("We have ",))) if isinstance(written, Add) else None


def _by_rewriting(desk: Desk, written: Term, goal: Sequence[Term]) -> Move | None:
    for found in rewritten(desk, written, goal):
        if isinstance(written, Use) and found.result == put(opened(written), {}) and length(found.result) > LINE:
            return Move((), written_factors(bare(found.result)))
        try:
            return _factored(desk, written, found)
        except Stuck:
            continue
    return None


_WAYS: tuple[Callable[[Desk, Term, Sequence[Term]], Move | None], ...] = (
    _by_values,
    _by_law,
    _as_written,
    _by_odds,
    _by_result,
    _by_monotony,
    _by_factoring,
    _by_rewriting,
)


def move(desk: Desk, written: Term, goal: Sequence[Term] = ()) -> Move | None:
    """The most natural one."""

    def work() -> Move | None:
        for way in _WAYS:
            try:
                if (found := way(desk, bare(written), goal)) is not None:
                    return found
            except Stuck:
                continue
        return None

    return desk.noted(("move", written, tuple(goal)), work)

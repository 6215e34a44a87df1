"""That two terms are equal: each is rewritten until only multiplying out is left to do."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symvet.compose.desk import Desk, Stuck, letters
from symvet.compose.prose import LINE, LONGEST, Passage, Sentence, cost, ends, equations, shown, size
from symvet.compose.rewriting import SO, Rewriting, by_definition, rewritten
from symvet.compose.ring import Ring
from symvet.compose.signs import DEEPEST, in_cases
from symvet.compose.wording import over_one_denominator, parts, put, simplest, written_factors
from symvet.document.binding import depends, substitute
from symvet.document.events import Complement, Probability
from symvet.document.formulas import Relation
from symvet.document.terms import Add, Bind, Div, Term, Var, bare, total
from symvet.tidy.comparisons import summands
from symvet.tidy.powers import Leaves, is_symbolic_power
from symvet.tidy.shortest import length


def _is_equal(left: Term, right: Term, opens: bool = False) -> bool:
    ring = Ring(opens)
    return ring.of(left) == ring.of(right)


def equal(desk: Desk, left: Term, right: Term) -> Passage:
    """Raises `Stuck` if no argument is found."""
    left, right = bare(left), bare(right)
    if _is_equal(left, right):
        return _multiplied_out(desk, left, right)
    for ways in ((_rewritten, partial(_rewritten, aims=False)), (_telescoped,), (_in_cases,)):
        found = []
        for way in ways:
            with suppress(Stuck):
                found.append(way(desk, left, right))
        if found:
            return min(found, key=cost)
    raise Stuck


def _stages(desk: Desk, written: Term) -> list[Term]:
    """On the way to a term's normal form: one denominator, each summand multiplied out, and like terms collected."""
    ring = Ring()
    if any(is_symbolic_power(node) for node in parts(written)):
        return []
    joined = over_one_denominator(desk, written)
    if isinstance(joined, Div):
        return [joined]
    if not ring.of(written).below.is_constant():
        return []
    if not any(isinstance(node, Add) for node in parts(*written.children)):
        return []
    each = [ring.expanded(ring.of(part)) for part in summands(written)]
    return [put(total(each), {})] if len(each) > 1 else _distributed(written)


def _distributed(written: Term) -> list[Term]:
    """A product of sums, with its first sum taken term by term."""
    factors = written_factors(written)
    sums = [base for base, power in factors.powers for _ in range(power) if isinstance(base, Add)]
    if len(sums) < 2:
        return []
    powers = [(base, power - (base == sums[0])) for base, power in factors.powers]
    rest = type(factors)(factors.constant, tuple(pair for pair in powers if pair[1])).term
    return [put(total(part * rest for part in sums[0].terms), {})]


def _steps(desk: Desk, start: Term, end: Term) -> list[Term]:
    if letters(start) == letters(end):
        return []
    return [line for line in _stages(desk, start) if size(line) <= LINE]


def _multiplied_out(desk: Desk, left: Term, right: Term) -> Passage:
    if str(left) == str(right):
        return (("The two sides are the same.",),)
    ring = Ring()
    value = ring.of(left)
    has_fractions = any(isinstance(node, Div) for node in parts(left, right))
    lead = "Simplifying the fractions, " if has_fractions else "Multiplying out, "
    if any(isinstance(node, Probability) and isinstance(node.event, Complement) for node in parts(left, right)):
        lead = "As complementary probabilities add up to 1, "
    normal = simplest(desk, ring, value) if has_fractions else ring.expanded(value)
    for start, end in ((left, right), (right, left)):
        if length(end) <= length(normal) + 1 and (has_fractions or letters(end) == letters(normal)):
            return ((lead, *shown(desk.chain(start, *_steps(desk, start, end), end))),)
    if length(normal) > LONGEST:
        return ((f"{lead}both sides come to the same {len(value.above)} terms.",),)
    return ((lead, *equations([desk.chain(side, *_steps(desk, side, normal), normal) for side in (left, right)])),)


def _rewritten(desk: Desk, left: Term, right: Term, aims: bool = True) -> Passage:
    """The left side is rewritten for as long as it has leaves that the right has not, and then the right is.

    If it `aims`, the names that both sides have are opened last.
    """
    sides, passages = [left, right], [list[Sentence](), list[Sentence]()]
    for _ in range(DEEPEST):
        ring = Ring()
        values = [ring.of(side) for side in sides]
        order = (0, 1) if values[0].places - values[1].places or not values[1].places - values[0].places else (1, 0)
        ways: Iterator[tuple[int, Rewriting]] = (
            (at, found) for at in order for found in rewritten(desk, sides[at], [sides[1 - at]] * aims)
        )
        if _is_equal(sides[0], sides[1], opens=True):
            opened = ((at, by_definition(desk, sides[at], [sides[1 - at]] * aims)) for at in order)
            ways = itertools.chain(((at, found) for at, found in opened if found), ways)
        at, found = next(ways, (0, None))
        if found is None:
            break
        start, other = (left, right)[at], sides[1 - at]
        is_done = _is_equal(found.result, other)
        ring = Ring()
        end = other if is_done else min(found.result, simplest(desk, ring, ring.of(found.result)), key=length)
        if length(end) > LONGEST and not is_done:
            break
        joined = over_one_denominator(desk, found.result)
        middle = (
            [found.result, *([joined] if joined is not None and size(joined) <= LINE else [])]
            if size(found.result) <= LINE
            else []
        )
        lead = ("Substituting and simplifying, ",) if found.lead == SO and not middle else found.lead
        line = desk.chain(start, *middle, end)
        is_said = any(ends(piece) == ends(line) for sentence in found.passage for piece in sentence)
        passages[at] += [*found.passage, *[(*lead, *shown(line))] * (not is_said)]
        sides[at] = end
        if is_done:
            return (*passages[1 - at], *passages[at], *[("So the two sides agree.",)] * bool(passages[1 - at]))
    raise Stuck


def _telescoped(desk: Desk, left: Term, right: Term) -> Passage:
    """A sum up to n is F(n), if its term is F(i) - F(i - 1) and F is 0 before the first."""
    big, closed = (left, right) if isinstance(left, Bind) else (right, left)
    if not isinstance(big, Bind) or big.operation not in ("sum", "product") or len(big.indices) > 1 or big.where:
        raise Stuck
    (index,), sizes = big.indices, [name for name in big.last.free_symbols if isinstance(name, Var)]
    if len(sizes) != 1 or depends(big.body, sizes[0]) or (lag := Ring().of(sizes[0] - big.last).constant) is None:
        raise Stuck

    def upto(end: Term) -> Term:
        found = substitute(closed, {sizes[0]: Leaves().expanded(end + lag)})
        linear = (n for n in parts(found) if isinstance(n, Add) and n.free_symbols <= {index} and length(n) < 9)
        return put(found, {n: min(n, Leaves().expanded(n), key=length) for n in linear})

    now, before, start = upto(index), upto(index - 1), upto(big.first - 1)
    step, empty = (now - before, 0) if big.operation == "sum" else (now / before, 1)
    each = desk.within(big).claim(Relation(bare(big.body), "=", step))
    desk.claim(Relation(start, "=", Leaves().expanded(start - start + empty)))
    return (
        (f"Each {'term is a difference' if big.operation == 'sum' else 'factor is a quotient'}: ", *shown(each)),
        (f"So the {big.operation} telescopes. Its upper end gives ", closed, f", and its lower end {empty}."),
    )


def _in_cases(desk: Desk, left: Term, right: Term) -> Passage:
    def argue(within: Desk, sides: list[Term]) -> Passage:
        if not _is_equal(sides[0], sides[1]):
            return equal(within.deeper(), sides[0], sides[1])
        ring = Ring()
        return (("So both sides are ", simplest(within, ring, ring.of(sides[0])), "."),)

    if desk.depth >= 3 or (found := in_cases(desk, [left, right], argue)) is None:
        raise Stuck
    return found

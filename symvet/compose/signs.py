"""Why a term has its sign: by its factors, as a sum of terms that have one, by a square, by cases or term by term."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from symvet.compose.combination import Block, combined, roots
from symvet.compose.desk import Desk, Stuck, letters
from symvet.compose.facts import STRICT, about, implies, is_number_like, matching, seen, stated, times
from symvet.compose.moves import move
from symvet.compose.premises import Fact, assumed
from symvet.compose.prose import (
    ADJECTIVES,
    GAP,
    LINE,
    LONGEST,
    Passage,
    Sentence,
    Unexplained,
    because,
    cost,
    is_complete,
    shown,
    size,
)
from symvet.compose.rewriting import branches, count_of
from symvet.compose.ring import Ratio, Ring
from symvet.compose.wording import parts, put, simplest
from symvet.document.binding import substitute
from symvet.document.formulas import Formula, Operator, Relation
from symvet.document.terms import Bind, Neg, Pow, Term, bare, total
from symvet.run.jobs import BOUNDED
from symvet.tidy.comparisons import MIRRORED, WEAK, ZERO, compared, difference, monomial
from symvet.tidy.powers import is_symbolic_power
from symvet.tidy.shortest import Factors, length

DEEPEST = 9
_MOST_TERMS = 6
_MOST_HYPOTHESES, _MOST_MOVES = 6, 4  # that are taken apart, and for each
_SHORT_PROOF = 25.0  # no other way is tried after one that is this short
_SQUARE = ("A square is never negative.",)
_SIGNS: tuple[Operator, ...] = (">", "<", ">=", "<=", "!=")


def by_machine(desk: Desk, formula: Formula, lead: str = "That ") -> Passage:
    """Says how a step was checked, where no argument for it was found."""
    if not desk.has_gaps:
        raise Stuck
    claim, result = desk.claim(formula, BOUNDED), desk.proof(formula)
    how = "the solver Z3" if result is not None and result.checked_by == "z3" else "a certificate in exact arithmetic"
    return (
        (lead, *shown(claim, ""), Unexplained(f" was verified by machine, with {how}; no short argument was found.")),
    )


def sign_of(desk: Desk, written: Term) -> Operator | None:
    return next((sign for sign in _SIGNS if desk.holds(Relation(written, sign, ZERO))), None)


def derived(desk: Desk) -> list[Fact]:
    """What each assumed inequality comes to, move by move."""

    def work() -> Iterator[Fact]:
        inequalities = [fact for fact in assumed(desk) if fact.relation.operator != "="]
        for fact in inequalities[-_MOST_HYPOTHESES:]:
            written = fact.term
            passage: Passage = (("Now take the assumption ", *fact.grounds, "."),)
            sign = MIRRORED[fact.relation.operator] if "<" in fact.relation.operator else fact.relation.operator
            for _ in range(_MOST_MOVES):
                if size(written) > LINE or (found := move(desk, written)) is None:
                    break
                kept, dropped = divided(desk, found.factors, [fact])
                if not kept.powers:
                    break
                try:
                    passage = (*passage, *found.passage, *stated(desk, dropped))
                except Stuck:
                    break
                sign = sign if kept.constant > 0 else MIRRORED[sign]
                written = monomial(Fraction(1), ((base, 2 - power % 2) for base, power in kept.powers))
                yield Fact(Relation(written, sign, ZERO), (), passage)
                if len(kept.powers) > 1:
                    break

    return desk.noted("derived", lambda: list(work()), [])


def divided(desk: Desk, factors: Factors, apart_from: Sequence[Fact] = ()) -> tuple[Factors, list[Fact]]:
    """The factors whose signs are not seen to be strict, with the sign of the rest, and the facts about the rest."""
    constant, kept, dropped = Fraction((factors.constant > 0) - (factors.constant < 0)), [], []
    for base, power in factors.powers:
        found = seen(desk, base)
        if found and found.relation.operator in ("<", ">") and not matching(base, apart_from):
            constant *= -1 if found.relation.operator == "<" and power % 2 else 1
            dropped += [found] * (not is_number_like(base))
        elif power > 0 or power % 2:
            kept.append((base, power))
    return Factors(constant, tuple(kept)), dropped


def known(desk: Desk, written: Term, wanted: Operator) -> Fact | None:
    """A sign that is seen, or that an assumption comes to."""
    found = seen(desk, written)
    if not (found and implies(found.relation.operator, wanted)):
        found = matching(written, derived(desk))
    return found if found and implies(found.relation.operator, wanted) else None


def concluded(desk: Desk, passage: Passage, relation: Relation) -> Passage:
    """`passage`, and then that `relation` holds, unless that is what it ends in."""
    claim = desk.claim(relation, BOUNDED)
    if passage and any(piece == claim or getattr(piece, "block", None) == claim for piece in passage[-1]):
        return passage
    if length(relation) > LINE and passage:
        return (*passage, (f"Hence that term is {ADJECTIVES[relation.operator]}.",))
    return (*passage, ("Hence ", *shown(claim)))


def argued(desk: Desk, written: Term, wanted: Operator) -> Passage:
    """An argument that `written` stands in this relation to 0. It does not repeat that at its end."""
    written = bare(written)

    def work() -> Passage | None:
        if found := known(desk, written, wanted):
            return stated(desk, [found], "So " if found.passage else "We have ")
        best: Passage | None = None
        for way in _WAYS if desk.depth < DEEPEST else ():
            try:
                passage = way(desk.deeper(), written, wanted)
            except Stuck:
                continue
            if passage is not None and (best is None or cost(passage) < 0.6 * cost(best)):
                best = passage
            if best is not None and cost(best) <= _SHORT_PROOF:
                break
        if best is not None and (is_complete(best) or (len(best) > 2 and cost(best) < GAP + 3 * LONGEST)):
            return best
        return by_machine(desk, compared(written, wanted)) if desk.has_gaps else None

    if (passage := desk.noted(("argued", written, wanted, desk.has_gaps), work)) is None:
        raise Stuck
    return passage


def _by_factors(desk: Desk, written: Term, wanted: Operator) -> Passage | None:
    if (found := move(desk, written)) is None:
        return None
    kept, facts = divided(desk, found.factors)
    signs: list[tuple[Operator | None, int]] = [(">" if kept.constant > 0 else "<" if kept.constant else "=", 1)]
    arguments: list[Sentence] = []
    is_alone = len(kept.powers) == 1 and kept.powers[0][1] == 1
    for base, power in kept.powers:
        sign: Operator | None = wanted if kept.constant > 0 else MIRRORED[wanted]
        if power % 2 == 0:
            sign = "!=" if implies(wanted, "!=") else None
        elif not is_alone:
            sign = sign_of(desk, base)
            sign = sign if sign is None or power < 0 or implies(wanted, "!=") else WEAK.get(sign, sign)
        signs.append((sign, power))
        if sign is None:
            arguments += [_SQUARE] * (power % 2 == 0 and _SQUARE not in arguments)
        elif (fact := known(desk, base, sign)) and not fact.passage:
            facts.append(fact)
        else:
            passage = argued(desk, base, sign)
            arguments += passage if is_alone else concluded(desk, passage, Relation(base, sign, ZERO))
    if not implies(times(signs), wanted):
        return None
    return (*found.passage, *stated(desk, facts, "Here " if found.passage else "We have "), *arguments)


def _by_terms(desk: Desk, written: Term, wanted: Operator) -> Passage | None:
    """A sum of products of what is known, and of squares. Factors are split off from symbolic powers if need be."""
    if wanted in ("!=", "="):
        return None
    has_powers = any(is_symbolic_power(node) for node in parts(written))
    found = (_summed(desk, written, wanted, shift) for shift in range(3 if has_powers else 1))
    return next(filter(None, found), None)


def _summed(desk: Desk, written: Term, wanted: Operator, shift: int) -> Passage | None:
    ring = Ring(shift=shift)
    value = ring.of(written) if ">" in wanted else -ring.of(written)
    exponents = [leaf.exponent for leaf in ring.leaves if isinstance(leaf, Pow)]
    if len(value.above) > LONGEST or (shift and not all(desk.holds(e >= ZERO) for e in exponents)):
        return None
    facts = about(desk, ring, value, derived(desk))
    blocks = [Block(v, f.is_strict, length(f.term) + 3 * f.is_lemma + cost(f.passage) / 8) for f, v in facts]
    squares = [simplest(desk, ring, root) for root in roots(value)]
    for some in ((), squares):
        columns = [*blocks, *(Block(ring.of(root) ** 2, False, length(root) + 1) for root in some)]
        for most in (2, 4):
            if terms := combined(value, columns, "=" not in wanted, most, _MOST_TERMS):
                break
        if terms:
            break
    else:
        return None
    words = [*(fact.term for fact, _ in facts), *(root**2 for root in squares)]
    terms.sort(key=lambda pair: (all(columns[at].is_strict for at in pair[1]), not pair[1]))
    products = [
        put(
            monomial(
                times,
                (
                    (words[at], len(list(run)))
                    for at, run in itertools.groupby(sorted(product, key=lambda k: (length(words[k]), k)))
                ),
            ),
            {},
        )
        for times, product in terms
    ]
    whole = total(products) if len(products) > 1 else products[0]
    if length(whole) > LONGEST:
        return None
    used = [facts[at][0] for at in dict.fromkeys(at for _, product in terms for at in product) if at < len(facts)]
    whole = whole if ">" in wanted else Neg(whole)
    is_new = letters(put(whole, {})) != letters(written) and (len(terms) > 1 or len(terms[0][1]) > 1)
    counted = ("We have ", "Splitting one factor off each power, ", "Splitting two factors off each power, ")
    equation = ((counted[shift], *shown(desk.chain(written, whole))),) if is_new else ()
    reasons = stated(desk, used, "Here " if equation else "We have ")
    if len(terms) == 1:
        return (*equation, *reasons)
    ending = "." if "=" in wanted else ", and the last is positive."
    if "=" not in wanted and all(columns[at].is_strict for _, product in terms for at in product):
        return (*equation, *reasons, ("So each term of the sum is positive.",))
    return (*equation, *reasons, (f"{'So no' if used else 'No'} term of the sum is negative{ending}",))


def _by_square(desk: Desk, written: Term, wanted: Operator) -> Passage | None:
    """a x^2 + b x + c is a (x + b/2a)^2 and a rest in which there is no x."""
    ring = Ring()
    value = ring.of(written)
    for at in sorted(value.places) if wanted not in ("=", "!=") else ():
        if len(found := value.coefficients(at)) != 3 or found[1].constant == 0 or len(value.above) > LINE / 2:
            continue
        lead, shift = simplest(desk, ring, found[2]), found[1] / found[2] / Ratio.number(2)
        sign, rest = seen(desk, lead), simplest(desk, ring, found[0] - found[2] * shift**2)
        is_apt = sign and sign.relation.operator == wanted[0] and length(rest) + length(lead) <= LINE
        if sign and is_apt and desk.holds(Relation(rest, wanted, ZERO)):
            square = put(ring.leaves[at] + simplest(desk, ring, shift), {}) ** 2
            line = desk.chain(written, put(lead * square + rest, {}))
            passage: Passage = (("Completing the square in ", ring.leaves[at], ", ", *shown(line)),)
            passage += stated(desk, [sign] * (not is_number_like(lead)))
            if is_number_like(rest):
                return (*passage, _SQUARE)
            return (*passage, *concluded(desk, argued(desk, rest, wanted), Relation(rest, wanted, ZERO)))
    return None


def in_cases(desk: Desk, roots: Sequence[Term], argue: Callable[[Desk, list[Term]], Passage]) -> Passage | None:
    """`argue` is given the terms `roots` with an abs, min or max resolved."""
    if not (found := next(iter(branches(desk, *roots)), [])):
        return None
    for condition, node, value in found:
        if desk.holds(condition):
            resolved = [put(root, {node: value}) for root in roots]
            gap = difference(condition.left, condition.right)
            reason = argued(desk, gap, condition.operator)
            return (*reason, ("So ", *shown(desk.chain(node, value))), *argue(desk, resolved))
    if desk.ranges:
        return None
    passage: list[Sentence] = []
    for condition, node, value in found:
        if passage:
            condition = Relation(condition.left, STRICT[condition.operator], condition.right)
        within = desk.supposing(condition)
        lead = "If instead " if passage else "If "
        passage += [(lead, condition, ", then ", *shown(within.chain(node, value)))]
        passage += argue(within, [put(root, {node: value}) for root in roots])
    return tuple(passage)


def _by_cases(desk: Desk, written: Term, wanted: Operator) -> Passage | None:
    def argue(within: Desk, resolved: list[Term]) -> Passage:
        ring = Ring()
        short = min(resolved[0], simplest(within, ring, ring.of(resolved[0])), key=length)
        line = ("So ", *shown(within.chain(written, short)))
        return (line,) if is_number_like(short) else (line, *argued(within, short, wanted))

    return in_cases(desk, [written], argue)


def _termwise(desk: Desk, written: Term, wanted: Operator) -> Passage | None:
    """Sums over one range as a single sum, less what the assumed equations between sums make 0."""
    big = next((node for node in parts(written) if isinstance(node, Bind) and node.operation == "sum"), None)
    if big is None or (len(big.indices) > 1 and big != written) or wanted in ("=", "!="):
        return None
    within = desk.within(big)
    equations = [
        f for f in assumed(desk) if f.relation.operator == "=" and any(isinstance(n, Bind) for n in parts(f.term))
    ]
    for weights in itertools.product((0, 1, -1), repeat=len(equations[:2])):
        used = [(weight, fact) for weight, fact in zip(weights, equations, strict=False) if weight]
        whole = total([written, *(monomial(Fraction(weight), [(fact.term, 1)]) for weight, fact in used)])
        if (body := _summand(desk, whole, big)) is not None and within.holds(Relation(body, wanted, ZERO)):
            single = Bind("sum", big.indices, big.first, big.last, body, big.where)
            why = because(ground for _, fact in used for ground in fact.grounds)
            lead = ("As one sum, and ", *why, ", ") if used else ("As one sum, ",)
            joined = ((*lead, *shown(desk.chain(written, single))),) if single != written else ()
            return (*joined, *argued(within, body, wanted), (f"So each term of the sum is {ADJECTIVES[wanted]}.",))
    return None


def _summand(desk: Desk, written: Term, big: Bind) -> Term | None:
    """What `written` is the sum of, over the range of `big`."""
    if written == big:
        return big.body
    ring = Ring()
    rest, terms = ring.of(written), []
    for at in sorted(rest.places):
        leaf, found = ring.leaves[at], rest.coefficients(at)
        if isinstance(leaf, Bind) and (leaf.operation, leaf.first, leaf.last) == ("sum", big.first, big.last):
            if len(found) != 2 or len(leaf.indices) > 1 or leaf.where != big.where:
                return None
            rest = found[0]
            terms.append(simplest(desk, ring, found[1]) * substitute(leaf.body, {leaf.indices[0]: big.indices[0]}))
    each = rest / ring.of(count_of(big))
    return put(total([*terms, simplest(desk, ring, each)]), {}) if each.below == rest.below else None


_WAYS: tuple[Callable[[Desk, Term, Operator], Passage | None], ...] = (
    _termwise,
    _by_factors,
    _by_terms,
    _by_square,
    _by_cases,
)

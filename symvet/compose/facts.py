"""What is known of signs without an argument: from the premises, from the form of a term, and from named lemmas."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from symvet.compose.combination import Block, combined
from symvet.compose.desk import Desk, Stuck
from symvet.compose.premises import Fact, assumed, earlier, grounds_of, is_whole, turned
from symvet.compose.prose import INLINE, Ground, Passage, because, listed, shown
from symvet.compose.ring import Ratio, Ring
from symvet.compose.wording import put, written_factors
from symvet.document.binding import opened
from symvet.document.errors import Place
from symvet.document.events import Outcome, Probability
from symvet.document.formulas import ForAll, Formula, Operator, Relation
from symvet.document.structure import Assumption, Chain, Line, Link
from symvet.document.terms import Add, Apply, Bind, Element, Neg, Opaque, Pow, Term, Use, Var, bare
from symvet.document.tree import walk
from symvet.results.proof import Earlier
from symvet.tidy.comparisons import MIRRORED, ONE, WEAK, ZERO
from symvet.tidy.powers import is_symbolic_power
from symvet.tidy.shortest import length
from symvet.tidy.vocabulary import complement, parameters

STRICT: dict[Operator, Operator] = {"<=": "<", ">=": ">"}

_UNKNOWN = (Probability, Element, Bind, Opaque)
_MOST_FACTS = 18
_AT_SIGHT = 3  # facts that a reader adds up in her head


def signed(written: Term, sign: Operator, *sources: Fact) -> Fact:
    """That `written` has this sign, for the reasons that `sources` have."""
    grounds = tuple(dict.fromkeys(ground for fact in sources for ground in fact.grounds))
    return Fact(Relation(written, sign, ZERO), grounds, tuple(s for fact in sources for s in fact.passage))


def times(signs: Iterable[tuple[Operator | None, int]]) -> Operator | None:
    """The sign of a product of powers, where None is any sign. A divisor is not 0."""
    is_negative, is_strict, is_open = False, True, False
    for sign, power in signs:
        if sign == "=":
            return "="
        is_strict &= sign in ("<", ">", "!=") or power < 0
        is_open |= sign in (None, "!=") and power % 2 == 1
        is_negative ^= sign in ("<", "<=") and power % 2 == 1
    if is_open:
        return "!=" if is_strict else None
    found: Operator = ">" if is_strict else ">="
    return MIRRORED[found] if is_negative else found


def implies(sign: Operator | None, wanted: Operator) -> bool:
    weaker = {">": (">=", "!="), "<": ("<=", "!="), "=": ("<=", ">=")}
    return sign == wanted or wanted in weaker.get(sign or "", ())


def _strongest(desk: Desk, left: Term, right: Term, *grounds: Ground, is_lemma: bool = False) -> Iterator[Fact]:
    """That `left` is greater than `right`, or at least as great."""
    for relation in (left > right, left >= right):
        if desk.holds(relation):
            yield Fact(relation, grounds, (), is_lemma)
            return


def _recalled(desk: Desk, *facts: Fact) -> list[Ground]:
    """Facts as the grounds for another. One that is cited by name is cited so again."""
    named = (f.grounds if all(isinstance(g, Earlier | Assumption) for g in f.grounds) else () for f in facts)
    return [g for f, own in zip(facts, named, strict=True) for g in own or [desk.claim(turned(f.relation))]]


def _inherent(desk: Desk, leaf: Term) -> list[Fact]:
    """What holds of a leaf because of what it is."""
    return desk.noted(("leaf", leaf), lambda: list(_of_leaf(desk, leaf)), [])


def _of_leaf(desk: Desk, leaf: Term) -> Iterator[Fact]:
    match leaf:
        case Probability():
            for side in (leaf, complement(leaf)):
                if desk.holds(side > ZERO):
                    grounds = grounds_of(desk, side > ZERO)
                    yield Fact(side > ZERO, ("regularity",) if desk.context.is_regular else tuple(grounds))
                else:
                    yield Fact(side >= ZERO)
        case Var(_, "size", least):
            yield Fact(leaf >= least, (desk.claim(leaf >= least),))
        case Var(_, "index"):
            for own in (own for own in desk.ranges if own.index == leaf):
                yield from (Fact(leaf >= own.first), Fact(leaf <= own.last))
        case Var() if leaf in parameters(desk.context):
            for sign in ("<", "<="):
                low, high = Relation(ZERO, sign, leaf), Relation(leaf, sign, ONE)
                if desk.holds(low) and desk.holds(high):
                    lines = tuple(Line(line, Place()) for line in (ZERO, leaf, ONE))
                    between = Chain(lines, (Link(sign, Place()),) * 2, desk.context)
                    yield from (Fact(low, (between,)), Fact(high, (between,)))
                    return
        case Use():
            if found := seen(desk, opened(leaf)):
                yield signed(leaf, found.relation.operator, found)
            if isinstance(bare(opened(leaf)), Probability) and (found := seen(desk, ONE - opened(leaf))):
                yield signed(ONE - leaf, found.relation.operator, found)
        case Pow(base, exponent):
            yield from _of_power(desk, leaf, bare(base), exponent)
        case Bind("sum" | "product" as operation):
            found = seen(desk.within(leaf), leaf.body)
            if found and found.relation.operator in ((">", ">=") if operation == "product" else (">", ">=", "<", "<=")):
                sides = (leaf, ZERO) if ">" in found.relation.operator else (ZERO, leaf)
                yield from (replace(f, passage=found.passage) for f in _strongest(desk, *sides, *found.grounds))
        case Apply():
            yield from _of_function(desk, leaf)


def _of_power(desk: Desk, leaf: Term, base: Term, exponent: Term) -> Iterator[Fact]:
    if not (sign := seen(desk, base)) or sign.relation.operator not in (">", ">="):
        return
    yield Fact(Relation(leaf, sign.relation.operator, ZERO), tuple(_recalled(desk, sign)), sign.passage)
    if side := compared_at_sight(desk, base, ONE):
        yield from _raised(desk, side, leaf, ONE, exponent)
    if all(map(is_whole, exponent.free_symbols)) or desk.holds(exponent >= ONE):
        yield Fact(leaf >= put(ONE + exponent * _less_one(base), {}), ("Bernoulli's inequality",), is_lemma=True)


def _raised(desk: Desk, order: Fact, left: Term, right: Term, exponent: Term, *more: Fact) -> Iterator[Fact]:
    """The order of two bases, for their powers `left` and `right`."""
    operator = order.relation.operator
    is_strict = operator in WEAK and desk.holds(exponent > ZERO)
    if desk.holds(bound := exponent > ZERO if is_strict else exponent >= ZERO):
        is_plain = not is_strict and all(map(is_whole, exponent.free_symbols))
        grounds = (*_recalled(desk, order, *more), *[desk.claim(bound)] * (not is_plain))
        yield Fact(Relation(left, operator if is_strict else WEAK.get(operator, operator), right), grounds)


def _less_one(base: Term) -> Term:
    ring = Ring()
    return min(ring.expanded(ring.of(base - ONE)), base - ONE, key=length)


def compared_at_sight(desk: Desk, left: Term, right: Term) -> Fact | None:
    found = seen(desk, left - right)
    if found is None or found.relation.operator in ("=", "!="):
        return None
    return replace(found, relation=Relation(left, found.relation.operator, right))


def _of_function(desk: Desk, leaf: Apply) -> Iterator[Fact]:
    bounds: list[tuple[Relation, str]] = []
    match leaf:
        case Apply("exp", (inner,)):
            yield Fact(leaf > ZERO)
            bounds = [(leaf >= put(ONE + inner, {}), "the convexity of the exponential")]
        case Apply("log", (inner,)):
            if side := compared_at_sight(desk, bare(inner), ONE):
                yield Fact(Relation(leaf, side.relation.operator, ZERO), tuple(_recalled(desk, side)))
            factors = written_factors(inner)
            inverse = replace(factors, constant=1 / factors.constant, powers=tuple((b, -k) for b, k in factors.powers))
            why = "the concavity of the logarithm"
            bounds = [(leaf <= _less_one(bare(inner)), why), (leaf >= ONE - inverse.term, why)]
        case Apply("sqrt" | "abs", (inner,)):
            found = seen(desk, inner)
            yield signed(leaf, ">", found) if found and implies(found.relation.operator, "!=") else Fact(leaf >= ZERO)
            yield from (Fact(leaf >= side, is_lemma=True) for side in (inner, Neg(inner)) if leaf.function == "abs")
        case Apply("min" | "max" as function, arguments):
            yield from (Fact(leaf >= side if function == "max" else leaf <= side, is_lemma=True) for side in arguments)
        case Apply("sin" | "cos" | "sign"):
            yield from (Fact(leaf <= ONE), Fact(leaf >= Neg(ONE)))
        case _:
            yield from _strongest(desk, leaf, ZERO) if is_number_like(leaf) else ()
    for bound, why in bounds:
        strict = Relation(bound.left, STRICT[bound.operator], bound.right)
        yield from [Fact(found, (why,), is_lemma=True) for found in (strict, bound) if desk.holds(found)][:1]


def is_number_like(written: Term | Formula) -> bool:
    """Whether a calculator gives it."""
    return not written.free_symbols and not any(isinstance(node, _UNKNOWN) for node in walk(written))


def _of_pair(desk: Desk, one: Term, other: Term) -> Iterator[Fact]:
    """Powers with one exponent, and values of an increasing function, are ordered as their arguments are."""
    match one, other:
        case Pow(left, exponent), Pow(right, same) if exponent == same:
            order = compared_at_sight(desk, bare(left), bare(right))
            if order and (lower := seen(desk, right if ">" in order.relation.operator else left)):
                yield from _raised(desk, order, one, other, exponent, lower) if ">" in lower.relation.operator else ()
        case Apply("log" | "exp" | "sqrt" as function, (left,)), Apply(name, (right,)) if function == name:
            if order := compared_at_sight(desk, bare(left), bare(right)):
                yield Fact(Relation(one, order.relation.operator, other), tuple(_recalled(desk, order)))


def about(desk: Desk, ring: Ring, value: Ratio, more: Sequence[Fact] = ()) -> list[tuple[Fact, Ratio]]:
    """The inequalities that bear on `value`, the nearest first, each with the value that it makes positive."""
    given = [f for f in (*assumed(desk), *earlier(desk), *more) if f.relation.operator not in ("=", "!=")]
    found: list[tuple[Fact, Ratio]] = []
    leaves: list[Term] = []
    fresh = ring.leaves_of(value)
    for _ in range(2):
        nearby = set(walk(*fresh))
        own = [f for leaf in fresh for f in _inherent(desk, leaf)]
        own += [fact for pair in itertools.combinations(fresh, 2) for fact in _of_pair(desk, *pair)]
        linked = [f for f in given if any(_is_leaf(node) and node in nearby for node in walk(f.term))]
        leaves += fresh
        for fact in (*linked, *own):
            if fact.relation.operator in ("=", "!=") or length(fact.term) > 5 * INLINE:
                continue
            known = ring.of(fact.term)
            same = (f for f, other in found if (known.multiple_of(other) or 0) > 0)
            is_near = not set(leaves).isdisjoint(ring.leaves_of(known))
            if known.constant is None and is_near and all(fact.is_strict > f.is_strict for f in same):
                found.append((fact, known))
        fresh = [leaf for leaf in dict.fromkeys(f for _, k in found for f in ring.leaves_of(k)) if leaf not in leaves]
    weaker = [
        f
        for f, one in found
        if len(one.above) > 1 == len(one.places) and any(((one - k).constant or 0) > 0 for _, k in found)
    ]
    found = [(fact, known) for fact, known in found if fact not in weaker or ring.of(fact.term) == value]
    return sorted(found, key=lambda pair: len(pair[1].places - value.places))[:_MOST_FACTS]


def _is_leaf(node: object) -> bool:
    return isinstance(node, Var | Element | Probability | Use | Apply | Outcome)


def seen(desk: Desk, written: Term) -> Fact | None:
    """The sign that a reader sees at a glance."""
    written = bare(written)

    def work() -> Fact | None:
        weak = None
        for way in (_matched, _by_form, _added_up):
            try:
                found = way(desk, written)
            except Stuck:
                continue
            if found and found.relation.operator in ("<", ">", "="):
                return found
            if found and weak and (found.relation.operator == "!=") != (weak.relation.operator == "!="):
                sign = STRICT.get(found.relation.operator) or STRICT[weak.relation.operator]
                return signed(written, sign, weak, found)
            weak = weak or found
        return weak

    return desk.noted(("seen", written), work)


def matching(written: Term, facts: Iterable[Fact]) -> Fact | None:
    """The strongest sign that one of `facts` gives `written` outright."""
    ring = Ring()
    value, found = ring.of(written), []
    for fact in facts:
        if (known := ring.known(fact.term)) and (multiple := value.multiple_of(known)):
            sign = fact.relation.operator if "<" not in fact.relation.operator else MIRRORED[fact.relation.operator]
            found.append(signed(written, sign if multiple > 0 else MIRRORED[sign], fact))
    return min(found, key=lambda fact: fact.relation.operator not in ("<", ">", "="), default=None)


def _of_number(written: Term, number: Fraction) -> Fact:
    return signed(written, ">" if number > 0 else "<" if number else "=")


def _matched(desk: Desk, written: Term) -> Fact | None:
    return matching(written, (*assumed(desk), *earlier(desk)))


def _by_form(desk: Desk, written: Term) -> Fact | None:
    if isinstance(written, Add):
        found = [fact for part in written.terms if (fact := seen(desk, part))]
        signs = {fact.relation.operator for fact in found} - {"="}
        for weak, strict in STRICT.items():
            if len(found) == len(written.terms) and signs <= {strict, weak}:
                return signed(written, strict if strict in signs else weak, *found)
        return None
    factors = written_factors(written)
    if factors.powers == ((written, 1),):
        own = _inherent(desk, written)
        direct = (f for f in own if not f.is_lemma and f.relation.right == ZERO and f.relation.left == written)
        return next(direct, None) or matching(written, (f for f in own if not f.is_lemma))
    each = [(seen(desk, base), power) for base, power in factors.powers]
    lead = _of_number(ONE, factors.constant)
    sign = times((fact.relation.operator if fact else None, power) for fact, power in ((lead, 1), *each))
    needed = (f for f, power in each if f and (power % 2 or (power > 0 and implies(sign, "!="))))
    return sign and signed(written, sign, *needed)


def _added_up(desk: Desk, written: Term) -> Fact | None:
    """A sum of a few known facts and a number."""
    ring = Ring()
    value = ring.of(written)
    if value.constant is not None:
        return _of_number(written, value.constant)
    if written_factors(written).powers != ((written, 1),) or is_symbolic_power(written) or len(value.above) > 6:
        return None
    facts = [pair for pair in about(desk, ring, value) if not pair[0].is_lemma]
    blocks = [Block(known, fact.is_strict, 1 + len(fact.grounds)) for fact, known in facts]
    for weak, strict in STRICT.items():
        target = value if strict == ">" else -value
        if (terms := combined(target, blocks, False, 1, _AT_SIGHT)) is not None:
            strictly = combined(target, blocks, True, 1, _AT_SIGHT)
            used = (facts[at][0] for _, product in strictly or terms for at in product)
            return signed(written, strict if strictly else weak, *used)
    return None


def stated(desk: Desk, facts: Sequence[Fact], lead: str = "Here ") -> Passage:
    """One sentence with the facts and their grounds, after the passages that they rest on."""
    groups: dict[tuple[Ground, ...], list[Fact]] = {}
    for fact in dict.fromkeys(facts):
        others = tuple(ground for ground in fact.grounds if not _says_the_same(ground, fact))
        groups.setdefault(others or ("assumption",) * bool(fact.grounds), []).append(fact)
    clauses = []
    for grounds, own in groups.items():
        claims = [desk.claim(turned(fact.relation)) for fact in own]
        reason = because(grounds)
        if len(claims) == 1 and length(own[0].relation) > 2 * INLINE:
            clauses.append((*shown(claims[0], ""), *((" ", *reason) if reason else ())))
        else:
            clauses.append((*listed(claims), *((" ", *reason) if reason else ())))
    sentences = []
    for at in range(0, len(clauses), 2):
        first, *second = clauses[at : at + 2]
        sentences.append(("Also " if at else lead, *first, *((", and ", *second[0]) if second else ()), "."))
    return (*(sentence for fact in facts for sentence in fact.passage), *sentences)


def _says_the_same(ground: Ground, fact: Fact) -> bool:
    formula = getattr(ground, "formula", None) if not isinstance(ground, Assumption) else None
    while isinstance(formula, ForAll):
        formula = formula.body
    return isinstance(formula, Relation) and matching(fact.term, [Fact(formula)]) is not None

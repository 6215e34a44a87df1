"""Values back into terms: as the author writes them where she does, and otherwise as briefly as `tidy` can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm

from symvet.compose.desk import Desk
from symvet.compose.prose import LINE
from symvet.compose.ring import Ratio, Ring, atoms, whole
from symvet.document.events import Complement, Outcome, Probability
from symvet.document.formulas import ForAll, Formula, Relation, conjuncts
from symvet.document.network import Network
from symvet.document.structure import Context
from symvet.document.terms import Add, Bracket, Div, Mul, Neg, Number, Pow, Term, Use, bare, product, term, total
from symvet.document.tree import N, Node, rewrite
from symvet.tidy.comparisons import ONE, ZERO, difference, is_number, monomial, negative, replaced, summands
from symvet.tidy.powers import merged_powers
from symvet.tidy.shortest import Factors, length, shortest
from symvet.tidy.vocabulary import complement

_MOST_TERMS = 40  # of a polynomial for which a brief form is sought


def parts(*roots: Node) -> Iterator[Node]:
    """Each distinct node once, in reading order, but none within a definition or a probability."""
    seen: set[Node] = set()
    pending = list(reversed(roots))
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += () if isinstance(node, Use | Probability) else reversed(node.children)


def put(root: N, values: Mapping[Term, Term]) -> N:
    """`root` with the values put in, outside its definitions, and without the zeros and ones that they leave."""
    kept: dict[Node, Node] = {node: node for node in parts(root) if isinstance(node, Use | Probability)}
    rests = {complement(old): ONE - new for old, new in values.items() if _has_complement(old)}
    return rewrite(root, _neat, {**kept, **{old: _neat(new) for old, new in rests.items()}, **values})


def _neat(node: Node) -> Node:
    match node:
        case Bracket(inner) if not isinstance(inner, Add):
            return inner
        case Neg(Neg(operand)):
            return operand
        case Neg(operand) if operand == ZERO:
            return ZERO
        case Add(terms) | Mul(terms) if all(map(is_number, terms)):
            return term(Ring().of(node).constant)
        case Add(terms):
            return total(part for found in terms for part in summands(found) if part != ZERO)
        case Mul(factors) if any(f in (ZERO, ONE) or isinstance(f, Mul | Neg) for f in factors):
            flat = [_neat(f.operand) if isinstance(f, Neg) else f for f in factors]
            flat = [inner for f in flat for inner in (f.factors if isinstance(f, Mul) else (f,)) if inner != ONE]
            if ZERO in flat:
                return ZERO
            found = term(_neat(product(map(term, flat))))
            return Neg(found) if sum(isinstance(f, Neg) for f in factors) % 2 else found
        case Mul(factors) if len(set(factors)) < len(factors):
            return monomial(Fraction(1), Counter(factors).items())
        case Mul(factors) if any(isinstance(factor, Div) for factor in factors):
            return written_factors(node).term
        case Div(Div() | Neg(), _):
            return written_factors(node).term
        case Pow(Pow(base, Number() as inner), Number() as outer):
            return base ** (inner.value * outer.value)
        case Div(numerator, denominator) if denominator == ONE or numerator == ZERO:
            return numerator
        case Pow(base, exponent) if ONE in (base, exponent):
            return base
    return node


def written_factors(written: Term) -> Factors:
    """A product or quotient, taken apart as it stands."""
    match bare(written):
        case Neg(operand):
            inner = written_factors(operand)
            return Factors(-inner.constant, inner.powers)
        case Mul(factors):
            return multiplied([(factor, 1) for factor in factors])
        case Div(numerator, denominator):
            return multiplied([(numerator, 1), (denominator, -1)])
        case Pow(base, exponent) if str(exponent).isdigit() and int(str(exponent)):
            return multiplied([(base, int(str(exponent)))])
        case number if str(number).isdigit():
            return Factors(Fraction(str(number)), ())
        case other:
            return Factors(Fraction(1), ((other, 1),))


def multiplied(powers: Sequence[tuple[Term, int]]) -> Factors:
    inner = [(written_factors(base), power) for base, power in powers]
    constant = Fraction(1)
    for factors, power in inner:
        constant *= factors.constant**power
    return Factors(constant, tuple((base, k * power) for factors, power in inner for base, k in factors.powers))


def oriented(relation: Relation) -> Term:
    """The difference of the sides that an inequality makes positive."""
    left, right = bare(relation.left), bare(relation.right)
    larger, smaller = (right, left) if relation.operator in ("<", "<=") else (left, right)
    return larger + smaller.operand if isinstance(smaller, Neg) and larger != ZERO else difference(larger, smaller)


def relations(formula: Formula) -> Iterator[Relation]:
    for part in conjuncts(formula):
        if isinstance(part, ForAll):
            yield from relations(part.body)
        elif isinstance(part, Relation):
            yield part


def _vocabulary(desk: Desk) -> list[Term]:
    """The sums that the author writes, and the differences that she compares with 0."""
    assumed = [found for assumption in desk.context.assumptions for found in relations(assumption.formula)]
    compared = [oriented(found) for found in assumed if found.operator != "="]
    return [node for node in parts(*compared, *desk.words, *assumed) if isinstance(node, Add)]


def worded(desk: Desk, ring: Ring, value: Ratio, names: Mapping[Term, Term] | None = None) -> tuple[Fraction, Term]:
    """A number and a term whose product is the polynomial `value`. `names` stand for their values."""
    expanded = ring.expanded(value)
    if not isinstance(expanded, Add):
        return Fraction(1), expanded
    named = [(name, meaning) for name, meaning in (names or {}).items() if length(meaning) > 3 * length(name)]
    rests = (complement(leaf) for leaf in ring.leaves_of(value) if _has_complement(leaf))
    bases = (bare(leaf.base) for leaf in ring.leaves if isinstance(leaf, Pow))
    familiar = [(word, word) for word in (*bases, *rests, *desk.noted("vocabulary", lambda: _vocabulary(desk)))]
    for word, meaning in (*named, *familiar):
        times = (known := ring.known(meaning)) and value.multiple_of(known)
        if times and length(word) <= 2 + 1.5 * length(expanded):
            return times, word
    return Fraction(1), _brief(desk, ring.leaves_of(value), expanded) if 2 < len(
        value.above
    ) <= _MOST_TERMS else expanded


def _has_complement(leaf: Term) -> bool:
    return isinstance(leaf, Probability) and len(atoms(leaf.event)) == 1 and isinstance(leaf.event, Outcome)


def _brief(desk: Desk, leaves: Sequence[Term], expanded: Term) -> Term:
    """`tidy` must take each leaf as it is, so each is passed off as the chance of an event of its own."""

    def work() -> Term:
        stand_ins = [Probability(Outcome(f"x{at}")) for at in range(len(leaves))]
        network = Network("; ".join(f"x{at}" for at in range(len(leaves))), regular=True)
        ring = Ring()
        value = ring.of(expanded)
        ring.leaves = [stand_ins[leaves.index(leaf)] if leaf in leaves else leaf for leaf in ring.leaves]
        found = shortest(ring.expanded(value), Context(network))
        meanings: dict[Term, Term] = dict(zip(stand_ins, leaves, strict=True))
        for stand_in, leaf in zip(stand_ins, leaves, strict=True):
            rest = complement(leaf) if _has_complement(leaf) else ONE - leaf
            meanings[Probability(Complement(stand_in.event))] = rest
        found = _turned(desk, put(replaced(found, meanings), {}))
        return found if length(found) < 0.85 * length(expanded) or _minuses(found) == 0 else expanded

    return desk.noted(("brief", expanded), work)


def _minuses(written: Term) -> int:
    return sum(isinstance(part, Neg) for part in summands(written))


def _turned(desk: Desk, written: Term) -> Term:
    """With x + (b - 1) y for x - (1 - b) y, if b > 1."""

    def turned(part: Term) -> Term:
        factors = written_factors(part)
        for at, (base, power) in enumerate(factors.powers):
            if power == 1 and _minuses(base) and desk.holds(base <= ZERO):
                powers = (*factors.powers[:at], (negative(base), 1), *factors.powers[at + 1 :])
                return Factors(-factors.constant, powers).term
        return part

    return total(map(turned, written.terms)) if isinstance(written, Add) else written


def factors_of(desk: Desk, ring: Ring, value: Ratio, names: Mapping[Term, Term] | None = None) -> Factors:
    """The irreducible factors, the short ones first. A minus sign goes into a difference where one will take it."""
    constant, found = value.factors()
    powers = []
    for factor, power in found:
        times, word = worded(desk, ring, factor, names)
        inner = written_factors(word) if not isinstance(word, Add) else Factors(Fraction(1), ((word, 1),))
        constant *= (times * inner.constant) ** power
        powers += [(base, k * power) for base, k in inner.powers]
    powers = sorted(merged_powers(powers), key=lambda pair: (isinstance(pair[0], Add), length(pair[0])))
    familiar = desk.noted("vocabulary", lambda: _vocabulary(desk))
    for at, (base, power) in reversed(list(enumerate(powers))):
        if _minuses(base) and length(base) <= LINE and (base not in familiar or (constant < 0 and power % 2)):
            takes_minus = constant < 0 < power and power % 2 and base not in familiar
            if desk.holds(base <= ZERO) or (takes_minus and not desk.holds(base >= ZERO)):
                constant, powers[at] = -constant if power % 2 else constant, (negative(base), power)
    return Factors(constant, tuple(pair for pair in powers if pair[0] != ONE))


def simplest(desk: Desk, ring: Ring, value: Ratio) -> Term:
    """Factored or multiplied out, whichever is shorter."""
    if (number := value.constant) is not None:
        return term(number)
    return min(factors_of(desk, ring, value).term, ring.expanded(value), key=length)


def over_one_denominator(desk: Desk, written: Term) -> Term | None:
    """A sum of fractions as one, with its numerator not yet multiplied out."""
    ring = Ring()
    terms = [written_factors(part) for part in summands(bare(written))]
    common: dict[Term, int] = {}
    for factors in terms:
        for base, power in factors.powers:
            common[base] = max(common.get(base, 0), -power)
    common = {base: power for base, power in common.items() if power}
    if (
        len({frozenset(p for p in t.powers if p[1] < 0) for t in terms}) < 2
        or not common
        or any(not ring.of(base).below.is_constant() for t in terms for base, _ in t.powers)
    ):
        return None
    if ring.of(monomial(Fraction(1), common.items())).multiple_of(whole(ring.of(written).below)) is None:
        return None
    above, multiple = [], lcm(*(factors.constant.denominator for factors in terms))
    for factors in terms:
        powers = dict.fromkeys([*(base for base, _ in factors.powers), *common], 0) | common
        for base, power in factors.powers:
            powers[base] += power
        above.append(monomial(factors.constant * multiple, (pair for pair in powers.items() if pair[1])))
    return Div(put(total(above), {}), monomial(Fraction(multiple), common.items()))

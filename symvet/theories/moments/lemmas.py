"""Writes each moment in raw moments E[f g ...], from which nothing more can be taken. This is trusted.

The two are equal wherever those raw moments exist. docs/rules.md states the rules. A raw moment is closed: its sorts
name just what it averages over, so equal ones are the same term wherever they come from.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

from symvet.document import matrices
from symvet.document.binding import free, opened, substitute, unfolded
from symvet.document.formulas import ForAll, Formula, Relation
from symvet.document.moments import Moment, Sorts, is_indicator, moments_in
from symvet.document.randomness import fixing, is_drawn, listed, names_at_an_outcome, presumed, spellings, varying
from symvet.document.spans import is_whole
from symvet.document.terms import Add, Apply, Bind, Cases, Div, Element, Mul, Neg, Number, Term, Use, Var, bare, total
from symvet.document.tree import N, Node
from symvet.lower.lowered import OutOfScope
from symvet.theories.moments import arrays, laws
from symvet.theories.moments.conditioning import is_dated_by, is_known, refines
from symvet.theories.moments.facts import independences, is_family, is_free_in, law_of, places_of
from symvet.theories.moments.polynomials import ONE, Expansion, Monomial, as_powers, ordered, times
from symvet.theories.moments.syntax import DATES

LINEARITY = "linearity of expectation"
COVARIANCE = "variance and covariance"
KNOWN = "taking out what is known"
TOWER = "tower rule"
INDEPENDENCE = "independent factors"
TABLE = "table of moments"
BINARY = "variables that are 0 or 1"
RULES = (LINEARITY, COVARIANCE, KNOWN, TOWER, INDEPENDENCE, TABLE, BINARY)

LARGEST = 1_000
ZERO = Number("0")
Ranges: TypeAlias = Mapping[Var, tuple[Term, Term] | None]
"""The bound names at a place. An index has its ends, unless a condition leaves some of its values out."""


class Reduction:
    """Afterwards `rules` has the rules that were used, `facts` the words of those of the paper, and `bounds` what the
    parameters of its distributions must meet, each with those words. Unless it `is_bounded`, they must meet more.
    `values` has what each moment became.
    """

    def __init__(self) -> None:
        self.rules: dict[str, None] = {}
        self.facts: dict[str, None] = {}
        self.bounds: dict[Formula, str] = {}
        self.is_bounded = True
        self.values: dict[Moment, Term] = {}
        self._serials = itertools.count(1)
        self._done: dict[object, Node] = {}

    def afresh(self) -> None:
        """From here on, `facts` has those of the next formula alone."""
        self.facts, self._done = {}, {}

    def of(self, root: N, ranges: Ranges | None = None) -> N:
        return cast(N, self._visit(root, ranges or {}))

    def given(self, premise: Formula, ranges: Ranges | None = None) -> Formula:
        """A premise. One that gives a variance or covariance a value then gives a raw moment one."""
        if isinstance(premise, ForAll):
            inner = {**(ranges or {}), premise.index: (premise.first, premise.last)}
            return ForAll(premise.index, premise.first, premise.last, self.given(premise.body, inner))
        match premise, (found := self.of(premise, ranges)):
            case Relation(Moment("Var" | "Cov"), "="), Relation(Add((Moment() as raw, Neg(rest))), _, right):
                return Relation(raw, "=", Add((right, rest)))
        return found

    def _visit(self, node: Node, ranges: Ranges) -> Node:
        if not moments_in(node):
            return node
        if (key := (node, *ranges.items())) not in self._done:
            self._done[key] = self._reduced(node, ranges)
        return self._done[key]

    def _reduced(self, node: Node, ranges: Ranges) -> Node:
        if isinstance(node, Moment):
            self.values[node] = self.moment(node, ranges)
            return self.values[node]
        if isinstance(node, Use) and (node.arguments or any(name.kind == "real" for name in ranges)):
            return self._visit(opened(node), ranges)
        bound, outside = cast("tuple[tuple[Var, ...], tuple[Node, ...]]", node.scope)
        is_whole = isinstance(node, ForAll) or (isinstance(node, Bind) and node.where is None)
        inner = {**ranges, **dict.fromkeys(bound, cast("tuple[Term, Term]", outside) if is_whole else None)}
        within = (self._visit(child, inner) for child in node.children[len(bound) + len(outside) :])
        return node.rebuilt(*bound, *(self._visit(child, ranges) for child in outside), *within)

    def moment(self, node: Moment, ranges: Ranges) -> Term:
        written, reals = node, [name for name in ranges if name.kind == "real"]
        if any(is_drawn(name, node.sorts) for name in reals):
            raise OutOfScope("a random variable is also a bound variable")
        sorts = fixing(node.sorts, (spellings(name)[0] for name in reals)) if reals else node.sorts
        if any(unfolded(operand).extent[1] > LARGEST for operand in node.operands):
            raise OutOfScope(f"written out, the operand of a moment has more than {LARGEST:,} parts")
        operands = tuple(self.of(unfolded(operand), ranges) for operand in node.operands)
        given = sorted({self.of(unfolded(bare(p) if isinstance(p, Term) else p), ranges) for p in node.given}, key=str)
        node = Moment(node.kind, operands, tuple(given), node.under, sorts, node.is_dated)
        self.facts |= {f"{name} is a constant": None for own in operands for name in presumed(own, sorts)}
        one, other = operands[0], operands[-1]
        if node.kind == "E":
            return self._mean(one, node, ranges)
        self.rules[COVARIANCE] = None

        def covariance(a: Term, b: Term) -> Term:
            means = _outer(self._mean(a, node, ranges), self._mean(b, node, ranges))
            return Add((self._mean(_outer(a, b), node, ranges), Neg(means)))

        if node.kind != "Corr":
            return covariance(one, other)
        spreads = (self.of(written.of(own, kind="Var"), ranges) for own in written.operands)
        return Div(covariance(one, other), Mul(tuple(Apply("sqrt", (spread,)) for spread in spreads)))

    def _mean(self, operand: Term, within: Moment, ranges: Ranges) -> Term:
        for event in within.events:
            if (pin := _pinned(event, within)) is None:
                continue
            name, value = pin
            operand = _put(operand, name, value)
            if value in (ZERO, ONE) and self._is_binary(name, within):
                weight = name if value == ONE else Add((ONE, Neg(name)))
                rest = _given(within, [part for part in within.given if part != event])
                return Div(self._mean(Mul((operand, weight)), rest, ranges), self._mean(weight, rest, ranges))
        monomials = Expansion(within, self._serials).of(operand)
        if len(monomials) > 1 or monomials[0].coefficient != ONE or monomials[0].sums:
            self.rules[LINEARITY] = None
        return total(self._of_monomial(monomial, within, ranges) for monomial in monomials)

    def _of_monomial(self, monomial: Monomial, within: Moment, ranges: Ranges) -> Term:
        inside = dict(ranges)
        for big in monomial.sums:
            inside |= dict.fromkeys(big.indices, (big.first, big.last) if big.where is None else None)
        known = [factor for factor in monomial.factors if is_known(factor, within)]
        if known:
            self.rules[KNOWN] = None
            names = (name for factor in known for name in varying(factor, within) if not isinstance(name, Moment))
            self.facts |= {DATES: None} if any(is_dated_by(name, within) for name in names) else {}
        rest = self._without_repeats([factor for factor in monomial.factors if factor not in known], within)
        monomial = replace(monomial, coefficient=times(monomial.coefficient, *known), factors=rest)
        if (value := self._of_arrays(rest, monomial.word, within, inside)) is not None:
            return monomial.summed(times(monomial.coefficient, value))
        value = self._by_tower(rest, within, inside) if rest else ONE
        if value is None and (pair := self._members(rest, within)):
            return self._of_two_members(monomial, *pair, within, inside)
        value = self._apart(rest, within, inside) if value is None else value
        return monomial.summed(times(monomial.coefficient, value))

    def _of_arrays(self, factors: Sequence[Term], word: arrays.Word, within: Moment, ranges: Ranges) -> Term | None:
        """E[A X B] is A E[X] B, and E[tr(A X)] is tr(A E[X])."""
        traces = [factor for factor in factors if arrays.traced(factor)]
        if not word and len(traces) == 1:
            others = [factor for factor in factors if factor != traces[0]]
            word = arrays.cycled(arrays.traced(traces[0]), lambda factor: is_known(factor, within))
            return Apply("trace", (cast(Term, self._of_arrays(others, word, within, ranges)),))
        if not word:
            return None
        before, middle, after = arrays.ends(word, lambda factor: is_known(factor, within))
        if before or after:
            self.rules[KNOWN if varying(arrays.joined((*before, *after)), within) else LINEARITY] = None
        if not middle:
            return Mul((self._mean(times(*factors), within, ranges), arrays.joined(word)))
        return arrays.joined((*before, self._of_a_word(factors, middle, within, ranges), *after))

    def _of_a_word(self, factors: Sequence[Term], word: arrays.Word, within: Moment, ranges: Ranges) -> Term:
        if arrays.rank(other := arrays.turned(word)) < arrays.rank(word):
            return matrices.transpose(self._of_a_word(factors, other, within, ranges))
        for at in () if factors or within.given else range(1, len(word)):
            halves = arrays.joined(word[:at]), arrays.joined(word[at:])
            for fact in (fact for fact in independences(within) if not (fact.uncorrelated or is_family(fact))):
                if (places := places_of(halves, fact, within)) and places[0].isdisjoint(places[1]):
                    self.rules[INDEPENDENCE] = self.facts[fact.words] = None
                    return arrays.joined([self._mean(half, within, ranges) for half in halves])
        inner = word[0] if not (factors or word[1:]) else None
        if isinstance(inner, Moment) and refines(inner.sorted_as(within.sorts), within):
            self.rules[TOWER] = None
            return self._mean(inner.operands[0], within, ranges)
        is_plain = not (factors or within.given) and within.under is None and matrices.is_letter(word[0])
        law = law_of(cast(Term, word[0].children[0]), within.sorts) if is_plain else None
        is_outer = word == (word[0], *arrays.turned(word[:1]))
        if law and not law.indices and not any(varying(own, within) for own in law.parameters):
            value = laws.of_a_vector(law.name, law.parameters, word[0], len(word)) if is_outer or not word[1:] else None
            if value is not None:
                self.rules[TABLE] = self.facts[law.words] = None
                self.bounds |= {matrices.definite(own, strictly=False): law.words for own in law.parameters[1:]}
                return value
        return _closed(Mul((as_powers(factors), arrays.joined(word))) if factors else arrays.joined(word), within)

    def _is_binary(self, name: Term, within: Moment) -> bool:
        law = law_of(name, within.sorts)
        if law is None or law.name not in ("binary", "Bernoulli"):
            return False
        self.rules[BINARY] = self.facts[law.words] = None
        return True

    def _without_repeats(self, factors: Sequence[Term], within: Moment) -> tuple[Term, ...]:
        repeats = (at for at, factor in enumerate(factors) if factor in factors[:at])
        idle = {at for at in repeats if is_indicator(factors[at]) or self._is_binary(factors[at], within)}
        return tuple(factor for at, factor in enumerate(factors) if at not in idle)

    def _by_tower(self, factors: Sequence[Term], within: Moment, ranges: Ranges) -> Term | None:
        """E[g E[Y|G]] is E[g Y] if g is known given G. Any other factor is first averaged given G."""
        for at, raw in enumerate(factors):
            if not (isinstance(raw, Moment) and refines(inner := raw.sorted_as(within.sorts), within)):
                continue
            rest = [*factors[:at], *factors[at + 1 :]]
            known = [factor for factor in rest if is_known(factor, inner)]
            if len(known) == len(rest) and not any(isinstance(f, Moment) and refines(f, inner) for f in rest):
                self.rules[TOWER] = None
                self.facts |= {DATES: None} if inner.is_dated else {}
                return self._mean(times(*rest, *raw.operands), within, ranges)
            others = [factor for factor in rest if factor not in known]
            if others and not any(map(moments_in, others)):
                self.rules[TOWER] = None
                return self._mean(times(raw, *known, self._mean(times(*others), inner, ranges)), within, ranges)
        return None

    # Independence

    def _members(self, factors: Sequence[Term], within: Moment) -> tuple[Term, Term] | None:
        """The two indices in `factors`, if they are made of the members of an independent family that may be one."""
        for fact in independences(within):
            places = places_of(factors, fact, within) if is_family(fact) and not within.given else None
            indices = list(dict.fromkeys(place for own in places or () for place in own))
            if len(indices) == 2 and not all(isinstance(index, Number) for index in indices):
                return cast(Term, indices[0]), cast(Term, indices[1])
        return None

    def _of_two_members(self, monomial: Monomial, i: Term, j: Term, within: Moment, ranges: Ranges) -> Term:
        """The value as if they differed, and what that lacks where they are the same."""
        apart = self._apart(monomial.factors, within, ranges, are_distinct=True)
        whole = monomial.summed(times(monomial.coefficient, apart))
        for old, new in ((j, i), (i, j)):
            big = next((big for big in monomial.sums if big.indices == (old,) and big.where is None), None)
            others = tuple(other for other in monomial.sums if other is not big)
            is_met = big is not None and isinstance(new, Var) and ranges.get(new) == (big.first, big.last)
            if is_met and isinstance(old, Var) and not any(free(old) & free(other) for other in others):
                same = replace(monomial, sums=others).at({old: new})
                gap = Add((self._together(same.factors, within, ranges), Neg(substitute(apart, {old: new}))))
                return Add((whole, same.summed(times(same.coefficient, gap))))
        factors = [_put(factor, j, i, is_index=True) for factor in monomial.factors]
        value = Cases((self._together(factors, within, ranges),), (Relation(i, "=", j),), apart)
        return monomial.summed(times(monomial.coefficient, value))

    def _together(self, factors: Sequence[Term], within: Moment, ranges: Ranges) -> Term:
        return self._raw(self._without_repeats(ordered(factors), within), within, ranges)

    def _apart(self, factors: Sequence[Term], within: Moment, ranges: Ranges, are_distinct: bool = False) -> Term:
        """The product over the independent parts. The conditions go with the part that they bear on."""
        for fact in independences(within):
            places = places_of([*factors, *within.given], fact, within)
            indices = {place for own in places or () for place in own}
            if places is None or (
                is_family(fact) and not (are_distinct or all(isinstance(index, Number) for index in indices))
            ):
                continue
            conditions = set[object]().union(*places[len(factors) :])
            parts: list[tuple[set[object], list[Term]]] = [(conditions, [])] * bool(conditions)
            for own, factor in zip(places, factors, strict=False):
                tied = [part for part in parts if part[0] & own]
                parts = [part for part in parts if part not in tied]
                parts.append((own.union(*(p[0] for p in tied)), [*(f for p in tied for f in p[1]), factor]))
            is_pair = len(factors) == 2 and not within.given and all(isinstance(f, Var | Element) for f in factors)
            if len(parts) > 1 and (is_pair or not fact.uncorrelated):
                self.rules[INDEPENDENCE] = self.facts[fact.words] = None
                alone = _given(within, ())
                means = (self._apart(own, within if at & conditions else alone, ranges) for at, own in parts if own)
                return times(*means)
        return self._raw(factors, within, ranges)

    # What is left

    def _raw(self, factors: Sequence[Term], within: Moment, ranges: Ranges) -> Term:
        if not within.given and within.under is None:
            for rule in (self._by_law, self._of_a_product):
                if (value := rule(factors, within, ranges)) is not None:
                    return value
            factors = self._as_the_first(factors, within)
        return _closed(as_powers(factors), within)

    def _by_law(self, factors: Sequence[Term], within: Moment, ranges: Ranges) -> Term | None:
        names = {name for factor in factors for name in varying(factor, within) if is_free_in(name, factor)}
        name = names.pop() if len(names) == 1 == len({n for f in factors for n in varying(f, within)}) else None
        law = law_of(name, within.sorts) if isinstance(name, Term) else None
        if law is None or not isinstance(name, Term) or matrices.has_matrices(*factors):
            return None
        at = name.indices if isinstance(name, Element) else ()
        if len(law.indices) > len(at):
            return None
        parameters = [unfolded(substitute(p, dict(zip(law.indices, at, strict=False)))) for p in law.parameters]
        if any(varying(own, within) or moments_in(own) or matrices.is_matrix(own) for own in parameters):
            return None
        value = None
        if set(factors) == {name}:
            value = laws.raw_moment(law.name, parameters, len(factors))
        elif law.name == "Bernoulli" and not any(map(moments_in, factors)):
            one, zero = (_put(times(*factors), name, own) for own in (ONE, ZERO))
            value = Add((Mul((parameters[0], one)), Mul((Add((ONE, Neg(parameters[0]))), zero))))
        elif rates := list(self._rates(factors, name, within)):
            value = laws.generating(law.name, parameters, total(rates)) if len(rates) == len(factors) else None
        if value is not None:
            self.rules[TABLE] = self.facts[law.words] = None
            is_closed = not any(free(own) & free(parameter) for own in ranges for parameter in parameters)
            self.bounds |= dict.fromkeys(laws.ranges(law.name, parameters) if is_closed else (), law.words)
            self.is_bounded &= is_closed and (law.name != "binomial" or is_whole(parameters[0]))
        return value

    def _rates(self, factors: Sequence[Term], name: Term, within: Moment) -> Iterator[Term]:
        """The t of each factor that is exp(t X)."""
        for factor in factors:
            if isinstance(factor, Apply) and factor.function == "exp":
                match Expansion(within, self._serials).of(factor.arguments[0]):
                    case [Monomial(rate, (own,), ())] if own == name:
                        yield rate

    def _of_a_product(self, factors: Sequence[Term], within: Moment, ranges: Ranges) -> Term | None:
        """A product over the members of an independent family."""
        match factors:
            case [Bind("product", (index,), first, last, body, None) as big]:
                for fact in (fact for fact in independences(within) if is_family(fact) and not fact.uncorrelated):
                    is_own = places_of([body], fact, within) == [{index}]
                    if is_own and Expansion(within, self._serials).has_fixed_range(big):
                        self.rules[INDEPENDENCE] = self.facts[fact.words] = None
                        mean = self._mean(body, within, {**ranges, index: (first, last)})
                        return Bind("product", (index,), first, last, mean)
        return None

    def _as_the_first(self, factors: Sequence[Term], within: Moment) -> Sequence[Term]:
        """Of variables that are alike in distribution, the first stands for each."""
        names = {name for factor in factors for name in varying(factor, within)}
        if len(names) != 1 or not isinstance(name := names.pop(), Var | Element) or any(map(moments_in, factors)):
            return factors
        for fact in independences(within):
            if fact.alike and places_of(factors, fact, within):
                first = fact.groups[0][0]
                is_member = is_family(fact) and isinstance(name, Element)
                other = name.rebuilt(ONE) if is_member else Var(first, latex=first)
                self.facts[fact.words] = None
                return [_put(factor, name, other) for factor in factors]
        return factors


def _closed(operand: Term, within: Moment) -> Moment:
    names = [name for part in (operand, *within.given) for name in varying(part, within)]
    for inner in names:  # under another subscript, it may depend on what this one averages over
        names += varying(inner.operands[0], within) if isinstance(inner, Moment) else ()
    spelt = (spellings(name)[-isinstance(name, Element)] for name in names if not isinstance(name, Moment))
    return within.of(operand).sorted_as(Sorts(listed(spelt), is_closed=True))


def _outer(one: Term, other: Term) -> Term:
    return matrices.times((one, matrices.transpose(other) if matrices.is_matrix(other) else other))


def _given(moment: Moment, given: Sequence[Term | Formula]) -> Moment:
    return Moment(moment.kind, moment.operands, tuple(given), moment.under, moment.sorts, moment.is_dated)


def _pinned(event: Formula, within: Moment) -> tuple[Term, Term] | None:
    """The name and the value in an event such as D = 1."""
    if not isinstance(event, Relation) or event.operator != "=":
        return None
    name, value = bare(event.left), bare(event.right)
    is_pin = isinstance(name, Var | Element) and varying(name, within) and not varying(value, within)
    return (name, value) if is_pin and is_free_in(name, event) else None


def _put(root: N, name: Term, value: Term, is_index: bool = False) -> N:
    """Outside the moments in `root`, and wherever no name of either is bound. An index is put in a member alone."""
    if isinstance(root, Element) and is_index:
        return root.rebuilt(*(value if index == name else index for index in root.indices))
    if root == name and not is_index:
        return cast(N, value)
    is_captured = any(free(own) & (free(name) | free(value)) for own in root.scope[0])
    if is_captured and name in names_at_an_outcome(root):
        raise OutOfScope(f"a name of {name} or {value} is bound in {root}")
    if isinstance(root, Moment) or is_captured or not root.children:
        return root
    return root.rebuilt(*(_put(child, name, value, is_index) for child in root.children))

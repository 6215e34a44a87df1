"""The ways to put something else for the leaves of a term, each with the words that justify it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from symvet.compose.chances import all_cells, by_odds, evaluated, number_for, told, value_of, workings
from symvet.compose.desk import Desk, Stuck
from symvet.compose.facts import implies, seen
from symvet.compose.premises import Fact, assumed, earlier
from symvet.compose.prose import LINE, Ground, Passage, Sentence, because, equations, listed, opening, shown, size
from symvet.compose.ring import Ratio, Ring, ratio, whole
from symvet.compose.solving import solutions
from symvet.compose.wording import parts, put, simplest, written_factors
from symvet.document.binding import depends, opened, substitute, unfolded
from symvet.document.events import Probability
from symvet.document.formulas import Relation
from symvet.document.structure import Chain, Claim
from symvet.document.terms import Add, Apply, Bind, Div, Pow, Term, Use, Var, bare, product, term, total
from symvet.document.tree import Node, walk
from symvet.results.proof import Earlier
from symvet.theories.derivatives.rules import NoRule, differentiate
from symvet.tidy.comparisons import ONE, ZERO, difference, monomial, negative, summands, under_sign
from symvet.tidy.powers import Leaves
from symvet.tidy.shortest import factorings, length

SO: Sentence = ("So ",)


@dataclass(frozen=True)
class Rewriting:
    """After `passage`, and with the opening words `lead`, the term equals `result`.

    `names` are the leaves that have gone, with their values.
    """

    result: Term
    lead: Sentence
    passage: Passage = ()
    names: Mapping[Term, Term] = field(default_factory=dict)


def _seen_through(desk: Desk, written: Term) -> Term:
    """With the names that were coined for this proof opened."""
    return put(written, {use: body for body, use in desk.coined.items() if use in set(parts(written))})


def by_earlier(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """A term whose value an earlier result gives."""
    laws = [fact for fact in earlier(desk) if fact.relation.operator == "=" and not under_sign(fact.relation.left)]
    values: dict[Term, Term] = {}
    used: list[Fact] = []
    theorems: list[Ground] = []
    pending = [written]
    while pending:
        node = pending.pop()
        meanings = (node, opened(node)) if isinstance(node, Use) else (node,)
        for law in laws:
            left, right = law.relation.left, law.relation.right
            times = next(filter(None, (ratio(meaning, left) for meaning in meanings)), None)
            if times and _is_progress(left, right):
                values[node] = put(term(times) * right, {})
                used.append(law)
                break
            if (posterior := by_odds(node, law.relation)) is not None:
                values[node], used, theorems = posterior, [*used, law], ["Bayes' theorem"]
                break
        else:
            inner = () if isinstance(node, Use | Probability | Bind) else reversed(node.children)
            pending += (child for child in inner if isinstance(child, Term))
    written_out = put(written, values)
    for law in (law for law in laws if law not in used):
        if (solved := _solved(written_out, law.relation)) is not None:
            written_out, used = solved, [*used, law]
    if not used:
        return None
    grounds = [*theorems, *(ground for law in reversed(laws) if law in used for ground in law.grounds)]
    found = Rewriting(written_out, (*opening(because(grounds)), ", "))
    return _continued(desk, found, [*goal, *(law.relation.right for law in used)])


def _solved(written: Term, law: Relation) -> Term | None:
    """With the numerator of a quotient that `law` gives, or a difference that it gives and that is spread out."""
    match bare(law.left):
        case Div(Probability() as above, below) if above in set(parts(written)):
            return put(written, {above: law.right * below})
        case Add() as left if _is_progress(left, law.right):
            ring = Ring()
            value, known = ring.of(written), ring.known(left)
            for side in (1, -1) if known else ():
                rest = value - Ratio.number(side) * ring.of(left)
                if rest.places.isdisjoint(ring.of(left).places) and rest.below.is_constant():
                    return put(term(side) * law.right + ring.expanded(rest), {})
    return None


def _continued(desk: Desk, found: Rewriting, goal: Sequence[Term]) -> Rewriting:
    """With the values of the remaining names too, unless the term falls into factors as it is."""
    ring = Ring()
    if sum(power for _, power in ring.of(found.result).factors()[1] if power > 0) > 1:
        return found
    chances = [node for node in parts(_seen_through(desk, found.result)) if isinstance(node, Probability)]
    is_set = chances and all(desk.is_in_range(node) and value_of(desk, node) is not None for node in chances)
    more = (_by_probability if is_set else by_definition)(desk, found.result, goal)
    if more is None or not (more.lead == SO or str(more.lead[0]).startswith("By ")):
        return found
    first, *rest = found.lead if more.lead == SO else more.lead
    joined = ("With this and ",) if more.lead == SO else (*found.lead[:-1], " and ")
    words = str(first)[:1].lower() + str(first)[1:]
    lead = (*joined, words if more.lead == SO else words.removeprefix("by "), *rest)
    return Rewriting(more.result, lead, more.passage, more.names)


def _is_progress(left: Term, right: Term) -> bool:
    """An identity of plain algebra rewrites nothing, and neither does one whose right side has the left in it."""
    return ratio(left, right) != 1 and bare(left) not in set(parts(right))


def by_numbers(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """The names and probabilities whose values the assumptions fix."""
    leaves = (node for node in parts(written) if isinstance(node, Use | Probability) and desk.is_in_range(node))
    values: dict[Term, Term] = {leaf: found for leaf in leaves if (found := number_for(desk, leaf)) is not None}
    if not values:
        return None
    passage = evaluated(desk, [leaf for leaf in values if isinstance(leaf, Probability)])
    names = [desk.chain(leaf, value) for leaf, value in sorted(values.items(), key=str) if isinstance(leaf, Use)]
    if names and bare(written) not in values:
        passage = (*passage, ("From the assumed values, ", *equations(names)))
    return Rewriting(put(written, values), SO if passage else ("From the assumed values, ",), passage)


def by_equation(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """The assumed equations, as far as they bear on the term."""
    found = solutions(desk, written, goal)
    values = {solution.leaf: solution.final for solution in found}
    if (result := put(written, values)) == put(written, {}):
        return None
    passage = tuple(
        ("Solving ", *own.fact.grounds, " for ", own.leaf, " gives ", *shown(desk.chain(own.leaf, own.value)))
        for own in found
        if not own.is_given
    )
    why = because(ground for own in found if own.is_given for ground in own.fact.grounds)
    return Rewriting(result, (*opening(why), ", ") if why else SO, passage)


def by_definition(desk: Desk, written: Term, goal: Sequence[Term], keeps: bool = True) -> Rewriting | None:
    """The outermost of the author's names, as far as the goal does not have them too."""
    compared = (fact.term for fact in (*assumed(desk), *earlier(desk)) if fact.relation.operator != "=")
    kept = {*desk.coined.values(), *(parts(*goal, *compared) if keeps else ())}
    names = [node for node in parts(written) if isinstance(node, Use) and node not in kept]
    nested = [name for name in names if any(isinstance(node, Use) for node in parts(opened(name)))]
    values: dict[Term, Term] = {name: opened(name) for name in names}
    for name in nested:
        ring = Ring(opens=True)
        is_plain = kept.isdisjoint(node for node in walk(name) if isinstance(node, Use)) and all(
            isinstance(n, Var) for n in ring.leaves_of(ring.of(name))
        )
        if not is_plain or size(short := simplest(desk, ring, ring.of(name))) > LINE / 2 + 2:
            values = {name: opened(name) for name in nested}
            found = Rewriting(put(written, values), _defining(nested), (), values)
            more = by_numbers(desk, found.result, goal)
            return found if more is None else Rewriting(more.result, found.lead, more.passage)
        values[name] = short
    if not nested:
        return Rewriting(put(written, values), _defining(names), (), values) if names else None
    inner = [node for name in nested for node in walk(name) if isinstance(node, Use) and node not in nested]
    if bare(written) in nested:
        return Rewriting(values[bare(written)], _defining([*nested, *dict.fromkeys(inner)]), (), values)
    lines = equations([desk.chain(name, opened(name), values[name]) for name in nested])
    others = [name for name in names if name not in nested]
    lead = _defining(others) if others else SO
    return Rewriting(put(written, values), lead, ((*_defining([*dict.fromkeys(inner)]), *lines),), values)


def _defining(names: Sequence[Term]) -> Sentence:
    if len(names) > 3:
        return ("By the definitions, ",)
    return f"By the definition{'s' * (len(names) > 1)} of ", *listed(names), ", "


def _by_any_definition(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    return by_definition(desk, written, goal, keeps=False)


def _by_probability(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    written = _seen_through(desk, written)
    closed = (n for n in parts(written) if isinstance(n, Probability) and desk.is_in_range(n))
    if not (chances := list(closed)):
        return None
    values: dict[Term, Term] = {c: value for c in chances if (value := value_of(desk, c)) is not None}
    if values and (len(values) == len(chances) or not workings(desk, chances)):
        passage = evaluated(desk, [found for found in chances if found in values])
        return Rewriting(put(written, values), ("So " if passage else "By the assumptions, ",), passage)
    kept = [node for node in parts(*goal) if isinstance(node, Probability)]
    others = [found for found in chances if not any(ratio(found, other) for other in kept)]
    if not (steps := workings(desk, others) or workings(desk, chances)):
        return None
    values = {step.chance: step.value for step in steps}
    if len(steps) == 1 and (bare(written) == steps[0].chance or size(put(written, values)) <= LINE * 0.7):
        return Rewriting(put(written, values), (*opening(steps[0].words), ", "), (), values)
    groups: dict[Sentence, list[Claim | Chain]] = {}
    for step in steps:
        groups.setdefault(step.words, []).append(desk.chain(step.chance, step.value))
    return Rewriting(put(written, values), SO, told(groups), values)


def _by_totality(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """A polynomial in the cells of a joint distribution, made homogeneous by their total."""
    ring, cells = Ring(), all_cells(desk)
    whole_mass = ring.of(total(cells))
    if not cells or (value := ring.known(written)) is None or not value.below.is_constant():
        return None
    degree, found = value.above.total_degree(), Ratio.number(0)
    for times, powers in ring.monomials(value.above):
        found += ring.of(monomial(times, powers)) * whole_mass ** (degree - sum(power for _, power in powers))
    if found == value:
        return None
    return Rewriting(ring.expanded(found), ("Since ", *shown(desk.chain(total(cells), ONE), ","), " we get "))


def _by_linearity(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """Each sum as a combination of the sums of monomials."""
    values: dict[Term, Term] = {}
    for big in parts(written):
        if isinstance(big, Bind) and big.operation == "sum" and len(big.indices) == 1 and big.where is None:
            ring, terms = Ring(), []
            value = ring.of(big.body)
            below = ring.expanded(whole(value.below))
            for times, powers in ring.monomials(value.above):
                inner: list[tuple[Term, int]] = []
                outer: list[tuple[Term, int]] = []
                for base, power in (*powers, *[(below, -1)] * (below != ONE)):
                    (inner if depends(base, big.indices[0]) else outer).append((base, power))
                rest = big.rebuilt(*big.children[:3], monomial(Fraction(1), inner))
                terms.append(monomial(times, [*outer, (rest, 1)] if inner else [(count_of(big), 1), *outer]))
            if terms and ratio(found := put(total(terms), {}), big) != 1:
                values[big] = found
    return Rewriting(put(written, values), ("Summing term by term, ",)) if values else None


def branches(desk: Desk, *roots: Term) -> list[list[tuple[Relation, Term, Term]]]:
    """For each abs, min and max, the innermost first: each condition, the function, and its value there."""
    found: list[list[tuple[Relation, Term, Term]]] = []
    for node in reversed(list(parts(*roots))):
        match node:
            case Apply("abs", (inner,)) if desk.is_in_range(node):
                inner = bare(inner)
                found.append([(inner >= ZERO, node, inner), (inner <= ZERO, node, negative(inner))])
            case Apply("min" | "max" as function, (left, right)) if desk.is_in_range(node):
                order = (left, right) if function == "min" else (right, left)
                found.append([(left <= right, node, order[0]), (left >= right, node, order[1])])
    return found


def by_order(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """An abs, min or max whose branch is seen."""
    values: dict[Term, Term] = {}
    grounds: list[Ground] = []
    for condition, node, value in itertools.chain(*branches(desk, written)):
        found = seen(desk, difference(condition.left, condition.right))
        if found and not found.passage and implies(found.relation.operator, condition.operator):
            values.setdefault(node, put(value, values))
            relation = Relation(condition.left, found.relation.operator, condition.right)
            grounds += [*(ground for ground in found.grounds if isinstance(ground, Earlier)), desk.claim(relation)]
    return Rewriting(put(written, values), (*opening(because(grounds)), ", ")) if values else None


def _by_differentiation(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    values: dict[Term, Term] = {}
    for node in parts(written):
        match node:
            case Bind("derivative", (variable,), at, _, body) if not any(map(_is_derivative, parts(body))):
                with suppress(NoRule):
                    slope = put(substitute(differentiate(body, variable), {variable: at}), {})
                    values |= {} if any(map(_is_derivative, parts(slope))) else {node: slope}
    return Rewriting(put(written, values), ("Differentiating, ",)) if values else None


def _is_derivative(node: Node) -> bool:
    return isinstance(node, Bind) and node.operation == "derivative"


def count_of(big: Bind) -> Term:
    return Leaves().expanded(big.last - big.first + 1)


def _by_laws(desk: Desk, written: Term, goal: Sequence[Term]) -> Rewriting | None:
    """The logarithm of a product, and the exponential of a sum."""
    values: dict[Term, Term] = {}
    for node in parts(written):
        match node:
            case Apply("log", (inner,)):
                factors = written_factors(inner)
                powers = [*factors.powers, *[(term(factors.constant), 1)] * (factors.constant != 1)]
                logs = total(monomial(Fraction(power), [(_log(base), 1)]) for base, power in powers)
                if logs != node and desk.is_in_range(node) and desk.holds(Relation(node, "=", logs)):
                    values[node] = logs
            case Apply("exp", (inner,)) if len(summands(bare(inner))) > 1:
                values[node] = product(Apply("exp", (part,)) for part in summands(bare(inner)))
    kind = "logarithms" if any(node.function == "log" for node in values) else "exponents"
    return Rewriting(put(written, values), (f"By the laws of {kind}, ",)) if values else None


def _log(inner: Term) -> Term:
    match inner:
        case Pow(base, exponent):
            return exponent * Apply("log", (bare(base),))
        case Apply("exp", (argument,)):
            return argument
        case Bind("product", indices, first, last, body, where):
            return Bind("sum", indices, first, last, Apply("log", (body,)), where)
    return Apply("log", (inner,))


_WAYS: tuple[Callable[[Desk, Term, Sequence[Term]], Rewriting | None], ...] = (
    by_earlier,
    by_numbers,
    by_order,
    by_equation,
    _by_differentiation,
    _by_linearity,
    by_definition,
    _by_probability,
    _by_totality,
    _by_any_definition,
    _by_laws,
)


def rewritten(desk: Desk, written: Term, goal: Sequence[Term] = ()) -> Iterator[Rewriting]:
    """The rewritings that apply, the most natural first. They lead towards the terms `goal`."""
    for way in _WAYS:
        try:
            found = way(desk, written, goal)
        except Stuck:
            continue
        if found is not None and found.result != written:
            yield _in_her_names(desk, found, goal) or found


def _in_her_names(desk: Desk, found: Rewriting, goal: Sequence[Term]) -> Rewriting | None:
    """Each sum as a multiple of one in the definitions of the goal, if that rids the term of an unknown."""
    names = [node for node in parts(*goal) if isinstance(node, Use) and not node.arguments]
    ring = Ring()
    hidden = {node for node in parts(*map(unfolded, names)) if isinstance(node, Var)} - set(parts(*goal))
    if hidden.isdisjoint(parts(found.result)) or any(isinstance(n, Probability) for n in parts(found.result)):
        return None
    values: dict[Term, Term] = {}
    sums = (node for node in parts(found.result) if isinstance(node, Add) and node != found.result)
    for old in (node for node in sums if length(node) <= LINE and not hidden.isdisjoint(parts(node))):
        ways = factorings(old, desk.context, [name.definition for name in names])
        bases = (base for way in ways for base, power in way.powers if power == 1 and hidden.isdisjoint(parts(base)))
        for base in (base for base in bases if isinstance(base, Add) and not set(names).isdisjoint(parts(base))):
            opening_ring = Ring(opens=True)
            rest = simplest(desk, opening_ring, opening_ring.of(old) / opening_ring.of(base))
            if length(rest) < length(old):
                values[old] = put(rest * base, {})
                break
    result = put(found.result, values)
    if not values or found.lead != SO or not hidden.isdisjoint(parts(*ring.leaves_of(ring.of(result)))):
        return None
    used = [name for name in names if name in set(parts(*values.values()))]
    lines = equations([desk.chain(old, new) for old, new in values.items()])
    return Rewriting(result, found.lead, (*found.passage, (*_defining(used), *lines)))

"""The exact condition for a claim: each of its relations, with a sign law in place of the difference of its sides."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from symvet.document.formulas import Formula, Logic, Operator, Relation, conjunction
from symvet.document.structure import Context
from symvet.document.terms import Add, Definition, Mul, Neg, Pow, Term, product, term
from symvet.explore.inquiry import Inquiry, is_proved
from symvet.explore.laws import same_sign, sign_law
from symvet.results.exploration import Equivalence
from symvet.tidy.comparisons import MIRRORED, ONE, ZERO, compared, difference, negative, under_sign

ALWAYS, NEVER = Logic("and", ()), Logic("or", ())


def signed_sides(relation: Relation) -> list[Term]:
    """The terms whose signs decide a relation."""
    left, right = under_sign(relation.left), under_sign(relation.right)
    if left is not None and right is not None and relation.operator == "=":
        return [left, right]
    if left is not None and relation.right in (ZERO, ONE, Neg(ONE)):
        return [left]
    return [] if relation.operator == "~=" else [difference(relation.left, relation.right)]


def relations(claim: Formula) -> list[Relation]:
    """Those that stand under no `for`."""
    if isinstance(claim, Logic):
        return [relation for part in claim.parts for relation in relations(part)]
    return [claim] if isinstance(claim, Relation) else []


def provisos(inquiry: Inquiry, claim: Formula, context: Context) -> tuple[Formula, ...]:
    """What must be assumed for `claim` to be defined."""
    sides = (side for relation in relations(claim) for side in (relation.left, relation.right))
    return inquiry.check(conjunction(Relation(side, "=", side) for side in sides), context, guess=True).needs


def equivalence(
    inquiry: Inquiry,
    claim: Formula,
    context: Context,
    definitions: Sequence[Definition] | None,
    keep: Sequence[Term] = (),
) -> Equivalence:
    sides = dict.fromkeys(side for relation in relations(claim) for side in signed_sides(relation))
    with inquiry.sharing(0.8):
        found = {side: sign_law(inquiry, side, context, definitions, keep) for side in sides}
    laws = {side: law for side, law in found.items() if is_proved(law.result)}
    weak = {f.term: 1 if f.sign == ">=" else -1 for law in laws.values() for f in law.kept if f.sign in (">=", "<=")}
    condition = _condition(claim, {side: laws[side].sign_of if side in laws else side for side in sides}, weak)
    lemmas = [same_sign(side, law.sign_of) for side, law in laws.items()]
    inquiry.tell("the exact condition")
    stated = Logic("iff", (claim, condition))
    result = inquiry.check(stated, context, guess=True)
    result = result if is_proved(result) else inquiry.check(stated, context, lemmas=lemmas)
    return Equivalence(condition, result, tuple(laws.values()))


def _condition(claim: Formula, signs: Mapping[Term, Term], weak: Mapping[Term, int]) -> Formula:
    """`weak` has the sign of each factor that has but one, where it is not 0."""
    match claim:
        case Logic(connective, parts):
            return _simplified(Logic(connective, tuple(_condition(part, signs, weak) for part in parts)))
        case Relation(_, operator, right) if sides := signed_sides(claim):
            if len(sides) == 2:
                return _alike(signs[sides[0]], signs[sides[1]], weak)
            other = (right == ONE) - (right == Neg(ONE)) if sides == [under_sign(claim.left)] else 0
            return _having(signs[sides[0]], _allowed(operator, other), weak)
    return claim


_ALLOWED: dict[Operator, set[int]] = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


def _allowed(operator: Operator, other: int) -> set[int]:
    """The signs that stand in this relation to the sign `other`."""
    return {sign for sign in (-1, 0, 1) if (sign > other) - (sign < other) in _ALLOWED[operator]}


def _apart(whole: Term) -> tuple[int, list[Term]]:
    """A sign, and factors."""
    if isinstance(whole, Neg):
        sign, factors = _apart(whole.operand)
        return -sign, factors
    return int(whole != ZERO), list(whole.factors) if isinstance(whole, Mul) else [whole] * (whole not in (ZERO, ONE))


def _base(factor: Term) -> Term:
    return factor.base if isinstance(factor, Pow) and factor.exponent == term(2) else factor


def _having(whole: Term, allowed: set[int], weak: Mapping[Term, int]) -> Formula:
    """That a product has one of these signs. A factor that keeps its sign matters only where it is 0."""
    sign, factors = _apart(whole)
    if not factors or len(allowed) in (0, 3):
        return ALWAYS if sign in allowed else NEVER
    operator = next(operator for operator, signs in _ALLOWED.items() if signs == allowed)
    apart = [f for f in factors if operator in ("=", "!=") or f in weak or _base(f) != f]
    rest = [factor for factor in factors if factor not in apart]
    sign *= math.prod(weak.get(factor, 1) for factor in apart)
    others = compared(product(rest), operator if sign > 0 else MIRRORED[operator]) if rest else None
    each: dict[int | None, Operator] = {1: ">", -1: "<", None: "!="}
    parts = [compared(_base(factor), "=" if 0 in allowed else each[weak.get(factor)]) for factor in apart]
    last = others if others is not None else ALWAYS if sign in allowed else NEVER
    return _simplified(Logic("or" if 0 in allowed else "and", (*parts, last)))


def _alike(left: Term, right: Term, weak: Mapping[Term, int]) -> Formula:
    """That two products have one sign. What they share matters only where it is 0."""
    (sign, ours), (other, theirs) = _apart(left), _apart(right)
    if not sign or not other:
        return _having(left if sign else right, {0}, weak)
    shared = []
    for factor in list(ours):
        twin = next((f for f in theirs if f == factor or negative(f) == factor), None)
        if twin is not None:
            other *= 1 if twin == factor else -1
            shared.append(compared(_base(factor), "="))
            ours.remove(factor)
            theirs.remove(twin)
    if ours and theirs:
        turned = product((negative(theirs[0]), *theirs[1:])) if isinstance(theirs[0], Add) else Neg(product(theirs))
        rest: Formula = same_sign(product(ours), product(theirs) if sign == other else turned)
    else:
        rest = _having(product(ours or theirs), {sign * other}, weak)
    return _simplified(Logic("or", (*shared, rest)))


def _simplified(whole: Logic) -> Formula:
    match whole.connective, whole.parts:
        case "and" | "or" as connective, parts:
            neutral, decisive = (ALWAYS, NEVER) if connective == "and" else (NEVER, ALWAYS)
            flat = (
                p
                for part in parts
                for p in (part.parts if isinstance(part, Logic) and part.connective == connective else (part,))
            )
            rest = tuple(dict.fromkeys(part for part in flat if part != neutral))
            return decisive if decisive in rest else rest[0] if len(rest) == 1 else Logic(connective, rest)
        case "not", (part,) if part in (ALWAYS, NEVER):
            return ALWAYS if part == NEVER else NEVER
        case "iff" | "implies", (left, right) if left in (ALWAYS, right):
            return right if left == ALWAYS else ALWAYS
    return whole

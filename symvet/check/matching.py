"""Chooses the instances of `means.py` that may prove an inequality between sums. It is not trusted."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import sympy

from symvet.check.extrema import outermost
from symvet.check.means import ONE, Curve, Range, Rules
from symvet.check.plans import Plan
from symvet.document.binding import depends, free, fresh, instance, unfolded
from symvet.document.convert import to_sympy
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Operator, Relation
from symvet.document.measures import POINTS
from symvet.document.structure import Context
from symvet.document.terms import Apply, Bind, Div, Element, Mul, Neg, Opaque, Pow, Term, Var, bare, product, term
from symvet.document.tree import rewrite, swapped, walk

Monomial: TypeAlias = dict[Term, sympy.Expr]
_MOST_SUMS, _MOST_OF_A_RULE = 5, 3
_DOMAINS: tuple[Operator | None, ...] = (">", ">=", None)
_BENDS: tuple[Operator, ...] = (">=", "<=")


def classical(claim: Formula, context: Context) -> Iterator[Plan]:
    if not any(isinstance(node, Relation) and node.operator[0] in "<>" for node in outermost(claim)):
        return
    own = list(_aggregates(claim))
    if context.network is not None or not own or POINTS in walk(claim):
        return
    bigs = [*own, *(big for found in context.assumptions for big in _aggregates(found.formula))]
    for first, last in dict.fromkeys((big.first, big.last) for big in own):
        alike = [big for big in bigs if (big.first, big.last) == (first, last)]
        index = alike[0].indices[0]
        rules = Rules(claim, context, Range(index, first, last))
        sums, products = (
            list(dict.fromkeys(_varying(instance(big, index), index) for big in alike if big.operation == operation))
            for operation in ("sum", "product")
        )
        yield from _means(rules, products[:_MOST_OF_A_RULE], sums)
        yield from itertools.islice(_holder(rules, sums[:_MOST_SUMS]), _MOST_OF_A_RULE)
        yield from _jensen(rules, sums[:_MOST_SUMS])


def _aggregates(root: Formula) -> Iterator[Bind]:
    for node in outermost(unfolded(root)) if any(isinstance(n, Bind) for n in walk(root)) else ():
        is_plain = isinstance(node, Bind) and node.is_finite and node.where is None and len(node.indices) == 1
        if isinstance(node, Bind) and is_plain and all(kind != "index" for _, kind in free(node)):
            yield node


def _factors(body: Term, index: Var) -> list[Term]:
    """Those that vary with `index`. A divisor is one over it."""
    match body := bare(body):
        case _ if not depends(body, index):
            return []
        case Neg(inner):
            return _factors(inner, index)
        case Mul(factors):
            return [own for factor in factors for own in _factors(factor, index)]
        case Div(above, below):
            return [*_factors(above, index), *(Div(ONE, own) for own in _factors(below, index))]
    return [body]


def _varying(body: Term, index: Var) -> Term:
    return product(_factors(body, index))


def _means(rules: Rules, products: Sequence[Term], sums: Sequence[Term]) -> Iterator[Plan]:
    over = rules.over
    has_root = any(isinstance(n, Pow) and isinstance(bare(n.exponent), Div) for n in walk(rules.claim))
    for member in products if sums else ():
        if isinstance(member, Pow) and (
            depends(member.exponent, over.index) or free(member.exponent) & free(over.length)
        ):
            yield rules.weighted_means(member.base, member.exponent)
            continue
        if has_root:
            yield rules.weighted_means(member.base if isinstance(member, Pow) else member, Div(ONE, over.length))
        yield rules.means(member)


# Hölder


def _monomial(body: Term, index: Var) -> Monomial:
    found: Monomial = defaultdict(lambda: sympy.Integer(0))
    for factor in _factors(body, index):
        inner, power = factor, sympy.Integer(1)
        match factor:
            case Div(_, below):
                inner, power = below, -power
            case Pow(base, exponent) if not depends(exponent, index):
                inner, power = base, to_sympy(exponent)
            case Apply("abs" | "sqrt" as function, (argument,)):
                inner, power = argument, power / (1 + (function == "sqrt"))
        for base, own in ({factor: 1} if inner is factor else _monomial(inner, index)).items():
            found[base] += power * own
    return found


def _holder(rules: Rules, sums: Sequence[Term]) -> Iterator[Plan]:
    """One term is a weighted geometric mean of some others. The fewest others come first, and 1 is the last resort."""
    try:
        monomials = {body: _monomial(body, rules.over.index) for body in dict.fromkeys((*sums, ONE))}
    except InputError:
        return
    for count in (2, 3):
        for large in sorted(itertools.combinations(monomials, count), key=lambda own: ONE in own):
            for small in (body for body in monomials if body not in large):
                shares = _shares(monomials[small], [monomials[body] for body in large])
                if shares and all(share.is_Rational for share in shares):
                    if min(shares) > 0 and sum(shares) == 1:
                        yield rules.holder(small, large, [Fraction(share.p, share.q) for share in shares])
                elif shares and all(share != 0 for share in shares):
                    with suppress(InputError):
                        yield rules.real_holder(small, large, [_in_names(share, rules) for share in shares])


def _shares(small: Monomial, large: Sequence[Monomial]) -> list[sympy.Expr]:
    """The only solution, if there is one. That the shares add up to 1 is used only where it is needed."""
    bases = list(dict.fromkeys(base for own in (small, *large) for base in own))
    rows = [[own.get(base, 0) for own in (*large, small)] for base in bases]
    for system in (rows, [*rows, [1] * (len(large) + 1)]):
        reduced, pivots = sympy.Matrix(system).rref()
        if pivots == tuple(range(len(large))):
            return [sympy.cancel(share) for share in reduced[: len(large), -1]]
    return []


def _in_names(share: sympy.Expr, rules: Rules) -> Term:
    roots = rules.claim, *(found.formula for found in rules.context.assumptions)
    names = {node.name: node for node in walk(*roots) if isinstance(node, Var)}
    return rewrite(term(share), lambda node: names.get(node.name, node) if isinstance(node, Var) else node)


# Jensen


def _jensen(rules: Rules, sums: Sequence[Term]) -> Iterator[Plan]:
    index = rules.over.index
    variable = fresh(Var("t"), *sums)
    assumed = {
        _varying(instance(big, index), index) for a in rules.context.assumptions for big in _aggregates(a.formula)
    }
    splits = (split for body in sums for split in _splits(body, index, variable))
    for weight, point, value in itertools.islice(splits, _MOST_OF_A_RULE):
        for domain, bend, is_normalised in itertools.product(_DOMAINS, _BENDS, (True, False)):
            if weight in assumed or not is_normalised:
                yield rules.jensen(Curve(variable, value, bend, domain), weight, point, is_normalised)


def _splits(body: Term, index: Var, variable: Var) -> Iterator[tuple[Term, Term, Term]]:
    """`body` as a weight, a point, and a function of `variable` that is taken at the point."""
    factors = _factors(body, index)
    for weight in dict.fromkeys((*(own for own in factors if isinstance(own, Element)), ONE)):
        rest = list(factors)
        rest = rest if weight == ONE else rest[: rest.index(weight)] + rest[rest.index(weight) + 1 :]
        curved = product(rest)
        inner = (child for n in walk(curved) if isinstance(n, Apply | Opaque | Pow | Div) for child in n.children)
        for point in dict.fromkeys(bare(term(own)) for own in inner if isinstance(own, Term) and depends(own, index)):
            value = swapped(curved, {point: variable})
            is_known = not any(
                isinstance(node, Opaque) and node is not value and node.arguments for node in walk(value)
            )
            if is_known and not depends(value, index):
                yield weight, point, value
                break

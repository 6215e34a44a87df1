"""The expressions that differ from a given one by a pair of brackets that is lost, added or moved.

The symbols keep their order and their signs: `k(a + b) - c` and `k(a + b - c)`, or `sign(a) - b` and `sign(a - b)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Mul, Neg, Pow, Term, bare, product, total, unsigned

Edge: TypeAlias = tuple[Term, Callable[[Term], Term]]
"""A part at one end of a term, and the term as a function of that part."""

REACH = 3
"""A bracket moves past this many terms, or past all."""


def rebracketed(node: Term) -> Iterator[Term]:
    """The changes at the top of `node`. Those further down are found there."""
    match node:
        case Add(terms):
            yield from _widened(terms)
            for at, term in enumerate(terms):
                yield from (total((*terms[:at], *spread, *terms[at + 1 :])) for spread in _narrowed(term))
        case Mul(factors):
            yield from _regrouped(factors)
        case Pow(base, exponent) if isinstance(inner := bare(base), Mul):
            yield product((*inner.factors[:-1], Pow(inner.factors[-1], exponent)))
        case Pow(base, exponent) if isinstance(inner := bare(base), Neg):
            yield Neg(Pow(inner.operand, exponent))
        case Neg(Pow(base, exponent)):
            yield Pow(Bracket(Neg(base)), exponent)
        case Div(numerator, denominator) if isinstance(inner := bare(denominator), Mul):
            yield product((Div(numerator, inner.factors[0]), *inner.factors[1:]))


def opened(node: Term) -> Iterator[Term]:
    """The sums that `node`, which is no term of a sum, becomes when a bracket takes in less."""
    return map(total, _narrowed(node))


def _terms(node: Term) -> tuple[Term, ...]:
    inner = bare(node)
    return inner.terms if isinstance(inner, Add) else (node,)


def _factors(node: Term) -> tuple[Term, ...]:
    return node.factors if isinstance(node, Mul) else (node,)


def _enclosed(terms: Sequence[Term], old: Term | None = None) -> Term:
    if len(terms) == 1 and not isinstance(terms[0], Neg):
        return terms[0]
    return Bracket(total(terms), old.shape if isinstance(old, Bracket) else "(")


def _edges(node: Term, last: bool) -> Iterator[Edge]:
    """The parts that a bracket may enclose at the last end of `node`, or at its first."""
    match node:
        case Neg(operand) if last:
            yield operand, lambda new: Neg(_enclosed(_terms(new), operand))
            yield from ((part, partial(_then, fill, Neg)) for part, fill in _edges(operand, last))
        case Mul(factors):
            for count in range(1, min(len(factors), REACH + 1)):
                part = product(factors[-count:] if last else factors[:count])
                yield part, partial(_with_factor, factors[:-count] if last else factors[count:], last, part)
            end, rest = (factors[-1], factors[:-1]) if last else (factors[0], factors[1:])
            if isinstance(end, Apply | Bind | Pow | Div):
                yield from (
                    (p, partial(_then, f, partial(_with_factor, rest, last, end))) for p, f in _edges(end, last)
                )
        case Div(numerator, denominator):
            yield numerator, lambda new: Div(new, denominator)
            if last:
                yield denominator, lambda new: Div(numerator, new)
        case Pow(base, exponent) if not last or isinstance(base, Bracket):
            yield base, lambda new: Pow(_enclosed(_terms(new), base), exponent)
        case Apply(function, (argument,)):
            yield argument, lambda new: Apply(function, (new,))
        case Bind(body=body) if last:
            around = partial(_with_body, node)
            yield body, around
            yield from ((part, partial(_then, fill, around)) for part, fill in _edges(body, last))


def _then(inner: Callable[[Term], Term], outer: Callable[[Term], Term], new: Term) -> Term:
    return outer(inner(new))


def _with_body(big: Bind, new: Term) -> Term:
    return Bind(big.operation, big.indices, big.first, big.last, _enclosed(_terms(new), big.body), big.where)


def _with_factor(others: tuple[Term, ...], last: bool, old: Term, new: Term) -> Term:
    factor = _enclosed(_terms(new), old)
    own = _factors(factor)
    return product((*others, *own) if last else (*own, *others))


def _counts(most: int) -> list[int]:
    return [count for count in range(1, most + 1) if count <= REACH or count == most]


def _widened(terms: tuple[Term, ...]) -> Iterator[Term]:
    """A bracket in one term takes in its neighbours."""
    for at, term in enumerate(terms):
        before, after = terms[:at], terms[at + 1 :]
        for count in _counts(len(after)) if after and isinstance(after[0], Neg) else ():  # a - b + c for a(-b + c)
            widened = _with_factor(_factors(unsigned(term)), True, term, total(after[:count]))
            yield total((*before, _signed_as(term, widened), *after[count:]))
        for part, fill in _edges(term, last=True):
            for count in _counts(len(after)):
                yield total((*before, fill(total((*_terms(part), *after[:count]))), *after[count:]))
        for part, fill in _edges(unsigned(term), last=False):
            first, *others = _terms(part)
            for count in _counts(at):
                kept, (lead, *between) = before[:-count], before[-count:]
                rest = (*between, _signed_as(term, first), *others)
                yield total((*kept, fill(total((lead, *rest))), *after))
                if isinstance(lead, Neg):
                    yield total((*kept, Neg(fill(total((lead.operand, *rest)))), *after))
                for inner, around in _edges(lead, last=True):  # it opens within one term and closes within another
                    if not isinstance(bare(inner), Add) and inner != unsigned(lead):
                        yield total((*kept, around(fill(total((inner, *rest)))), *after))


def _narrowed(term: Term) -> Iterator[tuple[Term, ...]]:
    """A bracket in `term` lets go of terms at one end."""
    for part, fill in _edges(term, last=True):
        inside = _terms(part)
        for count in _counts(len(inside) - 1):
            yield fill(total(inside[:-count])), *inside[-count:]
    for part, fill in _edges(unsigned(term), last=False):
        inside = _terms(part)
        for count in _counts(len(inside) - 1):
            kept = fill(total((unsigned(inside[count]), *inside[count + 1 :])))
            yield _signed_as(term, inside[0]), *inside[1:count], _signed_as(inside[count], kept)


def _regrouped(factors: tuple[Term, ...]) -> Iterator[Term]:
    """A power, a function or a denominator takes in the factors beside it."""
    for at, factor in enumerate(factors):
        before, after = factors[:at], factors[at + 1 :]
        if isinstance(factor, Pow):
            for count in _counts(at):
                base = Bracket(product((*before[-count:], factor.base)))
                yield product((*before[:-count], Pow(base, factor.exponent), *after))
        elif isinstance(factor, Apply | Div) and factor.children:
            *kept, inner = factor.children
            assert isinstance(inner, Term)
            for count in _counts(len(after)):
                wider = factor.rebuilt(*kept, product((_enclosed(_terms(inner), inner), *after[:count])))
                yield product((*before, wider, *after[count:]))


def _signed_as(model: Term, term: Term) -> Term:
    if not isinstance(model, Neg):
        return term
    return term.operand if isinstance(term, Neg) else Neg(term)

"""The least and greatest value of a whole-number expression, as linear functions of the sizes.

A span is given only if the expression takes both of its ends, so a span that leaves a range shows a real fault.
"""

from __future__ import annotations

import functools
from collections import Counter
from typing import NamedTuple, TypeAlias

from symvet.document.errata import TermErratum
from symvet.document.terms import Add, Apply, Bracket, Mul, Neg, Number, Pow, Term, Use, Var
from symvet.theories import FUNCTIONS

Linear: TypeAlias = frozenset[tuple[Var | None, int]]
"""The coefficient of each size, with the constant under `None`. None of them is zero."""


class Span(NamedTuple):
    low: Linear
    high: Linear


Bindings: TypeAlias = tuple[tuple[Var, Span | None], ...]
"""The indices and parameters that are bound at a place, each with its span if that is known."""


@functools.lru_cache(maxsize=4096)
def is_whole(node: Term) -> bool:
    """Whether `node` is an integer by its form alone."""
    match node:
        case Number():
            return node.value.denominator == 1
        case Var(_, kind):
            return kind != "real"
        case Add(parts) | Mul(parts):
            return all(map(is_whole, parts))
        case Apply(function, parts):
            return FUNCTIONS[function].is_whole and all(map(is_whole, parts))
        case Neg(inner) | Bracket(inner):
            return is_whole(inner)
        case Pow(base, Number() | Var(_, "size") as exponent):
            return is_whole(base) and is_whole(exponent)
        case Use(definition):
            return is_whole(definition.body)
        case TermErratum(printed, corrected):
            return is_whole(printed) and is_whole(corrected)
    return False


def _combined(*parts: tuple[int, Linear]) -> Linear:
    total: Counter[Var | None] = Counter()
    for times, linear in parts:
        total.update({name: times * coefficient for name, coefficient in linear})
    return frozenset(entry for entry in total.items() if entry[1])


def _scaled(times: int, inner: Span | None) -> Span | None:
    if inner is None:
        return None
    ends = _combined((times, inner.low)), _combined((times, inner.high))
    return Span(*ends) if times >= 0 else Span(*reversed(ends))


@functools.lru_cache(maxsize=4096)
def span(node: Term, bound: Bindings) -> Span | None:
    match node:
        case Var(name) if any(binder.name == name for binder, _ in bound):
            return next(reached for binder, reached in bound if binder.name == name)
        case Var(_, "size"):
            return Span(frozenset({(node, 1)}), frozenset({(node, 1)}))
        case Number() if is_whole(node):
            return _scaled(int(node.value), Span(frozenset({(None, 1)}), frozenset({(None, 1)})))
        case Bracket(inner):
            return span(inner, bound)
        case Use(definition, ()):
            return span(definition.body, ())
        case Neg(operand):
            return _scaled(-1, span(operand, bound))
        case Mul((Number() as times, factor)) if is_whole(times):
            return _scaled(int(times.value), span(factor, bound))
        case Add(terms):
            parts = [part for part in (span(part, bound) for part in terms) if part]
            # Two parts that vary may cancel, as in i - i.
            if len(parts) == len(terms) and sum(part.low != part.high for part in parts) <= 1:
                return Span(_combined(*((1, p.low) for p in parts)), _combined(*((1, p.high) for p in parts)))
    return None


@functools.lru_cache(maxsize=4096)
def exceeds(left: Span | None, right: Span | None, *, at_least_sizes: bool = False) -> bool:
    """Whether `left` lies above `right` at every size, or if `at_least_sizes`, when each size is at its least."""
    if left is None or right is None:
        return False
    gap = _combined((1, left.low), (-1, right.high))
    least = sum(coefficient * (1 if name is None else name.least) for name, coefficient in gap)
    return least > 0 and (at_least_sizes or all(name is None or coefficient > 0 for name, coefficient in gap))

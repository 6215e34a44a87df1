"""Shortens formulas that symvet made and no author wrote, by rules that keep their value.

`c^1` is c and `c^0` is ~c; P(a,b) + P(a,~b) is P(a), and P(a) + P(~a) is 1; a product with quotients is one quotient.
"""

from __future__ import annotations

from symvet.document.events import Both, Complement, Event, Outcome, Probability
from symvet.document.formulas import Relation
from symvet.document.terms import Add, Bracket, Div, Mul, Neg, Number, Term, bare, product, total
from symvet.document.tree import N, Node, rewrite

_ZERO, _ONE = Number("0"), Number("1")
_MOST_CELLS = 256


def tidied(node: N) -> N:
    """Only the events are changed, and the brackets around the side of a relation."""
    return rewrite(node, _tidy)


def shortened(node: N) -> N:
    return rewrite(node, _shorten)


def _tidy(node: Node) -> Node:
    match node:
        case Outcome(name, index, Number("0" | "1" as value), form):
            event = Outcome(name, index, None, form)
            return event if value == "1" else Complement(event)
        case Relation(left, operator, right):
            return Relation(bare(left), operator, bare(right))
    return node


def _shorten(node: Node) -> Node:
    match node:
        case Add(terms):
            flat = (part for term in terms for part in (term.terms if isinstance(term, Add) else (term,)))
            return total(_merged([term for term in flat if term not in (_ZERO, Neg(_ZERO))]))
        case Mul() | Div():
            above, below, negative = _split(node)
            whole = Div(product(above), product(below)) if below else product(above)
            return Neg(whole) if negative else whole
        case Bracket(Number() | Probability() as inner):
            return inner
        case Neg(Neg(operand)):
            return operand
    return _tidy(node)


def _split(term: Term) -> tuple[list[Term], list[Term], bool]:
    """The factors above and below the line, and whether a minus sign goes with them."""
    match term:
        case Neg(operand):
            above, below, negative = _split(operand)
            return above, below, not negative
        case Div(numerator, denominator):
            top, bottom = _split(numerator), _split(denominator)
            return top[0] + bottom[1], top[1] + bottom[0], top[2] != bottom[2]
        case Mul(factors):
            parts = list(map(_split, factors))
            return [f for p in parts for f in p[0]], [f for p in parts for f in p[1]], sum(p[2] for p in parts) % 2 == 1
    return [term] * (term != _ONE), [], False


def _conjuncts(term: Term) -> tuple[Event, ...]:
    if not isinstance(term, Probability) or term.given is not None:
        return ()
    return term.event.parts if isinstance(term.event, Both) else (term.event,)


def _merged(terms: list[Term]) -> list[Term]:
    """`terms`, with each two probabilities that differ only in one negation added up."""
    present = set(terms)
    for at, term in enumerate(terms if len(terms) <= _MOST_CELLS else ()):
        events = _conjuncts(term)
        for position in reversed(range(len(events))):
            before, after = events[:position], events[position + 1 :]
            if (other := _probability((*before, Complement(events[position]), *after))) in present:
                rest = [*terms[:at], _probability(before + after), *terms[at + 1 :]]
                rest.remove(other)
                return _merged(rest)
    return terms


def _probability(events: tuple[Event, ...]) -> Term:
    return Probability(Both(events) if len(events) > 1 else events[0]) if events else _ONE

"""The briefest way that is found to write a term, or each of its factors."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symvet.document.events import Probability
from symvet.document.structure import Context
from symvet.document.terms import Add, Bracket, Definition, Div, Mul, Neg, Number, Pow, Term, Use
from symvet.document.tree import Node, walk
from symvet.run import workers
from symvet.tidy.algebra.forms import QUICK, THOROUGH, factor
from symvet.tidy.comparisons import ONE, monomial, replaced
from symvet.tidy.parameters import Restated, restatements, worked_out
from symvet.tidy.powers import merged_powers, recombined
from symvet.tidy.vocabulary import Lowering, lowering

_SECONDS = 10.0


@dataclass(frozen=True)
class Factors:
    """`constant` times powers of terms. A power is negative in the denominator."""

    constant: Fraction
    powers: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        return monomial(self.constant, self.powers)


def length(node: Node) -> float:
    """How much there is to read, against 1 for a name."""
    match node:
        case Number():
            return 0.7
        case Use() | Probability():
            return 1.0 if isinstance(node, Use) else 1.5
        case Bracket() | Neg() | Mul():
            return sum(map(length, node.children))
        case Add() | Div() | Pow():
            return 0.3 * (len(node.children) - 1) + sum(map(length, node.children))
    return 1 + sum(map(length, node.children))


def restated_lowering(
    restated: Restated, definitions: Sequence[Definition], deadline: float, names_divisors: bool = False
) -> Lowering | None:
    """Its words are the author's."""
    others = [definition for definition in definitions if Use(definition) not in restated.names.values()]
    divisors = restated.divisors if names_divisors else {}
    found = lowering([restated.term], restated.context, deadline, others, keep=[*restated.names], divisors=divisors)
    return found and replace(found, words=tuple(replaced(word, restated.names) for word in found.words))


def factorings(
    whole: Term, context: Context, definitions: Sequence[Definition] = (), deadline: float | None = None
) -> Iterator[Factors]:
    """`whole` as a product, once for each choice of coordinates. `definitions` may be used, besides its own."""
    deadline = deadline or time.monotonic() + _SECONDS
    own = (node for node in walk(whole) if isinstance(node, Definition) and not node.parameters)
    usable = [found for found in dict.fromkeys((*definitions, *own)) if Use(found) != whole]
    restated = restatements(whole, context, usable, deadline)
    choices = [restated_lowering(found, usable, deadline) for found in restated]
    if not any(found.has_powers for found in restated):
        choices.insert(0, lowering([worked_out(whole, context, deadline)], context, deadline, usable, divisors={}))
    for found in filter(None, choices):
        for work in (THOROUGH, QUICK):
            until = (time.monotonic() + deadline) / 2
            if answer := workers.call(factor, (found.problem, found.nodes[0], work), until):
                powers = merged_powers((found.term(form), power) for form, power in answer.product.powers)
                yield Factors(answer.product.coefficient, tuple(part for part in powers if part[0] != ONE))
                break


def factored(
    whole: Term, context: Context, definitions: Sequence[Definition] = (), deadline: float | None = None
) -> Factors:
    """The shortest of the `factorings`, or `whole` as its only factor."""
    found = factorings(whole, context, definitions, deadline)
    return min(found, key=lambda way: length(way.term), default=Factors(Fraction(1), ((whole, 1),)))


def shortest(
    whole: Term, context: Context, definitions: Sequence[Definition] = (), deadline: float | None = None
) -> Term:
    """A term that should equal `whole`, with its probabilities worked out."""
    plain = recombined(worked_out(whole, context, deadline))
    return min([plain, *(way.term for way in factorings(whole, context, definitions, deadline))], key=length)

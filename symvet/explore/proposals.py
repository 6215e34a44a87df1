"""Factorisations of an expression that may hold under the assumptions, one for each choice of coordinates."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symvet.check.factors import factorisations
from symvet.document.events import Outcome, Probability
from symvet.document.formulas import Formula, Relation
from symvet.document.structure import Context
from symvet.document.terms import Apply, Definition, Term
from symvet.document.tree import walk
from symvet.document.unknowns import Site
from symvet.explore.inquiry import Inquiry
from symvet.results.evidence import Factor
from symvet.run import workers
from symvet.run.jobs import Job, Tabulated
from symvet.tidy.algebra.forms import QUICK, THOROUGH, factor
from symvet.tidy.algebra.problem import Elimination
from symvet.tidy.comparisons import (
    ONE,
    outside_definitions,
    replaced,
    with_cells_added,
    without_increasing_functions,
)
from symvet.tidy.parameters import Restated, restatements
from symvet.tidy.powers import recombined
from symvet.tidy.shortest import length, restated_lowering
from symvet.tidy.vocabulary import Lowering, lowering

_MOST_ORDERS = 6  # of the events, as coordinates for a joint distribution
_SHORT = 9  # symbols in a factor. For a longer one, more forms are tried
_LARGEST = 20_000  # parts of a factor, written out

_Choice = tuple[Term, Sequence[Site] | Restated | None, Elimination]


@dataclass(frozen=True)
class Proposal:
    """`subject` may be `constant` times the factors. `seen` has the signs of each at some points.

    Unless it `is_sampled`, those need not be points of the subject.
    """

    subject: Term
    constant: Fraction
    factors: tuple[Factor, ...]
    seen: tuple[tuple[int, ...], ...]
    costs: tuple[float, ...]
    is_sampled: bool = True

    @property
    def open_costs(self) -> list[float]:
        """Those of the factors that were seen to change sign."""
        return [cost for cost, signs in zip(self.costs, self.seen, strict=True) if len(set(signs)) > 1]

    @property
    def least_cost(self) -> float:
        return sum(self.open_costs)


def orders(parts: Sequence[Term | Formula], context: Context) -> Iterator[Sequence[Site] | None]:
    """Coordinates: with no network, P(a), P(b|a), ... for some orders of the events, and then the cells."""
    nodes = list(walk(*parts, *(assumption.formula for assumption in context.assumptions)))
    if context.network is None and context.is_regular:
        asked = [node.event for node in walk(*parts) if isinstance(node, Probability) and node.given is not None]
        events = (node for node in (*walk(*asked), *nodes) if isinstance(node, Outcome) and node.index is None)
        sites: list[Site] = list(dict.fromkeys((event.name, None) for event in events))
        yield from itertools.islice(itertools.permutations(sites), _MOST_ORDERS) if sites else ()
    yield None


@dataclass(frozen=True)
class Factoring:
    """No equation eliminates an unknown in `keep`. With None for `definitions`, no names are used."""

    inquiry: Inquiry
    expression: Term
    context: Context
    definitions: Sequence[Definition] | None
    keep: Sequence[Term]

    def rounds(self) -> Iterator[list[Proposal]]:
        """Lists of proposals, each with the shortest first. A round is worked out only if those before it failed."""
        assumed = walk(*(assumption.formula for assumption in self.context.assumptions))
        has_equations = any(isinstance(node, Relation) and node.operator == "=" for node in assumed)
        ways: tuple[Elimination, ...] = ("last", "first") if has_equations else ("last",)
        for subject in dict.fromkeys((without_increasing_functions(self.expression), self.expression)):
            plain: list[_Choice] = list(itertools.product([subject], orders([subject], self.context), ways))
            restated = self._restated(subject)
            others: list[_Choice] = [(subject, coordinates, "last") for coordinates in restated]
            if any(coordinates.has_powers for coordinates in restated):
                yield self._round(others)
                others = []
            found = self._round(plain + others)
            yield found
        yield list(self._of_the_checker())
        if has_equations and found:  # solving an equation may have divided by 0
            yield self._round([(self.expression, None, "none")])
        yield [Proposal(self.expression, Fraction(1), (Factor(self.expression, 1, ""),), ((),), (math.inf,))]

    def _restated(self, subject: Term) -> list[Restated]:
        if self.keep:
            return []
        return restatements(subject, self.context, self.definitions or (), self.inquiry.until())

    def _lowering(self, subject: Term, coordinates: Sequence[Site] | Restated | None) -> Lowering | None:
        until, coinage = self.inquiry.until(), self.inquiry.coinage
        if isinstance(coordinates, Restated):
            return restated_lowering(coordinates, self.definitions or (), until, names_divisors=True)
        parts = [subject, *self.keep]
        return lowering(parts, self.context, until, self.definitions, coordinates, coinage=coinage, keep=self.keep)

    def _round(self, choices: Sequence[_Choice]) -> list[Proposal]:
        def polished(item: tuple[_Choice, Proposal]) -> Proposal:
            choice, rough = item
            return (self._proposed(choice, THOROUGH) if max(rough.open_costs, default=0) > _SHORT else None) or rough

        distinct: dict[tuple[Factor, ...], tuple[_Choice, Proposal]] = {}
        with self.inquiry.sharing(0.6):
            for choice, proposal in zip(choices, self.inquiry.map("factoring", self._proposed, choices), strict=True):
                if proposal is not None:
                    distinct.setdefault(proposal.factors, (choice, proposal))
            rough = sorted(distinct.values(), key=lambda item: item[1].least_cost)
            found = [*self.inquiry.map("shortening", polished, rough[:2]), *(proposal for _, proposal in rough[2:])]
        return sorted(found, key=lambda proposal: proposal.least_cost)

    def _proposed(self, choice: _Choice, work: int = QUICK) -> Proposal | None:
        subject, coordinates, elimination = choice
        if (found := self._lowering(subject, coordinates)) is None:
            return None
        kept = frozenset(found.nodes[1:])
        cheap = {((at, 1),) for at in kept}  # so that coordinates which need no other unknown are preferred
        quantities = tuple(replace(q, cost=0.5) if q.powers in cheap else q for q in found.problem.quantities)
        problem = replace(found.problem, quantities=quantities, elimination=elimination)
        problem = replace(problem, kept=kept) if kept else problem
        answer = self.inquiry.call(factor, problem, found.nodes[0], work)
        if answer is None:
            return None
        terms = [self._tidied(found.term(form)) for form, _ in answer.product.powers]
        rest = [at for at, part in enumerate(terms) if part != ONE]
        factors = tuple(Factor(terms[at], answer.product.powers[at][1], "") for at in rest)
        seen, costs = tuple(answer.seen[at] for at in rest), tuple(answer.costs[at] for at in rest)
        is_sampled = not (isinstance(coordinates, Restated) and coordinates.has_powers)
        costs = costs if is_sampled else tuple(length(found.term) for found in factors)
        return Proposal(subject, answer.product.coefficient, factors, seen, costs, is_sampled)

    def _tidied(self, written: Term) -> Term:
        """The rules write log|t| for log t. The bars go again where t is positive."""
        logs = (node.arguments[0] for node in walk(written) if isinstance(node, Apply) and node.function == "log")
        barred = [node for node in logs if isinstance(node, Apply) and node.function == "abs"]
        plain = {
            node: node.arguments[0] for node in barred if self.inquiry.is_easy(node.arguments[0] > 0, self.context)
        }
        written = outside_definitions(written, lambda whole: replaced(whole, plain)) if plain else written
        return recombined(written if self.context.network else with_cells_added(written))

    def _of_the_checker(self) -> Iterator[Proposal]:
        """Its factors are in plain entries, but it reaches long chains, which it does not multiply out."""
        found = lowering([self.expression], self.context, self.inquiry.until())
        if found is None:
            return
        for message in workers.run(Job(found.lowered.obligation, (), subjects=found.nodes), self.inquiry.until()):
            if isinstance(message, Tabulated):
                (table,) = factorisations(message, {found.nodes[0]: self.expression}, found.lowered)
                if all(row.term.extent[1] <= _LARGEST for row in table.factors):
                    factors = tuple(Factor(self._tidied(row.term), row.power, "") for row in table.factors)
                    seen = tuple({">": (1,), "<": (-1,)}.get(row.sign, ()) for row in table.factors)
                    yield Proposal(self.expression, message.tables[0].constant, factors, seen, (1,) * len(factors))

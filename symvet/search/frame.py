"""One case of a search: what is known of nodes and polynomials, and what is still to be used."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from symvet.kernel.certificate import Identity, View
from symvet.kernel.expansion import Polynomial
from symvet.kernel.graph import ANY, FALSE, FORMULAS, NONZERO, TRUE, ZERO, operands
from symvet.kernel.signs import NEGATED, combine
from symvet.search.algebra import Algebra
from symvet.search.facts import Contradiction, Fact, discharge

Product: TypeAlias = tuple[tuple[int, int], ...]
"""Numbered polynomials and their powers, in order."""


class Unproved(Exception):
    """A side condition of an identity is not known."""


@dataclass(frozen=True, eq=False)
class Bound:
    """`gap` gives the sign of slope * x + offset, and `others` are its other variables."""

    slope: Polynomial
    offset: Polynomial
    gap: Fact
    others: frozenset[int]
    is_lower: bool

    @cached_property
    def is_unit_end(self) -> bool:
        """Whether this is x > 0 or x < 1, or the weak form of one."""
        return bool(self.offset == (0 if self.is_lower else -1))


def definite(signs: int) -> bool:
    return not signs & (signs - 1)


class Frame:
    """The state of one case.

    bounds    what a fact says of a variable in which it has a constant slope. All cases share these
    known     the best fact about each node
    facts     by polynomial: a fact about a node that expands to it. `mentions` lists them by variable
    derived   the same, for signs that follow from `facts`
    products  facts about products of several polynomials whose own signs are open
    pending   facts about terms that are not yet in that normal form
    waiting   those that hold a sign, abs, min or max on an unknown branch, or a denominator that may be zero
    clauses   disjunctions that are not yet settled
    reasons   for each node that the view rewrites, the fact that allows it
    absorbed  the signs of each term that have been put in normal form
    version   counts changes to `facts`. `touched` has its value by variable, and `failed` by polynomial
    """

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.ring = algebra.shared
        self.graph = algebra.graph
        self.budget = self.ring.budget
        self.level = 0
        self.views: dict[View, int] = {}
        self.bounds: dict[tuple[Fact, int], Bound] = {}
        self.known: dict[int, Fact] = {}
        self.facts: dict[int, Fact] = {}
        self.mentions: dict[int, tuple[int, ...]] = {}
        self.derived: dict[int, Fact] = {}
        self.products: dict[Product, Fact] = {}
        self.pending: list[Fact] = []
        self.waiting: list[Fact] = []
        self.clauses: list[Fact] = []
        self.reasons: dict[int, Fact] = {}
        self.absorbed: dict[int, int] = {}
        self.failed: dict[int, int] = {}
        self.touched: dict[int, int] = {}
        self.version = 0

    def copy(self) -> Frame:
        self.budget.spend(3 + len(self.known) // 200)
        other = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list) and name not in ("views", "bounds"):
                setattr(other, name, value.copy())
        return other

    def record(self, fact: Fact) -> Fact:
        """Keep `fact`, and return all that is now known of its node."""
        old = self.known.get(fact.node)
        if old is not None:
            if not old.signs & ~fact.signs:
                return old
            if fact.signs & ~old.signs:
                fact = Fact(fact.node, fact.signs & old.signs, (old, fact))
        if not fact.signs:
            raise Contradiction(fact)
        self.known[fact.node] = fact
        return fact

    def assume(self, fact: Fact) -> None:
        """Take up a hypothesis, a case or its opposite, and what it says of the parts of a formula."""
        node = self.graph.nodes[fact.node]
        old = self.known.get(fact.node)
        fact = self.record(fact)
        if node[0] not in FORMULAS:
            self.pending.append(fact)
        elif fact is old:
            return
        elif node[0] == "rel":
            self.assume(Fact(node[1], node[2] if fact.signs == TRUE else ANY & ~node[2], (fact,)))
        elif node[0] == "not":
            self.assume(Fact(node[1], NEGATED[fact.signs], (fact,)))
        elif (node[0] == "or") == (fact.signs == FALSE):
            for part in node[1:]:
                self.assume(Fact(part, fact.signs, (fact,)))
        else:
            self.clauses.append(fact)

    def structural(self, at: int, seen: dict[int, Fact] | None = None) -> Fact:
        """What the signs of sums, products and squares say of `at`, with no algebra."""
        seen = {} if seen is None else seen
        node = self.graph.nodes[at]
        parts = []
        for operand in operands(node):
            part = self.known.get(operand)
            if part is None or not definite(part.signs):
                part = seen.get(operand) or self.structural(operand, seen)
            parts.append(part)
        signs = combine(node, [part.signs for part in parts])
        fact = self.record(Fact(at, signs, parts)) if signs != ANY else self.known.get(at) or Fact(at, ANY)
        seen[at] = fact
        return fact

    def equate(self, left: int, right: Fact, algebra: Algebra | None = None, needs: Iterable[Fact] = ()) -> Fact:
        """The identity of `left` with the node of `right`, which gives `left` its signs. It is not recorded."""
        if left == right.node:
            return right
        algebra = algebra or self.algebra
        required = [right, *needs]
        reached = algebra.reached((left, right.node))
        self.budget.spend(2 + len(reached) // 10)
        for at in reached:
            node = self.graph.nodes[at]
            if at in algebra.rewrites:
                if algebra.rewrites[at] == self.algebra.rewrites.get(at):
                    required.append(self.reasons[at])
            elif node[0] == "div" and at not in algebra.atoms:
                required.append(self.nonzero(node[2]))
        view = self.views.setdefault(algebra.view, len(self.views))
        return Fact(left, right.signs, required, Identity(left, right.node, view))

    def nonzero(self, at: int) -> Fact:
        fact = self.known.get(at)
        if fact is None or fact.signs & ZERO:
            fact = self.structural(at)
        if fact.signs & ~NONZERO:
            raise Unproved
        return fact

    def named(self, at: int, fact: Fact) -> Fact:
        """`fact`, about some form of polynomial `at`, carried over to its plain form."""
        node = self.ring.node(at)
        old = self.known.get(node)
        return old if old and not old.signs & ~fact.signs else self.record(self.equate(node, fact))

    def learn(self, at: int, fact: Fact) -> None:
        """Keep `fact`, whose node expands to polynomial `at`."""
        if not fact.signs:
            raise Contradiction(fact)
        old = self.facts.get(at)
        if fact.signs == ANY or (old and not old.signs & ~fact.signs):
            return
        for other in (old, self.derived.pop(at, None)):
            if other and fact.signs & ~other.signs:
                self.named(at, other)
                fact = self.named(at, fact)
        if old:
            del self.facts[at]
        else:
            for variable in self.ring.degrees[at]:
                self.mentions[variable] = (*self.mentions.get(variable, ()), at)
        self.facts[at] = fact
        self.version += 1
        if fact.signs != NONZERO:
            self.touched.update(dict.fromkeys(self.ring.degrees[at], self.version))

    def derive(self, at: int, fact: Fact) -> None:
        """The same for a fact that follows from the others, and so need not be used as a bound or a constraint."""
        is_usable = fact.signs and definite(fact.signs) and at not in self.facts
        if not is_usable or self.derived.setdefault(at, fact).signs != fact.signs:
            self.learn(at, fact)

    def has_failed(self, at: int) -> bool:
        """Whether a plain search found no sign for polynomial `at`, with no news of its variables since."""
        version = self.failed.get(at)
        return version is not None and all(self.touched.get(v, 0) <= version for v in self.ring.degrees[at])

    def forget(self, at: int) -> Fact:
        for variable in self.ring.degrees[at]:
            self.mentions[variable] = tuple(other for other in self.mentions[variable] if other != at)
        return self.facts.pop(at)

    def exclude(self, node: int, signs: int, argue: Callable[[Frame], object]) -> Fact | None:
        """The fact that `node` has none of `signs`, if `argue` meets a contradiction in the case that it has."""
        case = self.copy()
        case.level += 1
        supposed = Fact(node, signs, level=case.level)
        try:
            case.assume(supposed)
            argue(case)
        except Contradiction as found:
            if found.fact.level < case.level:
                raise
            return discharge(self.graph, supposed, found.fact)
        return None

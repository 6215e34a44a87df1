"""Values that are known only under guards, such as those of limits and series.

A value is worked out once for each way in which the signs that it asks about can fall. Together the guards are enough
for it to exist, and may be more than it needs. So a claim must meet them, but an assumption does not assert them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count
from typing import TYPE_CHECKING, Literal, cast

from symvet.document.binding import substitute
from symvet.document.formulas import Formula, Logic, Operator, Relation, conjunction
from symvet.document.limits import as_unknown
from symvet.document.measures import finite
from symvet.document.terms import Bind, Opaque, Term, Var
from symvet.kernel.graph import ANY, NEGATIVE, NONZERO, POSITIVE, RELATIONS, TRUE, ZERO
from symvet.kernel.signs import NEGATED, PLUS
from symvet.lower.algebra import Signs
from symvet.lower.enclosures import enclosure
from symvet.lower.lowered import OutOfScope
from symvet.lower.scopes import Condition, Scope

if TYPE_CHECKING:
    from symvet.lower.translation import Terms

MOST_BRANCHES = 48
MOST_WORK = 12_000
"""Normal forms, over all the branches of one value."""
_OPERATORS = {signs: cast(Operator, operator) for operator, signs in RELATIONS.items()}


class Absent(Exception):
    """Under the guards so far there is no value, or none that is worth looking for."""


class Unknown(Exception):
    """No rule gives the value."""


class Branch:
    """One way for the signs to fall. `choices` settle its first questions, and `others` are the ways that it left."""

    def __init__(self, terms: Terms, likely: Signs, choices: tuple[int, ...], work: Iterator[int]) -> None:
        self.terms, self.algebra, self.graph = terms, terms.algebra, terms.graph
        self.likely, self.choices, self.work = likely, choices, work
        self.signs = Signs(self.algebra, self.algebra.signs)
        self.guards: dict[int, int] = {}
        self.needs: dict[int, Formula] = {}
        self.others: list[tuple[int, ...]] = []
        self._made: list[int] = []

    def normal(self, at: int) -> int:
        if next(self.work) > MOST_WORK:
            raise Unknown
        scale, powers = self.terms.ranges.polynomials.factored(at)
        return self.algebra.times(self.graph.const(scale), self.algebra.monomial(powers))

    def rational(self, at: int) -> Fraction | None:
        scale, powers = self.terms.ranges.polynomials.factored(at)
        return None if powers else scale

    def _among(self, at: int, options: tuple[int, ...]) -> int:
        """Which of these sets of signs holds that of a node. What the assumptions seem to rule out is not tried."""
        if self.signs(at) not in (NEGATIVE, POSITIVE) and (ends := enclosure(self.algebra, at)):
            self.signs.learn(at, POSITIVE if ends[0] > 0 else NEGATIVE if ends[1] < 0 else ANY)
        possible = [signs for signs in options if signs & self.signs(at)]
        if len(possible) == 1:
            return possible[0]
        tried = [signs for signs in possible if signs & self.signs(at) & self.likely(at)]
        if not tried:
            raise Absent
        if len(self._made) < len(self.choices):
            if (chosen := self.choices[len(self._made)]) not in tried:
                raise Unknown
        else:
            chosen = tried[0]
            self.others += [(*self._made, signs) for signs in tried[1:]]
        self._made.append(chosen)
        self.guards[at] = self.guards.get(at, ANY) & chosen
        self.signs.learn(at, chosen)
        return chosen

    def is_zero(self, at: int) -> bool:
        scale, powers = self.terms.ranges.polynomials.factored(at)
        return not scale or any(k > 0 and self._among(factor, (NONZERO, ZERO)) == ZERO for factor, k in powers)

    def sign(self, at: int) -> int:
        scale, powers = self.terms.ranges.polynomials.factored(at)
        found, doubtful = (scale > 0) - (scale < 0), []
        for factor, k in powers:
            if k % 2 == 0:
                found *= k < 0 or not self.is_zero(factor)
            elif (self.signs(factor) & self.likely(factor)).bit_count() == 1:
                found *= self._sign_of(factor)
            else:
                doubtful.append(factor)
        return found * self._sign_of(self.algebra.times(*doubtful)) if found and doubtful else found

    def _sign_of(self, at: int) -> int:
        return {POSITIVE: 1, NEGATIVE: -1, ZERO: 0}[self._among(at, (POSITIVE, NEGATIVE, ZERO))]

    def require(self, left: int, operator: Operator, right: int) -> None:
        """A guard that has no other branch."""
        scale, powers = self.terms.ranges.polynomials.factored(self.graph.sub(left, right))
        gap = self.algebra.times(self.graph.const(scale), self.algebra.monomial(powers))
        if not self.likely(gap) & RELATIONS[operator]:
            raise Absent
        if not self.algebra.signs.among(gap, RELATIONS[operator]) or self.algebra.signs.doubts(left, right):
            written = Relation(self.algebra.spelled(left), operator, self.algebra.spelled(right))
            self.needs.setdefault(self.terms.compared(left, operator, right), written)

    def value(self, body: Term, scope: Scope, **nodes: int) -> int:
        """The node for `body`, whose conditions become guards. Each name in `nodes` is a real that stands for one."""
        for name, at in nodes.items():
            scope.known[Var(name)] = at, []
        with self._conditions() as conditions:
            found = self.terms.value(body, scope)
        names = {Var(name): self.algebra.spelled(at) for name, at in nodes.items()}
        for need in conditions:
            if not self.signs(need.formula) & TRUE:
                raise Unknown
            written = need.scope.written(need.written, self.terms.case.spelled)
            if need.over:
                raise Unknown
            if self.algebra.signs(need.formula) != TRUE or self.algebra.signs.doubts(need.formula):
                self.needs.setdefault(need.formula, substitute(written, names))
        return found

    @contextmanager
    def _conditions(self) -> Iterator[list[Condition]]:
        mark, found = len(self.terms.conditions), list[Condition]()
        try:
            yield found
        finally:
            found += self.terms.conditions[mark:]
            del self.terms.conditions[mark:]


@dataclass
class Leaf:
    """`value` is right where each node in `guards` has one of those signs, and each of `needs` holds."""

    guards: dict[int, int]
    needs: dict[int, Formula]
    value: int

    def conditions(self, terms: Terms) -> dict[int, Formula]:
        graph, spelled, found = terms.graph, terms.algebra.spelled, dict[int, Formula]()
        for at, signs in self.guards.items():
            ends = graph.nodes[at][1:] if graph.nodes[at][0] == "sub" else (at, terms.algebra.zero)
            found[graph.node("rel", at, signs)] = Relation(spelled(ends[0]), _OPERATORS[signs], spelled(ends[1]))
        return found | self.needs


def guarded(terms: Terms, big: Bind, scope: Scope, rule: str, work: Callable[[Branch], int]) -> int:
    """The node for `big`, whose value `work` gives by `rule`. It raises `Unknown` if no branch tells."""
    algebra, found = terms.algebra, leaves(terms, work)
    if not found:
        raise OutOfScope(f"{big} does not converge")
    algebra.use(rule)
    ways = [leaf.conditions(terms) for leaf in found]
    if len(found) == 1:
        terms.conditions += (Condition(at, written, scope.top, kind="suffices") for at, written in ways[0].items())
        return found[0].value
    at = atom(terms, big, scope)
    facts = ((rule, fact(terms, leaf, at)) for leaf in found)
    algebra.facts[at] = list(dict.fromkeys((*algebra.facts.get(at, ()), *facts)))
    some = terms.graph.node("or", *(algebra.joined("and", way) for way in ways))
    written = Logic("or", tuple(conjunction(way.values()) for way in ways))
    terms.conditions.append(Condition(some, written, scope.top, kind="suffices"))
    return at


def fact(terms: Terms, leaf: Leaf, at: int) -> int:
    """That node `at` is the value of `leaf` under its guards."""
    algebra, graph, way = terms.algebra, terms.graph, leaf.conditions(terms)
    doubts = (graph.node("rel", divisor, NONZERO) for divisor in algebra.signs.doubts(at, leaf.value, *way))
    return algebra.provided((*way, *doubts), graph.compare(at, "=", leaf.value))


def atom(terms: Terms, big: Bind, scope: Scope) -> int:
    """`big` as an unknown function of the names in it."""
    return terms.value(as_unknown(big), scope)


def grant(terms: Terms, big: Bind, scope: Scope, kind: Literal["exists", "suffices"]) -> None:
    """Requires that `big` converge. Nothing shows that, so a claim is conditional on it."""
    piece = as_unknown(big)
    at = terms.value(Opaque(rf"[{piece.latex} \text{{ exists}}]", piece.arguments), scope)
    terms.conditions.append(Condition(terms.graph.node("rel", at, POSITIVE), finite(big), scope, kind=kind))


def leaves(terms: Terms, work: Callable[[Branch], int]) -> list[Leaf]:
    likely, pending, found, is_unknown = _likely(terms), [tuple[int, ...]()], [], False
    done = count()
    for _ in range(MOST_BRANCHES):
        branch = Branch(terms, likely, pending.pop(), done)
        try:
            found.append(Leaf(branch.guards, branch.needs, branch.normal(work(branch))))
        except Absent:
            pass
        except Unknown:
            is_unknown = True
        if not (pending := pending + branch.others):
            break
    if not found and (is_unknown or pending):
        raise Unknown
    return _merged(found)


def _merged(found: list[Leaf]) -> list[Leaf]:
    """Two that differ only in the sign of one node are one."""
    for one, other in combinations(found, 2):
        if (one.value, one.needs, one.guards.keys()) == (other.value, other.needs, other.guards.keys()):
            differing = [at for at, signs in one.guards.items() if other.guards[at] != signs]
            if len(differing) == 1:
                both = ((at, signs | other.guards[at]) for at, signs in one.guards.items())
                one.guards = {at: signs for at, signs in both if signs != ANY}
                return _merged([leaf for leaf in found if leaf is not other])
    return found


def _likely(terms: Terms) -> Signs:
    """The signs that the assumptions give outright. They only choose among branches, and need no trust."""
    algebra, nodes = terms.algebra, terms.graph.nodes
    likely = Signs(algebra, algebra.signs)
    for _, at, signs in (nodes[found] for found in terms.assumed * 2 if nodes[found][0] == "rel"):
        scale, powers = terms.ranges.polynomials.factored(at)
        if len(powers) == 1 and powers[0][1] % 2:
            likely.learn(powers[0][0], signs if scale > 0 else NEGATED[signs])
        if nodes[at][0] == "sub":
            _, left, right = nodes[at]
            likely.learn(left, PLUS[likely(right)][signs])
            likely.learn(right, PLUS[likely(left)][NEGATED[signs]])
    return likely

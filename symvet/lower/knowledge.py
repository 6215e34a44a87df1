"""What is known of a generic term: by the rules of signs from the premises, or by a side obligation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from symvet.document.events import Probability
from symvet.kernel.graph import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from symvet.kernel.obligation import Hypothesis
from symvet.kernel.signs import NEGATED, PLUS
from symvet.lower import rules
from symvet.lower.algebra import Aggregate, Member, Signs, multiplied_signs, summed_signs
from symvet.lower.assembly import assembled
from symvet.lower.instances import Instances
from symvet.lower.limits import MAX_COSTLY_FACTS, MAX_SIDE_PROOFS
from symvet.lower.lowered import Lowered
from symvet.lower.positions import Generic
from symvet.lower.statements import Premise
from symvet.lower.theory import Fact, Theories

_SHORT = 24  # nodes


class Knowledge:
    """`ground` has the hypotheses so far that need no range to have a member. `signs` knows what they say outright."""

    def __init__(
        self, theories: Theories, premises: Sequence[Premise], holds: Callable[[Lowered], bool] | None
    ) -> None:
        self.theories = theories
        self.ranges = theories.ranges
        self.algebra = theories.algebra
        self.graph = theories.algebra.graph
        self.holds = holds
        self.ground = [Hypothesis(p.name, p.formula, p.asserts) for p in premises if not p.indices]
        self.instances = Instances(self.ranges, [premise for premise in premises if premise.indices])
        self.signs = Signs(self.algebra, self.algebra.signs)
        self._sources: dict[int, set[str]] = {}
        self._around: dict[tuple[frozenset[Generic], tuple[int, ...]], list[Hypothesis]] = {}
        self._open: set[tuple[Generic, int]] = set()
        self._tried: dict[tuple[Generic, int], bool] = {}

    def learn(self, hypothesis: Hypothesis) -> None:
        """Note the signs that a hypothesis gives outright."""
        node, free = self.graph.nodes[hypothesis.formula], self.algebra.free

        def note(at: int, signs: int, *causes: int) -> None:
            if not self.signs.among(at, signs):
                self._sources.setdefault(at, set()).update((hypothesis.name,), self._reasons(*causes))
                self.signs.learn(at, signs)

        if node[0] != "rel":
            return
        _, at, signs = node
        note(at, signs)
        if self.graph.nodes[at][0] == "sub":
            _, left, right = self.graph.nodes[at]
            note(self.graph.sub(right, left), NEGATED[signs])
            for side, other, gap in ((left, right, signs), (right, left, NEGATED[signs])):
                if all(map(self.ranges.is_inhabited, free(at) - free(side))):
                    note(side, PLUS[self.signs(other)][gap], other)
                    if self.graph.nodes[side][0] == self.graph.nodes[other][0] == "var":
                        one, room = self.algebra.one, self.graph.sub(self.algebra.one, other)
                        below = PLUS[self.signs(room)][NEGATED[gap]]
                        note(self.graph.sub(one, side), below, room)
                        note(self.graph.sub(side, one), NEGATED[below], room)

    def _reasons(self, *roots: int) -> set[str]:
        return {name for at in self.algebra.reach(roots) for name in self._sources.get(at, ())} - self.algebra.lemmas

    def rely(self, *roots: int) -> None:
        """A fact rests on the signs that were learnt for these nodes, or under them."""
        self.algebra.relied_on |= self._reasons(*roots)

    def around(self, index: Generic, *terms: int) -> list[Hypothesis]:
        """The instances of the premises that bear on terms at a generic element."""
        granted = index.inside.union((index,), *map(self.algebra.free, terms))
        if (granted, terms) not in self._around:
            self._around[granted, terms] = self.instances.at(terms, granted)
            for hypothesis in self._around[granted, terms]:
                self.learn(hypothesis)
        return self._around[granted, terms]

    def atom_signs(self, atom: Aggregate) -> int:
        signs = self.term_signs(atom.index, atom.body)
        is_inhabited = self.ranges.is_inhabited(atom.index)
        if signs == ANY and atom.operation == "product" and self._is_mixture(atom.body):
            signs = POSITIVE if self.proves(atom.index, self.graph.node("rel", atom.body, POSITIVE)) else ANY
        return summed_signs(signs, is_inhabited) if atom.operation == "sum" else multiplied_signs(signs)

    def _is_mixture(self, term: int) -> bool:
        """Whether `term` is short and in positive unknowns, so that only a weight such as 1 - q hides its sign."""
        inside = self.algebra.reach((term,))
        variables = (at for at in inside if self.graph.nodes[at][0] == "var")
        return len(inside) <= _SHORT and all(self.signs.among(at, NONNEGATIVE) for at in variables)

    def learn_below_one(self, index: Generic, term: int) -> None:
        """A mixture of table entries is a probability, which the rules of signs do not show."""
        algebra, room = self.algebra, self.graph.sub(self.algebra.one, term)
        entries = (algebra.terms[at] for at in algebra.reach((term,)) if self.graph.nodes[at][0] == "var")
        if self.graph.nodes[term][0] == "add" and all(isinstance(entry, Probability) for entry in entries):
            signs = POSITIVE if algebra.signs.among(term, POSITIVE) else NONNEGATIVE
            if self._is_mixture(term) and self.proves(index, self.graph.node("rel", room, signs)):
                self.signs.learn(room, signs)

    def term_signs(self, index: Generic, term: int) -> int:
        """The signs that `term` can have over the range of `index`."""
        algebra, nodes = self.algebra, self.graph.nodes
        instances = self.around(index, term)
        for at in sorted(algebra.reach((term,))):
            if isinstance(record := algebra.records.get(at), Aggregate) and algebra.free(at):
                self.signs.learn(at, self.atom_signs(record))
        self._learn_inner_sums(index, term)
        signs = self.signs(term)
        if signs == ANY and not self.signs.doubts(term):
            scale, powers = self.ranges.polynomials.factored(term)
            signs = self.signs(algebra.times(self.graph.const(scale), algebra.monomial(powers)))
        if signs != ANY:
            if signs != algebra.signs(term):
                self.rely(term)
            return signs
        unsigned = [factor for factor in algebra.factors(term) if self.signs(factor) & NONZERO == NONZERO]
        variables = {at for at in algebra.reach(unsigned) if nodes[at][0] == "var"}
        telling = [h.formula for h in instances if nodes[h.formula][0] != "rel" or not self._is_bound(h.formula)]
        telling = [formula for formula in telling if not self._only_defines(formula, term, instances)]
        if variables and variables <= set(algebra.reach(telling)):
            for weak, strict in ((NONNEGATIVE, POSITIVE), (NONPOSITIVE, NEGATIVE)):
                if self.proves(index, self.graph.node("rel", term, weak)):
                    return strict if self.proves(index, self.graph.node("rel", term, strict)) else weak
        return ANY

    def _learn_inner_sums(self, outer: Generic, term: int) -> None:
        """A sum within `term` has the sign of its terms as they were written, which multiplying out may have hidden."""
        algebra, inside = self.algebra, set(self.algebra.reach((term,)))
        for (index, body), at in list(self.ranges.written.items()):
            if (
                at not in inside
                or at in algebra.records
                or outer not in algebra.free(at)
                or (index, body) in self._open
            ):
                continue
            if algebra.free(at) >= (algebra.free(body) | index.inside) - {index}:
                self._open.add((index, body))
                signs = self.term_signs(index, body)
                if not self.signs.doubts(body):
                    self.signs.learn(at, summed_signs(signs, self.ranges.is_inhabited(index)))

    def _only_defines(self, formula: int, term: int, instances: Sequence[Hypothesis]) -> bool:
        """Whether `formula` gives the value of an unknown of which nothing else here speaks."""
        nodes = self.graph.nodes
        if nodes[formula][::2] != ("rel", ZERO) or nodes[nodes[formula][1]][0] != "sub":
            return False
        _, left, right = nodes[nodes[formula][1]]
        others = (term, right, *(h.formula for h in instances if h.formula != formula))
        return isinstance(self.algebra.records.get(left), Member) and left not in self.algebra.reach(others)

    def _is_bound(self, relation: int) -> bool:
        """Whether a relation only compares a variable with 0 or 1."""
        at = self.graph.nodes[relation][1]
        node = self.graph.nodes[at]
        sides = {*node[1:]} - {self.algebra.zero, self.algebra.one} if node[0] == "sub" else {at}
        return len(sides) == 1 and self.graph.nodes[sides.pop()][0] == "var"

    def proves(self, index: Generic, goal: int, lemmas: Iterable[Fact] | None = None) -> bool:
        """Whether `goal` is defined and true over the range of `index`. `lemmas` replace the theories' facts."""
        algebra = self.algebra
        if (index, goal) not in self._tried:
            if self.holds is None or len(self._tried) >= MAX_SIDE_PROOFS:
                return False
            hypotheses = [*self.ground, *self.around(index, goal)]
            if not self.ranges.is_inhabited(index) and index in algebra.free(goal):
                is_number = algebra.variables.get(("symbol", index)) in algebra.reach((goal,))
                room = algebra.position(index.last - (index.at if is_number else index.first))
                hypotheses.append(Hypothesis(rules.SIZE, self.graph.node("rel", room, NONNEGATIVE)))
            if lemmas is None:
                lemmas = list(self.theories.facts(goal))
                cheap = [fact for fact in lemmas if fact[0] not in algebra.costly]
                lemmas = lemmas if len(lemmas) - len(cheap) <= MAX_COSTLY_FACTS else cheap
            hypotheses += [Hypothesis(name, formula, False) for name, formula in lemmas]
            side = assembled(algebra, hypotheses, goal)
            self._tried[index, goal] = self.holds(side)
            for rule in side.rules if self._tried[index, goal] else ():
                algebra.use(rule)
        return self._tried[index, goal]

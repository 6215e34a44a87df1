"""What holds of sums, products and whole powers at every size.

Each bound on a sum or product is the same bound on its generic term, added up or multiplied over the range.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from symvet.kernel.graph import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, ZERO
from symvet.lower import rules
from symvet.lower.algebra import Aggregate, Applied, summed_signs
from symvet.lower.knowledge import Knowledge
from symvet.lower.limits import MAX_PAIRS
from symvet.lower.lowered import OutOfScope
from symvet.lower.positions import Affine, Generic, coefficient, generics
from symvet.lower.theory import Fact
from symvet.theories.logs import lemmas as logs
from symvet.theories.sums.gathering import Gathering


class Bounds:
    """Facts about the sums and products among the nodes that are `present`."""

    def __init__(self, knowledge: Knowledge, present: set[int], goal: int) -> None:
        self.knowledge = knowledge
        self.ranges = knowledge.ranges
        self.algebra = knowledge.algebra
        self.graph = knowledge.graph
        self.present = present
        self.goal = goal
        records = ((at, self.algebra.records.get(at)) for at in sorted(present))
        self.atoms = {at: record for at, record in records if isinstance(record, Aggregate)}
        self.sums = {at: atom for at, atom in self.atoms.items() if atom.operation == "sum"}
        self.products = {at: atom for at, atom in self.atoms.items() if atom.operation == "product"}
        self.written = [
            (index, body, at)
            for (index, body), at in self.ranges.written.items()
            if at in present and self._is_usable(*self.algebra.free(body) - {index}, *index.inside)
        ]

    def _is_usable(self, *indices: Generic) -> bool:
        return all(map(self.ranges.is_inhabited, indices))

    def facts(self) -> Iterator[Fact]:
        """Each fact is a hypothesis of the side proofs after it, so the hardest of those come first."""
        wanted = dict.fromkeys(self._inequalities(self.goal, True))
        for (index, body), at in list(self.ranges.written_products.items()) if wanted else ():
            if at in self.present and self._is_usable(*self.algebra.free(body) - {index}, *index.inside):
                yield from self._against_one(index, body, at)
        for at, atom in self.atoms.items():
            if atom.operation == "sum":
                yield from self._summed(rules.TERMWISE, atom.index, at, self._signs(atom.index, atom.body))
                yield from self._members(at, atom)
                yield from self._geometric(at, atom)
            elif atom.index in self.algebra.free(atom.body):
                yield from self._product(at, atom)
            else:
                yield from self._power(at, atom)
        yield from self._rejoined()
        yield from self._exponentials()
        pairs = (p for p in itertools.combinations(self.products.items(), 2) if p[0][1].index is p[1][1].index)
        for (at, atom), (other, theirs) in itertools.islice(pairs, MAX_PAIRS):
            yield from self._ordered(atom.index, at, atom.body, other, theirs.body)
            yield from self._telescoped(at, atom, other, theirs)
            yield from self._telescoped(other, theirs, at, atom)
        for index, body, at in self.written:
            if at not in self.atoms:
                signs = self._signs(index, body)
                if not self.knowledge.signs.doubts(body):
                    yield from self._summed(rules.TERMWISE, index, at, signs)
        yield from self._added_up()
        if wanted and self.sums:
            yield from (entropies := list(self._entropies()))
            for difference, signs in () if entropies else wanted:
                if (difference, ANY ^ signs) not in wanted:
                    yield from self._pointwise(difference, signs)
                    yield from self._gathered(difference, signs)

        node = self.graph.nodes[self.goal]
        if node[0] == "rel" and node[2] == ZERO and self._may_hide_laws(node[1]):
            yield from self._pointwise(node[1], ZERO)
        if node[0] == "rel" and node[2] == ZERO and self.sums and self._has_nested_equations():
            yield from self._gathered(node[1], ZERO)

    def _has_nested_equations(self) -> bool:
        """Whether an equation is assumed at two indices, or at one and of a sum."""
        equations = (p for p in self.knowledge.instances.premises if self.graph.nodes[p.formula][::2] == ("rel", ZERO))
        return any(
            len(premise.indices) > 1
            or any(isinstance(self.algebra.records.get(at), Aggregate) for at in self.algebra.reach((premise.formula,)))
            for premise in equations
        )

    def _gathered(self, difference: int, signs: int) -> Iterator[Fact]:
        if not self.knowledge.signs.among(difference, signs):
            for index, total, found in Gathering(self.knowledge).sums(difference, signs):
                yield from self._summed(rules.TERMWISE, index, total, found)

    def _may_hide_laws(self, difference: int) -> bool:
        """Whether sums that do not cancel as they stand have terms whose laws need a side proof, as |x| = x does."""
        algebra = self.algebra
        bodies = (self.sums[at].body for at in algebra.reach((difference,)) if at in self.sums)
        for at in algebra.reach(bodies):
            record = algebra.records.get(at)
            if self.graph.nodes[at][0] == "abs" or (
                isinstance(record, Applied)
                and record.function not in ("log", "exp")
                and isinstance(record.function, str)
            ):
                return bool(self.ranges.polynomials.factored(difference)[0])
        return False

    def _signs(self, index: Generic, term: int) -> int:
        return self.knowledge.term_signs(index, term)

    def _summed(self, name: str, index: Generic, total: int, signs: int) -> Iterator[Fact]:
        """`total` is a sum of terms that have `signs`."""
        always = summed_signs(signs, self.ranges.is_inhabited(index))
        if not self.knowledge.signs.among(total, always):
            yield name, self.graph.node("rel", total, always)
        if signs in (NEGATIVE, POSITIVE) and always != signs and self.algebra.exact(total) is None:
            yield name, self.algebra.provided([self._has_member(index)], self.graph.node("rel", total, signs))

    def _has_member(self, index: Generic) -> int:
        return self.graph.node("rel", self.algebra.position(index.length), POSITIVE)

    def _rejoined(self) -> Iterator[Fact]:
        """A range that ends just before a generic element, the element, and the range after it make one range."""
        algebra, ranges = self.algebra, self.ranges
        for element in sorted(algebra.free(self.goal), key=lambda index: index.number):
            before = [atom for atom in self.atoms.values() if atom.index.last == element.at - 1]
            ends = dict.fromkeys(atom.index.last for atom in self.atoms.values() if atom.index.first == element.at + 1)
            for atom, last in itertools.product(before, ends) if ranges.is_inhabited(element) else ():
                operation, index, body = atom.operation, atom.index, atom.body
                if not algebra.signs.doubts(body) and element not in generics(index.first, last):
                    pieces = (index.first, index.last), (element.at, element.at), (element.at + 1, last)
                    parts = [ranges.across(operation, index, body, low, high, {}) for low, high in pieces]
                    joined = algebra.plus(*parts) if operation == "sum" else algebra.times(*parts)
                    whole = ranges.across(operation, index, body, index.first, last, {})
                    yield rules.SPLITTING, self.graph.compare(whole, "=", joined)

    # Sums

    def _members(self, at: int, atom: Aggregate) -> Iterator[Fact]:
        """A sum of terms that are not negative is at least each of them."""
        for other in sorted(self.algebra.free(self.goal), key=lambda index: index.number):
            is_member = self.algebra.case.within(other.at, atom.index.first, atom.index.last)
            if is_member and self.knowledge.signs.among(atom.body, NONNEGATIVE):
                member = self.ranges.substituted(atom.body, {atom.index: other.at})
                if not self.knowledge.signs.doubts(atom.body):
                    yield rules.TERMWISE, self.graph.compare(at, ">=", member)

    def _geometric(self, at: int, atom: Aggregate) -> Iterator[Fact]:
        """(1 - r)(1 + r + ... + r^(n - 1)) = 1 - r^n."""
        algebra, graph, index = self.algebra, self.graph, atom.index
        scale, powers = self.ranges.polynomials.factored(atom.body)
        ratio = []
        for factor, exponent in powers:
            power = algebra.records.get(factor)
            if not isinstance(power, Aggregate) or power.operation != "product" or algebra.free(power.body):
                return
            if power.index.length != index.at - index.first:
                return
            if exponent < 0 and not algebra.signs.among(power.body, NONZERO):
                return
            ratio.append((power.body, exponent))
        base = algebra.monomial(ratio)
        if scale == 1 and isinstance(index.length, Affine) and not algebra.signs.doubts(base):
            left = graph.mul(graph.sub(algebra.one, base), at)
            yield rules.POWERS, graph.compare(left, "=", graph.sub(algebra.one, self.ranges.power(base, index.length)))

    def _added_up(self) -> Iterator[Fact]:
        """The assumed equations and inequalities at each index, summed."""
        algebra, nodes = self.algebra, self.graph.nodes
        for index in dict.fromkeys(atom.index for atom in self.sums.values()):
            bodies = [atom.body for atom in self.sums.values() if atom.index is index]
            for instance in self.knowledge.around(index, *bodies):
                node = nodes[instance.formula]
                free = algebra.free(instance.formula)
                if node[0] != "rel" or index not in free or not self._is_usable(*free - {index}):
                    continue
                total = self.ranges.closed("sum", index, node[1])
                if not self.sums.keys().isdisjoint(algebra.reach((total,))):
                    algebra.use(rules.TERMWISE)
                    yield from self._summed(instance.name, index, total, node[2])

    def _entropies(self) -> Iterator[Fact]:
        """For a sum with x log x in it: x log(x/y) >= x - y, where y is uniform or has its log there too."""
        algebra, done = self.algebra, set()
        for index, body, _ in self.written:
            weighted: dict[int, list[int]] = {}
            for monomial in self.ranges.monomials(index, body):
                for (weight, power), (at, other) in itertools.permutations(monomial, 2) if len(monomial) == 2 else ():
                    record = algebra.records.get(at)
                    if power == other == 1 and isinstance(record, Applied) and record.function == "log":
                        weighted.setdefault(weight, []).extend(record.arguments)
            for x, arguments in weighted.items():
                if x not in arguments:
                    continue
                length, total = algebra.position(index.length), self.ranges.closed("sum", index, x)
                rivals = [(y, algebra.one) for y in arguments if y != x] or [(algebra.one, length)]
                if algebra.variables.get(("log", total)) in self.present:
                    rivals.append((total, length))
                for rival in rivals:
                    if (index, x, rival) not in done:
                        done.add((index, x, rival))
                        yield from self._gibbs(index, x, *rival)

    def _gibbs(self, index: Generic, x: int, y: int, count: int) -> Iterator[Fact]:
        """With s = count x: s log(s/y) >= s - y at each index, and so the sum of x log(s/y) - x + y/count >= 0."""
        algebra, graph, laws = self.algebra, self.graph, self.knowledge.theories.of(logs.Lemmas)
        s = algebra.times(count, x)
        log_s, log_y = laws.log_of_size(s), laws.log_of_size(y)
        ratio = algebra.minus(log_s, log_y)
        lemmas = list(laws.tangents(s, log_s, y, log_y, s, y))[1:]
        if self.knowledge.proves(index, graph.compare(algebra.minus(s, y), "<=", algebra.times(s, ratio)), lemmas):
            total = self.ranges.closed("sum", index, graph.sub(graph.mul(x, ratio), x))
            rest = self.ranges.closed("sum", index, y) if count == algebra.one else y
            guards = [] if self.ranges.is_inhabited(index) else [self._has_member(index)]
            yield rules.ENTROPY, algebra.provided(guards, graph.node("rel", graph.add(total, rest), NONNEGATIVE))

    def _inequalities(self, formula: int, wanted: bool) -> Iterator[tuple[int, int]]:
        """The differences in a goal, each with the signs that would help to show it."""
        node = self.graph.nodes[formula]
        if node[0] != "rel":
            for part in node[1:]:
                yield from self._inequalities(part, wanted != (node[0] == "not"))
        elif (signs := node[2] if wanted else ANY ^ node[2]) not in (ZERO, NONZERO):
            yield node[1], signs

    def _pointwise(self, difference: int, signs: int) -> Iterator[Fact]:
        """A difference that is linear in sums over one range is itself such a sum."""
        algebra, graph = self.algebra, self.graph
        if self.knowledge.signs.among(difference, signs):
            return
        try:
            parts = self.ranges.polynomials.linear(difference, self._has_sums)
        except OutOfScope:
            return
        rest = parts.pop((), algebra.zero)
        scales = {monomial[0][0]: scale for monomial, scale in parts.items() if monomial == ((monomial[0][0], 1),)}
        if len(scales) < len(parts) or not scales.keys() <= self.sums.keys():
            return
        indices = dict.fromkeys(self.sums[at].index for at in scales)
        if signs != ZERO and any(
            isinstance(record := algebra.records.get(at), Applied) and isinstance(record.function, str)
            for at in algebra.reach((rest, *scales.values()))
        ):
            return
        for index in indices:
            if index in algebra.free(difference):
                continue
            ours = {at: scale for at, scale in scales.items() if self.sums[at].index is index}
            length = algebra.position(index.length)
            constant, powers = self.ranges.polynomials.factored(graph.div(rest, length))
            share = algebra.times(graph.const(constant), algebra.monomial(powers))
            if len(indices) > 1 or not self._is_alike(rest, ours):
                share = algebra.zero
            term = algebra.plus(*(algebra.times(scale, self.sums[at].body) for at, scale in ours.items()), share)
            total = algebra.plus(
                *(algebra.times(scale, at) for at, scale in ours.items()), algebra.times(length, share)
            )
            for tried in dict.fromkeys((signs, signs | ZERO)):
                if self.knowledge.proves(index, graph.node("rel", term, tried)):
                    yield from self._summed(rules.TERMWISE, index, total, tried)
                    break

    def _has_sums(self, root: int) -> bool:
        return not self.sums.keys().isdisjoint(self.algebra.reach((root,)))

    def _is_alike(self, rest: int, sums: dict[int, int]) -> bool:
        """Whether `rest` can be shared out among the terms: it has no member that was split off from them."""
        axes = {axis for at in sums for axis, _ in self.ranges.coordinates(self.sums[at].body)}
        return all(axis not in axes for axis, _ in self.ranges.coordinates(rest))

    # Products

    def _product(self, at: int, atom: Aggregate) -> Iterator[Fact]:
        signs = self.knowledge.atom_signs(atom)
        if not self.knowledge.signs.among(at, signs):
            yield rules.TERMWISE, self.graph.node("rel", at, signs)
        if any(self._inequalities(self.goal, True)):
            self.knowledge.learn_below_one(atom.index, atom.body)
        yield from self._ordered(atom.index, self.algebra.one, self.algebra.one, at, atom.body)

    def _telescoped(self, at: int, atom: Aggregate, other: int, theirs: Aggregate) -> Iterator[Fact]:
        """t(a) (t(a + 1) ... t(b + 1)) = (t(a) ... t(b)) t(b + 1), where t has the index in an exponent."""
        algebra, ranges, index = self.algebra, self.ranges, atom.index
        inner = self._atoms_in(atom.body).values()
        slopes = {coefficient(power.index.length, index) for power in inner} - {0}
        if not slopes or min(slopes) < 0 or any(algebra.free(power.body) for power in inner):
            return
        if ranges.coordinates(atom.body) or not ranges.is_inhabited(index):
            return
        following = ranges.substituted(atom.body, {index: index.at + 1})
        if (
            algebra.signs.doubts(atom.body, theirs.body)
            or ranges.polynomials.factored(self.graph.sub(following, theirs.body))[0]
        ):
            return
        first, last = (
            ranges.substituted(atom.body, {index: index.first}),
            ranges.substituted(theirs.body, {index: index.last}),
        )
        yield rules.SPLITTING, self.graph.compare(algebra.times(first, other), "=", algebra.times(at, last))

    def _atoms_in(self, term: int) -> dict[int, Aggregate]:
        records = ((at, self.algebra.records.get(at)) for at in sorted(self.algebra.reach((term,))))
        return {at: record for at, record in records if isinstance(record, Aggregate)}

    def _against_one(self, index: Generic, body: int, total: int) -> Iterator[Fact]:
        """A product of positive terms is on the side of 1 that they all are. Two factors are compared as a pair."""
        algebra, graph = self.algebra, self.graph
        if sum(index in algebra.free(at) for at, _ in self.ranges.polynomials.factored(body)[1]) <= 2:
            return
        lemmas: list[Fact] = []
        for at, power in self._atoms_in(body).items():
            if power.operation == "product" and not algebra.free(power.body):
                lemmas += [(rules.TERMWISE, graph.node("rel", at, self.knowledge.atom_signs(power)))]
                lemmas += self._power(at, power)
        if not self.knowledge.proves(index, graph.node("rel", body, POSITIVE), lemmas):
            return
        for signs in (NEGATIVE, POSITIVE, NONPOSITIVE, NONNEGATIVE):
            if self.knowledge.proves(index, graph.node("rel", graph.sub(body, algebra.one), signs), lemmas):
                yield from self._summed(rules.TERMWISE, index, graph.sub(total, algebra.one), signs)
                return

    def _exponentials(self) -> Iterator[Fact]:
        """Beside exponentials, a power of a positive number or a product of exponentials is exp of a sum of logs."""
        algebra, graph, laws = self.algebra, self.graph, self.knowledge.theories.of(logs.Lemmas)
        if not any(map(laws.is_exponential, (*self.present, *(atom.body for atom in self.products.values())))):
            return
        for at, atom in self.products.items():
            is_power = atom.index not in algebra.free(atom.body)
            if laws.is_exponential(atom.body) or (is_power and not algebra.signs.doubts(atom.body)):
                total = laws.log_of_size(at)
                guards = [graph.node("rel", d, NONZERO) for d in algebra.signs.doubts(total)]
                guards += [] if algebra.signs.among(atom.body, POSITIVE) else [graph.node("rel", atom.body, POSITIVE)]
                yield logs.EXP_LAWS, algebra.provided(guards, graph.compare(at, "=", laws.exp(total)))

    def _ordered(self, index: Generic, left: int, p: int, right: int, q: int) -> Iterator[Fact]:
        """If each p >= q >= 0, so are their products. If each p > q >= 0 and there are any, so are their products."""
        algebra, graph = self.algebra, self.graph
        if index not in algebra.free(p) | algebra.free(q):
            for (big, a), (small, b) in itertools.permutations(((left, p), (right, q))):
                guards = [graph.node("rel", b, NONNEGATIVE), graph.compare(a, ">=", b)]
                yield from self._guarded(guards, graph.compare(big, ">=", small))
                guards = [guards[0], graph.compare(a, ">", b), self._has_member(index)]
                yield from self._guarded(guards, graph.compare(big, ">", small))
            return
        signs = self._signs(index, graph.sub(p, q))
        if signs & NONZERO != NONZERO and not self._signs(index, q if signs & POSITIVE else p) & NEGATIVE:
            yield from self._summed(rules.TERMWISE, index, graph.sub(left, right), signs)

    def _power(self, at: int, atom: Aggregate) -> Iterator[Fact]:
        algebra, graph, base, one = self.algebra, self.graph, atom.body, self.algebra.one
        for signs in (POSITIVE, NONNEGATIVE, NONZERO):
            if not self.knowledge.signs.among(at, signs):
                yield from self._guarded([graph.node("rel", base, signs)], graph.node("rel", at, signs))
        if base == graph.const(-1):
            yield rules.POWERS, graph.compare(graph.pow(at, 2), "=", one)
        length = algebra.position(atom.index.length)
        bernoulli = graph.compare(at, ">=", graph.add(one, graph.mul(length, graph.sub(base, one))))
        yield from self._guarded([graph.node("rel", base, NONNEGATIVE)], bernoulli)
        yield from self._ordered(atom.index, one, one, at, base)
        yield from self._guarded([graph.node("rel", length, NONPOSITIVE)], graph.compare(at, "=", one))
        vanishes = [graph.node("rel", base, ZERO), self._has_member(atom.index)]
        yield from self._guarded(vanishes, graph.node("rel", at, ZERO))

    def _guarded(self, guards: list[int], formula: int) -> Iterator[Fact]:
        """A fact about powers, without the guards that are known, unless one is known to fail."""
        truths = {guard: self._truth(guard) for guard in guards}
        if NEGATIVE not in truths.values():
            self.knowledge.rely(*(guard for guard, truth in truths.items() if truth == POSITIVE))
            yield rules.POWERS, self.algebra.provided([g for g, truth in truths.items() if truth != POSITIVE], formula)

    def _truth(self, relation: int) -> int:
        _, at, signs = self.graph.nodes[relation]
        value = self.algebra.exact(at)
        if isinstance(value, int):
            relation = self.graph.node("rel", self.graph.const(value), signs)
        return self.knowledge.signs(relation)

"""Logs and exponentials as atoms, and facts about them: log is increasing, and log t <= t - 1 with equality only at 1.

A log is a sum of atoms log|f|, one for each irreducible factor or prime f of its argument, so the laws of logs need
no side conditions. An exponential is a product of atoms, one for each monomial of its argument.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import assert_never

from symvet.document.formulas import Operator
from symvet.document.terms import Apply, Term
from symvet.kernel.graph import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.polynomials import Monomial, primes
from symvet.lower.positions import Affine
from symvet.lower.theory import Fact, Theories, Theory
from symvet.theories.logs import propose
from symvet.theories.logs.sides import Sides
from symvet.theories.roots import lemmas as roots
from symvet.theories.symbols import MAX_DEGREE

LOG_LAWS = "laws of logs"
LOG_BOUND = "log t <= t - 1"
LOG_MONOTONE = "log is increasing"
EXP_LAWS = "laws of exp"
BOTH_SIDES = "logs of both sides"

SMALL = 16
"""exp(t p/q) is a power of a root of exp(t) if p and q are no larger."""


class Lemmas(Theory):
    """`logs` maps a node t to a node that is log t wherever t is positive and its denominators are not zero."""

    RULES = (LOG_LAWS, LOG_BOUND, LOG_MONOTONE, EXP_LAWS, BOTH_SIDES)
    COSTLY = (LOG_BOUND, LOG_MONOTONE)

    def __init__(self, theories: Theories) -> None:
        super().__init__(theories)
        self.logs: dict[int, int] = {}
        self._maybe_of_zero: set[int] = set()

    def domain(self, function: str, *arguments: Term) -> Operator | None:
        return ">" if function == "log" else None

    def applied(self, function: str, *arguments: int) -> int:
        return {"log": self.log, "exp": self.exp}[function](*arguments)

    # Logs

    def log(self, argument: int) -> int:
        self.algebra.use(LOG_LAWS)
        value = self.logs[argument] = self.log_of_size(argument)
        return value

    def log_of_size(self, argument: int) -> int:
        """log|t|, where t is defined and not zero."""
        algebra = self.algebra
        scale, powers = self.ranges.polynomials.factored(argument)
        parts = [(self._log_atom(self.graph.const(prime)), k) for prime, k in primes(scale or Fraction(1))]
        parts += [(self._log_of_factor(at), k) for at, k in powers]

        def side(sign: int) -> int:
            return algebra.plus(*(algebra.times(self.graph.const(k * sign), at) for at, k in parts if k * sign > 0))

        return algebra.minus(side(1), side(-1))

    def _log_of_factor(self, factor: int) -> int:
        algebra, node = self.algebra, self.graph.nodes[factor]
        match algebra.records.get(factor):
            case Applied("exp", (argument,)):
                return argument
            case Applied("root", (argument, degree)):
                return self.graph.div(self.log_of_size(argument), degree)
            case Aggregate("product", index, body) if self.is_exponential(body) or not algebra.signs.doubts(body):
                each = self.log_of_size(body)
                self._maybe_of_zero.update(algebra.reach((each,)))
                if index not in algebra.free(body):
                    return algebra.times(algebra.position(index.length), each)
                if self.ranges.is_inhabited(index) or not algebra.signs.doubts(each):
                    return self.ranges.closed("sum", index, each)
        return self.log_of_size(node[1]) if node[0] == "abs" else self._log_atom(factor)

    def is_exponential(self, at: int) -> bool:
        """Whether a node is an exponential or a root of one. Its log is then exact at every point."""
        match self.algebra.records.get(at):
            case Applied("root", (argument, _)):
                return self.is_exponential(argument)
            case Applied("exp"):
                return True
        return False

    def _log_atom(self, factor: int) -> int:
        def meaning(inner: Term) -> Term:
            return Apply("log", (inner if self.algebra.signs.among(factor, NONNEGATIVE) else Apply("abs", (inner,)),))

        return self.atom(Applied("log", (factor,), self._log_again), meaning=meaning)

    def _log_again(self, factor: int) -> int:
        """log|t| after a substitution. It is split only where that leaves it 0 at t = 0."""
        signs = self.algebra.signs
        scale, powers = self.ranges.polynomials.factored(factor)
        if signs.doubts(factor):
            return self._log_atom(factor)
        if signs.among(factor, NONZERO) or not powers:
            return self.log_of_size(factor)
        return self._log_atom(powers[0][0] if abs(scale) == len(powers) == powers[0][1] == 1 else factor)

    # Exponentials

    def exp(self, argument: int) -> int:
        self.algebra.use(EXP_LAWS)
        terms = self.ranges.polynomials.terms(argument)
        value = self.algebra.monomial(self._exp_of_term(monomial, scale) for monomial, scale in terms)
        self.logs.setdefault(value, argument)
        return value

    def _exp_of_term(self, monomial: Monomial, scale: Fraction) -> tuple[int, int]:
        algebra = self.algebra
        at = algebra.monomial(monomial)
        if max(abs(scale.numerator), scale.denominator) > SMALL:
            return self._exp_atom(algebra.times(self.graph.const(abs(scale)), at)), 1 if scale > 0 else -1
        record = algebra.records.get(at)
        if isinstance(record, Applied) and record.function == "log" and self._is_of_nonzero(at, *record.arguments):
            (inner,) = record.arguments
            base = inner if algebra.signs.among(inner, NONNEGATIVE) else self.graph.node("abs", inner)
        elif isinstance(record, Aggregate) and record.operation == "sum":
            base = self.ranges.closed("product", record.index, self._exp_atom(record.body))
        else:
            base = self._exp_atom(at)
        return self._root(base, scale.denominator), scale.numerator

    def _is_of_nonzero(self, log: int, argument: int) -> bool:
        """Wherever the step is defined. That can fail by the convention on 0 log 0, and in the log of 0^0."""
        return not (self.theories.zero_log_zero or log in self._maybe_of_zero) or self.algebra.signs.among(
            argument, NONZERO
        )

    def _exp_atom(self, argument: int) -> int:
        algebra, graph, facts = self.algebra, self.graph, []
        if isinstance(log := algebra.records.get(argument), Applied) and log.function == "log":
            guard, size = graph.node("rel", log.arguments[0], NONZERO), graph.node("abs", log.arguments[0])
            facts.append(lambda at: algebra.provided([guard], graph.compare(at, "=", size)))
        return self.atom(Applied("exp", (argument,), self._exp_atom), POSITIVE, EXP_LAWS, None, *facts)

    def power(self, base: int, exponent: int) -> int:
        """A power of a positive base. The constant and the sizes in the exponent give roots and whole powers of it."""
        algebra, value = self.algebra, self.algebra.exact(exponent)
        if isinstance(value, int | Fraction) and _is_small(Fraction(value)):
            return self.graph.pow(self._root(base, value.denominator), value.numerator)
        powers, rest = [], []
        for monomial, scale in self.ranges.polynomials.terms(exponent):
            count = algebra.exact(algebra.monomial(monomial))
            if count == 1 and _is_small(scale):
                powers.append((self._root(base, scale.denominator), scale.numerator))
            elif (
                isinstance(count, Affine) and algebra.case.holds(count) and scale.denominator == 1 and _is_small(scale)
            ):
                powers.append((self.ranges.power(base, count), scale.numerator))
            else:
                rest.append((monomial, scale))
        log = self.log(base)
        found = algebra.times(
            algebra.monomial(powers), self.exp(self.graph.mul(self.ranges.polynomials.polynomial(rest), log))
        )
        self.logs.setdefault(found, self.graph.mul(exponent, log))
        return found

    def _root(self, argument: int, degree: int) -> int:
        return self.theories.of(roots.Lemmas).of_size(argument, degree)

    # Facts

    def facts(self, present: set[int]) -> Iterator[Fact]:
        algebra, logs = self.algebra, self._logs(present)
        yield from ((BOTH_SIDES, fact) for fact in Sides(self.ranges, self.log_of_size).facts(present))
        known = {**logs, algebra.one: algebra.zero}
        for lemma, s, t in propose.instances(algebra, list(logs)):
            algebra.budget.check(len(self.graph.nodes))
            match lemma:
                case "order":
                    yield from self._order(s, known[s], t, known[t])
                case "quotient":
                    yield from self.tangents(s, known[s], t, known[t])
                case "product":
                    product, total = self.graph.mul(s, t), self.graph.add(known[s], known[t])
                    yield from self.tangents(product, total, algebra.one, algebra.zero, s, t)
                case _:
                    assert_never(lemma)

    def _logs(self, present: set[int]) -> dict[int, int]:
        """Each argument with its log: those that were written, then the atoms' own. No two have the same factors."""
        algebra, nodes = self.algebra, self.graph.nodes
        candidates = list(self.logs.items())
        factored = self.ranges.polynomials.factored
        multiples = {factored(t)[1] for t in self.logs if t in present}
        for at in sorted(present):
            match algebra.records.get(at):
                case Applied("log", (argument,)) if (
                    nodes[argument][0] != "const" and factored(argument)[1] not in multiples
                ):
                    candidates.append((argument, at))
                case Applied("exp", (argument,)):
                    candidates.append((at, argument))
        found: dict[object, tuple[int, int]] = {}
        for t, value in candidates:
            variables = [at for at in algebra.reach((t, value)) if nodes[at][0] == "var"]
            if variables and present.issuperset(variables) and algebra.signs(t) & POSITIVE:
                found.setdefault(factored(t), (t, value))
        return dict(found.values())

    def _guards(self, *arguments: int) -> list[int]:
        """What is not evident of: each argument is positive, and no denominator in it or in its log is zero."""
        signs, logs = self.algebra.signs, self.logs
        doubts = signs.doubts(*arguments, *(logs[t] for t in arguments if t in logs))
        found = [self.graph.node("rel", t, POSITIVE) for t in arguments if not signs.among(t, POSITIVE)]
        return [*found, *(self.graph.node("rel", at, NONZERO) for at in doubts)]

    def tangents(self, s: int, log_s: int, t: int, log_t: int, *parts: int) -> Iterator[Fact]:
        """t log(s/t) <= s - t <= s log(s/t), strictly unless s = t."""
        algebra, graph = self.algebra, self.graph
        guards = self._guards(*(parts or (s, t)))
        gap, ratio = algebra.minus(s, t), algebra.minus(log_s, log_t)
        differ = self._evident(gap) in (NEGATIVE, POSITIVE)
        for left, right in ((algebra.times(t, ratio), gap), (gap, algebra.times(s, ratio))):
            yield LOG_BOUND, algebra.provided(guards, graph.compare(left, "<" if differ else "<=", right))
            if not differ and not parts:
                strict = graph.compare(left, "<", right)
                yield LOG_BOUND, algebra.provided([*guards, graph.node("rel", gap, NONZERO)], strict)

    def _order(self, s: int, log_s: int, t: int, log_t: int) -> Iterator[Fact]:
        algebra, graph = self.algebra, self.graph
        guards = self._guards(s, t)
        gap, ratio = algebra.minus(s, t), algebra.minus(log_s, log_t)
        possible = self._evident(gap)
        for sign in (NEGATIVE, ZERO, POSITIVE):
            if possible & sign:
                premises = guards if possible == sign else [*guards, graph.node("rel", gap, sign)]
                yield LOG_MONOTONE, algebra.provided(premises, graph.node("rel", ratio, sign))

    def _evident(self, gap: int) -> int:
        """The signs that `gap` can have where it is defined, going by its factors."""
        algebra = self.algebra
        scale, powers = self.ranges.polynomials.factored(gap)
        return algebra.signs(algebra.times(self.graph.const(scale), algebra.monomial(powers)))


def _is_small(exponent: Fraction) -> bool:
    return max(abs(exponent.numerator), exponent.denominator) <= MAX_DEGREE

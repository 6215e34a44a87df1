"""Logs, exponentials and roots, as atoms.

A log is a sum of atoms log|f|, one for each irreducible factor or prime f of its argument, so the laws of logs need
no side conditions. An exponential is a product of atoms, one for each monomial of its argument.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from symvet.document.terms import Apply, Pow, Term, term
from symvet.kernel.graph import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from symvet.lower import rules
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.enclosures import enclosure
from symvet.lower.limits import MAX_ROOT_DEGREE
from symvet.lower.polynomials import Monomial, primes
from symvet.lower.ranges import Ranges

SMALL = 16
"""exp(t p/q) is a power of a root of exp(t) if p and q are no larger."""


class Functions:
    """`logs` maps a node t to a node that is log t wherever t is positive and its denominators are not zero."""

    def __init__(self, ranges: Ranges, zero_log_zero: bool) -> None:
        self.zero_log_zero = zero_log_zero
        self.ranges = ranges
        self.algebra = ranges.algebra
        self.graph = ranges.algebra.graph
        self.logs: dict[int, int] = {}
        self._maybe_of_zero: set[int] = set()

    # Logs

    def log(self, argument: int) -> int:
        self.algebra.use(rules.LOG_LAWS)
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
            case Aggregate("product", index, body) if not algebra.signs.doubts(body):
                each = self.log_of_size(body)
                self._maybe_of_zero.update(algebra.reach((each,)))
                return self.ranges.closed("sum", index, each)
        return self.log_of_size(node[1]) if node[0] == "abs" else self._log_atom(factor)

    def _log_atom(self, factor: int) -> int:
        algebra, key = self.algebra, ("log", factor)
        if key not in algebra.variables:

            def meaning(inner: Term) -> Term:
                is_plain = algebra.signs.among(factor, NONNEGATIVE)
                return Apply("log", (inner if is_plain else Apply("abs", (inner,)),))

            self._applied(Applied("log", (factor,), self._log_again), meaning, ANY, rules.LOG_LAWS)
        return algebra.variables[key]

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
        self.algebra.use(rules.EXP_LAWS)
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
        return self.root(base, scale.denominator), scale.numerator

    def _is_of_nonzero(self, log: int, argument: int) -> bool:
        """Wherever the step is defined. That can fail by the convention on 0 log 0, and in the log of 0^0."""
        return not (self.zero_log_zero or log in self._maybe_of_zero) or self.algebra.signs.among(argument, NONZERO)

    def _exp_atom(self, argument: int) -> int:
        algebra, key = self.algebra, ("exp", argument)
        if key not in algebra.variables:
            record = Applied("exp", (argument,), self._exp_atom)
            self._applied(record, lambda inner: Apply("exp", (inner,)), POSITIVE, rules.EXP_LAWS)
        return algebra.variables[key]

    def _applied(self, record: Applied, meaning: Callable[[Term], Term], signs: int, rule: str) -> int:
        """A new atom, with rational bounds if it is a constant."""
        algebra = self.algebra
        at = algebra.atom((record.function, *record.arguments), record.arguments[:1], meaning, record)
        algebra.declare(at, signs, rule)
        if bounds := enclosure(algebra, at):
            for relation, end in zip((">=", "<="), bounds, strict=True):
                bound = self.graph.compare(at, relation, self.graph.const(end))
                algebra.facts.setdefault(at, []).append((rules.ENCLOSURE, bound))
            if bounds[0] > 0 or bounds[1] < 0:
                algebra.declare(at, POSITIVE if bounds[0] > 0 else NEGATIVE, rules.ENCLOSURE)
        return at

    # Roots and powers

    def root(self, argument: int, degree: int) -> int:
        if degree == 1:
            return argument
        algebra, key = self.algebra, ("root", argument, self.graph.const(degree))
        value = algebra.exact(argument)
        if value in (0, 1):
            return self.graph.const(int(value == 1))
        if (
            isinstance(value, int | Fraction)
            and value.numerator > 0
            and (powers := primes(Fraction(value))) != [(value, 1)]
        ):
            whole = math.prod(Fraction(prime) ** (k // degree) for prime, k in powers)
            roots = ((self.root(self.graph.const(prime), degree), k % degree) for prime, k in powers if k % degree)
            return algebra.times(self.graph.const(whole), algebra.monomial(roots))
        if key not in algebra.variables:

            def meaning(inner: Term) -> Term:
                return Apply("sqrt", (inner,)) if degree == 2 else Pow(inner, term(Fraction(1, degree)))

            record = Applied("root", key[1:], lambda other, _: self.root(other, degree))
            signs = POSITIVE if algebra.signs.among(argument, POSITIVE) else NONNEGATIVE
            at = self._applied(record, meaning, signs, rules.ROOTS)
            guards = (
                [] if algebra.signs.among(argument, NONNEGATIVE) else [self.graph.node("rel", argument, NONNEGATIVE)]
            )
            equation = self.graph.compare(self.graph.pow(at, degree), "=", argument)
            algebra.facts[at].append((rules.ROOTS, algebra.provided(guards, equation)))
        algebra.use(rules.ROOTS)
        return algebra.variables[key]

    def odd_root(self, argument: int, degree: int) -> int:
        if self.algebra.signs.among(argument, NONNEGATIVE):
            return self.root(argument, degree)
        return self.graph.mul(self.graph.node("sign", argument), self.root(self.graph.node("abs", argument), degree))

    def power(self, base: int, exponent: int) -> int:
        """A power of a positive base."""
        value = self.algebra.exact(exponent)
        if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) <= MAX_ROOT_DEGREE:
            return self.graph.pow(self.root(base, value.denominator), value.numerator)
        return self.exp(self.graph.mul(exponent, self.log(base)))

"""Logs, exponentials and roots, as atoms.

A log is a sum of atoms log|f|, one for each irreducible factor or prime f of its argument, so the laws of logs need
no side conditions. An exponential is a product of atoms, one for each monomial of its argument.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from symvet.document.terms import Call, Pow, Term, term
from symvet.kernel.graph import NONNEGATIVE, NONZERO, POSITIVE
from symvet.lower import rules
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.limits import MAX_ROOT_DEGREE
from symvet.lower.polynomials import Monomial, primes
from symvet.lower.ranges import Ranges

SMALL = 16
"""exp(t p/q) is a power of a root of exp(t) if p and q are no larger."""
LARGEST_ENCLOSED = 1_000
ENCLOSED_BITS = 96


class Functions:
    """`logs` maps a node t to a node that is log t wherever t is positive and its denominators are not zero."""

    def __init__(self, ranges: Ranges, zero_log_zero: bool) -> None:
        self.zero_log_zero = zero_log_zero
        self.ranges = ranges
        self.algebra = ranges.algebra
        self.graph = ranges.algebra.graph
        self.logs: dict[int, int] = {}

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
            case Applied("exp", argument):
                return argument
            case Applied("root", argument, degree):
                return self.graph.div(self.log_of_size(argument), self.graph.const(degree))
            case Aggregate("product", index, body) if not algebra.signs.doubts(body):
                return self.ranges.closed("sum", index, self.log_of_size(body))
        return self.log_of_size(node[1]) if node[0] == "abs" else self._log_atom(factor)

    def _log_atom(self, factor: int) -> int:
        algebra, key = self.algebra, ("log", factor)
        if key not in algebra.variables:

            def meaning(inner: Term) -> Term:
                is_plain = algebra.signs.among(factor, NONNEGATIVE)
                return Call("log", (inner if is_plain else Call("abs", (inner,)),))

            at = algebra.atom(key, factor, meaning, Applied("log", factor, 2, self._log_again))
            if isinstance(value := algebra.exact(factor), int) and value > 1:
                self._enclose(at, "log", Fraction(value))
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
        if isinstance(record, Applied) and record.function == "log" and self._is_nonzero_if_defined(record.argument):
            is_plain = algebra.signs.among(record.argument, NONNEGATIVE)
            base = record.argument if is_plain else self.graph.node("abs", record.argument)
        elif monomial or scale.denominator == 1:
            base = self._exp_atom(at)
        else:
            base = self.root(self._exp_atom(at), scale.denominator)
            self._enclose(base, "exp", Fraction(1, scale.denominator))
            return base, scale.numerator
        return self.root(base, scale.denominator), scale.numerator

    def _is_nonzero_if_defined(self, logged: int) -> bool:
        return not self.zero_log_zero or self.algebra.signs.among(logged, NONZERO)

    def _exp_atom(self, argument: int) -> int:
        algebra, key = self.algebra, ("exp", argument)
        if key not in algebra.variables:
            record = Applied("exp", argument, 2, self._exp_atom)
            at = algebra.atom(key, argument, lambda inner: Call("exp", (inner,)), record)
            algebra.declare(at, POSITIVE, rules.EXP_LAWS)
            value = algebra.exact(argument)
            if isinstance(value, int | Fraction) and -LARGEST_ENCLOSED <= value <= LARGEST_ENCLOSED:
                self._enclose(at, "exp", Fraction(value))
        return algebra.variables[key]

    def _enclose(self, at: int, function: str, argument: Fraction) -> None:
        with ctx.workprec(2 * ENCLOSED_BITS):
            ball = getattr(arb(fmpq(argument.numerator, argument.denominator)), function)()
            low, high = _rational(ball.lower()), _rational(ball.upper())
        unit = Fraction(2) ** (high.numerator.bit_length() - high.denominator.bit_length() - ENCLOSED_BITS)
        for relation, end in ((">=", math.floor(low / unit)), ("<=", math.ceil(high / unit))):
            bound = self.graph.compare(at, relation, self.graph.const(end * unit))
            self.algebra.facts.setdefault(at, []).append((rules.ENCLOSURE, bound))
        self.algebra.signs.known[at] = POSITIVE

    # Roots and powers

    def root(self, argument: int, degree: int) -> int:
        if degree == 1:
            return argument
        algebra, key = self.algebra, ("root", argument, degree)
        value = algebra.exact(argument)
        if isinstance(value, int | Fraction) and value.numerator >= 0:
            root = Fraction(*(int(fmpz(part).root(degree)) for part in (value.numerator, value.denominator)))
            if root**degree == value:
                return self.graph.const(root)
        if key not in algebra.variables:

            def meaning(inner: Term) -> Term:
                return Call("sqrt", (inner,)) if degree == 2 else Pow(inner, term(Fraction(1, degree)))

            record = Applied("root", argument, degree, lambda other: self.root(other, degree))
            at = algebra.atom(key, argument, meaning, record)
            algebra.declare(at, POSITIVE if algebra.signs.among(argument, POSITIVE) else NONNEGATIVE, rules.ROOTS)
            guards = (
                [] if algebra.signs.among(argument, NONNEGATIVE) else [self.graph.node("rel", argument, NONNEGATIVE)]
            )
            equation = self.graph.compare(self.graph.pow(at, degree), "=", argument)
            algebra.facts[at].append((rules.ROOTS, algebra.provided(guards, equation)))
        algebra.use(rules.ROOTS)
        return algebra.variables[key]

    def power(self, base: int, exponent: int) -> int:
        """A power of a positive base."""
        value = self.algebra.exact(exponent)
        if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) <= MAX_ROOT_DEGREE:
            return self.graph.pow(self.root(base, value.denominator), value.numerator)
        return self.exp(self.graph.mul(exponent, self.log(base)))

    def may_be_integer(self, constant: int) -> bool:
        """False if an enclosure shows that the node, which has no unknowns, is not an integer."""
        done: dict[int, Any] = {}
        for at in sorted(self.algebra.reach((constant,))):
            self.algebra.budget.check()
            node, record = self.graph.nodes[at], self.algebra.records.get(at)
            if isinstance(record, Applied):
                ball = done[record.argument]
                functions = {"log": abs(ball).log, "exp": ball.exp}
                done[at] = functions[record.function]() if record.function in functions else ball.root(record.degree)
            elif node[0] == "const":
                done[at] = arb(fmpq(node[1], node[2]))
            elif node[0] in ("add", "mul", "sub", "div"):
                done[at] = done[node[1]]
                for operand in node[2:]:
                    done[at] = getattr(done[at], _METHODS[node[0]])(done[operand])
            elif node[0] in ("neg", "pow"):
                done[at] = -done[node[1]] if node[0] == "neg" else done[node[1]] ** node[2]
            else:
                return True
        return not done[constant].is_finite() or bool(done[constant].contains_integer())


_METHODS = {"add": "__add__", "mul": "__mul__", "sub": "__sub__", "div": "__truediv__"}


def _rational(point: Any) -> Fraction:
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)

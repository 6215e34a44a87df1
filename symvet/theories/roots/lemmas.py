"""For t >= 0, the q-th root of t is the atom r >= 0 with r^q = t. That of a rational number splits over its primes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from symvet.document.formulas import Operator
from symvet.document.terms import Apply, Number, Pow, Term, term
from symvet.kernel.graph import NONNEGATIVE, NONZERO, POSITIVE
from symvet.lower.algebra import Applied
from symvet.lower.polynomials import primes
from symvet.lower.theory import Fact, Theories, Theory

ROOTS = "roots"


class Lemmas(Theory):
    RULES = (ROOTS,)

    def __init__(self, theories: Theories) -> None:
        super().__init__(theories)
        self._first: dict[object, int] = {}

    def domain(self, function: str, *arguments: Term) -> Operator | None:
        is_odd = function == "root" and isinstance(arguments[1], Number) and arguments[1].value % 2
        return None if is_odd else ">="

    def applied(self, function: str, *arguments: int) -> int:
        graph, argument = self.graph, self._as_before(arguments[0])
        degree = 2 if function == "sqrt" else graph.nodes[arguments[1]][1]
        if degree % 2 and not self.algebra.signs.among(argument, NONNEGATIVE):
            return graph.mul(graph.node("sign", argument), self.of_size(graph.node("abs", argument), degree))
        return self.of_size(argument, degree)

    def _as_before(self, argument: int) -> int:
        """The first argument that had the same factors and the same divisors."""
        if self.algebra.exact(argument) is not None:
            return argument
        key = self.ranges.polynomials.factored(argument), frozenset(self.algebra.signs.doubts(argument))
        first = self._first.setdefault((key, self.algebra.free(argument)), argument)
        return first if self.algebra.signs.among(first, self.algebra.signs(argument)) else argument

    def of_size(self, argument: int, degree: int) -> int:
        """The root of |t|, and for degree 1, t itself."""
        if degree == 1:
            return argument
        algebra, graph = self.algebra, self.graph
        value = algebra.exact(argument)
        if value in (0, 1):
            return graph.const(int(value == 1))
        if isinstance(value, int | Fraction) and value > 0 and (powers := primes(Fraction(value))) != [(value, 1)]:
            whole = math.prod(Fraction(prime) ** (k // degree) for prime, k in powers)
            roots = ((self.of_size(graph.const(prime), degree), k % degree) for prime, k in powers if k % degree)
            return algebra.times(graph.const(whole), algebra.monomial(roots))

        def meaning(inner: Term, _: Term) -> Term:
            return Apply("sqrt", (inner,)) if degree == 2 else Pow(inner, term(Fraction(1, degree)))

        def equation(at: int) -> int:
            guards = [] if algebra.signs.among(argument, NONNEGATIVE) else [graph.node("rel", argument, NONNEGATIVE)]
            return algebra.provided(guards, graph.compare(graph.pow(at, degree), "=", argument))

        algebra.use(ROOTS)
        record = Applied("root", (argument, graph.const(degree)), lambda other, _: self.of_size(other, degree))
        signs = POSITIVE if algebra.signs.among(argument, POSITIVE) else NONNEGATIVE
        return self.atom(record, signs, ROOTS, meaning, equation)

    def facts(self, present: set[int]) -> Iterator[Fact]:
        """Beside other atoms, the root of |t| is the product of the roots of its factors' sizes."""
        algebra, graph = self.algebra, self.graph
        atoms = [(at, record) for at in sorted(present) if isinstance(record := algebra.records.get(at), Applied)]
        for at, record in atoms if atoms[1:] else ():
            if record.function != "root":
                continue
            argument, degree = record.arguments[0], graph.nodes[record.arguments[1]][1]
            scale, powers = self.ranges.polynomials.factored(argument)
            if not powers or abs(scale) == len(powers) == powers[0][1] == 1:
                continue
            parts = [(self.of_size(graph.const(abs(scale)), degree), 1)]
            for factor, k in powers:
                whole, rest = (count if k > 0 else -count for count in divmod(abs(k), degree))
                parts += [(graph.node("abs", factor), whole)] if whole else []
                parts += [(self.of_size(factor, degree), rest)] if rest else []
            product = algebra.monomial(parts)
            guards = (graph.node("rel", d, NONZERO) for d in algebra.signs.doubts(argument))
            yield ROOTS, algebra.provided(guards, graph.compare(at, "=", product))

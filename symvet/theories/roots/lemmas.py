"""For t >= 0, the q-th root of t is the atom r >= 0 with r^q = t. That of a rational number splits over its primes."""

from __future__ import annotations

import math
from fractions import Fraction

from symvet.document.formulas import Operator
from symvet.document.terms import Apply, Number, Pow, Term, term
from symvet.kernel.graph import NONNEGATIVE, POSITIVE
from symvet.lower.algebra import Applied
from symvet.lower.polynomials import primes
from symvet.lower.theory import Theory

ROOTS = "roots"


class Lemmas(Theory):
    RULES = (ROOTS,)

    def domain(self, function: str, *arguments: Term) -> Operator | None:
        is_odd = function == "root" and isinstance(arguments[1], Number) and arguments[1].value % 2
        return None if is_odd else ">="

    def applied(self, function: str, *arguments: int) -> int:
        graph, argument = self.graph, arguments[0]
        degree = 2 if function == "sqrt" else graph.nodes[arguments[1]][1]
        if degree % 2 and not self.algebra.signs.among(argument, NONNEGATIVE):
            return graph.mul(graph.node("sign", argument), self.of_size(graph.node("abs", argument), degree))
        return self.of_size(argument, degree)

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

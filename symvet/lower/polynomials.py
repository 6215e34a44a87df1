"""Normal forms of nodes: as a product of irreducible factors, and as a sum of monomials.

Each form equals its node wherever the node's denominators are not zero. A sum too large to expand is left whole.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from symvet.kernel.certificate import View
from symvet.kernel.expansion import Expansion
from symvet.kernel.graph import PIECEWISE, Rejected, operands
from symvet.lower.algebra import Algebra, bits, refuse_above
from symvet.lower.limits import MAX_FACTORED_DEGREE, MAX_MONOMIALS
from symvet.lower.lowered import OutOfScope

Monomial: TypeAlias = tuple[tuple[int, int], ...]
"""Nodes in order, each with an exponent that is not zero."""
Factored: TypeAlias = tuple[Fraction, Monomial]
Terms: TypeAlias = list[tuple[Monomial, Fraction]]


def multiplied(*monomials: Monomial) -> Monomial:
    powers: dict[int, int] = {}
    for monomial in monomials:
        for at, exponent in monomial:
            powers[at] = powers.get(at, 0) + exponent
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


def primes(value: Fraction) -> list[tuple[int, int]]:
    """|value| as powers of integers above 1, which are primes unless they are very large."""

    def parts(whole: int) -> list[tuple[int, int]]:
        if whole.bit_length() > 1_000:
            return [(whole, 1)]
        found = fmpz(whole).factor() if whole.bit_length() <= 80 else fmpz(whole).factor_smooth(16, 0)
        powers = [(int(prime), int(power)) for prime, power in found]
        return powers if math.prod(prime**power for prime, power in powers) == whole else [(whole, 1)]

    return [*parts(abs(value.numerator)), *((prime, -power) for prime, power in parts(value.denominator))]


class Polynomials:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._factored: dict[int, Factored] = {}
        self._bounds: dict[int, tuple[int, int, int]] = {}
        self._chosen: dict[Hashable, tuple[Fraction, int]] = {}

    def factored(self, at: int) -> Factored:
        """A constant and powers of factors. Factors that differ by a constant are the same node."""
        if at not in self._factored:
            self.algebra.budget.check()
            self._factored[at] = self._factor(at)
        return self._factored[at]

    def _factor(self, at: int) -> Factored:
        node = self.algebra.graph.nodes[at]
        match node[0]:
            case "const":
                return Fraction(node[1], node[2]), ()
            case "neg":
                constant, monomial = self.factored(node[1])
                return -constant, monomial
            case "mul":
                return _product([(self.factored(operand), 1) for operand in node[1:]])
            case "pow":
                return _product([(self.factored(node[1]), node[2])])
            case "div" if self.factored(node[2])[0]:
                return _product([(self.factored(node[1]), 1), (self.factored(node[2]), -1)])
            case "add" | "sub" if expanded := self._expanded(at):
                expansion, polynomial, powers = expanded
                if polynomial.is_zero():
                    return Fraction(0), ()
                is_plain = all(polynomial.degrees()) and not self.algebra.graph.denominators(at)
                written = at if is_plain else None
                parts = [(self._irreducibles(expansion, polynomial, written), 1)]
                parts += [(self._irreducibles(expansion, expansion.divisors[d], None), k) for d, k in powers.items()]
                return _product(parts)
        return Fraction(1), ((at, 1),)

    def _irreducibles(self, expansion: Expansion, polynomial: Any, written: int | None) -> Factored:
        """An irreducible sum keeps the form in which it was first `written`, which may show its sign."""
        content, found = _factors(polynomial)
        scale = Fraction(int(content.p), int(content.q))
        parts: list[tuple[Factored, int]] = [((scale, ()), 1)]
        for factor, power in found:
            terms = _terms(expansion, factor)
            last = terms[-1][1]
            key = tuple((monomial, value / last) for monomial, value in terms)
            if key not in self._chosen:
                if written is not None and len(found) == power == 1 == abs(scale) and len(terms) > 1:
                    self._chosen[key] = last * scale, written
                else:
                    flip = 1 if last > 0 else -1
                    self._chosen[key] = last * flip, self.polynomial([(m, value * flip) for m, value in terms])
            theirs, at = self._chosen[key]
            parts.append(((last / theirs, ((at, 1),)), int(power)))
        return _product(parts)

    def polynomial(self, terms: Terms) -> int:
        algebra = self.algebra

        def side(sign: int) -> int:
            kept = ((monomial, value * sign) for monomial, value in terms if value * sign > 0)
            return algebra.plus(*(algebra.times(algebra.graph.const(v), algebra.monomial(m)) for m, v in kept))

        return algebra.minus(side(1), side(-1))

    def terms(self, at: int) -> Terms:
        """A node as a sum of monomials. Each factor of its denominator is divided out as far as it goes.

        So a/(1 - a) and 1/(1 - a) - 1 have the same terms.
        """
        expanded = self._expanded(at)
        if expanded is None:
            return [(((at, 1),), Fraction(1))]
        expansion, polynomial, powers = expanded
        scale, common = _product(
            [(self._irreducibles(expansion, expansion.divisors[d], None), k) for d, k in powers.items()]
        )
        parts = {common: polynomial * fmpq(scale.numerator, scale.denominator)}
        for divisor, _ in (pair for d in powers for pair in _factors(expansion.divisors[d])[1] if len(pair[0]) > 1):
            unit, factor = self._irreducibles(expansion, divisor, None)
            divisor, pending, parts = divisor / fmpq(unit.numerator, unit.denominator), list(parts.items()), {}
            for below, above in pending:
                self.algebra.budget.check()
                quotient, rest = divmod(above, divisor) if dict(below).get(factor[0][0], 0) < 0 else (0, above)
                if quotient * divisor + rest != above:
                    raise OutOfScope("the quotient that FLINT found does not multiply out")
                parts[below] = parts.get(below, 0) + rest
                pending += [(multiplied(below, factor), quotient)] if quotient != 0 else []
        return [(multiplied(m, below), c) for below, above in parts.items() for m, c in _terms(expansion, above)]

    def _expanded(self, at: int) -> tuple[Expansion, Any, dict[int, int]] | None:
        above, below, degree = self._bound(at)
        if max(above, below) > MAX_MONOMIALS or degree > MAX_FACTORED_DEGREE:
            return None
        expansion = Expansion(self.algebra.graph, View(), (at,))
        if len(expansion.unknowns) > MAX_FACTORED_DEGREE:
            return None
        try:
            return expansion, *expansion.expand(at)
        except Rejected:
            return None

    def _bound(self, at: int) -> tuple[int, int, int]:
        """Bounds on the terms above and below the line, and on the degree, with a long constant counted in."""
        if at not in self._bounds:
            node = self.algebra.graph.nodes[at]
            kind = node[0]
            parts = [] if kind in PIECEWISE else [self._bound(operand) for operand in operands(node)]
            if kind == "div":
                parts[1] = parts[1][1], parts[1][0], parts[1][2]
            elif kind == "pow":
                parts *= min(node[2], MAX_FACTORED_DEGREE + 1)
            above, below = math.prod(part[0] for part in parts), math.prod(part[1] for part in parts)
            degree = sum(part[2] for part in parts)
            if kind in ("add", "sub"):
                above = sum(part[0] * below // part[1] for part in parts)
                degree = degree if self.algebra.graph.denominators(at) else max(part[2] for part in parts)
            elif kind == "const":
                degree = bits(Fraction(node[1], node[2])) // 64
            elif kind == "pow":
                degree = max(degree, node[2])
            elif not parts:
                degree = 1
            most = MAX_MONOMIALS + 1
            self._bounds[at] = min(above, most), min(below, most), min(degree, most)
        return self._bounds[at]

    def linear(self, root: int, varies: Callable[[int], bool]) -> dict[Monomial, int]:
        """`root` as monomials in the nodes that vary, each with a coefficient that does not."""
        algebra = self.algebra
        done: dict[int, dict[Monomial, int]] = {}

        def gathered(pairs: list[tuple[Monomial, int]]) -> dict[Monomial, int]:
            groups: dict[Monomial, list[int]] = {}
            for monomial, value in pairs:
                groups.setdefault(monomial, []).append(value)
            return {monomial: algebra.plus(*values) for monomial, values in groups.items()}

        def product(parts: list[dict[Monomial, int]]) -> dict[Monomial, int]:
            result: dict[Monomial, int] = {(): algebra.one}
            for part in parts:
                algebra.budget.check(len(algebra.graph.nodes))
                if len(result) * len(part) > MAX_MONOMIALS:
                    raise OutOfScope("a term under a sum is too large to multiply out")
                pairs = [(multiplied(m, n), algebra.times(a, b)) for m, a in result.items() for n, b in part.items()]
                result = gathered(pairs)
            return result

        def negated(at: int) -> list[tuple[Monomial, int]]:
            return [(monomial, algebra.minus(algebra.zero, value)) for monomial, value in visit(at).items()]

        def split(at: int) -> dict[Monomial, int]:
            node = algebra.graph.nodes[at]
            match node[0]:
                case "add":
                    return gathered([pair for operand in node[1:] for pair in visit(operand).items()])
                case "sub":
                    return gathered([*visit(node[1]).items(), *negated(node[2])])
                case "neg":
                    return dict(negated(node[1]))
                case "mul":
                    return product([visit(operand) for operand in node[1:]])
                case "pow":
                    return product([visit(node[1])] * node[2])
                case "div" if not varies(node[2]):
                    return {monomial: algebra.over(value, node[2]) for monomial, value in visit(node[1]).items()}
                case "div" if self.factored(node[2])[0]:
                    scale, powers = self.factored(node[2])
                    steady = algebra.monomial((factor, -k) for factor, k in powers if not varies(factor))
                    inverse = tuple((factor, -k) for factor, k in powers if varies(factor))
                    return product([visit(node[1]), {inverse: algebra.times(algebra.graph.const(1 / scale), steady)}])
            return {((at, 1),): algebra.one}

        def visit(at: int) -> dict[Monomial, int]:
            if at not in done:
                done[at] = split(at) if varies(at) else {(): at}
            return done[at]

        return visit(root)


def _product(parts: list[tuple[Factored, int]]) -> Factored:
    refuse_above(sum(bits(constant) * abs(power) for (constant, _), power in parts))
    constant = math.prod((constant**power for (constant, _), power in parts), start=Fraction(1))
    monomials = (tuple((at, k * power) for at, k in monomial) for (_, monomial), power in parts)
    return constant, multiplied(*monomials) if constant else ()


def _factors(polynomial: Any) -> tuple[Any, list[tuple[Any, int]]]:
    """FLINT's constant and factors, which are believed only once they are multiplied out."""
    content, found = polynomial.factor()
    if math.prod((factor**power for factor, power in found), start=content) != polynomial:
        raise OutOfScope("the factors that FLINT found do not multiply out")
    return content, found


def _terms(expansion: Expansion, polynomial: Any) -> Terms:
    return [
        (
            tuple((at, int(k)) for at, k in zip(expansion.unknowns, exponents, strict=False) if k),
            Fraction(int(value.p), int(value.q)),
        )
        for exponents, value in polynomial.terms()
    ]

"""A limit is the constant of an expansion in which nothing grows. The variable is x, -x, or its point and 1/x.

At a point it is taken from each side on which the body is defined, and the two must agree. An unknown function or
sequence is its own limit and an error that vanishes. That it has a limit is granted, and the verdict says so.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symvet.document import limits
from symvet.document.binding import depends, instance
from symvet.document.integrals import improper
from symvet.document.terms import (
    INFINITY,
    Add,
    Apply,
    Bind,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Var,
    bare,
    infinite,
)
from symvet.lower.guards import Absent, Branch, Unknown, atom, grant, guarded
from symvet.lower.lowered import OutOfScope
from symvet.lower.scopes import Scope
from symvet.lower.theory import Theory
from symvet.lower.translation import Terms
from symvet.theories.derivatives.rules import NoRule, differentiate, worked_out
from symvet.theories.limits.expansions import Expansion, Expansions, Imprecise, Outside

LIMITS = "limits by expansion"
DEPTHS = (2, 4, 7)
"""How many terms are kept, in the order tried."""


class Lemmas(Theory):
    RULES = (LIMITS,)

    def bound(self, terms: Terms, big: Bind, scope: Scope) -> int:
        if (integral := improper(big)) is not None:
            mark, found = len(terms.conditions), terms.value(integral, scope)
            # Over whole numbers the limit may exist though the integral does not.
            terms.conditions[mark:] = [replace(own, kind="suffices") for own in terms.conditions[mark:]]
            return found
        try:
            return guarded(terms, big, scope, LIMITS, lambda branch: value(branch, big, scope))
        except Unknown:
            raise OutOfScope(f"cannot work out {big}, which may not exist") from None


def value(branch: Branch, big: Bind, scope: Scope) -> int:
    """The limit `big` on one branch."""
    found = []
    for side in limits.sides(big):
        with suppress(Outside):
            found.append(_from_one_side(branch, big, scope, side))
    if not found or not branch.is_zero(branch.graph.sub(found[0], found[-1])):
        raise Absent
    return found[0]


def _from_one_side(branch: Branch, big: Bind, scope: Scope, side: int) -> int:
    for depth in DEPTHS:
        with suppress(Imprecise):
            near = _Approach(Expansions(branch, depth), big, scope, side)
            found = near.of(big.body, near.inner)
            if near.sums.growth(found):
                raise Absent
            return near.sums.parted(found)[1]
    raise Unknown


class _Approach:
    """Terms as the variable of `big` comes from one `side`. In the scope `inner`, it stands for `moving`."""

    def __init__(self, sums: Expansions, big: Bind, scope: Scope, side: int) -> None:
        self.sums, self.big = sums, big
        self.branch, self.terms = sums.branch, sums.branch.terms
        self.moving = Var("#moving", big.indices[0].kind)
        self.inner = scope.given(big.indices[0], self.moving)
        self.outer = scope
        if infinite(big.first):
            self.variable = sums.variable(1, -side)
        else:
            self.variable = sums.add(sums.constant(self.terms.value(big.first, scope)), sums.variable(-1, side))
        self._known: dict[tuple[Term, Scope], Expansion] = {}

    def _varies(self, term: Term, scope: Scope) -> bool:
        if isinstance(term, Bind) and scope is self.inner and not depends(term, self.big.indices[0]):
            return False
        return self.moving in scope.contents(term)

    def of(self, term: Term, scope: Scope) -> Expansion:
        key = scope.opened(term)
        if key not in self._known:
            varies = self._varies(*key)
            self._known[key] = self._expanded(*key) if varies else self.sums.constant(self.terms.value(*key))
        return self._known[key]

    def _expanded(self, term: Term, scope: Scope) -> Expansion:
        sums = self.sums
        match term:
            case Var():
                return self.variable
            case Add(parts):
                return sums.add(*(self.of(part, scope) for part in parts))
            case Neg(operand):
                return sums.scaled(self.of(operand, scope), -1)
            case Mul(factors):
                return sums.product([self.of(factor, scope) for factor in factors])
            case Div(above, below):
                return sums.multiply(self.of(above, scope), sums.power(self.of(below, scope), sums.graph.const(-1)))
            case Pow(base, exponent):
                return self._power(self.of(base, scope), exponent, scope)
            case Apply("binomial", (s, t)) if sums.growth(self.of(s, scope)) > 0:
                top, bottom, rest = (Apply("factorial", (own,)) for own in (s, t, Add((s, Neg(t)))))
                with suppress(Outside):
                    return self.of(top / (bottom * rest), scope)
            case Apply(function, arguments):
                return self._applied(function, arguments, scope)
            case Opaque(serial=0) | Element() if scope is self.inner:
                own = limits.of_part(self.big, term)
                known = (
                    limits.as_unknown(side)
                    for side in self.terms.equated
                    if isinstance(side, Bind) and side.operation == limits.LIMIT
                )
                if limits.as_unknown(own) not in known:
                    grant(self.terms, own, self.outer, "exists" if term == bare(self.big.body) else "suffices")
                return sums.tending_to(atom(self.terms, own, self.outer))
            case Bind("derivative"):
                self.of(instance(term, term.first), scope)
                with suppress(NoRule):
                    return self.of(worked_out(term), scope)
            case Bind("sum", (_,), first, last, body, None) if scope is self.inner:
                is_steady = not any(depends(part, self.big.indices[0]) for part in (first, body))
                if is_steady and sums.growth(self.of(last, scope)) > 0:
                    series = Bind("sum", term.indices, first, INFINITY, body)
                    return sums.tending_to(self.branch.value(series, self.outer))
        raise Unknown

    def _power(self, base: Expansion, exponent: Term, scope: Scope) -> Expansion:
        sums, count = self.sums, self.of(exponent, scope)
        steady = None if self._varies(exponent, scope) else self.terms.value(exponent, scope)
        is_whole = self.terms.is_integer(exponent, scope)
        if is_whole and steady is not None and isinstance(sums.algebra.exact(steady), int):
            return sums.power(base, steady)
        sign = sums.sign(base)
        if sign <= 0 and not is_whole:
            raise Outside
        if not sign:
            if not (direction := sums.sign(count)):
                return sums.one
            if direction < 0:
                raise Outside
            return Expansion()
        size = sums.scaled(base, sign)
        found = sums.exp(sums.multiply(count, sums.log(size))) if steady is None else sums.power(size, steady)
        return found if sign > 0 else Expansion((), found.bound)

    def _applied(self, function: str, arguments: tuple[Term, ...], scope: Scope) -> Expansion:
        sums, const = self.sums, self.sums.graph.const
        first, *others = (self.of(argument, scope) for argument in arguments)
        match function:
            case "exp":
                return sums.exp(first)
            case "log":
                return sums.log(first)
            case "abs":
                return sums.scaled(first, sums.sign(first))
            case "sign":
                return sums.scaled(sums.one, sums.sign(first))
            case "min" | "max":
                for other in others:
                    is_above = sums.sign(sums.add(other, sums.scaled(first, -1))) > 0
                    first = other if is_above == (function == "max") else first
                return first
            case "sqrt" | "root":
                degree, sign = int(str(arguments[1])) if others else 2, sums.sign(first)
                if sign < 0 and degree % 2 == 0:
                    raise Outside
                size = sums.power(sums.scaled(first, sign), const(Fraction(1, degree))) if sign else sums.one
                return sums.scaled(size, sign)
            case "sin" | "cos" if sums.growth(first):
                return Expansion((), ())
            case "arctan" if direction := sums.growth(first):
                quarter = sums.constant(self.terms.value(Apply("pi", ()) / (2 * direction), self.outer.top))
                return sums.add(
                    quarter, sums.scaled(self._smooth(function, (Div(Number("1"), arguments[0]),), scope), -1)
                )
            case "erf" if direction := sums.growth(first):
                tail = sums.exp(sums.scaled(sums.multiply(first, first), -1))
                return sums.add(sums.scaled(sums.one, direction), Expansion((), tail.bound))
            case "Gamma" | "factorial" if sums.growth(first) > 0:
                return self._stirling(sums.add(first, sums.one) if function == "factorial" else first)
        return self._smooth(function, arguments, scope)

    def _stirling(self, u: Expansion) -> Expansion:
        """Gamma(u) = sqrt(2 pi) u^(u - 1/2) e^-u (1 + O(1/u))."""
        sums = self.sums
        exponent = sums.multiply(sums.add(u, sums.scaled(sums.one, Fraction(-1, 2))), sums.log(u))
        error = Expansion((), sums.power(u, sums.graph.const(-1)).bound)
        root = self.terms.value(Apply("sqrt", (2 * Apply("pi", ()),)), self.outer.top)
        return sums.multiply(sums.constant(root), sums.exp(sums.add(exponent, sums.scaled(u, -1), error)))

    def _smooth(self, function: str, arguments: tuple[Term, ...], scope: Scope) -> Expansion:
        """Taylor's series in the one argument that varies. That each derivative is defined is a guard."""
        sums, names = self.sums, [Var(f"argument{at}") for at in range(len(arguments))]
        moving = [at for at, argument in enumerate(arguments) if self._varies(argument, scope)]
        if moving[1:] or sums.growth(self.of(arguments[moving[0]], scope)):
            raise Unknown
        parts = [sums.parted(self.of(argument, scope)) for argument in arguments]
        nodes = {name.name: level for name, (_, level, _) in zip(names, parts, strict=True)}
        slopes: list[Term] = [Apply(function, tuple(names))]
        try:
            slopes += (differentiate(slopes[order], names[moving[0]]) for order in range(sums.depth - 1))
        except NoRule:
            raise Unknown from None

        def coefficient(order: int) -> int:
            at = self.branch.value(slopes[order], Scope(), **nodes)
            return sums.graph.div(at, sums.graph.const(math.factorial(order)))

        return sums.taylor(coefficient, parts[moving[0]][2])

"""Powers with a symbolic exponent: taken apart so that they can be factored, and put together again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import sympy

from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    Use,
    Var,
    bare,
    term,
    total,
)
from symvet.document.tree import N, Node, rewrite, walk
from symvet.tidy.comparisons import ONE, ZERO, is_number, monomial, outside_definitions

_LARGEST = 60  # parts of a base or an exponent that SymPy is given


class Leaves:
    """Arithmetic on terms, by SymPy. Whatever is no arithmetic is a symbol there, and so is a definition's name."""

    def __init__(self) -> None:
        self.symbols: dict[Term, Any] = {}

    def of(self, written: Term) -> Any:
        match written:
            case Number():
                return sympy.Rational(written.value.numerator, written.value.denominator)
            case Bracket(inner):
                return self.of(inner)
            case Neg(operand):
                return -self.of(operand)
            case Add(terms):
                return sympy.Add(*map(self.of, terms))
            case Mul(factors):
                return sympy.Mul(*map(self.of, factors))
            case Div(numerator, denominator) if (below := self.of(denominator)) != 0:
                return self.of(numerator) / below
            case Pow(base, Number(digits)) if digits.isdigit() and len(digits) < 3:
                return self.of(base) ** int(digits)
        return self.symbols.setdefault(written, sympy.Symbol(f"x{len(self.symbols):04}"))

    def term(self, value: Any) -> Term:
        """What is added comes before what is subtracted, and a number last."""
        if value.is_Symbol:
            return next(written for written, symbol in self.symbols.items() if symbol == value)
        if value.is_Add:
            order = sorted(value.as_ordered_terms(), key=lambda part: (part.could_extract_minus_sign(), part.is_number))
            return total(map(self.term, order))
        constant, factors = value.as_coeff_mul()
        powers = (factor.as_base_exp() for factor in factors)
        return monomial(Fraction(int(constant.p), int(constant.q)), ((self.term(b), int(k)) for b, k in powers))

    def expanded(self, written: Term) -> Term:
        return self.term(sympy.expand(self.of(written))) if written.extent[1] <= _LARGEST else written


def is_symbolic_power(node: Node) -> bool:
    return isinstance(node, Pow) and not is_number(bare(node.exponent))


def recombined(root: N) -> N:
    """A product of equal factors as a power, exp(y log x) as x^y, and the powers of one base as one power."""
    if not any(isinstance(node, Bind | Apply) or is_symbolic_power(node) for node in walk(root)):
        return root
    return outside_definitions(root, lambda whole: rewrite(whole, _recombined))


def _recombined(node: Node) -> Node:
    match node:
        case Bind("product" | "sum" as operation, (index,), first, last, body, None) if (
            index not in body.free_symbols and last.free_symbols
        ):
            count = Leaves().expanded(last - first + 1)
            return _raised(bare(body), count) if operation == "product" else count * body
        case Apply("exp", (argument,)):
            return _from_exponential(bare(argument)) or node
        case Pow(base, Number() as times) if is_symbolic_power(inner := bare(base)) and isinstance(inner, Pow):
            return Pow(inner.base, Leaves().expanded(times * inner.exponent))
        case Mul() | Div():
            return _merged(node)
    return node


def _raised(base: Term, exponent: Term) -> Term:
    return ONE if base == ONE or exponent == ZERO else base if exponent == ONE else Pow(base, exponent)


def _from_exponential(argument: Term) -> Pow | None:
    leaves = Leaves()
    value = leaves.of(argument)
    logs = [part for part in leaves.symbols if isinstance(part, Apply) and part.function == "log"]
    if len(logs) != 1 or (exponent := value / leaves.symbols[logs[0]]).has(leaves.symbols[logs[0]]):
        return None
    return Pow(logs[0].arguments[0], leaves.term(exponent))


def _factors(whole: Term, power: int = 1) -> Iterable[tuple[Term, int]]:
    match bare(whole):
        case Mul(factors):
            return [found for factor in factors for found in _factors(factor, power)]
        case Div(numerator, denominator):
            return [*_factors(numerator, power), *_factors(denominator, -power)]
        case Pow(base, Number(digits)) if digits.isdigit():
            return [(bare(base), power * int(digits))]
    return [(bare(whole), power)]


def _merged(whole: Term) -> Term:
    factors = list(_factors(whole))
    merged = merged_powers(factors)
    return whole if len(merged) == len(factors) else monomial(Fraction(1), (f for f in merged if f[0] != ONE))


def merged_powers(factors: Iterable[tuple[Term, int]]) -> list[tuple[Term, int]]:
    """Factors with their powers, in which each base that has a symbolic exponent stands once."""
    found = list(factors)
    for base in dict.fromkeys(bare(f.base) for f, _ in found if isinstance(f, Pow) and is_symbolic_power(f)):
        own = [at for at, (f, _) in enumerate(found) if base in (f, bare(f.base) if isinstance(f, Pow) else f)]
        if len(own) == 1 and abs(found[own[0]][1]) == 1:
            continue
        leaves = Leaves()
        parts = (
            (leaves.of(f.exponent) if f != base and isinstance(f, Pow) else 1) * k
            for f, k in map(found.__getitem__, own)
        )
        exponent = sympy.expand(sympy.Add(*parts))
        side = (
            -1
            if all(part.could_extract_minus_sign() for part in sympy.Add.make_args(exponent.as_coeff_Add()[1]))
            else 1
        )
        found[own[0]] = _raised(base, leaves.term(side * exponent)), side
        found = [factor for at, factor in enumerate(found) if at not in own[1:]]
    return found


def split_powers(whole: Term, name: Callable[[Pow], Var], written: Iterable[Node]) -> Term:
    """`whole` with each symbolic power as whole powers of names: (x y)^(2n - 1) is X^2 Y^2 / (x y).

    A base goes into irreducible factors. Each is turned as it is among the terms `written`, or else so that it is
    positive where all unknowns are a little below 1/2.
    """
    leaves = Leaves()
    sums = (node for node in walk(*written) if isinstance(node, Add) and node.extent[1] <= _LARGEST)
    familiar = {sympy.expand(leaves.of(node)): node for node in sums}

    def bases(base: Term) -> list[tuple[Term, int]]:
        if base.extent[1] > _LARGEST:
            return [(base, 1)]
        above, below = sympy.fraction(sympy.together(leaves.of(base)))
        (top, tops), (bottom, bottoms) = sympy.factor_list(above), sympy.factor_list(below)
        constant, factors = top / bottom, [*tops, *((factor, -power) for factor, power in bottoms)]
        point = {symbol: sympy.Rational(10, 21 + at) for at, symbol in enumerate(leaves.symbols.values())}
        for at, (factor, power) in enumerate(factors):
            is_turned = -factor in familiar or factor.xreplace(point) < 0
            if factor not in familiar and is_turned and factor.is_Add:
                constant, factors[at] = constant * (-1) ** abs(power), (-factor, power)
        if constant <= 0:
            return [(base, 1)]
        found = [(familiar.get(factor, leaves.term(factor)), int(power)) for factor, power in factors]
        return found + [(term(int(part)), power) for part, power in ((constant.p, 1), (constant.q, -1)) if part != 1]

    def rule(node: Node) -> Node:
        if not (isinstance(node, Pow) and is_symbolic_power(node)) or node.exponent.extent[1] > _LARGEST:
            return node
        if any(isinstance(part, Var) and part.kind == "index" for part in node.free_symbols):
            return node
        base, powers = bare(node.base), list[tuple[Term, int]]()
        for part in sympy.Add.make_args(sympy.expand(leaves.of(node.exponent))):
            coefficient, rest = part.as_coeff_Mul()
            exponent, times = leaves.term(rest / coefficient.q), int(coefficient.p)
            if exponent == ONE:
                powers.append((base, times))
            else:
                powers += ((name(Pow(factor, exponent)), power * times) for factor, power in bases(base))
        return monomial(Fraction(1), (factor for factor in powers if factor[1]))

    return rewrite(whole, rule, {node: node for node in walk(whole) if isinstance(node, Use)})

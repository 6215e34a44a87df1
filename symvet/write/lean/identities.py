"""An identity of a certificate, proved by the `Is` rules of the prelude.

A term is a polynomial times some factors over others. Lean works out these quotients itself. They are followed here
only to tell it how each denominator factors, which it checks: common factors then cancel without being multiplied out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from flint import fmpz, fmpz_mpoly_ctx

from symvet.certificates.statement import subtracted
from symvet.kernel.certificate import Identity
from symvet.kernel.expansion import Expansion, Polynomial
from symvet.kernel.graph import Graph, operands
from symvet.write.lean.terms import Term, Terms

COMPUTED = "(by decide +kernel)"


@dataclass(frozen=True)
class Quotient:
    """`proof` shows that some term is `polynomial` times the factors `up` over the factors `down`."""

    proof: Term
    polynomial: Polynomial
    up: Counter[int]
    down: Counter[int]


class Identities:
    """The identities of one theorem. They share the unknowns `ρ`, and the table of factors called `table`."""

    def __init__(self, graph: Graph, terms: Terms, unknowns: Iterable[int], table: str) -> None:
        self.graph, self.terms, self.table = graph, terms, table
        self.unknowns = {at: count for count, at in enumerate(sorted(set(unknowns)))}
        self.ring = fmpz_mpoly_ctx.get(("x", max(1, len(self.unknowns))))
        self.factors: list[Polynomial] = []
        self._numbers: dict[str, int] = {}
        self._factored: dict[Term, Quotient] = {}

    def prove(self, step: Identity, view: Expansion, nonzero: Mapping[int, Term], equal: Mapping[int, Term]) -> Term:
        """`nonzero` has a proof for each denominator, and `equal` for each node that the view rewrites."""
        done: dict[int, Quotient] = {}

        def expand(at: int) -> Quotient:
            if at not in done:
                if view.is_unknown(at):
                    number = self.unknowns[at]
                    proof = self.terms.apply(f"Is.var ρ {self.table} {number}", at, "rfl")
                    found = Quotient(proof, self.ring.gen(number), Counter(), Counter())
                elif at in equal:
                    found = expand(view.rewrites[at])
                    found = replace(found, proof=self.terms.apply("Is.same", equal[at], found.proof))
                else:
                    found = self._unfold(at, [expand(part) for part in operands(self.graph.nodes[at])], nonzero)
                done[at] = self._factor(found) if at in nonzero else found
            return done[at]

        return self.terms.apply("Is.eq", expand(step.left).proof, expand(step.right).proof, COMPUTED)

    def _unfold(self, at: int, parts: Sequence[Quotient], nonzero: Mapping[int, Term]) -> Quotient:
        node = self.graph.nodes[at]
        match node[0]:
            case "const":
                whole = self._whole(node[1])
                if node[2] == 1:
                    return whole
                positive = self.terms.apply(f"Has.ne (Has.num (K := 𝕜) {fmpz(node[2])} rfl) rfl")
                return self._divided(whole, self._factor(self._whole(node[2])), positive)
            case "neg":
                return self._negated(parts[0])
            case "sub":
                return self._sum("Is.sub", parts[0], replace(parts[1], polynomial=-parts[1].polynomial))
            case "div":
                return self._divided(parts[0], parts[1], nonzero[node[2]])
            case "pow":
                base, k = parts[0], node[2]
                up, down = (+Counter({j: k * n for j, n in side.items()}) for side in (base.up, base.down))
                return Quotient(self.terms.apply(f"Is.pow {k}", base.proof), base.polynomial**k, up, down)
        result = parts[0] if parts else self._whole(int(node[0] == "mul"))
        for part, minus in zip(parts[1:], subtracted(self.graph, at)[1:], strict=True):
            if node[0] == "add":
                result = self._sum("Is.minus" if minus else "Is.add", result, part)
            else:
                result = _product(self.terms.apply("Is.mul", result.proof, part.proof), result, part)
        return result

    def _whole(self, value: int) -> Quotient:
        if value < 0:
            return self._negated(self._whole(-value))
        proof = self.terms.apply(f"Is.num ρ {self.table} {fmpz(value)}")
        return Quotient(proof, self.ring.constant(value), Counter(), Counter())

    def _negated(self, part: Quotient) -> Quotient:
        return replace(part, proof=self.terms.apply("Is.neg", part.proof), polynomial=-part.polynomial)

    def _sum(self, rule: str, a: Quotient, b: Quotient) -> Quotient:
        left, right = a.up + (b.down - a.down), b.up + (a.down - b.down)
        polynomial = self._times(a.polynomial, left - right) + self._times(b.polynomial, right - left)
        return Quotient(self.terms.apply(rule, a.proof, b.proof), polynomial, left & right, a.down | b.down)

    def _times(self, polynomial: Polynomial, factors: Counter[int]) -> Polynomial:
        for number, power in factors.items():
            polynomial = polynomial * self.factors[number] ** power
        return polynomial

    def _divided(self, a: Quotient, b: Quotient, nonzero: Term) -> Quotient:
        return _product(self.terms.apply("Is.div", a.proof, b.proof, nonzero), a, replace(b, up=b.down, down=b.up))

    def _factor(self, part: Quotient) -> Quotient:
        """`part`, with a polynomial of 1."""
        if part.proof not in self._factored:
            content, factors = part.polynomial.factor()
            constants = [(self.ring.constant(c), 1) for c in (content // abs(content), abs(content)) if c != 1]
            found = part.up + Counter({self._number(factor): int(power) for factor, power in [*constants, *factors]})
            up, down = found - part.down, part.down - found
            proof = self.terms.apply(f"Is.factor {[*up.elements()]} {[*down.elements()]}", part.proof, COMPUTED)
            self._factored[part.proof] = self._factored[proof] = Quotient(proof, self.ring.constant(1), up, down)
        return self._factored[part.proof]

    def _number(self, factor: Polynomial) -> int:
        number = self._numbers.setdefault(repr(factor), len(self.factors))
        if number == len(self.factors):
            self.factors.append(factor)
        return number

    def table_text(self) -> str:
        return _array([_polynomial(factor) for factor in self.factors] or ["(.num 1)"])

    def unknowns_text(self) -> str:
        return _array([f"n{at}" for at in self.unknowns] or ["0"])


def _product(proof: Term, a: Quotient, b: Quotient) -> Quotient:
    up, down = a.up + b.up, a.down + b.down
    return Quotient(proof, a.polynomial * b.polynomial, up - down, down - up)


def _balanced(items: Sequence[str], join: Callable[[int], str], start: int = 0) -> str:
    """A binary tree of `items`. `join` gives a branch's head from the position of the first item on its right."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return (
        f"({join(start + half)} {_balanced(items[:half], join, start)} {_balanced(items[half:], join, start + half)})"
    )


def _array(items: Sequence[str]) -> str:
    return _balanced([f"(.leaf {item})" for item in items], lambda at: f".branch {at}")


def _polynomial(polynomial: Polynomial) -> str:
    monomials = []
    for powers, coefficient in polynomial.terms():
        factors = [f"(.var {i})" if k == 1 else f"(.pow (.var {i}) {k})" for i, k in enumerate(powers) if k]
        if coefficient != 1 or not factors:
            factors.insert(0, f"(.num ({coefficient}))")
        monomials.append(_balanced(factors, lambda _: ".mul"))
    return _balanced(monomials, lambda _: ".add")

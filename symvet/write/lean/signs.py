"""Follows the kernel through a certificate, and keeps a Lean proof of every set of signs that it records.

Each method does what the one of the same name in `symvet.kernel.verify` does, so a certificate that the kernel accepts
gives a proof. A case ends as soon as some node has no sign left.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from flint import fmpz

from symvet.certificates.statement import subtracted, written_operands
from symvet.kernel.certificate import Case, Certificate, Identity, Proof
from symvet.kernel.expansion import Expansion
from symvet.kernel.graph import (
    ANY,
    FALSE,
    FORMULAS,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Graph,
    Rejected,
    operands,
)
from symvet.kernel.signs import NEGATED, combine
from symvet.kernel.verify import identities, side_conditions
from symvet.write.lean.identities import Identities
from symvet.write.lean.terms import Part, Term, Terms

_SIGNS = ("none", "neg", "zero", "nonpos", "pos", "nonzero", "nonneg", "any")


@dataclass(frozen=True)
class Fact:
    """`proof` shows that some term, or the truth of some formula, has one of `signs`."""

    signs: int
    proof: Term


class _Closed(Exception):
    def __init__(self, proof: Term) -> None:
        self.proof = proof


class _Knowledge:
    def __init__(self, graph: Graph, terms: Terms) -> None:
        self.graph, self.terms = graph, terms
        self.known: dict[int, Fact] = {}
        self.equalities: dict[tuple[int, int], Term] = {}

    def copy(self) -> _Knowledge:
        other = _Knowledge(self.graph, self.terms)
        other.known, other.equalities = self.known.copy(), self.equalities.copy()
        return other

    def fact(self, signs: int, *parts: Part) -> Fact:
        return Fact(signs, self.terms.apply(*parts))

    def by(self, rule: str, signs: int, *parts: Part) -> Fact:
        return self.fact(signs, f"Has.{rule} .{_SIGNS[signs]}", *parts, "rfl")

    def recorded(self, at: int) -> Fact:
        if at in self.known:
            return self.known[at]
        if self.graph.nodes[at][0] in FORMULAS:
            return self.fact(NONZERO, "Has.either (K := 𝕜)", at)
        return self.fact(ANY, "Has.any", at)

    def record(self, at: int, fact: Fact) -> Fact:
        before = self.recorded(at)
        if not before.signs & ~fact.signs:
            return before
        if fact.signs & ~before.signs:
            fact = self.by("meet", before.signs & fact.signs, before.proof, fact.proof)
        if not fact.signs:
            raise _Closed(self.terms.apply("Has.absurd", fact.proof))
        self.known[at] = fact
        return fact

    def narrow(self, at: int, fact: Fact) -> None:
        node = self.graph.nodes[at]
        before, now = self.recorded(at), self.record(at, fact)
        if now.signs == before.signs or now.signs not in (TRUE, FALSE):
            return
        if node[0] == "rel":
            signs = node[2] if now.signs == TRUE else ANY & ~node[2]
            self.narrow(node[1], self.by("ofRel", signs, self.meaning(at), now.proof))
        elif node[0] == "not":
            self.narrow(node[1], self.by("ofNot", NEGATED[now.signs], now.proof))
        elif node[0] == ("and" if now.signs == TRUE else "or") and node[1:]:
            for part in node[1:-1]:
                self.narrow(part, self.fact(now.signs, f"Has.{node[0]}Left", now.proof))
                now = self.fact(now.signs, f"Has.{node[0]}Right", now.proof)
            self.narrow(node[-1], now)

    def meaning(self, relation: int) -> Term:
        """That a relation, as it is written, holds just if its term has one of its signs."""
        sides = written_operands(self.graph, relation)
        return self.terms.apply(f"{'Gap' if sides[1:] else 'Zero'}.{_SIGNS[self.graph.nodes[relation][2]]}", *sides)

    def signs(self, at: int, seen: dict[int, Fact] | None = None) -> Fact:
        seen = {} if seen is None else seen
        below = []
        for operand in operands(self.graph.nodes[at]):
            fact = self.recorded(operand)
            if fact.signs & (fact.signs - 1):
                fact = seen.get(operand) or self.signs(operand, seen)
            below.append(fact)
        seen[at] = self.record(at, self.combine(at, below))
        return seen[at]

    def combine(self, at: int, below: Sequence[Fact]) -> Fact:
        node = self.graph.nodes[at]
        kind, signs = node[0], combine(node, [fact.signs for fact in below])
        match kind:
            case "var":
                return self.recorded(at)
            case "const":
                whole = self.whole(node[1])
                return whole if node[2] == 1 else self.binary("div", whole, self.whole(node[2]))
            case "pow":
                return self.by("pow", signs, str(node[2]), below[0].proof)
            case "rel":
                return self.by("rel", signs, self.meaning(at), below[0].proof)
            case "add" | "mul" if not below:
                return self.whole(int(kind == "mul"))
            case "and" | "or" if not below:
                return self.fact(signs, "Has.given (K := 𝕜) trivial" if kind == "and" else "Has.denied (K := 𝕜) id")
            case "and" | "or":
                return reduce(lambda rest, fact: self.binary(kind, fact, rest), reversed(below))
            case "add" | "mul":
                result = below[0]
                for fact, minus in zip(below[1:], subtracted(self.graph, at)[1:], strict=True):
                    result = self.binary(kind, result, fact, "minus" if minus and kind == "add" else kind)
                return result
        return self.by(kind, signs, *(fact.proof for fact in below))

    def binary(self, kind: str, a: Fact, b: Fact, rule: str = "") -> Fact:
        return self.by(rule or kind, combine((kind,), (a.signs, b.signs)), a.proof, b.proof)

    def whole(self, value: int) -> Fact:
        if value < 0:
            return self.by("neg", NEGATIVE, self.whole(-value).proof)
        if value == 0:
            return self.fact(ZERO, "Has.zero (K := 𝕜)")
        return self.fact(POSITIVE, f"Has.num (K := 𝕜) {fmpz(value)} rfl")

    def within(self, at: int, signs: int) -> Term | None:
        fact = self.recorded(at)
        if fact.signs & ~signs:
            fact = self.signs(at)
        return None if fact.signs & ~signs else fact.proof

    def equal(self, a: int, b: int) -> Term:
        if (a, b) in self.equalities:
            return self.equalities[a, b]
        if (b, a) in self.equalities:
            return self.terms.apply("Eq.symm", self.equalities[b, a])
        graph = self.graph
        node, other = graph.nodes[a], graph.nodes[b]
        branches: list[tuple[bool, int, int, str]] = []
        if node[0] == "sign":
            values = ((-1, NEGATIVE, "signNeg"), (0, ZERO, "signZero"), (1, POSITIVE, "signPos"))
            branches = [(other == ("const", value, 1), node[1], signs, rule) for value, signs, rule in values]
        elif node[0] == "abs":
            branches = [(b == node[1], node[1], NONNEGATIVE, "absSame")]
            branches += [(other == ("neg", node[1]), node[1], NONPOSITIVE, "absNeg")]
        elif node[0] in ("min", "max"):
            gap, first = graph.sub(node[1], node[2]), NONPOSITIVE if node[0] == "min" else NONNEGATIVE
            branches = [(b == node[1], gap, first, f"{node[0]}Left")]
            branches += [(b == node[2], gap, NEGATED[first], f"{node[0]}Right")]
        for taken, test, signs, rule in (*branches, (True, graph.sub(a, b), ZERO, "eq")):
            if taken and (proof := self.within(test, signs)):
                return self.terms.apply(f"Has.{rule}", proof, "rfl")
        raise Rejected(f"node {a} is not known to equal node {b}")


class Replay:
    """A certificate that the kernel has accepted. `graph` holds its nodes, and `table` names its table of factors."""

    def __init__(self, graph: Graph, certificate: Certificate, table: str) -> None:
        self.graph, self.certificate, self.terms = graph, certificate, Terms()
        roots: dict[int, set[int]] = {}
        for step in identities(certificate.proof):
            roots.setdefault(step.view, set()).update((step.left, step.right))
        self.views = {number: Expansion(graph, certificate.views[number], nodes) for number, nodes in roots.items()}
        unknowns = (at for view in self.views.values() for at in view.unknowns)
        self.identities = Identities(graph, self.terms, unknowns, table)

    def absurdity(self, premises: Sequence[int], conclusion: int) -> Term:
        """A proof of False from the premises, each called h and its node's number, and from `denial`."""
        knowledge = _Knowledge(self.graph, self.terms)
        given = [(at, knowledge.fact(TRUE, f"Has.given (K := 𝕜) h{at}")) for at in premises]
        given.append((conclusion, knowledge.fact(FALSE, "Has.denied (K := 𝕜) denial")))
        return self.refute(self.certificate.proof, knowledge, given)

    def refute(self, proof: Proof, knowledge: _Knowledge, given: Sequence[tuple[int, Fact]]) -> Term:
        try:
            for at, fact in given:
                knowledge.narrow(at, fact)
            for step in proof.steps:
                if isinstance(step, Case):
                    knowledge.narrow(step.node, self.exclude(step, knowledge.copy()))
                else:
                    self.identify(step, knowledge)
            knowledge.signs(proof.absurd)
        except _Closed as closed:
            return closed.proof
        raise Rejected(f"node {proof.absurd} is not absurd")

    def exclude(self, case: Case, inside: _Knowledge) -> Fact:
        supposed, others = self.terms.suppose(), ANY & ~case.signs
        absurdity = self.refute(case.proof, inside, [(case.node, Fact(case.signs, supposed))])
        if supposed.number not in absurdity.open:
            raise _Closed(absurdity)
        subject = self.terms.apply("truth 𝕜", case.node) if self.graph.nodes[case.node][0] in FORMULAS else case.node
        rule = f"Has.exclude .{_SIGNS[others]} .{_SIGNS[case.signs]}"
        return Fact(others, self.terms.apply(rule, subject, "rfl", absurdity, closes=supposed))

    def identify(self, step: Identity, knowledge: _Knowledge) -> None:
        view = self.views[step.view]
        denominators, rewrites = side_conditions(view, step)
        nonzero = {}
        for at in denominators:
            proof = knowledge.within(at, NONZERO)
            if proof is None:
                raise Rejected(f"the denominator {at} may be zero")
            nonzero[at] = self.terms.apply("Has.ne", proof, "rfl")
        equal = self.identities.prove(step, view, nonzero, {a: knowledge.equal(a, b) for a, b in rewrites})
        knowledge.equalities[step.left, step.right] = equal
        right = knowledge.signs(step.right)
        knowledge.narrow(step.left, knowledge.fact(right.signs, "Has.same", equal, right.proof))
        left = knowledge.recorded(step.left)
        backwards = self.terms.apply("Eq.symm", equal)
        knowledge.narrow(step.right, knowledge.fact(left.signs, "Has.same", backwards, left.proof))

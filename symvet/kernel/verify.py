"""Checks a certificate against an obligation, exactly.

The invariant: at every point where the hypotheses hold, the conclusion fails and the open cases apply, each node
has one of the signs recorded for it, and each recorded pair is equal. A node with no sign shows that there is no such
point.
"""

from __future__ import annotations

from collections.abc import Iterator

from symvet.kernel.certificate import Case, Certificate, Identity, Proof
from symvet.kernel.expansion import Expansion
from symvet.kernel.graph import (
    ANY,
    FALSE,
    FORMULAS,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    TRUE,
    ZERO,
    Graph,
    Rejected,
    operands,
)
from symvet.kernel.obligation import Obligation
from symvet.kernel.signs import NEGATED, combine


def verify(obligation: Obligation, certificate: Certificate) -> None:
    """Return if `certificate` proves `obligation`, and raise `Rejected` if not."""
    claimed = Graph(obligation.nodes)
    for formula in (obligation.goal, *obligation.conditions, *(h.formula for h in obligation.hypotheses)):
        if _node(claimed, formula)[:1] not in [(kind,) for kind in FORMULAS]:
            raise Rejected(f"node {formula} is not a formula")
    graph = Graph((*obligation.nodes, *certificate.nodes))
    graph.validate()
    knowledge = Knowledge(graph)
    for _, premise in obligation.premises(graph):
        knowledge.narrow(premise, TRUE)
    knowledge.narrow(obligation.conclusion(graph), FALSE)
    _Checker(graph, certificate).refute(certificate.proof, knowledge)


class Knowledge:
    """What is known in one case of a proof."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.known: dict[int, int] = {}
        self.equalities: set[tuple[int, int]] = set()

    def copy(self) -> Knowledge:
        other = Knowledge(self.graph)
        other.known, other.equalities = self.known.copy(), self.equalities.copy()
        return other

    def narrow(self, at: int, signs: int) -> None:
        """Record that `at` has one of `signs`, and what that says of the parts of a formula."""
        node = self.graph.nodes[at]
        before = self.known.get(at, ANY)
        now = self.known[at] = before & signs & (TRUE | FALSE if node[0] in FORMULAS else ANY)
        if now == before or now not in (TRUE, FALSE):
            return
        if node[0] == "rel":
            self.narrow(node[1], node[2] if now == TRUE else ANY & ~node[2])
        elif node[0] == "not":
            self.narrow(node[1], NEGATED[now])
        elif node[0] == ("and" if now == TRUE else "or"):
            for part in node[1:]:
                self.narrow(part, now)

    def signs(self, at: int, seen: dict[int, int] | None = None) -> int:
        """The signs of `at`: those recorded, less those that its operands rule out."""
        seen = {} if seen is None else seen
        node = self.graph.nodes[at]
        below = []
        for operand in operands(node):
            signs = self.known.get(operand, ANY)
            if signs & (signs - 1):  # more than one is left, so a look inside may help
                signs = seen[operand] if operand in seen else self.signs(operand, seen)
            below.append(signs)
        seen[at] = self.known[at] = self.known.get(at, ANY) & combine(node, below)
        return seen[at]

    def within(self, at: int, signs: int) -> bool:
        return not self.known.get(at, ANY) & ~signs or not self.signs(at) & ~signs

    def equal(self, a: int, b: int) -> bool:
        """Whether a = b: by an identity, by their difference, or as the branch that a sign, abs, min or max takes."""
        if (a, b) in self.equalities or (b, a) in self.equalities:
            return True
        graph = self.graph
        node, other = graph.nodes[a], graph.nodes[b]
        branches: list[tuple[bool, int, int]] = []
        if node[0] == "sign":
            values = ((-1, NEGATIVE), (0, ZERO), (1, POSITIVE))
            branches = [(other == ("const", value, 1), node[1], signs) for value, signs in values]
        elif node[0] == "abs":
            branches = [(b == node[1], node[1], NONNEGATIVE), (other == ("neg", node[1]), node[1], NONPOSITIVE)]
        elif node[0] in ("min", "max"):
            gap, first = graph.sub(node[1], node[2]), NONPOSITIVE if node[0] == "min" else NONNEGATIVE
            branches = [(b == node[1], gap, first), (b == node[2], gap, NEGATED[first])]
        branches.append((True, graph.sub(a, b), ZERO))
        return any(taken and self.within(test, signs) for taken, test, signs in branches)


class _Checker:
    def __init__(self, graph: Graph, certificate: Certificate) -> None:
        self.graph = graph
        roots: dict[int, set[int]] = {}
        for step in identities(certificate.proof):
            if type(step.view) is not int or not 0 <= step.view < len(certificate.views):
                raise Rejected(f"there is no view {step.view!r}")
            roots.setdefault(step.view, set()).update((step.left, step.right))
        self.expansions = {}
        for number, terms in roots.items():
            view = certificate.views[number]
            for at in (*terms, *view.atoms, *(side for pair in view.rewrites for side in pair)):
                if _node(graph, at)[0] in FORMULAS:
                    raise Rejected(f"node {at} is not a term")
            self.expansions[number] = Expansion(graph, view, terms)
        self.passed: dict[Identity, tuple[list[int], list[tuple[int, int]]]] = {}

    def refute(self, proof: Proof, knowledge: Knowledge) -> None:
        for step in proof.steps:
            if isinstance(step, Case):
                _node(self.graph, step.node)
                if type(step.signs) is not int or not 0 <= step.signs <= ANY:
                    raise Rejected(f"{step.signs!r} is not a set of signs")
                inside = knowledge.copy()
                inside.narrow(step.node, step.signs)
                self.refute(step.proof, inside)
                knowledge.narrow(step.node, ANY & ~step.signs)
            else:
                self.identify(step, knowledge)
        _node(self.graph, proof.absurd)
        if knowledge.signs(proof.absurd):
            raise Rejected(f"node {proof.absurd} is not absurd")

    def identify(self, step: Identity, knowledge: Knowledge) -> None:
        if step not in self.passed:
            expansion = self.expansions[step.view]
            if not expansion.equal(step.left, step.right):
                raise Rejected(f"nodes {step.left} and {step.right} differ")
            self.passed[step] = side_conditions(expansion, step)
        denominators, rewrites = self.passed[step]
        for denominator in denominators:
            if not knowledge.within(denominator, ANY & ~ZERO):
                raise Rejected(f"the denominator {denominator} may be zero")
        for a, b in rewrites:
            if not knowledge.equal(a, b):
                raise Rejected(f"node {a} is not known to equal node {b}")
        knowledge.equalities.add((step.left, step.right))
        shared = knowledge.known.get(step.left, ANY) & knowledge.signs(step.right)
        knowledge.narrow(step.left, shared)
        knowledge.narrow(step.right, shared)


def side_conditions(expansion: Expansion, step: Identity) -> tuple[list[int], list[tuple[int, int]]]:
    """The denominators that an identity clears, and the rewrites that it uses."""
    denominators, rewrites = [], []
    for at in expansion.reached((step.left, step.right)):
        if at in expansion.rewrites:
            rewrites.append((at, expansion.rewrites[at]))
        elif expansion.graph.nodes[at][0] == "div" and at not in expansion.atoms:
            denominators.append(expansion.graph.nodes[at][2])
    return denominators, rewrites


def identities(proof: Proof) -> Iterator[Identity]:
    for step in proof.steps:
        yield from identities(step.proof) if isinstance(step, Case) else (step,)


def _node(graph: Graph, at: int) -> tuple[object, ...]:
    if type(at) is not int or not 0 <= at < len(graph.nodes):
        raise Rejected(f"there is no node {at!r}")
    return graph.nodes[at]

"""Tells a certificate as a sequence of moves, in the author's terms."""

from __future__ import annotations

from collections.abc import Iterator

from symvet.check.written import OPERATORS, Written
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.terms import Term, Var
from symvet.kernel.certificate import Case, Identity, Proof
from symvet.kernel.graph import ANY, FALSE, FORMULAS, TRUE, Graph
from symvet.kernel.verify import Knowledge
from symvet.results.evidence import Argument, Discharge

_MOST_SYMBOLS = 150  # a longer term is shown as a letter


def arguments(discharge: Discharge) -> list[Argument]:
    """The moves that lead from the claim's failing to a contradiction. A proof by Z3 has none to show."""
    obligation, certificate = discharge.obligation, discharge.certificate
    if certificate is None:
        return []
    graph = Graph((*obligation.nodes, *certificate.nodes))
    knowledge = Knowledge(graph)
    for _, premise in obligation.premises(graph):
        knowledge.narrow(premise, TRUE)
    conclusion = obligation.conclusion(graph)
    knowledge.narrow(conclusion, FALSE)
    return list(_Teller(graph, discharge, conclusion).tell(certificate.proof, knowledge, 0))


class _Teller:
    def __init__(self, graph: Graph, discharge: Discharge, conclusion: int) -> None:
        self.graph, self.conclusion, self.goal = graph, conclusion, discharge.obligation.goal
        self.letters: dict[int, Term] = {}
        measure = Written(graph.nodes, discharge.terms)
        for at, node in enumerate(graph.nodes):
            if node[0] not in FORMULAS and measure.size(at) > _MOST_SYMBOLS:
                self.letters[at] = Var(f"T_{at}")
        self.written = Written(graph.nodes, {**discharge.terms, **self.letters})

    def says(self, at: int, signs: int) -> Formula:
        node = self.graph.nodes[at]
        if node[0] not in FORMULAS:
            return self.written.relation(at, signs)
        if signs & TRUE:
            return self.written.formula(self.goal if at == self.conclusion else at)
        if node[0] == "rel":
            return self.written.relation(node[1], ANY & ~node[2])
        return Logic("not", (self.says(at, TRUE),))

    def tell(self, proof: Proof, knowledge: Knowledge, depth: int) -> Iterator[Argument]:
        for step in proof.steps:
            yield from (
                self.case(step, knowledge, depth) if isinstance(step, Case) else self.identity(step, knowledge, depth)
            )
        signs = knowledge.known.get(proof.absurd, ANY)
        if signs in OPERATORS:
            yield Argument("absurd", self.says(proof.absurd, signs), depth)

    def case(self, step: Case, knowledge: Knowledge, depth: int) -> Iterator[Argument]:
        inside = knowledge.copy()
        inside.narrow(step.node, step.signs)
        knowledge.narrow(step.node, ANY & ~step.signs)
        if step.signs in OPERATORS and step.proof.steps:
            yield Argument("suppose", self.says(step.node, step.signs), depth)
            yield from self.tell(step.proof, inside, depth + 1)
            yield Argument("hence", self.says(step.node, ANY & ~step.signs), depth)

    def identity(self, step: Identity, knowledge: Knowledge, depth: int) -> Iterator[Argument]:
        signs = knowledge.signs(step.right)
        if shared := knowledge.known.get(step.left, ANY) & signs:
            knowledge.narrow(step.left, shared)
        left, right = self.written.term(step.left), self.written.term(step.right)
        if left != right:
            yield Argument("identity", Relation(left, "=", right), depth, OPERATORS.get(signs, ""))

"""What is to be proved, as plain data."""

from __future__ import annotations

from dataclasses import dataclass

from symvet.kernel.graph import NONZERO, Graph, Node


@dataclass(frozen=True)
class Hypothesis:
    """A formula taken as true. If it `asserts`, so is that none of its denominators is zero.

    An author's assumption asserts. A fact that is supplied about a log or a sum does not, and carries its own guard.
    """

    name: str
    formula: int
    asserts: bool = True


@dataclass(frozen=True)
class Obligation:
    """At every real point where the hypotheses hold, so do `conditions` and `goal`, and no denominator in them is 0."""

    nodes: tuple[Node, ...]
    hypotheses: tuple[Hypothesis, ...]
    goal: int
    conditions: tuple[int, ...] = ()

    def premises(self, graph: Graph) -> list[tuple[str, int]]:
        """Every formula that may be taken as true, with the name of the hypothesis that gives it."""
        found = [(hypothesis.name, hypothesis.formula) for hypothesis in self.hypotheses]
        for hypothesis in self.hypotheses:
            if hypothesis.asserts:
                found += [
                    (hypothesis.name, graph.node("rel", d, NONZERO)) for d in graph.denominators(hypothesis.formula)
                ]
        return found

    def conclusion(self, graph: Graph) -> int:
        """The conjunction to be shown: the denominators, then the conditions, then the goal."""
        nonzero = [graph.node("rel", d, NONZERO) for d in graph.denominators(*self.conditions, self.goal)]
        return graph.node("and", *dict.fromkeys([*nonzero, *self.conditions]), self.goal)

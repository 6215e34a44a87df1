"""Which results rest on which assumptions, going by what the proofs that were found made use of."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from symvet.document.errata import resolve
from symvet.document.formulas import Formula
from symvet.document.structure import Assumption, Unread
from symvet.results.result import Result, TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.findings import short_name
from symvet.write.html.margin import anchor
from symvet.write.phrases import Phrase, is_unnamed, label, listed, spans


@dataclass
class Premise:
    """`users` are the theorems that rest on it, and `idle` those that state it and are proved without it."""

    name: str
    content: Formula | Unread | str
    users: list[TheoremResult] = field(default_factory=list)
    idle: list[TheoremResult] = field(default_factory=list)
    unsettled: list[TheoremResult] = field(default_factory=list)
    stated: list[Assumption] = field(default_factory=list)

    @property
    def id(self) -> str:
        return anchor(f"assumption {self.name} {self.content}")


def users(assumption: Assumption, theorem: TheoremResult) -> list[Result]:
    """The steps whose verdicts used the assumption. Two displays may each add one of the same name."""
    return [
        result
        for result in theorem.results
        if assumption.name in result.uses
        and any((a.name, a.place) == (assumption.name, assumption.place) for a in result.step.context.assumptions)
    ]


def steps_named(results: Iterable[Result]) -> Phrase:
    """`the statement and steps 1–3, 5`."""
    steps = [result.step for result in results]
    names = [short_name(step) for step in steps if not step.is_statement]
    numbers = [int(name.removeprefix("step ")) for name in names if name.startswith("step ")]
    named = [f"step{'s' * (len(numbers) > 1)} {spans(numbers)}"] if numbers else []
    named += (name for name in names if not name.startswith("step "))
    return listed(["the statement"] * any(step.is_statement for step in steps) + named)


def shown_name(assumption: Assumption) -> str:
    return "" if is_unnamed(assumption.name) else label(assumption.name)


def premises(theorems: Iterable[TheoremResult]) -> list[Premise]:
    """Networks and regularity first, then the assumptions as they first appear, then what is taken on trust."""
    network = Premise("Network", "the independences that the result’s network states")
    regular = Premise("Regularity", "probabilities lie strictly between 0 and 1")
    solver = Premise("Z3", "the solver is right where it gives no certificate")
    stated: dict[tuple[str, Formula], Premise] = {}
    trusted: list[Premise] = []
    for theorem in (theorem for theorem in theorems if theorem.results or not theorem.theorem.is_text):
        results = theorem.results
        contexts = [theorem.theorem.context, *((result.step.block or result.step).context for result in results)]
        uses: dict[int, tuple[Premise, bool]] = {}
        if any(context.network for context in contexts):
            uses[id(network)] = network, True
        if any(context.is_regular for context in contexts):
            uses[id(regular)] = regular, any("regular" in result.uses for result in results)
        if any(result.checked_by == "z3" for result in results):
            uses[id(solver)] = solver, True
        for assumption in {(a.name, a.place): a for context in contexts[::-1] for a in context.assumptions}.values():
            name, claim = shown_name(assumption), resolve(assumption.formula)
            premise = stated.setdefault((name, claim), Premise(name, claim))
            premise.stated.append(assumption)
            uses[id(premise)] = premise, bool(users(assumption, theorem)) or uses.get(id(premise), (0, False))[1]
        is_proved = bool(results) and all(result.verdict == Verdict.PROVED for result in results)
        for premise, is_used in uses.values():
            (premise.users if is_used else premise.idle if is_proved else premise.unsettled).append(theorem)
        assumed = (result for result in results if result.verdict == Verdict.ASSUMED and not result.inferred)
        trusted += (Premise("On trust", result.step.claim, [theorem]) for result in assumed)
    found = (network, regular, *stated.values(), *trusted, solver)
    return [premise for premise in found if premise.users or premise.idle or premise.unsettled]

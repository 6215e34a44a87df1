"""A step with moments as one in real arithmetic. This is trusted.

Equations between random variables are put inside the moments, and each raw moment becomes an unknown. A proof is
conditional on those that are not known to exist. Values for them need not come from any distribution, so they refute
nothing: that takes a table of outcomes, or named distributions that leave no moment unknown.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from symvet.check.outcomes import distribution
from symvet.check.parts import split
from symvet.check.plans import Check
from symvet.document import matrices
from symvet.document.binding import free, unfolded
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction, conjuncts, formula
from symvet.document.measures import finite
from symvet.document.moments import Law, Moment, Sorts, has_moments, moments_in
from symvet.document.randomness import is_drawn, is_random, names_at_an_outcome, varying
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Element, Number, Opaque, Var
from symvet.document.tree import N, Node, rewrite, walk
from symvet.lower.lowered import OutOfScope
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.theories.moments import bounds, existence, laws
from symvet.theories.moments.atoms import Atoms
from symvet.theories.moments.equations import Equations
from symvet.theories.moments.facts import law_of
from symvet.theories.moments.lemmas import Reduction

_HOLDING = (Verdict.PROVED, Verdict.CONDITIONAL)


def checked(step: Step, check: Check) -> Result:
    """`check` is given steps that have no moments."""
    claim = formula(step.claim)
    own = split(claim, step.context)[0]
    try:
        problem = _Problem(step, check)
    except OutOfScope as limit:
        return Result(step, Verdict.UNDECIDED, reason=str(limit))
    result = problem.by_raw_moments()
    if result.verdict not in (Verdict.VACUOUS, Verdict.UNREAD) and (event := problem.impossible()) is not None:
        return Result(step, Verdict.UNDECIDED, reason=f"it is given that {event}, which cannot happen")
    if result.verdict in (*_HOLDING, Verdict.VACUOUS, Verdict.UNREAD):
        return result
    if not has_moments(claim, *(found.formula for found in own.assumptions)):
        return result
    if (shown := problem.at_each_outcome()) is not None:
        return shown
    joined = (node for node in walk(claim) if isinstance(node, Logic) and node.connective != "and")
    if any(is_random(node, moment.sorts) for node in joined for moment in problem.moments):
        reason = "a relation between random variables may be meant at one outcome or at all: make it an assumption"
        return Result(step, Verdict.UNDECIDED, reason=reason)
    if table := distribution(
        claim, replace(own, assumptions=(*own.assumptions, *problem.ranges)), result.counterexample, check.deadline
    ):
        return Result(step, Verdict.REFUTED, "kernel", counterexample=table[0], sides=table[1])
    if result.counterexample is None:
        return result
    if doubtful := _of_no_known_sort(claim):
        narrow = replace(step, context=replace(own, assumptions=tuple(_narrowed_all(own.assumptions))))
        problem = _Problem(replace(narrow, claim=_narrowed(claim)), check)
        result = replace(problem.by_raw_moments(), step=step)
        if result.counterexample is None or result.verdict in _HOLDING:
            reason = f"it does not follow unless {doubtful[0]} is a constant, and nothing says that it is"
            return Result(step, Verdict.UNDECIDED, reason=reason, is_gap=result.verdict in _HOLDING)
    is_sure = not problem.is_pathwise if result.verdict == Verdict.REFUTED else _is_equation(claim)
    if not (problem.is_whole and is_sure):
        return Result(step, Verdict.UNDECIDED, reason="no proof was found, and no distribution for which it fails")
    return result


class _Problem:
    """It `is_whole` if nothing that is known of the unknowns has been left out.

    It `is_pathwise` if a random variable stands outside the moments, where its distribution is not taken into account.
    """

    def __init__(self, step: Step, check: Check) -> None:
        self.step, self.check, self.written = step, check, formula(step.claim)
        self.reduction, self.atoms, self.is_whole = Reduction(), Atoms(), True
        self.equations = Equations(step.context.assumptions, self.written)
        self.filled = self.equations.put_in(self.written)
        self.claim = self.reduction.of(self.filled)
        self.atoms.of(self.claim)
        formulas = [self.written, *(found.formula for found in step.context.assumptions)]
        self.moments = [moment for root in formulas for moment in moments_in(root)]
        for law in (fact for moment in self.moments for fact in moment.sorts.facts if isinstance(fact, Law)):
            if not law.indices and not matrices.has_matrices(law):
                self.reduction.bounds |= dict.fromkeys(laws.ranges(law.name, law.parameters), law.words)
        self.is_pathwise = any(is_random(root, moment.sorts) for root in formulas for moment in self.moments)
        self.sources = {"": [*self.equations.used, *self.reduction.facts]}
        self.assumptions: list[Assumption] = []
        self._averaged: dict[Formula, str] = {}
        for found in step.context.assumptions:
            self.is_whole &= self._add(found)

    @property
    def ranges(self) -> list[Assumption]:
        """Those of the parameters of each distribution."""
        limits = self.reduction.bounds
        named = dict.fromkeys(limits.values())
        return [Assumption(words, conjunction(bound for bound in limits if limits[bound] == words)) for words in named]

    def _add(self, found: Assumption) -> bool:
        self.equations.used = {}
        self.reduction.afresh()
        with suppress(OutOfScope):
            raw = conjunction(self.reduction.given(self.equations.put_in(part)) for part in conjuncts(found.formula))
            self.atoms.of(raw)
            self.assumptions.append(replace(found, formula=raw) if has_moments(found.formula) else found)
            self.sources.setdefault(found.name, []).extend((*self.equations.used, *self.reduction.facts))
            return True
        return False

    def impossible(self) -> Formula | None:
        """An event that the claim conditions on, and that the assumptions or the distributions rule out."""
        given = {conjunction(n.events): n for n in walk(self.written) if isinstance(n, Moment) and n.events}
        plain = [found for found in self.step.context.assumptions if not has_moments(found.formula)]
        for event, moment in given.items():
            if has_moments(event) or not free(event) <= free(self.written) or any(k == "index" for _, k in free(event)):
                continue
            names = (name for name in walk(event) if isinstance(name, Var | Element) and moment.under is None)
            known = ((name, law) for name in names if (law := law_of(name, moment.sorts)) and not law.indices)
            values = (fact for name, law in known for fact in laws.support(law.name, law.parameters, name))
            within = (Assumption(f"support {at}", fact) for at, fact in enumerate(values))
            context = replace(self.step.context, assumptions=(*plain, *within))
            if self.check(replace(self.step, claim=Logic("not", (event,)), context=context)).verdict == Verdict.PROVED:
                return event
        return None

    def by_raw_moments(self) -> Result:
        """An equation seldom needs the inequalities, and they slow the search."""
        written = [node for node in walk(self.filled) if isinstance(node, Moment)]
        facts = list(self._averages(written))
        if not _is_equation(self.written) or any(moment.kind == "Corr" for moment in written):
            facts += ((bounds.SEMIDEFINITE, fact) for fact in bounds.semidefinite([*written, *self.moments]))
            facts += bounds.curved(written)
        for count, (rule, fact) in enumerate(dict.fromkeys(facts)):
            if not any(kind == "index" for _, kind in free(fact)):
                self.sources[f"{rule} {count}"] = [self._averaged[fact]] if fact in self._averaged else []
                self._add(Assumption(f"{rule} {count}", fact))
        self.is_whole &= self.reduction.is_bounded or _is_equation(self.written)
        return self._result(self.claim, self.assumptions)

    def _averages(self, written: Sequence[Moment]) -> Iterator[tuple[str, Formula]]:
        """The means of the relations between random variables."""
        defining = {own.source for own in self.equations.equations}
        for found in (found for found in self.step.context.assumptions if written and found.name not in defining):
            for part in (
                part for part in conjuncts(found.formula) if _is_equation(part) or not _is_equation(self.written)
            ):
                for fact in bounds.averaged(part, written[0], written):
                    self._averaged[fact] = found.name
                    yield bounds.MONOTONE, fact

    def at_each_outcome(self) -> Result | None:
        """A relation that holds at each outcome holds of the means."""
        raws = sorted(moments_in(self.claim), key=existence.is_polynomial)
        if not raws or not isinstance(self.claim, Relation):
            return None
        if _is_equation(self.claim) and existence.is_polynomial(raws[0]):
            return None
        within = raws[0].sorted_as(moments_in(self.written)[0].sorts)
        if (found := bounds.at_each_outcome(self.claim, within)) is None:
            return None

        def is_kept(premise: Formula) -> bool:
            names = bounds.spelt(varying(premise, within))
            is_about = names <= found[1] and bounds.holds_throughout(premise, within)
            return not has_moments(premise) and (
                is_about or found[1].isdisjoint(bounds.spelt(names_at_an_outcome(premise)))
            )

        kept = [replace(a, formula=part) for a in self.assumptions for part in conjuncts(a.formula) if is_kept(part)]
        named = dict.fromkeys(part.name for part in kept)
        whole = [Assumption(name, conjunction(part.formula for part in kept if part.name == name)) for name in named]
        with suppress(OutOfScope):
            result = self._result(found[0], whole)
            return replace(result, rules=(bounds.MONOTONE, *result.rules)) if result.verdict in _HOLDING else None
        return None

    def _result(self, claim: Formula, assumptions: Sequence[Assumption]) -> Result:
        step = self.step
        plain = tuple(replace(found, formula=self.atoms.of(found.formula)) for found in (*assumptions, *self.ranges))
        goal = self.atoms.of(claim)
        closed = (own for own in self.atoms.symmetric if not any(kind == "index" for _, kind in free(own)))
        plain += tuple(
            Assumption(f"{bounds.SEMIDEFINITE} -{at}", matrices.symmetric(letter))
            for at, letter in enumerate(closed, 1)
        )
        result = self.check(replace(step, claim=goal, context=replace(step.context, assumptions=plain)))
        lemmas = {name: rule for name in result.uses if (rule := name.rpartition(" ")[0]) in bounds.RULES}
        uses = [name for name in result.uses if name not in lemmas]
        uses += (name for used in ("", *result.uses) for name in self.sources.get(used, ()))
        sides = result.sides and (replace(result.sides, relation=self.written) if type(claim) is Relation else None)
        result = replace(
            result,
            step=step,
            uses=tuple(dict.fromkeys(uses)) if result.verdict in (*_HOLDING, Verdict.VACUOUS) else (),
            needs=tuple(map(self._as_written, result.needs)),
            implied=tuple(map(self._as_written, result.implied)),
            sides=sides,
            witness=None,
            factorisations=(),
            reason=result.reason.replace(str(goal), str(self.written)),
        )
        if result.verdict not in _HOLDING:
            return result
        if any(all(isinstance(node, Number) for node in walk(need) if not node.children) for need in result.needs):
            return Result(step, Verdict.UNDECIDED, reason="it is undefined at a value that a random variable takes")
        relied_on = [self.claim, *(found.formula for found in self.assumptions if found.name in (*uses, *lemmas))]
        if reason := existence.denied(relied_on, self.written):
            return Result(step, Verdict.UNDECIDED, reason=reason)
        needs = (
            *result.needs,
            *existence.needs(relied_on, [a.formula for a in step.context.assumptions], self.written),
        )
        pinned = (own for own in moments_in(self.filled) if own.events and own in self.reduction.values)
        needs += tuple(finite(own) for own in pinned if not has_moments(self.reduction.values[own]))  # its event occurs
        return replace(
            result,
            verdict=Verdict.CONDITIONAL if needs else result.verdict,
            needs=needs,
            counterexample=None,
            rules=tuple(dict.fromkeys((*self.reduction.rules, *lemmas.values(), *result.rules))),
        )

    def _as_written(self, need: Formula) -> Formula:
        written: dict[Node, Node] = {}
        for moment, value in reversed(self.reduction.values.items()):
            with suppress(OutOfScope):
                written |= {self.atoms.of(value): moment} if has_moments(value) else {}

        def visit(node: Node) -> Node:
            if node in written:
                return written[node]
            is_leaf = isinstance(node, Opaque) or not node.children
            return self.atoms.as_moments(node) if is_leaf else node.rebuilt(*map(visit, node.children))

        return cast(Formula, visit(need))


def _is_equation(claim: Formula) -> bool:
    return _is_equation(claim.body) if isinstance(claim, ForAll) else getattr(claim, "operator", "") == "="


def _of_no_known_sort(claim: Formula) -> list[Node]:
    moments = (node for node in walk(claim) if isinstance(node, Moment))
    names = ((name, moment) for moment in moments for own in moment.operands for name in varying(unfolded(own), moment))
    return [name for name, moment in names if not (isinstance(name, Moment) or is_drawn(name, moment.sorts))]


def _narrowed(root: N) -> N:
    """With each name of no known sort held constant."""
    return rewrite(root, lambda n: Sorts(n.random, n.fixed, "", True, n.facts) if isinstance(n, Sorts) else n)


def _narrowed_all(assumptions: Sequence[Assumption]) -> Iterator[Assumption]:
    return (replace(found, formula=_narrowed(found.formula)) for found in assumptions)

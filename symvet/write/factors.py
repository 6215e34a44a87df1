"""Prepares factorisations for reading: short forms, groups of like factors, and letters for big sums and products."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast

from symvet.document.formulas import Relation
from symvet.document.steps import Step
from symvet.document.structure import Context
from symvet.document.terms import Add, Bind, Bracket, Definition, Neg, Term, Use, Var, term
from symvet.document.tree import N, Node, rewrite, walk
from symvet.results.evidence import Factor, Factorisation
from symvet.results.result import Result
from symvet.write.phrases import Phrase, cited, listed
from symvet.write.shortening import shortened

SIGNS = {">": "positive", "<": "negative", ">=": "not negative", "<=": "not positive", "!=": "not zero", "=": "zero"}
SHORT, LONGEST_DROPPED, LONGEST_KEPT = 60, 140, 400
"""In characters of the plain syntax: a factor that can stand in a list, and the longest that are written out."""

_FACTS = {"probability": "the rules of probability", "size": "the least sizes"}


def grounds(factor: Factor, context: Context) -> Phrase:
    """The assumptions that fix the sign of a factor."""
    names = [name for name in factor.because if name != "probability"] or factor.because
    cites = (cited(name, context) for name in names)
    return ("by ", listed(_FACTS.get(c, c) if isinstance(c, str) else c for c in cites)) if names else ""


def legible(found: Factorisation) -> Factorisation:
    """`found` with each factor in its shortest known form, and a reason only where that has fewer minus signs."""
    factors = []
    for factor in found.factors:
        form = shortened(factor.term)
        reason = form if factor.reason is None else shortened(factor.reason)
        if 2 * len(str(reason)) <= len(str(form)):
            form = reason
        helps = _doubts(reason) < _doubts(form) and not isinstance(reason, Neg) and len(str(reason)) <= LONGEST_DROPPED
        if form != term(1):
            factors.append(replace(factor, term=form, reason=reason if helps else None))
    return replace(found, factors=tuple(factors))


def _doubts(node: Node) -> int:
    """How many subtractions stand between a reader and the sign. A difference in brackets counts as one thing."""
    return sum(isinstance(part, Neg) for part in (node.terms if isinstance(node, Add) else (node,)))


def is_long(factor: Factor) -> bool:
    return len(str(factor.term)) > (LONGEST_DROPPED if factor.dropped else LONGEST_KEPT)


def powered(factor: Factor) -> Term:
    return factor.term if factor.power == 1 else factor.term**factor.power


def described(factor: Factor) -> str:
    """A factor that is too long to be worth reading, in words."""
    size = f"a sum of {len(factor.term.terms)} terms" if isinstance(factor.term, Add) else "a long term"
    return size + {1: "", -1: ", as a divisor"}.get(factor.power, f", to the power {factor.power}")


def grouped(found: Factorisation) -> list[list[Factor]]:
    """The kept factors one by one, then the others. Short ones with one sign, for one cause, go together."""
    groups: dict[object, list[Factor]] = {}
    for factor in sorted(found.factors, key=lambda factor: factor.dropped):
        joins = factor.sign and factor.reason is None and len(str(factor.term)) <= SHORT
        groups.setdefault((factor.sign, factor.because) if joins else factor, []).append(factor)
    return list(groups.values())


def subject_name(found: Factorisation, step: Step) -> str:
    """What was factored, in words, if the claim is one relation."""
    claim = step.claim
    if not isinstance(claim, Relation):
        return ""
    if claim.operator != "=":
        return "the left side" if found.subject == claim.left else "the left side minus the right"
    sides = (("left", claim.left), ("right", claim.right))
    return next((f"the term on the {name}" for name, side in sides if found.subject in _under_sign(side)), "")


def _under_sign(side: Node) -> tuple[Node, ...]:
    return _under_sign(side.children[0]) if isinstance(side, Neg | Bracket) else side.children


@dataclass(frozen=True)
class Table:
    """`subject` is `constant` times the factors in `groups`. If it `repeats` another table, it need not be shown."""

    step: Step
    subject: Phrase
    constant: Term
    groups: list[list[Factor]]
    case: str
    repeats: Table | None = None


class Tables:
    """The factor tables of one theorem, by step id. `letters` name the big sums and products that occur in them."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.of: dict[str, list[Table]] = {}
        self.letters: list[Definition] = []
        self._known: dict[Node, Definition] = {}
        seen: dict[object, Table] = {}
        for result in results:
            step = result.step
            tables = self.of[step.id] = []
            for found in map(legible, result.factorisations):
                if not found.factors or (len(found.factors) == 1 and powered(found.factors[0]) == found.subject):
                    continue
                found = replace(found, factors=tuple(map(self._lettered, found.factors)))
                key = (found.constant, frozenset(found.factors), found.case)
                subject = subject_name(found, step) or found.subject
                tables.append(Table(step, subject, found.constant, grouped(found), found.case, seen.get(key)))
                if len(str(found.factors[0].term)) > SHORT or len(found.factors) > 1:
                    seen.setdefault(key, tables[-1])

    def letters_of(self, step: Step) -> list[Definition]:
        """The abbreviations in the tables of a step."""
        own = [factor for table in self.of[step.id] for group in table.groups for factor in group]
        used = set(walk(*(factor.term for factor in own), *(f.reason for f in own if f.reason is not None)))
        return [letter for letter in self.letters if letter in used]

    def _lettered(self, factor: Factor) -> Factor:
        reason = None if factor.reason is None else self._named(factor.reason)
        return replace(factor, term=self._named(factor.term), reason=reason)

    def _named(self, node: N) -> N:
        if not isinstance(node, Bind):
            return node if isinstance(node, Use) else node.rebuilt(*map(self._named, node.children))
        places = {index: Var(f"#{at}", "index") for at, index in enumerate(node.indices)}
        key = rewrite(node, lambda part: places.get(part, part) if isinstance(part, Var) else part)
        if key not in self._known:
            letter = "Pi" if node.operation == "product" else "Sigma"
            count = sum(known.name.startswith(letter) for known in self.letters) + 1
            self._known[key] = Definition(f"{letter}_{count}", (), node, rf"\mathsf{{\{letter}}}_{{{count}}}")
            self.letters.append(self._known[key])
        return cast(N, Use(self._known[key]))

"""Which assumptions a proved claim needs.

One is unused if the claim is proved without it, and needed if the checker then finds a point where the claim is false
or undefined. Two that are each unused may not be unused together, so a minimal set is found by dropping them in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symvet.document.events import Probability
from symvet.document.formulas import ForAll, Formula, Logic, Operator, Relation, conjunction
from symvet.document.structure import Assumption, Context
from symvet.document.terms import bare, term
from symvet.document.tree import Node
from symvet.evaluate import Evaluation, Truth
from symvet.explore.bounds import bounds, is_upper_for_a_leaf
from symvet.explore.inquiry import Inquiry, assuming, is_proved
from symvet.explore.subjects import irregular, separated
from symvet.results.exploration import Failure, Need, Needs, Standing, Weakening
from symvet.results.result import Result
from symvet.tidy.comparisons import WEAK, replaced

Group = tuple[Assumption, ...]
"""Assumptions that stand or fall together."""

_WEAKER: dict[Operator, tuple[Operator, ...]] = {"<": ("<=", "!="), ">": (">=", "!="), "=": ("<=", ">=")}


def needs(inquiry: Inquiry, claim: Formula, context: Context) -> Needs:
    context = separated(context)
    inquiry.tell("the claim")
    result = inquiry.check(claim, context)
    if not is_proved(result):
        return Needs("", context, result, False)
    with inquiry.sharing(0.6 if context.is_regular else 1):
        standings = _standings(inquiry, claim, context, [(a,) for a in context.assumptions], "assumptions")
        standings = _with_weakenings(inquiry, claim, context, standings)
        spare = [found.assumptions for found in reversed(standings) if found.need == Need.UNUSED]
        inquiry.tell("a minimal set")
        left = _pruned(context, spare, lambda fewer: is_proved(inquiry.check(claim, fewer, guess=True)))
        minimal = inquiry.check(claim, left)
        # Dropping P(c|h) = 1 makes that entry regular, so an earlier counterexample may no longer be one.
        again = (
            _standings(inquiry, claim, left, [(a,) for a in left.assumptions], "a minimal set") if spare else standings
        )
    found = Needs("", context, result, False, standings, minimal, all(s.failure is not None for s in again))
    return _with_regularity(inquiry, claim, found, minimal) if context.is_regular else found


def _less(context: Context, *groups: Sequence[Assumption]) -> Context:
    gone = {assumption.name for group in groups for assumption in group}
    return replace(context, assumptions=tuple(a for a in context.assumptions if a.name not in gone))


def _standing(inquiry: Inquiry, claim: Formula, rest: Context, group: Group, guess: bool = True) -> Standing:
    assumed = conjunction(assumption.formula for assumption in group)
    if group and inquiry.is_easy(assumed, rest) and is_proved(derived := inquiry.check(assumed, rest, guess)):
        return Standing(group, derived, follows=True)
    found = inquiry.settle(claim, rest, guess)
    if not isinstance(found, Failure):
        return Standing(group, found)
    weaker = None if found.is_undefined or _weak(claim) == claim else inquiry.settle(_weak(claim), rest)
    if not isinstance(weaker, Result):
        return Standing(group, failure=found)
    return Standing(group, failure=found, weaker=weaker, equality=_equality(inquiry, claim, rest, group))


def _equality(inquiry: Inquiry, claim: Formula, rest: Context, group: Group) -> Result | None:
    """A strict claim becomes an equation at the end of a range: for some index, or failing that for the last."""
    match claim, group[0].formula if group else None:
        case Relation(), Relation(left, "<" | ">", right):
            edges: list[Formula] = [Relation(left, "=", right)]
        case Relation(), ForAll(index, _, last, Relation(left, "<" | ">", right)) as bound:
            edges = [Logic("not", (bound,)), replaced(Relation(left, "=", right), {index: last})]
        case _:
            return None
    equation = Relation(term(claim.children[0]), "=", term(claim.children[1]))
    easy = (there for edge in edges if inquiry.is_easy(equation, there := assuming(rest, edge)))
    return next(filter(is_proved, (inquiry.check(equation, there, guess=True) for there in easy)), None)


def _standings(
    inquiry: Inquiry, claim: Formula, context: Context, groups: Sequence[Group], doing: str
) -> tuple[Standing, ...]:
    def standing(group: Group, guess: bool = True) -> Standing:
        return _standing(inquiry, claim, _less(context, group), group, guess)

    first = inquiry.map(doing, standing, groups)
    doubtful = [found.assumptions for found in first if found.need == Need.UNDECIDED]
    with inquiry.sharing(0.5):
        again = inquiry.map(f"{doing}, with more time", lambda group: standing(group, False), doubtful)
    better = {found.assumptions: found for found in again}
    return tuple(better.get(found.assumptions, found) for found in first)


def weaker_forms(formula: Formula) -> Iterator[Formula]:
    """Strict to weak or to unequal, and an equation to either inequality."""
    match formula:
        case Relation(left, operator, right):
            yield from (Relation(left, weaker, right) for weaker in _WEAKER.get(operator, ()))
        case ForAll(index, first, last, body):
            yield from (ForAll(index, first, last, weaker) for weaker in weaker_forms(body))


def _with_weakenings(
    inquiry: Inquiry, claim: Formula, context: Context, standings: Sequence[Standing]
) -> tuple[Standing, ...]:
    """A weaker form counts unless the other assumptions were proved to give the stronger one back."""

    def weakening(item: tuple[Assumption, Formula]) -> Weakening | None:
        assumption, weaker = item
        changed = assuming(_less(context, [assumption]), weaker)
        found = inquiry.settle(claim, changed)
        is_real = isinstance(found, Result) and not is_proved(inquiry.check(assumption.formula, changed, guess=True))
        return Weakening(weaker, found) if isinstance(found, Result) and is_real else None

    used = [found.assumptions[0] for found in standings if found.need != Need.UNUSED]
    items = [(assumption, weaker) for assumption in used for weaker in weaker_forms(assumption.formula)]
    answers = list(zip(items, inquiry.map("weaker forms", weakening, items), strict=True))
    return tuple(
        replace(found, weakenings=tuple(w for (a, _), w in answers if w and a in found.assumptions))
        for found in standings
    )


def _weak(claim: Formula) -> Formula:
    match claim:
        case Relation(left, operator, right):
            return Relation(left, WEAK.get(operator, operator), right)
        case Logic("and" | "or" as connective, parts):
            return Logic(connective, tuple(map(_weak, parts)))
        case ForAll(index, first, last, body):
            return ForAll(index, first, last, _weak(body))
    return claim


def _pruned(context: Context, spare: Sequence[Group], suffices: Callable[[Context], bool]) -> Context:
    """`context` without as many of the groups in `spare` as was found, the earlier ones first."""
    if not spare or suffices(_less(context, *spare)):
        return _less(context, *spare)
    half = len(spare) // 2
    return _pruned(_pruned(context, spare[:half], suffices), spare[half:], suffices) if half else context


def _with_regularity(inquiry: Inquiry, claim: Formula, found: Needs, minimal: Result) -> Needs:
    context, witness = minimal.step.context, minimal.witness
    loose = irregular(context)
    regularity = _standing(inquiry, claim, loose, ())
    found = replace(found, regularity=regularity)
    if regularity.need == Need.UNUSED or witness is None:
        return found
    point = Evaluation(context, witness.sizes, witness.values)
    spelled = [bound for bound in bounds(claim, context, witness) if point.truth(bound) is Truth.TRUE]
    explicit = assuming(loose, *(b for b in spelled if all(b != a.formula for a in context.assumptions)))
    groups = _tied(explicit.assumptions[len(loose.assumptions) :], context)
    # That evidence is certain seldom matters, so one proof is tried for all those bounds.
    likely = [group for group in groups if is_upper_for_a_leaf(group[0].formula, context)]
    proved = inquiry.check(claim, _less(explicit, *likely), guess=True)
    if not is_proved(proved):
        likely, proved = [], inquiry.check(claim, explicit)
    if not groups or not is_proved(proved):
        return found
    with inquiry.sharing(0.8):
        others = _standings(inquiry, claim, explicit, [group for group in groups if group not in likely], "bounds")
    each = {group: Standing(group, proved) for group in likely} | {other.assumptions: other for other in others}
    inquiry.tell("closing the ranges")
    spare = [other.assumptions for other in others if other.need == Need.UNUSED and not other.follows]
    rest = _pruned(proved.step.context, spare, lambda fewer: inquiry.is_easy(claim, fewer))
    leaner = rest
    for group in (other.assumptions for other in others if other.follows):
        if inquiry.is_easy(conjunction(bound.formula for bound in group), _less(leaner, group)):
            leaner = _less(leaner, group)
    rest = leaner if leaner == rest or inquiry.is_easy(claim, leaner) else rest
    closed = next(filter(is_proved, [inquiry.check(claim, rest)]), proved)
    return replace(found, bounds=tuple(each[group] for group in groups), closed=closed)


def _tied(added: Sequence[Assumption], context: Context) -> list[Group]:
    """Bounds on entries that are assumed equal go together: neither would be missed while the other stood."""
    first: dict[Node, Node] = {}
    for assumption in context.assumptions:
        match assumption.formula:
            case Relation(left, "=", right) if isinstance(bare(left), Probability) and isinstance(
                bare(right), Probability
            ):
                kept, merged = (first.get(bare(side), bare(side)) for side in (left, right))
                first = {entry: kept if to == merged else to for entry, to in first.items()} | {merged: kept}
    groups: dict[Formula, Group] = {}
    for bound in added:
        key = replaced(bound.formula, first)
        groups[key] = (*groups.get(key, ()), bound)
    return list(groups.values())

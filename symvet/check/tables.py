"""Looks for a small joint table on which a claim about densities is false. The evaluator judges each.

A false claim about the probability of a relation has no such table, and is left undecided.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod
from random import Random

from symvet.check.parts import split
from symvet.document.binding import free, unfolded
from symvet.document.densities import ANY, density, is_label, labelled, letter
from symvet.document.events import Probability
from symvet.document.formulas import Formula, Relation, formula
from symvet.document.measures import LIMITLESS, POINTS, measured, point
from symvet.document.moments import Moment
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Apply, Bind, Element, Mul, Opaque, Term, Var, term
from symvet.document.tree import Node, walk
from symvet.document.unknowns import Image, Quantity, Unknown
from symvet.evaluate import Evaluation, Truth
from symvet.kernel.numbers import Real
from symvet.results.evidence import Point
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.theories.densities.lemmas import Reduction, is_point
from symvet.theories.densities.marginals import covers
from symvet.theories.densities.value import VALUES_OF_A_VARIABLE, OnTables, Table

_MOST_VARIABLES = 4
_TRIES = 12
_SHARES = [Fraction(share) for share in ("1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "9/10")]
_NUMBERS = [Fraction(number) for number in ("2", "1/2", "1/3", "3", "-1", "0", "1")]


def refuted(step: Step, deadline: float) -> Result | None:
    claim, (context, others) = Reduction().averaged(formula(step.claim)), split(formula(step.claim), step.context)
    given = [Reduction().averaged(found.formula) for found in context.assumptions]
    met = (_met(own, claim, *given[:at], *given[at + 1 :]) for at, own in enumerate(given))
    context = replace(context, assumptions=tuple(Assumption("", own) for own in met))
    roots = [unfolded(own) for own in (claim, *(found.formula for found in context.assumptions))]
    families: dict[str, set[str]] = defaultdict(set)
    if others or context.network is not None or not all(_fits(root, families) for root in roots) or not families:
        return None
    if max(map(len, families.values())) > _MOST_VARIABLES:
        return None
    nodes, names = list(walk(*roots)), frozenset[tuple[str, str]]().union(*map(free, roots))
    labels = [node for node in nodes if isinstance(node, Opaque) and is_label(node)]
    values = {slot.value for own in filter(None, map(density, nodes)) for slot in own.slots}
    reals = [node for node in nodes if isinstance(node, Var) and node.kind == "real" and (node.name, "real") in names]
    is_independent = any(labelled(node, "density")[3:] for node in nodes)
    for attempt in range(_TRIES * (4 if context.assumptions else 1)):
        draw = Random(attempt)
        links = 0 if is_independent else 1 if attempt < 4 else 0.5
        tables = {family: _drawn(sorted(own), draw, links) for family, own in families.items()}
        numbers: dict[Unknown, Real] = {
            Quantity(own.name): Fraction(draw.choice(VALUES_OF_A_VARIABLE)) if own in values else draw.choice(_NUMBERS)
            for own in reals
        }
        sizes = {POINTS.name: len(VALUES_OF_A_VARIABLE)}
        evaluation = Evaluation(context, sizes, OnTables(numbers, tables, labels), deadline)
        if evaluation.truth(claim) is Truth.FALSE and evaluation.admissible():
            cells = dict(cell for family, table in tables.items() for cell in _cells(family, table))
            terms: dict[Unknown, Term] = {Quantity(own.name): own for own in reals}
            shown = Point({}, numbers | cells, {**terms, **{cell: cell.piece for cell in cells}})
            sides = evaluation.sides(claim)
            sides = replace(sides, relation=formula(step.claim)) if sides and sides.relation == claim else sides
            return Result(step, Verdict.REFUTED, "kernel", counterexample=shown, sides=sides)
    return None


def _met(assumption: Formula, *others: Formula) -> Formula:
    """A sum converges wherever it is defined. A piece that stands nowhere else can be given any defined value."""
    match assumption:
        case Relation(Apply("abs", (value,)), "<", bound) if bound == LIMITLESS:
            return Relation(Mul((term(0), value)), "=", term(0))
        case Relation(Opaque() as piece, "=", value) if not density(piece) and piece not in walk(value, *others):
            return Relation(Mul((term(0), value)), "=", term(0))
    return assumption


def _fits(node: Node, families: dict[str, set[str]], is_integrated: frozenset[Term] = frozenset()) -> bool:
    """Whether a table gives it a value. A variable of integration may stand only as that of a density."""
    if own := density(node):
        families[own.family] |= {letter(slot.name) for slot in own.slots}
        is_plain = all(isinstance(slot.value, Var) or is_point(slot.value) for slot in own.slots)
        return is_plain and not own.parameters and not any(ANY in slot.name for slot in own.slots)
    if operator := measured(node):
        value = point(operator.index)
        found = filter(None, map(density, walk(operator.body)))
        names = {slot.name for own in found for slot in own.slots if slot.value == value}
        is_whole = operator.count is None and all(covers(operator, name) for name in names or [ANY])
        return is_whole and _fits(operator.body, families, is_integrated | ({value} if operator.is_integral else set()))
    if isinstance(node, Opaque):
        return is_point(node) and node not in is_integrated
    if isinstance(node, Var):
        return node.kind in ("real", "index") or node == POINTS
    is_foreign = isinstance(node, Bind | Element | Probability | Moment)
    return not is_foreign and all(_fits(child, families, is_integrated) for child in node.children)


def _drawn(names: Sequence[str], draw: Random, links: float) -> Table:
    """Each variable depends on about this share of those before it."""
    order = draw.sample(range(len(names)), len(names))
    parents = {at: [p for p in order[:count] if draw.random() < links] for count, at in enumerate(order)}
    shares: dict[tuple[int, ...], Fraction] = defaultdict(lambda: draw.choice(_SHARES))

    def share(cell: tuple[int, ...], at: int) -> Fraction:
        own = shares[(at, *(cell[parent] for parent in parents[at]))]
        return own if cell[at] == VALUES_OF_A_VARIABLE[0] else 1 - own

    cells = itertools.product(VALUES_OF_A_VARIABLE, repeat=len(names))
    return Table(tuple(names), {cell: Fraction(prod(share(cell, at) for at in order)) for cell in cells})


def _cells(family: str, table: Table) -> Iterator[tuple[Image, Fraction]]:
    form = ",".join(f"{name}=#{at}" for at, name in enumerate(table.names, 1))
    for cell, chance in table.cells.items():
        yield Image(Opaque(f"{family.removesuffix('_')}({form})", tuple(map(term, cell)))), chance

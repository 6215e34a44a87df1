"""What is read off the conjuncts of the assumptions before anything else is lowered.

They may bound the sizes, set a probability outright to 0 or 1, or give a member of a family at every index.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias

from symvet.document.events import Probability
from symvet.document.formulas import Formula, Relation, conjuncts
from symvet.document.structure import Assumption
from symvet.document.terms import Add, Bracket, Mul, Neg, Number, Term, Var
from symvet.kernel.graph import ZERO
from symvet.lower.algebra import Aggregate, Member
from symvet.lower.events import Proposition, identity, is_symbolic, leaves, name_of
from symvet.lower.inference import Inference
from symvet.lower.joint import Joint
from symvet.lower.positions import Affine, Case, Position
from symvet.lower.ranges import Ranges, Rewrite
from symvet.lower.scopes import Scope
from symvet.lower.statements import Premise, Statements
from symvet.lower.translation import Terms

Side: TypeAlias = tuple[Proposition, Proposition] | int
"""A bare probability, or the constant 0 or 1."""


def narrowed(terms: Terms, assumed: Sequence[Assumption]) -> tuple[Case, set[str]]:
    """The case within the affine inequalities between sizes that are assumed, and the assumptions that narrow it."""
    case, scope, names = terms.case, Scope(), set()
    for name, part in ((a.name, part) for a in assumed for part in conjuncts(a.formula)):
        if not isinstance(part, Relation):
            continue
        difference = Add((part.left, Neg(part.right)))
        if not all(map(_is_arithmetic, scope.contents(difference))):
            continue
        if isinstance(gap := terms.algebra.exact(terms.value(difference, scope)), Affine):
            forms: dict[str, list[Position]] = {"<": [-gap - 1], "<=": [-gap], ">": [gap - 1], ">=": [gap]}
            forms |= {"=": [gap, -gap], "!=": [side - 1 for side in (gap, -gap) if case.holds(side)]}
            for form in forms.get(part.operator, ()):
                if not case.holds(form):
                    case = case.assuming(form)
                    names.add(name)
    return case, names


def _is_arithmetic(node: object) -> bool:
    return isinstance(node, Add | Mul | Neg | Number | Bracket) or (isinstance(node, Var) and node.kind == "size")


def settings(statements: Statements, assumed: Sequence[Assumption]) -> list[tuple[Proposition, Proposition, int]]:
    """Each event and condition whose probability is set to 0 or 1. With symbolic sizes, each that may be so set."""
    terms = statements.terms
    removes_cells = isinstance(terms.distribution, Joint)

    def side(term: Term, scope: Scope) -> Side | None:
        term, scope = scope.opened(term)
        if isinstance(term, Probability):
            pair = terms.propositions(term, scope)
            return pair if any(True for _ in leaves(pair[0])) else None  # an empty run names no event
        value = terms.algebra.exact(terms.value(term, scope)) if terms.is_constant(term, scope) else None
        return value if isinstance(value, int) and value in (0, 1) else None

    def equation(formula: Formula, scope: Scope) -> list[tuple[Side, Side]]:
        if not isinstance(formula, Relation) or formula.operator != "=":
            return []
        left, right = side(formula.left, scope), side(formula.right, scope)
        if left is None or right is None:
            return []
        for index in terms.ranges.active if removes_cells else ():
            terms.inhabit(index)
        return [(left, right), (right, left)]

    groups = ((a.name, pairs) for a in assumed for pairs in statements.conjuncts(a.formula, Scope(), equation))
    links = [(name, *pair) for name, pairs in groups for pair in pairs]
    found = []
    for constant in (0, 1):
        pending: list[Side] = [constant]
        seen: set[Hashable] = set()
        while pending:
            terms.algebra.budget.check()
            reached = pending.pop()
            for name, other in ((name, b) for name, a, b in links if _may_be_same(a, reached)):
                if not isinstance(other, int) and (key := tuple(map(identity, other))) not in seen:
                    seen.add(key)
                    pending.append(other)
                    found.append((*other, constant))
                    if removes_cells:
                        terms.algebra.relied_on.add(name)
    return found


def _may_be_same(a: Side, b: Side) -> bool:
    if isinstance(a, int) or isinstance(b, int):
        return a == b
    if any(map(is_symbolic, (*a, *b))):
        return not set(map(name_of, leaves(a[0]))).isdisjoint(map(name_of, leaves(b[0])))
    return tuple(map(identity, a)) == tuple(map(identity, b))


def ties(terms: Terms, premises: Sequence[Premise]) -> list[Premise]:
    """The equations between table entries by which one is now written for the other."""
    nodes, distribution = terms.graph.nodes, terms.distribution
    if not isinstance(distribution, Inference) or not distribution.tables.arities:
        return []

    def is_tie(premise: Premise) -> bool:
        node = nodes[premise.formula]
        if premise.indices or node[0] != "rel" or node[2] != ZERO or nodes[node[1]][0] != "sub":
            return False
        _, left, right = nodes[node[1]]
        return distribution.tables.tie(left, right, premise.name)

    return list(filter(is_tie, premises))


def rewrites(ranges: Ranges, premises: Sequence[Premise]) -> list[Rewrite]:
    """The equations at every index, each solved for a member.

    Members that all equal one term with sums or with themselves in it are rewritten to the first of them.
    """
    algebra, found = ranges.algebra, []
    first_equal: dict[Hashable, int] = {}
    for premise in premises:
        node, indices = algebra.graph.nodes[premise.formula], premise.indices
        if not indices or node[0] != "rel" or node[2] != ZERO:
            continue
        for at, value in _solutions(ranges, node[1], algebra.zero):
            member = algebra.records[at]
            if not isinstance(member, Member) or algebra.free(at) != set(indices):
                continue
            inside = algebra.reach((value,))
            if algebra.graph.nodes[value][0] != "var" and any(
                _is_shifted(member, algebra.records.get(p)) for p in inside
            ):
                break  # a recurrence, which would only move the ends of each range
            last = indices[-1]
            has_sums = any(isinstance(algebra.records.get(part), Aggregate) for part in inside)
            if has_sums and last not in algebra.free(value) and ranges.is_inhabited(last):
                value = ranges.substituted(at, {last: last.first})
            elif at in inside:
                value = first_equal.setdefault((value, indices), at)
            if value != at:
                found.append(Rewrite(premise.name, member, indices, value))
            break
    return found


def _is_shifted(member: Member, other: object) -> bool:
    """Whether `other` is the same member at a nearby index. Another row of the same table is not."""
    if not isinstance(other, Member) or other.family != member.family:
        return False
    differing = [(a, b) for a, b in zip(member.positions, other.positions, strict=True) if a != b]
    return bool(differing) and all(not isinstance(a, int) and isinstance(a - b, int) for a, b in differing)


def _solutions(ranges: Ranges, side: int, value: int) -> Iterator[tuple[int, int]]:
    """Variables in `side`, each with what it equals if `side` is defined and equals `value`."""
    algebra = ranges.algebra
    node = algebra.graph.nodes[side]
    if not algebra.free(side):
        return
    match node:
        case ("var", _):
            yield side, value
        case ("sub", left, right):
            yield from _solutions(ranges, left, algebra.plus(value, right))
            yield from _solutions(ranges, right, algebra.minus(left, value))
        case ("add", left, right):
            yield from _solutions(ranges, left, algebra.minus(value, right))
            yield from _solutions(ranges, right, algebra.minus(value, left))
        case ("div", numerator, denominator) if side not in algebra.terms:
            yield from _solutions(ranges, numerator, algebra.times(value, denominator))

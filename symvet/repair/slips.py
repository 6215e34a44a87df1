"""The small ways in which an expression may have been miswritten, each with a cost: the likelier, the lower."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from symvet.document.events import Both, Complement, Either, Event, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Operator, Relation
from symvet.document.matrices import has_matrices, is_matrix
from symvet.document.moments import Moment
from symvet.document.paths import Path, common, is_within, part_at, replaced, symbol_around
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    Use,
    Var,
    product,
    total,
)
from symvet.document.tree import Node
from symvet.repair.brackets import opened, rebracketed
from symvet.repair.matrices import is_call, is_symbol, misprints
from symvet.repair.names import Vocabulary, are_akin
from symvet.theories import BINDERS, FUNCTIONS


class Cost(IntEnum):
    RELATION = 6
    MARK = 10  # a bar, a prime or a sign
    INDEX = 11  # also a digit or an exponent
    BRACKET = 13
    NAME = 14
    ORDER = 15  # two parts the wrong way round
    SYMBOL = 17  # a whole symbol for another
    OPERATION = 19
    OMISSION = 24
    WEAKER = 40  # an equation that is only an inequality


AGAIN = 2
"""What it adds to the cost that the same slip is made in several places."""

ONE, TWO = Number("1"), Number("2")
RELATIONS: Mapping[Operator, tuple[Operator, ...]] = {
    "<": (">", "=", "<=", ">="),
    ">": ("<", "=", ">=", "<="),
    "<=": (">=",),
    ">=": ("<=",),
    "!=": ("=",),
    "=": ("<", ">", "<=", ">="),
}

_OF_MATRICES = {
    "bar": Cost.MARK,
    "transpose": Cost.INDEX,
    "inverse": Cost.INDEX + 1,
    "order": Cost.BRACKET,
    "letter": Cost.NAME,
    "factor": Cost.OPERATION,
}

Options: TypeAlias = Iterator[tuple[int, Node]]


@dataclass(frozen=True)
class Slip:
    """What to put at each path. They are in reading order, and none lies within another."""

    cost: int
    changes: tuple[tuple[Path, Node], ...]

    @property
    def paths(self) -> list[Path]:
        return [path for path, _ in self.changes]


def together(*slips: Slip) -> Slip | None:
    """All of `slips` at once, unless two touch the same part."""
    changes = sorted((change for slip in slips for change in slip.changes), key=lambda change: change[0])
    if any(is_within(second[0], first[0]) for first, second in itertools.pairwise(changes)):
        return None
    return Slip(sum(slip.cost for slip in slips), tuple(changes))


def slips(root: Node, names: Vocabulary, bound: Sequence[Var] = ()) -> list[Slip]:
    """Each single change, and each change made throughout one part, the cheapest first. `bound` are in scope."""
    found: list[Slip] = []
    repeats: dict[tuple[Node, Node, bool], list[Slip]] = defaultdict(list)
    for path, old, cost, new in _singles(root, (), None, names, frozenset(bound), is_whole=False):
        found.append(Slip(cost, ((path, new),)))
        if cost <= Cost.SYMBOL:
            repeats[old, new, False].append(found[-1])
            if (outer := symbol_around(root, path)) != path:
                symbol = part_at(root, outer)
                changed = replaced(symbol, [(path[len(outer) :], new)])
                repeats[symbol, changed, True].append(found[-1])
    for (old, new, is_inside), same in repeats.items():
        found += _repeated(same, AGAIN)
        if (back := repeats.get((new, old, is_inside))) and same[0].paths < back[0].paths:
            exchanges = _repeated([*same, *back], 2 * AGAIN)
            found += (slip for slip in exchanges if len({part for _, part in slip.changes}) == 2)
    return sorted(dict.fromkeys(found), key=lambda slip: (slip.cost, len(slip.changes)))


def _repeated(same: Sequence[Slip], extra: int) -> Iterator[Slip]:
    """The places that share a part, and each two that follow one another."""
    places = sorted({slip.paths[0]: slip for slip in reversed(same)}.items())
    neighbours = list(itertools.pairwise(places))
    outers = dict.fromkeys(common((first[0], second[0])) for first, second in neighbours)
    groups = [[place for place in places if is_within(place[0], outer)] for outer in outers]
    for group in dict.fromkeys(tuple(slip for _, slip in group) for group in (*groups, *neighbours)):
        if whole := together(*group):
            yield Slip(max(slip.cost for slip in group) + extra + (len(group) > 4), whole.changes)


def _singles(
    node: Node, path: Path, parent: Node | None, names: Vocabulary, bound: frozenset[Var], is_whole: bool
) -> Iterator[tuple[Path, Node, int, Node]]:
    """`is_whole` says that `node` is an index, an end of a range or the value of an event, or is part of one."""
    options: Options = iter(())
    if isinstance(node, Event):
        options = _events(node, parent, names)
    elif isinstance(node, Term):
        options = _indices(node, parent, names, bound) if is_whole else _terms(node, parent, path, names, bound)
    elif isinstance(node, Relation):
        options = ((cost, Relation(node.left, other, node.right)) for cost, other in relations(node.operator))
    seen = {node}
    for cost, new in options:
        if new not in seen and all(name in bound for name in new.free_symbols if _is_index(name)):
            seen.add(new)
            if isinstance(parent, Div) and path[-1] == 1 and new == ONE:  # nobody writes 3/1
                yield path[:-1], parent, cost, parent.numerator
            else:
                yield path, node, cost, new
    binders, outside = node.scope
    inner = bound.union(name for name in binders if isinstance(name, Var))
    for at, child in enumerate(node.children):
        is_end = bool(binders) and at < len(binders) + len(outside)
        if is_symbol(node) or at < len(binders) or child.is_named or (is_end and isinstance(node, ForAll)):
            continue
        counts = is_whole or is_end or isinstance(node, Element | Outcome | Run)
        if isinstance(node, Use):
            counts = counts or node.definition.parameters[at - 1].kind != "real"
        yield from _singles(child, (*path, at), node, names, bound if is_end else inner, counts)


def _is_index(name: Node) -> bool:
    return isinstance(name, Var) and name.kind == "index"


def relations(operator: Operator) -> Iterator[tuple[int, Operator]]:
    """The strongest first. Nothing becomes `!=`, which most false equations would satisfy."""
    for rank, other in enumerate(RELATIONS.get(operator, ())):
        yield (Cost.WEAKER if operator == "=" else Cost.RELATION) + rank, other


def _events(node: Event, parent: Node | None, names: Vocabulary) -> Options:
    if isinstance(node, Complement):
        yield Cost.MARK, node.operand
    elif not isinstance(parent, Complement):
        yield Cost.MARK if isinstance(node, Outcome) and node.value is None else Cost.NAME, Complement(node)
    match node:
        case Outcome(name, index, value):
            for other in names.outcomes:
                if (other.name, other.index) != (name, index):
                    cost = Cost.MARK if are_akin(node, other) else Cost.NAME
                    yield cost + (name == other.name), Outcome(other.name, other.index, value, other.latex)
                    yield cost + 3, other
        case Both(members):
            yield Cost.OPERATION, Either(members)
            for rest in _without_one(members):
                yield Cost.OMISSION, Both(rest) if len(rest) > 1 else rest[0]
        case Either(members):
            yield Cost.OPERATION, Both(members)


def _without_one(members: tuple[Event, ...]) -> Iterator[tuple[Event, ...]]:
    return (members[:at] + members[at + 1 :] for at in range(len(members)) if len(members) > 1)


def _indices(node: Term, parent: Node | None, names: Vocabulary, bound: frozenset[Var]) -> Options:
    if isinstance(node, Number | Var):
        others = (*sorted(bound, key=str), *names.sizes)
        yield from ((Cost.INDEX + isinstance(node, Number), other) for other in others if other.kind != "real")
    if isinstance(node, Number):
        yield from _digits(node, names)
    elif isinstance(parent, Add):
        yield Cost.INDEX, negated(node)
    elif not isinstance(parent, Neg | Mul):
        yield from _shifted(node)
        yield from ((Cost.NAME, Number(digit)) for digit in "01" if isinstance(node, Var))


def _shifted(node: Term) -> Options:
    """n - 1 and n + 1 for n, and the other way."""
    terms = node.terms if isinstance(node, Add) else (node,)
    if terms[-1] in (ONE, Neg(ONE)) and terms[1:]:
        yield Cost.INDEX, total(terms[:-1])
    else:
        yield from ((Cost.INDEX + 1, Add((*terms, step))) for step in (ONE, Neg(ONE)))


def _digits(node: Number, names: Vocabulary) -> Options:
    if node.digits.isdecimal() and len(node.digits) < 9:
        whole = int(node.digits)
        yield from ((Cost.INDEX, Number(str(near))) for near in (whole - 1, whole + 1) if near >= 0)
        yield from ((Cost.NAME, Number(str(near))) for near in (whole - 2, whole + 2, 2 * whole) if near > 0)
    yield from ((Cost.NAME, other) for other in names.numbers)


def negated(node: Term) -> Term:
    match node:
        case Neg(operand):
            return operand
        case Mul((Neg(first), *rest), joints):
            return Mul((first, *rest), joints)
    return Neg(Bracket(node) if isinstance(node, Add) else node)


def _terms(node: Term, parent: Node | None, path: Path, names: Vocabulary, bound: frozenset[Var]) -> Options:
    is_exponent = (isinstance(parent, Pow) or is_call(parent, "matpow")) and path[-1] == 1
    if has_matrices(node):
        yield from ((_OF_MATRICES[kind], new) for kind, new in misprints(node, parent, names.arrays))
    if is_matrix(node) and (is_call(parent, "matmul", "transpose", "inverse") or not isinstance(node, Add | Mul | Div)):
        is_signed = isinstance(parent, Add) or (isinstance(node, Neg) and not isinstance(parent, Neg))
        is_bare = not is_call(parent, "matmul", "transpose", "inverse") and not isinstance(parent, Neg | Mul | Div)
        yield from [(Cost.MARK + (not is_signed), negated(node))] * (is_signed or is_bare)
        return
    if isinstance(parent, Add) or (isinstance(node, Neg) and not isinstance(parent, Neg)):
        yield Cost.MARK, negated(node)
    elif not isinstance(node, Add) and (is_exponent or not isinstance(parent, Neg | Mul | Pow | Div)):
        yield Cost.MARK + 1, negated(node)
    if is_exponent:
        yield from ((cost, new) for cost, new in _indices(node, None, names, bound) if new != ONE)
    elif isinstance(node, Var) and node.kind != "real":
        yield from _indices(node, None, names, bound)
    elif isinstance(node, Number):
        yield from _digits(node, names)
    yield from _names(node, names)
    yield from _operations(node)
    if isinstance(node, Var | Element | Use | Probability | Bracket | Apply | Moment) and not isinstance(parent, Pow):
        yield from ((Cost.INDEX + 1, Pow(node, TWO)), (Cost.NAME, Pow(node, Number("3"))))
    yield from ((Cost.BRACKET, new) for new in rebracketed(node))
    if not isinstance(parent, Add | Neg | Mul | Pow):
        yield from ((Cost.BRACKET, new) for new in opened(node))


def _names(node: Term, names: Vocabulary) -> Options:
    match node:
        case Probability(event, given, latex):
            if given is not None:
                yield Cost.ORDER, Probability(given, event, latex)
                yield Cost.OMISSION, Probability(event, None, latex)
            yield from ((Cost.SYMBOL, other) for other in names.probabilities)
            conditions = () if given is None else given.parts if isinstance(given, Both) else (given,)
            for outcome in names.outcomes:
                if not node.has(outcome):
                    wider = Both((*conditions, outcome)) if conditions else outcome
                    yield Cost.OMISSION, Probability(event, wider, latex)
            return
        case Use(definition, arguments):
            for other in names.definitions:
                if len(other.parameters) == len(arguments):
                    yield Cost.MARK if are_akin(definition, other) else Cost.NAME, Use(other, arguments)
            if len(arguments) == 2:
                yield Cost.INDEX + 1, Use(definition, arguments[::-1])
        case Element(family, indices, latex):
            for symbol in names.symbols:
                if isinstance(symbol, Element) and len(symbol.indices) == len(indices):
                    yield Cost.MARK if are_akin(node, symbol) else Cost.NAME, symbol.rebuilt(*indices)
            if len(indices) == 2:
                yield Cost.INDEX + 1, Element(family, indices[::-1], latex)
        case Var(_, "real"):
            for symbol in names.symbols:
                if isinstance(symbol, Var):
                    yield Cost.MARK if are_akin(node, symbol) else Cost.NAME, symbol
        case _:
            return
    yield from ((Cost.SYMBOL, symbol) for symbol in names.symbols)


def _operations(node: Term) -> Options:
    match node:
        case Pow(base, exponent):
            yield Cost.INDEX if exponent == TWO else Cost.NAME, base
        case Add((first, Neg(second))):
            yield Cost.INDEX + 1, Add((negated(first), second) if isinstance(first, Neg) else (second, Neg(first)))
        case Div(numerator, denominator):
            yield Cost.ORDER, Div(denominator, numerator)
            yield Cost.OPERATION, Mul((numerator, denominator))
        case Apply(function, arguments):
            for other in FUNCTIONS[function].mistaken_for:
                if other:
                    yield Cost.NAME, Apply(other, arguments)
                else:
                    yield Cost.OMISSION, Bracket(arguments[0]) if isinstance(arguments[0], Add) else arguments[0]
        case Bind(operation, indices, first, last, body, where):
            for other in BINDERS[operation].mistaken_for:
                yield Cost.OPERATION, Bind(other, indices, first, last, body, where)
    if isinstance(node, Mul | Add):
        members = node.factors if isinstance(node, Mul) else node.terms
        for at, member in enumerate(members):
            rest = members[:at] + members[at + 1 :]
            cost = Cost.NAME if isinstance(member, Number) and isinstance(node, Mul) else Cost.OMISSION
            yield cost, product(rest) if isinstance(node, Mul) else total(rest)
        if len(members) == 2 and not any(isinstance(member, Neg) for member in members):
            yield Cost.OPERATION, Mul(members) if isinstance(node, Add) else Bracket(Add(members))

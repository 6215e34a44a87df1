"""Which lines can bear on a step. A point that meets those can be made to meet the others too.

A line cannot bear on it if it follows from other lines, or if some value of an unknown that stands nowhere else meets
it, or if no chain of shared names leads to it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from symvet.argument.names import is_name, pieces, relation_in, summands, word_for
from symvet.argument.premises import Premise
from symvet.argument.substitution import named
from symvet.check.parts import names_in
from symvet.document.binding import unfolded
from symvet.document.derivatives import origin
from symvet.document.formulas import ForAll, Formula
from symvet.document.measures import POINT, measured, point
from symvet.document.moments import Law, Moment
from symvet.document.paths import parts
from symvet.document.randomness import spellings
from symvet.document.steps import Step
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Element, Mul, Neg, Opaque, Term, Var, term
from symvet.document.tree import Node, swapped, walk


def bearing(step: Step, lines: Sequence[Premise], kept: Collection[Premise]) -> list[Premise]:
    """Those of `lines` that can, and of the `kept` ones all that are connected to it."""

    def is_implied(line: Premise) -> bool:
        return bool(line.rests_on) and all(own in lines or is_custom(own) or is_implied(own) for own in line.rests_on)

    left: dict[Formula, Premise] = {}
    for line in (line for line in lines if line in kept or not is_implied(line)):
        left.setdefault(line.formula, line)
    moments = (node for node in walk(*step.formulas, *left) if isinstance(node, Moment))
    facts = {fact for moment in moments for fact in moment.sorts.facts}
    described = {own for fact in facts for own in ([fact.of] if isinstance(fact, Law) else fact.spelt.split())}

    def is_loose(line: Formula) -> bool:
        taken = frozenset[str]().union(*(_names(other) for other in (*step.formulas, *left) if other is not line))
        return any(_word(own) not in taken and described.isdisjoint(spellings(own)) for own in _meeting(line))

    while loose := [line for line in left if left[line] not in kept and is_loose(line)]:
        del left[loose[0]]
    reached, count = _names(step.formulas[0]), 0
    while count != len(reached):
        count = len(reached)
        reached = reached.union(*(names for names in map(_names, (*step.formulas, *left)) if names & reached))
    return [line for line in left.values() if _names(line.formula) & reached]


def is_custom(line: Premise) -> bool:
    """Whether it only says what a piece such as an entropy stands for, and is no line of the paper."""
    return line.standing == "follows" and not line.rests_on and bool(pieces(line.formula))


def has_a_free_piece(line: Formula, others: Sequence[Formula]) -> bool:
    """Whether some value of an opaque piece meets it, as one of `f` does `c = a + 2 f(x)` but not `c = f(x)^2`.

    Neither its other terms nor the `others` may have that piece, or the sum or integral that holds it.
    """
    terms = _terms(line)
    for at, own in enumerate(terms):
        taken = set(walk(*terms[:at], *terms[at + 1 :], *others))
        for name in _freeing(own, is_sure=False):
            whole = next(n for n in walk(own) if n == name or (isinstance(n, Bind | Moment) and name in walk(n)))
            is_once = 1 in (_count(name, own), _count(name, _without_logs(own)))
            if isinstance(name, Opaque) and is_once and whole not in taken:
                return True
    return False


def _without_logs(root: Term) -> Term:
    return swapped(root, {node: term(1) for node in walk(root) if isinstance(node, Apply) and node.function == "log"})


def _names(root: Node) -> frozenset[str]:
    return names_in(root) - {POINT}


def _word(name: Node) -> str:
    return origin(name)[0] if isinstance(name, Opaque) else word_for(name)


def _count(name: Term, root: Node) -> int:
    return sum(_word(node) == _word(name) for _, node in parts(unfolded(root)))


def _terms(line: Formula) -> list[Term]:
    relation = relation_in(line)
    return [] if relation is None else [*summands(relation.left), *summands(relation.right)]


def _meeting(line: Formula) -> Iterator[Term]:
    """The unknowns that stand once in `line`, and some value of which meets it at each of its indices."""
    terms, indices = _terms(line), {node.index for _, node in parts(line) if isinstance(node, ForAll)}
    sides = [named(own) for own in terms] if len(terms) == 2 else terms  # a matrix takes the shape of the other side
    names = (name for own in sides for name in _freeing(own, is_sure=True))
    return (name for name in names if _count(name, line) == 1 and indices <= set(name.children))


def _freeing(root: Node, is_sure: bool, bound: frozenset[Node] = frozenset()) -> Iterator[Term]:
    """The unknowns through which `root` takes any value. Unless it `is_sure`, no factor is expected to vanish."""
    inner: Sequence[Node] = ()
    match root:
        case Var(_, "real") | Element() | Opaque() if root.latex != POINT:
            yield from [root] * (root not in bound)
        case Add() | Neg() | Bracket():
            inner = root.children
        case Moment("E", (operand,), ()):
            inner = [named(operand)]
        case Bind("sum" | "integral" | "product"):
            own = measured(root)
            names = _freeing(own.body if own else root.body, is_sure, bound | {*root.indices, point(root.indices[0])})
            yield from (name for name in names if not isinstance(name, Var))
        case Apply("log", (argument,)):  # where that is defined, none does
            yield from _freeing(argument, False, bound)
        case Mul(factors):
            unknown = [own for own in factors if not set(filter(is_name, walk(own))) <= bound]
            inner = () if is_sure and unknown[1:] else factors
        case Div(above, below):
            inner = [above] if is_sure else [above, below]
    yield from (name for part in inner for name in _freeing(part, is_sure, bound))

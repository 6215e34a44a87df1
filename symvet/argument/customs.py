"""What authors take for granted. A line that fails only outside it is a gap, and no slip.

Ranges run upwards, a recurrence has begun, and the unconstrained names in a line with a limit or an integral are
positive. This does not excuse a line that is claimed outright or contradicts its context. It takes a near miss to
accuse an integral of sin nx, or a claim under a hypothesis about x[n + 1] that is not said to hold for every n.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from symvet.argument.names import is_name
from symvet.document.binding import depends, free
from symvet.document.formulas import ForAll, Formula, Relation
from symvet.document.measures import measured
from symvet.document.moments import Moment
from symvet.document.paths import part_at
from symvet.document.recurrences import is_endless, linear
from symvet.document.structure import Context
from symvet.document.terms import Apply, Bind, Div, Element, Mul, Neg, Opaque, Pow, Var, infinite, term
from symvet.document.tree import walk

_CALCULUS = ("limit", "integral", "between")
_SHIFTED = re.compile(r"(\w+_)[a-z][pm]\d")  # the name of x_{n+1}


def unsaid(claim: Formula, context: Context) -> Iterator[Formula]:
    """Ranges run upwards, a recurrence has begun, and the rates and widths in a limit or an integral are positive."""
    nodes, assumed = list(walk(claim)), [found.formula for found in context.assumptions]
    bigs = [node for node in nodes if isinstance(node, Bind)]
    for big in (big for big in bigs if big.operation in ("sum", "product", "integral")):
        is_lettered = all(free(end) and not infinite(end) for end in (big.first, big.last))
        if is_lettered and free(big.first) | free(big.last) <= free(claim):
            yield Relation(big.first, "<=", big.last)
    if any(map(is_endless, assumed)):
        indices = (at for node in nodes if isinstance(node, Element) for at in node.indices)
        yield from (Relation(at, ">=", term(1)) for at in indices if free(at) and (linear(at) or {}).get(None, 0) < 0)
    if any(big.operation in _CALCULUS for big in bigs):
        for name in (node for node in nodes if isinstance(node, Var) and node.kind == "real"):
            if depends(claim, name) and not any(depends(found, name) for found in assumed):
                yield Relation(name, ">", term(0))


def positive_terms(claim: Formula) -> Iterator[ForAll]:
    """That each member of a family which an inequality sums or multiplies is positive."""
    is_order = isinstance(claim, Relation) and claim.operator[0] in "<>"
    bigs = (node for node in walk(claim) if isinstance(node, Bind) and node.is_finite and is_order)
    found = (
        ForAll(big.indices[0], big.first, big.last, Relation(node, ">", term(0)))
        for big in bigs
        for node in walk(big.body)
        if isinstance(node, Element | Opaque) and depends(node, big.indices[0]) and not measured(big)
    )
    yield from dict.fromkeys(bound for bound in found if free(bound) <= free(claim))


def may_mean_more(claim: Formula, context: Context, defined: Iterable[str]) -> bool:
    """Whether n may be whole in an integral of sin nx, or an assumption about x_{n+1} may be meant for every n."""
    integrals = [node for node in walk(claim) if isinstance(node, Bind) and node.operation == "integral"]
    waves = [node for node in walk(*integrals) if isinstance(node, Apply) and node.function in ("sin", "cos")]
    if any(isinstance(node, Var) and node.name in ("j", "k", "l", "m", "n") for node in walk(*waves)):
        return True
    given = (node.name for node in walk(*(found.formula for found in context.assumptions)) if isinstance(node, Var))
    stems = {found[1] for name in (*defined, *given) if (found := _SHIFTED.fullmatch(name))}
    return any(isinstance(node, Var) and node.name.startswith(tuple(stems)) for node in walk(claim))


def changes_a_group(claim: Formula, paths: Iterable[tuple[int, ...]]) -> bool:
    """Whether one of `paths` leads into a condition such as D = 1. Many designs take two groups to be alike."""
    events = {event for node in walk(claim) if isinstance(node, Moment) for event in node.events}
    around = (part_at(claim, path[:depth]) for path in paths for depth in range(1, len(path) + 1))
    return bool(events) and not events.isdisjoint(around)


def may_be_a_determinant(claim: Formula, is_sign_edited: bool) -> bool:
    """Whether bars stand around a multiple of a capital. If that is a matrix, the factor comes out to a power."""
    bars = [node for node in walk(claim) if isinstance(node, Apply) and node.function == "abs"]
    scalings = (Neg,) if is_sign_edited else (Neg, Mul, Div)
    multiples = [node for node in walk(*bars) if isinstance(node, scalings)]
    return any(isinstance(node, Var) and node.name[0].isupper() for node in walk(*multiples))


def may_be_no_squares(claim: Formula) -> bool:
    """Whether it only compares sums of squared names. R^2 of a fit and k^2 of a wave may be negative."""
    nodes = list(walk(claim))
    squared = {node.base for node in nodes if isinstance(node, Pow) and node.exponent == term(2)}
    return bool(squared) and squared == set(filter(is_name, nodes)) and not any(isinstance(n, Mul) for n in nodes)

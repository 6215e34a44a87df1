"""What is assumed of an unknown function at all arguments, such as `u''(.) < 0`, and how that is written.

The dot is one unknown number, of which nothing else is assumed. So whatever does not know of shapes takes the formula
at that one number, which is less than it says.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from symvet.document.binding import substitute
from symvet.document.derivatives import anywhere, is_declared, is_dot, origin, partial
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, Logic, Operator, Relation, conjunction, conjuncts
from symvet.document.terms import Number, Opaque, Term, Var, bare
from symvet.document.tree import Node, walk
from symvet.theories.derivatives.rules import expanded
from symvet.theories.functions.syntax import SHAPES

TURNED: dict[Operator, Operator] = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "="}
WEAK: dict[Operator, Operator] = {"<": "<=", ">": ">="}
_ZERO = Number("0")


@dataclass(frozen=True)
class Shape:
    """`piece`, a function or a derivative, compares so with `bound` wherever its dots are within `domain`.

    `domain` has bounds with a dot alone on the left. If it `may_touch`, it may equal `bound`, but on no interval.
    """

    piece: Opaque
    operator: Operator
    bound: Term
    domain: tuple[Relation, ...] = ()
    may_touch: bool = False

    @property
    def at_a_point(self) -> Operator:
        return WEAK[self.operator] if self.may_touch else self.operator


def shaped(function: Opaque, words: str) -> Formula:
    """That a function of one dot is, say, "strictly concave"."""
    if words not in SHAPES:
        raise InputError(f'"{words}" is no shape of a function. Those are: {", ".join(SHAPES)}')
    order, operator = SHAPES[words]
    if not words.startswith("strictly"):
        return Relation(partial(function, *[0] * order), cast(Operator, operator), _ZERO)
    low, high = (
        partial(Opaque(function.latex, (anywhere(at), *function.arguments[1:])), *[0] * (order - 1)) for at in (0, 1)
    )
    return Logic("implies", (anywhere(0) < anywhere(1), low < high if operator == ">" else low > high))


def generalised(claim: Formula, names: Iterable[Var], bounds: Sequence[Formula] = ()) -> Formula | None:
    """`claim` for all values of `names` within `bounds`, if that is a shape."""
    own, claim = set(names), expanded(claim)
    calls = (node for node in walk(claim) if isinstance(node, Opaque))
    dots: dict[Var, Term] = {a: anywhere(at) for call in calls for at, a in enumerate(call.arguments) if a in own}
    parts = [Logic("implies", (conjunction(bounds), part)) if bounds else part for part in conjuncts(claim)]
    general = [substitute(part, dots) for part in parts]
    return conjunction(general) if own == set(dots) and all(map(shapes_in, general)) else None


def everywhere(claim: Formula, names: Iterable[Var], bounds: Sequence[Formula] = ()) -> Formula:
    if (found := generalised(claim, names, bounds)) is None:
        usage = "an unknown function or one derivative of it can be bounded, as in u'(c) > 0 for all c > 0"
        raise InputError(f"{claim} cannot be assumed of all arguments: only {usage}")
    return found


@lru_cache(maxsize=16_384)
def shapes_in(assumption: Formula) -> tuple[Shape, ...]:
    return tuple(shape for part in conjuncts(assumption) if _has_dots(part) and (shape := _shape(part)))


def _shape(claim: Formula) -> Shape | None:
    match claim:
        case Logic("implies", (Relation(one, "<", other), Relation(Opaque() as low, "<" | ">" as sign, high))) if (
            (one, other) == (anywhere(0), anywhere(1))
            and low.arguments[:1] == (one,)
            and high == Opaque(low.latex, (other, *low.arguments[1:]))
            and not _has_dots(*low.arguments[1:])
        ):
            return Shape(partial(low, 0), TURNED[sign], _ZERO, may_touch=True)
        case Logic("implies", (guard, Relation() as relation)) if found := _shape(relation):
            domain = [_facing(part) for part in conjuncts(guard)]
            bounds = tuple(b for b in domain if b is not None and b.left in found.piece.arguments and is_dot(b.left))
            return Shape(found.piece, found.operator, found.bound, bounds) if len(bounds) == len(domain) else None
        case Relation() if (faced := _facing(claim)) is not None and isinstance(piece := faced.left, Opaque):
            dots = [a for a in piece.arguments if is_dot(a)]
            is_plain = dots and len(set(dots)) == len(dots) == sum(map(_has_dots, piece.arguments))
            is_number = not any(isinstance(node, Var | Opaque) for node in walk(faced.right))
            is_general = is_declared(piece) or (is_number and (faced.operator != "=" or origin(piece)[1]))
            return Shape(piece, faced.operator, faced.right) if is_plain and is_general and not piece.serial else None
    return None


def _facing(relation: Formula) -> Relation | None:
    """With its dots on the left alone."""
    if not isinstance(relation, Relation) or relation.operator not in TURNED:
        return None
    if not _has_dots(relation.right):
        return Relation(bare(relation.left), relation.operator, relation.right)
    return (
        None if _has_dots(relation.left) else Relation(bare(relation.right), TURNED[relation.operator], relation.left)
    )


def _has_dots(*roots: Node) -> bool:
    return any(map(is_dot, walk(*roots)))

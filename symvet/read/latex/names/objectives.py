"""The objective that a first-order condition belongs to, where the paper does not write its derivative."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, nested
from symvet.read.latex.layout.remarks import STOPS, clean, stripped
from symvet.read.latex.outline.scopes import Shown

_FIRST_ORDER = re.compile(
    r"(?i)(first[- ]order (necessary )?conditions?|\bFOCs?\b|\bF\.O\.C|setting (the|this|its) (\w+ )?derivative)[^.]*$"
)
_OPTIMISES = re.compile(r"(?i)\b((max|min)imi[sz]\w+|objective|lagrang[ie]an)\b[^.]*$")
_CONSTRAINED = re.compile(r"(?i)subject to|s\.\s?t\.|such that|constraint")
_FARTHEST = 16


@dataclass(frozen=True)
class Objective:
    """`variables` are those that are chosen, if the paper lists them."""

    body: Atoms
    variables: Atoms


def is_first_order(formulas: Sequence[Shown], at: int) -> bool:
    """Whether the words since the last relation call this formula a first-order condition."""
    words = ""
    for other in reversed(formulas[max(at - 4, 0) : at + 1]):
        if words and other.has_relation:
            break
        words = f"{other.before} {words}"
    return formulas[at].has_relation and bool(_FIRST_ORDER.search(words))


def objective(formulas: Sequence[Shown], at: int) -> Objective | None:
    """The nearest before a first-order condition. With a constraint, only a Lagrangian will do."""
    for other in reversed(formulas[max(at - _FARTHEST, 0) : at]) if is_first_order(formulas, at) else ():
        if other.section != formulas[at].section or not other.statements:
            return None
        sides, signs = other.statements[0].cut_at(other.statements[0].relations)
        last, said = stripped(clean(sides[-1]), *STOPS), _OPTIMISES.search(other.before)
        is_maximum = bool(last) and last[0].text in ("max", "min") and last[0].sub is not None
        if not (is_maximum or (said and last[1:])) or not all(sign.is_sign("=", ":=", r"\equiv") for sign in signs):
            continue
        is_free = len(other.statements) == 1 and not _CONSTRAINED.search(other.text + other.after)
        if not (is_free or (said and said[0].lower().startswith("lagr"))):
            return None
        if is_maximum:
            below = last[0].sub or ()
            chosen = shapes.index_list(shapes.cut(below, shapes.outer(below, shapes.is_relation))[0])
            return Objective(last[1:], chosen) if chosen and last[1:] else None
        listed = shapes.index_list(sides[0][2:-1]) if signs and shapes.is_bracketed(sides[0][1:]) else None
        return None if any(atom.text in ("max", "min") for atom in nested(last)) else Objective(last, listed or ())
    return None

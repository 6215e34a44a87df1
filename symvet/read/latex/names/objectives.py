"""The objective that a first-order condition belongs to, where the paper does not write its derivative.

Words that bring in another agent or setting, such as "the planner's", cut the link.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, has_text, nested
from symvet.read.latex.layout.remarks import STOPS, clean, stripped
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source.lazy import remembered

_FIRST_ORDER = re.compile(
    r"(?i)(first[- ]order (necessary )?conditions?|\bFOCs?\b|\bF\.O\.C|setting (the|this|its) (\w+ )?derivative)[^.]*$"
)
_OPTIMISES = re.compile(r"(?i)\b((max|min)imi[sz]\w+|objective|lagrang[ie]an)\b[^.]*$")
_ASIDE = re.compile(r"(?i)\b(given(?! by)|with(?! respect)|where|when|facing|faces|taking|subject|and|has)\b")
_CONTRAST = re.compile(r"(?i)\b(contrast|instead|whereas|however|becomes?|rival|other|symmetr\w+|compar\w+)\b")
_SETTING = re.compile(
    r"(?i)\b(planner|social|efficient|first[- ]best|second[- ]best|competiti|monopol|duopol|oligopol|collu|cartel"
    r"|cournot|bertrand|stackelberg|leader|follower|government|regulator|tax|subsid|tariff|firm|consumer|household|worker"
    r"|principal|agent|buyer|seller|entrant|incumbent)"
)
_CONSTRAINED = re.compile(r"(?i)subject to|s\.\s?t\.|such that|constraint")
_FARTHEST = 16


@dataclass(frozen=True)
class Objective:
    """`variables` are those that are chosen, if the paper lists them."""

    body: Atoms
    variables: Atoms


def is_first_order(formulas: Sequence[Shown], at: int) -> bool:
    """Whether the words since the last relation call this formula a first-order condition."""
    if not formulas[at].has_relation:
        return False
    words = ""
    for other in reversed(formulas[max(at - 4, 0) : at + 1]):
        if words and other.has_relation:
            break
        words = f"{other.before} {words}"
    return _names_first_order(words)


@remembered
def _names_first_order(words: str) -> bool:
    return bool(_FIRST_ORDER.search(words))


def is_elsewhere(formulas: Sequence[Shown], at: int) -> bool:
    """Whether the words since the last relation or display turn to another agent, or to another problem."""
    near = formulas[max(at - _FARTHEST, 0) : at + 1]
    start = max((count + 1 for count, own in enumerate(near[:-1]) if own.is_display or own.has_relation), default=0)
    return _turns(near[:start], near[start:])


def _turns(earlier: Sequence[Shown], later: Sequence[Shown]) -> bool:
    old, new = (" ".join(shown.before for shown in own).lower() for own in (earlier, later))
    return bool(_CONTRAST.search(new)) or any(word not in old for word in _SETTING.findall(new))


def objective(formulas: Sequence[Shown], at: int) -> Objective | None:
    """The nearest before a first-order condition. With a constraint, only a Lagrangian will do."""
    first = max(at - _FARTHEST, 0)
    for place in reversed(range(first, at)) if is_first_order(formulas, at) else ():
        other = formulas[place]
        if other.section != formulas[at].section or not other.statements:
            return None
        sides, signs = other.statements[0].cut_at(other.statements[0].relations)
        last, said = stripped(clean(sides[-1]), *STOPS), _OPTIMISES.search(other.before)
        is_maximum = bool(last) and last[0].text in ("max", "min") and last[0].sub is not None
        if not (is_maximum or (said and last[1:])) or not all(sign.is_sign("=", ":=", r"\equiv") for sign in signs):
            continue
        lead = " ".join(own.before for own in formulas[max(place - 3, 0) : place + 1]).rpartition(". ")[2]
        is_free = len(other.statements) == 1 and not _CONSTRAINED.search(lead + other.text + other.after)
        is_lagrangian = re.search(r"(?i)lagrang[^.]*$", other.before)
        if not (is_free or is_lagrangian) or _turns(formulas[first : place + 1], formulas[place + 1 : at + 1]):
            return None
        if said and _ASIDE.search(said[0]) and not (is_maximum or is_lagrangian):
            return None  # "maximises profit given the demand curve"
        if is_maximum:
            below = last[0].sub or ()
            chosen = shapes.index_list(shapes.cut(below, shapes.relations(below))[0])
            return Objective(last[1:], chosen) if chosen and last[1:] else None
        listed = shapes.index_list(sides[0][2:-1]) if signs and shapes.is_bracketed(sides[0][1:]) else None
        return None if has_text(nested(last), "max", "min") else Objective(last, listed or ())
    return None

"""The variables of a proportion: those that the words name, or the arguments of the first side, or its only name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, nested, run_together
from symvet.read.latex.outline.scopes import Shown

_NAMES_IT = re.compile(
    r"(\bas an? (function|density) (of|in|for)|(proportional\w*|kernel) (in|with respect to)"
    r"|\b(terms?|factors?|constants?|everything)\b[a-z ,]{0,25}"
    r"\b(not (depend\w* on|involv\w+|contain\w*)|independent of|free of|with respect to|constant in))\s*$"
)
_JOINED = re.compile(r"\s*,?\s*(and|or)?\s*")
_SENTENCE_END = re.compile(r"[.!?](\s|$)")
_REACH = 4


def named(placed: Sequence[Shown]) -> dict[Shown, list[Atom]]:
    """The letters that the sentence of each proportion names as its variables. A likelihood's are after the bar."""
    found: dict[Shown, list[Atom]] = {}
    for at, shown in enumerate(placed):
        if not has_sign(shown.atoms, r"\propto"):
            continue
        first = last = at
        while first > max(at - _REACH, 0) and not _SENTENCE_END.search(placed[first].before):
            first -= 1
        while last + 1 < min(at + _REACH, len(placed)) and not _SENTENCE_END.search(placed[last].after):
            last += 1
        sentence = " ".join(_SENTENCE_END.split(other.before.lower())[-1] for other in placed[first : at + 1])
        if "likelihood" in sentence and not re.search("posterior|prior|bayes", sentence):
            found[shown] = arguments(shapes.cut(shown.atoms, shapes.relations(shown.atoms))[0], -1)
        is_listing, letters = False, list[Atom]()
        for other in placed[first : last + 1]:
            is_listing = bool(
                _NAMES_IT.search(other.before.lower()) or (is_listing and _JOINED.fullmatch(other.before))
            )
            if is_listing and not other.is_display:
                found[shown] = letters = [*letters, *_letters(other.atoms)]
    return found


def arguments(side: Atoms, which: int = 0) -> list[Atom]:
    """Those of `f(x, y)`, or on one side of the bar in `p(x | y)`."""
    end = shapes.run_end(side, 0) if side else 0
    if not end or not shapes.is_symbol(side[0]) or not shapes.is_bracketed(side[end:]):
        return []
    parts = shapes.split(side[end + 1 : -1], "|", ";")
    return _letters(parts[which if side[0].text in ("p", "f", "P") else 0])


def _letters(atoms: Atoms) -> list[Atom]:
    parts = shapes.split(atoms, ",")
    return [part[0] for part in parts] if all(len(part) == 1 and shapes.is_symbol(part[0]) for part in parts) else []


def has_parts(letter: Atom, sides: Sequence[Atoms]) -> bool:
    """Whether the variable may be a list, of which other names in these sides are members."""
    alike = [atom for side in sides for atom in nested(side) if atom.text == letter.text and atom.head != letter.head]
    return any(atom.sub is not None and not re.fullmatch(r"0|n|\\?[a-z]{3,}", run_together(atom.sub)) for atom in alike)

"""Whether the words say that a formula holds on a range or at a point, and where they speak of differentiating.

R(q) = C(q) + F is a condition at one point, unless the words say that it is what R is. A line is used only within the
bounds in its sentence, and not elsewhere at all if that restricts the argument by more than bounds, as "for x in A"
does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from symvet.document.errors import InputError
from symvet.document.formulas import Formula
from symvet.document.terms import Opaque
from symvet.document.tree import walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key
from symvet.read.latex.layout.remarks import STOPS, stripped
from symvet.read.latex.names.declared import Names, unraised
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.names.objectives import is_elsewhere, is_first_order, objective
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.parse.formulas import Reader
from symvet.read.latex.roles.wording import RELATION, TERM, Wording
from symvet.theories.derivatives.rules import NoRule

_FOR_ALL = r"\bfor (?:all|any|each|every)(?: (?:real|positive|non-?negative|numbers?|values? of))*\s*"
_AFTER = re.compile(rf"[\s,]*(?:(?:which |that )?holds? )?(?:identically )?{_FOR_ALL}")
_BEFORE = re.compile(rf"{_FOR_ALL}$")
_ENDS = re.compile(r"\s*([.;:)]|$|,? ?(and|then|so|we)\b|,(?! ?(such|with|where|provided|except|if)\b))")
_GOES_ON = re.compile(r"[\s,:]*(?:and|we have|we assume(?: that)?|it holds that)?[\s:]*")
_LOCAL = re.compile(
    r"\b(at (the|an?|this|that|some|which)\b(?! (rate|time|end|start))|optim(um|a|al|ality)\b|satisf\w+|solves?"
    r"|requir\w+|conditions?\b|equilibri\w+|such that|steady|fixed point|cross\w*|meets?|near|around|for (small|large)"
    r"|intersect\w*|breaks?[ -]even|free entry|zero[ -]profit|no[ -]arbitrage|\bbind(s|ing)"
    rf"|(finds?|picks?|chooses?|exists?|there is)( an?| some)?\s+{TERM}"
    r"|clear(s|ing)|indifferen\w+|for some|equat(e|es|ing)\b"
    rf"|threshold|cut-?off|roots?\b|initial\w*|at\s+[{TERM}{RELATION}])"
)
_NAMING = re.compile(r"\b(is|are|be|given by|as|equals|write|defin\w+|denot\w+|let|functions?|where)\W*$")
_DIFFERENTIATES = re.compile(r"(?i)differentiat|implicit.function|total (deriv|differ)|tak\w+ (the )?(\w+ )?derivat")
_INTERVAL = re.compile(r"\\mathbb\{R\}|[(\[].*,.*[)\]]")
_FARTHEST = 8  # mentions of names between such a word and its formula


class Validity:
    """Is asked of the formulas in the paper's order."""

    def __init__(self, paper: Paper, wording: Mapping[Shown, Wording]) -> None:
        self.paper, self.wording, self.known = paper, wording, paper.survey.dependence
        self._formulas = list(wording)
        self._places = {shown: at for at, shown in enumerate(self._formulas)}
        self._last = -1

    def free(self, shown: Shown, sign: Atom | None) -> Iterator[Atom]:
        """The letters that it is said to hold for all values of, or for all within bounds."""
        if [a for a in shown.atoms if a.sign == r"\forall" or (a.kind == "text" and _BEFORE.search(a.text))]:
            own = (found for found in shown.statements if sign is None or sign in found.atoms)
            yield from (letter for found in own for clause in found.qualifiers for letter in _listed(clause))
        at = self._places[shown]
        for last, other in pairwise(self._formulas[at : at + 4]):
            if _AFTER.fullmatch(last.after.lower()) and _ENDS.match(other.after):
                yield from _listed(other.written or other.atoms)
                for more in self._formulas[self._places[other] + 1 :][:1]:
                    if more.before.strip() == "and" and not more.has_relation and _ENDS.match(more.after):
                        yield from _listed(more.atoms)
            if not (other.has_relation and _GOES_ON.fullmatch(last.after)):
                break
        for other, last in pairwise(reversed(self._formulas[max(at - 3, 0) : at + 1])):
            if not _GOES_ON.fullmatch(other.before):
                break
            if _BEFORE.search(last.before[-60:].lower()):
                yield from _listed(last.written or last.atoms)

    def dependents(self, formula: Formula | None) -> frozenset[str]:
        if formula is None or not (bare := self.known.arguments.keys() - self.known.signatures.keys()):
            return frozenset()
        found = (node.latex for node in walk(formula) if isinstance(node, Opaque))
        return frozenset(own for own in found if self.paper.functions.get(own) in bare)

    def is_naming(self, shown: Shown) -> bool:
        return bool(_NAMING.search(self.wording[shown].words[-60:]))

    def is_local(self, shown: Shown) -> bool:
        after = shown.after[:40].partition(".")[0].lower()
        after = after if re.match(r"[\s,]*(at|for|in|near|around)\b", after) else ""
        if re.match(r"[\s,]*(unless|except)\b", shown.after):
            return True
        return bool(_LOCAL.search(f"{self.wording[shown].words[-120:]} {after}"))

    def is_first_order(self, shown: Shown) -> bool:
        return self.known.has_calculus and is_first_order(self._formulas, self._places[shown])

    def is_elsewhere(self, shown: Shown) -> bool:
        return self.known.has_calculus and is_elsewhere(self._formulas, self._places[shown])

    def stationary(self, shown: Shown, names: Names) -> Iterator[Formula]:
        """For a first-order condition: that the derivative of its objective is 0, in each letter that may be chosen."""
        aim = objective(self._formulas, self._places[shown]) if self.known.has_calculus else None
        if aim is not None:
            letters = {
                atom.head: unraised(atom) for atom in shapes.outside_subscripts(aim.body) if shapes.is_symbol(atom)
            }
            for letter in aim.variables or letters.values():
                with suppress(InputError, NoRule):
                    yield Reader(names, self.paper).stationary(aim, letter)

    def derived(self, shown: Shown, order: int) -> int:
        at = self._places[shown]
        for other in reversed(self._formulas[max(at - _FARTHEST, 0) : at + 1]) if self.known.has_calculus else ():
            if other is not shown and other.has_relation:
                break
            self._last = order if _DIFFERENTIATES.search(other.before) else self._last
        return self._last


def _listed(clause: Atoms) -> Atoms:
    """The letters of `x, y`, of `x > 0` or of `0 < x < 1`."""
    atoms = stripped(clause, *STOPS)
    signs = shapes.relations(atoms)
    is_set = any(atoms[at].is_sign(r"\in") and not _INTERVAL.fullmatch(key(atoms[at + 1 :])) for at in signs)
    if is_set or any(atoms[at].is_sign("=") for at in signs):
        return ()
    return shapes.index_list(shapes.cut(atoms, signs)[len(signs) // 2]) or ()

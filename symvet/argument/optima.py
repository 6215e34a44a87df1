"""First-order conditions: what they follow from, and the solutions that are drawn from them.

That a derivative of the objective is 0 is a condition of the verdict, since the optimum may be at a boundary.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symvet.argument.context import Record, Surroundings
from symvet.argument.names import is_equation, pieces, shown_names
from symvet.argument.premises import Premise
from symvet.document.derivatives import is_derivative, origin, varied
from symvet.document.formulas import Formula, Relation
from symvet.document.latex import latex
from symvet.document.stated import Stated
from symvet.document.terms import Number, Opaque, Term, Var, bare
from symvet.document.tree import Node, walk
from symvet.theories.derivatives.rules import NoRule, expanded

_MARKED = re.compile(r"(?P<starred>.+?)\^\{?(?:\*|\\star|\\ast) ?\}?(\(.*)?|\\hat ?\{(?P<hatted>[^{}]+)\}(?P<sub>_.*)?")
_MOST_VARIABLES = 2
_MOST_BETWEEN = 3  # formulas between a condition and its solution


class Optima:
    """`conditions` are the first-order conditions so far, with the lines that only rearrange one."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._conditions: list[Premise] = []
        self._is_slope = False

    def sets_to_zero(self, stated: Stated) -> bool:
        """Whether it equates a derivative with 0, as a later link or by its words. Is asked of each in turn."""
        claim = stated.formula
        if not stated.link:
            self._is_slope = isinstance(claim, Relation) and is_equation(claim) and _is_slope(claim.left)
        return bool(stated.link or stated.is_first_order) and self._is_slope and claim is not None and _is_zero(claim)

    def note(self, stated: Stated) -> None:
        line = self._record.premises.at.get(stated.place)
        if line is None or line.standing == "false" or not isinstance(line.formula, Relation):
            return
        is_set = self._is_slope and _is_zero(line.formula)
        if is_equation(line.formula) and (
            is_set or stated.is_first_order or set(line.rests_on) & set(self._conditions)
        ):
            self._conditions.append(line)

    def premises(self, around: Surroundings) -> Iterator[list[Premise]]:
        """Each list may be all that the claim needs. The likeliest come first."""
        stated, names = around.stated, shown_names(around.claim)
        own = []
        for found in stated.stationary if is_equation(around.claim) else ():
            with suppress(NoRule):
                own.append(
                    (len(shown_names(expanded(found)) ^ names), Premise(stated, found, "follows", True, (), (found,)))
                )
        yield from ([premise] for _, premise in sorted(own, key=lambda entry: entry[0])[:_MOST_VARIABLES])
        if stated.cue == "hence" and not stated.is_elsewhere and (solved := list(self._at_the_solution(around))):
            yield solved

    def has(self, line: Premise) -> bool:
        return line in self._conditions

    def is_put_aside(self, line: Premise, premises: Sequence[Premise]) -> bool:
        """Whether one of `premises` says what the condition `line` does, with the solution for the variable."""
        return self.has(line) and any(premise.rests_on == (line,) for premise in premises)

    def _at_the_solution(self, around: Surroundings) -> Iterator[Premise]:
        """The conditions just before a line such as `q^* = ...`, with q^* for q."""
        marked = {plain: name for name in walk(around.claim) if (plain := _unmarked(name, around.stated))}
        order = around.stated.position.order
        for line in reversed(self._conditions[-4:]) if marked else ():
            if order - line.stated.position.order > _MOST_BETWEEN + len(marked) or not around.has(line):
                return
            order = line.stated.position.order
            nodes = set(walk(line.formula))
            moved: dict[Node, Node] = {n: marked[latex(n)] for n in nodes if isinstance(n, Var) and latex(n) in marked}
            if moved and nodes.isdisjoint(moved.values()) and set(walk(around.claim)).isdisjoint(moved):
                yield replace(
                    line, formula=varied(line.formula, moved.get), standing="follows", rests_on=(line,), tacit=()
                )


def _unmarked(name: Node, stated: Stated) -> str:
    """The LaTeX of q, if `name` is q with a star or a hat."""
    is_name = isinstance(name, Var) or (isinstance(name, Opaque) and name.latex in stated.dependents)
    found = _MARKED.fullmatch(name.latex if isinstance(name, Opaque) else latex(name)) if is_name else None
    return (found["starred"] or found["hatted"] + (found["sub"] or "")) if found else ""


def _is_slope(side: Term) -> bool:
    side = bare(side)
    is_unread = isinstance(side, Opaque) and side.latex.startswith((r"\frac{\partial", r"\frac{d"))
    return is_derivative(side) or is_unread or any(origin(piece)[1] for piece in pieces(side) if piece == side)


def _is_zero(claim: Formula) -> bool:
    return isinstance(claim, Relation) and claim.operator == "=" and bare(claim.right) == Number("0")

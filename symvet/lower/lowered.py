"""A step as obligations, with the way back from their variables to the author's terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symvet.document.formulas import Formula
from symvet.document.terms import Term
from symvet.document.unknowns import Unknown
from symvet.kernel.obligation import Obligation


class OutOfScope(Exception):
    """The step is well formed, but the rules do not reach it, or time ran out. It is undecided."""


@dataclass(frozen=True)
class Lowered:
    """One case of a step. The step is defined and true if the obligations of all its cases hold.

    case          the sizes that it covers, in words, or "" if it is the only case
    terms         the meaning of each variable, and of each other node that stands for a probability, by node
    unknowns      the variables that a counterexample gives values to, by node. Cells are weights, to be normalised
    applications  the variables that are atoms of a theory: the name in its balls.py, and the nodes of the arguments
    needs         each of the obligation's conditions, as the author would write it
    implied       what the assumptions assert by being defined
    rules         the names of the trusted rules that were used
    relies_on     the names of the assumptions that the rules built in. A proof uses them without citing a hypothesis
    costly        the rules whose many facts are better left out of a first attempt
    is_guarded    some conditions are those of an integral, and no point need show that they can fail
    unmet         those of `needs` on which no verdict may be conditional
    """

    obligation: Obligation
    case: str
    terms: Mapping[int, Term]
    unknowns: Mapping[int, Unknown]
    applications: Mapping[int, tuple[str, tuple[int, ...]]]
    needs: tuple[Formula, ...]
    implied: tuple[Formula, ...]
    rules: tuple[str, ...]
    relies_on: tuple[str, ...] = ()
    costly: frozenset[str] = frozenset()
    is_guarded: bool = False
    unmet: frozenset[Formula] = frozenset()

"""Errata: a printed form and its correction, side by side in one tree."""

from __future__ import annotations

from collections.abc import Collection
from typing import TypeAlias

from symvet.document.errors import Place
from symvet.document.formulas import Formula
from symvet.document.terms import Term
from symvet.document.tree import N, Node, rewrite, walk


class TermErratum(Term):
    printed: Term
    corrected: Term
    note: str
    place: Place


class FormulaErratum(Formula):
    printed: Formula
    corrected: Formula
    note: str
    place: Place


Erratum: TypeAlias = TermErratum | FormulaErratum


def errata(*roots: Node) -> tuple[Erratum, ...]:
    return tuple(node for node in walk(*roots) if isinstance(node, Erratum))


def resolve(root: N, printed: Collection[Erratum] = ()) -> N:
    """`root` with the errata in `printed` as they were printed, and all others corrected."""

    def choose(node: Node) -> Node:
        if isinstance(node, Erratum):
            return resolve(node.printed if node in printed else node.corrected, printed)
        return node

    # Rewriting from the leaves up would change an erratum that holds another before it could be looked up.
    return rewrite(root, lambda node: node, {found: choose(found) for found in errata(root)})

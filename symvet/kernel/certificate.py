"""Proofs, as plain data.

A proof takes the hypotheses as true and the conclusion as false, narrows the signs that nodes can have, and ends at
a node that can have none. There are two rules. With the signs of sums, products and squares, they are enough to
factor, split cases, eliminate a variable, name a subterm, and add up products of hypotheses and squares.
"""

from __future__ import annotations

from dataclasses import dataclass

from symvet.kernel.graph import Node


@dataclass(frozen=True)
class View:
    """How terms are expanded: each of `atoms` is an unknown, and each `(a, b)` in `rewrites` reads a as b.

    A rewrite that is used must be known to be an equality. An atom is never rewritten.
    """

    atoms: tuple[int, ...] = ()
    rewrites: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Identity:
    """`left` and `right` expand to one rational function in `views[view]`. So they are equal and share their signs."""

    left: int
    right: int
    view: int


@dataclass(frozen=True)
class Case:
    """`proof` shows that `node` cannot have one of `signs`. So it has one of the others."""

    node: int
    signs: int
    proof: Proof


@dataclass(frozen=True)
class Proof:
    """After `steps`, the node `absurd` can have no sign or truth value."""

    steps: tuple[Identity | Case, ...]
    absurd: int


@dataclass(frozen=True)
class Certificate:
    """`nodes` continue the obligation's graph."""

    nodes: tuple[Node, ...]
    views: tuple[View, ...]
    proof: Proof

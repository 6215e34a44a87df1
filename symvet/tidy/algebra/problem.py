"""What the algebra is given, and the formulas that it gives back, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symvet.kernel.graph import Node
from symvet.kernel.obligation import Hypothesis

Elimination = Literal["last", "first", "none"]


@dataclass(frozen=True)
class Quantity:
    """Something that a person may write as one symbol: a product of powers of nodes. `cost` is 1 for a variable.

    A `whole` quantity, such as P(e), stands only for factors of fixed sign, and never inside another factor.
    """

    powers: tuple[tuple[int, int], ...]
    cost: float = 1.0
    whole: bool = False


@dataclass(frozen=True)
class Problem:
    """A graph with its hypotheses. Each equation among them eliminates its last or first variable, or none.

    functions  the variables that are atoms of a theory: the function, and the nodes of its arguments
    kept       variables that no equation eliminates
    """

    nodes: tuple[Node, ...]
    hypotheses: tuple[Hypothesis, ...]
    functions: Mapping[int, tuple[str, tuple[int, ...]]]
    quantities: tuple[Quantity, ...] = ()
    kept: frozenset[int] = frozenset()
    elimination: Elimination = "last"


@dataclass(frozen=True)
class Monomial:
    """A coefficient times powers of quantities, each given by its position, and of sums."""

    coefficient: Fraction
    powers: tuple[tuple[Form, int], ...] = ()


Sum: TypeAlias = tuple[Monomial, ...]
Form: TypeAlias = int | Sum


@dataclass(frozen=True)
class Factored:
    """A node as a product. `seen` has the sign of each factor, as -1, 0 or 1, at each point sampled."""

    product: Monomial
    seen: tuple[tuple[int, ...], ...]
    costs: tuple[float, ...]

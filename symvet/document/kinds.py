"""The closed families of nodes, as unions.

Code that must handle every kind matches on one of these and ends in `assert_never`, so that mypy names each place that
a new kind has yet to reach.
"""

from __future__ import annotations

from typing import TypeAlias

from symvet.document.errata import FormulaErratum, TermErratum
from symvet.document.events import Both, Complement, Either, Outcome, Probability, Run
from symvet.document.formulas import ForAll, Logic, Relation
from symvet.document.moments import Independent, Law, Moment, Sorts
from symvet.document.prose import Presumption
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Definition,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Use,
    Var,
)

CoreTerm: TypeAlias = (
    Number | Var | Element | Add | Neg | Mul | Div | Pow | Apply | Bind | Cases | Opaque | Probability | Moment
)
"""What a term is under its brackets, definitions and errata."""

CoreEvent: TypeAlias = Outcome | Run | Complement | Both | Either
CoreFormula: TypeAlias = Relation | Logic | ForAll
Known: TypeAlias = Sorts | Law | Independent
"""What a moment carries of its names. These stand nowhere else."""

Corrected: TypeAlias = CoreTerm | CoreEvent | CoreFormula | Bracket | Use | Definition | Presumption
Written: TypeAlias = Corrected | TermErratum | FormulaErratum

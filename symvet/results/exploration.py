"""What `explore` finds. Each finding holds the checker's result for it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias

from symvet.document.formulas import Formula, Operator
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Term
from symvet.kernel.numbers import Real
from symvet.results.display import Displayed
from symvet.results.evidence import Factor, Point, Sides
from symvet.results.result import Result
from symvet.results.verdict import Verdict


@dataclass(frozen=True, repr=False)
class Exploration(Displayed):
    """`name` is that of the theorem, if one was explored. `ran_out` says that the budget cut the search short."""

    name: str
    context: Context
    result: Result
    ran_out: bool

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    def __bool__(self) -> bool:
        raise TypeError("an exploration is neither true nor false: look at its verdict and its findings")


@dataclass(frozen=True)
class SignCase:
    """Where `condition` holds, the expression stands in relation `sign` to 0. A `vacuous` case does not occur.

    `signs` has the relation of each kept factor to 0.
    """

    signs: tuple[Operator, ...]
    condition: Formula
    sign: Operator
    result: Result


@dataclass(frozen=True, repr=False)
class SignLaw(Exploration):
    """`result` is the verdict on sign(expression) = sign(sign_of).

    reduced   a term with the sign of `expression`, such as t - 1 for log t, or else `expression` itself
    identity  the verdict on: `reduced` is a constant times the factors. None if no factorisation was found
    """

    expression: Term
    sign_of: Term
    reduced: Term
    kept: tuple[Factor, ...] = ()
    dropped: tuple[Factor, ...] = ()
    identity: Result | None = None
    cases: tuple[SignCase, ...] = ()


class Need(StrEnum):
    UNUSED = "unused"
    NEEDED = "needed"
    WEAKENABLE = "can be weakened"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Weakening:
    """`result` proves the claim with `formula` in place of an assumption."""

    formula: Formula
    result: Result


@dataclass(frozen=True)
class Failure:
    """A point, rechecked on the claim as written, at which it is false or else undefined."""

    point: Point
    is_undefined: bool
    sides: Sides | None


@dataclass(frozen=True)
class Standing:
    """What becomes of the claim without one assumption, the others kept.

    assumptions  one, or several bounds that the other assumptions make equivalent
    proof        unused: the claim proved without it, or if it `follows`, the assumption proved from the others
    failure      needed: where the claim fails without it
    weaker       the claim with < and > made weak, proved without it
    equality     the two sides proved equal where the assumption just fails, which is its last hypothesis
    """

    assumptions: tuple[Assumption, ...]
    proof: Result | None = None
    follows: bool = False
    failure: Failure | None = None
    weakenings: tuple[Weakening, ...] = ()
    weaker: Result | None = None
    equality: Result | None = None

    @property
    def need(self) -> Need:
        if self.proof is not None:
            return Need.UNUSED
        return Need.WEAKENABLE if self.weakenings else Need.NEEDED if self.failure else Need.UNDECIDED


@dataclass(frozen=True, repr=False)
class Needs(Exploration):
    """`result` is the verdict on the claim. The rest is filled in only if that is `proved`.

    minimal         the claim proved from a smallest set of assumptions found
    is_irredundant  each assumption in that set was shown to be needed there
    regularity      the standing of regularity as a whole, given that set
    bounds          that of each of its bounds, such as P(c|h) < 1
    closed          the claim proved with as many of those bounds made weak, all at once, as was found possible
    """

    standings: tuple[Standing, ...] = ()
    minimal: Result | None = None
    is_irredundant: bool = False
    regularity: Standing | None = None
    bounds: tuple[Standing, ...] = ()
    closed: Result | None = None


@dataclass(frozen=True)
class Equivalence:
    """`result` is the verdict on: the claim holds if and only if `condition` does, which is made from `laws`."""

    condition: Formula
    result: Result
    laws: tuple[SignLaw, ...]


@dataclass(frozen=True)
class Condition:
    """`sufficiency` proves a claim given `formula`, and `necessity` is the verdict on the converse.

    `kind` says where the candidate came from. With a `law`, the claim is that law.
    """

    formula: Formula
    kind: str
    sufficiency: Result
    necessity: Result
    law: SignLaw | None = None

    @property
    def is_necessary(self) -> bool:
        return self.necessity.verdict == Verdict.PROVED

    @property
    def label(self) -> str:
        return "necessary and sufficient" if self.is_necessary else "sufficient"


@dataclass(frozen=True, repr=False)
class Relaxation(Exploration):
    """`result` is the verdict on the claim in `context`, which is what is left once `dropped` are gone.

    `repairs` make the claim true, and `factorisations` split a factor. `tried` counts the candidates. All that was
    found takes `provisos` for granted, without which the claim is undefined.
    """

    dropped: tuple[Assumption, ...] = ()
    drops_regularity: bool = False
    provisos: tuple[Formula, ...] = ()
    exact: Equivalence | None = None
    repairs: tuple[Condition, ...] = ()
    factorisations: tuple[Condition, ...] = ()
    tried: int = 0


@dataclass(frozen=True)
class Range:
    term: Term
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class Boundary:
    """The set where `factor` is 0. `holds` says whether the claim does on all of it or on none, if either was proved.

    Over one parameter, `roots` are its points in the range, if they are algebraic. It `is_outside` if the assumptions
    exclude it, or the claim is undefined on it.
    """

    factor: Term
    equation: Formula
    holds: bool | None
    roots: tuple[Real, ...] = ()
    is_outside: bool = False


@dataclass(frozen=True, repr=False)
class Region(Exploration):
    """`result` is the verdict on: `claim` holds if and only if `condition` does, which has no unknown but the axes.

    fixed   the other parameters, with their values. Those in `chosen` were not given
    domain  what the assumptions require of the axes. `provisos` are among them, so that the claim is defined
    height  over one parameter: a term whose sign decides the claim, to be drawn as a curve
    """

    claim: Formula
    condition: Formula
    axes: tuple[Range, ...] = ()
    fixed: tuple[tuple[Term, Term], ...] = ()
    chosen: tuple[Term, ...] = ()
    provisos: tuple[Formula, ...] = ()
    domain: tuple[Formula, ...] = ()
    boundaries: tuple[Boundary, ...] = ()
    height: Term | None = None
    logarithmic: bool = False
    caption: str = ""


Finding: TypeAlias = SignLaw | Needs | Relaxation | Region

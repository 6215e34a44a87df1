"""The names with which a proof file writes its mathematics. docs/python.md describes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias, cast, overload

from symvet import theories
from symvet.document import chances, densities, formulas
from symvet.document.arrows import NAME
from symvet.document.derivatives import anywhere, declared, derivative, partial
from symvet.document.errata import Erratum, FormulaErratum, TermErratum
from symvet.document.errors import InputError
from symvet.document.events import Either, Event, EventFamily, Given, Outcome, Probability, event
from symvet.document.formulas import Formula, Logic, Relation, conjunction, formula, is_formula
from symvet.document.matrices import gradient
from symvet.document.places import running_call
from symvet.document.terms import (
    Apply,
    Bind,
    Bracket,
    Definition,
    Div,
    Element,
    Number,
    Opaque,
    Operand,
    Term,
    Use,
    Var,
    term,
)
from symvet.theories.functions import shapes
from symvet.theories.symbols import Binder, Function

Range: TypeAlias = "tuple[Var | tuple[Var, ...], Operand, Operand]"


def _name(name: object) -> str:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise InputError(f"{name!r} is not a name: use letters, digits and _, and give the printed form as latex=...")
    return name


def _names(names: str) -> list[str]:
    return [_name(name) for name in (names.replace(",", " ").split() or [names] if isinstance(names, str) else [names])]


def symbol(name: str, latex: str = "") -> Var:
    """A real unknown."""
    return Var(_name(name), latex=latex)


def symbols(names: str) -> tuple[Var, ...]:
    return tuple(map(symbol, _names(names)))


def size(name: str, least: int = 0, latex: str = "") -> Var:
    """Any whole number from `least` up."""
    if type(least) is not int or least < 0:
        raise InputError(f"the least value of {name} must be a whole number, not {least!r}")
    return Var(_name(name), "size", least, latex)


def index(name: str, latex: str = "", over: str = "") -> Var:
    """A name for a sum, product, `ForAll` or definition to bind. With `over` it is printed as ranging over that set."""
    return Var(_name(name), "index", 0, latex, over)


def indices(names: str) -> tuple[Var, ...]:
    return tuple(map(index, _names(names)))


@dataclass(frozen=True)
class Family:
    """Real unknowns that share a name: `x[i]`, `a[i, j]`."""

    name: str
    latex: str = ""

    __iter__ = None

    def __getitem__(self, at: Operand | tuple[Operand, ...]) -> Element:
        return Element(self.name, tuple(map(term, at if isinstance(at, tuple) else (at,))), self.latex)


def family(name: str, latex: str = "") -> Family:
    return Family(_name(name), latex)


def events(names: str) -> tuple[Outcome, ...]:
    """Events with no network: the unknown is any joint distribution over them."""
    return tuple(map(Outcome, _names(names)))


def density(name: str) -> chances.Densities:
    """The densities or mass functions of one joint distribution: `p(x, y)`, `p(x, given=y)`."""
    return chances.Densities(_name(name))


def P(*written: Event | Given | Formula, latex: str = "P") -> Term:
    """`P(a & b | c)`, or `P(X <= x)`."""
    match written:
        case (Formula() as relation,):
            return chances.chance_of(relation)
        case (Given(happening, given),):
            return Probability(happening, given, latex)
        case (EventFamily(name),):
            raise InputError(f"{name} is a family of items, so it needs an index")
        case (happening,):
            return Probability(event(happening), None, latex)
    raise InputError("in Python, events are joined with &, as in P(a & b | c & d)")


def either(*parts: Event) -> Event:
    if not parts:
        raise InputError("either needs at least one event")
    return Either(tuple(map(event, parts))) if len(parts) > 1 else event(parts[0])


@overload
def define(name: str, body: Operand, *, latex: str = "") -> Use: ...
@overload
def define(name: str, body: Operand, *, of: Var | Iterable[Var], latex: str = "") -> Definition: ...
def define(name: str, body: Operand, *, of: Var | Iterable[Var] = (), latex: str = "") -> Use | Definition:
    """A name for `body`. With parameters `of`, call the result to use it: `alpha(0, 1)`."""
    parameters = (of,) if isinstance(of, Term) else tuple(of)
    if not all(isinstance(parameter, Var) for parameter in parameters):
        raise InputError(f"the parameters of {name} must be symbols or indices")
    definition = Definition(_name(name), parameters, term(body), latex)
    return definition if parameters else Use(definition)


def _range(ranges: tuple[Range, ...]) -> tuple[tuple[Var, ...], Term, Term]:
    match ranges:
        case ((bound, first, last),):
            listed = bound if isinstance(bound, tuple) else (bound,)
            for name in listed:
                if not isinstance(name, Var) or name.kind != "index":
                    raise InputError(f'{name} is not an index: declare it with index("{name}")')
            if listed:
                return listed, term(first), term(last)
    raise InputError("give one range, as (i, 1, n) or ((j, k), 0, 1), and nest for more")


def _operator(binder: Binder) -> Callable[..., Bind]:
    """`Sum(x[i], (i, 1, n))`, `Integral(x**2, (x, 0, 1))`, `Limit(1 / x, (x, a))` or `Derivative(x**2, x)`."""
    usage = f"{binder.python}(body, {'(x, first, last)' if binder.has_range else '(x, point)'})"

    def bind(body: Operand, *over: Any, where: Formula | None = None) -> Bind:
        match over:
            case (Var(kind="real") as name,) if binder.name in ("sum", "integral") and densities.has_labels(term(body)):
                return densities.summed_out(name, term(body), binder.name == "integral")
            case _ if binder.variable == "index":
                reach = _range(over)
            case (Apply("matrix", (Var(), _, _)) as letter, *more) if binder.form == "derivative":
                return bind(gradient(term(body), letter), *more) if more else gradient(term(body), letter)
            case (Var() as name, *more) if binder.form == "derivative":
                return bind(derivative(term(body), name), *more) if more else derivative(term(body), name)
            case ((Var() as name, point),) if binder.form == "derivative":
                return derivative(term(body), name, term(point))
            case ((Var() as name, *ends),) if len(ends) == 1 + binder.has_range:
                reach = (name,), term(ends[0]), term(ends[-1])
            case _:
                raise InputError(f"write {usage}, and nest for more variables")
        return Bind(binder.name, *reach, term(body), None if where is None else formula(where))

    bind.__name__ = bind.__qualname__ = binder.python
    bind.__doc__ = f"`{usage}`."
    return bind


@dataclass(frozen=True)
class UnknownFunction:
    """`u(x)` is its value, and `u.prime(x)` that of its derivative."""

    name: str
    order: int = 0

    def __call__(self, *arguments: Operand) -> Term:
        if not 0 < len(arguments) < 10 or (self.order and arguments[1:]):
            raise InputError(f"{self.name} takes 1 to 9 arguments, and with a prime just one")
        return partial(declared(self.name, tuple(map(term, arguments))), *[0] * self.order)

    @property
    def prime(self) -> UnknownFunction:
        return UnknownFunction(self.name, self.order + 1)

    def has_shape(self, *words: str) -> Formula:
        """The assumption that it is, say, "increasing" and "strictly concave"."""
        return conjunction(shapes.shaped(cast(Opaque, self(anywhere())), word) for word in words)


def function(name: str) -> UnknownFunction:
    """An unknown smooth function."""
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        raise InputError(f"{name!r} is not a name for a function")
    return UnknownFunction(name)


def everywhere(claim: Formula, *names: Var, where: Formula | None = None) -> Formula:
    """`everywhere(u.prime(c) > 0, c, where=c > 0)`: a bound on a function or a derivative, at all arguments."""
    if where is None and (general := chances.at_all_values(formula(claim), names)) is not None:
        return general
    return shapes.everywhere(formula(claim), names, () if where is None else (formula(where),))


def ForAll(body: Formula, *over: Range) -> Formula:
    """`ForAll(x[i] > 0, (i, 1, n))`. It is true over an empty range."""
    bound, first, last = _range(over)
    whole = formula(body)
    for name in reversed(bound):
        whole = formulas.ForAll(name, first, last, whole)
    return whole


def Eq(left: Operand, right: Operand) -> Relation:
    return Relation(term(left), "=", term(right))


def Ne(left: Operand, right: Operand) -> Relation:
    return Relation(term(left), "!=", term(right))


def propto(left: Operand, right: Operand, *variables: Var) -> Relation:
    """`left`/`right` is free of `variables`."""
    if not variables or not all(isinstance(name, Var) for name in variables):
        raise InputError("name the variables of a proportion, as in propto(2*x, x, x)")
    return Relation(term(left), "propto", term(right), varying=",".join(name.name for name in variables))


def implies(condition: Formula, consequence: Formula) -> Logic:
    return Logic("implies", (formula(condition), formula(consequence)))


def iff(left: Formula, right: Formula) -> Logic:
    return Logic("iff", (formula(left), formula(right)))


def constructor(function: Function) -> Callable[..., Apply]:
    def apply(*arguments: Operand) -> Apply:
        if not function.takes(len(arguments)):
            raise InputError(function.usage)
        return Apply(function.name, tuple(map(term, arguments)))

    apply.__name__ = apply.__qualname__ = function.python or function.name
    apply.__doc__ = f"{function.usage}."
    return apply


FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{name: constructor(function) for name, function in theories.IN_PYTHON.items()},
    **{binder.python: _operator(binder) for binder in theories.BINDERS.values()},
}
"""The functions and operators of the theories, as a proof file calls them."""


def frac(numerator: Operand, denominator: Operand) -> Div:
    """A quotient, as written: `frac(2, 4)` is not reduced."""
    return Div(term(numerator), term(denominator))


def number(written: str | int | Fraction) -> Term:
    """An exact decimal that keeps its digits: `number("0.250")`."""
    if not isinstance(written, str):
        return term(written)
    if not (found := re.fullmatch(r"\s*([-−+]?)([0-9]+(?:\.[0-9]+)?|\.[0-9]+)\s*", written)):
        raise InputError(f'{written!r} is not a decimal such as "0.25": write a fraction as frac(1, 4)')
    value = Number("0" * found[2].startswith(".") + found[2])
    return -value if found[1] in ("-", "−") else value


def paren(inner: Operand) -> Bracket:
    """Round brackets that are printed even where none are needed."""
    return Bracket(term(inner), "(")


def square(inner: Operand) -> Bracket:
    """Square brackets."""
    return Bracket(term(inner), "[")


def curly(inner: Operand) -> Bracket:
    """Curly brackets."""
    return Bracket(term(inner), "{")


@overload
def erratum(printed: Formula, corrected: Formula, note: str) -> FormulaErratum: ...
@overload
def erratum(printed: Operand, corrected: Operand, note: str) -> TermErratum: ...
def erratum(printed: Formula | Operand, corrected: Formula | Operand, note: str) -> Erratum:
    """A term or formula that is wrong as `printed`. Both forms are checked."""
    if not isinstance(note, str):
        raise InputError(f"an erratum's note is plain text, not {note!r}")
    place = running_call().place
    found: Erratum
    if is_formula(printed) or is_formula(corrected):
        found = FormulaErratum(formula(printed), formula(corrected), note, place)
    else:
        found = TermErratum(term(printed), term(corrected), note, place)
    if found.printed == found.corrected:
        raise InputError("the printed and the corrected form of this erratum are the same")
    return found

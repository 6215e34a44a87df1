"""Turns the arguments of a call in a proof file into claims, chains, assumptions and text, each with its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, cast, get_args

from symvet.document.errors import InputError, Place
from symvet.document.formulas import Formula, Operator, formula, is_formula
from symvet.document.places import Spot
from symvet.document.structure import (
    Assumption,
    Axis,
    Chain,
    Claim,
    Connective,
    Context,
    Definitions,
    Latex,
    Line,
    Link,
    Plot,
    Text,
)
from symvet.document.terms import Definition, Term, Use, term

T = TypeVar("T")

LOGICAL = ("iff", "implies")
CONNECTIVES = (*get_args(Operator), "has the sign of", *LOGICAL)
SPELLINGS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">=", "≈": "~=", "if and only if": "iff"}


@dataclass(frozen=True)
class Assumed:
    what: object
    reason: str


def assumed(what: Formula | str, reason: str) -> Assumed:
    """A claim, or a link such as `"<="`, that is taken on trust. Every result that rests on it says so."""
    if not isinstance(reason, str) or not reason.strip():
        raise InputError('say why this is taken on trust, as in assumed("<=", "Jensen\'s inequality")')
    return Assumed(what, reason)


def _converted(convert: Callable[[object], T], value: object, place: Place) -> T:
    try:
        return convert(value)
    except InputError as error:
        raise InputError(error.message, error.place or place) from None


def _opened(part: object) -> tuple[object, str]:
    return (part.what, part.reason) if isinstance(part, Assumed) else (part, "")


def equation_number(number: str | int) -> str:
    """`16`, `"16"` and `"(16)"` are one number."""
    return str(number).strip().removeprefix("(").removesuffix(")")


def claim(part: object, spot: Spot, context: Context, number: str | int = "") -> Claim:
    what, reason = _opened(part)
    return Claim(_converted(formula, what, spot.place), context, spot.sign, equation_number(number), reason)


def _link(part: object, spot: Spot) -> Link:
    what, reason = _opened(part)
    if isinstance(what, str) and (found := re.fullmatch(r"\s*(?:propto|∝)(?:\[(.+)\])?\s*", what)):
        if not found[1]:
            raise InputError('name the variable of a proportion, as in "propto[x]"', spot.place)
        return Link("propto", spot.sign, reason, varying=found[1].replace(" ", ""))
    if not isinstance(what, str) or (connective := SPELLINGS.get(what.strip(), what.strip())) not in CONNECTIVES:
        known = ", ".join(f'"{connective}"' for connective in CONNECTIVES)
        raise InputError(f"between two lines stands one of {known}, not {what!r}", spot.place)
    return Link(cast(Connective, connective), spot.sign, reason)


def _line(part: object, spot: Spot) -> Line:
    if isinstance(part, str | Assumed):
        raise InputError(f"expected a line of the chain, but found {_opened(part)[0]!r}", spot.place)
    content: Term | Formula = (
        _converted(formula, part, spot.place) if is_formula(part) else _converted(term, part, spot.place)
    )
    return Line(content, spot.place)


def chain(
    parts: Sequence[object], spot: Spot, context: Context, number: str | int = "", resumes: Chain | None = None
) -> Chain:
    """Lines and links by turns. A chain that `resumes` another starts with a link."""
    lines = [resumes.lines[-1]] if resumes else []
    links: list[Link] = []
    for part, at in zip(parts, spot.parts(len(parts)), strict=True):
        if len(lines) > len(links):
            links.append(_link(part, at))
        else:
            lines.append(_line(part, at))
    if len(lines) == len(links) or not parts:
        raise InputError("a chain must end with a line", links[-1].place if links else spot.place)
    if not links and isinstance(lines[0].content, Formula):
        raise InputError('a chain of one formula checks nothing: make it a claim, or write a, "<", b', spot.place)
    for link, *ends in zip(links, lines, lines[1:], strict=False):
        if any(isinstance(end.content, Formula) != (link.connective in LOGICAL) for end in ends):
            joined = "formulas such as x < 1" if link.connective in LOGICAL else 'terms: formulas are joined by "iff"'
            raise InputError(f'"{link.connective}" joins two {joined}', link.place)
    return Chain(tuple(lines), tuple(links), context, equation_number(number), resumes)


def text(parts: Sequence[object], spot: Spot, context: Context | None) -> Text:
    """Running text. A formula becomes a claim, and a tuple a chain, where there is a `context` to check it in."""
    found: list[str | Latex | Term | Claim | Chain] = []
    for part, at in zip(parts, spot.parts(len(parts)), strict=True):
        if isinstance(part, str | Latex):
            found.append(part)
        elif isinstance(part, Definition):
            found.append(part(*part.parameters))
        elif not (is_formula(part) or isinstance(part, tuple | Assumed)):
            found.append(_converted(term, part, at.place))
        elif context is None:
            raise InputError("a formula here would not be checked: put it in a theorem's prose", at.place)
        else:
            found.append(chain(part, at, context) if isinstance(part, tuple) else claim(part, at, context))
    return tuple(found)


def definitions(names: Sequence[object], spot: Spot, number: str | int) -> Definitions:
    found = []
    for name, at in zip(names, spot.parts(len(names)), strict=True):
        if not isinstance(name, Use | Definition):
            raise InputError(f"expected a name made by define, but found {name!r}", at.place)
        found.append(name.definition if isinstance(name, Use) else name)
    if not found:
        raise InputError("give the definitions to display", spot.place)
    return Definitions(tuple(found), spot.place, equation_number(number))


def plot(claim: object, over: object, fix: object, logarithmic: bool, caption: str, place: Place) -> Plot:
    axes = []
    for axis in over if isinstance(over, list) else [over]:
        name, *ends = (_converted(term, part, place) for part in (axis if isinstance(axis, tuple) and axis else [axis]))
        if len(ends) not in (0, 2):
            raise InputError("write the axes as a list, such as over=[x, (y, 0, 1)]", place)
        axes.append(Axis(name, (ends[0], ends[1]) if ends else None))
    if len(axes) not in (1, 2):
        raise InputError(f"a map has one or two axes, not {len(axes)}", place)
    if not isinstance(fix, Mapping) and fix != ():
        raise InputError("write the fixed values as a dictionary, such as fix={P(h): frac(1, 2)}", place)
    if not isinstance(caption, str):
        raise InputError(f"a caption is plain text, not {caption!r}", place)
    fixed = tuple((_converted(term, name, place), _converted(term, value, place)) for name, value in dict(fix).items())
    shown = None if claim is None else _converted(formula, claim, place)
    return Plot(tuple(axes), fixed, shown, logarithmic, caption, place)


def assuming(context: Context, given: object, spot: Spot) -> Context:
    """`context` with more assumptions: a formula, a dictionary of them by name, or a list of either."""
    found = {assumption.name: assumption for assumption in context.assumptions}
    for assumption in _assumptions(given, spot):
        if found.setdefault(assumption.name, assumption) is not assumption:
            raise InputError(f"two assumptions are called {assumption.name}", assumption.place)
    return replace(context, assumptions=tuple(found.values()))


def _assumptions(given: object, spot: Spot) -> Iterable[Assumption]:
    if isinstance(given, Mapping):
        if repeated := spot.repeated_key():
            raise InputError(f"two assumptions are called {repeated[0]}", repeated[1])
        for (name, part), at in zip(given.items(), spot.parts(len(given)), strict=True):
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"an assumption's name is a text, not {name!r}", at.place)
            number = re.fullmatch(r"\(([^()\s]+)\)", name)
            yield Assumption(name, _converted(formula, part, at.place), at.sign, number[1] if number else "")
    elif isinstance(given, list | tuple):
        for part, at in zip(given, spot.parts(len(given)), strict=True):
            yield from _assumptions(part, at)
    else:
        unnamed = _converted(formula, given, spot.place)
        yield Assumption(str(unnamed), unnamed, spot.sign)

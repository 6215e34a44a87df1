"""The four questions, as functions. docs/exploring.md describes them.

Each takes a `target`: a claim or expression with `assume`, `network` and `regular` as for `prove`, or a theorem, which
is "PATH::NAME" or what `paper.theorem` returned, or the path of a manuscript whose setting is used.
`timeout` is for each check, and `budget` for them all.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from symvet.document.errata import resolve
from symvet.document.errors import InputError
from symvet.document.formulas import Formula
from symvet.document.network import Network
from symvet.document.structure import Assumption, Axis, Context, Plot
from symvet.document.terms import Term, Var, term
from symvet.explore import maps
from symvet.explore.conditions import relaxation
from symvet.explore.equivalence import relations, signed_sides
from symvet.explore.inquiry import Inquiry, Progress
from symvet.explore.laws import sign_law, tabulated
from symvet.explore.needs import needs
from symvet.explore.subjects import Subject, Target, equations, subject, without
from symvet.results.exploration import Exploration, Needs, Region, Relaxation, SignLaw

E = TypeVar("E", bound=Exploration)


def _finished(found: E, asked: Subject, inquiry: Inquiry) -> E:
    return replace(found, name=asked.name, ran_out=inquiry.ran_out)


def _several(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _setting(inquiry: Inquiry, asked: Subject, drop: object) -> tuple[Context, tuple[Assumption, ...], bool]:
    """What `without` gives. From here on, the inquiry coins none of the subject's names."""
    network = asked.context.network
    inquiry.coinage.reserve(*asked.nodes, *map(Var, network.parents if network else ()))
    return without(asked, _several(drop))


def sign(
    target: Target,
    assume: object = (),
    network: str | Network | None = None,
    regular: bool = False,
    *,
    of: str | Term | None = None,
    drop: object = (),
    define: object = (),
    model: Path | str | None = None,
    timeout: float = 10.0,
    budget: float = 60.0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> SignLaw:
    """What decides the sign of an expression. For a theorem, that is `of`, or else what its statement compares.

    >>> sign("p*(1 - q) - q*(1 - p)", ["0 < q < 1", "0 < p < 1"]).sign_of
    p - q
    """
    inquiry = Inquiry(timeout, budget, jobs, progress)
    asked = subject(target, False, of, assume, network, regular, define, model)
    expression = asked.content
    if isinstance(expression, Formula):
        sides = [side for relation in relations(expression) for side in signed_sides(relation)]
        if not sides:
            raise InputError(f"{asked.name} compares no two terms, so give an expression with --of")
        expression = sides[0]
    context, _, _ = _setting(inquiry, asked, drop)
    return _finished(tabulated(inquiry, sign_law(inquiry, expression, context, asked.definitions)), asked, inquiry)


def assumptions(
    target: Target,
    assume: object = (),
    network: str | Network | None = None,
    regular: bool = False,
    *,
    claim: str | Formula | None = None,
    drop: object = (),
    define: object = (),
    model: Path | str | None = None,
    timeout: float = 10.0,
    budget: float = 60.0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Needs:
    """Which assumptions are unused, needed or can be weakened, and a minimal set of them."""
    inquiry = Inquiry(timeout, budget, jobs, progress)
    asked = subject(target, True, claim, assume, network, regular, define, model)
    context, _, _ = _setting(inquiry, asked, drop)
    return _finished(needs(inquiry, asked.claim, context), asked, inquiry)


def relax(
    target: Target,
    assume: object = (),
    network: str | Network | None = None,
    regular: bool = False,
    *,
    claim: str | Formula | None = None,
    drop: object = (),
    define: object = (),
    model: Path | str | None = None,
    timeout: float = 10.0,
    budget: float = 60.0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Relaxation:
    """The exact condition for a claim without the assumptions in `drop`, and conditions that would mend it."""
    inquiry = Inquiry(timeout, budget, jobs, progress)
    asked = subject(target, True, claim, assume, network, regular, define, model)
    context, dropped, drops_regularity = _setting(inquiry, asked, drop)
    found = relaxation(inquiry, asked.claim, context, dropped, asked.definitions)
    return _finished(replace(found, drops_regularity=drops_regularity), asked, inquiry)


def region(
    target: Target,
    assume: object = (),
    network: str | Network | None = None,
    regular: bool = False,
    *,
    over: object = (),
    fix: object = (),
    log: bool = False,
    claim: str | Formula | None = None,
    drop: object = (),
    define: object = (),
    model: Path | str | None = None,
    timeout: float = 10.0,
    budget: float = 60.0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Region:
    """Where a claim holds. `over` has one or two axes, "x" or "x = 0..1", and `fix` values such as "P(h) = 1/2".

    With no axes and no claim, a theorem's own map is drawn if it declares one.
    """
    inquiry = Inquiry(timeout, budget, jobs, progress)
    asked = subject(target, True, claim, assume, network, regular, define, model, has_map=not over)
    context, _, _ = _setting(inquiry, asked, drop)
    fixed = []
    for name, value in equations(fix, "--fix", "P(h) = 1/2"):
        if value is None:
            raise InputError(f'give {name} a value, as in --fix "{name} = 1/2"')
        fixed.append((term(asked.read(name, False)), term(asked.read(value, False))))
    plot = Plot(tuple(_axes(asked, over)), tuple(fixed), None if claim is None else asked.claim, log)
    if asked.theorem and asked.theorem.plots and not plot.axes and claim is None:
        own = asked.theorem.plots[0]
        values = {resolve(name): value for name, value in own.fixed} | dict(fixed)
        shown = None if own.claim is None else resolve(own.claim)
        axes = tuple(replace(axis, term=resolve(axis.term)) for axis in own.axes)
        plot = Plot(axes, tuple(values.items()), shown, own.logarithmic or log, "" if fixed else own.caption, own.place)
    return _finished(maps.region(inquiry, asked.claim, context, asked.definitions, plot), asked, inquiry)


def _axes(asked: Subject, over: object) -> Iterator[Axis]:
    for item in over.items() if isinstance(over, Mapping) else _several(over):
        if isinstance(item, str):
            ((name, span),) = equations(item, "--over", "x = 0..1")
            ends: list[object] = [] if span is None else list(re.split(r"\.\.\.?(?=\s*\S)", str(span)))
        else:
            name, *ends = item if isinstance(item, tuple) and item else (item,)
            ends = list(ends[0]) if len(ends) == 1 and isinstance(ends[0], tuple) else ends
        if len(ends) not in (0, 2):
            raise InputError(f'write the range of {name} as in "{name} = 0..1"')
        found, *limits = (term(asked.read(part, False)) for part in (name, *ends))
        yield Axis(found, (limits[0], limits[1]) if limits else None)

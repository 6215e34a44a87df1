"""Guesses an antiderivative of a monomial, or a change of variable. Each guess is checked by differentiating it.

A guess need not be right: what its derivative leaves over is integrated in turn, which is integration by parts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy

from symvet.document import derivatives
from symvet.document.binding import substitute
from symvet.document.terms import Apply, Opaque, Term, Var
from symvet.lower.algebra import Applied
from symvet.lower.polynomials import Monomial
from symvet.lower.positions import Affine
from symvet.lower.proposals import proposal
from symvet.theories.derivatives.rules import differentiate
from symvet.theories.integrals.growth import Shape, logged
from symvet.theories.integrals.variable import Variable, X

_MOST_FACTORS = 4


def antiderivatives(shape: Shape, monomial: Monomial) -> Iterator[tuple[Term, bool]]:
    """Each guess, and whether it must leave nothing over. What the others leave is simpler than `monomial`."""
    x, algebra, graph = shape.x, shape.x.algebra, shape.x.graph
    root, rates = algebra.monomial(monomial), shape.rates

    def over(above: int, *below: int) -> Iterator[Term]:
        if (divisor := x.normal(algebra.times(*below))) != algebra.zero:
            yield x.spelled(x.normal(graph.div(above, divisor)))

    if x.unknowns(root):
        yield from ((guess, False) for guess in _by_parts(x, monomial))
        return
    if not monomial:
        yield x.name, True
    count = algebra.exact(shape.powers.get(x.at, algebra.zero))
    if rates and not shape.rest and shape.powers.keys() <= {x.at} and isinstance(count, int):
        if min(rates) > 0 and count >= (top := max(rates)) - 1:
            slope = algebra.times(graph.const(top), rates[top], graph.pow(x.at, top - 1))
            yield from ((guess, False) for guess in over(root, slope))
    elif shape.exponent:
        yield from ((guess, True) for guess in over(root, slope_of(x, shape.whole_exponent)))
    logs = [(at, k) for at, k in shape.rest if logged(x, at) is not None]
    for base, power in shape.powers.items() if len(shape.rest) == len(logs) < 2 else ():
        log, times = logs[0] if logs else (x.terms.theories.behind("log").log_of_size(base), 0)
        is_reduction = len(shape.powers) == 1 and not shape.exponent and times > 0 and bool(x.line(base))
        raised, slope = x.normal(algebra.plus(power, algebra.one)), slope_of(x, base)
        if isinstance(algebra.exact(raised), Affine) and len(shape.powers) == 1 and not (logs or shape.exponent):
            yield x.spelled(base) ** Var(f"#{raised}", "index") / x.spelled(algebra.times(slope, raised)), True
        elif raised != algebra.zero:
            yield from ((guess, not is_reduction) for guess in over(algebra.times(root, base), slope, raised))
        else:
            yield from ((guess, True) for guess in over(graph.mul(root, base, log), slope, graph.const(times + 1)))
    if (
        len(logs) == len(monomial) == 1
        and logs[0][1] > 0
        and (inner := logged(x, logs[0][0]))
        and (line := x.line(inner))
    ):
        yield from ((guess, False) for guess in over(algebra.times(root, inner), line[0]))


def slope_of(x: Variable, at: int) -> int:
    return x.lowered(differentiate(x.spelled(at), x.name))[0]


def _by_parts(x: Variable, monomial: Monomial) -> Iterator[Term]:
    """Lowers the highest derivative of the last unknown function, if that stands once and as a factor."""
    algebra, root = x.algebra, x.algebra.monomial(monomial)
    pieces = {at: piece for at in x.unknowns(root) if isinstance(piece := x.spelled(at), Opaque)}
    ranks = {at: (own[0], len(own[1])) for at, piece in pieces.items() if (own := derivatives.origin(piece))}
    top = max(ranks, key=lambda at: ranks[at], default=None)
    if top is None or (top, 1) not in monomial or list(ranks.values()).count(ranks[top]) > 1:
        return
    piece, others = pieces[top], tuple(pair for pair in monomial if pair[0] != top)
    latex, places = derivatives.origin(piece)
    arguments = algebra.records[top].arguments  # type: ignore[union-attr]
    moving = [place for place, at in enumerate(arguments) if x.varies(at)]
    if len(moving) != 1 or moving[0] not in places or top in x.within(algebra.monomial(others)):
        return
    fewer = list(places)
    fewer.remove(moving[0])
    lower = x.lowered(derivatives.partial(Opaque(latex, piece.arguments, piece.serial), *fewer))[0]
    times = dict(others).get(lower, 0)
    rest = algebra.monomial(pair for pair in others if pair[0] != lower)
    if any(ranks.get(at, ("", 0)) >= (latex, len(fewer)) for at in x.within(rest)):
        return
    slope = x.normal(slope_of(x, arguments[moving[0]]))
    if slope != algebra.zero:
        logs = x.terms.theories.behind("log")
        raised = logs.log_of_size(lower) if times == -1 else x.graph.pow(lower, times + 1)
        found = x.normal(x.graph.div(algebra.times(rest, raised), algebra.times(slope, x.graph.const(times + 1 or 1))))
        if not any(x.varies(at) and not x.unknowns(at) for at in x.graph.denominators(found)):
            yield x.spelled(found)


def asked(x: Variable, root: int, shape: Shape | None) -> Iterator[tuple[Term, bool]]:
    """SymPy's antiderivative, unless it is hopeless: with an unknown function, or a power that is not a number."""
    powers = () if shape is None else shape.powers.values()
    if x.unknowns(root) or any(x.algebra.exact(power) is None for power in powers):
        return
    if shape is not None and (len(shape.rest) + len(shape.powers) > _MOST_FACTORS or _is_special(shape)):
        return
    template = x.template(root)
    names = {old: Var(f"p{at}", old.kind) for at, old in enumerate(template.parameters)} | {X: Var("x")}
    body, parameters = substitute(template.body, names), list(names.values())[:-1]
    found = proposal(_integrated, body, names[X], positive=parameters, deadline=x.algebra.budget.deadline)
    if found is not None and all(name.kind == "real" for name in names):
        handles = map(x.handle, template.arguments)
        yield substitute(found, dict(zip(parameters, handles, strict=True)) | {names[X]: x.name}), True


def _is_special(shape: Shape) -> bool:
    """Whether it has an exponential that is not of a line, or one beside a power of the variable that is not whole."""
    count = shape.x.algebra.exact(shape.powers.get(shape.x.at, shape.x.algebra.zero))
    is_plain = (shape.rates or {}).keys() == {1} and isinstance(count, int) and count >= 0
    return bool(shape.exponent) and not is_plain


def _integrated(body: Any, variable: Any) -> Any:
    """The log of a square is defined on both sides of a root."""
    body = body.replace(sympy.log, lambda u: 2 * sympy.log(u.base) if u.is_Pow and u.exp == 2 else sympy.log(u))
    found = sympy.integrate(body, variable, meijerg=False, conds="none")
    if found.has(sympy.Integral):
        return None
    return found.replace(sympy.log, lambda u: sympy.log(u**2, evaluate=False) / 2 if u.has(variable) else sympy.log(u))


def substitutions(shape: Shape, monomial: Monomial, first: int | None) -> Iterator[tuple[int, Term | None]]:
    """A node to take as the new variable `X`, with the old one in terms of that if it can be solved for.

    It is the one argument of the unknown functions, a log whose square is in the exponent, or the distance from the
    `first` end if a power that is not whole has its root there.
    """
    x, algebra = shape.x, shape.x.algebra
    records = (algebra.records[at] for at in x.unknowns(algebra.monomial(monomial)))
    inner = {at for record in records if isinstance(record, Applied) for at in record.arguments if x.varies(at)}
    if len(inner) == 1 and (only := inner.pop()) != x.at:
        line = x.line(only)
        yield only, line and (X - x.handle(line[1])) / x.handle(line[0])
    elif not x.unknowns(algebra.monomial(monomial)):
        for own in shape.exponent:
            if len(own) == 1 and logged(x, own[0][0]) == x.at:
                yield own[0][0], Apply("exp", (X,))
        for base, power in shape.powers.items():
            if first is not None and first != algebra.zero and not isinstance(algebra.exact(power), int):
                slope, level = x.line(base) or (algebra.zero, algebra.one)
                if x.normal(algebra.plus(algebra.times(slope, first), level)) == algebra.zero:
                    yield algebra.minus(x.at, first), X + x.handle(first)

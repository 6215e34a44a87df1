"""How a monomial behaves towards an end of a range: whether its integral converges, and what its limit is. Trusted.

An exponential beats any power, and a power beats any log. So the leading term of the exponent decides if there is one,
and otherwise the total power does. Every inequality is strict, so it holds alike for all nearby parameters.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from symvet.document.terms import Apply, Div, Term, term
from symvet.document.tree import walk
from symvet.kernel.graph import NONNEGATIVE
from symvet.lower.algebra import Aggregate, Applied
from symvet.lower.polynomials import Monomial
from symvet.theories.integrals.interval import End, Fails, Interval
from symvet.theories.integrals.variable import Variable

_BOUNDED = ("sin", "cos", "erf", "arctan")


@dataclass
class Shape:
    """A monomial as `steady` exp(sum of c m) (product of |b|^e) (product of sign(b)^n) (product of `rest`).

    `exponent` has c for each monomial m, `powers` has e for each base b, and `signed` has n. All of those are nodes.
    """

    x: Variable
    steady: int
    exponent: dict[Monomial, int] = field(default_factory=dict)
    powers: dict[int, int] = field(default_factory=dict)
    signed: list[tuple[int, int]] = field(default_factory=list)
    rest: list[tuple[int, int]] = field(default_factory=list)

    @staticmethod
    def of(x: Variable, monomial: Monomial) -> Shape:
        algebra, graph, logs = x.algebra, x.graph, x.terms.theories.behind("log")
        shape, exponents = Shape(x, algebra.one), []
        for at, k in monomial:
            match algebra.records.get(at):
                case _ if logs.is_exponential(at):
                    exponents.append(algebra.times(graph.const(k), logs.log_of_size(at)))
                case Aggregate("product", _, body) if logs.is_exponential(body):
                    exponents.append(algebra.times(graph.const(k), logs.log_of_size(at)))
                case Aggregate("product", index, body) if index not in algebra.free(body):
                    count = algebra.times(graph.const(k), algebra.position(index.length))
                    shape._raise(body, count)
                    shape.signed.append((body, count))
                case Applied("root", (argument, degree)):
                    scale, powers = x.polynomials.factored(argument)
                    steady = algebra.times(
                        graph.const(abs(scale)), algebra.monomial(p for p in powers if not x.varies(p[0]))
                    )
                    steady = steady if algebra.signs.among(steady, NONNEGATIVE) else graph.node("abs", steady)
                    root = x.terms.theories.behind("root").of_size(steady, graph.nodes[degree][1])
                    shape.steady = algebra.times(shape.steady, graph.pow(root, k) if root != algebra.one else root)
                    for base, count in powers:
                        shape._raise(base, graph.const(Fraction(k * count, graph.nodes[degree][1])))
                case Applied() | Aggregate():
                    shape.rest.append((at, k))
                case _ if graph.nodes[at][0] == "abs":
                    shape._raise(graph.nodes[at][1], graph.const(k))
                case _:
                    shape._raise(at, graph.const(k))
                    shape.signed.append((at, graph.const(k)))
        for own, rate in x.monomials(algebra.plus(*exponents)).items():
            if not own:
                shape.steady = algebra.times(shape.steady, logs.exp(rate))
            elif len(own) == own[0][1] == 1 and (inner := logged(x, own[0][0])) is not None:
                shape._raise(inner, rate)
            else:
                shape.exponent[own] = rate
        shape.powers = {base: e for base, e in shape.powers.items() if e != algebra.zero}
        return shape

    def _raise(self, base: int, exponent: int) -> None:
        if self.x.varies(base):
            algebra = self.x.algebra
            self.powers[base] = self.x.normal(algebra.plus(self.powers.get(base, algebra.zero), exponent))

    @property
    def whole_exponent(self) -> int:
        algebra = self.x.algebra
        return algebra.plus(*(algebra.times(scale, algebra.monomial(own)) for own, scale in self.exponent.items()))

    @property
    def rates(self) -> dict[int, int] | None:
        """The coefficient of each power of the variable in the exponent, if there is nothing else in it."""
        if any(len(own) > 1 or own[0][0] != self.x.at for own in self.exponent):
            return None
        return {own[0][1]: scale for own, scale in self.exponent.items()}


def logged(x: Variable, at: int) -> int | None:
    """t, if the node is log|t|."""
    record = x.algebra.records.get(at)
    return record.arguments[0] if isinstance(record, Applied) and record.function == "log" else None


def converges(interval: Interval, monomial: Monomial) -> None:
    """Requires what makes the integral of `monomial` converge at both ends, given that it is defined between them."""
    x = interval.x
    if x.unknowns(root := x.algebra.monomial(monomial)) or not is_spelled(written := x.spelled(root)):
        raise Fails
    for end in interval.ends:
        if _regular(interval, written, end) is None:
            _fades(interval, Shape.of(x, monomial), end, 1)


def is_spelled(written: Term) -> bool:
    """Whether a term says all that there is to say of its node."""
    return not any(getattr(node, "serial", 0) for node in walk(written))


def _regular(interval: Interval, written: Term, end: End) -> int | None:
    if not end.infinite:
        with interval.attempt():
            return interval.at(written, end)
    return None


def _fades(interval: Interval, shape: Shape, end: End, spare: int) -> None:
    """Requires that the monomial tend to 0, even times a power `spare` of the distance to the end, or from 0."""
    x, algebra, graph = interval.x, interval.algebra, interval.graph
    for at, k in shape.rest:
        record, inner = algebra.records.get(at), logged(x, at)
        is_bounded = isinstance(record, Applied) and record.function in _BOUNDED
        if k < 0 or not (is_bounded or inner is not None):
            raise Fails
        if inner is not None:
            _order(interval, inner, end)
    total = algebra.plus(*(algebra.times(graph.const(_order(interval, b, end)), e) for b, e in shape.powers.items()))
    rates = shape.rates
    if rates is None:
        raise Fails
    if end.infinite and max(rates, default=0) > 0:
        return interval.require(algebra.times(rates[max(rates)], graph.const(end.infinite ** max(rates))), "<")
    if not end.infinite and min(rates, default=0) < 0:
        if end.at == algebra.zero:
            return interval.require(algebra.times(rates[min(rates)], graph.pow(interval.inward(end), -min(rates))), "<")
        interval.require(end.at, "!=")
    return interval.require(algebra.plus(total, graph.const(spare)), "<" if end.infinite else ">")


def _order(interval: Interval, base: int, end: End) -> int:
    """The power of the variable, or of its distance from a finite end, that `base` is like there."""
    x, algebra = interval.x, interval.algebra
    powers = x.powers(base)
    if not powers:
        interval.require(limit(interval, base, end), "!=")
        return 0
    if end.infinite:
        interval.require(powers[max(powers)], "!=")
        return max(powers)
    if x.normal(value := interval.at(x.spelled(base), end)) != algebra.zero or not x.line(base):
        interval.require(value, "!=")
        return 0
    interval.require(powers[1], "!=")
    return 1


def limit(interval: Interval, root: int, end: End, unknown: Callable[[int, End], int] | None = None) -> int:
    """The limit of `root` from within the range. `unknown` gives an atom for a monomial that shows none."""
    x, algebra = interval.x, interval.algebra
    written = x.spelled(root)
    if not is_spelled(written) or any(isinstance(node, Apply) and node.function == "sign" for node in walk(written)):
        raise Fails
    if (value := _regular(interval, written, end)) is not None:
        return value
    parts, growth = [], []
    for monomial, scale in x.monomials(root).items():
        inner = logged(x, monomial[0][0]) if len(monomial) == 1 and monomial[0][1] == 1 else None
        if unknown and x.unknowns(algebra.monomial(monomial)):
            parts.append(algebra.times(scale, unknown(algebra.monomial(monomial), end)))
        elif end.infinite and inner is not None and (powers := x.powers(inner)):
            # log|c x^n + ...| - n log|x| tends to log|c|.
            growth.append(algebra.times(scale, interval.graph.const(_order(interval, inner, end))))
            parts.append(algebra.times(scale, x.terms.theories.behind("log").log_of_size(powers[max(powers)])))
        else:
            with interval.attempt():
                parts.append(algebra.times(scale, _of_monomial(interval, monomial, end)))
                continue
            if unknown is None:
                raise Fails
            parts.append(algebra.times(scale, unknown(algebra.monomial(monomial), end)))
    if x.normal(algebra.plus(*growth)) != algebra.zero:
        raise Fails
    return algebra.plus(*parts)


def _of_monomial(interval: Interval, monomial: Monomial, end: End) -> int:
    x, algebra = interval.x, interval.algebra
    if not monomial:
        return algebra.one
    if (value := _regular(interval, x.spelled(algebra.monomial(monomial)), end)) is not None:
        return value
    record = algebra.records.get(monomial[0][0])
    if len(monomial) == 1 and monomial[0][1] > 0 and isinstance(record, Applied) and record.function in _BOUNDED[2:]:
        sign = escape(interval, record.arguments[0], end)
        bound = x.terms.theories.behind("erf").supremum(record.function)
        return interval.graph.pow(algebra.times(interval.sign(sign), bound), monomial[0][1])
    base, k = monomial[0]
    if len(monomial) == 1 and k < 0 and interval.graph.nodes[base][0] in ("add", "sub") and not x.powers(base):
        with interval.attempt():
            interval.require(value := limit(interval, base, end), "!=")
            return interval.graph.pow(value, k)
        escape(interval, base, end)
        return algebra.zero
    shape = Shape.of(x, monomial)
    if shape.rates is None and not (shape.powers or shape.signed or shape.rest):
        with interval.attempt():
            exponent = limit(interval, shape.whole_exponent, end)
            return algebra.times(shape.steady, x.terms.theories.behind("exp").exp(exponent))
        interval.require(escape(interval, shape.whole_exponent, end), "<")
    else:
        _fades(interval, shape, end, 0)
    return algebra.zero


def escape(interval: Interval, root: int, end: End) -> int:
    """Requires that `root` tend to an infinity, and gives a node that has its sign."""
    x, algebra, graph = interval.x, interval.algebra, interval.graph
    powers = x.powers(root)
    parts = [(own, scale) for own, scale in x.monomials(root).items() if own]
    if powers and end.infinite and max(powers) > 0:
        sign = algebra.times(powers[max(powers)], graph.const(end.infinite ** max(powers)))
    elif len(parts) != 1:
        raise Fails
    elif len(own := parts[0][0]) == own[0][1] == 1 and (inner := logged(x, own[0][0])) is not None:
        sign = algebra.times(parts[0][1], graph.const(_order(interval, inner, end) * (1 if end.infinite else -1)))
    else:
        inverse = Shape.of(x, tuple((at, -k) for at, k in own))
        if inverse.rest or any(not x.line(base) for base, _ in inverse.signed):
            raise Fails
        interval.require(inverse.steady, "!=")
        _fades(interval, inverse, end, 0)
        sign = algebra.times(parts[0][1], signs_of(interval, inverse))
    interval.require(sign, "!=")
    return sign


def signs_of(interval: Interval, shape: Shape) -> int:
    """The product of the signs in `shape`, whose bases are linear. None of them may have a root inside the range."""
    x, algebra, graph = interval.x, interval.algebra, interval.graph
    found = []
    for base, count in shape.signed:
        interval.throughout(x.lowered(Div(term(1), x.spelled(base)))[1])
        sign, power = interval.sign(interval.at(x.spelled(base), End(interval.middle))), algebra.exact(count)
        if isinstance(power, int):
            found += [sign] * (power % 2)
        elif sign != algebra.one:
            interval.require(sign if graph.nodes[sign][0] == "const" else graph.nodes[sign][1], ">")
    return algebra.times(*found)

"""The integrals that have no elementary antiderivative: Gauss's, and Euler's two. This is trusted.

exp(-r^2 x^2 + q x) from a to b     exp(m^2 r^2) sqrt(pi)/(2 r) [erf(r (x - m))], where m = q/(2 r^2)
x^(s-1) exp(-c x^k) from 0 to oo    Gamma(s/k)/(|k| c^(s/k)), if c > 0 and s/k > 0
x^(s-1) (b - x)^(t-1) from 0 to b   b^(s+t-1) Beta(s, t), if b, s and t are positive
x^(s-1) (b + x)^(-s-t) from 0 to oo Beta(s, t)/b^t, if b, s and t are positive
"""

from __future__ import annotations

from symvet.document.terms import Apply
from symvet.theories.integrals.growth import Shape, signs_of
from symvet.theories.integrals.interval import End, Fails, Interval


def looked_up(interval: Interval, shape: Shape) -> int:
    algebra, x, rates = interval.algebra, interval.x, shape.rates
    if shape.rest:
        raise Fails
    if not shape.powers and rates is not None and rates.keys() - {1} == {2}:
        found = _gauss(interval, rates[2], rates.get(1, algebra.zero))
    elif interval.first != End(algebra.zero) or any(not x.line(base) for base, _ in shape.signed):
        raise Fails
    elif len(shape.exponent) == 1 and shape.powers.keys() <= {x.at} and interval.last.infinite > 0:
        found = _gamma(interval, shape)
    elif not shape.exponent and len(shape.powers) == 2 and x.at in shape.powers:
        found = _beta(interval, shape)
    else:
        raise Fails
    return algebra.times(shape.steady, signs_of(interval, shape), found)


def _gauss(interval: Interval, square: int, slope: int) -> int:
    """The formula is even in r, so a factor that is squared needs no sign."""
    algebra, graph, x, behind = interval.algebra, interval.graph, interval.x, interval.x.terms.theories.behind
    interval.require(square, "<")
    scale, powers = x.polynomials.factored(x.normal(square))
    odd = algebra.times(graph.const(1 if scale < 0 else -1), algebra.monomial((at, k % 2) for at, k in powers))
    roots = (behind("sqrt").of_size(at, 2) for at in (graph.const(abs(scale)), odd))
    r = x.normal(algebra.times(*roots, algebra.monomial((at, k // 2) for at, k in powers)))
    centre = x.normal(graph.div(slope, graph.mul(graph.const(-2), square)))

    def at(end: End) -> int:
        if end.infinite:
            signs = algebra.monomial((factor, k // 2 % 2) for factor, k in powers)
            return algebra.times(graph.const(end.infinite), interval.sign(signs))
        return int(behind("erf").applied("erf", x.normal(algebra.times(r, algebra.minus(end.at, centre)))))

    height = behind("exp").exp(x.normal(graph.div(algebra.times(slope, centre), graph.const(2))))
    width = graph.div(behind("sqrt").of_size(behind("pi").applied("pi"), 2), graph.mul(graph.const(2), r))
    return algebra.times(height, width, algebra.minus(at(interval.last), at(interval.first)))


def _gamma(interval: Interval, shape: Shape) -> int:
    algebra, graph, x = interval.algebra, interval.graph, interval.x
    ((monomial, rate),) = shape.exponent.items()
    inner = Shape.of(x, monomial)
    if inner.exponent or inner.rest or inner.powers.keys() != {x.at} or any(at != x.at for at, _ in inner.signed):
        raise Fails
    k, c = inner.powers[x.at], x.normal(algebra.minus(algebra.zero, algebra.times(rate, inner.steady)))
    interval.require(k, "!=")
    s = x.normal(graph.div(algebra.plus(shape.powers.get(x.at, algebra.zero), algebra.one), k))
    interval.require(c, ">")
    interval.require(s, ">")
    return graph.div(_gamma_of(interval, s), algebra.times(interval.sign(k), k, _power(interval, c, s)))


def _beta(interval: Interval, shape: Shape) -> int:
    algebra, graph, x = interval.algebra, interval.graph, interval.x
    (base,) = shape.powers.keys() - {x.at}
    if not (line := x.line(base)) or interval.last.infinite < 0:
        raise Fails
    interval.require(line[0], "!=")
    p, q, root = shape.powers[x.at], shape.powers[base], x.normal(graph.div(line[1], graph.node("neg", line[0])))
    if interval.last.infinite:
        b, t = algebra.minus(algebra.zero, root), algebra.minus(graph.const(-1), algebra.plus(p, q))
    elif x.normal(algebra.minus(interval.last.at, root)) == algebra.zero:
        b, t = root, algebra.plus(q, algebra.one)
    else:
        raise Fails
    b, s, t = map(x.normal, (b, algebra.plus(p, algebra.one), t))
    for at in (b, s, t):
        interval.require(at, ">")
    size = x.normal(algebra.times(interval.sign(line[0]), line[0]))
    scale = algebra.times(_power(interval, size, q), _power(interval, b, algebra.plus(p, q, algebra.one)))
    above = algebra.times(scale, _gamma_of(interval, s), _gamma_of(interval, t))
    return graph.div(above, _gamma_of(interval, x.normal(algebra.plus(s, t))))


def _power(interval: Interval, base: int, exponent: int) -> int:
    """Of a positive base."""
    if base == interval.algebra.one:
        return base
    return int(interval.x.terms.theories.behind("exp").power(base, interval.x.normal(exponent)))


def _gamma_of(interval: Interval, at: int) -> int:
    """Of a positive number."""
    return interval.x.lowered(Apply("Gamma", (interval.x.handle(at),)))[0]

"""The moments of named distributions, and the ranges of their parameters. This is trusted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import comb, factorial, prod

from symvet.document import matrices
from symvet.document.formulas import Formula, Relation
from symvet.document.terms import Apply, Bracket, Div, Term, product, term, total


def raw_moment(law: str, parameters: Sequence[Term], k: int) -> Term | None:
    """E[X^k]. A normal or uniform distribution may have its mean alone for a parameter.

    Of "any" distribution, the mean and perhaps the variance are given.
    """
    match law, [Bracket(parameter) for parameter in parameters]:
        case (("normal" | "uniform"), [mean]):
            return mean if k == 1 else None
        case "normal", [mean, variance]:
            counts = ((j, comb(k, 2 * j) * prod(range(1, 2 * j, 2))) for j in range(k // 2 + 1))
            return total(term(count) * mean ** (k - 2 * j) * variance**j for j, count in counts)
        case "any", [mean, *spread] if k <= len(parameters):
            return mean if k == 1 else spread[0] + mean**2
        case "Bernoulli", [p]:
            return p
        case "binomial", [n, p]:
            return total(term(_stirling(k, j)) * product(n - i for i in range(j)) * p**j for j in range(1, k + 1))
        case "Poisson", [mean]:
            return total(term(_stirling(k, j)) * mean**j for j in range(1, k + 1))
        case "uniform", [a, b]:
            return total(a**j * b ** (k - j) for j in range(k + 1)) / (k + 1)
        case "beta", [a, b]:
            return product((a + i) / (a + b + i) for i in range(k))
        case "chi2", [degrees]:
            return product(degrees + 2 * i for i in range(k))
        case "exponential_rate", [rate]:
            return Div(term(factorial(k)), rate**k)
        case "exponential_scale", [scale]:
            return term(factorial(k)) * scale**k
        case "gamma_rate", [shape, rate]:
            return product((shape + i) / rate for i in range(k))
        case "gamma_scale", [shape, scale]:
            return product((shape + i) * scale for i in range(k))
    return None


def of_a_vector(law: str, parameters: Sequence[Term], letter: Term, k: int) -> Term | None:
    """E[x], or with k = 2 E[x x^T], from the mean and the covariance matrix."""
    if law not in ("normal", "any") or k > len(parameters) or matrices.shape(letter)[1] != matrices.ONE:
        return None
    mean = matrices.matrix(parameters[0], *matrices.shape(letter)) if parameters[0] == matrices.ZERO else parameters[0]
    if not all(map(matrices.is_matrix, (mean, *parameters[1:]))):
        return None
    return mean if k == 1 else parameters[1] + matrices.times((mean, matrices.transpose(mean)))


def generating(law: str, parameters: Sequence[Term], t: Term) -> Term | None:
    """E[exp(t X)], of those that have it at every t."""
    match law, [Bracket(parameter) for parameter in parameters]:
        case "normal", [mean, variance]:
            return Apply("exp", (mean * t + variance * Bracket(t) ** 2 / 2,))
        case "Poisson", [mean]:
            return Apply("exp", (mean * (Apply("exp", (t,)) - 1),))
    return None


def ranges(law: str, parameters: Sequence[Term]) -> Iterator[Formula]:
    zero = term(0)
    match law, parameters:
        case (("normal" | "any"), [_, variance]):
            yield Relation(variance, ">=", zero)
        case (("Bernoulli" | "binomial"), [*counts, p]):
            yield from (Relation(own, ">=", zero) for own in (*counts, p))
            yield Relation(p, "<=", term(1))
        case "uniform", [a, b]:
            yield Relation(a, "<", b)
        case _ if law not in ("normal", "uniform", "any"):
            yield from (Relation(parameter, ">", zero) for parameter in parameters)


def support(law: str, parameters: Sequence[Term], value: Term) -> Iterator[Formula]:
    """What each value of such a variable meets."""
    match law, parameters:
        case (("binary" | "Bernoulli"), _):
            yield Relation(value * Bracket(value - 1), "=", term(0))
        case "uniform", [a, b]:
            yield from (Relation(a, "<=", value), Relation(value, "<=", b))
        case _ if law in ("binomial", "beta", "Poisson", "chi2") or law.startswith(("exponential", "gamma")):
            yield Relation(value, ">=", term(0))
            if law in ("binomial", "beta"):
                yield Relation(value, "<=", parameters[0] if law == "binomial" else term(1))


def _stirling(k: int, j: int) -> int:
    """Of the second kind."""
    signed = (comb(j, i) * int(i**k) * (-1 if (j - i) % 2 else 1) for i in range(j + 1))
    return sum(signed) // factorial(j)

"""Powers with symbolic exponents, roots of products, and the products of exponentials in a likelihood."""

import pytest

from symvet import prove

BELL = "product(exp(-(y[j] - c)^2/(2*v))/sqrt(2*v) for j = 1..n)"
SQUARES = "sum((y[j] - c)^2 for j = 1..n)"


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("w^(b/(1 + b))*w^(1/(1 + b)) = w", ["w > 0", "b > 0"]),
        ("(u/w)^(1/(1 - b))*w = u*((u/w)^(1/(1 - b)))^b", ["u > 0", "w > 0", "b < 1"]),
        ("product(w for j = 1..n)*w^b = w^(n + b)", ["w > 0"]),
        ("product(r*exp(-r*y[j]) for j = 1..n) = r^n*exp(-r*sum(y[j] for j = 1..n))", []),
        ("product(q^y[j] for j = 1..n) = q^sum(y[j] for j = 1..n)", ["q > 0"]),
        (f"{BELL} = (2*v)^(-n/2)*exp(-{SQUARES}/(2*v))", ["v > 0"]),
        (f"log({BELL}) = -(n/2)*log(2*v) - {SQUARES}/(2*v)", ["v > 0"]),
        ("sqrt(3*u*w^2) = w*sqrt(3)*sqrt(u)", ["u > 0", "w > 0"]),
    ],
)
def test_proved(claim, assumed):
    result = prove(claim, assume=assumed, timeout=60)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")


@pytest.mark.parametrize(
    ("claim", "assumed"),
    [
        ("w^(b/(1 + b))*w^(1/(1 - b)) = w", ["w > 0", "0 < b < 1"]),
        ("product(exp(-r*y[j]) for j = 1..n) = exp(-n*r*sum(y[j] for j = 1..n))", []),
        ("sqrt(u*w^2) = w*sqrt(u)", ["u > 0"]),
    ],
)
def test_refuted(claim, assumed):
    assert prove(claim, assume=assumed, timeout=60).verdict == "refuted"


def test_a_log_of_a_root_holds_where_it_is_defined():
    assert prove("log(sqrt(u/(2*w))) = log(u)/2 - log(2*w)/2", timeout=60).verdict == "conditional"

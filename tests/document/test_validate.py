import pytest

from symvet import (  # isort: skip
    Eq, ForAll, InputError, Items, Network, P, Product, Sum, define, erratum, events, family, frac, index, indices,
    number, size, symbol, symbols,
)  # fmt: skip
from symvet.document.errors import Place
from symvet.document.events import EventFamily, Outcome
from symvet.document.formulas import Relation
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Element
from symvet.document.validate import validate

x, y = symbols("x y")
i, j = indices("i j")
n, m, K = size("n", least=1), size("m"), size("K", least=2)
a = family("a")
network = Network("h -> c, f", items=[Items("e", "c", 1, n), Items("e", "f", n + 1, n + m)], values={"h": K})
h, c = network.events("h c")
e = network.family("e")
item = define("item", P(e[j] | c), of=j)
HERE = Place("paper.py", 7, 3)


def step(claim, *assumptions, network=network):
    named = tuple(Assumption(str(at), given, Place("paper.py", at)) for at, given in enumerate(assumptions, 1))
    return Step("step", "Theorem", claim, Context(network, assumptions=named), HERE)


def nested(depth):
    found = x
    for _ in range(depth):
        found = 1 / found
    return found


def doubled(times):
    found = x
    for _ in range(times):
        found = found / found
    return found


FAULTS = [
    (P(Outcome("H")), "unknown event H: did you mean h"),
    (P(Outcome("e")), "needs an index"),
    (P(EventFamily("c")[1]), "takes no index"),
    (Element("a", ()), "needs an index"),
    (a[i], "index i is not bound"),
    (Sum(a[i], (i, 1, i)), "index i is not bound"),
    (Sum(define("leak", a[i]), (i, 1, n)), "index i is not bound"),
    (Sum(Sum(a[i], (i, 1, n)), (i, 1, n)), "already bound"),
    (Sum(a[i], ((i, i), 1, n)), "already bound"),
    (Sum(n, (index("n"), 1, 3)), "another symbol"),
    (Sum(a[i], (i, 1, n)) + symbol("i"), "i is both"),
    (a[x], "whole numbers"),
    (a[n / 2], "whole numbers"),
    (Sum(a[i], (i, 1, x)), "whole numbers"),
    (Sum(a[i], (i, 1, n), where=a[i] > 0), "whole numbers"),
    (item(frac(1, 2)), "whole numbers"),
    (P(h**x), "whole numbers"),
    (a[1] + a[1, 1], "a is both"),
    (a[1] + symbol("a"), "a is both"),
    (size("n", least=2), "n is both"),
    (P(h) + symbol("h"), "h is both"),
    (symbol("p", "p_1") - symbol("p", "p_2"), "printed both"),
    (define("B", x) + define("B", y), "both called B"),
    (P(c**3), "out of range"),
    (P(h ** (K + 1)), "out of range"),
    (Sum(P(c**i), (i, 0, 3)), "out of range"),
    (P(e[0]), "out of range"),
    (P(e.run(1, n + m + 1)), "out of range"),
    (Product(item(i + 1), (i, 1, n + m)), "out of range"),
    (erratum(a[i], x, "printed"), "not bound"),
    (erratum(x, a[i], "corrected"), "not bound"),
    (x**10_001, "limit of 10,000"),
    (nested(5000), "limit of 300"),
    (doubled(40), "limit of 1,000,000"),
]


@pytest.mark.parametrize("at", range(len(FAULTS)))
def test_faults_are_refused_with_the_place(at):
    fault, cause = FAULTS[at]
    with pytest.raises(InputError, match=cause) as raised:
        validate(step(fault > 0))
    assert raised.value.place == HERE


SOUND = [
    Sum(a[i], (i, 1, n)) / Sum(a[i], (i, 1, m)),
    Sum(define("total", Sum(a[i] * j, (i, 1, n)), of=j)(i), (i, 1, n)),
    Sum(Sum(a[i, j], (j, i + 1, n)), (i, 1, n)),
    Product(P(e[n + i - i + 1 - 1]), (i, 1, n + m + 5)),
    Product(item(i), (i, 0, n), where=i > 0),
    P(e.run(n + m + 5, n + m + 4)) + P(e.run(1, n - 1)),
    Sum(P(h**i), (i, 0, K)),
    define("square", x * x, of=x)(y) + x,
    erratum(define("B", x), define("B", y), "two definitions"),
    P(c) * P(c.printed_as("d")),
    nested(290),
]


@pytest.mark.parametrize("at", range(len(SOUND)))
def test_sound_steps_pass_until_a_fault_is_added(at):
    validate(step(SOUND[at] > 0))
    with pytest.raises(InputError, match="not bound"):
        validate(step(SOUND[at] > index("stray")))


def test_an_assumption_is_blamed_at_its_own_place():
    with pytest.raises(InputError, match="not bound") as raised:
        validate(step(x > 0, ForAll(a[i] > 0, (i, 1, n)), a[j] > 0))
    assert raised.value.place == Place("paper.py", 2)


def test_a_name_has_one_meaning_across_claim_and_assumptions():
    with pytest.raises(InputError, match="x is both"):
        validate(step(x > 0, size("x") > 0))


def test_approximation_needs_digits():
    validate(step(Relation(-number("0.5"), "~=", x)))
    with pytest.raises(InputError, match="decimal"):
        validate(step(Relation(x, "~=", frac(1, 2))))


def test_any_event_is_known_without_a_network():
    (rain,) = events("rain")
    validate(step(Eq(P(rain), 1), network=None))
    with pytest.raises(InputError, match="rain is both"):
        validate(step(Eq(P(rain), P(EventFamily("rain")[1])), network=None))


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"values": {"h": 1}}, "at least two"),
        ({"values": {"h": n}}, "at least two"),
        ({"values": {"h": x}}, "whole numbers"),
        ({"items": [Items("e", "h", 1, x)]}, "whole numbers"),
        ({"items": [Items("e", "h", 1, n), Items("e", "c", n, n + m)]}, "follow on"),
    ],
)
def test_the_counts_of_a_network(extra, cause):
    with pytest.raises(InputError, match=cause):
        validate(step(P(h) > 0, network=Network("h -> c", **extra)))

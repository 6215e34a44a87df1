import itertools
import math
import random
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symvet.document.errors import InputError
from symvet.document.events import Both, Complement, Either, Outcome, Probability
from symvet.document.network import Items, Network
from symvet.document.structure import Assumption, Context
from symvet.document.terms import Var
from symvet.document.unknowns import Entry
from symvet.evaluate import Evaluation, Truth, unknowns
from symvet.kernel.numbers import Algebraic
from symvet.read.plain import read_formula, read_term

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
ANYTHING = read_formula("0 = 0")
HALF = F(1, 2)


def point(network, entries, assume=(), regular=False, claim="0 = 0", sizes=None):
    """Each unknown has the value listed under its name, or else one half."""
    context = Context(network, regular, tuple(Assumption(text, read_formula(text)) for text in assume))
    names = unknowns(read_formula(claim), context, sizes or {})
    assert entries.keys() <= set(map(str, names.values()))
    return Evaluation(context, sizes or {}, {key: entries.get(str(name), HALF) for key, name in names.items()})


def weights(rng, count):
    found = [rng.choice([0, 1, 1, 2, 3, 5]) for _ in range(count)]
    found[rng.randrange(count)] += 1
    return [F(weight, sum(found)) for weight in found]


def random_event(rng, arities, depth=3):
    if depth == 0 or rng.random() < 0.25:
        name = rng.choice(list(arities))
        return Outcome(name) ** rng.randint(0, arities[name]) if rng.random() < 0.5 else Outcome(name)
    kind = rng.choice([Both, Either, Complement])
    parts = tuple(random_event(rng, arities, depth - 1) for _ in range(rng.randint(2, 3)))
    return Complement(parts[0]) if kind is Complement else kind(parts)


def occurs(event, world):
    match event:
        case Outcome(name, _, value):
            wanted = 1 if value is None else value.value
            return world[name] == wanted if wanted else world[name] != 1
        case Complement(operand):
            return not occurs(operand, world)
    return (all if isinstance(event, Both) else any)(occurs(part, world) for part in event.parts)


def compare_with_enumeration(rng, evaluation, arities, worlds):
    for _ in range(4):
        event, condition = random_event(rng, arities), random_event(rng, arities)
        below = sum(weight for world, weight in worlds if occurs(condition, world))
        above = sum(weight for world, weight in worlds if occurs(condition & event, world))
        assert evaluation.value(Probability(condition)) == below
        if below:
            assert evaluation.value(Probability(event, condition)) == above / below


@SEEDED
@given(st.integers())
def test_a_network_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    names = rng.sample("abcdef", rng.randint(1, 6))
    arities = {name: rng.choice([2, 2, 2, 3]) for name in names}
    arrows = [f"{a} -> {b}" for a, b in itertools.combinations(names, 2) if rng.random() < 0.4]
    network = Network("; ".join(names + arrows), values=arities)
    rows = {
        (name, values): weights(rng, arities[name])
        for name, parents in network.parents.items()
        for values in itertools.product(*(range(1, arities[parent] + 1) for parent in parents))
    }
    values = {Entry((n, None), k, above): p for (n, above), row in rows.items() for k, p in enumerate(row[:-1], 1)}
    assert unknowns(ANYTHING, Context(network), {}).keys() == values.keys()
    worlds = []
    for drawn in itertools.product(*(range(1, count + 1) for count in arities.values())):
        world = dict(zip(names, drawn, strict=True))
        chances = (rows[name, tuple(map(world.get, network.parents[name]))][world[name] - 1] for name in names)
        worlds.append((world, math.prod(chances)))
    evaluation = Evaluation(Context(network), {}, values)
    assert evaluation.admissible()
    assert {key: evaluation.value(name) for key, name in unknowns(ANYTHING, Context(network), {}).items()} == values
    assert Evaluation(Context(network, True), {}, values).admissible() == all(map(all, rows.values()))
    compare_with_enumeration(rng, evaluation, arities, worlds)


@SEEDED
@given(st.integers())
def test_a_joint_distribution_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    arities = dict.fromkeys(rng.sample("abcd", rng.randint(1, 4)), 2)
    cells = unknowns(Probability(Both(tuple(map(Outcome, arities)))) > 0, Context(), {})
    values = dict(zip(cells, weights(rng, len(cells)), strict=True))
    worlds = [({site[0]: 2 - holds for site, holds in cell.outcomes}, weight) for cell, weight in values.items()]
    evaluation = Evaluation(Context(), {}, values)
    assert evaluation.admissible()
    assert {cell: evaluation.value(name) for cell, name in cells.items()} == values
    compare_with_enumeration(rng, evaluation, arities, worlds)


def test_unknowns_are_named_in_reading_order():
    network = Network("h -> c", items=[Items("e", "c", 1, 1)], values={"h": 3}, latex={"c": "C"})
    names = list(unknowns(read_formula("x > 0"), Context(network), {}).values())
    assert " ".join(map(str, names)) == "P(h^1) P(h^2) P(c|h^1) P(c|h^2) P(c|h^3) P(e[1]|c) P(e[1]|~c) x"
    assert names[2].event.latex == "C"
    cells = unknowns(read_formula("P(b|a) > 0"), Context(), {})
    assert " ".join(map(str, cells.values())) == "P(a,b) P(a,~b) P(~a,b) P(~a,~b)"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("P(c|h)", F(1, 3)),
        ("P(~c|h^1)", F(2, 3)),
        ("P(c or ~c|h)", 1),
        ("P(c|h,f)", "undefined"),
        ("P(c,f|h)", "undefined"),
        ("P(e|h)", "undefined"),
        ("P(h|h)", "undefined"),
    ],
)
def test_only_a_table_entry_is_defined_on_an_impossible_condition(text, value):
    assert point(Network("h -> c, f; c -> e"), {"P(h)": F(0), "P(c|h)": F(1, 3)}).value(read_term(text)) == value


def test_the_complement_of_one_value_among_three_picks_no_row():
    evaluation = point(Network("h -> c", values={"h": 3}), {"P(h^1)": F(1), "P(h^2)": F(0)})
    assert [evaluation.value(read_term(text)) for text in ("P(c|~h)", "P(c|h^3)")] == ["undefined", HALF]


@pytest.mark.parametrize("text", ["P(h^3)", "P(e[3])", "P(e[0..1])", "P(z)"])
def test_an_event_outside_the_network_is_bad_input(text):
    with pytest.raises(InputError):
        point(Network("h", items=[Items("e", "h", 1, 2)]), {}).value(read_term(text))


def test_long_networks_are_not_enumerated():
    chain = Network("; ".join(f"x{i} -> x{i + 1}" for i in range(100)))
    entries = {f"P(x{i + 1}|{no}x{i})": F(1, 4) if no else F(3, 4) for i in range(100) for no in ("", "~")}
    assert point(chain, entries).value(read_term("P(x100|x0)")) == HALF + HALF**101
    n = Var("n", "size")
    star = point(Network("h", items=[Items("e", "h", 1, n)]), {}, sizes={"n": 100})
    assert star.value(read_term("P(" + " or ".join(f"e[{i}]" for i in range(1, 101)) + ")")) == 1 - HALF**100
    assert star.value(read_term("P(~e[1..n] | e[1..0])", {"n": n})) == 1 - HALF**100
    witnesses = Network("; ".join(f"h -> c{i}; c{i}, r{i} -> e{i}, g{i}" for i in range(40)))
    seen = ",".join(f"{name}{i}" for name in "eg" for i in range(40))
    assert point(witnesses, {}).value(read_term(f"P({seen})")) == HALF**80


def test_entries_may_be_irrational():
    root = Algebraic((-1, 0, 2), F(0), F(1))
    evaluation = point(Network("a; b"), {"P(a)": root, "P(b)": root}, regular=True)
    assert evaluation.admissible()
    assert evaluation.truth(read_formula("P(a,b) = 1/2")) is Truth.TRUE


@pytest.mark.parametrize(
    ("assume", "ones", "admissible"),
    [
        ([], ["P(a|h)"], False),
        (["P(a|h) = 1"], ["P(a|h)"], True),
        (["0 = (P(~a|h)) and 1 > 0"], ["P(a|h)"], True),
        (["P(a|h) = P(b|h)", "P(b|h) = 1"], ["P(a|h)", "P(b|h)"], True),
        (["P(a|h^k) = 1 for k = 1..2"], ["P(a|h)", "P(a|~h)"], True),
        (["P(a|h) = 1"], ["P(a|h)", "P(b|h)"], False),
        (["P(a|h) >= 1"], ["P(a|h)"], False),
        (["2*P(a|h) = 2"], ["P(a|h)"], False),
        (["P(a|h) = 1 or 1 < 0"], ["P(a|h)"], False),
        (["P(a) = 1"], ["P(a|h)", "P(a|~h)"], False),
    ],
)
def test_regularity_spares_entries_that_are_set_outright(assume, ones, admissible):
    entries = dict.fromkeys(ones, F(1))
    assert point(Network("h -> a, b"), entries, assume).admissible()
    assert point(Network("h -> a, b"), entries, assume, regular=True).admissible() is admissible
    assert point(Network("h -> a, b", regular=True), entries, assume).admissible() is admissible


@pytest.mark.parametrize(
    ("assume", "regular", "cells", "admissible"),
    [
        ([], True, (1, 1, 1, 1), True),
        ([], False, (1, 1, 1, 2), False),
        ([], False, (-1, 3, 1, 1), False),
        ([], False, (2, 0, 1, 1), True),
        ([], True, (2, 0, 1, 1), False),
        (["P(b|a) = 1"], True, (2, 0, 1, 1), True),
        (["P(b|a) = 1"], True, (2, 0, 0, 2), False),
        (["P(a) = 0"], True, (0, 0, 2, 2), True),
    ],
)
def test_cells_form_a_distribution(assume, regular, cells, admissible):
    entries = {
        name: F(count, 4) for name, count in zip(("P(a,b)", "P(a,~b)", "P(~a,b)", "P(~a,~b)"), cells, strict=True)
    }
    assert point(None, entries, assume, regular, "P(a,b) > 0").admissible() is admissible


def test_a_partial_or_impossible_table_is_not_admissible():
    assert not Evaluation(Context(Network("h -> c")), {}, {Entry(("h", None), 1, ()): HALF}).admissible()
    assert not point(Network("h", values={"h": 3}), {"P(h^1)": F(2, 3)}).admissible()
    first, *_ = unknowns(read_formula("P(a) > 0"), Context(), {})
    assert not Evaluation(Context(), {}, {first: F(1)}).admissible()


def test_the_posteriors_of_a_known_point():
    network = Network("h -> c1, c2", items=[Items("e", "c1", 1, 3), Items("e", "c2", 4, 4)])
    entries = {f"P(e[{i}]|~c{1 + i // 4})": F(1, 4) for i in range(1, 5)}
    entries |= {"P(c1|h)": F(1), "P(c2|h)": F(1), "P(c1|~h)": F(1, 4), "P(c2|~h)": F(1, 4)}
    assert point(network, entries).value(read_term("P(h|e[1..4])")) == F(256, 311)

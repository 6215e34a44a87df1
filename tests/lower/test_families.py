"""Networks with families of nodes, against the enumeration of every outcome of every node."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import symvet
from symvet import explore
from symvet.document.errors import InputError
from symvet.document.network import Items, Network
from symvet.document.structure import Context
from symvet.document.terms import Var
from symvet.document.unknowns import Entry
from symvet.evaluate import Evaluation, unknowns
from symvet.read.plain import declared_names, read_formula, read_term
from tests.lower.test_soundness import Draw, compare, true_ones

N = Var("n", "size", 1)
H, R = ("h", None), ("r", None)

# Each text, with the parents of each node at a size, written out apart from the reader.
NETWORKS = {
    "h, s[i] -> e[i] for i = 1..n": lambda i: {"s": [], "e": [H, ("s", i)]},
    "h -> s[i] -> e[i] for i = 1..n; r[i] -> e[i] for i = 1..n": lambda i: {
        "s": [H],
        "r": [],
        "e": [("s", i), ("r", i)],
    },
    "h -> r; h -> s[i] for i = 1..n; r, s[i] -> e[i] for i = 1..n": lambda i: {"s": [H], "e": [R, ("s", i)]},
    "h -> s[i] -> e[i] for i = 1..n; h -> e[1]": lambda i: {"s": [H], "e": [("s", i), *[H] * (i == 1)]},
    "h -> s[1]; s[i] -> s[i+1] for i = 1..n-1; s[i] -> e[i] for i = 1..n": lambda i: {
        "s": [("s", i - 1) if i > 1 else H],
        "e": [("s", i)],
    },
    "h, s[i-1] -> e[i] for i = 2..n; s[i] -> e[i] for i = 1..n": lambda i: {
        "s": [],
        "e": [*[H, ("s", i - 1)] * (i > 1), ("s", i)],
    },
}
# Each event, with whether it occurs in a world.
EVENTS = {
    "h": lambda w, n: w[H],
    "~h": lambda w, n: not w[H],
    "e[1]": lambda w, n: w["e", 1],
    "~e[n]": lambda w, n: not w["e", n],
    "s[1]": lambda w, n: w["s", 1],
    "~s[n]": lambda w, n: not w["s", n],
    "e[1..n]": lambda w, n: all(w["e", i] for i in range(1, n + 1)),
    "e[2..n]": lambda w, n: all(w["e", i] for i in range(2, n + 1)),
    "e[1..n - 1]": lambda w, n: all(w["e", i] for i in range(1, n)),
    "s[1..n]": lambda w, n: all(w["s", i] for i in range(1, n + 1)),
    "~(s[2..n])": lambda w, n: not all(w["s", i] for i in range(2, n + 1)),
    "(s[n] or e[1..n])": lambda w, n: w["s", n] or all(w["e", i] for i in range(1, n + 1)),
}


def worlds(text, n, values):
    """Every outcome of all the nodes, with its chance."""
    parents = {H: []} | ({R: [H]} if "h -> r;" in text else {})
    parents |= {(name, i): above for i in range(1, n + 1) for name, above in NETWORKS[text](i).items()}
    for outcomes in itertools.product((True, False), repeat=len(parents)):
        world = dict(zip(parents, outcomes, strict=True))
        entries = {node: values[Entry(node, 1, tuple(2 - world[p] for p in above))] for node, above in parents.items()}
        yield world, math.prod(entry if world[node] else 1 - entry for node, entry in entries.items())


@pytest.mark.parametrize("text", NETWORKS)
def test_lowering_and_the_evaluator_agree_with_enumeration(text, holds):
    draw, network, in_scope = random.Random(text), Network(text), 0
    names, context = declared_names([], network), Context(network)
    for n in (1, 2, 3):
        entries = unknowns(read_formula("P(h) > 0", names), context, {"n": n})
        values = {entry: Fraction(draw.randint(1, 10), 11) for entry in entries}
        table = list(worlds(text, n, values))
        for _ in range(8):
            event, given = (draw.sample(sorted(EVENTS), draw.randint(low, 2)) for low in (1, 0))
            both, whole = (
                sum(chance for world, chance in table if all(EVENTS[part](world, n) for part in parts))
                for parts in (event + given, given)
            )
            written = f"P({', '.join(event)}{'|' * bool(given)}{', '.join(given)})"
            if whole:
                assert Evaluation(context, {"n": n}, values).value(read_term(written, names)) == both / whole, written
                claim = read_formula(f"{written} = {both / whole}", names)
                in_scope += compare(claim, context, {"n": n}, values, holds)
    assert in_scope >= (6 if "i+1" in text or "i-1" in text else 20)


@pytest.mark.slow
@pytest.mark.parametrize("text", NETWORKS)
def test_assumptions_and_entries_of_0_and_1_are_lowered_soundly(text, holds):
    network, in_scope = Network(text), 0
    names = declared_names([], network)
    leaves = ["h", "~h", "e[1]", "e[n]", "s[1]", "s[n]", "~s[n]", "e[1..n]", "s[1..n]"]
    members = ["e[i]", "s[i]", "~s[i]", "h", "s[1]"]
    if any(lag for block in network.items for lag in block.lags):  # only these leave no earlier parent hidden
        leaves, members = ["h", "e[1]", "~s[1]", "s[1..n]", "(s[1..n] & e[n])"], ["s[1..n]", "(s[1..n] & e[i])", "h"]
    for seed in range(16):
        draw = Draw(f"{text}{seed}")
        sizes = {"n": draw.pick(1, 1, 2, 3)}
        each = f"product({draw.probability(members)} for i = 1..n)"
        sides = [draw.pick(draw.probability(leaves), each, "1/2") for _ in range(2)]
        claim = read_formula(f"{sides[0]} {draw.pick('<', '=', '>=')} {sides[1]}", names)
        values = draw.chances(unknowns(claim, Context(network), sizes))
        texts = [f"P(e[i]|{given}) = {value} for i = 1..n" for given in ("s[i]", "h, s[i]") for value in (0, 1)]
        texts += ["P(s[i]|h) = P(s[1]|h) for i = 1..n", "P(e[n]|h, s[1]) >= 0", "P(e[1]|s[n]) >= 0", "P(s[1]) = 0"]
        assumed = true_ones([text for text in texts if draw.pick(True, False)], names, Context(network), sizes, values)
        in_scope += compare(claim, Context(network, draw.pick(False, False, True), assumed), sizes, values, holds)
    assert in_scope >= 2


INSTRUMENTS = "h, s[i] -> f[i] for i = 1..n"
ALIKE = "P(s[i]) = r and P(f[i]|h,s[i]) = 1 and P(f[i]|h,~s[i]) = a for i = 1..n"
CHAIN = "x[i] -> x[i+1] for i = 1..n-1"


@pytest.mark.parametrize(
    ("verdict", "claim", "network", "assume"),
    [
        ("proved", "P(f[1..n]|h) = (r + (1 - r)*a)^n", INSTRUMENTS, ALIKE),
        ("refuted", "P(f[1..n]|h) = r + (1 - r)*a^n", INSTRUMENTS, ALIKE),
        ("proved", "0 < r < 1", INSTRUMENTS, ALIKE),
        ("refuted", "P(f[i]|h,s[i]) < 1 for i = 1..n", INSTRUMENTS, ALIKE),
        ("refuted", "P(f[n]|h,s[n]) < 1", INSTRUMENTS, "P(f[1]|h,s[n]) = 1"),
        ("proved", "P(s[j]|h, f[1..n]) = P(s[j]|h, f[j]) for j = 1..n", INSTRUMENTS, ()),
        ("refuted", "P(s[j]|f[1..n]) = P(s[j]|f[j]) for j = 1..n", INSTRUMENTS, ()),
        ("proved", "P(x[1..n]) = P(x[1])*product(P(x[i+1]|x[i]) for i = 1..n-1)", CHAIN, ()),
        ("proved", "P(x[4]|x[1], x[2]) = P(x[4]|x[2])", "x[i] -> x[i+1] for i = 1..3", ()),
        ("refuted", "P(x[n]|x[1]) = P(x[n])", CHAIN, ()),
    ],
)
def test_verdicts_for_every_size(verdict, claim, network, assume):
    assert symvet.prove(claim, assume=assume, network=network, regular=True).verdict == verdict


def test_the_text_and_items_give_one_network():
    items = [Items("f", "h, s[i], f[i-1]", 2, N), Items("f", "h s", 1, 1), Items("s", (), 1, N)]
    network = Network("h, s[i] -> f[i] for i = 1..n; f[i] -> f[i+1] for i = 1..n-1")
    assert network == Network("h", items=items) == Network(network.text)
    assert [block.name for block in network.items] == ["s", "f", "f"]


def test_a_size_keeps_its_least_value():
    n = symvet.size("n", least=2)
    network = Network("h -> e[i] for i = 1..n", sizes=[n], regular=True)
    e = network.family("e")
    assert symvet.prove(symvet.P(e.run(1, n)) < symvet.P(e[2]), network=network).verdict == "proved"
    with pytest.raises(InputError, match="as one of its sizes"):
        symvet.prove(symvet.P(e.run(1, n)) > 0, network="h -> e[i] for i = 1..n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("h -> e[i]", "needs a range"),
        ("h -> e for i = 1..n", "no node .* has the index i"),
        ("e[i] -> h for i = 1..n", "cannot have a parent in the family e"),
        ("c[1] -> e[i] for i = 1..n", r"index of c\[1\] must be i"),
        ("h -> e[2*i] for i = 1..n", "must be i"),
        ("h -> e[i, j] for i = 1..n", "one index"),
        ("x[i+1] -> x[i] for i = 1..n", "same index, or a fixed number further on"),
        ("x[i] -> y[i] -> x[i] for i = 1..n", "cycle"),
        ("h -> e[i] for i = 1..n; g -> e[i] for i = 1..m", "depends on the sizes"),
        ("h -> e[i] for i = 1..2; g -> e[i] for i = 4..5", "gap"),
        ("h -> e[i] for i = 3..1", "empty"),
        ("h -> e[i] for i = 1..n/2", "cannot read 'n/2'"),
        ("h -> e[i] for i = 1..i", "cannot depend on i"),
        ("e -> e[i] for i = 1..n", "both a node and a family"),
    ],
)
def test_a_faulty_network_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Network(text)


def test_a_parent_outside_its_family_is_refused():
    network = Network("h", items=[Items("s", "h", 1, 2), Items("e", "s", 1, 3)])
    with pytest.raises(InputError, match=r"no s\["):
        symvet.prove("P(e[1]) >= 0", network=network)


@pytest.mark.parametrize("order", [1, -1])
def test_a_directive_declares_families_and_takes_a_size(tmp_path, order):
    directives = ["size n >= 2", "network h, s[i] -> f[i] for i = 1..n"][::order]
    text = "".join(f"% symvet: {line}\n" for line in (*directives, "regular", "claim all"))
    (tmp_path / "paper.tex").write_text(text + r"\[ P(f_1 \ldots f_n | h) < P(f_2 | h) \] \[ P(s_n | h) = P(s_1) \]")
    assert [result.verdict for result in symvet.check_paper(tmp_path / "paper.tex").results] == ["proved", "refuted"]


def test_a_case_that_no_sizes_are_in_is_dropped():
    network = "h -> s[i] -> e[i] for i = 1..n; r -> s[i] -> e[i] for i = n+1..n+m"
    claim = "P(~s[n+1] & ~(e[2..n]) & s[n+m]|~(e[1..n-1]) or s[m]) = 0"
    assert symvet.prove(claim, network=network, regular=True, timeout=60).verdict == "refuted"


def test_the_regularity_of_a_chain_is_explored():
    network = "h -> x[1]; x[i] -> x[i+1] for i = 1..n-1"
    found = explore.assumptions("P(x[1..n]|h) > 0", network=network, regular=True)
    needed = [str(standing.assumptions[0].formula) for standing in found.bounds if standing.need == "needed"]
    assert sorted(needed) == ["P(h) > 0", "P(x[k]|h) > 0 for k = 1..1", "P(x[k]|x[k - 1]) > 0 for k = 2..n"]

"""Seeded points that satisfy the assumptions of a step of the Landes appendix, at several sizes.

Equations are built in, by their names, and inequalities are met by drawing again. Coarse grids give ties, and values
near 0 and 1 reach thin regions. Every point is checked against the assumptions as written before it is used.
"""

import functools
import itertools
import random
from fractions import Fraction

from symvet.document.events import Outcome, Probability
from symvet.document.terms import term
from symvet.document.unknowns import Entry, Quantity
from tests.landes2020.oracle import World

C1, C2, MOVED = ("c1", None), ("c2", None), ("e'", None)
ENTAILED = {"h entails c1": C1, "h entails c2": C2}
SIZES = {"n": (1, 2, 3), "m": (0, 1, 2), "K": (2, 3, 4), "M": (2, 3, 4)}
GRIDS = [
    [Fraction(k, 4) for k in range(1, 4)],
    [Fraction(k, 23) for k in range(1, 23)],
    [Fraction(k, 101) for k in range(1, 101)],
    [Fraction(k, 1000) for k in (1, 10, 100, 300, 500, 700, 900, 990, 999)],
]


def with_first(row, chance):
    """`row` with another first entry, and the rest in their old proportions."""
    return [chance, *(other * (1 - chance) / sum(row[1:]) for other in row[1:])]


def set_first(world, site, given, chance):
    world.rows[site, (given,)] = with_first(world.rows[site, (given,)], chance)


def first(world, site, given):
    return world.rows[site, (given,)][0]


def others(world, site):
    """The values of a site's parent from 2 up."""
    return [given for (given,) in world.conditions(site)][1:]


def given_not_first(world, site):
    """P(site | its parent does not take the first value)."""
    world.forget()
    name, at = site
    event = Outcome(name) if at is None else Outcome(name, term(at))
    return world.value(Probability(event, ~Outcome(world.parents[site][0][0])), {})


def alike_sites(world, name):
    """The sites whose entries (20) or (21), under this name, make the same for all other values of the parent."""
    items = {parent: [s for s, p in world.parents.items() if s[0] == "e" and p == [parent]] for parent in (C1, C2)}
    return {
        "(20)": [("c", None)],
        "(21)": [("e", None)],
        "(20) for C1": [C1],
        "(20) for C2": [C2],
        "(21) for e1": [("e1", None)],
        "(21) on C1": items[C1],
        "(21) on C2": items[C2],
        "(21) for the moved item": [MOVED],
    }.get(name, [])


def impose(world, names):
    """Makes the named equations hold. False if an entry then leaves the open interval."""
    for site in (site for name in names for site in alike_sites(world, name)):
        for given in others(world, site):
            set_first(world, site, given, first(world, site, 2))
    last = "e", world.sizes.get("n")
    if "consequences alike given h" in names:
        set_first(world, C2, 1, first(world, C1, 1))
    if "consequences alike given not h" in names:
        shift = given_not_first(world, C1) - given_not_first(world, C2)
        wanted = {given: first(world, C2, given) + shift for given in others(world, C2)}
        if not all(0 < chance < 1 for chance in wanted.values()):
            return False
        for given, chance in wanted.items():
            set_first(world, C2, given, chance)
    if {"equal Bayes factors", "equal true positive rates"} <= names:
        set_first(world, MOVED, 2, first(world, last, 2))
    if "equal Bayes factors" in names:
        chance = first(world, last, 1) / given_not_first(world, last) * given_not_first(world, MOVED)
        if chance >= 1:
            return False
        set_first(world, MOVED, 1, chance)
    if "equal true positive rates" in names:
        set_first(world, MOVED, 1, first(world, last, 1))
    for name, site in ENTAILED.items():
        if name in names:
            set_first(world, site, 1, Fraction(1))
    world.forget()
    return True


def network_world(network, names, draw):
    counts = [*network.values.values(), *(block.last for block in network.items)]
    sizes = sorted({size.name for count in counts for size in count.free_symbols})
    world = World(network, {name: draw.choice(SIZES[name]) for name in sizes})
    grid = draw.choice(GRIDS)
    for site, arity in world.arity.items():
        for given in world.conditions(site):
            world.rows[site, given] = with_first([0, *draw.choices(grid, k=arity - 1)], draw.choice(grid))
    return world if impose(world, names) else None


def entropy_world(names, draw):
    """Counts for Proposition 1 and weights for Proposition 4, with zeros and with equal shares."""
    length = draw.randint(1, 4)
    reals = {}
    for family, total, sign, adds_up in (
        ("count", "E", "counts of E", "total of E"),
        ("count'", "E'", "counts of E'", "total of E'"),
        ("x", "one", "no negative weight", "weights add up to 1"),
    ):
        shares = draw.choices(draw.choice([(1,), (0, 1), (0, 1, 2, 3, 7), (1, 30, 1000)]), k=length)
        if sign not in names and draw.random() < 0.2:
            shares[0] = -1
        reals[total] = Fraction(draw.choice([1, 2, 3, 12, Fraction(1, 2)]))
        if (total == "E'" or "some evidence" not in names) and draw.random() < 0.2:
            reals[total] = Fraction(0)
        if total == "one" or (total == "E'" and "equal sizes" in names):
            reals[total] = Fraction(1) if total == "one" else reals["E"]
        scale = reals[total] / sum(shares) if adds_up in names and sum(shares) else draw.choice(GRIDS[1])
        reals |= {(family, at): share * scale for at, share in enumerate(shares, 1)}
    return World(None, {"K": length, "N": length}, reals)


@functools.lru_cache(maxsize=12)
def worlds(context, count):
    """`count` points at which the assumptions of `context` hold."""
    names = {assumption.name for assumption in context.assumptions}
    draw = random.Random(2020)
    drawn = (
        network_world(context.network, names, draw) if context.network else entropy_world(names, draw)
        for _ in range(200 * count)
    )
    found = list(itertools.islice((world for world in drawn if world and world.admits(context)), count))
    assert len(found) == count, f"too few points satisfy {names}"
    return found


def is_regular(world, context):
    """Whether every entry lies strictly between 0 and 1, apart from the rows that an assumption sets outright."""
    spared = {(ENTAILED[given.name], (1,)) for given in context.assumptions if given.name in ENTAILED}
    return all(min(row) > 0 for key, row in world.rows.items() if key not in spared)


def world_at(point, network):
    """The world of one of symvet's counterexamples, which must be rational."""
    values = {unknown: Fraction(str(value)) for unknown, value in point.values.items()}
    reals = {(u.name, *u.indices) if u.indices else u.name: v for u, v in values.items() if isinstance(u, Quantity)}
    world = World(network, point.sizes, reals)
    for site, arity in world.arity.items():
        for given in world.conditions(site):
            row = [values[Entry(site, value, given)] for value in range(1, arity)]
            world.rows[site, given] = [*row, 1 - sum(row)]
    return world

"""One token of a corrected step is changed, and symvet's verdict is compared with enumeration's.

A seeded sample runs by default. With SYMVET_MUTANTS=all every mutant runs, and with a number, that many. Add -s to see
the counts.
"""

import os
import random
from collections import Counter

import pytest

from symvet import InputError
from symvet.check.step import check_step
from tests.landes2020.mutants import judged, mutants
from tests.landes2020.oracle import IllFormed, Undefined
from tests.landes2020.worlds import is_regular, world_at

SAMPLE = 120
POINTS = 60


def chosen(steps):
    """Each kind of change has an equal share of a sample. Mutants in one context are together, and share points."""
    every = [mutant for step in steps.values() for mutant in mutants(step.resolved())]
    wanted = os.environ.get("SYMVET_MUTANTS", SAMPLE)
    if wanted != "all":
        draw, kinds = random.Random(2020), sorted({mutant.kind for mutant in every})
        pools = [[mutant for mutant in every if mutant.kind == kind] for kind in kinds]
        every = [mutant for pool in pools for mutant in draw.sample(pool, min(len(pool), int(wanted) // len(kinds)))]
    return sorted(every, key=lambda m: (m.step.theorem, [given.name for given in m.step.context.assumptions]))


def is_counterexample(point, step):
    world = world_at(point, step.context.network)
    try:
        return is_regular(world, step.context) and world.admits(step.context) and not world.holds(step.claim)
    except (IllFormed, Undefined):
        return False


def outcome(step):
    """The truth, and the verdict. A mutant that is false only in a thin region may escape the oracle's own points,
    so a counterexample that the oracle confirms also makes it false, and one that it does not is "unconfirmed"."""
    try:
        result = check_step(step, timeout=20)
    except InputError:
        return judged(step, POINTS), "refused"
    if result.verdict == "refuted":
        if is_counterexample(result.counterexample, step):
            return "false", "refuted"
        return judged(step, POINTS), "unconfirmed"
    return judged(step, POINTS), str(result.verdict)


@pytest.fixture(scope="module")
def outcomes(steps):
    found = [(str(mutant), *outcome(mutant.step)) for mutant in chosen(steps)]
    for (truth, verdict), count in sorted(Counter(entry[1:] for entry in found).items()):
        print(f"{count:6} {truth} and {verdict}")
    return found


def test_only_true_mutants_are_proved(outcomes):
    proved = [(name, truth) for name, truth, verdict in outcomes if verdict == "proved"]
    assert proved
    assert [name for name, truth in proved if truth != "true"] == []


def test_no_true_mutant_is_faulted_and_every_counterexample_is_real(outcomes):
    assert [name for name, _, verdict in outcomes if verdict == "unconfirmed"] == []
    assert [name for name, truth, verdict in outcomes if truth == "true" and verdict in ("refused", "vacuous")] == []


def test_nearly_all_false_mutants_are_refuted(outcomes):
    false = [(name, verdict) for name, truth, verdict in outcomes if truth == "false"]
    missed = [entry for entry in false if entry[1] != "refuted"]
    assert len(false) > len(outcomes) / 3
    assert len(missed) <= 0.05 * len(false), missed

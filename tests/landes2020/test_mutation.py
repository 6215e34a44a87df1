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
from tests.landes2020.mutants import judged, mutants, truth_at
from tests.landes2020.worlds import is_regular, world_at

pytestmark = pytest.mark.slow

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


def outcome(step):
    """The truth, and the verdict.

    A mutant may be false or undefined only in a thin region that the oracle's own points miss. So the oracle also
    tries the point that comes with a verdict, and calls the verdict "unconfirmed" if the point does not bear it out.
    """
    try:
        result = check_step(step, timeout=20)
    except InputError:
        return judged(step, POINTS), "refused"
    if shown := {"refuted": "false", "conditional": "undefined"}.get(result.verdict):
        world = world_at(result.counterexample, step.context.network)
        if is_regular(world, step.context) and world.admits(step.context) and truth_at(world, step.claim) == shown:
            is_false = shown == "false" or judged(step, POINTS) == "false"
            return "false" if is_false else shown, str(result.verdict)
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
    assert [name for name, truth, verdict in outcomes if truth == "true" and verdict == "refused"] == []
    assert [name for name, _, verdict in outcomes if verdict == "vacuous"] == []


def test_nearly_all_false_mutants_are_refuted(outcomes):
    false = [(name, verdict) for name, truth, verdict in outcomes if truth == "false"]
    missed = [entry for entry in false if entry[1] != "refuted"]
    assert len(false) > len(outcomes) / 3
    assert len(missed) <= 0.05 * len(false), missed

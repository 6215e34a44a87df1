"""The transcription, judged by enumerating joint distributions and by nothing of symvet's checker."""

from fractions import Fraction

import pytest

from symvet.document.errata import errata
from symvet.document.structure import Misprint
from symvet.document.terms import bare
from tests.landes2020 import slips
from tests.landes2020.mutants import judged
from tests.landes2020.oracle import World

pytestmark = pytest.mark.slow

POINTS = 12


def scenario(step, p, q, on_c1, on_c2, moved):
    """P(h) = 1/2, and f says nothing. An item is "P(e|c) P(e|~c)"."""
    world = World(step.context.network, {"n": len(on_c1), "m": len(on_c2)})
    tables = {("c1", None): f"{p} {q}", ("c2", None): f"{p} {q}", ("f", None): "1/2 1/2", ("e'", None): moved}
    tables |= {("e", at): item for at, item in enumerate(on_c1 + on_c2, 1)}
    world.rows[("h", None), ()] = [Fraction(1, 2)] * 2
    for site, table in tables.items():
        for given, chance in enumerate(map(Fraction, table.split()), 1):
            world.rows[site, (given,)] = [chance, 1 - chance]
    assert world.admits(step.context)
    return world


def w2(step):
    return scenario(step, "1", "1/4", ["1/2 1/4"] * 3, ["1/2 1/4"], "1/2 1/4")


def printed(step):
    return step.resolved(step.errata)


def test_every_corrected_step_holds(steps):
    assert {name for name, step in steps.items() if judged(step.resolved(), POINTS) != "true"} == set()


def test_the_steps_that_fail_as_printed(steps):
    failing = {name for name, step in steps.items() if step.errata and judged(printed(step), POINTS) != "true"}
    assert failing == slips.FALSE_AS_PRINTED


def test_each_erratum_alone_breaks_a_step(steps):
    found = errata(*(step.claim for step in steps.values()))
    assert len(found) == 7
    for erratum in found:
        assert "false" in {judged(s.resolved([erratum]), POINTS) for s in steps.values() if erratum in s.errata}


def test_the_four_expressions_for_what_remains(steps):
    links = [steps[name] for name in slips.WHAT_REMAINS]
    w1 = scenario(links[0], "3/4", "1/2", ["3/4 1/4", "1/2 1/4"], ["1/2 1/4"], "2/3 1/3")
    values = [str(w1.value(printed(link).claim.right, {})) for link in links]
    assert values == ["193/98304", "23261/3538944", "-35/98304", "-35/98304"]
    assert {w1.value(link.resolved().claim.right, {}) for link in links} == {Fraction(-35, 98304)}


@pytest.mark.parametrize("name", slips.SECOND_POSTERIORS)
def test_the_second_posterior_of_proposition_2(steps, name):
    world, right = w2(steps[name]), steps[name].resolved().claim
    assert world.value(right.left, {}) == world.value(right.right, {}) == Fraction(256, 305)
    assert world.value(printed(steps[name]).claim.right, {}) != Fraction(256, 305)


def test_proposition_3_has_the_wrong_sign_as_printed(steps):
    step = steps["Proposition 3, statement"]
    world = w2(step)
    (difference,) = bare(step.claim.left).arguments
    assert world.value(difference, {}) == Fraction(256, 311) - Fraction(256, 305) == Fraction(-1536, 94855)
    assert [world.value(form.claim.right, {}) for form in (printed(step), step.resolved())] == [1, -1]


def test_the_scores_of_note_8(steps):
    claim = steps["Note 8, statement"].claim
    assert [round(float(World(None, {}).value(side, {})), 6) for side in claim.children] == [1.308605, 1.286057]


def test_the_results_their_equation_numbers_and_misprints(landes):
    assert [theorem.name for theorem in landes.theorems if "arity" not in theorem.name] == [
        "Proposition 1", "Proposition 4", "Theorem 1", "Theorem 2", "Corollary 3", "Proposition 2", "Proposition 3",
        "Proposition 5", "Note 8", "Note 12",
    ]  # fmt: skip
    blocks = [block for theorem in landes.theorems for block in theorem.proof]
    numbered = [*blocks, *(given for theorem in landes.theorems for given in theorem.context.assumptions)]
    assert {getattr(part, "number", "") for part in numbered} == {"", "4", "16", "17", "18", "19", "20", "21"}
    assert sum(isinstance(block, Misprint) for block in blocks) == 7

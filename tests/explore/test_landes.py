"""What explore finds in Landes (2020), and the results beyond the paper."""

from fractions import Fraction
from pathlib import Path

import pytest

from symvet import P, check_paper, explore, prove
from symvet.document.steps import document_steps
from symvet.read.source import read_document
from tests.landes2020.test_transcription import scenario

pytestmark = pytest.mark.slow

REPORTS = Path(__file__).parents[2] / "reports" / "landes2020-beyond"
UNHURRIED = {"timeout": 60, "budget": 600}


@pytest.fixture(scope="module")
def theorems():
    return {theorem.name: theorem for theorem in read_document("landes2020").theorems}


def standings(theorem):
    found = explore.assumptions(theorem, **UNHURRIED)
    return {standing.assumptions[0].name: standing for standing in (*found.standings, *found.bounds)}


def test_theorem_2_has_three_short_factors_for_every_size(theorems, passes):
    law = explore.sign(theorems["Theorem 2"], **UNHURRIED)
    assert str(law.sign_of) == "(1 - Bf_C1)*(Bf_rest - Bf_C2)*(Bf_E - P(~c1|h)*P(~c1|~h)/(P(c1|h)*P(c1|~h)))"
    assert [case.result.verdict for case in law.cases] == ["proved"] * 9
    assert passes(law)


def test_the_facts_at_the_boundary(theorems):
    assert standings(theorems["Theorem 2"])["P(c1|~h) > 0"].need == "needed"
    items = standings(theorems["Corollary 3"])["P(e[k]|~c1) > 0 for k = 1..n"]
    assert items.failure.sides.left == items.failure.sides.right
    assert items.equality.verdict == "proved"


def test_what_propositions_2_and_3_need(theorems):
    second, third = (standings(theorems[name]) for name in ("Proposition 2", "Proposition 3"))
    for each in (second, third):
        assert each["equal Bayes factors"].need == each["consequences alike given not h"].need == "unused"
    bounds = ("P(c1|~h) > 0", "P(c1|~h) < 1", "P(c2|~h) > 0", "P(c2|~h) < 1")
    assert [third[name].need for name in bounds] == ["needed", "unused", "unused", "needed"]


def test_equal_odds_ratios_restore_three_factors(theorems):
    found = explore.relax(theorems["Theorem 2"], drop="consequences alike", **UNHURRIED)
    (condition,) = found.factorisations
    assert (condition.kind, condition.label, len(condition.law.kept)) == ("equal odds ratios", "sufficient", 3)
    assert (found.verdict, condition.sufficiency.checked_by, found.exact.result.verdict) == (
        "refuted",
        "kernel",
        "proved",
    )


def test_the_kernel_proves_the_results_beyond_the_paper(theorems):
    report = check_paper("landes2020/beyond")
    assert {(result.verdict, result.checked_by) for result in report.results} == {("proved", "kernel")}
    ours, theirs = report.theorems[0].theorem.context.network, theorems["Theorem 2"].context.network
    assert (ours.arrows, str(ours.items), ours.regular) == (theirs.arrows, str(theirs.items), theirs.regular)


@pytest.mark.parametrize("dropped", ["variety wins for two", "equal Bayes factors"])
def test_variety_need_not_win_for_every_number_under_less(dropped):
    step = next(s for s in document_steps(read_document("landes2020/beyond")) if s.id.startswith("Variety wins"))
    network, (size,) = step.context.network, {block.last for block in step.context.network.items}
    h, (spread, heaped) = network.event("h"), (network.family(name).run(1, size) for name in "ed")
    assumed = [found.formula for found in step.context.assumptions if found.name != dropped]
    claim = P(h | spread) > P(h | heaped)
    assert prove(claim, assume=assumed, network=network, timeout=60).verdict == "refuted"


def test_enumeration_agrees_with_the_counterexample_to_note_15():
    steps = {step.id: step for step in document_steps(read_document("landes2020/beyond"))}
    general = steps["The general sign formula, statement"]
    world = scenario(general, "3/4", "1/2", ["1/2 2/5"] * 3, ["1/2 2/5"], "1/2 2/5")
    for given, row in ((1, "3/5"), (2, "2/5")):
        chance = Fraction(row)
        world.rows[("c2", None), (given,)] = [chance, 1 - chance]
    world.forget()
    stated = steps["A counterexample to note 15, statement 3"]
    assert world.admits(stated.context)
    assert str(world.value(stated.claim.left, {})) == str(stated.claim.right) == "23800/46750607"


def test_the_committed_reports_are_fresh(call, tmp_path):
    status, _, errors = call("report", "landes2020/beyond", "-o", str(REPORTS), "--check")
    assert (status, errors) == (0, ""), "run: symvet report landes2020/beyond -o reports/landes2020-beyond"
    advice = 'run: symvet explore region "landes2020/beyond::The map" -o map.tex -o map.pdf -o map.svg'
    assert call("explore", "region", "landes2020/beyond::The map", "-o", "map.tex", "-o", "map.pdf")[0] == 0
    assert (tmp_path / "map.tex").read_text() == (REPORTS / "map.tex").read_text(), advice
    # The picture's bytes depend on Matplotlib's version, but its labels, which SVG keeps as comments, do not.
    assert call("explore", "region", "landes2020/beyond::The map", "-o", "map.svg")[0] == 0
    fresh, kept = (
        [line.strip() for line in (f / "map.svg").read_text().splitlines() if "<!-- " in line and "$" in line]
        for f in (tmp_path, REPORTS)
    )
    assert fresh == kept != [], advice

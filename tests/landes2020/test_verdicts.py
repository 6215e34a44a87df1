"""symvet's verdicts on the appendix, corrected and as printed."""

import pytest

from symvet.results.result import exit_status
from tests.landes2020 import slips
from tests.landes2020.worlds import world_at


@pytest.fixture
def corrected(checked_landes):
    return checked_landes.corrected


@pytest.fixture
def printed(checked_landes):
    return checked_landes.printed


def test_the_kernel_proves_every_corrected_step(corrected, steps):
    found = {result.step.id: (result.verdict, result.checked_by) for result in corrected.results}
    assert found == dict.fromkeys(steps, ("proved", "kernel"))
    assert {theorem.verdict for theorem in corrected.theorems} == {"proved"}
    assert exit_status(corrected.results, corrected.errata) == 0


def test_every_erratum_passes_and_one_statement_is_corrected(corrected):
    assert [erratum.passed for erratum in corrected.errata] == [True] * 7
    assert [theorem.theorem.name for theorem in corrected.theorems if theorem.corrected] == ["Proposition 3"]


def test_as_printed_just_the_slips_are_refuted(printed):
    found = {result.step.id: result.verdict for result in printed.results if result.verdict != "proved"}
    assert found == dict.fromkeys(slips.FALSE_AS_PRINTED, "refuted")
    assert {t.theorem.name: t.verdict for t in printed.theorems if t.verdict != "proved"} == {
        "Proposition 3": "refuted"
    }
    assert exit_status(printed.results) == 1


def test_three_failing_links_are_two_false_lines(printed, steps):
    (theorem,) = (theorem for theorem in printed.theorems if theorem.theorem.name == "Theorem 2")
    assert [finding.line for finding in theorem.false_lines] == list(steps[slips.WHAT_REMAINS[0]].block.lines[1:3])


def test_enumeration_confirms_every_counterexample(printed):
    refuted = [result for result in printed.results if result.verdict == "refuted"]
    assert refuted
    for result in refuted:
        world = world_at(result.counterexample, result.step.context.network)
        assert world.admits(result.step.context), result.step.id
        assert not world.holds(result.step.claim), result.step.id

"""The shared cases get their right verdicts. How fast is a matter for benchmarks/against_z3.py."""

import pytest

from benchmarks.cases import read_cases

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["claims", "scaling"])
def test_every_case_is_right_and_checked_by_the_kernel(shared, name):
    cases = read_cases(shared / "cases" / f"{name}.jsonl")
    results = {case.id: case.prove(timeout=120) for case in cases}
    assert {name: (result.verdict, result.checked_by) for name, result in results.items()} == {
        case.id: (case.expect, "kernel") for case in cases
    }


def test_no_verdict_on_meti_tarski_is_wrong(shared):
    cases = read_cases(shared / "cases" / "meti-tarski.jsonl")
    verdicts = [(case, case.prove(timeout=3).verdict) for case in cases]
    assert [case.id for case, verdict in verdicts if verdict not in (case.expect, "undecided")] == []
    assert {verdict for _, verdict in verdicts} >= {"proved", "refuted"}

"""A claim is decided whatever form it is put in. Size 3 is expanded in full, and size 10 needs named sums."""

import pytest

from benchmarks.families import FAMILIES

pytestmark = pytest.mark.slow

CASES = [case for family in FAMILIES for size in (3, 10) for case in family(size)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_the_verdict(case):
    result = case.prove(timeout=120)
    assert (result.verdict, result.checked_by) == (case.expect, "kernel")

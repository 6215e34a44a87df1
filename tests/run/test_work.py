"""A search that goes wrong cannot make a verdict, a list of assumptions or a factor table wrong."""

from dataclasses import replace

import pytest

from symvet import prove
from symvet.kernel.graph import NEGATIVE
from symvet.kernel.obligation import Hypothesis
from symvet.run import work, workers
from symvet.run.inline import InProcess
from symvet.search.portfolio import Search


@pytest.fixture(autouse=True)
def in_process():
    with workers.using(InProcess()):
        yield


def test_a_proof_of_another_obligation_is_no_proof(monkeypatch):
    def granting(obligation, *others):
        granted = Hypothesis("granted", obligation.goal)
        return Search(replace(obligation, hypotheses=(*obligation.hypotheses, granted)), *others)

    monkeypatch.setattr(work, "Search", granting)
    assert prove("x > 1", ["x > 0"], timeout=120).verdict == "refuted"


def test_assumptions_that_a_search_fails_to_name_are_still_listed(monkeypatch):
    arguments, found = ("x^3 > 0", ["x > 0", "x < 5"]), Search._found
    assert prove(*arguments).uses == ("x > 0",)
    monkeypatch.setattr(Search, "_found", lambda *given: replace(found(*given), uses=frozenset({"x < 5"})))
    assert prove(*arguments).uses == ("x > 0", "x < 5")


def in_rows(**changes):
    return lambda table: replace(table, rows=tuple(replace(row, **changes) for row in table.rows))


@pytest.mark.parametrize(
    "corrupted",
    [
        lambda table: replace(table, constant=2 * table.constant),
        lambda table: replace(table, subject=table.rows[0].factor),
        lambda table: replace(table, rows=table.rows[1:]),
        in_rows(power=3),
        in_rows(signs=NEGATIVE),
        in_rows(because=frozenset()),
        in_rows(reason=0),
    ],
)
def test_a_false_table_is_dropped(monkeypatch, corrupted):
    arguments, tabulate = ("x*y > y", ["x > 1", "y > 0"]), work.tabulate
    assert len(prove(*arguments).factorisations) == 1
    monkeypatch.setattr(
        work, "tabulate", lambda *given: replace(found := tabulate(*given), tables=tuple(map(corrupted, found.tables)))
    )
    result = prove(*arguments)
    assert (result.verdict, len(result.factorisations)) == ("proved", 0)

import re

import pytest

from symvet.argument import referee
from symvet.read.latex import read_latex


def word(result):
    """A verdict, with "given" and "gap" told apart from the other assumed and undecided steps."""
    return "given" if result.inferred else "gap" if result.is_gap else result.verdict.value


@pytest.fixture(scope="session")
def report_on(tmp_path_factory):
    def report_on(text, name="paper.tex"):
        path = tmp_path_factory.mktemp("paper") / name
        path.write_text(text, encoding="utf-8")
        return referee(read_latex(path), timeout=30, jobs=1)

    return report_on


@pytest.fixture(scope="session")
def verdicts(report_on):
    return lambda text: [word(result) for result in report_on(text).results]


@pytest.fixture
def as_marked(report_on):
    """Checks that the steps on each line have the verdicts after its `%:`, and that other lines have no step."""

    def as_marked(text, name="paper.tex"):
        report = report_on(text, name)
        lines = enumerate(text.split("\n"), 1)
        wanted = {at: found[1].split() for at, line in lines if (found := re.search("%: (.*)", line))}
        got = {}
        for result in report.results:
            got.setdefault(result.step.place.line, []).append(word(result))
        assert got == wanted
        return report

    return as_marked

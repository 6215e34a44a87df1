"""The small papers in ../shared/latex/cases, and the publisher's text of Landes (2020)."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from symvet.argument import referee
from symvet.read.latex import read_latex
from symvet.write.findings import findings

MODEL = Path(__file__).parents[3] / "proofs" / "landes2020" / "appendix.symvet"
HYPOTHESES = (144, 256, 258)


def test_every_shared_case_gives_its_listed_verdicts(shared):
    cases = sorted((shared / "latex" / "cases").iterdir())
    assert cases
    for path in cases:
        found = defaultdict(list)
        for result in referee(read_latex(path), jobs=1).results:
            found[result.step.place.line].append(result.verdict)
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if unwanted := re.search(r"% expect-not: (\w+)", line):
                assert unwanted[1] not in found[number], (path.name, number)
            else:
                wanted = re.search(r"% expect: ([a-z ]+)", line)
                assert found[number] == (wanted[1].split() if wanted else []), (path.name, number)


@pytest.fixture(scope="module")
def landes(shared):
    return referee(read_latex(shared / "landes2020" / "appendix.md", MODEL), timeout=60)


@pytest.fixture(scope="module")
def links(landes):
    """The steps whose relation sign, or "if and only if", is printed in a display. The others are made in prose."""
    reading = landes.document.reading
    text = reading.texts[reading.file].splitlines()
    displayed = {sign for display in reading.displays for sign in display.signs}
    return [
        result
        for result in landes.results
        if (place := result.step.place) in displayed
        if re.match(r"[=<>]|\\[gl]e\b|\{\\textit\{if", text[place.line - 1][place.column - 1 :])
    ]


def test_the_model_is_short():
    assert len(MODEL.read_text().splitlines()) <= 80


def test_the_claim_links_of_the_appendix_are_decided(landes, links):
    assert len(landes.document.reading.displays) == 39
    assert Counter(result.step.place.line in HYPOTHESES for result in links) == {True: 6, False: 73}
    claims = [result for result in links if result.step.place.line not in HYPOTHESES]
    assert sum(result.verdict in ("proved", "refuted") for result in claims) >= 66
    assert all("is never closed" in result.reason for result in claims if result.verdict not in ("proved", "refuted"))


def test_just_the_false_links_are_refuted(landes, links):
    refuted = [result for result in landes.results if result.verdict == "refuted"]
    displayed = {result.step.id for result in links}
    assert [r.step.place.line for r in refuted if r.step.id in displayed] == [150, 150, 205, 213, 221, 244]
    assert [r.step.place.line for r in refuted if r.step.id not in displayed] == [86, 150, 238]
    assert {finding.place.line for finding in findings(landes) if finding.is_fault} >= {86, 150, 205, 244}


def test_the_python_proofs_as_printed_agree(landes, checked_landes):
    """They also check what the paper says in words, and restore its lost brackets, so they prove more steps."""

    def standing(theorem):
        return theorem.verdict, sum(result.verdict == "refuted" for result in theorem.results)

    expected = {theorem.theorem.name: standing(theorem) for theorem in checked_landes.printed.theorems}
    found = {theorem.theorem.name: standing(theorem) for theorem in landes.theorems}
    # The paper states Proposition 5 in words only.
    assert (found.pop("Proposition 5"), expected["Proposition 5"]) == (("undecided", 0), ("proved", 0))
    # What stands outside the results has no statement, and no slip.
    assert found.pop("Text") == ("undecided", 0)
    assert len(found) == 7
    assert found == {name: expected[name] for name in found}


@pytest.mark.slow
def test_with_no_model_no_true_line_is_accused(shared, landes):
    def accused(report):
        return {result.step.place.line for result in report.results if result.is_fault}

    assert accused(referee(read_latex(shared / "landes2020" / "appendix.md"), timeout=1)) <= accused(landes)

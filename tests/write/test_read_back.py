"""The appendix.tex that `report` writes carries its own directives, and checks again with the same verdicts."""

from dataclasses import replace

import pytest

from symvet.argument import referee
from symvet.check.document import check_document
from symvet.document.errors import Place
from symvet.document.formulas import Relation
from symvet.document.network import Items, Network
from symvet.document.steps import document_steps
from symvet.document.structure import Chain, Claim, Context, Document, Line, Link, Prose, Theorem
from symvet.document.terms import Add, Bracket, Neg, Number
from symvet.read.latex import read_latex
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import report_files
from tests.read.latex.expressions import Expressions, n
from tests.read.latex.test_round_trip import flattened

pytestmark = pytest.mark.slow

CONTEXT = Context(Network("h -> c1, c2", items=[Items("e", "c1", 1, n)]), regular=True)


@pytest.fixture
def read_back(tmp_path):
    def read_back(report):
        (tmp_path / "appendix.tex").write_bytes(report_files(report, report, environment())["appendix.tex"])
        return read_latex(tmp_path / "appendix.tex")

    return read_back


def verdicts(report):
    return [(result.step.is_statement, result.verdict) for result in report.results]


@pytest.mark.parametrize("as_printed", [False, True])
def test_landes(read_back, checked_landes, as_printed):
    report = checked_landes.printed if as_printed else checked_landes.corrected
    again = referee(read_back(report), timeout=60)
    assert verdicts(again) == verdicts(report)
    assert [result.step.id for result in again.results] == [result.step.id for result in report.results]


def test_every_verdict_and_any_text(read_back, faulty):
    for report in faulty:
        assert verdicts(referee(read_back(report), jobs=1)) == verdicts(report)


def test_manuscripts(read_back, shared, tmp_path):
    (tmp_path / "ambiguous.tex").write_text("% symvet: assume b > 0 and c > 0\n\\[ a / b \\cdot c = \\frac{a c}{b} \\]")
    for path in (tmp_path / "ambiguous.tex", *sorted((shared / "latex" / "cases").iterdir())):
        report = replace(referee(read_latex(path), jobs=1), as_printed=True)
        assert verdicts(referee(read_back(report), jobs=1)) == verdicts(report), path.name


@pytest.mark.parametrize("seed", range(3))
def test_random_expressions(read_back, seed):
    """One link swaps two terms, which is true where they are defined, and the next adds 1."""
    random, place, blocks = Expressions(seed), Place("paper.py", 1, 1), []
    for _ in range(6):
        first, second = random.term(1), random.term(2)
        sums = Add((first, second)), Add((second, Bracket(first))), Add((second, first, Number("1")))
        blocks.append(Chain(tuple(Line(line, place) for line in sums), (Link("=", place),) * 2, CONTEXT))
        blocks.append(Prose(("Also ", Claim(Relation(first, ">=", Neg(first)), CONTEXT, place), ".")))
    document = Document("Random", (Theorem("Lemma", CONTEXT, place, proof=tuple(blocks)),))
    report = check_document(document, timeout=2, jobs=1)
    again = read_back(report)
    assert [(flattened(step.claim), step.alternatives) for step in document_steps(again)] == [
        (flattened(step.claim), ()) for step in document_steps(document)
    ]
    pairs = zip(report.results, referee(again, timeout=2, jobs=1).results, strict=True)
    decided = [(one.verdict, other.verdict) for one, other in pairs if "undecided" not in (one.verdict, other.verdict)]
    assert {one for one, _ in decided} >= {"proved", "refuted"}
    assert all(one == other for one, other in decided)


def test_a_report_on_the_appendix_of_a_proof_file_states_no_setting_again(read_back, faulty):
    again = referee(read_back(faulty[0]), jobs=1)
    assert report_files(again, again, environment())["appendix.tex"].count(b"begin{picture}") == 1

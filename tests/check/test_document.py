"""How verdicts on steps become verdicts on theorems and errata."""

import pytest

from symvet import Eq, InputError, Ne, P, Paper, assumed, check_paper, define, erratum, events, size, symbol, symbols
from symvet.results.result import exit_status

x, y = symbols("x y")


@pytest.fixture
def theorem():
    paper = Paper("Title")
    made = paper.theorem("Theorem", assume={"positive": x > 0})
    made.checked = lambda **options: check_paper(paper, **options)
    return made


def verdicts(report):
    return [result.verdict for result in report.results]


def test_a_true_statement_with_a_false_line_is_reported_as_both(theorem):
    theorem.states((x + 1) ** 2, "=", x**2 + 2 * x + 1)
    theorem.chain((x + 1) ** 2, "=", x * (x + 1) + 1, "=", x**2 + 2 * x + 1)
    (found,) = theorem.checked().theorems
    assert found.verdict == "proved"
    assert [(str(line.line.content), len(line.steps)) for line in found.false_lines] == [("x*(x + 1) + 1", 2)]


def test_a_failed_link_is_no_hypothesis(theorem):
    theorem.states(x, ">", 1)
    theorem.chain(x, ">", 2, ">", 1)
    assert verdicts(theorem.checked()) == ["refuted", "refuted", "proved"]


def test_with_no_statement_a_theorem_is_not_proved(theorem):
    theorem.chain(2 * x, ">", x)
    assert theorem.checked().theorems[0].verdict != "proved"


@pytest.mark.parametrize(
    ("printed", "corrected", "status"),
    [(x < 0, x > 0, 0), (x >= 0, x > 0, 1), (x < 0, x > 1, 1)],
    ids=["real", "nothing was wrong", "still wrong"],
)
def test_an_erratum_passes_only_if_it_mends_a_real_error(theorem, printed, corrected, status):
    theorem.claim(erratum(printed, corrected, "A note."))
    report = theorem.checked()
    assert exit_status(report.results, report.errata) == status


def test_the_results_do_not_depend_on_the_number_of_jobs(theorem):
    for k in range(10):
        theorem.claim(x**2 + y**2 + 4 > k * x)
        theorem.claim(Eq(x / (y + k), x * (y + k) / (y + k) ** 2))
    one, three = (theorem.checked(jobs=jobs, timeout=60) for jobs in (1, 3))
    assert [(r.verdict, r.counterexample, r.witness) for r in one.results] == [
        (r.verdict, r.counterexample, r.witness) for r in three.results
    ]
    assert set(verdicts(one)) == {"proved", "refuted", "conditional"}


def test_a_statement_that_is_partly_assumed_is_not_proved(theorem):
    theorem.states(x, "=", x + 0, assumed("<", "a reason"), x - 1)
    assert theorem.checked().theorems[0].verdict == "assumed"


@pytest.mark.parametrize(
    ("statement", "link"),
    [(Ne(size("n"), 20), size("n", least=30) >= 30), (size("n") ** 2 < 10**6, size("n", least=2000) >= 0)],
)
def test_a_step_lends_the_statement_no_other_range_for_a_size(theorem, statement, link):
    theorem.states(statement)
    theorem.claim(link)
    assert theorem.checked(timeout=2).theorems[0].verdict in ("refuted", "undecided")


@pytest.mark.parametrize("name", [size("n"), symbol("n")])
def test_nor_does_the_parameter_of_a_definition(theorem, name):
    parameter = size("n", least=1)
    half = define("half", parameter / 2, of=parameter)
    with pytest.raises(InputError, match="n is both"):
        theorem.states(name + 0 * half(1) > 0)
        theorem.checked()


def test_steps_that_are_past_a_limit_only_together_do_not_end_the_check(theorem):
    theorem.states(Ne(size("n"), 20))
    for event in events("a b c d e f g h j k l p q"):
        theorem.claim(P(event) >= 0)
    assert verdicts(theorem.checked(timeout=60))[1:] == ["proved"] * 13

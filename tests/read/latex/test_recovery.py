"""No one place ends a paper: it is an unread step with its cause, and what follows is read."""

import pytest

from symvet.check.document import check_document
from symvet.document.errors import InputError
from symvet.document.steps import document_steps
from symvet.document.structure import Unread
from symvet.read.latex import read_latex

AFTER = "\n\nSo \\[ 3 < 4 \\]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\\def\\a{\\b} \\def\\b{x\\a}\n\\[ \\a = 1 \\]", r"\a is recursive"),
        ("\\def\\a{\\a\\a}\n\\a", "recursive"),
        ("\\def\\a#1{#1#1}\n\\a\\a", "recursive"),
        ("\\def\\a#1{\\a{#1#1}}\n\\a x", "recursive"),
        ("\n\\input{paper}", "input each other"),
        ("\n\\input{absent}", "no such file"),
        ("\n\\include{../elsewhere}", "outside the folder"),
        ("{a}\n\\[ \\frac{a}{b = 1 \\]\n{x}", "{ is never closed"),
        ("\n\\emph{so {it} goes", "{ is never closed"),
        ("\n\\newcommand{\\half}{\\frac{1}{2}", "{ is never closed"),
        ("\n\\[ a} = 1 \\]", "} closes nothing"),
        ("\nwords}", "} closes nothing"),
        ("\n\\[ a = 1", r"\[ is never closed"),
        ("\na = 1 \\]", "closes no formula"),
        ("\nIt costs 5$ a day.", "no partner"),
        ("\n$$ a = 1", "$$ is never closed"),
        ("\n$$ a = 1 $", "single $"),
        ("\n\\begin{align} a = 1", "never ended"),
        ("\n\\begin{align} a = 1 \\end{align*}", r"ended by \end{align*}"),
        ("\n\\begin{proof} x", "never ended"),
        ("\\begin{center}\n\\begin{itemize} x \\end{center}", r"\begin{itemize} is never ended"),
        ("\\begin{proof}\n\\end{lemma}", r"does not end \begin{proof}"),
        ("\\begin{proof}\n\\end{itemize}\\end{proof}", "does not end anything"),
        pytest.param("\n\\[ " + "{" * 5000 + "1" + "}" * 5000 + " = 1 \\]", "nested more than", id="braces"),
        pytest.param("\n" + "\\begin{quote}" * 5000 + "\\end{quote}" * 5000, "nested more than", id="environments"),
    ],
)
def test_a_broken_place(read, text, cause):
    steps = document_steps(read(text + AFTER))
    (broken,) = (step for step in steps if isinstance(step.claim, Unread))
    assert cause in broken.claim.cause and broken.place.line == 2
    assert [str(step.claim) for step in steps if step is not broken] == ["3 < 4"]
    assert [str(step.claim) for step in document_steps(read(text + AFTER, "skip line 2 known"))] == ["3 < 4"]


@pytest.mark.parametrize("skip", ["skip made by a script", "skip line 2"])
def test_a_skip_in_the_paper_silences_only_the_fault(claims, skip):
    assert claims(f"% symvet: {skip}\n\\input{{table}}" + AFTER) == ["3 < 4"]


def test_a_stray_dollar_does_not_hide_the_display_in_its_paragraph(claims):
    assert claims("Take x$ in \\[ 3 < 4 \\] and so on.")[0] == "3 < 4"


def test_a_statement_that_may_have_lost_a_hypothesis_is_unread(claims):
    found = claims("\\begin{lemma} Let x > 0$. \n\n Then \\[ x^3 > 0 \\] \\end{lemma}")
    assert len(found) == 2 and all(step.startswith("unread") for step in found)


def test_a_theorem_that_is_never_ended_lends_the_next_no_hypothesis(read):
    text = "\\begin{lemma}\n% symvet: assume x > 0\n $x > -1$ \\begin{lemma} $2x > x$ \\end{lemma}"
    _, second, _ = document_steps(read(text))
    assert (str(second.claim), second.context.assumptions) == ("2*x > x", ())


@pytest.mark.parametrize("directive", ["macros absent.tex", "skip line 9", "asume x > 0"])
def test_a_mistake_in_a_directive_is_still_an_error(read, directive):
    with pytest.raises(InputError):
        read("\\input{absent}" + AFTER, directive)


def test_a_stray_byte_spoils_only_its_formula(tmp_path):
    (tmp_path / "paper.tex").write_bytes(b"Poincar\xe9 % caf\xe9\n\\[ 3 < % \xe9\n 4 \\] \\[ 2 \xd7 3 = 6 \\]")
    read, spoilt = document_steps(read_latex(tmp_path / "paper.tex"))
    assert str(read.claim) == "3 < 4" and "not UTF-8" in spoilt.claim.cause


def test_hypotheses_whose_names_clash_leave_the_rest_checked(read):
    text = r"\begin{lemma} If $B > 1$ then $2 > 1$. \end{lemma}"
    results = check_document(read(text + AFTER, "assume P(B) > 0")).results
    assert [result.verdict.value for result in results] == ["unread", "proved"]
    assert "both an event and a number" in results[0].reason

"""Questions in the setting of a manuscript."""

import pytest

from symvet import InputError, explore

TESTS = r"""
% symvet: size n >= 2
% symvet: network d; q
% symvet: items t[1..n] under d, q
% symvet: regular
% symvet: assume P(q) = g and 0 < b < 1
% symvet: assume P(t[i]|d,q) = 1 and P(t[i]|~d,q) = 0 for i = 1..n
% symvet: assume P(t[i]|d,~q) = b and P(t[i]|~d,~q) = b for i = 1..n
The odds that the kit is good are \[ o := \frac{g}{1-g}. \]
"""


def written(tmp_path, text):
    path = tmp_path / "my paper.tex"
    path.write_text(text)
    return str(path)


def test_a_paper_with_no_theorem_gives_its_setting_and_its_definitions(tmp_path):
    law = explore.sign(written(tmp_path, TESTS), of="P(t[1..n]|d)/P(t[1..n]|~d) - 2")
    assert law.verdict == "proved"
    assert str(law.sign_of) == "o - b^n"


def test_a_question_may_use_the_papers_definitions(tmp_path):
    found = explore.assumptions(written(tmp_path, TESTS), claim="o > g")
    assert found.verdict == "proved"


def test_a_paper_alone_asks_nothing(tmp_path):
    with pytest.raises(InputError, match="--of or --claim"):
        explore.sign(written(tmp_path, TESTS))


def test_the_hypotheses_of_a_theorem_are_no_part_of_the_setting(tmp_path):
    text = r"Suppose that $y > 0$. \begin{theorem} If $x > 0$, then $x y > 0$. \end{theorem}"
    assert str(explore.sign(written(tmp_path, text), of="x*y").sign_of) == "x"


def test_a_theorem_rests_on_what_the_text_before_it_supposes(tmp_path):
    text = r"Suppose that $y > 0$. \begin{theorem} If $x > 0$, then $x y > 0$. \end{theorem} Suppose that $x < 0$."
    found = explore.assumptions(written(tmp_path, text) + "::Theorem 1")
    assert found.verdict == "proved"
    assert [str(standing.need) for standing in found.standings] == ["needed", "needed"]


def test_a_later_value_shadows_an_earlier(tmp_path):
    text = r"Let $c = 1$. Then \[ c x = x. \] Now let $c = -1$."
    assert str(explore.sign(written(tmp_path, text), of="c*x").sign_of) == "-x"


@pytest.mark.parametrize("define", ["Let $A := {}$.", "\n% symvet: define A = {}\n"])
def test_a_definition_within_a_theorem_stays_there(tmp_path, define):
    text = define.format("x + 1") + r"\begin{theorem}" + define.format("x - 5") + r"Then $A < x$. \end{theorem}"
    assert str(explore.sign(written(tmp_path, text), of="(A - x)*y").sign_of) == "y"
    assert str(explore.sign(written(tmp_path, text) + "::Theorem 1", of="(A - x)*y").sign_of) == "-y"


def test_what_used_an_earlier_definition_does_not_bring_it_back(tmp_path):
    path = written(tmp_path, r"Let $A = x + 1$. Let $B = 2A$. Suppose that $A > 0$. Now let $A = x - 1$.")
    assert str(explore.sign(path, of="(B - 2*A)*y").sign_of) == "y"
    assert explore.relax(path, claim="A > 0").verdict == "refuted"


def test_nor_does_a_theorem_or_an_assumption_that_used_it(tmp_path):
    text = r"Let $A = x + 1$. Let $B = 2A$. Now let $A = x - 1$. \begin{theorem} $B > 2x$. \end{theorem}"
    assert str(explore.sign(written(tmp_path, text) + "::Theorem 1", of="(A - x)*y").sign_of) == "-y"
    text = "% symvet: define A = x + 1\n% symvet: assume A > 0\n% symvet: define A = x - 1\n$A < x$"
    assert str(explore.sign(written(tmp_path, text), of="(A - x)*(x + 1)*y").sign_of) == "-y"


@pytest.mark.parametrize("words", ["provided that", "as long as"])
def test_what_is_supposed_on_a_condition_is_no_part_of_the_setting(tmp_path, words):
    text = rf"Suppose that $x > 0$ {words} $y > 0$. Then \[ x^2 \ge 0. \]"
    assert str(explore.sign(written(tmp_path, text), of="x*z").sign_of) == "x*z"


def test_a_claim_is_proved_in_a_papers_setting(tmp_path, call):
    status, told, _ = call("prove", "P(t[1]|d)/P(t[1]|~d) = 1 + o/b", "--paper", written(tmp_path, TESTS))
    assert (status, told.split()[0]) == (0, "proved")


@pytest.mark.parametrize(
    ("items", "wanted"), [("{0}[1], {0}[2]", "2*a + omega - 1"), ("{0}[1..n]", "(a + omega)^n - a^n - omega")]
)
def test_the_laws_of_bovens_and_hartmann(shared, items, wanted):
    asked = f"P(h|{items.format('f')}) - P(h|{items.format('e')})"
    law = explore.sign(str(shared / "research" / "variety.tex"), of=asked)
    assert (law.verdict, str(law.sign_of)) == ("proved", wanted)

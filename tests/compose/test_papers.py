import pytest

from symvet.argument import referee
from symvet.compose import with_proofs
from symvet.document.steps import block_steps
from symvet.read.source import read_document
from symvet.write.proofs import proof_text
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import report_files

PATIENCE = 60.0
START = r"\documentclass{article}\usepackage{amsmath,amsthm}\newtheorem{lemma}{Lemma}" "\n\\begin{document}\n"
TESTS = r"""
% symvet: size n >= 2
% symvet: network d -> c[i] -> t[i] for i = 1..n
% symvet: regular
% symvet: assume P(c[i]|d) = s and P(c[i]|~d) = 0 for i = 1..n
% symvet: assume P(t[i]|c[i]) = 1 and P(t[i]|~c[i]) = f for i = 1..n
% symvet: assume $0 < s < 1$
% symvet: assume $0 < f < 1$
The rate of positive tests among the ill is \[ k := s + (1-s) f. \]
\begin{lemma} \[ \frac{P(t_1 \ldots t_n | d)}{P(t_1 \ldots t_n | \bar d)} = \frac{k^n}{f^n} \] \end{lemma}
\begin{lemma} \[ P(d | t_1 \ldots t_n) > P(d | t_1 \ldots t_{n-1}) \] \end{lemma}
\begin{lemma} \[ P(d | t_1 \ldots t_n) = \frac{P(d) k^n}{P(d) k^n + P(\bar d) f^n} \] \end{lemma}
"""
ALGEBRA = r"""
% symvet: size n >= 2
\begin{lemma} Let $u > 0$ and $v > 0$. Then \[ \frac{u}{v} + \frac{v}{u} \ge 2. \] \end{lemma}
\begin{lemma} Let $x > 0$. Then \[ \frac{1 + x^2}{x + 3} + \frac{x + 3}{1 + x^2} > 1. \] \end{lemma}
\begin{lemma} \[ |x + y| \le |x| + |y| \] \end{lemma}
\begin{lemma} Let $a > 0$ and $w > 0$ and $w + a \ge 1$. Then \[ (w + a)^n > a^n + w. \] \end{lemma}
\begin{lemma} Let $x > 0$. Then \[ (1 + x)^n > n x. \] \end{lemma}
\begin{lemma} \[ (x + 1)^2 > 2 x \] \end{lemma}
\begin{proof} \[ (x + 1)^2 - 2 x = x^2 + 1 \] \end{proof}
\begin{lemma} \[ x^2 > x \] \end{lemma}
"""


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")

    def composed(name, body):
        (folder / name).write_text(f"{START}{body}\\end{{document}}\n")
        return with_proofs(referee(read_document(str(folder / name), None), timeout=PATIENCE), PATIENCE)

    return {"tests": composed("tests.tex", TESTS), "algebra": composed("algebra.tex", ALGEBRA)}


def proofs(report):
    return {t.theorem.name: " ".join(proof_text(t.composed)) for t in report.theorems if t.composed}


def test_likelihoods_are_worked_out_for_every_size_in_the_authors_names(papers):
    found = proofs(papers["tests"])
    assert "Summing over c[i], P(t[i]|d) = s + (1 - s)*f for i = 1..n" in found["Lemma 1"]
    assert "by Lemma 1, L_1 - L_2 = k^n/f^n - k^(n - 1)/f^(n - 1)" in found["Lemma 2"]
    assert found["Lemma 3"].startswith("By Bayes' theorem and Lemma 1,")


def test_an_earlier_result_is_applied_to_other_terms(papers):
    assert "by Lemma 1" in proofs(papers["algebra"])["Lemma 2"]


def test_an_earlier_line_is_not_called_an_assumption(tmp_path):
    path = tmp_path / "lines.tex"
    given = "Consider\n% symvet: given next\n\\[ y > x. \\]\n\\begin{lemma} \\[ 2 y + 1 > 2 x \\] \\end{lemma}"
    path.write_text(f"{START}{given}\n\\end{{document}}\n")
    text = proofs(with_proofs(referee(read_document(str(path), None))))["Lemma 1"]
    assert "by an earlier line" in text


def test_symbolic_powers_get_an_argument(papers):
    found = proofs(papers["algebra"])
    assert "w*((w + a)^(n - 1) - 1) + a*((w + a)^(n - 1) - a^(n - 1))" in found["Lemma 4"]
    assert "by Bernoulli's inequality" in found["Lemma 5"]


def test_only_what_is_proved_and_has_no_proof_gets_one(papers):
    assert list(proofs(papers["algebra"])) == [f"Lemma {count}" for count in range(1, 6)]


@pytest.mark.parametrize("name", ["tests", "algebra"])
def test_each_line_of_the_appendix_is_read_back_and_proved(papers, name, tmp_path):
    report = papers[name]
    (tmp_path / "appendix.tex").write_bytes(report_files(report, report, environment())["appendix.tex"])
    again = referee(read_document(str(tmp_path / "appendix.tex"), None), timeout=PATIENCE)
    added = sum(len(list(block_steps(t.composed.blocks))) for t in report.theorems if t.composed)
    before, after = ([result.verdict for result in own.results] for own in (report, again))
    assert sorted(after) == sorted([*before, *["proved"] * added])

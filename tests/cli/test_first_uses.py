"""What a user first tries in each subject, and a draft taken all the way to its reports."""

import shutil
import subprocess

import pytest

from symvet import Eq, expectation, prove, symbols

DRAFT = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\DeclareMathOperator{\sgn}{sgn} \newtheorem{theorem}{Theorem}
\begin{document}
% symvet: claim all
% symvet: network h -> c -> e
% symvet: regular
% symvet: assume $P(c|h) > P(c|\bar h)$
The Bayes factor of the test is \[ B := \frac{P(e|c)}{P(e|\bar c)}. \]
\begin{theorem}
If $B \ge 1$, then $P(h|e) > P(h)$.
\end{theorem}
\begin{proof}
\begin{align*}
\sgn(P(h|e) - P(h))
  &= \sgn(P(e|h) - P(e|\bar h)) \\
  &= \sgn([P(c|h) - P(c|\bar h)] [P(e|c) + P(e|\bar c)]) \\
  &= \sgn(B - 1).
\end{align*}
\end{proof}
\end{document}
"""
CONCAVE = ("--assume", "u is increasing and strictly concave", "--assume", "a < b")
ALIKE = "P(s[i]) = r and P(f[i]|h,s[i]) = p and P(f[i]|h,~s[i]) = q for i = 1..n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("patch"), reason="patch is not installed")
def test_a_draft_with_two_faults_is_mended_explored_and_typeset(call, tmp_path):
    (tmp_path / "test.tex").write_text(DRAFT, encoding="utf-8")
    status, output, _ = call("check", "test.tex")
    assert (status, "2 lines are false, and Theorem 1 falls." in output) == (1, True)
    assert "this line is false, and breaks the links on both sides of it" in output
    subprocess.run(["patch", "-p1"], input=call("check", "test.tex", "--diff")[1], text=True, check=True)
    mended = DRAFT.replace("P(h|e) > P(h)", r"P(h|e) \ge P(h)").replace("P(e|c) + P", "P(e|c) - P")
    assert (tmp_path / "test.tex").read_text(encoding="utf-8") == mended
    assert call("check", "test.tex")[:2] == (0, "test.tex: 4 steps: 4 proved. The theorem's statement is proved.\n")
    output = call("explore", "assumptions", 'test.tex::"Theorem 1"')[1]
    assert "P(c|h) > P(c|~h): can be weakened to P(c|h) >= P(c|~h)." in output
    assert "[line 11] B >= 1: needed." in output
    if shutil.which("latexmk"):
        assert call("report", "test.tex", "-o", "out", "--html", "--pdf")[0] == 0
        assert (tmp_path / "out" / "appendix.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (
            ("prove", "u(a) + u(b) > 2 u((a + b)/2)", *CONCAVE),
            "refuted\n  at u(t) = -exp(-t), a = 0, b = 1\n",
        ),
        (("prove", "sin(x)^2 + cos(x)^2 = 1", "--explain"), "was verified by machine, with a certificate"),
        (
            ("explore", "sign", "(w + a)^n/a^n - (w + a^n)/a^n", "--assume", "0 < a < 1", "--assume", "w > 0"),
            "has the sign of\n  (w + a)^n - w - a^n\n",
        ),
    ],
)
def test_what_a_command_prints(call, arguments, shown):
    assert shown in call(*arguments)[1]


@pytest.mark.parametrize(
    ("claim", "assume", "verdict", "needs"),
    [
        ("Var(X + Y) = Var(X) + Var(Y)", "X, Y are random", "refuted", []),
        ("(A*B)^-1 = B^-1*A^-1", "A, B are square", "conditional", ["det(A*B) != 0"]),
        ("X*X = X", "X is an n x k matrix", "unread", []),
        ("p(x|y) = p(y|x)*p(x)/sum(p(x, y), x)", ["p is a density", "p(x) > 0", "p(y) > 0"], "proved", []),
        ("sum(p(x|y)*p(y), y) = p(x)", "p is a mass function", "conditional", ["p(y) > 0"]),
        ("P((X - m)/s > z) = 1 - P(X <= m + s*z)", "s > 0", "proved", []),
        ("limit((1 + x/n)^n for n -> oo) = exp(x)", [], "proved", []),
        ("b[t] = 2^t*(b[0] + 1) - 1", "b[s + 1] = 2*b[s] + 1 for s = 0..oo", "proved", []),
    ],
)
def test_a_claim_of_each_subject(claim, assume, verdict, needs):
    result = prove(claim, assume, timeout=60)
    assert (result.verdict, [str(need) for need in result.needs]) == (verdict, needs)


def test_a_hidden_family_is_summed_out():
    network = "h, s[i] -> f[i] for i = 1..n"
    assert prove("P(f[1..n]|h) = (r*p + (1 - r)*q)^n", ALIKE, network=network, regular=True).verdict == "proved"


def test_moments_built_in_python():
    x, y, s = symbols("X Y s")
    mean = expectation(x, y).independent(x, y).distributed(x, "normal", 0, s**2)
    assert prove(Eq(mean.cov(x + y, x), s**2)).verdict == "conditional"
    terms = (mean(y, given=x), mean.var(x), mean.corr(x, y), mean.indicator(x > 0))
    assert [str(term) for term in terms] == ["E(Y | X)", "Var(X)", "Corr(X, Y)", "indicator(X > 0)"]

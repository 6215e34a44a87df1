"""Habits of authors in economics, epidemiology and confirmation theory: each is read as meant, or is unread."""

import pytest

from symvet.document.latex import latex
from symvet.document.steps import document_steps
from symvet.document.structure import Unread


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"\[ P(T^+|D^+) + P(T^-|D^-) = 1 \]", ["P(T|D) + P(~T|~D) = 1"]),
        (r"\[ \pi (1 - \pi) \le 1 \]", ["pi*(1 - pi) <= 1"]),
        (r"\[ A(1 + r) = A + Ar \]", ["A*(1 + r) = A + A*r"]),
        (r"\[ 2a > 0 \] \[ q^* := a/2 \] \[ 2q^* = a \]", ["2*a > 0", "2*q_star = a"]),
        (r"\[ u(x) = 2x \] \[ u(3) = 6 \]", ["u[3] = 6"]),
        (r"\[ d(H, E) = P(H|E) - P(H) \] \[ d(H, E) < 1 \]", ["d_H_E < 1"]),
        (r"\[ p := 0.3 \] \[ 2p = 0.6 \]", ["2*p = 0.6"]),
        (r"\[ x + 1 > 0 \] \[ \Leftrightarrow x > -1 \]", ["x + 1 > 0 iff x > -1"]),
        (r"\[ x + 1 > 0 \] \[ \Rightarrow x > -1 \]", ["x + 1 > 0", "x + 1 > 0 implies x > -1"]),
        (r"\[ 2 e^* = e^* + e \]", ["2*e_star = e_star + e"]),
        (r"\[ \underbrace{(a + b)}_{>0} c + \underbrace{a - b}_{<0} = 1 \]", ["(a + b)*c + a - b = 1"]),
    ],
)
def test_what_is_read(claims, text, meant):
    assert claims(text) == meant


def test_a_bookdown_label_is_not_mathematics(claims):
    assert claims("\\begin{equation}\n2x = x + x (\\#eq:one)\n\\end{equation}", name="paper.Rmd") == ["2*x = x + x"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\[ 2x = 1e-3 \]", "power of ten"),
        (r"\[ x + y = 2 \text{ at the optimum} \]", "a unit or a remark"),
        (r"\[ x + y = 5\,\mathrm{mg} \]", "a unit or a remark"),
        (r"\[ \underbrace{a + b}_{=1} c = c \]", "may not stand for brackets"),
        (r"\[ Y := 2t \] \[ W(t) = t + Y \] \[ W(0) = 0 \]", "Y depends on t too"),
        (r"\begin{align} 2x &= a & 2y &= b \\ &= c & &= d \end{align}", "side by side"),
        (r"\[ 2x = a \] \section{Next} \[ = b \]", "no display before"),
    ],
)
def test_what_would_be_a_guess_is_unread(claims, text, cause):
    assert cause in claims(text)[-1]


@pytest.mark.parametrize(
    ("statement", "assumed"),
    [
        ("Let $x$ be positive. Then $x^3 > 0$.", ["x > 0"]),
        ("If $x$ and $y$ are non-negative reals, then $x^3 > 0$.", ["x >= 0", "y >= 0"]),
        ("$x > 0$ implies $x^3 > 0$.", ["x > 0"]),
        ("$x > y$ and $y > 0$ imply that $x^3 > 0$.", ["x > y", "y > 0"]),
        ("Let $x$ be positive or small. Then $x^3 > 0$.", []),
    ],
)
def test_hypotheses_in_words(read, statement, assumed):
    (step,) = document_steps(read(rf"\begin{{lemma}} {statement} \end{{lemma}}"))
    assert not isinstance(step.claim, Unread)
    assert (str(step.claim), [str(found.formula) for found in step.context.assumptions]) == ("x^3 > 0", assumed)


@pytest.mark.parametrize("words", ["Collusion is sustainable if", "Suppose, for a contradiction, that"])
def test_a_condition_is_not_a_claim(read, words):
    (step,) = document_steps(read(words + r" \[ x^2 < y \]"))
    assert step.assumed == "supposed"


def test_a_star_is_printed_as_a_star(read):
    (step,) = document_steps(read(r"\[ 2 q^{\ast} > p^{**} \]"))
    assert latex(step.claim) == "2 q^{*} > p^{**}"

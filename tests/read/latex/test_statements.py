"""The words of a theorem's statement: which formulas are claimed, under what, and what the proof may use."""

import pytest

from symvet.argument import referee
from symvet.check.document import check_document
from symvet.document.steps import document_steps
from symvet.document.structure import Unread


def theorem(words):
    return rf"\begin{{theorem}} {words} \end{{theorem}}"


def items(*rows):
    return r"\begin{enumerate}" + "".join(rf" \item {row}" for row in rows) + r"\end{enumerate}"


def told(document):
    """Each step as "hypotheses: claim"."""
    return [
        "unread"
        if isinstance(step.claim, Unread)
        else ", ".join(str(found.formula) for found in step.context.assumptions) + f": {step.claim}"
        for step in document_steps(document)
    ]


STATEMENTS = {
    "Assuming $x>1$, $x>5$ and $x>0$.": ["x > 1: x > 5", "x > 1: x > 0"],
    "Under Assumption 1, $x>7$ and $x>8$. Hence $x>6$.": [": x > 7", ": x > 8", ": x > 6"],
    "Given $x>1$, it must be that $x>7$, and hence $x>6$.": ["x > 1: x > 7", "x > 1: x > 6"],
    "If $x>1$, $x>5$. Hence $x>0$.": ["x > 1: x > 5", "x > 1: x > 0"],
    "If $x>2$ then $x>1$. In general, $x>0$.": ["x > 2: x > 1", ": x > 0"],
    "(i) Let $x>3$. Then $x>2$. (ii) $x>1$.": ["x > 3: x > 2", ": x > 1"],
    "If (a) $x>0$ and (b) $y>0$, then $x>y$.": ["x > 0, y > 0: x > y"],
    "Suppose that (1) and (2) hold and $x>0$. Then $x>1$.": ["x > 0: x > 1"],
    "Suppose that (a) and (b) hold and $x>0$. Then $x>1$.": ["x > 0: x > 1"],
    f"Let $x>0$. {items('Suppose $x>3$. Then $x>2$.')} Finally $x>1$.": ["x > 0, x > 3: x > 2", "x > 0: x > 1"],
    f"Assume that {items('$x>3$,', '$y>3$.')} Then $x>y$.": ["x > 3, y > 3: x > y"],
    f"If $x>0$, the following hold. {items('$x>1$.', '$x>2$.')}": ["x > 0: x > 1", "x > 0: x > 2"],
    r"Suppose the following holds. \[ x > 3 \] Then $x>2$.": ["x > 3: x > 2"],
    "Let $x>0$. Then for any $y>0$, $xy>0$.": ["x > 0, y > 0: x*y > 0"],
    r"If $x>0$, then for all $y>0$, \[ xy>0. \]": ["x > 0, y > 0: x*y > 0"],
    r"For some $c>0$, let $x>c$. Then \[ x^2 \ge 0. \]": [": x^2 >= 0"],
    "Let $x>1$. Then $x$ is positive.": ["x > 1: x > 0"],
    r"Let $x>0$. Then $x^2$ is increasing: \[ 2x > x. \]": ["x > 0: 2*x > x"],
    r"Let $x>0$. Then \[ 2x > x. \] That is, $x^2$ is increasing.": ["x > 0: 2*x > x"],
    "If $u$ is increasing and $x>0$, then $x>1$.": ["x > 0: x > 1"],
}


@pytest.mark.parametrize(("words", "meant"), STATEMENTS.items())
def test_what_is_claimed(read, words, meant):
    assert told(read(theorem(words))) == meant


@pytest.mark.parametrize(
    "words",
    [
        "If $x>1$, then $x>0$. The converse also holds.",
        "If $x>1$, then $x>0$ and $x^2$ is decreasing in $x$.",
        r"We have $x^2 \ge 0$, and the inequality is strict.",
        "Let $x>0$. Then $x+1$ is convex and $x^2>0$.",
        r"The slope of $f$ is positive, and $x^2 \ge 0$.",
        "$x>0$ whenever $x>1$, and $x>5$.",
        "For $x>1$ the square obeys $x^2>7$. Also $x>2$.",
        "Let $x>1$, so that $x>7$. Then $x>2$.",
        "Let $x>0$. Then $x>-1$. Let $x>7$. Then $x>5$.",
        "Suppose $x>3$. Then $x>2$. Conversely, if $x>2$ then $x>3$.",
        "Suppose $x>3$. Then $x>2$. Without this assumption, $x>1$.",
        "If $x>1$, then $x>0$ does not hold.",
        r"$x^2 \ge 0$ holds only for positive $x$.",
        "For sufficiently large $x$, $x^2>5x$.",
        "The following are equivalent: " + items(r"$x^2 \ge 0$;", "$y>0$."),
        "$x^3>0$ if " + items("$x>0$ and", "$y>0$."),
    ],
)
def test_a_statement_that_is_not_read_whole_has_an_unread_step(read, words):
    assert "unread" in told(read(theorem(words)))


@pytest.mark.parametrize(
    "words",
    [
        "Suppose $x>1$ implies $x>0$. Then $x>0$.",
        "If $x>2$, then $x>1$, and if $x>1$, then $x>0$.",
        "If at least one of $x>0$ and $y>0$ holds, then $x>0$.",
        "For $x>1$ the square obeys $x^2>7$. Also $x>0$.",
    ],
)
def test_hypotheses_that_are_joined_unclearly_are_not_used(read, words):
    document = read(theorem(words))
    assert told(document)[-1] == ": x > 0" and document.reading.stated[-1].unread
    assert not any(found.is_marked and found.formula is not None for found in document.reading.stated)


def test_a_claim_directive_says_what_the_words_claim(read):
    words = "Let $x>0$. Then\n% symvet: claim next\n$x>-1$. The converse fails."
    assert told(read(theorem(words))) == ["x > 0: x > -1"]


@pytest.mark.parametrize("words", ["Let $n$ be a positive integer.", r"Let $n \in \mathbb{N}$."])
def test_a_natural_number_is_one_only_in_its_theorem(read, words):
    claim = r" Then $n^2 \ge n$."
    text = theorem(words + claim) + r"\begin{proof} \[ n \ge 1 \] \end{proof}" + theorem(claim)
    assert [found.verdict for found in check_document(read(text), jobs=1).results] == ["proved", "proved", "refuted"]


def test_a_markdown_list_confines_its_hypotheses(read):
    text = "::: {#thm-a}\nLet $x>0$.\n\n1. Suppose $x>3$. Then $x>2$.\n2. $x>5$.\n\nFinally, $x>1$.\n:::"
    assert told(read(text, name="paper.qmd")) == ["x > 0, x > 3: x > 2", "x > 0: x > 5", "x > 0: x > 1"]


PROOF = r" \[ 2x > x \] \end{proof}"
TWO = r"\begin{lemma}\label{a} If $x>0$ then $x>1$. \end{lemma}" + theorem("If $x<0$ then $x<1$.")


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (TWO + r"\section{Proof of Lemma \ref{a}} \begin{proof}" + PROOF, "x > 0"),
        (TWO + r"\textbf{Proof of Lemma 1.} \begin{proof}" + PROOF, "x > 0"),
        (TWO + r"\paragraph{Proof of Lemma~\ref{a}} \begin{proof}" + PROOF, "x > 0"),
        (TWO + r"Proof of Lemma 1 is left out. Here is ours. \begin{proof}" + PROOF, "x < 0"),
        (TWO + r"\begin{proof}[Proof of Lemma~1.]" + PROOF, "x > 0"),
        (TWO + r"\begin{proof}[Proof of Theorem 1, using Lemma 1]" + PROOF, "x < 0"),
        (theorem(r"If $x>1$ then $x>0$. \begin{proof}" + PROOF), "x > 1"),
        (theorem("Let $x<9$. Then $x<8$. Suppose also $x>2$. Then $x>1$.") + r"\begin{proof}" + PROOF, "x < 9"),
    ],
)
def test_what_a_proof_may_use(read, text, given):
    assert f"{given}: 2*x > x" in told(read(text))


@pytest.mark.parametrize(
    "words",
    [
        r"Suppose that $x > 0$ for $k \ge 1$ and $x < 0$ for $k = 0$. Then $x^2 > 0$.",
        r"Suppose that $x_i > 0$ for $1 \le i \le n$ and for $i = 0$. Then $\sum_{i=0}^n x_i > 0$.",
    ],
)
def test_cases_of_a_hypothesis_do_not_clash(read, words):
    assert [result.verdict for result in referee(read(theorem(words))).results] == ["undecided"]

"""Hypotheses that are given in words: those that are read, and those that are named as unread."""

import pytest

from symvet.argument import referee
from symvet.document.steps import document_steps
from symvet.document.structure import Unread


@pytest.fixture
def statement(read):
    """The hypotheses of a theorem's last claim, and the words over it that were not read."""

    def statement(words, claim="$x + y > z$"):
        document = read(
            rf"\begin{{theorem}} {words} {claim}. \end{{theorem}} \begin{{proof}} \[ 2z > 0 \] \end{{proof}}"
        )
        *_, step, proof = document_steps(document)
        unread = {found.place: found.unread for found in document.reading.stated}
        assert step.is_statement and not isinstance(step.claim, Unread)
        assert set(unread[step.place]) == set(unread[proof.place])
        return "; ".join(str(found.formula) for found in step.context.assumptions), unread[step.place]

    return statement


READ = {
    "Let $x$ be a probability. Then": "0 <= x and x <= 1",
    "If $x$ lies in the open unit interval, then": "0 < x and x < 1",
    "If $x$ is strictly between 0 and $y$, then": "0 < x and x < y",
    "If both $x$ and $y$ exceed one, then": "x > 1; y > 1",
    "Suppose $x$ is at least 2.5 and $y$ is at most $z$. Then": "x >= 2.5; y <= z",
    "Suppose that $x$ is non-negative and less than two. Then": "x >= 0 and x < 2",
    "Suppose $1 - x$ is positive. Then": "1 - x > 0",
    "With positive $x$, $y$ and $z$, we have": "x > 0; y > 0; z > 0",
    "For all negative real numbers $x, y$,": "x < 0 and y < 0",
    "Let $x$, $y$ and $z$ be distinct. Then": "x != y and x != z and y != z",
    "For every real $y$, if $x$ is nonzero, then": "x != 0",
    "For all real $x$ and $y$,": "",
    "For any $x$, i.e. for every real $x$,": "",
}


@pytest.mark.parametrize(("words", "meant"), READ.items())
def test_hypotheses_in_words_that_are_read(statement, words, meant):
    assert statement(words) == (meant, ())


UNREAD = {
    "If the market is calm, then": "market is calm",
    "Under Assumption 2,": "Assumption 2",
    r"Suppose \eqref{key} holds. Then": "Suppose holds",
    r"Assume \eqref{key}. Then": "key",
    "In equilibrium,": "equilibrium",
    "The optimal $x$ satisfies": "optimal $x$",
    "If the sum of $x$ and $y$ is positive, then": "sum of",
    "If $x$ or $y$ is positive, then": "or",
    "If $x$ is positive definite, then": "definite",
    "If $x$ is greater than one third, then": "third",
    "If $x$ is less than one and a half, then": "half",
    "If $x$ is positive with high probability, then": "high",
    "Let $x$ be the probability of rain divided by that of sun. Then": "divided",
    "If $x$ is not positive, then": "not",
    "If $x$ is positive, or zero, then": "zero",
    "If $x$ is $y$, then": "$x$ is $y$",
    r"Let $X \sim N(0, 1)$. Then": r"\sim",
    r"Suppose $x \bowtie y$. Then": "bowtie",
    "If $x > 0$ or $y > 0$, then": "$x > 0$",
    "Suppose that $y > 0$ whenever $x > 0$. Then": "$y > 0$",
    "If $x > 0$ or the market is calm, then": "$x > 0$",
    "Suppose $x > 0$ with probability one half. Then": "$x > 0$",
    "[The symmetric case] We have": "symmetric",
    "If $x$ and $y$ are independent, then": "perp",
}


@pytest.mark.parametrize(("words", "part"), UNREAD.items())
def test_other_hypotheses_are_named_and_the_claim_is_checked_without_them(statement, words, part):
    given, unread = statement(words)
    assert not given and part in " ".join(unread)


def test_words_with_two_meanings_give_the_weaker_and_stay_unread(statement):
    given, unread = statement("Let $x$ be between 0 and 1. Then")
    assert given == "0 <= x and x <= 1" and unread


def test_a_name_that_only_stands_before_the_subject_is_not_part_of_it(statement):
    assert statement("Suppose that for every $y$, $x$ is positive. Then")[0] == "x > 0"


@pytest.mark.parametrize(
    ("words", "equations"),
    [
        ("Let $a$ and $b$ be independent. Then", ["P(a,b) = P(a)*P(b)"]),
        ("If $a$ and $b$ are independent given $h$, then", ["P(a,b,h)*P(h) = P(a,h)*P(b,h)"]),
        (
            r"If $a \perp\!\!\!\perp b \mid h$, then",
            ["P(a,b,h)*P(h) = P(a,h)*P(b,h)", "P(a,b,~h)*P(~h) = P(a,~h)*P(b,~h)"],
        ),
    ],
)
def test_independence_of_events(statement, words, equations):
    assert statement(words, "$P(a, b, h) > 0$") == (" and ".join(equations), ())


@pytest.mark.parametrize(
    "words",
    [
        "If $a$ and $b$ are conditionally independent, then",
        "Given $h$, if $a$ and $b$ are independent, then",
        "If $a$ and $b$ are independent of $h$, then",
        r"If $a \perp b$ given $h$, then",
    ],
)
def test_an_independence_that_may_be_conditional_is_not_assumed(statement, words):
    given, unread = statement(words, "$P(a, b, h) > 0$")
    assert not given and unread


def test_words_in_running_text_are_relations(read):
    text = "Assume that the rate $r$ is positive. Here $p$ is the probability of rain. If $k$ exceeds 3, stop."
    found = [(str(one.formula), one.is_marked, one.is_case) for one in read(text).reading.stated]
    assert found == [("r > 0", True, False), ("0 <= p and p <= 1", False, False), ("k > 3", False, True)]
    assert not read("The result $T$ is positive. \\[ P(T) > 0 \\]").reading.stated[:-1]


@pytest.mark.parametrize(
    "words",
    [
        "$x^3 > 0$ when $x > 1$, and only then.",
        r"At most one of $x^2 \ge 0$ and $y^2 \ge 0$ holds.",
        r"$x^2 \ge 0$ for exactly one $x$.",
        r"If $y > 0$, then only $x = 0$ has $x^2 \ge 0$.",
        r"It is impossible that $x^2 \ge 0$.",
    ],
)
def test_words_that_change_the_claim_leave_it_unread(claims, words):
    assert all(found.startswith("unread") for found in claims(rf"\begin{{theorem}} {words} \end{{theorem}}"))


@pytest.mark.parametrize(
    "words",
    [
        "Then, the mean for a die with $n$ faces is given by",
        "The mean under this law can be written as",
        "Then it is fair, such that",
        "Given these, the mean is:",
        "Then the mean grows when multiplied with a constant:",
        "Then, for any throw, the following holds:",
    ],
)
def test_the_display_of_the_main_clause_is_the_claim(read, words):
    text = f"**Theorem:** Let a die follow this law:\n\n$$ 2a = b . $$\n\n{words}\n\n$$ 2m = a + b . $$"
    text += "\n\n**Proof:** Count."
    (step,) = document_steps(read(text, name="page.md"))
    assert (str(step.claim), [str(found.formula) for found in step.context.assumptions]) == ("2*m = a + b", ["2*a = b"])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"Write $g = a^2$. \begin{lemma} We have $g \ge 0$. \end{lemma}", "proved"),
        (r"Write $g = a^2$. \begin{lemma} For every real $g$, $g \ge 0$. \end{lemma}", "undecided"),
        (r"Suppose $g > 0$. \begin{lemma} We have $|g| = g$. \end{lemma}", "proved"),
        (r"Suppose $g > 0$. \begin{lemma} For all $g$, $|g| = g$. \end{lemma}", "conditional"),
        (r"\begin{lemma} For all $g$, $|g| = g$. \end{lemma} \begin{proof} Put $g := s^2$. \end{proof}", "undecided"),
        (r"\begin{lemma} Let $k$ be an integer. Then $k^2 \ge 2k$. \end{lemma}", "refuted"),
        (r"\begin{lemma} Let $k$ be an even integer. Then $k^2 \ge 2k$. \end{lemma}", "undecided"),
        (r"The rate is \[ r = 0.2 \] so that \[ 1/(1 + r) = 0.83 \]", "conditional"),
    ],
)
def test_verdicts_follow_the_words(read, text, verdict):
    assert referee(read(text), jobs=1).results[-1].verdict == verdict

"""Moments in manuscripts: what is read as random, what the words let a proof use, and which slips are found."""

import json

import pytest

from symvet.results.verdict import Verdict
from symvet.write.record import reports_record

XY = "For random variables $X$ and $Y$ and a constant $c$, "
APART = "Let $X$ and $Y$ be independent random variables. Then "
SPLITS = r"\[ E[X Y] = E[X] E[Y] \]"

HOLDS = [
    XY + r"\[ \mathbb{E}\{c X + Y\} = c \, \mathbb{E} X + \mathbb{E}(Y) \]",
    XY + r"\[ \operatorname{var}(X + c) = \mbox{Cov}(X, X) \]",
    XY + r"\[ \mathrm{Corr}(X, Y) \sqrt{\mathrm{Var}(X) \mathrm{Var}(Y)} = \mathrm{Cov}(Y, X) \]",
    r"In averages, \[ \langle (u - \langle u \rangle)^2 \rangle = \langle u^2 \rangle - \langle u \rangle^2 \]",
    XY + r"\[ E[X Y + c \mid X = 2] = 2 E[Y \mid X = 2] + c \]",
    XY + r"\[ E[ E[Y \mid X, Z] \mid X] = E[Y \mid X] \]",
    XY + r"\[ E[\mathbf{1}\{X > c\}^2 Y] = E[Y \, \mathbb{1}_{\{X > c\}}] \]",
    XY + r"\[ E_q[X + Y] = E_q[X] + E_q[Y] \]",
    XY + r"\[ E[\log(X Y)] = E[\log X] + E[\log Y] \]",
    r"Prices are random. \[ E_t[ p_t \, E_{t+1}[ d_{t+2} ] ] = p_t \, E_t[ d_{t+2} ] \]",
    APART + r"\[ E[e^{X + Y}] = E[e^X] \, E[e^Y] \]",
    r"For random variables with $X \perp\!\!\!\perp Y$, " + SPLITS,
    r"Suppose that $X$ is independent of $Y$. Then \[ E[X \mid Y] = E[X] \]",
    r"Let $Z_1, \dots, Z_n$ be i.i.d. Then \[ \mathrm{Var}\left( \sum_{i=1}^n Z_i \right) = n \mathrm{Var}(Z_1) \]",
    r"Let $X$ be a random variable with mean $m$ and variance $v$. Then \[ E[X (X - 1)] = v + m^2 - m \]",
    r"Let $N \sim \mathrm{Poisson}(\lambda)$. Then \[ E[N (N - 1)] = \lambda^2 \]",
    r"Let $T \sim \mathrm{Exp}(\lambda)$, whose rate is known. Then \[ \mathrm{Var}(T) = 1/\lambda^2 \]",
    r"For a random vector $y$ and a constant matrix $A$, \[ \mathrm{Cov}(A y) = A \, \mathrm{Cov}(y) A^T \]",
    r"Let $x$ be a random vector with mean $m$ and covariance $S$, and $A$ a constant matrix. Then"
    r"\[ E[x^T A x] = \mathrm{tr}(A S) + m^T A m \]",
    r"Let $X_1, X_2, \ldots$ be i.i.d. with mean $m$ and variance $v$. Then \[ E[(X_1 - X_3)^2] = 2 v \]",
    r"Let $U$ be a zero-mean random variable. Then \[ \mathrm{Var}(U) = E[U^2] \]",
    r"Let $D$ be a binary variable. Then \[ \mathrm{Var}(D) = E[D] (1 - E[D]) \]",
]
OPEN = [
    r"For a random variable $X$, \[ E[w X] = w E[X] \]",
    r"For random variables $X$ and $\beta$, \[ E[\beta X] = \beta E[X] \]",
    r"Let $Y$ be bounded by a constant. Then \[ E[X Y] = Y E[X] \]",
    r"Let $X$ be a random variable, and let $a = X^2$. Then \[ E[a X] = a E[X] \]",
    r"Let $X$ and $Y$ be random variables that are not independent. Then " + SPLITS,
    r"Let $X$ and $Y$ be conditionally independent random variables. Then " + SPLITS,
    r"Let $X$ and $Y$ be independent given $Z$. Then " + SPLITS,
    r"Let $X$ and $Y$ be linearly independent. Then " + SPLITS,
    "If $X$ and $Y$ are independent, all is easy.\n\nIn general, " + SPLITS,
    APART + r"all is easy. Now let $X$ and $Y$ be any random variables. Then " + SPLITS,
    APART + r"all is easy. We now drop the independence. Then " + SPLITS,
    APART + r"\[ E[X Y \mid Z] = E[X \mid Z] E[Y \mid Z] \]",
    APART + r"\[ E_Q[X Y] = E_Q[X] E_Q[Y] \]",
    XY + r"\[ E_p[X] + 1 = E_q[X] + 1 \]",
    XY + r"\[ E[ E[Y \mid X] \mid Z] = E[Y \mid Z] \]",
    r"Let $A$ be an event. Then \[ E[ E[Y \mid A] ] = E[Y] \]",
    r"Prices are random. \[ E_t[ p_{t+1} d_{t+2} ] = p_{t+1} E_t[ d_{t+2} ] \]",
    r"Prices are random. \[ E_{t+1}[ E_t[ d_{t+2} ] ] = E_{t+1}[ d_{t+2} ] \]",
    r"The state is unobserved, and random. \[ E_t[ s_t d_{t+1} ] = s_t E_t[ d_{t+1} ] \]",
    r"Let $X$ be a random variable, and suppose that $X = 0$. Then \[ E[X] + 1 = 1 \]",
    r"Let $T \sim \mathrm{Exp}(\lambda)$. Then \[ E[T] = 1/\lambda \]",
    r"Let $T \sim \mathrm{Exp}(\lambda)$. Then \[ E[T] = \lambda \]",
    r"Let $T \sim \mathrm{Gamma}(a, b)$. Then \[ E[T] = a b \]",
    r"Let $X \sim N(0, \tau)$. Then \[ E[X^2] = \tau \]",
    r"Let $X \sim U(1, 6)$. Then \[ \mathrm{Var}(X) = 25/12 \]",
    r"Let $X \mid \mu \sim N(\mu, 1)$. Then \[ \mathrm{Var}(X) = 1 \]",
    r"Let $\mu \sim N(0, 1)$ and $X \sim N(\mu, 1)$. Then \[ \mathrm{Var}(X) = 1 \]",
    r"Let $X_i \sim N(0, 1)$ for $i = 1, \dots, n$. Then \[ E[X_{\max}] + 1 = 1 \]",
    r"For a random vector $y$ and a random matrix $A$, \[ E[A y] = A E[y] \]",
    XY + r"we get \[ E(X - c)(Y - c) = (E[X] - c)(Y - c) \]",
    r"The parameter $\theta$ has a prior, and $X$ is random. Then \[ E[\theta X] = \theta E[X] \]",
    r"The energy is $E(v)$. Then \[ E(u + v) = E(u) + E(v) \]",
    r"For a constant $\theta$, \[ \frac{d}{d\theta} E[X] = 0 \]",
    r"For a constant $\theta$, \[ E[\ell(\theta)] = \ell(\theta) \]",
]


@pytest.mark.parametrize("text", HOLDS)
def test_what_follows(verdicts, text):
    assert verdicts(text)[-1] in ("proved", "conditional")


@pytest.mark.parametrize("text", OPEN)
def test_what_has_no_grounds_is_neither_verified_nor_accused(verdicts, text):
    assert verdicts(text)[-1] in ("given", "gap", "undecided", "unread")


def test_an_equation_between_random_variables_is_put_inside(as_marked):
    as_marked(r"""The random variables $Y$, $D$, $Z$ and $U$ satisfy, with a constant $b$,
        \[ Y = b D + U \] %: given
        \[ \mathrm{Cov}(Z, U) = 0 \] %: given
        Hence
        \[ \frac{\mathrm{Cov}(Z, Y)}{\mathrm{Cov}(Z, D)} = b \] %: conditional""")


def test_a_constant_by_custom_is_named(report_on):
    (result,) = report_on(r"For a random variable $X$, \[ E[\beta X] = \beta E[X] \]").results
    assert (result.verdict, str(result.needs[-1]), result.uses) == (Verdict.CONDITIONAL, "beta is a constant", ())


@pytest.mark.parametrize(
    "text, was, now",
    [
        (
            XY
            + r"expanding, \[ \mathrm{Var}(c X + Y) = c \mathrm{Var}(X) + 2 c \mathrm{Cov}(X, Y) + \mathrm{Var}(Y) \]",
            "c",
            "c^2",
        ),
        (XY + r"we get \[ E[(X - c)^2] = E[X^2 + 2 c X] + c^2 \]", "2 c X", "-"),
        (APART + r"\[ \mathrm{Var}(X - Y) = \mathrm{Var}(X) - \mathrm{Var}(Y) \]", "-", "Var"),
    ],
)
def test_a_slip_is_found_and_mended(report_on, text, was, now):
    result = report_on(text).results[-1]
    assert result.verdict == Verdict.REFUTED
    (change,) = result.repairs[0].changes
    assert was in change.was and now in change.now


def test_a_counterexample_is_a_table(report_on):
    report = report_on(
        XY + r"we get \[ \mathrm{Var}(X - Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) + 2 \mathrm{Cov}(X, Y) \]"
    )
    assert '"probability": "1/2"' in json.dumps(reports_record([report]))


def test_a_symmetric_random_variable_is_no_matrix(verdicts):
    text = XY + r"since $X$ is symmetric, \[ E[(X + c)^2] = E[X^2] + c^2 = E[(X - c)^2] \]"
    assert verdicts(text) == ["given", "conditional"]


def test_no_edit_changes_the_distribution_that_a_moment_carries(report_on):
    result = report_on(r"Let $X \sim N(0, 1)$. Then \[ E[X^2] = E[X]^2 \]").results[-1]
    assert result.repairs and all(repair.edits for repair in result.repairs)

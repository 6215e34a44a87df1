"""Words that were not read may make a name vary, sizes equal, or a condition impossible."""

import pytest

from symvet.write.model import starting_model
from symvet.write.remedies import directives

OPEN = ("given", "gap", "undecided")
REVENUE = r"Then \[ \frac{d}{dq}(p q) = p \]"
TOTAL = r"Then \[ \sum_{i=1}^n w h_i = w \sum_{i=1}^n h_i \]"
SCALED = r"Then \[ E[\theta X] = \theta E[X] \]"
DATED = r"Then \[ E_t[r_t m_{t+1}] = r_t E_t[m_{t+1}] \]"
INVERSE = r"Then \[ A^{-1} A = I \]"
DOUBLED = r"Let $R(q) := p q$. Then \[ R(2q) = 2 R(q) \]"
NORMAL = r"Let $X \sim N(\mu, 1)$. Then \[ E[X] + 1 = \mu + 1 \]"
BALL = "Let $V$ be the volume and $r$ the radius of a ball. "
BELOW = r"Then \[ E[2 Y \mid X < 0] = 2 E[Y \mid X < 0] \]"
CANCELLED = r"\[ \frac{a b}{a} = b \]"
TURNED = r"Hence \[ p(x,y) = p(x|y) p(x) \]"


@pytest.fixture
def needs(report_on):
    return lambda text: [str(need) for need in report_on(text).results[-1].needs]


@pytest.mark.parametrize(
    "text",
    [
        "The price $p$ falls as the quantity $q$ rises. " + REVENUE,
        "Let $p$ be the price at which $q$ units are sold. " + REVENUE,
        "Let $q$ be output and $p$ the price. It sinks as output expands. " + REVENUE,
        "Let $p$ be a constant. Later $p$ gives way to $q$. " + REVENUE,
        "Let $w$ be the wage of the $i$-th worker. " + TOTAL,
        r"The mass $m$ dwindles over time. Then \[ \frac{d}{dt}(m t) = m \]",
        r"The chance $p$ shrinks as $n$ grows. Then \[ \lim_{n \to \infty} (p + 1/n) = p \]",
        r"We have \[ \frac{d}{dt}(t B) = B, \] where $B$ is the tax base at the rate $t$.",
        r"Let $\theta$ be the type of a buyer picked from the crowd. " + SCALED,
        r"Each worker has an ability $\theta$, which the firm cannot see. " + SCALED,
        "Let $r_t$ be the return from $t$ to $t+1$. " + DATED,
        "The dividend $r_t$ is announced at the close of the period. " + DATED,
        "The price $p$ falls with $q$. " + DOUBLED,
        r"Each price $p_i$ falls with $x$. Then \[ \frac{d}{dx} \sum_{i=1}^n p_i x = \sum_{i=1}^n p_i \]",
        r"The rate $\mathcal{K}$ falls with $x$. Then \[ \frac{d}{dx}(\mathcal{K} x) = \mathcal{K} \]",
        "The price $p$ is not independent of $q$. " + REVENUE,
        "The price $p$ does not vary linearly with $q$. " + REVENUE,
        "The price $p$ does not depend only on $q$. " + REVENUE,
        r"The price $p$ falls with $q$. Revenue is \[ R(q) = p q. \] Then \[ R(2q) = 2 R(q) \]",
        r"The price $p$ falls with $q$. Let $R(q) := p q$. Then \[ \int_0^1 R(x) dx = p/2 \]",
        r"\begin{lemma} The price $p$ falls with $q$. \end{lemma} " + REVENUE,
    ],
)
def test_a_name_that_the_words_set_moving_is_not_held_constant(verdicts, text):
    assert verdicts(text)[-1] in OPEN


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("Let $p$ be the price and $q$ the quantity. Demand slopes down. " + REVENUE, "p does not depend on q"),
        ("Raising $q$ lowers $p$. " + REVENUE, "p does not depend on q"),
        ("The price $p$ is fixed by the market. " + REVENUE, "p does not depend on q"),
        ("So far $p$ was a constant. We now drop this. " + REVENUE, "p does not depend on q"),
        ("Let $p$ be the equilibrium price. " + REVENUE, "p does not depend on q"),
        ("We no longer assume a constant price $p$. " + REVENUE, "p does not depend on q"),
        ("The price $p$ is independent of the weather. " + REVENUE, "p does not depend on q"),
        ("The product $p q$ is held fixed. " + REVENUE, "p does not depend on q"),
        ("For every $q$ there is some $p$. " + REVENUE, "p does not depend on q"),
        ("The budget is $p + q = m$. " + REVENUE, "p does not depend on q"),
        (r"\section{A} The price $p$ is volatile. \section{B} " + REVENUE, "p does not depend on q"),
        (r"The price $p$ is volatile. Let $R = p q$. Then \[ \frac{dR}{dq} = p \]", "p does not depend on q"),
        (r"The slope $a$ is piecewise constant. Then \[ \int_0^1 a x \, dx = a/2 \]", "a does not depend on x"),
        ("Workers earn different wages $w$. " + TOTAL, "w does not depend on i"),
        (r"Nature picks $\theta$ by tossing a coin. " + SCALED, "theta is a constant"),
        (r"Let $\theta$ be a constant for each firm. " + SCALED, "theta is a constant"),
        (BALL + r"Then \[ \frac{d}{dr}(r V) = V \]", "V does not depend on r"),
        ("The price $p$ is given below. " + REVENUE, "p does not depend on q"),
        ("The price $p$ is given implicitly. " + REVENUE, "p does not depend on q"),
        ("If $p$ does not depend on $q$, all is simple. " + REVENUE, "p does not depend on q"),
        ("Raising $q$ lowers $p$. " + DOUBLED, "p does not depend on q"),
        (r"\begin{lemma} If $p$ falls with $q$, trade stops. \end{lemma} " + REVENUE, "p does not depend on q"),
        (r"Let $\mu$ be the skill of a worker picked from the crowd. " + NORMAL, "mu is a constant"),
        (
            r"The mean $\mu$ is uncertain. Let $X \sim N(\mu, 1)$. Then \[ 2 \operatorname{Var}(X) = 2 \]",
            "mu is a constant",
        ),
        (DATED, "r_t is known at t"),
    ],
)
def test_a_presumption_is_among_the_needs(needs, text, need):
    assert need in needs(text)


@pytest.mark.parametrize(
    "text",
    [
        REVENUE,
        "Let $p$ be the price and $q$ the quantity. " + REVENUE,
        "Let $p$ be a positive constant. Markets are thin. " + REVENUE,
        "A small firm takes the price $p$ as given. " + REVENUE,
        "The price $p$ does not depend on $q$. " + REVENUE,
        "Let $w$ be the wage. Markets are thin. " + TOTAL,
        r"\begin{lemma} The price $p$ falls with $q$. \end{lemma} Now let $p$ be a constant. " + REVENUE,
        "Let $p$ be the price. Markets are thin. " + DOUBLED,
        r"The price $p$ falls with $q$. Let $R(q) := p q$. Then \[ R(q) + R(q) = 2 p q \]",
        NORMAL,
        r"If $p$ does not depend on $q$, then \[ \frac{d}{dq}(p q) = p \]",
    ],
)
def test_a_name_of_which_nothing_else_is_said_is_a_constant(verdicts, text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    "text", ["Raising $q$ lowers $p$.\n" + REVENUE, "Let $X \\sim N(0, 1)$.\n" + SCALED, "Wages $w$ differ.\n" + TOTAL]
)
def test_the_directive_that_is_offered_accepts_a_presumption(report_on, text):
    report = report_on(text)
    (offered,) = directives(report.results[-1:], report.document.reading)
    assert offered.text.startswith("constant ")
    assert any(line.startswith(offered.text) for line in starting_model(report, report.document.reading))
    assert report_on(f"% symvet: {offered.text}\n{text}").results[-1].verdict == "proved"


def test_the_directive_leaves_a_name_random_where_a_section_says_that_it_is(verdicts):
    text = "% symvet: constant m\n" + r"\section{A} Let $m$ be a random variable. Then \[ E[m^2] = E[m]^2 \]"
    assert verdicts(text)[-1] not in ("proved", "conditional")


def test_what_is_known_at_a_date_can_be_assumed(report_on, needs):
    report = report_on(DATED)
    offered = directives(report.results, report.document.reading)[-1]
    assert "r_t is known at t" not in needs(f"% symvet: {offered.text}\n{DATED}")
    assert report_on(f"% symvet: {offered.text}\n{DATED}").results[-1].verdict == "conditional"


def test_a_name_with_an_index_can_be_called_constant(report_on):
    text = (
        "The $a_i$ are noisy.\n"
        + r"Then \[ \frac{d}{dx} \left( x a_1 + x \sum_{i=1}^n a_i \right) = a_1 + \sum_{i=1}^n a_i \]"
    )
    report = report_on(text)
    offered = "".join(f"% symvet: {own.text}\n" for own in directives(report.results, report.document.reading))
    assert (report.results[-1].verdict, report_on(offered + text).results[-1].verdict) == ("conditional", "proved")


def test_a_claim_is_not_at_fault_for_a_presumption(verdicts):
    assert verdicts("% symvet: claim all\nRaising $q$ lowers $p$.\n" + REVENUE) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"The cost $c$ is proportional to output. Hence \[ \frac{d}{dq}(a q^2 + c q) = 2 a q + 2 c \]",
        r"Let $c$ be the unit cost. Costs scale up. Hence \[ \frac{d}{dq}(a q^2 + c q) = 2 a q + 2 c \]",
        r"Demand $q$ has elasticity two. Hence \[ \frac{d}{dp}(p q + b p^2) = 2 b p - q \]",
        r"The force $F$ grows evenly from nothing. Hence \[ \int_0^L (F + a x) dx = \frac{F L}{2} + \frac{a L^2}{2} \]",
        r"Let $P$ be an $m \times n$ matrix. It is square and symmetric. Hence \[ (P x)^T (P x) = x^T P P x \]",
        "Take a symmetric channel with uniform input and joint density $p(x,y)$. " + TURNED,
        "The joint density is $p(x,y)$, and the law of $X$ is that of $Y$. " + TURNED,
        BALL + r"Hence \[ \frac{d}{dr}(r V + a r^2) = 4 V + 2 a r \]",
        BALL + r"Let $W = r V$. Hence \[ \frac{dW}{dr} = 4 V \]",
        r"A ball has volume $V$ and radius $r$. Hence \[ \frac{d}{dr}(r V) = 4 V \]",
        r"Let $A$ be the area and $s$ the width. Hence \[ \frac{d}{ds}(A + s^2 + b s) = 4 s + b \]",
        r"Let $A$ be the area and $r$ the radius. Hence \[ \frac{d}{dr}(A/r + b r) = A/r^2 + b \]",
        r"Let $F$ be the force and $r$ the distance. Hence \[ \frac{d}{dr}(r F) = -F \]",
        r"The errors are as often up as down. Then \[ E[(X + U)^2] = E[X^2] + E[X U] + E[U^2] \]",
    ],
)
def test_a_line_that_unread_words_may_explain_is_not_accused(verdicts, text):
    assert verdicts(text)[-1] in OPEN


@pytest.mark.parametrize(
    "text",
    [
        r"Let $c$ be the unit cost. Markets are thin. Hence \[ \frac{d}{dq}(a q^2 + c q) = 2 a q + 2 c \]",
        r"Let $c$ be the cost borne by sellers. Hence \[ \frac{d}{dq}(a q^2 - c q) = 2 a q + c \]",
        r"The cost $c$ is volatile. Hence \[ \frac{d}{dq}(a q - b q^2 - c q) = a - b q - c \]",
        r"Let $X$ be an $n \times k$ matrix. The residual is orthogonal to its columns. Hence"
        r" \[ X^T (y - X b) = X^T y - X b \]",
        "Let $p(x,y)$ be a joint density. " + TURNED,
        r"Let $p$ be the price, $c$ the cost and $q$ the output. Hence \[ \frac{d}{dq}(p q - c q) = p + c \]",
        BALL + r"Hence \[ \frac{d}{dr}(r V + a r^2) = V + 3 a r \]",
        "% symvet: constant V\n" + BALL + r"Hence \[ \frac{d}{dr}(r V) = 4 V \]",
        r"For random variables $X$ and $U$, we get \[ E[(X + U)^2] = E[X^2] + E[X U] + E[U^2] \]",
        r"Let $X$ be the $n \times k$ design matrix and $b = (X'X)^{-1} X'y$. Then"
        r" \[ (y - Xb)'(y - Xb) = y'y - 2 b'Xy + b'X'Xb \]",
    ],
)
def test_a_slip_that_they_cannot_explain_is(verdicts, text):
    assert verdicts(text)[-1] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "Let $A$ be a singular matrix. " + INVERSE,
        "Let $A$ be a square matrix. It has no inverse. " + INVERSE,
        "The matrix $A$ does not have full rank. " + INVERSE,
        "Let $A$ be a square matrix, two of whose rows coincide. " + INVERSE,
        r"Let $A$ be an $n \times n$ matrix of rank $n - 1$. " + INVERSE,
        r"Let $A$ be a square matrix with $\det A = 0$. " + INVERSE,
        r"Let $A$ be an $n \times n$ matrix with $\operatorname{rank}(A) < n$. " + INVERSE,
        r"Let $A$ be a nilpotent matrix. Then \[ \frac{\det(A B)}{\det(A)} = \det(B) \]",
        r"Let $X$ be a matrix. The regressors are collinear. Then \[ (X^T X)^{-1} X^T X = I \]",
        r"Let $X$ be an $n \times k$ matrix with $k > n$. Then \[ (X^T X)^{-1} X^T X = I \]",
        r"Let $X$ be a positive random variable. Then \[ E[2 Y \mid X < 0] = 2 E[Y \mid X < 0] \]",
        r"Let $D$ be a binary random variable. Then \[ E[D Y \mid D = 2] = 2 E[Y \mid D = 2] \]",
        r"Let $X \sim U(0, 1)$. Then \[ E[2 X \mid X > 3] = 2 E[X \mid X > 3] \]",
        r"For a random variable $X$, we get \[ E[X \mid X = 1, X = 2] = 1 \]",
        r"Let $D$ be a random variable with $P(D = 1) = 0$. Then \[ E[D Y \mid D = 1] = E[Y \mid D = 1] \]",
        "Let $X$ be a random variable with $P(X > 0) = 1$. " + BELOW,
        "Let $X$ be a random variable with $P(X < 1) = 0$. " + BELOW,
        "The random variable $X$ is never negative. " + BELOW,
        r"Let $D$ be a random variable with $P(D = 1) = 1$. Then \[ E[2 Y \mid D = 0] = 2 E[Y \mid D = 0] \]",
        r"Let $A$ be a square matrix and $v \neq 0$ a vector with $A v = 0$. " + INVERSE,
        r"Let $A$ be a matrix and $v$ an eigenvector, $A v = c v$. Then \[ (A - c I)^{-1} (A - c I) = I \]",
        r"Let $A$ be a square matrix and $v$ a nonzero vector with $v^T A = 0$. " + INVERSE,
        "Suppose that $a$ vanishes. Then " + CANCELLED,
        "Let $a$ be the slope. It is zero. Then " + CANCELLED,
        r"The event $D = 1$ never occurs. Then \[ E[2 Y \mid D = 1] = 2 E[Y \mid D = 1] \]",
    ],
)
def test_no_step_is_conditional_on_what_the_paper_denies(verdicts, text):
    assert verdicts(text)[-1] == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        "The matrix $A$ is not singular. " + INVERSE,
        "Let $X$ be a random variable with $P(X < 1) = 1$. " + BELOW,
        r"Let $X$ be a random variable with $P(X > 0 \mid Z = 2) = 1$. " + BELOW,
        "Let $A$ be a square matrix and $v$ a vector with $A v = 0$. " + INVERSE,
        r"Let $X$ be a matrix with $X v = 0$ for a nonzero vector $v$. Then \[ (X X^T)^{-1} X X^T = I \]",
        "If $a$ vanishes, we are done. So " + CANCELLED,
        "Suppose that $a$ vanishes. We are done. Otherwise " + CANCELLED,
        "Either $a$ or $b$ is zero. Then " + CANCELLED,
        "The slope $a$ never vanishes. Then " + CANCELLED,
        r"Let $A$ be a singular matrix. Then \[ (A + \lambda I)^{-1} (A + \lambda I) = I \]",
        r"Let $A$ be a singular matrix. Now let $A$ be an invertible matrix. " + INVERSE,
        r"Let $X$ be an $n \times k$ matrix of rank $k$. Then \[ (X^T X)^{-1} X^T X = I \]",
        r"Here $D = 0$ means that a unit is not treated. Then \[ E[2 Y \mid D = 0] = 2 E[Y \mid D = 0] \]",
        r"Let $A$ be an $m \times n$ matrix with $m = n$. " + INVERSE,
    ],
)
def test_a_condition_that_can_hold_stands(verdicts, text):
    assert verdicts(text)[-1] == "conditional"


@pytest.mark.parametrize(
    "words", ["If it is square, then", "With as many equations as unknowns, we get", "It is just-identified. Hence"]
)
def test_sizes_may_be_equated_in_words(report_on, words):
    (result,) = report_on(rf"Let $A$ be an $m \times n$ matrix. {words} \[ \det(A^T) = \det(A) \]").results
    assert (result.verdict, result.reason) == ("undecided", "it holds if n = m, which no formula says")


def test_sizes_that_nothing_equates_do_not_fit(verdicts):
    assert verdicts(r"Let $A$ be an $m \times n$ matrix. Then \[ \det(A^T) = \det(A) \]") == ["unread"]

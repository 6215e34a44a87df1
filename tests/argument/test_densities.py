"""Densities, entropies and probabilities of relations in manuscripts."""

import pytest

HOLDS = {"proved", "conditional"}
OPEN = {"given", "gap", "undecided"}
ENTROPY = r"The entropy of a mass function is \[ H(X) = -\sum_x p(x) \log_2 p(x) \] "
MONOTONE = (
    r"Let $g(x)$ be a strictly %s function, and $X$ a random variable. Then \[ \Pr(g(X) \le y) = \Pr(X %s g^{-1}(y)) \]"
)


@pytest.mark.parametrize(
    "text",
    [
        r"Thus \[ p(a \mid b, m) = \frac{p(b \mid m, a) \, p(a \mid m)}{p(b \mid m)} \]",
        r"Thus \[ p(y \mid m) = \int_\Theta p(y \mid \theta, m) \, p(\theta \mid m) \, d\theta \]",
        r"Thus \[ p(\theta \mid y) \propto p(y \mid \theta) \, p(\theta) \]",
        r"For mass functions, \[ \sum_{x, y} p(x, y) = 1 \]",
        r"For densities, \[ \int_{-\infty}^{\infty} f_{X,Y}(s, t) \, dt = f_X(s) \]",
        r"For random variables, \[ \sum_y P(X = x \mid Y = y) \, P(Y = y) = P(X = x) \]",
        r"Let $X$ and $Y$ be independent random variables with densities. Then \[ p(x \mid y) = p(x) \]",
        r"Suppose that the densities obey $p(x, y) = p(x) \, q(y)$. "
        r"Then \[ \int y \, p(x, y) \, dy = p(x) \int y \, q(y) \, dy \]",
        r"The expectation under the posterior is \[ \mathbb{E}_{q(z)}[\log p(x, z) - \log q(z)] "
        r"= \log p(x) - \mathrm{KL}(q(z) \| p(z \mid x)) \]",
        ENTROPY + r"Hence \[ H(X, Y) - H(Y) = -\sum_x \sum_y p(x, y) \log_2 p(x \mid y) \]",
        ENTROPY + r"Hence the mutual information is \[ I(X; Y) = H(Y) - H(Y \mid X) \]",
        ENTROPY + r"Hence \[ H(Y \mid X) = \sum_x p(x) \, H(Y \mid X = x) \]",
        r"Thus \[ \log \mathcal{N}(x; \mu, \sigma^2) "
        r"= -\log \sigma - \frac12 \log(2\pi) - \frac{(x - \mu)^2}{2 \sigma^2} \]",
        r"Thus \[ 3 \int \mathrm{Gam}(t; a, b) \, dt = 3 \]",
        r"We write \[ \mathrm{Gam}(t; a, b) = \frac{t^{a - 1} e^{-t/b}}{b^a \Gamma(a)} \] for the gamma density. "
        r"Hence \[ s \, \mathrm{Gam}(u; 1, s) = e^{-u/s} \]",
        r"The distribution function obeys \[ \Pr(X > 2 t) = 1 - F_X(2 t) \]",
        r"The distribution function is $F_X(x) = 1 - e^{-x}$. Hence \[ 2 \Pr(X > t) = 2 e^{-t} \]",
        r"Let $X$ be a continuous random variable. Then \[ \Pr(X < t) = 1 - \Pr(X > t) \]",
        r"The distribution function obeys \[ \frac{d}{dy} F_X(2 y) = 2 F_X'(2 y) \]",
        r"Thus \[ \Pr(\sum_{i=1}^n X_i > n t) = 1 - \Pr(\sum_{i=1}^n X_i \le t n) \]",
        MONOTONE % ("increasing", r"\le"),
        MONOTONE % ("decreasing", r"\ge"),
    ],
)
def test_it_holds(verdicts, text):
    assert verdicts(text)[-1] in HOLDS


@pytest.mark.parametrize(
    "text",
    [
        r"For mass functions, \[ \sum_x p(x) \log p(x) = \sum_y p(y) \log p(y) \]",
        r"For mass functions, \[ \sum_{x \in A} p(x) = 1 \]",
        r"For densities, \[ \int_0^1 p(x) \, dx = 1 \]",
        r"For densities, \[ \int_{\mathcal{Y}} p(x) \, dx = 1 \]",
        r"For densities, \[ \int p(x \mid \theta) \, d\theta = 1 \]",
        r"For densities, \[ \sum_x p(x) \log p(x) = \int p(x) \log p(x) \, dx \]",
        r"Types have a density, and the price is $p(x)$. Hence \[ \int p(x) \, dx = 1 \]",
        r"The transition density is symmetric, so \[ p(x, y) = p(y, x) \]",
        r"For the density, \[ p(x \mid x') \, p(x') = p(x' \mid x) \, p(x) \]",
        r"For an unnormalised density, \[ \int p(x) \, dx = 1 \]",
        r"Let $X$ and $Y$ be independent random variables. For densities, \[ q(x \mid y) = q(x) \]",
        r"Let $X$ and $Y$ be independent random variables. For densities, \[ p(x \mid y, z) = p(x \mid z) \]",
        r"Thus \[ s \, \mathrm{Gam}(u; 1, s) = e^{-u/s} \]",
        r"Thus \[ \mathrm{Gam}(u; 1, s) / s = e^{-u s} \]",
        r"Thus \[ \sqrt{2 \pi s} \, \mathcal{N}(0; 0, s) = 1 \]",
        r"Thus \[ \sum_x \mathcal{N}(x; 0, 1) = 1 \]",
        r"The Hamiltonian obeys \[ H(X, Y) - H(X) = H(Y \mid X) \]",
        r"The entropy is \[ H(X) = -\log \sum_x p(x)^2 \] Hence \[ H(X, Y) - H(X) = H(Y \mid X) \]",
        ENTROPY + r"Hence \[ 2 H(Y) = -2 \sum_y p(y) \ln p(y) \]",
        r"For a random variable, \[ \Pr(X < t) = 1 - \Pr(X > t) \]",
        r"If $X = 0$, then \[ \Pr(X \le 1) = \Pr(2 X \le 1) \]",
        r"For a random vector $X$, \[ \Pr(X \le t) = 1 - \Pr(X > t) \]",
        MONOTONE % ("decreasing", r"\le"),
        MONOTONE % ("positive", r"\le"),
        r"For a standard normal $Z$, we get \[ \Pr(Z > c - d / s) = \Pr(Z < d / s - c) \]",
        r"For mass functions, \[ \sum_{a \in A} p(a) = 1 \]",
        r"Types have a distribution function. The marginal product obeys \[ 2 F_K(k) \le 2 \]",
        r"\section{A} Let $X$ be a continuous random variable. \section{B} Then \[ \Pr(X < t) = 1 - \Pr(X > t) \]",
        r"Let $g(x)$ be a strictly increasing function. " + MONOTONE % ("positive", r"\le"),
    ],
)
def test_it_is_neither_proved_nor_accused(verdicts, text):
    assert verdicts(text)[-1] in OPEN


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (r"Thus \[ \log p(a \mid b) = \log p(a, b) + \log p(b) \]", "-"),
        (r"Thus \[ p(a, b) / p(b) = \frac{p(a \mid b) \, p(a)}{p(b)} \]", "p(b|a)"),
        (r"Thus \[ \sum_x \sum_y p(x, y) \log p(y) = \sum_x p(y) \log p(y) \] for mass functions.", r"\sum_{y}"),
        (r"Thus \[ p(y) = \int p(z) \, dz = \int p(y \mid z) \, p(z) \, dz \]", "p(y|z)"),
    ],
)
def test_a_slip_is_refuted_by_a_table_and_mended(report_on, text, mended):
    result = report_on(text).results[0]
    assert result.verdict == "refuted"
    assert "not read" not in result.evidence
    assert mended in result.repairs[0].changes[0].now

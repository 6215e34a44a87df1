"""The customs of authors, in words and in notation, that give a formula another meaning than its plainest one."""

import pytest

from symvet.argument import referee


@pytest.fixture
def verdict(read):
    """The verdict on the last step of a text."""
    return lambda text: referee(read(text), jobs=1).results[-1].verdict.value


def lemma(text):
    return rf"\begin{{lemma}} {text} \end{{lemma}}"


SWAPPED = r"\[ S M = M S \]"
UNWARRANTED = [
    rf"Both $S$ and $M$ are $m$ by $m$. {SWAPPED}",
    rf"Let $S$ and $M$ be of order $3 \times 3$. {SWAPPED}",
    rf"Let $S$ and $M$ be symmetric. {SWAPPED}",
    rf"Take two linear transformations $S$ and $M$. {SWAPPED}",
    rf"Let $S, M \in \{{0, 1\}}^{{m \times m}}$. {SWAPPED}",
    r"\[ (I - S) M = M (I - S) \]",
    r"\[ S^{-1} M S = M \]",
    r"\[ 𝐒 𝐌 = 𝐌 𝐒 \]",
    r"Denote by $s$ and $t$ two matrices. \[ s t = t s \]",
    r"Let $s$ and $t$ be matrices. " + lemma("$s t = t s$."),
    r"Capital letters are matrices. " + lemma("$S M = M S$."),
    r"For matrices $s$ and $t$ we have $q = s + t$ and $r = s - t$. \[ q r = r q \]",
    r"Let $w \in \mathbb{C}$. We have $v = 2 w$. \[ v^2 \ge 0 \]",
    r"Let $z = s + i t$. \[ z^2 \ge 0 \]",
    r"Let $V$ denote variance. \[ V(S + T) = V S + V T \]",
    r"\[ \tilde{E}_t r s = r \tilde{E}_t s \]",
    r"With $q = 2 k$, \[ k(t + 1) - k(t - 1) = 2 k \]",
    r"Assume $c'' > 0$ and $r = s - c$. \[ c(s + 1) - c(s - 1) = 2 c \]",
    r"Descent gives $v^{k+1} = v^k - s h^k$. \[ v^{k+2} = v \cdot v^{k+1} \]",
    r"Let $c^j$ be the consumption of household $j = 1, \ldots, m$. \[ c^{2j} \ge 0 \]",
    r"Let $P(s)$ be the density of the signal. \[ P(s) \le 1 \]",
    r"Buyers pay \[ P(s) = 9 - s^2 \] \[ P(t) \le 1 \]",
    r"Her credence $P$ and the chance $\Pr$ may differ. \[ P(H) - \Pr(H) = 0 \]",
    r"Logarithms are to base two. \[ \log e^s = s \]",
    r"\[ \sum_{t=1}^K s_t > 0 \] Let $K$ be the saving rate. \[ K^2 \ge K \]",
    lemma(r"Let $m$ be the number of visits per person. Then $m^2 \ge m$."),
    r"\[ \sum_{j=1}^m z_{\mathrm{jt}} = m z_{\mathrm{jt}} \]",
    r"\[ \sum_{j=1}^m P(\text{juror j errs}) = m P(\text{juror j errs}) \]",
    r"\[ \int \beta_2 q(\beta) \, d\beta = \beta_2 \int q(\beta) \, d\beta \]",
    r"\[ \int_0^2 \dot{v} s \, ds = \dot{v} \int_0^2 s \, ds \]",
    r"Now $r$ varies with $s$. \[ \int_0^2 r s \, ds = r \int_0^2 s \, ds \]",
    r"\[ N(0, 2) - N(0, 2) = 0 \]",
    r"We no longer assume $s = 0$. \[ s t = 0 \]",
    r"We relax the assumption that $s = 0$. \[ s t = 0 \]",
    r"Suppose $S = T$ in distribution. \[ S - T = 0 \]",
    r"Let $Z = 1$ indicate exposure. \[ Z t = t \]",
    r"Let $h(s) = s$ if $s > 0$, and zero otherwise. \[ h(-2) = -2 \]",
    r"The cost function $c$ is convex. \begin{proof} We have $s = t - c$. \[ c(1 + t) + c(1 - t) = 2 c \] \end{proof}",
    r"\[ \Pi_{j=1}^m 3 s_j = 3 \Pi_{j=1}^m s_j \]",
    r"\[ \Sigma_j s_j t_j = s_j \Sigma_j t_j \]",
    r"\[ \mathbb{G}_m g h = g \mathbb{G}_m h \]",
    r"With $E + R = 1$, \[ E[S + T] = E \cdot (S + T) \]",
    r"\[ \sum_{t=1}^T s_t = 1 \] \[ v^T w = w v^T \]",
    r"Let $c$ be convex and $r = s - c$. \[ c(s + t) + c(s - t) = c(2s) \]",
    r"With $s + d = 1$, supply is $v^s$ and demand $v^d$. \[ v^s v^d = v^{s + d} \]",
    r"Superscripts name the firms. \[ v^2 \ge 0 \]",
    r"\[ v^{k+1} \leftarrow v^k - s \] \[ v^{k+2} = v \cdot v^{k+1} \]",
    r"Since $\int P(s) \, ds = 1$, \[ P(s) \le 1 \]",
    r"Let $s \in [0, 1]$. \[ P(s) \le 1 \]",
    r"Let $Z \in \{-1, 1\}$ be a binary label. \[ P(Z = 0) + P(Z = 1) = 1 \]",
    r"\section{A} Let $Z$ be binary. \section{B} Now $Z$ is Poisson. \[ P(Z = 0) + P(Z = 1) = 1 \]",
    r"Effort costs $k(e)$. \[ e^{s} \ge 1 + s \]",
    r"\[ \Im w + w^2 \ge \Im w \]",
    r"Let $h$ be complex-valued. \[ h(s)^2 \ge 0 \]",
    r"With $r = -v''/v'$, \[ v'(s + t) + v'(s - t) = v'(2s) \]",
    r"The worker solves $\max_e w$. \[ e^{s} \ge 1 + s \]",
    rf"Let $S = (s_{{ij}})$ and $M = [m_{{ij}}]$. {SWAPPED}",
    r"\todo{Assume $s > 0$?} \[ |s| = s \]",
    r"\[ s^2 \ge 0 \quad \text{is false} \]",
]


@pytest.mark.parametrize("text", UNWARRANTED)
def test_a_line_is_not_verified_against_its_custom(verdict, text):
    assert verdict(text) not in ("proved", "conditional")


INNOCENT = [
    r"\[ \log 16 = 4 \]",
    r"\[ \log 2 \approx 0.30 \]",
    r"\[ \cos 60 = 0.5 \]",
    r"\[ \frac{3}{12} \times 100 = 25\% \]",
    r"\[ 1/700 = 1.4 \times 10^{-3} \]",
    r"\[ 4000 \times 500 = 2 \quad \text{million} \]",
    r"\[ 9/3000 = 3 \quad \text{per thousand} \]",
    r"Modulo seven, \[ 5 + 4 = 2 \]",
    r"\[ 2 + 2 = 4 \qquad -1 + 6 = 5 \]",
    r"\deleted{\[ 2 + 2 = 5 \]} \[ 2 + 2 = 4 \]",
    lemma("$(2 + i)(2 - i) = 5$."),
    lemma(r"If $G$ entails $F$, then $P(F \mid G) = 1$."),
    lemma(r"In general $(s + t)^3 \ne s^3 + t^3$."),
    lemma(r"We have $\cos s \le K$ for a constant $K$."),
    "The constant $K$ may change from line to line. " + lemma(r"For all $s > 0$, $K s + K s \le K s$."),
    "Let $s$ be the specificity. " + lemma(r"$s^3 \le s^2$."),
    "All costs are positive. " + lemma("$s + t > s$."),
]


@pytest.mark.parametrize("text", INNOCENT)
def test_a_line_that_is_right_by_its_custom_is_not_accused(read, text):
    verdicts = {result.verdict.value for result in referee(read(text), jobs=1).results}
    assert verdicts and verdicts.isdisjoint(("refuted", "vacuous"))


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \ln 16 = 4 \]",
        "There are $m$ firms. " + lemma(r"If $0 < m < 1$, then $m^3 > m$."),
        r"\[ \log 16 = 3 \log 2 \]",
        r"\[ \frac{3}{12} \times 100 = 35\% \]",
        r"\[ 1/700 = 1.9 \times 10^{-3} \]",
        "Let $s$ be the specificity. " + lemma(r"For all $s$, $s^3 \le s^2$."),
    ],
)
def test_a_custom_does_not_excuse_a_slip(verdict, text):
    assert verdict(text) == "refuted"


INDEPENDENT = r"then $P(F \cap G) = P(F) P(G)$."


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \Sigma_{j=1}^m 3 s_j = 3 \sum_{j=1}^m s_j \]",
        r"\[ \sum_{t=1}^T s_t = 1 \] \[ \delta^T \delta = \delta^{T + 1} \]",
        r"\[ s + \mkern-2mu s = 2 \mkern3mu s \]",
        r"\[ \resizebox{\linewidth}{!}{$s + s = 2 s$} \]",
        r"\[ \colorbox{yellow}{$s$} + \mathcolor{red}{s} = 2 s \]",
        lemma(r"For every real $s$ greater than two, $s^2 > 2s$."),
        lemma(r"With $s$ negative, $s^5 < 0$."),
        r"\[ s + s \overset{*}{=} 2 s \]",
        lemma(r"Let $q$ be a proportion. Then $q^4 \le q$."),
        r"\[ s^0 t^{2-1} = t \]",
        r"\[ q^1 (1 - q)^0 = q \]",
        r"\[ 1/8 = 12.5\text{\%} \]",
        r"Let $i$ be the nominal rate. \[ (1 - i)^2 = 1 - 2i + i^2 \]",
        r"Let $Z$ take the values 0 and 1. \[ P(Z = 0) = 1 - P(Z = 1) \]",
        r"Let $G$ be a matrix. \section{Rates} We have $K = s / t + 1$. \[ K^2 - 1 = (K - 1)(K + 1) \]",
        r"Logarithms are to base two. For $s > 0$, \[ \log s^2 - \log s = \log s \]",
        lemma(r"The rate $r(z)$ is known.") + r"\begin{proof} \[ r (1 - s) + r s = r \] \end{proof}",
        lemma(r"Let $q$ be in $(0, 1)$. Then $q^3 < q$."),
        lemma(r"Let $q$ stand for a probability. Then $q^3 \le q$."),
        lemma(rf"If $F$ is independent of $G$, {INDEPENDENT}"),
        lemma(rf"If $F \bot\!\!\!\bot G$, {INDEPENDENT}"),
        r"\newcommand\free{\mathpalette\twice{\perp}}" + lemma(rf"If $F \free G$, {INDEPENDENT}"),
    ],
)
def test_a_custom_is_read(verdict, text):
    assert verdict(text) in ("proved", "conditional")

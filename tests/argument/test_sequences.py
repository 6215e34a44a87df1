"""Series, limits, recurrences and lines about one member, as a manuscript writes them."""

import pytest

SAVING = "Wealth evolves by \\[ w_{t+1} = g w_t + c \\] "
FITTED = "The forecasts are \\[ z_i = c + b v_i \\] "


@pytest.mark.parametrize(
    "text",
    [
        SAVING + r"Hence \[ w_{t+2} = g^2 w_t + (1 + g) c \]",
        r"We use \[ \sum_{t=0}^T w_t \] below. " + SAVING + r"Hence \[ w_{t+2} = g^2 w_t + (1 + g) c \]",
        SAVING + r"By induction, \[ w_t = g^t w_0 + c \frac{g^t - 1}{g - 1} \]",
        r"We have \[ w_t = g w_{t-1}, \quad t = 1, 2, \ldots \] Hence \[ w_3 = g^3 w_0 \]",
        r"\begin{lemma} Let $q > 0$ and $e_{k+1} \le q e_k$ for every $k$. Then \[ e_k \le q^k e_0 \] \end{lemma}",
        FITTED + r"Hence \[ \sum_{i=1}^n v_i z_i = c \sum_{i=1}^n v_i + b \sum_{i=1}^n v_i^2 \]",
        r"The shares are \[ s_i = \frac{v_i}{\sum_{i=1}^n v_i} \] Hence \[ \sum_{i=1}^n s_i = 1 \]",
        r"Expanding, \[ \sum (v_i - c) z_i = \sum v_i z_i - c \sum z_i \]",
        r"Hence \[ \sum_{i=1}^n \sum_{j \ne i} v_j = (n - 1) \sum_{i=1}^n v_i \]",
        r"Hence \[ \sum_{t=0}^\infty q^t v_t = v_0 + q \sum_{t=0}^\infty q^t v_{t+1} \]",
        r"Hence \[ c + c q + c q^2 + \cdots = \frac{c}{1 - q} \]",
        r"For a positive integer $n$, \[ 1 + 2 + 3 + \cdots + n = \frac{n (n + 1)}{2} \]",
        r"Hence \[ \lim_{h \to 0^+} \frac{\sqrt{4 + h} - 2}{h} = \frac{1}{4} \]",
        r"Let $q := c / n$. Then \[ \lim_{n \to \infty} (1 - q)^n = e^{-c} \]",
        r"Hence \[ \lim_{n \to \infty} v_n z_n = \lim_{n \to \infty} v_n \cdot \lim_{n \to \infty} z_n \]",
    ],
)
def test_it_holds(verdicts, text):
    assert verdicts(text)[-1] in ("proved", "conditional")


@pytest.mark.parametrize(
    "text",
    [
        SAVING + r"Hence \[ w_{t+2} = g^2 w_t + (1 - g) c \]",
        FITTED + r"Hence \[ \sum_{i=1}^n v_i z_i = c \sum_{i=1}^n v_i - b \sum_{i=1}^n v_i^2 \]",
        r"Hence \[ \sum_{t=1}^\infty c q^t = \frac{c q}{1 + q} \]",
        r"Hence \[ \lim_{n \to \infty} \frac{c + 3 n q}{d + n} = 2 q \]",
    ],
)
def test_a_slip_is_found(verdicts, text):
    assert verdicts(text)[-1] == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ w_{t+1} = 2 w_t \] Hence \[ w_{t+2} = 4 w_t \]",
        r"At some date $t$ it evolves by \[ w_{t+1} = 2 w_t \] Hence \[ w_{t+2} = 4 w_t \]",
        r"For all $t \le T$, \[ w_{t+1} = 2 w_t \] Hence \[ w_t = 2^t w_0 \]",
        r"It evolves by \[ w_{t+1} = 2 w_t \] until it is spent. Hence \[ w_t = 2^t w_0 \]",
        r"For all even $t$, \[ w_{t+1} = 2 w_t \] Hence \[ w_{t+2} = 4 w_t \]",
        r"For all sufficiently large $t$, \[ w_{t+1} = 2 w_t \] Hence \[ w_t = 2^t w_0 \]",
        r"Hence \[ \lim_{x \to \infty} \frac{1}{1 + e^{-k x}} = 1 \]",
        r"Hence \[ \lim_{x \to \infty} \frac{\lfloor x \rfloor}{x} = 0 \]",
        r"Hence \[ \lim_{x \to 0} x \cot x = 0 \]",
        r"Hence \[ \int_0^\infty 2 \cosh x \, dx = 2 \int_0^\infty \cosh x \, dx \]",
        r"For all $t \ge 2$, \[ w_{t+1} = 2 w_t \] Hence \[ w_3 = 8 w_0 \]",
        r"It evolves by \[ w_{t+1} = w_t + v_{i,t} \] Hence \[ w_{t+2} = w_t + 2 v_{i,t} \]",
        r"For some $i$, \[ z_i = c + b v_i \] Hence \[ \sum_{i=1}^n z_i = n c + b \sum_{i=1}^n v_i \]",
        r"We have \[ q = c / n \] with $0 < q < 1$. Hence \[ \lim_{n \to \infty} (1 - q)^n = 0 \]",
        r"Hence \[ \lim_{n \to \infty} \left( \bar{v} + \frac{c}{n} \right) = \mu \]",
        r"Hence \[ \lim_{x \to 0} \frac{|x|}{x} = 1 \]",
        r"Hence \[ e^x = 1 + x + \frac{x^2}{2} + \cdots \]",
        r"Hence \[ 1 + 2^1 + 2^2 + \cdots = -1 \]",
    ],
)
def test_it_is_neither_verified_nor_accused(verdicts, text):
    assert verdicts(text)[-1] in ("gap", "undecided", "given")


@pytest.mark.parametrize(
    ("constant", "rounded", "wrong"),
    [
        (r"\int_0^1 e^{-x^2} dx", "0.747", "0.647"),
        (r"\int_0^1 x^2 dx", "0.333", "0.433"),
        (r"\sum_{k=1}^{10} \frac{1}{k}", "2.93", "2.63"),
        (r"\lim_{n \to \infty} (1 + 1/n)^n", "2.718", "2.178"),
    ],
)
def test_a_constant_may_be_rounded(verdicts, constant, rounded, wrong):
    assert verdicts(rf"Hence \[ {constant} = {rounded} \]")[-1] in ("proved", "undecided")
    assert verdicts(rf"Hence \[ {constant} = {wrong} \]") == ["refuted"]


def test_conditions_name_what_the_rules_took_for_granted(report_on):
    def needs(line):
        return [str(need) for need in report_on(rf"Hence \[ {line} \]").results[-1].needs]

    shifted = needs(r"\int_{-\infty}^\infty (F(x + 1) - F(x)) dx = 0")
    assert "abs(integral(F(u) for u = -oo..oo)) < infty" in shifted
    moved = needs(r"\frac{d}{dt} \int_0^\infty e^{t x} f(x) dx = \int_0^\infty x e^{t x} f(x) dx")
    assert any(need.startswith("derivative(integral(") for need in moved)


@pytest.mark.parametrize("operator", [r"\sum_{k=1}^8 %s", r"\int_0^8 %s dx"])
def test_an_entropy_may_be_in_bits(verdicts, operator):
    entropy = operator % r"\frac{1}{8} \log 8"
    assert verdicts(rf"Hence \[ {entropy} = 3 \]") == ["unread"]
    assert verdicts(rf"Hence \[ {entropy} = 4 \]") == ["refuted"]


@pytest.mark.parametrize(
    ("text", "is_accused"),
    [
        (r"Let $w_{t+1} = g w_t + c$ for all $t$. Then \[ w_t = g^2 w_{t-2} + g c + c \]", False),
        (r"Let $w_{t+1} = g w_t + c$ for all $t$. Then \[ w_t = g^2 w_{t-2} + g c - c \]", True),
        (r"Let $w_{n+1} = w_n + 2$ and $w_0 = 1$. Then \[ w_n = 2 n + 1 \]", False),
        (r"We have \[ \sum_{k=m}^n (v_{k+1} - v_k) = v_{n+1} - v_m \]", False),
        (r"We have \[ \sum_{k=m}^n (v_{k+1} - v_k) = v_n - v_m \]", True),
        (r"Let $w_n = w_{n-1} + 2$ and $w_0 = 1$. Then \[ w_n = 2 n + 1 \]", False),
        (r"Let $w_{n+1} = 2 w_n$. Then \[ w_{n+2} = 4 w_n \]", False),
        (r"We have \[ \int_a^b x^2 dx \ge 0 \]", False),
        (r"We have \[ \int_a^b x^2 dx \le 1 \]", True),
        (r"We have \[ \int_{-\infty}^\infty e^{-x^2/(2 s^2)} dx = s \sqrt{2 \pi} \]", False),
        (r"For $m \ne n$, \[ \int_0^\pi \sin(m x) \sin(n x) dx = 0 \]", False),
    ],
)
def test_a_lemma_is_not_refuted_where_custom_excludes(verdicts, text, is_accused):
    assert (verdicts(rf"\begin{{lemma}} {text} \end{{lemma}}")[-1] == "refuted") == is_accused

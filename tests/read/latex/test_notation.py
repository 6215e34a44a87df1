"""Each notation is read as its author means it, or is unread with its cause."""

import pytest

from symvet.document.steps import document_steps

KNOWN = r"Take $a+b+c+p+q+x+y$. "

TERMS = {
    r"P[h] + \Pr(h) + \mathbb{P}(h) + \mathsf{P}\{h\} + \mathrm{pr}(h)": "P(h) + P(h) + P(h) + P(h) + P(h)",
    r"p(e|\neg h)": "P(e|~h)",
    r"10{,}000 + 1\,250": "10000 + 1250",
    r"P(e \mid h) P(e \vert h) P\left(e \,\middle|\, h\right)": "P(e|h)*P(e|h)*P(e|h)",
    r"P(\bar h) + P({\bar{h}}) + P(\overline{h}) + P(\lnot h) + P({\sim} h) + P(h^c)": " + ".join(["P(~h)"] * 6),
    r"P(\overline{c_1}) - P(\bar{c}_{1})": "P(~c_1) - P(~c_1)",
    r"P(Y=0 | X=1)": "P(~Y|X)",
    r"P(h \wedge e) P(h \cap e) P(h \& e) P(h \cdot e) P(h, e) P(he)": "*".join(["P(h,e)"] * 6),
    r"P(\overline{A \cup B}) + P((A \cap B)^c)": "P(~(A or B)) + P(~(A,B))",
    r"P(\text{rain} \mid \text{not } W \text{ and } V)": "P(rain|~W,V)",
    r"\sum_{s=0}^1 P(h^s)": "sum(P(h^s) for s = 0..1)",
    r"RMP + \mathrm{BF}_{i,0} + \text{BF}_{13} + BF^{'}_{B} + A_1^{\prime}": "RMP + BF_i0 + BF_13 + BF_B' + A_1'",
    r"2ab + a\,b + a \times b": "2*a*b + a*b + a*b",
    r"p(1-q) + h(1-h)": "p*(1 - q) + h*(1 - h)",
    r"ab^2": "a*b^2",
    r"x^* - x^{(1)} + x^{-1}": "x_star - x_1 + x^(-1)",
    r"\dfrac12 + \nicefrac{a}{b} + {a \over b} + a \bigg/ b": "1/2 + a/b + a/b + a/b",
    r"\left\{ a \right\} \Bigl[ b \Bigr]": "(a)*(b)",
    r"||a| - |b|| + |a||b| + \lvert c \rvert": "abs(abs(a) - abs(b)) + abs(a)*abs(b) + abs(c)",
    r"\operatorname{sgn} a + \ln b - \log \frac{a}{b}": "sign(a) + log(b) - log(a/b)",
    r"x \log x \log y": "x*log(x)*log(y)",
    r"\log_2 x + \log^2 x": "log(x)/log(2) + log(x)^2",
    r"\max\{a, b\} + \min(a, b, c)": "max(a, b) + min(a, b, c)",
    r"\sqrt{a} + \sqrt[3]{a} + e^{-x}": "sqrt(a) + root(a, 3) + exp(-x)",
    r"\sum_{i=1}^n z_i w_i + z_1": "sum(z[i]*w[i] for i = 1..n) + z[1]",
    r"\sum_{i=1}^n z_i / \sum_{i=1}^n w_i": "sum(z[i] for i = 1..n)/sum(w[i] for i = 1..n)",
    r"\sum_{1 \le i < j \le n} z_{ij}": "sum(z[i, j] for i, j = 1..n if i < j)",
    r"\sum_{i=1}^n \sum_{\substack{j=1 \\ j \ne i}}^n z_j": "sum(sum(z[j] for j = 1..n if j != i) for i = 1..n)",
    r"\prod_{i=1}^n z_i \prod_{j=1}^m w_j": "product(z[i] for i = 1..n)*product(w[j] for j = 1..m)",
    r"z_1 + z_2 + \cdots + z_n": "sum(z[iota] for iota = 1..n)",
    r"z_1 \cdots z_n": "product(z[iota] for iota = 1..n)",
    r"a \cdot -b + -c": "a*(-b) - c",
    r"\underbrace{a + b}_{\text{gain}} + \textcolor{red}{c} + 50\%": "a + b + c + 0.50",
    "α² − x₁ × P(h̄ ∧ ¬e) + ½": "alpha^2 - x_1*P(~h,~e) + 1/2",
}


@pytest.mark.parametrize(("written", "meant"), TERMS.items())
def test_terms(claims, written, meant):
    assert claims(KNOWN + rf"\[ {written} \leqslant 1 . \]") == [f"{meant} <= 1"]


UNREAD = {
    r"2\frac{1}{2}": "mixed number",
    r"1\,00": "sign is missing",
    r"{a + b}^2": "write brackets",
    r"(a + b]": "closed by",
    r"a + ": "missing",
    r"a \foo b": r"\foo is not notation",
    "(" * 5000 + "a" + ")" * 5000: "nested more than 60 deep",
}


@pytest.mark.parametrize(("written", "cause"), UNREAD.items(), ids=UNREAD.values())
def test_what_is_not_understood_is_unread(claims, written, cause):
    (found,) = claims(KNOWN + rf"\[ 0 < {written} \]")
    assert found.startswith("unread") and cause in found


@pytest.mark.parametrize(
    ("written", "readings"),
    [
        (r"a / b \times c", ["(a/b)*c", "a/(b*c)"]),
        (r"1/2x", ["1/(2*x)", "(1/2)*x"]),
        (r"\log x y", ["log(x*y)", "log(x)*y"]),
        (r"\log x / y", ["log(x)/y", "log(x/y)"]),
        (r"\log(x)^2", ["log(x)^2", "log((x)^2)"]),
        (r"\prod_{i=1}^n z_i \cdot c", ["product(z[i] for i = 1..n)*c", "product(z[i]*c for i = 1..n)"]),
        (r"a b / c", ["a*b/c"]),
        (r"\log x / \log y", ["log(x)/log(y)"]),
    ],
)
def test_both_readings_are_kept(read, written, readings):
    (step,) = document_steps(read(KNOWN + rf"\[ 0 < {written} \]"))
    line = step.block.lines[1]
    assert [str(term) for term in (line.content, *line.alternatives)] == readings


def test_an_unread_expression_has_its_place_and_spares_the_other_links(read):
    first, second, third = document_steps(
        read("\\begin{align}\n2a &= a + a \\\\\n &= a + \\foo \\\\\n &= 2a\n\\end{align}")
    )
    assert str(first.claim) == "2*a = a + a"
    assert third.claim.cause == f"the line before it, line 3, is unread: {second.claim.cause}"
    assert (second.claim.place.line, second.claim.place.column) == (3, 9)


def test_a_decimal_may_be_a_rounding_only_of_a_constant(claims):
    assert claims(r"\[ \frac13 = 0.33 \] \[ \frac14 = 0.25 \] \[ 2x = 0.33 \]") == [
        "1/3 ~= 0.33",
        "1/4 = 0.25",
        "2*x = 0.33",
    ]
    assert "not fixed" in claims(r"\[ 2x \approx 0.5 \]")[0]


def test_spellings_that_differ_stay_different_unknowns(claims):
    (found,) = claims(r"\[ x_{1} + x^{(1)} + \hat p + \mathrm{phat} > 0 \]")
    assert len(set(found.removesuffix(" > 0").split(" + "))) == 4

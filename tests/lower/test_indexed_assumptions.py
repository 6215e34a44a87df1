"""What follows for sums from assumptions at every index, and what does not."""

import random
from fractions import Fraction

import pytest

import symvet
from symvet import ForAll, Sum, family, indices, size
from symvet.argument import referee
from symvet.document.structure import Context
from symvet.evaluate import Evaluation, Truth, unknowns
from symvet.lower.step import lower
from symvet.read.latex import read_latex
from symvet.read.plain import read_step

W = "w[i] > 0 for i = 1..n"
ALIKE = "(a[i] - a[j])*(b[i] - b[j]) >= 0 for i, j = 1..n"
DOUBLE = "sum(w[i]*w[j]*(a[i] - a[j])*(b[i] - b[j]) for i, j = 1..n)"
GAINS = "product((1 + x[i] + y[i])/((1 + x[i])*(1 + y[i])) for i = 1..n)"
STEPS = "product((1 + b^(k + 1))/(1 + b^k) for k = 1..n)"
ROWS = "sum(p[i,j] for j = 1..n) = 1 for i = 1..n"


def total(term):
    return f"sum({term} for i = 1..n)"


TRUE = [
    (f"{DOUBLE} >= 0", W, ALIKE),
    (f"{DOUBLE} >= 0", "w[i] > 0 and " + ALIKE),
    (f"{total('w[i]')}*{total('w[i]*a[i]*b[i]')} >= {total('w[i]*a[i]')}*{total('w[i]*b[i]')}", W, ALIKE),
    (f"n*{total('a[i]*b[i]')} >= {total('a[i]')}*{total('b[i]')}", ALIKE),
    (f"{total('a[i]^2')}*{total('b[i]^2')} >= {total('b[i]*a[i]')}^2",),
    ("sum(x[i,j] for i, j = 1..n) <= n^2*c", "x[i,j] <= c for i, j = 1..n"),
    (f"{total('w[i]*a[i]')} <= c", W, "a[i] <= c for i = 1..n", f"{total('w[i]')} = 1"),
    (f"{total('w[i]*a[i]')}/{total('w[i]')} <= c", W, "a[i] <= c for i = 1..n", "n >= 1"),
    ("sum((a[j] - a[i])*w[i] for i, j = 1..n if i < j) >= 0", W, "i < j implies a[i] <= a[j] for i, j = 1..n"),
    (f"sum(sum(p[i,j]*q[i] for j = 1..n) for i = 1..n) = {total('q[i]')}", ROWS),
    ("c > 0", "0 < x[i] < c for i = 1..n", "n >= 1"),
    (f"{GAINS} <= 1", "x[i] > 0 and y[i] > 0 for i = 1..n"),
    (f"{STEPS} = (1 + b^(n + 1))/(1 + b)", "b > 0", "n >= 1"),
]
FALSE = [
    (f"{DOUBLE} > 0", W, ALIKE, "n >= 1"),
    (f"{DOUBLE} >= 0", ALIKE),
    (f"{DOUBLE} >= 0", W, ALIKE.replace("1..n", "2..n")),
    (f"{total('w[i]*a[i]')} <= c", W, "a[i] <= c for i = 1..n"),
    ("sum(x[i,j] for i, j = 1..n) < n^2*c", "x[i,j] < c for i, j = 1..n"),
    ("sum(sum(x[i,j] for j = 1..m) for i = 1..n) >= 0", "x[i,j] + x[j,i] >= 0 for i, j = 1..n + m"),
    ("sum(sum(x[i,j] for j = 1..i) for i = 1..n) = sum(sum(x[j,i] for j = 1..i) for i = 1..n)",),
    (f"sum(sum(p[j,i]*q[i] for i = 1..n) for j = 1..n) = {total('q[i]')}", ROWS),
    ("c > 0", "0 < x[i] < c for i = 1..n"),
    (f"{GAINS} < 1", "x[i] > 0 and y[i] > 0 for i = 1..n"),
    (f"{GAINS} <= 1", "x[i] > 0 and y[i] > -1 for i = 1..n"),
    (f"{STEPS} = (1 + b^n)/(1 + b)", "b > 0", "n >= 1"),
    ("c > 0", "(x[i] > 0 and x[i] < c for j = 1..m) for i = 1..n", "n >= 1"),
]


@pytest.mark.parametrize("step", TRUE)
def test_what_follows(step):
    result = symvet.prove(step[0], assume=step[1:], timeout=60)
    assert result.verdict == "proved"
    assert set(step[1:]) - {"n >= 1"} <= set(result.uses)


@pytest.mark.parametrize("step", FALSE)
def test_what_does_not(step):
    assert symvet.prove(step[0], assume=step[1:], timeout=60).verdict == "refuted"


def test_no_drawn_claim_is_proved_that_fails_at_a_point(holds):
    draw, proved = random.Random(11), 0
    factors = ["a[i]", "a[j]", "b[i]", "b[j]", "(a[i] - a[j])", "(b[i] - b[j])", "x[i,j]", "x[j,i]", "c"]
    for _ in range(40):
        core, other = ("*".join(draw.choices(factors, k=draw.randint(1, 2))) for _ in range(2))
        inner, assumed = (draw.choice(["1..n", "1..n", "1..i", "1..m"]) for _ in range(2))
        term = draw.choice([core, f"{core}*({other})^2", f"{core}*{other}", core.replace("[i]", "[j]")])
        step = read_step(
            f"sum(sum({term} for j = {inner}) for i = 1..n) {draw.choice(['>=', '>=', '>', '<='])} 0",
            f"({core} {draw.choice(['>=', '>'])} 0 for j = {assumed}) for i = 1..n",
        )
        if all(map(holds, lower(step.claim, step.context, holds=holds))):
            proved += 1
            for _ in range(60):
                sizes = {"n": draw.randint(0, 2), "m": draw.randint(0, 2)}
                values = {
                    unknown: Fraction(draw.randint(-1, 2)) for unknown in unknowns(step.claim, step.context, sizes)
                }
                point = Evaluation(Context(), sizes, values)
                if point.truth(step.context.assumptions[0].formula) is Truth.TRUE:
                    assert point.truth(step.claim) is Truth.TRUE, f"{step.claim} at {sizes}, {values}"
    assert proved >= 5


def test_in_python():
    (i, j), n, a, b = indices("i j"), size("n"), family("a"), family("b")
    term = (a[i] - a[j]) * (b[i] - b[j])
    assumed = ForAll(term <= 0, ((i, j), 1, n))
    assert symvet.prove(Sum(term, ((i, j), 1, n)) <= 0, assume=[assumed]).verdict == "proved"


@pytest.fixture
def last(tmp_path):
    def last(text):
        (tmp_path / "paper.tex").write_text(text)
        return referee(read_latex(tmp_path / "paper.tex"), timeout=60, jobs=1).results[-1].verdict

    return last


@pytest.mark.parametrize(
    "words",
    [
        r"Suppose that $u_i \ge 0$ and $x_{ij} \ge 0$ for all $i, j = 1, \ldots, K$.",
        r"Suppose that $u_i \ge 0$ and $x_{ij} \ge 0$ for $1 \le i, j \le K$.",
        r"Suppose that $u_i \ge 0$, $x_{ij} \ge 0$ for all $i$ and $j$.",
        r"Assume $u_i \ge 0$ and $x_{ij} \ge 0$ for $i = 1, \dots, K$ and $j = 1, \dots, K$.",
        r"Let $u_i, x_{ij} \ge 0$ ($i, j = 1, \dots, K$).",
        r"Suppose that $u_i$ and $x_{ij}$ are positive for $i, j = 1, \dots, K$.",
        r"Let $u_1, \ldots, u_K$ be positive. Suppose that \[ x_{ij} \ge 0 \quad \forall i, j. \]",
        r"Let $0 < u_1, \ldots, u_K < 1$. Suppose that \[ x_{ij} \ge 0 \quad \text{for } 1 \le i, j \le K. \]",
        "% symvet: assume u[i] >= 0 and x[i,j] >= 0 for i, j = 1..K\n",
    ],
)
def test_ranges_in_words(last, words):
    assert last(words + r" Then \[ \sum_{i=1}^K \sum_{j=1}^K u_i u_j x_{ij} \ge 0. \]") == "proved"


@pytest.mark.parametrize(
    ("verdict", "statement"),
    [
        ("undecided", r"Suppose $x_i \ge 0$ for all $i$. Then \[ x_1 + \sum_{i=2}^n x_i \ge 0. \]"),
        ("refuted", r"Suppose $x_i \ge 0$ for $2 \le i \le n$. Then \[ x_1 + \sum_{i=2}^n x_i \ge 0. \]"),
        ("proved", r"For $1 \le k \le n$, we have $k/n \le 1$."),
        ("proved", r"If $x_k > 0$ for $1 \le k \le n$, then $k/n \le 1$."),
        *(
            ("undecided", rf"Suppose $x_i \ge 0$ {words}. Then $\sum_{{i=1}}^n x_i \ge 0$.")
            for words in (
                r"for all $i$, $i \ne 1$",
                r"for $1 \le i \le n$ with $i$ even",
                r"for $i = 1, \dots, n$, $i \ne 1$",
                r"for $i = 1, \dots, n$ such that $y_i > 0$",
                r"for all $i = 1, \dots, n$ except one",
                r"($1 \le i \le n$)",
                r"for $i = 1, \dots, n$ that are prime",
                r"for $i = 1, \dots, n$ in the first group",
                r"for $i = 1, \dots, n$, save one",
                r"for $i = 1, \dots, n$, with one exception",
                r"for $i = 1, \dots, n$ where $y_i > 0$",
                r"for $i = 1, \dots, n$ does not hold",
                r"as long as $y_i > 0$ for all $i$",
            )
        ),
        ("proved", r"Let $x_i \ge 0$ for $i = 1, \dots, n$, where $n \ge 2$. Then $\sum_{i=1}^n x_i \ge 0$."),
        ("undecided", r"Suppose \[ x_i > 0 \quad \forall i \] with $i$ even. Then $\sum_{i=1}^n x_i \ge 0$."),
        ("undecided", r"Suppose that, whenever $y_i > 0$, $x_i > 0$ for all $i$. Then $\sum_{i=1}^n x_i \ge 0$."),
        ("undecided", r"Suppose that, whenever $y > 0$, $x > 0$. Then $2x > 0$."),
        ("proved", r"Let $x_i \ge 0$ for $i = 1, \dots, n$ be prices. Then $\sum_{i=1}^n x_i \ge 0$."),
        ("undecided", r"Suppose that if $y > 0$ then $x > 0$. Then $2x > 0$."),
        ("undecided", r"Suppose that $x > 0$ as long as $y > 0$. Then $2x > 0$."),
    ],
)
def test_a_range_in_doubt_decides_nothing(last, verdict, statement):
    assert last(rf"\begin{{theorem}} {statement} \end{{theorem}}") == verdict

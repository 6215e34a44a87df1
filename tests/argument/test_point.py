"""The point against a near miss meets every line that can bear on it, with moments that some distribution has."""

from fractions import Fraction

import pytest

from symvet import check_paper
from symvet.argument.evidence import VALUED
from symvet.argument.sketch import Sketch
from symvet.document.formulas import Relation
from symvet.document.structure import Context
from symvet.document.terms import Apply, Var, term

XY = "Let $X$ and $Y$ be random variables and $c$ a constant. "
AB = r"Let $A$ and $B$ be $n \times n$ matrices and $v \in \mathbb{R}^n$. "
IF_C_IS_0 = r" Hence \[ (a + c)^2 = a^2 - 2 a c + c^2 \]"
IF_ORTHOGONAL = r" Hence \[ E[(X + Y)^2] = E[X^2] - 2 E[X Y] + E[Y^2] \]"
IF_BINARY = r" Hence \[ E[X (X + Y)] = E[X^3] + E[X Y] \]"


def given(*lines):
    return "We have " + " ".join(rf"\[ {line} \]" for line in lines)


TRUE = {
    "a commutator has no trace": AB + given("A B - B A = c I") + IF_C_IS_0,
    "nor has a nilpotent": AB + given("A^2 = 0", r"c = \mathrm{tr}(A)") + IF_C_IS_0,
    "an eigenvalue is 0 or 1": AB
    + given("A^2 = A", "A v = c v", "v^T v = 1")
    + r"Hence \[ (1 - c)(a + c b) = a - c^2 a + c b - c^2 b \]",
    "a factor vanishes": AB + given("A^2 = 0", r"\det(A) \, z = c") + IF_C_IS_0,
    "a piece has a value": AB + given(r"\mathrm{tr}(A^T A) = f(x)", "f(x) = -c^2") + IF_C_IS_0,
    "Jensen": XY + given("E[X^2] = 0", "c = E[X]") + IF_C_IS_0,
    "Jensen with equality": XY + given("E[e^X] = 1", "E[X] = 0") + IF_ORTHOGONAL,
    "a variance is not negative": XY + given("a = E[X^2]", "b = E[X]") + r"Hence \[ |a - b^2| + c^2 = a - b^2 + c^2 \]",
    "Cauchy-Schwarz": XY + given("E[X^2] = 0") + IF_ORTHOGONAL,
    "under a subscript": XY + given("E_q[X^2] = 0") + IF_ORTHOGONAL.replace("E[", "E_q["),
    "through a piece": XY + given("E[X^2] = g(t) = 0") + IF_ORTHOGONAL,
    "a product vanishes": XY + given("X Y = 0") + IF_ORTHOGONAL,
    "a conditional mean": XY + given(r"E[Y \mid X] = 0") + IF_ORTHOGONAL,
    "a sign at each outcome": XY + given(r"X \ge 0", "E[X] = 0") + IF_ORTHOGONAL,
    "each member of a sample": r"Let $X_1, \ldots, X_n$ be random variables with $E[X_i] = c$ and $E[X_i^2] = 0$."
    + IF_C_IS_0,
    "0 or 1": XY + given("X (1 - X) = 0") + IF_BINARY,
    "an odd function of a normal": r"Let $X \sim N(0, 1)$ and $c$ a constant. We get"
    r"\[ E[(X + c)^2 \cos X] = E[X^2 \cos X] - 2 c E[X \cos X] + c^2 E[\cos X] \]",
    "the square of a piece": given("f(x)^2 + c^2 = 0") + IF_C_IS_0,
    "equal arguments": given("f(p) = c", "f(q) = 0", "p = q") + IF_C_IS_0,
    "a fourth line that is hard": XY
    + given("E[X] = c", "E[X^2] = 0", "e^u + u = c + 1", r"\sin z + z = a", "w e^w = a")
    + IF_C_IS_0,
    "a square is at most 0": r"Subtracting, we get \[ (x - y)^2 \le 0, \] and so \[ x = y. \]",
}
FALSE = {
    "an eigenvector": AB + given("A v = c v", "v^T v = 1") + IF_C_IS_0,
    "a rule in other matrices": AB + given("A B = c B A") + IF_C_IS_0,
    "a line that only names a moment": XY + given(r"m = E[X \mid Y] + c") + IF_C_IS_0,
    "a standard variable": XY + given("E[X] = 0", r"\mathrm{Var}(X) = 1") + IF_ORTHOGONAL,
    "a mean of a log": XY + given("X > 0", r"E[\log X] = c") + IF_ORTHOGONAL,
    "two normals": r"Let $X \sim N(\mu, \sigma^2)$ and $Y \sim N(\nu, \tau^2)$." + IF_ORTHOGONAL,
    "two variances": "Let $X$ and $Y$ be independent random variables. "
    + given(r"\mathrm{Var}(X) = 2", r"\mathrm{Var}(Y) = 3")
    + r"Hence \[ \mathrm{Var}(X - Y) = \mathrm{Var}(X) - \mathrm{Var}(Y) \]",
    "a sample": r"Let $X_1, \ldots, X_n$ be independent random variables "
    r"with $E[X_i] = m$ and $\mathrm{Var}(X_i) = s^2$."
    r" Then \[ \mathrm{Var}\left( \frac{1}{n} \sum_{i=1}^n X_i \right)"
    r" = \frac{1}{n} \sum_{i=1}^n \mathrm{Var}(X_i) \]",
    "a binary variable": r"Let $D \in \{0, 1\}$ and $Y$ be random variables. "
    + given(r"\mathrm{Cov}(Y, D) = e^c \, \mathrm{Cov}(Y^2, D) + \pi")
    + IF_C_IS_0,
    "a subscript": XY + given("E_q[X] = c") + IF_ORTHOGONAL.replace("E[", "E_q["),
    "false at every point": AB
    + given("A^2 = 0", r"c = \mathrm{tr}(A)")
    + r"Hence \[ (c + 1)^2 + a = c^2 + 2 c - 1 + a \]",
    "a square is at most 0": r"Subtracting, we get \[ (x - y)^2 \le 0. \]",
}


@pytest.mark.parametrize("text", TRUE.values(), ids=TRUE)
def test_a_line_that_earlier_ones_make_true_is_not_accused(verdicts, text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize("text", FALSE.values(), ids=FALSE)
def test_a_slip_beside_such_lines_is_accused(verdicts, text):
    assert verdicts(text)[-1] == "refuted"


def test_the_moments_of_a_point_have_a_positive_variance(report_on):
    text = "Let $X$ be a random variable with mean $m$ and variance $v$, and let $Y$ be a random variable."
    point = report_on(text + IF_ORTHOGONAL).results[-1].counterexample
    at = {str(point.terms[unknown]): Fraction(value) for unknown, value in point.values.items()}
    variance, covariance = at["E[Y^2]"] - at["E[Y]"] ** 2, at["E[X Y]"] - at["m"] * at["E[Y]"]
    assert at["v"] > 0
    assert covariance**2 < at["v"] * variance


def test_a_line_that_is_left_to_a_piece_is_owned_up_to(report_on):
    text = given(r"\prod_{i=1}^n f(x_i) = e^{c n} \sum_{i=1}^n g(x_i)^2 + \sin(c) \prod_{i=1}^n g(x_i)^2")
    result = report_on(text + given(r"\prod_{i=1}^n f(c \, x_i) = \prod_{i=1}^n g(x_i)") + IF_C_IS_0).results[-1]
    assert result.verdict == "refuted"
    assert result.evidence.endswith(VALUED)


@pytest.mark.parametrize("power, is_met", [(1, True), (3, False)])
def test_a_solution_that_only_comes_close_gives_no_point(power, is_met):
    u, c = Var("u"), Var("c")
    line = Relation(u + Apply("exp", (term(-9000),)) * (u**power if power > 1 else u), "=", Apply("log", (term(2),)))
    claim = Relation(u * c, "=", c)
    sketch = Sketch.of(Context()).adding(line, claim)
    assert sketch.holds(line)
    assert (sketch.counterexample(claim) is not None) == is_met


@pytest.mark.slow
def test_a_value_in_the_table_of_another_section_hides_no_slip(shared):
    report = check_paper(shared / "corpus" / "papers" / "enclosure" / "notebooks" / "appendix.md", timeout=10)
    assert [result.verdict for result in report.results if result.step.place.line == 458] == ["refuted"]


def test_a_value_from_another_section_that_can_be_met_is_met(verdicts):
    text = r"\section{One} Here $c = 0$. \section{Two} We have \[ \sin(a) + c < 1 \]" + IF_C_IS_0
    assert verdicts(text)[-1] == "conditional"

"""How displays are cut into chains, claims, reasons and conditions."""

import pytest

from symvet.document.steps import document_steps

KNOWN = r"\[ a + b + c + x + y \]"

DISPLAYS = {
    r"a &= b \\ &= c": ["a = b", "b = c"],
    r"a &= b \\ x &= y": ["a = b", "x = y"],
    r"a &= b & x &= y": ["a = b", "x = y"],
    r"a = b, \quad x = y \quad\text{and}\quad a < x": ["a = b", "x = y", "a < x"],
    r"a &= b \\ -x &= y": ["a = b", "-x = y"],
    r"a &= b \\[2pt] &\quad - x \nonumber \\ &\quad \times y": ["a = b - x*y"],
    r"a &= b + \\ &\quad + x = \\ &= y": ["a = b + x", "b + x = y"],
    r"a &= \left( b \right. && \text{(by 3)} \\ & \left. + x \right) \tag{2}": ["a = (b + x)"],
    r"a &= (b + x) \\ &\quad (b + y)": ["a = (b + x)*(b + y)"],
    r"a &= b & \mbox{by Lemma~\ref{x}} \\ &= c \qquad \text{since $x = y$}": ["a = b", "b = c"],
    r"a &= b && \text{Bayes} \\ &= c \qquad (3) \\ &= x \quad (\text{algebra})": ["a = b", "b = c", "c = x"],
    r"a &\overset{(3)}{=} b \\ \intertext{and so} &\stackrel{\text{Jensen}}{\geq} c \gt x": [
        "a = b",
        "b >= c",
        "c > x",
    ],
    r"a < b &\iff a - b < 0 \\ &\Rightarrow a \le b": ["a < b iff a - b < 0", "a - b < 0 implies a <= b"],
    r"a > 0 \text{ if and only if } b > 0 \text{ and } c > 0": ["a > 0 iff b > 0 and c > 0"],
    r"a > 0 \lor \neg(b > 0)": ["a > 0 or not (b > 0)"],
    r"a \in (0, 1]": ["0 < a and a <= 1"],
    r"a = b \quad\text{so}\quad x = y": ["a = b", "x = y"],
    r"2z_i = w_i, \quad i = 1, \ldots, M": ["2*z[i] = w[i] for i = 1..M"],
    r"2z_i = w_i \quad \text{for all } i \in \{1, \dots, M\}": ["2*z[i] = w[i] for i = 1..M"],
    r"2a = a + a \quad \forall a \in \mathbb{R}": ["2*a = a + a"],
    r"a \overset{\text{sign}}{=} b": ["sign(a) = sign(b)"],
}


@pytest.mark.parametrize(("written", "meant"), DISPLAYS.items())
def test_rows(claims, written, meant):
    assert claims(KNOWN + rf"\begin{{align*}} {written} \end{{align*}}") == meant


@pytest.mark.parametrize(
    "written",
    [
        r"\begin{equation} \begin{split} a &= b \\ &= c \end{split} \end{equation}",
        r"\begin{eqnarray*} a &=& b \\ &=& c \end{eqnarray*}",
        r"\begin{eqnarray} \lefteqn{a} \\ &=& b = c \end{eqnarray}",
        r"\begin{multline} a = b \\ = c \end{multline}",
        r"\begin{gather} a = b \\ b = c \end{gather}",
        r"\begin{alignat}{2} a &= b \\ &= c \end{alignat}",
        r"$$\begin{array}{rcl} a &=& b \\ &=& c \end{array}$$",
        r"\[ a = b \] and, with $x$ as before, this is \[ = c. \]",
    ],
)
def test_environments(claims, written):
    assert claims(KNOWN + written) == ["a = b", "b = c"]


@pytest.mark.parametrize(
    "written",
    [r"\quad \text{if } x \ne 0", r", \qquad x \neq 0", r"\quad (x \ne 0)", r"&& \text{provided that $x \ne 0$}"],
)
def test_a_condition_is_kept_as_an_assumption(read, written):
    (step,) = document_steps(read(rf"\begin{{align}} \frac{{x}}{{x}} &= 1 {written} \end{{align}}"))
    assert [str(assumption.formula) for assumption in step.context.assumptions] == ["x != 0"]


@pytest.mark.parametrize(
    "written",
    [
        r"a = b \quad \text{if the prior is flat}",
        r"a = b \quad \text{for large } x",
        r"a = b \quad \text{unless } x = 0",
        r"a \propto b x",
        r"a \overset{d}{=} b",
        r"a &= b - \\ &\quad - c",
        r"&a = b \\ &-x = y",
        r"0 < x, y < 1",
    ],
)
def test_what_could_be_cut_two_ways_is_unread(claims, written):
    assert any(found.startswith("unread") for found in claims(KNOWN + rf"\begin{{align}} {written} \end{{align}}"))


def test_each_case_is_a_claim_under_its_condition(read):
    text = r"\[ |x| = \begin{cases} x & \text{if } x \ge 0, \\ -x & \text{otherwise}. \end{cases} \]"
    found = [(str(step.claim), str(step.context.assumptions[0].formula)) for step in document_steps(read(text))]
    assert found == [("abs(x) = x", "x >= 0"), ("abs(x) = -x", "not (x >= 0)")]


def test_a_resumed_chain_knows_the_one_before(read):
    first, second = document_steps(read(KNOWN + r"\[ a = b \] so \[ = c \]"))
    assert second.block.resumes is first.block


def test_a_term_goes_on_across_displays_that_touch(claims):
    assert claims(KNOWN + r"so \[ a = b \] \[ + c \]") == ["a = b + c"]


def test_every_display_and_inline_relation_is_counted(read):
    reading = read(
        "\\[ a + b \\] $a < b$ and $c$ \\[ d := a \\] \\[ a + b = b + a \\] \\[ \\foo = 1 \\]\n"
        "% symvet: skip not algebra\n\\[ a = 1 \\]"
    ).reading
    assert set(reading.counts.values()) == {1}
    assert [passage.source for passage in reading.unchecked] == ["$a < b$"]
    assert reading.displays[-1].note == "not algebra"

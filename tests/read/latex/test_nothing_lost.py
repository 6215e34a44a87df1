"""Every relation that a display shows becomes a step, a condition or a reason. None is passed over."""

import pytest

from symvet.document.steps import document_steps

KNOWN = r"\[ a + b + c + x \]"


def align(rows):
    return KNOWN + rf"\begin{{align}} {rows} \end{{align}}"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \begin{cases} 2a = b \end{cases} \]",
        r"\[ \left\{ \begin{aligned} 2a &= b \end{aligned} \right. \]",
        r"\[ \text{by Bayes} \quad 2a = b \]",
        r"\[ (c) \quad 2a = b \]",
        r"\[ \text{Step 1:} \quad 2a = b \]",
        r"\[ \text{for } x > 0: \quad 2a = b \]",
        r"\[ \text{if } x > 0 \text{ then } 2a = b \]",
        r"\begin{align} & 2a \\ \text{by (3)} \quad &= b \end{align}",
        r"\begin{empheq}[box=\fbox]{align} 2a &= b \end{empheq}",
        r"\begin{xalignat}{2} 2a &= b \end{xalignat}",
        r"\newenvironment{eq}{\equation}{\endequation} \begin{eq} 2a = b \end{eq}",
        r"\NewDocumentEnvironment{eq}{}{\begin{equation}}{\end{equation}} \begin{eq} 2a = b \end{eq}",
        r"\def\t{a} \begingroup \def\t{c} \endgroup \[ 2\t = b \]",
        r"\def\t{c} {\global\def\t{a}} \[ 2\t = b \]",
        r"\import{./}{part}",
    ],
)
def test_what_is_read(claims, text):
    assert claims(KNOWN + text, part=r"\[ 2a = b \]") == ["2*a = b"]


@pytest.mark.parametrize("text", [r"\\[ 2a < 3 \\]", "$$ 2a &lt; 3 $$", "\\[\n2a < 3\n\n\\]"])
def test_markdown_displays(claims, text):
    assert claims(text, name="paper.md") == ["2*a < 3"]


@pytest.mark.parametrize(
    "reason", [r"\text{LTP}", r"\text{A1}", "(2.1)", "(ii)", "(3a)", r"\text{$a$ and $b$ commute}", r"\square"]
)
@pytest.mark.parametrize("gap", ["&&", r"\qquad"])
def test_a_short_reason_is_no_factor(claims, gap, reason):
    assert claims(align(rf"a &= b {gap} {reason} \\ &= c")) == ["a = b", "b = c"]


@pytest.mark.parametrize(
    "text",
    [
        KNOWN + r"\[ (a = b) \]",
        KNOWN + r"\[ \text{since } a = b \]",
        KNOWN + r"\[ a = b \quad \text{by (3)} \quad = c \]",
        KNOWN + r"\[ a = b \quad \text{by Bayes}, \qquad c = x \]",
        KNOWN + r"\[ a = b \quad \text{(by $x$)} + 1 \]",
        KNOWN + r"\[ \text{Recall} \quad a = b \]",
        KNOWN + r"\[ a > 0 \Leftarrow a > 1 \]",
        KNOWN + r"\[ a > 1 \to a > 0 \]",
        align(r"a &= b && (c)"),
        align(r"a &= b && c + x = 1 \\ &= c"),
        align(r"a &= b && c + x = 1 \\ &= c && (x > 0)"),
        align(r"\text{if } x > 0 \\ a &= b"),
        r"\begin{numcases}{|x| =} x & if $x > 5$ \end{numcases}",
        r"\newcommand{\show}[1]{\ifmmode #1 \else \[#1\] \fi} \show{2a = 3a}",
        r"\[ \sum_{i,j=0}^1 x_{i,j} = x_{1,} \]",
    ],
)
def test_what_is_unread(claims, text):
    found = claims(text)
    assert found
    assert all(claim.startswith("unread") for claim in found)


@pytest.mark.parametrize("row", ["c + x", r"c &\unknown x"])
def test_a_row_with_no_relation_is_not_passed_over(claims, row):
    first, stray, last = claims(align(rf"a &= b \\ {row} \\ b &= c"))
    assert (first, stray[:6], last) == ("a = b", "unread", "b = c")


@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        (r"a &= b \\ &= c && (x > 0) \\ &= x", [0, 1, 1]),
        (r"a &= b \\ &= c \quad \text{if } x > 0 \\ &= x", [0, 1, 1]),
        (r"a &= b \\ &= c, \quad \text{if } x > 0", [1, 1]),
    ],
)
def test_the_condition_of_a_link_does_not_reach_back(read, rows, counts):
    assert [len(step.context.assumptions) for step in document_steps(read(align(rows)))] == counts


def test_a_chain_with_a_condition_can_be_assumed(read):
    text = "% symvet: assume next\n" + r"\begin{align} a &> b \\ &> c && (x > 0) \end{align} \[ a > c \]"
    (assumption,) = document_steps(read(text))[-1].context.assumptions
    assert str(assumption.formula) == "a > b and (x > 0 implies b > c)"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"\[ a_{jl} := j + 2l \] \[ a_{01} = 2 \]", "a[0, 1] = 2"),
        (r"\[ b_t := 2t, \quad t = 1, 2 \] \[ b_1 = 2 \]", "b[1] = 2"),
        (
            r"\[ \sum_{i=1}^n x_i = \sum_{i<j} x_j \]",
            "sum(x[i] for i = 1..n) = sum(x[j] for i, j = 1..n if i < j)",
        ),
    ],
)
def test_indices_that_the_paper_explains(claims, text, meant):
    assert claims(text) == [meant]


def test_an_index_with_two_ranges_needs_its_own(claims):
    assert "1.." not in claims(r"\[ \sum_{i=1}^n x_i + \sum_{i=1}^m x_i = \sum_i x_i \]")[0].partition(") = ")[2]


def test_a_bracket_round_a_relation_in_a_later_row(claims):
    found = claims(align(r"a &= b && (\text{A1} \\ &= c \qquad \text{A1})"))
    assert found[-1].startswith("unread")

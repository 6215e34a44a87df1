import re

import pytest

from symvet.document.errata import TermErratum
from symvet.document.errors import Place
from symvet.document.events import Both, EventFamily, Outcome, Probability
from symvet.document.formulas import ForAll, Relation
from symvet.document.latex import latex, latex_rows
from symvet.document.latex.widths import width
from symvet.document.terms import Add, Apply, Bind, Bracket, Definition, Element, Mul, Neg, Number, Var
from symvet.read.plain import read_formula, read_term

a, b, c, x = map(Var, "abcx")
i, j = Var("i", "index"), Var("j", "index")
n = Var("n", "size")
ONE = Number("1")
TOTAL = Bind("sum", (i,), ONE, n, Element("x", (i,)))
SUM = r"\sum_{i=1}^{n} x_{i}"


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (c - (a + b), "c - (a + b)"),
        (c - (-a), "c - (-a)"),
        (c + (-a) * b, "c + (-a b)"),
        (c * (-a * b), "c (-a b)"),
        (a * -b, "a (-b)"),
        (Neg(Neg(a)), "-(-a)"),
        (-(a + b) * c, "-(a + b) c"),
        ((-a) ** 2, "(-a)^{2}"),
        (-(a**2), "-a^{2}"),
        ((a**2) ** 3, "(a^{2})^{3}"),
        ((a * b) ** 2, "(a b)^{2}"),
        ((a / b) ** 2, r"\left(\frac{a}{b}\right)^{2}"),
        (Var("e'") ** 2, "(e')^{2}"),
        (Var("s", latex="x^*") ** 2, "(x^*)^{2}"),
        (Var("m", latex="n+1") * a, "(n+1) a"),
        (Apply("log", (a,)) ** 2, r"\bigl(\log(a)\bigr)^{2}"),
        (Apply("log", (a * b,)) * c, r"\log(a b) c"),
        (Apply("sign", (Bracket(a - b, "["),)), r"\operatorname{sign}[a - b]"),
        (Number("2") * 3, r"2 \cdot 3"),
        (a * Number("2") ** b, r"a \cdot 2^{b}"),
        (2 * (ONE / 2), r"2 \cdot \frac{1}{2}"),
        (Var("P") * (a + b), r"P \cdot (a + b)"),
        (b @ a * Bracket(c, "{"), r"b \cdot a \{c\}"),
        (Mul((a, b), "x"), r"a \times b"),
        (a * TOTAL, f"a {SUM}"),
        (TOTAL * a, rf"\left({SUM}\right) a"),
        (Mul((a, Mul((b, TOTAL)), c)), rf"a b \left({SUM}\right) c"),
        (-TOTAL * a, rf"-\left({SUM}\right) a"),
        (TOTAL + a, f"{SUM} + a"),
        (Bind("product", (i,), ONE, n, a + b), r"\prod_{i=1}^{n} (a + b)"),
        (
            Bind("sum", (i, j), ONE, n, a, i < j),
            r"\sum_{\substack{i,j=1\\ i < j}}^{n} a",
        ),
        (Bind("sum", (Var("C", "index", over=r"\mathcal{C}"),), ONE, n, a), r"\sum_{C\in \mathcal{C}} a"),
        (a * TermErratum(b, b + c, "", Place()), "a (b + c)"),
        (ForAll(i, ONE, n, a < b), r"a < b \quad \text{for } i = 1,\ldots,n"),
    ],
)
def test_brackets_follow_the_meaning(node, expected):
    assert latex(node) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("alpha", r"\alpha"),
        ("β2", r"\beta_{2}"),
        ("Bf_1", r"\mathit{Bf}_{1}"),
        ("c12", "c_{12}"),
        ("e_1'", "e'_{1}"),
        ("p_max", r"p_{\mathrm{max}}"),
        ("x_i_j", "x_{i,j}"),
        ("é", r"\acute{e}"),
        ("ж", r"\mathtt{\langle U0436\rangle}"),
    ],
)
def test_names_get_a_natural_form(name, expected):
    assert latex(Var(name)) == expected


@pytest.mark.parametrize(
    ("form", "arguments", "expected"),
    [
        (r"\alpha_{#1#2}", (0, 1), r"\alpha_{01}"),
        (r"\alpha_{#1#2}", (1, 12), r"\alpha_{1(12)}"),
        (r"\alpha_{#1,#2}", (n + 1, 12), r"\alpha_{n + 1,12}"),
        (r"y_#1^{2#2}", (n + 1, n - 1), "y_{n + 1}^{2(n - 1)}"),
        (r"\bar#1_{#2}", (n, 1), r"\bar{n}_{1}"),
        ("y", (1, 2), "y_{1,2}"),
        ("", (1, n), "d_{1,n}"),
    ],
)
def test_arguments_are_all_printed_and_stay_apart(form, arguments, expected):
    assert latex(Definition("d", (i, j), a, form)(*arguments)) == expected


def test_events():
    h, c1, e = Outcome("h"), Outcome("c1"), EventFamily("e")
    assert latex(Probability(~c1, h**j)) == r"P(\bar{c}_{1}|h^{j})"
    assert latex(Probability(h & e.run(1, n) & Outcome("f", latex=r"\vec f"))) == r"P(h e_{1}\ldots e_{n} \vec f)"
    assert latex(Probability(~(c1**2), Both((h, Outcome("rain"))))) == r"P(\overline{c_{1}^{2}}|h, \mathit{rain})"
    assert latex(read_term("P(~(a & b) | (a or b), c)")) == r"P(\neg(a, b)|(a \lor b), c)"


def test_only_relations_that_run_one_way_are_chained():
    assert latex(read_formula("0 < x <= 1")) == r"0 < x \le 1"
    assert latex(read_formula("a != b and b != c")) == r"a \ne b \;\land\; b \ne c"
    assert latex(read_formula("a < b and b > c or c = 1")) == r"(a < b \;\land\; b > c) \;\lor\; c = 1"


LONG = Add(tuple(Var(f"x{k}") * Var(f"y{k}") for k in range(30)))


def letters(text):
    return re.findall(r"[xyab]_\{\d+\}|[-+=]", text)


@pytest.mark.parametrize("node", [LONG, Relation(LONG, "=", a * LONG * LONG), a * (LONG / (1 + LONG / LONG)) * b])
def test_rows_fit_and_lose_nothing(node):
    rows = latex_rows(node, 25)
    assert len(rows) > 1
    assert all(row.indent + width(row.text) <= 25.5 for row in rows)
    assert letters(" ".join(row.text for row in rows)) == letters(latex(node))
    assert all(row.text.count(r"\left") == row.text.count(r"\right") for row in rows)


def test_a_relation_breaks_before_a_sum_does():
    side = Add(LONG.terms[:5])
    assert [row.text for row in latex_rows(Relation(side, "=", side), 25)] == [latex(side), f"= {latex(side)}"]


def test_a_wide_fraction_among_factors_keeps_its_reach():
    text = " ".join(row.text for row in latex_rows(a / LONG * b, 25))
    assert re.fullmatch(r"\\\w+l\[a \\big/ \\Bigl\(.*\\Bigr\)\\\w+r\] (\\cdot )?b", text)


def test_a_long_list_of_events_is_broken_and_keeps_its_brackets():
    events = ", ".join(f"e{k}" for k in range(40))
    rows = latex_rows(read_term(f"P(h | {events}, (a or b))"), 25)
    assert all(row.indent + width(row.text) <= 25.5 for row in rows)
    assert rows[-1].text.endswith(r"(a \lor b)\Bigr)")


def test_nested_ranges_share_one_for():
    whole = ForAll(i, Number("0"), ONE, ForAll(j, ONE, n, a < b))
    assert latex(whole) == r"a < b \quad \text{for } i = 0,1 \text{ and } j = 1,\ldots,n"

"""What is accused, and what is not."""

import pytest

from symvet import check_paper
from symvet.results.result import exit_status


@pytest.mark.parametrize(
    ("line", "kind", "mended"),
    [
        ("(u - v)(u + w) = u^2 + u w - u v + v w", "sign", "u^2 + u w - u v - v w"),
        ("(u + 3 v)^2 = u^2 + 3 u v + 9 v^2", "coefficient", "u^2 + 6 u v + 9 v^2"),
        ("u^2 (u + v^2) = u^3 + u^2 v^3", "exponent", "u^3 + u^2 v^2"),
        ("(u + v)(u + w) = u^2 + u w + u v + v v", "letter", None),
        (r"\sum_{i=1}^n (x_i + 1) = n + \sum_{i=2}^n x_i", "index", r"n + \sum_{i=1}^n x_i"),
    ],
)
def test_a_near_miss_is_refuted_with_its_repair(report_on, line, kind, mended):
    (result,) = report_on(rf"\[ {line} \]").results
    assert result.verdict == "refuted"
    assert kind in result.evidence
    assert result.counterexample is not None
    assert result.suggestions
    assert mended is None or result.suggestions[0].replace(" ", "") == mended.replace(" ", "")


@pytest.mark.parametrize(
    "line",
    [
        "y = a + b x",
        "s = 1 - s",
        "a x + b y = c",
        "x^2 = x",
        "0 = m - n",
        r"0 = \frac{m - n}{n (1 - n)}",
        "P(a, b) = P(a) P(b)",
        r"P(a \mid b) = P(a \mid \bar b)",
        "u(-x) = u(x)",
    ],
)
def test_a_condition_is_taken_as_given(verdicts, line):
    assert verdicts(rf"\[ {line} \]") == ["given"]


@pytest.mark.parametrize(
    "chain",
    [
        "a (x + e) &= a x + a e \\\\ &= a x",
        "a (x + w y) &= a x + a w y \\\\ &= a x + a y",
        "r (x + y) &= r x + r y \\\\ &= 3 x + 3 y",
        "r (x + y) &= r x + r y \\\\ &= s x + s y",
    ],
)
def test_what_a_premise_in_words_would_explain_is_a_gap(report_on, chain):
    report = report_on(rf"\begin{{align*}} {chain} \end{{align*}}")
    gap = report.results[-1]
    assert (gap.verdict, gap.is_gap) == ("undecided", True)
    assert gap.counterexample is not None
    assert exit_status(report.results) == 3


def test_a_gap_names_the_independence_that_closes_it(report_on):
    text = r"\begin{align*} P(s, t) &= P(s) P(t \mid s) \\ &= P(s) P(t) \end{align*}"
    gap = report_on(text).results[-1]
    assert gap.is_gap
    assert [list(map(str, found.events)) for found in gap.remedy.independences] == [["s", "t"]]


def test_one_false_line_is_blamed_for_both_its_links(as_marked):
    report = as_marked(r"""\begin{align*}
(s + 1)^2 - (s - t) &= s^2 + 2s + 1 - (s - t) \\ %: proved
 &= s^2 + 2s + 1 - s - t \\ %: refuted
 &= s^2 + s + 1 + t %: refuted
\end{align*}
""")
    assert {result.blamed.line for result in report.results[1:]} == {3}
    assert len(report.theorems[0].false_lines) == 1


def test_a_consequence_that_contradicts_its_context_is_refuted(as_marked):
    as_marked(r"""The two prices are
\[ a = 3, \quad b = 4 \] %: given given
and so
\[ a b = 14 \] %: refuted
""")


def test_a_second_example_contradicts_nothing(as_marked):
    as_marked(r"""With one firm we get
\[ y = \frac{k - c}{2} \] %: given
With two firms we get
\[ y = \frac{k - c}{3} \] %: gap
""")


def test_a_proof_by_contradiction_is_no_slip(verdicts):
    text = r"Suppose for a contradiction that $x > 1$ and $x^2 = x$. Then \[ 1 < 1 \]"
    assert "refuted" not in verdicts(text)


def test_rounding_on_the_way_is_no_slip(verdicts):
    assert "refuted" not in verdicts(r"The rate is \[ r = 0.33 \] and so \[ 3 r = 1 \]")


def test_mere_algebra_needs_no_near_miss(verdicts):
    assert verdicts(r"Expanding, \[ (s + t)^3 = s^3 + t^3 \]") == ["refuted"]
    assert verdicts(r"We require \[ (s + t)^3 = s^3 + t^3 \]") == ["given"]


def test_claim_all_gives_the_strict_reading(report_on):
    refuted, wanting = report_on("% symvet: claim all\n" + r"\[ a + b = c^2 \] \[ x / x = 1 \]").results
    assert (refuted.verdict, wanting.verdict) == ("refuted", "conditional")
    assert exit_status([wanting]) == 1
    assert exit_status(report_on(r"\[ x / x = 1 \]").results) == 3


def test_a_theorem_about_names_that_the_paper_constrains_is_not_refuted(verdicts):
    theorem = r"\begin{theorem} We have $g^3 + h > g$. \end{theorem}"
    assert verdicts(theorem) == ["refuted"]
    assert verdicts(r"The growth rate obeys $g \succ h$. " + theorem) == ["gap"]


def test_only_a_number_or_a_sign_may_give_values_to_opaque_pieces(as_marked):
    report = as_marked(r"""\begin{align*}
3 (\mathrm{H}[q] - \mathrm{D}[q; p]) &= 3 \mathrm{H}[q] + 3 \mathrm{D}[q; p] %: refuted
\end{align*}
Expanding,
\[ \mathrm{D}[q; p] + \mathrm{D}[q; r] = 2 \mathrm{D}[q; p] \] %: gap
""")
    assert "giving values" in report.results[0].evidence
    assert report.results[1].counterexample is None


def test_a_step_past_a_limit_does_not_end_the_paper(verdicts):
    assert verdicts(r"\[ \sum_{j=1}^{90000} \frac{1}{j + z^2} > 0 \] \[ z + z = 2 z \]")[1:] == ["proved"]


@pytest.mark.parametrize("last", ["1", "n"])
def test_a_relation_that_picks_values_of_indices_is_no_slip(as_marked, last):
    as_marked(rf"""% symvet: index i, j = 0..{last}
\[ (a + b)^2 = a^2 + 2 a b + b^2 \] %: proved
The terms with $i = j = 1$ cancel. The term $j = 0$ is dropped, and so are those with $i + j > 1$.
Hence $i + 1 = j$ in the rest.
""")


def test_a_slip_after_an_implication_sign_is_a_near_miss(report_on):
    rows = r"m (x - 2) &= k \\ \Rightarrow x &= \frac{k - 2 m}{m}"
    (result,) = report_on(rf"\begin{{align*}} {rows} \end{{align*}}").results
    assert (result.verdict, "sign" in result.evidence) == ("refuted", True)


def test_new_numbers_for_a_function_are_a_new_example(verdicts):
    text = r"Here \[ V(a) - V(b) = 4 + 1 \] and with a higher fee, we get \[ V(b) - V(a) = 3 + 2 \]"
    assert "refuted" not in verdicts(text)


def test_a_sign_that_tells_two_pieces_apart_is_no_slip(verdicts):
    assert verdicts(r"\[ y = (g(1) - g(-1)) z = (1/2 - 1/2) z \]") == ["given", "gap"]


def test_a_letter_that_would_only_cancel_is_no_slip(verdicts):
    assert verdicts(r"\[ y = 1 - \frac{s_1}{s_2} (1 - t + t w) = t (1 - w) \]") == ["given", "gap"]


@pytest.mark.parametrize(
    "text",
    [
        r"Off peak, \[ u v - w - z > 0. \] At the peak the two flows balance, so \[ u v - w - z = 0. \]",
        r"Expanding and neglecting the smallest term, \[ (1 + u)(1 + v) = 1 + u + v \]",
        r"\[ (1 + u)(1 + v) = 1 + u + v \]",
        r"The samples are equally large, so \[ s \left( \frac{1}{m} + \frac{1}{n} \right) = \frac{2 s}{m} \]",
        r"A household has \[ u - v w = z \] A couple counts the benefit twice, so \[ 2 u - v w = z \]",
        r"Take $r = 2$, so that \[ 10 (1 + r) = 30 \] Halving the rate gives \[ 10 (1 + r) = 20 \]",
        r"Above, \[ y = a + b x + d z + e \] Below it we have \[ y = a - b x + d z + e \]",
        r"If $u > 0$, then \[ g(y) = f(y) h(y) w ; \] if $u < 0$, then \[ g(y) = -f(y) h(y) w \]",
        r"Equating the two payoffs, we get \[ u - (1 - u) = -u + (1 - u) \]",
        r"The odds are \[ \frac{2000}{3} = 667 \] and the cost is \[ 52 \times 961 = 50000 \]",
        r"The risk is \[ 7/200 = 3.5 \] percent.",
        r"Were it coherent, then if so we get \[ 0.7 + 0.7 \le 1. \]",
        r"The book has \[ (1 - u)^2 = 1 - 2u - u^2, \] which contains a sign error.",
        r"""\begin{theorem} If $u > v > 0$ then $u^2 > v^2$. \end{theorem}
        \begin{proof} Suppose not. Then \[ (u - v)(u + v) \le 0 \] and hence \[ u - v \le 0. \] \end{proof}""",
        r"""\begin{theorem} If $u > v > 0$ then $u^2 > v^2$. \end{theorem}
        \begin{proof} Suppose $u^2 \le v^2$. Then \[ (u - v)(u + v) \le 0, \] which contradicts that. \end{proof}""",
        r"The rate is $v > 0$. \begin{proposition} If $u > v$, then $u / v > 1$. \end{proposition}",
    ],
)
def test_a_line_that_the_words_explain_is_not_accused(verdicts, text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $P(h) = 1/2$, $P(e|h) = 4/5$ and $P(e|\neg h) = 1/5$. Then \[ P(h|e) = 3/5 \]",
        r"The condition is \[ u - 2 v w = z \] i.e. \[ w = \frac{u - z}{v} \]",
        r"\begin{align*} 2 v w &= u - z \\ w &= \frac{u - z}{v} \end{align*}",
        r"We ask whether \[ 3 u - 3 v > w - z. \] Adding, we get \[ 3 u - 3 v - z > w \]",
        r"The total is \[ 12 + 13 = 26 \]",
        r"""\begin{theorem} For all real $x$, $x^2 \ge 2 x$. \end{theorem}
        \begin{proof} Let $u = x - 1$. Then \[ u^2 \ge 1. \] \end{proof}""",
    ],
)
def test_one_line_is_accused(verdicts, text):
    assert verdicts(text).count("refuted") == 1


def test_a_row_that_loses_every_minus_sign_is_blamed(report_on):
    (result,) = report_on("\\begin{align*} & - u v - u w - z \\\\\n &= u (v + w) + z \\end{align*}").results
    assert (result.verdict, result.blamed.line) == ("refuted", 2)


def test_a_slip_in_a_later_link_is_accused_once(report_on):
    text = r"\begin{align*} z &= 1 - (1 - p)^2 \\ &= 2 p + p^2 \end{align*} Hence \[ z - p = p + p^2 \]"
    given, slip, carried = report_on(text).results
    assert (slip.verdict, carried.verdict) == ("refuted", "conditional")
    assert {line.place for line in carried.rests_on} == {given.step.place, slip.step.place}


def test_a_theorem_for_all_values_does_not_rest_on_an_example(verdicts):
    text = r"To illustrate, take $x = 2$. \begin{theorem} For every real $x$, $x^2 = 2 x$. \end{theorem}"
    assert not {"proved", "conditional"} & set(verdicts(text))


def test_a_slip_is_found_among_logs_of_beta_functions_that_few_points_define(verdicts):
    left = r"\sum_{j=1}^m \left( c - \log \mathrm{B}(z_j, r - m - z_j) \right)"
    right = r"m c - \sum_{j=1}^m \log \mathrm{B}(z_j, r - m + z_j)"
    assert verdicts(rf"With the beta function, \[ {left} = {right} \]") == ["refuted"]


@pytest.mark.slow
def test_a_definition_is_not_blamed_for_the_letter_by_which_it_differs_from_its_twin(shared):
    """A slip in this page's hypothesis makes two means equal, and their definitions stand side by side."""
    report = check_paper(shared / "corpus" / "pages" / "poissexp-lme.md", timeout=3)
    assert [result.verdict for result in report.results if result.step.place.line in (91, 92)] == ["assumed"] * 2


@pytest.mark.parametrize(
    "text",
    [
        r"Two more than twice x is six. Expanding, \[ 2x + 2 = 6 \]",
        r"The two ages agree. Expanding, \[ 2x + 2 = 3x - 1 \]",
        r"The area is zero. Factoring, \[ (x - 2)(x - 3) = 0 \]",
        r"The areas agree. Factoring, \[ x(x + 1) = 2(x + 3) \]",
        r"The areas agree. Completing the square, \[ (x + 1)^2 = y + 7 \]",
        r"Revenue covers cost. Simple algebra shows \[ p (1 - t) > t + t p \]",
    ],
)
def test_what_is_expanded_may_be_an_equation_that_words_gave(verdicts, text):
    assert verdicts(text) == ["gap"]


@pytest.mark.parametrize(
    "text",
    [
        r"Expanding, \[ (a + b)^2 = a^2 + b^2 \]",
        r"Let $q := a + b$. Expanding, \[ q^2 = a^2 + b^2 \]",
        r"Factoring, \[ a^3 + b^3 = (a + b)^3 \]",
    ],
)
def test_two_forms_of_one_term_that_differ_are_a_slip(report_on, text):
    assert [result.evidence for result in report_on(text).results] == ["its sentence calls it mere algebra"]


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (r"a - b \ln|y \Lambda| = a - b \ln(y^n |\Lambda|)", "gap"),
        (r"a + b |S / k| = a + b |S| / k^n", "gap"),
        (r"a - b \ln|y \Lambda| = a + b \ln(|y| |\Lambda|)", "refuted"),
        (r"a + b \, |y z| = a + b \, |y|^2 |z|", "refuted"),
    ],
)
def test_bars_around_a_multiple_of_a_capital_may_be_a_determinant(verdicts, line, verdict):
    assert verdicts(rf"Let $y > 0$ and $k > 0$. Hence \[ {line} \]")[-1] == verdict

"""What a step may rest on."""

import pytest

from symvet.results.result import exit_status


def test_a_result_is_conditional_on_just_the_givens_that_it_needs(as_marked):
    report = as_marked(r"""Revenue and cost are
\begin{align*}
R &= p y \\ %: given
C &= f + m y \\ %: given
Z &= y^3 %: given
\end{align*}
so profit is
\[ R - C = (p - m) y - f \] %: conditional
""")
    last = report.results[-1]
    assert [line.place.line for line in last.rests_on] == [3, 4]
    assert list(map(str, last.needs)) == ["R = p*y", "C = f + m*y"]
    assert exit_status(report.results) == 3


def test_what_the_author_supposes_gives_a_proof(as_marked):
    report = as_marked(r"""Suppose that $u + v = 2$. Then
\[ u^2 - v^2 = 2(u - v) \] %: proved
""")
    assert report.results[0].uses == ("line 1",)
    assert exit_status(report.results) == 0


def test_a_row_that_follows_names_the_given_at_its_root(as_marked):
    report = as_marked(r"""Balance requires
\begin{align*}
m g (l - x) &= w x \\ %: given
m g l &= (w + m g) x \\ %: conditional
x &= \frac{m g l}{w + m g} %: conditional
\end{align*}
""")
    last = report.results[-1]
    assert [line.place.line for line in last.rests_on] == [3]
    assert list(map(str, last.tacit)) == ["(w + m*g) != 0"] or list(map(str, last.tacit)) == ["w + m*g != 0"]


def test_a_value_is_put_for_its_name_under_functions(as_marked):
    as_marked(r"""The odds are
\[ w = e^{a + b} \] %: given
and hence
\[ \log w - a = b \] %: conditional
""")


def test_a_new_given_shadows_the_old_and_what_was_drawn_from_it(as_marked):
    as_marked(r"""For adults the dose is
\[ d = 4 m \] %: given
and so
\[ d + m = 5 m \] %: conditional
For children the dose is
\[ d = 2 m \] %: given
and so
\[ d + m = 3 m \] %: conditional
and so
\[ m^2 = m \cdot z \] %: gap
""")


def test_of_two_bounds_that_clash_the_later_wins(as_marked):
    report = as_marked(r"""In summer
\[ t > 5 \] %: given
In winter
\[ t < -5 \] %: given
and so
\[ t^3 < t \] %: conditional
""")
    assert [line.place.line for line in report.results[-1].rests_on] == [4]


def test_what_a_proof_supposes_ends_with_it(as_marked):
    as_marked(r"""\begin{proof}
Suppose that $z > 2$. Then
\[ z^2 > 4 \] %: proved
\end{proof}
Hence
\[ z^2 > 4 \] %: gap
""")


def test_a_name_may_be_explained_after_its_use(as_marked):
    as_marked(r"""The share $s$ is known. We get
\[ \frac{a}{a + b} + s = 1 \] %: conditional
where $s = b / (a + b)$.
""")


def test_a_statement_rests_on_its_proof_but_not_the_proof_on_it(as_marked):
    as_marked(r"""\begin{lemma} The break-even quantity is
\[ y = \frac{f}{p - m} \] %: conditional
\end{lemma}
\begin{proof} It satisfies
\[ p y = f + m y \] %: given
\end{proof}
""")


def test_a_proof_that_only_restates_its_theorem_shows_nothing(as_marked):
    as_marked(r"""\begin{lemma} The best reply is
\[ y = 2 a + b \] %: gap
\end{lemma}
\begin{proof} One checks that
\[ y = 2 a + b \] %: given
\end{proof}
""")


def test_a_proof_cannot_constrain_what_its_theorem_quantifies(as_marked):
    as_marked(r"""\begin{lemma} For all real $s$ and $t$,
\[ s^3 + t^3 \ge s t \] %: refuted
\end{lemma}
\begin{proof} Note that
\[ s t = 0 \] %: given
\end{proof}
""")


def test_an_inline_relation_is_a_step_only_if_it_follows_or_is_a_slip(as_marked):
    as_marked(r"""We take $k > 3$ throughout.
Note that $(k + 1)^2 - k^2 = 2k + 1$. %: proved
Note that $(k + 2)^2 - k^2 = 4k - 4$. %: refuted
""")


def test_a_premise_with_no_closed_form_still_serves(as_marked):
    as_marked(r"""The root satisfies
\[ x + e^x = 3 \] %: given
and hence
\[ 2 e^x = 6 - 2x \] %: conditional
""")


@pytest.mark.parametrize("claim", [r"\frac{y}{x - x} = 7", r"\log(-y^2) = 7 + y"])
def test_what_is_defined_nowhere_is_not_conditional(verdicts, claim):
    assert verdicts(rf"Hence \[ {claim} \]") == ["undecided"]


def test_a_tacit_condition_must_hold_with_the_context(as_marked):
    as_marked(r"""At the origin
\[ x = 0 \] %: given
and hence
\[ \frac{x y}{x} = y \] %: undecided
""")


def test_a_line_that_carries_a_slip_on_is_not_accused_again(as_marked):
    report = as_marked(r"""The budget is
\[ p x + q y = m \] %: given
so that
\[ y = \frac{m + p x}{q} \] %: refuted
and so
\[ 2 q y = 2 m + 2 p x \] %: conditional
""")
    assert [line.place.line for line in report.results[-1].rests_on] == [4]


def test_a_given_that_is_put_under_a_sum_is_rested_on(as_marked):
    report = as_marked(r"""The model is
\[ y_i = a \quad \text{for } i = 1, \ldots, n \] %: given
Hence
\[ \sum_{i=1}^n y_i = n a \] %: conditional
""")
    assert [line.place.line for line in report.results[-1].rests_on] == [2]


@pytest.mark.parametrize(
    "text",
    [
        r"It is not true that \[ u = 3. \] So \[ u^2 = 9 \]",
        r"Either \[ u = 0 \] or \[ u = v. \] In both cases, therefore, \[ u - v = 0 \]",
        r"Case 1: $u > 0$. Then \[ |u| = u. \] Case 2: $u \le 0$. Then \[ |u| = u. \]",
    ],
)
def test_what_is_denied_or_belongs_to_another_case_is_no_premise(verdicts, text):
    assert verdicts(text)[-1] not in ("proved", "conditional")


@pytest.mark.parametrize("domain", ["for $x > 0$", r"if $x \geq 0$", r"for $x \in [0, 1]$", "for positive $x$"])
def test_a_function_that_is_given_on_a_domain_has_no_value_outside_it(verdicts, domain):
    assert not {"proved", "conditional", "refuted"} & set(verdicts(rf"Let $f(x) = x$ {domain}. Then \[ f(-1) = -1 \]"))


@pytest.mark.parametrize("given", ["$f(x) := x$ for $x > 0$.", r"\[ f(x) = x, \quad x > 0. \]"])
def test_a_domain_counts_however_the_definition_is_written(verdicts, given):
    assert verdicts(rf"Let {given} Then \[ f(2) = 2 \] \[ f(-1) = -1 \]")[-2:] == ["proved", "given"]


def test_a_member_that_is_defined_with_no_range_is_so_at_each_index_of_the_sums(verdicts):
    given, claim = r"\[ w_j = 3 z_j - 1 \]", r"Hence \[ \sum_{j=1}^m w_j = 3 \sum_{j=1}^m z_j - m \]"
    assert verdicts(f"If we define the weights {given} {claim}") == ["given", "conditional"]
    assert verdicts(f"For one of them, {given} {claim}") == ["given", "gap"]

"""A display that gives one name two values is a slip only if the paper shows which other name was meant."""

import pytest


def rows(first, second):
    return f"\n\\begin{{align*}}\n{first} \\\\\n{second}\n\\end{{align*}}\n"


WAGE = r"The real wage is \[ v = w_t / p_t \] "
PRICES = rows("p_t &= p_0 + k t", "p_t &= p_0 + r t")
CORRECT = {
    "supply and demand": r"The market clears when \[ d = s. \] Quantity and price satisfy"
    + rows("q &= a - b p", "q &= c + k p")
    + r"Demand is $q = a - b p$, and supply is $s = c + k p$.",
    "a conserved quantity": r"The ratio is \[ r = K / E \] where"
    + rows("E &= m g h", r"E &= \frac{1}{2} m v^2")
    + r"At the top $E = m g h$, and at the bottom $K = \frac{1}{2} m v^2$.",
    "two forms": r"The mean is \[ m = a_n / b_n \] where"
    + rows(r"a_n &= a_0 + n \bar{y}", r"a_n &= a_0 + \sum_{i=1}^n y_i")
    + r"Likewise $b_n = b_0 + \sum_{i=1}^n y_i$.",
    "two models": WAGE + "where prices follow one of" + PRICES + "Wages follow $w_t = w_0 + r t$.",
    "two regimes": WAGE
    + "where"
    + rows(r"p_t &= p_0 + k t \quad \text{before the reform}", r"p_t &= p_0 + r t \quad \text{after it}")
    + "Wages follow $w_t = w_0 + r t$.",
    "an update": r"The loss is \[ L = x + y \] and we update"
    + rows("x &= a + b c", "x &= a + b d")
    + "Now $y = a + b d$.",
    "nothing later": WAGE + "where" + PRICES,
}


@pytest.mark.parametrize("text", CORRECT.values(), ids=CORRECT)
def test_a_name_may_have_two_values(verdicts, text):
    assert "refuted" not in verdicts(text)


@pytest.mark.parametrize("words", ["where", "and its parts are given by"])
def test_the_pair_that_is_given_again_shows_the_slip(report_on, words):
    report = report_on(WAGE + words + PRICES + "Setting $p_t = p_0 + k t$ and $w_t = w_0 + r t$ gives it.")
    (result,) = (result for result in report.results if result.verdict == "refuted")
    assert result.step.place.line == 4
    assert "says this of w_t" in result.evidence

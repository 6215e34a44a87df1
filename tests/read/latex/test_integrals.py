"""How integrals and brackets are written in a manuscript, and what is made of unknown functions in them."""

import pytest

from symvet import check_paper


@pytest.fixture
def checked(tmp_path):
    def check(line, before=""):
        paper = tmp_path / "note.tex"
        paper.write_text(f"{before}\nHence\n\\[ {line} \\]\n")
        return check_paper(paper, timeout=60).results[-1]

    return check


@pytest.mark.parametrize(
    "line",
    [
        r"\int_1^2 \frac{dt}{t} = \log 2",
        r"\int_{t=0}^{t=c} 2 t \cdot \mathrm{d}t = c^2",
        r"\int_{[0, 2]} t \, dt = 2",
        r"\int_{\mathbb{R}} e^{-t^2} dt = \sqrt{\pi}",
        r"\int_0^\pi \sin t \, dt = 2",
        r"\int_0^1 t \, \mathrm{d}(t^2) + \int_0^1 dt = \frac{5}{3}",
        r"\int_0^c 6 t \, dt = 3 \left[ t^2 \right]_0^c",
        r"\int_0^1 (2 t + 1) \, dt = \left. t^2 + t \right|_0^1",
        r"t^2 \Big|_{t=1}^{t=2} - t^3 \Big|_0^1 = 2",
        r"\int_0^1 \int_0^s s t \, dt \, ds = \frac{1}{8}",
    ],
)
def test_each_spelling_is_read(checked, line):
    assert checked(line).verdict == "proved"


@pytest.mark.parametrize(
    "line",
    [
        r"\int_0^c g(t) \, dt = \int_0^1 g(t) \, dt - \int_c^1 g(s) \, ds",
        r"\int_a^b g'(t) \, dt = g(b) - g(a)",
        r"\int_0^1 g(t) h'(t) \, dt = \left[ g(t) h(t) \right]_0^1 - \int_0^1 g'(t) h(t) \, dt",
        r"\int_0^1 g(2 t + 1) \, dt = \frac{1}{2} \int_1^3 g(s) \, ds",
        r"\int_1^2 2 t g(t^2) \, dt = \int_1^4 g(s) \, ds",
        r"\int_{-\infty}^\infty g(c - t) \, dt = \int_{-\infty}^\infty g(t) \, dt",
        r"\int_0^1 \int_0^2 g(s, t) \, dt \, ds = \int_0^2 \int_0^1 g(s, t) \, ds \, dt",
        r"\frac{d}{dc} \int_0^c c g(t) \, dt = c g(c) + \int_0^c g(t) \, dt",
        r"\int_0^1 g(t)^2 \, dt \ge 0",
    ],
)
def test_rules_for_unknown_functions_hold_if_the_integrals_exist(checked, line):
    result = checked(line)
    assert result.verdict == "conditional"
    assert any("infty" in str(need) for need in result.needs)


@pytest.mark.parametrize(
    ("line", "before"),
    [
        (r"\int_0^\infty \frac{g(2 t) - g(t)}{t} \, dt = 1", ""),
        (r"\int_0^1 g(t) \, dt \ge 0", ""),
        (r"\int_0^c g(t)^2 \, dt \ge 0", ""),
        (r"\int_0^1 t y \, dt = \frac{y}{2}", r"The path is \[ y = t^2 + c \]"),
        (r"\int_0^T r \, dt = r T", ""),
        (r"1 - t^2 \Big|_0^1 = 0", r"We have $\int_0^1 2 t \, dt = 1$."),
    ],
)
def test_what_is_false_or_in_doubt_is_not_proved(checked, line, before):
    assert checked(line, before).verdict in ("undecided", "unread")


@pytest.mark.parametrize(
    ("line", "slip"),
    [
        (r"\int_0^2 t g'(t) \, dt = 2 g(2) + \int_0^2 g(t) \, dt", "sign"),
        (r"\int_0^\infty t^2 e^{-r t} \, dt = \frac{2}{r^2}", "exponent"),
    ],
)
def test_a_slip_is_found(checked, line, slip):
    result = checked(line)
    assert result.verdict == "refuted"
    assert slip in result.evidence

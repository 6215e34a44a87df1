"""Integrals, series and sums over unknown ranges, of which only linearity is used."""

import pytest

from symvet import check_paper
from symvet.document.latex import latex
from symvet.document.measures import measured
from symvet.document.tree import walk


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
        r"\int_0^2 (c g(t) - h(t)) \, dt = c \int_0^2 g(s) \, ds - \int_0^2 h(t) \, \mathrm{d}t",
        r"\int_A \int_B g(s) h(t) \, dt \, ds = \int_A g(s) \, ds \int_B h(t) \, dt",
        r"\sum_{z \in Z} g(z) \log(g(z) h(z)) = \sum_{z \in Z} g(z) \log g(z) + \sum_{w \in Z} g(w) \log h(w)",
        r"\sum_s \sum_t g(s, t) h(s) = \sum_s h(s) \sum_t g(s, t)",
        r"\sum_{m=0}^\infty c r^{m+2} g_m = c r^2 \sum_{m=0}^\infty r^m g_m",
    ],
)
def test_linearity_holds_if_each_operator_converges(checked, line):
    result = checked(line)
    assert result.verdict == "conditional"
    assert all(r"< \infty" in latex(need) for need in result.needs)


def test_a_sum_up_to_an_indexed_size_is_finite_and_has_that_many_terms(checked):
    line = r"\sum_{i=1}^G \sum_{j=1}^{n_i} (v_{ij} + w_i) = \sum_{i=1}^G \sum_{j=1}^{n_i} v_{ij} + \sum_{i=1}^G n_i w_i"
    assert checked(line).verdict == "proved"
    assert checked(line.replace("n_i w_i", "w_i")).verdict not in ("proved", "conditional")


@pytest.mark.parametrize(
    "line",
    [
        r"\int_0^1 t g(t) \, dt = t \int_0^1 g(t) \, dt",
        r"\int_0^1 g(t) \, dt = \int_0^2 g(t) \, dt",
        r"\int_0^a g(t) \, dt - \int_0^b g(t) \, dt = 0",
        r"\int_0^1 g(t)^2 \, dt = \left( \int_0^1 g(t) \, dt \right)^2",
        r"\int g(s) \, ds = \int g(t) \, dt",
        r"\sum_s g(s) = \sum_t g(t)",
        r"\int_0^1 u v \, dt = u \int_0^1 v \, dt",
        r"\int_0^1 t g \, dt + g(0) = g \int_0^1 t \, dt + g(0)",
        r"\int_{-1}^1 \log(t^2) \, dt = \int_{-1}^1 2 \log(t) \, dt",
        r"\sum_{m=0}^\infty \frac{2}{m} = 2 \sum_{m=0}^\infty \frac{1}{m}",
        r"\sum_{z \in Z} (-1)^{2z} g(z) = \sum_{z \in Z} g(z)",
        r"\int_A \int_B g(s, t) \, dt \, ds = \int_B \int_A g(s, t) \, ds \, dt",
        r"\int_0^\infty t^2 t^{c-1} \, dt = \int_0^{+\infty} t^{c+1} \, dt",
        r"\sum_{m=1}^\infty \frac{2}{m} = 2 \sum_{m=1}^\infty \frac{1}{m}",
        r"\int_0^1 \frac{2}{t} \, dt = 2 \int_0^1 \frac{1}{t} \, dt",
    ],
)
def test_nothing_but_linearity_proves_and_no_weights_refute(checked, line):
    assert checked(line).verdict in ("undecided", "unread")


def test_a_changed_sign_is_a_near_miss(checked):
    result = checked(r"\int_0^2 (c g(t) - h(t)) \, dt = c \int_0^2 g(t) \, dt + \int_0^2 h(t) \, dt")
    assert result.verdict == "refuted"


def test_an_operator_is_printed_as_written(checked):
    claim = checked(r"\int_A t g(t) \, dt = \sum_{z \in Z} z").step.claim
    assert sum(measured(node) is not None for node in walk(claim)) == 2
    assert latex(claim).replace(" ", "") == r"\int_{A}tg(t)\,dt=\sum_{z\inZ}z"
    assert str(claim) == "int_A(t*g(t) dt) = sum_{z in Z}(z)"

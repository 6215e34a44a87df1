import io
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from symvet import InputError, Paper, check_paper, explore, frac, prove, symbols
from symvet.document.formulas import Logic
from symvet.kernel.numbers import Algebraic
from symvet.write.phrases import as_text


def test_a_map_over_two_probabilities():
    setting = "P(e|h) > P(e|~h)", "h -> e", True
    found = explore.region("P(h|e) > 1/2", *setting, over=["P(e|h)", "P(e|~h)"], fix="P(h) = 1/4")
    assert (found.verdict, str(found.condition)) == ("proved", "P(e|h) > 3*P(e|~h)")
    assert [(axis.low, axis.high) for axis in found.axes] == [(0, 1), (0, 1)]
    assert "P(e|h) > P(e|~h)" in map(str, found.domain)
    assert [(str(b.equation), b.holds) for b in found.boundaries] == [("P(e|h) = 3*P(e|~h)", False)]


def test_roots_are_exact():
    found = explore.region("(x^2 - 2)*(3*x - 1) >= 0")
    roots = [root for boundary in found.boundaries for root in boundary.roots]
    assert Fraction(1, 3) in roots
    assert [root.coefficients for root in roots if isinstance(root, Algebraic)] == [(-2, 0, 1)] * 2
    assert {boundary.holds for boundary in found.boundaries} == {True}


def test_other_parameters_are_fixed_and_named():
    found = explore.region("x*y > z", "z > 0", over=["x", "y"])
    assert [str(name) for name in found.chosen] == ["z"]
    assert "were not given" in explore.as_text(found)


def test_a_fixed_joint_distribution_has_no_eliminated_unknown_in_its_answer():
    found = explore.region("P(h|e) - P(h) > 1/10", regular=True, over=["P(h)", "P(e|h)"], fix="P(e|~h) = 0.2")
    assert (found.verdict, found.chosen) == ("proved", ())


def test_the_shading_is_where_the_claim_holds_and_is_grey_enough():
    def tones(claim):
        found = explore.region(claim, "y >= 0", over=["x = 0..1", "y = 0..1"])
        pixels = imread(io.BytesIO(explore.picture(found, "png")))[:, :, :3].mean(axis=2)
        height, width = pixels.shape
        return pixels[height // 3, width // 3], pixels[height // 3, 5 * width // 6]

    (left, right), (other_left, other_right) = tones("x < 1/2"), tones("x > 1/2")
    assert (right, other_left) == (1, 1)
    assert 0.6 < left == other_right < 0.85


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "z"}, "z is not a parameter"),
        ({"over": ["x", "x"]}, "given twice"),
        ({"over": "x = 2..1"}, "cannot be drawn"),
        ({"over": "x = 2"}, "write the range"),
        ({"over": "x = -1..1", "log": True}, "positive range"),
        ({"fix": "y"}, "give y a value"),
        ({"fix": "y = sqrt(2)"}, "not a rational number"),
        ({"over": ["x", "y"], "assume": "x = 2*y"}, "cannot vary freely"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        explore.region("x > y", **options)


def test_declared_maps_are_drawn_the_same_each_time():
    x, y = symbols("x y")
    paper = Paper("Title")
    theorem = paper.theorem("Lemma", assume=y > 0)
    theorem.states(y * y > 0)
    assert explore.figures(check_paper(paper)) == {}
    theorem.region(x * y > 1, over=[(x, 0, 2)], fix={y: frac(2, 3)}, caption="A <map>.")
    report = check_paper(paper)
    ((caption, svg),) = explore.figures(report)["Lemma"]
    assert as_text(caption) == "A <map>. Shaded: where x*y > 1, with y = 2/3."
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert explore.figures(report)["Lemma"] == [(caption, svg)]
    with pytest.raises(InputError, match="one or two axes"):
        theorem.region(over=[])


PLANE = ["x = -2..2", "y = -2..2"]


def test_a_boundary_on_which_the_claim_is_undefined_is_not_included():
    found = explore.region("y/x >= 1", over=PLANE)
    assert sorted((b.holds, b.is_outside) for b in found.boundaries) == [(False, True), (True, False)]
    assert "x = 0, on which it is undefined" in explore.as_text(found)


@pytest.mark.parametrize("assume", ["x > 1 or x < -1", "abs(x) > 1", "exp(x^2) > 3"])
def test_what_an_assumption_on_the_axes_excludes_is_outside_the_domain(assume):
    found = explore.region("(x^2 + y^2 - 1)*y > 0", assume, over=PLANE)
    assert any(prove(part, ["x = 0", "y = 1/2"]).verdict == "refuted" for part in found.domain)


def test_a_sum_that_varies_with_an_axis_is_never_held_fixed():
    claim = "sum(x^i for i = 1..n) > 2"
    assert explore.region(claim, over="x = -3..3").verdict == "undecided"
    found = explore.region(claim, over="x = -3..3", fix="n = 2")
    assert sorted(root for boundary in found.boundaries for root in boundary.roots) == [-2, 1]
    with pytest.raises(InputError, match="whole number"):
        explore.region(claim, over="x", fix="n = 1/2")


def test_a_symbol_of_the_claim_is_not_taken_for_another_axis():
    found = explore.region("axis_1 > P(h)", network="h", over=["P(h)", "axis_1 = 0..1"])
    assert prove(Logic("iff", (found.claim, found.condition)), network="h").verdict == "proved"


def test_the_zeros_of_an_absolute_value_are_a_boundary():
    (boundary,) = explore.region("abs(x - y) > 0", over=PLANE).boundaries
    assert ("abs" in str(boundary.factor), boundary.holds) == (False, False)

from symvet import explore


def standings(found):
    return {standing.assumptions[0].name: standing for standing in (*found.standings, *found.bounds)}


def test_unused_needed_and_weaker():
    found = explore.assumptions("x + y > 0", ["x > 0", "y > 0", "z > 0", "x > -1"])
    each = standings(found)
    assert [each[name].need for name in ("x > 0", "y > 0", "z > 0")] == ["can be weakened"] * 2 + ["unused"]
    assert [str(weakening.formula) for weakening in each["x > 0"].weakenings] == ["x >= 0"]
    assert (each["x > -1"].follows, each["z > 0"].follows) == (True, False)
    assert each["y > 0"].failure.sides.left <= 0
    assert [a.name for a in found.minimal.step.context.assumptions] == ["x > 0", "y > 0"]
    assert found.is_irredundant


def test_an_equation_becomes_an_inequality():
    (standing,) = explore.assumptions("x + 1 > y", ["x = y"]).standings
    assert [str(weakening.formula) for weakening in standing.weakenings] == ["x >= y"]


def test_a_weaker_form_that_changes_nothing_is_not_offered():
    each = standings(explore.assumptions("x > 0", ["x > 0", "x != 0"]))
    assert (each["x > 0"].need, each["x > 0"].weakenings) == ("needed", ())


def test_two_that_are_each_unused_are_not_both_dropped(passes):
    found = explore.assumptions("x > 0", ["x > 1", "x^3 > 1"])
    assert [standing.need for standing in found.standings] == ["unused", "unused"]
    assert len(found.minimal.step.context.assumptions) == 1
    assert passes(found)


def test_a_range_is_taken_end_by_end():
    each = standings(explore.assumptions("p/(2 - p) < 1", ["0 < p < 1"]))
    assert (each["0 < p"].need, each["p < 1"].need) == ("unused", "needed")
    assert min(each["p < 1"].failure.point.values.values()) >= 1


def test_an_assumption_that_keeps_the_claim_defined_is_needed():
    (standing,) = explore.assumptions("x/x = 1", ["x != 0"]).standings
    assert (standing.need, standing.failure.is_undefined) == ("needed", True)


def test_regularity_is_taken_bound_by_bound(passes):
    found = explore.assumptions("P(h|e) > P(h)", "P(e|h) > P(e|~h)", "h -> e", True)
    needed = {name for name, standing in standings(found).items() if standing.need != "unused"}
    assert needed == {"P(e|h) > P(e|~h)", "P(h) > 0", "P(h) < 1"}
    assert {a.name for a in found.closed.step.context.assumptions} == needed
    assert passes(found)


def test_a_false_claim_has_no_analysis():
    found = explore.assumptions("x^2 > x", ["x > 0"])
    assert (found.verdict, found.standings, found.minimal) == ("refuted", (), None)

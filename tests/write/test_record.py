import json
from fractions import Fraction

from symvet import prove
from symvet.write.record import claim_record, dumps, reports_record

CONTRACT = "id theorem file line column verdict checked_by counterexample sizes needs blamed_line suggestions erratum"


def test_a_paper_follows_the_contract(faulty):
    record = json.loads(dumps(reports_record([faulty[0]])))
    steps = {step["id"]: step for step in record["steps"]}
    assert (record["version"], record["status"]) == (1, 1)
    assert all(set(CONTRACT.split()) <= set(step) for step in steps.values())
    assert [(t["name"], t["verdict"]) for t in record["theorems"][:2]] == [("Slip", "proved"), ("Mended", "proved")]
    assert steps["Slip, step 1"]["line"] == steps["Slip, step 2"]["blamed_line"] == steps["Slip, step 2"]["line"] - 1
    assert Fraction(steps["Slip, step 1"]["counterexample"]["x"]) > 1
    assert steps["Undefined, statement"]["needs"] == ["x != 0"]
    assert (steps["Mended, statement"]["erratum"], steps["Mended, statement"]["checked_by"]) == (True, "kernel")
    assert [erratum["passed"] for erratum in record["errata"]] == [True, False]
    root = steps["Irrational, statement"]["counterexample"]["x"]
    low, high = map(Fraction, root["interval"])
    assert root["polynomial"] == "x^2 - 2"
    assert (low**2 - 2) * (high**2 - 2) < 0


def test_a_claim_is_one_step_with_its_entries_in_the_plain_syntax():
    record = json.loads(dumps(claim_record(prove("P(h|e) > P(h)", network="h -> e", regular=True))))
    (step,) = record["steps"]
    point = {name: Fraction(value) for name, value in step["counterexample"].items()}
    assert (step["verdict"], set(point)) == ("refuted", {"P(h)", "P(e|h)", "P(e|~h)"})
    assert point["P(e|h)"] <= point["P(e|~h)"]

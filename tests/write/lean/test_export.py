"""The text of the export. Whether Lean accepts it is for test_compile.py."""

import re
from pathlib import Path

from symvet.certificates.format import loads
from symvet.write.lean.export import lean_file, notice
from tests.certificates.claims import SAMPLE, proved

TEXT = lean_file(loads(SAMPLE.read_bytes())[0]).decode()


def stated(name):
    return [line.strip() for line in re.search(f"theorem «{name}.*?:\n(.*?) := by", TEXT, re.DOTALL)[1].splitlines()]


def test_a_theorem_has_the_hypotheses_and_concludes_that_it_is_defined():
    assert stated("reciprocals") == [
        "∀ x y : 𝕜,",
        "x > y →",
        "y > 0 →",
        "x ≠ 0 ∧",
        "y ≠ 0 ∧",
        "1 / x < 1 / y",
    ]


def test_probabilities_keep_their_names():
    assert "let «P(h|e)» : 𝕜 := «P(e|h)» * «P(h)» / «P(e)»;" in stated("a network")


def test_numerals_are_in_the_field():
    assert stated("numbers")[0] == "(2 : 𝕜) ≠ 0 ∧"


def test_only_proved_steps_are_theorems_and_the_others_are_listed():
    assert len(re.findall("^theorem «", TEXT, re.MULTILINE)) == 13
    assert "Steps stated in full: 13 of 20" in TEXT
    for name in ("by Z3", "false", "sometimes undefined", "clashing", "cited", "open", "illegible"):
        assert f"--   * {name}: " in TEXT


def test_the_rules_that_lean_does_not_check_are_named_for_each_step_and_counted():
    text = lean_file(proved()).decode()
    assert re.findall("^-- Not checked by Lean: (.*)\ntheorem «(.*?)»", text, re.MULTILINE) == [
        ("inference in the network", "a network")
    ]
    assert "--   * inference in the network (1)\n" in text
    said = notice(proved(), Path("my reports/Steps.lean"))
    assert said[0].endswith("lean 'my reports/Steps.lean'")
    assert said[-1].endswith("inference in the network (1)")


def test_nothing_is_taken_on_trust():
    assert not re.search(r"\b(sorry|admit|native_decide|native|axiom|unsafe|implemented_by|import)\b", TEXT)

"""The way from Theorem 2 of Landes (2020) to the results beyond it, by the command line."""

import pytest

from tests.docs.transcripts import is_shown

pytestmark = pytest.mark.slow

THEOREM = ("landes2020::Theorem 2", "--timeout", "60", "--budget", "600")


def test_equal_likelihood_ratios_are_not_enough(call):
    ratios = "P(c1|h)/P(c1|~h) = P(c2|h)/P(c2|~h)"
    status, output, _ = call("explore", "relax", *THEOREM, "--drop", "consequences alike", "--assume", ratios)
    sides = "  the left side is 1 (the sign of 6/1189) and the right side is 0 (the sign of 0)"
    assert status == 0
    assert is_shown(output, f"...\nis refuted.\n  at n = 1, m = 0\n...\n{sides}\n...")


def test_with_no_ceteris_paribus_condition_the_law_has_a_product_for_each_consequence(call):
    dropped = ("--drop", "consequences alike", "--drop", "equal Bayes factors", "--drop", "(4)")
    status, output, _ = call("explore", "sign", *THEOREM, *dropped, "-o", "law.py")
    law = """...
has the sign of
  Bf_rest*(P(c2|~h)*Bf_C2*Bf_e' + P(~c2|~h))*(P(c2|h)*Bf_C2 + P(~c2|h))*(Bf_C1 - 1)
      *(P(c1|h) - P(c1|~h)) - Bf_C2*(Bf_e' - 1)*(P(c2|h) - P(c2|~h))
      *(P(c1|~h)*Bf_C1*Bf_rest + P(~c1|~h))*(P(c1|h)*Bf_rest + P(~c1|h))
This is proved (checked by the kernel), for every size.
..."""
    assert status == 0
    assert is_shown(output, law)
    assert call("check", "law.py", "--timeout", "60")[0] == 0


def test_a_map_in_the_names_of_the_theorem(call, tmp_path):
    axes = ("--over", "Bf_rest = 1/20..20", "--over", "Bf_C2 = 1/20..20", "--log")
    fixed = ("--fix", "Bf_C1 = 2", "--fix", "P(c1|h) = 1/2", "--fix", "P(c1|~h) = 1/5")
    status, output, _ = call("explore", "region", *THEOREM, "--claim", "P_E > P_E'", *axes, *fixed, "-o", "map.pdf")
    found = """...
holds if and only if
  (Bf_C2 - Bf_rest)*(Bf_rest*Bf_C2 - 2) > 0
...
  (1) Bf_C2 = Bf_rest, on which it fails.
  (2) Bf_rest*Bf_C2 = 2, on which it fails.
..."""
    assert status == 0
    assert is_shown(output, found)
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")

import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["-x^2 <= 0"], 0, "proved"),
        (["--assume", "-x < 0", "-log(x) >= 1 - x"], 0, "proved"),
        (["--assume=-o < 0", "-o<1"], 0, "proved"),
        (["--", "-h < 0"], 1, "refuted"),
        (["x/x = 1"], 1, "conditional"),
        (["x = 2", "--assume", "x > 1", "--assume", "x < 0"], 1, "vacuous"),
        (["P(e) > 0", "--network", "h -> e", "--regular"], 0, "proved"),
        (["x^2 + 1 > x", "--timeout", "1e-9"], 3, "undecided"),
    ],
)
def test_verdicts(call, arguments, status, verdict):
    found, output, _ = call("prove", "--json", *arguments)
    assert (found, [step["verdict"] for step in json.loads(output)["steps"]]) == (status, [verdict])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x + > 1"], "^"),
        (["x > 0", "--regualr"], "--regular"),
        (["x > 0", "--assume"], "requires an argument"),
        (["x > 0", "--json", "--latex"], "-o"),
        (["P(h) > 0", "--network", "h -> h"], "cycle"),
        (["x", ">", "0"], "extra argument"),
    ],
)
def test_bad_input(call, arguments, message):
    status, output, errors = call("prove", *arguments)
    assert (status, output, message in errors) == (2, "", True)


def test_latex_goes_to_the_terminal_or_to_a_file_of_its_own(call, tmp_path):
    claim = ("prove", "x^2 > x", "--assume", "x > 1")
    printed = call(*claim, "--latex")[1]
    assert call(*claim, "--explain", "-o", "proof.tex")[0] == 0
    assert (tmp_path / "proof.tex").read_text() == printed
    (tmp_path / "proof.tex").write_text("mine")
    assert (call(*claim, "-o", "proof.tex")[0], (tmp_path / "proof.tex").read_text()) == (2, "mine")


def test_the_deepest_claim_can_be_printed(run):
    claim = "1 + (" * 90 + "x^2" + ")" * 90 + " > 0"
    assert run("prove", claim, "--latex")[0] == 0

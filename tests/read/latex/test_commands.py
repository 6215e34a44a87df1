"""`init` and `report` on a manuscript, as a user runs them."""

import subprocess
import sys

import pytest

PAPER = "Let $x > 1$.\n\n$$x^2 > x$$\n\n$$P(a, b) = P(a) P(b)$$\n"


@pytest.fixture
def symvet(tmp_path):
    (tmp_path / "paper.md").write_text(PAPER)

    def symvet(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "symvet", *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    return symvet


def test_the_starting_model_works_once_a_line_is_taken(symvet, tmp_path):
    model = symvet("init", "paper.md").stdout
    (tmp_path / "model").write_text(model.replace("# assume line 1", "assume line 1"))
    assert "paper.md: 2 steps: 1 proved, 1 refuted." not in symvet("check", "paper.md").stdout
    assert "paper.md: 2 steps: 1 proved, 1 refuted." in symvet("check", "paper.md", "--model", "model").stdout


@pytest.mark.parametrize(("name", "message"), [("missing.tex", "cannot read missing.tex"), ("proof.py", "model file")])
def test_init_refuses_what_is_no_manuscript(symvet, name, message):
    run = symvet("init", name)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_the_audit_counts_the_displays_and_gives_the_directives(symvet, tmp_path):
    assert symvet("report", "paper.md", "-o", "out").returncode == 1
    audit = (tmp_path / "out" / "audit.tex").read_text().replace(r"\allowbreak{}", "")
    assert "2 displays: 2 checked, 0 assumed, 0 skipped, 0 unread. Not checked: 1 inline relation." in audit
    assert "It follows if line 1 is assumed." in audit
    assert "symvet: independent a, b" in audit

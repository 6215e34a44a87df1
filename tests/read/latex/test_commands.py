"""`init` and `report` on a manuscript, as a user runs them."""

import subprocess
import sys

import pytest

PAPER = "The rate satisfies $x > 1$, so\n\n$$x^2 > x$$\n\nHence\n\n$$P(a, b) = P(a) P(b)$$\n"


@pytest.fixture
def symvet(tmp_path):
    (tmp_path / "paper.md").write_text(PAPER)

    def symvet(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "symvet", *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    return symvet


def test_the_starting_model_accepts_the_givens_and_leaves_the_gap_to_the_author(symvet, tmp_path):
    model = symvet("init", "paper.md").stdout
    assert "1 conditional" in symvet("check", "paper.md").stdout
    (tmp_path / "model").write_text(model)
    run = symvet("check", "paper.md", "--model", "model")
    assert (run.returncode, "1 proved" in run.stdout, "1 step is a gap" in run.stdout) == (3, True, True)
    assert "given line" not in symvet("init", "paper.md", "--model", "model").stdout
    (tmp_path / "model").write_text(model.replace("# independent", "independent"))
    run = symvet("check", "paper.md", "--model", "model")
    assert (run.returncode, "paper.md: 2 steps: 2 proved." in run.stdout) == (0, True)


@pytest.mark.parametrize(("name", "message"), [("missing.tex", "cannot read missing.tex"), ("proof.py", "model file")])
def test_init_refuses_what_is_no_manuscript(symvet, name, message):
    run = symvet("init", name)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_the_audit_counts_the_displays_and_gives_the_directives(symvet, tmp_path):
    assert symvet("report", "paper.md", "-o", "out").returncode == 3
    audit = (tmp_path / "out" / "audit.tex").read_text().replace(r"\allowbreak{}", "")
    assert "2 displays: 2 checked, 0 assumed, 0 skipped, 0 unread." in audit
    assert "It rests on line 1." in audit
    assert "symvet: independent a, b" in audit

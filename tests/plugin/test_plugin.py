"""Runs the real pytest on small projects."""

import os
import re
import subprocess
import sys

import pytest

PROOF = """from symvet import *
x, y = symbols("x y")
paper = Paper("Title")
square = paper.theorem("Theorem 1", assume=x > 1)
square.states(x**2 > x)
square.chain(
    (x + 1) ** 2,
    "=", x**2 + x + 1,
    "=", x * (x + 2) + 1,
)
other = paper.theorem("Lemma 2")
other.states(x + x, "=", erratum(3 * x, 2 * x, "a slip"))
other.claim(x * x, "=", erratum(x**2, x * x, "no slip"))
other.claim(assumed(exp(x) > x, "a classic"))
"""
START = 'from symvet import *\nx = symbol("x")\npaper = Paper("Title")\n'
TRAP = 'open("ran", "w").close()\n'


@pytest.fixture
def project(tmp_path):
    def run(files, *arguments):
        for name, text in {"pytest.ini": "[pytest]\n", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        settings = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        command = [sys.executable, "-m", "pytest", "-v", "-rs", "-p", "no:hypothesispytest", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=180)
        output = done.stdout + done.stderr
        assert "Traceback" not in output and "INTERNALERROR" not in output
        assert not (tmp_path / "ran").exists()
        return done.returncode, dict(re.findall(r"^(\S+::.*?) (PASSED|FAILED|SKIPPED|XFAIL)", output, re.M)), output

    return run


def test_each_step_and_erratum_is_a_test_and_a_failure_reads_like_a_finding(project):
    status, tests, output = project({"proofs/proof.py": PROOF}, "proofs/")
    assert status == 1
    assert {name.removeprefix("proofs/proof.py::"): outcome for name, outcome in tests.items()} == {
        "Theorem 1::statement": "PASSED",
        "Theorem 1::step 1": "FAILED",
        "Theorem 1::step 2": "FAILED",
        "Lemma 2::statement": "PASSED",
        "Lemma 2::step 1": "PASSED",
        "Lemma 2::step 2": "SKIPPED",
        "Lemma 2::erratum 1": "PASSED",
        "Lemma 2::erratum 2": "FAILED",
    }
    assert re.search(r"^proofs/proof.py:8: Theorem 1, step 1 and step 2  refuted\n(  .*\n)*  at x = ", output, re.M)
    assert "proofs/proof.py:13: Lemma 2, erratum  fails" in output
    assert "assumed: a classic" in output


def test_steps_are_selected_by_keyword_and_by_id(project):
    status, tests, _ = project({"proof.py": PROOF}, "-k", "theorem_1 and (statement or step_2)")
    assert (status, list(tests)) == (1, ["proof.py::Theorem 1::statement", "proof.py::Theorem 1::step 2"])
    status, tests, _ = project({}, "proof.py::Lemma 2::erratum 1")
    assert (status, tests) == (0, {"proof.py::Lemma 2::erratum 1": "PASSED"})


def test_workers_of_xdist_agree(project):
    pytest.importorskip("xdist")
    status, _, output = project({"proof.py": PROOF}, "-n", "2")
    assert status == 1 and "3 failed, 4 passed, 1 skipped" in output
    assert "proof.py:8: Theorem 1" in output


def test_a_folder_is_one_paper_whose_files_can_be_named(project):
    files = {
        "proofs/one/__init__.py": "",
        "proofs/one/paper.py": START,
        "proofs/one/lemma.py": 'from .paper import paper, x\nlemma = paper.theorem("Lemma")\nlemma.states(x**2 >= 0)\n',
        "proofs/one/more.py": "from . import lemma\nlemma.lemma.claim(lemma.x > 0)\n",
    }
    expected = {"proofs/one/lemma.py::Lemma::statement": "PASSED", "proofs/one/lemma.py::Lemma::step 1": "FAILED"}
    assert project(files)[:2] == (1, expected)
    assert project({}, "proofs/one/lemma.py")[:2] == (1, expected)


def test_manuscripts_with_directives_are_collected_and_an_open_claim_fails(project):
    files = {
        "paper/main.tex": "\\documentclass{article}\\begin{document}\n\\input{parts/a}\n\\end{document}",
        "paper/parts/a.tex": "% symvet: assume x > 1\n\\[ x^2 > x \\]\n\\[ (x = x^2/2 \\] % symvet: claim all\n",
        "paper/letter.tex": "\\documentclass{letter}\\begin{document}\\[ 1 = 2 \\]\\end{document}",
        "notes.md": "<!-- symvet: assume x > 0 -->\n\n"
        "$$ \\exp(\\exp(x)) > x^{x} + \\log(x) $$\n\n<!-- symvet: claim all -->\n",
        "README.md": "Write `<!-- symvet: regular -->`:\n```\n<!-- symvet: regular -->\n```\n$$ 1 = 2 $$\n",
    }
    status, tests, output = project(files, "--symvet-timeout", "2")
    assert status == 1
    assert tests == {
        "notes.md::Text::step 1": "FAILED",
        "paper/main.tex::Text::step 1": "PASSED",
        "paper/main.tex::Text::step 2": "FAILED",
    }
    assert "paper/parts/a.tex:3: Text, step 2  unread" in output and "notes.md:3: Text, step 1  undecided" in output


def test_a_manuscript_is_one_argument_and_only_an_accusation_fails(project):
    paper = r"""% symvet: real k
    The two costs obey \[ 2k + m = 7w \]
    so that \[ m = 7w - 2k = k^2 w \]
    Also \[ (k = 1 \]
    Expanding, \[ (k + 1)^2 = k^2 + 1 \]
    Note that $(k + m)(k - m) = k^2 + m^2$."""
    status, tests, output = project({"paper.tex": paper})
    assert (status, list(tests.values())) == (1, ["SKIPPED", "PASSED", "XFAIL", "XFAIL", "FAILED", "FAILED"])
    assert "paper.tex:6: Text, line 6  refuted" in output


def test_a_broken_paper_is_one_collection_error_with_its_place(project):
    files = {
        "a/proof.py": START + "paper.theorem(",
        "b/paper.py": START,
        "b/one.py": 'from paper import *\npaper.theorem("T").states(x > 0.5)\n',
        "b/two.py": 'from paper import *\npaper.theorem("U").states(x > 0)\n',
        "c/empty.tex": "% symvet: regular\nNo formula.",
    }
    status, _, output = project(files)
    assert status == 2 and "3 errors" in output
    for line in ("a/proof.py:4: error: syntax error", "b/one.py:2: error: ", "c/empty.tex: error: no steps were found"):
        assert f"\n{line}" in output


def test_other_projects_are_left_alone(project):
    files = {
        "script.py": TRAP + 'import symvet\nprint(symvet.prove("x > 0"))\n',
        "office.py": TRAP + 'from stationery import Paper\npaper = Paper("A4")\npaper.theorem("T")\n',
        "maker.py": TRAP + 'from symvet import Paper\ndef make():\n    paper = Paper("T")\n    paper.theorem("T")\n',
        "quoted.py": TRAP + f'EXAMPLE = """\n{START}"""\n',
        "paper.tex": "\\documentclass{article}\\begin{document}\\[ 1 = 2 \\]\\end{document}",
        "test_light.py": (
            "import sys\ndef test_nothing_heavy_is_loaded():\n"
            '    assert "symvet.pytest_plugin" in sys.modules\n'
            '    assert not {"sympy", "flint", "z3", "jinja2", "typer", "lark"} & set(sys.modules)\n'
        ),
    }
    assert project(files)[:2] == (0, {"test_light.py::test_nothing_heavy_is_loaded": "PASSED"})


def test_scripts_and_tests_beside_a_paper_are_not_taken_for_it(project):
    files = {
        "paper.py": START,
        "lemma.py": 'from paper import *\npaper.theorem("Lemma").states(x**2 >= 0)\n',
        "plots.py": TRAP + "import symvet\nfrom paper import x\n",
        "setup.py": TRAP,
        "test_own.py": START + 'paper.theorem("False").states(x > 0)\ndef test_it():\n    assert paper.drafts\n',
    }
    assert project(files)[:2] == (0, {"lemma.py::Lemma::statement": "PASSED", "test_own.py::test_it": "PASSED"})


def test_a_proof_about_a_statistical_test_is_not_passed_over(project):
    proof = 'from main import *\npaper.theorem("Lemma").states(x > 0)\n'
    status, tests, _ = project({"main.py": START, "ratio_test.py": proof})
    assert (status, tests) == (1, {"ratio_test.py::Lemma::statement": "FAILED"})

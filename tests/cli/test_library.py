import shlex
import shutil
import subprocess
import sys

import pytest

from symvet.read.source import shipped


@pytest.mark.parametrize("name", ["proof.py", "my papers/first.tex", "PAPER.TEX", "./-x.py"])
def test_a_new_file_passes_by_the_command_that_is_printed(call, name):
    status, output, _ = call("new", name)
    assert status == 0
    status, output, _ = call(*shlex.split(output.partition("To check it: symvet ")[2]))
    assert status == 0
    assert "5 steps: 5 proved" in output


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_a_new_manuscript_compiles(call, tmp_path):
    call("new", "paper.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120).returncode == 0


def test_nothing_is_overwritten(call, tmp_path):
    call("new", "proof.py")
    call("report", "proof.py", "-o", ".")
    (tmp_path / "empty.py").touch()
    (tmp_path / "link.py").symlink_to("nowhere.py")
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    for name in ("proof.py", "audit.tex", "empty.py", "link.py"):
        status, _, errors = call("new", name)
        assert status == 2
        assert "already exists" in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


@pytest.mark.parametrize(
    ("name", "message"),
    [("proof", "end the name in .py"), ("paper.docx", "or in .tex"), ("file/proof.py", "cannot write")],
)
def test_a_name_that_will_not_do(call, tmp_path, name, message):
    (tmp_path / "file").touch()
    status, _, errors = call("new", name)
    assert (status, [path.name for path in tmp_path.iterdir()]) == (2, ["file"])
    assert message in errors


def test_the_list_has_each_name_with_its_title(call):
    status, output, _ = call("list")
    listed = dict(line.split(maxsplit=1) for line in output.splitlines())
    assert (status, list(listed)) == (0, list(shipped()))
    assert listed["tax-incidence"] == "Tax incidence"
    assert listed["landes2020"].startswith("Variety of Evidence")


@pytest.mark.parametrize("arguments", [["list"], ["new", "proof.py"]])
def test_neither_command_loads_the_algebra(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "symvet", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert loaded & {"typer", "sympy", "flint", "z3"} == {"typer"}

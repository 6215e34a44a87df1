import shutil

import pytest

TRUE = 'paper.theorem("T").states(x**2 >= 0)'
FILES = ["appendix-fragment.tex", "appendix.tex", "audit.tex"]


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def test_files_are_written_whatever_the_verdict(call, proof, tmp_path):
    assert call("report", proof('paper.theorem("F").states(x > 0)'), "-o", "new/out")[0] == 1
    assert list(contents(tmp_path / "new" / "out")) == FILES


def test_check_fails_when_stale_and_writes_nothing(call, proof, tmp_path):
    command = ("report", proof(TRUE), "-o", "out")
    assert (call(*command, "--check")[0], (tmp_path / "out").exists()) == (1, False)
    assert (call(*command)[0], call(*command, "--check")[0]) == (0, 0)
    before = contents(tmp_path / "out")
    proof('paper.theorem("T").states(y**2 >= 0)')
    status, _, errors = call(*command, "--check")
    assert (status, "audit.tex: stale" in errors, contents(tmp_path / "out")) == (1, True, before)


def test_the_output_does_not_depend_on_the_folder_or_the_process(run, call, proof, tmp_path):
    name = proof('paper.theorem("T", assume=[x > y, y > 1]).states(x * x * y > y * x * y)')
    call("report", name, "-o", "first")
    (tmp_path / "moved").mkdir()
    shutil.move(tmp_path / name, tmp_path / "moved")
    run("report", str(tmp_path / "moved" / name), "-o", "second", "--jobs", "2")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


@pytest.mark.parametrize("name", ["appendix.tex", "audit.pdf"])
def test_an_authors_file_is_left_alone(call, proof, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_bytes(b"mine")
    status, _, errors = call("report", proof(TRUE), "-o", "out", "--pdf")
    assert (status, "--force" in errors, contents(tmp_path / "out")) == (2, True, {name: b"mine"})


def test_an_output_folder_that_is_a_file(call, proof):
    status, _, errors = call("report", proof(TRUE), "-o", "proof.py")
    assert (status, "cannot write" in errors) == (2, True)


@pytest.mark.skipif(not shutil.which("latexmk"), reason="latexmk is not installed")
def test_pdfs_leave_no_litter_and_can_be_made_again(call, proof, tmp_path):
    command = ("report", proof(TRUE), "-o", "out", "--pdf")
    assert call(*command)[0] == 0
    first = contents(tmp_path / "out")
    assert sorted(first) == sorted([*FILES, "appendix.pdf", "audit.pdf"])
    assert (call(*command)[0], contents(tmp_path / "out")) == (0, first)


def test_with_no_latex_the_sources_are_still_written(call, proof, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, errors = call("report", proof(TRUE), "-o", "out", "--pdf")
    assert (status, "To install one" in errors, list(contents(tmp_path / "out"))) == (2, True, FILES)


def test_a_report_beside_its_manuscript_changes_none_of_her_files(call, tmp_path):
    (tmp_path / "own.sty").write_text(r"\newcommand{\one}{1}")
    (tmp_path / "paper.tex").write_text("\\usepackage{own}\n\\[ \\one + 1 = 2 \\]\n")
    before = contents(tmp_path)
    assert call("report", "paper.tex", "-o", ".", "--force")[0] == 0
    assert contents(tmp_path).items() >= before.items()
    status, _, errors = call("report", "appendix.tex", "-o", ".", "--force")
    assert (status, "is an input" in errors) == (2, True)
    assert call("report", "paper.tex", "-o", "out")[0] == call("check", "out/appendix.tex")[0] == 0

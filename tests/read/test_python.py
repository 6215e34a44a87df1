import os
import sys
from pathlib import Path

import pytest

from symvet import InputError, check_paper
from symvet.document.steps import document_steps
from symvet.read.source import read_document, shipped

HEAD = """\
from symvet import *
paper = Paper("Title")
net = Network("h -> e")
h, e = net.events("h e")
x, y = symbols("x y")
t = paper.theorem("Theorem", net)
"""
MODEL = 'from symvet import *\npaper = Paper("Title")\nx, y = symbols("x y")\n'


def claims(target):
    return [str(step.claim) for step in document_steps(read_document(target))]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    (tmp_path / "lemma_2.py").write_text('from .model import *\nsquare = x * x\npaper.theorem("Two").states(x > 2)\n')
    (tmp_path / "lemma_10.py").write_text(
        'import model\nfrom lemma_2 import square\nmodel.paper.theorem("Ten").states(square > 10)\n'
    )
    (tmp_path / "test_lemmas.py").write_text("raise SystemExit\n")
    return tmp_path


def test_a_folder_is_one_paper(folder):
    before = set(sys.modules), list(sys.meta_path), list(sys.path)
    assert claims(folder) == ["x > 2", "x*x > 10"]
    assert not {"model", "lemma_2"} & (set(sys.modules) - before[0])
    assert (sys.meta_path, sys.path) == before[1:]


def test_one_file_gives_only_its_own_results(folder):
    assert claims(folder / "lemma_10.py") == ["x*x > 10"]


def test_a_file_that_only_imports_gives_what_it_imports(folder):
    (folder / "all.v2.py").write_text("from . import lemma_10\n")
    assert claims(folder / "all.v2.py") == ["x > 2", "x*x > 10"]


def test_each_load_is_fresh_and_sees_an_edit_of_the_same_size_and_time(folder):
    assert read_document(folder) == read_document(folder)
    file = folder / "lemma_2.py"
    stat = file.stat()
    file.write_text(file.read_text().replace("states(x > 2)", "states(x<-2 )"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    step = document_steps(read_document(folder))[0]
    assert (str(step.claim), step.place.column) == ("x < -2", len('paper.theorem("Two").states(x<'))


def test_relative_paths_are_reported_as_given(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert [step.place.file for step in document_steps(read_document("."))] == ["lemma_2.py", "lemma_10.py"]
    assert claims("./lemma_10.py") == ["x*x > 10"]


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_files_as_editors_save_them(tmp_path, mark, ending, capsys):
    file = tmp_path / "my proof.py"
    file.write_bytes((mark + HEAD + 'print("noise"); t.prose("é ", x < y)\n').replace("\n", ending).encode())
    (step,) = document_steps(read_document(file))
    assert (step.place.line, step.place.column) == (7, len('print("noise"); t.prose("é ", x <'))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("mistake", "cause", "line"),
    [
        ("t.claim(x >)", "syntax error", 7),
        ("if x:\npass", "syntax error", 8),
        ('net.events("H")', "unknown event H", 7),
        ('(g,) = events("g")\nt.chain(\n    P(h),\n    "<",\n    P(g),\n)', "unknown event g", 11),
        ('Network("a -> b -> a")', "cycle", 7),
        ('t.chain(\n    x,\n    "=", 0.5 * y,\n)', "float", 9),
        ('t.chain(\n    x,\n    "=", 1/2,\n)', "float", 9),
        ("t.claim(x == y)", r"Eq\(x, 1\)", 7),
        ("t.claim(0 < x < 1)", "no truth value", 7),
        ('i = index("i")\nt.claim(family("a")[i] > 0)', "not bound", 8),
        ("def half():\n    return 1 // 0\nhalf()", "ZeroDivisionError", 8),
        ("t.claim(z > 0)", "NameError: name 'z'", 7),
        ("t.claim(x > 0, colour=1)", "colour", 7),
        ("from .absent import x", "No module named '.absent'", 7),
        ("import sys\nsys.exit(0)", "called exit", 8),
        ("def again():\n    again()\nagain()", "RecursionError", 8),
        ('other = Paper("Other")', "second paper", 7),
        ('paper.theorem("Theorem")', "already a result", 7),
    ],
)
def test_a_mistake_has_a_file_and_a_line(tmp_path, mistake, cause, line):
    file = tmp_path / "proof.py"
    file.write_text(f"{HEAD}{mistake}\n")
    with pytest.raises(InputError, match=cause) as raised:
        read_document(file)
    assert str(raised.value).startswith(f"{file}:{line}: ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x = 1\n", "no paper"),
        (MODEL.encode(), "no result"),
        (HEAD.encode("utf-16"), "UTF-8"),
        (b'title = "\xe9"\n', "(?i)utf-8"),
    ],
)
def test_a_file_that_holds_no_proof(tmp_path, content, cause):
    (tmp_path / "proof.py").write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        read_document(tmp_path / "proof.py")
    assert raised.value.place.line > 0


def test_a_mistake_in_an_imported_file_is_placed_there(folder):
    (folder / "model.py").write_text(MODEL + "x ^ 2\n")
    with pytest.raises(InputError, match=r"model\.py:4: in Python a power"):
        read_document(folder / "lemma_2.py")


def test_a_shipped_name_works_anywhere_and_a_path_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read_document("landes2020").theorems) > 1
    assert [t.name for t in read_document(shipped()["landes2020"] / "note_12.py").theorems] == ["Note 12"]
    Path("landes2020").mkdir()
    Path("landes2020/proof.py").write_text(HEAD + "t.claim(x > 0)\n")
    assert claims("landes2020") == ["x > 0"]


def test_targets_that_cannot_be_read(tmp_path, folder):
    (tmp_path / "empty").mkdir()
    (tmp_path / "paper.docx").touch()
    for target, cause in [("landes2002", "did you mean landes2020"), ("", "no file"), (tmp_path / "empty", "holds no")]:
        with pytest.raises(InputError, match=cause):
            read_document(target)
    with pytest.raises(InputError, match=r"reads \.py"):
        read_document(tmp_path / "paper.docx")
    with pytest.raises(InputError, match="model file"):
        read_document(folder, model=tmp_path / "model.txt")


def test_the_example_in_the_manual_is_proved(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    (tmp_path / "proof.py").write_text(manual.split("```python")[1].split("```")[0], encoding="utf-8")
    report = check_paper(tmp_path / "proof.py")
    assert [result.verdict for result in report.results] == ["proved"] * 4
    assert [erratum.passed for erratum in report.errata] == [True]

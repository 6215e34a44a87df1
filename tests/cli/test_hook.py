"""`symvet hook`, and the pre-commit hook and the GitHub Action that run it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from symvet.read.projects import PARTS, Projects

ROOT = Path(__file__).parents[2]
MAIN = "\\documentclass{article}\\usepackage{own}\n\\begin{document}\n\\input{parts/one}\n\\end{document}\n"
SLIP = "Expanding, \\[ \\sq{(x+1)} = x^2 - 2x + 1 \\]\n"
PROJECT = {
    "main.tex": MAIN,
    "own.sty": "\\newcommand{\\sq}[1]{#1^2}",
    "parts/one.tex": "\\input{parts/two}",
    "parts/two.tex": SLIP,
    "parts/old.tex": "Expanding, \\[ 1 + 1 = 3 \\]",
    "README.md": "It costs $5.",
    "proof.py": "open('ran', 'w')\nfrom symvet import *\npaper = Paper('T')\n",
    ".git/HEAD": "",
}
GIVEN = "Demand is \\[ q = a - b p \\] and \\[ (p+1)^2 = p^2 + 2p + 1 \\]\n"


def saved(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("paths", [[], ["parts/two.tex"], ["own.sty"], ["parts/one.tex", "main.tex", "README.md"]])
def test_any_part_stands_for_its_paper_which_is_checked_once(call, paths):
    saved(PROJECT)
    status, output, _ = call("hook", *paths)
    assert (status, re.findall(r"(\w+\.tex):1: .* refuted", output)) == (1, ["two.tex"])
    assert not Path("ran").exists()


def test_main_files_are_found_by_reading_them(call):
    far = {"a/b/c/d/e/far.tex": "% !TeX root = ../../../../../far\n", "far.tex": "\\input{a/b/c/d/e/far}"}
    book = {"book.qmd": "{{< include _proof.qmd >}}", "_proof.qmd": "$$x = x$$", "notes.md": "See _proof.qmd"}
    loop = {"l.md": "{{< include m.md >}}", "m.md": "{{< include l.md >}}"}
    other = {"talk.tex": MAIN.replace("one", "two"), "draft.tex": MAIN.replace("\\input", "%\\input")}
    saved(PROJECT | far | book | loop | other | {"main.symvet": ""})
    expected = {
        "parts/two.tex": ["main.tex", "talk.tex"],
        "parts/old.tex": ["parts/old.tex"],
        "a/b/c/d/e/far.tex": ["far.tex"],
        "_proof.qmd": ["book.qmd"],
        "l.md": ["m.md"],
        "main.symvet": ["main.tex"],
        "proof.py": [],
    }
    assert {name: [path.as_posix() for path in Projects().papers_of(Path(name))] for name in expected} == expected


@pytest.mark.skipif(not shutil.which("git"), reason="Git is not installed")
def test_a_copy_of_the_main_file_counts_only_if_git_tracks_it_or_it_is_named(call):
    main = "\\documentclass{article} \\def\\two{%s} \\begin{document} \\input{one} \\end{document}"
    saved({"main.tex": main % 2, "old.tex": main % 3, "one.tex": "Expanding, \\[ (x+1)^2 = x^2 + \\two x + 1 \\]"})
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "main.tex"], check=True)
    assert [call("hook", *names)[0] for names in (["one.tex"], ["one.tex", "old.tex"])] == [0, 1]
    subprocess.run(["git", "add", "old.tex"], check=True)
    assert call("hook", "one.tex")[0] == 1


def test_only_a_fault_fails_unless_it_is_strict_and_the_model_beside_a_paper_is_used(call):
    saved({"-a.tex": GIVEN})
    assert [call("hook", *options, "--", "-a.tex")[0] for options in ([], ["--strict"])] == [0, 3]
    saved({"-a.symvet": "given line 1 formula 1"})
    assert call("hook", "--strict", "--", "-a.symvet")[0] == 0


def test_nothing_to_check_fails_only_a_strict_check_of_a_folder(call):
    saved({"README.md": "Words."})
    assert [call("hook", *words)[0] for words in ([], ["--strict", "README.md"], ["--strict"])] == [0, 0, 3]


def test_a_paper_that_cannot_be_read_does_not_hide_the_next(call):
    saved({"a.md": "<!-- symvet: ::warning::x -->", "b.md": "Expanding, $$1 + 1 = 3$$", "proof.py": ""})
    status, output, _ = call("hook", "--format", "github")
    assert (status, re.findall(r"(?m)^::(\w+ file=[\w.]+)", output)) == (2, ["error file=a.md", "error file=b.md"])
    assert [call("hook", name)[0] for name in ("proof.py", "absent.tex", "--stirct")] == [2, 2, 2]


def test_the_hook_is_given_every_kind_of_file_that_a_paper_has():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    assert [end for end in (*PARTS, ".Rmd", ".py") if not re.search(hook["files"], f"a{end}")] == [".py"]
    assert hook["args"] == ["--"]


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="the script is run by bash")
def test_the_inputs_of_the_action_stay_text(call):
    name = "-it's $(touch ran) *.tex"
    saved({name: GIVEN, "other.tex": "Expanding, \\[ 1 + 1 = 3 \\]", "symvet.py": "open('ran', 'w')"})
    steps = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    given = {"PYTHON": sys.executable, "PATHS": f"\n{name}\n", "MODEL": "", "STRICT": "true", "TIMEOUT": "120"}
    assert given.keys() == steps[-1]["env"].keys()
    command = ["bash", "-eo", "pipefail", "-c", steps[-1]["run"]]
    run = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)
    assert (run.returncode, run.stdout.startswith(f"{name}: no slip"), Path("ran").exists()) == (3, True, False)

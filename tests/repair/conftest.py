import shutil
import subprocess
from pathlib import Path

import pytest

from symvet.check.document import check_document
from symvet.read.source import read_document
from symvet.repair import with_repairs
from symvet.write.diff import difference

TOOLS = {"git": ["git", "apply", "--whitespace=nowarn"], "patch": ["patch", "-p1", "--binary", "--quiet"]}


@pytest.fixture
def repaired(tmp_path, monkeypatch):
    """Saves a text in a folder of its own, and checks it with repairs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))

    def repaired(text, name="paper.tex", jobs=1):
        Path(name).write_bytes(text.encode("utf-8", "surrogateescape"))
        memory = {}
        return with_repairs(check_document(read_document(name), jobs=jobs, memory=memory), jobs=jobs, memory=memory)

    return repaired


@pytest.fixture
def aligned(repaired):
    """The same for the rows of one display, which start on line 3."""

    def aligned(*rows, assume="0 < 1"):
        body = " \\\\\n".join(rows)
        directive = assume if assume.split()[0] in ("regular", "size", "independent") else f"assume {assume}"
        return repaired(f"% symvet: {directive}\n$a+b+c+x+y$ \\begin{{align}}\n{body}\n\\end{{align}}\n")

    return aligned


@pytest.fixture
def applied():
    """Applies a report's patch in the current folder with a real tool, and gives the verdicts of the paper then."""

    def applied(report, name="paper.tex", tool="git", model=None, memory=None):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
        patch = difference([report]).patch.encode("utf-8", "surrogateescape")
        subprocess.run(TOOLS[tool], input=patch, check=True, timeout=20)
        return {result.verdict.value for result in check_document(read_document(name, model), memory=memory).results}

    return applied

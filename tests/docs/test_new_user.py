"""A new user installs symvet from a wheel or a git URL, and follows the README in another folder."""

import shlex
import shutil
import venv

import pytest

from tests.docs.transcripts import ROOT, blocks, follow, shell

pytestmark = pytest.mark.slow

README = ROOT / "README.md"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder / "bin"


def succeeds(command, folder, programs):
    status, output = shell(command, folder, programs)
    assert status == 0, output
    return output


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_readme_leads_to_a_checked_paper_and_a_report(source, programs, tmp_path):
    succeeds("pip uninstall -y symvet", tmp_path, programs)
    if source == "wheel":
        assert "pip install .\n" in blocks(README, "sh")
        succeeds("pip install .", ROOT, programs)
    elif (ROOT / ".git").exists():
        succeeds(f"pip install {shlex.quote(f'git+{ROOT.as_uri()}')}", tmp_path, programs)
    else:
        pytest.skip("this is not a git checkout")
    assert str(programs.parent) in succeeds("python -c 'import symvet; print(symvet.__file__)'", tmp_path, programs)
    follow(README, tmp_path, programs)
    assert "<math" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    succeeds("symvet check landes2020", tmp_path, programs)
    if source == "wheel" and shutil.which("latexmk"):
        succeeds("symvet report landes2020 -o landes --pdf", tmp_path, programs)
        assert (tmp_path / "landes" / "appendix.pdf").read_bytes().startswith(b"%PDF")


def test_ci_runs_the_commands_that_the_readme_gives():
    script = (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    commands = [block for block in blocks(README, "sh") if block.startswith("python3 -m venv")]
    assert len(commands) == 2
    assert all(command in script for command in commands)

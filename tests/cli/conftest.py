import os
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from symvet.cli.app import app

COMMAND = [sys.executable, "-m", "symvet"]
OPENING = 'from symvet import *\nx, y = symbols("x y")\npaper = Paper("Title")\n'


@pytest.fixture
def start(tmp_path):
    """Starts the real command in a fresh folder. It hears Ctrl-C even if the tests are a background job."""

    def started(*arguments, environment=None, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        if os.name == "posix":
            options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        settings = os.environ | (environment or {})
        return subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, env=settings, **(pipes | options))

    return started


@pytest.fixture
def run(start):
    """Runs the real command, and gives its status, output and errors."""

    def finished(*arguments, **options):
        with start(*arguments, **options) as process:
            output, errors = process.communicate(timeout=120)
        assert "Traceback" not in errors
        return process.returncode, output, errors

    return finished


@pytest.fixture
def call(tmp_path, monkeypatch):
    """The same within this process, which is quicker."""
    monkeypatch.chdir(tmp_path)

    def called(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    return called


@pytest.fixture
def proof(tmp_path):
    """Writes a proof file whose own lines start at line 4."""

    def written(*lines, name="proof.py"):
        (tmp_path / name).write_text(OPENING + "\n".join(lines) + "\n", encoding="utf-8")
        return name

    return written

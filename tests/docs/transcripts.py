"""Follows a page of the manual as a reader would, in one folder.

A fenced block after `<!-- file: NAME -->` is saved under that name. In a `console` block, each line that starts with
`$` is run by the shell and must print the lines after it, where a line `...` stands for any lines.
"""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
_BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?(`{3,})(\w*)\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return [text for _, _, kind, text in _BLOCK.findall(page.read_text(encoding="utf-8")) if kind == language]


def shell(command, folder, programs):
    """The status and output of a command, with the folder `programs` first on the path."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "PYTHONPATH"))}
    settings |= {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "100"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    done = subprocess.run(command, shell=True, cwd=folder, env=settings, timeout=1200, **pipes)
    return done.returncode, done.stdout


def is_shown(output, shown):
    lines = (r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in shown.splitlines())
    return bool(re.fullmatch("".join(lines) + r"\n*", "".join(f"{line.rstrip()}\n" for line in output.splitlines())))


def follow(page, folder, programs):
    for name, _, language, text in _BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        for command, shown in _COMMAND.findall(text) if language == "console" else ():
            status, output = shell(command, folder, programs)
            assert is_shown(output, shown.rstrip("\n")), f"$ {command}\n{output}"
            assert status in (0, 1, 3) or "error" in shown, f"$ {command}\n{output}"

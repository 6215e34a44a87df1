"""Tells from their text alone which files are papers.

This is stricter than `symvet check`, since nobody has asked for these files to be run. A Python paper starts with
`paper = Paper(...)` at the top level of a module that imports symvet. A manuscript must carry a directive.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from symvet.document.errors import InputError
from symvet.read.folders import GENERATED, MANUSCRIPTS, RESULT, proof_files

_START = re.compile(r"^\w+\s*(?::[^=\n]+)?=\s*(?:\w+\.)?Paper\s*\(", re.MULTILINE)
_TEST = re.compile(r"^\s*(?:(?:async )?def test|class \w*Test)", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+\.?(\w+)|(?:from[ \t]+\.[ \t]+)?import[ \t]+(\([^)]*|.*))", re.MULTILINE)
_TEX_DIRECTIVE = re.compile(r"(?<!\\)%[% \t]*symvet[ \t]*:", re.IGNORECASE)
_MARKDOWN_DIRECTIVE = re.compile(r"<!--\s*symvet\s*:", re.IGNORECASE)
_TEX_VERBATIM = re.compile(r"\\begin\{([Vv]erbatim|lstlisting|minted)\}.*?\\end\{\1\}|\\verb\*?(\W).*?\2", re.DOTALL)
_MARKDOWN_CODE = re.compile(r"^ *(`{3,}|~{3,})(?! *\{(?:proof|theorem)).*?^ *\1|`[^`\n]+`", re.DOTALL | re.MULTILINE)
_INPUT = re.compile(r"\\(?:input|include|subfile)\b\s*\{?([^{}\s%]+)")
_FARTHEST_MAIN = 3
"""How many folders above a LaTeX file to look for one that inputs it."""


class Finder:
    """`is_test` says which Python files pytest takes for tests."""

    def __init__(self, is_test: Callable[[Path], bool]) -> None:
        self._has_test_name = is_test
        self._python = cache(self._python_papers)
        self._inputs = cache(_inputs)

    def _is_test(self, file: Path) -> bool:
        """`ratio_test.py` may be about a statistical test: it is a proof if it has a theorem and no test in it."""
        if not self._has_test_name(file):
            return False
        return file.name.startswith("test_") or not RESULT.search(text := _text(file)) or bool(_TEST.search(text))

    def paper_of(self, file: Path) -> Path | None:
        """What to read for the steps in `file`: the file itself, or its folder."""
        if file.suffix == ".py":
            return None if self._is_test(file) else self._python(file.parent).get(file)
        if file.suffix.lower() == ".tex":
            return file if self._is_latex_paper(file) else None
        is_markdown = file.suffix.lower() in MANUSCRIPTS and _MARKDOWN_DIRECTIVE.search(text := _text(file))
        return file if is_markdown and _MARKDOWN_DIRECTIVE.search(_MARKDOWN_CODE.sub("", text)) else None

    def _is_latex_paper(self, file: Path) -> bool:
        """A file that another one inputs is checked as a part of that one."""
        texts = [text for text in map(_text, self._inputs(file)) if GENERATED not in text]
        if not any(_TEX_DIRECTIVE.search(_TEX_VERBATIM.sub("", text)) for text in texts):
            return False
        others = (other for folder in file.parents[:_FARTHEST_MAIN] for other in folder.glob("*.tex"))
        return not any(file in self._inputs(other) and other not in self._inputs(file) for other in others)

    def _python_papers(self, folder: Path) -> dict[Path, Path]:
        """A folder is run whole only if imports tie all of its files to the paper."""
        try:
            files = proof_files(folder)
        except InputError:
            return {}
        candidates = [*files, *(path for path in folder.glob("_*.py") if path.name != "__main__.py")]
        texts = {path: _text(path) for path in candidates if not self._is_test(path)}
        starts = [path for path, text in texts.items() if _starts_a_paper(text)]
        if not starts:
            return {}
        imports = {path: _imported(text, folder) for path, text in texts.items()}
        tied = set(starts)
        while more := {
            path for path in texts.keys() - tied if imports[path] & tied or any(path in imports[t] for t in tied)
        }:
            tied |= more
        if len(starts) == 1 and len(tied) > 1 and tied.issuperset(files):
            return dict.fromkeys(files, folder)
        return {path: path for path in [path for path in tied if RESULT.search(texts[path])] or starts}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError:
        return ""


def _starts_a_paper(text: str) -> bool:
    """A file that Python cannot parse goes by its looks, so that its fault is reported."""
    if not (_START.search(text) and re.search(r"^(?:from|import)[ \t].*\bsymvet\b", text, re.MULTILINE)):
        return False
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return True
    return any(isinstance(s, ast.Assign | ast.AnnAssign) and _START.match(ast.unparse(s)) for s in statements)


def _imported(text: str, folder: Path) -> set[Path]:
    names = [name for found in _IMPORT.findall(text) for name in re.findall(r"\w+", " ".join(found))]
    package = ["__init__"] * bool(re.search(r"^[ \t]*from[ \t]+\.[ \t]", text, re.MULTILINE))
    return {folder / f"{name}.py" for name in (*names, *package)}


def _inputs(main: Path) -> set[Path]:
    """`main` and the files that it inputs, at any depth."""
    found, pending = set(), [main]
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            names = _INPUT.findall(re.sub(r"(?<!\\)%.*", "", _text(file)))
            pending += [main.parent / (name.removesuffix(".tex") + ".tex") for name in names if ".." not in name]
    return found

"""Tells from their text alone which files are papers.

This is stricter than `symvet check`, since nobody has asked for these files: a manuscript must carry a directive.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from symvet.document.errors import InputError
from symvet.read.folders import GENERATED, MANUSCRIPTS, holds_tests, proof_files, python_papers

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
        self._python = cache(_python_papers)
        self._inputs = cache(_inputs)

    def paper_of(self, file: Path) -> Path | None:
        """What to read for the steps in `file`: the file itself, or its folder."""
        if file.suffix == ".py":
            paper = self._python(file.parent).get(file)
            return None if paper and self._has_test_name(file) and holds_tests(_text(file)) else paper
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


def _python_papers(folder: Path) -> dict[Path, Path]:
    try:
        papers = python_papers(folder)
    except InputError:
        return {}
    return dict.fromkeys(proof_files(folder), folder) if papers == [folder] else {path: path for path in papers}


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError:
        return ""


def _inputs(main: Path) -> set[Path]:
    """`main` and the files that it inputs, at any depth."""
    found, pending = set(), [main]
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            names = _INPUT.findall(re.sub(r"(?<!\\)%.*", "", _text(file)))
            pending += [main.parent / (name.removesuffix(".tex") + ".tex") for name in names if ".." not in name]
    return found

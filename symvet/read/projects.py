"""Finds the manuscript that a file is part of. A section that is checked alone lacks its macros and its premises."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from symvet.document.errors import InputError
from symvet.read.buffers import is_file
from symvet.read.folders import GENERATED, MAIN, MANUSCRIPTS, folders_under
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.tokens import PACKAGES, load

MODEL = ".symvet"
PARTS = (*MANUSCRIPTS, *PACKAGES, MODEL)
"""The endings of the files that a manuscript may be made of."""

_ROOT = re.compile(r"^%\s*!\s*TeX\s+root\s*=\s*(.*\S)|^%+\s*TeX-master:\s*\"(.+)\"", re.IGNORECASE | re.MULTILINE)
_HIGHEST = 3  # folders above a file in which its main file is sought


def identity(path: str | Path) -> str:
    """The same for all the names of one file."""
    return os.path.normcase(os.path.realpath(path))


def model_of(paper: Path) -> Path | None:
    """`paper.symvet` beside `paper.tex`."""
    return model if is_file(model := paper.with_suffix(MODEL)) else None


def root_named(text: str) -> str:
    """The main file that a comment in `text` names, if one does."""
    named = _ROOT.search(text)
    return (named[1] or named[2]) if named else ""


class Projects:
    """Each file is read at most once, so make a new one when files have changed."""

    def __init__(self) -> None:
        self._texts: dict[Path, str] = {}
        self._parts: dict[Path, set[str]] = {}

    def papers_of(self, file: Path) -> list[Path]:
        """The main files that read `file`, the nearest first. A manuscript that none reads is its own."""
        if file.suffix.lower() == MODEL:
            return [path for path in _beside(file.parent) if path.stem == file.stem]
        return list(dict.fromkeys(self._tops(file, {identity(file)}))) if file.suffix.lower() in PARTS else []

    def papers_under(self, folder: Path) -> list[Path]:
        """Those at any depth, without LaTeX that is part of no document, if there is a document."""
        files = [file for below in (folder, *folders_under(folder)) for file in _beside(below)]
        found = dict.fromkeys(paper for file in files for paper in self.papers_of(file))
        has_document = any(map(self._is_document, found))
        return [paper for paper in found if not (has_document and _is_latex(paper)) or self._is_document(paper)]

    def is_generated(self, file: Path) -> bool:
        return GENERATED in self._text(file)

    def _tops(self, file: Path, seen: set[str]) -> Iterator[Path]:
        readers = [] if self._is_document(file) else [r for r in self._readers(file) if identity(r) not in seen]
        for reader in readers:
            yield from self._tops(reader, seen | {identity(reader)})
        if not readers and file.suffix.lower() in MANUSCRIPTS:
            yield file

    def _readers(self, file: Path) -> Iterable[Path]:
        named = root_named(self._text(file))
        root = Path(os.path.normpath(file.parent / named)) if named else file
        for path in (root, root.parent / f"{root.name}.tex") if named else ():
            if _is_latex(path) and is_file(path) and self._reads(path, file):
                return [path]
        return [
            path
            for folder in _upwards(file.parent)
            for path in _beside(folder)
            if (self._is_document(path) if _is_latex(path) else self._names(path, file))
            and not self.is_generated(path)
            and self._reads(path, file)
        ]

    def _names(self, page: Path, file: Path) -> bool:
        """Whether a page of Markdown may include `file`, which is quicker to tell than whether it does."""
        return file.name in self._text(page)

    def _is_document(self, file: Path) -> bool:
        return _is_latex(file) and bool(MAIN.search(self._text(file)))

    def _reads(self, paper: Path, file: Path) -> bool:
        if paper not in self._parts:
            expander = Expander(paper.parent)
            with suppress(InputError, RecursionError):
                expander.paper(paper)
            self._parts[paper] = set(map(identity, expander.sources)) - {identity(paper)}
        return identity(file) in self._parts[paper]

    def _text(self, file: Path) -> str:
        if file not in self._texts:
            self._texts[file] = ""
            with suppress(InputError):
                self._texts[file] = load(file).text
        return self._texts[file]


def _is_latex(file: Path) -> bool:
    return file.suffix.lower() == ".tex"


def _beside(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in MANUSCRIPTS and os.path.isfile(path))
    except OSError:
        return []


def _upwards(folder: Path) -> Iterator[Path]:
    """As far as the top of a repository."""
    for _ in range(_HIGHEST + 1):
        yield folder
        if os.path.exists(folder / ".git") or folder.resolve() == folder.resolve().parent:
            return
        folder = Path(os.path.normpath(folder / ".."))

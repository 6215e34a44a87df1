"""Finds what a path or the name of a shipped paper refers to, and hands it to the right reader."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from symvet.document.errors import InputError, Place
from symvet.read.folders import MANUSCRIPTS, folders_under, papers_at, written_title

if TYPE_CHECKING:
    from symvet.document.structure import Document

PROOFS = "proofs"
_NO_PAPER = "this folder holds no proof file and no .tex file"
_inputs: ContextVar[set[Path]] = ContextVar("inputs")


def shipped() -> dict[str, Path]:
    """The folder of each paper that comes with symvet, by name: inside the package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    proofs = package / PROOFS if (package / PROOFS).is_dir() else package.parent / PROOFS
    return {
        folder.relative_to(proofs).as_posix(): folder
        for folder in folders_under(proofs)
        if any(folder.glob("*.py")) or any(folder.glob("*.tex"))
    }


def shipped_titles() -> dict[str, str]:
    """A paper is read only if its title cannot be seen in its text."""
    return {
        name: written_title(_paper_in(folder)) or str(read_document(folder).title) for name, folder in shipped().items()
    }


def papers_in(target: str | Path | None = None) -> list[Path]:
    """The papers that a path or a name stands for, each fit for `read_document`. There is at least one.

    A file, a shipped paper, and a folder of Python files that make up one paper stand for themselves. Any other folder
    stands for the papers in it at any depth. With no target, they are those in the current folder and under `proofs`.
    """
    if target is None:
        found = papers_at(Path()) + (_papers_under(Path(PROOFS)) if os.path.isdir(PROOFS) else [])
        if not found:
            raise InputError(
                "there is no paper in this folder: start one with `symvet new paper.tex`, or name a file, a folder or "
                f"a shipped paper: {', '.join(shipped())}"
            )
        return found
    path = _located(target)
    if not path.is_dir():
        return [path]
    found = _papers_of(path) if path == Path(target) else [_paper_in(path)]
    if not found:
        raise InputError(_NO_PAPER, Place(str(path)))
    return found


def read_document(target: str | Path, model: Path | None = None) -> Document:
    """The paper at a path, or else the shipped paper of that name. `model` holds directives for a manuscript."""
    path = _located(target)
    if path.is_dir():
        path = _paper_in(path)
    if path.suffix.lower() in MANUSCRIPTS and not path.is_dir():
        from symvet.read.latex import read_latex

        document = read_latex(path, model)
        texts = document.reading.texts if document.reading else ()
        _inputs.get(set()).update([path], filter(None, [model]), map(Path, texts))
        return document
    if not path.is_dir() and path.suffix.lower() != ".py":
        raise InputError("symvet reads .py, .tex, .md, .qmd and .Rmd files, and folders of .py files", Place(str(path)))
    if model is not None:
        raise InputError("a model file goes with LaTeX or Markdown: a Python proof declares its own", Place(str(model)))
    from symvet.read.python import read_python

    document, files = read_python(path)
    _inputs.get(set()).update(map(Path, files))
    return document


@contextmanager
def inputs() -> Iterator[set[Path]]:
    """Collects the files of every paper that is read within the block."""
    token = _inputs.set(set())
    try:
        yield _inputs.get()
    finally:
        _inputs.reset(token)


def _located(target: str | Path) -> Path:
    """A path wins over a shipped name, unless it is a folder with no paper, such as one that holds the reports."""
    papers, name, path = shipped(), str(target).replace(os.sep, "/").rstrip("/"), Path(target)
    exists = bool(str(target)) and os.path.exists(target)
    if name in papers and (not exists or (path.is_dir() and not _papers_of(path))):
        return papers[name]
    if exists:
        return path
    close = difflib.get_close_matches(name, papers, 1)
    hint = f"did you mean {close[0]}?" if close else f"the shipped papers are {', '.join(papers) or 'missing'}"
    raise InputError(f"there is no file, folder or shipped paper called {str(target)!r}: {hint}")


def _papers_of(named: Path) -> list[Path]:
    own = papers_at(named, is_named=True)
    return own if named in own else own + [paper for folder in folders_under(named) for paper in papers_at(folder)]


def _papers_under(top: Path) -> list[Path]:
    return [paper for folder in (top, *folders_under(top)) for paper in papers_at(folder)]


def _paper_in(folder: Path) -> Path:
    """The one paper in `folder` itself. If the folder's Python files make one up, that is the folder."""
    papers = papers_at(folder, is_named=True)
    if folder in papers or len(papers) == 1:
        return papers[0]
    listed = ", ".join(map(str, _papers_of(folder)))
    raise InputError(f"name one paper: {listed}" if listed else _NO_PAPER, Place(str(folder)))

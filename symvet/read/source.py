"""Finds what a path or the name of a shipped paper refers to, and hands it to the right reader."""

from __future__ import annotations

import difflib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from symvet.document.errors import InputError, Place

if TYPE_CHECKING:
    from symvet.document.structure import Document

MANUSCRIPTS = (".tex", ".md", ".qmd", ".rmd")


def shipped() -> dict[str, Path]:
    """The folder of each paper that comes with symvet, by name: inside the package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    proofs = package / "proofs" if (package / "proofs").is_dir() else package.parent / "proofs"
    folders = sorted(proofs.glob("[!_.]*"))
    return {folder.name: folder for folder in folders if any(folder.glob("*.py")) or any(folder.glob("*.tex"))}


def read_document(target: str | Path, model: Path | None = None) -> Document:
    """The paper at a path, or else the shipped paper of that name. `model` holds directives for a manuscript."""
    path = _located(target)
    if path.is_dir():
        path = _paper_in(path)
    if path.suffix.lower() in MANUSCRIPTS and not path.is_dir():
        from symvet.read.latex import read_latex

        return read_latex(path, model)
    if not path.is_dir() and path.suffix.lower() != ".py":
        raise InputError("symvet reads .py, .tex, .md, .qmd and .Rmd files, and folders of .py files", Place(str(path)))
    if model is not None:
        raise InputError("a model file goes with LaTeX or Markdown: a Python proof declares its own", Place(str(model)))
    from symvet.read.python import read_python

    return read_python(path)


def _located(target: str | Path) -> Path:
    if str(target) and os.path.exists(target):
        return Path(target)
    papers = shipped()
    if str(target) in papers:
        return papers[str(target)]
    close = difflib.get_close_matches(str(target), papers, 1)
    hint = f"did you mean {close[0]}?" if close else f"the shipped papers are {', '.join(papers) or 'missing'}"
    raise InputError(f"there is no file, folder or shipped paper called {str(target)!r}: {hint}")


def _paper_in(folder: Path) -> Path:
    """The folder itself if it holds Python, else its one LaTeX file."""
    if any(folder.glob("*.py")):
        return folder
    manuscripts = sorted(folder.glob("*.tex"))
    if len(manuscripts) == 1:
        return manuscripts[0]
    if manuscripts:
        raise InputError(f"name the file to check: {', '.join(p.name for p in manuscripts)}", Place(str(folder)))
    raise InputError("this folder holds no .py or .tex file", Place(str(folder)))

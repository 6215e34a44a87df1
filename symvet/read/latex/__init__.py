"""Reads derivations in LaTeX and Markdown as their authors wrote them. docs/latex-input.md is the manual.

    tokens, markdown, macros    files into tokens, with macros expanded and inputs followed
    outline, model              environments and scopes, with their formulas and directives
    typesetting, atoms, shapes  a formula as it looks
    remarks, rows               its reasons and conditions, and its statements
    survey, plan                what each name is, and what is declared where
    words, grammar, terms, ...  each expression, read whole or not at all
    blocks, premises, assembly  the document

No text is ever run as code.
"""

from __future__ import annotations

from pathlib import Path

from symvet.document.errors import InputError, Place
from symvet.document.reading import Reading
from symvet.document.structure import Document
from symvet.read.latex.assembly import Assembly
from symvet.read.latex.hypotheses import survey_of
from symvet.read.latex.meanings import Paper
from symvet.read.latex.model import outline_of
from symvet.read.latex.patches import patch
from symvet.read.latex.plan import Plan
from symvet.read.latex.starting import model_text

__all__ = ["patch", "read_latex", "starting_model"]


def read_latex(path: Path, model: Path | None = None) -> Document:
    """The paper at `path`, under its own directives and those in the file `model`."""
    return _read(path, model, model is not None)


def _read(path: Path, model: Path | None, has_model: bool) -> Document:
    try:
        outline, sources = outline_of(path, model)
        assembly = Assembly(Plan(outline.root, Paper(survey_of(outline.root))), has_model)
    except RecursionError:
        raise InputError("environments, inputs or definitions are nested too deeply", Place(str(path))) from None
    texts = {source.file: source.saved for source in sources}
    passages = tuple(assembly.displays), tuple(assembly.others), tuple(assembly.unchecked)
    reading = Reading(*passages, texts, tuple(assembly.premises.found), has_model, str(path))
    return Document(outline.title or path.name, assembly.theorems, reading=reading)


def starting_model(path: Path) -> str:
    """The text of a first model file for the paper at `path`."""
    return model_text(_read(path, None, has_model=True))

"""Reads derivations in LaTeX and Markdown as their authors wrote them. docs/manuscripts.md is the manual.

    source    files into tokens, with macros expanded and inputs followed
    outline   sections, theorems, proofs and model files
    layout    displays into rows, relations and remarks
    names     the sort and scope of each name
    parse     rows into terms
    roles     wording, definitions, hypotheses and directives
    build     all of that into a document

`typescript` gives the paper back as LaTeX, for its appendix, and `printed` gives it as its reader sees it.

No text is ever run as code.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from symvet.document.errors import InputError, Place
from symvet.document.manuscript import Manuscript
from symvet.document.reading import Reading
from symvet.document.structure import Document
from symvet.document.typescript import Typescript
from symvet.read.latex.build.assembly import Assembly
from symvet.read.latex.names.evidence import gather
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.names.stated import may_have_arrays
from symvet.read.latex.outline.drafts import Drafts
from symvet.read.latex.outline.gathering import Outline
from symvet.read.latex.outline.model import outline_of
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.phrases import paraphrase
from symvet.read.latex.roles.surveying import sorts_declared, survey_of
from symvet.read.latex.source.lazy import begin_reading, forget_atoms
from symvet.read.latex.source.tokens import Source


def read_latex(path: Path, model: Path | None = None, drafts: Drafts | None = None) -> Document:
    """The paper at `path`, under its own directives and those in the file `model`."""
    begin_reading()
    if drafts:
        drafts.begin()
    else:
        forget_atoms()
    try:
        outline, sources = outline_of(path, model, paraphrase, drafts)
        survey = gather(outline.root, survey_of(outline.root))
        declared = sorts_declared(outline.root, survey)
        if any(map(may_have_arrays, survey.regions.all)):
            from symvet.read.latex.parse.sorting import sort_arrays

            sort_arrays(survey, declared)
        assembly = Assembly(Plan(outline.root, Paper(survey)), model is not None, outline.faults)
    except RecursionError:
        raise InputError("environments, inputs or definitions are nested too deeply", Place(str(path))) from None

    def printed() -> Manuscript:
        from symvet.read.latex.printed import manuscript

        return manuscript(path, model, sources, outline.root)

    texts = {source.file: source.saved for source in sources}
    passages = tuple(assembly.displays), tuple(assembly.others), tuple(assembly.unchecked)
    relations = assembly.relations.stated, tuple(assembly.asides), assembly.relations.inferred
    reading = Reading(*passages, texts, str(model or ""), str(path), *relations)
    reading = replace(reading, sorts=tuple(survey.regions.relied_on()), setting=assembly.setting)
    reading = replace(reading, defined=tuple(assembly.defined))
    typescript = partial(_typescript, outline, assembly.plan, reading, sources[-1] if model else None)
    reading = replace(reading, typescript=cache(typescript), manuscript=printed)
    return Document(outline.title or path.name, assembly.theorems, reading=reading)


def _typescript(outline: Outline, plan: Plan, reading: Reading, model: Source | None) -> Typescript:
    from symvet.read.latex.typescript.whole import typescript_of

    return typescript_of(outline, plan, reading, model)

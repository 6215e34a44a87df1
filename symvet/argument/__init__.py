"""Reads a manuscript as an argument: what each relation rests on, and whether one that does not follow is a slip.

    names, substitution   what a formula speaks of, and putting a name's value for it
    context, premises     the lines in a step's context, nearest first, without those that are shadowed
    sketch, solving       points at which some premises hold, to choose among them without proving
    arrays, symmetry      points for matrices, and the lines that only a symmetry would make true
    understood            what goes without saying of a matrix
    recall                a sketch whose answers the cache may have
    laws, optima          what follows from a line that holds on a range, and from a first-order condition
    densities             what a line says of a density at other values, and what an entropy stands for
    inference             the proof of a step from the premises that it needs
    support               what a verdict that holds is conditional on
    presumptions          the names that it holds constant, in spite of words that were not read
    impossible            the conditions that the paper itself denies
    edits, evidence       near misses, and the other grounds for an accusation
    mislaid, twice        slips among densities, and a name that is defined twice
    remedies              the independence that would close a gap
    point, bearing        the point against a step, and the lines that it must meet
    outcomes, matching    distributions for that point, and special points for lines that are hard to solve
    accusation            what becomes of a line that fails, and the lines that only carry a slip on
    telling               when a slip can be told, though the rest of the paper is still to be judged
    verdicts, paper       one relation's verdict, and the paper's report

Only `substitution`, `laws`, `densities` and `optima` are trusted. The rest chooses premises, which each verdict names.
docs/verdicts.md is the manual.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from symvet.check.document import Memory, check_document
from symvet.document.errors import InputError, Place
from symvet.document.structure import Document
from symvet.repair import with_repairs
from symvet.results.progress import Checking, Finished, Progress, Read
from symvet.results.result import Report

if TYPE_CHECKING:
    from symvet.cache.store import Cache
    from symvet.read.latex.outline.drafts import Drafts


def check_manuscript(
    path: Path,
    model: Path | None = None,
    *,
    texts: Mapping[Path, str] | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
    cache: Cache | None = None,
    overran: Collection[Place] = (),
    drafts: Drafts | None = None,
) -> Generator[Progress, None, None]:
    """Reads and checks the LaTeX or Markdown at `path`, and yields each result as soon as it is final.

    `texts` stand in for files, which need not exist. The relations at the places that `overran` are not tried.
    With `drafts`, it is read sooner after an edit, and the document of the check before must no longer be used.
    Work is done only while the next item is asked for, so to stop, ask for no more. No Python file is ever run.
    Raises `InputError` if the paper cannot be read at all.
    """
    from symvet.read.buffers import holding
    from symvet.read.folders import MANUSCRIPTS
    from symvet.read.latex import read_latex

    if path.suffix.lower() not in MANUSCRIPTS:
        raise InputError("a manuscript is a .tex, .md, .qmd or .Rmd file", Place(str(path)))
    with holding(texts or {}):
        document = read_latex(path, model, drafts)
    yield from refereeing(document, timeout=timeout, jobs=jobs, cache=cache, overran=overran)


def refereeing(
    document: Document,
    *,
    as_printed: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
    memory: Memory | None = None,
    cache: Cache | None = None,
    overran: Collection[Place] = (),
) -> Generator[Progress, None, None]:
    """The same for a paper that has been read. Each step of a proof file is a claim, and all come at the end."""
    known: Memory = memory if memory is not None else cache.results if cache else {}
    stream = _progress(document, as_printed, timeout, jobs, known, overran)
    if cache is None:
        return stream
    from symvet.cache.use import cached

    return cached(stream, cache)


def _progress(
    document: Document, as_printed: bool, timeout: float, jobs: int | None, memory: Memory, overran: Collection[Place]
) -> Generator[Progress, None, None]:
    yield Read(document)
    if document.reading is None:
        report = check_document(document, as_printed=as_printed, timeout=timeout, jobs=jobs, memory=memory)
        yield Finished(with_repairs(report, timeout=timeout, jobs=jobs, memory=memory))
    else:
        from symvet.argument.paper import argued

        yield from argued(document, document.reading, timeout, jobs, memory, overran)


def referee(
    document: Document,
    *,
    as_printed: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
    memory: Memory | None = None,
    cache: Cache | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """The verdicts on a paper, with repairs. `progress` is told how many relations are done, and how many there are."""
    for news in refereeing(document, as_printed=as_printed, timeout=timeout, jobs=jobs, memory=memory, cache=cache):
        if isinstance(news, Checking) and progress:
            progress(news.done, news.count)
    assert isinstance(news, Finished)
    return news.report

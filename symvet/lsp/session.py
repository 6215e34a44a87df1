"""The open buffers, and the one thread that keeps their papers checked.

Every change makes the check under way stale. That stops after its current step, and if the step goes on, its workers
are ended. So nothing is shown that was found in an older text, but for marks that wait to be replaced.
"""

from __future__ import annotations

import gc
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from symvet.argument import check_manuscript
from symvet.cache.store import Cache
from symvet.document.errors import InputError, Place
from symvet.document.steps import Step, document_steps
from symvet.lsp.marks import Mark, carried, marks
from symvet.lsp.texts import Layout, Text
from symvet.read.buffers import holding, noting
from symvet.read.latex.outline.drafts import Drafts
from symvet.read.latex.source.tokens import load
from symvet.read.projects import Projects, identity, model_of, root_named
from symvet.results.progress import Accused, Checked, Checking, Finished, Read
from symvet.results.result import Report
from symvet.results.verdict import Verdict
from symvet.run import pool, workers
from symvet.write.findings import tally

_NOT_CHECKED = "not checked"
_QUIET = 0.01  # seconds with no change before a check starts
_IDLE = 0.1  # and before garbage is collected, which would otherwise hold up every third check
_PATIENCE = 0.3  # seconds that a stale step may go on, since a new worker takes about as long to start


@dataclass(frozen=True)
class Analysis:
    """What is known of one paper, from these `texts`. It has a `report` once the check is done."""

    texts: Mapping[str, Text]
    marks: Sequence[Mark]
    report: Report | None = None
    layout: Layout | None = None
    files: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "files", frozenset(map(identity, self.texts)))


class Listener(Protocol):
    """It is called in the checking thread. `revision` is what `Session.update` gave for the texts that were read."""

    def show(self, analyses: Sequence[Analysis], revision: int) -> None: ...

    def progress(self, paper: Path, done: int, count: int) -> None: ...

    def log(self, message: str) -> None: ...

    def rest(self) -> None: ...


class _Stale(Exception):
    pass


class Session:
    def __init__(self, listener: Listener, timeout: float, jobs: int | None, cache: Cache) -> None:
        self.analyses: Mapping[Path, Analysis] = {}
        self.revision = 0
        self._listener, self._timeout, self._jobs = listener, timeout, jobs
        self._cache = cache
        self._buffers: Mapping[Path, str] = {}
        self._changed: dict[str, bool] = {}  # each file, the latest last, and whether it was saved
        self._papers: dict[Path, Path] = {}  # the main file of each buffer
        self._roots: dict[Path, str] = {}  # and the one that it names
        self._sought: dict[Path, set[str]] = {}  # the files that each paper's reading looked for
        self._overran: dict[Path, set[object]] = {}
        self._drafts: dict[Path, Drafts] = {}
        self._cancel: Callable[[], None] | None = None
        self._turn = threading.Condition()
        self._settled = 0
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, name="checks", daemon=True)
        self._thread.start()

    def update(self, buffers: Mapping[Path, str], changed: Sequence[Path], is_saved: bool = False) -> None:
        """These are now the open buffers. A save also has main files sought again, and steps that overran retried."""
        with self._turn:
            self._buffers = dict(buffers)
            self._overran = {} if is_saved else self._overran
            for file in map(identity, changed):
                self._changed[file] = self._changed.pop(file, False) or is_saved
            self._outdate(_PATIENCE)

    def is_settled(self, seconds: float) -> bool:
        """Waits that long for `analyses` to be those of the latest texts."""
        with self._turn:
            return self._turn.wait_for(lambda: self._settled == self.revision, seconds)

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._outdate(0)
        self._thread.join(1)

    def _outdate(self, patience: float) -> None:
        self.revision += 1
        self._turn.notify_all()
        if cancel := self._cancel:
            timer, self._cancel = threading.Timer(patience, cancel), None
            timer.daemon = True
            timer.start()

    def _work(self) -> None:
        workers.warm(self._jobs)
        gc.freeze()
        while True:
            with pool.cancellable() as cancel:
                with self._turn:
                    self._turn.wait_for(lambda: self._settled != self.revision)
                    while not self._is_closed and self._turn.wait(_QUIET):
                        pass
                    if self._is_closed:
                        return
                    revision, buffers, changed = self.revision, self._buffers, dict(self._changed)
                    self._cancel = cancel
                with suppress(_Stale, KeyboardInterrupt), self._guarded():
                    self._round(revision, buffers, changed)
            with self._turn:
                self._cancel = None
                if revision == self.revision:
                    self._settled, self._changed = revision, {}
                    self._listener.rest()
                    self._turn.notify_all()
                is_idle = not self._turn.wait_for(lambda: self._settled != self.revision, _IDLE)
            if is_idle:
                gc.collect()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """The server outlives a fault of its own."""
        try:
            yield
        except _Stale:
            raise
        except Exception:
            self._listener.log(f"internal error: {traceback.format_exc()}")

    def _round(self, revision: int, buffers: Mapping[Path, str], changed: Mapping[str, bool]) -> None:
        is_saved = any(changed.values())
        done: set[Path] = set()
        for is_last in (False, True):  # a check may show that a buffer has joined a paper, or has left one
            papers = self._main_files(buffers, is_saved and not is_last)
            if self.analyses.keys() - papers:
                self.analyses = {paper: found for paper, found in self.analyses.items() if paper in papers}
                self._drafts = {paper: found for paper, found in self._drafts.items() if paper in papers}
                self._sought = {paper: found for paper, found in self._sought.items() if paper in papers}
                self._listener.show(list(self.analyses.values()), revision)
            latest = list(changed)[-1:]
            for paper in sorted(papers - done, key=lambda paper: (not self._has(paper, latest), paper)):
                old = self.analyses.get(paper)
                if is_saved or old is None or old.report is None or self._has(paper, list(changed)):
                    self._check(paper, buffers, revision)
                    done.add(paper)

    def _has(self, paper: Path, files: Sequence[str]) -> bool:
        own = {identity(file) for file, main in self._papers.items() if main == paper}
        return not own.union(self._sought.get(paper, ())).isdisjoint(files)

    def _main_files(self, buffers: Mapping[Path, str], afresh: bool) -> set[Path]:
        """A buffer stays with its paper while that reads it. One that stands alone joins any that comes to read it."""
        projects, known = Projects(), {} if afresh else self._papers
        self._papers, roots = {}, self._roots
        self._roots = {file: root_named(text) for file, text in buffers.items()}
        for file in buffers:
            key = identity(file)
            readers = [p for p, found in self.analyses.items() if key in found.files and identity(p) != key]
            paper = known.get(file) if self._roots[file] == roots.get(file) else None
            if paper is None or (paper not in readers if identity(paper) != key else readers):
                with holding(buffers):
                    found = projects.papers_of(file)
                found = readers if readers and found == [file] else found  # its main file is not on the disk yet
                paper = next((paper for paper in found if paper in buffers), found[0] if found else None)
            if paper:
                self._papers[file] = paper
        return set(self._papers.values())

    def _check(self, paper: Path, buffers: Mapping[Path, str], revision: int) -> None:
        start = time.monotonic()
        try:
            with holding(buffers), noting(self._sought.setdefault(paper, set())):
                told = tally(self._follow(paper, model_of(paper), buffers, revision).results) or "no steps"
        except _Stale:
            raise
        except Exception as error:
            if not isinstance(error, InputError):
                self._listener.log(f"internal error: {traceback.format_exc()}")
            self._keep(paper, _broken(paper, error, buffers), revision)
            told = "not checked"
        self._listener.log(f"{paper}: {told}, in {time.monotonic() - start:.1f} s")

    def _follow(self, paper: Path, model: Path | None, buffers: Mapping[Path, str], revision: int) -> Report:
        """A step that ran out of time is left until the next save, or it would hold up the check after every key."""
        slow, overran = self._overran.setdefault(paper, set()), set[Place]()
        old = shown = self.analyses.get(paper, Analysis({}, ()))
        stream = check_manuscript(
            paper,
            model,
            texts=buffers,
            timeout=self._timeout,
            jobs=self._jobs,
            cache=self._cache,
            overran=overran,
            drafts=self._drafts.setdefault(paper, Drafts()),
        )
        with closing(stream):
            for news in stream:
                if revision != self.revision:
                    raise _Stale
                match news:
                    case Read(document) if document.reading:
                        layout = Layout(document.reading)
                        asides = (line.step for line in layout.reading.stated if line.step)
                        steps = {step.place: step for step in (*document_steps(document), *asides)}
                        overran.update(place for place, step in steps.items() if slow and _question(step) in slow)
                        kept = [mark for mark in old.marks if mark.label != _NOT_CHECKED]
                        shown = Analysis(layout.texts, carried(kept, old.texts, layout.texts))
                    case Checking(_, done, count):
                        self._listener.progress(paper, done, count)
                    case Checked(result) if result.was_cut_short and result.verdict == Verdict.UNDECIDED:
                        slow.add(_question(steps.get(result.step.place, result.step)))
                    case Accused(report):
                        spans = {mark.span for mark in shown.marks}
                        if new := [m for m in marks(report, layout) if m.level == "error" and m.span not in spans]:
                            self._keep(paper, shown := replace(shown, marks=[*shown.marks, *new]), revision)
                    case Finished(report):
                        self._keep(paper, Analysis(layout.texts, marks(report, layout), report, layout), revision)
        return report

    def _keep(self, paper: Path, analysis: Analysis, revision: int) -> None:
        self.analyses = {**self.analyses, paper: analysis}
        self._listener.show(list(self.analyses.values()), revision)


def _question(step: Step) -> object:
    """What it asks, wherever it stands. A macro or a hypothesis far away may change that."""
    return step.claim, replace(step.context, assumptions=()), *(found.formula for found in step.context.assumptions)


def _broken(paper: Path, error: Exception, buffers: Mapping[Path, str]) -> Analysis:
    """A paper that cannot be checked at all says so, and keeps none of its old marks."""
    place, message = Place(str(paper)), f"a fault in symvet, which says nothing of your paper: {error!r}"
    if isinstance(error, InputError):
        place, message = error.place if error.place and error.place.file else place, error.message
    text = Text("")
    with holding(buffers), suppress(InputError):
        text = Text(load(Path(place.file)).saved)
    mark = Mark(text.rest_of_line(place), "error", _NOT_CHECKED, f"{paper.name} is not checked: {message}")
    return Analysis({place.file: text}, [mark])

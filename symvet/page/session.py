"""Answers the page's requests. Each answer is a run of events, and no work is done between one and the next.

    check     checking, step and faults as they come, then finished, and then a story for each step
    report    files: the HTML report
    appendix  files: the appendix, with the files that it needs beside it
    audit     files: the audit
    model     files: what `symvet init` prints
    claim     answer

Any of them may end in `refused`, for input that cannot be used, or in `failed`, for a fault in symvet.
"""

from __future__ import annotations

import base64
import gc
import json
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple
from pathlib import Path

from symvet import explore
from symvet.argument import check_manuscript
from symvet.cache.store import Cache, Rows
from symvet.check.prove import prove
from symvet.compose import proof_of, with_proofs
from symvet.document.errors import InputError, Place
from symvet.page.cards import Cards, Data, claim_card, exploration_card, is_late
from symvet.read.buffers import holding
from symvet.results.progress import Accused, Checked, Checking, Finished, Progress, Read
from symvet.results.result import Report
from symvet.run.inline import Watched
from symvet.run.workers import using
from symvet.write.findings import findings
from symvet.write.html import FILE, html_file
from symvet.write.model import starting_model
from symvet.write.tex.claim import proof_file
from symvet.write.tex.rendering import environment
from symvet.write.tex.reports import companion_files, report_files

_QUESTIONS = ("sign", "assumptions", "relax")
_CHECKS_TO_EXPLORE = 6  # the budget of an exploration, in timeouts


def prepare() -> None:
    """For an interpreter that does nothing else."""
    sys.setrecursionlimit(20_000)
    sys.set_int_max_str_digits(0)
    gc.freeze()
    gc.set_threshold(200_000)


class Relay:
    """The cache's rows, which the page holds for the next worker. `keep` gives it one, and `recall` asks for one."""

    def __init__(self, recall: Callable[[str], str], keep: Callable[[str, str], None]) -> None:
        self._recall, self._keep = recall, keep

    def get(self, name: str) -> bytes | None:
        return self._recall(name).encode() or None

    def put(self, texts: Mapping[str, bytes]) -> None:
        for name, text in texts.items():
            self._keep(name, text.decode())

    def close(self) -> None:
        pass


class Session:
    """Lasts as long as its worker. `tell` hears of each job, as `Watched` says. `rows` outlast the worker."""

    def __init__(self, tell: Callable[[str, float], None], rows: Rows | None = None) -> None:
        self._tell, self._cache = tell, Cache(rows)
        self._last: tuple[Data, Report] | None = None

    def respond(self, text: str) -> Iterator[str]:
        """The request and each event are JSON. The runner is in use only while an event is being made."""
        request = json.loads(text)
        runner, events = Watched(self._tell, request["lost"]), self._events(request)
        try:
            while True:
                with using(runner):
                    event = next(events, None)
                if event is None:
                    return
                yield json.dumps(event)
        except InputError as error:
            yield json.dumps({"type": "refused", "message": str(error)})
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            yield json.dumps({"type": "failed", "message": message, "trace": traceback.format_exc()})

    def _events(self, request: Data) -> Iterator[Data]:
        if request["type"] == "claim":
            yield {"type": "answer", **_answer(request)}
        elif request["type"] == "check":
            yield from self._check(request)
        else:
            yield from self._write(request)

    def _progress(self, request: Data) -> Iterator[Progress]:
        paper = request["paper"]
        for news in check_manuscript(
            Path(paper["main"]),
            Path(paper["model"]) if paper["model"] else None,
            texts=_texts(paper),
            timeout=request["timeout"],
            cache=self._cache,
            overran={Place(*place) for place in request["overran"]},
        ):
            if isinstance(news, Finished):
                self._last = _subject(request), news.report
            yield news

    def _check(self, request: Data) -> Iterator[Data]:
        for news in self._progress(request):
            match news:
                case Read(document):
                    assert document.reading is not None
                    cards = Cards(document.reading)
                case Checking():
                    yield _checking(news)
                case Checked(result):
                    yield {"type": "step", "step": cards.step(result), **_outcome(news)}
                case Accused(report):
                    yield {"type": "faults", "faults": cards.faults(findings(report))}
                case Finished(report):
                    found = findings(report)
                    steps = [cards.step(result) for result in report.results]
                    summary = cards.summary(report, found)
                    yield {"type": "finished", "steps": steps, "faults": cards.faults(found), **summary}
                    for at, result in enumerate(report.results):
                        yield {"type": "story", "at": at, "html": cards.story(result)}

    def _write(self, request: Data) -> Iterator[Data]:
        if self._last is None or self._last[0] != _subject(request):
            for news in self._progress(request):
                if isinstance(news, Checking):
                    yield _checking(news)
                elif isinstance(news, Checked):
                    yield {"type": "step", **_outcome(news)}
        assert self._last is not None
        yield {"type": "writing"}
        with holding(_texts(request["paper"])):
            files = _files(request["type"], self._last[1], request["timeout"])
        yield {"type": "files", "files": {name: base64.b64encode(content).decode() for name, content in files.items()}}


def _texts(paper: Data) -> dict[Path, str]:
    """A file that is not UTF-8 may come as a list of its bytes."""
    return {
        Path(name): given if isinstance(given, str) else bytes(given).decode("utf-8-sig", "surrogateescape")
        for name, given in paper["texts"].items()
    }


def _subject(request: Data) -> Data:
    """All that a report depends on."""
    return {"paper": request["paper"], "timeout": request["timeout"]}


def _checking(news: Checking) -> Data:
    return {"type": "checking", "place": astuple(news.place), "done": news.done, "count": news.count}


def _outcome(news: Checked) -> Data:
    """A step that used up its time in vain need not be tried again, when a later one ends the worker."""
    return {"late": astuple(news.result.step.place) if is_late(news.result) else None}


def _files(kind: str, report: Report, timeout: float) -> Mapping[str, bytes]:
    reading = report.document.reading
    assert reading is not None
    if kind == "model":
        name = Path(reading.file).with_suffix(".symvet").as_posix()
        return {name: "".join(f"{line}\n" for line in starting_model(report, reading)).encode(errors="replace")}
    report = with_proofs(report, timeout)
    if kind == "report":
        return {FILE: html_file(report, report, {}, None)}
    name = f"{kind}.tex"
    companions = companion_files(report) if kind == "appendix" else {}
    return {name: report_files(report, report, environment())[name], **companions}


def _answer(request: Data) -> Data:
    question, timeout = request["question"], request["timeout"]
    asked = request["claim"], request["assume"], request["network"] or None, request["regular"]
    if question in _QUESTIONS:
        found = getattr(explore, question)(*asked, timeout=timeout, budget=_CHECKS_TO_EXPLORE * timeout)
        return {"html": exploration_card(found), "latex": explore.as_latex(found).decode()}
    result = prove(*asked, timeout=timeout)
    proof = proof_of(result, timeout)
    return {"html": claim_card(result, proof), "latex": proof_file(result, proof, environment()).decode()}

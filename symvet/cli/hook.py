"""`symvet hook`: what the pre-commit hook and the GitHub Action run."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from symvet.cli.console import BAD_INPUT, Refusal, complain, say, wants_colour
from symvet.cli.options import Jobs, Model, NoCache, Timeout, Verbose

_OPEN = 3  # the exit status when nothing is at fault and not everything is proved


class Format(StrEnum):
    TEXT = "text"
    GITHUB = "github"


def hook(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Any files of manuscripts, or folders. By default, this folder."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail unless every step is proved or assumed.")] = False,
    form: Annotated[Format, typer.Option("--format", help="With github, add annotations for CI.")] = Format.TEXT,
    model: Model = None,
    verbose: Verbose = False,
    timeout: Timeout = 10.0,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> int:
    """Check the manuscripts that these files are part of, and fail only for a fault. No Python file is run."""
    from symvet.argument import referee
    from symvet.cache.store import user_cache
    from symvet.document.errors import InputError, Place
    from symvet.read.latex import read_latex
    from symvet.read.projects import model_of
    from symvet.results.result import exit_status
    from symvet.write.github import annotation, workflow_lines
    from symvet.write.terminal import Terminal

    statuses, cache = set[int](), None if no_cache else user_cache()
    for paper in _papers(paths or [Path()]):
        try:
            report = referee(read_latex(paper, model or model_of(paper)), timeout=timeout, jobs=jobs, cache=cache)
        except InputError as error:
            place = error.place if error.place and error.place.file else Place(str(paper))
            if form == Format.GITHUB:
                say([annotation("error", place, f"{paper.name}: not checked", [error.message])])
            else:
                complain(f"{place}: error: {error.message}")
            statuses.add(BAD_INPUT)
            continue
        if report.results:
            lines = workflow_lines if form == Format.GITHUB else Terminal(verbose or strict, wants_colour()).report
            say([*[""] * bool(statuses), *lines(report, str(paper))])
            statuses.add(exit_status(report.results))
    if not statuses:
        say(["No manuscript here has a step to check."])
        # A commit may touch only a README, but a check of a whole folder that finds nothing has shown nothing.
        statuses.add(_OPEN if not paths or any(map(os.path.isdir, paths)) else 0)
    return next((status for status in (BAD_INPUT, 1, *[_OPEN] * strict) if status in statuses), 0)


def _papers(paths: list[Path]) -> list[Path]:
    from symvet.read.projects import PARTS, Projects, identity

    projects, found = Projects(), dict[str, Path]()
    for path in paths:
        if not os.path.exists(path):
            raise Refusal(f"there is no file or folder called {str(path)!r}")
        if not path.is_dir() and path.suffix.lower() not in PARTS:
            raise Refusal(f"{str(path)!r} is no part of a manuscript: for a proof file, use `symvet check`")
        for paper in projects.papers_under(path) if path.is_dir() else _tracked(projects.papers_of(path)):
            if not projects.is_generated(paper):
                found.setdefault(identity(paper), paper)
    return list(found.values())


def _tracked(papers: list[Path]) -> list[Path]:
    """Those that Git tracks, if it tracks any. A stray copy of a main file is no part of a commit."""

    def is_tracked(paper: Path) -> bool:
        command = ["git", "--literal-pathspecs", "ls-files", "--error-unmatch", "--", str(paper)]
        with suppress(OSError):
            return subprocess.run(command, capture_output=True).returncode == 0
        return False

    return [paper for paper in papers if papers[1:] and is_tracked(paper)] or papers

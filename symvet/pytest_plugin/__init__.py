"""Makes each step of a paper a test. pytest loads this in every project, so it imports symvet only for a paper."""

from __future__ import annotations

import fnmatch
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from symvet.pytest_plugin.discovery import Finder

_FINDER = pytest.StashKey[Finder]()


def _seconds(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(text)
    return float(text)


_seconds.__name__ = "number of seconds"  # for the message of argparse


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("symvet").addoption(
        "--symvet-timeout", type=_seconds, default=10.0, metavar="S", help="seconds for each step of a paper (10)"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "symvet: a step or an erratum of a paper")
    patterns = config.getini("python_files")
    config.stash[_FINDER] = Finder(lambda path: any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns))


@pytest.hookimpl(hookwrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
    """pytest would import any Python file that is named on the command line. A proof file is taken from it."""
    outcome = yield
    paper = parent.config.stash[_FINDER].paper_of(file_path)
    if paper is not None and outcome.excinfo is None:
        from symvet.pytest_plugin.nodes import PaperFile

        others = [found for found in outcome.get_result() if not isinstance(found, pytest.Module)]
        outcome.force_result([*others, PaperFile.from_parent(parent, path=file_path, paper=paper)])

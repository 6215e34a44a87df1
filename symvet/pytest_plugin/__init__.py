"""Makes each step of a paper a test. pytest loads this in every project, so it imports SymPy only for a paper."""

from __future__ import annotations

import argparse
import fnmatch
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from symvet.pytest_plugin.discovery import Finder


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("symvet").addoption(
        "--symvet-timeout", type=_seconds, default=10.0, metavar="S", help="seconds for each step of a paper (10)"
    )


def pytest_configure(config: pytest.Config) -> None:
    """Before version 7, pytest would refuse the hook below, and stop in every project."""
    if hasattr(pytest, "version_tuple"):
        config.addinivalue_line("markers", "symvet: a step or an erratum of a paper")
        config.pluginmanager.register(_Papers(config.getini("python_files")))


class _Papers:
    def __init__(self, tests: list[str]) -> None:
        self.finder = Finder(lambda path: any(fnmatch.fnmatch(path.name, pattern) for pattern in tests))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
        """pytest would import any Python file that is named on the command line. A proof file is taken from it."""
        outcome = yield
        paper = self.finder.paper_of(file_path)
        if paper is not None and outcome.excinfo is None:
            from symvet.pytest_plugin.nodes import PaperFile

            others = [found for found in outcome.get_result() if not isinstance(found, pytest.Module)]
            outcome.force_result([*others, PaperFile.from_parent(parent, path=file_path, paper=paper)])

"""Texts in memory that stand in for a manuscript's files: an editor's unsaved buffers, or an upload."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_held: ContextVar[Mapping[str, str]] = ContextVar("held")
_sought: ContextVar[set[str] | None] = ContextVar("sought", default=None)


@contextmanager
def holding(texts: Mapping[Path, str]) -> Iterator[None]:
    """Within the block, each of these paths is a file with its text, whatever is on the disk."""
    token = _held.set({_key(path): text for path, text in texts.items()})
    try:
        yield
    finally:
        _held.reset(token)


@contextmanager
def noting(sought: set[str]) -> Iterator[None]:
    """Within the block, each file that is sought among the texts is added to `sought`, whether or not it exists."""
    token = _sought.set(sought)
    try:
        yield
    finally:
        _sought.reset(token)


def held(path: Path) -> str | None:
    if not (texts := _held.get({})):
        return None
    key, sought = _key(path), _sought.get()
    if sought is not None:
        sought.add(key)
    return texts.get(key)


def is_file(path: Path) -> bool:
    return held(path) is not None or os.path.isfile(path)


def _key(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))

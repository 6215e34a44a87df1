"""Places in an author's files, and the error raised for input that cannot be used."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from types import FrameType


@dataclass(frozen=True)
class Place:
    """A file, and a line and column in it, both counted from 1. Zero means not known."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class InputError(ValueError):
    """A mistake in the input, or input past a stated limit. The command line exits with status 2."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place and self.place.file else self.message


def calling_frame() -> FrameType:
    """The innermost running frame that is outside the document package."""
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith("symvet.document"):
        frame = frame.f_back
    return frame

"""Keeps a directive's line numbers right in the appendix, whose lines are only known once its template has run.

Until then, each line of the author's carries a mark, and so does each number. No source holds the NUL that sets them
off. The marks also keep her blank lines from being tidied away.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from symvet.document.typescript import LineNumber

KEPT = "\0-\0"
"""This mark only keeps the blank lines beside it."""
MARK = r"\x00[-@#]\d*\x00"
_MARK = re.compile(r"\x00([-@#])(\d*)\x00|\n")


class Numbering:
    def __init__(self) -> None:
        self._lines: list[LineNumber] = []

    def here(self, file: str, line: int) -> str:
        """The mark for text that stood on this line."""
        return self._mark("@", LineNumber(file, line))

    def of(self, wanted: LineNumber) -> str:
        """The mark that becomes the new number."""
        return self._mark("#", wanted)

    def _mark(self, kind: str, line: LineNumber) -> str:
        self._lines.append(line)
        return f"\0{kind}{len(self._lines) - 1}\0"

    def resolved(self, text: str, first: int) -> str:
        """`text` without marks, for a file in which it starts on line `first`."""
        moved: dict[str, dict[int, int]] = defaultdict(dict)
        now = first
        for mark in _MARK.finditer(text):
            now += mark[0] == "\n"
            if mark[1] == "@":
                old = self._lines[int(mark[2])]
                moved[old.file].setdefault(old.line, now)
        taken = sorted({line for lines in moved.values() for line in lines.values()} | {now})

        def number(wanted: LineNumber) -> int:
            """A range takes in what was added after its last line."""
            lines = moved[wanted.file]
            old = sorted(lines)
            if not wanted.is_last:
                return lines[old[at]] if (at := bisect_left(old, wanted.line)) < len(old) else now
            last = lines[old[at - 1]] if (at := bisect_right(old, wanted.line)) else first
            return next((line - 1 for line in taken if line > last), now)

        def replacement(mark: re.Match[str]) -> str:
            return str(number(self._lines[int(mark[2])])) if mark[1] == "#" else "" if mark[1] else mark[0]

        return _MARK.sub(replacement, text)

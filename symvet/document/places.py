"""Where, in a Python proof file, the arguments of the running call were written.

The calling frame knows the span of source that its current instruction came from. That span alone is parsed. Where
there is no source, or the arguments were unpacked with `*`, the place of the whole call stands in.
"""

from __future__ import annotations

import ast
import itertools
import linecache
import re
from dataclasses import dataclass, replace
from types import FrameType

from symvet.document.errors import Place, calling_frame

SIGN = re.compile(rb"\A[^#<>]*[<>]")


@dataclass(frozen=True)
class Spot:
    """An expression in a source file. `lines` and the positions in `syntax` count from line `offset + 1`."""

    place: Place
    syntax: ast.expr | None = None
    lines: tuple[bytes, ...] = ()
    offset: int = 0

    def _at(self, line: int, byte: int) -> Place:
        return Place(self.place.file, self.offset + line, len(self.lines[line - 1][:byte].decode()) + 1)

    def _inner(self, syntax: ast.expr | None) -> Spot:
        if syntax is None:
            return Spot(self.place)
        return replace(self, place=self._at(syntax.lineno, syntax.col_offset), syntax=syntax)

    def parts(self, count: int) -> list[Spot]:
        """The `count` positional arguments of a call, members of a tuple or values of a dictionary."""
        match self.syntax:
            case ast.Call(args=written) | ast.Tuple(elts=written) | ast.List(elts=written):
                spread = [isinstance(part, ast.Starred) for part in written]
            case ast.Dict(keys=keys, values=written):
                spread = [key is None for key in keys]
            case _:
                return [Spot(self.place)] * count
        if not any(spread):
            return [*map(self._inner, written)] if len(written) == count else [Spot(self.place)] * count
        head, tail = spread.index(True), len(spread) - spread[::-1].index(True)
        unpacked = [Spot(self._inner(written[head]).place)] * (count - head - len(written[tail:]))
        return [*map(self._inner, written[:head]), *unpacked, *map(self._inner, written[tail:])][:count]

    def keyword(self, name: str) -> Spot:
        keywords = self.syntax.keywords if isinstance(self.syntax, ast.Call) else ()
        return self._inner(next((keyword.value for keyword in keywords if keyword.arg == name), None))

    def repeated_key(self) -> tuple[object, Place] | None:
        """A key that a dictionary is written with twice. Python keeps the last value and says nothing."""
        seen = set()
        for key in self.syntax.keys if isinstance(self.syntax, ast.Dict) else ():
            if isinstance(key, ast.Constant):
                if key.value in seen:
                    return key.value, self._inner(key).place
                seen.add(key.value)
        return None

    @property
    def sign(self) -> Place:
        """The place of the relation sign in `"="` or `a < b`. For a formula spelt otherwise, that of its start."""
        match self.syntax:
            case ast.Constant(value=str()):
                return replace(self.place, column=self.place.column + 1)
            case ast.Call(func=ast.Name("erratum" | "assumed") | ast.Attribute(attr="erratum" | "assumed"), args=given):
                return self._inner(given[0]).sign if given else self.place
            case ast.Compare(left=ast.expr(end_lineno=int(first), end_col_offset=int(start))):
                for line in range(first, len(self.lines) + 1):
                    skipped = start if line == first else 0
                    if found := SIGN.match(self.lines[line - 1][skipped:]):
                        return self._at(line, skipped + found.end() - 1)
        return self.place


def running_call() -> Spot:
    """The innermost running call that is written outside the document package."""
    frame = calling_frame()
    file = frame.f_code.co_filename
    first, last, start, end = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    if first is None or last is None or start is None or end is None:
        return Spot(Place(file, frame.f_lineno, 1))
    lines = tuple(line.encode() for line in linecache.getlines(file, frame.f_globals)[first - 1 : last])
    if not lines:  # the program came from standard input
        return Spot(Place(file, first, start + 1))
    # An opening bracket and padding keep every column where it was.
    source = b"".join((*lines[:-1], lines[-1][:end]))[start:]
    try:
        call = ast.parse((b"(" + b" " * (start - 1) + source + b")" if start else source).decode(), mode="eval").body
        spot = Spot(Place(file), call, lines, first - 1)._inner(call)
    except (SyntaxError, ValueError):
        return Spot(Place(file, first, start + 1))
    return spot if isinstance(call, ast.Call) else Spot(spot.place)


def running_file() -> str:
    """The file whose top level is being run."""
    frame: FrameType = calling_frame()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code.co_filename

"""An author's files as TeX tokens, each with its place. pylatexenc finds the commands, groups and environments."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from symvet.document.errors import InputError, Place
from symvet.document.reading import Span

LARGEST_FILE = 5_000_000
DIRECTIVE = re.compile(r"[%\s]*symvet\s*:\s*", re.IGNORECASE)
_VERBATIM = re.compile(r"([vV]erbatim|lstlisting|minted|comment|alltt|filecontents|Sinput|Soutput)\*?")
_CONDITIONAL = re.compile(r"(?<!\\)%.*|\\(if(?!f\b|thenelse)[a-zA-Z@]*|else\b|fi\b)")

Kind = Literal["char", "macro", "builtin", "{", "}", "begin", "end", "math", "directive", "heading", "theorem"]
_KINDS: dict[str, Kind] = {
    "char": "char",
    "macro": "macro",
    "brace_open": "{",
    "brace_close": "}",
    "begin_environment": "begin",
    "end_environment": "end",
    "mathmode_inline": "math",
    "mathmode_display": "math",
}


@dataclass(frozen=True, eq=False)
class Source:
    """A file's text as it was `saved`. Offsets count its characters."""

    file: str
    saved: str = field(repr=False)

    @cached_property
    def text(self) -> str:
        """The same, with each line ending in one newline, and every offset kept."""
        return self.saved.replace("\r\n", " \n").replace("\r", "\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self.line_starts, offset)
        return Place(self.file, line, offset - self.line_starts[line - 1] + 1)

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, start, end)


def load(path: Path, wanted_at: Place | None = None) -> Source:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE // 10**6} MB", wanted_at)
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", wanted_at) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text: save the file as UTF-8", Place(str(path), line)) from None
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save the file as UTF-8", Place(str(path), 1))
    return Source(str(path), text)


class Token(NamedTuple):
    """A `builtin` is a command that is never expanded. What a macro's body yields has the span of the call."""

    kind: Kind
    text: str
    source: Source
    start: int
    end: int
    spaced: bool = False
    depth: int = 0

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    def is_char(self, text: str) -> bool:
        return self.kind == "char" and self.text == text


def tokenise(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The tokens from `start` to `end`, without comments, verbatim text and what `\\iffalse` hides."""
    text = source.text[start:end]
    walker = LatexWalker(text, latex_context=LatexContextDb(), tolerant_parsing=True)
    state = walker.make_parsing_state()
    at, spaced, last = 0, False, ""
    while True:
        try:
            found = walker.get_token(at, parsing_state=state)
        except LatexWalkerEndOfStream:
            return
        at, name = found.pos + found.len, found.arg
        spaced = spaced or bool(found.pre_space)
        if found.tok == "comment":
            if marker := DIRECTIVE.match(name):
                first = start + found.pos + 1
                yield Token("directive", name[marker.end() :].rstrip(), source, first + marker.end(), first + len(name))
            continue
        kind = _KINDS[found.tok]
        if kind == "macro":
            letters = re.match("[A-Za-z]+", name)
            name = "\\" + (letters[0] if letters else " " if name.isspace() else name[0])
            at = found.pos + len(name)
        hidden = None if last in (r"\let", r"\newif") else _hidden_until(text, at, kind, name)
        if hidden is not None:
            at, spaced = hidden, True
        elif name == "$$":
            yield Token(kind, "$", source, start + found.pos, start + at - 1, spaced)
            yield Token(kind, "$", source, start + at - 1, start + at)
            spaced = False
        elif name.isspace():
            spaced = True
        else:
            yield Token(kind, name, source, start + found.pos, start + at, spaced)
            spaced = False
        last = name if last != r"\let" or name == "=" else r"\newif"


def _hidden_until(text: str, at: int, kind: Kind, name: str) -> int | None:
    """Where the text ends that the token before `at` takes out of the paper."""
    if kind == "begin" and _VERBATIM.fullmatch(name):
        closing = text.find(rf"\end{{{name}}}", at)
        return len(text) if closing < 0 else closing + len(name) + 6
    if name in (r"\verb", r"\lstinline", r"\url", r"\href"):
        found = re.compile(r"\*?(?:\{[^}\n]*\}|(\S).*?\1)").match(text, at)
        return found.end() if found else at
    if name == r"\iffalse":
        depth = 1
        for found in _CONDITIONAL.finditer(text, at):
            word = found[1] or ""
            depth += word.startswith("if") - (word == "fi")
            if depth == 0 or (depth == 1 and word == "else"):
                return found.end()
    return len(text) if name == r"\endinput" and text[: at - len(name)].endswith("\n") else None


def check_braces(tokens: Sequence[Token]) -> None:
    """Raises at the first brace that has no partner, or that is still open where its formula ends."""
    opened: list[Token] = []
    for token in tokens:
        if token.kind == "{":
            opened.append(token)
        elif token.kind == "}":
            if not opened:
                raise InputError("unbalanced brace: this } closes nothing", token.place)
            opened.pop()
    if opened:
        raise InputError("unbalanced brace: this { is never closed", opened[-1].place)


def spelt(tokens: Sequence[Token]) -> str:
    """`tokens` as words, for names and titles."""
    pieces = (" " * token.spaced + (token.text if token.kind == "char" else "") for token in tokens)
    return " ".join("".join(pieces).replace("~", " ").split())

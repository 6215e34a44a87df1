"""An author's files as TeX tokens, each with its place."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from symvet.document.errors import InputError, Place
from symvet.document.reading import STRAY_BYTE, Span, legible
from symvet.read.buffers import held

LARGEST_FILE = 5_000_000
DEEPEST_BRACES = 255
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".html")
PACKAGES = (".sty", ".cls")
DIRECTIVE = re.compile(r"%*\s*symvet\s*:\s*", re.IGNORECASE)
VERBATIM = r"(?:[BL]?[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|Sinput|Soutput)\*?"
GENERATED = r"(?s:.*?)^% symvet: end generated\b.*"
"""What follows `% symvet: generated` in an appendix. It was printed from what was read, and is not read again."""
PARAGRAPH = "\n\n"
"""This stands in the prose for a paragraph break."""
HIDDEN = "hidden text"
"""The name of an environment around what gives definitions and is not printed."""

Kind = Literal[
    "char",
    "macro",
    "builtin",
    "{",
    "}",
    "begin",
    "end",
    "math",
    "par",
    "directive",
    "heading",
    "mark",
    "fault",
    "undecided",
    "verbatim",
]
_TOKEN = r"""(?P<space>\s*)(?:
      %(?P<comment>[^\n]*)
    | \\(?P<environment>begin|end)\s*\{(?P<name>[^{}\\%\#\n]+)\}
    | (?P<math>\$|\\[][()])
    | (?P<macro>\\(?:[LETTERS]+|.))
    | (?P<word>[^\s\\%${}]+)
    | (?P<char>\S)
    | \Z)"""
_TOKENS = [re.compile(_TOKEN.replace("LETTERS", letters), re.VERBOSE | re.DOTALL) for letters in ("A-Za-z", "A-Za-z@")]
_QUOTED = re.compile(r"\*?(?:\{[^}\n]*\}|(\S).*?\1)")
_NAMED = re.compile(r"(?:def|let|command\*?\{?)$")
_BRACE = re.compile(r"\\.|%.*|[{}]|\n[ \t]*\n")


@dataclass(eq=False)
class Source:
    """A file's text as it was `saved`. Offsets count its characters. `exact` keeps any bytes that are not UTF-8.

    `atoms` has all that were made of it, if they are to outlast an edit.
    """

    file: str
    saved: str = field(repr=False)
    exact: str = field(default="", repr=False)
    atoms: list[Any] | None = field(default=None, repr=False, init=False)

    @cached_property
    def text(self) -> str:
        """The same, with each line ending in one newline, and every offset kept."""
        return self.saved.replace("\r\n", " \n").replace("\r", "\n")

    @cached_property
    def is_markdown(self) -> bool:
        return self.file.lower().endswith(MARKDOWN)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self.line_starts, offset)
        return Place(self.file, line, offset - self.line_starts[line - 1] + 1)

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, start, end)


def load(path: Path, wanted_at: Place | None = None) -> Source:
    text = held(path)
    try:
        if (path.stat().st_size if text is None else len(text)) > LARGEST_FILE:
            raise InputError(f"{path} is larger than {LARGEST_FILE // 10**6} MB", wanted_at)
        text = path.read_bytes().decode("utf-8-sig", "surrogateescape") if text is None else text
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", wanted_at) from None
    if "\0" in text:
        raise InputError(f"{path.name} is not UTF-8 text: save the file as UTF-8", wanted_at or Place(str(path), 1))
    return Source(str(path), legible(text), text)


class Token(NamedTuple):
    """A `builtin` is a command that is never expanded. What a macro's body yields has the span of the call.

    A `mark` is a run-in heading, such as **Proof.** A `fault` stands for what could not be read, and says why.
    An `undecided` is a part of a conditional whose outcome is not known.
    """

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

    def fault(self, cause: str) -> Token:
        return self._replace(kind="fault", text=cause)


_token: Callable[[tuple[Kind, str, Source, int, int, bool, int]], Token] = partial(tuple.__new__, Token)
"""In a third of the time that `Token` takes."""


def tokenise(source: Source, start: int = 0, end: int | None = None, verbatim: bool = False) -> Iterator[Token]:
    """The tokens from `start` to `end`: no comments, and `verbatim` text if asked. Only a whole file has paragraphs."""
    text = source.text
    is_file, end = end is None and bool(source.file), len(text) if end is None else end
    pattern, at, depth, spaced = _TOKENS[source.file.endswith(PACKAGES)], start, 0, False
    while (found := pattern.match(text, at, end)) and (group := found.lastgroup) != "space":
        space, first, at = found["space"], found.end("space"), found.end()
        if space:
            spaced = True
            if is_file and space.count("\n") > 1:
                yield Token("par", PARAGRAPH, source, first, first, True)
        if group == "word":
            for offset, letter in enumerate(found["word"], first):
                yield _token(("char", letter, source, offset, offset + 1, spaced, 0))
                spaced = False
            continue
        kind: Kind
        if group == "char":
            name = found["char"]
            kind = "{" if name == "{" else "}" if name == "}" else "char"
            depth = depth + 1 if kind == "{" else max(depth - 1, 0) if kind == "}" else depth
            if depth > DEEPEST_BRACES:
                kind, name = "fault", f"these braces are nested more than {DEEPEST_BRACES} deep: take some away"
                at, is_closed = _group_end(text, at, end)
                depth = depth - 1 if is_closed else 0
        elif group == "comment":
            if marker := DIRECTIVE.match(comment := found["comment"]):
                said = comment[marker.end() :].rstrip()
                if said.startswith("generated") and (added := re.compile(GENERATED, re.MULTILINE).match(text, at, end)):
                    at = added.end()
                else:
                    yield Token("directive", said, source, first + 1 + marker.end(), at)
            continue
        elif group == "name":
            kind, name = "begin" if found["environment"] == "begin" else "end", found["name"].strip()
            if kind == "begin" and re.fullmatch(VERBATIM, name):
                if (closing := text.find(rf"\end{{{name}}}", at, end)) < 0:
                    yield Token("fault", never_ended(name), source, first, at)
                    return
                if verbatim and not name.startswith(("comment", "filecontents")):
                    yield Token("verbatim", text[at:closing] + "\n", source, first, closing, spaced)
                at, spaced = closing + len(name) + 6, True
                continue
        elif group == "math":
            kind, name = "math", found["math"]
        else:
            kind, name = "macro", "\\ " if found["macro"][1].isspace() else found["macro"]
            if name in (r"\verb", r"\lstinline", r"\url", r"\href") and not _NAMED.search(
                text, max(first - 9, 0), first
            ):
                if (quoted := _QUOTED.match(text, at, end)) and verbatim and name != r"\href":
                    yield Token("verbatim", quoted[0].lstrip("*")[1:-1], source, first, quoted.end(), spaced)
                at, spaced = quoted.end() if quoted else at, not verbatim or (spaced and name == r"\href")
                continue
            if name in (r"\makeatletter", r"\makeatother"):
                pattern = _TOKENS[name == r"\makeatletter"]
        yield _token((kind, name, source, first, at, spaced, 0))
        spaced = False


def _group_end(text: str, at: int, end: int) -> tuple[int, bool]:
    """Where the group that is open at `at` is closed, or else where its paragraph ends, and whether it is closed."""
    depth = 1
    for found in _BRACE.finditer(text, at, end):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0 or found[0].isspace():
            return (found.start(), False) if depth else (found.end(), True)
    return end, False


def never_ended(environment: str) -> str:
    return rf"\begin{{{environment}}} is never ended: add \end{{{environment}}}"


def unbalanced(brace: Token) -> Token:
    cause = "this { is never closed: add its }" if brace.kind == "{" else "this } closes nothing: remove it, or add a {"
    return brace.fault(f"unbalanced brace, {cause}")


def first_fault(tokens: Sequence[Token]) -> Token | None:
    """What keeps all of a formula from being read, if anything does."""
    opened: list[Token] = []
    for token in tokens:
        if token.kind == "char" and token.text not in ("`", STRAY_BYTE):
            continue
        if token.kind == "fault":
            return token
        if token.kind == "undecided":
            return token.fault(f"only TeX knows which branch of {token.text} is printed: move it out of the formula")
        if token.is_char("`") and re.match(r"`\{?(r|python)\b", token.source.text[token.start : token.start + 9]):
            return token.fault("code computes a part of this formula: check the page that it is rendered to")
        if token.is_char(STRAY_BYTE):
            return token.fault("a byte in this formula is not UTF-8: retype that character, or save the file as UTF-8")
        if token.kind == "{":
            opened.append(token)
        elif token.kind == "}":
            if not opened:
                return unbalanced(token)
            opened.pop()
    return unbalanced(opened[-1]) if opened else None


def spelt(tokens: Sequence[Token]) -> str:
    """`tokens` as words, for names and titles."""
    pieces = (" " * token.spaced + (token.text if token.kind == "char" else "") for token in tokens)
    return " ".join("".join(pieces).replace("~", " ").split())

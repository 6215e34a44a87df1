"""The numbers that LaTeX prints on sections, theorems and equations, and the ways in which the text refers to them.

A number that cannot be known, as after an input that is missing, is left out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Macros, Stream
from symvet.read.latex.source.tokens import Token, spelt

COMMANDS = (
    *(r"\documentclass", r"\numberwithin", r"\counterwithin", r"\counterwithout", r"\appendix", r"\mathtoolsset"),
    *(r"\setcounter", r"\addtocounter", r"\stepcounter", r"\refstepcounter"),
)
REFERRING = (r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref", r"\vref", r"\labelcref")
_BOOKS = ("book", "report", "memoir", "scrbook", "scrreprt")
_BY_ROW = ("align", "alignat", "flalign", "eqnarray", "gather", "xalignat", "IEEEeqnarray", "empheq")
_AS_ONE = ("equation", "multline", "dmath")
_NUMBER = r"(?:[A-Z]\.?)?\d{1,3}(?:\.\d+)*[a-z]?"
_TYPED = re.compile(rf"(?<![\w)])\(({_NUMBER})\)|\b(?i:eq(?:uation|n)?s?)\.?\s*({_NUMBER})\b")
_TYPED_LAST = re.compile(rf"(?:\\q?quad|\\l?eqno|\\hfill|&)(?:\\text\w*\{{)?\(({_NUMBER})\)\}}?$")
_BOOKDOWN = re.compile(r"\(\\#([\w:/-]+)\)")


@dataclass(frozen=True)
class Label:
    """A `\\label` or the `number` printed on a row, or both. It is written at `offset`, in the row `start` to `end`.

    In a display with one number, the row is all of it.
    """

    name: str
    number: str
    offset: int
    start: int
    end: int


class Counters:
    """A counter's value is None where it is not known."""

    def __init__(self) -> None:
        self.within = {"subsection": "section", "subsubsection": "subsection"}
        self._values: dict[str, int | None] = {}
        self._lettered = ""
        self._group: str | None = None
        self._in_group = 0
        self._is_unknown = False

    def obey(self, command: str, stream: Stream) -> None:
        """Follows one of `COMMANDS`, whose arguments are next in `stream`."""
        if command == r"\appendix":
            self._lettered = "chapter" if "chapter" in self._values else "section"
            self._values[self._lettered] = 0
            return
        stream.take("*")
        stream.optional()
        name = spelt(stream.content())
        if command == r"\documentclass":
            self.within |= {"section": "chapter", "equation": "chapter"} if name in _BOOKS else {}
        elif command == r"\mathtoolsset":
            self._is_unknown |= "showonlyrefs" in name
        elif command.endswith("stepcounter"):
            self.step(name)
        elif command.endswith("counter"):
            given, old = spelt(stream.content()), self._values.get(name, 0) if "addto" in command else 0
            self._values[name] = old + int(given) if old is not None and re.fullmatch(r"-?\d{1,6}", given) else None
        else:
            outer = spelt(stream.content())
            self.within[name] = outer if command.endswith("within") else ""

    def step(self, name: str) -> None:
        old = self._values.get(name, 0)
        self._values[name] = None if old is None else old + 1
        for inner in self.within:
            if name in self._above(inner):
                self._values[inner] = 0

    def _above(self, name: str) -> list[str]:
        found = [name]
        while (outer := self.within.get(found[-1])) and outer not in found:
            found.append(outer)
        return found[1:]

    def lose_count(self) -> None:
        self._is_unknown = True

    def printed(self, name: str) -> str:
        parts = [self._figure(counter, counter == self._lettered) for counter in (*self._above(name)[::-1], name)]
        return ".".join(parts) if all(parts) else ""

    def _figure(self, name: str, lettered: bool) -> str:
        value = self._values.get(name, 0)
        return "" if value is None else chr(ord("A") + value - 1) if lettered and 0 < value <= 26 else str(value)

    def subequations(self, begins: bool, macros: Macros) -> None:
        self._group = None
        self._group, self._in_group = self._next_equation(macros) if begins else None, 0

    def _next_equation(self, macros: Macros) -> str:
        if self._group is not None:
            self._in_group += 1
            return self._group and self._group + chr(ord("a") + (self._in_group - 1) % 26)
        self.step("equation")
        if self._is_unknown or any(rf"\the{outer}" in macros for outer in self._above("equation")):
            return ""
        if r"\theequation" not in macros:
            return self.printed("equation")
        stream, parts = Stream(macros[r"\theequation"].body or ()), []
        while stream.pending:
            token = stream.pending.pop()
            if token.text in (r"\arabic", r"\Alph"):
                parts.append(self._figure(spelt(stream.content()), token.text == r"\Alph"))
            elif token.kind == "macro":
                known = token.text in (r"\thesection", r"\thechapter") and token.text not in macros
                parts.append(self.printed(token.text[4:]) if known else "")
            elif token.kind == "char":
                parts.append(token.text)
        return "".join(parts) if all(parts) else ""

    def labels(self, inside: Sequence[Token], start: int, end: int, macros: Macros) -> Iterator[Label]:
        """Those of the display `start` to `end`, whose tokens are `inside`. Its rows are counted."""
        environment = inside[0].text if inside and inside[0].kind == "begin" else ""
        by_row = environment.rstrip("*") in _BY_ROW
        for row in _rows(inside[1:-1]) if by_row else [inside[1:-1] if environment else inside]:
            written = "".join([token.text for token in row])
            first, last = (row[0].start, row[-1].end) if by_row and row else (start, end)
            names = [*_arguments(row, r"\label"), *((name, first) for name in _BOOKDOWN.findall(written))]
            number, offset = next(_arguments(row, r"\tag"), ("", first))
            if not number and (typed := _TYPED_LAST.search(written[-40:])):
                number = typed[1]
            if environment in (*_BY_ROW, *_AS_ONE) and not re.search(r"\\(tag|nonumber|notag|IEEEnonumber)", written):
                number = "" if inside[0].source.is_markdown else self._next_equation(macros)
            for name, at in names or [("", offset)] * bool(number):
                yield Label(name, number, at, first, last)


def _rows(tokens: Sequence[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.kind in ("{", "begin")) - (token.kind in ("}", "end"))
        if depth == 0 and token.text == "\\\\":
            rows.append([])
        else:
            rows[-1].append(token)
    return rows


def _arguments(tokens: Sequence[Token], *commands: str) -> Iterator[tuple[str, int]]:
    """The argument of each of `commands` among `tokens`, with the command's offset."""
    stream = Stream(() if set(commands).isdisjoint([token.text for token in tokens]) else tokens)
    while stream.pending:
        if (token := stream.pending.pop()).text in commands:
            stream.take("*")
            yield spelt(stream.content()), token.start


def typed_numbers(prose: str) -> list[str]:
    return [found[1] or found[2] for found in _TYPED.finditer(prose)]


def cited_in(formula: Sequence[Token]) -> list[str]:
    """The labels that a formula refers to, and the numbers that are typed in its words or over its signs."""
    labels = [name.strip() for names, _ in _arguments(formula, *REFERRING) for name in names.split(",")]
    notes = _arguments(formula, *symbols.TEXTS, *symbols.INTERTEXTS, r"\overset", r"\stackrel", r"\underset")
    return [*labels, *(number for words, _ in notes for number in typed_numbers(words))]

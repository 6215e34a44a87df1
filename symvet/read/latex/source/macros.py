"""What a macro is, and how a call of it takes its arguments and gives its expansion."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from symvet.read.latex.source.tokens import Token


@dataclass(frozen=True)
class Macro:
    """With a `default`, the first argument is optional. A `paired` delimiter may have a star or a size.

    `delimiters` has, as in `\\def\\p(#1)`, the tokens before the first argument and those after each.
    One with no `body` cannot be expanded, and it `displays` if it would have set a display.
    `defines` has the names that its code gives a meaning to, where that code is not run.
    """

    body: tuple[Token, ...] | None
    arity: int = 0
    default: tuple[Token, ...] | None = None
    paired: bool = False
    delimiters: tuple[tuple[str, ...], ...] = ()
    displays: bool = False
    defines: tuple[str, ...] = ()


Macros: TypeAlias = Mapping[str, Macro]


class Stream:
    """Tokens that are still to be read, the next one last."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.pending = list(tokens)[::-1]
        self._unclosed: set[Token] = set()

    def take(self, text: str) -> bool:
        found = bool(self.pending) and self.pending[-1].is_char(text)
        if found:
            self.pending.pop()
        return found

    def next_is(self, *texts: str) -> bool:
        return bool(self.pending) and self.pending[-1].text in texts

    def argument(self) -> list[Token] | None:
        """The next token or group, with its braces."""
        if not self.pending or self.pending[-1].kind in ("}", "math", "end", "directive", "par", "fault"):
            return None
        return self._until("}") if self.pending[-1].kind == "{" else [self.pending.pop()]

    def content(self) -> list[Token]:
        return unbraced(self.argument() or [])

    def optional(self) -> list[Token] | None:
        found = self._until("]") if self.pending and self.pending[-1].is_char("[") else None
        return None if found is None else found[1:-1]

    def through(self, texts: tuple[str, ...]) -> list[Token] | None:
        """The tokens up to and with the first `texts` outside braces, if they come before the formula ends."""
        found: list[Token] = []
        while not found or tuple(token.text for token in found[-len(texts) :]) != texts:
            if (more := self.argument()) is None:
                self.pending += reversed(found)
                return None
            found += more
        return found

    def _until(self, closing: str) -> list[Token] | None:
        """Braces that are found never to close are noted, so that the text is searched once for them all."""
        opened: list[Token] = []
        for at in range(len(self.pending) - 1, -1, -1):
            token = self.pending[at]
            if token.kind == "{":
                if self._unclosed and token in self._unclosed:
                    return None
                opened.append(token)
            elif token.kind in ("}", "par") and not opened:
                return None
            elif token.kind == "}":
                opened.pop()
            if not opened and token.text == closing:
                found = self.pending[at:][::-1]
                del self.pending[at:]
                return found
        self._unclosed.update(token for token in opened if not token.depth)
        return None


def unbraced(tokens: list[Token]) -> list[Token]:
    return tokens[1:-1] if tokens and tokens[0].kind == "{" else tokens


def expansion_of(call: Token, macro: Macro, stream: Stream) -> list[Token] | None:
    """Takes the arguments from `stream`. Gives None if `macro` cannot be expanded, or lacks one."""
    if macro.body is None:
        return None
    if macro.paired and not stream.take("*"):
        stream.optional()
    arguments, end = [], call.end
    if macro.default is not None:
        given = stream.optional()
        end = given[-1].end + 1 if given else end
        arguments.append([_within_call(token, call, end) for token in macro.default] if given is None else given)
    opening, *closings = macro.delimiters or ((),) * (macro.arity + 1)
    if not all(map(stream.take, opening)):
        return None
    for closing in closings[len(arguments) :]:
        written = stream.through(closing) if closing else stream.argument()
        if written is None:
            return None
        arguments.append(written[: -len(closing)] if closing else unbraced(written))
        end = max(end, written[-1].end) if written[-1].source is call.source else end
    expansion: list[Token] = []
    body = iter(macro.body)
    for token in body:
        if token.is_char("#"):
            token = next(body, token)
            if token.text.isdecimal() and 0 < int(token.text) <= len(arguments):
                argument = arguments[int(token.text) - 1]
                expansion += (t._replace(spaced=True) if at == 0 else t for at, t in enumerate(argument))
                continue
        expansion.append(_within_call(token, call, end))
    if expansion:
        expansion[0] = expansion[0]._replace(spaced=True)
    if stream.pending and stream.pending[-1].kind == "char" and stream.pending[-1].text.isalpha():
        stream.pending[-1] = stream.pending[-1]._replace(spaced=True)
    return expansion


def _within_call(token: Token, call: Token, end: int) -> Token:
    return Token(token.kind, token.text, call.source, call.start, end, token.spaced, call.depth + 1)

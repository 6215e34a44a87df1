"""Expands an author's macros, and follows `\\input` and `\\include` within the paper's folder.

A macro that needs TeX's programming, such as conditionals, is left as it stands, so a formula that uses it is unread.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from symvet.document.errors import InputError, Place
from symvet.read.latex.source.markdown import SUFFIXES, tokenise_markdown
from symvet.read.latex.source.symbols import DISPLAYS
from symvet.read.latex.source.tokens import Source, Token, check_braces, load, spelt, tokenise

DEEPEST = 64
MOST_TOKENS = 2_000_000
_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT_COMMANDS = (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\includefrom")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\usepackage", *_IMPORTS)
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse).*")
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|csname|expandafter|futurelet|@|mathchoice|mathpalette)")


@dataclass(frozen=True)
class Macro:
    """With a `default`, the first argument is optional. A `paired` delimiter may have a star or a size.

    `delimiters` has, as in `\\def\\p(#1)`, the tokens before the first argument and those after each.
    One with no `body` cannot be expanded, and it `displays` if it would have set a display.
    """

    body: tuple[Token, ...] | None
    arity: int = 0
    default: tuple[Token, ...] | None = None
    paired: bool = False
    delimiters: tuple[tuple[str, ...], ...] = ()
    displays: bool = False


Macros: TypeAlias = Mapping[str, Macro]


class Stream:
    """Tokens that are still to be read, the next one last."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.pending = list(tokens)[::-1]

    def take(self, text: str) -> bool:
        found = bool(self.pending) and self.pending[-1].is_char(text)
        if found:
            self.pending.pop()
        return found

    def argument(self) -> list[Token] | None:
        """The next token or group, with its braces."""
        if not self.pending or self.pending[-1].kind in ("}", "math", "end", "directive"):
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
        depth = 0
        for at in range(len(self.pending) - 1, -1, -1):
            token = self.pending[at]
            depth += (token.kind == "{") - (token.kind == "}")
            if depth == 0 and token.text == closing:
                found = self.pending[at:][::-1]
                del self.pending[at:]
                return found
        return None


def unbraced(tokens: list[Token]) -> list[Token]:
    return tokens[1:-1] if tokens and tokens[0].kind == "{" else tokens


class Expander:
    """`macros` is replaced at each change and never altered, so a reference to it is a snapshot.

    `in_force` has the macros at each directive and formula. `sources` has every file read.
    """

    def __init__(self, folder: Path | None = None, macros: Macros | None = None) -> None:
        self.folder = folder
        self.macros: Macros = macros or {}
        self.in_force: dict[Token, Macros] = {}
        self.sources: dict[str, Source] = {}
        self.outer: list[Macros] = []
        self.reading: list[Path] = []
        self.yielded = 0
        self.conditionals = 0

    def file(self, path: Path, wanted_at: Place | None = None) -> Iterator[Token]:
        if path.resolve() in self.reading:
            names = [open_file.name for open_file in self.reading[self.reading.index(path.resolve()) :]]
            raise InputError(f"these files input each other: {' -> '.join([*names, path.name])}", wanted_at)
        source = self.sources[str(path)] = load(path, wanted_at)
        if path.suffix.lower() in SUFFIXES:
            tokens = list(tokenise_markdown(source))
        else:
            tokens = list(tokenise(source))
            last = next((at for at, token in enumerate(tokens) if token[:2] == ("end", "document")), len(tokens))
            del tokens[last + 1 :]
            check_braces(tokens)
        self.yielded += len(tokens)
        self.reading.append(path.resolve())
        yield from self.expand(tokens)
        self.reading.pop()

    def load_macros(self, name: str, folder: Path, place: Place) -> None:
        for _ in self.file(_within(folder, name, place), place):
            pass

    def expand(self, tokens: Iterable[Token]) -> Iterator[Token]:
        stream = Stream(tokens)
        while stream.pending:
            token = stream.pending.pop()
            if self.yielded > MOST_TOKENS:
                raise InputError(f"the macros and inputs come to more than {MOST_TOKENS:,} tokens", token.place)
            key = token.text if token.kind == "macro" else f"{token.kind} {token.text}"
            if key in self.macros:
                if not self._call(token, self.macros[key], stream):
                    yield token._replace(kind="builtin", text=token.text + " ") if token.kind == "macro" else token
            elif token.kind == "macro":
                if token.text in _INPUTS and self.folder:
                    yield from self._input(token, stream, self.folder)
                elif not self._define(token, stream):
                    self._group(token)
                    yield token
            elif token.kind == "directive" and token.text.startswith("macros ") and self.folder:
                self.load_macros(token.text.removeprefix("macros").strip(), self.folder, token.place)
            else:
                self._group(token)
                yield token

    def _group(self, token: Token) -> None:
        if token.kind in ("directive", "math", "begin"):
            self.in_force[token] = self.macros
        if token.text == "document":
            return
        if token.kind in ("{", "begin") or token.text in (r"\begingroup", r"\bgroup"):
            self.outer.append(self.macros)
        elif (token.kind in ("}", "end") or token.text in (r"\endgroup", r"\egroup")) and self.outer:
            self.macros = self.outer.pop()
        elif token.kind == "macro" and _CONDITIONAL.fullmatch(token.text):
            self.conditionals += 1
        elif token.text == r"\fi":
            self.conditionals = max(self.conditionals - 1, 0)

    def _input(self, command: Token, stream: Stream, folder: Path) -> Iterator[Token]:
        stream.optional()
        written = stream.content()
        if command.text in _IMPORTS:
            written += stream.content()
        while stream.pending and written and stream.pending[-1].start == written[-1].end:
            written.append(stream.pending.pop())
        name = spelt(list(self.expand(written))).strip('"')
        if command.text == r"\usepackage":
            for package in re.findall(r"[\w./-]+", name):
                if ".." not in package and not package.startswith("/") and (folder / f"{package}.sty").is_file():
                    yield from self.file(_within(folder, f"{package}.sty", command.place), command.place)
        elif name != "glyphtounicode":
            with_suffix = Path(name).suffix and not (folder / f"{name}.tex").is_file()
            yield from self.file(_within(folder, name if with_suffix else f"{name}.tex", command.place), command.place)

    def _call(self, call: Token, macro: Macro, stream: Stream) -> bool:
        if macro.body is None:
            return False
        if call.depth >= DEEPEST:
            raise InputError(f"the macro {call.text} is recursive: it never finishes expanding", call.place)
        if macro.paired and not stream.take("*"):
            stream.optional()
        arguments, end = [], call.end
        if macro.default is not None:
            given = stream.optional()
            end = given[-1].end + 1 if given else end
            arguments.append([_within_call(token, call, end) for token in macro.default] if given is None else given)
        opening, *closings = macro.delimiters or ((),) * (macro.arity + 1)
        if not all(map(stream.take, opening)):
            return False
        for closing in closings[len(arguments) :]:
            written = stream.through(closing) if closing else stream.argument()
            if written is None:
                return False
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
        self.yielded += len(expansion) + 1
        stream.pending += reversed(expansion)
        return True

    def _define(self, command: Token, stream: Stream) -> bool:
        """Takes a definition from `stream`, if `command` starts one."""
        name = command.text
        if name in _COMMANDS or name in (r"\newenvironment", r"\renewenvironment"):
            stream.take("*")
            named = stream.content()
            count, default = spelt(stream.optional() or []), stream.optional()
            macro = _macro(stream.content(), int(count) if count.isdecimal() else 0, default)
            if name.endswith("environment"):
                self._environment(spelt(named), macro, _macro(stream.content()))
            elif name != r"\providecommand" or (named and named[0].text not in self.macros):
                self._set(named, macro)
        elif name in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            named, parameters = stream.content(), []
            while stream.pending and stream.pending[-1].kind != "{":
                parameters.append(stream.pending.pop().text)
            delimiters = tuple(tuple(part.split()) for part in re.split(r"# \d", " ".join(parameters)))
            macro = replace(_macro(stream.content(), len(delimiters) - 1), delimiters=delimiters)
            if parameters[:1] != ["@"]:
                self._set(named, Macro(None) if name in (r"\edef", r"\xdef") else macro, everywhere=name == r"\gdef")
        elif name == r"\let":
            named = stream.content()
            stream.take("=")
            for meaning in stream.content()[:1]:
                frozen = meaning._replace(kind="builtin") if meaning.kind == "macro" else meaning
                if not meaning.is_char("@"):
                    self._set(named, self.macros.get(meaning.text, Macro((frozen,))))
        elif name == r"\DeclareMathOperator":
            stream.take("*")
            named = stream.content()
            self._set(named, _macro([command._replace(text=r"\operatorname"), *(stream.argument() or [])]))
        elif name == r"\DeclarePairedDelimiter":
            named, left, right = stream.content(), stream.content(), stream.content()
            hole = [command._replace(kind="char", text=text) for text in "#1"]
            self._set(named, Macro((*left, *hole, *right), 1, paired=True))
        elif name in _DOCUMENT_COMMANDS:
            named, signature = stream.content(), spelt(stream.content()).replace(" ", "")
            macro = _macro(stream.content(), len(signature))
            self._set(named, _unexpanded(macro) if signature.strip("m") else macro)
        elif name in (r"\NewDocumentEnvironment", r"\RenewDocumentEnvironment"):
            environment, signature = spelt(stream.content()), spelt(stream.content()).replace(" ", "")
            opening = _macro(stream.content(), signature.count("m"), [] if signature[:1] in ("o", "O") else None)
            opening = replace(opening, arity=opening.arity + (opening.default is not None))
            self._environment(environment, opening, _macro(stream.content()))
        elif name == r"\global" and stream.pending and stream.pending[-1].text in (r"\def", r"\let"):
            before = self.macros
            self._define(stream.pending.pop(), stream)
            changed = {key: macro for key, macro in self.macros.items() if before.get(key) is not macro}
            self.outer = [{**macros, **changed} for macros in self.outer]
        elif name == r"\newif":
            stream.argument()
        else:
            return False
        return True

    def _set(self, named: list[Token], macro: Macro, everywhere: bool = False) -> None:
        if len(named) == 1 and named[0].kind == "macro":
            old = self.macros.get(named[0].text)
            if self.conditionals and old and [t.text for t in old.body or ()] != [t.text for t in macro.body or ()]:
                macro = _unexpanded(macro)  # only TeX knows which of the two holds
            self.macros = {**self.macros, named[0].text: macro}
            if everywhere:
                self.outer = [{**macros, named[0].text: macro} for macros in self.outer]

    def _environment(self, name: str, opening: Macro, closing: Macro) -> None:
        """An environment is expanded only if it wraps another. The rest are layout, and keep their names."""
        opening, closing = _delimiting(opening), _delimiting(closing)
        wraps = opening.body and closing.body and any(token.kind in ("begin", "math") for token in opening.body)
        if wraps and name != "proof":
            self.macros = {**self.macros, f"begin {name}": opening, f"end {name}": closing}


def _macro(body: list[Token], arity: int = 0, default: list[Token] | None = None) -> Macro:
    if any(token.kind == "macro" and _PROGRAMMING.fullmatch(token.text) for token in body):
        return _unexpanded(Macro(tuple(body)))
    return Macro(tuple(body), arity, None if default is None else tuple(default))


def _unexpanded(macro: Macro) -> Macro:
    opens = (t.text == r"\[" or (t.kind == "begin" and t.text.rstrip("*") in DISPLAYS) for t in macro.body or ())
    return Macro(None, displays=macro.displays or any(opens))


def _delimiting(macro: Macro) -> Macro:
    """`macro`, with `\\equation` and `\\endequation` as the environment that they open and close."""

    def delimiter(token: Token) -> Token:
        name = token.text.removeprefix("\\").removeprefix("end")
        if token.kind != "macro" or name not in DISPLAYS:
            return token
        return token._replace(kind="end" if token.text.startswith(r"\end") else "begin", text=name)

    return replace(macro, body=macro.body and tuple(map(delimiter, macro.body)))


def _within_call(token: Token, call: Token, end: int) -> Token:
    return Token(token.kind, token.text, call.source, call.start, end, token.spaced, call.depth + 1)


def _within(folder: Path, name: str, place: Place) -> Path:
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{name} is outside the folder {folder.resolve()}, so it is not read", place)
    return path

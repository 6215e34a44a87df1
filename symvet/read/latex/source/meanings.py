"""The meaning that each command has at a place: the author's definitions, within TeX's groups.

A meaning that only running TeX would settle is in doubt. Such a macro has no body, and is never expanded.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symvet.read.latex.source import symbols
from symvet.read.latex.source.conditionals import CONSTANTS, is_conditional
from symvet.read.latex.source.macros import Macro, Macros, Stream
from symvet.read.latex.source.tokens import PACKAGES, Token, spelt


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_COMMAND = re.compile(r"\\((new|renew|provide)(command|robustcmd)|DeclareRobustCommand)")
_DOCUMENT_COMMAND = re.compile(r"\\(New|Renew|Provide|Declare)(Expandable)?DocumentCommand")
_DOCUMENT_ENVIRONMENT = re.compile(r"\\(New|Renew|Provide|Declare)DocumentEnvironment")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_COPIES = (r"\let", r"\LetLtxMacro", r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy")
_BY_NAME = re.compile(r"\\(cs[gex]?def|cslet(cs)?|csundef|@namedef)")
_DEFINING = re.compile(
    r"\\(\w*([cC]ommand|[cC]md)\w*|Declare(?!MathAlphabet|MathSymbol|SymbolFont|Text)\w+|[gex]?(def|appto|preto)"
    r"|g?undef|(future)?let(cs)?|LetLtxMacro|g@addto@macro|(math)?chardef|protected@[ex]def)"
)
_EXCLUDING = (r"\excludecomment", r"\excludeversion", r"\lstnewenvironment", r"\DefineVerbatimEnvironment")
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|csname|expandafter|futurelet|.*@.*|mathchoice|mathpalette|If\w+T?F?)")
_STRUCTURE = _commands(
    r"""chapter section subsection subsubsection title appendix item label ref eqref cref Cref autoref tag nonumber
    notag \ par qed qedhere newtheorem input include usepackage begin end [ ]"""
)
_LAYOUT = frozenset().union(symbols.SILENT, symbols.SILENT_WITH_ARGUMENT, symbols.SPACES, symbols.GAPS, symbols.TEXTS)
_KNOWN = _LAYOUT.union(
    *(symbols.CANONICAL, symbols.LETTERS, symbols.ACCENTS, symbols.WORD_FONTS, symbols.SYMBOL_FONTS, symbols.SIZES),
    *(symbols.OTHER_RELATIONS, symbols.TRANSPARENT, symbols.SIDED_BARS, symbols.FONT_SWITCHES, _STRUCTURE),
    _commands("Pr log ln exp min max sin cos tan det lim sup inf int partial binom pm mp"),
) - _commands("lt gt defeq eqdef widebar")
_NAMED = symbols.THEOREMS | symbols.STIPULATIONS | symbols.ASIDES | symbols.DISPLAYS | {"proof", "document"}


@dataclass
class _Group:
    """`is_argument` says that it is given to a command that is not known, which may run it outside any group."""

    opening: Token
    outer: Macros
    is_argument: bool


class Meanings:
    """`macros` is replaced at each change and never altered, so a reference to it is a snapshot.

    `unsure` says that what is now being read may never be run. `excluded` has the environments that print nothing.
    """

    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.excluded: set[str] = set()
        self.unsure = False
        self._groups: list[_Group] = []
        self._global = False

    def open(self, opening: Token, is_argument: bool = False) -> None:
        self._groups.append(_Group(opening, self.macros, is_argument))

    def close(self, kind: str) -> bool:
        """Ends the innermost group, if a token of this `kind` opened it or one near it. Says if it was an argument."""
        for at in range(len(self._groups) - 1, max(len(self._groups) - 5, -1), -1):
            if self._groups[at].opening.kind == kind:
                break
        else:
            return False
        group, inner = self._groups[at], self.macros
        del self._groups[at:]
        self.macros = group.outer
        if group.is_argument and inner is not group.outer:
            for name in [name for name, macro in inner.items() if group.outer.get(name) is not macro]:
                self._set(name, inner[name], unsure=True)
        return group.is_argument

    @property
    def in_formula(self) -> bool:
        return bool(self._groups) and self._groups[-1].opening.kind == "math"

    @property
    def in_display(self) -> bool:
        return self.in_formula and self._groups[-1].opening.text == "$$"

    def doubt(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in _STRUCTURE and name not in _LAYOUT:
                self._set(name, Macro(None))

    def define(self, command: Token, stream: Stream) -> bool:
        """Takes a definition from `stream`, if `command` starts one."""
        name = command.text
        if name == r"\global":
            while stream.next_is(r"\long", r"\protected"):
                stream.pending.pop()
            self._global = stream.next_is(*_DEFS, r"\let", r"\expandafter") or self._is_switch(stream)
            return True
        if _COMMAND.fullmatch(name):
            stream.take("*")
            self._bind(command, stream.content(), self._with_arguments(stream))
        elif name in _DEFS:
            self._def(command, stream)
        elif name in _COPIES:
            named = stream.content()
            stream.take("=")
            for meaning in (stream.argument() or (stream.pending[-1:] and [stream.pending.pop()]))[:3]:
                if meaning.kind not in ("{", "}"):
                    frozen = meaning._replace(kind="builtin") if meaning.kind == "macro" else meaning
                    copied = Macro(None) if "@" in meaning.text and name == r"\let" else Macro((frozen,))
                    self._bind(command, named, self.macros.get(meaning.text, copied))
        elif name == r"\DeclareMathOperator":
            stream.take("*")
            named = stream.content()
            self._bind(
                command, named, self._macro([command._replace(text=r"\operatorname"), *(stream.argument() or [])])
            )
        elif name == r"\DeclarePairedDelimiter":
            named, left, right = stream.content(), stream.content(), stream.content()
            hole = [command._replace(kind="char", text=text) for text in "#1"]
            self._bind(command, named, Macro((*left, *hole, *right), 1, paired=True))
        elif _DOCUMENT_COMMAND.fullmatch(name):
            named, signature = stream.content(), spelt(stream.content()).replace(" ", "")
            macro = self._body(stream, len(signature))
            self._bind(command, named, _unexpanded(macro) if signature.strip("m") else macro)
        elif name == r"\newif":
            self._switch(stream.content())
        elif not self._environment(name, stream):
            if _BY_NAME.fullmatch(name) or _DEFINING.fullmatch(name):
                self.doubt(defined_in([command, *stream.pending[:-40:-1]])[:1])
            return False
        self._global = False
        return True

    def _is_switch(self, stream: Stream) -> bool:
        return any(
            token.text in self.macros and token.text.endswith(("true", "false")) for token in stream.pending[-1:]
        )

    def _with_arguments(self, stream: Stream) -> Macro:
        count, default = spelt(stream.optional() or []), stream.optional()
        return self._body(stream, int(count) if re.fullmatch("[0-9]", count) else 0, default)

    def _body(self, stream: Stream, arity: int = 0, default: list[Token] | None = None) -> Macro:
        written = stream.argument()
        if written is None:
            return Macro(None)
        return self._macro(written[1:-1] if written[0].kind == "{" else written, arity, default)

    def _macro(self, body: list[Token], arity: int = 0, default: list[Token] | None = None) -> Macro:
        """One that needs TeX's programming is not expanded. The author's own switches are no such need."""
        macro = Macro(tuple(body), arity, None if default is None else tuple(default), defines=defined_in(body))
        commands = (t.text for t in body if t.kind == "macro" and t.text not in self.macros and t.text not in CONSTANTS)
        texts = {token.text for token in body}
        if (
            not arity
            and {r"\mathpalette", r"\perp"} <= texts
            and not any("not" in text or text == "/" for text in texts)
        ):
            return Macro(tuple(token for token in body if token.text == r"\perp"))  # the usual sign of independence
        return _unexpanded(macro) if any(map(_PROGRAMMING.fullmatch, commands)) else macro

    def _def(self, command: Token, stream: Stream) -> None:
        is_plain = not stream.next_is(r"\expandafter") and command.text in (r"\def", r"\gdef")
        while stream.next_is(r"\expandafter"):
            stream.pending.pop()
        named, parameters = [stream.pending.pop() for _ in stream.pending[-1:]], []
        while stream.pending and stream.pending[-1].kind not in ("{", "par"):
            parameters.append(stream.pending.pop().text)
        delimiters = tuple(tuple(part.split()) for part in re.split(r"# \d", " ".join(parameters)))
        macro = replace(self._body(stream, len(delimiters) - 1), delimiters=delimiters)
        self._global |= command.text in (r"\gdef", r"\xdef")
        if parameters[:1] != ["@"]:
            is_literal = all(token.kind != "macro" for token in macro.body or ())
            self._bind(command, named, macro if is_plain or is_literal else _unexpanded(macro))

    def _switch(self, named: list[Token]) -> None:
        for switch in (token for token in named[:1] if is_conditional(token, {})):
            for value in ("true", "false"):
                setting = (switch._replace(text=text) for text in (r"\let", switch.text, rf"\if{value}"))
                self._set(f"\\{switch.text[3:]}{value}", Macro(tuple(setting), defines=(switch.text,)))
            self._set(switch.text, Macro((switch._replace(kind="builtin", text=r"\iffalse"),)))

    def _environment(self, command: str, stream: Stream) -> bool:
        """An environment is expanded only if it wraps another. The rest are layout, and keep their names."""
        if command in (*_EXCLUDING, r"\includecomment", r"\includeversion"):
            name = spelt(stream.content())
            (self.excluded.add if command in _EXCLUDING else self.excluded.discard)(name)
            return True
        if command in (r"\newenvironment", r"\renewenvironment", r"\NewEnviron", r"\RenewEnviron"):
            stream.take("*")
            name, opening = spelt(stream.content()), self._with_arguments(stream)
        elif _DOCUMENT_ENVIRONMENT.fullmatch(command):
            name, signature = spelt(stream.content()), spelt(stream.content()).replace(" ", "")
            is_optional = signature[:1] in ("o", "O")
            opening = self._body(stream, signature.count("m") + is_optional, [] if is_optional else None)
        else:
            return False
        code = [token.text for token in opening.body or ()]
        collects = command.endswith("Environ")
        opening, closing = _delimiting(opening), Macro(None) if collects else _delimiting(self._body(stream))
        wrapped = {token.text.rstrip("*") for token in opening.body or () if token.kind in ("begin", "math")}
        is_layout = name.rstrip("*") in _NAMED and (name in symbols.DISPLAYS or not wrapped & symbols.DISPLAYS)
        hides = code[-1:] in ([r"\comment"], [r"\verbatim"], [r"\iffalse"])
        hides |= collects and opening.body is not None and r"\BODY" not in code
        (self.excluded.add if hides and not self.unsure else self.excluded.discard)(name)
        if wrapped and closing.body and not is_layout:
            self._set(f"begin {name}", opening)
            self._set(f"end {name}", closing)
        elif opening.defines or f"begin {name}" in self.macros:
            self._set(f"begin {name}", Macro(None, defines=opening.defines))
            self._set(f"end {name}", Macro(None))
        return True

    def _bind(self, command: Token, named: list[Token], macro: Macro) -> None:
        if len(named) != 1 or named[0].kind not in ("macro", "math"):
            return
        name, by_package = named[0].text, command.source.file.endswith(PACKAGES)
        if "provide" in command.text.lower() and (name in self.macros or (name in _KNOWN)):
            return
        if (name in _STRUCTURE or name in _LAYOUT) and (by_package or self.unsure or macro.body is None):
            return  # these change how a paper looks, and not what it says
        if name in _STRUCTURE and named[0].kind == "macro" and name not in (r"\\", r"\par"):
            return
        self._set(name if named[0].kind == "macro" else f"math {name}", macro, self.unsure)

    def _set(self, name: str, macro: Macro, unsure: bool = False) -> None:
        old = self.macros.get(name)
        if unsure and (_spelling(old) != _spelling(macro) if old else name in _KNOWN):
            macro = _unexpanded(macro)  # only TeX knows which of the two holds
        self.macros = {**self.macros, name: macro}
        for group in self._groups if self._global else ():
            group.outer = {**group.outer, name: macro}


def defined_in(code: Sequence[Token]) -> tuple[str, ...]:
    """The commands that `code` would give a meaning to, if it were run."""
    found = []
    for at, token in enumerate(code):
        if token.kind != "macro":
            continue
        if _BY_NAME.fullmatch(token.text):
            found.append("\\" + spelt(Stream(code[at + 1 : at + 40]).content()))
        elif _DEFINING.fullmatch(token.text):
            following = (t for t in code[at + 1 : at + 5] if t.text not in ("{", "*", r"\expandafter"))
            if (named := next(following, None)) and named.kind == "macro" and named.text != r"\csname":
                found.append(named.text)
        elif switch := re.fullmatch(r"\\(\w+)(?<!\\if)(true|false)", token.text):
            found.append(rf"\if{switch[1]}")
    return tuple(found)


def _spelling(macro: Macro) -> list[str] | None:
    return None if macro.body is None else [token.text for token in macro.body]


def _unexpanded(macro: Macro) -> Macro:
    opens = (
        t.text == r"\[" or (t.kind == "begin" and t.text.rstrip("*") in symbols.DISPLAYS) for t in macro.body or ()
    )
    return Macro(None, displays=macro.displays or any(opens), defines=macro.defines)


def _delimiting(macro: Macro) -> Macro:
    """`macro`, with `\\equation` and `\\endequation` as the environment that they open and close."""

    def delimiter(token: Token) -> Token:
        name = token.text.removeprefix("\\").removeprefix("end")
        if token.kind != "macro" or name not in symbols.DISPLAYS:
            return token
        return token._replace(kind="end" if token.text.startswith(r"\end") else "begin", text=name)

    return replace(macro, body=macro.body and tuple(map(delimiter, macro.body)))

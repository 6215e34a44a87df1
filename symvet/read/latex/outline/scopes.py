"""A paper's structure: its formulas and directives, within the environments and scopes that hold them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from symvet.document.errors import InputError, Place
from symvet.read.latex.layout import remarks, rows, shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, nested
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Expander, Macro, Macros, Stream
from symvet.read.latex.source.tokens import Source, Token, spelt

Kind = Literal["theorem", "proof", "aside", "stipulation", "block"]
_CLOSING = {r"\[": r"\]", r"\(": r"\)"}
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonpositive": r"\le", "nonzero": r"\ne"}
_SIGNED = re.compile(
    r"\s*(be|is|are)( both| all| an?)?( strictly)? (?P<sign>(non-?)?(positive|negative)|non-?zero)"
    r"( real)?( numbers?| reals| constants?|(?P<whole> integers?))?(\s*[.,;:]|\s+(and|with|such|then)\b)"
)
_PROOF_HEADING = re.compile(r"\bProof of\b(?:[^.]|\.\d)*\.?\s*$")
_UNSPOKEN = (r"\ref", r"\eqref", r"\cite", r"\citep", r"\citet", r"\cref", r"\Cref", r"\index")


@dataclass(eq=False)
class Shown:
    """A display or an inline formula. `before` is the prose since the formula before, and `section` its heading."""

    atoms: Atoms
    is_display: bool
    source: Source
    start: int
    end: int
    macros: Macros
    before: str
    section: str
    number: str = ""
    one_formula: bool = False
    has_directives: bool = False

    @cached_property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def covers(self, file: str, line: int) -> bool:
        return self.source.file == file and self.place.line <= line <= self.source.place(self.end - 1).line

    @cached_property
    def statements(self) -> list[rows.Statement]:
        return rows.statements(self.atoms, self.one_formula)

    @cached_property
    def signs(self) -> list[Atom]:
        return [statement.atoms[at] for statement in self.statements for at in statement.relations]

    @cached_property
    def has_relation(self) -> bool:
        marked = shapes.outer(self.atoms, lambda atom: shapes.is_relation(atom) or shapes.is_connective(atom))
        broken = any(atom.kind == "bad" for atom in nested(self.atoms)) and re.search("[=<>]", self.text)
        return bool(marked or broken) or any(s.is_logical and self.is_display for s in self.statements)


@dataclass(eq=False)
class Directive:
    """`text` starts at `start` in its source."""

    text: str
    source: Source
    start: int
    macros: Macros
    in_model: bool = False

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def word(self) -> str:
        return self.text.split(maxsplit=1)[0] if self.text else ""


@dataclass(eq=False)
class Scope:
    """`target` is what a proof says that it proves, and `proves` that theorem. `closing` is the last prose in it."""

    kind: Kind
    name: str
    place: Place
    environment: str = ""
    items: list[Item] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    target: str = ""
    proves: Scope | None = None
    closing: str = ""

    def walk(self) -> Iterator[Item]:
        for item in self.items:
            yield item
            if isinstance(item, Scope):
                yield from item.walk()


Item: TypeAlias = Shown | Directive | Scope


@dataclass(frozen=True)
class _TheoremStyle:
    title: str
    counter: str = ""
    within: str = ""


class Outline:
    def __init__(self, tokens: Sequence[Token], expander: Expander, file: str) -> None:
        self.root = Scope("aside", "", Place(file))
        self.title = ""
        self._stream = Stream(tokens)
        self._in_force: Mapping[Token, Macros] = expander.in_force
        self._macros = expander.macros
        self._open = [self.root]
        self._prose: list[str] = []
        self._section = self._last_stated = ""
        self._styles: dict[str, _TheoremStyle] = {}
        self._counters: Counter[str] = Counter()
        self._in_preamble = any(token[:2] == ("begin", "document") for token in tokens)
        while self._stream.pending:
            self._take(self._stream.pending.pop())
        while len(self._open) > 1:
            scope = self._open.pop()
            if scope.environment and not scope.place.file.lower().endswith("md"):
                raise InputError(rf"\begin{{{scope.environment}}} is never ended", scope.place)

    def _take(self, token: Token) -> None:
        if token.kind == "directive":
            self._directive(token)
        elif token.kind == "heading":
            self._section = token.text
            self._prose.append(". ")
        elif token.kind == "macro":
            self._command(token)
        elif token.text == "document" and token.kind != "char":
            self._in_preamble = False
        elif self._in_preamble:
            pass
        elif token.kind == "math":
            self._dollars(token)
        elif token.kind == "begin":
            self._begin(token)
        elif token.kind == "end":
            self._end(token)
        elif token.kind == "builtin" and self._macros.get(token.text.strip(), Macro(None)).displays:
            self._stream.optional()
            self._show(token, [token], (self._stream.argument() or [token])[-1], is_display=True)
        elif token.kind == "char":
            self._prose.append(" " * token.spaced + token.text.replace("~", " "))
        elif token.spaced:
            self._prose.append(" ")

    def _command(self, token: Token) -> None:
        stream, name = self._stream, token.text
        self._prose.append(" ")
        if name == r"\newtheorem":
            starred, environment = stream.take("*"), spelt(stream.content())
            shared, title, within = spelt(stream.optional() or []), spelt(stream.content()), stream.optional()
            own = _TheoremStyle(title, "" if starred else environment, spelt(within or []))
            parent = self._styles.get(shared)
            self._styles[environment] = _TheoremStyle(title, parent.counter, parent.within) if parent else own
        elif name in (*_SECTIONS, r"\title"):
            starred = stream.take("*")
            stream.optional()
            title = spelt(stream.content())
            if name == r"\title":
                self.title = title
                return
            self._section = title
            self._prose.append(". ")
            if not starred:
                self._counters[name[1:]] += 1
                for style in self._styles.values():
                    self._counters[style.counter] *= style.within != name[1:]
        elif name == r"\label":
            self._open[-1].labels.append(spelt(stream.content()))
        elif name in _UNSPOKEN:
            self._cited = spelt(stream.argument() or [])
        elif name == r"\item":
            self._prose.append(f" {symbols.ITEM} ")
        elif name == r"\ensuremath" and not self._in_preamble and (written := stream.argument()):
            self._show(token, written, written[-1], is_display=False)

    def _directive(self, token: Token) -> None:
        macros = {**self._macros, **self._in_force.get(token, {})}
        directive = Directive(token.text, token.source, token.start, macros)
        named = re.fullmatch(r'scope(?:\s+"(.*)")?', token.text)
        innermost = self._open[-1]
        if named:
            self._enter(Scope("theorem" if named[1] is not None else "aside", named[1] or "", token.place))
        elif token.text in ("proof", "end"):
            if innermost is self.root or innermost.environment or (token.text, innermost.kind) == ("proof", "aside"):
                raise InputError(
                    f'`{token.text}` needs a `scope "Name"` before it, in the same environment', token.place
                )
            self._open.pop()
            if token.text == "proof":
                self._enter(Scope("proof", "", token.place, proves=innermost))
        else:
            innermost.items.append(directive)

    def _enter(self, scope: Scope) -> None:
        if scope.kind == "proof":
            self._close(self._open[-1])
        self._open[-1].items.append(scope)
        self._open.append(scope)
        if scope.kind != "block" and (scope.name or scope.environment or scope.proves):
            self._prose = []

    def _close(self, scope: Scope) -> None:
        """Notes the words that end a theorem's statement, at its end or at a proof within it."""
        if scope.kind == "theorem" and not any(isinstance(i, Scope) and i.kind == "proof" for i in scope.items):
            scope.closing = "".join(self._prose)
            _signed_in_words(scope.items, scope.closing + ".")

    def _begin(self, token: Token) -> None:
        name = token.text.rstrip("*")
        if name in symbols.DISPLAYS or name == "math":
            inside = self._until(token, lambda other: other[:2] == ("end", token.text))
            self._show(token, inside[:-1] if name == "math" else [token, *inside], inside[-1], name != "math")
            return
        style = self._styles.get(token.text) or _TheoremStyle(symbols.SHORT_THEOREMS.get(name, name).title(), name)
        words = {*style.title.lower().split(), symbols.SHORT_THEOREMS.get(name, name)}
        kinds: list[tuple[Kind, frozenset[str]]] = [
            ("proof", frozenset({"proof", "pf", "ieeeproof"})),
            ("stipulation", symbols.STIPULATIONS),
            ("aside", symbols.ASIDES),
            ("theorem", symbols.THEOREMS),
        ]
        kind = next((k for k, names in kinds if words & names), "theorem" if token.text in self._styles else "block")
        scope = Scope(kind, "", token.place, token.text)
        if kind != "block":
            scope.target = spelt(self._stream.optional() or [])
        if kind == "proof" and not scope.target and (heading := _PROOF_HEADING.search("".join(self._prose)[-80:])):
            scope.target = heading[0] if re.search(r"\d", heading[0]) else f"{heading[0]} {self._cited}"
        if kind == "proof" and not scope.target and self._section != self._last_stated:
            scope.target = self._section if re.search(r"\bproof of\b", self._section, re.IGNORECASE) else ""
        if kind == "theorem":
            self._last_stated = self._section
        self._cited = ""
        if kind not in ("block", "proof"):
            scope.name = style.title
            if style.counter and not token.text.endswith("*"):
                self._counters[style.counter] += 1
                section = f"{self._counters[style.within]}." if style.within else ""
                scope.name += f" {section}{self._counters[style.counter]}"
        self._enter(scope)

    def _end(self, token: Token) -> None:
        depth = next((at for at in range(len(self._open) - 1, 0, -1) if self._open[at].environment), 0)
        innermost = self._open[depth]
        if innermost.environment != token.text:
            opened = rf"\begin{{{innermost.environment}}} of line {innermost.place.line}" if depth else "anything"
            raise InputError(rf"\end{{{token.text}}} does not end {opened}", token.place)
        del self._open[depth:]
        self._close(innermost)
        if innermost.kind != "block":
            self._prose.append(". ")
        elif token.text.rstrip("*") in symbols.LISTS:
            self._prose.append(f" {symbols.LIST_END} ")

    def _dollars(self, token: Token) -> None:
        pending = self._stream.pending
        if token.text in _CLOSING:
            inside = self._until(token, lambda other: other[:2] == ("math", _CLOSING[token.text]))
            self._show(token, inside[:-1], inside[-1], token.text == r"\[")
        elif token.text == "$":
            doubled = bool(pending) and pending[-1][:2] == ("math", "$") and not pending[-1].spaced
            if doubled:
                pending.pop()
            inside = self._until(token, lambda other: other[:2] == ("math", "$"), outside_braces=True)
            if doubled and not (pending and pending[-1][:2] == ("math", "$")):
                raise InputError("this $$ is closed by a single $", token.place)
            self._show(token, inside[:-1], pending.pop() if doubled else inside[-1], doubled)
        else:
            raise InputError(f"this {token.text} closes no formula", token.place)

    def _until(self, opening: Token, closes: Callable[[Token], bool], outside_braces: bool = False) -> list[Token]:
        found, depth = [], 0
        while self._stream.pending and depth >= 0:
            found.append(token := self._stream.pending.pop())
            depth += outside_braces * ((token.kind == "{") - (token.kind == "}"))
            if depth == 0 and closes(token):
                return found
        written = rf"\begin{{{opening.text}}}" if opening.kind == "begin" else opening.text
        raise InputError(f"this {written} is never closed", opening.place)

    def _show(self, opening: Token, inside: list[Token], closing: Token, is_display: bool) -> None:
        own = [token for token in inside if token.kind == "directive"]
        if own:
            self._enter(Scope("block", "", opening.place))
        for token in own:
            self._directive(token)
        tag = next((at for at, token in enumerate(inside) if token.text == r"\tag"), len(inside))
        shown = Shown(
            atomise(inside),
            is_display,
            opening.source,
            opening.start,
            max(closing.end, opening.end) if closing.source is opening.source else opening.end,
            self._in_force.get(opening, self._macros),
            "".join(self._prose),
            self._section,
            spelt(Stream(inside[tag + 1 :]).content()).strip("*"),
            any(token.kind == "begin" and token.text.startswith(("multline", "dmath")) for token in inside),
            bool(own),
        )
        self._prose = []
        items = self._open[-1].items
        last = items[-1] if items else None
        if any(scope.kind == "theorem" for scope in self._open):
            _signed_in_words(items, shown.before)
        if is_display and isinstance(last, Shown) and last.is_display and _continues(last, shown):
            last.atoms, last.end = (*last.atoms, *remarks.clean(shown.atoms[:3]), *shown.atoms[3:]), shown.end
        else:
            items.append(shown)
        if own:
            self._open.pop()


def _signed_in_words(items: list[Item], words: str) -> None:
    """Makes `$x$ and $y$ be positive` into `$x > 0$ and $y > 0$`, if `words` follow those names."""
    said = _SIGNED.match(words.lower())
    if not said or (said["whole"] and said["sign"] != "positive"):
        return
    names: list[Shown] = []
    for item in reversed(items):
        if not (isinstance(item, Shown) and not item.is_display and shapes.index_list(item.atoms)):
            break
        names.append(item)
        if not re.fullmatch(r"\s*,?\s*(and)?\s*", item.before):
            break
    if names and re.search(r"\b(of|in|on|to|at|between|by|from|plus|minus|times)\s*$", names[-1].before):
        return  # in "the slope of x is positive", it is not x that is
    for item in names:
        end = replace(item.atoms[-1], sub=None, parts=(), primes=0)
        sign = replace(end, kind="sign", text=r"\in" if said["whole"] else _SIGNS[said["sign"].replace("-", "")])
        bound = (
            replace(end, kind="letter", text=r"\mathbb{N}") if said["whole"] else replace(end, kind="digit", text="0")
        )
        item.atoms += (sign, bound)


def _continues(last: Shown, shown: Shown) -> bool:
    """Whether a display goes on with the term or formula in which the one just before it broke off."""
    start, end = remarks.clean(shown.atoms[:3])[:1], remarks.clean(last.atoms[-3:])[-1:]
    if not start or not end or shown.before.strip() or last.source is not shown.source:
        return False
    subtracted = start[0].is_sign("-") and not shapes.outer(shown.atoms, shapes.is_relation)
    if start[0].is_sign(r"\iff"):
        return len(shapes.outer(last.atoms, shapes.is_relation)) == 1
    return subtracted or start[0].is_sign("+", *symbols.JOINTS) or end[0].is_sign("+", "-", "=", *symbols.JOINTS)

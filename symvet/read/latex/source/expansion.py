"""Goes through a paper as TeX does: expands its macros, takes the branches that hold, and follows its inputs.

What cannot be followed yields a `fault` token, and the rest is read. A macro that is not expanded, because it needs
TeX's programming or its meaning is in doubt, yields a `builtin` token whose text ends in a space.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from symvet.document.errors import InputError, Place
from symvet.read.latex.source import books, choices, conditionals, symbols
from symvet.read.latex.source.files import BUILT_IN, is_supplied, located
from symvet.read.latex.source.macros import Macros, Stream, expansion_of, unbraced
from symvet.read.latex.source.meanings import Meanings, defined_in
from symvet.read.latex.source.tokens import HIDDEN, Source, Token, load, never_ended, spelt, tokenise, unbalanced

DEEPEST = 64
DEEPEST_INPUTS = 30
MOST_CALLS = 5_000
MOST_TOKENS = 2_000_000
_IMPORTS = (r"\import", r"\inputfrom", r"\includefrom", r"\subimport", r"\subinputfrom", r"\subincludefrom")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
_TESTS = (r"\IfFileExists", r"\InputIfFileExists")
_INPUTS = (r"\input", r"\include", r"\subfile", r"\subfileinclude", *_IMPORTS)
_HOOKS = (r"\AtBeginDocument", r"\AtEndPreamble", r"\AfterEndPreamble", r"\AfterPreamble")
_LOCAL = (
    symbols.TEXTS | symbols.SILENT | symbols.SILENT_WITH_ARGUMENT | symbols.SPACES | {r"\item", r"\noindent", "\\\\"}
)


@dataclass
class _Run:
    """The reading of one file or formula. `branches` says of each open conditional whether it was decided."""

    stream: Stream
    braces: list[Token] = field(default_factory=list)
    branches: list[bool] = field(default_factory=list)
    takes_argument: bool = False


class Input(NamedTuple):
    """A `command` that is written out, and not made by a macro, reads `source`. Its arguments stop at `end`."""

    command: Token
    end: int
    source: Source


class Expander:
    """`in_force` has the macros at each directive and formula.

    `sources` has every file read, and `lent` those that were read only for a `macros` directive.
    """

    def __init__(self, folder: Path | None = None, macros: Macros | None = None) -> None:
        self.folder = folder
        self.in_force: dict[Token, Macros] = {}
        self.sources: dict[str, Source] = {}
        self.inputs: list[Input] = []
        self.lent: set[str] = set()
        self._name_end = 0
        self._meanings = Meanings(macros or {})
        self._directories = [folder] if folder else []
        self._reading: list[Path] = []
        self._packages: set[Path] = set()
        self._at_begin: list[Token] | None = []
        self._spent: Counter[tuple[Source, int]] = Counter()
        self._yielded = self._undecided = 0

    @property
    def macros(self) -> Macros:
        return self._meanings.macros

    def paper(self, path: Path) -> list[Token]:
        """The tokens of a main file, after those of any preamble that its book or front matter names."""
        source = self.sources[str(path)] = self.sources.get(str(path)) or load(path)
        if not source.is_markdown:
            return list(self._read(source))
        self.folder = books.book_of(path)
        self._directories.append(self.folder)
        given = [token for preamble in books.preambles(source, self.folder) for token in self._preamble(preamble)]
        hooks, self._at_begin = self._at_begin or [], None
        return [*_hidden([*given, *self.expand(hooks)], source), *self._read(source)]

    def _preamble(self, preamble: books.Preamble | InputError) -> Iterator[Token]:
        try:
            if isinstance(preamble, InputError):
                raise preamble
            if preamble.name and self.folder:
                path = located(preamble.name, [Path(preamble.place.file).parent], self.folder, "")
                tokens = self._file(path)
            else:
                tokens = self.expand(tokenise(Source("", preamble.code)))
            is_own = preamble.name.endswith(".tex")
            yield from (token for token in tokens if is_own or token.kind not in ("fault", "directive"))
        except InputError as error:
            place = error.place or preamble.place
            if place and not (isinstance(preamble, books.Preamble) and preamble.name.endswith(".html")):
                source = self.sources.setdefault(place.file, load(Path(place.file)))
                start = source.line_starts[min(place.line, len(source.line_starts)) - 1]
                yield Token("fault", error.message, source, start, max(source.text.find("\n", start), start))

    def load_macros(self, name: str, folder: Path, place: Place) -> None:
        """For a `macros` directive, in which a file that cannot be read is a mistake."""
        known = set(self.sources)
        try:
            faults = [token for token in self._file(located(name, [folder], folder)) if token.kind == "fault"]
        except InputError as error:
            raise InputError(error.message.partition(", or `skip`")[0], place) from None
        self.lent |= set(self.sources) - known
        for fault in faults[:1]:
            raise InputError(fault.text, fault.place)

    def _file(self, path: Path) -> Iterator[Token]:
        """Raises at once, and not on the first token, if the file cannot be read."""
        if path.resolve() in self._reading:
            names = [open_file.name for open_file in self._reading[self._reading.index(path.resolve()) :]]
            raise InputError(f"these files input each other: {' -> '.join([*names, path.name])}. Remove one input")
        if len(self._reading) > DEEPEST_INPUTS:
            raise InputError(f"these inputs are nested more than {DEEPEST_INPUTS} deep: input this file from higher up")
        return self._read(self.sources.get(str(path)) or self.sources.setdefault(str(path), load(path)))

    def _tokenise(self, source: Source) -> Iterator[Token]:
        if not source.is_markdown:
            return tokenise(source)
        from symvet.read.latex.source.markdown import Page  # its parser is slow to load

        return Page(source).tokens()

    def _read(self, source: Source) -> Iterator[Token]:
        tokens = list(self._tokenise(source))
        self._yielded += len(tokens) + 100
        self._reading.append(Path(source.file).resolve())
        run = _Run(Stream(tokens))
        yield from self._run(run)
        self._reading.pop()
        yield from map(unbalanced, run.braces)

    def expand(self, tokens: Iterable[Token]) -> Iterator[Token]:
        return self._run(_Run(Stream(tokens)))

    def _run(self, run: _Run) -> Iterator[Token]:
        pending = run.stream.pending
        while pending:
            token = pending.pop()
            if token.kind == "char":
                run.takes_argument = run.takes_argument and not (token.spaced and token.text.isalpha())
                yield token
                continue
            if self._yielded > MOST_TOKENS:
                raise InputError(f"the macros and inputs come to more than {MOST_TOKENS:,} tokens", token.place)
            key = token.text if token.kind == "macro" else f"{token.kind} {token.text}"
            if token.kind == "begin" and token.text in self._meanings.excluded:
                yield from _passed_over(token, pending)
            elif key in self._meanings.macros:
                yield from self._call(token, key, run)
            elif token.kind in ("macro", "builtin"):
                yield from self._command(token, run)
            else:
                yield from self._delimit(token, run)
        self._decide(-run.branches.count(False))

    def _call(self, call: Token, key: str, run: _Run) -> Iterator[Token]:
        macro, site = self.macros[key], (call.source, call.start)
        if call.depth >= DEEPEST or self._spent[site] > MOST_CALLS:
            if self._spent[site] < MOST_TOKENS:
                name = re.split(r"(?<=\w)[^a-zA-Z]", call.source.text[call.start : call.start + 40])[0]
                yield call.fault(f"the macro {name} is recursive, or grows without end: mend its definition")
            self._spent[site] = MOST_TOKENS
        elif (expansion := expansion_of(call, macro, run.stream)) is not None:
            self._yielded += len(expansion) + 1
            self._spent[site] += 1 + len(expansion) // 50  # a long expansion counts as many calls
            run.stream.pending += reversed(expansion)
        else:
            if call.kind != "macro":
                yield from self._delimit(call, run)
            elif conditionals.is_conditional(call, self.macros):
                yield from self._conditional(call, run)
            else:
                run.takes_argument = True
                yield call._replace(kind="builtin", text=call.text + " ")
            self._meanings.doubt(macro.defines)

    def _expand_next(self, run: _Run) -> None:
        pending = run.stream.pending
        for _ in range(DEEPEST):
            macro = self.macros.get(pending[-1].text) if pending and pending[-1].kind == "macro" else None
            if macro is None or not macro.body or macro.arity:
                return
            pending += reversed(expansion_of(pending.pop(), macro, run.stream) or ())

    def _command(self, token: Token, run: _Run) -> Iterator[Token]:
        name, stream, meanings = token.text, run.stream, self._meanings
        run.takes_argument = False
        if name in (r"\else", r"\fi", r"\unless") or conditionals.is_conditional(token, {}):
            yield from self._conditional(token, run)
        elif self.folder and (name in _INPUTS or name in _PACKAGES or name in _TESTS):
            yield from self._input(token, stream, self.folder)
        elif name in choices.COMMANDS and choices.rewritten(token, stream, self.macros, meanings.in_formula):
            return
        elif name in _HOOKS:
            code = stream.content()
            if self._at_begin is None:
                stream.pending += reversed(code)
            else:
                meanings.doubt(defined_in(code))
                self._at_begin += () if self._undecided or token.source.file.endswith(".cls") else code
        elif name == r"\expandafter" and [t.text for t in stream.pending[-2:-1]] == [r"\csname"]:
            first = stream.pending.pop()
            written = stream.through((r"\endcsname",)) or []
            made = [token._replace(text="\\" + spelt(list(self.expand(written[1:-1]))))] * bool(written)
            stream.pending += (*made, first)
        elif name == r"\endinput":
            if not self._undecided:
                line = token.source.place(token.start).line
                stream.pending[:] = [t for t in stream.pending[-20:] if t.place.line == line]
        elif name == r"\par":
            yield token._replace(kind="par")
        elif not meanings.define(token, stream):
            if name in (r"\begingroup", r"\bgroup"):
                meanings.open(token._replace(kind="{"))
            elif name in (r"\endgroup", r"\egroup"):
                meanings.close("{")
            run.takes_argument = name not in _LOCAL
            yield token if name.endswith(" ") or token.kind == "macro" else token._replace(kind="macro")

    def _decide(self, change: int) -> None:
        self._undecided += change
        self._meanings.unsure = self._undecided > 0

    def _conditional(self, token: Token, run: _Run) -> Iterator[Token]:
        """Both branches of one that is left open are read, but no formula that has a part of it is."""
        name, stream, branches = token.text, run.stream, run.branches
        if name in (r"\else", r"\fi"):
            if branches and branches[-1]:
                branches.pop()
                if name == r"\else":
                    conditionals.skip_branch(stream, self.macros, r"\fi")
                return
            if branches and name == r"\fi":
                branches.pop()
                self._decide(-1)
            yield token._replace(kind="undecided")
            return
        negated = name == r"\unless" and bool(stream.pending)
        if negated:
            self._expand_next(run)
            name = stream.pending.pop().text
        holds = conditionals.outcome(name, stream, self.macros, lambda: self._expand_next(run))
        if holds is None:
            branches.append(False)
            self._decide(1)
            yield token._replace(kind="undecided")
        elif holds != negated or (end := conditionals.skip_branch(stream, self.macros, r"\else", r"\fi")) == r"\else":
            branches.append(True)
        elif not end:
            stream.pending.clear()
            yield token.fault(r"this conditional is never ended, so it hides the rest of its file: add its \fi")

    def _delimit(self, token: Token, run: _Run) -> Iterator[Token]:
        """Braces, environments and formulas are groups. In Markdown only braces are, as for MathJax."""
        meanings, kind = self._meanings, token.kind
        follows_command, run.takes_argument = run.takes_argument, False
        if kind in ("directive", "math", "begin"):
            self.in_force[token] = self.macros
        if kind == "{":
            run.braces.append(token)
            meanings.open(token, follows_command)
        elif kind == "}":
            if not run.braces:
                yield unbalanced(token)
                return
            run.braces.pop()
            run.takes_argument = meanings.close("{")
        elif kind == "directive" and token.text.startswith("macros ") and self.folder:
            self.load_macros(token.text.removeprefix("macros").strip(), self._directories[0], token.place)
            return
        elif token.text == "document" and kind == "begin":
            hooks, self._at_begin = self._at_begin or [], None
            yield from _hidden(self.expand(hooks), token.source)
        elif token.text == "document" and kind == "end":
            run.stream.pending.clear()
        elif token.source.is_markdown:
            pass
        elif kind == "begin":
            meanings.open(token)
        elif kind == "end":
            meanings.close("begin")
        elif kind == "math":
            yield token
            yield from self._formula(token, run.stream)
            return
        elif kind == "par" and meanings.in_formula:
            meanings.close("math")
        yield token

    def _formula(self, token: Token, stream: Stream) -> Iterator[Token]:
        """Opens or closes its group. The second `$` of two goes with the first."""
        meanings, pending = self._meanings, stream.pending
        if token.text in (r"\]", r"\)") or (token.text == "$" and meanings.in_formula):
            is_doubled = meanings.in_display
            meanings.close("math")
        else:
            is_doubled = token.text == "$" and stream.next_is("$") and not pending[-1].spaced
            meanings.open(token._replace(text="$$") if is_doubled else token)
        if is_doubled and stream.next_is("$"):
            yield pending.pop()

    def _name(self, stream: Stream) -> str:
        argument = stream.argument() or []
        written = unbraced(argument)
        while stream.pending and written and stream.pending[-1].start == written[-1].end:
            if stream.pending[-1].kind != "char":
                break
            written.append(stream.pending.pop())
        name = spelt(list(self.expand(written))).strip('"')
        self._name_end = max((token.end for token in (*argument, *written)), default=0)
        return name

    def _searched(self) -> list[Path]:
        """The directories that are imported from, the main file's, and those that `\\input@path` lists."""
        listed = Stream((self.macros[r"\input@path"].body or ()) if r"\input@path" in self.macros else ())
        paths = [spelt(group) for group in iter(listed.argument, None)]
        return [*self._directories, *(directory / path for directory in self._directories[-1:] for path in paths)]

    def _input(self, command: Token, stream: Stream, folder: Path) -> Iterator[Token]:
        stream.take("*")
        stream.optional()
        outer, name = self._directories, self._name(stream)
        if command.text in _PACKAGES:
            yield from self._package(re.findall(r"[\w./-]+", name), command, folder)
            return
        if command.text in _IMPORTS:
            self._directories = [outer[0 if "sub" in command.text else -1] / name, *outer]
            name = self._name(stream)
        elif command.text.startswith(r"\subfile") or command.source.is_markdown:
            within = Path(command.source.file).parent
            self._directories = (
                [*outer, within] if command.source.is_markdown else [*outer[:-1], (outer[-1] / name).parent, outer[-1]]
            )
        tokens: Iterable[Token] = ()
        if command.text in _TESTS:
            present, absent, path = stream.content(), stream.content(), None
            with suppress(InputError):
                path = located(name, self._searched(), folder)
            reads = [command._replace(text=r"\input"), *_braced(name, command)] * ("Input" in command.text)
            stream.pending += reversed([*present, *reads] if path else absent)
        else:
            try:
                tokens = self._file(path := located(name, self._searched(), folder))
                if command.source.is_markdown or command.source.text.startswith(command.text, command.start):
                    self.inputs += [Input(command, self._name_end, self.sources[str(path)])] * (not command.depth)
            except InputError as error:
                is_wanted = not is_supplied(name)
                line_end = command.source.text.find("\n", command.start)
                tokens = [command.fault(error.message)._replace(end=max(line_end, command.end))] * is_wanted
        yield from tokens
        self._directories = outer

    def _package(self, names: list[str], command: Token, folder: Path) -> Iterator[Token]:
        """Those in the paper's folder give their definitions. What else they hold is no concern of the author's."""
        for name in (name for name in names if name not in BUILT_IN):
            try:
                path = located(name, self._searched(), folder, _PACKAGES[command.text])
                tokens = () if path in self._packages else self._file(path)
            except InputError:
                continue
            self._packages.add(path)
            yield from _hidden((token for token in tokens if token.kind != "fault"), command.source)
        if command.text == r"\documentclass":
            yield from (command, *_braced("".join(names), command))


def _braced(text: str, at: Token) -> list[Token]:
    return [at._replace(kind="{", text="{"), at._replace(kind="char", text=text), at._replace(kind="}", text="}")]


def _hidden(tokens: Iterable[Token], source: Source) -> Iterator[Token]:
    yield Token("begin", HIDDEN, source, 0, 0)
    yield from tokens
    yield Token("end", HIDDEN, source, 0, 0)


def _passed_over(opening: Token, pending: list[Token]) -> Iterator[Token]:
    while pending:
        if pending.pop()[:2] == ("end", opening.text):
            return
    yield opening.fault(never_ended(opening.text))

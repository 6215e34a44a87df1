"""Goes through a paper's tokens again, and keeps what is printed. Theorems and equations have the outline's numbers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from symvet.document.manuscript import Item, Manuscript, Math, Part
from symvet.read.latex.outline import marks, numbering
from symvet.read.latex.outline.extents import formula_from
from symvet.read.latex.outline.scopes import Scope, Shown
from symvet.read.latex.printed import commands
from symvet.read.latex.printed.formulas import Row, rows_of, standard
from symvet.read.latex.source import symbols
from symvet.read.latex.source.macros import Stream
from symvet.read.latex.source.tokens import HIDDEN, Token, spelt

_DEEPEST = 40
_NUMBERED = ("heading", "theorem", "float", "item")
_LIST_MARKS = (f" {symbols.ITEM} ", f" {symbols.LIST_END} ")
_TYPED_NUMBER = re.compile(r"\s*\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d+)*[a-z]?)\)\s*")


def printed(tokens: Sequence[Token], root: Scope) -> Manuscript:
    """The paper is set twice, as TeX does, so that a formula can refer to a later one."""
    first = _Setter(tokens, root, {})
    second = _Setter(tokens, root, first.numbers) if first.refers else first
    title, items = second.front[r"\title"], second.body.content
    tops = [item for item in items if isinstance(item, Part) and item.kind == "heading" and item.level == 1]
    is_title = len(tops) == 1 and tops[0] is items[0] and not (tops[0].name or tops[0].labels)
    if is_title and not title and all(isinstance(item, str) for item in tops[0].content):
        title, items[:1] = tops[0].content, []
    return Manuscript(tuple(title), tuple(second.front[r"\author"]), second.body)


class _Setter:
    """`_open` has the parts that are being filled, each with what closes it: a brace or an environment's name."""

    def __init__(self, tokens: Sequence[Token], root: Scope, known: dict[str, str]) -> None:
        self.body = Part("paper")
        self.front: dict[str, list[Item]] = defaultdict(list)
        self.numbers: dict[str, str] = {}
        self.refers = False
        self._known = known
        self._scopes = {item.place: item for item in root.walk() if isinstance(item, Scope) and item.environment}
        self._labels: dict[str, list[numbering.Label]] = defaultdict(list)
        for shown in (item for item in root.walk() if isinstance(item, Shown)):
            self._labels[shown.source.file] += (label for label in shown.labels if label.number)
        self._counters = numbering.Counters()
        self._counts: Counter[str] = Counter()
        self._open: list[tuple[Part, str]] = [(self.body, "")]
        self._numbered = self.body
        self._in_preamble = any(token[:2] == ("begin", "document") for token in tokens)
        self._depth = 0
        self._run(tokens)

    def _run(self, tokens: Sequence[Token]) -> None:
        stream = Stream(tokens)
        while stream.pending:
            self._take(stream.pending.pop(), stream)

    def _within(self, tokens: Sequence[Token]) -> list[Item]:
        """An argument, set by itself."""
        if self._depth > _DEEPEST:
            return [spelt(tokens)]
        outer, part = (self._open, self._in_preamble), Part("paper")
        self._open, self._in_preamble, self._depth = [(part, "")], False, self._depth + 1
        self._run(tokens)
        (self._open, self._in_preamble), self._depth = outer, self._depth - 1
        return part.content

    def _put(self, item: Item) -> None:
        self._open[-1][0].content.append(item)

    def _enter(self, part: Part | None, closer: str) -> None:
        """With no `part`, it only groups."""
        if part and len(self._open) < _DEEPEST:
            self._put(part)
            self._open.append((part, closer))
        else:
            self._open.append((self._open[-1][0], closer))

    def _leave(self, closer: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth][1] == closer:
                del self._open[depth:]
                return

    def _take(self, token: Token, stream: Stream) -> None:
        if token[:2] == ("begin", HIDDEN):
            _through(token, stream)
        elif token[:2] == ("begin", "document"):
            self._in_preamble = False
        elif token.text in (r"\title", r"\author"):
            stream.optional()
            own = self.front[token.text]
            own += [*[", "] * bool(own), *self._within(stream.content())]
        elif token.text in numbering.COMMANDS:
            self._counters.obey(token.text, stream)
        elif self._in_preamble:
            return
        elif token.kind == "char":
            self._words(token, stream)
        else:
            if token.spaced and not token.source.is_markdown:
                self._put(" ")
            self._markup(token, stream)

    def _words(self, token: Token, stream: Stream) -> None:
        if token.source.is_markdown:
            self._put(" " * token.spaced + token.text * (token.text not in _LIST_MARKS))
            return
        run = [token]
        while token.text != "&" and stream.pending and stream.pending[-1].kind == "char" and not stream.next_is("&"):
            run.append(stream.pending.pop())
        words = "".join(" " * each.spaced + each.text for each in run)
        self._put(Part("cell") if token.text == "&" else commands.with_ligatures(words))

    def _markup(self, token: Token, stream: Stream) -> None:
        name = token.text.rstrip("*")
        if token.kind == "math" or (token.kind == "begin" and (name in symbols.DISPLAYS or name == "math")):
            self._formula(token, stream)
        elif token.kind in ("macro", "builtin"):
            self._command(token, token.text if token.kind == "macro" else token.text.strip(), stream)
        elif token.kind == "{":
            self._enter(None, "}")
        elif token.kind in ("}", "end"):
            self._leave(token.text)
        elif token.kind == "begin":
            self._begin(token, name, stream)
        elif token.kind == "par":
            self._put(Part("break"))
        elif token.kind == "mark":
            self._put(Part("theorem", name=token.text, place=token.place) if token.text else Part("break"))
        elif token.kind == "verbatim":
            self._put(Part("listing" if "\n" in token.text else "code", [token.text.strip("\n")]))
        elif token.kind == "directive":
            self._put(Part("directive", place=token.place))
        elif token.kind == "fault":
            self._fault(token, token.end)

    def _fault(self, token: Token, end: int) -> None:
        self._put(Part("fault", [token.source.text[token.start : end]], place=token.place))

    def _begin(self, token: Token, name: str, stream: Stream) -> None:
        scope, kind = self._scopes.get(token.place), commands.ENVIRONMENTS.get(name)
        part = Part(kind, place=token.place) if kind else None
        if name in commands.PICTURES:
            _through(token, stream)
            self._put(Part("omitted", ["picture"]))
            return
        if name == "appendices":
            self._counters.obey(r"\appendix", stream)
        if name.startswith("heading "):
            part = self._numbered = Part("heading", place=token.place, level=int(name[-1]))
        elif scope and scope.kind != "block":
            title = self._within(stream.optional() or [])
            part = Part("proof" if scope.kind == "proof" else "theorem", [""], scope.name, title, place=token.place)
        elif not token.source.is_markdown or name in commands.LAID_OUT:
            stream.optional()
            for _ in range(commands.LAID_OUT.get(name, 0)):
                stream.argument()
            self._put("" if part else Part("break"))
        if part and kind == "float":
            word = name.removeprefix("wrap").removeprefix("sideways").title()
            self._counts[word] += 1
            part.name = f"{word} {self._counts[word]}"
        self._enter(part, token.text)

    def _command(self, token: Token, name: str, stream: Stream) -> None:
        if name in commands.SECTIONS:
            self._section(token, name, stream)
        elif name in (r"\paragraph", r"\subparagraph"):
            stream.take("*")
            self._put(Part("break"))
            self._put(Part("b", [*self._within(stream.content()), " "]))
        elif name in commands.STYLES:
            stream.take("*")
            stream.optional()
            self._put(Part(commands.STYLES[name], self._within(stream.content()), place=token.place))
        elif name in commands.SWITCHES:
            self._enter(Part(commands.SWITCHES[name]), "")
        elif name in (r"\item", r"\bibitem"):
            self._item(name, stream)
        elif name == r"\label":
            owner = next(
                (
                    part
                    for part, _ in self._open[::-1]
                    if part.kind == "equations" or (part.kind in _NUMBERED and part.name)
                ),
                self._numbered,
            )
            owner.labels.append(label := spelt(stream.content()))
            self.numbers[label] = owner.name.rpartition(" ")[2]
        elif name in (*numbering.REFERRING, r"\pageref", r"\nameref"):
            stream.take("*")
            for at, label in enumerate(spelt(stream.content()).split(",")):
                self._put(", " * bool(at))
                style = r"\cref" if token.source.is_markdown and name == r"\ref" else name
                self._put(Part("reference", [style], label.strip()))
        elif re.fullmatch(r"\\(?:paren|text|auto|foot)?[Cc]ite\w*", name):
            stream.take("*")
            notes = [self._within(note) for note in iter(stream.optional, None)]
            self._put(Part("citation", notes[-1] if notes else [], spelt(stream.content())))
        elif name == r"\includegraphics":
            stream.optional()
            self._put(Part("omitted", [f"figure: {spelt(stream.content())}".strip(": ")]))
        elif name == r"\ensuremath":
            self._inline(token, written := stream.content(), max((t.end for t in written), default=token.end))
        elif name in ("\\\\", r"\newline", r"\tabularnewline", r"\linebreak", r"\cell"):
            if not token.source.is_markdown:
                stream.optional()
            self._put(Part("cell" if name == r"\cell" else "new line"))
        elif name in marks.END_SIGNS:
            self._put(Part("end of proof"))
        else:
            self._character(token, name, stream)

    def _character(self, token: Token, name: str, stream: Stream) -> None:
        """A command that is not known gives way to its argument. With none, it is shown as it was typed."""
        if commands.is_accent(name):
            letters = "".join(inner.text.lstrip("\\") for inner in stream.content())
            self._put(commands.accented(name, letters))
        elif name in commands.UNPRINTED or name == r"\newtheorem":
            stream.take("*")
            for _ in range(commands.UNPRINTED.get(name, 2)):
                stream.optional()
                if name == r"\cmidrule" and stream.next_is("("):
                    stream.through((")",))
                stream.argument()
            while name in (r"\makebox", r"\framebox", r"\hyperref", r"\newtheorem") and stream.optional() is not None:
                pass
        elif name in commands.LENGTHS:
            length = re.match(r"=?-?[\d.]+[a-z]{2}", "".join(inner.text for inner in stream.pending[:-12:-1]))
            del stream.pending[len(stream.pending) - len(length[0] if length else "") :]
        elif words := commands.character(name):
            self._put(words)
            if name[-1].isalpha() and stream.pending and not token.depth:  # TeX takes the space after a command
                stream.pending[-1] = stream.pending[-1]._replace(spaced=False)
        elif not stream.next_is("{", "["):
            self._put(Part("code", [name]))

    def _section(self, token: Token, name: str, stream: Stream) -> None:
        is_numbered = not stream.take("*")
        stream.optional()
        if is_numbered:
            self._counters.step(name[1:])
        self._counts["chapter"] += name == r"\chapter"
        level = commands.SECTIONS.index(name) + bool(self._counts["chapter"])
        self._numbered = Part("heading", name=self._counters.printed(name[1:]) * is_numbered, level=level)
        self._numbered.content, self._numbered.place = self._within(stream.content()), token.place
        self._put(self._numbered)

    def _item(self, command: str, stream: Stream) -> None:
        if [part.kind for part, _ in self._open if part.kind in ("item", "list", "numbered list")][-1:] == ["item"]:
            self._leave("item")
        holder, is_markdown = self._open[-1][0], bool(stream.pending) and stream.pending[-1].source.is_markdown
        item = Part("item", title=[] if is_markdown else self._within(stream.optional() or []))
        count = sum(isinstance(other, Part) and other.kind == "item" for other in holder.content) + 1
        if command == r"\bibitem":
            item.title, item.name, item.labels = [f"[{count}]"], str(count), [f"cite {spelt(stream.content())}"]
        elif holder.kind == "numbered list":
            item.name = str(count)
        self._enter(item, "item")

    def _refer(self, command: str, label: str) -> str:
        self.refers = True
        number = self._known.get(label) or label
        return number if command == r"\ref" else f"[{label}]" if "cite" in command else f"({number})"

    def _inline(self, opening: Token, inside: Sequence[Token], end: int) -> None:
        if inside and all(token.text in (*marks.END_SIGNS, *symbols.GAPS) for token in inside):
            self._put(Part("end of proof"))
        elif inside:
            self._put(Math(standard(inside, self._refer), opening.source.file, opening.start, end))

    def _formula(self, opening: Token, stream: Stream) -> None:
        found = formula_from(opening, stream.pending)
        if isinstance(found, Token):
            rest = stream.pending[-1] if stream.pending and stream.pending[-1].source is opening.source else None
            self._fault(opening, max(rest.start, opening.end) if rest else len(opening.source.text))
            return
        end = max(found.closing.end, opening.end) if found.closing.source is opening.source else opening.end
        if not found.is_display:
            self._inline(opening, found.inside, end)
            return
        rows = rows_of(found.inside)
        starts = [opening.start]
        for row in rows[1:]:
            own = (token.start for token in row.tokens if token.source is opening.source)
            starts.append(min(max(min(own, default=end), starts[-1]), end))
        numbers = self._numbers(opening, rows, [*starts, end])
        if not numbers[-1] and opening.source.is_markdown and (typed := _typed_number(stream)):
            numbers[-1] = typed
        for part in (part for part, _ in self._open if part.kind == "equations" and not part.name):
            part.name = next(filter(None, numbers), "")[:-1]
            self.numbers |= dict.fromkeys(part.labels, part.name)
        for at, row in enumerate(rows):
            if row.words:
                self._open[-1][0].content += self._within(row.words)
            number = numbers[at] or next((later for later in numbers[at:] if later), "")
            self.numbers |= dict.fromkeys(row.labels, number)
            shown, (first, last) = standard(row.tokens, self._refer), [*starts, end][at : at + 2]
            self._put(Math(shown, opening.source.file, first, last, True, numbers[at], tuple(row.labels), bool(at)))

    def _numbers(self, opening: Token, rows: Sequence[Row], starts: Sequence[int]) -> list[str]:
        """That of a whole display stands on its last row. Markdown counts the displays that have a label."""
        numbers = [row.tag for row in rows]
        for label in (at for at in self._labels[opening.source.file] if starts[0] <= at.start < starts[-1]):
            own = [at for at in range(len(rows)) if label.start < starts[at + 1] and starts[at] < label.end]
            typed = "".join(token.text for token in rows[own[-1]].tokens[-30:]) if own else ""
            if (
                own
                and not numbers[own[-1]]
                and not any(rows[at].tag for at in own)
                and f"({label.number})" not in typed
            ):
                numbers[own[-1]] = label.number
        if opening.source.is_markdown:
            for at in [at for at, row in enumerate(rows) if row.labels and not any(numbers[at:])]:
                self._counts["equation"] += 1
                is_whole = not any(row.labels for row in rows[1:])
                numbers[-1 if is_whole else at] = str(self._counts["equation"])
        return numbers


def _typed_number(stream: Stream) -> str:
    """A number that stands alone on the line after a display, as in text from a publisher's page."""
    words: list[Token] = []
    while len(words) < min(len(stream.pending), 6) and stream.pending[-1 - len(words)].kind == "char":
        words.append(stream.pending[-1 - len(words)])
    found = _TYPED_NUMBER.fullmatch("".join(token.text for token in words if token.text not in _LIST_MARKS))
    if found and all(token.kind == "par" for token in stream.pending[: -len(words)][-1:]):
        del stream.pending[-len(words) :]
        return found[1]
    return ""


def _through(opening: Token, stream: Stream) -> None:
    depth = 1
    while stream.pending and depth:
        token = stream.pending.pop()
        depth += (token.text == opening.text) * ((token.kind == "begin") - (token.kind == "end"))

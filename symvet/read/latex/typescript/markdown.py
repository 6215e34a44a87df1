"""The author's Markdown as LaTeX. Formulas are copied as they are, and each line that has one stays a line."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.token import Token as Node

from symvet.document.structure import Latex
from symvet.document.typescript import Copied, Declared, Piece
from symvet.read.latex.outline import marks
from symvet.read.latex.outline.scopes import Scope
from symvet.read.latex.source import symbols
from symvet.read.latex.source.expansion import Input
from symvet.read.latex.source.macros import Stream
from symvet.read.latex.source.markdown import Page
from symvet.read.latex.source.meanings import Meanings
from symvet.read.latex.source.tokens import HIDDEN, Source, Token, tokenise
from symvet.read.latex.typescript.comments import comment
from symvet.read.latex.typescript.latex import Splicer
from symvet.read.latex.typescript.slots import Slot

_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}
_FONTS = {"strong": r"\textbf{", "em": r"\emph{"}
_SECTIONS = ("section", "subsection", "subsubsection")
_COPIED = re.compile(r"\s*\\(?:begin|end|label|ref|eqref|ensuremath)\b")
_ALONE = re.compile(
    r"\s*(?:\\label\{[^}]*\}\s*)?\\begin\{(align|alignat|flalign|eqnarray|gather|multline|equation)(\*?)\}.*"
    r"\\end\{\1\2\}\s*",
    re.DOTALL,
)
_NUMBER_AFTER = re.compile(r"[ \t]*\n[ \t]*\(((?:[A-Z]\.?)?\d[\d.]*[a-z]?)\)[ \t]*(?=\n|\Z)")
_RULE = re.compile(r"\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?\s*")
_DEEPEST_LISTS = 4


class _Setter(Page):
    """Yields a token for all that is printed. One of the kind "builtin" stands for the `pieces` that it indexes."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.pieces: list[Sequence[Piece]] = []
        self.heading: list[Piece] = []
        self._number = self._ending = ""
        self._columns = 0

    def _set(self, *pieces: Piece) -> Token:
        self.pieces.append(pieces)
        return self._token("builtin", str(len(self.pieces) - 1))

    def _command(self, name: str, argument: str) -> Iterator[Token]:
        if name == r"\input":
            yield self._token("macro", name)
        else:
            reference = r"\eqref" if name == r"\ref" and argument.startswith("eq") else name
            yield self._set(Latex(f"{reference}{{{_label(argument)}}}"))

    def _open(self, attributes: str) -> Iterator[Token]:
        for token in super()._open(attributes):
            yield self._set(Latex(token.text)) if token.kind == "char" and token.text in ("[", "]") else token

    def _heading(self, node: Node, line: int, level: int) -> Iterator[Token]:
        parts = re.split(
            r"\$([^$]+)\$", re.sub(r"\{[-#.][^}]*\}\s*$|\*\*|<[/!]?[-a-z][^>]*>", "", node.content).strip()
        )
        words = (Latex(f"${part}$") if at % 2 else part for at, part in enumerate(parts))
        self.heading = [Latex(f"\\{_SECTIONS[min(level, len(_SECTIONS)) - 1]}*{{"), *words, Latex("}")]
        yield from super()._heading(node, line, level)

    def _looks(self, node: Node) -> Iterator[Token]:
        return self._block(node) if node.block else self._span(node)

    def _block(self, node: Node) -> Iterator[Token]:
        name, _, side = node.type.rpartition("_")
        if (
            self._ending
            and name != "paragraph"
            and not (node.type == "inline" and node.content.startswith(("$$", "\\[")))
        ):
            yield self._token("}", self._ending)
            self._ending = ""
        if name.endswith("list") and side == "close" and not node.level:
            self._ending = _LISTS[name]  # the displays that follow it belong to its last item
        elif name in _LISTS:
            yield self._token("{" if side == "open" else "}", _LISTS[name])
            if (first := node.attrs.get("start")) is not None:
                yield self._token("undecided", str(first))
        elif node.type == "list_item_open":
            yield self._token("macro", r"\item")
        elif node.type == "footnote_reference_open":
            yield self._set(Latex("\n\n\\noindent\\textsuperscript{"), node.meta["label"], Latex("}"))
        elif node.type in ("code_block", "fence") and re.fullmatch(r"(?!math)\w*", language := node.info.strip()):
            yield from () if marks.mark_of(language) else self._code(node)

    def _code(self, node: Node) -> Iterator[Token]:
        lines = node.content.rstrip().replace(" ", "\xa0").split("\n")
        words = (piece for line in lines for piece in (Latex(r"\mbox{}"), line, Latex("\\par\n")))
        opening = Latex("\n% symvet: generated code\n\\begin{flushleft}\\small\\ttfamily\n")
        yield self._set(opening, *words, Latex("\\end{flushleft}\n% symvet: end generated\n"))

    def _span(self, node: Node) -> Iterator[Token]:
        name, _, side = node.type.rpartition("_")
        if name in _FONTS and not self._columns:
            yield self._set(Latex(_FONTS[name] if side == "open" else "}"))
        elif node.type in ("softbreak", "hardbreak"):
            yield self._token("fault", "\n") if self._columns else self._set(Latex("\n"))
        elif node.type == "code_inline":
            yield self._set(Latex(r"\texttt{"), node.content, Latex("}"))
        elif node.type == "footnote_ref":
            yield self._set(Latex(r"\textsuperscript{"), node.meta["label"], Latex("}"))
        elif node.type == "image" and re.fullmatch(r"\w[\w/.-]*\.(png|jpe?g|pdf)", file := str(node.attrs["src"])):
            shown = rf"\includegraphics[width=0.8\linewidth,height=0.4\textheight,keepaspectratio]{{{file}}}"
            yield self._set(Latex(rf"\symvetpicture{{{file}}}{{{shown}}}{{"), node.content, Latex("}"))
        elif node.type == "image":
            yield self._set(f"[{node.content or 'figure'}]")

    def _inline(self, node: Node, line: int) -> Iterator[Token]:
        rows = node.content.split("\n")
        self._columns = len(re.findall("-+", rows[1])) if len(rows) > 2 and _RULE.fullmatch(rows[1]) else 0
        tokens = list(self._unnumbered(super()._inline(node, line)))
        if self._columns:
            yield from self._table(tokens)
        elif len(tokens) == 1 and tokens[0].kind == "char":
            yield self._set(Copied(self.source.span(self._at, self._at), ""))  # a directive may name its line
            is_mark = re.fullmatch(r"\w+ ?[\w.]*", rows[0]) and marks.mark_of(rows[0])
            bold = Latex(r"\medskip\noindent\textbf{"), rows[0], Latex(r"}\nopagebreak")
            yield self._set(*bold) if is_mark else tokens[0]
        else:
            yield from tokens

    def _unnumbered(self, tokens: Iterable[Token]) -> Iterator[Token]:
        """Without a number that was typed under a display, and has become its tag."""
        for token in tokens:
            if token.kind == "char" and self._number and token.text.strip() == f"({self._number})":
                self._number = ""
            elif token.kind != "char" or token.text != " " or not self._number:
                yield token

    def _table(self, tokens: Sequence[Token]) -> Iterator[Token]:
        rows: list[list[list[Token]]] = [[[]]]
        for token in tokens:
            if token.kind == "fault":
                rows.append([[]])
            elif token.kind == "char":
                first, *others = (token._replace(text=text) for text in token.text.split("|"))
                rows[-1][-1].append(first)
                rows[-1] += ([other] for other in others)
            else:
                rows[-1][-1].append(token)
        width = f"p{{\\dimexpr\\linewidth/{self._columns}-2\\tabcolsep}}"
        yield self._set(Latex(f"\\noindent\\begin{{tabular}}{{*{{{self._columns}}}{{{width}}}}}\\hline\n"))
        for at, row in enumerate([rows[0], *rows[2:]]):
            cells = row[not any(token.text.strip() for token in row[0]) :]
            for column, cell in enumerate(cells):
                yield from [self._set(Latex("&"))] * (0 < column < self._columns)
                yield from cell
            yield self._set(Latex("\\\\" + r"\hline" * (at in (0, len(rows) - 2)) + "\n"))
        yield self._set(Latex(r"\end{tabular}"))
        self._columns = 0

    def _copy(self, text: str, start: int, first: int, last: int) -> Copied:
        """Every character keeps its offset. Definitions go, since the preamble has them."""
        own = re.sub(r"&(lt|gt|amp);", lambda found: html.unescape(found[0]).ljust(len(found[0])), text[first:last])
        stream = Stream(tokenise(Source("", own)))
        while stream.pending:
            if (token := stream.pending.pop()).kind == "macro" and Meanings({}).define(token, stream):
                end = stream.pending[-1].start if stream.pending else len(own)
                own = own[: token.start] + " " * (end - token.start) + own[end:]
        return Copied(self.source.span(start + first, start + last), re.sub(r"\n(?=[ \t]*\n)", " ", own))

    def _tex(self, text: str, start: int, first: int, last: int) -> Iterator[Token]:
        copied = self._copy(text, start, first, last)
        if re.match(r"\\(input|include)\b", copied.text):
            yield self._token("macro", r"\input", start + first)
        elif _COPIED.match(copied.text) or "\n" in copied.text.strip():
            yield self._set(copied)
        elif argument := re.fullmatch(r"\\(?:cite\w*|\w*ref|url)\b.*?\{(.*)\}", copied.text):
            yield self._set(f"[{argument[1]}]")

    def _formula(
        self, text: str, start: int, first: int, last: int, width: int, is_display: bool, label: str = ""
    ) -> Iterator[Token]:
        copied = self._copy(text, start, first, last)
        number = _NUMBER_AFTER.match(text, last + width) if is_display and r"\tag" not in copied.text else None
        self._number = number[1] if number else ""
        names = [label] if label else re.findall(r"\(\\#([\w:/-]+)\)", copied.text)[:1]
        copied = Copied(copied.span, re.sub(r"\(\\#[\w:/-]+\)", lambda found: " " * len(found[0]), copied.text))
        notes = "".join(rf"\label{{{_label(name)}}}" for name in names) + rf"\tag{{{self._number}}}" * bool(number)
        if not copied.text.strip():
            return
        if not is_display:
            opening, closing = r"\(", r"\)"
        elif _ALONE.fullmatch(copied.text):
            opening, closing = "", ""
        else:
            name = "equation" if names or r"\label" in copied.text else "equation*"
            opening, closing = rf"\begin{{{name}}}", rf"{notes}\end{{{name}}}"
        comment_ends = "\n" * bool(re.search(r"(?<!\\)%[^\n]*\Z", copied.text))
        at_start = Copied(self.source.span(start + first - width, start + first - width), "")
        yield self._set(at_start, Latex(opening), copied, Latex(comment_ends + closing))


def _label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9:./_-]", "-", name)


class Converter:
    """`theorems` has the title of each environment that it makes for a bold word, such as **Lemma 2.**"""

    def __init__(self, root: Scope, inputs: Sequence[Input], slots: Sequence[Slot], splicer: Splicer) -> None:
        self.theorems: dict[str, str] = {}
        self._splicer = splicer
        self._inputs = {(found.command.source.file, found.command.start): found.source for found in inputs}
        self._slots = sorted(slots, key=lambda slot: slot.offset)
        self._marked = defaultdict(list)
        for scope in root.walk():
            if isinstance(scope, Scope) and not scope.environment:
                self._marked[scope.place].append(scope)
        self._open: list[tuple[str, Scope | None]] = []

    def body(self, source: Source) -> list[Piece]:
        return [*self._page(source, ()), *self._close(0), *(s.piece for s in self._slots if _is_due(s, None))]

    def _page(self, source: Source, above: tuple[Source, ...]) -> Iterator[Piece]:
        setter, hidden = _Setter(source), 0
        for token in setter.tokens():
            if token.text == HIDDEN and token.kind in ("begin", "end"):
                hidden += 1 if token.kind == "begin" else -1
            elif hidden and token.kind != "directive":
                pass
            elif token.kind == "builtin":
                yield from setter.pieces[int(token.text)]
            elif token[:2] == ("macro", r"\input"):
                inner = self._inputs.get((source.file, token.start))
                if inner and inner not in above:
                    self._splicer.inlined.add(inner.file)
                    yield from self._page(inner, (*above, source)) if inner.is_markdown else self._splicer.pieces(inner)
            else:
                yield from self._between(token) if token.kind in ("par", "mark", "heading", "begin", "{") else ()
                yield from self._token(token, setter)

    def _between(self, token: Token) -> Iterator[Piece]:
        """What ends or is added before a block."""
        for depth, (_, scope) in enumerate(self._open):
            last = scope and scope.last
            if not last or last.source.file != token.source.file:
                continue
            if last.start < token.start or (last.start, last.kind) == (token.start, token.kind):
                yield from self._close(depth)
                break
        if not any(scope for _, scope in self._open):
            due = [slot for slot in self._slots if _is_due(slot, token)]
            self._slots = [slot for slot in self._slots if not _is_due(slot, token)]
            yield from (slot.piece for slot in due if not isinstance(slot.piece, Declared))
            yield Latex("\n\n" * (token.kind == "par"))
            yield from (slot.piece for slot in due if isinstance(slot.piece, Declared))
        elif token.kind == "par":
            yield Latex("\n\n")

    def _token(self, token: Token, setter: _Setter) -> Iterator[Piece]:
        kind, text = token.kind, token.text
        lists = [name for name, _ in self._open if name in _LISTS.values()]
        if kind == "char" and text.strip() not in (symbols.ITEM, symbols.LIST_END):
            yield text
        elif kind == "directive" and not text.startswith("macros "):
            yield from (comment(text, token.source.file, self._splicer.paper), Latex("\n"))
        elif kind == "heading" or (kind == "mark" and text):
            yield from self._mark(
                token, setter.heading if kind == "heading" else [Latex(r"\textbf{"), text, Latex("}")]
            )
        elif kind == "macro":
            yield Latex("\n\\item{}" if lists[-1:] in (["itemize"], ["enumerate"]) else "\n\n")
        elif kind == "undecided" and lists.count("enumerate") == 1:
            yield Latex(rf"\setcounter{{enumi}}{{{int(text) - 1}}}")
        elif kind in ("begin", "{"):
            is_set = text != "div" and (kind == "begin" or len(lists) < _DEEPEST_LISTS)
            self._open.append((text if is_set else f" {text}", None))
            yield Latex(f"\n\\begin{{{text}}}" * is_set)
        elif kind in ("end", "}"):
            named = [depth for depth, (name, _) in enumerate(self._open) if name.strip() == text]
            yield from self._close(named[-1]) if named else ()

    def _mark(self, token: Token, plain: Sequence[Piece]) -> Iterator[Piece]:
        waiting, mark = self._marked[token.place], marks.mark_of(token.text)
        if not (mark and waiting and waiting[0].name == mark.name):
            yield from (Latex("\n\n" * (token.kind == "heading")), *plain, " ")
            return
        scope = waiting.pop(0)
        if scope.kind == "proof":
            name, title = "proof", token.text.rstrip(".:") * bool(mark.target)
        else:
            name = next((name for name, title in self.theorems.items() if title == mark.name), "")
            name = name or f"{mark.word}-{len(self.theorems) + 1}"
            self.theorems[name] = mark.name
            title = re.sub(r"(?i)^[\d.\s]*\w+(\s+" + re.escape(mark.name.split()[-1]) + ")?", "", token.text)
            title = title.strip(" .:–—-()[]")
        self._open.append((name, scope))
        yield from (Latex(f"\n\\begin{{{name}}}"), *((Latex("[{"), title, Latex("}]")) if title else ()), Latex("\n"))
        if scope.last and scope.last.kind in ("char", "math"):  # she has typed the sign that ends it
            yield Latex(r"\def\qedsymbol{}")

    def _close(self, depth: int) -> Iterator[Piece]:
        while len(self._open) > depth:
            name, _ = self._open.pop()
            yield Latex("" if name.startswith(" ") else f"\n\\end{{{name}}}\n")


def _is_due(slot: Slot, token: Token | None) -> bool:
    """A proof follows the token that ends its theorem, which is given one character."""
    if token is None:
        return not isinstance(slot.piece, Declared)
    return slot.file == token.source.file and slot.offset <= token.start + (not isinstance(slot.piece, Declared))

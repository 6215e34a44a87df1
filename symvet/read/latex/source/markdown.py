"""Markdown, Quarto, R Markdown and MyST as the tokens that the same paper would have in LaTeX.

Dollar signs follow Pandoc's rule, so prices are not mathematics. Code is passed over, and theorem blocks are not code.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token as Node

from symvet.read.latex.source.dialect import MOST_NESTED, blocks, inlines, raw_end
from symvet.read.latex.source.symbols import ITEM, LIST_END, THEOREMS
from symvet.read.latex.source.tokens import DIRECTIVE, HIDDEN, PARAGRAPH, Kind, Source, Token, tokenise

DEEPEST = 30
_PREFIXES = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "cnj": "conjecture"}
_PREFIXES |= {"def": "definition", "exm": "example", "exr": "exercise", "sol": "solution", "rem": "remark"}
_BLOCKS = {*THEOREMS, *_PREFIXES.values(), "proof", "assumption", "hypothesis", "axiom"}
_ADMONITIONS = ("admonition", "note", "tip", "hint", "important", "warning", "attention", "caution", "seealso")
_WITH_PROSE = (*_ADMONITIONS, "dropdown", "margin", "sidebar", "toggle", "div", "block", "block2", "asis", "card")
_DISPLAYED = ("display", "spread", "bracketed", "escaped")
_INLINE = ("inline", "rounded", "quoted", "escaped_inline")
_ENTITY = re.compile("&(lt|gt|amp);")
_HIDES = re.compile(r"\bhidden\b(?!.*(when|unless)-)|display\s*:\s*none")
_OPTIONS = re.compile(r"(?:[ \t>]*:(?:label:\s*(?P<label>\S+)|[\w-]+:).*\n)*")
_LABEL_AFTER = re.compile(r"[ \t]*(?:\{#([\w:.-]+)[^}\n]*\}|\(([\w:.-]+)\)(?=[ \t]*$))", re.MULTILINE)


class Page:
    """`_divs` has the open environments, and `_at` the offset that prose is given: that of its paragraph."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._divs: list[str] = []
        self._at = 0

    def tokens(self) -> Iterator[Token]:
        return self.read(self.source.text, 0, 0)

    def _looks(self, node: Node) -> Iterator[Token]:
        """What `node` does to the look of the page, which the check has no use for."""
        return iter(())

    def _prose(self, words: str) -> Iterator[Token]:
        yield self._token("char", words)

    def _heading(self, node: Node, line: int, level: int) -> Iterator[Token]:
        yield self._token("heading", re.sub(r"\{[^}]*\}\s*$", "", _words(inlines(node.content))).strip())
        yield from (token for token in self._inline(node, line) if token.kind == "directive")

    def _token(self, kind: Kind, text: str, start: int | None = None, end: int | None = None) -> Token:
        start = self._at if start is None else start
        return Token(kind, text, self.source, start, start + 1 if end is None else end, kind != "char")

    def _command(self, name: str, argument: str) -> Iterator[Token]:
        yield from (self._token("macro", name), self._token("{", "{"), self._token("char", argument))
        yield self._token("}", "}")

    def read(self, text: str, first_line: int, depth: int) -> Iterator[Token]:
        """`text` is the page's from `first_line` on, less any marks of quotation and indents before its lines."""
        nodes, outer = blocks(text), len(self._divs)
        quotes: list[bool] = []
        for at, node in enumerate(nodes):
            line = first_line + (node.map[0] if node.map else 0)
            self._at = self.source.line_starts[line] if node.map else self._at
            if node.nesting > 0 and node.level == MOST_NESTED - 1:
                yield self._token("fault", f"this is nested more than {MOST_NESTED} deep: end some lists or quotations")
            yield from self._looks(node)
            if node.type == "inline" and nodes[at - 1].type == "admonition_title_open":
                continue
            if node.type == "inline" and nodes[at - 1].type == "heading_open":
                yield from self._heading(node, line, int(nodes[at - 1].tag[1:]))
            elif node.type == "inline":
                is_top = nodes[at - 1].level == 0 and node.content[:1].isalpha()
                yield from [self._token("char", f" {LIST_END} ")] * is_top
                for token in (self._token("par", PARAGRAPH), *self._inline(node, line)):
                    quotes = [True] * len(quotes) if token.kind == "mark" else quotes
                    yield token
            elif node.type == "list_item_open":
                yield self._token("char", f" {ITEM} ")
            elif node.type == "blockquote_open":
                quotes.append(False)
            elif node.type == "hr" or (node.type == "blockquote_close" and quotes.pop()):
                yield self._token("mark", "")
            elif node.type == "div" and node.info:
                yield from self._open(node.info)
            elif node.type == "div" and len(self._divs) > outer:
                yield self._token("end", self._divs.pop())
            elif node.type in ("fence", "colon_fence"):
                yield from self._fence(node, line, depth)
            elif node.type == "myst_target":
                yield from self._command(r"\label", node.content)
        yield from self._close(outer)

    def _close(self, depth: int) -> Iterator[Token]:
        while len(self._divs) > depth:
            yield self._token("end", self._divs.pop())

    def _open(self, attributes: str) -> Iterator[Token]:
        self._divs.append(name := _environment(attributes))
        yield self._token("begin", name)
        title = re.search(r"\b(?:name|title)\s*=\s*[\"'](.*?)[\"']|^\{prf:\w+\}\s*(.+)", attributes)
        if title and name in _BLOCKS:
            yield from (self._token("char", text) for text in ("[", title[1] or title[2] or "", "]"))
        if label := re.search(r"#([\w:.-]+)|label\s*=\s*[\"'](.*?)[\"']", attributes):
            yield from self._command(r"\label", label[1] or label[2] or "")

    def _fence(self, node: Node, line: int, depth: int) -> Iterator[Token]:
        info = node.info.strip()
        language = re.match(r"\{?[.=]?(?:prf:)?([\w-]*)", info)
        name = language[1].lower() if language else ""
        options = _OPTIONS.match(node.content)
        assert options
        body, line = node.content[options.end() :], line + 1 + options[0].count("\n")
        child = re.search(r"(?m)(?:\bchild\s*=|^#\|\s*child:)\s*(c\(.*?\)|[^,}\n]+)", f"{info}\n{_chunk_options(body)}")
        if name == "math" and body.strip():
            start, text = self._aligned(body, line)
            yield from self._formula(text, start, 0, len(text), 0, True, options["label"] or "")
        elif re.match(r"\{=(la)?tex\}|\{raw\}\s*latex", info) and body.strip():
            start, text = self._aligned(body, line)
            yield from self._tex(text, start, 0, len(text))
        elif name == "include" and info.startswith("{"):
            yield from self._command(r"\input", info.partition("}")[2].strip())
        elif child and info.startswith("{") and not re.search(r"eval\s*=\s*F", info):
            for file in re.findall(r"[\w./-]+\.\w*md\b", child[1], re.IGNORECASE):
                yield from self._command(r"\input", file)
        elif name in _BLOCKS or (info.startswith("{") and name in _WITH_PROSE):
            if depth > DEEPEST:
                yield self._token("fault", f"these blocks are nested more than {DEEPEST} deep: end some of them")
                return
            outer = len(self._divs)
            yield from self._open(info)
            yield from self._command(r"\label", options["label"]) if options["label"] else ()
            yield from self.read("\n" + body, line - 1, depth + 1)
            yield from self._close(outer)

    def _aligned(self, content: str, line: int) -> tuple[int, str]:
        """Where `content` starts, and its lines set each at its offset from there, with blanks for what was cut."""
        starts, text = self.source.line_starts, self.source.text
        rows = []
        for at, row in enumerate(content.split("\n")[: len(starts) - line], line):
            written = text[starts[at] : starts[at + 1] - 1 if at + 1 < len(starts) else len(text)]
            rows.append((" " * written.rfind(row.strip()) + row.strip()).ljust(len(written))[: len(written)])
        return starts[line], "\n".join(rows)

    def _inline(self, node: Node, line: int) -> Iterator[Token]:
        start, text = self._aligned(node.content, line)
        children = inlines(text)
        while children and children[0].type in ("text", "softbreak") and not children[0].content.strip():
            del children[0]
        at, opens_line = 0, True
        while at < len(children):
            child = children[at]
            at += 1
            taken = _run_in(children, at - 1) if opens_line and child.type in ("strong_open", "em_open") else None
            yield from () if taken else self._looks(child)
            if taken:
                at, title = taken
                yield self._token("mark", title)
            elif child.type == "raw":
                yield from self._raw(child.meta["found"], start)
            elif child.type in ("text", "text_special"):
                words = child.content
                label = _LABEL_AFTER.match(words) if at > 1 and _is_display(children[at - 2]) else None
                yield from self._prose(re.sub(r"\s+", " ", words[label.end() if label else 0 :]))
            elif child.type in ("softbreak", "hardbreak", "code_inline", "image"):
                yield self._token("char", " ")
            elif child.type == "html_inline":
                yield from self._html(child.content)
            elif child.type == "myst_role" and child.meta["name"] in ("eq", "ref", "numref", "prf:ref"):
                yield from self._command(r"\ref", child.content)
            elif child.type == "myst_role" and child.meta["name"] == "math":
                first = text.find(f"`{child.content}`", max(self._at - start, 0)) + 1
                yield from self._formula(text, start, first, first + len(child.content), 1, False) if first else ()
            is_blank = child.type == "html_inline" or (child.type == "text" and not child.content.strip())
            is_comment = child.type == "raw" and child.meta["found"]["comment"] is not None
            opens_line = child.type in ("softbreak", "hardbreak") or (opens_line and (is_blank or is_comment))

    def _html(self, tag: str) -> Iterator[Token]:
        if re.match(r"<div\b", tag):
            yield from self._open(" ".join(re.findall(r"(?:class|style)\s*=\s*[\"'](.*?)[\"']", tag)) or tag[4:])
        elif tag.startswith("</div") and self._divs:
            yield self._token("end", self._divs.pop())

    def _raw(self, found: re.Match[str], start: int) -> Iterator[Token]:
        """`start` is the offset in the page of the text that `found` was matched in."""
        text, group = found.string, found.lastgroup or ""
        self._at = start + found.start()
        if group in _DISPLAYED or group in _INLINE:
            first, last = found.span(group)
            label = _LABEL_AFTER.match(text, found.end()) if group in _DISPLAYED else None
            name = (label[1] or label[2]) if label else ""
            yield from self._formula(text, start, first, last, first - found.start(), group in _DISPLAYED, name)
        elif group == "comment":
            yield from self._directives(text, start, *found.span(group))
        elif group == "include":
            yield from self._command(r"\input", found[group])
        elif group == "reference":
            yield from self._command(r"\ref", found[group])
        elif group == "unclosed":
            cause = r"this $$ is never closed: add its $$, or write \$\$"
            yield self._token("fault", cause, self._at, self._at + 2)
        elif group not in ("code", "struck"):
            yield from self._tex(text, start, found.start(), raw_end(found))
        self._at = start + found.end() - 1

    def _tex(self, text: str, start: int, first: int, last: int) -> Iterator[Token]:
        for token in tokenise(Source("", text[first:last])):
            yield Token(*token[:2], self.source, start + first + token.start, start + first + token.end, token.spaced)

    def _formula(
        self, text: str, start: int, first: int, last: int, width: int, is_display: bool, label: str = ""
    ) -> Iterator[Token]:
        """That from `first` to `last` in `text`, between delimiters that are `width` wide."""
        opening, closing = (r"\[", r"\]") if is_display else (r"\(", r"\)")
        yield self._token("math", opening, start + first - width, start + last + width)
        yield from self._command(r"\label", label) if label else ()
        for entity in _ENTITY.finditer(text, first, last):
            yield from self._tex(text, start, first, entity.start())
            yield self._token("char", html.unescape(entity[0]), start + entity.start(), start + entity.end())
            first = entity.end()
        yield from self._tex(text, start, first, last)
        yield self._token("math", closing, start + last, start + last + width)

    def _directives(self, text: str, start: int, first: int, last: int) -> Iterator[Token]:
        """Each line of a comment that starts with `symvet:`, but those that are commented out in turn."""
        if re.compile(r"\s*symvet\s*:", re.IGNORECASE).match(text, first, last):
            for line in re.compile(r"\S[^\n]*").finditer(text, first, last):
                marker = DIRECTIVE.match(line[0])
                skipped = marker.end() if marker else 0
                if (written := line[0][skipped:].rstrip()) and not line[0].startswith(("%", "#", "<!--")):
                    yield self._token("directive", written, start + line.start() + skipped, start + line.end())


def _is_display(node: Node) -> bool:
    return node.type == "raw" and node.meta["found"].lastgroup in _DISPLAYED


def _chunk_options(code: str) -> str:
    return "\n".join(re.findall(r"(?m)^#\|.*", code))


def _words(nodes: Sequence[Node]) -> str:
    def text(node: Node) -> str:
        found = node.meta.get("found")
        return (
            str(found["inline"] or found["reference"] or "") if found else node.content * node.type.startswith("text")
        )

    return " ".join("".join(map(text, nodes)).split())


def _run_in(nodes: Sequence[Node], first: int) -> tuple[int, str] | None:
    """Where the bold or italic heading that starts at `first` ends, and its words. "**Lemma 2** shows" is none."""
    last = next(
        at for at in range(first + 1, len(nodes)) if nodes[at].nesting < 0 and nodes[at].level == nodes[first].level
    )
    title = _words(nodes[first:last])
    if not re.search(rf"(?i)\b({'|'.join(_BLOCKS)})\b", title[:30]) or any(
        node.type == "raw" and re.search(r"[=<>]|\\[lg]eq?\b", node.meta["found"][0]) for node in nodes[first:last]
    ):
        return None
    following = nodes[last + 1] if last + 1 < len(nodes) and nodes[last + 1].type == "text" else None
    rest = re.match(r"\s*(\([^()]*\))?\s*([.:])?\s*(\w)?", following.content if following else "")
    assert rest
    if not (title.endswith((".", ":")) or rest[2] or not (rest[3] or "").islower()) or rest.string.startswith(","):
        return None
    if following:
        following.content = following.content[rest.start(3) if rest[3] else rest.end() :]
    return last + 1, f"{title.rstrip('.:')} {rest[1] or ''}".strip()


def _environment(attributes: str) -> str:
    if _HIDES.search(attributes):
        return HIDDEN
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'|(?<=\}).*", "", attributes)
    for prefix, word in re.findall(r"#(\w+)-|(?<![\w=-])\.?([a-zA-Z]+)(?![\w=-])", unquoted):
        if prefix in _PREFIXES or word.lower() in _BLOCKS:
            return _PREFIXES.get(prefix, word.lower())
    return "div"

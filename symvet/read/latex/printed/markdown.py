"""Markdown as tokens, with the emphasis, lists, code and headings that the check passes over."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml
from markdown_it.token import Token as Node

from symvet.read.latex.source.dialect import inlines
from symvet.read.latex.source.markdown import Page
from symvet.read.latex.source.tokens import Token

_ENVIRONMENTS = {"em": "em", "strong": "bfseries", "blockquote": "quote", "bullet_list": "itemize", "dl": "itemize"}
_ENVIRONMENTS |= {"ordered_list": "enumerate", "footnote_reference": "quote"}
_TAGS = {"em": "em", "i": "em", "b": "bfseries", "strong": "bfseries"}
_RULE = re.compile(r"(?m)^[ |]*:?-+:?(?: *\| *:?-+:?)+[ |]*$")
_ATTRIBUTES = re.compile(r"\s*\{(?:-|[#.][^}]*)\}")


class PrintedPage(Page):
    _in_table = False

    def _heading(self, node: Node, line: int, level: int) -> Iterator[Token]:
        yield self._token("begin", f"heading {level}")
        yield from super()._inline(node, line)
        for label in re.findall(r"\{#([\w:.-]+)", node.content):
            yield from self._command(r"\label", label)
        yield self._token("end", f"heading {level}")

    def _inline(self, node: Node, line: int) -> Iterator[Token]:
        self._in_table = bool(_RULE.search(node.content))
        yield from [self._token("begin", "table of Markdown")] * self._in_table
        yield from super()._inline(node, line)
        yield from [self._token("end", "table of Markdown")] * self._in_table
        self._in_table = False

    def _prose(self, words: str) -> Iterator[Token]:
        if not self._in_table:
            for at, piece in enumerate(re.split(r"\[\^([^]\s]+)\]", _ATTRIBUTES.sub("", words))):
                yield from self._command(r"\textsuperscript", piece) if at % 2 else [self._token("char", piece)]
        elif not _RULE.fullmatch(words):
            for at, cell in enumerate(words.split("|")):
                yield from (*[self._token("macro", r"\cell")] * bool(at), self._token("char", cell))

    def _looks(self, node: Node) -> Iterator[Token]:
        name, _, end = node.type.rpartition("_")
        if name in _ENVIRONMENTS:
            yield self._token("begin" if end == "open" else "end", _ENVIRONMENTS[name])
        if node.type in ("list_item_open", "dt_open"):
            yield self._token("macro", r"\item")
        elif node.type in ("code_inline", "myst_role") and node.meta.get("name") in (None, "code"):
            yield from self._command(r"\texttt", node.content)
        elif node.type == "myst_role" and node.meta["name"] not in ("eq", "ref", "numref", "prf:ref", "math"):
            is_cited = node.meta["name"].startswith("cite")
            yield from self._command(r"\cite" if is_cited else r"\textrm", re.sub(r"\s*<.*>$", "", node.content))
        elif node.type == "code_block" or (node.type == "fence" and not re.match(r"\{|math", node.info.strip())):
            yield self._token("verbatim", node.content.rstrip() + "\n")
        elif node.type == "image":
            yield from self._command(r"\includegraphics", " ".join(n.content for n in inlines(node.content)))
        elif node.type == "hardbreak" or (node.type == "softbreak" and self._in_table):
            yield self._token("macro", r"\newline")
        elif node.type == "footnote_reference_open":
            yield from self._command(r"\textsuperscript", node.meta["label"])
        elif node.type == "html_inline" and (tag := re.fullmatch(r"<(/?)(\w+)\s*/?>", node.content)):
            if tag[2] in _TAGS:
                yield self._token("end" if tag[1] else "begin", _TAGS[tag[2]])
            yield from [self._token("macro", r"\newline")] * (tag[2] == "br")
        elif node.type == "front_matter":
            with suppress(yaml.YAMLError, RecursionError):
                given = yaml.load(node.content, yaml.BaseLoader)
                for key in ("title", "author") if isinstance(given, dict) else ():
                    yield from self._command(f"\\{key}", given[key]) if isinstance(given.get(key), str) else ()

"""Phrases in HTML. All text is escaped, and of `Latex` only the words, the emphasis and the mathematics are kept."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from markupsafe import Markup, escape

from symvet.document.latex.widths import width
from symvet.document.mathml import UNTYPESET, mathml
from symvet.document.structure import Latex, Unread
from symvet.document.tree import Node
from symvet.write.html.formulas import PIECE, formula
from symvet.write.phrases import Code, Phrase, Quoted, Reference, Value, as_text
from symvet.write.tex.text import as_latex

_UNSEEN = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PUNCTUATED = re.compile(rb"\(?<math\b(?:[^<]++|<(?!/math>))*+</math>[.,;:)]+")
_STYLES = {"emph": "em", "textit": "i", "textbf": "b", "texttt": "code"}
_SILENT = ("label", "noindent", "nobreak", "allowbreak", "relax", "protect", "-", "/", "@")
_AS_WRITTEN = re.compile(r"today|maketitle|input|include\w*|\w*ref|\w*cite\w*|url")
_DISPLAYS = re.compile(r"(equation|align|gather|multline)\*?")


def visible(text: str) -> str:
    """`text` with control characters spelt out."""
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def ticked(cause: Phrase) -> Phrase:
    """One of symvet's own messages, with what it has in backticks as code."""
    return tuple(Code(words) if at % 2 else words for at, words in enumerate(re.split("`([^`]+)`", as_text(cause))))


def tied(page: bytes) -> bytes:
    """A browser would break a line between a formula and the punctuation after it."""
    return _PUNCTUATED.sub(rb'<span class="tied">\g<0></span>', page)


def as_html(phrase: Phrase | Unread, target: Callable[[Reference], str] = lambda _: "") -> Markup:
    """`target` gives the id of what a reference names, if the page has it."""
    match phrase:
        case Markup():
            return phrase
        case tuple():
            return Markup().join(as_html(part, target) for part in phrase)
        case Reference() if found := target(phrase):
            return Markup('<a href="#{}">{}</a>').format(found, visible(phrase))
        case Unread(source) if UNTYPESET not in mathml(source) and not source.lstrip().startswith(("$", r"\begin")):
            return _math(source, False)
        case Latex(source):
            return _prose(source)
        case Code(text) | Unread(text):
            return Markup("<code>{}</code>").format(visible(text))
        case Quoted(_, node):
            return as_html(node)
        case Node():
            return formula(phrase, display=False)
        case Value():
            return _prose(as_latex(phrase))
    return escape(visible(str(phrase)))


@lru_cache(maxsize=1024)
def _prose(source: str) -> Markup:
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerError

    try:
        return _nodes(LatexWalker(visible(source), tolerant_parsing=False).get_latex_nodes()[0], whole=visible(source))
    except (LatexWalkerError, RecursionError):
        return as_html(Code(source))


def _nodes(nodes: Iterable[Any], whole: str = "") -> Markup:
    """A parse that stops short of the `whole` text, as at a stray brace, is followed by the rest as it stands."""
    found = [node for node in nodes if node is not None]
    rest = whole[found[-1].pos + found[-1].len :] if found else whole
    return Markup().join(map(_node, found)) + escape(rest)


def _node(node: Any) -> Markup:
    from pylatexenc import latexwalker

    source = node.latex_verbatim()
    match node:
        case latexwalker.LatexCharsNode():
            return escape(node.chars)
        case latexwalker.LatexCommentNode():
            return Markup()
        case latexwalker.LatexGroupNode():
            return _nodes(node.nodelist)
        case latexwalker.LatexMathNode():
            return _math(source[len(node.delimiters[0]) : -len(node.delimiters[1])], node.displaytype == "display")
        case latexwalker.LatexEnvironmentNode() if _DISPLAYS.fullmatch(node.environmentname):
            body = "".join(part.latex_verbatim() for part in node.nodelist if part is not None)
            body = re.sub(r"\\label\{[^}]*\}|\\no(?:number|tag)\b", "", body)
            return _math(rf"\begin{{aligned}}{body}\end{{aligned}}", True)
        case latexwalker.LatexEnvironmentNode():
            return _nodes(node.nodelist)
        case latexwalker.LatexMacroNode(macroname=name):
            if name in _STYLES and node.nodeargd:
                return Markup("<{0}>{1}</{0}>").format(_STYLES[name], _nodes(node.nodeargd.argnlist))
            if name in _SILENT or _AS_WRITTEN.fullmatch(name):
                return Markup() if name in _SILENT else as_html(Code(source))
    return escape(_converter().node_to_text(node) or source)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text(strict_latex_spaces=True)


def _math(source: str, display: bool) -> Markup:
    shown = Markup(mathml(source, display))
    if display or width(source) > PIECE + 4:
        return Markup('<span class="wide{}">{}</span>').format(" display" * display, shown)
    return shown

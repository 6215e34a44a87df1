"""Markdown, Quarto and R Markdown as the tokens that the same paper would have in LaTeX.

Dollar signs follow Pandoc's rule, so prices are not mathematics. Code is passed over, and theorem blocks are not code.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from symvet.document.errors import InputError
from symvet.read.latex.source.symbols import DISPLAYS, ITEM, LIST_END, THEOREMS
from symvet.read.latex.source.tokens import DIRECTIVE, Kind, Source, Token, tokenise

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
_PREFIXES = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "cnj": "conjecture"}
_PREFIXES |= {"def": "definition", "exm": "example", "exr": "exercise", "sol": "solution", "rem": "remark"}
_BLOCKS = {*THEOREMS, *_PREFIXES.values(), "proof", "assumption", "hypothesis"}
_ENTITY = re.compile("&(lt|gt|amp);")
_NO_BREAK = r"(?:(?!\n[ \t]*\n).)"
_MARK = re.compile(
    rf"""
      ^[ \t>]*(?P<fence>`{{3,}}|~{{3,}})(?P<info>[^`\n]*)$
    | ^[ \t]*:{{3,}}(?P<div>[^\n]*)$
    | ^\#{{1,6}}[ \t]+(?=(?P<heading>[^\n]*))
    | (?P<item>^[ \t]*(?:[-*+]|\d{{1,2}}[.)])(?=[ \t]))
    | (?P<paragraph>\n[ \t]*\n(?=[^\W\d]))
    | <!--(?P<comment>.*?)-->
    | \{{\{{<\s*include\s+"?(?P<include>[^\s">]+)"?\s*>\}}\}}
    | \$`(?P<quoted>[^`\n]+)`\$
    | (?P<ticks>`+){_NO_BREAK}+?(?P=ticks)
    | \$\$(?P<display>.*?)\$\$
    | (?P<unclosed>\$\$)
    | \$(?P<inline>(?![\s])(?:\\.|(?!\n[ \t]*\n)[^\\$])+?)(?<!\s)\$(?!\d)
    | \\\\\[(?P<escaped>{_NO_BREAK}*?)\\\\\]
    | \\\[(?P<bracketed>{_NO_BREAK}*?|[ \t]*\n.*?^[ \t]*)\\\]
    | \\\((?P<rounded>{_NO_BREAK}*?)\\\)
    | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(DISPLAYS)})\*?)\}}.*?\\end\{{(?P=name)\}})
    | (?P<latex>\\(?:begin|end|input|include)\{{[^}}\n]*\}})
    | (?P<command>\\(?:(?:re)?newcommand|providecommand|def|let|Declare\w+|newtheorem)\b)
    | \\.
    | (?P<word>[^\W\d_]+|[.,;:]|\((?:[a-h]|[ivx]+)\))
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def tokenise_markdown(source: Source) -> Iterator[Token]:
    text = source.text
    divs: list[str] = []
    fenced = ""
    at = 0

    def token(kind: Kind, name: str) -> Token:
        assert found
        return Token(kind, name, source, found.start(), found.end(), True)

    def formula(start: int, end: int, opening: str, closing: str) -> Iterator[Token]:
        yield token("math", opening)
        for entity in _ENTITY.finditer(text, start, end):
            yield from (inner for inner in tokenise(source, start, entity.start()) if not _is_quote_mark(inner))
            yield Token("char", html.unescape(entity[0]), source, *entity.span())
            start = entity.end()
        yield from (inner for inner in tokenise(source, start, end) if not _is_quote_mark(inner))
        yield token("math", closing)._replace(start=end)

    while found := _MARK.search(text, at):
        at = found.end()
        if found["fence"] and fenced and not found["info"].strip():
            yield token("end", fenced)
            fenced = ""
        elif found["fence"]:
            language = re.match(r"\s*\{?[.=]?(\w*)", found["info"])
            name = language[1].lower() if language else ""
            if name in _BLOCKS:
                fenced = name
                yield token("begin", name)
                continue
            closing = re.compile(rf"^[ \t>]*{found['fence']}+[ \t]*$", re.MULTILINE).search(text, at)
            end = closing.start() if closing else len(text)
            if name == "math":
                yield from formula(at, end, r"\[", r"\]")
            elif re.match(r"\s*\{=(la)?tex\}", found["info"]):
                yield from tokenise(source, at, end)
            at = closing.end() if closing else end
        elif found["div"] is not None:
            if found["div"].strip(" :\t"):
                divs.append(_environment(found["div"]))
                yield token("begin", divs[-1])
            elif divs:
                yield token("end", divs.pop())
        elif found["heading"] is not None:
            if not divs and not fenced:
                yield token("heading", re.sub(r"\{[^}]*\}\s*$|[*#]", "", found["heading"]).strip())
        elif found["comment"] is not None:
            yield from _directives(source, *found.span("comment"))
        elif found["include"]:
            yield from (token("macro", r"\input"), token("{", "{"), token("char", found["include"]), token("}", "}"))
        elif found["unclosed"]:
            raise InputError("this $$ is never closed", source.place(found.start()))
        elif found["item"]:
            yield token("char", ITEM)
        elif found["paragraph"]:
            yield token("char", LIST_END)
        elif found.lastgroup in ("display", "bracketed", "escaped"):
            yield from formula(*found.span(found.lastgroup or ""), r"\[", r"\]")
        elif found["inline"] or found["rounded"] or found["quoted"]:
            yield from formula(*found.span(found.lastgroup or ""), r"\(", r"\)")
        elif found["environment"] or found["latex"]:
            yield from tokenise(source, *found.span())
        elif found["command"]:
            at = _definition_end(text, found.start())
            yield from tokenise(source, found.start(), at)
        elif found["word"]:
            yield token("char", found["word"])


def _is_quote_mark(token: Token) -> bool:
    """A `>` that opens a line of a formula in a block quotation."""
    if not token.is_char(">"):
        return False
    text = token.source.text
    line = text.rfind("\n", 0, token.start) + 1
    above = text.rfind("\n", 0, max(line - 1, 0)) + 1
    return not text[line : token.start].strip() and text[above:line].lstrip().startswith(">")


def _environment(attributes: str) -> str:
    for prefix, word in re.findall(r"#(\w+)-|(?<![\w\"=-])\.?([a-zA-Z]+)(?![\w=-])", attributes):
        if prefix in _PREFIXES or word.lower() in _BLOCKS:
            return _PREFIXES.get(prefix, word.lower())
    return "div"


def _directives(source: Source, start: int, end: int) -> Iterator[Token]:
    """Each line of a comment that starts with `symvet:`."""
    if DIRECTIVE.match(source.text, start, end):
        for line in re.compile(r"\S[^\n]*").finditer(source.text, start, end):
            marker = DIRECTIVE.match(line[0])
            skipped = marker.end() if marker else 0
            if written := line[0][skipped:].rstrip():
                yield Token("directive", written, source, line.start() + skipped, line.end())


def _definition_end(text: str, start: int) -> int:
    """The first line end at which the braces opened since `start` are closed."""
    depth = 0
    for found in re.compile(r"\\.|[{}\n]").finditer(text, start):
        depth += (found[0] == "{") - (found[0] == "}")
        if found[0] == "\n" and depth <= 0:
            return found.start()
    return len(text)

"""markdown-it-py, taught what Pandoc, Quarto and MyST add: formulas, raw TeX, comments and fenced divs.

The library gives the lines of a block but no columns, so the inline rule here notes the offsets of what it takes.
"""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from symvet.read.latex.source.symbols import DISPLAYS
from symvet.read.latex.source.tokens import VERBATIM

MOST_NESTED = 100
_BREAK = r"\n[ \t>]*\n"
_NO_BREAK = rf"(?:(?!{_BREAK}).)"
_NO_PROSE = rf"(?:(?!{_BREAK}[ \t>]*(?:[^\W\d_]{{2,}}[ ,:.\n]|[#`~]|\*\*|:::|<!--)).)"
_LINE_START = r"(?:^|(?<=^[ >])|(?<=^[ >]{2})|(?<=^[ >]{3})|(?<=^[ >]{4}))"
RAW = re.compile(
    rf"""
      <!--(?P<comment>.*?)-->
    | (?P<code><(?P<tag>pre|script|style|code)\b.*?</(?P=tag)>)
    | (?P<struck>(?<!~)~~(?![\s~]){_NO_BREAK}*?(?<![\s~])~~(?!~)
        | <(?P<strike>del|s|strike)\b[^>]*>{_NO_BREAK}*?</(?P=strike)>)
    | \{{\{{<\s*include\s+"?(?P<include>[^\s">]+)"?\s*>\}}\}}
    | \$`(?P<quoted>[^`\n]+)`\$
    | \$\$(?P<display>{_NO_BREAK}*?)\$\$
    | {_LINE_START}\$\$(?P<spread>(?:(?!\$\$){_NO_PROSE})*)\$\$(?=[ \t]*(?:$|[({{]))
    | (?P<unclosed>\$\$)
    | \$(?P<inline>(?!\s)(?:\\(?:text|mbox)\w*\{{[^{{}}]*\}}|`\{{?r\b[^`]*`|\\.|(?!{_BREAK})[^\\$`])++)(?<!\s)\$(?!\d)
    | \\\\\[(?P<escaped>{_NO_BREAK}*?)\\\\\]
    | \\\\\((?P<escaped_inline>{_NO_BREAK}*?)\\\\\)
    | \\\[(?P<bracketed>{_NO_PROSE}*?)\\\]
    | \\\((?P<rounded>{_NO_BREAK}*?)\\\)
    | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(DISPLAYS)})\*?|{VERBATIM})\}}
        (?:(?!\\begin\{{(?P=name)\}}).)*?\\end\{{(?P=name)\}})
    | (?:\\@ref\(|(?<!\w)@(?=(?:eq|thm|lem|cor|prp|def)-))(?P<reference>[\w:/-]*\w)\)?
    | (?P<command>\\[A-Za-z]+)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_OPENING = re.compile(r"\\[\\$`]|(`+).+?\1|[$\\<]")
_DEFINITION = re.compile(r"\\(?:(?:re)?new\w+|providecommand|[ge]?def|let|Declare\w+|(?:Ren|N)ewDocument\w+)")
_WITHOUT_PROSE = re.compile(r"\\(?:begin|end|input|include|label|\w*ref|cite\w*|tag|ensuremath|usepackage|url|href)")
_DIV = re.compile(r":{3,}(.*?):*\s*")


def raw_end(found: re.Match[str]) -> int:
    """Where a match of `RAW` ends. A definition goes on to the end of a line on which its braces are closed."""
    text, command = found.string, found["command"]
    if command and _DEFINITION.fullmatch(command):
        depth = 0
        for mark in re.compile(rf"\\.|[{{}}]|{_BREAK}|\n(?!\s*[{{[])|\$|</").finditer(text, found.end()):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if (depth <= 0 and mark[0][0] in "\n$<") or mark[0].count("\n") > 1:
                return mark.start()
        return len(text)
    if command and _WITHOUT_PROSE.fullmatch(command):
        arguments = re.compile(r"\*?(?:\[[^]\n]*\])?\{[^}\n]*\}(?:\[[^]\n]*\](?!\())?").match(text, found.end())
        return arguments.end() if arguments else found.end()
    return found.end()


def _raw(state: StateInline, silent: bool) -> bool:
    found = RAW.match(state.src, state.pos) if state.src[state.pos] in "$\\<{@~" else None
    if not found or raw_end(found) > state.posMax:
        return False
    if not silent:
        state.push("raw", "", 0).meta = {"found": found}
    state.pos = raw_end(found)
    return True


def _div(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Pandoc closes the innermost div with any row of colons, so each row is a token by itself."""
    found = _DIV.fullmatch(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if found and re.match(r"\s*\{(math|code[\w-]*|include|raw|eval-rst)\}", found[1]):
        return False  # MyST's fence, whose content is not Markdown
    if found and not silent:
        token = state.push("div", "", 0)
        token.info, token.map, state.line = found[1].strip(), [line, line + 1], line + 1
    return bool(found)


def _paragraph_with_raw(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula or comment keeps its paragraph going, though a line in it looks like a list, quotation or heading."""
    terminators = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    line, at, spans_lines = first, state.bMarks[first], False
    while True:
        while opening := _OPENING.search(state.src, at, state.eMarks[line]):
            found = RAW.match(state.src, opening.start())
            at = raw_end(found) if found else opening.end()
            if found and found["inline"] and "\n" in found[0] and re.search(r"\n\s*(?:[-*+#]|\d+\.) [A-Z]", found[0]):
                at = opening.end()  # two prices
            while line + 1 < end and at > state.eMarks[line]:
                line, spans_lines = line + 1, True
        line += 1
        if line >= end or state.isEmpty(line):
            break
        if not spans_lines and re.fullmatch(r"\s*(=+|-+)\s*", state.src[state.bMarks[line] : state.eMarks[line]]):
            break
        if 0 <= state.sCount[line] <= state.blkIndent + 3 and any(rule(state, line, end, True) for rule in terminators):
            break
    state.parentType = parent
    if spans_lines:
        state.push("paragraph_open", "p", 1).map = [first, line]
        token = state.push("inline", "", 0)
        token.content = "\n".join(_without_indent(state, at) for at in range(first, line)).strip()
        token.map, token.children, state.line = [first, line], [], line
        state.push("paragraph_close", "p", -1)
    return spans_lines


def _without_indent(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def blocks(text: str) -> list[Token]:
    """Their inline content is not yet parsed."""
    return _parser().parse(text)


def inlines(text: str) -> list[Token]:
    return _parser().inline.parse(text, _parser(), {}, [])


@cache
def _parser() -> MarkdownIt:
    """HTML blocks are paragraphs here, since Pandoc and MathJax read the mathematics within them."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MOST_NESTED}).disable("html_block")
    markdown.use(front_matter_plugin).use(deflist_plugin).use(admon_plugin).use(myst_block_plugin).use(myst_role_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False).disable("myst_line_comment")
    markdown.block.ruler.before("fence", "div", _div, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    markdown.use(colon_fence_plugin)
    markdown.block.ruler.before("lheading", "paragraph_with_raw", _paragraph_with_raw)
    markdown.core.ruler.disable("inline")
    markdown.inline.ruler.before("escape", "raw", _raw)
    return markdown

"""What LaTeX's commands and environments do to running text."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import Any

from symvet.document.manuscript import Kind
from symvet.read.latex.source import symbols


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


SECTIONS = _commands("chapter section subsection subsubsection")
STYLES: dict[str, Kind] = {r"\emph": "em", r"\textit": "em", r"\textsl": "em", r"\textbf": "b", r"\texttt": "code"}
STYLES |= {r"\textsc": "sc", r"\textsuperscript": "sup", r"\caption": "caption"}
STYLES |= dict.fromkeys(_commands("footnote footnotetext endnote"), "footnote")
SWITCHES: dict[str, Kind] = dict.fromkeys(_commands("em it itshape sl slshape"), "em")
SWITCHES |= {r"\bf": "b", r"\bfseries": "b", r"\tt": "code", r"\ttfamily": "code", r"\sc": "sc", r"\scshape": "sc"}

ENVIRONMENTS: dict[str, Kind] = {"abstract": "abstract", "em": "em", "bfseries": "b", "thebibliography": "list"}
ENVIRONMENTS["subequations"] = "equations"
ENVIRONMENTS |= dict.fromkeys(("quote", "quotation", "verse"), "quote")
ENVIRONMENTS |= dict.fromkeys(("figure", "table", "wrapfigure", "sidewaystable", "algorithm"), "float")
ENVIRONMENTS |= dict.fromkeys(("tabular", "tabularx", "longtable", "table of Markdown"), "table")
ENVIRONMENTS |= {name: "numbered list" if "enum" in name else "list" for name in symbols.LISTS}
PICTURES = ("tikzpicture", "picture", "pspicture", "tikzcd", "forest")
LAID_OUT = dict.fromkeys(("tabular", "longtable", "minipage", "subfigure", "multicols", "thebibliography"), 1)
LAID_OUT |= {"tabularx": 2, "wrapfigure": 2, "spacing": 1, "adjustbox": 1, "adjustwidth": 2, "restatable": 2}
"""How many arguments of each environment are not printed."""

UNPRINTED = dict.fromkeys(
    _commands(
        """vspace hspace vphantom phantom hphantom index color textcolor colorbox pagestyle thispagestyle thanks date
        bibliography bibliographystyle nocite pagenumbering markright cline cmidrule rowcolor cellcolor scalebox
        raisebox rotatebox parbox todo deleted DIFdel sout xout hypertarget hyperlink captionsetup setstretch linespread
        addvspace enlargethispage tikzset graphicspath hypersetup usetikzlibrary theoremstyle affil address email
        addlinespace setlist lstset marginpar urlstyle"""
    ),
    1,
)
UNPRINTED |= dict.fromkeys(_commands("setlength addtolength markboth resizebox multicolumn multirow rule fontsize"), 2)
UNPRINTED |= dict.fromkeys(_commands("addcontentsline definecolor"), 3)
UNPRINTED |= dict.fromkeys(
    [
        *symbols.SILENT,
        *_commands(
            """noindent indent centering raggedright raggedleft maketitle tableofcontents listoffigures listoftables
            newpage clearpage cleardoublepage pagebreak nopagebreak smallskip medskip bigskip vfill toprule midrule
            bottomrule endhead endfirsthead endfoot endlastfoot rm sf normalfont upshape rmfamily sffamily mdseries
            LARGE huge Huge singlespacing doublespacing onehalfspacing frontmatter mainmatter backmatter tightlist
            printbibliography sloppy fussy begingroup endgroup bgroup egroup makeatletter makeatother selectfont - @
            allowdisplaybreaks ignorespaces unskip leavevmode newblock footnotemark FloatBarrier phantomsection hfil
            textwidth linewidth columnwidth arraybackslash makebox framebox hyperref null today"""
        ),
    ],
    0,
)
"""How many arguments of each command are not printed. Its optional ones never are."""
LENGTHS = _commands("vskip hskip kern itemsep parskip parindent baselineskip")

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
_ACCENTS = dict(zip("`'^~=u.\"rHvdck", _MARKS, strict=True))
_WORDS = {r"\and": ", ", r"\LaTeX": "LaTeX", r"\TeX": "TeX", r"\S": "§", r"\P": "¶", r"\slash": "/"}
_WORDS |= {f"\\{sign}": sign for sign in "#$%&_{}"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "~": "\xa0"}


def is_accent(command: str) -> bool:
    return command[1:] in _ACCENTS


def accented(command: str, letters: str) -> str:
    return unicodedata.normalize("NFC", (letters[:1] or " ") + _ACCENTS[command[1:]] + letters[1:])


def with_ligatures(words: str) -> str:
    for typed, printed in _LIGATURES.items():
        words = words.replace(typed, printed)
    return words


def character(command: str) -> str:
    """What a command with no arguments prints, if that is known."""
    if command in symbols.SPACES or command in symbols.GAPS:
        return " "
    found = _known().get_macro_spec(command[1:])
    words = found.simplify_repl if found else ""
    return _WORDS.get(command) or (words if isinstance(words, str) and "%" not in words else "")


@cache
def _known() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()

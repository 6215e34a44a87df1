"""Turns the LaTeX of a formula into MathML Core, which browsers typeset with no script."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from itertools import accumulate

from math_core import LatexError, LatexToMathML

DEEPEST = 60
"""The converter recurses on the machine's stack, and cannot recover when that runs out."""
UNTYPESET = '<mtext class="source">'

_MACROS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "matrix": r"\begin{matrix}#1\end{matrix}",
    "mbox": r"\text{#1}",
    "ensuremath": "#1",
    "mathds": r"\mathbb{#1}",
    "mathbbm": r"\mathbb{#1}",
    "ldots": r"{\text{…}}",
}
_CONVERTER = LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False, max_expansions=10_000)
# Chromium does not centre an accent that has no width, and leaves too much room for a sized bracket. XML has no names
# for characters.
_ADJUSTMENTS = {
    '<math display="block">': '<math displaystyle="true">',
    '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" style="font-size:0.55em;padding-left:0.4em">→</mo>',
    '<mo minsize="1.2em" maxsize="1.2em">': '<mo stretchy="false" lspace="0" rspace="0" style="font-size:1.2em">',
    "<mo minsize=": '<mo lspace="0" rspace="0" symmetric="true" minsize=',
    "&ApplyFunction;": "\u2061",
    "\ufe00": "",  # asks for a variant of a script letter, which would be looked for in other fonts
    "&nbsp;": "\xa0",
}
_NESTING = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}


@lru_cache(maxsize=8192)
def mathml(source: str, display: bool = False) -> str:
    """One inline `math` element, in display style if asked. What cannot be typeset is shown as its source."""
    try:
        found = _CONVERTER.convert_with_local_state(source, displaystyle=display) if _is_shallow(source) else ""
    except (LatexError, UnicodeEncodeError):
        found = ""
    if not found.startswith("<math"):
        found = f"<math>{UNTYPESET}{html.escape(source)}</mtext></math>"
    for old, new in _ADJUSTMENTS.items():
        found = found.replace(old, new)
    return found


@lru_cache(maxsize=2048)
def is_known(command: str) -> bool:
    try:
        _CONVERTER.convert_with_local_state(command + "{}" * 6, displaystyle=False)
    except LatexError as error:
        return "Unknown command" not in str(error)
    except UnicodeEncodeError:
        return False
    return True


def _is_shallow(source: str) -> bool:
    tokens = re.findall(r"\\[A-Za-z]+|\\.|[{}]", source)
    unbraced = re.search(rf"(?:\\(?:sqrt|frac|bar|hat|vec|tilde|overline|math[a-z]+)\b[^\\{{]*){{{DEEPEST}}}", source)
    return not unbraced and max(accumulate(_NESTING.get(token, 0) for token in tokens), default=0) <= DEEPEST

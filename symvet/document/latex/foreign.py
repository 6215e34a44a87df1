"""LaTeX from a manuscript that was not understood, made fit to print: no command is passed on unless it is listed."""

from __future__ import annotations

import re
from functools import lru_cache

from symvet.document.latex.names import GREEK, natural

_FONTS = "mathrm mathit mathsf mathtt mathbf mathcal mathbb mathfrak boldsymbol operatorname"
_KNOWN = frozenset(GREEK.values()).union(
    f"""{_FONTS} varepsilon vartheta varphi varrho varpi varkappa ell hbar bar hat tilde vec dot ddot check breve acute
    grave mathring overline underline widehat widetilde frac binom sqrt sum prod int iint iiint oint bigcup bigcap
    partial nabla infty prime top bot dagger star ast circ bullet cdot times div pm mp otimes oplus odot cup cap wedge
    vee land lor neg setminus emptyset varnothing le ge leq geq ne neq approx equiv sim simeq propto ll gg prec succ
    preceq succeq in notin subset subseteq supset supseteq perp mid parallel to mapsto leftarrow rightarrow uparrow
    downarrow forall exists langle rangle lfloor rfloor lceil rceil vert Vert lvert rvert lVert rVert ldots cdots dots
    colon quad qquad bmod log ln exp min max sup inf lim limsup liminf det dim deg arg gcd Pr sin cos tan cot sec csc
    sinh cosh tanh arcsin arccos arctan""".split()
)
_SAME = {"bm": "boldsymbol", "mathscr": "mathcal", "dfrac": "frac", "tfrac": "frac", "text": "mathrm", "mbox": "mathrm"}
_SIZES = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?|displaystyle|(?:no)?limits)(?![A-Za-z])\s*\.?")
_TOKEN = re.compile(r"\\text\{[A-Za-z0-9 ,.-]*\}|\\[A-Za-z]+|\\.|#[1-9]|\^+|.", re.DOTALL)
_ESCAPED = {c: "\\" + c for c in "#$%&"} | {"\\": r"\backslash ", "~": r"\,", "\\\\": ";"}


@lru_cache(maxsize=4096)
def harmless(source: str) -> str:
    r"""`source` with each unknown command as its name in upright letters, and with its braces balanced.

    >>> print(harmless(r"x_\jobname + \left(\alpha % }"))
    x_{\mathrm{jobname}} + (\alpha \% \}
    """
    text, depth = "", 0
    for token in _TOKEN.findall(_SIZES.sub(" ", source)):
        if token == "}" and not depth:
            token = r"\}"
        depth += (token == "{") - (token == "}")
        if not (token.isspace() and text.endswith(" ")):
            text += _spelled(token)
    return text.lstrip() + "}" * depth or "{}"


def _spelled(token: str) -> str:
    if token in _ESCAPED:
        return _ESCAPED[token]
    if token[0] == "^":
        return "^"  # TeX reads ^^5c as a backslash
    if token.isspace():
        return " "
    if not token.isascii() or not token.isprintable():
        return f"{{{natural(token[-1])}}}"
    if token[0] != "\\" or token[1] in "{}|,;:! #$%&_" or token.startswith(r"\text{"):
        return token
    name = _SAME.get(token[1:], token[1:])
    return "\\" + name if name in _KNOWN else rf"{{\mathrm{{{name}}}}}" if name.isalpha() else ""


def as_text(source: str) -> str:
    r"""`source` for a terminal.

    >>> print(as_text(r"\mathrm{KL}\left[q \| p_{\theta}\right]"))
    KL[q || p_theta]
    """
    text = re.sub(rf"\\(?:{_FONTS.replace(' ', '|')}|text)\s*\{{([^{{}}]*)\}}", r"\1", _SIZES.sub("", source))
    text = re.sub(r"\\[,;:! ]", " ", text.replace(r"\|", "||").replace(r"\mid", "|"))
    text = re.sub(r"(?<=[A-Za-z])\\(?=[A-Za-z])", " ", text).replace("\\", "")
    return " ".join(re.sub(r"(?<=[_^])\{(\w+)\}", r"\1", text).split())

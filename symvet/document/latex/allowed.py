r"""What TeX may be handed of an author's formula. The rest is printed, and never run.

A name or an opaque piece carries the author's own LaTeX, which may hold any command: `x_{\jobname}`, `\input`. Only
the notation of LaTeX, amsmath and amssymb that is listed here passes as it is.
"""

from __future__ import annotations

import re
from functools import lru_cache

from symvet.document.latex.names import GREEK, spelt_letter


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SIGNS = (
    _commands(" ".join(GREEK.values()))
    | _commands(
        r"""varepsilon vartheta varphi varrho varpi varkappa varGamma varDelta varTheta varLambda varXi varPi varSigma
    varUpsilon varPhi varPsi varOmega ell hbar imath jmath aleph wp Re Im partial nabla infty emptyset varnothing prime
    forall exists nexists neg lnot top bot angle triangle Box square blacksquare Diamond lozenge sharp flat natural
    complement checkmark clubsuit diamondsuit heartsuit spadesuit dag ddag S ldots cdots dots dotsc dotsb dotsm vdots
    ddots pm mp times div cdot cdotp ast star circ bullet diamond dagger ddagger oplus ominus otimes oslash odot cap cup
    sqcap sqcup uplus land lor wedge vee setminus smallsetminus backslash intercal bigtriangleup triangledown bmod
    le leq leqslant leqq ge geq geqslant geqq ne neq ll gg approx sim nsim simeq cong equiv doteq triangleq propto asymp
    lesssim gtrsim lessgtr gtrless lesseqgtr gtreqless nless ngtr nleq ngeq prec succ preceq succeq precsim succsim in
    notin ni subset subseteq subsetneq supset supseteq supsetneq perp parallel mid nmid models vdash dashv colon not
    to gets mapsto rightarrow leftarrow leftrightarrow longrightarrow longleftarrow longleftrightarrow longmapsto
    Rightarrow Leftarrow Leftrightarrow Longrightarrow Longleftarrow Longleftrightarrow uparrow downarrow nearrow
    searrow hookrightarrow rightsquigarrow implies impliedby iff therefore because
    sum prod coprod int iint iiint oint bigcap bigcup bigoplus bigotimes bigodot bigvee bigwedge bigsqcup
    log ln lg exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth min max sup inf lim liminf limsup
    det dim ker deg arg gcd hom Pr , ; : ! # $ % & _ quad qquad displaystyle textstyle scriptstyle scriptscriptstyle
    rm it bf sf tt cal"""
    )
    | {"\\ "}
)
DELIMITERS = _commands(
    "{ } | lbrace rbrace lbrack rbrack langle rangle lfloor rfloor lceil rceil vert Vert lvert rvert lVert rVert"
)
TEXTS = _commands("text mbox textrm textit textbf textsf texttt textsc textup textnormal emph")
MARKS = _commands(
    """bar hat tilde vec dot ddot dddot check breve acute grave mathring widehat widetilde overline underline
    overrightarrow overleftarrow overbrace underbrace mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak
    mathnormal boldsymbol pmb operatorname mathop mathbin mathrel mathord sqrt substack boxed pmod xrightarrow
    frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel"""
)
ENVIRONMENTS = ("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix", "cases", "array")
_LAYOUT = _commands(r"left right middle limits nolimits over choose \ textbackslash symvetwrong symvetright") | {
    rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
ALLOWED = SIGNS | DELIMITERS | TEXTS | MARKS | _LAYOUT
# TeX reads ^^5c as a backslash.
_TOKEN = re.compile(rf"\\(?:begin|end)\{{(?:{'|'.join(ENVIRONMENTS)})\}}|\\[A-Za-z]+|\\[ -~]?|\^\^+|\s+|.", re.DOTALL)
_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"} | {sign: "\\" + sign for sign in "#$%&_{}"}


@lru_cache(maxsize=8192)
def inert(source: str) -> str:
    r"""`source` with all that is not listed turned into text. It cannot end the formula in which it stands.

    >>> print(inert(r"\hat{x}_{\jobname}"))
    \hat{x}_{{\text{\textbackslash{}jobname}}}
    """
    tokens = _TOKEN.findall(source)
    kept = _paired(tokens)
    return "".join(token if at in kept else _printed(token) for at, token in enumerate(tokens))


def _paired(tokens: list[str]) -> set[int]:
    """Where braces and environments match, with the `&` of an environment and the pairs of `$` in a text."""
    kept: set[int] = set()
    groups: list[list[int]] = []
    for at, token in enumerate(tokens):
        opening = tokens[groups[-1][0]] if groups else ""
        is_text = opening == "{" and groups[-1][0] > 0 and tokens[groups[-1][0] - 1] in TEXTS
        if token == "{" or token.startswith(r"\begin{"):
            groups.append([at])
        elif (token == "&" and opening not in ("", "{")) or (token == "$" and is_text):
            groups[-1].append(at)
        elif opening and token == ("}" if opening == "{" else opening.replace("begin", "end")):
            start, *inner = groups.pop()
            kept.update([start, at], () if is_text and len(inner) % 2 else inner)
    return kept


def _printed(token: str) -> str:
    if token in ALLOWED:
        return token
    if token.isspace():
        return " "
    if len(token) == 1 and not " " <= token <= "~":
        return f"{{{spelt_letter(token)}}}"
    if token in "#$%&{}":
        return _ESCAPES[token]
    if token.startswith(("\\", "^^")):
        return rf"{{\text{{{''.join(_ESCAPES.get(sign, sign) for sign in token)}}}}}"
    return token

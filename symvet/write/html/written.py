"""A manuscript's formulas as their author wrote them, read or not, in pieces between which the browser may break."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import dropwhile, pairwise

from markupsafe import Markup

from symvet.document.latex.widths import width
from symvet.document.manuscript import Symbol, Symbols
from symvet.document.mathml import UNTYPESET, is_known, mathml
from symvet.write.html.formulas import PIECE, boxed

_RELATION = re.compile(
    r"[=<>≤≥≠≈]|\\(?:[lgn]eq?(?:slant)?|[lg]t|approx|equiv|propto|sim|simeq|lesssim|gtrsim|coloneqq|iff|implies"
    r"|(?:Long(?:left)?r|Leftr|R)ightarrow|overset|stackrel)"
)
_SUMS = re.compile(r"[-+]|\\(?:pm|mp|q?quad)")
_PRODUCTS = re.compile(r"\\(?:cdot|times|cap|cup|wedge|vee|land|lor|sum|prod|int|frac|left|[bB]igg?l|text\{.*)|[(\[]")
_AWAITS = re.compile(r"[-+^_(\[:,]|\\(?:not|left|right|middle|[bB]igg?[lrm]?|sqrt|math\w+|cdot|times|pm|mp)")
_SWITCHES = re.compile(r"\\(?:over|atop|choose|rm|bf|it|sf|tt|cal|textstyle|scriptstyle)")
_MARKED = re.compile(r"[\w+<>=-]|\\(?:[lg]eq?|alpha|beta|gamma|delta|theta|lambda|mu|nu|pi|rho|sigma|tau|phi|omega)")
_MARK, _MARK_SET = r"\color[RGB]{1,2,3}", ' style="color:#010203;"'
_GAPS = (r"\quad", r"\qquad", r"\,", r"\;", r"\:", "\\ ", "~")
_SLACK = 5.0
"""In ems, since the width of an author's own notation is only guessed."""
_DEEPEST = 12
_LONGEST = 20_000


def columns(symbols: Symbols) -> tuple[Symbols, Symbols]:
    """What stands before the first `&` of a row, and the rest. A row with none is all rest."""
    marks = [at for at in _outer(symbols) if symbols[at].text == "&"]
    if not marks:
        return (), symbols
    rest: list[Symbol] = []
    for count, (start, end) in enumerate(pairwise((*marks, len(symbols)))):
        rest += [Symbol(r"\qquad", symbols[start].start)] * (count % 2 == 1 and len(rest) > 2)
        rest += symbols[start + 1 : end]
    return symbols[: marks[0]], tuple(rest)


def unindented(symbols: Symbols) -> Symbols:
    return tuple(dropwhile(lambda symbol: symbol.text in _GAPS, symbols))


def starts_with_relation(symbols: Symbols) -> bool:
    return bool(symbols and (_RELATION.fullmatch(symbols[0].text) or symbols[0].text == ":"))


def size(symbols: Symbols) -> float:
    """In ems, roughly."""
    try:
        return width(_latex(symbols))
    except RecursionError:
        return float(len(symbols))


def typeset(
    symbols: Symbols,
    display: bool,
    flags: Mapping[int, Callable[[Markup], Markup]] | None = None,
    wrong: Collection[range] = (),
) -> Markup:
    """`flags` dress the side, with its relation sign, that holds each offset. What is typed at `wrong` is marked."""
    symbols = tuple(_respelt(symbols))
    if not symbols:
        return Markup()
    cuts = _cuts(symbols, _RELATION) if flags and UNTYPESET not in mathml(_latex(symbols), display) else []
    sides = [symbols[start:end] for start, end in pairwise((0, *cuts, len(symbols)))]
    shown = [_side(side, display, wrong) for side in sides]
    if any(UNTYPESET in side for side in shown):
        sides, shown = [symbols], [_side(symbols, display, ())]
    for offset, flag in (flags or {}).items():
        at = max((at for at, side in enumerate(sides) if side[0].start <= offset), default=0)
        shown[at] = flag(shown[at])
    return Markup("<wbr>").join(shown)


def _side(symbols: Symbols, display: bool, wrong: Collection[range]) -> Markup:
    """The finest form that can be typeset."""
    marked = tuple(_marked(symbols, wrong))
    before = "{}" * (starts_with_relation(symbols) or (display and symbols[0].text in ("+", r"\cdot", r"\times")))
    for form in dict.fromkeys((marked, symbols)) if len(symbols) < _LONGEST else ():
        found = "<wbr>".join(_pieces(form, before, "", display, 0))
        if UNTYPESET not in found:
            return Markup(found.replace(_MARK_SET, ' data-mark="wrong"'))
    for form in (symbols, tuple(_balanced(symbols))):
        if UNTYPESET not in (found := mathml(before + _latex(form), display)):
            return Markup(boxed(found, size(form) + _SLACK))
    return Markup(boxed(mathml(_latex(symbols), display), size(symbols)))


def _latex(symbols: Sequence[Symbol]) -> str:
    return "".join(symbol.text + " " * bool(re.search(r"\\[A-Za-z]+$", symbol.text)) for symbol in symbols).strip(" \n")


def _respelt(symbols: Symbols) -> Iterator[Symbol]:
    """A command that nothing defines is set as its name."""
    for symbol in symbols:
        if re.fullmatch(r"\\(?:[A-Za-z@]+|[^\\])", symbol.text) and not is_known(symbol.text):
            name = re.sub("[^A-Za-z]", "", symbol.text)
            yield symbol._replace(text=rf"{{\operatorname{{{name}}}}}" if name else "{}")
        else:
            yield symbol._replace(text={"\\ ": r"\;", "#": r"\#"}.get(symbol.text, symbol.text))


def _marked(symbols: Symbols, wrong: Collection[range]) -> Iterator[Symbol]:
    for symbol in symbols:
        if any(symbol.start in span for span in wrong) and _MARKED.fullmatch(symbol.text):
            sign = "{}" * bool(_RELATION.fullmatch(symbol.text) or _SUMS.fullmatch(symbol.text))
            yield symbol._replace(text=f"{{{_MARK}{sign}{symbol.text}{sign}}}")
        else:
            yield symbol


def _balanced(symbols: Symbols) -> Iterator[Symbol]:
    """A formula that TeX would refuse, with its braces closed, and without what sizes its brackets or aligns it."""
    depth, previous = 0, ""
    for symbol in symbols:
        text = symbol.text
        depth += (text == "{") - (text == "}")
        is_size = re.fullmatch(r"\\(left|right|middle|[bB]igg?[lrm]?|limits|hline)", text)
        if depth < 0:
            depth = 0
        elif text in ("^", "_", "'"):
            yield from (symbol._replace(text="{}"), symbol)
        elif not (
            is_size or (text == "." and previous in (r"\left", r"\right")) or text.startswith((r"\begin", r"\end"))
        ):
            yield symbol._replace(text=r"\;") if text in ("&", "\\\\") else symbol
        previous = text
    yield from [Symbol("}", 0)] * depth


def _nesting(text: str) -> int:
    return (text in ("{", r"\left") or text.startswith(r"\begin{")) - (
        text in ("}", r"\right") or text.startswith(r"\end{")
    )


def _outer(symbols: Symbols, brackets: bool = False) -> Iterator[int]:
    """The positions outside all groups, and outside plain `brackets` too if asked. A group's start is outside it."""
    depth = plain = 0
    for at, (text, _) in enumerate(symbols):
        if not (depth or plain):
            yield at
        depth += _nesting(text)
        if brackets and not depth and symbols[at - 1].text != r"\right":
            plain = max(plain + (text in ("(", "[", r"\{")) - (text in (")", "]", r"\}")), 0)


def _cuts(symbols: Symbols, signs: re.Pattern[str]) -> list[int]:
    """Where one of `signs` follows a whole operand."""
    if any(_SWITCHES.fullmatch(symbols[at].text) for at in _outer(symbols)):
        return []
    found = [at for at in _outer(symbols, brackets=True) if at and signs.fullmatch(symbols[at].text)]
    found = [at for at in found if not any(rule.fullmatch(symbols[at - 1].text) for rule in (_AWAITS, _RELATION))]
    is_call = (r"\left", "(", "[")
    return [at for at in found if symbols[at].text not in is_call or symbols[at - 1].text in (")", "]")]


def _pieces(symbols: Symbols, before: str, after: str, display: bool, depth: int) -> list[str]:
    """`before` and `after` are LaTeX that must stay with the first and the last piece."""
    wide = size(symbols)
    if wide > PIECE and depth < _DEEPEST:
        for signs in (_RELATION, _SUMS, _PRODUCTS):
            if cuts := _cuts(symbols, signs):
                ends = list(pairwise((0, *cuts, len(symbols))))
                groups = [
                    _pieces(symbols[a:b], "{}" if a else before, after * (b == len(symbols)), display, depth + 1)
                    for a, b in ends
                ]
                return [own[0] if len(own) == 1 else f'<span class="part">{"<wbr>".join(own)}</span>' for own in groups]
        if opened := _opened(symbols):
            start, inner, end = opened
            return _pieces(inner, before + start, end + after, display, depth + 1)
    return [
        boxed(mathml(f"{before}{_latex(symbols)} {after}".strip(" "), display), wide + _SLACK + len(before + after) / 2)
    ]


def _opened(symbols: Symbols) -> tuple[str, Symbols, str] | None:
    """The widest bracket, with what stands before and after it, unless it holds only what cannot be broken."""
    starts = list(_outer(symbols, brackets=True))
    start, end = max(pairwise((*starts, len(symbols))), key=lambda ends: ends[1] - ends[0])
    texts = [symbol.text for symbol in symbols]
    if texts[start] == "{" and texts[end - 1] == "}" and (start, end) == (0, len(symbols)):
        return "", symbols[1:-1], ""
    if texts[start] == r"\left" and texts[end - 1] == r"\right" and end < len(symbols):
        inner = symbols[start + 2 : end - 1]
        big = r"\bigg" if {r"\frac", r"\sum", r"\prod", r"\int"} & set(texts[start:end]) else r"\big"
        left, right = (
            f"{big}{side}{sign} " * (sign != ".") for side, sign in (("l", texts[start + 1]), ("r", texts[end]))
        )
        found = _latex(symbols[:start]) + " " + left, inner, right + _latex(symbols[end + 1 :])
    elif texts[start] in ("(", "[", r"\{") and texts[end - 1] in (")", "]", r"\}"):
        last = end - 1 - bool(re.fullmatch(r"\\[bB]igg?r?", texts[end - 2]))
        found = _latex(symbols[: start + 1]), symbols[start + 1 : last], _latex(symbols[last:])
    else:
        return None
    signs = (_SUMS, _PRODUCTS)
    can_break = (
        found[1] and r"\middle" not in texts and (found[1][0].text == "{" or any(_cuts(found[1], s) for s in signs))
    )
    return found if can_break else None

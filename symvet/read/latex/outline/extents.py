"""Finds where a formula ends. One that is never closed is a fault, and the paper goes on where TeX would take it up."""

from __future__ import annotations

from typing import NamedTuple

from symvet.read.latex.source import symbols
from symvet.read.latex.source.tokens import Token, never_ended

_CLOSING = {r"\[": r"\]", r"\(": r"\)", "$": "$"}
_OUTERMOST = frozenset(("equation", "align", "alignat", "flalign", "eqnarray", "multline", "gather", "displaymath"))


class Extent(NamedTuple):
    inside: list[Token]
    closing: Token
    is_display: bool


def formula_from(opening: Token, pending: list[Token]) -> Extent | Token:
    """Takes from `pending`, whose next token is its last, the formula that `opening` starts. Or gives a fault."""
    if opening.kind == "math" and opening.text not in _CLOSING:
        return opening.fault(f"this {opening.text} closes no formula: remove it, or open the formula")
    doubled = opening.text == "$" and _starts_with_dollar(pending)
    if doubled:
        pending.pop()
    is_display = doubled or opening.text == r"\[" or (opening.kind == "begin" and opening.text != "math")
    at, is_closed = _end(opening, pending, is_display)
    found = pending[at:][::-1]
    del pending[at:]
    if not is_closed:
        pending += (token for token in reversed(found) if token.kind == "directive")
        return opening.fault(_unclosed(opening, doubled, pending))
    *inside, closing = [token for token in found if token.kind != "par"]
    if doubled and not _starts_with_dollar(pending):
        return opening.fault("this $$ is closed by a single $: add another")
    if opening.kind == "begin" and is_display:
        inside = [opening, *inside, closing]
    return Extent(inside, pending.pop() if doubled else closing, is_display)


def _starts_with_dollar(pending: list[Token]) -> bool:
    return bool(pending) and pending[-1][:2] == ("math", "$") and not pending[-1].spaced


def _end(opening: Token, pending: list[Token], is_display: bool) -> tuple[int, bool]:
    """The position of the last token of the formula, and whether it closes it."""
    closing = ("end", opening.text) if opening.kind == "begin" else ("math", _CLOSING[opening.text])
    by_dollar = opening.text == "$"
    braces = environments = 0
    within_braces = paragraph = None
    at = len(pending) - 1
    while at >= 0:
        token = pending[at]
        if token.kind in ("char", "macro"):
            pass
        elif token[:2] == closing:
            if braces <= 0 or not by_dollar:
                return at, True
            within_braces = within_braces or (at, True)
        elif token.kind == "par":
            paragraph = paragraph or (at + 1, False)
            if by_dollar or not is_display:
                break
        elif token.kind in ("{", "}"):
            braces += 1 if token.kind == "{" else -1
        elif token.kind == "begin" and token.text.rstrip("*") not in _OUTERMOST:
            environments += 1
        elif token.kind == "end" and environments:
            environments -= 1
        elif opening.source.is_markdown and opening.kind == "math" and not by_dollar:
            pass  # MathJax lets one display stand in another
        elif token.kind == "begin" and by_dollar and is_display:
            environments += 1
        elif token.kind in ("begin", "end", "heading") or token[:2] == ("math", r"\["):
            break
        at -= 1
    if opening.kind == "begin" and at >= 0 and pending[at].kind == "end" and _is_display(pending[at]):
        return at + 1, False
    return within_braces or paragraph or (at + 1, False)


def _is_display(token: Token) -> bool:
    return token.text.rstrip("*") in symbols.DISPLAYS


def _unclosed(opening: Token, doubled: bool, pending: list[Token]) -> str:
    """Why the formula is not closed. An `\\end` of the wrong name is taken with it."""
    if opening.kind == "begin":
        if pending and pending[-1].kind == "end" and _is_display(pending[-1]):
            wrong = pending.pop()
            return (
                rf"\begin{{{opening.text}}} is ended by \end{{{wrong.text}}} on line {wrong.place.line}: use one name"
            )
        return never_ended(opening.text)
    if opening.text == "$" and not doubled:
        return r"a $ in this paragraph has no partner: add the $ that is missing, or write \$ for the currency"
    written = "$$" if doubled else opening.text
    return f"this {written} is never closed: add its {'$$' if doubled else _CLOSING[written]}"

"""TeX's conditionals. One whose outcome does not follow from the paper's own definitions is left open."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

from symvet.read.latex.source.macros import Macro, Macros, Stream
from symvet.read.latex.source.tokens import Token

CONSTANTS = {r"\iftrue": True, r"\iffalse": False}
_WITHOUT_FI = re.compile(
    r"\\if(f|thenelse|toggle|bool(expr)?|def(?!ined).*|undef|cs(?!name).*|str.*|blank|(num|dim).+|inlist|empty(arg)?)"
)
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


def is_conditional(token: Token, macros: Macros) -> bool:
    """Whether `token` opens what a `\\fi` closes."""
    if token.kind not in ("macro", "builtin"):
        return False
    if token.kind == "macro" and (macro := macros.get(token.text)) and macro.body is not None:
        return len(macro.body) == 1 and macro.body[0].kind == "builtin" and is_conditional(macro.body[0], {})
    return token.text.startswith(r"\if") and not _WITHOUT_FI.fullmatch(token.text)


def outcome(name: str, stream: Stream, macros: Macros, expand_next: Callable[[], None]) -> bool | None:
    """Takes the test of the conditional `name` from `stream`. `expand_next` expands the macros at its head."""
    pending = stream.pending
    if name == r"\ifnum":
        left = _number(stream, expand_next)
        if left is None or not stream.next_is(*_COMPARISONS):
            return None
        compare, right = _COMPARISONS[pending.pop().text], _number(stream, expand_next)
        return None if right is None else bool(compare(left, right))
    if name == r"\if" and len(pending) > 1:
        expand_next()
        if len(pending) < 2 or (first := pending.pop()).kind != "char":
            return None
        if (pending[-1].spaced and not first.depth) or pending[-1].kind in ("math", "begin", "par"):
            return False  # it is compared with a space, or with what is no character
        expand_next()
        second = pending.pop() if pending else None
        return first.text == second.text if second and second.kind == "char" else None
    if name == r"\ifx" and len(pending) > 1:
        one, other = (_meaning(pending.pop(), macros) for _ in range(2))
        return None if one is None or other is None else one == other
    if name == r"\ifdefined" and pending:
        return pending.pop().text in macros or None
    return CONSTANTS.get(name)


def _number(stream: Stream, expand_next: Callable[[], None]) -> int | None:
    expand_next()
    pending, digits = stream.pending, ""
    while pending and pending[-1].text.isdecimal() and len(digits) < 10 and not (digits and pending[-1].spaced):
        digits += pending.pop().text
    return int(digits) if digits else None


def _meaning(token: Token, macros: Macros) -> tuple[object, ...] | None:
    if token.kind == "char" or token.text in (r"\undefined", r"\@undefined"):
        return (token.text,)
    body = macros.get(token.text, Macro(None)).body
    if body is None or any(inner.kind == "builtin" for inner in body):
        return None
    return macros[token.text].arity, [inner.text for inner in body]


def skip_branch(stream: Stream, macros: Macros, *ends: str) -> str:
    """Drops the tokens through the next of `ends` that belongs to this conditional. Gives it, or "" if none does."""
    pending, depth = stream.pending, 0
    for at in range(len(pending) - 1, -1, -1):
        token = pending[at]
        if token.kind not in ("macro", "builtin"):
            continue
        if depth == 0 and token.text in ends:
            del pending[at:]
            return token.text
        is_named = any(before.text in (r"\newif", r"\let") for before in pending[at + 1 : at + 2])
        depth += (is_conditional(token, macros) and not is_named) - (token.text == r"\fi")
    return ""

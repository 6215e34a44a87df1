"""Edits that move, add or take away one pair of brackets in the author's text, and touch nothing else.

Number the symbols of an expression. Each subterm covers a run of them, and the runs that only the old or only the new
tree has show where brackets must open and close. The edits are guesses, which the caller tests by reading them.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from symvet.document.events import Probability
from symvet.document.paths import Path
from symvet.document.reading import Edit, Expression, Span
from symvet.document.terms import Apply, Bind, Bracket, Div, Element, Use
from symvet.document.tree import Node

_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_OPENING = re.compile(_SIZE + r"(?:[(\[]|\\\{)")
_CLOSING = re.compile(_SIZE + r"(?:[)\]]|\\?\})$")
_BREAK = re.compile(r"(?:\\\\(?:\[[^\]]*\])?|&)(?:[\s&]|\\q?quad\b|\\[,;: ])*")


def _runs(root: Node) -> tuple[list[Node], dict[Path, tuple[int, int, Node]]]:
    """The symbols, and for each subterm its first and its last."""
    symbols: list[Node] = []
    runs: dict[Path, tuple[int, int, Node]] = {}

    def visit(node: Node, path: Path) -> None:
        first = len(symbols)
        if isinstance(node, Probability | Element | Use) or not node.children:
            symbols.append(node)
        else:
            for at, child in enumerate(node.children):
                if not isinstance(node, Bind) or at == len(node.indices) + 2:
                    visit(child, (*path, at))
        runs[path] = first, len(symbols) - 1, node

    visit(root, ())
    return symbols, runs


def rebracketings(expression: Expression, repaired: Node) -> Iterator[tuple[Edit, ...]]:
    assert expression.content is not None
    (symbols, old), (same, new) = _runs(expression.content), _runs(repaired)
    if symbols != same:
        return
    was, now = ({(first, last, type(node)) for first, last, node in runs.values()} for runs in (old, new))
    firsts, lasts = ({run[end] for run in was ^ now} for end in (0, 1))
    file, offset = expression.span.file, expression.span.start
    starts: set[int] = set()
    ends: set[int] = set()
    openings: set[tuple[int, str]] = set()
    closings: set[tuple[int, str]] = set()
    for path, (first, last, node) in old.items():
        if (first in firsts or last in lasts) and (span := expression.span_at(path)):
            starts |= {span.start} if first in firsts else set()
            ends |= {span.end} if last in lasts else set()
            if isinstance(node, Bracket | Apply | Div) and (first, last, type(node)) not in now:
                for pattern, found in ((_OPENING, openings), (_CLOSING, closings)):
                    if match := pattern.search(expression.source[: span.end - offset], span.start - offset):
                        found.add((offset + match.start(), match[0]))

    def at(start: int, text: str, old: str = "") -> Edit:
        return Edit(Span(file, start, start + len(old)), text)

    def breaks(one: int, other: int) -> list[re.Match[str]]:
        return list(_BREAK.finditer(expression.source, min(one, other) - offset, max(one, other) - offset))

    is_lost = any(kind is Bracket for _, _, kind in was - now)
    for (start, opening), (end, closing) in itertools.product(sorted(openings), sorted(closings)) if is_lost else ():
        is_joined = re.search(r"\\[A-Za-z]+$", expression.source[: start - offset])
        yield at(start, " " * bool(is_joined), opening), at(end, "", closing)
    for (start, sign), end in itertools.product(sorted(closings), sorted(ends)):
        if not (rows := breaks(start, end)) or not (sign.startswith(r"\right") or sign == "}"):
            yield at(start, "", sign), at(end, sign)
        elif sign != "}" and start < end:  # \left and \right must pair up within each row
            yield at(start, r"\right.", sign), at(offset + rows[-1].end(), r"\left. "), at(end, sign)
    for (start, sign), other in itertools.product(sorted(openings), sorted(starts)):
        if not (sign.startswith(r"\left") and breaks(start, other)):
            yield at(start, "", sign), at(other, sign)
    yield from (
        (at(start, "("), at(end, ")")) for start, end in itertools.product(sorted(starts), sorted(ends)) if start < end
    )

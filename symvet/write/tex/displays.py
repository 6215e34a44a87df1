"""Displayed mathematics, broken to fit a width given in ems."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from symvet.document.formulas import ForAll, Logic
from symvet.document.latex import Row, latex, latex_rows
from symvet.document.latex.printer import CONNECTIVES, OPERATORS
from symvet.document.latex.widths import width
from symvet.document.structure import Connective, Unread
from symvet.document.terms import Bracket, Definition, Term
from symvet.document.tree import Node
from symvet.write.tex.text import escaped

SIGNS: dict[str, str] = OPERATORS | CONNECTIVES | {"has the sign of": r"\overset{\operatorname{sign}}{=}", ":=": ":="}
_SLACK = 0.5
_FLAG = 8.0
_LONGEST_SOURCE = 50


@dataclass(frozen=True)
class Part:
    """A line of a display, after `sign`. A `flag` such as "refuted" is printed beside it."""

    sign: Connective | str
    content: Node | Unread
    flag: str = ""


def operand(content: Node | Unread) -> Node | Unread:
    """A formula as a line of a chain, in brackets if it would take in the lines around it."""
    loose = isinstance(content, ForAll) or (isinstance(content, Logic) and content.connective in ("iff", "implies"))
    return Bracket(cast(Term, content)) if loose else content


def flat(content: Node | Unread) -> str:
    if isinstance(content, Unread):
        cut = content.source[:_LONGEST_SOURCE] + "..." * (len(content.source) > _LONGEST_SOURCE)
        return rf"\text{{\texttt{{{escaped(cut)}}}}}"
    return latex(content)


def flagged(flag: str) -> str:
    return rf"\symvetflag{{{escaped(flag)}}}" if flag else ""


def _rows(content: Node | Unread, room: float) -> list[Row]:
    return [Row(0, flat(content))] if isinstance(content, Unread) else latex_rows(content, room)


def _indent(ems: int) -> str:
    return r"\qquad" * (ems // 2) + r"\quad" * (ems % 2) + " " * bool(ems)


def _part_rows(part: Part, room: float, indent: int, hang: int) -> list[str]:
    """Rows that follow an `&`: the first at `indent` with the part's sign, and the others at `hang` or further in."""
    sign = SIGNS[part.sign] + " " if part.sign else ""
    start_at = indent + width(sign)
    first, *rest = _rows(part.content, room - start_at)
    if rest:
        first, *rest = _rows(part.content, room - max(start_at, hang))
    # After `&`, amsmath would take a leading minus for a subtraction.
    start = r"{-}" + first.text[1:] if first.text.startswith("-") and not sign else first.text
    texts = [_indent(indent) + sign + start, *(_indent(hang + row.indent) + row.text for row in rest)]
    if part.flag and width(texts[-1]) + _FLAG > room:
        return [*texts, _indent(hang) + flagged(part.flag)]
    return [*texts[:-1], texts[-1] + (r" \quad " + flagged(part.flag) if part.flag else "")]


def chain_rows(parts: Sequence[Part], room: float) -> list[str]:
    """The rows of an `align*`. The first line stands left of the first sign if it is tiny or that saves a row."""
    head, *links = parts
    if head.sign:
        return ["&" + row for part in parts for row in _part_rows(part, room, 0, 2)]
    whole = " ".join(f"{SIGNS.get(part.sign, '')} {flat(part.content)}" for part in parts).strip()
    flags = " ".join(rf"\quad {flagged(part.flag)}" for part in parts if part.flag)
    if (len(parts) <= 2 or (not flags and width(whole) <= 0.75 * room)) and width(whole) + _FLAG * bool(flags) <= room:
        return [f"{whole} {flags}".strip()]
    under = [
        *_part_rows(head, room, 0, 2 if links else 1),
        *(row for part in links for row in _part_rows(part, room, 1, 2)),
    ]
    left = width(flat(head.content))
    if links and left <= 0.45 * room and not head.flag:
        beside = [row for part in links for row in _part_rows(part, room - left, 0, 2)]
        if len(beside) < len(under) + 2 * (left < 2) and all(left + width(row) <= room + _SLACK for row in beside):
            return [f"{flat(head.content)} &{beside[0]}", *(f"&{row}" for row in beside[1:])]
    return [f"&{row}" for row in under]


def definition_rows(definitions: Sequence[Definition], room: float) -> list[str]:
    left = max(width(latex(definition)) for definition in definitions)
    rows = []
    for definition in definitions:
        first, *rest = _part_rows(Part(":=", definition.body), room - left, 0, 2)
        ending = "," * (definition is not definitions[-1])
        rows += [f"{latex(definition)} &{first}", *(f"&{row}" for row in rest)]
        rows[-1] += ending
    return rows


def room_for(room: float, number: str = "") -> float:
    """What is left for the mathematics, beside the equation number and a closing stop."""
    return room - _SLACK - (0.55 * len(number) + 2 if number else 0)


def display(rows: Sequence[str], number: str = "", ending: str = "", comments: str = "") -> str:
    tag = rf" \tag{{{escaped(number)}}}" if number else ""
    if len(rows) == 1:
        return f"\\begin{{equation*}}\n{comments}  {unaligned(rows[0])}{ending}{tag}\n\\end{{equation*}}"
    body = " \\\\\n  ".join(rows)
    return f"\\begin{{align*}}\n{comments}  {body}{ending}{tag}\n\\end{{align*}}"


def unaligned(row: str) -> str:
    left, found, right = row.partition("&")
    return left + right if found and not left.endswith("\\") else row


def aligned(rows: Sequence[str], anchor: str) -> str:
    return rf"\begin{{aligned}}[{anchor}]" + " \\\\\n    ".join(rows) + r"\end{aligned}"


def stacked(rows: Sequence[str]) -> str:
    """The rows as inline mathematics, for a table cell."""
    return rf"$\displaystyle {unaligned(rows[0])}$" if len(rows) == 1 else f"${aligned(rows, 't')}$"


def inline(text: str) -> str:
    """`text` with the spacing of running text."""
    return text.replace(r"\quad \text{for }", r"\text{ for }")

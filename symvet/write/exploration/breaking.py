"""Breaks a long formula, in the plain syntax or in Python, into rows."""

from __future__ import annotations

from collections.abc import Iterator

_SIGNS = (
    " iff ",
    " implies ",
    " or ",
    " and ",
    " = ",
    " > ",
    " < ",
    " - ",
    " + ",
    ", ",
    " / ",
    " * ",
    " @ ",
    " & ",
    "*",
)
_LOOSE = _SIGNS.index(" - ")
_SHORTEST = 30  # characters of a row, unless it ends before a relation or a connective


def broken(text: str, width: int, margin: str, further: str) -> Iterator[str]:
    """Each break is at the loosest sign among those least deep in brackets. Rows after the first start at `further`."""
    while len(margin + text) > width:
        depth, places = 0, []
        for at, character in enumerate(text[: width - len(margin)]):
            depth += (character in "([") - (character in ")]")
            for rank, sign in enumerate(_SIGNS):
                if at and text.startswith(sign, at) and (sign != "*" or text[at - 1] + text[at + 1] != "  "):
                    is_power = sign == "*" and "**" in text[at - 1 : at + 2]
                    cut = at + (sign == ", ")
                    places += [] if is_power else [(at < _SHORTEST and rank >= _LOOSE, depth, rank, -cut)]
        if not places:
            break
        cut = -min(places)[3]
        yield margin + text[:cut]
        text, margin = text[cut:].lstrip(), further
    yield margin + text

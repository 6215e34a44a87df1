"""Parses words by mathematics.lark. Every word is used, or the error names the one that does not fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeAlias

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken

from symvet.read.latex.layout.atoms import Atoms, Unreadable, key
from symvet.read.latex.names.declared import Match
from symvet.read.latex.source import symbols

DEEPEST = 60


@dataclass(unsafe_hash=True, slots=True)
class Word:
    """`kind` is a terminal of the grammar. `inner` is the inside of a probability, or a script that is left over.

    It stands from `start` to `end` in its `row`. Once that is cut into words, it is never changed.
    """

    kind: str
    atoms: Atoms
    text: str = ""
    match: Match | None = None
    inner: Atoms = ()
    row: Atoms = ()
    start: int = 0
    end: int = 0

    @property
    def first(self) -> Word:
        return self

    last = first


@dataclass(unsafe_hash=True, slots=True)
class Phrase:
    kind: str
    parts: tuple[Part, ...]
    first: Word
    last: Word


Part: TypeAlias = Word | Phrase
_Outline: TypeAlias = "tuple[str, list[_Outline | int], int, int]"
"""A phrase with a position for each word."""


def written(first: Word, last: Word) -> Atoms:
    return first.row[first.start : last.end]


@cache
def _parser() -> Lark:
    return Lark.open("mathematics.lark", rel_to=__file__, parser="lalr", lexer="basic", start=["term", "condition"])


def parse(words: Sequence[Word], start: str) -> Phrase:
    _check_brackets(words)
    found = _tree(tuple([word.kind for word in words]), start)
    if not isinstance(found, int):
        return _phrase(found, words)
    if found < len(words):
        raise Unreadable(f"{key(words[found].atoms)} cannot stand here", words[found].atoms[0])
    raise Unreadable(f"something is missing after {key(words[-1].atoms)}", words[-1].atoms[0])


@lru_cache(maxsize=4096)
def _tree(kinds: tuple[str, ...], start: str) -> _Outline | int:
    """Or else the position of the first that does not fit. A paper has few different rows of kinds."""
    parser = _parser().parse_interactive(start=start)
    for at, kind in enumerate((*kinds, "$END")):
        try:
            tree: Tree[Any] = parser.feed_token(Token(kind, "", start_pos=at))
        except UnexpectedToken:
            return at
    return _outline(tree)


def _outline(tree: Tree[Any]) -> _Outline:
    parts = [_outline(child) if isinstance(child, Tree) else child.start_pos for child in tree.children]
    first, last = parts[0], parts[-1]
    return (
        str(tree.data),
        parts,
        first if isinstance(first, int) else first[2],
        last if isinstance(last, int) else last[3],
    )


def _phrase(outline: _Outline, words: Sequence[Word]) -> Phrase:
    kind, parts, first, last = outline
    own = [words[part] if isinstance(part, int) else _phrase(part, words) for part in parts]
    return Phrase(kind, tuple(own), words[first], words[last])


def _check_brackets(words: Sequence[Word]) -> None:
    opened: list[Word] = []
    for word in words:
        atom = word.atoms[0]
        if word.kind in ("OPEN", "OPEN_BAR"):
            opened.append(word)
            if len(opened) > DEEPEST:
                raise Unreadable(f"brackets are nested more than {DEEPEST} deep", atom)
        elif word.kind in ("CLOSE", "CLOSE_BAR"):
            if not opened:
                raise Unreadable(f"the bracket {atom.text} closes nothing", atom)
            partner = opened.pop().atoms[0]
            if symbols.BRACKETS.get(partner.text, "|") != atom.text:
                raise Unreadable(f"the bracket {partner.text} is closed by {atom.text}", partner)
    if opened:
        raise Unreadable(f"the bracket {opened[-1].atoms[0].text} is never closed", opened[-1].atoms[0])

"""Theorems and proofs that Markdown sets with a heading or a bold word, and not with an environment."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symvet.read.latex.source.tokens import Token

_WORDS = "theorem|lemma|proposition|corollary|claim|conjecture|fact|definition|assumption|axiom|example|exercise|remark"
_STATED = re.compile(
    rf"(?:[\d.]+\s+)?(?P<word>{_WORDS})(?:\s+(?P<number>(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|(?-i:[A-Z]|[IVX]+)\b))?"
    r"\s*(?:[(\[].*[)\]])?\s*(?:[.:–—-].*)?",
    re.IGNORECASE,
)
_PROOF = re.compile(
    r"(?:[\d.]+\s+)?(?:sketch of (?:the )?)?proof(?: sketch| idea| outline)?\s*(?P<target>(?:of\b|\().*?)?\s*[.:]?",
    re.IGNORECASE,
)
SEQUEL = re.compile(
    r"(Then|Moreover|Furthermore|Further|Also|Here|Where|If|Let|Suppose|Assume|In (particular|addition))\b"
)
END_OF_PROOF = re.compile(r"[∎□■◻◼▢]|\bQ\.?E\.?D\b")
END_SIGNS = (r"\qed", r"\qedhere", r"\qedsymbol", r"\square", r"\blacksquare", r"\Box", r"\QED")


class Mark(NamedTuple):
    """`target` is what a proof says that it proves."""

    word: str
    name: str
    target: str = ""


def mark_of(text: str) -> Mark | None:
    if found := _PROOF.fullmatch(text):
        return Mark("proof", "", found["target"] or "")
    if found := _STATED.fullmatch(text):
        return Mark(found["word"].lower(), f"{found['word'].title()} {found['number'] or ''}".strip())
    return None


def is_proved_next(pending: Sequence[Token]) -> bool:
    """Whether the next mark or heading, among tokens that are read from the last, starts a proof."""
    for token in reversed(pending):
        if token.kind in ("mark", "heading") or token[:2] == ("begin", "proof"):
            return bool(_PROOF.fullmatch(token.text))
    return False

"""A statement or a proof as running text with its displays. A step that is not proved is flagged where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from symvet.document.errata import errata, resolve
from symvet.document.formulas import Relation
from symvet.document.latex.widths import TEXT, width
from symvet.document.structure import Block, Chain, Claim, Context, Definitions, Latex, Misprint, Prose, Text, Unread
from symvet.document.terms import Term
from symvet.document.tree import N, Node
from symvet.results.result import TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.directives import Directives, comments
from symvet.write.notes import verdict_word
from symvet.write.phrases import listed
from symvet.write.tex.displays import (
    SIGNS,
    Part,
    chain_rows,
    definition_rows,
    display,
    flagged,
    flat,
    inline,
    operand,
    room_for,
)
from symvet.write.tex.text import as_latex

WIDEST_INLINE = 0.8
"""A formula in running text that is wider than this share of a line is displayed."""


def claim_parts(formula: Node | Unread, flag: str = "") -> list[Part]:
    if isinstance(formula, Relation):
        return [Part("", formula.left), Part(formula.operator, formula.right, flag)]
    return [Part("", formula, flag)]


@dataclass
class Passages:
    """Sets blocks in `room` ems. With `theorem`, they are that theorem's and carry its verdicts.

    With `directives`, each formula holds the comments by which it can be checked again.
    """

    room: float
    as_printed: bool = False
    theorem: TheoremResult | None = None
    directives: Directives | None = None
    _flags: dict[tuple[int, int], str] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        if self.theorem is not None:
            for step, result in self.theorem.as_written():
                self._flags[id(step.block), step.position] = verdict_word(result) * (result.verdict != Verdict.PROVED)

    def chosen(self, node: N) -> N:
        """`node` in the form that was checked."""
        return resolve(node, errata(node) if self.as_printed else ())

    def blocks(self, blocks: Iterable[Block]) -> Latex:
        shown = [block for block in blocks if not isinstance(block, Misprint)]
        lines: list[str] = []
        for at, block in enumerate(shown):
            following = shown[at + 1] if at + 1 < len(shown) else None
            if isinstance(block, Prose):
                lines += [""] * (at > 0 and isinstance(shown[at - 1], Prose)) + [self.text(block.text).source]
                continue
            room = room_for(self.room, block.number)
            if isinstance(block, Definitions):
                rows = definition_rows([self.chosen(definition) for definition in block.definitions], room)
            else:
                rows = chain_rows(self._parts(block, whole=False), room)
            proviso = "" if isinstance(block, Definitions) else self._proviso(block.context)
            lines.append(
                display(rows, block.number, "" if proviso else _ending(following), self._comments(block, False))
            )
            lines += [proviso + (_ending(following) or ",")] if proviso else []
        return Latex("\n".join(lines))

    def text(self, parts: Text) -> Latex:
        """A space is put between a word and a formula that would otherwise touch."""
        written, was_math = "", False
        for part in parts:
            is_math = not isinstance(part, str | Latex)
            piece = as_latex(part) if isinstance(part, str | Latex) else self._inline(part)
            if written.endswith("*}\n") and (stop := re.match(r"[.,;:]", piece)):
                start, end, rest = written.rpartition("\n\\end")
                written, piece = start + stop[0] + end + rest, piece[1:]
            touches = re.search(r"[\w,;:.$]$", written) if is_math else was_math and re.match(r"[\w(]", piece)
            written += " " * bool(touches and not written.endswith("\n")) + piece
            was_math = is_math
        return Latex(re.sub(r"\*\}\n\s+", "*}\n", written).strip())

    def _inline(self, block: Term | Claim | Chain) -> str:
        parts = [Part("", self.chosen(block))] if isinstance(block, Term) else self._parts(block, whole=True)
        pieces = (f"{SIGNS.get(p.sign, '')} {flat(p.content)} {flagged(p.flag)}".strip() for p in parts)
        whole = " ".join(pieces)
        told = self._comments(block, whole=True)
        if width(whole, TEXT) <= WIDEST_INLINE * self.room:
            return f"${told}{inline(whole)}$"
        return "\n" + display(chain_rows(parts, room_for(self.room)), comments=told) + "\n"

    def _comments(self, block: Term | Block, whole: bool) -> str:
        if self.directives is None or not isinstance(block, Claim | Chain):
            return ""
        return comments(self.directives.within(block, whole))

    def _content(self, content: N | Unread) -> N | Unread:
        return content if isinstance(content, Unread) else self.chosen(content)

    def _parts(self, block: Claim | Chain, whole: bool) -> Sequence[Part]:
        if isinstance(block, Claim):
            return claim_parts(self._content(block.formula), self._flags.get((id(block), 0), ""))
        first, *rest = (operand(self._content(line.content)) for line in block.lines)
        links = [
            Part(link.connective, line, self._flags.get((id(block), at), ""))
            for at, (link, line) in enumerate(zip(block.links, rest, strict=True))
        ]
        return links if block.resumes and links and not whole else [Part("", first), *links]

    def _proviso(self, context: Context) -> str:
        """The assumptions that a display makes beyond those of its theorem."""
        own = self.theorem.theorem.context.assumptions if self.theorem is not None else ()
        further = [self.chosen(a.formula) for a in context.assumptions if a not in own]
        return as_latex(("provided that ", listed(further))) if further else ""


def _ending(following: Block | None) -> str:
    """The punctuation that closes a display, judged from how the text goes on."""
    match following:
        case Prose((str(start) | Latex(start), *_)):
            word = re.match(r"\s*(\w*)", start)
            if not word or not word[1][:1].islower():
                return "."
            return "," * (word[1] in ("where", "which", "so", "while", "whereas", "since", "because", "hence", "but"))
        case Chain(resumes=Chain()):
            return ""
        case Chain() | Claim() | Definitions():
            return ","
    return "."

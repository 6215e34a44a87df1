"""A composed proof as plain text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from symvet.document.formulas import Relation
from symvet.document.structure import Assumption, Chain, Claim, Definitions
from symvet.results.proof import Display, Earlier, Piece, Proof
from symvet.write.phrases import label

_JOINED = "\0"  # stands for a space at which no line may end


def _sides(block: Claim | Chain) -> list[str]:
    """The first line, and each other after its sign."""
    if isinstance(block, Chain):
        links = zip(block.links, block.lines[1:], strict=True)
        return [str(block.lines[0].content), *(f"{link.connective} {line.content}" for link, line in links)]
    if isinstance(found := block.formula, Relation):
        return [str(found.left), f"{found.operator} {found.right}"]
    return [str(found)]


def _inline(piece: Piece) -> str:
    match piece:
        case Earlier(name):
            return name
        case Assumption(name):
            return label(name)
        case Display(block, ending):
            return _inline(block) + ending
        case Definitions(definitions):
            return " and ".join(f"{found.name} := {found.body}" for found in definitions)
        case Claim() | Chain():
            return " ".join(_sides(piece))
    return str(piece)


def _rows(display: Display, width: int) -> list[str]:
    block = display.block
    if isinstance(block, Definitions):
        rows = ",\n".join(f"{found.name} := {found.body}" for found in block.definitions).splitlines()
    elif len(whole := _inline(block)) <= width:
        rows = [whole]
    else:
        first, second, *rest = *_sides(block), ""
        beside = len(first) <= width // 4
        rows = [f"{first} {second}"] if beside else [first, f"  {second}"]
        rows = [
            row for row in (*rows, *(" " * (len(first) + 1 if beside else 2) + side for side in rest)) if row.strip()
        ]
    return [*rows[:-1], rows[-1] + display.ending]


def told_lines(proof: Proof, width: int) -> Iterator[str]:
    """Running text is wrapped between its formulas, and displays are indented."""
    for at, paragraph in enumerate(proof.paragraphs):
        yield from [""] * (at > 0)
        text = ""
        for piece in (*paragraph, None):
            if piece is None or isinstance(piece, Display):
                wrapped = textwrap.wrap(text.strip(), width, break_long_words=False, break_on_hyphens=False)
                yield from (line.replace(_JOINED, " ") for line in wrapped)
                yield from (f"    {row}" for row in (_rows(piece, width - 4) if piece else ()))
                text = ""
            else:
                text += piece if isinstance(piece, str) else _inline(piece).replace(" ", _JOINED)


def proof_text(proof: Proof) -> list[str]:
    """Each paragraph on one line."""
    spaced = ((f" {_inline(p)} " if isinstance(p, Display) else _inline(p) for p in own) for own in proof.paragraphs)
    return [re.sub(" +", " ", "".join(pieces)).strip() for pieces in spaced]

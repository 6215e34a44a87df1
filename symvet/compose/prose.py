"""Sentences, and how they join into a proof."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, cast

from symvet.document.errors import Place
from symvet.document.events import Outcome, Run
from symvet.document.formulas import ForAll, Formula, Operator
from symvet.document.structure import Assumption, Chain, Claim, Definitions, Line, Unread
from symvet.document.terms import Add, Term, Use
from symvet.document.tree import Node
from symvet.results.proof import Display, Earlier, Paragraph, Piece
from symvet.tidy.comparisons import replaced
from symvet.tidy.shortest import length

Sentence: TypeAlias = tuple[Piece, ...]
Passage: TypeAlias = tuple[Sentence, ...]
Ground: TypeAlias = str | Earlier | Assumption | Claim | Chain
"""What follows "by", such as "regularity", or a formula that follows "since"."""

BREAK: Sentence = ()
"""Ends a paragraph."""

INLINE, LINE, LONGEST = 10.0, 26.0, 45.0
"""By `size`: what fits in running text, what is read at a glance, and what is still printed."""

ADJECTIVES: dict[Operator, str] = {
    ">": "positive",
    "<": "negative",
    ">=": "non-negative",
    "<=": "non-positive",
    "!=": "non-zero",
    "=": "zero",
}
GAP = 1_000.0


class Unexplained(str):
    """Words which admit that a step is left to the machine."""


def size(node: Node) -> float:
    """How much room it takes. A probability takes more the more events it has."""
    return length(node) + 0.5 * _events(node)


def _events(node: Node) -> int:
    if isinstance(node, Outcome | Run):
        return 1 + 2 * isinstance(node, Run)
    return 0 if isinstance(node, Use) else sum(map(_events, node.children))


def _size(block: Piece) -> float:
    match block:
        case Display(inner):
            return _size(inner)
        case Claim(formula) if not isinstance(formula, Unread):
            return size(formula) - 1
        case Chain(lines):
            return sum(size(line.content) for line in lines if isinstance(line.content, Node))
        case Definitions(definitions):
            return sum(1 + size(definition.body) for definition in definitions)
    return length(block) if isinstance(block, Node) else GAP if isinstance(block, Unexplained) else 0.0


def ends(piece: Piece) -> tuple[object, ...]:
    """The first and the last line of a chain, or the parts of a claim."""
    match piece:
        case Display(block):
            return ends(block)
        case Chain(lines):
            return lines[0].content, lines[-1].content
        case Claim(Formula() as formula):
            return formula.children
    return ()


def cost(passage: Passage) -> float:
    """How much there is to read. A step that is left to the machine outweighs all else."""
    return sum(2 + sum(map(_size, sentence)) for sentence in set(passage))


def is_complete(passage: Passage) -> bool:
    return not any(isinstance(piece, Unexplained) for sentence in passage for piece in sentence)


def shown(block: Claim | Chain | Definitions, ending: str = ".") -> Sentence:
    """In the running text if it is short, and else displayed."""
    is_ranged = isinstance(block, Claim) and isinstance(block.formula, ForAll)
    return (block, ending) if _size(block) <= INLINE and not is_ranged else (Display(block, ending),)


def equations(blocks: Sequence[Claim | Chain | Definitions], ending: str = ".") -> Sentence:
    """Several that belong together, all in the text or all displayed."""
    if len(blocks) == 1:
        return shown(blocks[0], ending)
    if all(len(shown(block)) > 1 for block in blocks) and sum(map(_size, blocks)) <= 1.5 * INLINE:
        return (*listed(blocks), ending)
    return (*(Display(block, ",") for block in blocks[:-1]), Display(blocks[-1], ending))


def listed(items: Sequence[Piece]) -> Sentence:
    joints = (*[", "] * (len(items) - 2), " and ", "")[-len(items) :]
    return tuple(piece for pair in zip(items, joints, strict=False) for piece in pair)


def because(grounds: Iterable[Ground]) -> Sentence:
    """`by Lemma 1 and since x > 0`, or nothing."""
    found = list(dict.fromkeys(grounds))
    formulas = [ground for ground in found if isinstance(ground, Claim | Chain)]
    names = [ground for ground in found if ground not in formulas]
    by, since = ((word, *listed(items)) if items else () for word, items in (("by ", names), ("since ", formulas)))
    by = tuple(part for piece in by for part in _titled(piece))
    return (*by, " and ", *since) if by and since else (*by, *since)


def _titled(piece: Piece) -> Sentence:
    """A result that has a title for its name is cited in quotation marks."""
    is_title = isinstance(piece, Earlier) and not re.fullmatch(r"\w+( [A-Z]?[\d.]*\w?)?", piece.name)
    return ("“", piece, "”") if is_title else (piece,)


def opening(words: Sentence) -> Sentence:
    """`words` with a capital, as the start of a sentence."""
    first, *rest = words
    return (first[:1].upper() + first[1:] if type(first) is str else first, *rest)


def paragraphs(passage: Passage) -> tuple[Paragraph, ...]:
    """Whatever has been shown once is not shown again, and a sum that has been named goes by its name."""
    found: list[list[Piece]] = [[]]
    for sentence in _once(passage):
        if sentence == BREAK:
            found.append([])
        for piece in (" ", *sentence) if found[-1] else sentence:
            if isinstance(piece, str) and found[-1] and isinstance(last := found[-1][-1], str):
                found[-1][-1] = last + piece
            elif piece != "":
                found[-1].append(piece)
    return tuple(tuple(paragraph) for paragraph in found if paragraph)


def _once(passage: Passage) -> Iterator[Sentence]:
    seen: set[Sentence] = set()
    names: dict[Node, Node] = {}
    was_new = True
    for sentence in passage:
        blocks = [piece.block if isinstance(piece, Display) else piece for piece in sentence]
        is_new = sentence not in seen or not any(isinstance(block, Claim | Chain | Definitions) for block in blocks)
        if is_new:
            pieces = ("As above, ", *sentence[1:]) if sentence[:1] == ("So ",) and not was_new else sentence
            yield tuple(_abbreviated(piece, names) for piece in pieces) if names else pieces
        was_new = is_new
        seen.add(sentence)
        defined = (found for block in blocks if isinstance(block, Definitions) for found in block.definitions)
        for found in (found for found in defined if isinstance(found.body, Add)):
            names |= {found.body: Use(found), Use(found): Use(found)}


def _abbreviated(piece: Piece, names: Mapping[Node, Node]) -> Piece:
    match piece:
        case Display(block, ending):
            return Display(cast("Claim | Chain | Definitions", _abbreviated(block, names)), ending)
        case Claim(Formula() as formula, context, place):
            return Claim(replaced(formula, names), context, place)
        case Chain(lines, links, context):
            contents = (replaced(cast(Term, line.content), names) for line in lines)
            return Chain(tuple(Line(content, Place()) for content in contents), links, context)
    return replaced(piece, names) if isinstance(piece, Term) else piece

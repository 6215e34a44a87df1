"""A composed proof as LaTeX."""

from __future__ import annotations

from collections.abc import Callable

from symvet.document.structure import Assumption, Chain, Claim, Definitions, Latex
from symvet.results.proof import Display, Earlier, Piece, Proof
from symvet.write import phrases
from symvet.write.tex.displays import SIGNS, Part, chain_rows, definition_rows, display, flat, inline, operand, room_for
from symvet.write.tex.passages import claim_parts
from symvet.write.tex.text import as_latex, escaped


def _by_name(cited: Earlier | Assumption) -> str:
    return escaped(cited.name if isinstance(cited, Earlier) else phrases.label(cited.name))


def proof_body(
    proof: Proof,
    room: float,
    refer: Callable[[Earlier | Assumption], str] = _by_name,
    told: Callable[[Claim | Chain | Definitions], str] | None = None,
) -> Latex:
    """What stands between `\\begin{proof}` and `\\end{proof}`, in lines of `room` ems. `refer` gives a reference.

    `told` gives the comments that go inside a formula, by which it can be checked again.
    """
    said = told or (lambda block: "")

    def written(piece: Piece) -> str:
        match piece:
            case Earlier() | Assumption():
                return refer(piece)
            case Display(Definitions(definitions) as block, ending):
                return f"\n{display(definition_rows(definitions, room_for(room)), '', ending, said(block))}\n"
            case Display(Claim() | Chain() as block, ending):
                return f"\n{display(chain_rows(_parts(block), room_for(room)), '', ending, said(block))}\n"
            case Definitions(definitions):
                return " and ".join(f"${said(piece)}{flat(found)} := {flat(found.body)}$" for found in definitions)
            case Claim() | Chain():
                whole = " ".join(f"{SIGNS.get(part.sign, '')} {flat(part.content)}" for part in _parts(piece))
                return f"${said(piece)}{inline(whole.strip())}$"
        assert not isinstance(piece, Display)
        return as_latex(piece)

    paragraphs = (
        "".join(map(written, own)).replace("*}\n ", "*}\n").replace("*}\n\n", "*}\n").replace(" \n", "\n")
        for own in proof.paragraphs
    )
    return Latex("\n\n".join(paragraph.strip() for paragraph in paragraphs))


def _parts(block: Claim | Chain) -> list[Part]:
    if isinstance(block, Claim):
        return claim_parts(block.formula)
    signs = ("", *(link.connective for link in block.links))
    return [Part(sign, operand(line.content)) for sign, line in zip(signs, block.lines, strict=True)]

"""An exploration in each form of output."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from symvet.document.errors import InputError, Place
from symvet.document.structure import Claim, Document, Theorem
from symvet.document.terms import Definition, Term
from symvet.results.exploration import Finding, Region
from symvet.write import phrases
from symvet.write.exploration.breaking import broken
from symvet.write.exploration.outline import At, Grid, Heading, Item, Say, Show, definitions_in, mentioned, outline
from symvet.write.exploration.record import record
from symvet.write.record import dumps
from symvet.write.terminal import WIDTH, clipped, point_lines, printable


def as_json(found: Finding) -> str:
    return dumps(record(found))


def as_text(found: Finding) -> str:
    """What the command prints."""
    items = outline(found)
    names = definitions_in(
        mentioned(
            Say(i.formula.body) if isinstance(i, Show) and isinstance(i.formula, Definition) else i for i in items
        )
    )
    items += [Heading("Names"), *map(Show, names)] if names else []
    lines = [found.name, ""] if found.name else []
    margin = ""
    for item in items:
        if isinstance(item, Heading):
            lines += ["", item.text]
            margin = "  "
        else:
            lines += [margin + line for line in _lines(item, bool(margin))]
    return "\n".join(map(printable, lines))


def _lines(item: Item, is_inside: bool) -> Iterator[str]:
    match item:
        case Say(phrase, attached, detail):
            start = "  " * (detail or (attached and is_inside))
            yield from _wrapped(clipped(phrases.as_text(phrase)), start, start + "  " * is_inside)
        case Show(Definition(_, _, body) as name):
            yield from broken(f"{name} = {clipped(str(body))}", WIDTH - 2, "", "    ")
        case Show(formula):
            yield from broken(clipped(str(formula)), WIDTH - 2, "  ", "      ")
        case At(lead, point):
            is_short = len(lead) < 4 or not point.table
            yield from [] if is_short else [f"  {lead}"]
            yield from (f"  {line}" for line in point_lines(point, lead if is_short else " "))
        case Grid(rows):
            cells = [[phrases.as_text(cell).replace("−", "-") for cell in row] for row in rows]
            widths = [
                max(len(row[at]) for row in cells if len(row) == len(cells[0])) for at in range(len(cells[0]) - 1)
            ]
            starts = [
                "   ".join(cell.ljust(width) for cell, width in zip(row[:-1], widths, strict=False)) for row in cells
            ]
            yield from (
                f"{start:{max(map(len, starts))}}   {row[-1]}" for start, row in zip(starts, cells, strict=True)
            )


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    """Breaks between words, but not beside a sign."""
    for sign in ("<", ">", "=", "<=", ">=", "!=", "+", "-", "for"):
        text = text.replace(f" {sign} ", f"\xa0{sign}\xa0")
    lines = textwrap.wrap(
        text, WIDTH - 2, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\xa0", " ") for line in lines]


def as_latex(found: Finding, picture: str = "", templates: Path | None = None) -> bytes:
    """A whole LaTeX file. A map includes the file named by `picture`."""
    from symvet.write.exploration.outline import caption
    from symvet.write.setting import settings
    from symvet.write.tex.page import Page
    from symvet.write.tex.rendering import environment, rendered

    items = outline(found)
    nodes = [node.body if isinstance(node, Definition) else node for node in mentioned(items)]
    claims = tuple(Claim(node >= 0 if isinstance(node, Term) else node, found.context, Place()) for node in nodes)
    theorem = Theorem(found.name, found.context, Place(), claims)
    (setting,) = settings(Document("", (theorem,)), [theorem], brief=False)
    figure = (_file_name(picture), caption(found)) if picture and isinstance(found, Region) else None
    names = {"found": found, "items": _with_successors(items), "setting": setting, "figure": figure}
    return rendered(environment(templates), "exploration.tex", **names, fitted=Page, phrases=phrases)


def _with_successors(items: Sequence[Item]) -> list[tuple[str, Item, str]]:
    """Each item with its kind, and the stop that ends it: none where a sentence runs on."""
    found = []
    for item, following in zip(items, [*items[1:], None], strict=True):
        words = phrases.as_text(following.phrase) if isinstance(following, Say) and following.attached else ""
        runs_on = words[:1].islower() and not isinstance(item, Say)
        ends = isinstance(item, Say) and phrases.as_text(item.phrase).endswith((".", ","))
        found.append(
            (
                type(item).__name__,
                item,
                "" if runs_on or ends or (isinstance(following, Show) and isinstance(item, Say)) else ".",
            )
        )
    return found


def _file_name(name: str) -> object:
    from symvet.document.structure import Latex

    if not all(character.isascii() and (character.isalnum() or character in "-_./ ") for character in name):
        raise InputError(f"LaTeX cannot include {name}: name the picture with letters, digits, - and _")
    return Latex(name)


def proof_file(found: Finding) -> bytes:
    """Python that states and derives what was found. `symvet check` passes it."""
    from symvet.write.exploration.derivation import theorems
    from symvet.write.exploration.python import python_source

    if not (results := theorems(found)):
        raise InputError("nothing was proved, so there is no proof file to write")
    return python_source(found.name or "An exploration", results)


def picture(found: Region, kind: str = "svg") -> bytes:
    """The map as "svg", "png" or "pdf"."""
    from symvet.write.exploration.plots import stamped_drawing

    return stamped_drawing(found, kind)

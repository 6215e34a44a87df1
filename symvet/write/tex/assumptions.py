"""A setting's assumptions, in few lines: short ones in the text, and those over one range of indices in one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symvet.document.formulas import ForAll, Formula, Logic, Relation
from symvet.document.latex import latex
from symvet.document.latex.widths import TEXT, width
from symvet.document.structure import Assumption, Latex
from symvet.write.phrases import Phrase, label, listed
from symvet.write.tex.displays import SIGNS, aligned, chain_rows, inline, room_for, unaligned
from symvet.write.tex.passages import claim_parts
from symvet.write.tex.text import as_latex, escaped

_FOR = r"\quad \text{for }"
_GAP, _MOST_COLUMNS = 2.5, 4


def assumptions(given: Sequence[str | Formula], labelled: Sequence[Assumption], room: float) -> str:
    """What follows "We assume", up to the full stop. A text among `given` is the label of an earlier one."""
    short: list[Phrase] = []
    long: list[Assumption] = []
    ranged: dict[str, list[list[str]]] = {}
    for item in given:
        if isinstance(item, str):
            short.append(item)
            continue
        cells = _cells(item.body if isinstance(item, ForAll) else item)
        if any(_FOR in cell or width(cell, TEXT) > room / (1.2 if isinstance(item, ForAll) else 2) for cell in cells):
            long.append(Assumption("", item))
        elif isinstance(item, ForAll) and _FOR in latex(item):
            ranged.setdefault(latex(item).rpartition(_FOR)[2], []).append(cells)
        else:
            short += (Latex(f"${cell}$") for cell in cells)
    shown = [*long, *labelled]
    text = " " + inline(as_latex(listed(short, ", " if ranged or shown else " and "))) if short else ""
    for count, (indices, groups) in enumerate(ranged.items(), 1):
        ending = "," if shown or count < len(ranged) else "."
        (first, *others), over = (cell for group in groups for cell in group), f"for ${indices.strip()}$"
        is_short = not others and width(first, TEXT) <= room / 2
        text += _joint(text) + (
            f" ${first}$ {over}{ending}" if is_short else f", {over},{_table(groups, ending, room)}"
        )
    if shown:
        text += _joint(text) + _displayed(shown, room)
    return text if ranged or shown else text + "."


def _joint(text: str) -> str:
    return "" if not text else "\nand" if text.endswith("*}") else " and"


def _cells(formula: Formula) -> list[str]:
    """The parts of a conjunction. Relations that go on from one another, as in 0 < a < 1, are one."""
    parts = list(_conjuncts(formula))
    cells = [latex(parts[0])]
    for before, part in pairwise(parts):
        if isinstance(before, Relation) and isinstance(part, Relation) and _goes_on(before, part):
            cells[-1] += f" {SIGNS[part.operator]} {latex(part.right)}"
        else:
            cells.append(latex(part))
    return cells


def _goes_on(before: Relation, after: Relation) -> bool:
    return before.right == after.left and before.operator[0] == after.operator[0] != "!"


def _conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Logic) and formula.connective == "and":
        yield from (found for part in formula.parts for found in _conjuncts(part))
    else:
        yield formula


def _table(groups: Sequence[Sequence[str]], ending: str, room: float) -> str:
    """The cells of one assumption share a row where they can."""
    cells = [cell for group in groups for cell in group]
    widest = max(map(width, cells)) + _GAP
    most = max(1, min(int((room + _GAP) / widest), _MOST_COLUMNS))
    across = most - most % max(map(len, groups)) or most
    rows: list[list[str]] = []
    for group in groups:
        if rows and len(rows[-1]) + len(group) <= across:
            rows[-1] += group
        else:
            rows += [list(group[at : at + across]) for at in range(0, len(group), across)]
    body = ", \\\\\n  ".join(r", \qquad &".join(f"&{cell}" for cell in row) for row in rows)
    return f"\n\\begin{{alignat*}}{{{across}}}\n  {body}{ending}\n\\end{{alignat*}}"


def _displayed(shown: Sequence[Assumption], room: float) -> str:
    rows = [_row(assumption, "." if assumption is shown[-1] else ",", room) for assumption in shown]
    # Centred rows would be pushed about by names of different lengths.
    named = len(shown) > 1 and any(len(assumption.name) > 8 for assumption in shown)
    kind, rows = ("flalign*", [rf"&\quad {row} &&" for row in rows]) if named else ("gather*", rows)
    body = " \\\\\n  ".join(rows)
    return f"\n\\begin{{{kind}}}\n  {body}\n\\end{{{kind}}}"


def _row(assumption: Assumption, ending: str, room: float) -> str:
    name = assumption.name and label(assumption.name)
    room, cells = room_for(room - 1, name[:30]), _cells(assumption.formula)
    rows = [r", \quad ".join(cells)]
    if width(rows[0]) > room or (cells[1:] and any(_FOR in cell for cell in cells)):
        parts = [chain_rows(claim_parts(part), room) for part in _conjuncts(assumption.formula)]
        parts = [own if own[1:] or not parts[1:] else [f"&{unaligned(own[0])}"] for own in parts]
        rows = [row + "," * (own is not parts[-1] and row is own[-1]) for own in parts for row in own]
    rows[-1] += ending
    body = unaligned(rows[0]) if len(rows) == 1 else aligned(rows, "b")
    if assumption.number:
        return rf"{body} \tag{{{escaped(assumption.number)}}}"
    return rf"{body} \tag*{{{escaped(name)}}}" if name else body

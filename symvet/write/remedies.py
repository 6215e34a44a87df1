"""Tells what a step lacks, and the directives that would say it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from symvet.document.errors import Place
from symvet.document.independence import Independence
from symvet.document.latex import own_latex
from symvet.document.reading import Premise
from symvet.document.tree import Node, walk
from symvet.results.remedy import Remedy
from symvet.write.phrases import Code, Phrase, listed
from symvet.write.shortening import tidied


def merged(remedies: Sequence[Remedy]) -> Remedy:
    """All that any of `remedies` asks for."""
    return Remedy(
        tuple(dict.fromkeys(premise for remedy in remedies for premise in remedy.premises)),
        tuple(dict.fromkeys(found for remedy in remedies for found in remedy.independences)),
        any(remedy.regular for remedy in remedies),
        tuple(dict.fromkeys(tidied(need) for remedy in remedies for need in remedy.needs)),
        remedies[0].in_model,
    )


def directives(remedy: Remedy) -> list[tuple[str, Place | None]]:
    """Each directive, with the display that it must stand before if it points at the next one."""
    found: list[tuple[str, Place | None]] = [(premise.directive, premise.before) for premise in remedy.premises]
    for independence in remedy.independences:
        sides = (", ".join(map(_written, side)) for side in (independence.events, independence.given) if side)
        found.append((f"independent {' | '.join(sides)}", None))
    found += [("regular", None)] * remedy.regular
    return list(dict.fromkeys([*found, *((f"assume {_written(tidied(need))}", None) for need in remedy.needs)]))


def _written(node: Node) -> str:
    """In the plain syntax, unless a name has a spelling that only LaTeX can give."""
    return (
        f"${own_latex(node)}$" if any(getattr(part, "latex", "") not in ("", "P") for part in walk(node)) else str(node)
    )


def line_names(places: Iterable[Place], home: Place) -> Phrase:
    """`lines 3 and 7`. A line in another file than `home` has that file's name."""
    names = dict.fromkeys(
        str(place.line) if place.file == home.file else f"{place.line} of {place.file.rpartition('/')[2]}"
        for place in places
    )
    return "line " if len(names) == 1 else "lines ", listed(names)


def condition(remedy: Remedy, home: Place) -> Phrase:
    """What follows "if"."""
    parts = [_assumed(remedy.premises, home)] if remedy.premises else []
    for events in dict.fromkeys(found.events for found in remedy.independences):
        cases = [found for found in remedy.independences if found.events == events]
        parts.append((listed(events), " are independent", listed(map(_given, cases), " and")))
    parts += ["no probability is 0 or 1"] * remedy.regular
    return listed([*parts, *map(tidied, remedy.needs)], ", and ")


def _assumed(premises: Sequence[Premise], home: Place) -> Phrase:
    lines = {(premise.place.file, premise.place.line) for premise in premises}
    return line_names((premise.place for premise in premises), home), " is assumed" if len(
        lines
    ) == 1 else " are assumed"


def _given(independence: Independence) -> Phrase:
    given = independence.given
    return (" given ", given[0] if len(given) == 1 else ("(", listed(given, ", "), ")")) if given else ""


def advice(remedy: Remedy, home: Place) -> list[Phrase]:
    """A line for each directive, written as it goes into the model file or the paper."""
    lines: list[Phrase] = []
    for directive, before in directives(remedy):
        if remedy.in_model:
            lines.append(("add to the model: ", Code(directive)))
            continue
        is_latex = (before or home).file.lower().endswith(".tex")
        comment = f"% symvet: {directive}" if is_latex else f"<!-- symvet: {directive} -->"
        lines.append(("add", (" above ", line_names([before], home)) if before else "", ": ", Code(comment)))
    return [("if that is meant, ", lines[0]), *(("also ", line) for line in lines[1:])]

"""Tells what a step lacks, and the directives that would say it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symvet.document.errors import Place
from symvet.document.formulas import ForAll, Formula
from symvet.document.independence import Independence
from symvet.document.latex import own_latex
from symvet.document.prose import Presumption
from symvet.document.reading import Reading
from symvet.document.stated import Stated
from symvet.document.terms import Bracket, Element, Var
from symvet.document.tree import Node, rewrite, walk
from symvet.results.result import Result
from symvet.write.phrases import Code, Phrase, line_names, listed
from symvet.write.shortening import tidied


class Directive(NamedTuple):
    """As a comment in the paper, it may have to stand `before` some place."""

    text: str
    before: Place | None = None


def independences(results: Iterable[Result]) -> list[Independence]:
    return list(dict.fromkeys(found for result in results if result.remedy for found in result.remedy.independences))


def independent(found: Independence) -> str:
    sides = (", ".join(map(_event, side)) for side in (found.events, found.given) if side)
    return f"independent {' | '.join(sides)}"


def _event(node: Node) -> str:
    """In the plain syntax, unless a name has a spelling that only LaTeX can give."""
    return f"${own_latex(node)}$" if any(getattr(part, "latex", "") for part in walk(node)) else str(node)


def accepting(line: Stated) -> list[Directive]:
    return [Directive(line.directive, line.before)] if line.directive else []


def spelling(need: Formula, line: Stated) -> str:
    """What to put after `assume` so that it is read as `need` at `line`. Empty if nothing is."""
    body, ranges = need, ""
    while isinstance(body, ForAll):
        body, ranges = body.body, f"{ranges} for {body.index} = {body.first}..{body.last}"
    for text in (f"${own_latex(body)}${ranges}", str(need)):
        read = line.reread(text) if line.reread and text.isprintable() and not re.search(r"\s[#%]|-->", text) else None
        if read is not None and _plainly(read) == _plainly(need):
            return text
    return ""


def _plainly(formula: Formula) -> tuple[str, set[tuple[str, str]]]:
    """What it says, whatever its brackets, and the kind of each name."""
    bare = rewrite(tidied(formula), lambda node: node.children[0] if isinstance(node, Bracket) else node)
    return str(bare), {(node.name, node.kind) for node in walk(bare) if isinstance(node, Var)}


def on_lines(lines: Iterable[Stated]) -> str:
    pointers = dict.fromkeys(line.pointer for line in lines)
    return f"on line{'s' * (len(pointers) > 1)} {', '.join(pointers)}"


def directives(results: Sequence[Result], reading: Reading | None) -> list[Directive]:
    """Those that would close these gaps, or accept all that these steps are conditional on."""
    first = reading.relation_at(results[0].step.place) if reading and results else None
    found = [Directive(independent(found), first.before if first else None) for found in independences(results)]
    for result in results if reading else ():
        found += (directive for line in result.rests_on for directive in accepting(line))
        found += _assuming(result, reading.relation_at(result.step.place) if reading else None)
    return list(dict.fromkeys(found))


def holding(need: Presumption) -> str:
    """The directive that accepts it."""
    name = own_latex(need.name)
    if need.is_dated and need.variable is not None:
        return f"assume $E_{{{own_latex(need.variable)}}}[{name}] = {name}$"
    spelt = name.partition("_")[0] + "_i" if isinstance(need.name, Element) else name
    return f"constant {spelt if spelt.isalpha() else f'${spelt}$'}"


def _assuming(result: Result, line: Stated | None) -> Iterator[Directive]:
    for need in map(tidied, result.tacit):
        if isinstance(need, Presumption):
            yield Directive(holding(need), line.before if line else None)
        elif line is None or not line.pointer:
            yield Directive(f"assume {need}")
        elif text := spelling(need, line):
            formula = line.directive.removeprefix("given ").partition(" relation")[0]
            yield Directive(f"assume {text} on {formula}", line.before)


def condition(results: Sequence[Result], home: Place) -> Phrase:
    """What follows "if"."""
    lines = {(line.place.file, line.place.line): line.place for result in results for line in result.rests_on}
    verb = " holds" if len(lines) == 1 else " hold"
    parts: list[Phrase] = [(line_names(lines.values(), home), verb)] if lines else []
    wanted = independences(results)
    for events in dict.fromkeys(found.events for found in wanted):
        cases = [found for found in wanted if found.events == events]
        parts.append((listed(events), " are independent", listed(map(_given, cases), " and")))
    return listed([*parts, *dict.fromkeys(tidied(need) for result in results for need in result.tacit)], ", and ")


def _given(independence: Independence) -> Phrase:
    given = independence.given
    return (" given ", given[0] if len(given) == 1 else ("(", listed(given, ", "), ")")) if given else ""


def addition(directive: Directive, home: Place, in_model: bool) -> Phrase:
    """The directive as it goes into the model file or the paper."""
    text, before = directive
    if in_model:
        return "add to the model: ", Code(text)
    written = Code(comment(text, (before or home).file))
    return "add", (" above ", line_names([before], home)) if before else "", ": ", written


def comment(directive: str, file: str) -> str:
    return f"% symvet: {directive}" if file.lower().endswith(".tex") else f"<!-- symvet: {directive} -->"


def advice(found: Iterable[Directive], home: Place, in_model: bool, lead: str = "if that is meant, ") -> list[Phrase]:
    """A line for each directive."""
    return [("also " if at else lead, addition(directive, home, in_model)) for at, directive in enumerate(found)]

"""What was inferred of a paper, as a model file for its author to read and accept.

A live line only marks what the check took for granted. Guesses, and whatever would paper over a gap, are commented out.
"""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator

from symvet.document.errors import Place
from symvet.document.events import Outcome, Probability
from symvet.document.measures import POINTS
from symvet.document.prose import Presumption
from symvet.document.reading import Reading
from symvet.document.stated import Stated
from symvet.document.terms import Bind, Definition, Element, Var
from symvet.document.tree import Node, walk
from symvet.results.result import Report
from symvet.results.verdict import Verdict
from symvet.write.coverage import givens, tacit_conditions
from symvet.write.findings import MOST_LINES, findings
from symvet.write.phrases import as_text, line_names, one_line
from symvet.write.remedies import holding, independences, independent, on_lines, spelling
from symvet.write.terminal import printable

_LONGEST_QUOTE = 90


def starting_model(report: Report, reading: Reading) -> list[str]:
    """For a paper that has a model already, only the lines to add to it."""
    home = Place(reading.file)
    nodes = list(walk(*(found.content for found in reading.expressions if found.content is not None)))
    faults = [finding.place for finding in findings(report) if finding.label in (Verdict.REFUTED, Verdict.VACUOUS)]
    use = "add them to its model" if reading.has_model else "pass this file as --model"
    opening = f"Read these lines, delete any that you do not mean, and {use}. What they say is not checked."
    sections = [
        _comment(f"What symvet inferred of {as_text(report.document.title)}."),
        _comment(opening),
        *([_comment(f"Mend {as_text(line_names(faults, home))} first: see `symvet check`.")] if faults else []),
        *_section("Taken as given:", map(_given, givens(report))),
        *_section("Tacit conditions, without which a term is undefined:", _tacit(report, reading)),
        *_section("Presumed, where no formula says so:", _presumed(report)),
        *_section("Not shown to follow. Take the # off a line only if it holds for a reason:", _gaps(report, reading)),
        *_section("To be declared, mended or skipped before these lines can be read:", _unread(report, home)),
    ]
    if not reading.has_model:
        sections += _events(nodes)
        sections += _symbols(nodes, [found.definition for found in reading.expressions if found.definition])
    return [printable(line) for line in "\n".join(sections).split("\n")]


def _section(title: str, lines: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(lines))
    return ["", f"# {title}", *found] if found else []


def _quoted(line: Stated) -> str:
    return f"({one_line(line.number)}) " * bool(line.number) + one_line(line.source, _LONGEST_QUOTE)


def _given(line: Stated) -> str:
    return f"{line.model_line or f'# no directive can name line {line.place.line}'}  # {_quoted(line)}"


def _tacit(report: Report, reading: Reading) -> Iterator[str]:
    for need, results in tacit_conditions(report):
        if isinstance(need, Presumption):
            continue
        spelt: dict[str, list[Stated]] = defaultdict(list)
        for line in filter(None, (reading.relation_at(result.step.place) for result in results)):
            spelt[spelling(need, line) if line.pointer else ""].append(line)
        for text, lines in spelt.items():
            where = as_text(line_names((line.place for line in lines), Place(reading.file)))
            yield (
                f"assume {text} {on_lines(lines)}  # {_quoted(lines[0])}"
                if text
                else f"# assume {one_line(str(need))}  # for {where}, in your own notation"
            )


def _presumed(report: Report) -> Iterator[str]:
    for need in (need for need, _ in tacit_conditions(report) if isinstance(need, Presumption)):
        yield f"{holding(need)}  # {one_line(str(need))}"


def _gaps(report: Report, reading: Reading) -> Iterator[str]:
    for result in report.results:
        if result.verdict == Verdict.UNDECIDED and (line := reading.relation_at(result.step.place)):
            closing = [f"# {independent(found)}  # {_quoted(line)}" for found in independences([result])]
            yield from closing or [f"# {_given(line)}"] * bool(line.model_line)


def _unread(report: Report, home: Place) -> Iterator[str]:
    places: dict[str, list[Place]] = defaultdict(list)
    for result in report.results:
        if result.verdict == Verdict.UNREAD:
            places[result.reason].append(result.step.place)
    return (_comment(f"{as_text(line_names(own, home, MOST_LINES))}: {cause}") for cause, own in places.items())


def _comment(text: str) -> str:
    return textwrap.fill(text, 116, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False)


def _listed(names: Iterable[object]) -> str:
    return ", ".join(dict.fromkeys(map(str, names)))


def _events(nodes: list[Node]) -> Iterator[str]:
    events = _listed(node.name for node in nodes if isinstance(node, Outcome))
    if not events:
        return
    yield "\n" + _comment(f"Events: {events}. With no network, a step must hold in every joint distribution.")
    givens: dict[str, set[str]] = defaultdict(set)
    for node in nodes:
        match node:
            case Probability(event, given) if given is not None and len(outcomes := _names(event)) == 1:
                givens[outcomes[0]] |= set(_names(given)) if len(_names(given)) == 1 else set()
    arrows = [f"{a} -> {b}" for b, above in givens.items() for a in sorted(above) if b not in givens.get(a, ())]
    yield _comment("These arrows are only a guess, from what the paper conditions on:" if arrows else "For a network:")
    yield f"# network {'; '.join(arrows) or events.replace(',', ' ->', 1)}"
    yield "# regular"


def _names(event: Node) -> list[str]:
    return list(dict.fromkeys(node.name for node in walk(event) if isinstance(node, Outcome)))


def _symbols(nodes: list[Node], definitions: list[Definition]) -> Iterator[str]:
    moving = {
        name for node in nodes if isinstance(node, Bind) and node.indices != (node.first,) for name in node.indices
    }
    found = {
        "Real unknowns": _listed(n for n in nodes if isinstance(n, Var) and n.kind == "real" and n not in moving),
        "Families": _listed(node.family for node in nodes if isinstance(node, Element)),
        "Defined": _listed(definitions),
    }
    yield from (f"\n{_comment(f'{title}: {names}.')}" for title, names in found.items() if names)
    for size in (node for node in nodes if isinstance(node, Var) and node.kind == "size" and node != POINTS):
        yield f"# size {size}{f' ${size.latex}$' * bool(size.latex)} >= {size.least}"

"""A first model file for a paper: the events and symbols that it has, and what must be declared to read the rest.

Every directive in it is commented out, so that nothing is assumed until the author says so.
"""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from symvet.document.events import Outcome, Probability
from symvet.document.formulas import Relation, conjuncts
from symvet.document.reading import Passage, Premise
from symvet.document.steps import Step, document_steps
from symvet.document.structure import Unread
from symvet.document.terms import Definition, Div, Element, Number, Var, bare
from symvet.document.tree import Node, walk
from symvet.read.latex import read_latex

MOST_LISTED = 30


def starting_model(path: Path) -> str:
    document = read_latex(path, for_model=True)
    reading, steps = document.reading, document_steps(document)
    assert reading is not None
    nodes = list(walk(*(found.content for found in reading.expressions if found.content is not None)))
    hypotheses = _stipulated(reading.premises)
    counts = ", ".join(f"{count} {status}" for status, count in reading.counts.items() if count)
    sections = [
        _comment(f"A model for {document.title}."),
        _comment("Take the # off each directive that holds, and pass this file as --model."),
        _comment(f"Displays so far: {counts or 'none'}."),
        *_events(nodes),
        *_symbols(nodes, [found.definition for found in reading.expressions if found.definition]),
        *_unread(steps),
        *_hypotheses(hypotheses),
        *_inline([passage for passage in reading.unchecked if all(passage.place != p.place for p in hypotheses)]),
    ]
    return "\n".join(sections).rstrip() + "\n"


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
    found = {
        "Real unknowns": _listed(node for node in nodes if isinstance(node, Var) and node.kind == "real"),
        "Families": _listed(node.family for node in nodes if isinstance(node, Element)),
        "Defined": _listed(definitions),
    }
    yield from (f"\n{_comment(f'{title}: {names}.')}" for title, names in found.items() if names)
    divisors = (bare(node.denominator) for node in nodes if isinstance(node, Div))
    for divisor in dict.fromkeys(d for d in divisors if isinstance(d, Var) and d.kind == "real"):
        yield f"# assume {divisor} > 0"
    for size in (node for node in nodes if isinstance(node, Var) and node.kind == "size"):
        yield f"# size {size}{f' ${size.latex}$' * bool(size.latex)} >= {size.least}"


def _unread(steps: list[Step]) -> Iterator[str]:
    lines: dict[str, list[int]] = defaultdict(list)
    for step in steps:
        if isinstance(step.claim, Unread):
            lines[step.claim.cause].append(step.claim.place.line)
    if lines:
        yield "\n# To be declared, mended or skipped before these lines can be read:"
    yield from (_comment(f"line {_listed(numbers)}: {cause}") for cause, numbers in lines.items())


def _stipulated(premises: Iterable[Premise]) -> list[Premise]:
    """Relations that give a bare unknown a value or a bound, which no algebra could show."""
    return [premise for premise in premises if all(map(_is_stipulation, conjuncts(premise.formula)))]


def _is_stipulation(part: Node) -> bool:
    if not isinstance(part, Relation):
        return False
    sides = part.left, part.right
    if all(isinstance(side, Var | Probability | Number) for side in sides):
        return not all(isinstance(side, Number) for side in sides)
    return any(isinstance(name, Var) and name not in walk(body) for name, body in (sides, sides[::-1]))


def _hypotheses(premises: list[Premise]) -> Iterator[str]:
    if premises:
        yield "\n# These have the form of hypotheses or definitions. What is assumed is not checked:"
    yield from (f"# {premise.directive}  # {str(premise.formula)[:90]}" for premise in premises)


def _inline(unchecked: list[Passage]) -> Iterator[str]:
    if unchecked:
        yield "\n# Inline relations are not checked unless they are claimed, nor used unless they are assumed:"
    for passage in unchecked[:MOST_LISTED]:
        yield f"# claim line {passage.place.line}  # {' '.join(passage.source.split())[:90]}"
    if unchecked[MOST_LISTED:]:
        yield f"# and {len(unchecked) - MOST_LISTED} more"

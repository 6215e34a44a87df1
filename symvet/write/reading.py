"""Tells what each formula of a manuscript was taken to say."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from symvet.document.errors import Place
from symvet.document.plain import without_commands
from symvet.document.reading import Expression, Passage, Sorted
from symvet.document.stated import Stated
from symvet.document.steps import document_steps
from symvet.document.structure import Document, Unread
from symvet.write.phrases import one_line
from symvet.write.terminal import clipped, printable, short_path


def reading_lines(document: Document) -> list[str]:
    """Each display, inline relation and directive with a formula, file by file, and how it was understood."""
    reading = document.reading
    if reading is None:
        return ["A Python proof is checked as it is written, so there is no reading to show."]
    claims: dict[Place, list[str]] = {}
    for step in document_steps(document):
        if isinstance(step.claim, Unread):
            told = [f"{step.id}, unread: {step.claim.cause}"]
        else:
            told = [f"{step.id}{', assumed' * bool(step.assumed)}: {step.claim}"]
            told += [f"  or: {other}" for other in step.alternatives]
            told += [f"  if: {a.formula}" for a in step.context.assumptions if a.is_local]
        claims.setdefault(step.place, []).extend(told)
    passages = [(passage, f"display, {passage.status}") for passage in reading.displays]
    passages += [(passage, passage.status) for passage in reading.others]
    for passage in reading.unchecked:
        own = list(filter(None, map(reading.relation_at, passage.signs)))
        claims |= {line.place: [_inline(line)] for line in own}
        passages.append((passage, f"inline, {_fate(own)}"))
    files = list(reading.texts)
    lines = []
    for passage, status in sorted(passages, key=lambda pair: _order(pair[0].place, files)):
        place = Place(short_path(passage.place.file), passage.place.line)
        lines.append(f"{place}: {status}" + f" ({passage.note})" * bool(passage.note))
        lines += (f"  {clipped(line)}" for line in _understood(passage, claims))
    for scope, found in itertools.groupby(reading.sorts, lambda named: named.scope):
        lines.append(f"Names in {scope}:")
        lines += (f"  {without_commands(named.name)}: {named.sort} ({_evidence(named)})" for named in found)
    return [printable(line) for line in lines]


def _inline(line: Stated) -> str:
    claim = line.step.claim if line.step else line.formula
    if isinstance(claim, Unread):
        return f"unread: {claim.cause}"
    return one_line(line.source) if claim is None else str(claim)


def _fate(lines: Sequence[Stated]) -> str:
    """What becomes of the relations of an inline formula."""
    read = [line for line in lines if line.formula is not None and line.cue != "mention"]
    if not read:
        return "not checked"
    return (
        "assumed" if all(line.is_marked for line in read) else "a step if it follows or is a slip, and else a premise"
    )


def _evidence(named: Sorted) -> str:
    place = Place(short_path(named.place.file), named.place.line)
    return without_commands(named.evidence) + f", {place}" * bool(named.place.file)


def _order(place: Place, files: list[str]) -> tuple[int, int, int]:
    return files.index(place.file), place.line, place.column


def _understood(passage: Passage, claims: dict[Place, list[str]]) -> Iterator[str]:
    defining = [found for found in passage.expressions if found.definition]
    yield from (f"{found.definition} := {found.content}" for found in defining)
    steps = [line for place in dict.fromkeys(passage.signs) for line in claims.get(place, ())]
    yield from steps or (_expression(found) for found in passage.expressions if not found.definition)
    if not passage.expressions and not steps:
        yield " ".join(passage.source.split())


def _expression(found: Expression) -> str:
    return f"unread: {found.cause}" if found.content is None else str(found.content)

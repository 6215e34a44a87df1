"""Reads `a \\perp b \\mid h` of events. The sign covers every value of what is given, and the word "given" only one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from symvet.document.events import Both, Complement, Event
from symvet.document.formulas import Formula, conjunction
from symvet.document.independence import Independence
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, nested
from symvet.read.latex.names.lookup import Bound, NameReader
from symvet.read.latex.parse.events import EventReader

MOST_EVENTS = 6
_SIGN = r"\perp"


def is_independence(atoms: Atoms) -> bool:
    signs = shapes.outer(atoms, lambda atom: shapes.is_relation(atom) or shapes.is_connective(atom))
    return bool(signs) and all(atoms[at].is_sign(_SIGN) for at in signs)


def independence(atoms: Atoms, reader: NameReader, bound: Bound) -> Formula:
    bars = shapes.outer(atoms, lambda atom: atom.text.strip() in ("|", "given"))
    joined, *rest = shapes.cut(atoms, bars)
    groups = [_events(side, reader, bound, atoms[0]) for side in shapes.split(joined, _SIGN) if side]
    given = _events(rest[0], reader, bound, atoms[0]) if rest else []
    if len(bars) > 1 or len(groups) < 2 or sum(map(len, (*groups, given))) > MOST_EVENTS:
        raise Unreadable(f"an independence is read for 2 to {MOST_EVENTS} events, with one bar at most", atoms[0])
    conditions = list(_values(given)) if bars and atoms[bars[0]].is_sign("|") else [tuple(given)]
    sides = [[Both(value) for value in _values(group)][:-1] if group[1:] else group for group in groups]
    return conjunction(
        Independence(events, condition).formula for condition in conditions for events in itertools.product(*sides)
    )


def _values(events: list[Event]) -> Iterator[tuple[Event, ...]]:
    return itertools.product(*((event, Complement(event)) for event in events))


def _events(atoms: Atoms, reader: NameReader, bound: Bound, beside: Atom) -> list[Event]:
    """Random variables may be independent too, and vectors orthogonal, so each name must be known for an event."""
    listed = shapes.split(atoms[1:-1] if shapes.is_bracketed(atoms) else atoms, ",")
    network = reader.names.network
    for written in listed:
        names = [atom for atom in nested(written) if atom.kind == "letter"][:1]
        is_declared = bool(written) and reader.names.events.match(written, 0) is not None
        is_known = bool(names) and (
            names[0].head in reader.survey.regions.events or reader.region.anywhere(names[0].head, "binary", "event")
        )
        if not (is_declared or is_known):
            raise Unreadable("independence is read only of events: declare them with `event`", beside)
        if network and network.values:
            raise Unreadable("independence is not read where a node has more than two values", beside)
    return [EventReader(reader, bound).event(written) for written in listed]

"""Reads definitions where they stand, and the claims that directives make in their own words."""

from __future__ import annotations

from collections.abc import Iterator

from symvet.document.errors import InputError
from symvet.document.reading import Expression, Passage
from symvet.document.structure import (
    Block,
    Claim,
    Unread,
)
from symvet.read.latex.layout.atoms import Unreadable
from symvet.read.latex.names.declared import Defined, pattern_of
from symvet.read.latex.names.lookup import parameter_spellings
from symvet.read.latex.outline.scopes import Directive, Shown
from symvet.read.latex.parse.expressions import Setting, carried_to, definition_record, vet
from symvet.read.latex.parse.formulas import Reader
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.hypotheses import context_of


def defined_record(defined: Defined, plan: Plan, where: Shown | Directive) -> Expression:
    """Reads a definition where it stands, so that a fault in it shows even if nothing uses it."""
    assert defined.names is not None
    reader, spellings = Reader(defined.names, plan.paper), parameter_spellings(defined)
    try:
        definition = reader.instance(defined, tuple(map(pattern_of, spellings)))
    except RecursionError:
        raise Unreadable("this rests on too long a chain of later definitions: put them first", defined.place) from None
    if isinstance(defined.body, str):
        span = where.source.span(where.start, where.start + len(where.text))
        return Expression(defined.place, span, where.text, definition.body, definition=definition)
    bound = spellings if definition.parameters else {}
    return definition_record(defined.body, definition, Setting(defined.names, plan.paper, where.macros, bound))


def directive_blocks(directive: Directive, plan: Plan) -> Iterator[tuple[Block | None, Passage]]:
    """What a `define` or `claim` directive adds to the document."""
    job, place, text = plan.jobs[directive], directive.place, directive.text
    span = directive.source.span(directive.start, directive.start + len(text))
    if directive in plan.declared:
        try:
            record = defined_record(plan.declared[directive], plan, directive)
        except InputError as error:
            raise InputError(error.message, error.place or place) from None
        yield None, Passage(place, text, "assumed", (record,))
    elif job.role == "claim":
        resting = plan.hypotheses.resting.get(directive, [])
        context = context_of(job.state, *(plan.hypotheses.stated[given] for given in resting))
        context = carried_to(None, context, job.state.names, plan.paper)
        try:
            name, (first, *others) = plan.hypotheses.formula_of(directive)
            vet(first, context, place, plan.paper)
        except InputError as error:
            unread = Unread(text, error.message, error.place or place)
            record = Expression(place, span, text, None, error.message)
            yield Claim(unread, context, place), Passage(place, text, "unread", (record,))
            return
        record = Expression(place, span, text, first, alternatives=tuple(others))
        reason = name if directive.word == "trust" else ""
        passage = Passage(place, text, "assumed" if reason else "checked", (record,))
        yield Claim(first, context, place, "", reason, tuple(others)), passage

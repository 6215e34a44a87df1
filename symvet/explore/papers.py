"""What a paper gives to explore: a theorem or step, named as `PATH::NAME`, or the setting of a whole manuscript."""

from __future__ import annotations

import difflib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from symvet.argument.names import subject
from symvet.check.parts import names_in
from symvet.document.binding import unfolded
from symvet.document.errata import resolve
from symvet.document.errors import InputError
from symvet.document.formulas import Formula, conjunction, conjuncts, formula
from symvet.document.reading import Reading
from symvet.document.stated import Position, Stated
from symvet.document.steps import Step, theorem_steps
from symvet.document.structure import Assumption, Context, Document, Theorem, Unread
from symvet.document.terms import Definition, Term, Use
from symvet.document.tree import Node, rewrite
from symvet.read.source import read_document
from symvet.write.setting import formulas_of

_VERSION = re.compile(r"_v\d+")  # the reader adds it to a name that is defined again


@dataclass(frozen=True)
class Found:
    """`mentioned` are formulas whose names may be used. `lines` are what a manuscript's text supposes there."""

    name: str
    claim: Formula | None
    context: Context
    mentioned: tuple[Node, ...] = ()
    theorem: Theorem | None = None
    lines: tuple[Assumption, ...] = ()


def is_named_by(target: str) -> bool:
    return "::" in target or bool(re.fullmatch(r".*\S\.(py|tex|md|qmd|rmd)", target, re.IGNORECASE))


def found(target: str | Theorem, model: Path | str | None, needs_claim: bool, has_map: bool) -> Found:
    """With `has_map`, the claim is that of the first map that a theorem declares, if it has one of its own."""
    reading = None
    if isinstance(target, Theorem):
        theorem, steps = target, _statement(target)
    else:
        path, named, name = target.partition("::")
        if not named and (needs_claim or path.lower().endswith(".py")):
            other = "" if path.lower().endswith(".py") else ", or ask in its setting with --of or --claim"
            raise InputError(f'name a theorem of that file, as in {target}::"Theorem 2"{other}')
        document = read_document(path, Path(model) if model else None)
        if (reading := document.reading) is not None and not named:
            end = Position(sys.maxsize, (0,))
            return _in_manuscript(Found("", None, reading.setting or Context()), reading, end)
        theorem, steps = _named(document, path, name)
    drawn = theorem.plots[0].claim if needs_claim and has_map and theorem.plots else None
    own = _of_theorem(theorem, steps, needs_claim and drawn is None)
    own = own if drawn is None else replace(own, claim=drawn)
    stated = reading and next(filter(None, (reading.relation_at(step.place) for step in steps)), None)
    return _in_manuscript(own, reading, stated.position) if reading and stated else own


def _in_manuscript(own: Found, reading: Reading, position: Position) -> Found:
    """With the definitions and the supposed lines that reach `position`. A later value of a name shadows an earlier."""
    made = [found for at, found in reading.defined if at.reaches(position)]
    defined = {_VERSION.sub("", found.name): found for found in made}
    shadowed = {found.name for found in made if defined.get(found.name, found).name != found.name}

    def unshadowed(node: Node) -> Node:
        """What was said with an earlier value of a name has that value written out, so the name is free."""
        return unfolded(node) if isinstance(node, Use) and node.definition.name in shadowed else node

    if shadowed:
        assumed = tuple(replace(a, formula=rewrite(a.formula, unshadowed)) for a in own.context.assumptions)
        own = replace(own, mentioned=tuple(rewrite(node, unshadowed) for node in own.mentioned))
        claim = None if own.claim is None else rewrite(own.claim, unshadowed)
        own = replace(own, claim=claim, context=replace(own.context, assumptions=assumed))
    known = {part for assumption in own.context.assumptions for part in conjuncts(assumption.formula)}
    taken = frozenset[str]().union(*map(names_in, (*own.mentioned, *known)))
    defined = {name: found for name, found in defined.items() if name not in taken}
    lines: dict[Term | Stated, Assumption] = {}
    for stated in (s for s in reading.stated if s.position.order < position.order and s.position.reaches(position)):
        if stated.is_marked and stated.formula is not None and not (stated.is_case or stated.conditions):
            name = subject(stated.formula)
            if not (known.issuperset(conjuncts(stated.formula)) or isinstance(name, Use)):
                line = rewrite(stated.formula, unshadowed)
                lines[stated if name is None else name] = Assumption(str(line), line, stated.place)
    latest = (
        Definition(name, old.parameters, rewrite(old.body, unshadowed), old.latex) for name, old in defined.items()
    )
    uses = (Use(definition, definition.parameters) for definition in latest)
    return replace(own, mentioned=(*uses, *own.mentioned), lines=tuple(lines.values()))


def with_lines(context: Context, content: Node, lines: Sequence[Assumption]) -> Context:
    """`context` with those of `lines` that are connected to `content`."""
    names = names_in(content).union(*(names_in(assumption.formula) for assumption in context.assumptions))
    count = -1
    while count != len(names):
        count = len(names)
        names = names.union(*(own for line in lines if (own := names_in(line.formula)) & names))
    taken = {assumption.name for assumption in context.assumptions}
    connected = (line for line in lines if names_in(line.formula) & names and line.name not in taken)
    return replace(context, assumptions=(*connected, *context.assumptions))


def _named(document: Document, path: str, name: str) -> tuple[Theorem, list[Step]]:
    """A theorem with the steps of its statement, or with the one step that is named."""
    named = {theorem.name: (theorem, _statement(theorem)) for theorem in document.theorems}
    known = list(named)
    named |= {step.id: (theorem, [step]) for theorem in document.theorems for step in theorem_steps(theorem)}
    name = " ".join(name.strip().strip("\"'“”").split()) if name not in named else name
    matching = [key for key in named if key == name] or [key for key in named if key.casefold() == name.casefold()]
    if matching:
        return named[matching[0]]
    close = difflib.get_close_matches(name, known, 1, 0.8)
    hint = f"did you mean {close[0]}? " * bool(close) + f"It has {', '.join(known[:30]) or 'none'}"
    raise InputError(f"{path} has no result called {name!r}{': ' if close else '. '}{hint}")


def _statement(theorem: Theorem) -> list[Step]:
    return [step for step in theorem_steps(theorem) if step.is_statement]


def _of_theorem(theorem: Theorem, steps: Sequence[Step], needs_claim: bool) -> Found:
    steps = [step.resolved() for step in steps if not step.assumed] or [step.resolved() for step in steps]
    drawn = [part for plot in theorem.plots for part in (*(a.term for a in plot.axes), *dict(plot.fixed))]
    mentioned = tuple(map(resolve, [*formulas_of(theorem), *drawn]))
    contexts = {step.context for step in steps}
    if not needs_claim:
        own = tuple(replace(a, formula=resolve(a.formula)) for a in theorem.context.assumptions)
        context = contexts.pop() if len(contexts) == 1 else replace(theorem.context, assumptions=own)
        return Found(theorem.name, None, context, mentioned, theorem)
    if not steps:
        raise InputError(f'{theorem.name} states nothing: name a step, as in "{theorem.name}, step 1"', theorem.place)
    for step in steps:
        if isinstance(step.claim, Unread):
            raise InputError(f"{step.id} could not be read: {step.claim.cause}", step.claim.place)
    if len(contexts) > 1:
        message = f'the parts of {theorem.name} assume different things: name one, as in "{steps[0].id}"'
        raise InputError(message, theorem.place)
    name = theorem.name if len(steps) > 1 or steps == [s.resolved() for s in _statement(theorem)] else steps[0].id
    return Found(name, conjunction(formula(step.claim) for step in steps), steps[0].context, mentioned, theorem)

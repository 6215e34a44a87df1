"""Refuses a step that has no meaning, or is past a limit, before any work is done on it.

Each formula is surveyed once, however many steps share it. Both forms of an erratum are surveyed. An item or a value
is refused here if it is out of range whatever the sizes are.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from symvet.document.errata import FormulaErratum, TermErratum
from symvet.document.errors import InputError, Place
from symvet.document.events import Outcome, Run
from symvet.document.formulas import ForAll, Relation
from symvet.document.network import Network
from symvet.document.spans import Bindings, Span, exceeds, is_whole, span
from symvet.document.steps import Step
from symvet.document.structure import Chain, Unread
from symvet.document.terms import Big, Definition, Element, Neg, Number, Pow, Term, Use, Var, bare
from symvet.document.tree import Node, walk

MAX_DEPTH = 300
MAX_NODES = 1_000_000
MAX_EXPONENT = 10_000


@dataclass(frozen=True)
class _Role:
    """What a name stands for, in words, and how it is printed."""

    meaning: str
    latex: str = ""


def validate(step: Step) -> None:
    """Raises `InputError`, with the place of the line, assumption or step at fault."""
    network = step.context.network
    roles: dict[str, _Role] = {}
    with _blaming(step.place):
        _merge(roles, _network_roles(network))
    parts: list[tuple[Node | Unread, Place]] = [(a.formula, a.place) for a in step.context.assumptions]
    parts.append((step.claim, step.place))
    for part, place in parts:
        if not isinstance(part, Unread):
            try:
                with _blaming(place if place.file else step.place):
                    _check_limits(part)
                    _merge(roles, _roles(part, network))
            except InputError:
                if part is step.claim:
                    _validate_lines(step)
                raise


def _validate_lines(step: Step) -> None:
    """Finds which end of a faulty link is at fault, if it is one alone."""
    if isinstance(step.block, Chain):
        for line in step.block.lines[step.position : step.position + 2]:
            if not isinstance(line.content, Unread):
                with _blaming(line.place if line.place.file else step.place):
                    _check_limits(line.content)
                    _roles(line.content, step.context.network)


@contextmanager
def _blaming(place: Place) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.place or place) from None
    except RecursionError:
        raise InputError("operations are nested too deeply", place) from None


def _check_limits(root: Node) -> None:
    depth, count = root.extent
    if depth > MAX_DEPTH:
        raise InputError(f"operations are nested deeper than the limit of {MAX_DEPTH}")
    if count > MAX_NODES:
        raise InputError(f"written out, this has more than the limit of {MAX_NODES:,} parts: name some with define")


def _merge(roles: dict[str, _Role], more: dict[str, _Role]) -> None:
    for name, role in more.items():
        known = roles.setdefault(name, role)
        if known.meaning != role.meaning:
            raise InputError(f"{name} is both {known.meaning} and {role.meaning}: rename one of them")
        if not known.latex:
            roles[name] = role
        elif role.latex and re.sub(r"[{}\s]", "", known.latex) != re.sub(r"[{}\s]", "", role.latex):
            raise InputError(f"{name} is printed both as {known.latex} and as {role.latex}: rename one of them")


@functools.lru_cache(maxsize=64)
def _network_roles(network: Network | None) -> dict[str, _Role]:
    if network is None:
        return {}
    survey = _Survey(network)
    for name, count in network.values.items():
        survey.whole(count, (), f"the number of values of {name}")
        if exceeds(span(Number("2"), ()), span(count, ()), at_least_sizes=True):
            raise InputError(f"{name} needs at least two values, and {count} may be fewer")
    for block in network.items:
        for end in (block.first, block.last):
            survey.whole(end, (), f"each end of the range of {block.name}")
        for before, after in itertools.pairwise(b for b in network.items if b.name == block.name):
            if span(before.last + 1, ()) != span(after.first, ()):
                raise InputError(f"the items of {block.name} must follow on: {after.first} is not {before.last} + 1")
    return survey.roles


@functools.lru_cache(maxsize=4096)
def _roles(root: Node, network: Network | None) -> dict[str, _Role]:
    survey = _Survey(network)
    survey.visit(root, ())
    return survey.roles


class _Survey:
    """One pass over a formula that checks each node where it stands, and notes what each name stands for."""

    def __init__(self, network: Network | None) -> None:
        self.network = network
        self.roles: dict[str, _Role] = {}
        self.definitions: dict[tuple[str, int], Definition] = {}
        self.seen: set[tuple[Node, Bindings]] = set()

    def note(self, name: str, meaning: str, latex: str = "") -> None:
        _merge(self.roles, {name: _Role(meaning, latex)})

    def whole(self, node: Term, bound: Bindings, what: str) -> None:
        self.visit(node, bound)
        if not is_whole(node):
            raise InputError(f"{what} must be built from whole numbers, sizes and indices by + - *, unlike {node}")

    def visit(self, node: Node, bound: Bindings) -> None:
        if (node, bound) in self.seen:
            return
        self.seen.add((node, bound))
        if check := _CHECKS.get(type(node)):
            check(self, node, bound)
        else:
            for child in node.children:
                self.visit(child, bound)

    def var(self, node: Var, bound: Bindings) -> None:
        if binder := next((name for name, _ in bound if name.name == node.name), None):
            if binder.kind != node.kind:
                raise InputError(f"{node} is bound here, and is also another symbol: rename one of them")
        elif node.kind == "index":
            raise InputError(f"the index {node} is not bound by any sum, product, 'for all' or definition")
        else:
            self.note(node.name, f"a size from {node.least} up" if node.kind == "size" else "a number", node.latex)

    def element(self, node: Element, bound: Bindings) -> None:
        if not (count := len(node.indices)):
            raise InputError(f"{node.family} is a family, so it needs an index")
        self.note(node.family, f"a family with {count} {'index' if count == 1 else 'indices'}", node.latex)
        for at in node.indices:
            self.whole(at, bound, f"an index of {node.family}")

    def power(self, node: Pow, bound: Bindings) -> None:
        for child in node.children:
            self.visit(child, bound)
        if (digits := _constant(node.exponent)) and digits.value > MAX_EXPONENT:
            raise InputError(f"this exponent is past the limit of {MAX_EXPONENT:,}")

    def binding(self, node: Big | ForAll, bound: Bindings) -> None:
        indices, where = (node.indices, node.where) if isinstance(node, Big) else ((node.index,), None)
        for end in (node.first, node.last):
            self.whole(end, bound, "each end of a range")
        first, last = span(node.first, bound), span(node.last, bound)
        reached = Span(first.low, last.high) if first and last and where is None and not exceeds(first, last) else None
        for name in indices:
            if name.kind != "index":
                raise InputError(f"{name} is not an index, so it cannot run over a range")
            if any(name.name == other.name for other, _ in bound):
                raise InputError(f"the index {name} is already bound here: give the inner one another name")
            self.note(name.name, "an index")
            bound = (*bound, (name, reached))
        if where is not None:
            for relation in (part for part in walk(where) if isinstance(part, Relation)):
                for side in (relation.left, relation.right):
                    self.whole(side, bound, "each side of a condition on indices")
            self.visit(where, bound)
        self.visit(node.body, bound)

    def use(self, node: Use, bound: Bindings) -> None:
        definition = node.definition
        name, parameters = definition.name, definition.parameters
        if len(parameters) != len(node.arguments):
            raise InputError(f"{name} takes {len(parameters)} arguments, not {len(node.arguments)}")
        if len({parameter.name for parameter in parameters}) < len(parameters):
            raise InputError(f"two parameters of {name} have the same name")
        if self.definitions.setdefault((name, len(parameters)), definition) != definition:
            raise InputError(f"two different definitions are both called {name}: rename one of them")
        for parameter, argument in zip(parameters, node.arguments, strict=True):
            if parameter.kind == "real":
                self.visit(argument, bound)
            else:
                self.whole(argument, bound, f"the argument {parameter} of {name}")
        spans = (span(a, bound) if len(parameters) == 1 or not _varies(a) else None for a in node.arguments)
        self.visit(definition.body, tuple(zip(parameters, spans, strict=True)))

    def erratum(self, node: TermErratum | FormulaErratum, bound: Bindings) -> None:
        # The two forms may use different definitions of one name.
        outside = dict(self.definitions)
        self.definitions = {}
        self.visit(node.printed, bound)
        self.definitions = outside
        self.visit(node.corrected, bound)

    def relation(self, node: Relation, bound: Bindings) -> None:
        self.visit(node.left, bound)
        self.visit(node.right, bound)
        if node.operator == "~=" and not (_constant(node.left) or _constant(node.right)):
            raise InputError("one side of ~= must be a decimal such as 0.925, whose digits say how close is close")

    def outcome(self, node: Outcome, bound: Bindings) -> None:
        if node.index is not None:
            self.whole(node.index, bound, f"the index of {node.name}")
            self.items(node.name, node.index, node.index, bound)
        elif self.network and node.name not in self.network.parents:
            raise InputError(self.network.unknown(node.name))
        else:
            self.note(node.name, "an event")
        if node.value is not None:
            self.whole(node.value, bound, f"the value of {node.name}")
            arity = self.network.arity(node.name) if self.network else Number("2")
            if _leaves(span(node.value, bound), Number("0"), arity):
                raise InputError(f"{node} is out of range: the values of {node.name} run from 0 to {arity}")

    def run(self, node: Run, bound: Bindings) -> None:
        for end in (node.first, node.last):
            self.whole(end, bound, f"each end of a run of {node.name}")
        self.items(node.name, node.first, node.last, bound)

    def items(self, name: str, first: Term, last: Term, bound: Bindings) -> None:
        self.note(name, "a family of events")
        if self.network is None:
            return
        if not (blocks := [block for block in self.network.items if block.name == name]):
            single = name in self.network.parents
            raise InputError(f"{name} is one event, so it takes no index" if single else self.network.unknown(name))
        low, high = span(first, bound), span(last, bound)
        certain = first == last or not (_varies(first) or _varies(last) or exceeds(low, high))
        if low and high and certain and _leaves(Span(low.low, high.high), blocks[0].first, blocks[-1].last):
            written = f"{name}[{first}]" if first == last else f"{name}[{first}..{last}]"
            raise InputError(f"{written} is out of range: the items run from {blocks[0].first} to {blocks[-1].last}")


_CHECKS: dict[type[Node], Callable[[_Survey, Any, Bindings], None]] = {
    Var: _Survey.var,
    Element: _Survey.element,
    Pow: _Survey.power,
    Big: _Survey.binding,
    ForAll: _Survey.binding,
    Use: _Survey.use,
    TermErratum: _Survey.erratum,
    FormulaErratum: _Survey.erratum,
    Relation: _Survey.relation,
    Outcome: _Survey.outcome,
    Run: _Survey.run,
}


def _varies(node: Term) -> bool:
    return any(isinstance(part, Var) and part.kind == "index" for part in walk(node))


def _leaves(reached: Span | None, first: Term, last: Term) -> bool:
    """Whether something that takes both ends of `reached` is sure to leave the range from `first` to `last`."""
    if reached is None:
        return False
    low, high = Span(reached.low, reached.low), Span(reached.high, reached.high)
    return exceeds(span(first, ()), low) or exceeds(high, span(last, ()))


def _constant(node: Term) -> Number | None:
    """The digits of a number that may be negated, in each form of an erratum."""
    match bare(node):
        case Number() as digits:
            return digits
        case Neg(operand):
            return _constant(operand)
        case TermErratum(printed, corrected):
            return _constant(printed) and _constant(corrected)
    return None

"""Refuses a step that has no meaning, or is past a limit, before any work is done on it.

Each subterm is surveyed once, however many steps share it. Both forms of an erratum are surveyed. An item or a value
is refused here if it is out of range whatever the sizes are.
"""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from symvet.document.binding import depends
from symvet.document.errata import FormulaErratum, TermErratum
from symvet.document.errors import InputError, Place
from symvet.document.events import Outcome, Run
from symvet.document.formulas import ForAll, Logic, Relation
from symvet.document.matrices import has_matrices, is_letter, is_matrix
from symvet.document.moments import Moment
from symvet.document.network import Items, Network
from symvet.document.spans import Bindings, Span, exceeds, is_whole, span
from symvet.document.steps import Step
from symvet.document.structure import Chain, Unread
from symvet.document.terms import (
    Apply,
    Bind,
    Cases,
    Definition,
    Element,
    Mul,
    Neg,
    Number,
    Pow,
    Term,
    Use,
    Var,
    bare,
    infinite,
)
from symvet.document.tree import Node, walk
from symvet.theories import BINDERS, FUNCTIONS
from symvet.theories.symbols import MAX_DEGREE

MAX_DEPTH = 300
MAX_NODES = 1_000_000
MAX_EXPONENT = 10_000
MEMORY = 50_000
"""How many surveyed subterms are remembered for one network."""
ZERO, TWO = Number("0"), Number("2")
_DEGREES = frozenset(Number(str(degree)) for degree in range(2, MAX_DEGREE + 1))


class _Role(NamedTuple):
    """What a name stands for, in words, and how it is printed."""

    name: str
    meaning: str
    latex: str = ""


_Names: TypeAlias = frozenset[_Role | Definition]


def validate(step: Step) -> None:
    """Raises `InputError`, with the place of the line, assumption or step at fault."""
    with _Blaming(step.place):
        survey, names = _survey_for(step.context.network)
    roles: dict[str, _Role] = {}
    for assumption in step.context.assumptions:
        with _Blaming(assumption.place if assumption.place.file else step.place):
            _merge(roles, names | survey.of(assumption.formula))
    if not isinstance(step.claim, Unread):
        try:
            with _Blaming(step.place):
                _merge(roles, names | survey.of(step.claim))
        except InputError:
            _validate_lines(step, survey)
            raise


def _validate_lines(step: Step, survey: _Survey) -> None:
    """Finds which end of a faulty link is at fault, if it is one alone."""
    if isinstance(step.block, Chain):
        for line in step.block.lines[step.position : step.position + 2]:
            if not isinstance(line.content, Unread):
                with _Blaming(line.place if line.place.file else step.place):
                    survey.of(line.content)


class _Blaming:
    """Gives an error that has no place this one."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise InputError(error.message, error.place or self.place) from None
        if isinstance(error, RecursionError):
            raise InputError("operations are nested too deeply", self.place) from None


def _merge(roles: dict[str, _Role], names: _Names) -> None:
    """Adds the roles in one formula to those in the step so far."""
    for role in _roles(names):
        known = roles.setdefault(role.name, role)
        if known.meaning != role.meaning:
            if known.meaning.startswith("a size") and role.meaning.startswith("a size"):
                remedy = "rename one of them, or declare it first and give it to the network as one of its sizes"
                raise InputError(f"{role.name} is both {known.meaning} and {role.meaning}: {remedy}")
            raise InputError(f"{role.name} is both {known.meaning} and {role.meaning}: rename one of them")
        if not known.latex:
            roles[role.name] = role
        elif role.latex and known != role and len({re.sub(r"[{}\s]", "", r.latex) for r in (known, role)}) > 1:
            raise InputError(f"{role.name} is printed both as {known.latex} and as {role.latex}: rename one of them")


@functools.lru_cache(maxsize=4096)
def _roles(names: _Names) -> tuple[_Role, ...]:
    defined = Counter((found.name, len(found.parameters)) for found in names if isinstance(found, Definition))
    if twice := sorted(name for (name, _), count in defined.items() if count > 1):
        raise InputError(f"two different definitions are both called {twice[0]}: rename one of them")
    return tuple(sorted(found for found in names if isinstance(found, _Role)))


@functools.lru_cache(maxsize=16)
def _survey_for(network: Network | None) -> tuple[_Survey, _Names]:
    """A survey that remembers what it has seen with this network, and the names in the network's own counts."""
    survey = _Survey(network, {})
    for name, count in network.values.items() if network else ():
        survey.whole(count, (), f"the number of values of {name}")
        if exceeds(span(TWO, ()), span(count, ()), at_least_sizes=True):
            raise InputError(f"{name} needs at least two values, and {count} may be fewer")
    latest: dict[str, Items] = {}
    for block in network.items if network else ():
        for end in (block.first, block.last):
            survey.whole(end, (), f"each end of the range of {block.name}")
        if (before := latest.get(block.name)) and span(before.last + 1, ()) != span(block.first, ()):
            raise InputError(f"the items of {block.name} must follow on: {block.first} is not {before.last} + 1")
        latest[block.name] = block
    return survey, frozenset(survey.names)


class _Survey:
    """Checks a node where it stands, and gathers in `names` what each name under it stands for."""

    def __init__(self, network: Network | None, memory: dict[tuple[Node, Bindings], _Names]) -> None:
        self.network = network
        self.memory = memory
        self.names: set[_Role | Definition] = set()

    def of(self, root: Node) -> _Names:
        depth, count = root.extent
        if depth > MAX_DEPTH:
            raise InputError(f"operations are nested deeper than the limit of {MAX_DEPTH}")
        if count > MAX_NODES:
            raise InputError(f"written out, this is past the limit of {MAX_NODES:,} parts: name some with define")
        if len(self.memory) > MEMORY:
            self.memory = {}
        return _Survey(self.network, self.memory).visit(root, ())

    def note(self, name: str, meaning: str, latex: str = "") -> None:
        self.names.add(_Role(name, meaning, latex))

    def whole(self, node: Term, bound: Bindings, what: str) -> None:
        self.visit(node, bound)
        if not is_whole(node):
            raise InputError(f"{what} must be built from whole numbers, sizes and indices by + - *, unlike {node}")

    def visit(self, node: Node, bound: Bindings) -> _Names:
        if (names := self.memory.get((node, bound))) is None:
            below = _Survey(self.network, self.memory)
            if check := _CHECKS.get(type(node)):
                check(below, node, bound)
            else:
                for child in node.children:
                    below.visit(child, bound)
            names = self.memory[node, bound] = frozenset(below.names)
        self.names |= names
        return names

    def var(self, node: Var, bound: Bindings) -> None:
        if binder := next((name for name, _ in reversed(bound) if name.name == node.name), None):
            if (binder.kind, binder.least) != (node.kind, node.least):
                raise InputError(f"{node} is bound here, and is also another symbol: rename one of them")
        elif node.kind == "index":
            raise InputError(f"the index {node} is not bound by any sum, product, 'for all' or definition")
        else:
            self.note(node.name, _meaning(node), node.latex)

    def element(self, node: Element, bound: Bindings) -> None:
        if not (count := len(node.indices)):
            raise InputError(f"{node.family} is a family, so it needs an index")
        self.note(node.family, f"a family with {count} {'index' if count == 1 else 'indices'}", node.latex)
        for at in node.indices:
            self.whole(at, bound, f"an index of {node.family}")

    def product(self, node: Mul, bound: Bindings) -> None:
        for child in node.children:
            self.visit(child, bound)
        if has_matrices(node) and sum(map(is_matrix, node.factors)) > 1:
            raise InputError(f"{node} multiplies matrices as if they were numbers")

    def power(self, node: Pow, bound: Bindings) -> None:
        for child in node.children:
            self.visit(child, bound)
        if (digits := _constant(node.exponent)) and digits.value > MAX_EXPONENT:
            raise InputError(f"this exponent is past the limit of {MAX_EXPONENT:,}")

    def letter(self, node: Apply, bound: Bindings) -> None:
        """The name of a matrix stands for nothing else."""
        name, *sizes = node.arguments
        own = name.family if isinstance(name, Element) else name.name if isinstance(name, Var) else ""
        for found in _Survey(self.network, self.memory).visit(name, bound):
            if isinstance(found, _Role) and found.name == own:
                found = found._replace(meaning=f"{found.meaning}, of matrices" if name.children else "a matrix")
            self.names.add(found)
        for size in sizes:
            self.visit(size, bound)

    def applied(self, node: Apply, bound: Bindings) -> None:
        if is_letter(node):
            return self.letter(node, bound)
        for child in node.children:
            self.visit(child, bound)
        if (function := FUNCTIONS.get(node.function)) is None:
            raise InputError(f"there is no function {node.function}")
        if infinite(node):
            raise InputError("infinity is not a number: it may only be the end of a range, or the point of a limit")
        if not function.takes(len(node.arguments)) or (function.has_degree and node.arguments[-1] not in _DEGREES):
            raise InputError(function.usage)

    def moment(self, node: Moment, bound: Bindings) -> None:
        for child in node.children[:-1]:  # the last has its sorts
            self.visit(child, bound)

    def cases(self, node: Cases, bound: Bindings) -> None:
        if not node.values or len(node.values) != len(node.conditions):
            raise InputError("a definition by cases needs at least one value, and a condition for each")
        pending = list(node.conditions)
        for part in pending:
            if isinstance(part, Logic):
                pending += part.parts
            elif not isinstance(part, Relation) or part.operator == "~=":
                raise InputError(f"the condition of a case is made of exact relations, unlike {part}")
        # A case may be what keeps an index in range.
        for child in node.children:
            self.visit(child, tuple((name, None) for name, _ in bound))

    def binding(self, node: Bind | ForAll, bound: Bindings) -> None:
        indices, where = (node.indices, node.where) if isinstance(node, Bind) else ((node.index,), None)
        if isinstance(node, Bind):
            _check_form(node)
            if indices[0].kind == "real":
                return self.real_binding(node, bound)
        for is_last, end in enumerate((node.first, node.last)):
            if not (infinite(end) if isinstance(node, Bind) else is_last and infinite(end) > 0):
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

    def real_binding(self, node: Bind, bound: Bindings) -> None:
        (variable,), inside = node.indices, node.children[3:]
        for end in (node.first, node.last):
            if not infinite(end):
                self.visit(end, bound)
        for part in inside:
            self.visit(part, (*bound, (variable, None)))
        for found in walk(*inside):
            if isinstance(found, Definition) and depends(found, variable):
                raise InputError(f"{found.name} depends on {variable}, which is bound here: make that a parameter")

    def use(self, node: Use, bound: Bindings) -> None:
        definition = node.definition
        name, parameters = definition.name, definition.parameters
        if len(parameters) != len(node.arguments):
            raise InputError(f"{name} takes {len(parameters)} arguments, not {len(node.arguments)}")
        if len({parameter.name for parameter in parameters}) < len(parameters):
            raise InputError(f"two parameters of {name} have the same name")
        self.names.add(definition)
        for parameter, argument in zip(parameters, node.arguments, strict=True):
            if parameter.kind == "size":  # a step has one least value for each name
                self.note(parameter.name, _meaning(parameter))
            if parameter.kind == "real":
                self.visit(argument, bound)
            else:
                self.whole(argument, bound, f"the argument {parameter} of {name}")
        spans = (span(a, bound) if len(parameters) == 1 or not _varies(a) else None for a in node.arguments)
        self.visit(definition.body, tuple(zip(parameters, spans, strict=True)))

    def erratum(self, node: TermErratum | FormulaErratum, bound: Bindings) -> None:
        # The two forms may use different definitions of one name.
        printed = _Survey(self.network, self.memory).visit(node.printed, bound)
        self.names |= {found for found in printed if isinstance(found, _Role)}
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
            arity = self.network.values.get(node.name, TWO) if self.network else TWO
            if _leaves(span(node.value, bound), ZERO, arity):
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
    Mul: _Survey.product,
    Pow: _Survey.power,
    Apply: _Survey.applied,
    Cases: _Survey.cases,
    Moment: _Survey.moment,
    Bind: _Survey.binding,
    ForAll: _Survey.binding,
    Use: _Survey.use,
    TermErratum: _Survey.erratum,
    FormulaErratum: _Survey.erratum,
    Relation: _Survey.relation,
    Outcome: _Survey.outcome,
    Run: _Survey.run,
}


def _check_form(big: Bind) -> None:
    if (binder := BINDERS.get(big.operation)) is None:
        raise InputError(f"there is no operator {big.operation}")
    kinds = [name.kind for name in big.indices]
    if binder.variable == ("index" if "real" in kinds else "real"):
        raise InputError(f"the variable of {binder.name} is {'an index' if 'real' in kinds else 'a real symbol'}")
    if len(kinds) != 1 and (binder.form != "range" or not kinds):
        raise InputError(f"{binder.name} takes one variable: nest it for more")
    if big.where is not None and not binder.takes_condition:
        raise InputError(f"{binder.name} takes no condition")
    if not binder.has_range and big.first != big.last:
        raise InputError(f"{binder.name} is taken at one point, not over a range")


def _meaning(symbol: Var) -> str:
    return {"size": f"a size from {symbol.least} up", "integer": "an integer"}.get(symbol.kind, "a number")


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

"""Whether the paper itself denies a tacit condition: it inverts a singular matrix, or is given an impossible event."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from symvet.argument.context import Surroundings
from symvet.argument.inference import Prover, holds
from symvet.argument.names import is_rational
from symvet.argument.recall import Sketch
from symvet.check.parts import names_in
from symvet.document.binding import opened
from symvet.document.errors import Place
from symvet.document.formulas import Formula, Logic, Relation, conjunction
from symvet.document.matrices import has_matrices, is_letter, is_matrix, is_unstated, shape
from symvet.document.moments import Moment
from symvet.document.randomness import spellings
from symvet.document.terms import Apply, Bracket, Div, Element, Mul, Neg, Number, Term, Use, Var
from symvet.document.tree import Node, walk
from symvet.results.result import Result


def impossible(result: Result, around: Surroundings, prover: Prover) -> str:
    """Why a step that holds is not defined, if a line or the words near it say so."""
    nodes, prose = list(walk(around.claim)), around.stated.prose
    events = [event for node in nodes if isinstance(node, Moment) for event in node.events]
    inverted = [*_operands("inverse", nodes), *_operands("det", walk(*result.needs))] if result.needs else []
    inverted = list(dict.fromkeys(inverted))
    wanted = [conjunction(result.needs)] * bool(result.needs) + [*dict.fromkeys(events)]
    for room in (room for matrix in inverted for room in _room(matrix)):
        wanted.append(room)
        is_sized = any(names_in(room) <= names_in(found.formula) for found in around.step.context.assumptions)
        if is_sized and holds(prover.bare(replace(around.step, claim=Logic("not", (room,)))).result):
            return f"its inverse needs {room}, which is assumed not to hold"
    for tacit in wanted:
        if (place := _denying(tacit, around, prover)) is not None:
            return f"by line {place.line}, it is not defined"
    for event in events if prose else ():
        if prose and (place := prose.rules_out(_written(event))):
            return f"it is given that {event}, which the paper seems to rule out near line {place.line}"
    for matrix in inverted if prose else ():
        for factor in _factors(matrix):
            if prose and (place := prose.lowers_rank(_written(factor))):
                return f"it needs {matrix} to be invertible, which the paper seems to deny near line {place.line}"
    return ""


def _operands(function: str, nodes: Iterable[Node]) -> Iterator[Term]:
    return (node.arguments[0] for node in nodes if isinstance(node, Apply) and node.function == function)


def _denying(tacit: Formula, around: Surroundings, prover: Prover) -> Place | None:
    """That of a line at hand by which `tacit` fails."""
    step, stated, names = around.step, around.stated, names_in(tacit)
    start, denial = Sketch.free(step.context), replace(step, claim=Logic("not", (tacit,)))
    for line in around.lines_about(names):
        other = line.stated
        is_at_hand = other.sentence == stated.sentence or (other.section == stated.section and not other.is_case)
        if is_at_hand and line.names <= names:
            sketch = start.adding(line.formula, tacit)
            is_quick = has_matrices(line.formula) or is_rational(line.formula, tacit)
            may_hold = sketch.may_hold(tacit) if sketch else not is_quick
            if not may_hold and holds(prover.under(denial, [line])[0]):
                return other.place
    return None


def _factors(matrix: Term) -> Iterator[Term]:
    """The matrix, and those whose rank bounds its own."""
    yield matrix
    match matrix:
        case Use():
            yield from _factors(opened(matrix))
        case Bracket(inner) | Neg(inner) | Div(inner) | Apply("transpose" | "matpow", (inner, *_)):
            yield from _factors(inner)
        case Mul(parts) | Apply("matmul", parts):
            yield from (own for part in parts if is_matrix(part) for own in _factors(part))


def _room(matrix: Term) -> Iterator[Formula]:
    """No factor of an invertible matrix has fewer rows or columns than it has."""
    order = shape(matrix)[0]
    for size in dict.fromkeys(size for factor in _factors(matrix) for size in shape(factor)):
        if size != order and not any(map(is_unstated, walk(size, order))):
            yield Relation(size, ">=", order)


def _written(node: Node) -> set[str]:
    """Its letters and numbers, without the sizes of its matrices."""
    if isinstance(node, Number):
        return {node.digits}
    if isinstance(node, Var | Element | Use) or is_letter(node):
        return {spellings(node)[0]}
    is_identity = isinstance(node, Apply) and node.function == "identity"
    return {"I"} if is_identity else set[str]().union(*map(_written, node.children))

"""Whether the paper itself denies a tacit condition: it inverts a singular matrix, or is given an impossible event."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from symvet.argument.context import Surroundings
from symvet.argument.inference import Prover, holds
from symvet.argument.names import is_equation, is_rational
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.check.parts import names_in
from symvet.document.binding import opened
from symvet.document.densities import labelled
from symvet.document.errors import Place
from symvet.document.events import Complement, Outcome, Probability
from symvet.document.formulas import Formula, Logic, Operator, Relation, conjunction
from symvet.document.matrices import ONE, ZERO, has_matrices, is_letter, is_matrix, is_unstated, shape, transpose
from symvet.document.moments import Moment
from symvet.document.randomness import spellings
from symvet.document.terms import Apply, Bracket, Div, Element, Mul, Neg, Number, Term, Use, Var, term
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
    for matrix in inverted:
        if (place := _null_vector(matrix, around, prover)) is not None:
            return f"it needs {matrix} to be invertible, which line {place.line} denies"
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
    step, names = around.step, names_in(tacit)
    start, denial = Sketch.free(step.context), replace(step, claim=Logic("not", (tacit,)))
    lines = [(line, line.stated.place) for line in around.lines_about(names) if _is_at_hand(line, around)]
    for line, place in (*lines, *_certainties(tacit, around)):
        if line.names <= names:
            sketch = start.adding(line.formula, tacit)
            is_quick = has_matrices(line.formula) or is_rational(line.formula, tacit)
            may_hold = sketch.may_hold(tacit) if sketch else not is_quick
            if not may_hold and holds(prover.under(denial, [line])[0]):
                return place
    return None


def _is_at_hand(line: Premise, around: Surroundings) -> bool:
    other, stated = line.stated, around.stated
    return other.sentence == stated.sentence or (other.section == stated.section and not other.is_case)


def _certainties(tacit: Formula, around: Surroundings) -> Iterator[tuple[Premise, Place]]:
    """What a probability of 0 or 1, or words such as "never negative", say of its names."""
    premises = around.record.premises
    for name in (node for node in walk(tacit) if isinstance(node, Var) and node.kind == "real"):
        if around.stated.prose and (said := around.stated.prose.sign(spellings(name))):
            yield Premise(around.stated, Relation(name, said[0], ZERO)), said[1]
        for line in (
            own for word in dict.fromkeys((name.name, name.name.rstrip("_"))) for own in premises.naming(word)
        ):
            if (
                (sure := _almost_surely(line.formula, name)) is not None
                and _is_at_hand(line, around)
                and around.has(line)
            ):
                yield Premise(line.stated, sure), line.stated.place


def _almost_surely(line: Formula, name: Var) -> Formula | None:
    if not (isinstance(line, Relation) and line.operator == "=" and line.right in (ZERO, ONE)):
        return None
    match line.left:
        case Probability(Outcome(word) | Complement(Outcome(word)) as event, None) if word == name.name.rstrip("_"):
            relations = [Relation(name, "=", ONE if isinstance(event, Outcome) else ZERO)]
        case piece if fields := labelled(piece, "relation"):
            signs, sides = cast(list[Operator], fields[1].split()), [*map(term, piece.children[:-1])]
            is_given = len(sides) > len(signs) + 1
            relations = [] if is_given else [Relation(sides[at], sign, sides[at + 1]) for at, sign in enumerate(signs)]
        case _:
            return None
    if not relations:
        return None
    return conjunction(relations) if line.right == ONE else Logic("not", (conjunction(relations),))


def _null_vector(matrix: Term, around: Surroundings, prover: Prover) -> Place | None:
    """That of a line by which `matrix`, or its transpose, takes to 0 a vector that is not 0."""
    prose, premises, letters = around.stated.prose, around.record.premises, set(filter(is_letter, walk(matrix)))
    lines = dict.fromkeys(line for name in sorted(names_in(matrix)) for line in premises.naming(name))
    for line in (line for line in lines if is_equation(line.formula) and _is_at_hand(line, around)):
        others = [cast(Term, node) for node in walk(line.formula) if is_letter(node) and node not in letters]
        if len(others) != 1 or shape(vector := others[0])[1] != ONE or not around.has(line):
            continue
        alone = (own for own in premises.naming(str(vector)) if own.names <= names_in(vector) and around.has(own))
        if any(_is_nonzero(own.formula) for own in alone) or (prose and prose.is_nonzero(spellings(vector))):
            images = (Apply("matmul", (own, vector)) for own in (Bracket(matrix), transpose(Bracket(matrix))))
            if any(prover.follows(replace(around.step, claim=Relation(own, "=", ZERO)), [line]) for own in images):
                return line.stated.place
    return None


def _is_nonzero(line: Formula) -> bool:
    """Of the one vector that it has, as with `v != 0` or `|v| = 1`."""
    return isinstance(line, Relation) and (line.operator, line.right) in (("!=", ZERO), (">", ZERO), ("=", ONE))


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

"""Slips that only densities allow: a condition turned round, a sum over the wrong variable, a density that was lost.

Each counts only if the mended line follows, and a joint table shows the line to be false.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symvet.argument.context import Surroundings
from symvet.argument.edits import Edit, Kind
from symvet.argument.evidence import Evidence
from symvet.argument.inference import Outcome, Prover
from symvet.argument.names import subject
from symvet.argument.recall import Sketch
from symvet.document.binding import depends
from symvet.document.densities import Density, density, letter, name_of, summed_out
from symvet.document.formulas import Relation
from symvet.document.measures import measured, point
from symvet.document.paths import Path, parts, replaced
from symvet.document.terms import Mul, Term, Var
from symvet.document.tree import Node, walk
from symvet.repair.slips import Cost, Slip
from symvet.results.verdict import Verdict

_FEWEST_DENSITIES = 3  # in a line where one is turned round. With fewer it may be a symmetry


def mislaid(around: Surroundings, outcome: Outcome, prover: Prover) -> Evidence | None:
    claim, stated = around.claim, around.stated
    if not isinstance(claim, Relation) or claim.operator != "=" or not around.is_drawn or stated.is_case:
        return None
    for kind, why, path, new in _changes(claim, around):
        mended = replaced(claim, ((path, new),))
        if not outcome.sketch.holds(mended):
            continue
        found = prover.follows(replace(around.step, claim=mended), outcome.premises)
        if found is not None and prover.under(around.step, found.premises)[0].verdict == Verdict.REFUTED:
            return Evidence(why, found.premises, Edit(kind, path[0], Slip(Cost.NAME, ((path, new),)), mended))
    return None


def _changes(claim: Relation, around: Surroundings) -> Iterator[tuple[Kind, str, Path, Term]]:
    written = [own for _, node in parts(claim) if (own := density(node))]
    for path, node in sorted(parts(claim), key=lambda entry: entry[0][:1] != (1,)):
        if (own := density(node)) and len(own.of) == 1 == len(own.given):
            if len(written) >= _FEWEST_DENSITIES and _has_no_symmetry(claim, around):
                turned = replace(own, of=own.given, given=own.of).written
                yield "order", "it follows if one condition is turned round", path, turned
        elif operator := measured(node):
            if not depends(operator.body, operator.index):
                for variable in _variables(operator.body):
                    other = summed_out(variable, operator.body, operator.is_integral)
                    yield "index", "it follows if one sum runs over the variable that its terms have", path, other
            for lost in _on_both_sides(claim, around) if path[0] == 1 else ():
                bound = (
                    s._replace(value=point(operator.index)) if _is_of(s.name, operator.index) else s for s in lost.slots
                )
                slots = tuple(bound)
                factor = replace(lost, of=slots[: len(lost.of)], given=slots[len(lost.of) :]).written
                whole = replace(operator, body=Mul((factor, operator.body))).written
                yield "bracket", "it has lost a density that the lines on both sides of it have", path, whole


def _has_no_symmetry(claim: Relation, around: Surroundings) -> bool:
    """Equal marginals would explain a turned condition. So the words must all be read, or the next link undo it."""
    stated = around.stated
    return not stated.has_reason and (stated.is_read() or _is_undone(claim, around))


def _is_undone(claim: Relation, around: Surroundings) -> bool:
    after = around.next_link()
    return after is not None and bool(Sketch.free(around.step.context).holds(Relation(claim.left, "=", after.right)))


def _is_of(name: str, index: Var) -> bool:
    return letter(name) == name_of(index)


def _variables(body: Node) -> list[Var]:
    values = (slot.value for own in filter(None, map(density, walk(body))) for slot in own.of)
    return [own for own in dict.fromkeys(values) if isinstance(own, Var) and own.kind == "real"]


def _on_both_sides(claim: Relation, around: Surroundings) -> list[Density]:
    """Those of the next line of the chain, if that equals the line before. A prior may be flat, and so is none."""
    stated, after = around.stated, around.next_link()
    if after is None or not _is_undone(claim, around):
        return []
    given = {
        subject(own.formula) for name in stated.names for own in around.record.naming[name] if own.formula is not None
    }
    return [own for node in walk(after.right) if (own := density(node)) and own.slots[1:] and node not in given]

"""The verdict on a step with matrices. Its theory makes it one about numbers, and `drawing` looks for a point."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from symvet.check.drawing import GLANCE, LOOK, SEARCH, Drawn, drawn
from symvet.check.parts import split
from symvet.check.plans import Check
from symvet.check.tacit import converging
from symvet.document import measures
from symvet.document.binding import fresh, substitute, unfolded
from symvet.document.errors import InputError
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction, conjuncts, formula
from symvet.document.matrices import ONE, arranged, has_matrices, is_letter, is_matrix, shape
from symvet.document.shapes import Misfit, fitted
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Apply, Bind, Element, Mul, Opaque, Pow, Term, Var, term
from symvet.document.tree import N, Node, walk
from symvet.evaluate import Truth
from symvet.lower.lowered import OutOfScope
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.run.jobs import CHEAP, EVERYTHING, Stage
from symvet.theories.matrices import lemmas
from symvet.theories.matrices.certificate import discharge
from symvet.theories.matrices.reduction import Premise, Reduced, reduced

_SHOWN = (Verdict.PROVED, Verdict.CONDITIONAL)
_NOTHING = conjunction(())


def checked(step: Step, check: Check) -> Result:
    """`check` is given steps that have no matrices."""
    result = converging(_decided(step, check, check.deadline, check.for_witness), formula(step.claim))
    return replace(result, was_cut_short=result.was_cut_short or time.monotonic() >= check.deadline)


def _decided(step: Step, check: Check, deadline: float, for_witness: tuple[Stage, ...]) -> Result:
    try:
        own = _fitted(step)
    except Misfit as misfit:
        return Result(step, Verdict.UNREAD, reason=misfit.message)
    found, work = drawn(own, deadline, GLANCE), SEARCH if for_witness == EVERYTHING else LOOK
    if not found.against:
        shown = _proved(own, check, deadline, () if found.witness else for_witness)
        shown = _together(step, [shown, _sizing(step)]) if shown.verdict in _SHOWN else shown
        if shown.verdict in _SHOWN and (found.witness or not for_witness):
            return replace(shown, step=step, witness=found.witness if shown.verdict == Verdict.PROVED else None)
        if shown.verdict in _SHOWN:
            return _if_met(
                step, shown, drawn(_granting(own, shown.needs), deadline, work, in_any_reading=True), for_witness
            )
        found = drawn(own, deadline, work)
        if not found.against:
            return replace(shown, step=step)
    return _against(step, own, found)


def _fitted(step: Step) -> Step:
    written = [arranged(unfolded(part)) for part in step.formulas]
    claim, *assumed = fitted(written, written[1:])
    pairs = zip(step.context.assumptions, assumed, strict=True)
    context = replace(step.context, assumptions=tuple(replace(own, formula=part) for own, part in pairs))
    return replace(step, claim=claim, context=context)


def _sizing(step: Step) -> Result:
    """Names the assumptions that made two sizes one."""
    nodes = walk(*step.formulas)
    sizes = set(walk(*(size for node in nodes if isinstance(node, Apply) for size in shape(node))))
    equations = (
        found.name
        for found in step.context.assumptions
        for part in conjuncts(found.formula)
        if isinstance(part, Relation) and part.operator == "=" and not has_matrices(part)
        if any(isinstance(side, Var) and side in sizes for side in part.children)
    )
    return Result(step, Verdict.PROVED, uses=tuple(equations))


def _granting(step: Step, needs: Sequence[Formula]) -> Step:
    """With the needs that drawn matrices seldom meet."""
    rare = (Assumption("", need) for need in needs if any(getattr(n, "function", "") == "definite" for n in walk(need)))
    return replace(step, context=replace(step.context, assumptions=(*step.context.assumptions, *rare)))


def _if_met(step: Step, shown: Result, found: Drawn, for_witness: tuple[Stage, ...]) -> Result:
    """What rests on assumptions or inverses needs a point where those are as it says."""
    assumed = {own.name for own in step.context.assumptions if has_matrices(own.formula)}
    if found.against:
        reason = "a proof was found, and yet it fails at a point: this is a fault in symvet"
    elif found.witness:
        return replace(shown, step=step, witness=found.witness if shown.verdict == Verdict.PROVED else None)
    elif found.truths == {Truth.UNDEFINED}:
        reason = "it is undefined at every point that was tried"
    elif for_witness == EVERYTHING and not found.truths and assumed.intersection(shown.uses):
        reason = "the claim follows, but no matrices were found that meet the assumptions"
    else:
        return replace(shown, step=step)
    return Result(step, Verdict.UNDECIDED, reason=reason)


def _against(step: Step, own: Step, found: Drawn) -> Result:
    assert found.against is not None
    claim, point = formula(own.claim), found.against.point
    sides = found.against.evaluation.sides(claim)
    sides = replace(sides, relation=step.claim) if sides and isinstance(step.claim, Relation) else sides
    pieces = [n for n in walk(claim, *(a.formula for a in own.context.assumptions)) if isinstance(n, Opaque)]
    if not pieces:
        return Result(step, Verdict.REFUTED, "kernel", counterexample=point, sides=sides)
    if any(piece.serial for piece in pieces):
        reason = "it does not follow by algebra, and has a term that stands for something new at each place"
        return Result(step, Verdict.UNDECIDED, reason=reason, is_gap=True)
    reason = f"it does not follow unless more is known of {next(measures.unread(claim, *pieces))}"
    return Result(step, Verdict.UNDECIDED, counterexample=point, sides=sides, reason=reason, is_gap=True)


def _implications(claim: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Hypotheses and conclusions that together say `claim`. One that equates matrices is then used as a relation."""
    rest = []
    for part in conjuncts(claim):
        equates = any(isinstance(node, Relation) and any(map(is_matrix, node.children)) for node in walk(part))
        if equates and isinstance(part, Logic) and part.connective in ("implies", "iff"):
            yield part.parts[0], part.parts[1]
            yield from [(part.parts[1], part.parts[0])] * (part.connective == "iff")
        else:
            rest.append(part)
    yield from [(_NOTHING, conjunction(rest))] * bool(rest)


def _proved(step: Step, check: Check, deadline: float, for_witness: tuple[Stage, ...]) -> Result:
    """Shown, or else undecided."""
    results: list[Result] = []
    for supposed, claim in _implications(formula(step.claim)):
        before: Reduced | None = None
        result = Result(step, Verdict.UNDECIDED)
        for is_thorough in (False, True):
            try:
                problem = reduced(claim, step.context.assumptions, supposed, deadline, is_thorough)
                if before is None or _is_new(problem, before, result):
                    before, result = problem, _by_numbers(step, problem, check, deadline, for_witness)
            except (OutOfScope, RecursionError) as limit:
                return Result(
                    step, Verdict.UNDECIDED, reason=f"{limit}: neither a proof nor a counterexample was found"
                )
            if result.verdict in _SHOWN:
                break
        else:
            reason = "neither a proof nor a counterexample was found among small matrices"
            return Result(step, Verdict.UNDECIDED, reason=reason, was_cut_short=result.was_cut_short)
        results.append(result)
    return _together(step, results)


def _is_new(problem: Reduced, before: Reduced, result: Result) -> bool:
    """More facts help only if there was a point against the claim."""
    has_point = result.is_gap or result.verdict == Verdict.REFUTED
    return problem.claim != before.claim or (has_point and problem.premises != before.premises)


def _together(step: Step, results: Sequence[Result]) -> Result:
    needs = tuple(dict.fromkeys(need for result in results for need in result.needs))
    uses = {name for result in results for name in result.uses}
    return Result(
        step,
        Verdict.CONDITIONAL if needs else Verdict.PROVED,
        "z3" if any(result.checked_by == "z3" for result in results) else "kernel",
        needs=needs,
        uses=tuple(name for name in (*(own.name for own in step.context.assumptions), "regular") if name in uses),
        rules=tuple(dict.fromkeys(rule for result in results for rule in result.rules)),
        discharges=tuple(own for result in results for own in result.discharges),
        rounded=any(result.rounded for result in results),
    )


def _by_numbers(step: Step, problem: Reduced, check: Check, deadline: float, for_witness: tuple[Stage, ...]) -> Result:
    sizes = (size for node in walk(formula(step.claim)) if is_letter(node) for size in node.children[1:])
    are_sizes = [
        Premise(Relation(n, ">=", ONE), ()) for n in dict.fromkeys(sizes) if isinstance(n, Var) and n.least < 1
    ]

    reals: dict[Var, Term] = {}

    def shown(claim: Formula, premises: Sequence[Premise], attempt: Callable[[Step], Result]) -> Result:
        named: dict[str, Premise] = {}
        for premise in dict.fromkeys((*premises, *are_sizes)):
            name = premise.rule or next(iter(premise.uses), "size")
            named[name if name not in named else f"{name}, {len(named)}"] = premise
        formulas = [_unshadowed(part) for part in (claim, *(own.formula for own in named.values()))]
        loose = {size: Var(size.name, latex=size.latex) for size in _multiplied_in_exponents(formulas)}
        for size, real in loose.items():
            reals[real] = size
            named[f"size, {size}"] = Premise(Relation(size, ">=", term(size.least)), ())
            formulas.append(named[f"size, {size}"].formula)
        claim, *parts = (substitute(part, loose) for part in formulas)
        assumed = tuple(map(Assumption, named, parts))
        try:
            result = attempt(
                replace(step, claim=claim, context=split(claim, replace(step.context, assumptions=assumed))[0])
            )
        except InputError as error:
            raise OutOfScope(error.message) from None
        cited = [named[name] for name in result.uses if name in named]
        uses = (*(name for premise in cited for name in premise.uses), *{"regular"}.intersection(result.uses))
        return replace(result, uses=uses, rules=(*(premise.rule for premise in cited if premise.rule), *result.rules))

    def left() -> float:
        return max(deadline - time.monotonic(), 0.01)

    main = shown(problem.claim, problem.premises, lambda own: check(own, timeout=left(), for_witness=for_witness))
    if main.verdict not in _SHOWN:
        return main
    results, needs = [main], list(problem.needs)
    for proviso in (*problem.members, *problem.provisos):
        side = shown(proviso, problem.sure, lambda own: check(own, timeout=left(), stages=CHEAP, for_witness=()))
        if side.verdict != Verdict.PROVED and proviso in problem.members:
            raise OutOfScope(f"nothing shows that {proviso}")
        results += [side] * (side.verdict == Verdict.PROVED)
        needs += [proviso] * (side.verdict != Verdict.PROVED)
    algebra, whole = problem.algebra, _together(step, results)
    cofactors = discharge(algebra)
    return replace(
        whole,
        verdict=Verdict.CONDITIONAL if needs else whole.verdict,
        needs=tuple(algebra.restored(substitute(need, reals)) for need in (*needs, *whole.needs)),
        uses=(*problem.uses, *whole.uses),
        rules=(*algebra.ledger.rules, *[lemmas.COFACTORS] * bool(cofactors), *whole.rules),
        discharges=(*filter(None, [cofactors]), *whole.discharges),
    )


def _multiplied_in_exponents(formulas: Sequence[Formula]) -> list[Var]:
    """Sizes such as those of x^(n p). No rule has that as a whole power, so they are taken to be any reals."""
    nodes = list(walk(*formulas))
    exponents = walk(*(node.exponent for node in nodes if isinstance(node, Pow)))
    sizes = (
        [n for n in walk(own) if isinstance(n, Var) and n.kind == "size"] for own in exponents if isinstance(own, Mul)
    )
    ranges = (
        node.scope[1] if isinstance(node, Bind | ForAll) else node.children * isinstance(node, Element)
        for node in nodes
    )
    counting = set(walk(*(part for own in ranges for part in own)))
    return list(dict.fromkeys(size for own in sizes if own[1:] for size in own if size not in counting))


def _unshadowed(node: N, bound: tuple[Var, ...] = ()) -> N:
    """With no index bound within the scope of another of its name."""
    if not isinstance(node, Bind | ForAll):
        return node.rebuilt(*(_unshadowed(child, bound) for child in node.children)) if node.children else node
    names, ends = node.scope
    inside: Sequence[Node] = node.children[len(names) + 2 :]
    new = {cast(Var, name): fresh(cast(Var, name), node, *bound) if name in bound else name for name in names}
    within = (*bound, *cast("list[Var]", list(new.values())))
    inside = [_unshadowed(substitute(part, {a: b for a, b in new.items() if a != b}), within) for part in inside]
    return node.rebuilt(*new.values(), *(_unshadowed(end, bound) for end in ends), *inside)

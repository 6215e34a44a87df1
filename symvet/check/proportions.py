"""A proportion as an equation. This is trusted.

A is proportional to B in x if A/B is the same at x and at any other x'. The bounds on x hold of x' too.
An equation that gives a name in terms of x says how that name varies, so it is put in. With any other equation in x,
it is not known which names stay fixed. A proportion that is assumed says that A is B times a constant.
"""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from symvet.check.plans import Check
from symvet.document.binding import Name, free, fresh, substitute, unfolded
from symvet.document.formulas import Formula, Relation, conjunction, conjuncts, formula
from symvet.document.matrices import is_letter
from symvet.document.steps import Step
from symvet.document.structure import Assumption
from symvet.document.terms import Bind, Div, Mul, Opaque, Term, Var, bare, term
from symvet.document.tree import N, Node, walk
from symvet.results.result import Result
from symvet.results.verdict import Verdict


class Unclear(Exception):
    """It is not known what varies."""


def is_proportion(node: Node) -> bool:
    return isinstance(node, Relation) and node.operator == "propto"


def has_proportion(step: Step) -> bool:
    return any(is_proportion(part) for root in step.formulas for part in conjuncts(root))


def with_constant(given: Formula) -> Formula:
    """What a proportion says as a premise. Its constant may depend on all the other names."""
    if not isinstance(given, Relation) or not is_proportion(given):
        return given
    names = [node for node in walk(given) if isinstance(node, Var) and (node.name, node.kind) in free(given)]
    others = tuple(name for name in names if name.name not in given.varying.split(",") and name != bare(given.left))
    letters = {node.children[0]: term(node) for node in walk(given) if is_letter(node)}
    constant = Opaque(rf"\text{{the constant in {given}}}".replace("#", ""), tuple(letters.get(n, n) for n in others))
    return Relation(Mul((constant, given.right)), "=", given.left)


def checked(step: Step, check: Check) -> Result:
    """`check` is given a step that has no proportion among its conjuncts."""
    parts = [replace(a, formula=with_constant(p)) for a in step.context.assumptions for p in conjuncts(a.formula)]
    claims, mirrored, put_in, others = [], list[Assumption](), set[str](), dict[Var, Term]()
    for claim in conjuncts(formula(step.claim)):
        if isinstance(claim, Relation) and is_proportion(claim):
            try:
                claim, bounds, names, left = _filled_in(unfolded(claim), parts)
            except Unclear as doubt:
                return Result(step, Verdict.UNDECIDED, reason=str(doubt))
            around = formula(step.claim), *(part.formula for part in parts), *others
            moved: dict[Var, Term] = {name: fresh(name, *around) for name in _variables(claim)}
            others |= {other: name for name, other in moved.items() if isinstance(other, Var)}
            mirrored += (replace(bound, formula=substitute(bound.formula, moved)) for bound in bounds)
            put_in |= names
            parts = left if len(list(conjuncts(formula(step.claim)))) == 1 else parts
            ratio = Div(claim.left, claim.right)
            claim = Relation(ratio, "=", substitute(ratio, moved))
        claims.append(claim)
    grouped = [
        replace(a, formula=conjunction(part.formula for part in (*parts, *mirrored) if part.name == a.name))
        for a in step.context.assumptions
        if any(part.name == a.name for part in parts)
    ]
    result = check(replace(step, claim=conjunction(claims), context=replace(step.context, assumptions=tuple(grouped))))
    uses = {*result.uses, *(put_in if result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) else ())}
    return replace(
        result,
        step=step,
        uses=tuple(name for name in (*(a.name for a in step.context.assumptions), "regular") if name in uses),
        needs=tuple(dict.fromkeys(substitute(need, others) for need in result.needs)),
    )


def _variables(claim: Relation) -> list[Var]:
    names = {
        n.name: n for n in walk(claim) if isinstance(n, Var) and n.kind != "index" and (n.name, n.kind) in free(claim)
    }
    for name in claim.varying.split(","):
        if name not in names:
            raise Unclear(f"its variable {name} stands in neither side, so it is not known what varies")
    return [names[name] for name in claim.varying.split(",")]


def _filled_in(
    claim: Relation, parts: list[Assumption]
) -> tuple[Relation, list[Assumption], set[str], list[Assumption]]:
    """The claim with the names that vary put in, the bounds on its variables, what was put in, and what is left."""
    moving: set[Name] = {(name.name, name.kind) for name in _variables(claim)}
    rest, used = [replace(part, formula=unfolded(part.formula)) for part in parts], set[str]()
    of_pieces = {at for at, part in enumerate(rest) if is_of_a_piece(part.formula)}
    waiting = dict(enumerate(rest))
    while found := next(((at, d) for at, p in waiting.items() if (d := _definer(p.formula, moving))), None):
        at, (name, value) = found
        source, before = waiting.pop(at), [claim, *(part.formula for part in waiting.values())]
        claim = _put(claim, name, value)
        waiting = {at: replace(part, formula=_put(part.formula, name, value)) for at, part in waiting.items()}
        used |= {source.name} if before != [claim, *(part.formula for part in waiting.values())] else set()
    bounds = []
    for at, part in waiting.items():
        names = free(part.formula)
        if names.isdisjoint(moving):
            continue
        if not any(
            isinstance(node, Relation) and node.operator in ("=", "~=", "propto") for node in walk(part.formula)
        ):
            bounds.append(part)
        elif at not in of_pieces and names - moving:
            raise Unclear(f"by {part.name}, other names may vary with {claim.varying}")
    _variables(claim)
    return claim, bounds, used, list(waiting.values())


def is_of_a_piece(part: Formula) -> bool:
    """Whether an equation ties unknown functions together, as Bayes' rule does, and gives no name its value."""
    if not isinstance(part, Relation):
        return False
    sides = bare(part.left), bare(part.right)
    have = [any(isinstance(node, Opaque) for node in walk(side)) for side in sides]
    return not any(isinstance(side, Var) for side in sides) and (all(have) or any(isinstance(s, Opaque) for s in sides))


def _definer(part: Formula, moving: set[Name]) -> tuple[Term, Term] | None:
    """A name that varies by this equation, and its value."""
    if not isinstance(part, Relation) or part.operator != "=" or free(part).isdisjoint(moving):
        return None
    sides = bare(part.left), bare(part.right)
    pairs = [(name, value) for name, value in (sides, sides[::-1]) if name not in walk(value)]
    names = ((n, v) for n, v in pairs if isinstance(n, Var) and n.kind == "real" and free(n).isdisjoint(moving))
    pieces = ((n, v) for n, v in pairs if isinstance(n, Opaque) and not n.serial and not free(n).isdisjoint(moving))
    return next(names, None) or next(pieces, None)


def _put(root: N, name: Term, value: Term) -> N:
    if isinstance(name, Var):
        return substitute(root, {name: value})

    def visit(node: Node) -> Node:
        if node == name:
            return value
        return node if isinstance(node, Bind) or not node.children else node.rebuilt(*map(visit, node.children))

    return cast(N, visit(root))

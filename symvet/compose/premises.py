"""What a proof may start from: the assumptions, and the earlier results as far as they apply."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from symvet.compose.desk import Desk, Known
from symvet.compose.prose import INLINE, Ground, Passage
from symvet.compose.wording import oriented, parts
from symvet.document.binding import substitute
from symvet.document.events import Probability
from symvet.document.formulas import ForAll, Formula, Relation, conjuncts
from symvet.document.structure import Assumption
from symvet.document.terms import Add, Apply, Div, Element, Mul, Neg, Pow, Term, Use, Var, bare
from symvet.document.tree import Node, walk
from symvet.run.jobs import CHEAP
from symvet.tidy.comparisons import MIRRORED, is_number
from symvet.tidy.shortest import length


@dataclass(frozen=True)
class Fact:
    """`relation` holds on these `grounds`, once `passage` is read. One that `is_lemma` is not seen at a glance."""

    relation: Relation
    grounds: tuple[Ground, ...] = ()
    passage: Passage = ()
    is_lemma: bool = False

    @property
    def term(self) -> Term:
        return oriented(self.relation)

    @property
    def is_strict(self) -> bool:
        return self.relation.operator in ("<", ">")


def turned(relation: Relation) -> Relation:
    """x > 0 for 0 < x."""
    left, operator, right = relation.left, relation.operator, relation.right
    return Relation(right, MIRRORED[operator], left) if is_number(left) and not is_number(right) else relation


def is_whole(name: object) -> bool:
    return isinstance(name, Var) and name.kind != "real"


def instances(desk: Desk, formula: Formula) -> Iterator[Relation]:
    """The relations in `formula`, with one that holds for a range at each index of the desk and of the claim."""
    for part in conjuncts(formula):
        if isinstance(part, Relation) and part.operator != "~=":
            yield part
        elif isinstance(part, ForAll):
            written = (at for node in walk(*desk.words) if isinstance(node, Element) for at in node.indices)
            fixed = (at for at in written if all(getattr(n, "kind", "") != "index" for n in at.free_symbols))
            for index in dict.fromkeys((*(found.index for found in desk.ranges), *fixed)):
                own = instances(desk, substitute(part.body, {part.index: index}))
                yield from (relation for relation in own if desk.holds(relation))


def _cited(desk: Desk, assumption: Assumption, relation: Relation) -> Ground:
    is_named = assumption.number or (
        length(relation) > INLINE and assumption.name.replace(" ", "").replace("-", "").isalpha()
    )
    if assumption in desk.lines and not assumption.number:
        return "an earlier line"
    return assumption if is_named else desk.claim(turned(relation))


def assumed(desk: Desk) -> list[Fact]:
    def work() -> Iterator[Fact]:
        theorems = {known.claim for known in desk.earlier}
        for assumption in desk.context.assumptions:
            if assumption in desk.lines and assumption.formula in theorems:
                continue
            for relation in instances(desk, assumption.formula):
                is_setting = (
                    relation.operator == "=" and desk.context.network and isinstance(relation.left, Probability)
                )
                if is_setting and not any(isinstance(node, Probability) for node in walk(relation.right)):
                    yield Fact(relation, ("assumption",))
                elif desk.holds(relation):
                    yield Fact(relation, (_cited(desk, assumption, relation),))

    return desk.noted("assumed", lambda: list(work()))


def _applies(desk: Desk, known: Known, values: Mapping[Var, Term]) -> list[Ground] | None:
    """The hypotheses of an earlier result that have to be checked, if they all hold."""
    if known.context.network not in (None, desk.context.network) or known.context.is_regular > desk.context.is_regular:
        return None
    own = {part for assumption in desk.context.assumptions for part in conjuncts(assumption.formula)}
    needed = (substitute(part, values) for found in known.context.assumptions for part in conjuncts(found.formula))
    wanting = [part for part in needed if part not in own]
    return [desk.claim(part) for part in wanting] if all(map(desk.holds, wanting)) else None


def _matches(pattern: Node, written: Node, values: dict[Var, Term]) -> bool:
    """Whether `written` is `pattern` with terms for its real unknowns, which go into `values`."""
    pattern, written = (bare(node) if isinstance(node, Term) else node for node in (pattern, written))
    if isinstance(pattern, Var) and pattern.kind == "real" and isinstance(written, Term):
        return values.setdefault(pattern, written) == written
    if not isinstance(pattern, Add | Neg | Mul | Div | Pow | Apply):
        return pattern == written
    is_alike = type(written) is type(pattern) and len(written.children) == len(pattern.children)
    is_alike = is_alike and getattr(pattern, "function", "") == getattr(written, "function", "")
    return is_alike and all(_matches(p, w, values) for p, w in zip(pattern.children, written.children, strict=True))


def _substitutions(desk: Desk, claim: Formula) -> Iterator[dict[Var, Term]]:
    """None, and those that make a side of a result of plain algebra into a term of the desk."""
    yield {}
    if isinstance(claim, Relation) and not any(isinstance(node, Probability | Use) for node in walk(claim)):
        unknowns = {node for node in claim.free_symbols if not is_whole(node)}
        for side, written in itertools.product((claim.left, claim.right), parts(*desk.words)):
            values: dict[Var, Term] = {}
            if side.children and _matches(side, written, values) and set(values) == unknowns:
                yield {name: value for name, value in values.items() if name != value}


def earlier(desk: Desk) -> list[Fact]:
    """What the earlier results say here, the latest first."""

    def work() -> Iterator[Fact]:
        for known in reversed(desk.earlier):
            for values in _substitutions(desk, known.claim):
                if (checked := _applies(desk, known, values)) is not None:
                    relations = instances(desk, substitute(known.claim, values))
                    yield from (Fact(found, (known.source, *checked), is_lemma=bool(values)) for found in relations)

    return desk.noted("earlier", lambda: list(dict.fromkeys(work())), [])


def grounds_of(desk: Desk, relation: Relation) -> list[Ground]:
    """The assumptions that the checker's proof of `relation` uses."""
    result = desk.proof(relation, CHEAP)
    uses = () if result is None else result.uses
    own = {part for a in desk.context.assumptions if a.name in uses for part in instances(desk, a.formula)}
    cited = [ground for fact in assumed(desk) if fact.relation in own for ground in fact.grounds]
    return list(dict.fromkeys([*["regularity"] * ("regular" in uses), *cited]))

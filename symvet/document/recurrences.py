"""What holds for every index from some one on: `x[t + 1] = 2 x[t] for t = 0..oo`.

A step has only finitely many members in it, so such an assumption is used up to the last of them. That is a consequence
of it, and so proves nothing false. A point that meets it so far goes on for ever only if it `extends`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from symvet.document.binding import depends, fresh, substitute, unfolded
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjuncts
from symvet.document.spans import Bindings, Span, span
from symvet.document.structure import Context
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Cases,
    Div,
    Element,
    Number,
    Pow,
    Term,
    Var,
    bare,
    infinite,
    term,
    total,
)
from symvet.document.tree import Node, walk


def linear(whole: Node) -> dict[Var | None, int] | None:
    """The coefficient of each size in a whole number, with the constant under `None`."""
    found = span(whole, ()) if isinstance(whole, Term) else None
    return None if found is None else dict(found.high)


@lru_cache(maxsize=16_384)
def is_endless(formula: Formula) -> bool:
    if isinstance(formula, ForAll):
        return infinite(formula.last) > 0 or is_endless(formula.body)
    return isinstance(formula, Logic) and formula.connective == "and" and any(map(is_endless, formula.parts))


def shifts(formula: ForAll) -> list[int]:
    """Each c for which a member stands at the index plus c."""
    return [count for _, count in _members(formula) if count is not None]


def _members(formula: ForAll) -> Iterator[tuple[Element, int | None]]:
    size = Var("#", "size")
    for node in walk(unfolded(formula.body)):
        if isinstance(node, Element) and depends(node, formula.index):
            forms = [linear(substitute(at, {formula.index: size})) for at in node.indices if depends(at, formula.index)]
            form = forms[0] if len(forms) == 1 and forms[0] is not None else {}
            yield node, form.get(None, 0) if form.keys() - {None} == {size} and form[size] == 1 else None


def at_any_size(claim: Formula, *others: Formula) -> Formula:
    """A claim for all indices, as one that has a new size for each."""
    if not is_endless(claim):
        return claim
    if isinstance(claim, Logic):
        return Logic("and", tuple(at_any_size(part, claim, *others) for part in claim.parts))
    assert isinstance(claim, ForAll)
    size = fresh(Var(claim.index.name, "size", 0, claim.index.latex), claim, *others)
    if not infinite(claim.last):
        return ForAll(claim.index, claim.first, claim.last, at_any_size(claim.body, claim, *others))
    if isinstance(claim.first, Number):
        value: Term = Var(size.name, "size", int(claim.first.value), size.latex)
    else:
        value = Add((claim.first, size))
    return at_any_size(substitute(claim.body, {claim.index: value}), *others)


def horizon(formulas: Iterable[Node]) -> Term:
    """A bound on the indices of the members in `formulas`, where that can be told."""
    most: Counter[Var | None] = Counter({None: 1})

    def visit(node: Node, bound: Bindings) -> None:
        nonlocal most
        if isinstance(node, Bind | ForAll):
            first, last = span(node.first, bound), span(node.last, bound)
            bound = (*((name, first and last and Span(first.low, last.high)) for name in node.scope[0]), *bound)
        if isinstance(node, Element):
            for reached in filter(None, (span(at, bound) for at in node.indices)):
                most |= Counter(dict(reached.high))
        for child in node.children:
            visit(child, bound)

    for formula in formulas:
        visit(unfolded(formula), ())
    sizes = sorted(((name, count) for name, count in most.items() if name), key=str)
    return total((*(name if count == 1 else term(count) * name for name, count in sizes), term(most[None])))


def up_to(formula: Formula, last: Term) -> Formula:
    if not is_endless(formula):
        return formula
    if isinstance(formula, Logic):
        return Logic("and", tuple(up_to(part, last) for part in formula.parts))
    assert isinstance(formula, ForAll)
    index = fresh(formula.index, last)
    body = up_to(substitute(formula.body, {formula.index: index}), last)
    return ForAll(index, formula.first, last if infinite(formula.last) else formula.last, body)


def within_reach(claim: Node, context: Context) -> Context:
    """`context`, with each endless assumption taken as far as the step has members."""
    if not any(is_endless(found.formula) for found in context.assumptions):
        return context
    last = horizon((claim, *(found.formula for found in context.assumptions)))
    return replace(context, assumptions=tuple(replace(a, formula=up_to(a.formula, last)) for a in context.assumptions))


def extends(assumed: Sequence[Formula], claim: Formula) -> bool:
    """Whether each point that meets the endless assumptions within reach is the start of one that meets them for ever.

    So it is if each gives the latest member of a family of its own, by a formula that is defined everywhere. And so it
    is if they all speak of one index at a time, and not of its value: the last members may then be repeated.
    """
    endless = [part for found in assumed for part in conjuncts(found) if is_endless(part)]
    rules = [
        ForAll(f.index, f.first, f.last, part) for f in endless if isinstance(f, ForAll) for part in conjuncts(f.body)
    ]
    if not endless:
        return True
    members = (node for node in walk(unfolded(claim), *map(unfolded, assumed)) if isinstance(node, Element))
    if not all(isinstance(rule.first, Number) and rule.first.value <= 1 for rule in rules):
        return False
    if not all(_is_linear(at) for member in members for at in member.indices):
        return False
    if all({count for _, count in _members(rule)} <= {0} and not _shows_index(rule.body, rule.index) for rule in rules):
        return True
    given = [_given(rule) for rule in rules]
    latest = dict(filter(None, given))
    return len(latest) == len(rules) and all(
        count is not None and (count < latest.get(member.family, count + 1) or member == _subject(rule))
        for rule in rules
        for member, count in _members(rule)
    )


def _is_linear(index: Term) -> bool:
    """Whether `horizon` covers an index."""
    names = [name for name in index.free_symbols if isinstance(name, Var)]
    sizes = {name: Var(name.name, "size") for name in names}
    is_plain = all(name.kind != "integer" for name in names) and sum(name.kind == "index" for name in names) <= 1
    return is_plain and linear(substitute(index, sizes)) is not None


def _shows_index(node: Node, index: Var) -> bool:
    return node == index or (not isinstance(node, Element) and any(_shows_index(own, index) for own in node.children))


def _subject(rule: ForAll) -> Term | None:
    return bare(rule.body.left) if isinstance(rule.body, Relation) and rule.body.operator == "=" else None


def _given(rule: ForAll) -> tuple[str, int] | None:
    """The family that an equation gives a member of, and how far that is ahead of the index."""
    subject, count = _subject(rule), dict(_members(rule))
    if not isinstance(subject, Element) or (ahead := count.get(subject)) is None or ahead < 0:
        return None
    for node in (nodes := list(walk(unfolded(rule.body).children[1]))):
        is_curved = isinstance(node, Apply | Cases | Bind) or (isinstance(node, Pow) and _is_partial(node, rule.index))
        if depends(node.denominator if isinstance(node, Div) else node, rule.index) and (
            is_curved or isinstance(node, Div)
        ):
            return None
    return None if subject in nodes else (subject.family, ahead)


def _is_partial(power: Pow, index: Var) -> bool:
    return depends(power.base, index) and not (isinstance(power.exponent, Number) and power.exponent.digits.isdecimal())

"""What a formula speaks of: the name that it gives a value, and the unknowns that nothing in it can cancel."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from symvet.argument.substitution import named
from symvet.document.binding import depends
from symvet.document.derivatives import is_derivative, origin
from symvet.document.events import Outcome, Probability, Run
from symvet.document.formulas import ForAll, Formula, Relation
from symvet.document.latex import latex
from symvet.document.moments import Moment
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Definition,
    Element,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Use,
    Var,
    bare,
    unsigned,
)
from symvet.document.tree import Node, swapped, walk
from symvet.theories.derivatives.rules import NoRule, expanded


def relation_in(claim: Node) -> Relation | None:
    """The relation that `claim` is, for all its indices."""
    while isinstance(claim, ForAll):
        claim = claim.body
    return claim if isinstance(claim, Relation) else None


def is_equation(claim: Node) -> bool:
    relation = relation_in(claim)
    return relation is not None and relation.operator == "="


def is_name(node: Node) -> bool:
    """Whether a paper may give `node` a value."""
    return isinstance(node, Element | Opaque | Probability | Use | Moment) or (
        isinstance(node, Var) and node.kind != "index"
    )


def subject(claim: Formula) -> Term | None:
    """The name that stands alone on the left of an equation, and not on its right."""
    relation = relation_in(claim)
    if relation is None or relation.operator not in ("=", "~=") or not is_name(name := named(relation.left)):
        return None
    return None if name in walk(relation.right) else name


def word_for(name: Node) -> str:
    """That by which `names_in` knows a name. A probability has none of its own."""
    match name:
        case Var(word) | Element(word) | Opaque(word) | Use(Definition(word)):
            return word
    return ""


@lru_cache(maxsize=65_536)
def shown_names(root: Node) -> frozenset[str]:
    """Those of `names_in` that algebra can get at: not the ones that an opaque piece merely depends on."""
    children = root.children
    if isinstance(root, Opaque):
        children = tuple(child for at, child in enumerate(children, 1) if f"#{at}" in root.latex)
        children += () if root.meaning is None else (root.meaning.big,)
    if is_derivative(root):
        with suppress(NoRule):
            children += (expanded(root),)
    own = root.name if isinstance(root, Outcome | Run) else word_for(root)
    is_bound = isinstance(root, Var) and root.kind == "index"
    names = [own, origin(root)[0]] if isinstance(root, Opaque) else [own] if own and not is_bound else []
    return frozenset(names).union(*map(shown_names, children))


def without_arguments(cited: Formula, claim: Formula) -> Formula | None:
    """`cited` with f for f(x), if all its functions are taken at x, and `claim` has each bare and no x."""
    calls = pieces(cited)
    if len({call.arguments for call in calls}) != 1 or not all(isinstance(own, Var) for own in calls[0].arguments):
        return None
    bare_names = {re.sub("[{}]", "", latex(node)): node for node in walk(claim) if isinstance(node, Var)}
    names: dict[Node, Node] = {
        call: bare_names.get(re.sub(r"[{}]|\([#\d, ]+\)$", "", call.latex), call) for call in calls
    }
    if any(call.serial or names[call] is call for call in calls):
        return None
    short = swapped(cited, names)
    return None if set(calls[0].arguments) & set(walk(short, claim)) else short


def differ_by_a_sign(one: str, other: str) -> bool:
    """Whether two opaque pieces are written the same, but for one minus sign."""
    start = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
    rests = sorted((one[start:], other[start:]), key=lambda rest: not rest.startswith("-"))
    return rests[0].startswith("-") and rests[0][1:] == rests[1].removeprefix("+")


def pieces(*roots: Node) -> list[Opaque]:
    return [node for node in walk(*roots) if isinstance(node, Opaque)]


def unread_pieces(root: Node) -> list[Opaque]:
    """Less those by which a sketch names a moment."""
    return [piece for piece in pieces(root) if not piece.latex.startswith(r"\operatorname{E}")]


def has_unknowns(root: Node) -> bool:
    names = filter(is_name, walk(root))
    return any(not isinstance(name, Var) or depends(root, name) for name in names)


def is_rational(*roots: Node) -> bool:
    """Whether they are built by the four operations and whole powers alone."""
    nodes = list(walk(*roots))
    exponents = (bare(unsigned(bare(node.exponent))) for node in nodes if isinstance(node, Pow))
    has_functions = any(isinstance(node, Apply | Bind | Opaque) for node in nodes)
    return not has_functions and all(isinstance(e, Number) and e.digits.isdecimal() for e in exponents)


def summands(side: Term) -> Iterator[Term]:
    """The terms of a sum, without their signs and brackets."""
    match bare(side):
        case Add(terms):
            yield from (summand for term in terms for summand in summands(term))
        case Neg(operand):
            yield from summands(operand)
        case other:
            yield other


@lru_cache(maxsize=65_536)
def occurrences(root: Node) -> Counter[Node]:
    """How often each real unknown and opaque piece stands in `root`, outside opaque pieces. The count stops at 2."""
    if isinstance(root, Opaque) or (isinstance(root, Var) and root.kind == "real"):
        return Counter([root])
    found: Counter[Node] = Counter()
    for child in root.children:
        found.update(occurrences(child))
    found.update([root] * isinstance(root, Moment))
    is_analytic = isinstance(root, Moment) or (isinstance(root, Bind) and not root.is_finite)
    if is_analytic or (isinstance(root, Definition) and root.parameters):  # what is in it may cancel
        found += Counter({node: count for node, count in found.items() if node != root})
    return Counter({node: min(count, 2) for node, count in found.items()})


def free_summands(claim: Formula) -> list[Term]:
    """The unknowns that are a whole term of one side and stand nowhere else. Some value of each meets any bound."""
    if not isinstance(claim, Relation) or claim.operator == "!=":
        return []
    counts, functions = occurrences(claim), Counter(piece.latex for piece in pieces(claim))
    terms = (term for side in (claim.left, claim.right) for term in summands(side))
    tied = {piece for piece in pieces(claim) if functions[piece.latex] > 1 or piece.meaning is not None}
    return [t for t in terms if counts[t] == 1 and t not in tied and not isinstance(t, Moment)]

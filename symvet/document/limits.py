"""How limits are written as terms: from which sides they are taken, and that of an unknown function or sequence."""

from __future__ import annotations

from symvet import hooks
from symvet.document.binding import depends, fresh, substitute, unfolded
from symvet.document.errors import InputError
from symvet.document.formulas import Relation
from symvet.document.terms import Bind, Element, Opaque, Term, Var, bare, infinite
from symvet.document.tree import Node, walk

LIMIT = "limit"


def limit(body: Term, variable: Var, point: Term, side: int = 0) -> Bind:
    """From above if `side` is 1, and from below if it is -1."""
    if side and not infinite(point) and variable in point.free_symbols:
        body, variable = substitute(body, {variable: (other := fresh(variable, body, point))}), other
    where = Relation(variable, ">" if side > 0 else "<", point) if side and not infinite(point) else None
    return Bind(LIMIT, (variable,), point, point, body, where)


def sides(big: Bind) -> tuple[int, ...]:
    """1 for the approach from above, and -1 for that from below."""
    (variable,), where = big.indices, big.where
    if variable.kind != "real" and not infinite(big.first):
        raise InputError(f"the index {variable} can only tend to infinity")
    if where is None:
        return (-infinite(big.first),) if infinite(big.first) else (1, -1)
    if isinstance(where, Relation) and where.operator in ("<", ">") and variable not in big.first.free_symbols:
        ends = bare(where.left), bare(where.right)
        if (variable, bare(big.first)) in (ends, ends[::-1]):
            return (1 if (where.operator == ">") == (ends[0] == variable) else -1,)
    raise InputError(f"the condition on a limit gives its side, as in {variable} > {big.first}")


def of_part(big: Bind, part: Term) -> Bind:
    """The limit of `part`, taken as `big` is."""
    return limit(bare(part), big.indices[0], big.first, sum(sides(big)))


def of_sequences(*roots: Node) -> list[Opaque]:
    """The limits of families that `roots` need. A point gives each a value, which its members do not constrain."""
    found = (node for node in walk(*roots) if isinstance(node, Bind) and node.operation == LIMIT)
    members = ((big, node) for big in found for node in walk(unfolded(big.body)) if isinstance(node, Element))
    return [as_unknown(of_part(big, member)) for big, member in members if depends(member, big.indices[0])]


def as_unknown(big: Bind) -> Opaque:
    """A limit or series as an unknown function of the names in it. What its own variable is called does not matter."""
    whole = unfolded(Bind(big.operation, big.indices, big.first, big.last, bare(big.body), big.where))
    (variable,), inside = whole.indices, whole.children[3:]
    name = fresh(Var("x") if variable.kind == "real" else Var("n", "index"), whole)
    whole = whole.rebuilt(name, whole.first, whole.last, *(substitute(part, {variable: name}) for part in inside))
    names = (node for node in walk(whole) if isinstance(node, Var) and depends(whole, node))
    return Opaque(
        hooks.latex(whole), tuple(names), max((n.serial for n in walk(whole) if isinstance(n, Opaque)), default=0)
    )

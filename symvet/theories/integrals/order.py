"""Where integrals stand in a term, and the one order in which two of them are nested."""

from __future__ import annotations

from collections.abc import Iterator

from symvet.document.binding import depends, fresh, instance
from symvet.document.terms import Bind, Cases, Mul, Opaque, Term, bare, product
from symvet.document.tree import Node, walk
from symvet.lower.scopes import Scope


def outermost(root: Node, scope: Scope) -> Iterator[tuple[Bind, Scope]]:
    """The integrals that are within no binder, each with its scope."""
    seen, pending = set(), [(root, scope)]
    while pending:
        node, scope = pending.pop()
        node, scope = scope.opened(node) if isinstance(node, Term) else (node, scope)
        if (node, scope) not in seen:
            seen.add((node, scope))
            if isinstance(node, Bind) and node.operation == "integral":
                yield node, scope
            elif not isinstance(node, Bind | Cases):
                pending += ((child, scope) for child in reversed(node.children))


def _nested(big: Bind) -> tuple[list[Term], Bind] | None:
    """The other factors of the body, and the one that is an integral over a range of its own."""
    body = bare(big.body)
    factors = [bare(factor) for factor in body.factors] if isinstance(body, Mul) else [body]
    for at, inner in enumerate(factors):
        is_integral = isinstance(inner, Bind) and inner.operation == "integral"
        if is_integral and isinstance(inner, Bind) and not depends(inner.first + inner.last, big.indices[0]):
            name = fresh(inner.indices[0], big, big.body, big.indices[0])
            own = Bind("integral", (name,), inner.first, inner.last, instance(inner, name))
            return [*factors[:at], *factors[at + 1 :]], own
    return None


def swapped(big: Bind) -> Bind | None:
    """The other order, if the first unknown function of both variables has the inner one in an earlier place."""
    if (found := _nested(big)) is None:
        return None
    others, inner = found
    for piece in sorted((node for node in walk(inner.body) if isinstance(node, Opaque)), key=lambda piece: piece.latex):
        outer, within = (
            [at for at, a in enumerate(piece.arguments) if depends(a, own.indices[0])] for own in (big, inner)
        )
        if outer and within:
            if outer <= within:
                return None
            within_it = Bind("integral", big.indices, big.first, big.last, product((*others, inner.body)))
            return Bind("integral", inner.indices, inner.first, inner.last, within_it)
    return None


def absolute(big: Bind) -> Bind:
    """The double integral of the size of the body. Where that is finite, the two orders agree."""
    others, inner = _nested(big) or ([], big)
    size = Bind("integral", inner.indices, inner.first, inner.last, abs(product((*others, inner.body))))
    return Bind("integral", big.indices, big.first, big.last, size)

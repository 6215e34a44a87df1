"""What varies from one outcome to another, by the `Sorts` of a moment. This is trusted."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from symvet.document.binding import opened
from symvet.document.events import Probability
from symvet.document.latex.names import natural
from symvet.document.moments import Moment, Sorts
from symvet.document.terms import Apply, Element, Number, Opaque, Term, Use, Var
from symvet.document.tree import Node

_CONSTANTS = ("#1", r"\pi", "e", r"\loge")  # the first is the variable of a sum or integral over an unknown range


def listed(spelt: Iterable[str]) -> str:
    return "\n".join(sorted(set(map(plainly, spelt))))


@lru_cache(maxsize=4096)
def plainly(spelling: str) -> str:
    """Without the spaces and upright letters that printers choose."""
    return re.sub(r"\\math(?:rm|it)\{(\w+)\}", r"\1", spelling).replace(" ", "")


@lru_cache(maxsize=4096)
def _lines(text: str) -> frozenset[str]:
    return frozenset(text.splitlines())


@lru_cache(maxsize=16_384)
def spellings(name: Node) -> tuple[str, ...]:
    """Its own, and then that of its family: `x_{1}` and `x_`."""
    match name:
        case Apply("entry" | "matrix", (inner, *_)):
            return spellings(inner)
        case Element(family, indices, latex):
            stem = plainly(latex or natural(family)).partition("_{#")[0] + "_"
            is_numbered = bool(indices) and all(isinstance(index, Number) for index in indices)
            return (f"{stem}{{{','.join(map(str, indices))}}}", stem) if is_numbered else (stem,)
        case Var(word, latex=latex) | Opaque(latex=latex, serial=word):
            own = plainly(latex or natural(str(word)))
            stem, has_index, rest = own.partition("_{")
            return (own, f"{stem}_") if has_index and rest.endswith("}") and "(" not in own else (own,)
    return (plainly(str(name)),)


def is_drawn(name: Node, sorts: Sorts) -> bool:
    """Whether a name is known to be random. What is said of x is said of x_i."""
    random = _lines(sorts.random)
    for spelling in spellings(name):
        if spelling in random or spelling in _lines(sorts.fixed):
            return spelling in random
    return any(own.endswith("_") and own[:-1] in random for own in spellings(name))


def is_fixed(name: Node, sorts: Sorts) -> bool:
    """Of an unknown function, this says that it varies only with its arguments."""
    if isinstance(name, Var) and name.kind == "index":
        return True
    if is_drawn(name, sorts):
        return False
    is_constant = name.kind != "real" if isinstance(name, Var) else spellings(name)[0] in _CONSTANTS
    return is_constant or sorts.is_closed or not _lines(sorts.fixed).isdisjoint(spellings(name))


def fixing(sorts: Sorts, more: Iterable[str]) -> Sorts:
    added = frozenset(more)
    random, fixed = listed(_lines(sorts.random) - added), listed(_lines(sorts.fixed) | added)
    return Sorts(random, fixed, sorts.presumed, sorts.is_closed, sorts.facts)


@lru_cache(maxsize=65_536)
def names_at_an_outcome(root: Node) -> tuple[Node, ...]:
    """The names and moments whose values at one outcome give that of `root`."""
    if isinstance(root, Use):
        return names_at_an_outcome(opened(root))
    if isinstance(root, Moment):
        return tuple(dict.fromkeys((root, *(name for part in root.variables for name in names_at_an_outcome(part)))))
    bound, outside = root.scope
    inside = (name for child in root.children[len(bound) + len(outside) :] for name in names_at_an_outcome(child))
    names = (
        *(name for child in outside for name in names_at_an_outcome(child)),
        *(n for n in inside if n not in bound),
    )
    return tuple(dict.fromkeys((*[root] * isinstance(root, Var | Element | Opaque | Probability), *names)))


def presumed(root: Node, sorts: Sorts) -> list[Node]:
    """The names in `root` that are fixed by custom alone."""
    names = names_at_an_outcome(root) if sorts.presumed else ()
    return [name for name in names if isinstance(name, Var | Element) and _lines(sorts.presumed) & {*spellings(name)}]


def varying(root: Node, within: Moment) -> tuple[Node, ...]:
    """The names in `root` that `within` may average over. A moment under another subscript counts as a name."""
    return _varying(root, within.sorts, within.under, within.is_dated)


@lru_cache(maxsize=65_536)
def _varying(root: Node, sorts: Sorts, under: Term | None, is_dated: bool) -> tuple[Node, ...]:
    def may_vary(name: Node) -> bool:
        if not isinstance(name, Moment):
            return not is_fixed(name, sorts)
        return name.under is not None and (name.under, name.is_dated) != (under, is_dated)

    return tuple(filter(may_vary, names_at_an_outcome(root)))


def is_random(root: Node, sorts: Sorts) -> bool:
    """Whether `root` has a name that is known to be random."""
    return any(not isinstance(name, Moment) and is_drawn(name, sorts) for name in names_at_an_outcome(root))


def may_be_put_in(name: Term, value: Term, within: Moment) -> bool:
    """Whether `name = value` is meant at every outcome. `X = 0` or `X = x` may be one case, and `m = X` an estimate.

    Where every sort is declared, there are no cases.
    """
    if isinstance(name, Moment):
        return not name.variables
    if any(name in names_at_an_outcome(part) for part in within.given) and varying(name, within):
        return False  # it would no longer be seen to be known
    if not varying(name, within):
        return not is_random(value, within.sorts)
    return within.sorts.is_closed or is_random(value, within.sorts) or not is_random(name, within.sorts)

"""The domain that a paper gives a function beside its definition, as in "f(x) = x for x > 0"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key
from symvet.read.latex.layout.remarks import STOPS, clean, stripped
from symvet.read.latex.layout.rows import Statement
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.roles.definitions import printed

_LEADS = r"for|if|when|whenever|where|with|on|over|provided|as long as|here|domain|given|assuming"
_FILLER = (
    r"and|all|any|each|every|an?|the|its|this|which|that|is|be|only|defined|valid|holds|in|real|numbers?|function"
    r"|(?:open |closed )?interval|range|region|(?:strictly )?(?:non-?)?(?:positive|negative|zero)"
)
_AFTER = re.compile(rf"(?:\W|\b(?:{_FILLER})\b)*\b(?:{_LEADS})\b(?:\W|\b(?:{_FILLER}|{_LEADS})\b)*")
_FURTHER = re.compile(r"[\s,]*(and|with)?\s*")
_BEFORE = re.compile(
    rf"(?:[\s,:]|\b(?:{_FILLER}|let|define|set|put|write|we|have|then|by|given|as|consider|denote|with)\b)*"
)
_IN_WORDS = re.compile(
    rf"(?:[\s,(]|\b(?:{_FILLER})\b)*\b(?:on|for|over)(?: all| the)? (?:strictly )?"
    r"(?P<which>(?:non-?)?(?:positive|negative)(?= (?:reals?|numbers?|half|axis|arguments?|values?|inputs?))"
    r"|(?:open |closed )?unit interval)"
)
_SETS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonpositive": r"\le 0",
    "nonnegative": r"\ge 0",
    "unit interval": r"\in [0, 1]",
    "closed unit interval": r"\in [0, 1]",
    "open unit interval": r"\in (0, 1)",
}
_HALF_LINE = re.compile(r"\\mathbb\{R\}[_^]\{(\+|-|>|<|\\ge|\\le).*")


def confined(name: Atoms, body: Atoms, shown: Shown, statement: Statement, items: Sequence[object]) -> Atoms:
    """`body`, as the one case of a definition if an argument of `name` is bounded. `items` are in the paper's order."""
    opening = next((at for at, atom in enumerate(name) if atom.is_sign("(")), None)
    if not opening or not body:
        return body
    arguments = [atom for atom in name[opening + 1 : -1] if shapes.is_symbol(atom)]
    clauses = [*statement.qualifiers, *_beside(name[0], arguments, shown, items)]
    bounds = [c for c in clauses if _bounds(c) and {a.key for a in arguments} & {atom.key for atom in c}]
    if not bounds:
        return body
    row = [*body, *printed("&", body[-1])]
    for at, bound in enumerate(bounds):
        row += (*printed(r"\land" * bool(at), body[-1]), *bound)
    return (Atom("compound", "cases", body[0].source, body[0].start, body[-1].end, parts=(tuple(row),)),)


def _beside(letter: Atom, arguments: Sequence[Atom], shown: Shown, items: Sequence[object]) -> Iterator[Atoms]:
    """What the words and formulas on either side of a definition may say of its arguments."""

    def said(other: Shown) -> Iterator[Atoms]:
        atoms = stripped(clean(other.atoms), *STOPS)
        arrow = next((at for at, atom in enumerate(atoms) if atom.is_sign(r"\to")), 0)
        is_typed = arrow > 2 and atoms[0].head == letter.head and atoms[1].is_sign(":")
        atoms = atoms[2:arrow] if is_typed else atoms
        if _is_set(atoms):
            yield from ((argument, *printed(r"\in", argument), *atoms) for argument in arguments)
        elif not any(atom.head == letter.head for atom in atoms):
            yield atoms

    if words := _IN_WORDS.match(shown.after.lower()):
        which = _SETS[words["which"].replace("-", "")]
        yield from ((argument, *printed(which, argument)) for argument in arguments)
    at = items.index(shown)
    for count, (last, other) in enumerate(pairwise(items[at : at + 4])):
        if not (isinstance(last, Shown) and isinstance(other, Shown)) or other.is_display:
            break
        if not (_AFTER.fullmatch(last.after.lower()) or (count and _FURTHER.fullmatch(last.after))):
            break
        yield from said(other)
    for other in reversed(items[max(at - 3, 0) : at]):
        if not isinstance(other, Shown) or other.is_display or not _BEFORE.fullmatch(other.after.lower()):
            break
        yield from said(other)


def _is_set(atoms: Atoms) -> bool:
    is_interval = len(atoms) > 4 and atoms[0].is_sign("(", "[") and atoms[-1].is_sign(")", "]")
    return (is_interval and len(shapes.split(atoms[1:-1], ",")) == 2) or bool(_HALF_LINE.fullmatch(key(atoms)))


def _bounds(clause: Atoms) -> bool:
    return any(
        sign.is_sign("<", ">", r"\le", r"\ge", r"\ne")
        or (sign.is_sign(r"\in") and (after.is_sign("[", "(") or _is_set((after,))))
        for sign, after in pairwise(clause)
    )

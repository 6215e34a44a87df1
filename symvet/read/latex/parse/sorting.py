"""Gives each scope its arrays, from its draft: their kinds, their sizes, and which are symmetric."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symvet.document.terms import Number, Pow, Term, Var
from symvet.document.tree import Node, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.names.declared import Names
from symvet.read.latex.names.kinds import Kinds, Name
from symvet.read.latex.names.lookup import Paper
from symvet.read.latex.names.orders import Orders
from symvet.read.latex.names.sorts import (
    SCOPE,
    Array,
    Evidence,
    Region,
    Trait,
    spellings,
)
from symvet.read.latex.names.stated import may_have_arrays, note_sizes
from symvet.read.latex.names.usage import Survey
from symvet.read.latex.parse.drafts import Draft

_OF_MATRICES = re.compile(r"\b([Ff]or|[Ww]ith)( \w+){0,3} matrices\b[a-z ]*[,:]?\s*$")


def sort_arrays(survey: Survey, declared: Names) -> None:
    """Fills in the `arrays` of each region that multiplies some. A section comes before its theorems."""
    paper = Paper(survey)
    for region in filter(may_have_arrays, survey.regions.all):
        used = [(own, dict(own.used)) for own in (region, region.outer, region.paper) if own]
        draft = Draft(paper, region, declared)
        region.arrays[SCOPE] = Array("number")  # so that the operations on arrays are read
        for shown in region.formulas:
            draft.is_of_matrices = bool(_OF_MATRICES.search(shown.before[-200:]))
            for statement in shown.statements:
                for atoms in (clean(statement.atoms), *statement.qualifiers):
                    draft.survey_row(atoms)
        for own, before in used:
            own.used = before
        draft.kinds.roots = list(draft.roots)
        draft.kinds.settle()
        around = region.outer.arrays if region.outer else {}
        inherited = {name: found for name, found in around.items() if _carries(name, found, draft)}
        own_arrays = dict(_arrays(draft)) if draft.kinds.has_operations() or inherited else {}
        region.arrays = own_arrays and inherited | {
            n: _joined(found, inherited.get(n)) for n, found in own_arrays.items()
        }


def _carries(spelling: str, found: Array, draft: Draft) -> bool:
    """Whether what a section makes of a name holds in its theorem, so that its assumptions speak of the same."""
    name, region = draft.kinds.names.get(Var(spelling)), draft.region
    is_alike = name is not None and name.kind in (found.kind, None) and not name.is_fixed
    return is_alike and found.kind != "number" and spelling not in region.fresh and spelling not in region.dimensions


def _joined(own: Array, outer: Array | None) -> Array:
    if outer is None:
        return own
    rows, columns = (outer.rows, outer.columns) if outer.rows or outer.columns else (own.rows, own.columns)
    is_square = (own.is_square or outer.is_square) and not (rows and columns)
    return Array(own.kind, rows, columns, is_square, own.is_firm or outer.is_firm, own.symmetric or outer.symmetric)


def _arrays(draft: Draft) -> Iterator[tuple[str, Array]]:
    """An array that is only ever an argument stays a mere name."""
    kinds, region = draft.kinds, draft.region
    orders, symmetric = Orders(kinds, draft.runs, region, draft.laws), _symmetric(draft)
    computed = set(walk(*(root for root in kinds.roots if root.children)))
    yield SCOPE, Array("number")
    for leaf, name in kinds.names.items():
        run = draft.runs.get(leaf, ())
        if name.kind is None or leaf not in computed or (run and run[0].kind == "digit"):
            continue
        rows, columns = orders.of(leaf)
        note_sizes((*(rows or ()), *(columns or ())), region)
        if name.kind == "matrix" and run and draft.is_identity(run):
            yield str(leaf.name), Array("identity", shapes.split(run[-1].sub, r"\times")[0] if run[-1].sub else None)
            continue
        if (
            run
            and name.why
            and name.kind != "number"
            and run[-1].sup is None
            and (name.is_firm or name.kind != "matrix")
        ):
            region.note(leaf.name, "matrix" if name.kind == "matrix" else "vector", name.why, run[0])
        if run and name.kind != "number" and run[-1].sup is None:
            _note_reading(region, leaf.name, name, run, (rows, columns), symmetric.get(leaf))
        is_square = name.kind == "matrix" and (name.is_square or leaf in symmetric) and not (rows and columns)
        is_firm = bool(run) and (name.is_firm or name.kind != "matrix" or leaf in symmetric) and run[-1].sup is None
        yield (
            leaf.name,
            Array(name.kind, rows or columns if is_square else rows, columns, is_square, is_firm, symmetric.get(leaf)),
        )


def _note_reading(
    region: Region, spelling: str, name: Name, run: Atoms, sizes: tuple[Atoms | None, ...], symmetry: Evidence | None
) -> None:
    """For the record: its sort with the evidence, and then its size and symmetry."""
    trait: Trait = "matrix" if name.kind == "matrix" else "vector"
    said = region.evidence(spellings(run), trait) or region.paper.evidence(spellings(run), trait)
    said = Evidence(name.why or "its use", run[0]) if name.why or said is None else said
    units = (name.kind == "row", name.kind == "column")
    rows, columns = ("1" if is_one else key(size or ()) or "any" for size, is_one in zip(sizes, units, strict=True))
    size = f"; {rows} x {columns}" if any(sizes) or name.kind == "row" else ""
    also = f"; symmetric: {symmetry.why}" if symmetry else ""
    region.read[spelling, trait] = Evidence(said.why + size + also, said.at)


def _symmetric(draft: Draft) -> dict[Node, Evidence]:
    """Those that the words call so, covariances, and what is equated with a multiple or the inverse of one."""
    kinds, found = draft.kinds, dict[Node, Evidence]()
    for leaf, run in draft.runs.items():
        if run[-1].sup is None and (said := draft.region.evidence(spellings(run), "symmetric")):
            found[leaf] = said
    for head, roles, terms in draft.laws:
        for role, part in zip(roles[0] + roles, terms, strict=True):
            if role in "sSuv":
                found.setdefault(kinds.core(part), Evidence("it is a covariance or a precision", head))
    sides = [[kinds.core(side) for side in root.terms if not _is_power(side, kinds)] for root in draft.equations]
    for cores in sides * 2:
        if source := next((found[core] for core in cores if core in found), None):
            for core in cores:
                found.setdefault(core, Evidence("it is equated with a symmetric matrix", source.at))
    return {leaf: why for leaf, why in found.items() if leaf in kinds.names and kinds.names[leaf].kind == "matrix"}


def _is_power(side: Term, kinds: Kinds) -> bool:
    """A matrix need not be symmetric because its square is."""
    powers = (node for node in walk(side) if isinstance(node, Pow) and isinstance(node.exponent, Number))
    return any(kinds.is_array(node.base) for node in powers)

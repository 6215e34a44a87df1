"""The sort of each name, with the scope in which it holds and the evidence for it.

Prove in the widest reading. So evidence for a wide sort, such as a matrix or a function, reaches out of its theorem
and its section, and evidence for a narrow one, such as a size, stays where it is.

A theorem does not take over the size k of its section if its statement brings in a k.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from symvet.document.reading import Sort, Sorted
from symvet.document.stated import Letters
from symvet.read.latex.layout.atoms import Atom, Atoms, key
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import remembered
from symvet.read.latex.source.tokens import Source

Shape: TypeAlias = Literal["number", "unknown", "column", "row", "matrix"]
"""What a term is, as far as products care. An `unknown` is a number, unless it stands beside an array."""
ARRAYS = ("column", "row", "matrix")
Dimensions: TypeAlias = tuple[Atoms, Atoms]

Trait: TypeAlias = Literal[
    "number", "size", "whole number", "binary", "event", "function", "random variable", "vector", "matrix", "complex",
    "scalar use", "operand", "last factor", "label", "own", "constant", "free", "measure", "set",
    "named", "no measure", "fraction", "changing", "dependent", "described", "applied", "called",
    "of a vector", "many values", "collection", "special", "symmetric", "square", "identity", "row", "primed",
    "dimension", "unreal", "twin", "fixed",
]  # fmt: skip
"""A sort, or something that a use shows.

scalar use    it stands where only a number can, as in a denominator
operand       it is added or multiplied, and is a `last factor` if nothing follows that it could act on
label         its superscripts are labels
own           it is a name of the paper's own, though it is e, pi, i or log; otherwise it may be the `constant`
free          no sum binds it somewhere
set           it is no number, and its bars count its members
collection    the words surely call it a set, so its sums and differences are not those of numbers
measure       P stands for probability somewhere
named         the words explain this letter of probability by itself, or call it what is `no measure`, such as a price
fraction      the words call it a rate or a share, so it is no size
changing      it is another constant at each place
described     the words speak of it, and so may restrict it
applied       it is a function here, and not only in a theorem's statement
called        the words or a directive call it a function, which is `of a vector` if it is applied to a bold letter
many values   it takes other values than 0 and 1
special       the paper has the function of analysis that has this name: see special.py
symmetric     the words say so of a matrix, as they may that it is `square`, the `identity`, or a `row`
dimension     it is the number of rows or columns of an array
unreal        of a scope: its arrays may have other entries than real numbers, or be multiplied entry by entry
twin          with a prime it is another name, and no transpose
primed        of a scope: a prime is a transpose there
fixed         a directive calls it a constant
dependent     the words say that it depends on another name
"""
WIDE: tuple[Trait, ...] = (
    "function",
    "random variable",
    "vector",
    "matrix",
    "complex",
    "label",
    "own",
    "free",
    "binary",
    "set",
    "named",
    "changing",
    "dependent",
    "called",
    "of a vector",
    "identity",
    "row",
    "primed",
)
SCOPE = ""
"""The name under which is kept what a scope shows of all its names: that it has matrices, say."""
_SORTS: dict[Trait, Sort] = {
    "complex": "complex",
    "function": "function",
    "matrix": "matrix",
    "vector": "vector",
    "random variable": "random variable",
    "event": "event",
    "binary": "event",
    "size": "whole number",
    "whole number": "whole number",
    "number": "number",
    "scalar use": "number",
    "operand": "number",
}
"""The sort that each trait gives, widest first."""


class Evidence(NamedTuple):
    why: str
    at: Atom


@dataclass(frozen=True)
class Array:
    """What a name or piece is where matrices are multiplied. A size that is None is not stated.

    It `is_firm` if it cannot be a number. One that is `symmetric` has the grounds for that.
    """

    kind: Literal["number", "column", "row", "matrix", "identity"]
    rows: Atoms | None = None
    columns: Atoms | None = None
    is_square: bool = False
    is_firm: bool = False
    symmetric: Evidence | None = None


@dataclass(eq=False)
class Region:
    """The paper, a section, or a theorem with its proof. `fresh` has the names that a theorem's statement brings in.

    `dimensions` and `lengths` are as stated, `arrays` is what was made of all the evidence, and `read` has that
    evidence for the record. `letters` is filled as formulas are read. The paper `may_be_complex` if any region is.
    """

    title: str
    outer: Region | None = None
    found: dict[tuple[str, Trait], Evidence] = field(default_factory=dict)
    fresh: set[str] = field(default_factory=set)
    used: dict[tuple[str, Trait], Evidence] = field(default_factory=dict)
    dimensions: dict[str, Dimensions] = field(default_factory=dict)
    lengths: dict[str, Atoms] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)
    read: dict[tuple[str, Trait], Evidence] = field(default_factory=dict)
    formulas: list[Shown] = field(default_factory=list)
    letters: Letters = field(default_factory=Letters)
    may_be_complex: bool = False

    def note(self, name: str, trait: Trait, why: str, at: Atom) -> None:
        if (name, trait) not in self.found:
            self.found[name, trait] = Evidence(why, at)
            self.paper.may_be_complex |= trait == "complex"
            if self.outer and trait in WIDE and (name != SCOPE or self.outer.outer):
                self.outer.note(name, trait, why, at)

    @cached_property
    def paper(self) -> Region:
        return self.outer.paper if self.outer else self

    @cached_property
    def _near(self) -> tuple[Region, ...]:
        return (self, *self.outer._near) if self.outer and self.outer.outer else (self,)

    @cached_property
    def _around(self) -> tuple[Region, ...]:
        return (*self._near, self.paper)

    @property
    def learnt(self) -> tuple[int, ...]:
        """It changes when more is known here, as a reading may show."""
        return len(self.found), len(self._near[-1].found), len(self.paper.found), len(self.arrays)

    def _has(self, name: str, trait: Trait) -> bool:
        if evidence := self.found.get((name, trait)):
            self.used[name, trait] = evidence
        return evidence is not None

    def near(self, name: str, *traits: Trait) -> bool:
        """Whether this theorem or its section shows one of `traits`."""
        return _first_of(self._near, name, traits)

    def shows(self, name: str, *traits: Trait) -> bool:
        """As `near`, but no reading rests on the answer."""
        for region in self._near:
            for trait in traits:
                if (name, trait) in region.found:
                    return True
        return False

    def evidence(self, names: Sequence[str], *traits: Trait) -> Evidence | None:
        """The nearest, within this theorem or its section."""
        for region in self._near:
            if found := next((region.found[n, t] for n in names for t in traits if (n, t) in region.found), None):
                return found
            if region.fresh.intersection(names):
                break
        return None

    def anywhere(self, name: str, *traits: Trait) -> bool:
        return _first_of(self._around, name, traits)

    def settle(self, run: Atoms, trait: Trait, why: str = "nothing shows otherwise") -> None:
        """Keeps, for the record, that a name was read as `trait`."""
        name = spellings(run)[0]
        if not self.anywhere(name, "random variable", trait, *("scalar use", "operand") * (trait == "operand")):
            self.used.setdefault((name, trait), Evidence(why, run[0]))

    def whole(self, name: str) -> Trait | None:
        """Whether `name` is a size or another whole number here."""
        for region in self._around:
            if (name, "fraction") in region.found:
                break
            for trait in ("size", "whole number"):
                if (name, trait) in region.found and region._has(name, trait):
                    return trait
            if name in region.fresh or (name, "number") in region.found:
                break
        return None

    def is_function(self, run: Atoms) -> bool:
        names = spellings(run, with_stem=True)
        names += [spellings((*run[:-1], replace(run[-1], primes=0)))[0]] if run[-1].primes else []
        if any(self.near(name, "function") for name in names):
            return True
        return not self.near(names[0], "number", "size") and any(self.anywhere(name, "function") for name in names)

    def is_factor_here(self, run: Atoms) -> bool:
        """Whether this proof computes with a name that only some formula outside it applies."""
        names, is_theorem = spellings(run, with_stem=True), self.outer is not None and self.outer.outer is not None
        if not self.paper.shows(names[0], "of a vector") and any(self.paper.shows(name, "called") for name in names):
            return False
        is_applied = any((name, "applied") in self.found for name in names)
        return is_theorem and not is_applied and self._has(names[0], "operand")

    def is_complex(self, run: Atoms) -> bool:
        names = spellings(run, with_stem=True)
        if self.near(names[0], "number", "size", "whole number"):
            return self._has(names[0], "complex")
        return self.paper.may_be_complex and any(self.anywhere(name, "complex") for name in (*names, SCOPE))

    def is_number(self, name: str) -> bool:
        return self.anywhere(name, "number", "size", "whole number", "scalar use", "operand")

    def is_array(self, run: Atoms) -> bool:
        is_inverted = key(run[-1].sup or ()) == "-1" and self.shape(run) == "matrix"
        return is_inverted or any(self.anywhere(name, "matrix", "vector") for name in spellings(run))

    def shape(self, run: Atoms) -> Shape:
        last, names = run[-1], spellings(run)
        nucleus = last.parts[0][0] if last.parts and last.parts[0] else last
        if nucleus is not last and last.text != r"\bar":
            names += spellings((replace(nucleus, sub=last.sub),))
        for region in self._near:
            if found := region._array(names):
                return found
            if _first_of((region,), names[0], ("number", "size", "whole number")):
                return "number"
        font, capital = nucleus.text.rpartition("{")[0], len(run) == 1 and is_capital(last)
        is_entry = len(last.sub or ()) > 1 and all(a.key in "ijkl,123" for a in last.sub or ())
        if font in (r"\mathbf", r"\mathfrak") or last.text == r"\vec" or (font == r"\mathsf" and capital):
            self.note(names[0], "matrix" if capital else "vector", "its font", last)
            return self._array(names) or "matrix"
        if is_entry or self.near(names[0], "scalar use"):
            return "number"
        if found := self.paper._array(names):
            return found
        return "matrix" if capital and self.anywhere(SCOPE, "matrix") else "unknown"

    def _array(self, names: list[str]) -> Shape | None:
        for name in names:
            for trait in ("matrix", "set", "vector"):
                if (name, trait) in self.found and self._has(name, trait):
                    return "column" if trait == "vector" else "matrix"
        return None


def _first_of(regions: Sequence[Region], name: str, traits: Sequence[Trait]) -> bool:
    """Whether any of `regions` shows one of `traits`. The reading rests on the first that does."""
    for region in regions:
        for trait in traits:
            if (name, trait) in region.found:
                return region._has(name, trait)
    return False


def spellings(run: Atoms, with_stem: bool = False) -> list[str]:
    """The names under which evidence is kept. What is said of x_i is said of x_j, under `x_`."""
    last, start = run[-1], key(run[:-1]) if run[1:] else ""
    if last.sub is None:
        return [start + last.head]
    return [start + last.head, start + last.stem + "_", *[start + last.stem] * with_stem]


@dataclass
class Regions:
    """The region of each place in a paper's files. A model file is in the whole paper.

    `events` and `operands` have the names that are used so somewhere, and `under_small_p` those within p(..).
    """

    paper: Region = field(default_factory=lambda: Region("the paper"))
    all: list[Region] = field(default_factory=list)
    events: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)
    under_small_p: set[str] = field(default_factory=set)
    _starts: dict[Source, tuple[list[int], list[Region]]] = field(default_factory=dict)

    def enter(self, region: Region, source: Source, start: int) -> None:
        starts, regions = self._starts.setdefault(source, ([], []))
        at = bisect_right(starts, start)
        starts.insert(at, start)
        regions.insert(at, region)

    def at(self, written: Atom | Shown) -> Region:
        """Once the reading is over, ask by the formula: its atoms may have moved on to a later draft."""
        starts, regions = self._starts.get(written.source, ([], []))
        at = bisect_right(starts, written.start)
        return regions[at - 1] if at else self.paper

    def declare(self, name: str, trait: Trait, at: Atom) -> None:
        for region in (self.paper, *self.all):
            for own in (trait, "called", "applied") if trait == "function" else (trait,):
                region.found[name, own] = Evidence("a directive", at)

    def relied_on(self) -> Iterator[Sorted]:
        """The sort of each name that was read, region by region, with the evidence that settled it."""
        for region in (self.paper, *self.all):
            best: dict[tuple[str, bool], Sorted] = {}
            arrays = {name for name, _ in region.read}
            used = {entry: why for entry, why in region.used.items() if entry[0] not in arrays} | region.read
            for trait, sort in _SORTS.items():
                for (name, other), evidence in used.items():
                    if other == trait:
                        written = name + "i" * name.endswith("_") or "capital letters"
                        found = Sorted(written, sort, region.title, evidence.why, evidence.at.place)
                        best.setdefault((name, sort == "event"), found)
            yield from (best[name] for name in sorted(best))


def is_capital(letter: Atom) -> bool:
    nucleus = letter.parts[0][0] if letter.parts and letter.parts[0] else letter
    return _is_capital(nucleus.text)


@remembered
def _is_capital(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]|\\[A-Z][a-z]+", text.rstrip("}").rpartition("{")[2]))


def is_transpose(script: Atoms) -> bool:
    """Whether this superscript is sure to be one. An italic T may be a number."""
    return len(script) == 1 and (script[0].key in symbols.TRANSPOSES or (script[0].key == "T" and script[0].upright))

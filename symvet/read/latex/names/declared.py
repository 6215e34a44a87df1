"""Declared names. Each is spelt by a pattern of atoms, which may have holes: `|C_1|`, `\\chi_{1#1}`, `H(\\vec x)`.

The longest pattern wins, then the one with the fewest holes, then the latest.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from symvet.document.errors import Place
from symvet.document.events import Event, EventFamily, Outcome
from symvet.document.latex.names import natural
from symvet.document.network import Network
from symvet.document.terms import Definition, Element, Term, Var
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, run_together
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.source.tokens import Source, tokenise

Holes: TypeAlias = Mapping[str, Atoms]


@dataclass(frozen=True)
class Measure:
    """A letter that stands for probability."""

    latex: str


@dataclass(eq=False)
class Defined:
    """A definition. It is read when first used, since it holds before the place where it stands.

    `body` is LaTeX or plain text, and `names` are those in force at that place. A `fault` makes every use unread.
    """

    name: str
    pattern: Atoms
    parameters: tuple[Var, ...]
    body: Atoms | str
    place: Place
    fault: str = ""
    names: Names | None = None
    read: dict[str, Definition | str] = field(default_factory=dict)
    version: str = ""

    @property
    def title(self) -> str:
        """The name, with a `version` if it shadows another definition, since one step may use both."""
        stem = self.name.rstrip("'")
        return stem + self.version + self.name[len(stem) :]

    @property
    def wording(self) -> tuple[str, str]:
        return key(self.pattern), self.body if isinstance(self.body, str) else key(self.body)


@dataclass(frozen=True)
class Range:
    index: Var
    first: Term
    last: Term


Meaning: TypeAlias = Term | Defined | Measure | Event | EventFamily


class Match(NamedTuple):
    """A declared name that ends before `end`. If it is `raised`, its last atom has a superscript left over."""

    meaning: Meaning
    end: int
    raised: bool
    arguments: tuple[Atoms, ...] = ()


@dataclass(frozen=True)
class Spellings:
    exact: Mapping[str, Meaning] = field(default_factory=dict)
    lengths: Mapping[str, frozenset[int]] = field(default_factory=dict)
    holed: Mapping[str, tuple[tuple[Atoms, Meaning], ...]] = field(default_factory=dict)

    def adding(self, pattern: Atoms, meaning: Meaning) -> Spellings:
        first = pattern[0].text
        if "#" in key(pattern):
            return replace(self, holed={**self.holed, first: ((pattern, meaning), *self.holed.get(first, ()))})
        lengths = {**self.lengths, first: self.lengths.get(first, frozenset()) | {len(pattern)}}
        return replace(self, exact={**self.exact, key(pattern): meaning}, lengths=lengths)

    def match(self, atoms: Atoms, at: int) -> Match | None:
        first, found = atoms[at].text, []
        if first not in self.lengths and first not in self.holed:
            return None
        for end in [at + length for length in self.lengths.get(first, ()) if at + length <= len(atoms)]:
            if (whole := key(atoms[at:end])) in self.exact:
                found.append(Match(self.exact[whole], end, False))
            elif (
                atoms[end - 1].sup and (lowered := key((*atoms[at : end - 1], unraised(atoms[end - 1])))) in self.exact
            ):
                found.append(Match(self.exact[lowered], end, True))
        for pattern, meaning in self.holed.get(first, ()):
            for end, holes in _fits(pattern, atoms, at, {}, loose=True):
                raised = pattern[-1].sup is None and pattern[-1].kind != "hole" and atoms[end - 1].sup is not None
                found.append(Match(meaning, end, raised, tuple(holes[hole] for hole in sorted(holes))))
                break
        if len(found) == 1:
            return found[0]
        return max(found, key=lambda m: (m.end, not m.raised, -len(m.arguments)), default=None)


def unraised(atom: Atom) -> Atom:
    return atom.but(sup=None, end=atom.sup_start if _ends_raised(atom) else atom.end)


def _ends_raised(atom: Atom) -> bool:
    return atom.sup is not None and all(inner.end <= atom.sup_start for inner in atom.sub or ())


def _fits(pattern: Atoms, atoms: Atoms, at: int, holes: Holes, loose: bool = False) -> Iterator[tuple[int, Holes]]:
    """Each end of a match from `at`. If `loose`, the last atom may have a superscript that the pattern lacks."""
    if not pattern:
        yield at, holes
        return
    first, rest = pattern[0], pattern[1:]
    if at >= len(atoms):
        return
    if first.kind == "hole":
        for end in _hole_ends(atoms, at):
            if key(holes.get(first.text, atoms[at:end])) == key(atoms[at:end]):
                yield from _fits(rest, atoms, end, {**holes, first.text: atoms[at:end]}, loose)
        return
    atom = atoms[at]
    if (first.text, first.primes, len(first.parts)) != (atom.text, atom.primes, len(atom.parts)):
        return
    rows = [*zip(first.parts, atom.parts, strict=True), (first.sub or (), atom.sub or ())]
    if first.sup or rest or not loose:
        rows.append((first.sup or (), atom.sup or ()))
    for wanted, row in rows:
        filled = _fills(wanted, row, holes)
        if filled is None:
            return
        holes = filled
    yield from _fits(rest, atoms, at + 1, holes, loose)


def _fills(pattern: Atoms, row: Atoms, holes: Holes) -> Holes | None:
    """Indices that touch, as in `1j`, are one symbol or bracket each."""
    crowded = len(pattern) > 1 and all(atom.kind in ("hole", "digit") for atom in pattern)
    for end, filled in _fits(pattern, row, 0, holes):
        if end == len(row) and not (
            crowded and any(len(a) > 1 and not shapes.is_bracketed(a) for a in filled.values())
        ):
            return filled
    return None


def _hole_ends(atoms: Atoms, at: int) -> Iterator[int]:
    depth = 0
    for end in range(at, len(atoms)):
        depth += shapes.is_opener(atoms[end]) - shapes.is_closer(atoms[end])
        if depth < 0 or (depth == 0 and atoms[end].is_sign(",")):
            return
        if depth == 0:
            yield end + 1


def substituted(atoms: Atoms, values: Mapping[str, Atoms], in_scripts: bool = False) -> Atoms:
    """`atoms` with each plain letter or hole in `values` replaced. With `in_scripts`, only scripts are changed."""

    def inside(row: Atoms | None, only_scripts: bool = False) -> Atoms | None:
        return row and substituted(row, values, only_scripts)

    found: list[Atom] = []
    for atom in atoms:
        if atom.plain and atom.text in values and not in_scripts:
            found += values[atom.text]
        else:
            parts = tuple(inside(part, in_scripts) or () for part in atom.parts)
            found.append(replace(atom, parts=parts, sub=inside(atom.sub), sup=inside(atom.sup)))
    return tuple(found)


@dataclass(frozen=True, eq=False)
class Names:
    """The declarations in force. `plain` has them by the names that plain formulas use."""

    numbers: Spellings = Spellings()
    events: Spellings = Spellings()
    plain: Mapping[str, Meaning] = field(default_factory=dict)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    network: Network | None = None
    shadowed: Mapping[str, tuple[Defined, ...]] = field(default_factory=dict)

    def adding(self, name: str, meaning: Meaning, *patterns: Atoms) -> Names:
        is_event = isinstance(meaning, Event | EventFamily)
        spellings = self.events if is_event else self.numbers
        for pattern in patterns:
            spellings = spellings.adding(pattern, meaning)
        plain = {**self.plain, name: meaning} if name else self.plain
        return (
            replace(self, plain=plain, events=spellings) if is_event else replace(self, plain=plain, numbers=spellings)
        )

    def within(self, network: Network) -> Names:
        """These names under a new network. Spellings of its nodes are kept, and those of other events are not."""

        def stays(meaning: Meaning) -> bool:
            return isinstance(meaning, Outcome) and meaning.index is None and meaning.name in network.parents

        exact = {spelling: meaning for spelling, meaning in self.events.exact.items() if stays(meaning)}
        plain = {name: m for name, m in self.plain.items() if not isinstance(m, Event | EventFamily)}
        return replace(self, events=Spellings(exact, self.events.lengths), plain=plain, network=network)


@lru_cache(maxsize=4096)
def pattern_of(latex: str) -> Atoms:
    return atomise(list(tokenise(Source("", latex))))


@lru_cache(maxsize=4096)
def patterns_for(name: str, indices: int = 0) -> tuple[Atoms, ...]:
    """How a plain name is written: `Bf_1` upright or as bare letters, and with its indices below it."""
    forms = [natural(name), re.sub(r"\\math(?:it|rm)\{(\w+)\}", r"\1", natural(name))]
    if "_" in name:
        forms.append(re.sub(r"\\mathrm\{(\w+)\}", r"\1", natural(name)))
    return tuple(pattern for form in dict.fromkeys(forms) for pattern in indexed(form, indices))


@lru_cache(maxsize=4096)
def _is_natural(name: str, spelling: str) -> bool:
    return spelling in map(key, patterns_for(name))


def indexed(form: str, indices: int) -> list[Atoms]:
    """`form` with holes for its indices, if it has none."""
    if "#" in form or not indices:
        return [pattern_of(form)]
    base = f"({form})" if pattern_of(form)[-1].sub else form
    holes = [f"#{at}" for at in range(1, indices + 1)]
    return [pattern_of(f"{base}_{{{gap.join(holes)}}}") for gap in ((",", "") if indices > 1 else ("",))]


def plain_name(atoms: Atoms) -> str:
    """A name for `atoms` in the plain syntax: `Bf_C1`, `alpha`, `pbar`, `calE`."""

    def word(atom: Atom) -> str:
        inner = "".join(word(a) for part in atom.parts for a in part)
        text = {"-": "m", "+": "p", r"\cdot": "star", "*": "star"}.get(
            atom.text, atom.text.replace(r"\math", "").replace(" ", "_")
        )
        scripts = "".join("_" + "".join(map(word, row)).replace("_", "") for row in (atom.sub, atom.sup) if row)
        return inner + ("" if atom.kind == "hole" else re.sub(r"\W", "", text)) + scripts + "'" * atom.primes

    pieces = "".join(word(atom) if atom.kind != "sign" or not atom.plain else "_" + word(atom) for atom in atoms)
    name = re.sub("_+", "_", pieces.replace("'", "")).strip("_") + "'" * pieces.count("'")
    return name if name[:1].isalpha() else "x" + name


@dataclass
class Register:
    """Gives each spelling a plain name of its own, for the whole paper."""

    owners: dict[str, object] = field(default_factory=dict)
    given: dict[object, str] = field(default_factory=dict)

    def name(self, wanted: str, owner: object) -> str:
        if owner not in self.given:
            stem, name, count = wanted.rstrip("'"), wanted, 1
            while self.owners.setdefault(name, owner) != owner:
                count += 1
                name = f"{stem}_v{count}{wanted[len(stem) :]}"
            self.given[owner] = name
        return self.given[owner]

    def spelt(self, atoms: Atoms) -> tuple[str, str]:
        """The plain name of an undeclared symbol, and its LaTeX unless that is how the name prints anyway."""
        word = len(atoms) > 1 and shapes.is_lone_name(atoms)
        merged = (replace(atoms[-1], text=run_together(atoms)),) if word else atoms
        spelling = key(merged)
        name = self.given.get(spelling) or self.name(plain_name(merged), spelling)
        return name, "" if _is_natural(name, spelling) else spelling


def is_family(meaning: Meaning) -> bool:
    return isinstance(meaning, Element) and not meaning.indices

"""What the whole paper shows about names that nobody declared.

Whether `ab` is a product, `a(b + c)` a function, `n` a size or `x_1` a member of a family depends on how those
letters are used elsewhere. This is gathered before any formula is read.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, has_text, key, nested, run_together
from symvet.read.latex.names.dependence import Dependence
from symvet.read.latex.names.sorts import Region, Regions
from symvet.read.latex.names.unread import Account
from symvet.read.latex.outline.scopes import Shown
from symvet.read.latex.source import symbols
from symvet.read.latex.source.lazy import remembered

if TYPE_CHECKING:
    from symvet.read.latex.names.chance import Chance
    from symvet.read.latex.names.densities import Densities
    from symvet.read.latex.parse.grammar import Word

_CHANCE = re.compile(r"(?i)densit|mass func|[pc][dm]f|c\.d\.f|distribution|entrop|mutual|kullback|\bkl\b")


@dataclass
class Survey:
    """
    letters      symbols that stand alone as numbers, without their scripts
    numbers      names that some formula has elsewhere than before a bracket
    events       letters that stand alone in a probability, and `values` those that it gives each
    indices      what some sum, product or range binds, and `sizes` what else stands in its limits
    families     the number of indices of each symbol that has a bound index below it
    written      every name that stands for a number, and `bounded` those that a directive uses
    fonts        the ways in which each name is set, and `alone` the runs of capitals that stand by themselves
    varying      the variables that the words give each proportion
    measures     the letters of probability that are used
    limits       the first and last values that sums, products and ranges give each index, by their spelling
    dates        the letters that count a recurrence, and `always` the formulas that hold at each from some value on
    valued       for each name that stands alone on the left of an equation, the letters on the right
    variables    the letters that some integral is taken in
    confined     the letters that some relation bounds, or puts in a set
    placed       each formula with its region, and `chance` what they show to be random, once a moment has asked
    account      what their prose says that is not read
    densities    what they show of densities, once one may have been met
    words        the rows that have been cut into words, each with all else that this depended on
    """

    letters: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    values: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    indices: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)
    families: dict[str, int] = field(default_factory=dict)
    measures: set[str] = field(default_factory=set)
    spellings: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    fonts: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    written: set[str] = field(default_factory=set)
    bounded: set[str] = field(default_factory=set)
    limits: dict[str, dict[tuple[str, str], tuple[Atoms, Atoms]]] = field(default_factory=lambda: defaultdict(dict))
    alone: set[str] = field(default_factory=set)
    dates: set[str] = field(default_factory=set)
    always: dict[object, tuple[str, int]] = field(default_factory=dict)
    valued: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    variables: set[str] = field(default_factory=set)
    confined: set[str] = field(default_factory=set)
    regions: Regions = field(default_factory=Regions)
    varying: dict[Shown, list[Atom]] = field(default_factory=dict)
    dependence: Dependence = field(default_factory=Dependence)
    subscripted: list[Atom] = field(default_factory=list)
    placed: list[tuple[Shown, Region]] = field(default_factory=list)
    account: Account = field(default_factory=lambda: Account((), {}))
    chance: Chance | None = None
    densities: Densities | None = None
    words: dict[object, list[Word]] = field(default_factory=dict)

    @cached_property
    def has_chance(self) -> bool:
        """Whether the words may speak of densities or of information."""
        return any(_CHANCE.search(shown.before + shown.after) for shown, _ in self.placed)

    def note(self, atoms: Atoms, in_formula: bool = True, is_whole_row: bool = True) -> None:
        """Take in one row. A bare mention, such as `$f$` in prose, is not `in_formula`."""
        pairs, at = shapes.partners(atoms), 0
        self._note_ranges(atoms)
        sides = shapes.cut(atoms, shapes.relations(atoms))
        if len(sides[0]) > 1 and shapes.is_lone_name(sides[0]) and is_whole_row:
            self.alone.add(run_together(sides[0]))
        if is_whole_row and sides[1:] and shapes.is_lone_name(sides[0]) and atoms[len(sides[0])].is_sign("="):
            self._note_value(sides[0], sides[1])
        if has_text(atoms, *symbols.INTEGRALS):
            rows = (atoms, *(atom.parts[0] for atom in atoms if atom.text == r"\frac"))
            self.variables |= {b.head for row in rows for a, b in pairwise(row) if a.key == "d" and shapes.is_symbol(b)}
        while at < len(atoms):
            if (atom := atoms[at]).kind in ("sign", "digit") and atom.plain and not shapes.is_big(atom):
                at += 1
                continue
            end = shapes.run_end(atoms, at)
            last = atoms[end - 1]
            inside = atoms[end + 1 : pairs[end]] if end in pairs else None
            word = run_together(atoms[at:end])
            if inside is not None and is_probability(word, inside):
                is_marked = not last.plain or word in symbols.CREDENCES
                self.measures.add(word + last.key.removeprefix(last.text) if is_marked else "P")
                self._note_events(inside)
                at = pairs[end] + 1
                continue
            if shapes.is_symbol(atom):
                self._note_name(atoms[at:end], inside, in_formula)
            elif shapes.is_big(atom):
                self._note_big(atom)
            else:
                for part in atom.parts:
                    self.note(part, in_formula, False)
            if last.sup and not shapes.is_big(last) and (len(last.sup) > 1 or not shapes.is_symbol(last)):
                self.note(last.sup, in_formula, False)
            at = end

    def _note_value(self, name: Atoms, value: Atoms) -> None:
        """In `c = n p`, it may be p that varies with n."""
        if not any(atom.text == "lim" or atom.text in symbols.INTEGRALS for atom in value):
            letters = {atom.head for atom in nested(value) if shapes.is_symbol(atom)}
            for own in (key(name), *(letters if all(map(shapes.is_symbol, value)) else ())):
                self.valued[own] |= letters - {own}

    def given_by(self, name: str) -> set[str]:
        """The letters on which the equations of the paper may make `name` depend."""
        found = [name]
        for own in found:
            found += sorted(self.valued.get(own, set()).difference(found))
        return set(found[1:])

    def finish(self) -> None:
        for atom in self.subscripted:
            if any(inner.head in self.indices for inner in atom.sub or ()):
                self.families.setdefault(atom.stem, len(index_pieces(atom.sub or ())))
        self.sizes -= self.indices
        self.letters |= self.sizes | self.indices

    def _note_name(self, run: Atoms, inside: Atoms | None, in_formula: bool) -> None:
        name = run_head(run)
        self.written.add(name)
        if run[1:]:
            self.written |= {*(atom.head for atom in run), key((replace(run[-1], text=run_together(run), sup=None),))}
        if inside is None and in_formula:
            self.numbers.add(name)
        self.fonts[fontless(name)].add(font_of(run))
        if len(run) == 1:
            self.letters.add(run[0].text)
        else:
            word = run_together(run)
            self.spellings["".join(sorted(word))].add(word)
        if run[-1].sub:
            self.subscripted.append(run[-1])

    def _note_events(self, atoms: Atoms) -> None:
        at = 0
        while at < len(atoms):
            atom, end = atoms[at], shapes.run_end(atoms, at)
            if end == at + 1 and atom.kind == "letter":
                self.events |= {atom.text, atom.head}
            if end + 1 < len(atoms) and shapes.is_relation(atoms[end]):
                self.values[run_head(atoms[at:end])].add(key(shapes.split(atoms[end + 1 :], ",", "|", r"\land")[0]))
            for part in atom.parts if atom.text != r"\tilde" else ():
                self._note_events(part)
            at = end

    def _note_big(self, big: Atom) -> None:
        condition = shapes.split(big.sub or (), "\\\\")[0]
        sides = shapes.cut(condition, shapes.relations(condition))
        bound = sides[1:-1] if len(sides) > 2 else sides if has_sign(condition, "<", r"\ne") else sides[:1]
        self.indices.update(atom.head for side in bound for atom in shapes.index_list(side) or ())
        self._note_sizes(big.sup or (), *(sides[-1:] if len(sides) > 2 else ()))
        if len(sides) == 2 and condition[len(sides[0])].is_sign("="):
            self.note_limits(shapes.Bounds(shapes.index_list(sides[0]) or (), sides[1], big.sup))

    def note_limits(self, bounds: shapes.Bounds) -> None:
        if bounds.first and bounds.last:
            for letter in bounds.indices:
                self.limits[letter.head][key(bounds.first), key(bounds.last)] = bounds.first, bounds.last

    def _note_ranges(self, atoms: Atoms) -> None:
        for at, atom in enumerate(atoms):
            if not atom.is_sign(r"\ldots"):
                continue
            before = [other for other in atoms[max(at - 8, 0) : at] if not other.is_sign(",", r"\{")]
            after = [other for other in atoms[at + 1 : at + 3] if not other.is_sign(",")]
            while before and before[-1].kind == "digit":
                before.pop()
            if len(before) > 1 and before[-1].is_sign("=", r"\in") and shapes.is_symbol(before[-2]):
                self.indices.add(before[-2].head)
                self._note_sizes(tuple(after[:1]))
            elif at + 2 < len(atoms) and atoms[at + 1].is_sign("+", r"\cdot", r"\times"):
                self._note_last_term(atoms[at + 2 : at + 3])
            elif at and atoms[at - 1].sub:
                self._note_last_term(atoms[at + 1 : at + 2])

    def _note_last_term(self, atoms: Atoms) -> None:
        """In `x_1 + ... + x_n`, x is a family and n is a size."""
        for atom in nested(atoms):
            if shapes.is_symbol(atom) and atom.sub and len(index_pieces(atom.sub)) == 1:
                self.families.setdefault(atom.stem, 1)
                self._note_sizes(atom.sub)

    def _note_sizes(self, *limits: Atoms) -> None:
        for limit in limits:
            if not has_sign(limit, "|"):
                self.sizes.update(atom.head for atom in limit if shapes.is_symbol(atom))


def run_head(run: Atoms) -> str:
    return key(run[:-1]) + run[-1].head


def font_of(run: Atoms) -> str:
    """What tells apart the ways to set one name: an upright letter, or an upright word below it."""
    return "upright " * (run[-1].upright and len(run[-1].text) == 1) + key(run[-1].sub or ())


@remembered
def fontless(spelling: str) -> str:
    return re.sub(r"\\(?:mathrm|text)\{([^{}]*)\}", r"\1", spelling)


def is_probability(word: str, inside: Atoms) -> bool:
    """A small p is a probability only before what could be events, since p(1 - q) is a product."""
    if word == "P" and inside[1:] and inside[0].kind == "digit" and not any(map(shapes.is_relation, inside)):
        return False  # a price, in P(1 + r)
    if word != "p":
        return word in symbols.PROBABILITIES
    return not any(atom.is_sign("+", "-", "/") or atom.text == r"\frac" for atom in inside) and any(
        shapes.is_symbol(atom) or atom.kind == "text" for atom in inside
    )


def index_pieces(subscript: Atoms) -> Sequence[Atoms]:
    """The indices in `i,j`, `ij` or `i+1`."""
    pieces = shapes.split(subscript, ",")
    if len(pieces) == 1 and all(a.kind in ("letter", "digit") for a in subscript) and not key(subscript).isdecimal():
        return [(atom,) for atom in subscript]
    return pieces

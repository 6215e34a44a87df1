r"""What depends on what, as far as derivatives care.

By custom a name is a constant, unless the paper makes it depend on the variable: it differentiates the name itself, as
in dy/dx or \dot y, or it says so in words, or an earlier equation gives the name a value that has the variable. Such a
name is a function in all of the paper, and `y` is read as `y(x)`. Where that cannot be done, the pair is `unclear`.

A first-order condition, or a line just after it, makes no name depend on the variable that it fixes. A derivative stays
opaque if nothing shows how its operand depends on the variable, if two names depend on each other, or if the operand
has a sum of the variable's family under another name.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, run_together
from symvet.read.latex.source import symbols
from symvet.read.latex.source.tokens import Source

DOTS = {r"\dot": 1, r"\ddot": 2}
ANY = "*"
"""The cause of a name that is only said to vary."""


@dataclass(frozen=True)
class Link:
    """A name depends on `variable`. `signs` say whether its derivatives in that are written as partial ones.

    With none, it does so `since` that place, where the words may say what it is: it then `is_named`.
    """

    variable: Atoms
    signs: frozenset[bool] = frozenset()
    since: Atom | None = None
    is_named: bool = False


@dataclass
class Dependence:
    """
    signatures  the lists of plain arguments that each function is written with
    arguments   those of each name that stands without them
    further     what else a function depends on, besides the arguments that it is written with
    links       for each name, by variable
    said        what the words alone say that each name depends on
    primed      the functions that stand with a prime, and `others` those whose primed letter is a name of its own
    arities     how many arguments each name has had, and `bare` those that some relation has with none
    signed      the places of the names that are only compared with numbers, as in u' > 0
    local       the places of the letters in a formula that the words confine, as "on (0, 1)" does
    slopes      the bare names whose prime is a derivative
    subscripts  1 if the letters of a function's arguments below it may mark derivatives, 2 if the words say so
    """

    signatures: dict[str, list[tuple[Atoms, ...]]] = field(default_factory=lambda: defaultdict(list))
    arguments: dict[str, tuple[Atoms, ...]] = field(default_factory=dict)
    further: dict[str, tuple[Atoms, ...]] = field(default_factory=dict)
    links: dict[str, dict[str, Link]] = field(default_factory=lambda: defaultdict(dict))
    said: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    unclear: set[tuple[str, str]] = field(default_factory=set)
    primed: set[str] = field(default_factory=set)
    others: set[str] = field(default_factory=set)
    arities: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    bare: set[str] = field(default_factory=set)
    signed: set[tuple[Source, int]] = field(default_factory=set)
    local: set[tuple[Source, int]] = field(default_factory=set)
    slopes: set[str] = field(default_factory=set)
    subscripts: int = 0
    has_calculus: bool = False
    indices: frozenset[str] = frozenset()

    def name(self, run: Atoms) -> str:
        """What is said of x_i is said of x_j. A power is no part of a name, and a star is."""
        last = run[-1]
        if len(run) == 1 and last.sub is None and last.sup is None:
            return last.stem
        is_member = any(atom.head in self.indices for atom in last.sub or ())
        is_label = last.sup is not None and (key(last.sup) in symbols.LABELS or _is_word(last.sup))
        return key(run[:-1]) + (last.stem + "_" if is_member else last.head) + f"^{key(last.sup or ())}" * is_label

    def names(self, atoms: Atoms) -> list[str]:
        """Each letter as a name, and each run of them too."""
        found: list[str] = []
        for row in _rows(atoms):
            for at, atom in enumerate(row):
                if shapes.is_symbol(atom):
                    found += (self.name((undotted(atom),)), self.name(row[at : shapes.run_end(row, at)]))
        return list(dict.fromkeys(found))

    def reaches(self, name: str, variable: str) -> bool:
        return variable in closure(name, lambda own: self.links.get(own, ()))

    def is_said_to_move(self, atoms: Atoms, variable: Atoms) -> bool:
        """Whether the words make a name in `atoms` depend on `variable`."""
        causes = {ANY, *self.names(variable)}
        names = (name for name in self.names(atoms) if name not in causes)
        return any(causes & closure(name, lambda own: self.said.get(own, ())) for name in names)

    def is_unclear(self, name: str, places: Iterable[int]) -> bool:
        """Whether a function may depend on one of these arguments in a way that its formula does not show."""
        listed = (own[at] for at in places for own in self.signatures.get(name, ()) if at < len(own))
        return any((name, variable) in self.unclear for argument in listed for variable in self.names(argument))

    def is_slope(self, name: Atom) -> bool:
        """Whether a subscript, a dot or an order in brackets may make `name` a derivative."""
        is_ordered = key((name.sup or ())[:1]) == "(" and name.head in self.primed
        return bool(self.places(name)) or name.text in DOTS or is_ordered

    def places(self, name: Atom) -> tuple[int, ...]:
        """The arguments in which `name`, such as F_{KL}, is a derivative, if it is one."""
        letters = [atom.key for atom in name.sub or () if not atom.is_sign(",")]
        for signature in self.signatures.get(name.stem, ()) if letters and self.subscripts else ():
            keys = [key(argument) for argument in signature]
            if self.subscripts > 1 and all(letter in map(str, range(1, len(keys) + 1)) for letter in letters):
                return tuple(int(letter) - 1 for letter in letters)
            if set(letters) <= set(keys) - self.indices and len(keys) + self.subscripts > 2:
                return tuple(map(keys.index, letters))
        return ()


def undotted(atom: Atom) -> Atom:
    if atom.text not in DOTS or not shapes.is_symbol(atom):
        return atom
    return replace(atom.parts[0][0], sub=atom.sub, sup=atom.sup, primes=atom.primes, start=atom.start, end=atom.end)


def applied_to(atoms: Atoms) -> tuple[Atoms, Sequence[Atoms]] | None:
    """The name and the arguments, if `atoms` are one name, perhaps with arguments."""
    end = shapes.run_end(atoms, 0) if atoms else 0
    if not shapes.is_lone_name(atoms[:end]) or run_together(atoms[:end]) in symbols.FUNCTIONS:
        return None
    if end == len(atoms):
        return atoms, []
    is_listed = shapes.is_bracketed(atoms[end:]) and atoms[end].text == "("
    return (atoms[:end], shapes.split(atoms[end + 1 : -1], ",", ";")) if is_listed else None


def _is_word(script: Atoms) -> bool:
    return (
        len(script) == 1
        and script[0].kind in ("letter", "text")
        and script[0].text.isalpha()
        and script[0].text[1:] > ""
    )


def _rows(atoms: Atoms) -> Iterator[Atoms]:
    """`atoms` and the rows within them, but for subscripts."""
    yield atoms
    for atom in atoms:
        for part in (*(() if shapes.is_symbol(atom) else atom.parts), atom.sup or ()):
            yield from _rows(part) if part else ()


def closure(start: str, following: Callable[[str], Iterable[str]]) -> set[str]:
    return spread(following(start), following)


def spread(names: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    """`names`, and all that follow from them."""
    found = set(names)
    pending = list(found)
    while pending:
        fresh = set(following(pending.pop())) - found
        found |= fresh
        pending += fresh
    return found

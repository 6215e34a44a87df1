"""A formula as it looks on the page: a row of atoms, each a nucleus with its scripts, as in TeX.

Spacing, sizes of brackets, colours and braces that do not show are gone, and each sign has one spelling. So
`{\\bar{c}}_1` and `\\overline{c_{1}}` are the same atom. What cannot be understood is an atom too, of the kind `bad`,
and so is a macro whose meaning is in `doubt`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain
from operator import attrgetter
from typing import Literal, TypeAlias

from symvet.document.errors import InputError, Place
from symvet.read.latex.source.tokens import Source

TOUCHING, SPACED, APART = range(3)
_SPACED, _TEXT = attrgetter("spaced"), attrgetter("text")

Atoms: TypeAlias = tuple["Atom", ...]


@dataclass(eq=False, slots=True)
class Atom:
    """A `letter` is any one symbol or upright word, and a `compound` (fraction, root, accent, cases) has `parts`.

    `gap` is the space before it, and `side` says which way a bar or bracket faces, where the author said so.
    An `upright` letter is in \\mathrm or its kin, which its key does not show.
    `names` pairs the label of each under- or overbrace that starts here with what it spans.

    The rest follows from those. `sign` is its text if it is a sign, and it is `plain` if it has no script or prime.
    `stem` is the nucleus and primes as LaTeX, `head` adds the subscript, and `key` the superscript. `spaced` is its key
    as it may stand before a letter. `inner` has the atoms in its parts and scripts, however deep.

    An atom is never changed, but that `Drafts` moves it after an edit.
    """

    kind: Literal["letter", "digit", "sign", "text", "compound", "hole", "doubt", "bad"]
    text: str
    source: Source
    start: int
    end: int
    gap: int = TOUCHING
    parts: tuple[Atoms, ...] = ()
    sub: Atoms | None = None
    sup: Atoms | None = None
    primes: int = 0
    side: str = ""
    upright: bool = False
    sup_start: int = 0
    names: tuple[tuple[Atoms, Atoms], ...] = ()
    sign: str = field(init=False)
    plain: bool = field(init=False)
    stem: str = field(init=False)
    head: str = field(init=False)
    key: str = field(init=False)
    spaced: str = field(init=False)
    inner: Atoms = field(init=False)

    def __post_init__(self) -> None:
        text, kind, parts, sub, sup = self.text, self.kind, self.parts, self.sub, self.sup
        if self.source.atoms is not None:
            self.source.atoms.append(self)
        self.sign = text if kind == "sign" else ""
        self.plain = sub is None and sup is None and not self.primes
        if self.plain and len(text) == 1 and not parts:
            self.stem = self.head = self.key = self.spaced = text
            self.inner = ()
            return
        stem = text + "".join([f"{{{key(part)}}}" for part in parts]) if parts else text
        if kind in ("letter", "text") and text[1:] and text[0] != "\\":
            stem = rf"\mathrm{{{stem}}}" if kind == "letter" else rf"\text{{{stem.strip()}}}"
        self.stem = stem = stem + "'" * self.primes if self.primes else stem
        self.head = head = stem if sub is None else f"{stem}_{{{key(sub)}}}"
        self.key = whole = head if sup is None else f"{head}^{{{key(sup)}}}"
        self.spaced = whole + " " if whole and whole[0] == "\\" and whole[-1].isalpha() else whole
        self.inner = nested((*chain(*parts), *(sub or ()), *(sup or ()))) if parts or sub or sup else ()

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    def is_sign(self, *texts: str) -> bool:
        return self.sign in texts

    def but(self, **changes: object) -> Atom:
        """As `dataclasses.replace`, in half the time, for what is done to most atoms."""
        values = list(_VALUES(self))
        for name, value in changes.items():
            values[_POSITIONS[name]] = value
        return Atom(*values)


_POSITIONS = {own.name: at for at, own in enumerate(fields(Atom)) if own.init}
_VALUES = attrgetter(*_POSITIONS)


class Unreadable(InputError):
    """A formula that cannot be read. The rest of the paper still can."""

    def __init__(self, cause: str, at: Atom | Place) -> None:
        super().__init__(cause, at.place if isinstance(at, Atom) else at)


def key(atoms: Sequence[Atom]) -> str:
    """`atoms` as LaTeX in one spelling. Two rows look alike just when their keys are equal."""
    if len(atoms) < 2:
        return atoms[0].key.rstrip() if atoms else ""
    return "".join(map(_SPACED, atoms)).rstrip()


def run_together(atoms: Sequence[Atom]) -> str:
    """Their texts."""
    return atoms[0].text if len(atoms) == 1 else "".join(map(_TEXT, atoms))


def has_sign(atoms: Iterable[Atom], *signs: str) -> bool:
    for atom in atoms:  # noqa: SIM110  # a generator takes three times as long
        if atom.sign in signs:
            return True
    return False


def has_text(atoms: Iterable[Atom], *texts: str) -> bool:
    for atom in atoms:  # noqa: SIM110
        if atom.text in texts:
            return True
    return False


def nested(atoms: Sequence[Atom]) -> Atoms:
    """Every atom, those in scripts and parts too."""
    found: list[Atom] = []
    for atom in atoms:
        found.append(atom)
        if atom.inner:
            found += atom.inner
    return tuple(found)

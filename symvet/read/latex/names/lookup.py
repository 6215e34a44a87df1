"""What a name stands for: an index, a declared or defined name, a member of a family, or a new unknown."""

from __future__ import annotations

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

from symvet.document.errors import InputError
from symvet.document.events import EventFamily, Outcome
from symvet.document.matrices import is_letter, is_matrix
from symvet.document.reading import Span
from symvet.document.spans import is_whole
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Definition,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Term,
    Use,
    Var,
)
from symvet.document.tree import N, Node, walk
from symvet.read import plain
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.declared import (
    Defined,
    Match,
    Names,
    Range,
    Register,
    is_family,
    pattern_of,
    patterns_for,
    plain_name,
    substituted,
)
from symvet.read.latex.names.sorts import ARRAYS, SCOPE, Evidence, Region, Shape, Trait
from symvet.read.latex.names.usage import Survey, font_of, fontless, index_pieces, run_head
from symvet.read.latex.outline.scopes import Shown

Bound: TypeAlias = Mapping[str, Var]
IDENTIFIER = re.compile(r"[^\W\d]\w*'*")
PROBABILITY = re.compile(r"\bP\((?:[^()]|\([^()]*\))*\)")
EULER = Apply("exp", (Number("1"),))
T = TypeVar("T", bound=Term)
_WIDEST_FIRST: tuple[Shape, ...] = ("matrix", "row", "column", "unknown", "number")
_READING = "it is defined in terms of itself"


@dataclass
class Paper:
    """What all the formulas of a paper share.

    `spans` has the parts of each definition, and `loose` the x and i of each name like x_i whose i nothing binds.
    `unknowns` has the spelling of each undeclared number, and `functions` that of each unknown function.
    """

    survey: Survey
    register: Register = field(default_factory=Register)
    spans: dict[Definition, tuple[tuple[Node, Span], ...]] = field(default_factory=dict)
    shapes: dict[Definition, Shape] = field(default_factory=dict)
    loose: dict[Term, set[str]] = field(default_factory=dict)
    unknowns: dict[str, str] = field(default_factory=dict)
    functions: dict[str, str] = field(default_factory=dict)
    serials: Iterator[int] = field(default_factory=lambda: itertools.count(1))


class NameReader(ABC):
    """Reads one expression. `taken` says which of its doubtful places get their second reading.

    Afterwards `parts` has the span of each subterm, `doubts` the doubtful places, and `free` the declared indices
    that nothing in it binds. Its `region` is that of the first atom that it reads.
    """

    def __init__(self, names: Names, paper: Paper, taken: frozenset[Atom] = frozenset()) -> None:
        self.names, self.paper, self.taken = names, paper, taken
        self.survey, self.register = paper.survey, paper.register
        self.parts: list[tuple[Node, Span]] = []
        self.doubts: dict[Atom, None] = {}
        self.free: dict[str, Range] = {}
        self.region = self.survey.regions.paper
        self._user: Region | None = None
        self._is_located = False
        self._shapes: dict[Term, Shape] = {}

    @abstractmethod
    def term(self, atoms: Atoms, bound: Bound) -> Term: ...

    def locate(self, written: Atom | Shown) -> None:
        if not self._is_located and written.source.file:
            self.region, self._is_located = self.survey.regions.at(written), True

    def placed(self, node: N, first: Atom, *ends: Atom) -> N:
        start, end = first.start, first.end
        for atom in ends:
            start, end = start if start < atom.start else atom.start, end if end > atom.end else atom.end
        self.parts.append((node, Span(first.source.file, start, end)))
        return node

    def second_reading(self, at: Atom) -> bool:
        self.doubts[at] = None
        return at in self.taken

    def shaped(self, term: T, shape: Shape) -> T:
        self._shapes[term] = shape
        return term

    def shape(self, term: Term) -> Shape:
        if term not in self._shapes:
            match term:
                case Add(parts) | Mul(parts) | Cases(parts):
                    found = {self.shape(part) for part in parts}
                    self._shapes[term] = min(found, key=_WIDEST_FIRST.index)
                case Neg(inner) | Bracket(inner) | Div(inner) | Bind(body=inner):
                    self._shapes[term] = self.shape(inner)
                case _:
                    self._shapes[term] = "number"
        return self._shapes[term]

    def index(self, letter: Atom) -> Var:
        """A bound index. It has a name of its own if the same letter is a number elsewhere."""
        if letter.head in self.names.ranges:
            return self.names.ranges[letter.head].index
        name, latex = self.register.spelt((letter,))
        if self.region.paper.near(letter.head, "free") and letter.head not in self.survey.bounded:
            name, latex = self._apart(name, letter.head, "index"), letter.head
        return Var(name, "index", latex=latex)

    def inner_index(self, index: Var, bound: Bound) -> Var:
        """An index that hides one of the same letter around it."""
        return Var(self._apart(index.name, index.name, len(bound)), "index", latex=index.latex or index.name)

    def _apart(self, name: str, *owner: object) -> str:
        stem = name.rstrip("'")
        return self.register.name(f"{stem}_{name[len(stem) :]}", owner)

    def varying(self, atom: Atom, bound: Bound) -> Term | None:
        """The index or parameter that `atom` is, whatever stands above it."""
        if atom.head in bound:
            return bound[atom.head]
        if atom.head in self.names.ranges:
            return self.free.setdefault(atom.head, self.names.ranges[atom.head]).index
        return None

    def name(self, atoms: Atoms, match: Match | None, bound: Bound) -> Term:
        spelling = key(atoms)
        if spelling in bound:
            found = bound[spelling]
            return found if isinstance(found, Var) and found.kind == "index" else self._sorted(found, atoms)
        if match is None:
            if spelling in self.names.ranges:
                return self.free.setdefault(spelling, self.names.ranges[spelling]).index
            return self._undeclared(atoms, bound)
        meaning, arguments = match.meaning, match.arguments
        if isinstance(meaning, Defined):
            self._refuse_complex(atoms)
            return self._use(meaning, arguments, atoms, bound)
        if is_family(meaning):
            assert isinstance(meaning, Element)
            return Element(meaning.family, tuple(self.term(at, bound) for at in arguments), meaning.latex)
        assert isinstance(meaning, Term)
        is_real = isinstance(meaning, Var) and meaning.kind == "real"
        self.region.used.setdefault((spelling, "number" if is_real else "size"), Evidence("it is declared", atoms[0]))
        return meaning

    def _sorted(self, term: Term, atoms: Atoms) -> Term:
        shape = self.region.shape(atoms)
        if shape in ARRAYS:
            self.region.settle(atoms, "matrix" if shape == "matrix" else "vector", "it is a capital beside matrices")
        else:
            self.region.settle(atoms, "operand")
        is_turned = self.region.anywhere(SCOPE, "matrix") or not self.region.anywhere(run_head(atoms), "last factor")
        if atoms[-1].primes == 1 and shape != "number" and is_turned:
            shape = "matrix"  # it may be a transpose
        return self.shaped(term, shape)

    def _refuse_complex(self, atoms: Atoms) -> None:
        last, spelling = atoms[-1], key(atoms)
        if self.region.is_complex(atoms) or (spelling == "i" and self._is_imaginary(last)):
            cause = f"{spelling} may be a complex number, and only real ones are checked: if it is real, say `real`"
            raise Unreadable(cause, last)

    def _undeclared(self, atoms: Atoms, bound: Bound) -> Term:
        last, spelling = atoms[-1], key(atoms)
        self._refuse_complex(atoms)
        is_array = spelling in self.region.arrays and self.region.arrays[spelling].kind != "number"
        if spelling in ("e", r"\pi") and not is_array and (constant := self._constant(last)) is not None:
            return constant
        if (spelling, "changing") in self.region.paper.found:
            return Opaque(spelling, tuple(bound.values()), next(self.paper.serials))
        if spelling == "i" and not (self._whole("i") or self.region.anywhere("i", "own") or "i" in self.survey.indices):
            return Opaque(spelling)  # it may be the imaginary unit
        may_vary = bool(last.inner and (bound or self.names.ranges))
        varies = may_vary and any(
            self._is_bound(atom, bound) for atom in nested((*(last.sub or ()), *(last.sup or ())))
        )
        if last.sub and last.sup is None and (varies or last.stem in self.survey.families):
            if (member := self._element(atoms, bound, varies)) is not None:
                return self._sorted(member, atoms)
            varies = varies or any(atom.head in self.survey.indices for atom in last.sub)
        if varies or (may_vary and any(self._is_bound(atom, bound) for part in last.parts for atom in nested(part))):
            return self._sorted(self._written(atoms, bound), atoms)
        fonts = self.survey.fonts.get(fontless(run_head(atoms)), ())
        is_set = last.text.startswith((r"\mathcal", r"\mathbb", r"\mathscr")) or len(last.text.split()) > 3
        if is_set or (len(fonts) > 1 and font_of(atoms) != min(fonts, key=lambda font: (len(font), font))):
            return self._sorted(self._written(atoms, bound), atoms)
        return self._sorted(self._unknown(atoms), atoms)

    def _is_bound(self, atom: Atom, bound: Bound) -> bool:
        return any(name in bound or name in self.names.ranges for name in (atom.head, *letters_in(atom)))

    @abstractmethod
    def _written(self, atoms: Atoms, bound: Bound, everything: bool = False) -> Term:
        """A name as an opaque piece, which depends on the indices in it, or on `everything` that is bound."""

    def _is_imaginary(self, letter: Atom) -> bool:
        is_constant = self.region.near("i", "constant") and not self.region.shows("i", "fraction")
        return (letter.upright or is_constant) and not self.region.whole("i")

    def _constant(self, letter: Atom) -> Term | None:
        """Euler's number or pi, unless the letter is the paper's own. If it may be either, it is opaque."""
        name, region = letter.head, self.region
        is_own, is_constant = region.near(name, "own") or name in self.survey.bounded, region.near(name, "constant")
        if name == "e" and not is_own and (letter.upright or is_constant) and not self._is_described(name):
            return EULER
        if name == "e" and not is_constant and not letter.upright and not is_own and region.anywhere(name, "constant"):
            return Opaque(name)
        if name == "e":
            return Opaque(name) if is_constant else None
        if is_constant and not is_own:
            return Apply("pi", ())
        return None if is_own and not is_constant else Opaque(name)

    def _is_described(self, name: str) -> bool:
        evidence = self.region.paper.found.get((name, "own"))
        return evidence is not None and evidence.why.startswith("the words")

    def _element(self, atoms: Atoms, bound: Bound, varies: bool) -> Term | None:
        """x_i as a member of a family, if its indices are whole numbers."""
        last = atoms[-1]
        assert last.sub
        pieces = index_pieces(last.sub)
        if self.survey.families.get(last.stem, 1) == len(last.sub) > len(pieces):
            pieces = [(digit,) for digit in last.sub]
        if not all(pieces):
            raise Unreadable(f"an index of {key(atoms)} is missing", last)
        letters = [atom.head for atom in last.sub if atom.kind not in ("digit", "sign")]
        if not varies and not all(self._whole(letter) or letter in self.names.plain for letter in letters):
            return None
        try:
            indices = tuple(self.term(piece, bound) for piece in pieces)
        except Unreadable:
            return None
        name, latex = self.family((*atoms[:-1], replace(last, sub=None)), len(indices))
        return Element(name, indices, latex) if all(map(is_whole, indices)) else None

    def is_bare(self, name: str) -> bool:
        """Whether a letter is a number somewhere with no subscript."""
        return name in self.survey.numbers or name in self.survey.sizes or name in self.survey.regions.operands

    def family(self, stem: Atoms, count: int) -> tuple[str, str]:
        """The name and LaTeX of a family. They are its own if the letter is also a number, or another family."""
        name, latex = self.register.spelt(stem)
        is_number = self.is_bare(key(stem))
        if is_number or count != self.survey.families.get(stem[-1].stem, count):
            return self._apart(name, key(stem), count), key(stem)
        return name, latex

    def _whole(self, spelling: str) -> Trait | None:
        """A definition speaks of the sizes of the place where it is used."""
        return (self._user or self.region).whole(spelling)

    def _may_be_event(self, name: str) -> bool:
        values = self.survey.values.get(name, set())
        return any(map(str.isdecimal, values)) and (len(values) == 1 or (name, "binary") in self.region.paper.found)

    def _unknown(self, atoms: Atoms) -> Var:
        name, latex = self.register.spelt(atoms)
        if key(atoms) in self.survey.regions.events or self._may_be_event(key(atoms)):
            name, latex = self._apart(name, key(atoms), "number"), key(atoms)
        self.paper.unknowns[name] = key(atoms)
        return self._unknown_here(name, latex)

    def apart(self, size: Var) -> Var:
        spelling = self.paper.unknowns[size.name]
        return Var(self._apart(size.name, spelling, "size"), size.kind, size.least, spelling)

    def as_here(self, unknown: Var) -> Var:
        """An undeclared number, with the sort that it has in this region."""
        return self._unknown_here(unknown.name, unknown.latex)

    def _unknown_here(self, name: str, latex: str) -> Var:
        spelling = self.paper.unknowns[name]
        whole = self._whole(spelling)
        if whole == "size":
            return Var(name, "size", int(spelling not in self.survey.indices), latex)
        return Var(name, "integer" if whole else "real", 0, latex, "")

    def _use(self, defined: Defined, arguments: Sequence[Atoms], atoms: Atoms, bound: Bound) -> Term:
        varying = any(self._is_bound(atom, bound) for row in arguments for atom in nested(row))
        try:
            definition = self.instance(defined, None if varying else tuple(arguments))
        except InputError as error:
            raise Unreadable(f"this rests on the definition at {defined.place}: {error.message}", atoms[0]) from None
        use = Use(definition, tuple(self.term(row, bound) for row in arguments[: len(definition.parameters)]))
        pairs = list(zip(definition.parameters, use.arguments, strict=True))
        changed = {p.name for p, a in pairs if p.kind == "real" and p != (a.children[0] if is_letter(a) else a)}
        for inner in (node for node in walk(definition.body) if isinstance(node, Definition)) if changed else ():
            if hidden := changed & {str(v) for v in inner.body.free_symbols - set(inner.parameters)}:
                raise Unreadable(f"{inner.name} depends on {min(hidden)} too: define it with that argument", atoms[0])
        letters = {node.children[0] for node in walk(definition.body) if is_letter(node)}
        unfit = any(
            not is_whole(a) if p.kind != "real" else is_matrix(a) != (p in letters) or self._may_be_array(a, p)
            for p, a in pairs
        )
        if unfit or self._hides_index(defined, bound):
            return self._sorted(self._written(atoms, bound, everything=True), atoms[:1])
        shape = self.paper.shapes.get(definition, "number")
        is_open = shape == "unknown" or (shape == "number" and self.region.shows(key(atoms), "matrix"))
        own = self.region.shape(atoms[:1]) if is_open and shapes.is_symbol(atoms[0]) else shape
        return self.shaped(use, own)

    def _may_be_array(self, argument: Term, parameter: Var) -> bool:
        return argument != parameter and self.shape(argument) in ARRAYS and not is_matrix(argument)

    def _hides_index(self, defined: Defined, bound: Bound) -> bool:
        """Whether the body has a letter that is no parameter, and that a sum binds at the place of use."""
        if isinstance(defined.body, str) or not bound:
            return False
        letters = {atom.head for atom in nested(defined.body)} - set(parameter_spellings(defined))
        letters -= {letter.head for atom in nested(defined.body) if shapes.is_big(atom) for letter in atom.sub or ()}
        return any(not (isinstance(bound[name], Var) and bound[name].kind == "real") for name in letters & set(bound))

    def instance(self, defined: Defined, fixed: tuple[Atoms, ...] | None) -> Definition:
        """Where the parameters do not work as indices, `fixed` subscripts are put in as text: OR_1 then uses p_1."""
        if not fixed or isinstance(defined.body, str) or any(p.kind == "real" for p in defined.parameters):
            return self.definition(defined)
        if all(spelling in self.survey.indices for spelling in parameter_spellings(defined)):
            with suppress(InputError):
                return self.definition(defined)
        return self.definition(defined, fixed)

    def definition(self, defined: Defined, fixed: tuple[Atoms, ...] = ()) -> Definition:
        user = self._user or self.region
        case = f"{','.join(map(key, fixed))} {id(user)}"
        if case not in defined.read:
            if fixed and _READING in defined.read.values():  # as x_n = x_{n-1} + 1 would go on for ever
                raise Unreadable(_READING, defined.place)
            defined.read[case] = defined.fault or _READING
            try:
                if not defined.fault:
                    reader = type(self)(defined.names or self.names, self.paper)
                    reader._user = user
                    defined.read[case] = reader._defined(defined, fixed)
            except InputError as error:
                defined.read[case] = error.message
                raise
        found = defined.read[case]
        if isinstance(found, str):
            raise Unreadable(found, defined.place)
        return found

    def _defined(self, defined: Defined, fixed: tuple[Atoms, ...]) -> Definition:
        if isinstance(defined.body, str):
            names = {**self.plain_names(defined.body), **{p.name: p for p in defined.parameters}}
            body = plain.read_term(defined.body, names, defined.place)
            return Definition(defined.title, defined.parameters, body, key(defined.pattern))
        bound = parameter_spellings(defined)
        if fixed:
            pattern = substituted(defined.pattern, {f"#{at}": row for at, row in enumerate(fixed, 1)})
            body = self.term(substituted(defined.body, dict(zip(bound, fixed, strict=True)), in_scripts=True), {})
            found = Definition(plain_name(pattern) + defined.version, (), body, key(pattern))
        else:
            found = Definition(defined.title, defined.parameters, self.term(defined.body, bound), key(defined.pattern))
        if self.doubts:
            raise Unreadable("it can be read in two ways: add brackets", next(iter(self.doubts)))
        if self.free:
            raise Unreadable(f"it uses the index {next(iter(self.free))}, which its name lacks", defined.place)
        self.paper.spans[found], self.paper.shapes[found] = tuple(self.parts), self.shape(found.body)
        return found

    def plain_names(self, text: str) -> plain.Names:
        """What the names in a plain formula stand for, so that they mean the same as in LaTeX."""
        found: dict[str, Term | Definition | Outcome | EventFamily] = {}
        outside = set(IDENTIFIER.findall(PROBABILITY.sub("", text)))
        for name in set(IDENTIFIER.findall(text)) - {"P"}:
            meaning, atoms = self.names.plain.get(name), patterns_for(name)[0]
            if isinstance(meaning, Defined):
                if name in outside:
                    found[name] = self.definition(meaning)
            elif isinstance(meaning, Term | Outcome | EventFamily):
                found[name] = meaning
            elif len(atoms) > 1 or not shapes.is_symbol(atoms[0]):
                continue
            elif re.search(rf"\b{name}\[", text):
                if name in outside and atoms[0].stem in self.survey.families:
                    family, latex = self.family(atoms, self.survey.families[atoms[0].stem])
                    found[name] = Element(family, (), latex)
            elif atoms[0].head in self.survey.sizes or (atoms[0].sub and atoms[0].stem in self.survey.families):
                found[name] = self._undeclared(atoms, {})
            elif name not in outside and atoms[0].head in self.survey.events:
                spelt, latex = self.register.spelt(atoms)
                found[name] = Outcome(spelt, latex=latex)
            elif name in outside and atoms[0].head in self.survey.written - self.survey.indices:
                found[name] = self._unknown(atoms)
        return found


def letters_in(atom: Atom) -> list[str]:
    """The letters that words may use as indices, as in `\\text{voter i}` and `\\mathrm{it}`."""
    if atom.kind not in ("text", "letter") or len(atom.text) < 2 or atom.text[0] == "\\":
        return []
    return [letter for word in re.findall(r"\b(?:[b-z]|[ijkt]{2,3})\b", atom.text) for letter in word]


def parameter_spellings(defined: Defined) -> dict[str, Var]:
    return {key(pattern_of(p.latex) if p.latex else patterns_for(p.name)[0]): p for p in defined.parameters}

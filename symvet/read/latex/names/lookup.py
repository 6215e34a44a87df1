"""What a name stands for: an index, a declared or defined name, a member of a family, or a new unknown."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from symvet.document.errors import InputError
from symvet.document.events import EventFamily, Outcome
from symvet.document.reading import Span
from symvet.document.terms import Apply, Definition, Element, Number, Term, Use, Var
from symvet.document.tree import N, Node, walk
from symvet.read import plain
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.declared import (
    Defined,
    Names,
    Range,
    Register,
    is_family,
    pattern_of,
    patterns_for,
    plain_name,
    substituted,
)
from symvet.read.latex.names.usage import Survey, fontless, index_pieces, run_head
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.source import symbols

Bound: TypeAlias = Mapping[str, Var]
IDENTIFIER = re.compile(r"[^\W\d]\w*'*")
PROBABILITY = re.compile(r"\bP\((?:[^()]|\([^()]*\))*\)")
_READING = "it is defined in terms of itself"


@dataclass
class Paper:
    """What all the formulas of a paper share.

    `spans` has the parts of each definition, and `loose` the x and i of each name like x_i whose i nothing binds.
    """

    survey: Survey
    register: Register = field(default_factory=Register)
    spans: dict[Definition, tuple[tuple[Node, Span], ...]] = field(default_factory=dict)
    loose: dict[Var, set[str]] = field(default_factory=dict)


class NameReader(ABC):
    """Reads one expression. `taken` says which of its doubtful places get their second reading.

    Afterwards `parts` has the span of each subterm, `doubts` the doubtful places, and `free` the declared indices
    that nothing in it binds.
    """

    def __init__(self, names: Names, paper: Paper, taken: frozenset[Atom] = frozenset()) -> None:
        self.names, self.paper, self.taken = names, paper, taken
        self.survey, self.register = paper.survey, paper.register
        self.parts: list[tuple[Node, Span]] = []
        self.doubts: dict[Atom, None] = {}
        self.free: dict[str, Range] = {}

    @abstractmethod
    def term(self, atoms: Atoms, bound: Bound) -> Term: ...

    def placed(self, node: N, first: Atom, *ends: Atom) -> N:
        end = max(atom.end for atom in (first, *ends))
        self.parts.append((node, first.source.span(min(atom.start for atom in (first, *ends)), end)))
        return node

    def second_reading(self, at: Atom) -> bool:
        self.doubts[at] = None
        return at in self.taken

    def index(self, letter: Atom) -> Var:
        if letter.head in self.names.ranges:
            return self.names.ranges[letter.head].index
        name, latex = self.register.spelt((letter,))
        return Var(name, "index", latex=latex)

    def name(self, word: Word, bound: Bound) -> Term:
        spelling = key(word.atoms)
        if spelling in bound:
            return bound[spelling]
        if word.match is None:
            if spelling in self.names.ranges:
                return self.free.setdefault(spelling, self.names.ranges[spelling]).index
            return self._undeclared(word.atoms, bound)
        meaning, arguments = word.match.meaning, word.match.arguments
        if isinstance(meaning, Defined):
            return self._use(meaning, arguments, word.atoms[0], bound)
        if is_family(meaning):
            assert isinstance(meaning, Element)
            return Element(meaning.family, tuple(self.term(at, bound) for at in arguments), meaning.latex)
        assert isinstance(meaning, Term)
        return meaning

    def _undeclared(self, atoms: Atoms, bound: Bound) -> Term:
        last, spelling = atoms[-1], key(atoms)
        if len(self.survey.fonts.get(fontless(run_head(atoms)), ())) > 1:
            raise Unreadable(f"{fontless(spelling)} is set in two fonts: use one, or declare each name", last)
        if spelling == "e" and self.survey.euler:
            if spelling in self.survey.bounded:
                raise Unreadable("e may be Euler's number or an unknown: declare it with `real`, or write \\exp", last)
            return Apply("exp", (Number("1"),))
        if spelling == r"\pi" and spelling not in self.survey.bounded:
            raise Unreadable(r"the constant \pi is not available: if it is an unknown, declare it with `real`", last)
        if last.text == r"\vec" or last.text.partition("{")[0] in symbols.SYMBOL_FONTS:
            raise Unreadable(f"{spelling} may be a vector, a matrix or a set: declare it if it is a number", last)
        if last.kind == "text" and len(last.text.split()) > 3:
            raise Unreadable(f'the words "{last.text}" are neither a name nor a reason', last)
        indices = {*bound, *self.names.ranges}
        if any(atom.head in indices for atom in nested(last.sup or ())):
            raise Unreadable(f"{spelling} has an index above it: declare it with `family`", last)
        varies = any(atom.head in indices for atom in nested(last.sub or ()))
        if last.sub and (varies or last.stem in self.survey.families):
            stem = self.register.spelt((*atoms[:-1], replace(last, sub=None)))
            pieces = index_pieces(last.sub)
            if self.survey.families.get(last.stem, 1) == len(last.sub) > len(pieces):
                pieces = [(digit,) for digit in last.sub]
            if not all(pieces):
                raise Unreadable(f"an index of {spelling} is missing", last)
            letters = [atom.head for atom in last.sub if atom.kind not in ("digit", "sign")]
            if varies or all(letter in self.survey.sizes or letter in self.names.plain for letter in letters):
                return Element(stem[0], tuple(self.term(piece, bound) for piece in pieces), stem[1])
            if any(len(letter) == 1 and letter.islower() for letter in letters):
                self.paper.loose[self._unknown(atoms)] = {stem[0], *letters}
        return self._unknown(atoms)

    def _unknown(self, atoms: Atoms) -> Var:
        name, latex = self.register.spelt(atoms)
        return Var(name, "size", 1, latex) if run_head(atoms) in self.survey.sizes else Var(name, latex=latex)

    def _use(self, defined: Defined, arguments: Sequence[Atoms], at: Atom, bound: Bound) -> Use:
        varying = any(a.head in bound or a.head in self.names.ranges for row in arguments for a in nested(row))
        try:
            definition = self.instance(defined, None if varying else tuple(arguments))
        except InputError as error:
            raise Unreadable(f"this rests on the definition at {defined.place}: {error.message}", at) from None
        use = Use(definition, tuple(self.term(row, bound) for row in arguments[: len(definition.parameters)]))
        changed = {
            p.name for p, a in zip(definition.parameters, use.arguments, strict=True) if p.kind == "real" and p != a
        }
        for inner in (node for node in walk(definition.body) if isinstance(node, Definition)) if changed else ():
            if hidden := changed & {str(v) for v in inner.body.free_symbols - set(inner.parameters)}:
                raise Unreadable(f"{inner.name} depends on {min(hidden)} too: define it with that argument", at)
        return use

    def instance(self, defined: Defined, fixed: tuple[Atoms, ...] | None) -> Definition:
        """Where the parameters do not work as indices, `fixed` subscripts are put in as text: OR_1 then uses p_1."""
        if not fixed or isinstance(defined.body, str) or any(p.kind == "real" for p in defined.parameters):
            return self.definition(defined)
        if all(spelling in self.survey.indices for spelling in parameter_spellings(defined)):
            with suppress(InputError):
                return self.definition(defined)
        return self.definition(defined, fixed)

    def definition(self, defined: Defined, fixed: tuple[Atoms, ...] = ()) -> Definition:
        case = ",".join(map(key, fixed))
        if case not in defined.read:
            defined.read[case] = defined.fault or _READING
            try:
                if not defined.fault:
                    defined.read[case] = type(self)(defined.names or self.names, self.paper)._defined(defined, fixed)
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
        self.paper.spans[found] = tuple(self.parts)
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
            elif len(atoms) > 1 or not shapes.is_symbol(atoms[0]) or re.search(rf"\b{name}\[", text):
                continue
            elif atoms[0].head in self.survey.sizes or (atoms[0].sub and atoms[0].stem in self.survey.families):
                found[name] = self._undeclared(atoms, {})
            elif name not in outside and atoms[0].head in self.survey.events:
                spelt, latex = self.register.spelt(atoms)
                found[name] = Outcome(spelt, latex=latex)
            elif name in outside and atoms[0].head in self.survey.written - self.survey.indices:
                found[name] = self._unknown(atoms)
        return found


def parameter_spellings(defined: Defined) -> dict[str, Var]:
    return {key(pattern_of(p.latex) if p.latex else patterns_for(p.name)[0]): p for p in defined.parameters}

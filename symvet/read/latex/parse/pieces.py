"""Makes opaque pieces of what has clear ends and is not understood.

A piece is the same unknown wherever the same thing is written. Each index or parameter that is bound around it is one
of its arguments, so nothing that varies is taken for a constant. So is every other name within it.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from symvet.document.derivatives import anywhere
from symvet.document.terms import Apply, Bracket, Cases, Opaque, Pow, Term, bare
from symvet.document.tree import walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, key, nested, run_together
from symvet.read.latex.names.declared import Measure, unraised
from symvet.read.latex.names.lookup import Bound, NameReader, letters_in
from symvet.read.latex.names.sorts import ARRAYS, Shape
from symvet.read.latex.names.special import function_at
from symvet.read.latex.parse.extents import bound_within, is_vague
from symvet.read.latex.source import symbols
from symvet.theories.densities.syntax import NAMED

MOST_HOLES = 9
_DENSITIES = {"p", "q", r"\pi", *symbols.PROBABILITIES}
_LETTERS = ("f", "g", "u", "F")  # which may be densities or distribution functions
_OF_INFORMATION = ("H", "h", r"\mathbb{H}", r"\mathcal{H}", "I", "KL", "D")
_NUMBERS = {*_DENSITIES, "tr", "Tr", "trace", "det", "rank", "KL", r"\Gamma", r"\Phi", r"\psi", "Pr", "dim"}
_ARRAYS = {r"\nabla", "(", "[", "0", "1", *symbols.MATRIX_OPERATORS}
_BY_CASES = ("abs", "min", "max", "sign", "sqrt", "root")
_SEPARATORS = (",", ";", "|", r"\|", ":")


class Form:
    """The LaTeX of a piece as it is built up, with the terms that fill its holes and the others that it depends on."""

    def __init__(self, reader: PieceReader, bound: Bound, own: Collection[str] = ()) -> None:
        self.reader, self.bound, self.own = reader, bound, own
        self.latex = ""
        self.shown: list[Term] = []
        self.hidden: dict[Term, None] = {}
        self.is_vague = False

    def hole(self, term: Term, at: Atom) -> str:
        if len(self.shown) == MOST_HOLES:
            raise Unreadable(f"this has more than {MOST_HOLES} arguments and indices", at)
        self.shown.append(term)
        return f"#{len(self.shown)}"

    def term(self, term: Term, at: Atom) -> None:
        self.latex += self.hole(term, at)

    def text(self, atoms: Atoms, with_names: bool = True) -> None:
        self.latex += self._row(atoms, with_names)

    def _row(self, atoms: Atoms, with_names: bool = True) -> str:
        text = ""
        for at, atom in enumerate(atoms):
            if atom.kind == "bad":
                raise Unreadable(atom.text, atom)
            self.is_vague |= is_vague(atoms, at)
            text += self._atom(atom)
            self.hidden |= {self.bound[letter]: None for letter in letters_in(atom) if letter in self.bound}
            text += " " * bool(re.search(r"\\[A-Za-z]+$|#\d$", text[-20:]))
            if with_names and atom.head not in self.own:
                self.hidden |= dict.fromkeys(self.reader.named_at(atoms, at, self.bound))
        return text.rstrip()

    def _atom(self, atom: Atom) -> str:
        varying = None if atom.head in self.own else self.reader.varying(atom, self.bound)
        if varying is not None:
            text = f"#{self.shown.index(varying) + 1}" if varying in self.shown else self.hole(varying, atom)
        else:
            nucleus = (replace(atom, parts=(), primes=0) if atom.parts or atom.primes else atom).stem
            text = rf"\mathrm{{{nucleus}}}" if atom.upright and len(nucleus) == 1 and nucleus != "d" else nucleus
            named = not shapes.is_symbol(atom)
            text += "".join(f"{{{self._row(part, named)}}}" for part in atom.parts) + "'" * atom.primes
            text += f"_{{{self._row(atom.sub, named)}}}" if atom.sub else ""
        return text + (f"^{{{self._row(atom.sup)}}}" if atom.sup else "")

    def piece(self, shape: Shape = "unknown") -> Opaque:
        hidden = [*self.hidden, *(self.bound.values() if self.is_vague else ())]
        others = dict.fromkeys(term for term in hidden if term not in self.shown)
        serial = next(self.reader.paper.serials) if self.is_vague else 0
        return self.reader.shaped(Opaque(self.latex, (*self.shown, *others), serial), shape)


class PieceReader(NameReader):
    def piece(self, atoms: Atoms, bound: Bound, is_vague: bool = False) -> Term:
        """`atoms` as they are written."""
        form = Form(self, bound, bound_within(atoms) - set(bound))
        form.text(atoms)
        form.is_vague |= is_vague
        first = atoms[0]
        is_change = first.text == r"\Delta" and len(atoms) == 2 and atoms[1].upright and len(atoms[1].text) > 1
        is_array = any(self.shape(name) in ARRAYS and not is_change for name in form.hidden) or first.text in _ARRAYS
        is_array |= any(atom.text == r"\matrix" or atom.is_sign(*symbols.PRODUCTS) for atom in atoms)
        if first.text in _NUMBERS or first.text in (r"\binom", r"\vmatrix", r"\|") or _is_inner_product(atoms):
            return form.piece("number" if first.text != r"\pi" else "unknown")
        return form.piece("matrix" if is_array else "unknown")

    def _written(self, atoms: Atoms, bound: Bound, everything: bool = False) -> Term:
        form = Form(self, bound)
        form.text(atoms, with_names=False)
        form.hidden |= dict.fromkeys(bound.values() if everything else ())
        found = form.piece()
        if loose := {
            a.head for a in atoms[-1].sub or () if a.head in self.survey.indices and not self._is_bound(a, bound)
        }:
            self.paper.loose[found] = loose
        return found

    def named_at(self, atoms: Atoms, at: int, bound: Bound) -> list[Term]:
        """The number or array whose name starts at `at` within a piece, if one does."""
        atom, found = atoms[at], self.names.numbers.match(atoms, at)
        if found and not isinstance(found.meaning, Measure):
            run = atoms[at : found.end]
        elif shapes.is_symbol(atom) and self._is_quantity(atom):
            run, found = (unraised(atom),), None
        else:
            return []
        with suppress(Unreadable):
            return [self.name(run, found, bound)]
        return []

    def _is_quantity(self, atom: Atom) -> bool:
        is_word = atom.kind == "letter" and (
            atom.upright or atom.text in symbols.OPERATORS or atom.text in symbols.FUNCTIONS
        )
        is_event = atom.head in self.survey.regions.events or self.names.events.match((atom,), 0)
        is_index = atom.head in self.survey.indices and not self.region.anywhere(atom.head, "free", "size")
        if atom.head in self.survey.families and not self.is_bare(atom.head):
            return False
        return not (is_word or is_event or is_index or atom.text in "dP" or self.region.is_function((atom,)))

    def around(self, latex: str, arguments: tuple[Term, ...], shape: Shape) -> Term:
        """An unknown function of terms that are understood."""
        return self.shaped(Opaque(latex, arguments), shape)

    def applied(self, atoms: Atoms, bound: Bound, is_function: bool = False) -> Term:
        """`f(x + y)`, `E[X | Y]` or `\\|x\\|_2`, with those of its arguments read that can be."""
        is_fenced = atoms[0].kind == "sign"
        opening = 0 if is_fenced else next(at for at, atom in enumerate(atoms) if shapes.is_opener(atom))
        head, inside = atoms[:opening], atoms[opening + 1 : -1]
        if function := function_at(head, inside, self.region.paper):
            with suppress(Unreadable):
                arguments = [self.term(part, bound) for part in shapes.split(inside, ",")]
                if (found := self.special(function, arguments)) is not None:
                    return Pow(found, self.term(head[0].sup, bound)) if head[0].sup else found
        marks = shapes.separators(inside, *_SEPARATORS)
        if len(marks) > 5 or has_sign(inside, r"\ldots") or (head and is_vague(atoms, opening - 1)):
            return self.piece(atoms, bound)
        word = run_together(head)
        if head:
            self._refuse_complex(head)
        form = Form(self, bound, bound_within(atoms[: opening + 1]) - set(bound))
        if head and word not in symbols.OPERATORS and word not in symbols.PROBABILITIES:
            self.region.settle(head, "function", "a bracket follows it, and it is not known to be a number")
        form.text(
            head, with_names=not is_function and (len(head) > 1 or not self.region.is_function(head or atoms[:1]))
        )
        is_known = word in _DENSITIES or word in symbols.MOMENTS or word in symbols.OPERATORS
        brackets = atoms[opening], atoms[-1]
        if is_known:
            brackets = replace(brackets[0], text="("), replace(brackets[1], text=")")
        form.text(brackets[:1])
        is_named = self._depends_on_names(word, head, inside, marks) or _is_mean(atoms)
        is_named &= not is_function or self.survey.dependence.name(head) in self.survey.dependence.arities
        is_usual = word in _DENSITIES or word in NAMED or (word in _LETTERS and (is_named or self.survey.has_chance))
        if is_usual and (chance := self._of_chance(head, inside, bound, is_named)) is not None:
            return self.shaped(chance, "number")
        forms: list[Shape] = []
        for count, part in enumerate(shapes.cut(inside, marks)):
            form.text(inside[marks[count - 1] :][:1] if count else ())
            term = self._argument(part, bound, is_named)
            if term is None:
                form.text(part)
            else:
                form.term(term, part[0])
                forms.append(self.shape(term))
        form.text(brackets[1:])
        if is_named:
            form.hidden[Opaque(self._variables(word, inside, bound))] = None
        found = form.piece(self._value_shape(word, head, atoms, forms))
        if word in _OF_INFORMATION and ("KL" in key(head) or self.survey.has_chance):
            from symvet.read.latex.parse import densities

            with suppress(Unreadable):
                return self.shaped(densities.information(self, found, head, inside, bound), self.shape(found))
        return found

    def _of_chance(self, head: Atoms, inside: Atoms, bound: Bound, is_named: bool) -> Opaque | None:
        """A density, or the probability of a relation."""
        from symvet.read.latex.parse import densities

        count, found = len(self.parts), None
        with suppress(Unreadable):
            found = densities.chance_of(self, head, inside, bound, is_named)
        del self.parts[count if found is None else len(self.parts) :]
        return found

    def _argument(self, part: Atoms, bound: Bound, is_named: bool) -> Term | None:
        if key(part) == r"\cdot":
            return anywhere()
        with suppress(Unreadable):
            term = self.term(part, bound) if part else None
            branches = (
                any(isinstance(n, Cases) or (isinstance(n, Apply) and n.function in _BY_CASES) for n in walk(term))
                if term is not None and is_named
                else False
            )
            return None if branches else term
        return None

    def _depends_on_names(self, word: str, head: Atoms, inside: Atoms, marks: list[int]) -> bool:
        """Whether this is no function of the values of its arguments, as a density or an expectation is not."""
        if word in _DENSITIES or word in symbols.MOMENTS or any(inside[at].is_sign("|", r"\|") for at in marks):
            return True
        letters = [atom for atom in nested(inside) if shapes.is_symbol(atom)]
        is_word = bool(head) and (head[0].upright or len(head) > 1) and word not in symbols.OPERATORS
        return any(
            self.region.anywhere(atom.stem, "random variable") or (is_word and atom.text.isupper()) for atom in letters
        )

    def _variables(self, word: str, inside: Atoms, bound: Bound) -> str:
        """The variables that a density or a moment is of. Pieces that differ in these are different functions."""

        def spelt(atom: Atom) -> str:
            return atom.stem + "".join("." if self.varying(a, bound) is not None else a.key for a in atom.sub or ())

        if word in _DENSITIES:
            valued = {inside[at + 1] for at, atom in enumerate(inside[:-1]) if shapes.is_relation(atom)}
            return ",".join(spelt(atom) for atom in inside if shapes.is_symbol(atom) and atom not in valued)
        letters = (atom for atom in shapes.outside_subscripts(inside) if shapes.is_symbol(atom) and not atom.upright)
        return ",".join(
            sorted({spelt(atom) for atom in letters if atom.head not in bound and not self.region.whole(atom.head)})
        )

    def _value_shape(self, word: str, head: Atoms, atoms: Atoms, arguments: list[Shape]) -> Shape:
        has_arrays = any(shape in ARRAYS for shape in arguments)
        if word in _NUMBERS or atoms[0].is_sign(r"\|", "|") or _is_inner_product(atoms):
            return "number"
        if word in symbols.MOMENTS or word in symbols.MATRIX_OPERATORS or not head:
            is_mean = word in ("E", r"\mathbb{E}", "") and arguments
            return arguments[0] if is_mean and has_arrays else "matrix" if has_arrays or word == "diag" else "unknown"
        if arguments == ["matrix"] or (
            len(arguments) == 1 and not head[0].upright and self.region.shape(head) in ARRAYS
        ):
            return "matrix"
        return (
            "number"
            if arguments[1:] and (head[0].upright or self.region.shape(head) not in ARRAYS) and not has_arrays
            else "unknown"
        )

    def factorial(self, atoms: Atoms, bound: Bound) -> Term:
        marks = sum(atom.is_sign("!") for atom in atoms[-2:])
        argument = bare(self.term(atoms[:-marks], bound))
        found = (
            self.special("factorial", (argument,))
            if marks == 1 and ("factorial", "special") in self.region.paper.found
            else None
        )
        return self.around("#1" + "!" * marks, (argument,), "number") if found is None else found

    def special(self, function: str, arguments: Sequence[Term]) -> Term | None:
        """A function of numbers, unless an argument may be a vector or a set."""
        is_foreign = (self.shape(a) in ARRAYS or (isinstance(a, Bracket) and a.shape != "(") for a in arguments)
        return None if any(is_foreign) else Apply(function, tuple(arguments))


def _is_inner_product(atoms: Atoms) -> bool:
    return atoms[0].is_sign(r"\langle") and len(shapes.split(atoms[1:-1], ",")) == 2


def _is_mean(atoms: Atoms) -> bool:
    return atoms[0].is_sign(r"\langle") and not _is_inner_product(atoms)

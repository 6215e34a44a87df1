"""A first reading of each scope that may have arrays, with products as they are written, to settle each name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from symvet.document.errors import InputError
from symvet.document.terms import Add, Apply, Bracket, Div, Mul, Number, Pow, Term, Var
from symvet.document.tree import Node
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, key, nested
from symvet.read.latex.layout.slopes import quotient
from symvet.read.latex.names.declared import Match, Names
from symvet.read.latex.names.kinds import Kind, Kinds, Name
from symvet.read.latex.names.lookup import Bound, Paper
from symvet.read.latex.names.sorts import (
    ARRAYS,
    SCOPE,
    Region,
    Shape,
    is_capital,
    is_transpose,
    spellings,
)
from symvet.read.latex.names.stated import is_size
from symvet.read.latex.parse.extents import is_moment
from symvet.read.latex.parse.formulas import Reader
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.parse.pieces import PieceReader
from symvet.read.latex.source import symbols

_IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathsf{I}", r"\mathrm{Id}")
_SURE = re.compile(
    r"matri(x|ces)\"|vectors?\"|^\\in|^it is (transposed|.*\\times|.*-dimensional)|directive|font|^= "
    r"|invertible|singular|definite|square|symm"
)
_ENTRY = re.compile(r"[a-z)\]]_\{[ijkl1-9],?[ijkl]\}$")
_LOOSE = re.compile(r'= |the words "(?!.*(matri|vector))')
_LAWS = {r"\mathcal{N}": "ms", "N": "ms", "MVN": "ms", "NG": "msxx", "t": "msx"}
_LAWS |= {r"\mathcal{MN}": "Muv", "MN": "Muv", r"\mathcal{W}": "Sx"}
"""The parameters of a distribution: a mean, a covariance, those of a matrix, or a number."""


class Draft(Reader):
    """Each name and piece is a `Var`, which `runs` spells. `roots` has every term that was read."""

    def __init__(self, paper: Paper, region: Region, declared: Names) -> None:
        super().__init__(Names(), paper)
        self.region, self._is_located = region, True
        self.kinds, self.roots = Kinds({}), dict[Term, None]()
        self.runs: dict[Node, Atoms] = {}
        self.laws: list[tuple[Atom, str, list[Term]]] = []
        self.declared, self.is_of_matrices = declared, False
        self.equations: dict[Add, None] = {}

    def term(self, atoms: Atoms, bound: Bound) -> Term:
        found = super().term(atoms, bound)
        self.roots[found] = None
        return found

    def name(self, atoms: Atoms, match: Match | None, bound: Bound) -> Term:
        plain = (*atoms[:-1], shapes.unprimed(atoms[-1]))
        if atoms[-1].primes == 1 and self._is_primed_over(plain):
            return self.transposed(self.name(plain, None, bound))
        found = bound.get(key(atoms))
        if found is not None and found.kind == "index":
            return found
        leaf = Var(self.spelling(atoms))
        if leaf not in self.runs:
            self.runs[leaf], self.kinds.names[leaf] = atoms, self._seeded(atoms)
            self.kinds.names[leaf].letter = (atoms[-1].parts[0] if atoms[-1].parts else atoms)[-1].text
            is_random = self.region.paper.shows(spellings(atoms)[0], "random variable", "event")
            if self.region.shows(SCOPE, "matrix") and not is_random:
                self.kinds.capitals.add(leaf)
        is_greek = is_capital(atoms[-1]) and self.kinds.names[leaf].letter in (r"\Sigma", r"\Lambda", r"\Omega")
        self.kinds.names[leaf].is_firm |= is_greek or self.is_of_matrices
        return self.shaped(leaf, self.region.shape(atoms))

    def _is_primed_over(self, plain: Atoms) -> bool:
        region = self.region
        is_array = region.shape(plain) in ARRAYS or region.shows(spellings(plain)[0], "primed")
        return (
            region.anywhere(SCOPE, "primed") and is_array and not (region.is_function(plain) or self._has_twin(plain))
        )

    def _seeded(self, run: Atoms) -> Name:
        """What is stated of it here. What holds elsewhere in the paper counts if it is nowhere a number."""
        region, names, last = self.region, spellings(run), run[-1]
        declared = self.declared.numbers.match(run, 0)
        if declared and isinstance(declared.meaning, Var) and declared.end == len(run):
            return Name("number", is_fixed=True)
        if region.shows(names[0], "dimension") and last.sup is None:
            return Name("number", is_fixed=True)
        if region.paper.shows(names[0], "collection") or (
            region.shows(names[0], "set") and not region.shows(names[0], "matrix")
        ):
            return Name(is_fixed=True)
        shape, is_wide = region.shape(run), len(run) == 1 and is_capital(last)
        if last.stem in _IDENTITIES and last.sub and self.is_identity(run):
            return Name("matrix", is_firm=True, is_square=True)
        if not is_wide and _ENTRY.search(last.head) and not region.dimensions.keys() & names:
            return Name()
        if last.text in (r"\hat", r"\tilde") and last.parts[0]:
            names += spellings(last.parts[0]) if last.sub is None else ()
        said = region.evidence(names, "matrix", "vector")
        if said is None and shape in ARRAYS:
            others = (
                own
                for own in self.survey.regions.all
                for trait in ("number", "scalar use", "size")
                if (names[0], trait) in own.found
            )
            said = None if any(others) else region.paper.evidence(names, "matrix", "vector")
        is_here = said is not None and (said.why == "a directive" or self.survey.regions.at(said.at) is region)
        is_far = is_wide and not is_here and not region.shows(SCOPE, "matrix")
        if said is None or is_far or said.why.startswith("it equals") or (not is_wide and _LOOSE.match(said.why)):
            return Name("number" if shape == "number" else None, is_wide)
        is_firm = bool(_SURE.search(said.why)) and last.sup is None and is_here
        if is_wide and said.why in ("it is transposed", "its font"):
            return Name(None, True, is_firm)
        is_matrix = region.evidence(names, "matrix") is said or region.paper.evidence(names, "matrix") is said
        is_row = any(region.anywhere(name, "row") for name in names)
        kind: Kind = "matrix" if is_matrix else "row" if is_row else "column"
        is_square = is_matrix and region.evidence(names, "square") is not None
        return Name(kind, is_firm=is_firm, is_square=is_square, is_bold=said.why == "its font")

    def is_identity(self, run: Atoms) -> bool:
        """Whether an I is nothing that the paper brings in, and has at most a size below it."""
        last, region = run[-1], self.region
        if len(run) > 1 or last.stem not in _IDENTITIES or last.sup is not None:
            return False
        if region.anywhere(last.head, "identity"):
            return True
        sizes = shapes.split(last.sub, r"\times") if last.sub else []
        is_counted = {f"{last.stem}_{{0}}", f"{last.stem}_{{1}}"} & self.survey.written if sizes else False
        is_index = any(atom.text in "ijt" or atom.head in self.survey.indices for atom in last.sub or ())
        said = region.paper.evidence([last.head], "matrix", "set", "called")
        is_own = region.shows(last.head, "described") or (said is not None and said.why.startswith("the words"))
        return all(map(is_size, sizes)) and not (is_counted or is_index or is_own) and region.shows(SCOPE, "matrix")

    def letter(self, name: Term, spelling: str) -> Term:
        leaf, shape = Var(spelling), self.shape(name)
        is_number = shape == "number" or _ENTRY.search(spelling)
        self.kinds.names.setdefault(leaf, Name("number" if is_number else None, shape == "matrix"))
        return self.shaped(leaf, shape)

    def constant(self, digit: Atom) -> Term | None:
        if digit.text not in "01" or (digit.sub and not is_size(digit.sub)):
            return None
        leaf = Var(digit.head)
        self.kinds.names[leaf], self.runs[leaf] = Name("column", is_fixed=True), (digit,)
        return self.shaped(leaf, "column")

    def times(self, factors: Sequence[Term], joints: str) -> Term:
        return self.shaped(Mul(tuple(factors), joints), self.shape(self._unordered(factors, joints)))

    def over(self, above: Term, below: Term) -> Term:
        return Div(above, below)

    def raised(self, base: Term, exponent: Term) -> Term:
        return self.shaped(Pow(base, exponent), "matrix" if self.shape(base) in ARRAYS else "number")

    def transposed(self, base: Term) -> Term:
        return self.shaped(Apply("transpose", (base,)), self.shape(super().transposed(base)))

    def may_turn(self, base: Term) -> bool:
        return self.shape(base) in ARRAYS or self.region.shows(SCOPE, "primed")

    def called(self, function: str, arguments: tuple[Term, ...]) -> Term:
        return self.shaped(Apply(function, arguments), self.shape(super().called(function, arguments)))

    def operation(self, function: str, arguments: Sequence[Term]) -> Term | None:
        if function == "diag":  # what it makes is a piece, unless it proves to be that of a column
            return None
        is_number = function in ("trace", "det", "rank", "norm", "inner")
        return self.shaped(Apply(function, tuple(arguments)), "number" if is_number else "matrix")

    def shape(self, term: Term) -> Shape:
        return PieceReader.shape(self, term)

    def leibniz(self, atoms: Atoms, bound: Bound) -> Term:
        own = quotient(atoms[0])
        variable = own.variables[0] if own and len(own.variables) == 1 else ()
        return self._sloped(atoms, (own.operand or atoms[1:]) if own else (), variable, bound)

    def gradient(self, atoms: Atoms, bound: Bound) -> Term | None:
        return self._sloped(atoms, atoms[1:], atoms[0].sub or () if atoms[0].sup is None else (), bound)

    def _sloped(self, atoms: Atoms, body: Atoms, variable: Atoms, bound: Bound) -> Term:
        leaf = self.letter(self.piece(atoms, bound), key(atoms))
        if len(parts := [found for row in (body, variable) if (found := self._read(row)) is not None]) == 2:
            self.roots[Apply("slope", (leaf, *parts))] = None
        return leaf

    def _moment(self, word: Word, bound: Bound) -> Term | None:
        """A mean has the shape of its operand, and a covariance of arrays that of their outer product."""
        if word.kind != "APPLIED" or not is_moment(word.atoms):
            return None
        from symvet.read.latex.parse.moments import parts_of

        with suppress(InputError):
            kind, _, inside, power = parts_of(word.atoms)
            rows = shapes.split(shapes.cut(inside, shapes.separators(inside, "|"))[0], ",")
            one, other = (self.term(row, bound) for row in (rows[0], rows[-1])) if all(rows) else (None, None)
            if one is not None and other is not None and (kind == "E" or self.shape(one) in ARRAYS):
                found = self.shaped(Bracket(one), self.shape(one))
                found = found if kind == "E" else self.times((found, self.transposed(Bracket(other))), "")
                return self.transposed(found) if power and is_transpose(power.sup or ()) else found
        return None

    def _integral(self, atoms: Atoms, bound: Bound) -> Term:
        """Its body is read only for what it shows."""
        ends = [at for at in range(1, len(atoms) - 1) if atoms[at].key == "d"]
        self._read(atoms[1 : ends[-1]] if ends else ())
        return self.piece(atoms, bound)

    def _read(self, atoms: Atoms) -> Term | None:
        with suppress(InputError, RecursionError):
            return self.term(atoms, {}) if atoms else None
        return None

    def survey_row(self, atoms: Atoms) -> None:
        joints = shapes.outer(atoms, lambda atom: shapes.is_connective(atom) or atom.is_sign(",", ";", ":", "and"))
        for part in shapes.cut(atoms, joints):
            signs = shapes.relations(part)
            sides = [self._read(side) for side in shapes.cut(part, signs)] if signs else []
            for at, left, right in zip(signs, sides, sides[1:], strict=False):
                if (
                    left is not None
                    and right is not None
                    and part[at].is_sign("=", r"\equiv", r"\approx", *symbols.DEFINING)
                ):
                    self.roots[Add((left, right))] = self.equations[Add((left, right))] = None
                elif part[at].is_sign("<", ">", r"\le", r"\ge", r"\lesssim", r"\gtrsim"):
                    self.roots |= {Apply("ordered", (side,)): None for side in (left, right) if side is not None}
        for row in (atoms, *(part for atom in nested(atoms) for part in atom.parts)):
            self._distributions(row)

    def _distributions(self, atoms: Atoms) -> None:
        for at, closing in shapes.partners(atoms).items():
            head, is_drawn = atoms[at - 1], at > 1 and atoms[at - 2].is_sign(r"\sim")
            if not at or head.text not in _LAWS or not (is_drawn or len(head.text) > 1):
                continue
            roles, parts = _LAWS[head.text], shapes.split(atoms[at + 1 : closing], ",", ";", "|")
            if is_drawn and len(parts) == len(roles):
                lone = (
                    atoms[at - 3 : at - 2]
                    if at == 3 or (at > 3 and atoms[at - 4].is_sign(",", ":", "=", r"\implies"))
                    else ()
                )
                parts = [lone if head.text != "NG" else (), *parts]
            elif is_drawn:
                continue
            if len(parts) == len(roles) + 1:
                terms = [self._read(part) or Number("0") for part in parts]
                self.laws.append((head, roles, terms))
                if roles[0] == "m":
                    self.roots[Apply("normal", (*terms[:2], terms[2]))] = None
                else:
                    self.roots[Apply("matrices", tuple(terms[: 1 + len(roles.rstrip("x"))]))] = None

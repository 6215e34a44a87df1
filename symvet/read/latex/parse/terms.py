"""Builds a term from its parse, and settles how far a solidus, a bare function or a big operator reaches.

Where two readings remain, one is built and the place is noted, so that the other can be built too.
"""

from __future__ import annotations

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from symvet.document.formulas import Formula, Relation
from symvet.document.spans import is_whole
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Mul, Neg, Number, Opaque, Term, Use, Var
from symvet.document.tree import Node, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.names.lookup import EULER, Bound
from symvet.read.latex.names.sorts import ARRAYS, SCOPE, is_transpose
from symvet.read.latex.parse.derivatives import DerivativeReader
from symvet.read.latex.parse.dots import filled_in
from symvet.read.latex.parse.events import EventReader
from symvet.read.latex.parse.extents import binds, indicator_end, is_moment
from symvet.read.latex.parse.extrema import with_meaning
from symvet.read.latex.parse.grammar import Part, Phrase, Word, parse, written
from symvet.read.latex.parse.integrals import bracket, integral, with_brackets
from symvet.read.latex.parse.lexer import words_of
from symvet.read.latex.parse.limits import limit
from symvet.read.latex.parse.matrices import kronecker, operated
from symvet.read.latex.parse.measures import open_sum
from symvet.read.latex.parse.operands import (
    Operand,
    check_neighbours,
    last_with_index,
    operands_of,
    rebinds,
    sums_again,
    unprefixed,
    with_indices,
)
from symvet.read.latex.parse.pieces import Form
from symvet.read.latex.source import symbols
from symvet.theories.symbols import MAX_DEGREE

_MARKS = ("*", r"\ast", r"\star", r"\dagger", "+", "-", r"\circ", r"\perp", "c")


@dataclass(slots=True)
class _Factor:
    sign: str
    term: Term
    first: Atom
    last: Atom
    is_big: bool = False


class TermReader(DerivativeReader):
    @abstractmethod
    def limits(self, big: Atom, bound: Bound) -> tuple[dict[str, Var], Term, Term, Formula | None]: ...

    @abstractmethod
    def cases(self, atom: Atom, bound: Bound) -> Term: ...

    def term(self, atoms: Atoms, bound: Bound) -> Term:
        self.locate(atoms[0])
        atoms = with_indices(atoms, bound)
        atoms = with_brackets(atoms, self.survey.variables, bound)
        words = words_of(atoms, self.names, self.survey, bound, self.region)
        if len(words) == 1 and words[0].kind in ("NUMBER", "NAME", "COMPOUND", "PROBABILITY"):
            return self._primary(words[0], bound)
        return self._sum(parse(words, "term").parts[0], bound)

    def _filled(self, atoms: Atoms, owner: Atom, bound: Bound) -> Term:
        if not atoms:
            raise Unreadable(f"{owner.text} has an empty part", owner)
        return self.term(atoms, bound)

    def _sum(self, whole: Part, bound: Bound) -> Term:
        assert isinstance(whole, Phrase)
        terms: list[Term | Atom] = []
        signs: list[Word] = []
        parts, reached = whole.parts if whole.kind == "sum" else (whole,), -1
        for at, part in enumerate(parts):
            if at <= reached:
                continue
            if isinstance(part, Word):
                signs.append(part)
                continue
            if len(parts) > 1 and part.first is part.last and self.region.near(key(part.first.atoms), "collection"):
                raise Unreadable(f"{key(part.first.atoms)} is a set, and only numbers are added", part.first.atoms[0])
            if part.first.kind == "DOTS" and not any(sign.text == "-" for sign in signs):
                terms.append(part.first.atoms[0])
            else:
                operands = operands_of(part)
                reached = last_with_index(parts, at, operands, bound)
                if reached > at or part.first.kind == "DOTS":
                    term = self._as_written(part.first, parts[reached].last, bound, part.first.kind == "DOTS")
                else:
                    term = self._product(operands, bound)
                for sign in reversed(signs):
                    if sign.text == "-":
                        term = self.placed(Neg(term), sign.atoms[0], parts[reached].last.atoms[-1])
                terms.append(term)
            signs = []
        try:
            found = filled_in(terms, "sum")
        except Unreadable:
            found = [self.piece((part,), bound, is_vague=True) if isinstance(part, Atom) else part for part in terms]
        return self.placed(Add(tuple(found)) if found[1:] else found[0], whole.first.atoms[0], whole.last.atoms[-1])

    def _as_written(self, first: Word, last: Word, bound: Bound, is_vague: bool = False) -> Term:
        atoms = written(first, last)
        return self.placed(self.piece(atoms, bound, is_vague), atoms[0], atoms[-1])

    def _product(self, operands: list[Operand], bound: Bound) -> Term:
        if not operands[1:] and not (
            (own := operands[0]).prefixes or own.minus or own.joint or own.first.kind == "doubt"
        ):
            return self._power(own, bound)
        if self.region.arrays and (found := kronecker(self, operands, partial(self._product, bound=bound))):
            return self.placed(found, operands[0].first, operands[-1].last)
        for operand in operands:
            if operand.first.kind == "doubt" or (operand.joint and operand.joint.text in symbols.PRODUCTS):
                return self._as_written(operands[0].opening, operands[-1].closing, bound)
        factors = self._factors(operands, bound)
        try:
            return self._joined(factors)
        except Unreadable:  # its dots stand for no clear terms
            return self._as_written(operands[0].opening, operands[-1].closing, bound, is_vague=True)

    def _factors(self, operands: list[Operand], bound: Bound) -> list[_Factor]:
        factors: list[_Factor] = []
        at = 0
        while at < len(operands):
            operand = operands[at]
            if at and operand.joint is None:
                check_neighbours(operands[at - 1], operand)
            count = 1
            after: list[_Factor] = []
            if not operand.prefixes:
                factor = _Factor(" ", self._power(operand, bound), operand.first, operand.last)
            elif operand.prefixes[0].kind == "BIG":
                (factor, *after), count = self._big(operands[at:], bound)
            else:
                factor, count = self._call(operands[at:], bound)
            if operand.minus:
                factor.term, factor.first = self.placed(Neg(factor.term), operand.first, factor.last), operand.first
            factor.sign = operand.sign
            factors += (factor, *after)
            at += count
        return factors

    def _joined(self, factors: list[_Factor]) -> Term:
        """`a b / c` is one fraction. What follows `c` may be above the line or below it."""
        signs = "".join([factor.sign for factor in factors])
        if "/" not in signs:
            return self._times(factors)
        done: list[_Factor] = []
        top = at = 0
        while at < len(factors):
            factor, end = factors[at], at + 1
            if factor.sign != "/":
                done.append(factor)
                at = end
                continue
            rest = signs[end:]
            touching = rest.startswith(" ")
            if touching or (rest and "/" not in rest):
                reach = len(rest) - len(rest.lstrip(" ")) if touching else len(rest)
                end += reach * (touching != self.second_reading(factor.first))
            top = min(top, len(done) - 1)
            first, last = done[top].first, factors[end - 1].last
            fraction = self.placed(self.over(self._times(done[top:]), self._times(factors[at:end])), first, last)
            done[top:] = [_Factor(done[top].sign, fraction, first, last)]
            top, at = top + 1, end
        return self._times(done)

    def _times(self, factors: list[_Factor]) -> Term:
        if not factors[1:]:
            return factors[0].term
        joints = "".join([factor.sign for factor in factors[1:]])
        if "…" in joints:
            listed = [part for f in factors for part in ((f.first, f.term) if f.sign == "…" else (f.term,))]
            if any(self.shape(factor.term) in ARRAYS for factor in factors):
                raise Unreadable("these factors may not commute", factors[0].first)
            terms, joints = filled_in(listed, "product"), ""
        else:
            terms = [factor.term for factor in factors]
        if not terms[1:]:
            return terms[0]
        whole = self.times(terms, joints)
        for inner in [part for part in whole.children if isinstance(part, Apply) and part not in terms]:
            for start in range(len(factors)):  # matrices that stand together are one factor
                own = factors[start : start + len(inner.arguments)]
                if own and tuple(factor.term for factor in own) == inner.arguments:
                    self.placed(inner, own[0].first, own[-1].last)
        return self.placed(whole, factors[0].first, factors[-1].last)

    def _power(self, operand: Operand, bound: Bound) -> Term:
        base = self._primary(operand.base, bound)
        if operand.power is None:
            return base
        script, ends = operand.power.inner, (operand.base.first.atoms[0], operand.last)
        is_name = operand.base.kind == "NAME"
        if is_name and base == EULER:
            return self.placed(self.called("exp", (self.term(script, bound),)), *ends)
        if self._is_turned(base, script, operand.power, bound):
            return self.placed(self.transposed(base), *ends)
        if (
            script[0].is_sign("-")
            and self.shape(base) == "matrix"
            and (is_transpose(script[1:]) or key(script) == "-T")
        ):
            return self.placed(self.transposed(self.raised(base, Neg(Number("1")))), *ends)
        if not (is_name and self._is_label(operand.base.first, script, bound)):
            with suppress(Unreadable):
                if key(script) not in _MARKS[:-1] and (key(script) != "c" or self._is_known(script[0], bound)):
                    return self.placed(self.raised(base, self.term(script, bound)), *ends)
        form = Form(self, bound)
        if is_name:
            form.text(operand.base.first.atoms, with_names=False)
            form.hidden[base] = None
        else:
            form.term(base, ends[0])
        form.latex += "^{"
        if key(script).isdecimal():
            form.term(Number(key(script)), script[0])
        else:
            form.text(script)
        form.latex += "}"
        piece = form.piece("matrix" if self.shape(base) in ARRAYS else "unknown")
        is_marked = key(script) in _MARKS or key(script) == "H" or not is_name
        spelling = (
            key(written(operand.opening, operand.closing)) if is_marked else self.spelling(operand.base.first.atoms)
        )
        return self.placed(self.letter(piece, spelling), *ends)

    def _is_known(self, letter: Atom, bound: Bound) -> bool:
        """Whether `letter` is known to be a number."""
        declared = self.names.numbers.match((letter,), 0) or self._is_bound(letter, bound)
        return bool(declared) or (not letter.upright and self.region.is_number(letter.head))

    def _is_turned(self, base: Term, script: Atoms, power: Word, bound: Bound) -> bool:
        if key(script) != "T" or is_transpose(script):
            return is_transpose(script)
        if self.region.anywhere("^{T}", "own"):
            return False
        acts = any(map(shapes.starts_operand, power.row[power.end : power.end + 1]))
        beside_arrays = acts and self.region.anywhere(SCOPE, "matrix") and self.shape(base) != "number"
        beside_arrays |= self.shape(base) != "number" and _looks_turned(power, acts)
        return self.shape(base) in ARRAYS or beside_arrays or not self._is_known(script[0], bound)

    def _is_label(self, name: Word, script: Atoms, bound: Bound) -> bool:
        """Whether a superscript on a name may be no power."""
        is_fixed = (name.match and isinstance(name.match.meaning, Term)) or key(name.atoms) in bound
        has_labels = self.region.anywhere(name.atoms[-1].stem, "label") or self.region.shows(SCOPE, "label")
        if not is_fixed and has_labels and not script[0].is_sign("-"):
            return True
        if any(atom.text in (r"\underline", r"\bar") and key(atom.parts[0]).isdecimal() for atom in script):
            return True  # a falling or a rising power
        return shapes.is_lone_name(script) and not all(self._is_known(letter, bound) for letter in script)

    def _may_be_a_part(self, opener: Atom, inner: Term, bound: Bound) -> bool:
        """Whether [x] or {x} may be an integer or a fractional part: the words say so, or there is nothing to group."""
        is_lone = isinstance(inner, Var) and inner.kind == "real" and inner in bound.values()
        is_lone = is_lone or (isinstance(inner, Number) and "." in inner.digits)
        return opener.text[-1] in "[{" and (is_lone or self.region.anywhere(opener.text[-1], "function"))

    def _primary(self, part: Part, bound: Bound) -> Term:
        first = part.first.atoms[0]
        term: Term
        if isinstance(part, Phrase):
            if len(part.parts) > 3:
                raise Unreadable("a comma cannot stand here", part.parts[2].first.atoms[0])
            inner = self._sum(part.parts[1], bound)
            if part.kind != "absolute" and self._may_be_a_part(first, inner, bound):
                term = self.around("[#1]" if first.text == "[" else r"\{#1\}", (inner,), "number")
            elif part.kind != "absolute":
                term = Bracket(inner, cast(Any, first.text[-1]))
            elif part.parts[1].first.atoms[0].text.startswith((r"\mathcal", r"\mathbb", r"\mathscr")):
                term = self.around("|#1|", (inner,), "number")
            else:
                term = self.called("abs", (inner,))
        elif self.region.arrays and (found := operated(self, part, bound)) is not None:
            term = found
        elif part.kind == "NUMBER":
            term = Number(_hundredths(part.text[:-1]) if part.text[-1] == "%" else part.text)
        elif part.kind == "NAME":
            term = self.name(part.atoms, part.match, bound)
        elif part.kind == "PROBABILITY":
            term = self._probability(part, bound)
        elif (moment := self._moment(part, bound)) is not None:
            term = moment
        elif part.kind == "PIECE" and (first.text == r"\int" or (shapes.is_opener(first) and part.atoms[-1].sup)):
            term = self._integral(part.atoms, bound)
        elif part.kind == "PIECE" and shapes.is_opener(first) and part.atoms[-1].primes:
            term = self.primed(part.atoms, bound)
        elif part.kind == "PIECE" and first.text == r"\frac":
            term = self.leibniz(part.atoms, bound)
        elif part.kind == "PIECE" and first.text == "lim":
            term = self._limit(part.atoms, bound)
        elif part.kind == "PIECE":
            term = self.piece(part.atoms, bound, is_vague=first.is_sign(r"\infty"))
            term = with_meaning(self, term, part.atoms, bound)
        elif part.kind == "APPLIED":
            term = self.applied(part.atoms, bound)
        elif part.kind == "FACTORIAL":
            term = self.factorial(part.atoms, bound)
        else:
            term = self._compound(first, bound)
        if part.kind in ("PIECE", "APPLIED") and isinstance(part, Word) and isinstance(term, Opaque):
            term = self.letter(term, key(part.atoms))
        return self.placed(term, first, part.last.atoms[-1])

    def _moment(self, word: Word, bound: Bound) -> Term | None:
        """A moment or an indicator, if this is one that can be read."""
        atoms = word.atoms
        if word.kind not in ("PIECE", "APPLIED"):
            return None
        following = word.row[word.end : word.end + 1]
        if following and following[0].is_sign("(") and atoms[-1].is_sign(")") and _is_of_a_sum(atoms):
            return None  # E(X - a)(Y - b) may be the mean of the product
        is_generating = word.kind == "APPLIED" and atoms[0].stem == "M" and atoms[0].sub and not atoms[-1].sup
        if not (is_generating or is_moment(atoms) or indicator_end(atoms, 0) == len(atoms)):
            return None
        from symvet.read.latex.parse import moments

        read = moments.generating if is_generating else moments.moment if is_moment(atoms) else moments.indicator_of
        with suppress(Unreadable):
            return read(cast(Any, self), atoms, bound)
        return None

    def _integral(self, atoms: Atoms, bound: Bound) -> Term:
        with suppress(Unreadable):
            return (bracket if shapes.is_opener(atoms[0]) else integral)(self, atoms, bound)
        return self.piece(atoms, bound)

    def _limit(self, atoms: Atoms, bound: Bound) -> Term:
        with suppress(Unreadable):
            return limit(self, atoms, bound)
        return self.piece(atoms, bound)

    def _probability(self, word: Word, bound: Bound) -> Term:
        """A probability of what are not events is opaque. Under a network, that is more likely a slip in the model."""
        try:
            return EventReader(self, bound).probability(word)
        except Unreadable:
            if self.names.network or not word.inner:
                raise
            return self.applied(word.atoms, bound)

    def _compound(self, atom: Atom, bound: Bound) -> Term:
        if atom.text in ("cases", r"\binom"):
            with suppress(Unreadable):
                if atom.text == "cases":
                    return self.cases(atom, bound)
                arguments = tuple(self._filled(part, atom, bound) for part in atom.parts)
                found = (
                    self.special("binomial", arguments) if ("binomial", "special") in self.region.paper.found else None
                )
                return self.around(r"\binom{#1}{#2}", arguments, "number") if found is None else found
            return self.piece((atom,), bound)
        first, *second = (self._filled(part, atom, bound) for part in atom.parts)
        if atom.text == r"\frac":
            return self.over(first, second[0])
        if atom.text != r"\sqrt":
            return first
        if not second or (isinstance(second[0], Number) and second[0].value in range(2, MAX_DEGREE + 1)):
            return self.called("root" if second else "sqrt", (first, *second))
        return self.raised(first, Div(Number("1"), second[0]))

    def _call(self, operands: list[Operand], bound: Bound) -> tuple[_Factor, int]:
        """The function that `operands` start with, and how many of them it takes."""
        word, head = operands[0].prefixes[0], unprefixed(operands[0])
        name, letters = word.text, word.atoms[-1]
        bracket = head.base if isinstance(head.base, Phrase) and head.base.kind == "bracket" else None
        touching = len(operands) > 1 and operands[1].joint is None and not operands[1].is_operated
        count, power = 1, None
        if bracket and not head.prefixes:
            narrow = head.power is None or not self.second_reading(head.last)
            if name == "log" and touching and operands[1].base.kind == "bracket" and self.second_reading(letters):
                count = 2
            if narrow and count == 1:
                arguments, power = tuple(self._sum(part, bound) for part in bracket.parts[1::2]), head.power
            else:
                arguments = (self._product([head, *operands[1:count]], bound),)
        else:
            if head.prefixes and head.prefixes[0].kind == "BIG":
                count = len(operands)
            elif wide := next((at for at, other in enumerate(operands[1:]) if other.is_operated), len(operands) - 1):
                count += wide * (touching != self.second_reading(letters))
            arguments = (self._product([head, *operands[1:count]], bound),)
        if (name in ("min", "max")) != (len(arguments) > 1):
            raise Unreadable(f"{name} takes {'one argument' if arguments[1:] else 'a list in brackets'}", letters)
        last = operands[count - 1].last
        if letters.primes or (letters.sup and not key(letters.sup).isdecimal()):
            return _Factor(" ", self._as_written(word, operands[-1].closing, bound), letters, last), len(operands)
        term = self.called(name, arguments)
        if letters.sub:
            term = Div(term, Apply("log", (self.term(letters.sub, bound),)))
        elif letters.text == "log" and ("log", "own") in self.region.paper.found:
            term = Mul((term, Opaque(r"\log e")))  # which is so to any base
        for exponent in (letters.sup, power and power.inner):
            if exponent:
                term = self.raised(self.placed(term, word.atoms[0], last), self.term(exponent, bound))
        return _Factor(" ", self.placed(term, word.atoms[0], last), word.atoms[0], last), count

    def _big(self, operands: list[Operand], bound: Bound) -> tuple[list[_Factor], int]:
        """The sum or product that `operands` start with, then the factors that lie beyond its reach."""
        sign = operands[0].prefixes[0].atoms[0]
        try:
            indices, first, last, where = self.limits(sign, bound)
        except Unreadable:
            return self._unbounded(operands, bound)
        sides = (
            [side for node in walk(where) if isinstance(node, Relation) for side in (node.left, node.right)]
            if where is not None
            else []
        )
        if where is None and not any(_mentions(end, set(bound.values())) for end in (first, last)):
            indices = {h: self.inner_index(i, bound) if _is_index(bound.get(h)) else i for h, i in indices.items()}
        if not all(map(is_whole, (first, last, *sides))) or any(
            head in bound
            and (index.name == getattr(bound[head], "name", "") or not _is_index(bound[head]) or where is not None)
            for head, index in indices.items()
        ):
            return self._unbounded(operands, bound)
        count = next(
            (at for at, other in enumerate(operands) if at and any(rebinds(w, indices) for w in other.prefixes)),
            len(operands),
        )
        count = next((at for at in range(1, count) if sums_again(operands[at], indices)), count)
        factors = self._factors([unprefixed(operands[0]), *operands[1:count]], {**bound, **indices})
        used = [at for at, factor in enumerate(factors) if _mentions(factor.term, set(indices.values()))]
        end = max(used, default=0) + 1
        is_fenced = (
            sign.text == r"\prod" and end == 1 and operands[0].base.kind == "bracket" and not operands[0].prefixes[1:]
        )
        if end < len(factors) and not factors[end].is_big and not is_fenced:
            following = factors[end]
            if sign.text == r"\sum" or (following.sign == " ") != self.second_reading(following.first):
                end = next((at for at in range(end, len(factors)) if factors[at].is_big), len(factors))
        operation = "sum" if sign.text == r"\sum" else "product"
        body = self._joined(factors[:end])
        if operation == "product" and self.shape(body) in ARRAYS:
            return self._unbounded(operands, bound)
        big = Bind(cast(Any, operation), tuple(indices.values()), first, last, body, where)
        reached = factors[end - 1].last
        return [_Factor(" ", self.placed(big, sign, reached), sign, reached, is_big=True), *factors[end:]], count

    def _unbounded(self, operands: list[Operand], bound: Bound) -> tuple[list[_Factor], int]:
        """A sum or product whose range is not understood, with all the factors that it may reach."""
        sign = operands[0].prefixes[0].atoms[0]
        letters = {letter: Var(letter) for letter in binds(sign) - set(bound)}
        again = (at for at, other in enumerate(operands) if at and any(rebinds(w, letters) for w in other.prefixes))
        own = [unprefixed(operands[0]), *operands[1 : next(again, len(operands))]]
        with suppress(Unreadable):
            inside = written(own[0].opening, own[-1].closing)
            term = open_sum(self, sign, inside, bound, lambda inner: self._product(own, inner))
            return [_Factor(" ", self.placed(term, sign, own[-1].last), sign, own[-1].last, is_big=True)], len(own)
        term = self._as_written(operands[0].opening, operands[-1].closing, bound)
        return [_Factor(" ", term, sign, operands[-1].last, is_big=True)], len(operands)


def _is_of_a_sum(atoms: Atoms) -> bool:
    return atoms[0].text.strip("}")[-1:] == "E" and bool(shapes.outer(atoms[2:-1], lambda a: a.is_sign("+", "-")))


def _looks_turned(power: Word, acts: bool) -> bool:
    """Whether T stands as in `x^T y` or `(AB)^T`, where a discount factor or a rate of interest would not."""
    base, before = power.atoms[0], power.row[max(power.end - 3, 0) : power.end - 1]
    if shapes.is_closer(base):
        return all(atom.text.isupper() or atom.is_sign("+") for atom in before)
    return acts and shapes.is_latin(base) and shapes.is_symbol(power.row[power.end])


def _hundredths(digits: str) -> str:
    """A percentage as a decimal with as many digits."""
    whole, _, decimals = digits.partition(".")
    return f"{whole[:-2] or '0'}.{whole[-2:]:0>2}{decimals}"


def _is_index(meaning: Term | None) -> bool:
    return isinstance(meaning, Var) and meaning.kind == "index"


def _mentions(node: Node, indices: set[Var]) -> bool:
    children = node.arguments if isinstance(node, Use) else node.children
    return node in indices or any(_mentions(child, indices) for child in children)

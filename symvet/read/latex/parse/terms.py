"""Builds a term from its parse, and settles how far a solidus, a bare function or a big operator reaches.

Where two readings remain, one is built and the place is noted, so that the other can be built too.
"""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, cast

from symvet.document.formulas import Formula
from symvet.document.terms import Add, Apply, Bind, Bracket, Div, Mul, Neg, Number, Pow, Term, Use, Var
from symvet.document.tree import Node
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.names.lookup import Bound, NameReader
from symvet.read.latex.names.usage import run_head
from symvet.read.latex.parse.dots import filled_in
from symvet.read.latex.parse.events import EventReader
from symvet.read.latex.parse.grammar import Part, Phrase, Word, parse
from symvet.read.latex.parse.lexer import TermWords
from symvet.read.latex.source import symbols

_FUNCTION_LETTERS = ("f", "g", "u", "v", "o", "E", "F", "G", "H", "I", "N", "O", "U", "V", r"\Gamma", r"\Phi")
_EULER = Apply("exp", (Number("1"),))


@dataclass(frozen=True)
class _Operand:
    """A factor as written: the `joint` before it, its functions and big operators, and then a base and a power."""

    joint: Word | None
    minus: Word | None
    prefixes: tuple[Word, ...]
    base: Part
    power: Word | None

    @property
    def first(self) -> Atom:
        return (self.minus or (self.prefixes[0] if self.prefixes else self.base.first)).atoms[0]

    @property
    def last(self) -> Atom:
        return (self.power or self.base.last).atoms[-1]

    @property
    def sign(self) -> str:
        """A dot, cross or solidus as "." "x" or "/", dots as "…", and " " for side by side."""
        return " " if self.joint is None else symbols.JOINTS.get(self.joint.text, "…")


@dataclass(frozen=True)
class _Factor:
    sign: str
    term: Term
    first: Atom
    last: Atom
    is_big: bool = False


class TermReader(NameReader):
    @abstractmethod
    def limits(self, big: Atom, bound: Bound) -> tuple[dict[str, Var], Term, Term, Formula | None]: ...

    def term(self, atoms: Atoms, bound: Bound) -> Term:
        (whole,) = parse(TermWords(atoms, self.names, self.survey, bound).words, "term").parts
        return self._sum(whole, bound)

    def _filled(self, atoms: Atoms, owner: Atom, bound: Bound) -> Term:
        if not atoms:
            raise Unreadable(f"{owner.text} has an empty part", owner)
        return self.term(atoms, bound)

    def _sum(self, whole: Part, bound: Bound) -> Term:
        assert isinstance(whole, Phrase)
        terms: list[Term | Atom] = []
        signs: list[Word] = []
        for part in whole.parts if whole.kind == "sum" else (whole,):
            if isinstance(part, Word):
                signs.append(part)
                continue
            if part.first.kind == "DOTS":
                if any(sign.text == "-" for sign in signs):
                    raise Unreadable("dots are read only in a sum with plus signs", part.first.atoms[0])
                terms.append(part.first.atoms[0])
            else:
                term = self._product(_operands(part), bound)
                for sign in reversed(signs):
                    if sign.text == "-":
                        term = self.placed(Neg(term), sign.atoms[0], part.last.atoms[-1])
                terms.append(term)
            signs = []
        found = filled_in(terms, "sum")
        return self.placed(
            Add(tuple(found)) if len(found) > 1 else found[0], whole.first.atoms[0], whole.last.atoms[-1]
        )

    def _product(self, operands: list[_Operand], bound: Bound) -> Term:
        return self._joined(self._factors(operands, bound))

    def _factors(self, operands: list[_Operand], bound: Bound) -> list[_Factor]:
        factors: list[_Factor] = []
        at = 0
        while at < len(operands):
            operand = operands[at]
            if at and operand.joint is None:
                self._side_by_side(operands[at - 1], operand, bound)
            count = 1
            after: list[_Factor] = []
            if not operand.prefixes:
                factor = _Factor(" ", self._power(operand, bound), operand.first, operand.last)
            elif operand.prefixes[0].kind == "BIG":
                (factor, *after), count = self._big(operands[at:], bound)
            else:
                factor, count = self._call(operands[at:], bound)
            if operand.minus:
                negated = self.placed(Neg(factor.term), operand.first, factor.last)
                factor = replace(factor, term=negated, first=operand.first)
            factors += (replace(factor, sign=operand.sign), *after)
            at += count
        return factors

    def _joined(self, factors: list[_Factor]) -> Term:
        """`a b / c` is one fraction. What follows `c` may be above the line or below it."""
        done: list[_Factor] = []
        top = at = 0
        while at < len(factors):
            factor, end = factors[at], at + 1
            if factor.sign != "/":
                done.append(factor)
                at = end
                continue
            rest = "".join(other.sign for other in factors[end:])
            touching = rest.startswith(" ")
            if touching or (rest and "/" not in rest):
                reach = len(rest) - len(rest.lstrip(" ")) if touching else len(rest)
                end += reach * (touching != self.second_reading(factor.first))
            top = min(top, len(done) - 1)
            first, last = done[top].first, factors[end - 1].last
            fraction = self.placed(Div(self._times(done[top:]), self._times(factors[at:end])), first, last)
            done[top:] = [_Factor(done[top].sign, fraction, first, last)]
            top, at = top + 1, end
        return self._times(done)

    def _times(self, factors: list[_Factor]) -> Term:
        if any(factor.sign == "…" for factor in factors[1:]):
            listed = [part for f in factors for part in ((f.first, f.term) if f.sign == "…" else (f.term,))]
            terms, joints = filled_in(listed, "product"), ""
        else:
            terms, joints = [f.term for f in factors], "".join(factor.sign for factor in factors[1:])
        return self.placed(Mul(tuple(terms), joints), factors[0].first, factors[-1].last) if terms[1:] else terms[0]

    def _side_by_side(self, left: _Operand, right: _Operand, bound: Bound) -> None:
        """Refuses neighbours that are likely not a product: `x 2`, `2\\frac12`, `f(x)`, `\\Delta x`."""
        if right.prefixes:
            return
        if right.base.kind == "NUMBER":
            raise Unreadable(f"a sign is missing before the number {right.base.first.text}", right.first)
        words = right.first.text
        if right.base.kind == "NAME" and right.base.first.match is None:
            is_unit = (
                left.base.kind == "NUMBER"
                and right.first.gap
                and len(words) > 1
                and words.isalpha()
                and words.islower()
            )
            if right.first.kind == "text" or (is_unit and right.first.plain):
                raise Unreadable(f'"{words}" may be a unit or a remark: put \\quad before it, or a dot', right.first)
        if left.power is not None and left.base.kind != "NAME":
            return
        if left.base.kind == "NUMBER" and right.first.text == r"\frac":
            if all(key(part).isdecimal() for part in right.first.parts):
                raise Unreadable("this could be a mixed number or a product: write + or a dot", left.first)
        elif left.base.kind == "NAME" and left.base.first.match is None and key(left.base.first.atoms) not in bound:
            name = run_head(left.base.first.atoms)
            if name == r"\Delta" and left.power is None and right.base.kind == "NAME":
                raise Unreadable(r"\Delta may be part of the next name: declare the name, or write a dot", left.first)
            if (
                isinstance(right.base, Phrase)
                and right.base.kind == "bracket"
                and not self._is_factor(name, left, right)
            ):
                raise Unreadable(
                    f"{name}(...) may be a function, which symvet does not know: define it, or write a dot", left.first
                )

    def _is_factor(self, name: str, left: _Operand, right: _Operand) -> bool:
        assert isinstance(right.base, Phrase)
        inner = right.base.parts[1]
        if name in self.survey.functions and (name not in self.survey.numbers or inner.first is inner.last):
            return False
        if name in self.survey.numbers or name in self.survey.sizes or name in self.names.ranges:
            return True
        letter = left.first.text
        if letter in _FUNCTION_LETTERS or len(left.base.first.atoms) > 1 or (len(letter) > 1 and letter[0] != "\\"):
            return False
        if len(letter) == 1 and letter.isupper() and not any(letter in word for word in self.survey.spellings):
            return False
        return inner.kind == "sum" or left.power is not None

    def _power(self, operand: _Operand, bound: Bound) -> Term:
        base = self._primary(operand.base, bound)
        if operand.power is None:
            return base
        script = operand.power.inner
        if operand.base.kind == "NAME" and base != _EULER and shapes.is_lone_name(script):
            declared = self.names.numbers.match(script, 0) or key(script) in (*bound, *self.names.ranges)
            if not declared and any(atom.text not in self.survey.letters for atom in script):
                whole = f"`real ${key(operand.base.first.atoms)}^{{{key(script)}}}$`"
                cause = f"{key(script)} could be a power or a label: declare it, or the whole name as in {whole}"
                raise Unreadable(cause, script[0])
        exponent = self.term(script, bound)
        power = Apply("exp", (exponent,)) if base == _EULER and operand.base.kind == "NAME" else Pow(base, exponent)
        return self.placed(power, operand.base.first.atoms[0], operand.last)

    def _primary(self, part: Part, bound: Bound) -> Term:
        first = part.first.atoms[0]
        term: Term
        if isinstance(part, Phrase):
            if len(part.parts) > 3:
                raise Unreadable("a comma cannot stand here", part.parts[2].first.atoms[0])
            inner = self._sum(part.parts[1], bound)
            term = Apply("abs", (inner,)) if part.kind == "absolute" else Bracket(inner, cast(Any, first.text[-1]))
        elif part.kind == "NUMBER":
            term = Div(Number(part.text[:-1]), Number("100")) if part.text[-1] == "%" else Number(part.text)
        elif part.kind == "NAME":
            term = self.name(part, bound)
        elif part.kind == "PROBABILITY":
            term = EventReader(self, bound).probability(part)
        else:
            term = self._compound(first, bound)
        return self.placed(term, first, part.last.atoms[-1])

    def _compound(self, atom: Atom, bound: Bound) -> Term:
        if atom.text == r"\frac" and all(part and part[0].stem == "d" and part[0].sub is None for part in atom.parts):
            below = atom.parts[1]
            if len(below) == 2 and shapes.is_symbol(below[1]) and not self.names.numbers.match(below, 0):
                raise Unreadable("derivatives are out of scope: if d is a number, declare it with `real`", atom)
        first, *second = (self._filled(part, atom, bound) for part in atom.parts)
        if atom.text == r"\frac":
            return Div(first, second[0])
        if atom.text == r"\sqrt":
            return Pow(first, Div(Number("1"), second[0])) if second else Apply("sqrt", (first,))
        return first

    def _call(self, operands: list[_Operand], bound: Bound) -> tuple[_Factor, int]:
        """The function that `operands` start with, and how many of them it takes."""
        word, head = operands[0].prefixes[0], _unprefixed(operands[0])
        name, letters = word.text, word.atoms[-1]
        bracket = head.base if isinstance(head.base, Phrase) and head.base.kind == "bracket" else None
        touching = len(operands) > 1 and operands[1].joint is None and not operands[1].prefixes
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
            elif wide := next((at for at, other in enumerate(operands[1:]) if other.prefixes), len(operands) - 1):
                count += wide * (touching != self.second_reading(letters))
            arguments = (self._product([head, *operands[1:count]], bound),)
        if (name in ("min", "max")) != (len(arguments) > 1):
            raise Unreadable(f"{name} takes {'one argument' if arguments[1:] else 'a list in brackets'}", letters)
        if letters.primes or (letters.sub and name != "log") or (letters.sup and not key(letters.sup).isdecimal()):
            raise Unreadable(f"the script on {name} is not understood", letters)
        term: Term = Apply(cast(Any, name), arguments)
        last = operands[count - 1].last
        if letters.sub:
            term = Div(term, Apply("log", (self.term(letters.sub, bound),)))
        for exponent in (letters.sup, power and power.inner):
            if exponent:
                term = Pow(self.placed(term, word.atoms[0], last), self.term(exponent, bound))
        return _Factor(" ", self.placed(term, word.atoms[0], last), word.atoms[0], last), count

    def _big(self, operands: list[_Operand], bound: Bound) -> tuple[list[_Factor], int]:
        """The sum or product that `operands` start with, then the factors that lie beyond its reach."""
        sign = operands[0].prefixes[0].atoms[0]
        indices, first, last, where = self.limits(sign, bound)
        count = next(
            (at for at, other in enumerate(operands) if at and any(_rebinds(w, indices) for w in other.prefixes)),
            len(operands),
        )
        factors = self._factors([_unprefixed(operands[0]), *operands[1:count]], {**bound, **indices})
        used = [at for at, factor in enumerate(factors) if _mentions(factor.term, set(indices.values()))]
        end = max(used, default=0) + 1
        if end < len(factors) and not factors[end].is_big:
            following = factors[end]
            if sign.text == r"\sum" or (following.sign == " ") != self.second_reading(following.first):
                end = next((at for at in range(end, len(factors)) if factors[at].is_big), len(factors))
        operation = "sum" if sign.text == r"\sum" else "product"
        big = Bind(cast(Any, operation), tuple(indices.values()), first, last, self._joined(factors[:end]), where)
        reached = factors[end - 1].last
        return [_Factor(" ", self.placed(big, sign, reached), sign, reached, is_big=True), *factors[end:]], count


def _operands(product: Phrase) -> list[_Operand]:
    operands, joint, minus = [], None, None
    for part in product.parts:
        if isinstance(part, Phrase):
            power = part.last if part.parts[-1].kind == "POWER" else None
            *prefixes, base = part.parts[:-1] if power else part.parts
            operands.append(_Operand(joint, minus, tuple(word.first for word in prefixes), base, power))
            joint = minus = None
        elif part.kind != "SIGN":
            joint = part
        elif part.text == "-":
            minus = part
    return operands


def _unprefixed(operand: _Operand) -> _Operand:
    return _Operand(None, None, operand.prefixes[1:], operand.base, operand.power)


def _rebinds(word: Word, indices: Bound) -> bool:
    """Whether `word` is a big operator over one of `indices`."""
    below = word.atoms[0].sub or ()
    sides = shapes.cut(below, shapes.outer(below, shapes.is_relation))
    named = sides[1:-1] if len(sides) > 2 else sides[:1]
    return word.kind == "BIG" and any(a.head in indices for side in named for a in shapes.index_list(side) or ())


def _mentions(node: Node, indices: set[Var]) -> bool:
    children = node.arguments if isinstance(node, Use) else node.children
    return node in indices or any(_mentions(child, indices) for child in children)

"""Reads formulas: relations, the words and signs of logic, ranges of indices, and the limits of a big operator."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, cast

from symvet.document.binding import free
from symvet.document.events import Probability
from symvet.document.formulas import ForAll, Formula, Logic, Relation, Rounding, conjunction
from symvet.document.structure import Connective
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Cases,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Term,
    Use,
    Var,
    bare,
)
from symvet.document.tree import N, walk
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.layout.remarks import case, clean, qualified, tidy
from symvet.read.latex.layout.shapes import Bounds
from symvet.read.latex.names import sequences
from symvet.read.latex.names.declared import Names, Range, pattern_of
from symvet.read.latex.names.lookup import Bound, Paper
from symvet.read.latex.parse.dots import filled_in
from symvet.read.latex.parse.functions import SAID
from symvet.read.latex.parse.independence import independence, is_independence
from symvet.read.latex.parse.signs import has_two_signs, joined_by, with_sign
from symvet.read.latex.parse.terms import TermReader
from symvet.read.latex.source import symbols
from symvet.theories.functions.shapes import shaped

MOST_DOUBTS = 4
_NOTE = re.compile(r"(\*|\\star ?|\\dagger ?)+|\(.*\)|\d+")
_ORDERS = ("<", ">", r"\le", r"\ge")
_REALS = r"\mathbb{R}"


class Reader(TermReader):
    def formula(self, atoms: Atoms, bound: Bound) -> Formula:
        self.locate(atoms[0])
        body, qualifiers = qualified(atoms)
        ranges, conditions = self.qualifiers(qualifiers, bound)
        inner = {**bound, **ranges_bound(ranges)}
        found = self._logic(body, inner, atoms[0])
        if conditions:
            found = Logic("implies", (conjunction(self.formula(part, inner) for part in conditions), found))
        return self.placed(for_all(ranges.values(), found), atoms[0], atoms[-1])

    def qualifiers(self, clauses: Iterable[Atoms], bound: Bound) -> tuple[dict[str, Range], list[Atoms]]:
        """The ranges of indices among `clauses`, and the other conditions."""
        ranges: dict[str, Range] = {}
        conditions = []
        for clause in clauses:
            self.locate(clause[0])
            if sequences.is_any(clause, self.survey):
                continue
            letters = shapes.index_list(clause)
            bounds = Bounds(letters) if letters else shapes.listed_range(clause)
            if bounds is None:
                conditions.append(clause)
            elif bounds.first or any(self._has_range(letter, bounds) for letter in bounds.indices):
                ranges |= {letter.head: self._range(letter, bounds, bound) for letter in bounds.indices}
            elif bounds.over not in ("", _REALS):
                conditions.append(clause)
        return ranges, conditions

    def _has_range(self, letter: Atom, bounds: Bounds) -> bool:
        """Whether "for all" speaks of an index, and not of any member of a set or any number."""
        is_counted = letter.text in "ijklmnt" and letter.head in self.survey.indices and not bounds.over
        return is_counted or letter.head in self.names.ranges

    def _range(self, letter: Atom, bounds: Bounds, bound: Bound) -> Range:
        declared = self.names.ranges.get(letter.head)
        if bounds.over:
            sets = [r for r in self.names.ranges.values() if r.index.over and _set_of(r.index) == bounds.over]
            declared = declared if declared in sets else next(iter(sets), None)
        first = self.term(bounds.first, bound) if bounds.first else declared.first if declared else None
        last = self.term(bounds.last, bound) if bounds.last else declared.last if declared else None
        if first is None or last is None:
            example = f"index {self.index(letter)} = 1..n" + (f" in ${bounds.over}$" if bounds.over else "")
            raise Unreadable(f"the range of {letter.head} is not given: declare it, as in `{example}`", letter)
        index = self.index(letter)
        return Range(
            index if bounds.over or not bounds.first else Var(index.name, "index", 0, index.latex), first, last
        )

    def _logic(self, atoms: Atoms, bound: Bound, beside: Atom) -> Formula:
        while atoms and atoms[-1].is_sign(",", ";"):
            atoms = atoms[:-1]
        if not atoms:
            raise Unreadable(f"something is missing beside {beside.text}", beside)
        if signs := shapes.outer(atoms, shapes.is_connective):
            if len(signs) > 1:
                raise Unreadable("these connectives can be grouped in two ways: add brackets", atoms[signs[1]])
            return self._connected(symbols.CONNECTIVES[atoms[signs[0]].text], atoms, signs, bound)
        if signs := shapes.outer(atoms, lambda atom: atom.is_sign(r"\lor")):
            return self._connected("or", atoms, signs, bound)
        if signs := shapes.outer(atoms, lambda atom: atom.is_sign(r"\land", "and")):
            return self._connected("and", atoms, signs, bound)
        if shapes.is_bracketed(atoms):
            return self.formula(atoms[1:-1], bound) if atoms[1:-1] else self._logic((), bound, atoms[0])
        if atoms[0].is_sign(r"\neg") and shapes.is_bracketed(atoms[1:]):
            return Logic("not", (self._logic(atoms[1:], bound, atoms[0]),))
        return self.placed(self._listed(atoms, bound), atoms[0], atoms[-1])

    def _connected(self, connective: str, atoms: Atoms, signs: list[int], bound: Bound) -> Formula:
        parts = (self._logic(part, bound, atoms[signs[0]]) for part in shapes.cut(atoms, signs))
        return self.placed(Logic(cast(Any, connective), tuple(parts)), atoms[0], atoms[-1])

    def _listed(self, atoms: Atoms, bound: Bound) -> Formula:
        """Commas join relations, or list the names that one relation is about, as in `a, b > 0`."""
        if is_independence(atoms):
            return independence(atoms, self, bound)
        pieces = shapes.split(atoms, ",")
        related = [bool(shapes.relations(piece)) for piece in pieces]
        if len(pieces) > 1 and all(related):
            for left, right in itertools.pairwise(pieces):
                if not shapes.separates(left, right):
                    raise Unreadable("this comma could join two relations or list two terms: write 'and'", right[0])
            return conjunction(self._chain(piece, bound) for piece in pieces)
        return self._chain(atoms, bound)

    def _chain(self, atoms: Atoms, bound: Bound) -> Formula:
        positions = shapes.relations(atoms)
        if not positions:
            raise Unreadable("expected a formula here, such as x < 1, but there is no relation", atoms[0])
        sides = shapes.cut(atoms, positions)
        relations: list[Formula] = []
        for left, position, right in zip(sides, positions, sides[1:], strict=False):
            relations += self._relations(left, atoms[position], right, bound)
        return conjunction(relations)

    def _relations(self, left: Atoms, sign: Atom, right: Atoms, bound: Bound) -> list[Formula]:
        if not left or not right:
            raise Unreadable(f"something is missing beside {sign.text}", sign)
        if sign.text == r"\in" and key(right) in SAID:
            return [shaped(self.curve(left, bound), SAID[key(right)])]
        if sign.text != r"\in":
            relation(sign)  # an unknown relation is the cause, whatever its sides are
        if has_two_signs((*left, *right)):
            ways = (self._relations(with_sign(left, at), sign, with_sign(right, at), bound) for at in (0, 1))
            joint = joined_by(left, sign, right)
            is_both = self.second_reading(sign) if joint == "either" else joint == "and"
            return [Logic("and" if is_both else "or", tuple(map(conjunction, ways)))]
        if sign.text in ("=", r"\ne") and (pairs := _paired(left, right)):
            parts = tuple(part for one, other in pairs for part in self._relations(one, sign, other, bound))
            return [Logic("and" if sign.text == "=" else "or", parts)]
        if each := self._members(left, bound):
            found = self._related([each.body], left, sign, right, bound)
        elif sign.text in _ORDERS and (each := self._members(right, bound)):
            found = [Relation(self.term(left, bound), cast(Any, relation(sign)), each.body)]
        else:
            return self._related([self.term(piece, bound) for piece in _names(left)], left, sign, right, bound)
        return [ForAll(each.indices[0], each.first, each.last, conjunction(found))]

    def _members(self, side: Atoms, bound: Bound) -> Bind | None:
        """`x_1, ..., x_n`, as the sum of those members."""
        if not shapes.is_member_list(side):
            return None
        parts = [
            piece[0] if piece[0].is_sign(r"\ldots") else self.term(piece, bound) for piece in shapes.split(side, ",")
        ]
        found = filled_in(parts, "sum")
        return found[0] if len(found) == 1 and isinstance(found[0], Bind) else None

    def _related(self, lefts: list[Term], left: Atoms, sign: Atom, right: Atoms, bound: Bound) -> list[Formula]:
        if sign.text == r"\in" and shapes.is_bracketed(right) and all(ends := shapes.split(right[1:-1], ",")):
            values = [self.term(end, bound) if not end[-1].is_sign(r"\infty") else None for end in ends]
            return [self._member(term, right, values) for term in lefts]
        if sign.text == "=" and len(lefts) == 1 and (listed := _values(left, right)):
            return [Logic("or", tuple(Relation(lefts[0], "=", self.term(value, bound)) for value in listed))]
        rights = [self.term(piece, bound) for piece in _names(right)]
        connective = relation(sign)
        if connective == "has the sign of":
            raise Unreadable("equality of signs is read only as a link of a chain", sign)
        found = ((a, *rounded(a, connective, b), b) for a in lefts for b in rights)
        return [Relation(a, cast(Any, operator), b, rounding) for a, operator, rounding, b in found]

    def _member(self, term: Term, written: Atoms, values: list[Term | None]) -> Formula:
        if written[0].text == r"\{" and all(value is not None for value in values):
            return Logic("or", tuple(Relation(term, "=", value) for value in values if value is not None))
        if len(values) != 2 or written[0].text == r"\{":
            raise Unreadable("this is neither an interval nor a list of values", written[0])
        (low, high), ends = values, []
        if low is not None:
            ends.append(Relation(low, "<=" if written[0].text == "[" else "<", term))
        if high is not None:
            ends.append(Relation(term, "<=" if written[-1].text == "]" else "<", high))
        return conjunction(ends)

    def cases(self, atom: Atom, bound: Bound) -> Term:
        values: list[Term] = []
        conditions: list[Formula] = []
        for row in (row for row in shapes.split(tidy(atom.parts[0]), "\\\\") if clean(row)):
            value, condition = case(row)
            if not value or len(values) > len(conditions) or not (condition or values):
                raise Unreadable("a case needs a value, an & and a condition", row[0])
            values.append(self.term(value, bound))
            conditions += [self.formula(condition, bound)] if condition else []
        if not conditions or any(
            isinstance(n, ForAll) or getattr(n, "operator", "") == "~=" for n in walk(*conditions)
        ):
            raise Unreadable("the conditions of these cases are not exact relations", atom)
        return Cases(tuple(values[: len(conditions)]), tuple(conditions), *values[len(conditions) :])

    def limits(self, big: Atom, bound: Bound) -> tuple[dict[str, Var], Term, Term, Formula | None]:
        if not big.sub or big.primes:
            raise Unreadable(f"{big.text} needs its index below it", big)
        head, *conditions = (row for row in shapes.split(tidy(big.sub), "\\\\", ":") if row)
        positions = shapes.relations(head)
        first_comma = next(
            (at for at in shapes.outer(head, lambda a: a.is_sign(",")) if positions and at > positions[0]), 0
        )
        if first_comma and positions[-1] > first_comma:
            head, conditions = head[:first_comma], [head[first_comma + 1 :], *conditions]
        bounds, condition = self._bounds(head, big.sup, bound)
        bounds = self._as_elsewhere(bounds, [a.head for part in condition for a in part if a.head in bound])
        ranges = [self._range(letter, bounds, bound) for letter in bounds.indices]
        if len({(found.first, found.last) for found in ranges}) > 1:
            raise Unreadable("these indices have different ranges: give each its own sign", big)
        indices = {letter.head: found.index for letter, found in zip(bounds.indices, ranges, strict=True)}
        where = [self.formula(part, {**bound, **indices}) for part in (*condition, *conditions) if part]
        return indices, ranges[0].first, ranges[0].last, conjunction(where) if where else None

    def _as_elsewhere(self, bounds: Bounds, beside: list[str]) -> Bounds:
        """Undeclared indices with no ends, as in `\\sum_{i<j}`, have those that the paper always gives them.

        If it gives them none, they have those of the outer index `beside` them, as in `\\sum_{j \\ne i}`.
        """
        heads = [letter.head for letter in bounds.indices]
        if bounds.first or bounds.last or bounds.over or any(head in self.names.ranges for head in heads):
            return bounds
        heads = heads if any(map(self.survey.limits.get, heads)) else beside
        given = {spelt: ends for head in heads for spelt, ends in self.survey.limits.get(head, {}).items()}
        if len(given) != 1:
            return bounds
        ((first, last),) = given.values()
        return (
            bounds
            if any(a.head in self.survey.indices for a in (*first, *last))
            else Bounds(bounds.indices, first, last)
        )

    def _bounds(self, below: Atoms, above: Atoms | None, bound: Bound) -> tuple[Bounds, list[Atoms]]:
        """The indices and ends that a big operator gives, and what it says of the indices besides."""
        positions = shapes.relations(below)
        sides, signs = shapes.cut(below, positions), [below[at].text for at in positions]
        letters = shapes.index_list(sides[0])
        if not above and (listed := shapes.listed_range(below)):
            return listed, []
        if letters and not signs:
            return Bounds(letters, None, above), []
        if letters and signs == ["="] and sides[1]:
            if not above:
                raise Unreadable("this has a first value and no last one", below[0])
            return Bounds(letters, sides[1], above), []
        if letters and signs == [r"\ge"] and shapes.is_number(sides[1]):
            return Bounds(letters, sides[1], above), []
        if len(signs) > 1 and not above and set(signs) <= {"<", r"\le"} and signs[0] == signs[-1] == r"\le":
            middle = [shapes.index_list(side) for side in sides[1:-1]]
            if all(middle) and sides[0] and sides[-1]:
                between = below[positions[0] + 1 : positions[-1]]
                indices = tuple(letter for found in middle for letter in found or ())
                return Bounds(indices, sides[0], sides[-1]), [between] * (len(signs) > 2)
        if letters and len(signs) == 1 and signs[0] in ("<", ">", r"\le", r"\ge", r"\ne"):
            other = shapes.index_list(sides[1]) or ()
            new = [
                a
                for a in other
                if a.head
                not in {
                    *bound,
                }
                and not self.region.whole(a.head)
                and not self.names.numbers.match((a,), 0)
            ]
            if indices := tuple(a for a in (*letters, *new) if a.head not in bound):
                declared = indices[0].head in self.names.ranges
                return Bounds(indices, pattern_of("1") if above and not declared else None, above), [below]
        raise Unreadable(f"the range {key(below)} is not understood", below[0])


def readings(read: Callable[[Reader], N], names: Names, paper: Paper) -> tuple[list[N], Reader]:
    """Each different result of `read`, the usual one first, and the reader that gave that one."""
    first = Reader(names, paper)
    found = [read(first)]
    doubts = list(first.doubts)
    if len(doubts) > MOST_DOUBTS:
        raise Unreadable("this can be read in many ways: add brackets", doubts[0])
    for count in range(1, len(doubts) + 1):
        for taken in itertools.combinations(doubts, count):
            with suppress(Unreadable):
                found.append(read(Reader(names, paper, frozenset(taken))))
    return list(dict.fromkeys(found)), first


def relation(sign: Atom) -> Connective:
    if sign.text in symbols.DEFINING:
        raise Unreadable("only a name can be defined", sign)
    is_noted = all(not note or _NOTE.fullmatch(key(note)) for note in (sign.sub, sign.sup))
    if sign.text not in symbols.RELATIONS or sign.primes or not is_noted:
        said = "with this note on it" if sign.text == "?=" else sign.key
        raise Unreadable(f"the relation {said} is not one that symvet checks: leave it out with `skip`", sign)
    return symbols.RELATIONS[sign.text]


def rounded(left: Term, connective: Connective, right: Term) -> tuple[Connective, Rounding]:
    """`49/53 = 0.925` says that a constant rounds to a decimal, and `\\approx` allows more."""
    for constant, digits in ((left, right), (right, left)):
        number = bare(digits.operand) if isinstance(digits, Neg) else digits
        if connective == "=" and isinstance(number, Number) and "." in number.digits:
            fixed = _is_constant(constant)
            if isinstance(constant, Number):
                fixed = digits is right and len(constant.digits.partition(".")[2]) > len(
                    number.digits.partition(".")[2]
                )
            if fixed and _value(constant) != _value(digits):
                return "~=", "nearest"
    return connective, "loose" if connective == "~=" else ""


def _is_constant(term: Term) -> bool:
    """Pi counts, and so does a sum, an integral or a limit that has no name but its own variable."""
    nodes = list(walk(term))
    bound = {name for node in nodes if isinstance(node, Bind) for name in node.indices}
    if free(term) or (bound and any(isinstance(node, Element | Opaque | Probability) for node in nodes)):
        return False
    return all(isinstance(node, Number | Apply) or node.children or node in bound for node in nodes)


def _value(term: Term) -> Any:
    """The exact value of simple arithmetic, and otherwise None."""
    if isinstance(term, Number):
        return term.value
    if isinstance(term, Use):
        return None if term.arguments else _value(term.definition.body)
    values = [_value(child) for child in term.children if isinstance(child, Term)]
    if not values or None in values:
        return None
    match term:
        case Bracket() | Add():
            return sum(values)
        case Neg():
            return -values[0]
        case Mul():
            return math.prod(values)
        case Div() if values[1]:
            return values[0] / values[1]
        case Pow() if values[1].denominator == 1 and abs(values[1]) <= 100 and values[0] and abs(values[0]) < 10**6:
            return values[0] ** values[1]
    return None


def ranges_bound(ranges: dict[str, Range]) -> dict[str, Var]:
    return {spelling: found.index for spelling, found in ranges.items()}


def for_all(ranges: Iterable[Range], body: Formula) -> Formula:
    for found in reversed(list(ranges)):
        body = ForAll(found.index, found.first, found.last, body)
    return body


def _set_of(index: Var) -> str:
    return key(shapes.split(pattern_of(index.over), r"\in")[-1])


def _names(side: Atoms) -> Sequence[Atoms]:
    pieces = shapes.split(side, ",")
    if dots := [piece[0] for piece in pieces if pieces[1:] and len(piece) == 1 and piece[0].is_sign(r"\ldots")]:
        raise Unreadable("the terms that these dots stand for are not clear: write `for i = 1..n`", dots[0])
    return pieces if all(piece and not shapes.is_number(piece) for piece in pieces) else [side]


def _values(left: Atoms, right: Atoms) -> Sequence[Atoms]:
    """The values in `k = 0, 1`."""
    pieces = shapes.split(right, ",")
    is_list = pieces[1:] and all(shapes.is_number(piece) and len(piece) < 3 for piece in pieces)
    return pieces if is_list and shapes.is_lone_name(left) else []


def _paired(left: Atoms, right: Atoms) -> list[tuple[Atoms, Atoms]]:
    if not (shapes.is_bracketed(left) and shapes.is_bracketed(right)):
        return []
    lefts, rights = shapes.split(left[1:-1], ","), shapes.split(right[1:-1], ",")
    return list(zip(lefts, rights, strict=True)) if len(lefts) == len(rights) > 1 else []

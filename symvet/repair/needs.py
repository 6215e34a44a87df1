"""Works back from an equation to the value that each part of one side would need, at one generic point.

A sum, a product or a quotient can be solved for any one of its operands. The value that a part needs gives a wrong
number or a lost factor outright. It also finds two slips without trying every pair: changes to different terms of
a sum add up, and changes to different factors multiply, so the partner of each change is looked up in a table.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from flint import fmpq

from symvet.document.errors import InputError
from symvet.document.formulas import Relation
from symvet.document.paths import Path, common, is_within, part_at, replaced
from symvet.document.terms import Add, Apply, Bracket, Div, Mul, Neg, Number, Term, product, term, total
from symvet.document.tree import Node
from symvet.evaluate.doubt import Undefined, Unsure
from symvet.evaluate.interpreter import Interpreter
from symvet.kernel.numbers import Algebraic, Real
from symvet.repair.effort import Budget
from symvet.repair.names import Vocabulary
from symvet.repair.slips import Cost, Slip, together

PRIME = 2**61 - 1
"""Values are compared by their residues. A chance match is ruled out by the screen."""

MOST_FOR_THREE = 1_500
_SMALL = 1000


@dataclass(frozen=True)
class Needs:
    """`wanted` has, for the parts of `line` that can be solved for, the value that would make the equation hold."""

    line: Node
    point: Interpreter
    wanted: dict[Path, fmpq]

    def value(self, node: Node) -> fmpq | None:
        return _rational(self.point, node)


def _rational(point: Interpreter, node: Node) -> fmpq | None:
    try:
        value = point.value(cast(Term, node), point.top)
    except (Undefined, Unsure, InputError):
        return None
    return value if isinstance(value, fmpq) else None


def needs(equation: Relation, slot: Path, point: Interpreter) -> Needs:
    """For the part of `equation` at `slot`. Two signs are equal if what they are the signs of is."""
    found = Needs(part_at(equation, slot), point, {})
    are_signs = all(isinstance(side, Apply) and side.function == "sign" for side in equation.children)
    pending: list[tuple[Path, fmpq | None]] = []
    for side in (0, 1):
        here, there = ((at, 0) if are_signs else (at,) for at in (side, 1 - side))
        if is_within(here, slot):
            pending.append((here[len(slot) :], found.value(part_at(equation, there))))
    while pending:
        path, wanted = pending.pop()
        node = part_at(found.line, path)
        if wanted is None or (value := found.value(node)) is None:
            continue
        found.wanted[path] = wanted
        for at, child in enumerate(node.children if isinstance(node, Add | Mul | Div | Neg | Bracket) else ()):
            if (own := found.value(child)) is None:
                continue
            if isinstance(node, Add | Bracket | Neg):
                pending.append(((*path, at), -wanted if isinstance(node, Neg) else own + wanted - value))
            elif isinstance(node, Div) and at:
                pending.append(((*path, at), own * value / wanted if wanted else None))
            elif value:
                pending.append(((*path, at), own * wanted / value))
    return found


def solved(found: Needs, names: Vocabulary) -> Iterator[Slip]:
    """A number put right, and a factor or a term that was left out."""
    symbols = {value: symbol for symbol in (*names.symbols, *names.probabilities) if (value := found.value(symbol))}
    for path, wanted in sorted(found.wanted.items()):
        node = cast(Term, part_at(found.line, path))
        parent = part_at(found.line, path[:-1]) if path else None
        value = found.value(node)
        if isinstance(node, Number):
            yield from (Slip(Cost.NAME + 1, ((path, new),)) for new in _written(wanted, node))
        elif isinstance(node, Div) and all(isinstance(part, Number) for part in node.children):
            if wanted > 0 and wanted.height_bits() < 4 * len(str(node)):
                yield Slip(Cost.NAME, ((path, term(Fraction(int(wanted.p), int(wanted.q)))),))
        elif value and not isinstance(node, Add | Neg | Div) and not isinstance(parent, Mul):
            factors, ratio = node.factors if isinstance(node, Mul) else (node,), wanted / value
            if ratio.q == 1 and 1 < ratio < _SMALL and not isinstance(factors[0], Number):
                yield Slip(Cost.NAME + 1, ((path, product((Number(str(ratio)), *factors))),))
            if ratio in symbols:
                yield Slip(Cost.OMISSION, ((path, product((*factors, symbols[ratio]))),))
        if isinstance(node, Add) and value is not None:
            for sign, gap in ((term, wanted - value), (Neg, value - wanted)):
                if gap in symbols:
                    yield Slip(Cost.OMISSION + 1, ((path, total((*node.terms, sign(symbols[gap])))),))


def _written(value: fmpq, old: Number) -> Iterator[Number]:
    """`value` in about as many digits as `old` has, if that is exact."""
    decimals = len(old.digits.partition(".")[2])
    for places in range(decimals, decimals + 3) if decimals else (0,):
        scaled = value * 10**places
        if scaled.q == 1 and 0 <= scaled < 10 ** (len(old.digits) + 2):
            yield _decimal(int(scaled.p), places)
            return


def rounded(line: Node, value: Real | str) -> Iterator[Term]:
    """`value`, which is exact or digits that end in "...", to as many places as the decimal `line` has."""
    old = line.operand if isinstance(line, Neg) else line
    if isinstance(old, Number) and not isinstance(value, Algebraic):
        with suppress(ValueError):
            places = len(old.digits.partition(".")[2])
            scaled = round(Fraction(value.replace("...", "") if isinstance(value, str) else value) * 10**places)
            new = _decimal(abs(scaled), places)
            yield Neg(new) if scaled < 0 else new


def _decimal(scaled: int, places: int) -> Number:
    digits = str(scaled).zfill(places + 1)
    return Number(f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def _residue(value: fmpq) -> int:
    return int(value.p % PRIME) * pow(int(value.q % PRIME) or 1, -1, PRIME) % PRIME


class Partners:
    """What each of `slips` does to each sum, product and quotient above it."""

    def __init__(self, found: Needs, slips: Sequence[Slip], budget: Budget) -> None:
        self._budget = budget
        self._tables: dict[Path, dict[int, list[Slip]]] = defaultdict(lambda: defaultdict(list))
        self._goals: dict[Path, tuple[bool, int]] = {}
        values: dict[Path, fmpq] = {}
        for path, wanted in sorted(found.wanted.items()):
            node = part_at(found.line, path)
            value = found.value(node)
            if value is not None and (isinstance(node, Add) or (isinstance(node, Mul | Div) and value and wanted)):
                values[path] = value
                adds = isinstance(node, Add)
                self._goals[path] = adds, _residue(wanted - value if adds else wanted / value)
        for slip in slips:
            edited, below = replaced(found.line, slip.changes), common(slip.paths)
            budget.spend(4 * len(below))
            for depth in range(len(below) + (len(slip.changes) > 1)):
                path = below[:depth]
                if path in values and (new := found.value(part_at(edited, path))) not in (None, values[path]):
                    effect = new - values[path] if self._goals[path][0] else new / values[path]
                    self._tables[path][_residue(effect)].append(slip)

    def pairs(self) -> Iterator[Slip]:
        for path, (adds, goal) in self._goals.items():
            table = self._tables[path]
            for effect in filter(None, table):
                partner = (goal - effect if adds else goal * pow(effect, -1, PRIME)) % PRIME
                if effect <= partner and partner in table:
                    yield from _combined(table[effect], table[partner])

    def triples(self) -> Iterator[Slip]:
        """Only the likeliest slips, in different terms of a sum."""
        for path, (adds, goal) in self._goals.items():
            table = self._tables[path]
            effects = [effect for effect, same in table.items() if adds and same[0].cost <= Cost.MARK + 2]
            effects = sorted(effects[:MOST_FOR_THREE])
            self._budget.spend(len(effects) ** 2 // 100)
            known = set(effects)
            for at, first in enumerate(effects):
                for third in sorted(known.intersection([(goal - first - second) % PRIME for second in effects[at:]])):
                    if third >= (second := (goal - first - third) % PRIME):
                        yield from _combined(table[first], table[second], table[third])


def _combined(*choices: list[Slip]) -> Iterator[Slip]:
    """The cheapest few of the slips that have one effect are enough."""
    return filter(None, itertools.starmap(together, itertools.product(*(same[:3] for same in choices))))

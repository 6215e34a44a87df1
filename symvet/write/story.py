"""Tells a proof in words and formulas: the factorisation and each factor's sign, or else the moves of the certificate.

The story is for reading. The verdict rests on the certificate, so a long story is cut short and says that it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from symvet.document.formulas import Formula, Logic, Relation, conjuncts
from symvet.document.steps import Step
from symvet.document.structure import Unread
from symvet.document.terms import Div, Neg, Term, Var, product, term
from symvet.document.tree import Node, walk
from symvet.results.evidence import Argument, Discharge, Factor, Factorisation
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.write.notes import SIGNS, grounds, subject_name
from symvet.write.phrases import Phrase, as_text, counted, listed, tidied

MOST_MOVES = 14
MOST_CASES = 4
LONGEST_FORMULA = 900
"""In characters of the plain syntax."""


@dataclass(frozen=True)
class Move:
    """`words`, a displayed `formula` if there is one, and an `ending`. `depth` counts the open suppositions."""

    words: Phrase
    formula: Node | None = None
    ending: Phrase = "."
    depth: int = 0

    @property
    def text(self) -> str:
        return as_text((self.words, "" if self.formula is None else (" ", self.formula), self.ending))


def told(result: Result, arguments: Callable[[Discharge], Sequence[Argument]]) -> list[Move]:
    """The proof of a step, or nothing if it has none. `arguments` gives the moves of a certificate."""
    if result.verdict != Verdict.PROVED:
        return []
    step = result.step
    useful = [found for found in result.factorisations if _says_something(found)]
    moves = [move for found in useful for move in _factored(found, step)]
    if useful and _settles(step.claim, result.factorisations):
        return [*moves, Move("This is the claim" if len(useful) == 1 else "Together these give the claim")]
    for discharge in result.discharges[:MOST_CASES]:
        moves += [Move(("Case: ", discharge.case))] if discharge.case else []
        moves += _argued(discharge, arguments(discharge))
    if left_out := result.discharges[MOST_CASES:]:
        moves.append(Move(f"The proof has {counted(len(left_out), 'further case')}, not shown here"))
    return moves


def _says_something(found: Factorisation) -> bool:
    factors = found.factors
    return len(factors) != 1 or factors[0].power != 1 or _is_evident(factors[0], found)


def _is_evident(factor: Factor, found: Factorisation) -> bool:
    """Whether a reader can see the factor's sign, or need not."""
    short = len(re.findall(r" [-+] ", str(factor.term))) <= 1 and (len(found.factors) > 1 or factor.power != 1)
    return factor.reason is not None or short or (not factor.sign and len(found.factors) > 1)


def _multiplied(constant: Term, factors: Sequence[tuple[Term, int]]) -> Term:
    def powers(side: int) -> list[Term]:
        return [tidied(base if side * n == 1 else base ** (side * n)) for base, n in factors if side * n > 0]

    size = constant.operand if isinstance(constant, Neg) else constant
    top, bottom = (size.numerator, size.denominator) if isinstance(size, Div) else (size, term(1))
    above, below = ([number] * (number != term(1)) + powers(side) for number, side in ((top, 1), (bottom, -1)))
    whole = Div(product(above), product(below)) if below else product(above)
    return Neg(whole) if isinstance(constant, Neg) else whole


def _residue(found: Factorisation) -> tuple[int, list[tuple[Term, int]]]:
    """The sign of the constant and the dropped factors, and the factors that are kept."""
    flips = isinstance(found.constant, Neg) + sum(f.power for f in found.factors if f.sign == "<")
    kept = [(f.term, 2 - f.power % 2) for f in found.factors if not f.dropped]
    return (0, []) if found.constant == term(0) else (-1 if flips % 2 else 1, kept)


def _sign(found: Factorisation) -> str:
    """The relation of the subject to 0, as far as the factors show it."""
    sign, strict = _residue(found)[0], True
    for factor in (f for f in found.factors if not f.dropped):
        if factor.sign == "=":
            return "="
        if factor.power % 2 and factor.sign not in ("<=", ">="):
            return "!=" if sign and all(f.sign in ("<", ">", "!=") for f in found.factors) else ""
        sign *= -1 if factor.power % 2 and factor.sign == "<=" else 1
        strict = strict and (factor.sign == "!=" or factor.power < 0)
    return "=" if not sign else (">" if sign > 0 else "<") + "=" * (not strict)


def _settles(claim: Formula | Unread, tables: Sequence[Factorisation]) -> bool:
    """Whether a reader can get from the factorisations to the claim at sight."""
    if isinstance(claim, Unread) or not all(_is_evident(f, t) or not f.sign for t in tables for f in t.factors):
        return False

    def settled(part: Formula) -> bool:
        if not isinstance(part, Relation):
            return False
        if part.operator != "=":
            signs = (_sign(t) for t in tables if t.subject in (part.left - part.right, part.left))
            return any(sign and part.operator in (sign, sign + "=", "!=" * (sign in "<>")) for sign in signs)
        residues = [_side_residue(side, tables) for side in (part.left, part.right)]
        return residues[0] is not None and residues[0] == residues[1]

    return all(map(settled, conjuncts(claim)))


def _side_residue(side: Term, tables: Sequence[Factorisation]) -> tuple[int, frozenset[tuple[Term, int]]] | None:
    if isinstance(side, Neg):
        inner = _side_residue(side.operand, tables)
        return inner and (-inner[0], inner[1])
    if side in (term(0), term(1)):
        return int(side == term(1)), frozenset()
    sign, kept = next((_residue(found) for found in tables if side.children == (found.subject,)), (None, []))
    return None if sign is None else (sign, frozenset(kept))


def _factored(found: Factorisation, step: Step) -> Iterator[Move]:
    whole = _multiplied(found.constant, [(factor.term, factor.power) for factor in found.factors])
    name = subject_name(found, step) or found.subject
    lead = "Under the assumptions," if step.context.assumptions else "We have"
    if whole != found.subject:
        yield _displayed(lead, Relation(found.subject, "=", whole), f"{counted(len(found.factors), 'factor')}")
    groups: dict[tuple[str, tuple[str, ...]], list[Factor]] = {}
    for factor in found.factors:
        if factor.sign and factor.reason is None:
            groups.setdefault((factor.sign, factor.because), []).append(factor)
    for (sign, _), group in groups.items():
        shown = [tidied(f.term) if _fits(f.term) else "a long factor" for f in group[:8]]
        names = listed([*shown, *[f"{len(group) - 8} more factors"] * (len(group) > 8)])
        because = grounds(group[0], step.context)
        yield Move(("Here ", names, " is " if len(group) == 1 else " are ", SIGNS[sign], because and (", ", because)))
    for factor in [f for f in found.factors if f.sign and f.reason is not None][:MOST_MOVES]:
        because = grounds(factor, step.context)
        equation = tidied(Relation(factor.term, "=", term(factor.reason)))
        ending = (", which is ", SIGNS[factor.sign], because and (", ", because), ".")
        yield Move("Also", equation, ending) if _fits(equation) else Move(("A long factor is ", SIGNS[factor.sign]))
    sign_of, kept = _residue(found)
    if _sign(found) not in ("", "!="):
        yield Move(("So ", name, " is ", SIGNS[_sign(found)]))
    elif len(kept) < len(found.factors):
        yield _displayed(("So ", name, " has the sign of"), _multiplied(term(sign_of), kept), "the other factors")


def _fits(node: Node) -> bool:
    return len(str(node)) <= LONGEST_FORMULA


def _displayed(words: Phrase, formula: Node, instead: str) -> Move:
    if _fits(formula):
        return Move(words, formula)
    if isinstance(formula, Relation):
        return Move((words, " the expression is a product of ", instead, ", too long to show"))
    return Move((words, " ", instead))


def _argued(discharge: Discharge, arguments: Sequence[Argument]) -> list[Move]:
    if discharge.certificate is None:
        return [Move("Z3 finds that the claim cannot fail. It gives no argument that can be shown")]
    shown = [argument for argument in arguments if _fits(argument.formula)]
    if len(shown) > MOST_MOVES:
        shown = [argument for argument in shown if argument.depth == 0 and argument.kind != "suppose"][-MOST_MOVES:]
    if not any(argument.kind != "absurd" for argument in arguments):
        return [Move("This follows at once from the signs of the terms")]
    moves = [Move("Suppose that the claim fails"), *(_move(a, len(shown) == len(arguments)) for a in shown)]
    if not shown or (shown[-1].kind, shown[-1].depth) != ("absurd", 0):
        moves.append(Move("Comparing signs now gives a contradiction"))
    if len(shown) < len(arguments):
        moves.append(Move(f"Of the {len(arguments)} moves that the kernel checked, {len(shown)} are shown here"))
    declared = {node for meaning in discharge.terms.values() for node in walk(meaning)}
    letters = [n for n in walk(*(a.formula for a in shown)) if isinstance(n, Var) and n not in declared]
    if letters := [letter for letter in letters if re.fullmatch(r"T_\d+", letter.name)]:
        moves.append(
            Move((listed(letters), " stands for a long term" if len(letters) == 1 else " stand for long terms"))
        )
    return moves


def _move(argument: Argument, is_whole: bool) -> Move:
    formula, depth = tidied(argument.formula), argument.depth
    match argument.kind:
        case "suppose":
            return Move(("Suppose " if isinstance(formula, Logic) else "Suppose that ", formula), depth=depth)
        case "absurd":
            return Move(("This contradicts ", formula), depth=depth)
        case "hence":
            return Move(("Hence " if is_whole else "One finds that ", formula), depth=depth)
    ending = (", which is ", SIGNS[argument.sign], ".") if argument.sign else "."
    return Move("We have", formula, ending, depth)

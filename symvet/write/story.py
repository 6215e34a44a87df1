"""Tells a proof in words and formulas: the factorisation and each factor's sign, or else the moves of the certificate.

The story is for reading. The verdict rests on the certificate, so a long story is cut short and says that it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from symvet.document.events import Probability
from symvet.document.formulas import Formula, Logic, Relation, conjuncts
from symvet.document.steps import Step
from symvet.document.structure import Unread
from symvet.document.terms import Add, Apply, Div, Element, Neg, Number, Term, Var, product, term
from symvet.document.tree import Node, walk
from symvet.results.evidence import Argument, Discharge, Factor, Factorisation
from symvet.results.result import Result
from symvet.results.verdict import Verdict
from symvet.write.factors import SIGNS, grounds, grouped, is_long, legible, subject_name
from symvet.write.phrases import Phrase, as_text, counted, listed
from symvet.write.shortening import shortened

MOST_MOVES = 14
MOST_FACTORS = 8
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
    step, tables = result.step, [legible(found) for found in result.factorisations]
    if result.checked_by == "kernel" and not isinstance(step.claim, Unread) and _is_numerical(step.claim):
        return [Move("This is a matter of arithmetic, done exactly or with rigorous bounds")]
    cases = result.discharges[:MOST_CASES]
    argued = [_argued(discharge, arguments(discharge)) for discharge in cases]
    moves = []
    if _settles(step.claim, tables):
        moves = [move for found in tables for move in _factored(found, step)]
        if case := next((found.case for found in tables), ""):
            moves = [Move(("Case: ", case)), *moves, Move("The other sizes are checked separately, and not shown here")]
        if all(_is_evident(factor) for found in tables for factor in found.factors):
            return [*moves, Move("The claim follows")]
        splits = any(sum(factor.power > 0 for factor in found.factors) > 1 for found in tables)
        if splits and result.checked_by == "kernel" and sum(map(len, argued)) > MOST_MOVES // 2:
            return [*moves, Move("The claim follows")]
        moves = [*moves, Move("It remains to justify these signs")] if splits else []
    for discharge, own in zip(cases, argued, strict=True):
        moves += [Move(("Case: ", discharge.case)), *own] if discharge.case else own
    if left_out := result.discharges[MOST_CASES:]:
        moves.append(Move(f"The proof has {counted(len(left_out), 'further case')}, not shown here"))
    return moves


def _is_evident(factor: Factor) -> bool:
    """Whether a reader can see the factor's sign, or need not."""
    signs = re.findall(r" [-+] ", str(factor.term))
    probabilities = all(not isinstance(n, Var) for n in walk(factor.term))
    plain = len(signs) <= 1 or (probabilities and " - " not in signs)
    return not factor.sign or factor.reason is not None or plain or factor.power % 2 == 0


def _multiplied(constant: Term, factors: Sequence[tuple[Term, int]]) -> Term:
    def powers(side: int) -> list[Term]:
        return [base if side * n == 1 else base ** (side * n) for base, n in factors if side * n > 0]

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
    """Whether the claim follows at sight from the signs of the factors."""
    if isinstance(claim, Unread) or not tables:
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
    name = subject_name(found, step) or found.subject
    taken = {node.name for node in walk(found.subject) if isinstance(node, Var)}
    fresh = (Var(letter) for at in count(1) if {letter := f"D_{at}", f"D{at}"}.isdisjoint(taken))
    letters = {factor.term: next(fresh) for factor in found.factors if is_long(factor)}
    whole = _multiplied(found.constant, [(letters.get(f.term, f.term), f.power) for f in found.factors])
    if whole != found.subject:
        lead = "Under the assumptions," if step.context.assumptions else "We have"
        if _fits(whole):
            yield Move(lead, Relation(found.subject, "=", whole))
        else:
            yield Move((lead, " ", name, f" has {len(found.factors)} factors, too many to show"))
    if letters:
        counts = (str(len(long.terms)) if isinstance(long, Add) else "many" for long in letters)
        noun = " stands for a factor of " if len(letters) == 1 else " stand for factors of "
        yield Move(("Here ", listed(letters.values()), noun, listed(counts), " terms"))
    signed = [group for group in grouped(found) if group[0].sign]
    for group in signed[:MOST_FACTORS]:
        first, because = group[0], grounds(group[0], step.context)
        sign = (SIGNS[first.sign], because and (", ", because))
        if first.reason is not None and first.term not in letters:
            yield Move("The factor", Relation(first.term, "=", first.reason), (" is ", sign, "."))
        else:
            names: list[Phrase] = [
                *(letters.get(f.term, f.term) for f in group[:8]),
                *[f"{len(group) - 8} more"] * (len(group) > 8),
            ]
            yield Move(
                ("The factor ", names[0], " is ", sign)
                if len(group) == 1
                else ("The factors ", listed(names), " are ", sign)
            )
    if others := [factor for group in signed[MOST_FACTORS:] for factor in group]:
        tally = (
            f"{sum(f.sign == sign for f in others)} {SIGNS[sign]}" for sign in dict.fromkeys(f.sign for f in others)
        )
        yield Move(("In the same way the other factors have fixed signs: ", listed(tally)))
    constant, kept = _residue(found)
    rest = _multiplied(term(constant), [(letters.get(base, base), power) for base, power in kept])
    if _sign(found) not in ("", "!="):
        yield Move(
            (
                "So " if whole != found.subject or any(f.sign for f in found.factors) else "Plainly ",
                name,
                " is ",
                SIGNS[_sign(found)],
            )
        )
    elif len(kept) < len(found.factors) and _fits(rest):
        yield Move(("So ", name, " has the sign of"), rest)


def _fits(node: Node) -> bool:
    return len(str(node)) <= LONGEST_FORMULA


def _is_idle(argument: Argument) -> bool:
    """An equation between numbers, or between a term and itself."""
    formula = argument.formula
    if argument.kind != "identity" or not isinstance(formula, Relation):
        return False
    return formula.left == formula.right or (
        _is_numerical(formula) and not any(isinstance(n, Apply) for n in walk(formula))
    )


def _is_numerical(node: Node) -> bool:
    return not any(isinstance(part, Var | Element | Probability) for part in walk(node))


def _argued(discharge: Discharge, arguments: Sequence[Argument]) -> list[Move]:
    if discharge.certificate is None:
        return [Move("Z3 finds that the claim cannot fail. It gives no argument that can be shown")]
    short = (replace(a, formula=shortened(a.formula)) if _fits(a.formula) else a for a in arguments)
    whole = [argument for argument in short if not _is_idle(argument)]
    match [argument for argument in whole if argument.kind != "absurd"]:
        case []:
            return [Move("This follows at once from the values and signs of the terms")]
        case [Argument("identity", Relation(_, "=", Number("0")) as identity)] if _fits(identity):
            return [Move("Multiplying out, and clearing any fractions, gives", identity), Move("The claim follows")]
    shown = [argument for argument in whole if _fits(argument.formula)]
    if len(shown) > MOST_MOVES:
        shown = [argument for argument in shown if argument.depth == 0 and argument.kind != "suppose"][-MOST_MOVES:]
    moves = [Move("Suppose that the claim fails"), *(_move(a, len(shown) == len(whole)) for a in shown)]
    if not shown or (shown[-1].kind, shown[-1].depth) != ("absurd", 0):
        moves.append(Move("Comparing signs now gives a contradiction"))
    declared = set(walk(*discharge.terms.values()))
    letters = [n for n in walk(*(a.formula for a in shown)) if isinstance(n, Var) and n not in declared]
    if letters := [letter for letter in letters if re.fullmatch(r"T_\d+", letter.name)]:
        verb = " stands for a long term" if len(letters) == 1 else " stand for long terms"
        moves.append(Move(("Above, ", listed(letters), verb)))
    if len(shown) < len(whole):
        moves.append(Move(f"This shows {len(shown)} of the {len(whole)} moves that the kernel checked"))
    return moves


def _move(argument: Argument, is_whole: bool) -> Move:
    formula, depth = argument.formula, argument.depth
    match argument.kind:
        case "suppose":
            return Move("Suppose that", formula, depth=depth)
        case "absurd" if isinstance(formula, Logic) and formula.connective == "not":
            return Move("So", formula.parts[0], ", which is a contradiction.", depth)
        case "absurd" if _is_numerical(formula):
            return Move("So", formula, ", which is absurd.", depth)
        case "absurd":
            return Move("This contradicts", formula, depth=depth)
        case "hence":
            return Move("Hence" if is_whole else "An argument by cases gives", formula, depth=depth)
    ending = (", which is ", SIGNS[argument.sign], ".") if argument.sign and formula.children[-1] != term(0) else "."
    return Move("We have", formula, ending, depth)

"""Where a piece ends that is not understood, and which letters it binds. Where its reach is in doubt, it takes more."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, has_sign, key, nested, run_together
from symvet.read.latex.source import symbols
from symvet.theories.moments.syntax import INDICATORS, KINDS

_VAGUE = re.compile(
    r"const(ant)?s?\.?|cst\.?|h\.? ?o\.? ?t\.?|.*\bterms?\b.*|.*\bconst(ant)?s?\b.*|etc\.?|small|negligible"
)
_DISTRIBUTION = re.compile(r"(N|\\mathcal\{N\})\(0,")
_BETWEEN_TERMS = ("+", "-", r"\pm", r"\mp")


def is_vague(atoms: Atoms, at: int) -> bool:
    """Whether what stands at `at` is another quantity at each place, as O(n), "const." and a draw N(0, 1) are."""
    atom = atoms[at]
    if atom.kind == "digit":
        return False
    if atom.kind in ("letter", "text") and len(atom.text) > 2 and _VAGUE.fullmatch(atom.text.lower()):
        return True
    if atom.kind == "doubt" or (atom.text in "const" and run_together(atoms[at : at + 5]) == "const"):
        return True
    is_normal = atom.text in ("N", r"\mathcal{N}")
    if is_normal and _DISTRIBUTION.match(key(atoms[at : at + 4])) and not has_sign(atoms[at : at + 8], "|", ";"):
        return True
    nucleus = atom.parts[0][0] if atom.text == r"\tilde" and atom.parts[0] else atom
    return nucleus.text in symbols.ORDERS and any(map(shapes.is_opener, atoms[at + 1 : at + 2]))


def is_differential(atoms: Atoms, at: int) -> bool:
    """Whether `at` has a d, and the name of a variable follows."""
    is_d = atoms[at].kind == "letter" and atoms[at].text == "d" and atoms[at].sub is None and not atoms[at].primes
    return is_d and at + 1 < len(atoms) and shapes.is_symbol(atoms[at + 1])


def binds(atom: Atom) -> set[str]:
    """The letters that are bound by what stands below an operator."""
    if not (shapes.is_big(atom) or (atom.text in symbols.BINDERS and atom.text not in (r"\nabla", r"\partial"))):
        return set()
    head = shapes.split(atom.sub or (), "\\\\", ":")[0]
    sides = shapes.cut(head, shapes.relations(head))
    ordered = len(sides) == 2 and head[len(sides[0])].is_sign("<", r"\ne") and shapes.is_big(atom)
    named = sides[1:-1] if len(sides) > 2 and not shapes.index_list(sides[0]) else sides if ordered else sides[:1]
    return {letter.head for side in named for letter in side if shapes.is_symbol(letter)}


def bound_within(atoms: Atoms) -> set[str]:
    """The letters that the operator at the start of `atoms` binds in all of them."""
    if atoms[0].text in symbols.INTEGRALS and atoms[0].sub is not None and atoms[0].sup is not None:
        ends = {atom.head for atom in nested((*atoms[0].sub, *atoms[0].sup))}
        return {atoms[-1].head} - ends if len(atoms) > 2 and is_differential(atoms, len(atoms) - 2) else set()
    return binds(atoms[0]) & {atom.head for atom in (atoms[0].sub or ())[:1]}


class Extents:
    def __init__(self, atoms: Atoms) -> None:
        self.atoms, self.pairs = atoms, shapes.partners(atoms)

    def level(self, at: int) -> Iterator[int]:
        """The positions from `at` on that are in the same brackets as it, and in no others."""
        atoms = self.atoms
        while at < len(atoms) and not (atoms[at].text in shapes.CLOSING and atoms[at].kind == "sign"):
            yield at
            at = self.pairs.get(at, at) + 1

    def term_ends(self, start: int, in_bars: bool) -> Iterator[int]:
        """The end of the product that goes on at `start`, and then of each later term of its sum."""
        atoms, bars, end = self.atoms, 0, start
        for at in self.level(start):
            atom, after_operand = atoms[at], at > start and shapes.ends_operand(atoms[at - 1])
            if atom.is_sign("|", r"\|"):
                closes = atom.side == "right" or (not atom.side and after_operand and (bars > 0 or in_bars))
                if closes and not bars:
                    break
                bars += -1 if closes else 1
            elif not bars and (atom.is_sign(",", ";") or shapes.is_relation(atom)):
                break
            elif not bars and after_operand and atom.is_sign(*_BETWEEN_TERMS):
                yield at
            end = self.pairs.get(at, at) + 1
        yield end

    def reach(self, start: int, letters: set[str], in_bars: bool) -> int:
        """How far an operator reaches whose operand is at `start`: to the last term that has one of its `letters`."""
        ends = self.term_ends(start, in_bars)
        reached = last = next(ends)
        for end in ends if letters else ():
            term = self.atoms[last:end]
            rebound = set().union(*map(binds, nested(term)))
            if any(atom.head in letters - rebound for atom in nested(term)):
                reached = end
            elif rebound & letters:
                break
            last = end
        return reached

    def integral(self, start: int, in_bars: bool) -> int:
        """The end of the last differential of the integral at `start`. With none, it reaches as far as it can."""
        atoms, wanted, end = self.atoms, 0, 0
        ends = self.term_ends(start + 1, in_bars)
        first = limit = next(ends)
        for at in self.level(start):
            limit = next(ends, limit) if at >= limit else limit
            if at >= limit or (end and wanted <= 0 and at >= end and not self._goes_on(at)):
                break
            wanted += symbols.INTEGRALS.get(atoms[at].text, 0)
            if at >= end and self._is_measure(at) and atoms[at - 1].text not in symbols.INTEGRALS:
                end = self.pairs.get(at + 1, at + 1) + 1
                end = self.pairs[end] + 1 if end in self.pairs and not atoms[end].gap else end
                wanted -= 1
        if end and wanted <= 0:
            return end
        above = (atom.parts[0] for atom in atoms[start:first] if atom.text == r"\frac")
        return first if any(is_differential(row, at) for row in above for at in range(len(row))) else limit

    def _is_measure(self, at: int) -> bool:
        atom = self.atoms[at]
        return is_differential(self.atoms, at) or (atom.key == "d" and atom.upright and at + 1 < len(self.atoms))

    def _goes_on(self, at: int) -> bool:
        return self._is_measure(at) or self.atoms[at].is_sign(r"\ldots")

    def norm(self, start: int) -> int | None:
        """Where the double bar at `start` is closed."""
        depth = 0
        for at in self.level(start):
            if self.atoms[at].is_sign(r"\|"):
                side = self.atoms[at].side
                depth += (
                    -1 if side == "right" or (not side and depth and shapes.ends_operand(self.atoms[at - 1])) else 1
                )
                if not depth:
                    return at
        return None


def is_moment(atoms: Atoms) -> bool:
    """Whether they start with the sign of an expectation, a variance or the like."""
    if atoms[0].is_sign(r"\langle"):
        return atoms[-1].is_sign(r"\rangle") and len(shapes.split(atoms[1:-1], ",")) == 1
    word = run_together(atoms[: shapes.run_end(atoms, 0)]) if shapes.is_symbol(atoms[0]) else ""
    return (atoms[0].text in KINDS or word in KINDS) and len(atoms) > 1


def indicator_end(atoms: Atoms, at: int) -> int:
    """The end of an indicator such as `1\\{x > 0\\}` or `I_{x > 0}`, or 0 if none starts at `at`."""
    sign = atoms[at]
    if sign.text not in INDICATORS or sign.sup is not None:
        return 0
    if sign.sub is not None:
        return (at + 1) * any(map(shapes.is_relation, sign.sub))
    closing = shapes.partners(atoms).get(at + 1, 0)
    return (closing + 1) * bool(closing and shapes.relations(atoms[at + 2 : closing]))

"""Cuts a row of atoms into the words of a term: numbers, signs, names, and pieces that are not understood."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import TOUCHING, Atom, Atoms, Unreadable, has_sign, key, run_together
from symvet.read.latex.layout.slopes import gathered
from symvet.read.latex.names.customs import are_arguments
from symvet.read.latex.names.declared import Measure, Names
from symvet.read.latex.names.sorts import Region, is_transpose
from symvet.read.latex.names.usage import Survey
from symvet.read.latex.parse.extents import indicator_end, is_vague
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.parse.letters import Letters
from symvet.read.latex.source import symbols

OPAQUE = ("PIECE", "APPLIED", "FACTORIAL")
_SIGNS = {"+": "SIGN", "-": "SIGN", ",": "COMMA", r"\ldots": "DOTS"}
_SIGNS |= dict.fromkeys((*symbols.JOINTS, *symbols.PRODUCTS), "JOINT") | dict.fromkeys(symbols.BRACKETS, "OPEN")
_SIGNS |= dict.fromkeys(symbols.CLOSERS, "CLOSE") | {r"\sum": "BIG", r"\prod": "BIG"}
_ENDS_OPERAND = ("NUMBER", "NAME", "COMPOUND", "PROBABILITY", "CLOSE", "CLOSE_BAR", "POWER", *OPAQUE)
_OPERATIONS = symbols.OPERATIONS | {"|"}
_NUMBER = re.compile(r"\d*\.?\d+")
_POWER_OF_TEN = re.compile(r"[eE][-+]?\d")
_THOUSANDS = re.compile(r"[1-9]\d*,\d{3}(?!\d)")
_LISTING = (",", ";", ":", "|", r"\|", "&", "\\\\")
_PARTING = shapes.RELATIONS.union(_LISTING)


def refuse(atom: Atom) -> Unreadable:
    if atom.kind == "bad":
        return Unreadable(atom.text, atom)
    if atom.is_sign(":"):
        return Unreadable("a colon names a hypothesis or a map, which is not checked: leave it out with `skip`", atom)
    if atom.is_sign(r"\vdots", r"\ddots"):
        return Unreadable("these dots stand for rows that are not written, so nothing can go on from them", atom)
    if atom.is_sign(r"\pm", r"\mp"):
        return Unreadable(f"{atom.text} is read only in an equation: write out both signs", atom)
    if atom.text.startswith("\\") and atom.text[1:].isalpha() and not shapes.is_relation(atom):
        cause = "is not notation that symvet knows, nor a macro that the paper defines: name its file with `macros`"
        return Unreadable(f"{atom.text} {cause}", atom)
    return Unreadable(f"{atom.key} cannot stand here", atom)


def words_of(atoms: Atoms, names: Names, survey: Survey, bound: Collection[str], region: Region) -> Sequence[Word]:
    asked = atoms, names, tuple(bound), region, region.learnt
    if (found := survey.words.get(asked)) is None:
        found = survey.words[asked] = _Words(atoms, names, survey, bound, region).words
    return found


class _Words(Letters):
    def __init__(self, atoms: Atoms, names: Names, survey: Survey, bound: Collection[str], region: Region) -> None:
        atoms = gathered(atoms)
        super().__init__(atoms, names, survey, bound, region)
        self._may_have_operation = not _OPERATIONS.isdisjoint([atom.text for atom in atoms])
        at = self._whole(0, len(atoms)) if self._has_operation(0) else 0
        while at < len(atoms):
            count, end = len(self.words), self._next(at)
            for word in self.words[count:]:
                if not word.row:
                    word.row, word.start, word.end = atoms, at, end
            at = end

    def _has_operation(self, start: int) -> bool:
        """Whether the terms from `start` on are joined by a sign whose precedence is not known."""
        if not self._may_have_operation:
            return False
        signs = [self.atoms[at] for at in self.extents.level(start) if self.atoms[at].kind == "sign"]
        bars = [sign for sign in signs if sign.text == "|"]
        is_evaluated = len(bars) % 2 == 1 and any(bar.sub for bar in bars)
        return not any(map(shapes.is_relation, signs)) and (
            is_evaluated or any(s.text in symbols.OPERATIONS for s in signs)
        )

    def _next(self, at: int) -> int:
        atoms, atom = self.atoms, self.atoms[at]
        if end := indicator_end(atoms, at):
            return self._closed(at, end)
        found = None if atom.sign == "|" and self._closes(atom) else self.names.numbers.match(atoms, at)
        if not found and atom.sign in _SIGNS:
            return self._sign(at)
        if found and isinstance(found.meaning, Measure):
            if found.end in self.pairs:
                return self._probability(at, found.end, found.meaning.latex)
            found = None
        if found and (found.end > at + 1 or atom.kind != "letter"):
            return self._name(at, found.end, found)
        if atom.kind == "doubt" and any(map(shapes.hides_relation, atom.parts)):
            raise Unreadable(f"the macro {atom.text} is too intricate to expand, and holds a relation", atom)
        if not found and is_vague(atoms, at) and not (atom.text in symbols.ORDERS and self._is_number((atom,))):
            end = shapes.run_end(atoms, at)
            end += has_sign(atoms[end : end + 1], ".")
            return self._closed(at, self.pairs.get(end, end - 1) + 1)
        if shapes.is_symbol(atom) or atom.kind == "text":
            return self._letters(at, found)
        if atom.kind == "digit" and (atom.sub or is_transpose(atom.sup or ())):
            return self._closed(at, at + 1)  # a vector of ones or of zeros
        if atom.kind == "digit" or (atom.is_sign(".") and atoms[at + 1 : at + 2]):
            return self._number(at)
        if atom.kind == "compound":
            return self._compound(at)
        return self._other(at)

    def _compound(self, at: int) -> int:
        atom = self.atoms[at]
        if atom.text == r"\frac" and self._is_derivative(*atom.parts):
            acts = len(atom.parts[0]) == 1 and at + 1 < len(self.atoms)
            return self._operator(at, at + 1) if acts else self._closed(at, self._past_point(at))
        if atom.text in (r"\frac", r"\sqrt", r"\binom", "cases", "") and atom.sub is None and not atom.primes:
            self._add(Word("COMPOUND", (atom,)))
            return at + 1
        if atom.text in symbols.ACCENTS and at + 1 in self.pairs:
            return self._whole(at, self.pairs[at + 1] + 1)
        return self._whole(at, at + 1) if atom.text == r"\cancel" else self._closed(at, at + 1)

    def _past_point(self, at: int) -> int:
        """The end of a derivative, with a bracket after it that may say where it is taken."""
        if at + 1 not in self.pairs or self.atoms[at + 1].text != "(":
            return at + 1
        (above, below), inside = self.atoms[at].parts, self.atoms[at + 2 : self.pairs[at + 1]]
        is_function = key(above[1:]) in self.survey.dependence.signatures
        is_sum = any(shapes.outer(inside, lambda atom: atom.is_sign("+", "-")))
        is_moved = is_function and any(atom.key == below[-1].head for atom in inside)
        return self.pairs[at + 1] + 1 if are_arguments(inside) or is_moved or not is_sum else at + 1

    def _is_derivative(self, above: Atoms, below: Atoms) -> bool:
        if not (above and below[1:]) or above[0].text != below[0].text:
            return False
        if above[0].text in ("d", r"\delta", "D") and above[0].sub is None and shapes.is_symbol(below[1]):
            return not self.names.numbers.match(below, 0) and (above[0].text == "d" or not self._is_number(below[:1]))
        return above[0].text == r"\partial" or (above[0].text == "d" and above[0].upright)

    def _other(self, at: int) -> int:
        atom = self.atoms[at]
        if atom.text in symbols.INTEGRALS:
            return self._whole(at, self.extents.integral(at, self.bars[-1] > 0))
        if atom.text in symbols.OPERATORS:
            return self._operator(at, at + 1)
        if atom.is_sign(r"\infty", *symbols.CONSTANTS):
            return self._closed(at, at + 1)
        if atom.text in symbols.FENCES and at in self.pairs:
            return self._closed(at, self.pairs[at] + 1, "APPLIED")
        if atom.is_sign(r"\|") and (closing := self.extents.norm(at)):
            return self._closed(at, closing + 1, "APPLIED")
        if atom.is_sign("!") and self.words and self.words[-1].kind in _ENDS_OPERAND:
            return self._factorial(at)
        if atom.is_sign("|"):
            return self._bar(at)
        raise refuse(atom)

    def _is_foreign(self, opening: int) -> bool:
        """Whether these brackets do more than group a term: they hold a list or a condition, or have a script."""
        closer, inside = self.atoms[self.pairs[opening]], self.atoms[opening + 1 : self.pairs[opening]]
        if closer.sub is not None or closer.primes or self._has_operation(opening + 1):
            return True
        if [atom for atom in inside[:3] if atom.kind == "text" and len(atom.text.split()) > 1] and inside[1:]:
            return True
        if _PARTING.isdisjoint([atom.sign for atom in inside]):
            return False
        signs = [self.atoms[at] for at in self.extents.level(opening + 1) if self.atoms[at].kind == "sign"]
        if any(map(shapes.is_relation, signs)):
            return self.atoms[opening].text != "("
        marks = shapes.separators(inside, *_LISTING) if any(sign.text in _LISTING for sign in signs) else []
        is_argument = bool(self.words) and self.words[-1].text in ("min", "max")
        if any(inside[at].text != "," for at in marks):
            return sum(sign.text == "|" for sign in signs) % 2 == 1 or any(inside[at].text in ";:" for at in marks)
        return bool(marks) and not is_argument and not (_THOUSANDS.search(key(inside)) and len(signs) > len(marks))

    def _bar(self, at: int) -> int:
        atoms, closes = self.atoms, self._closes(self.atoms[at])
        if not closes:
            bars = list(itertools.islice((p for p in self.extents.level(at) if atoms[p].is_sign("|")), 4))
            if len(bars) == 4 and bars[1] == at + 1 and bars[3] == bars[2] + 1 and not atoms[at].side:
                return self._closed(at, bars[3] + 1)  # a norm, typed with single bars
            if len(bars) > 1 and atoms[bars[1]].sub is not None:
                return self._closed(at, bars[1] + 1)
        self.bars[-1] += -1 if closes else 1
        self._add(Word("CLOSE_BAR" if closes else "OPEN_BAR", (atoms[at],)))
        return at + 1

    def _factorial(self, at: int) -> int:
        last = self.words[-2] if self.words[-1].kind == "POWER" else self.words[-1]
        start = next((o for o, c in self.pairs.items() if c == last.start), 0) if last.kind == "CLOSE" else last.start
        if last.kind == "CLOSE_BAR":
            start = next(word.start for word in reversed(self.words) if word.kind == "OPEN_BAR")
        while self.words and self.words[-1].start >= start:
            self.words.pop()
        end = at + 1 + has_sign(self.atoms[at + 1 : at + 2], "!")
        count = len(self.words)
        self._closed(start, end, "FACTORIAL")
        self.words[count:] = [replace(word, row=self.atoms, start=start, end=end) for word in self.words[count:]]
        return end

    def _closes(self, bar: Atom) -> bool:
        if bar.side:
            return bar.side == "right"
        return self.bars[-1] > 0 and self.words[-1].kind in _ENDS_OPERAND

    def _sign(self, at: int) -> int:
        atom = self.atoms[at]
        kind = _SIGNS[atom.text]
        if kind == "OPEN" and at in self.pairs and self._is_foreign(at):
            return (self._whole if self.atoms[self.pairs[at]].sub else self._closed)(at, self.pairs[at] + 1)
        if kind == "OPEN":
            self.bars.append(0)
        elif kind == "CLOSE" and len(self.bars) > 1:
            self.bars.pop()
        if kind == "BIG":
            self.words.append(Word(kind, (atom,)))
        elif kind == "DOTS" and self.words and self.words[-1].kind == "JOINT" and self.words[-1].text != "/":
            self.words[-1] = replace(self.words[-1], kind=kind, atoms=(atom,), text="", end=self.words[-1].end + 1)
        elif not (kind == "JOINT" and atom.text != "/" and self.words and self.words[-1].kind == "DOTS"):
            self._add(Word(kind, (atom,), atom.text))
        return at + 1

    def _number(self, at: int) -> int:
        end = at + 1
        while end < len(self.atoms) and self.atoms[end - 1].plain and self.atoms[end].gap == TOUCHING:
            if self.atoms[end].kind != "digit" and not self.atoms[end].is_sign("."):
                break
            end += 1
        digits = run_together(self.atoms[at:end])
        while (length := self._thousands(end)) and re.fullmatch(r"[1-9]\d*", digits):
            digits += "".join(atom.text for atom in self.atoms[end : end + length] if atom.text != ",")
            end += length
        if not _NUMBER.fullmatch(digits) or len(digits) > 1000:
            raise Unreadable(f"{digits[:20]} is not a number", self.atoms[at])
        after = self.atoms[end : end + 3]
        if (
            after
            and after[0].text in "eE"
            and _POWER_OF_TEN.match(key(after))
            and all(atom.gap == TOUCHING for atom in after[:2])
        ):
            raise Unreadable(r"this may be a power of ten: write \times 10^{...}, or a dot", self.atoms[at])
        if self.atoms[end : end + 1] and self.atoms[end].is_sign(r"\%") and self.atoms[end - 1].plain:
            end, digits = end + 1, digits + "%"
        self._add(Word("NUMBER", self.atoms[at:end], "0" + digits if digits[0] == "." else digits))
        return end

    def _thousands(self, at: int) -> int:
        """How many atoms from `at` on are the next three digits of a long number, as in 10,000."""
        if at + 2 >= len(self.atoms) or not self.atoms[at + 1].text.isdecimal():
            return 0
        comma = self.atoms[at].sign == ","
        group = self.atoms[at + comma : at + comma + 4]
        is_listed = comma and any(word.text in ("min", "max") for word in self.words)
        fits = re.fullmatch(r"\d{3}([^\d.].*)?", run_together(group))
        return (
            comma + 3 if fits and not is_listed and (not comma or not group[0].gap) and self.atoms[at - 1].plain else 0
        )

"""Cuts a row of atoms into the words of a term. Declared names win, and the survey of the paper settles the rest.

Letters that touch are a product if each is a known symbol, and one name if few are. Between the two it is unread.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import TOUCHING, Atom, Atoms, Unreadable, key, nested
from symvet.read.latex.names.declared import Match, Measure, Names, Spellings, unraised
from symvet.read.latex.names.usage import Survey, is_probability
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.source import symbols

_SIGNS = {"+": "SIGN", "-": "SIGN", ",": "COMMA", r"\ldots": "DOTS"}
_SIGNS |= dict.fromkeys(symbols.JOINTS, "JOINT") | dict.fromkeys(symbols.BRACKETS, "OPEN")
_SIGNS |= dict.fromkeys(symbols.CLOSERS, "CLOSE") | {r"\sum": "BIG", r"\prod": "BIG"}
_ENDS_OPERAND = ("NUMBER", "NAME", "COMPOUND", "PROBABILITY", "CLOSE", "CLOSE_BAR", "POWER")


def refuse(atom: Atom) -> Unreadable:
    if atom.kind == "bad":
        return Unreadable(atom.text, atom)
    if atom.text == "cases":
        return Unreadable("cases are read only as the whole right side of a relation", atom)
    if atom.text == r"\infty":
        return Unreadable("infinity is out of scope", atom)
    if atom.text.startswith("\\") and atom.text[1:].isalpha() and not shapes.is_relation(atom):
        return Unreadable(f"{atom.text} is not notation that symvet knows, nor a macro that the paper defines", atom)
    return Unreadable(f"{atom.key} cannot stand here", atom)


def name_end(atoms: Atoms, at: int, declared: Spellings, known: Callable[[Atom], bool], survey: Survey) -> int:
    """Where the name ends that starts at `at`: after one letter if the letters that touch are each a name."""
    end = shapes.run_end(atoms, at)
    for inner in range(at + 1, end):
        found = declared.match(atoms, inner)
        if found and found.end > inner + 1:
            end = inner
            break
    run = atoms[at:end]
    count = sum(bool(declared.match(atoms, inner)) or known(atoms[inner]) for inner in range(at, end))
    if len(run) == 1 or count == len(run):
        return at + 1
    word = "".join(atom.text for atom in run)
    shuffled = len(survey.spellings.get("".join(sorted(word)), ())) > 1
    if shuffled or 2 * count > len(run) or (len(run) == 2 and (count or word.islower())):
        raise Unreadable(f"{word} could be one name or {len(run)}: declare it, or each of its letters", run[0])
    return end


class TermWords:
    def __init__(self, atoms: Atoms, names: Names, survey: Survey, bound: Collection[str]) -> None:
        self.atoms, self.names, self.survey, self.bound = atoms, names, survey, bound
        self.pairs = shapes.partners(atoms)
        self.words: list[Word] = []
        self.bars = [0]
        at = 0
        while at < len(atoms):
            at = self._next(at)

    def _next(self, at: int) -> int:
        atom = self.atoms[at]
        found = None if atom.is_sign("|") and self._closes(atom) else self.names.numbers.match(self.atoms, at)
        if found and isinstance(found.meaning, Measure):
            if found.end in self.pairs:
                return self._probability(at, found.end, found.meaning.latex)
            found = None
        if found and (found.end > at + 1 or atom.kind != "letter"):
            return self._name(at, found.end, found)
        if shapes.is_symbol(atom) or atom.kind == "text":
            return self._letters(at, found)
        if atom.kind == "digit" or (atom.is_sign(".") and self.atoms[at + 1 : at + 2]):
            return self._number(at)
        if atom.kind == "compound" and atom.text in (r"\frac", r"\sqrt", ""):
            self._add(Word("COMPOUND", (atom,)))
        elif atom.is_sign("|"):
            closes = self._closes(atom)
            self.bars[-1] += -1 if closes else 1
            self._add(Word("CLOSE_BAR" if closes else "OPEN_BAR", (atom,)))
        elif atom.kind == "sign" and atom.text in _SIGNS:
            self._sign(atom)
        else:
            raise refuse(atom)
        return at + 1

    def _closes(self, bar: Atom) -> bool:
        if bar.side:
            return bar.side == "right"
        return self.bars[-1] > 0 and self.words[-1].kind in _ENDS_OPERAND

    def _sign(self, atom: Atom) -> None:
        kind = _SIGNS[atom.text]
        if kind == "OPEN":
            self.bars.append(0)
        elif kind == "CLOSE" and len(self.bars) > 1:
            self.bars.pop()
        if kind == "BIG":
            self.words.append(Word(kind, (atom,)))
        elif kind == "DOTS" and self.words and self.words[-1].kind == "JOINT" and self.words[-1].text != "/":
            self.words[-1] = Word(kind, (atom,))
        elif not (kind == "JOINT" and atom.text != "/" and self.words and self.words[-1].kind == "DOTS"):
            self._add(Word(kind, (atom,), atom.text))

    def _add(self, word: Word) -> None:
        """`word`, and a power if its last atom has a superscript. No other script may be left."""
        last = word.atoms[-1]
        if last.sub is not None or last.primes:
            raise Unreadable(f"a {'prime' if last.primes else 'subscript'} cannot stand on {last.text}", last)
        self._raised(word, last.sup is not None)

    def _raised(self, word: Word, raised: bool) -> None:
        last = word.atoms[-1]
        if raised:
            self.words.append(replace(word, atoms=(*word.atoms[:-1], unraised(last))))
            self.words.append(Word("POWER", (last,), inner=last.sup or ()))
        else:
            self.words.append(word)

    def _number(self, at: int) -> int:
        end = at + 1
        while end < len(self.atoms) and self.atoms[end - 1].plain and self.atoms[end].gap == TOUCHING:
            if self.atoms[end].kind != "digit" and not self.atoms[end].is_sign("."):
                break
            end += 1
        digits = "".join(atom.text for atom in self.atoms[at:end])
        if not re.fullmatch(r"\d*\.?\d+", digits) or len(digits) > 1000:
            raise Unreadable(f"{digits[:20]} is not a number", self.atoms[at])
        after = self.atoms[end : end + 3]
        if re.match(r"[eE][-+]?\d", key(after)) and all(atom.gap == TOUCHING for atom in after[:2]):
            raise Unreadable(r"this may be a power of ten: write \times 10^{...}, or a dot", self.atoms[at])
        if self.atoms[end : end + 1] and self.atoms[end].is_sign(r"\%") and self.atoms[end - 1].plain:
            end, digits = end + 1, digits + "%"
        self._add(Word("NUMBER", self.atoms[at:end], "0" + digits if digits[0] == "." else digits))
        return end

    def _letters(self, at: int, found: Match | None) -> int:
        atoms = self.atoms
        end = shapes.run_end(atoms, at)
        word, last = "".join(atom.text for atom in atoms[at:end]), atoms[end - 1]
        alone = found if end == at + 1 else None
        if end in self.pairs and not (alone and word != "p"):
            inside = atoms[end + 1 : self.pairs[end]]
            if is_probability(word, inside) and (word != "p" or self._is_small_p(last, inside, alone)):
                return self._probability(at, end, self._measure(word, last))
        if word in symbols.PROBABILITIES and not alone and atoms[end : end + 1] and shapes.is_opener(atoms[end]):
            raise Unreadable(f"the bracket after {word} is never closed", atoms[end])
        if word in symbols.FUNCTIONS and not alone:
            self.words.append(Word("FUNCTION", atoms[at:end], symbols.FUNCTIONS[word]))
            return end
        if word in symbols.UNKNOWN_FUNCTIONS and not alone:
            raise Unreadable(f"{word} is not a function that symvet knows", atoms[at])
        applied = end in self.pairs and last.text == "P" and end > at + 1
        row = atoms[: end - 1] if applied else atoms
        end = name_end(row, at, self.names.numbers, self._known, self.survey)
        return self._name(at, end, found if end == at + 1 else None)

    def _known(self, letter: Atom) -> bool:
        return letter.text in self.survey.letters or letter.text in self.bound

    def _is_small_p(self, letter: Atom, inside: Atoms, declared: Match | None) -> bool:
        if any(atom.is_sign(",", "=") for atom in inside) or sum(atom.is_sign("|") for atom in inside) % 2:
            return True
        if declared is None and letter.head in self.survey.numbers:
            raise Unreadable("p is also a number here: write P for a probability, or a dot for a product", letter)
        return declared is None

    def _measure(self, word: str, last: Atom) -> str:
        """A marked letter such as P' may be another distribution, so it is P only in a paper that has no other."""
        latex = (
            word + last.key.removeprefix(last.text) if last.text[0] != "\\" or len(word) > len(last.text) else last.key
        )
        if last.plain and (word not in symbols.CREDENCES or len(self.survey.measures) < 2):
            return "P"
        indices = {*self.bound, *self.survey.indices, *self.names.ranges}
        varies = any(atom.head in indices for atom in nested((*(last.sub or ()), *(last.sup or ()))))
        if last.sup and shapes.is_number(last.sup):
            raise Unreadable(f"{latex} may be a power or another distribution: put a power after the bracket", last)
        if len(self.survey.measures) > 1 or varies:
            raise Unreadable(f"{latex} may be another distribution than P: define it, or alias it to P", last)
        return latex

    def _probability(self, at: int, opening: int, latex: str) -> int:
        closing = self.pairs[opening]
        if symbols.BRACKETS.get(self.atoms[opening].text) != self.atoms[closing].text:
            raise Unreadable(f"the bracket {self.atoms[opening].text} is never closed", self.atoms[opening])
        self._add(Word("PROBABILITY", self.atoms[at : closing + 1], latex, inner=self.atoms[opening + 1 : closing]))
        return closing + 1

    def _name(self, at: int, end: int, found: Match | None) -> int:
        last = self.atoms[end - 1]
        if last.sup is not None and (found is None or found.raised) and is_label(last.sup):
            self.words.append(Word("NAME", self.atoms[at:end]))
        else:
            self._raised(Word("NAME", self.atoms[at:end], match=found), found.raised if found else last.sup is not None)
        return end


def is_label(script: Atoms) -> bool:
    """A superscript that is no power: `*`, `(1)`, or a word."""
    if len(script) == 1 and script[0].kind in ("letter", "text") and script[0].plain:
        return len(script[0].text) > 1 and script[0].text[0] != "\\"
    return key(script) in symbols.LABELS or (len(script) == 3 and shapes.is_bracketed(script))

"""What a letter starts: a name, a function, a probability or an operator. Declared names win, then sorts.

Letters that touch are a product if each is a known symbol, and one name if few are. Between the two they are opaque.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, has_sign, key, nested, run_together
from symvet.read.latex.names.customs import are_arguments
from symvet.read.latex.names.declared import Defined, Match, Names, Spellings, unraised
from symvet.read.latex.names.sorts import ARRAYS, SCOPE, Region, is_capital, is_transpose, spellings
from symvet.read.latex.names.special import function_at
from symvet.read.latex.names.usage import Survey, is_probability, run_head
from symvet.read.latex.parse.extents import Extents, binds, is_differential
from symvet.read.latex.parse.grammar import Word
from symvet.read.latex.source import symbols

_PREFIXES = frozenset((r"\|", *symbols.FENCES, *symbols.INTEGRALS, *symbols.OPERATORS))
_FUNCTION_LETTERS = (*"fghuvFGHUV", r"\Phi", r"\phi", r"\varphi", r"\psi", r"\Gamma", r"\sigma")


def name_end(
    atoms: Atoms, at: int, declared: Spellings, known: Callable[[Atom], bool], survey: Survey
) -> tuple[int, bool]:
    """Where the name ends that starts at `at`, and whether that is sure. Letters that are each a name are a product."""
    end = shapes.run_end(atoms, at)
    if end == at + 1 and atoms[at].text not in survey.alone:
        return end, True
    for inner in range(at + 1, end):
        found = declared.match(atoms, inner)
        if found and found.end > inner + 1:
            end = inner
            break
    run = atoms[at:end]
    count = sum(bool(declared.match(atoms, inner)) or known(atoms[inner]) for inner in range(at, end))
    word = run_together(run)
    shuffled = len(survey.spellings.get("".join(sorted(word)), ())) > 1
    if len(run) == 1 or count == len(run):
        is_name = word.isupper() and word in survey.alone and not shuffled and not declared.match(atoms, at)
        return (end, False) if is_name else (at + 1, True)
    return end, not (shuffled or 2 * count > len(run) or (len(run) == 2 and (count or word.islower())))


class Letters:
    """Each method that reads adds to `words`, and gives the position that it has reached."""

    def __init__(self, atoms: Atoms, names: Names, survey: Survey, bound: Collection[str], region: Region) -> None:
        self.atoms, self.names, self.survey, self.bound = atoms, names, survey, bound
        self.region = region
        self.extents = Extents(atoms)
        self.pairs = self.extents.pairs
        self.words: list[Word] = []
        self.bars = [0]

    def _whole(self, at: int, end: int, kind: str = "PIECE") -> int:
        """A piece with all of its scripts."""
        self.words.append(Word(kind, self.atoms[at:end], row=self.atoms, start=at, end=end))
        return end

    def _closed(self, at: int, end: int, kind: str = "PIECE") -> int:
        """A piece that ends so clearly that a superscript is a power of it."""
        self._raised(Word(kind, self.atoms[at:end]), self.atoms[end - 1].sup is not None)
        return end

    def _operator(self, at: int, start: int) -> int:
        """An operator with no brackets of its own, and all that it may act on."""
        letters = set().union(*map(binds, self.atoms[at:start]))
        end = self.extents.reach(start, letters, self.bars[-1] > 0)
        if self.atoms[at].text == "lim":  # it ends at the next, as in a product of limits
            others = (own for own in self.extents.level(start + 1) if own < end and self.atoms[own].text == "lim")
            end = next((own - self.atoms[own - 1].is_sign(*symbols.JOINTS) for own in others), end)
        return self._whole(at, end)

    def _add(self, word: Word) -> None:
        """`word`, and a power if its last atom has a superscript. No other script may be left."""
        last = word.atoms[-1]
        if last.sub is not None or last.primes:
            raise Unreadable(f"a {'prime' if last.primes else 'subscript'} cannot stand on {last.text}", last)
        self._raised(word, last.sup is not None)

    def _raised(self, word: Word, raised: bool) -> None:
        last = word.atoms[-1]
        if raised:
            word.atoms = (*word.atoms[:-1], unraised(last))
        self.words += (word, Word("POWER", (last,), inner=last.sup or ())) if raised else (word,)

    def _letters(self, at: int, found: Match | None) -> int:
        atoms = self.atoms
        end = shapes.run_end(atoms, at)
        word, last = run_together(atoms[at:end]), atoms[end - 1]
        alone = found if end == at + 1 else None
        opens = end in self.pairs and shapes.is_opener(atoms[end])
        is_array = opens and end == at + 1 and self._multiplies(at)
        if (
            opens
            and not (is_array or (alone and word != "p"))
            and is_probability(word, inside := atoms[end + 1 : self.pairs[end]])
        ):
            if latex := self._measure(word, last, inside):
                return self._probability(at, end, latex)
            if word != "p" or not self._is_factor(at, end, alone):
                return self._closed(at, self.pairs[end] + 1, "APPLIED")
        if word in symbols.PROBABILITIES and not (alone or opens) and any(map(shapes.is_opener, atoms[end : end + 1])):
            raise Unreadable(f"the bracket after {word} is never closed", atoms[end])
        is_function = word in symbols.FUNCTIONS and not alone and (word in ("log", "ln") or last.sub is None)
        if is_function and (word not in ("min", "max") or (opens and self._is_list(end))):
            self.words.append(Word("FUNCTION", atoms[at:end], symbols.FUNCTIONS[word]))
            return end
        if not found and (reached := self._operated(at, end, word, opens)):
            return reached
        is_special = opens and function_at((last,), atoms[end + 1 : self.pairs[end]], self.region.paper)
        if is_special and end == at + 1:
            return self._closed(at, self.pairs[end] + 1, "APPLIED")
        row = atoms[: end - 1] if opens and (last.text == "P" or is_special) and end > at + 1 else atoms
        end, is_sure = name_end(row, at, self.names.numbers, self._known, self.survey)
        if not is_sure and all(map(self._known, atoms[at:end])) and self.region.shows(atoms[at].head, "matrix"):
            end, is_sure = at + 1, True
        alone = found if end == at + 1 else None
        if end in self.pairs and shapes.is_opener(atoms[end]) and not self._is_factor(at, end, alone):
            return self._applied(at, end)
        return self._name(at, end, alone) if is_sure else self._whole(at, end)

    def _multiplies(self, at: int) -> bool:
        """Whether the capital before a bracket is a matrix that multiplies it, as after a transpose it is."""
        letter, inside = self.atoms[at], self.atoms[at + 2 : self.pairs[at + 1]]
        known = self.region.arrays.get(letter.head)
        if not is_capital(letter) or not inside or shapes.separators(inside, ",", ";", "|"):
            return False
        is_after = at > 0 and (is_transpose(above := self.atoms[at - 1].sup or ()) or key(above) == "T")
        is_after |= at > 0 and self.atoms[at - 1].primes == 1 and self.region.shows(SCOPE, "primed")
        is_array = (is_after and self.region.shows(SCOPE, "matrix")) or (known is not None and known.kind == "matrix")
        is_mean = letter.text in symbols.MOMENTS and not self.region.shows(letter.head, "last factor")
        is_applied = is_mean or are_arguments(inside) or self.region.shows(letter.head, "function")
        return is_array and not is_applied and not any(map(shapes.is_relation, inside))

    def _is_list(self, opening: int) -> bool:
        signs = [self.atoms[at] for at in self.extents.level(opening + 1)]
        return has_sign(signs, ",") and not any(s.is_sign(r"\ldots", ":") or shapes.is_relation(s) for s in signs)

    def _operated(self, at: int, end: int, word: str, opens: bool) -> int:
        """The end of an operator and what it acts on, if one stands at `at`."""
        atoms, first = self.atoms, self.atoms[at]
        if is_differential(atoms, at) and self._is_d(at):
            return self._differential(at)
        if word in symbols.BINDERS or word in symbols.FUNCTIONS:
            start = end + (word == "arg" and end < len(atoms))
            is_bare = opens and atoms[end - 1].sub is None and word != "arg"
            return self._closed(at, self.pairs[end] + 1) if is_bare else self._operator(at, start)
        if opens or end == len(atoms) or not (shapes.starts_operand(atoms[end]) or atoms[end].text in _PREFIXES):
            return self._applied(at, end) if opens and word in symbols.OPERATORS else 0
        nucleus = first.parts[0][0] if first.parts and shapes.is_symbol(first) else first
        may_act = nucleus.text in symbols.OPERATOR_LETTERS or nucleus.text.startswith((r"\mathbb", r"\mathcal"))
        may_act = (may_act or self._may_be_big(at)) and first.head not in self.bound
        if may_act and (first.upright or not self._is_number(atoms[at : at + 1])):
            change = first.text == r"\Delta" and shapes.is_symbol(atoms[at + 1])
            return self._differential(at) if change else self._operator(at, at + 1)
        is_word = end == at + 1 and first.kind == "letter" and first.upright and first.text != "e"
        if word in symbols.OPERATORS or (is_word and not self._is_number(atoms[at:end])):
            return self._operator(at, end)
        if self.region.is_function(atoms[at:end]) and not self._is_number(atoms[at:end]) and word not in self.bound:
            return self._operator(at, end)
        return 0

    def _may_be_big(self, at: int) -> bool:
        """Whether a Sigma or Pi may be typed for a sum or product, since an index of what follows is its own."""
        first = self.atoms[at]
        if first.text not in (r"\Sigma", r"\Pi") or first.sup is not None or self.region.is_array((first,)):
            return False
        below = {key(atom.sub or ()) for atom in self.atoms[at + 1 : at + 4]}
        return bool(below & ({key(first.sub)} if first.sub else set("ijkt")))

    def _is_d(self, at: int) -> bool:
        """Whether this d makes a differential."""
        atoms = self.atoms
        if atoms[at].upright or key(atoms[at + 2 : at + 4]) == "/d" or (at > 2 and key(atoms[at - 3 : at : 2]) == "d/"):
            return True
        return "d" not in self.bound and not self._is_number(atoms[at : at + 1]) and shapes.run_end(atoms, at) <= at + 2

    def _differential(self, at: int) -> int:
        """dx or a change in x, which ends at the name if nothing follows but others of its kind."""
        end = next(self.extents.term_ends(at + 1, self.bars[-1] > 0))
        following = [atom for atom in self.atoms[at + 2 : min(at + 4, end)] if not atom.is_sign(*symbols.JOINTS)]
        is_ended = not following or following[0].text == self.atoms[at].text or self.atoms[at + 2].is_sign("/")
        return self._whole(at, at + 2 if is_ended else end)

    def _is_number(self, run: Atoms) -> bool:
        """Whether a name that may be an operator is used as a number, with nothing to act on."""
        return any(self.region.anywhere(name, "last factor", "number", "size") for name in spellings(run))

    def _is_factor(self, at: int, end: int, declared: Match | None) -> bool:
        """Whether the name before a bracket is known to be no function."""
        run, closing = self.atoms[at:end], self.pairs[end]
        name, signs = run_head(run), [self.atoms[p] for p in self.extents.level(end + 1)]
        if any(sign.is_sign(",", ";") or shapes.is_relation(sign) for sign in signs) or not signs:
            return False
        if sum(sign.is_sign("|") for sign in signs) % 2:
            return False
        if (declared and not isinstance(declared.meaning, Defined)) or name in self.names.ranges:
            return True
        if end == at + 1 and self._multiplies(at):
            return True
        is_within = any(
            sign.head == name and p not in self.pairs for p, sign in enumerate(self.atoms[end + 1 : closing], end + 2)
        )
        if is_within and len(signs) > 1:
            return True
        if self.region.whole(name):  # the p of an n x p matrix is also the letter of a density
            is_applied = self.region.shows(name, "function") and not has_sign(signs, "+", "-")
            return not (is_applied and self.region.shows(name, "dimension"))
        if self.region.is_function(run):
            is_complement = signs[0].kind == "digit" and key(tuple(signs[1:2])) in ("+", "-")
            is_unfit = self.region.paper.shows(name, "of a vector") and not self._has_arrays(end + 1, closing)
            if is_complement and self._has_complement(run):
                return True
            is_likely = is_unfit or (is_complement and run[-1].text not in _FUNCTION_LETTERS)
            return is_likely and self.region.is_factor_here(run)
        if not declared and re.fullmatch(r"t[+-]\d", key(tuple(signs))) and not self.region.near(name, "number"):
            return False  # its value at another time
        if run[-1].text in symbols.OPERATOR_LETTERS or run[-1].text == "d":
            is_mean = run[-1].text == "E" and self.atoms[end].is_sign("[")
            return bool(declared) or (self._is_number(run) and not is_mean)
        is_known = any(self.region.is_number(name) for name in spellings(run)) or self.region.is_array(run)
        return bool(declared) or name in self.bound or is_known

    def _has_complement(self, run: Atoms) -> bool:
        """Whether this formula also has (1 - p), so that p is a number in it."""
        inside = (self.atoms[start + 1 : end] for start, end in self.pairs.items() if start < end)
        return any(key(own[:2]) == "1-" and key(own[2:]) == key(run) for own in inside)

    def _has_arrays(self, start: int, end: int) -> bool:
        names = filter(shapes.is_symbol, nested(self.atoms[start:end]))
        return any(self.region.shape((name,)) in ARRAYS for name in names)

    def _applied(self, at: int, opening: int) -> int:
        """A name with its bracket. If it may be a product or a moment, a power may belong to the bracket alone."""
        closing, run = self.pairs[opening], self.atoms[at:opening]
        if symbols.BRACKETS.get(self.atoms[opening].text) != self.atoms[closing].text:
            closer = self.atoms[closing].text
            raise Unreadable(f"the bracket {self.atoms[opening].text} is closed by {closer}", self.atoms[opening])
        word = run_together(run)
        if word in symbols.MOMENTS:
            is_clear = shapes.is_lone_name(self.atoms[opening + 1 : closing])
        else:
            is_clear = word in symbols.OPERATORS or self.region.is_function(run)
        return self._closed(at, closing + 1, "APPLIED") if is_clear else self._whole(at, closing + 1, "APPLIED")

    def _known(self, letter: Atom) -> bool:
        return letter.text in self.survey.letters or letter.text in self.bound

    def _measure(self, word: str, last: Atom, inside: Atoms) -> str:
        """How the measure is printed, if it is the paper's one probability of events. P' beside P is another."""
        paper = self.region.paper
        named = sorted(other for other in symbols.PROBABILITIES if (other, "named") in paper.found)
        if self.region.shows(word, "no measure") or word in named[1:]:
            return ""
        if word == "p":
            declared = any(self.names.events.match(inside, at) for at in range(len(inside)))
            if paper.near("P", "measure") or not (declared or paper.near("p", "event")):
                return ""
            listed = has_sign(inside, ",", "=", "|")
            if not listed and (self.names.numbers.match((last,), 0) or self.region.is_number(last.head)):
                return ""
        if last.plain and (word not in symbols.CREDENCES or len(self.survey.measures) < 2):
            return "P"
        indices = {*self.bound, *self.survey.indices, *self.names.ranges}
        varies = any(atom.head in indices for atom in nested((*(last.sub or ()), *(last.sup or ()))))
        if (last.sup and shapes.is_number(last.sup)) or len(self.survey.measures) > 1 or varies:
            return ""
        is_command = last.text[0] == "\\" and len(word) == len(last.text)
        return last.key if is_command else word + last.key.removeprefix(last.text)

    def _probability(self, at: int, opening: int, latex: str) -> int:
        closing = self.pairs[opening]
        if symbols.BRACKETS.get(self.atoms[opening].text) != self.atoms[closing].text:
            raise Unreadable(f"the bracket {self.atoms[opening].text} is never closed", self.atoms[opening])
        word = Word("PROBABILITY", self.atoms[at : closing + 1], latex, inner=self.atoms[opening + 1 : closing])
        if self.atoms[closing].sub or self.atoms[closing].primes:
            return self._whole(at, closing + 1)
        self._add(word)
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
        return not is_transpose(script) and (
            (script[0].text.isalpha() and len(script[0].text) > 1) or script[0].kind == "text"
        )
    return key(script) in symbols.LABELS or (len(script) == 3 and shapes.is_bracketed(script))

"""Reads the inside of a probability: events, and the one bar before what is given."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from symvet.document.events import Both, Complement, Either, Event, EventFamily, Outcome, Probability, Run
from symvet.document.terms import Number, Term, Var
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key, nested, run_together
from symvet.read.latex.names.declared import unraised
from symvet.read.latex.names.lookup import letters_in
from symvet.read.latex.names.sorts import spellings
from symvet.read.latex.names.usage import run_head
from symvet.read.latex.parse.grammar import Part, Phrase, Word, parse
from symvet.read.latex.parse.letters import name_end
from symvet.read.latex.parse.lexer import refuse
from symvet.read.latex.source import symbols

if TYPE_CHECKING:
    from symvet.read.latex.names.lookup import Bound, NameReader

_SIGNS = {"|": "GIVEN", ",": "COMMA", r"\ldots": "DOTS", r"\lor": "OR", "or": "OR", "given": "GIVEN"}
_SIGNS |= dict.fromkeys((r"\land", r"\cdot", "and"), "AND") | dict.fromkeys((r"\neg", r"\sim", "not"), "NOT")
_SIGNS |= dict.fromkeys(symbols.BRACKETS, "OPEN") | dict.fromkeys(symbols.CLOSERS, "CLOSE")
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathcal{C}")


class EventReader:
    def __init__(self, reader: NameReader, bound: Bound) -> None:
        self.reader, self.bound = reader, bound
        self.declared = reader.names.events

    def probability(self, word: Word) -> Probability:
        if not word.inner:
            raise Unreadable("this probability has no event", word.atoms[0])
        event, *given = (self._event(part) for part in parse(self._words(word.inner), "condition").parts[::2])
        return Probability(event, given[0] if given else None, word.text)

    def event(self, atoms: Atoms) -> Event:
        event, *given = parse(self._words(atoms), "condition").parts
        if given:
            raise Unreadable("a bar cannot stand within an event", given[0].first.atoms[0])
        return self._event(event)

    def _words(self, atoms: Atoms) -> list[Word]:
        words: list[Word] = []
        at = 0
        while at < len(atoms):
            atom, end = atoms[at], at + 1
            found = self.declared.match(atoms, at)
            if not found and atom.text in _SIGNS and (atom.plain or (shapes.is_closer(atom) and atom.sub is None)):
                word = Word(_SIGNS[atom.text], (atom,))
                if word.kind == "DOTS" and words and words[-1].kind in ("COMMA", "AND"):
                    words.pop()
                if not (word.kind in ("COMMA", "AND") and words and words[-1].kind == "DOTS"):
                    words.append(word)
                if atom.sup is not None or atom.primes:
                    words.append(Word("POWER", (atom,), inner=atom.sup or ()))
                at = end
                continue
            if found and (found.end > end or not shapes.is_latin(atom)):
                end = found.end
            elif atom.kind in ("letter", "text") or atom.text in symbols.ACCENTS:
                end, is_sure = name_end(atoms, at, self.declared, self._is_known, self.reader.survey)
                found = found if end == at + 1 else None
                word_read = run_together(atoms[at:end])
                if not is_sure or (end > at + 1 and word_read.isupper() and any(map(self._is_known, atoms[at:end]))):
                    cause = f"{word_read} could be one event or {end - at}: declare it, or each of its letters"
                    raise Unreadable(cause, atom)
            else:
                raise refuse(atom) if atom.kind == "bad" else Unreadable(f"{atom.key} is not part of an event", atom)
            value = self._value_end(atoms, end)
            if value > end and words and words[-1].kind == "EVENT" and not words[-1].inner:
                raise Unreadable("this value may be that of a product: put a comma between events", atom)
            words.append(Word("EVENT", atoms[at:end], match=found, inner=atoms[end:value]))
            at = value
        return words

    def _is_known(self, letter: Atom) -> bool:
        return self.reader.names.network is None and letter.text in self.reader.survey.events

    def _value_end(self, atoms: Atoms, at: int) -> int:
        """The end of `= 1` after a name."""
        if at + 1 >= len(atoms) or not atoms[at].is_sign("=", r"\ne"):
            return at
        end = at + 2
        while end < len(atoms) and atoms[end].kind == atoms[at + 1].kind == "digit":
            end += 1
        return end

    def _event(self, part: Part) -> Event:
        event = self._literal(part) if isinstance(part, Word) else self._phrase(part)
        return self.reader.placed(
            event, part.first.atoms[0], (part.last.inner or part.last.atoms)[-1], part.last.atoms[-1]
        )

    def _phrase(self, phrase: Phrase) -> Event:
        parts = phrase.parts
        if phrase.kind == "complement":
            return Complement(self._event(parts[1]))
        if phrase.kind == "grouped":
            if len(parts) > 3 and key(parts[3].first.inner) not in _COMPLEMENTS:
                raise Unreadable("only a complement can stand above a bracketed event", parts[3].first.atoms[0])
            return Complement(self._event(parts[1])) if len(parts) > 3 else self._event(parts[1])
        if phrase.kind == "either":
            return Either(tuple(map(self._event, parts[::2])))
        events: list[Event] = []
        dots = None
        for part in parts:
            if part.kind == "DOTS":
                dots = part.first.atoms[0]
            elif part.kind not in ("AND", "COMMA"):
                events.append(self._event(part))
                if dots:
                    events[-2:], dots = [_run(events, dots)], None
        return Both(tuple(events)) if len(events) > 1 else events[0]

    def _literal(self, word: Word) -> Event:
        last = word.atoms[-1]
        if word.match is None and last.text == r"\bar":
            return self._barred(last, word)
        event = self._named(word)
        if last.sup is not None and (word.match is None or word.match.raised):
            event = self._raised(event, last.sup, last)
        return self._valued(event, word) if word.inner else event

    def _barred(self, bar: Atom, word: Word) -> Event:
        (inner,) = bar.parts
        if not inner or word.inner or bar.sup is not None or (len(inner) > 1 and not bar.plain):
            raise Unreadable("it is not clear what this bar covers: put it over the whole event", bar)
        if not bar.plain:
            inner = (replace(inner[0], sub=bar.sub, primes=bar.primes, start=bar.start, end=bar.end),)
        return Complement(self.event(inner))

    def _named(self, word: Word) -> Event:
        first, reader = word.atoms[0], self.reader
        if word.match:
            meaning = word.match.meaning
            if isinstance(meaning, EventFamily):
                return meaning[reader.term(word.match.arguments[0], self.bound)]
            assert isinstance(meaning, Event)
            return meaning
        atoms = (*word.atoms[:-1], unraised(word.atoms[-1]))
        name, latex = reader.register.spelt(atoms)
        if any(reader.varying(a, self.bound) is not None or self.bound.keys() & letters_in(a) for a in nested(atoms)):
            raise Unreadable(f"{key(atoms)} is one of a family of events: declare it with `items`", first)
        if reader.names.network:
            raise Unreadable(reader.names.network.unknown(name), first)
        is_variable = reader.region.near(key(atoms), "random variable", "vector", "matrix", "number")
        if not word.inner and (is_variable or reader.names.numbers.match(atoms, 0)):
            raise Unreadable(f"{key(atoms)} is a variable, and no event", first)
        if first.text == "do":
            raise Unreadable("an intervention is out of scope", first)
        if re.match(r"(?i)(no|not|non|without)[ -]", first.text):
            raise Unreadable(f'"{first.text}" could be a complement or another event: declare it, or alias it', first)
        if first.text in (r"\Omega", "true", "false"):
            raise Unreadable(f"{first.text} may be the certain event or another: declare it with `event`", first)
        unmarked = key(first.parts[0]) if first.text == r"\tilde" else replace(atoms[-1], primes=0).head
        if (atoms[-1].primes or first.text == r"\tilde") and unmarked in reader.survey.events:
            raise Unreadable(f"{key(atoms)} could be a complement or another event: declare it, or alias it", first)
        reader.region.settle(atoms, "event", "it stands in a probability")
        return Outcome(name, latex=latex)

    def _raised(self, event: Event, script: Atoms, at: Atom) -> Event:
        if key(script) in _COMPLEMENTS and key(script) not in self.bound:
            return Complement(event)
        if key(script) in ("+", "-"):
            return event if key(script) == "+" else Complement(event)
        if not isinstance(event, Outcome) or event.value is not None:
            raise Unreadable("only a single event can have a value above it", at)
        return event ** self.reader.term(script, self.bound)

    def _valued(self, event: Event, word: Word) -> Event:
        """`Y = 1` is the event Y, and `Y = 0` its complement if there is no third value."""
        sign, written = word.inner[0], word.inner[1:]
        value = self.reader.term(written, self.bound)
        network = self.reader.names.network
        if not isinstance(event, Outcome) or event.value is not None:
            raise Unreadable("only a single event can be given a value", sign)
        counted = network is not None and event.name in network.values
        if not isinstance(value, Number) and not (isinstance(value, Var) and value.kind == "index"):
            raise Unreadable(f"{key(written)} is not a value: write 0, 1 or an index", written[0])
        if counted and value == Number("0"):
            raise Unreadable(f"the values of {event.name} count from 1", written[0])
        if not counted and not self._is_binary(word, value):
            raise Unreadable(f"{event.name} may have more than two values: declare them with `values`", written[0])
        taken = event if value == Number("1") else Complement(event) if value == Number("0") else event**value
        return taken if sign.text == "=" else Complement(taken)

    def _is_binary(self, word: Word, value: Term) -> bool:
        """Whether a variable can be taken for an event: it is binary, or the paper only ever gives it one value."""
        name, region = run_head(word.atoms), self.reader.region
        values = self.reader.survey.values.get(name, set())
        if any(other.isdecimal() and other not in "01" for other in values):
            return False
        if region.shows(name, "many values") and not word.match and values != {key(word.inner[1:])}:
            return False
        if word.match or (values == {key(word.inner[1:])} and isinstance(value, Number)):
            return True
        is_told = any(region.anywhere(spelt, "binary", "event") for spelt in spellings(word.atoms))
        return is_told and not region.whole(name)


def _run(events: list[Event], dots: Atom) -> Run:
    """The last two of `events` as the ends of e_1 ... e_n."""
    match events[-3:]:
        case [Outcome(name, Number() as before), Outcome(other, Number() as start), _] if (
            name == other and start.value != before.value + 1
        ):
            raise Unreadable("these items do not count up by one", dots)
        case [*_, Outcome(name, first, None, latex), Outcome(other, last, None)] if (
            name == other and first is not None and last is not None
        ):
            return Run(name, first, last, latex)
    raise Unreadable("dots are read only between two items of a family that `items` declares", dots)

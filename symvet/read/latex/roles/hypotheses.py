"""Reads what a step may rely on: `assume` and `independent` directives, and the paper's own hypotheses."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symvet.document.errors import InputError, Place
from symvet.document.events import Probability
from symvet.document.formulas import ForAll, Formula, Logic, Relation, conjunction
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Context
from symvet.document.terms import INFINITY, Bind, Element, Opaque, Term, Use, Var, term
from symvet.document.tree import Node, walk
from symvet.document.validate import validate
from symvet.read import plain
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atom, Atoms, Unreadable, key
from symvet.read.latex.layout.remarks import clean
from symvet.read.latex.layout.rows import Statement
from symvet.read.latex.names import sequences
from symvet.read.latex.names.declared import Names, Range, patterns_for
from symvet.read.latex.names.lookup import IDENTIFIER, Paper
from symvet.read.latex.outline.scopes import Directive, Scope, Shown
from symvet.read.latex.parse.formulas import Reader, for_all, ranges_bound, readings
from symvet.read.latex.roles import prose
from symvet.read.latex.roles.directives import (
    CLAIM_ALL,
    FOR,
    Declaration,
    Hypothesis,
    State,
    latex_in,
    misuse,
)
from symvet.read.latex.roles.provisos import unread_words
from symvet.read.latex.roles.wording import Wording
from symvet.read.latex.source.lazy import remembered
from symvet.read.latex.source.tokens import Source
from symvet.read.plain.reading import Meaning

if TYPE_CHECKING:
    from symvet.read.latex.roles.pointing import Job

_WRITTEN = re.compile(r'\w+(?:\s+"(?P<label>.*?)"\s*:?)?\s+(?:\$(?P<latex>[^$]+)\$(?P<ranges>.*)|(?P<plain>.+))')
_NUMBER_SETS = (r"\mathbb{R}", r"\mathbb{N}")


def context_of(state: State, *more: Hypothesis) -> Context:
    """Each assumption once, under a name of its own. A line that gives a name a value shadows an earlier such line."""
    named: dict[str, Assumption] = {}
    giving: dict[Term, list[tuple[int, str]]] = defaultdict(list)
    for given in (*state.hypotheses, *more):
        for found in given.assumptions:
            subject, name = _subject(found.formula), found.name
            if subject is not None and given.is_printed:
                for shadowed in [old for old in giving[subject] if old[0] != given.sentence]:
                    giving[subject].remove(shadowed)
                    named.pop(shadowed[1], None)
            while named.setdefault(name, replace(found, name=name)).formula != found.formula:
                name += "'"
            if subject is not None and given.sentence is not None:
                giving[subject].append((given.sentence, name))
    return Context(state.names.network, state.regular, tuple(named.values()), state.zero_log_zero)


def _subject(formula: Formula) -> Term | None:
    if isinstance(formula, Relation) and formula.operator == "=" and formula.left not in walk(formula.right):
        return formula.left if isinstance(formula.left, Var | Element | Probability | Opaque) else None
    return None


class Hypotheses:
    def __init__(self, paper: Paper, jobs: Mapping[Shown | Directive, Job], wording: Mapping[Shown, Wording]) -> None:
        self.paper, self.jobs, self.wording = paper, jobs, wording
        self.for_proof: dict[Scope, list[Hypothesis]] = defaultdict(list)
        self.stated: dict[Shown, Hypothesis] = {}
        self.implied: set[Shown] = set()
        self.faults: dict[Shown, InputError] = {}
        self.in_words: dict[Shown, InputError] = {}
        self.resting: dict[Shown | Directive, list[Shown]] = defaultdict(list)
        self.confined: set[Shown] = set()
        self.doubtful: set[Shown] = set()
        self._provisos: dict[Shown | Directive, list[Hypothesis]] = {}
        self.of_directive: dict[Directive, Hypothesis] = {}
        self.all: list[Hypothesis] = []

    def own(self, shown: Shown) -> list[Hypothesis]:
        """The hypotheses of a claim that are `confined`: they do not hold in all of its theorem."""
        return [self.stated[given] for given in self.resting.get(shown, ()) if given in self.confined]

    def unread(self, item: Shown | Directive) -> tuple[str, ...]:
        """The words of each hypothesis over `item` that was not read."""
        over = (*self.jobs[item].state.hypotheses, *(self.stated[given] for given in self.resting.get(item, ())))
        return tuple(dict.fromkeys(found.unread for found in (*self._provisos.get(item, ()), *over) if found.unread))

    def check_ranges(self, text: str, directive: Directive) -> None:
        if FOR.sub("", text).strip():
            raise misuse(directive)

    def _reader(self, names: Names, at: Shown | None) -> Reader:
        reader = Reader(names, self.paper)
        if at:
            reader.locate(at)
        return reader

    def ranges(self, text: str, names: Names, place: Place, at: Shown | None = None) -> dict[str, Range]:
        """The ranges in `for i = 1..n`, by the spelling of each index."""
        found, reader = {}, self._reader(names, at)
        for clause in FOR.finditer(text):
            first, last = (
                plain.read_term(end, reader.plain_names(end), place) for end in clause.group("first", "last")
            )
            for name in IDENTIFIER.findall(clause["indices"]):
                letter = patterns_for(name)[0][0]
                found[letter.head] = Range(reader.index(letter), first, last)
        return found

    def formula_of(self, directive: Directive, at: Shown | None = None) -> tuple[str, list[Formula]]:
        """The name of what an `assume` or `claim` directive says, and each way to read it, there or `at` a formula."""
        names, found = self.jobs[at or directive].state.names, _WRITTEN.fullmatch(directive.text)
        if found is None:
            raise misuse(directive)
        name = found["label"] or " ".join(directive.text.split()[1:]).replace("$", "")
        if found["plain"]:
            known = self._reader(names, at).plain_names(found["plain"])
            try:
                read = _plain_formula(found["plain"], frozenset(known.items()))
            except InputError:  # again, for the place of the fault
                read = plain.read_formula(found["plain"], known, directive.place)
            free = _free_indices(read)
            return name, [for_all((r for r in names.ranges.values() if r.index in free), read)]
        self.check_ranges(found["ranges"], directive)
        ranges = self.ranges(found["ranges"], names, directive.place, at)
        return name, self._read(latex_in(directive, *found.span("latex")), [], ranges, names, directive.place)

    def _read(
        self, atoms: Atoms, clauses: list[Atoms], given: dict[str, Range], names: Names, at: Place
    ) -> list[Formula]:
        if not atoms:
            raise Unreadable("the formula is empty", at)

        def read(reader: Reader) -> Formula:
            endless = {letter for letter, found in given.items() if found.last == INFINITY}
            others = [clause for clause in clauses if clause[0].key not in endless]
            ranges, conditions = reader.qualifiers(others, ranges_bound(given))
            bound = ranges_bound(given | ranges)
            found = reader.formula(atoms, bound)
            if conditions:
                found = Logic("implies", (conjunction(reader.formula(c, bound) for c in conditions), found))
            return for_all((reader.free | given | ranges).values(), found)

        return readings(read, names, self.paper)[0]

    def _checked(self, name: str, read: list[Formula], state: State, place: Place, number: str = "") -> Assumption:
        if len(read) > 1:
            raise Unreadable("this hypothesis can be read in two ways: add brackets", place)
        for node in walk(read[0]):
            if node in self.paper.loose:
                raise Unreadable(f"say for which indices this holds of {node}, as in `for i = 1..n`", place)
        validate(Step("", "", read[0], Context(state.names.network), place))
        return Assumption(name, read[0], place, number)

    def written(self, directive: Directive) -> Hypothesis:
        def read() -> tuple[Assumption, ...]:
            state = self.jobs[directive].state
            if directive.word == "independent":
                name, found = directive.text, [Declaration(directive, self.paper).independence(state.names).formula]
            else:
                name, found = self.formula_of(directive)
            return (self._checked(name, found, state, directive.place),)

        self.all.append(self.of_directive.setdefault(directive, Hypothesis(read)))
        return self.all[-1]

    def proviso(self, directive: Directive, shown: Shown) -> Hypothesis:
        """An assumption for `shown` alone. Its names mean what they mean there."""
        self.all.append(Hypothesis(lambda: (self._assumed_at(directive, shown),)))
        return self.all[-1]

    def reread(self, shown: Shown, text: str) -> Formula | None:
        """What `assume` and `text` would add to `shown`."""
        directive = f"assume {text}"
        with suppress(InputError):
            return self._assumed_at(
                Directive(directive, Source(shown.source.file, directive), 0, shown.macros), shown
            ).formula
        return None

    def _assumed_at(self, directive: Directive, shown: Shown) -> Assumption:
        regions, own = self.paper.survey.regions, replace(directive.source)  # a copy, which lies where `shown` does
        regions.enter(regions.at(shown), own, 0)
        directive = replace(directive, source=own)
        return self._checked(*self.formula_of(directive, shown), self.jobs[shown].state, directive.place)

    def _always(self, shown: Shown) -> dict[str, Range]:
        """The range of the letter at all of whose values `shown` is said to hold."""
        job, always = self.jobs[shown], self.paper.survey.always.get(shown)
        if always is None or job.ranges or always[0] in job.state.names.ranges:
            return {}
        name = self.paper.register.name(f"{always[0]}_", (always[0], "index"))
        return {always[0]: Range(Var(name, "index", latex=always[0]), term(always[1]), INFINITY)}

    def _summed_over(self, shown: Shown, atoms: Atoms) -> dict[str, Range]:
        """In `c_i = x_i - m`, the range that the paper's sums give i, unless the words single a member out."""
        job, wording, found = self.jobs[shown], self.wording[shown], {}
        is_ranged = job.ranges or any(statement.qualifiers for statement in shown.statements)
        if is_ranged or wording.is_case or wording.cue == "mention" or sequences.is_singled_out(wording.words):
            return {}
        reader = self._reader(job.state.names, shown)
        for letter in sequences.loose_letters(atoms, self.paper.survey):
            ((first, last),) = self.paper.survey.limits[letter.head].values()
            found[letter.head] = Range(reader.index(letter), reader.term(first, {}), reader.term(last, {}))
        return found if found.keys().isdisjoint(job.state.names.ranges) else {}

    def general(self, shown: Shown, atoms: Atoms) -> Formula | None:
        """A relation of `shown` at every value of its letters, if it seems to hold at each."""
        with suppress(InputError):
            if given := self._always(shown) or self._summed_over(shown, atoms):
                state = self.jobs[shown].state
                found = self._read(atoms, [], given, state.names, shown.place)
                return self._checked("", found, state, shown.place).formula
        return None

    def whole(self, shown: Shown, is_assumed: bool = False) -> list[Formula]:
        """All that `shown` says, as one formula in each of its readings."""
        job, found = self.jobs[shown], []
        given = self.ranges(job.ranges, job.state.names, shown.place) | (self._always(shown) if is_assumed else {})
        for count, statement in enumerate(shown.statements):
            if statement.fault:
                raise statement.fault
            signs = statement.relations
            atoms = _lead(shown, statement) + clean(statement.atoms)
            if (count, 0) in job.definitions:
                atoms = clean(statement.atoms[statement.relations[0] + 1 :]) if len(signs) > 1 else ()
            if atoms and not is_declaration(statement):
                found.append(self._read(atoms, statement.qualifiers, given, job.state.names, shown.place))
        return [conjunction(parts) for parts in itertools.islice(itertools.product(*found), 8)] if found else []

    def read(self, shown: Shown) -> tuple[Assumption, ...]:
        """What assuming `shown` would add."""
        job, found = self.jobs[shown], self.whole(shown, is_assumed=True)
        name = job.note or (f"({shown.number})" if shown.number else f"line {shown.place.line}")
        return (self._checked(name, found, job.state, shown.place, shown.number),) if found else ()

    def part(self, shown: Shown, sign: Atom) -> Hypothesis:
        """One relation of a display as a hypothesis."""

        def read() -> tuple[Assumption, ...]:
            job, statement = self.jobs[shown], next(found for found in shown.statements if sign in found.atoms)
            if statement.fault or shapes.outer(statement.atoms, lambda atom: atom.is_sign(r"\lor", r"\neg")):
                raise statement.fault or Unreadable("it is part of a larger formula", sign)
            cuts = sorted((*statement.relations, *shapes.outer(statement.atoms, shapes.is_connective)))
            sides, at = shapes.cut(statement.atoms, cuts), cuts.index(statement.atoms.index(sign))
            given = self.ranges(job.ranges, job.state.names, sign.place) | self._always(shown)
            atoms = clean((*(clean(sides[at]) or _lead(shown, statement)), sign, *sides[at + 1]))
            found = self._read(atoms, statement.qualifiers, given, job.state.names, sign.place)
            return (self._checked(job.labels.get(sign) or f"line {sign.place.line}", found, job.state, sign.place),)

        return self._of_paper(shown, read)

    def shown(self, shown: Shown) -> Hypothesis:
        """A formula of the paper as a hypothesis."""
        if shown not in self.stated:
            self.stated[shown] = self._of_paper(shown, lambda: self.read(shown))
        return self.stated[shown]

    def _of_paper(self, shown: Shown, read: Callable[[], tuple[Assumption, ...]]) -> Hypothesis:
        """If it cannot be read it adds nothing, and all that it governs says so."""

        def attempt() -> tuple[Assumption, ...]:
            with suppress(InputError):
                if shown not in self.doubtful:
                    return read()
            found.unread = _quoted(shown)
            return ()

        found = Hypothesis(
            attempt, sentence=None if shown in self.implied else self.wording[shown].sentence, is_printed=True
        )
        self.all.append(found)
        return found

    def of_statement(self, theorem: Scope) -> list[Hypothesis]:
        """Gives each formula of a statement its role, and returns the hypotheses that the proof may use."""
        items = list(_own(theorem))
        formulas = [item for item in items if isinstance(item, Shown)]
        found = prose.sentences(formulas, theorem.closing)
        if not any(isinstance(item, Directive) and item.word == "claim" and item.text != CLAIM_ALL for item in items):
            self._note_words(found)
        for sentence in found:
            told = [s for s in (*sentence.hypotheses, *sentence.claims) if self.jobs[s].role == "claim"]
            sentence.hypotheses = [shown for shown in sentence.hypotheses if self._is_open(shown)]
            sentence.claims = [shown for shown in sentence.claims if self._is_open(shown)] + told
        claiming = [sentence for sentence in found if sentence.claims or sentence.equivalent]
        standing: list[tuple[int, Shown]] = []
        common: list[list[Shown]] = []
        last: list[Shown] = []
        for sentence in found:
            given = [shown for item, shown in standing if item in (0, sentence.item)] + sentence.hypotheses
            if sentence.draws_on_the_last and not sentence.hypotheses:
                given = list(dict.fromkeys((*given, *last)))
            last = given if sentence in claiming else []
            common += [given] * (sentence in claiming)
            self.doubtful.update(shown for shown in sentence.vague if shown in sentence.hypotheses)
            for shown in sentence.hypotheses:
                self.jobs[shown].role = "assume"
                self.implied.add(shown)
                self.shown(shown)
            for left, right in sentence.equivalent:
                if not self.jobs[left].role and not self.jobs[right].role:
                    self.jobs[left].equivalent, self.jobs[right].role = right, "skip"
                    self.jobs[right].note = "read with the formula before it"
            for shown in (*sentence.claims, *(left for left, _ in sentence.equivalent), *sentence.hypotheses):
                if sentence.unclear and self.jobs[shown].role != "claim":
                    cause = f'"{sentence.unclear}" leaves open what is claimed: say so with `claim`, `assume` or `skip`'
                    self.faults[shown] = InputError(cause, shown.place)
                    self.stated[shown] = Hypothesis(unread=_quoted(shown))
                if shown not in sentence.hypotheses:
                    self.jobs[shown].role = self.jobs[shown].role or "claim"
                    self.resting[shown] = given
            if sentence not in claiming:
                standing += [(sentence.item, shown) for shown in sentence.hypotheses]
        shared = [shown for _, shown in standing]
        if len(claiming) > 1:
            shared = [shown for shown in common[0] if all(shown in given for given in common)]
        elif claiming:
            shared += claiming[0].hypotheses
        self.confined |= {shown for sentence in found for shown in sentence.hypotheses} - set(shared)
        for item in items:
            if isinstance(item, Directive):
                self.resting[item] = shared
        unread = unread_words(formulas, theorem, self._is_whole, self.paper.survey.regions)
        provisos = [Hypothesis(unread=words) for words in unread]
        self._provisos |= dict.fromkeys(items, provisos)
        self.for_proof[theorem] = [*provisos, *(self.stated[shown] for shown in shared)]
        self.for_proof[theorem] += (Hypothesis(unread=_quoted(shown)) for shown in formulas if shown in self.confined)
        return self.for_proof[theorem]

    def _is_whole(self, shown: Shown) -> bool:
        """Whether the names that `shown` starts with are read as whole numbers."""
        reader = Reader(self.jobs[shown].state.names, self.paper)
        sides = shapes.cut(shown.atoms, shapes.relations(shown.atoms))
        letters = next(filter(None, map(shapes.index_list, sides)), ())
        try:
            found = [reader.term((letter,), {}) for letter in letters]
        except InputError:
            return False
        return bool(found) and all(isinstance(name, Var) and name.kind != "real" for name in found)

    def _note_words(self, found: list[prose.Sentence]) -> None:
        """Puts each claim that is made in words beside the nearest formula that is claimed."""
        for at, sentence in enumerate(found):
            nearest = (shown for near in (*found[at::-1], *found[at:]) for shown in near.claims[::-1])
            if sentence.in_words and (shown := next(nearest, None)):
                cause = f'"{sentence.quoted}" is claimed in words: state it with `claim`, or use `claim next`'
                self.in_words[shown] = InputError(cause, shown.place)

    def _is_open(self, shown: Shown) -> bool:
        """Whether no directive has given `shown` a role, and it does more than define."""
        job, links = self.jobs[shown], sum(len(statement.relations) for statement in shown.statements)
        return not job.role and not (links and links == len(job.definitions))


def is_declaration(statement: Statement) -> bool:
    """Whether it only says that some names are numbers."""
    sides, signs = statement.cut_at(statement.relations)
    return len(signs) == 1 and signs[0].text == r"\in" and key(sides[1]) in _NUMBER_SETS


def _quoted(shown: Shown) -> str:
    return f"${key(shown.atoms)}$" if shown.written else " ".join(shown.text.split())


def _lead(shown: Shown, statement: Statement) -> Atoms:
    """The term that `statement` goes on from, if it starts with its relation."""
    count = next(at for at, other in enumerate(shown.statements) if other is statement)
    if not count or statement.cut_at(statement.relations)[0][0]:
        return ()
    above = shown.statements[count - 1]
    return above.cut_at(above.relations)[0][-1]


def _own(scope: Scope) -> Iterator[Shown | Directive]:
    for item in scope.items:
        if not isinstance(item, Scope):
            yield item
        elif item.kind == "block" or (item.kind == "aside" and not item.name):
            yield from _own(item)


@remembered
def _plain_formula(text: str, names: frozenset[tuple[str, Meaning]]) -> Formula:
    return plain.read_formula(text, dict(names))


def _free_indices(node: Node) -> set[Var]:
    if isinstance(node, Var):
        return {node} if node.kind == "index" else set()
    found = set().union(*map(_free_indices, node.arguments if isinstance(node, Use) else node.children))
    return found - set(node.indices if isinstance(node, Bind) else (node.index,) if isinstance(node, ForAll) else ())

"""The directives that declare: networks, names, ranges, definitions and hypotheses. docs/directives.md has each."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, cast

from symvet.document.errors import InputError
from symvet.document.events import Event, EventFamily, Outcome, Probability
from symvet.document.independence import Independence
from symvet.document.network import Items, Network
from symvet.document.structure import Assumption
from symvet.document.terms import Element, Term, Var
from symvet.document.tree import rewrite, walk
from symvet.read import plain
from symvet.read.latex.layout import shapes
from symvet.read.latex.layout.atoms import Atoms, key
from symvet.read.latex.layout.remarks import tidy
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.names.declared import Defined, Meaning, Measure, Names, Range, indexed, patterns_for, plain_name
from symvet.read.latex.names.lookup import IDENTIFIER, Paper
from symvet.read.latex.names.sorts import Trait
from symvet.read.latex.outline.scopes import Directive
from symvet.read.latex.parse.events import EventReader
from symvet.read.latex.parse.formulas import Reader
from symvet.read.latex.roles import definitions
from symvet.read.latex.source.expansion import Expander
from symvet.read.latex.source.tokens import tokenise

USAGE = {
    "network": "network h -> c, f; c -> e",
    "items": "items e[1..n] under c",
    "values": "values h = 1..K",
    "regular": "regular",
    "convention": "convention 0 log 0 = 0",
    "real": r"real x, lam $\lambda$",
    "size": "size n >= 1",
    "integer": "integer k",
    "function": "function f, u",
    "matrix": "matrix A, X (n x p), S (p x p symmetric)",
    "vector": "vector x, y (n)",
    "random": "random X, Y",
    "constant": "constant a, b",
    "index": "index i, j = 1..n",
    "family": "family x[i]",
    "event": "event a, b",
    "alias": r"alias $\vec f$ = f",
    "define": "define B = P(e|c)/P(e|~c)",
    "assume": "assume P(c|h) > P(c|~h)",
    "given": "given line 12 relation 2",
    "independent": "independent a, b | h",
    "claim": "claim P(h|e) > P(h)",
    "link": "link line 134 = line 150",
    "trust": "trust line 64 by Jensen's inequality",
    "skip": "skip line 48 not algebra",
    "scope": 'scope "Theorem 2"',
    "macros": "macros preamble.tex",
}
CLAIM_ALL = "claim all"
_NAMED = rf"\s*(?P<name>{IDENTIFIER.pattern})?(?:\[(?P<indices>[^\]]*)\])?\s*(?:\$(?P<latex>[^$]+)\$)?\s*"
FOR = re.compile(
    r"\s*,?\s*\bfor\s+(?P<indices>[\w\s,']+?)\s*=\s*(?P<first>[^=]+?)\s*\.\.\s*(?P<last>[^=]+?)\s*(?=,?\s*\bfor\b|$)"
)


@dataclass(eq=False)
class Hypothesis:
    """An assumption that is read once every definition is known. `unread` has its words if it cannot be.

    One that `is_printed` stands in the paper's text. If a directive picks it out, it has its `sentence`.
    """

    read: Callable[[], tuple[Assumption, ...]] = tuple
    unread: str = ""
    sentence: int | None = None
    is_printed: bool = False
    found: tuple[Assumption, ...] | None = field(default=None, init=False)

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        self.found = self.read() if self.found is None else self.found
        return self.found


@dataclass(frozen=True)
class State:
    """All that is declared at one place of the paper."""

    names: Names = field(default_factory=Names)
    regular: bool = False
    zero_log_zero: bool = False
    hypotheses: tuple[Hypothesis, ...] = ()


Change: TypeAlias = Callable[[State], State]
_SHAPE = (
    r"(?:\(\s*(?:(?!symmetric)(?P<rows>\w+)(?:\s+(?:x|by)\s+(?P<columns>\w+))?)?\s*(?P<symmetric>symmetric)?\s*\)\s*)?"
)


def renaming(change: Callable[[Names], Names]) -> Change:
    return lambda state: replace(state, names=change(state.names))


def supposing(hypothesis: Hypothesis) -> Change:
    return lambda state: replace(state, hypotheses=tuple(dict.fromkeys((*state.hypotheses, hypothesis))))


def misuse(directive: Directive) -> InputError:
    if directive.word in USAGE:
        return InputError(f"cannot read this directive: write it like `{USAGE[directive.word]}`", directive.place)
    close = difflib.get_close_matches(directive.word.lower(), USAGE, 1)
    hint = f"did you mean {close[0]}?" if close else f"the directives are {', '.join(USAGE)}"
    return InputError(f"unknown directive {directive.word!r}: {hint}", directive.place)


def latex_in(directive: Directive, start: int, end: int) -> Atoms:
    tokens = tokenise(directive.source, directive.start + start, directive.start + end)
    return tidy(atomise(list(Expander(macros=directive.macros).expand(tokens))))


def listed(text: str, start: int, end: int, separator: str = ",") -> Iterator[tuple[int, int]]:
    """The pieces of `text[start:end]` between the separators that are outside brackets and dollar signs."""
    depth = 0
    for found in re.compile(r"\$[^$]*\$|.").finditer(text, start, end):
        depth += (found[0] in ("(", "[")) - (found[0] in (")", "]"))
        if found[0] == separator and depth == 0:
            yield start, found.start()
            start = found.end()
    yield start, end


class Declaration:
    """One declaring directive. Each method is named for a directive, and gives what that changes."""

    def __init__(self, directive: Directive, paper: Paper) -> None:
        self.directive, self.paper = directive, paper
        self.text, self.start = directive.text, len(directive.word)
        self.rest = self.text[self.start :].strip()

    def _match(self, pattern: str, start: int | None = None, end: int | None = None) -> re.Match[str]:
        found = re.compile(pattern).fullmatch(self.text, self.start if start is None else start, end or len(self.text))
        if found is None:
            raise misuse(self.directive)
        return found

    def _each(self, pattern: str = "", end: int | None = None) -> Iterator[re.Match[str]]:
        for start, stop in listed(self.text, self.start, end or len(self.text)):
            found = self._match(_NAMED + pattern, start, stop)
            if not found["name"] and not found["latex"]:
                raise misuse(self.directive)
            yield found

    def _latex(self, found: re.Match[str], group: str = "latex") -> Atoms:
        atoms = latex_in(self.directive, *found.span(group))
        if not atoms or any(atom.kind == "bad" for atom in atoms):
            raise InputError(f"cannot read ${found[group]}$", self.directive.place)
        return atoms

    def _spelt(self, found: re.Match[str], indices: int = 0) -> tuple[str, str, Sequence[Atoms]]:
        """The plain name, the printed form and the patterns of `NAME`, `$LATEX$` or `NAME $LATEX$`."""
        if not found["latex"]:
            patterns = patterns_for(found["name"], indices)
            self.paper.register.name(found["name"], key(patterns_for(found["name"])[0]))
            return found["name"], "", patterns
        atoms = self._latex(found)
        name = found["name"] or plain_name(atoms)
        self.paper.register.owners.setdefault(name, key(atoms))
        return name, key(atoms), indexed(key(atoms), indices) if indices and "#" not in key(atoms) else [atoms]

    def term(self, text: str, names: Names) -> Term:
        return plain.read_term(text, Reader(names, self.paper).plain_names(text), self.directive.place)

    def _adding(self, entries: list[tuple[str, Meaning, Sequence[Atoms]]]) -> Change:
        def add(names: Names) -> Names:
            for name, meaning, patterns in entries:
                names = names.adding(name, meaning, *patterns)
            return names

        return renaming(add)

    def regular(self, names: Names) -> Change:
        self._match(r"\s*")
        return lambda state: replace(state, regular=True)

    def convention(self, names: Names) -> Change:
        self._match(r"\s+\$?0\s*(\*|\\cdot)?\s*\\?(log|ln)\s*(0|\(0\))\s*:?=\s*0\$?")
        return lambda state: replace(state, zero_log_zero=True)

    def network(self, names: Names) -> Change:
        sizes = [size for size in names.plain.values() if isinstance(size, Var) and size.kind == "size"]
        network = Network(self.rest, sizes=sizes)
        entries: list[tuple[str, Meaning, Sequence[Atoms]]] = [
            (n, Outcome(n), patterns_for(n)) for n in network.parents
        ]
        for block in network.items:
            self.paper.register.name(block.name, key(patterns_for(block.name)[0]))
            entries.append((block.name, EventFamily(block.name), patterns_for(block.name, 1)))
            for size in (node for node in walk(block.first, block.last) if isinstance(node, Var) and node not in sizes):
                if size.name in names.plain:
                    raise InputError(f"{size.name} ends a range of the network, so it must be declared with `size`")
                entries.append((size.name, size, patterns_for(size.name)))
        nodes = self._adding(entries)
        return lambda state: nodes(replace(state, names=state.names.within(network)))

    def _network(self, names: Names) -> Network:
        if names.network is None:
            raise InputError(f"`{self.directive.word}` needs a `network` before it", self.directive.place)
        return names.network

    def items(self, names: Names) -> Change:
        found = self._match(_NAMED + r"(?:\bunder\s+(?P<parents>.+))?")
        ends = (found["indices"] or "").split("..")
        if not found["name"] or (found["parents"] and len(ends) != 2):
            raise misuse(self.directive)
        name, latex, patterns = self._spelt(found, 1)
        family = self._adding([(name, EventFamily(name, latex), patterns)])
        if not found["parents"]:
            return family
        old = self._network(names)
        block = Items(name, found["parents"], self.term(ends[0], names), self.term(ends[1], names))
        network = Network(old.arrows, items=(*old.items, block), values=old.values)
        network.parents = old.parents
        return lambda state: family(replace(state, names=replace(state.names, network=network)))

    def values(self, names: Names) -> Change:
        found, old = self._match(r"\s+(?P<nodes>[^=]+)=\s*(?:1\s*\.\.)?(?P<count>[^.]+)"), self._network(names)
        count = found["count"].strip()
        new = IDENTIFIER.fullmatch(count) and count not in names.plain
        sizes = self._adding([(count, Var(count, "size", 2), patterns_for(count))] if new else [])
        counts = dict.fromkeys(found["nodes"].replace(",", " ").split(), self.term(count, sizes(State(names)).names))
        network = Network(old.arrows, items=old.items, values={**old.values, **counts})
        network.parents = old.parents
        return lambda state: sizes(replace(state, names=replace(state.names, network=network)))

    def real(self, names: Names) -> Change:
        spelt = map(self._spelt, self._each())
        return self._adding([(name, Var(name, latex=latex), patterns) for name, latex, patterns in spelt])

    def integer(self, names: Names) -> Change:
        spelt = map(self._spelt, self._each())
        return self._adding([(name, Var(name, "integer", latex=latex), patterns) for name, latex, patterns in spelt])

    def function(self, names: Names) -> Change:
        """A wide sort holds in the whole paper."""
        sort = {"random": "random variable", "constant": "fixed"}.get(self.directive.word, self.directive.word)
        for _, _, patterns in map(self._spelt, self._each()):
            first = replace(patterns[0][0], source=self.directive.source, start=self.directive.start)
            for pattern in patterns:
                self.paper.survey.regions.declare(key(pattern), cast(Trait, sort), first)
        return lambda state: state

    random = constant = function

    def matrix(self, names: Names) -> Change:
        """With sizes or "symmetric" in brackets, as in `matrix X (n x p), S (p x p symmetric)` or `vector y (n)`."""
        regions, is_vector = self.paper.survey.regions, self.directive.word == "vector"
        for found in self._each(_SHAPE):
            sizes = [patterns_for(size)[0] if size else () for size in (found["rows"], found["columns"])]
            if (found["rows"] and is_vector == bool(found["columns"])) or (is_vector and found["symmetric"]):
                raise misuse(self.directive)
            patterns = self._spelt(found)[2]
            first = replace(patterns[0][0], source=self.directive.source, start=self.directive.start)
            for pattern in patterns:
                for trait in (self.directive.word, *["symmetric"] * bool(found["symmetric"])):
                    regions.declare(key(pattern), cast(Trait, trait), first)
                for region in regions.all if found["rows"] else ():
                    region.dimensions[key(pattern)] = sizes[0], sizes[1]
            for letter in (atom for size in sizes for atom in size if atom.kind != "digit"):
                regions.declare(letter.head, "size", first)
        return lambda state: state

    vector = matrix

    def size(self, names: Names) -> Change:
        entries: list[tuple[str, Meaning, Sequence[Atoms]]] = []
        least = 1
        for found in reversed(list(self._each(r"(?:(?:>=|≥)\s*(?P<least>\d{1,6})\s*)?"))):
            name, latex, patterns = self._spelt(found)
            least = int(found["least"] or least)
            entries.append((name, Var(name, "size", least, latex), patterns))
        declared = self._adding(entries)
        if not (old := names.network) or not old.items:
            return declared
        sizes = {name: size for name, size, _ in entries if isinstance(size, Var)}

        def resized(end: Term) -> Term:
            return rewrite(end, lambda node: sizes.get(node.name, node) if isinstance(node, Var) else node)

        items = [Items(block.name, block.under, resized(block.first), resized(block.last)) for block in old.items]
        network = Network(old.arrows, items=items, values=old.values)
        network.parents = old.parents
        return lambda state: declared(replace(state, names=replace(state.names, network=network)))

    def family(self, names: Names) -> Change:
        entries: list[tuple[str, Meaning, Sequence[Atoms]]] = []
        for found in self._each():
            name, latex, patterns = self._spelt(found, (found["indices"] or "").count(",") + 1)
            entries.append((name, Element(name, (), latex), patterns))
        return self._adding(entries)

    def event(self, names: Names) -> Change:
        spelt = map(self._spelt, self._each())
        return self._adding([(name, Outcome(name, latex=latex), patterns) for name, latex, patterns in spelt])

    def index(self, names: Names) -> Change:
        *_, (start, _) = listed(self.text, self.start, len(self.text), "=")
        tail = self._match(r"(?P<first>.+?)\.\.(?P<last>.+?)(?:\s+in\s+\$(?P<over>[^$]+)\$)?", start)
        first, last = self.term(tail["first"], names), self.term(tail["last"], names)
        over = key(self._latex(tail, "over")) if tail["over"] else ""
        ranges, indices = {}, {}
        for name, latex, patterns in map(self._spelt, self._each(end=start - 1)):
            indices[name] = Var(name, "index", 0, latex, over)
            ranges[key(patterns[0])] = Range(indices[name], first, last)
        return renaming(lambda old: replace(old, ranges={**old.ranges, **ranges}, plain={**old.plain, **indices}))

    def alias(self, names: Names) -> Change:
        entries: list[tuple[str, Meaning, Sequence[Atoms]]] = []
        for start, end in listed(self.text, self.start, len(self.text)):
            found = self._match(r"\s*\$(?P<latex>[^$]+)\$\s*=\s*(?P<meaning>.+?)\s*", start, end)
            atoms, written = self._latex(found), found["meaning"]
            entries.append(("", self._aliased(written, key(atoms), names), [atoms]))
        return self._adding(entries)

    def _aliased(self, written: str, latex: str, names: Names) -> Meaning:
        meaning = names.plain.get(written)
        holes = len(set(re.findall(r"#\d", latex)))
        if written == "P":
            return Measure(latex)
        if isinstance(meaning, EventFamily | Element | Defined):
            if holes != (len(meaning.parameters) if isinstance(meaning, Defined) else holes or 1):
                raise InputError(f"${latex}$ needs #1, #2 and so on for the indices of {written}", self.directive.place)
            return EventFamily(meaning.name, latex) if isinstance(meaning, EventFamily) else meaning
        if isinstance(meaning, Outcome):
            return Outcome(meaning.name, latex=latex)
        if meaning is not None:
            return meaning
        if any(isinstance(names.plain.get(word), Event | EventFamily) for word in IDENTIFIER.findall(written)):
            if "P(" not in written:
                return self._event(written, names)
        elif IDENTIFIER.fullmatch(written):
            raise InputError(f"{written} is not declared, so nothing can be another name for it", self.directive.place)
        raise InputError(
            "an alias is for P, a declared name or an event: use `define` for a term", self.directive.place
        )

    def _event(self, written: str, names: Names) -> Event:
        found = self.term(f"P({written})", names)
        if not isinstance(found, Probability) or found.given is not None:
            raise misuse(self.directive)
        return found.event

    def define(self, names: Names) -> Defined:
        whole = re.fullmatch(r"define\s+\$(?P<latex>[^$]+)\$(?:\s+for\s+(?P<indices>[\w\s,\\]+))?", self.text)
        if whole:
            atoms = self._latex(whole)
            signs = shapes.outer(atoms, lambda atom: atom.is_sign("=", ":="))
            if not signs or not signs[0]:
                raise misuse(self.directive)
            indices = (whole["indices"] or "").replace(",", " ").split()
            return definitions.defined(atoms[: signs[0]], atoms[signs[0] + 1 :], self.paper, names, indices)
        found = self._match(
            _NAMED.replace(r"\[", r"[\[(]").replace(r"[^\]]*)\]", r"[^\])]*)[\])]") + r":?=\s*(?P<body>.+)"
        )
        if not found["name"] and not found["latex"]:
            raise misuse(self.directive)
        letters = (found["indices"] or "").replace(",", " ").split()
        applied = bool(letters) and self.text[found.start("indices") - 1] == "("
        form = self._latex(found) if found["latex"] else patterns_for(found["name"], len(letters) * (not applied))[0]
        if applied and "#" not in key(form):
            form = indexed(f"{key(form)}({','.join(f'#{at + 1}' for at in range(len(letters)))})", 0)[0]
        form = form if "#" in key(form) or not letters else indexed(key(form), len(letters))[0]
        if len(set(re.findall(r"#\d", key(form)))) != len(letters):
            raise InputError(f"${key(form)}$ needs one of #1, #2, ... for each parameter", self.directive.place)
        declared = [names.plain.get(letter) for letter in letters]
        parameters = tuple(
            known if isinstance(known, Var) and known.kind == "index" else Var(letter, "real" if applied else "index")
            for letter, known in zip(letters, declared, strict=True)
        )
        in_latex = re.fullmatch(r"\$[^$]+\$", found["body"])
        body = latex_in(self.directive, found.start("body") + 1, found.end("body") - 1) if in_latex else found["body"]
        return Defined(found["name"] or plain_name(form), form, parameters, body, self.directive.place)

    def independence(self, names: Names) -> Independence:
        wrapped = re.fullmatch(r"\s*\$[^$]+\$", self.text[self.start :])
        if wrapped:
            atoms = latex_in(self.directive, self.text.index("$") + 1, len(self.text) - 1)
            joint, *conditions = shapes.split(atoms, "|")
            read = EventReader(Reader(names, self.paper), {}).event
            events, given = (
                [read(part) for part in shapes.split(joint, ",") if part],
                [read(c) for c in conditions if c],
            )
        else:
            first, *others = listed(self.text, self.start, len(self.text), "|")
            events = [self._event_at(*span, names) for span in listed(self.text, *first)]
            given = [self._event_at(*span, names) for other in others[:1] for span in listed(self.text, *other)]
            conditions = [()] * len(others)
        if not 2 <= len(events) <= 8 or len(conditions) > 1:
            raise misuse(self.directive)
        return Independence(tuple(events), tuple(given))

    def _event_at(self, start: int, end: int, names: Names) -> Event:
        found = re.compile(r"\s*\$(?P<latex>[^$]+)\$\s*").fullmatch(self.text, start, end)
        if found:
            return EventReader(Reader(names, self.paper), {}).event(self._latex(found))
        return self._event(self.text[start:end], names)

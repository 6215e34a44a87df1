"""Finds the places for what a report adds: the setting that directives give, and the proofs that are missing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symvet.document.errors import Place
from symvet.document.reading import Reading
from symvet.document.structure import Context
from symvet.document.terms import Var
from symvet.document.typescript import Declared, Unproved
from symvet.read.latex.names.declared import Names
from symvet.read.latex.outline.gathering import SECTIONS
from symvet.read.latex.outline.scopes import Directive, Item, Scope, Shown
from symvet.read.latex.roles.assignment import Plan
from symvet.read.latex.roles.directives import Change, Declaration, State
from symvet.read.latex.source.macros import Stream
from symvet.read.latex.source.symbols import DISPLAYS
from symvet.read.latex.source.tokens import HIDDEN, Token

_WRAPPERS = ("document", "appendix", "appendices", "multicols", "spacing", "singlespace", "doublespace", "div")
_BETWEEN = (*SECTIONS, r"\maketitle", r"\label")
_PROOF_IN_WORDS = re.compile(r"(?:\s|%.*+|\\[a-z]++|[{*_])*+(?i:proof\b|(?:demonstration|beweis)[.:}])")
_GOES_ON = re.compile(r"[A-Za-z,:]\s*$")
_NOTHING = re.compile(r"(?:\s|%.*+)*+")


class Slot(NamedTuple):
    """`piece` belongs at `offset` in `file`."""

    file: str
    offset: int
    piece: Declared | Unproved


def missing_proofs(root: Scope) -> Iterator[Slot]:
    scopes = [item for item in root.walk() if isinstance(item, Scope)]
    proofs = {scope.proves: scope for scope in scopes if scope.proves}
    for theorem in scopes:
        if theorem.kind != "theorem" or theorem.last is None:
            continue
        if (proof := proofs.get(theorem)) is not None:
            if proof.last and _is_empty(proof, proof.last):
                yield Slot(proof.last.source.file, proof.last.start, Unproved(theorem.place, is_enclosed=True))
        elif not _seems_proved(theorem, theorem.last):
            yield Slot(theorem.last.source.file, theorem.last.end, Unproved(theorem.place))


def _seems_proved(theorem: Scope, last: Token) -> bool:
    """Whether a proof stands in it, or starts right after it in some way that the outline does not know."""
    is_within = any(isinstance(item, Scope) and item.kind == "proof" for item in theorem.walk())
    return (
        is_within or _PROOF_IN_WORDS.match(last.source.text, last.start if last.kind == "par" else last.end) is not None
    )


def _is_empty(proof: Scope, last: Token) -> bool:
    if not proof.environment or proof.place.file != last.source.file or last.source.is_markdown:
        return False
    start = last.source.line_starts[proof.place.line - 1] + proof.place.column - 1
    opening = re.compile(r"\\begin\s*\{[^}]*\}(\[[^]]*\])?").match(last.source.text, start)
    return bool(opening and _NOTHING.fullmatch(last.source.text, opening.end(), last.start))


def paragraph_starts(tokens: Sequence[Token]) -> dict[Place, Token]:
    """For each token that may open a formula, the first of its paragraph. A list or a theorem is one paragraph.

    A display that starts a paragraph belongs to the one before, if the sentence there has not ended.
    """
    stream, found = Stream(tokens), dict[Place, Token]()
    first: Token | None = None
    unfinished: Token | None = None
    depth, hidden, is_open = 0, 0, False
    while stream.pending:
        token = stream.pending.pop()
        step = (token.kind in ("{", "begin")) - (token.kind in ("}", "end"))
        if step and token.text == HIDDEN:
            hidden += step
        elif hidden or token.kind in ("directive", "fault", "undecided"):
            pass
        elif step and token.text in _WRAPPERS:
            first, depth = (None, 0) if token.text == "document" or not depth else (first, depth)
        elif not depth and (token.kind in ("par", "heading") or (token.kind == "macro" and token.text in _BETWEEN)):
            if token.kind == "macro" and token.text != r"\maketitle":
                stream.take("*")
                stream.optional()
                stream.argument()
            if token.text != r"\label":
                unfinished, is_open = first if is_open and token.kind == "par" else None, False
                first = token if token.kind == "par" and token.source.is_markdown else None
        else:
            is_display = token.kind == "math" or (token.kind == "begin" and token.text.rstrip("*") in DISPLAYS)
            first, depth = (unfinished if is_display else None) or first or token, max(depth + step, 0)
            unfinished, is_open = None, token.kind == "char" and bool(_GOES_ON.search(token.text))
            if token.kind in ("math", "begin", "builtin") or token.text == r"\ensuremath":
                found.setdefault(token.place, first)
    return found


class Settings:
    """A directive is stated before the theorem that it is confined to, or else before the next that it bears on."""

    def __init__(self, plan: Plan, reading: Reading, starts: dict[Place, Token]) -> None:
        self._plan, self._reading, self._starts = plan, reading, starts
        self._groups: dict[tuple[tuple[str, int], tuple[str, ...]], list[Directive]] = defaultdict(list)
        self._assumed = defaultdict(list)
        for hypothesis in plan.hypotheses.all:
            for assumption in hypothesis.assumptions if not hypothesis.is_printed else ():
                self._assumed[assumption.place].append(assumption)
        self._defined = {found.place: found.expressions for found in reading.others}
        self._visit(plan.root, None)

    @property
    def slots(self) -> Iterator[Slot]:
        for ((file, offset), subjects), directives in self._groups.items():
            if (declared := self._declared(directives)) != Declared(Context()):
                yield Slot(file, offset, replace(declared, subjects=subjects))

    def _visit(self, scope: Scope, result: Scope | None) -> None:
        """`result` is the outermost theorem or proof that `scope` is, or is in."""
        for at, item in enumerate(scope.items):
            if isinstance(item, Scope):
                self._visit(item, result or (item if item.name or item.kind == "proof" else None))
            elif isinstance(item, Directive):
                limited = self._plan.limited.get(item)
                later: Sequence[Item] = [result] if result else limited or scope.items[at + 1 :]
                if anchor := self._anchor(later, is_strict=True) or self._anchor(later, is_strict=False):
                    self._groups[anchor, self._subjects(item, scope, result)].append(item)

    def _subjects(self, directive: Directive, scope: Scope, result: Scope | None) -> tuple[str, ...]:
        if limited := self._plan.limited.get(directive):
            numbers = [next((label.number for label in shown.labels if label.number), "") for shown in limited]
            if all(numbers):
                return tuple(f"({number})" for number in numbers)
            return (
                f"{'a step' if len(limited) == 1 else 'some steps'} {f'of {_name(result)}' if result else 'below'}",
            )
        if result or scope is self._plan.root:
            return (_name(result),) if result else ()
        return tuple(i.name for i in scope.walk() if isinstance(i, Scope) and i.name) or ("the next passage",)

    def _anchor(self, items: Sequence[Item], is_strict: bool) -> tuple[str, int] | None:
        """The start of the first theorem or paragraph with a display. Unless `is_strict`, any relation will do."""
        for item in items:
            if isinstance(item, Scope) and (item.name or item.kind == "proof"):
                source = next((found.source for found in item.walk() if isinstance(found, Shown)), None)
                source = source if source and source.file == item.place.file else item.last and item.last.source
                if source and source.file == item.place.file and item.place.line <= len(source.line_starts):
                    start = source.line_starts[item.place.line - 1]
                    return source.file, start + (item.place.column - 1) * bool(item.environment)
            if isinstance(item, Scope) and (inner := self._anchor(item.items, is_strict)):
                return inner
            is_due = isinstance(item, Shown) and (item.is_display or (item.has_relation and not is_strict))
            if is_due and (first := self._starts.get(item.place)):
                return first.source.file, first.start
        return None

    def _declared(self, directives: Sequence[Directive]) -> Declared:
        plan, words = self._plan, {directive.word for directive in directives}
        network = plan.jobs[directives[-1]].state.names.network if words & {"network", "items", "values"} else None
        apart = [directive for directive in directives if directive.word == "independent"]
        assumptions = dict.fromkeys(
            found for directive in directives if directive not in apart for found in self._assumed[directive.place]
        )
        names = [_names(found, plan) for found in directives if found.word in ("size", "integer", "index")]
        numbers = [meaning for own in names for meaning in own.plain.values() if isinstance(meaning, Var)]
        written = (found for d in directives if d in plan.declared for found in self._defined.get(d.place, ()))
        return Declared(
            Context(network, "regular" in words, tuple(assumptions), "convention" in words),
            tuple(sorted((number for number in numbers if number.kind != "index"), key=lambda number: number.name)),
            tuple((found.index, found.first, found.last) for own in names for found in own.ranges.values()),
            tuple(found.definition for found in written if found.definition),
            tuple(Declaration(found, plan.paper).independence(plan.jobs[found].state.names) for found in apart),
        )


def _names(directive: Directive, plan: Plan) -> Names:
    """Those that `directive` alone declares."""
    change: Change = getattr(Declaration(directive, plan.paper), directive.word)(plan.jobs[directive].state.names)
    return change(State()).names


def _name(result: Scope) -> str:
    if result.kind != "proof":
        return result.name
    return f"the proof of {result.proves.name}" if result.proves else "the next proof"

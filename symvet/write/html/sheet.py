"""Lays a theorem out as paragraphs and rows, each row with the result that goes in its margin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from symvet.document.errata import Erratum, errata, resolve
from symvet.document.latex import latex
from symvet.document.latex.widths import width
from symvet.document.reading import Reading
from symvet.document.steps import Step
from symvet.document.structure import Block, Chain, Claim, Definitions, Latex, Misprint, Prose, Text, Unread
from symvet.document.terms import Definition, Term, Use
from symvet.document.tree import N, Node, walk
from symvet.results.repair import Repair
from symvet.results.result import Result, TheoremResult
from symvet.write.factors import Tables
from symvet.write.findings import Finding, step_finding, theorem_findings
from symvet.write.html.formulas import formula, linked, sign_of_link
from symvet.write.html.text import as_html
from symvet.write.tex.displays import operand

WIDEST_HEAD = 4.0
"""In ems: the first line of a chain that stands beside the second, and not on a row of its own."""


@dataclass(frozen=True)
class Paragraph:
    words: Markup
    is_misprint: bool = False


@dataclass(frozen=True)
class Row:
    """A displayed line after its `sign`. It has a `result` if a step ends on it.

    `finding` is what to tell of the step, unless it `blames` an earlier step that fails for the same cause.
    The step rests on `errata`, and the row holds its `own`. A row that `continues` a chain leaves room for its `head`.
    """

    content: Markup
    sign: Markup | str = ""
    number: str = ""
    result: Result | None = None
    finding: Finding | None = None
    blames: Step | None = None
    repairs: tuple[Repair, ...] = ()
    errata: tuple[Erratum, ...] = ()
    own: tuple[Erratum, ...] = ()
    head: Markup | str = ""
    continues: bool = False

    @property
    def is_amiss(self) -> bool:
        """Whether the author has something to look at here."""
        result = self.result
        return result is not None and (result.is_fault or result.verdict.is_open) and self.blames is None


def _written_in(node: Node | Unread) -> Iterator[Erratum]:
    """The errata in a line itself, not in the definitions that it uses."""
    if isinstance(node, Erratum):
        yield node
    elif not isinstance(node, Unread):
        for child in node.arguments if isinstance(node, Use) else node.children:
            yield from _written_in(child)


@dataclass
class Sheet:
    """With no `theorem`, for a preface. With `as_printed`, errata are shown as printed, and otherwise as corrected."""

    theorem: TheoremResult | None = None
    as_printed: bool = False
    reading: Reading | None = None

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.theorem.results if self.theorem is not None else ())

    @cached_property
    def _steps(self) -> dict[tuple[int, int], tuple[Step, Result]]:
        if self.theorem is None:
            return {}
        return {(id(step.block), step.position): (step, result) for step, result in self.theorem.as_written()}

    @cached_property
    def statement(self) -> list[Paragraph | Row]:
        return [] if self.theorem is None else self.items(self.theorem.theorem.statement)

    @cached_property
    def proof(self) -> list[Paragraph | Row]:
        return [] if self.theorem is None else self.items(self.theorem.theorem.proof)

    @cached_property
    def _findings(self) -> dict[str, Finding]:
        found = [] if self.theorem is None else theorem_findings(self.theorem, self.reading)
        return {result.step.id: finding for finding in found for result in finding.results}

    def chosen(self, node: N) -> N:
        return resolve(node, errata(node) if self.as_printed else ())

    def shown(self, content: Node | Unread) -> Markup:
        return as_html(content) if isinstance(content, Unread) else formula(self.chosen(content))

    def defined(self, definition: Definition) -> Markup:
        return linked(definition, ":=", self.chosen(definition.body))

    @staticmethod
    def letters(tables: Tables, step: Step) -> list[Definition]:
        """The abbreviations in the factor tables of a step."""
        factors = [factor for table in tables.of[step.id] for group in table.groups for factor in group]
        used = set(walk(*(factor.term for factor in factors), *(f.reason for f in factors if f.reason is not None)))
        return [letter for letter in tables.letters if letter in used]

    def items(self, blocks: Iterable[Block]) -> list[Paragraph | Row]:
        return [item for block in blocks for item in self._block(block)]

    def _block(self, block: Block) -> Iterator[Paragraph | Row]:
        match block:
            case Prose(text) | Misprint(text):
                yield from self._text(text, isinstance(block, Misprint))
            case Definitions(definitions, _, number):
                for definition in definitions:
                    content, own = self.defined(definition), tuple(_written_in(definition.body))
                    yield Row(content, number=number * (definition is definitions[-1]), own=own * (not self.as_printed))
            case Claim(claim):
                yield self._row(block, 0, self.shown(claim), "", [claim])
            case Chain():
                yield from self._chain(block)

    def _text(self, text: Text, is_misprint: bool) -> Iterator[Paragraph | Row]:
        """What is checked in running text gets a row, so that its verdict can stand in the margin."""
        run: list[str | Latex | Term] = []
        for part in (*text, None):
            if isinstance(part, str | Latex | Term):
                run.append(self.chosen(part) if isinstance(part, Term) else part)
                continue
            if words := _joined(run).lstrip(".,;: ").strip():
                yield Paragraph(words, is_misprint)
            yield from self._block(part) if part else ()
            run = []

    def _chain(self, chain: Chain) -> Iterator[Row]:
        lines = [operand(line.content) for line in chain.lines]
        if len(lines) == 2 and not chain.resumes:
            yield self._row(chain, 0, self._link(lines[0], chain.links[0].connective, lines[1]), "", lines)
            return
        head, own = lines[0], () if self.as_printed else tuple(_written_in(lines[0]))
        is_shown = not (chain.resumes and chain.links)
        is_short = isinstance(head, Node) and width(latex(self.chosen(head))) <= WIDEST_HEAD and not own
        beside = self.shown(head) if is_shown and is_short and chain.links else ""
        if is_shown and not beside:
            yield Row(self.shown(head), number="" if chain.links else chain.number, own=own)
        for at, (link, line) in enumerate(zip(chain.links, lines[1:], strict=True)):
            row = self._row(chain, at, self.shown(line), sign_of_link(link.connective), [line])
            yield replace(row, head=beside, continues=bool(at or not beside))

    def _link(self, left: Node | Unread, sign: str, right: Node | Unread) -> Markup:
        if isinstance(left, Unread) or isinstance(right, Unread):
            return Markup(" ").join((self.shown(left), sign_of_link(sign), self.shown(right)))
        return linked(self.chosen(left), sign, self.chosen(right))

    def _row(
        self, block: Claim | Chain, at: int, content: Markup, sign: Markup | str, lines: list[Node | Unread]
    ) -> Row:
        number = block.number if isinstance(block, Claim) or at == len(block.links) - 1 else ""
        if self.theorem is None or (id(block), at) not in self._steps:
            return Row(content, sign, number)
        step, result = self._steps[id(block), at]
        finding = self._findings.get(result.step.id) or step_finding(result)
        blames = None if finding.results[0].step.id == result.step.id else finding.results[0].step
        repairs = next((link.repairs for link in finding.results if link.repairs), ())
        own = tuple(dict.fromkeys(erratum for line in lines for erratum in _written_in(line)))
        rests_on, own = ((), ()) if self.as_printed else (step.errata, own)
        return Row(content, sign, number, result, finding, blames, repairs, rests_on, own)


def _joined(run: list[str | Latex | Term]) -> Markup:
    """A space is put between a word and a formula that would otherwise touch."""
    words, was_term = Markup(), False
    for part in run:
        piece, is_term = as_html(part), isinstance(part, Term)
        if is_term:
            touches = bool(words) and not words.endswith((" ", "(", "[", "-"))
        else:
            touches = was_term and (piece[:1].isalnum() or piece.startswith(("(", "<")))
        words, was_term = words + " " * touches + piece, is_term
    return words

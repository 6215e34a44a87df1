"""What a template calls to set mathematics: `page = fitted(41)` fits everything to a line of 41 ems."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from symvet.document.drawing import drawing
from symvet.document.errata import Erratum
from symvet.document.latex import latex
from symvet.document.latex.widths import TEXT, width
from symvet.document.network import Network
from symvet.document.steps import Step
from symvet.document.structure import Assumption, Block, Chain, Latex, Text, Unread
from symvet.document.terms import Definition, Number, Term, Var
from symvet.document.tree import Node
from symvet.results.proof import Earlier
from symvet.results.result import TheoremResult
from symvet.results.verdict import Verdict
from symvet.write.differences import marked
from symvet.write.directives import Directives, comments
from symvet.write.phrases import Value
from symvet.write.points import Layout
from symvet.write.setting import Setting, arrows, citation, is_cited
from symvet.write.tex.assumptions import assumptions
from symvet.write.tex.displays import (
    Part,
    chain_rows,
    definition_rows,
    display,
    operand,
    room_for,
    stacked,
)
from symvet.write.tex.passages import Passages, claim_parts
from symvet.write.tex.picture import fits, picture
from symvet.write.tex.proof import proof_body
from symvet.write.tex.text import as_latex, escaped

TALLEST_CELL = 12
"""A formula that needs more rows than this does not go into a table."""


def _reference(cited: Earlier | Assumption) -> str:
    return escaped(cited.name) if isinstance(cited, Earlier) else as_latex(citation(cited, is_cited(cited)))


@dataclass(frozen=True)
class Page:
    """Each method gives `Latex`. With `as_printed`, errata are set as printed, and otherwise as corrected."""

    room: float
    as_printed: bool = False

    @property
    def _passages(self) -> Passages:
        return Passages(self.room, self.as_printed)

    def blocks(
        self, blocks: Iterable[Block], theorem: TheoremResult | None = None, directives: Directives | None = None
    ) -> Latex:
        """Prose and displays. Those of a `theorem` carry a flag wherever a step is not proved."""
        return Passages(self.room, self.as_printed, theorem, directives).blocks(blocks)

    def proof(self, theorem: TheoremResult, directives: Directives | None = None) -> Latex:
        """The proof, or the one that was composed, closed by a square if every step of it is proved."""
        text = self.blocks(theorem.theorem.proof, theorem, directives).source
        if theorem.composed is not None:
            told = (lambda block: comments(directives.within(block, whole=True))) if directives else None
            text += proof_body(theorem.composed, self.room, _reference, told).source
        if not text or any(result.verdict != Verdict.PROVED for result in theorem.results):
            return Latex(text)
        start, end, name = text.rpartition("\n\\end{")
        if name in ("align*}", "equation*}") and r"\tag" not in start.rpartition("\n")[2]:
            return Latex(rf"{start} \tag*{{$\square$}}{end}{name}")
        return Latex(text + "\n" + r"\unskip\nobreak\hspace*{\fill}$\square$")

    def text(self, parts: Text) -> Latex:
        return self._passages.text(parts)

    def _chosen(self, node: Node | Unread) -> Node | Unread:
        return node if isinstance(node, Unread) else self._passages.chosen(node)

    def display(self, node: Node | Unread, ending: str = "") -> Latex:
        return Latex(display(chain_rows(claim_parts(self._chosen(node)), room_for(self.room)), ending=ending))

    def definitions(self, definitions: Sequence[Definition]) -> Latex:
        chosen = [self._passages.chosen(definition) for definition in definitions]
        return Latex(display(definition_rows(chosen, room_for(self.room)), ending="."))

    def abbreviation(self, definition: Definition) -> Latex:
        return Latex(f"${latex(definition)} := {latex(definition.body)}$")

    def assumed(self, setting: Setting) -> Latex:
        """The assumptions of a setting, to follow "We assume". Long or labelled ones are displayed."""
        given = [item if isinstance(item, str) else self._passages.chosen(item) for item in setting.listed]
        labelled = [replace(found, formula=self._passages.chosen(found.formula)) for found in setting.labelled]
        return Latex(assumptions(given, labelled, self.room))

    def network(self, network: Network) -> Latex:
        """Its picture, or its arrows in words if that would not fit."""
        drawn = drawing(network)
        if fits(drawn, self.room):
            return Latex(picture(drawn))
        return Latex(f"\\begin{{quote}}\n{as_latex(arrows(network))}\n\\end{{quote}}")

    def step(self, step: Step, previous: Step | None = None) -> Latex:
        """The claim of a step. A link that goes on from the `previous` step leaves out the line they share."""
        if not isinstance(step.block, Chain):
            return self.display(step.claim)
        start, end = (operand(self._chosen(line.content)) for line in step.block.lines[step.position :][:2])
        parts = [Part("", start), Part(step.block.links[step.position].connective, end)]
        if previous is not None and previous.block is (step.block if step.position else step.block.resumes):
            parts[0] = Part("", Var("previous", latex=r"\ldots"))
        return Latex(display(chain_rows(parts, room_for(self.room))))

    def contrasted(self, erratum: Erratum, printed: bool) -> Latex:
        """One form of an erratum, with what differs from the other form marked."""
        forms = (erratum.printed, erratum.corrected)
        shown, other = (Passages(self.room).chosen(form) for form in (forms if printed else forms[::-1]))
        command = r"\symvetwrong" if printed else r"\symvetright"

        def mark(symbol: Term) -> Term:
            text = latex(symbol)
            is_atom = latex(symbol**2) == text + "^{2}"
            return Var("marked", latex=f"{command}{{{text}}}") if is_atom and not isinstance(symbol, Number) else symbol

        return Page(self.room).display(marked(shown, other, mark))

    def cell(self, node: Node, share: float = 1.0, sign: str = "") -> Latex:
        """`node` for a table cell that takes up this `share` of the line."""
        rows = chain_rows([Part(sign, node)], self.room * share)
        return Latex(stacked(rows) if len(rows) <= TALLEST_CELL else rf"\emph{{a formula of {len(rows)} lines}}")

    def grid(self, point: Layout) -> list[list[Value]]:
        """The table of a point in rows that fit, with the entries of one node kept together."""
        values = [value for group in point.table for value in group]
        widest = max((width(as_latex(value).replace("$", ""), TEXT) for value in values), default=0) + 2
        across = next((count for count in (4, 2) if count * widest <= self.room), 1)
        rows: list[list[Value]] = []
        for group in point.table:
            if rows and len(rows[-1]) % 2 == 0 and len(rows[-1]) + len(group) <= across:
                rows[-1] += group
            else:
                rows += [list(group[at : at + across]) for at in range(0, len(group), across)]
        return rows

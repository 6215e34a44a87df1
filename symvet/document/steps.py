"""The steps of a document: each claim, and each link of a chain, as one formula in its context."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from symvet.document.errata import Erratum, errata, resolve
from symvet.document.errors import Place
from symvet.document.formulas import Formula, Logic, Relation, formula
from symvet.document.structure import Block, Chain, Claim, Connective, Context, Document, Prose, Theorem, Unread
from symvet.document.terms import Call, Term, term


@dataclass(frozen=True)
class Step:
    """`block` is where the step stands, and `position` which link of it, if it is a chain."""

    id: str
    theorem: str
    claim: Formula | Unread
    context: Context
    place: Place
    is_statement: bool = False
    assumed: str = ""
    block: Claim | Chain | None = None
    position: int = 0

    @property
    def errata(self) -> tuple[Erratum, ...]:
        claims = () if isinstance(self.claim, Unread) else (self.claim,)
        return errata(*claims, *(assumption.formula for assumption in self.context.assumptions))

    def resolved(self, printed: Collection[Erratum] = ()) -> Step:
        """This step with the errata in `printed` as printed, and the others corrected."""
        if not self.errata:
            return self
        assumptions = tuple(replace(a, formula=resolve(a.formula, printed)) for a in self.context.assumptions)
        claim = self.claim if isinstance(self.claim, Unread) else resolve(self.claim, printed)
        return replace(self, claim=claim, context=replace(self.context, assumptions=assumptions))


def linked(left: Term | Formula | Unread, connective: Connective, right: Term | Formula | Unread) -> Formula | Unread:
    """What a link between two lines says."""
    if isinstance(left, Unread):
        return left
    if isinstance(right, Unread):
        return right
    if connective == "iff" or connective == "implies":
        return Logic(connective, (formula(left), formula(right)))
    if connective == "has the sign of":
        return Relation(Call("sign", (term(left),)), "=", Call("sign", (term(right),)))
    return Relation(term(left), connective, term(right))


def checked_blocks(blocks: Iterable[Block]) -> Iterator[Claim | Chain]:
    """The claims and chains among `blocks`, those in running text too."""
    for block in blocks:
        for part in block.text if isinstance(block, Prose) else (block,):
            if isinstance(part, Claim | Chain):
                yield part


def _unnamed(name: str, blocks: Iterable[Block], is_statement: bool) -> Iterator[Step]:
    for block in checked_blocks(blocks):
        if isinstance(block, Claim):
            yield Step("", name, block.formula, block.context, block.place, is_statement, block.assumed, block)
            continue
        for at, link in enumerate(block.links):
            claim = linked(block.lines[at].content, link.connective, block.lines[at + 1].content)
            yield Step("", name, claim, block.context, link.place, is_statement, link.assumed, block, at)


def theorem_steps(theorem: Theorem) -> list[Step]:
    stated = list(_unnamed(theorem.name, theorem.statement, True))
    steps = [
        replace(step, id=f"{theorem.name}, statement" + (f" {count}" if len(stated) > 1 else ""))
        for count, step in enumerate(stated, 1)
    ]
    for count, step in enumerate(_unnamed(theorem.name, theorem.proof, False), 1):
        steps.append(replace(step, id=f"{theorem.name}, step {count}"))
    return steps


def document_steps(document: Document) -> list[Step]:
    return [step for theorem in document.theorems for step in theorem_steps(theorem)]

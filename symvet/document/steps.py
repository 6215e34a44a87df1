"""The steps of a document: each claim, and each link of a chain, as one formula in its context."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from symvet.document.errata import Erratum, errata, resolve
from symvet.document.errors import Place
from symvet.document.formulas import Formula, Logic, Relation, Rounding, formula
from symvet.document.structure import Block, Chain, Claim, Connective, Context, Document, Line, Prose, Theorem, Unread
from symvet.document.terms import Apply, Term, term


@dataclass(frozen=True)
class Step:
    """`block` is where the step stands, and `position` which link of it, if it is a chain.

    `alternatives` are the other ways to read the author's text.
    """

    id: str
    theorem: str
    claim: Formula | Unread
    context: Context
    place: Place
    is_statement: bool = False
    assumed: str = ""
    block: Claim | Chain | None = None
    position: int = 0
    alternatives: tuple[Formula, ...] = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Its claim, which must have been read, and then its assumptions."""
        return formula(self.claim), *(found.formula for found in self.context.assumptions)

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


def linked(
    left: Term | Formula | Unread,
    connective: Connective,
    right: Term | Formula | Unread,
    rounding: Rounding = "",
    varying: str = "",
) -> Formula | Unread:
    """What a link between two lines says."""
    if isinstance(right, Unread):
        return right
    if isinstance(left, Unread):
        return left
    if connective == "iff" or connective == "implies":
        return Logic(connective, (formula(left), formula(right)))
    if connective == "has the sign of":
        return Relation(Apply("sign", (term(left),)), "=", Apply("sign", (term(right),)))
    return Relation(term(left), connective, term(right), rounding, varying)


def other_readings(left: Line, connective: Connective, right: Line, varying: str = "") -> tuple[Formula, ...]:
    """What a link says if either of its lines is not read in the usual way."""
    if not (left.alternatives or right.alternatives):
        return ()
    lefts, rights = ((line.content, *line.alternatives) for line in (left, right))
    claims = [linked(one, connective, other, "", varying) for one in lefts for other in rights]
    return tuple(claim for claim in claims[1:] if not isinstance(claim, Unread))


def checked_blocks(blocks: Iterable[Block]) -> Iterator[Claim | Chain]:
    """The claims and chains among `blocks`, those in running text too."""
    for block in blocks:
        for part in block.text if isinstance(block, Prose) else (block,):
            if isinstance(part, Claim | Chain):
                yield part


def block_steps(blocks: Iterable[Block], theorem: str = "", is_statement: bool = False) -> Iterator[Step]:
    """The steps of `blocks`, as yet with no ids."""
    for block in checked_blocks(blocks):
        if isinstance(block, Claim):
            claim, others = block.formula, block.alternatives
            yield Step("", theorem, claim, block.context, block.place, is_statement, block.assumed, block, 0, others)
            continue
        for at, link in enumerate(block.links):
            left, right = block.lines[at : at + 2]
            claim = linked(left.content, link.connective, right.content, link.rounding, link.varying)
            if isinstance(claim, Unread) and claim is not right.content and left.place.line != link.place.line:
                cause = f"the line before it, line {left.place.line}, is unread: {claim.cause}"
                claim = Unread(claim.source, cause, claim.place)
            others = other_readings(left, link.connective, right, link.varying)
            yield Step("", theorem, claim, block.context, link.place, is_statement, link.assumed, block, at, others)


def theorem_steps(theorem: Theorem) -> list[Step]:
    stated = list(block_steps(theorem.statement, theorem.name, True))
    steps = [
        replace(step, id=f"{theorem.name}, statement" + (f" {count}" if len(stated) > 1 else ""))
        for count, step in enumerate(stated, 1)
    ]
    for count, step in enumerate(block_steps(theorem.proof, theorem.name), 1):
        steps.append(replace(step, id=f"{theorem.name}, step {count}"))
    return steps


def document_steps(document: Document) -> list[Step]:
    return [step for theorem in document.theorems for step in theorem_steps(theorem)]
